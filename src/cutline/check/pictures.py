"""Finds the images that have no description. A cell's figures and pictures are reported as they are written."""

from collections.abc import Iterator

from cutline.document.assembly import Document
from cutline.errors import Fault, Kind, warning
from cutline.outputs import FRAME, GIVE_FIG_ALT, HTML
from cutline.page import tree
from cutline.write.alt_text import lacks_description, says_nothing, service_of_badge
from cutline.write.html_tree import parse_html


def undescribed_images(document: Document) -> Iterator[Fault]:
    for node in tree.walk([document.title, *document.all_nodes]):
        if lacks_description(node) and not service_of_badge(node):
            yield _of_image(node)
        elif isinstance(node, tree.Displayed) and node.output.mime in (HTML, FRAME):
            if not node.alt and _has_undescribed_image(node.output.content):
                yield warning("An image in this output has no alt text.", GIVE_FIG_ALT, node.at, kind=Kind.ALT_TEXT)
        elif isinstance(node, tree.Verbatim) and _has_undescribed_image(node.html):
            remedy = 'Say what it shows, as in alt="a map of the sites".'
            yield warning("An image in this HTML has no alt text.", remedy, node.at, kind=Kind.ALT_TEXT)


def _of_image(node: tree.Node) -> Fault:
    if isinstance(node, tree.Tag):
        alt = tree.plain_text(node.attributes.get("alt") or ())
        remedy = 'Say what it shows, as in alt="a map of the sites", or write alt="" if it is only decoration.'
    else:
        assert isinstance(node, tree.Image)
        alt = node.alt.strip()
        remedy = "Say what it shows, as in ![a map of the sites](map.png), or with :alt: in a directive."
    cause = f'This image’s alt text, "{alt}", does not describe it.' if alt else "This image has no alt text."
    return warning(cause, remedy, node.at, kind=Kind.ALT_TEXT)


def _has_undescribed_image(html: str) -> bool:
    alts = (image.get("alt") for image in parse_html(html).iter("img")) if "<img" in html.lower() else ()
    return any(alt is None or (alt and says_nothing(alt)) for alt in alts)
