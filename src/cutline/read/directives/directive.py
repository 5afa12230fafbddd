"""A MyST directive as it was typed, the way to declare what one takes, and the check of the one against the other."""

import re
from collections.abc import Callable, Collection
from enum import Enum, auto
from typing import NamedTuple

from cutline.errors import CutlineError, Kind, Place, ignored, suggestion
from cutline.page import tree
from cutline.page.tree import Node
from cutline.read import slides
from cutline.read.attributes import Attributes, is_hidden_by, read_attributes
from cutline.read.cell_options import Option
from cutline.read.markdown import Opening, Reader
from cutline.read.yaml_text import load_as_text, switch

# The options are YAML once their first colons are gone, so a space may follow that colon or precede the next.
_OPTION = re.compile(r"\s*: ?([\w-]+) *:(?:\s+(.*)|(?=[\[{])(.*)|)$")
# Elsewhere a line such as :smile:text is prose, but no Python starts with a colon.
_OPTION_OF_CELL = re.compile(r"\s*: ?([\w-]+) *:(?:\s+(.*)|(.*))$")
_PROSE_OPTIONS = ("alt", "caption")


class Directive(NamedTuple):
    name: str
    argument: str
    options: dict[str, Option]
    body: str
    at: Place
    body_at: Place
    reader: Reader

    def option(self, *names: str) -> str:
        """The text of the first of these options that it has."""
        return next((str(self.options[name].value or "").strip() for name in names if name in self.options), "")

    def is_on(self, flag: str) -> bool:
        return flag in self.options and switch(self.option(flag)) is not False

    def line(self, text: str) -> list[Node]:
        return self.reader.line(text, self.at)

    def content(self) -> list[Node]:
        return self.reader.blocks(self.body, self.body_at)

    def fault(self, cause: str, remedy: str) -> None:
        self.reader.reading.fault(cause, remedy, self.at)

    def with_argument_in_body(self) -> "Directive":
        if not self.argument:
            return self
        return self._replace(argument="", body=f"{self.argument}\n{self.body}", body_at=self.body_at.down(-1))

    @property
    def label(self) -> str:
        return self.option("label", "name")

    @property
    def classes(self) -> list[str]:
        return re.findall(r"[\w:-]+", f"{self.option('class')} {self.option('figclass', 'class-container')}")


class Argument(Enum):
    NONE = auto()  # words after its name start its body
    OPTIONAL = auto()
    REQUIRED = auto()


class Body(Enum):
    NONE = auto()
    MARKDOWN = auto()
    TEXT = auto()  # code, LaTeX or the like


Run = Callable[[Directive], list[Node]]


class Declaration(NamedTuple):
    run: Run
    argument: Argument
    body: Body
    honoured: Collection[str] | None  # None where its options are a cell's, which `cell_options` declares
    without_bearing: Collection[str]  # they are for paper, or for the other tool's own build
    ignored: Collection[str]  # they would change the other tool's page, so the build names them


DIRECTIVES: dict[str, Declaration] = {}


def declare(
    *names: str,
    argument: Argument = Argument.NONE,
    body: Body = Body.MARKDOWN,
    honours: Collection[str] | None = (),
    without_bearing: Collection[str] = (),
    ignores: Collection[str] = (),
) -> Callable[[Run], Run]:
    """Makes a function the meaning of these directives. Each also honours a label, classes and being hidden."""

    def register(run: Run) -> Run:
        honoured = None if honours is None else ("label", "name", "class", "hidden", *honours)
        DIRECTIVES.update(dict.fromkeys(names, Declaration(run, argument, body, honoured, without_bearing, ignores)))
        return run

    return register


def read_directive(name: str, in_braces: str, argument: str, content: str, at: Place, reader: Reader) -> Directive:
    """`in_braces` is what follows the name, as in {tip .dropdown #label}."""
    attributes = read_attributes(in_braces)
    given = {"label": attributes.id, "class": " ".join(attributes.classes), **attributes.values}
    options = {option: Option(value, at) for option, value in given.items() if value}
    lines = content.split("\n")
    ends = [number for number, line in enumerate(lines) if re.fullmatch(r"-{3,}\s*", line)]
    # In a cell nothing else starts with dashes, so there the options may follow an empty line.
    first = len(lines) - len(content.lstrip("\n").split("\n")) if name == "code-cell" else 0
    if len(ends) > 1 and ends[0] == first:
        used = ends[1] + 1
        options |= _yaml_options("\n".join(lines[first + 1 : ends[1]]), at.down(first + 2), reader)
    else:
        typed, used = _colon_options(lines, at.down(1), _OPTION_OF_CELL if name == "code-cell" else _OPTION)
        options |= typed
    return Directive(name, argument.strip(), options, "\n".join(lines[used:]), at, at.down(1 + used), reader)


def _yaml_options(text: str, at: Place, reader: Reader) -> dict[str, Option]:
    try:
        options = load_as_text(text, at, "This directive's options block")
    except CutlineError as error:
        reader.reading.faults += error.faults  # an error, as an option that hides a cell may be among them
        return {}
    if not isinstance(options, dict):
        return {}
    return {str(name): Option(value, name.at) for name, value in options.items() if name is not None}


def _colon_options(lines: list[str], at: Place, option: re.Pattern[str]) -> tuple[dict[str, Option], int]:
    """The `:name: value` lines at the top, and how many they are."""
    options: dict[str, Option] = {}
    name, value, first_line = "", "", 0
    for number, line in enumerate(lines):
        nests = name and line.startswith(":") and _indent(line[1:]) > _indent(lines[first_line].lstrip()[1:])
        nests = nests and not value.partition("\n")[0]  # only under an option with no value on its line
        if not nests and (match := option.match(line)):
            name, value, first_line = match[1], (match[2] or match[3] or "").strip(), number
            if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'" and value[0] not in value[1:-1]:
                value = value[1:-1]
        elif name and (re.match(r": +\S|:- ", line) or _continues_a_list(value, line)):
            value = f"{value}\n{line.removeprefix(':')}"
        elif name in _PROSE_OPTIONS and _indent(line) > _indent(lines[first_line]) and line.strip():
            value = f"{value} {line.strip()}".strip()
        elif line.strip() or name:
            return options, number if name else 0
        if name:
            options[name] = Option(value, at.down(first_line))
    return options, len(lines) if name else 0


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _continues_a_list(value: str, line: str) -> bool:
    return (
        value.startswith("[") and "]" not in value and bool(re.fullmatch(r"""[\w\s,"'-]*\]?""", line) and line.strip())
    )


def directive_nodes(directive: Directive) -> list[Node]:
    name, reader = directive.name, directive.reader
    declaration = DIRECTIVES.get(name)
    if declaration is None:
        return unknown(directive)
    is_in_doubt = _check_options(directive, declaration)
    if declaration.argument is Argument.NONE and declaration.body is not Body.NONE:
        directive = directive.with_argument_in_body()
    elif declaration.argument is Argument.REQUIRED and not directive.argument:
        directive.fault(f'The directive "{name}" lacks its argument, so it is left out.', "Put that after its name.")
        return []
    if declaration.body is Body.NONE and directive.body.strip():
        directive.fault(
            f'The directive "{name}" takes no content, so this is left out.', "Move it below the directive."
        )
    nodes = declaration.run(directive)
    if nodes and isinstance(nodes[0], Opening):
        slides.name_as_ignored(directive.classes, slides.CLASSES, directive.at, reader.reading)
    elif name not in slides.BLOCKS:
        nodes = slides.staged(nodes, Attributes("", directive.classes, []), directive.at, reader.reading)
    nodes = tree.solutions_if_named(nodes, directive.classes)
    is_hidden = directive.is_on("hidden") or is_hidden_by(directive.classes) or is_in_doubt
    is_hidden = is_hidden or name.removesuffix("-start") in reader.reading.defaults.hidden_directives
    if nodes and isinstance(nodes[0], Opening):
        nodes[0].close = reader.omit if is_hidden else nodes[0].close
    elif is_hidden:
        return reader.omit(nodes)
    elif directive.label and name != "code-cell" and all(node.label != directive.label for node in tree.walk(nodes)):
        return [tree.Anchor(at=directive.at, label=directive.label), *nodes]
    return nodes


def _check_options(directive: Directive, declaration: Declaration) -> bool:
    """Names each option that has no effect, and says whether one of those was perhaps meant to hide the directive."""
    if declaration.honoured is None:
        return False
    reading, accepted = directive.reader.reading, (*declaration.honoured, *declaration.without_bearing)
    is_in_doubt = False
    for name, option in directive.options.items():
        if name in accepted:
            continue
        if meant := suggestion(name, ["hidden"], likeness=0.6 if name.lower().startswith("hid") else 0.8):
            cause = f'There is no option "{name}", so this directive is left out.'
            reading.fault(cause, meant.strip(), option.at, Kind.CONDITION)
            is_in_doubt = True
        else:
            reading.faults.append(ignored("directive option", name, option.at, (*accepted, *declaration.ignored)))
    return is_in_doubt


def unknown(directive: Directive) -> list[Node]:
    name, at, reading = directive.name, directive.at, directive.reader.reading
    if meant := suggestion(name, ("only", "ifconfig", *reading.defaults.hidden_directives), likeness=0.7):
        cause = f'There is no directive "{name}", so its content is left out.'
        reading.fault(cause, meant.strip(), at, Kind.CONDITION)
        return []
    remedy = suggestion(name, DIRECTIVES.keys() - {name}).strip() or "Its content is shown in a plain box."
    directive.fault(f'There is no directive "{name}".', remedy)
    title = directive.line(directive.argument)
    box = tree.Box(at=at, kind="callout", label=directive.label, title=title, children=directive.content())
    tree.solutions_if_named([box], [name, *directive.classes])
    return directive.reader.omit([box]) if directive.is_on("hidden") else [box]
