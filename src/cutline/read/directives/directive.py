"""Splits a MyST directive into its argument, options and body."""

import re
from typing import Any, NamedTuple

from cutline.errors import CutlineError, Place
from cutline.read.attributes import read_attributes
from cutline.read.reading import Reading
from cutline.read.yaml_text import load_as_text, switch

# The options are YAML once their first colons are gone, so a space may follow that colon or precede the next.
_OPTION = re.compile(r"\s*: ?([\w-]+) *:(?:\s+(.*)|(?=[\[{])(.*)|)$")
# Elsewhere a line such as :smile:text is prose, but no Python starts with a colon.
_OPTION_OF_CELL = re.compile(r"\s*: ?([\w-]+) *:(?:\s+(.*)|(.*))$")
_PROSE_OPTIONS = ("alt", "caption")


class Directive(NamedTuple):
    name: str
    argument: str
    options: dict[str, Any]
    body: str
    at: Place
    body_at: Place

    def option(self, *names: str) -> str:
        """The text of the first of these options that it has."""
        return next((str(self.options[name] or "").strip() for name in names if name in self.options), "")

    def is_on(self, flag: str) -> bool:
        return flag in self.options and switch(self.option(flag)) is not False

    def with_argument_in_body(self) -> "Directive":
        if not self.argument:
            return self
        return self._replace(argument="", body=f"{self.argument}\n{self.body}", body_at=self.body_at.down(-1))

    @property
    def label(self) -> str:
        return self.option("label", "name")

    @property
    def classes(self) -> list[str]:
        return re.findall(r"[\w-]+", self.option("class", "figclass"))


def read_directive(name: str, in_braces: str, argument: str, content: str, at: Place, reading: Reading) -> Directive:
    """`in_braces` is what follows the name, as in {tip .dropdown #label}."""
    attributes = read_attributes(in_braces)
    options: dict[str, Any] = dict(attributes.values)
    if attributes.id:
        options["label"] = attributes.id
    if attributes.classes:
        options["class"] = " ".join(attributes.classes)
    lines = content.split("\n")
    ends = [number for number, line in enumerate(lines) if re.fullmatch(r"-{3,}\s*", line)]
    # In a cell nothing else starts with dashes, so there the options may follow an empty line.
    first = len(lines) - len(content.lstrip("\n").split("\n")) if name == "code-cell" else 0
    if len(ends) > 1 and ends[0] == first:
        used = ends[1] + 1
        options |= _yaml_options("\n".join(lines[first + 1 : ends[1]]), at.down(first + 2), reading)
    else:
        used = _take_colon_options(lines, options, _OPTION_OF_CELL if name == "code-cell" else _OPTION)
    return Directive(name, argument, options, "\n".join(lines[used:]), at, at.down(1 + used))


def _yaml_options(text: str, at: Place, reading: Reading) -> dict[str, Any]:
    try:
        options = load_as_text(text, at, "This directive's options block")
    except CutlineError as error:
        reading.faults += error.faults  # an error, as an option that hides a cell may be among them
        return {}
    return options if isinstance(options, dict) else {}


def _take_colon_options(lines: list[str], options: dict[str, Any], option: re.Pattern[str]) -> int:
    """Reads the `:name: value` lines at the top, and says how many they are."""
    name, first_line = "", 0
    for number, line in enumerate(lines):
        nests = name and line.startswith(":") and _indent(line[1:]) > _indent(lines[first_line].lstrip()[1:])
        nests = nests and not options[name].partition("\n")[0]  # only under an option with no value on its line
        if not nests and (match := option.match(line)):
            first_line = number
            name, value = match[1], (match[2] or match[3] or "").strip()
            is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'" and value[0] not in value[1:-1]
            options[name] = value[1:-1] if is_quoted else value
        elif name and (
            re.match(r": +\S|:- ", line) or _continues_a_list(options[name], line)
        ):  # the value goes on, or nests
            options[name] = f"{options[name]}\n{line.removeprefix(':')}"
        elif name in _PROSE_OPTIONS and _indent(line) > _indent(lines[first_line]) and line.strip():
            options[name] = f"{options[name]} {line.strip()}".strip()
        elif line.strip() or name:
            return number if name else 0
    return len(lines) if name else 0


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _continues_a_list(value: str, line: str) -> bool:
    return (
        value.startswith("[") and "]" not in value and bool(re.fullmatch(r"""[\w\s,"'-]*\]?""", line) and line.strip())
    )
