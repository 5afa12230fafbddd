"""The lengths, colours and character codes that commands take."""

import re
import unicodedata

from cutline.document.latex.syntax import BadLatex, Reader, source

LENGTH = re.compile(r"\s*([-+]?(?:\d+\.?\d*|\.\d+))\s*(em|ex|mu|pt|pc|px|mm|cm|in)\s*")
_EMS = {"em": 1, "ex": 0.43, "mu": 1 / 18, "pt": 0.1, "pc": 1.2, "px": 1 / 16, "mm": 0.285, "cm": 2.85, "in": 7.2}


def read_length(command: str, reader: Reader) -> float:
    """In ems. TeX's own commands take a length without braces."""
    written = source(reader.argument(command))
    while not LENGTH.fullmatch(written) and reader and isinstance(reader[0], str) and len(written) < 16:
        written += source([reader.popleft()])
    if not (length := LENGTH.fullmatch(written)):
        raise BadLatex(f'"{command}" needs a length such as 2em')
    return float(length[1]) * _EMS[length[2]]


def numbered_character(code: str) -> str:
    try:
        character = chr(int(code[1:], 16) if code.startswith("x") else int(code))
        unicodedata.name(character)
    except (ValueError, OverflowError):
        raise BadLatex(f'"{code}" is not the number of a character') from None
    return character


def css_colour(model: str, value: str) -> str:
    if not model and re.fullmatch(r"[A-Za-z]+(!\d+)?|#[0-9A-Fa-f]{3,8}", value):
        return value.partition("!")[0].lower()
    if model == "HTML" and re.fullmatch("[0-9A-Fa-f]{6}", value):
        return f"#{value}"
    parts = value.replace(" ", "").split(",") * (3 if model == "gray" else 1)
    if model in ("rgb", "RGB", "gray") and len(parts) == 3 and all(re.fullmatch(r"\d*\.?\d+", part) for part in parts):
        scale = 1 if model == "RGB" else 255
        return f"rgb({' '.join(str(round(float(part) * scale)) for part in parts)})"
    raise BadLatex(f'"{value}" is not a colour')
