"""Quarto's shortcodes that stand for a text, such as {{< var version >}}."""

import re
import shlex
from html import escape

from cutline.errors import Place
from cutline.read.book_settings import dig
from cutline.read.reading import Reading

SHORTCODE = re.compile(r"(?<!\{)\{\{<\s*((?:(?!\{\{<).)*?)\s*>\}\}", re.S)


def words_of(shortcode: str) -> tuple[str, str]:
    """Its name and its first argument."""
    try:
        name, argument, *_ = *shlex.split(shortcode), "", ""
    except ValueError:
        return shortcode, ""
    return name, argument


def text_for(shortcode: str, at: Place, reading: Reading) -> str:
    """Markdown. For one that gives nothing, its argument and a fault."""
    name, argument = words_of(shortcode)
    if name == "kbd":
        return f"<kbd>{escape(argument.rpartition('=')[2] or argument)}</kbd>"
    value = None
    if name == "meta":
        value = dig(reading.variables, *argument.split("."))
    elif name == "var":
        value = dig(reading.settings_file("_variables.yml"), *argument.split("."))
    if value is None or isinstance(value, dict | list):
        reading.fault(f'The shortcode "{shortcode}" gives nothing here.', "Replace it with its text.", at)
        return argument
    return str(value).strip()


def filled_in(text: str, at: Place, reading: Reading) -> str:
    """Code, LaTeX or a title, with its includes and variables written in."""

    def replacement(match: re.Match[str]) -> str:
        name, argument = words_of(match[1])
        if name == "include":
            return reading.text_of(argument, at._replace(file=reading.file)).rstrip("\n")
        return text_for(match[1], at, reading) if name in ("var", "meta") else match[0]

    return SHORTCODE.sub(replacement, text).replace("{{{<", "{{<").replace(">}}}", ">}}") if "{{<" in text else text
