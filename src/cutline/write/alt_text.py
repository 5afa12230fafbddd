"""What is said for a picture whose author gave no description."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from cutline.page import tree
from cutline.page.tree import Node
from cutline.theme.languages import Language
from cutline.write.inline_html import image_html, tag_html

# What editors and converters put in when a picture is pasted: a file's name, or a word for any picture.
_FILLER = re.compile(
    r"((alt([ -]?text)?|image|img|picture|pic|photo|figure|fig|screenshot|untitled|png|jpe?g|gif|svg)[ _-]?\d*"
    r"|(\S+|(screen ?shot|pasted image) .*)\.(png|jpe?g|gif|svg|webp))?",
    re.I,
)
_BADGE = r"(?P<colab>colab-badge)\.svg|(?P<binder>mybinder\.org/badge(_logo)?)\.svg|(?P<kaggle>open-in-kaggle)\.svg"


def says_nothing(alt: str) -> bool:
    return bool(_FILLER.fullmatch(alt.strip()))


def lacks_description(node: Node) -> bool:
    """Whether it is an image that needs alt text. Only an alt text that is set, and empty, marks decoration."""
    if isinstance(node, tree.Image):
        return says_nothing(node.alt) and not node.is_decorative
    if not isinstance(node, tree.Tag) or node.name != "img" or node.is_end:
        return False
    if "alt" not in node.attributes:
        return True
    alt = tree.plain_text(node.attributes["alt"] or ())
    return bool(alt) and says_nothing(alt)


def service_of_badge(node: Node) -> str:
    """Where an image leads, if it is the usual button of Colab, Binder or Kaggle, whose words are known."""
    badges = (re.search(_BADGE, part.target) for part in node.parts() if isinstance(part, tree.Address))
    return next((badge.lastgroup or "" for badge in badges if badge), "")


class AltTexts:
    """Writes a page's images. One without a description gets its figure's caption, its tooltip or a plain admission."""

    def __init__(self, nodes: list[Node], language: Language) -> None:
        self._nodes, self._language = nodes, language

    @cached_property
    def _captions(self) -> dict[Node, str]:
        return dict(_with_captions(self._nodes))

    def stand_in(self, node: Node, tooltip: str = "") -> str:
        if service := service_of_badge(node):
            language = self._language
            return {
                "colab": language.say("Open in Colab"),
                "binder": language.say("Open in Binder"),
                "kaggle": language.say("Open in Kaggle"),
            }[service]
        return self._captions.get(node) or tooltip or self._language.say("A picture without a description")

    def html(self, node: tree.Image | tree.Tag) -> str:
        """An image, or any tag that the author typed."""
        if isinstance(node, tree.Image):
            return image_html(replace(node, alt=self.stand_in(node, node.tooltip)) if lacks_description(node) else node)
        if lacks_description(node):
            alt = self.stand_in(node, tree.plain_text(node.attributes.get("title") or ()))
            node = replace(node, attributes={**node.attributes, "alt": [tree.Text(at=node.at, text=alt)]})
        return tag_html(node)


def _with_captions(nodes: Iterable[Node]) -> Iterator[tuple[Node, str]]:
    """Each node in a figure, with its caption. A part's own caption comes after that of the whole."""
    for figure in tree.walk(nodes):
        if isinstance(figure, tree.Captioned | tree.Displayed) and (caption := tree.plain_text(figure.title).strip()):
            yield figure, caption
            yield from ((node, caption) for node in tree.walk(figure.children))
