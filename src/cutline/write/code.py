"""Highlights code."""

from functools import lru_cache
from html import escape

# The theme colours these kinds of token. Marking up every name and bracket would only add weight.
_CLASSES = {
    "Comment": "c",
    "Keyword": "k",
    "Operator.Word": "k",
    "Literal.String": "s",
    "Literal.Number": "m",
    "Name.Builtin": "f",
    "Name.Function": "f",
    "Name.Class": "f",
    "Name.Tag": "k",
    "Name.Attribute": "f",
    "Generic.Inserted": "s",
    "Generic.Deleted": "k",
}


@lru_cache(maxsize=512)
def highlighted(code: str, language: str) -> str:
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        lexer = get_lexer_by_name(language or "text", stripnl=False, ensurenl=False)
    except ClassNotFound:
        return escape(code, quote=False)
    runs: list[tuple[str, list[str]]] = []
    for kind, text in lexer.get_tokens(code):
        name = _CLASSES.get(".".join(kind[:2])) or _CLASSES.get(".".join(kind[:1]), "")
        if not runs or runs[-1][0] != name:
            runs.append((name, []))
        runs[-1][1].append(escape(text, quote=False))
    return "".join(f'<span class="{name}">{"".join(texts)}</span>' if name else "".join(texts) for name, texts in runs)
