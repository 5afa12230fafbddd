"""A formula on one line of ordinary characters, for places that can't hold markup."""

import re
import unicodedata
from xml.etree.ElementTree import Element

_SUBSCRIPTS = dict(zip("0123456789+−=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True))
_SUPERSCRIPTS = dict(zip("0123456789+−=()inT′″‴∗*∘", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁱⁿᵀ′″‴**°", strict=True))
_ACCENTS = {
    "ˆ": "\u0302",
    "˜": "\u0303",
    "~": "\u0303",
    "¯": "\u0304",
    "\u0332": "\u0304",
    "→": "\u20d7",
    "˙": "\u0307",
    "¨": "\u0308",
}
_SPACED = frozenset("=≠<>≤≥≈≡∼∝∈∉⊂⊆→←⇒⟹⇔⟺≔+−±×∪∩∣")
_INVISIBLE = dict.fromkeys([*range(0x2061, 0x2065), 0xFE00, 0xFE01])
_FUNCTION_APPLICATION = "\u2061"
_FIRST_STYLED_LETTER = "\N{MATHEMATICAL BOLD CAPITAL A}"


def plain_text(element: Element) -> str:
    text = re.sub(f"{_FUNCTION_APPLICATION}(?![(\\[])", " ", _text(element)).translate(_INVISIBLE)
    letters = (unicodedata.normalize("NFKC", letter) if letter >= _FIRST_STYLED_LETTER else letter for letter in text)
    return " ".join("".join(letters).split())


def _text(element: Element) -> str:
    if element.tag in ("mi", "mn", "mo", "mtext"):
        return "".join(element.itertext())
    parts = [_text(child) for child in element]
    match element.tag, parts:
        case "mphantom", _:
            return ""
        case "mspace", _:
            return " " if element.get("width") else ""
        case "mfrac", [top, bottom]:
            if element.get("linethickness") == "0":
                return f"{top} choose {bottom}"
            return f"{_bracketed(top)}/{_bracketed(bottom)}"
        case "msqrt", _:
            return "√" + _bracketed(_row(element, parts))
        case "mroot", [base, index]:
            return f"{_superscript(index)}√{_bracketed(base)}"
        case "mover" | "munder", [base, mark] if element.get("accent") or element.get("accentunder"):
            return base + _ACCENTS.get(mark, mark if unicodedata.combining(mark[:1] or " ") else "")
        case "msub" | "munder", [base, below]:
            return base + _subscript(below)
        case "msup" | "mover", [base, above]:
            return base + _superscript(above)
        case "msubsup" | "munderover", [base, below, above]:
            return base + _subscript(below) + _superscript(above)
        case "mtable", _:
            return "; ".join(part.strip() for part in parts)
        case "mtr", _:
            return " ".join(parts)
    return _row(element, parts)


def _row(element: Element, parts: list[str]) -> str:
    text = ""
    for child, part in zip(element, parts, strict=True):
        is_sign = not text or text.endswith((" ", "(", "["))
        if child.tag == "mo" and part in _SPACED and not (is_sign and part in "+−±"):
            text += f" {part} "
        elif child.tag == "mo" and part in (",", ";"):
            text += f"{part} "
        elif _FUNCTION_APPLICATION in part[1:] and not is_sign:
            text += f" {part}"
        else:
            text += part
    return text


def _bracketed(text: str) -> str:
    text = text.strip()
    return f"({text})" if re.search(r"[\s/⋅]", text) else text


def _subscript(text: str) -> str:
    text = "".join(text.split())
    if set(text) <= _SUBSCRIPTS.keys():
        return "".join(_SUBSCRIPTS[character] for character in text)
    return text if len(text) == 1 else f"({text})"


def _superscript(text: str) -> str:
    text = "".join(text.split())
    if set(text) <= _SUPERSCRIPTS.keys():
        return "".join(_SUPERSCRIPTS[character] for character in text)
    return f"^{text}" if len(text) == 1 else f"^({text})"
