"""The settings at the top of a page."""

import re
from difflib import get_close_matches
from typing import Any

import yaml

from cutline.errors import Fault, Place

_FRONT_MATTER = re.compile(r"\s*?^---[ \t]*\n((?![ \t]*\n[^:\n]*\n).*?)^(?:---|\.\.\.)[ \t]*$\n?", re.S | re.M)
_TEXTS = ("title", "description", "layout")
_KNOWN = (*_TEXTS, "publish", "notebook", "minutes")
# To pass over these would publish what the author meant to hide.
_FROM_OTHER_TOOLS = {
    "draft": "To leave a page out, start its file's name with _.",
    "execute": "To hide a cell's code, start the cell with #| echo: false.",
}


def split_front_matter(text: str, file: str) -> tuple[dict[str, Any], int, list[Fault]]:
    """The settings, where the body starts, and any faults. Unknown settings are kept for templates."""
    match = _FRONT_MATTER.match(text)
    if not match:
        unclosed = re.match(r"---[ \t]*\n\w+:", text)
        return (
            {},
            0,
            [Fault("The front matter is never closed. End it with a line of ---.", at=Place(file, 1))] * bool(unclosed),
        )
    first_line = text.count("\n", 0, match.start(1)) + 1
    try:
        meta = yaml.safe_load(match[1]) or {}
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", error)
        message = f"The front matter is not valid YAML: {cause}. Put quotes around a value that holds a colon."
        return {}, match.end(), [Fault(message, at=Place(file, first_line + (mark.line if mark else 0)))]
    if not isinstance(meta, dict):
        return {}, 0, []  # two horizontal rules with text between them

    def fault(key: str, expected: str) -> Fault:
        meta.pop(key)
        return Fault(f'"{key}" must be {expected}.', at=Place(file, line_of_key(text, key)))

    meta = {key: value for key, value in meta.items() if value is not None}
    faults = [fault(key, "text; put it in quotes") for key in _TEXTS if isinstance(meta.get(key), list | dict)]
    if isinstance(meta.get("publish"), str):
        meta["publish"] = [meta["publish"]]
    publish = meta.get("publish", [])
    if not (isinstance(publish, list) and all(isinstance(path, str) for path in publish)):
        faults.append(fault("publish", "a list of files, such as [data/tickets.csv]"))
    if not isinstance(meta.get("notebook", False), bool):
        faults.append(fault("notebook", "true or false"))
    if not isinstance(meta.get("minutes", 1), int):
        faults.append(fault("minutes", "a whole number"))
    for key in (key for key in meta if isinstance(key, str)):
        meant = get_close_matches(key.lower(), [known for known in _KNOWN if known not in meta], 1, 0.8)
        if key not in _KNOWN and (meant or key in _FROM_OTHER_TOOLS) and (key, meta[key]) != ("draft", False):
            remedy = _FROM_OTHER_TOOLS.get(key) or f'Did you mean "{meant[0]}"?'
            faults.append(Fault(f'There is no setting "{key}". {remedy}', at=Place(file, line_of_key(text, key))))
    # As typed: YAML would read the title 'No' as false and '1.10' as 1.1.
    as_typed = (
        yaml.load(match[1], yaml.BaseLoader) if any(not isinstance(meta.get(k, ""), str) for k in _TEXTS) else meta
    )
    return meta | {key: as_typed[key] for key in _TEXTS if key in meta}, match.end(), faults


def line_of_key(text: str, key: str) -> int:
    match = re.search(rf"^{re.escape(key)}\s*:", text, re.M)
    return text.count("\n", 0, match.start()) + 1 if match else 1
