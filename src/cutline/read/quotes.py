"""Curls the quotation marks that an author typed."""

from functools import cache
from types import SimpleNamespace
from typing import Any

from markdown_it.rules_core import StateCore, smartquotes
from markdown_it.token import Token

from cutline.page import tree
from cutline.page.tree import Node

_SPACE = "\N{NARROW NO-BREAK SPACE}"
# Opening and closing, for " and then for '.
_MARKS: dict[str, tuple[str, ...]] = {
    "fr": (f"«{_SPACE}", f"{_SPACE}»", "“", "”"),
    **dict.fromkeys(("de", "cs", "sk", "sl", "et", "bg", "is", "lt", "hr"), tuple("„“‚‘")),
    **dict.fromkeys(("es", "it", "ca", "el", "pt-pt", "ar"), tuple("«»“”")),
    **dict.fromkeys(("de-ch", "fa"), tuple("«»‹›")),
    **dict.fromkeys(("nb", "nn", "no"), tuple("«»‘’")),
    **dict.fromkeys(("ru", "uk", "be"), tuple("«»„“")),
    **dict.fromkeys(("pl", "ro"), tuple("„”«»")),
    **dict.fromkeys(("sv", "fi", "he"), tuple("””’’")),
    **dict.fromkeys(("ja", "zh-tw", "zh-hk", "zh-hant"), tuple("「」『』")),
    "hu": tuple("„”»«"),
}
_CODE_TAGS = ("code", "kbd", "samp", "tt", "pre", "script", "style", "textarea")


def curl_tokens(state: StateCore) -> None:
    """A rule of the parser, so that it runs while an escaped \\" can still be told from a typed one."""
    if "language" not in state.env:
        return
    for run in (token.children for token in state.tokens if token.children and _has_quotes(token.content)):
        in_code = 0
        for token in run:
            tag = token.content.strip("</>").partition(" ")[0].lower() if token.type == "html_inline" else ""
            if tag in _CODE_TAGS or token.markup in ("autolink", "linkify"):
                in_code += -1 if token.nesting < 0 or token.content.startswith("</") else 1
            elif in_code > 0 and token.type == "text":
                token.type = "text_special"  # which the last rule turns back
        _curl(run, state.env["language"])


def curled(nodes: list[Node], language: str) -> list[Node]:
    """The same for a title or a caption, which is no Markdown. Its formulas and values count as words."""
    tokens = [Token("text", "", 0, content=node.text if isinstance(node, tree.Text) else "word") for node in nodes]
    _curl(tokens, language)
    for node, token in zip(nodes, tokens, strict=True):
        if isinstance(node, tree.Text):
            node.text = token.content
    return nodes


def _curl(tokens: list[Token], language: str) -> None:
    run = Token("inline", "", 0, content="".join(token.content for token in tokens), children=tokens)
    if language and _has_quotes(run.content):
        smartquotes(StateCore("", _parser_in(language.lower()), {}, [run]))


def _has_quotes(text: str) -> bool:
    return '"' in text or "'" in text


@cache
def _parser_in(language: str) -> Any:
    """As much of one as the rule reads. A whole one would slow every prose edit."""
    parts = language.split("-")
    marks = _MARKS.get("-".join(parts[:2])) or _MARKS.get(parts[0], tuple("“”‘’"))
    return SimpleNamespace(options=SimpleNamespace(typographer=True, quotes=marks))
