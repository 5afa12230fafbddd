"""Puts a phrase into a language, with its numbers in a form that reads well aloud."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache

from cutline.phrases import English, Listing, Numeral, Phrase, Wording, phrase
from cutline.theme.languages import ENGLISH, PLACEHOLDER, Language, locale_of

_SCIENTIFIC = re.compile(r"(\d+(?:\.\d+)?)e([-+]?\d+)")
_NUMBER = re.compile(r"[-−]?\D?(\d{1,3}(,\d{3})+|\d+)(\.\d+)?(e[-+]\d+)?\D?")
_MOST_ZEROS = 6  # a listener loses count of more


def worded(wording: Wording, language: Language = ENGLISH) -> str:
    """The text in `language`. It is all in English if the catalogues lack any part of it, and never a mixture."""
    return _text(wording, language if language is ENGLISH or is_translated(wording, language) else ENGLISH)


def in_cell(text: str, language: Language) -> str:
    """A heading or a cell of a figure's table. A number gets the language's separators, and keeps its form."""
    if language.is_english:
        return text
    if not isinstance(text, English):
        return _with_separators(text, language) if _NUMBER.fullmatch(text) else text
    if isinstance(text.wording, Phrase):
        fields = {
            name: in_cell(each, language) if isinstance(each, str) else each
            for name, each in text.wording.fields.items()
        }
        return worded(text.wording._replace(fields=fields), language)
    return worded(text.wording, language)


def is_translated(wording: Wording, language: Language) -> bool:
    return language.is_english or all(message in language.translations for message in _messages(wording))


def _messages(wording: Wording) -> Iterator[str]:
    match wording:
        case Phrase(message, fields):
            yield message
            for field in fields.values():
                yield from _messages(field)
        case Listing(items):
            for item in items:
                yield from _messages(item)


def _text(wording: Wording, language: Language) -> str:
    """Describing a figure words each clause to count its words, so this avoids `match`, which is slow."""
    if isinstance(wording, str):
        return wording
    if isinstance(wording, Numeral):
        return _number(wording.text, language)
    if isinstance(wording, Listing):
        texts = [_text(item, language) for item in wording.items]
        return " ".join(texts) if wording.sentences else _joined(texts, language)
    message, fields = wording
    values = {name: _text(field, language) for name, field in fields.items()}
    # A translation may hold any braces, but our own messages hold only those of their fields.
    text = message.format_map(values) if values and language is ENGLISH else language.say(message, **values)
    # A sentence or a name may begin with a phrase that elsewhere stands in the middle of one.
    if message.endswith(".") or message == "{clause}":
        first = PLACEHOLDER.match(language.translations.get(message, message))
        if first and isinstance(fields.get(first[1]), Phrase | Listing):
            return text[:1].upper() + text[1:]
    return text


def _joined(texts: list[str], language: Language) -> str:
    if len(texts) < 2:
        return "".join(texts)
    others = texts[0]
    for text in texts[1:-1]:
        others = _text(phrase("{first}, {second}", first=others, second=text), language)
    return _text(phrase("{others} and {last}", others=others, last=texts[-1]), language)


def _number(text: str, language: Language) -> str:
    if found := "e" in text and _SCIENTIFIC.search(text):
        before, after, exponent = text[: found.start()], text[found.end() :], int(found[2])
        if abs(exponent) > _MOST_ZEROS:
            digits, power = Numeral(before + found[1]), Numeral(str(exponent))
            return _text(phrase("{digits} times 10 to the power {power}", digits=digits, power=power), language) + after
        text = f"{before}{Decimal(found[0]):,f}{after}"
    # Some voices pass over a hyphen, but all of them say a minus sign.
    if text.startswith("-"):
        text = "\N{MINUS SIGN}" + text[1:]
    return text if language is ENGLISH or language.is_english else _with_separators(text, language)


def _with_separators(text: str, language: Language) -> str:
    separators = _separators(language.code)
    return re.sub(r"(?<=\d)[.,](?=\d)", lambda match: separators[match[0]], text)


@cache
def _separators(code: str) -> dict[str, str]:
    """What a language writes in place of the English point and comma."""
    from babel.numbers import get_decimal_symbol, get_group_symbol

    if not (locale := locale_of(code)):
        return {".": ".", ",": ","}
    return {".": get_decimal_symbol(locale), ",": get_group_symbol(locale)}
