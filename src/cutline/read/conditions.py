"""Leaves out what a condition or a class hides, by Quarto's rules and by Sphinx's. What is in doubt is left out."""

import ast
import re
from collections.abc import Callable, Iterable

from cutline.errors import Kind, Place, suggestion
from cutline.page import tree
from cutline.page.tree import Node
from cutline.read.attributes import Attributes, is_hidden_by
from cutline.read.reading import Reading
from cutline.read.yaml_text import dig
from cutline.term import ALWAYS, NEVER, moment_of

_CLASSES = ("content-visible", "content-hidden")
_CONDITIONS = tuple(f"{sense}-{subject}" for sense in ("when", "unless") for subject in ("format", "profile", "meta"))
_LIKE_A_CONDITION = re.compile(r"(when|unless)([-_.:].*)?", re.I)
_HTML = ("html", "html:js")
_OTHER_FORMATS = ("html4", "html5")  # near enough to html to pass for a slip
_SPHINX_TAGS = ("html", "format_html", "builder_html")


class UnclearCondition(ValueError):
    """Its arguments are the cause and the remedy."""


def leaves_out(attributes: Attributes, at: Place, reading: Reading) -> bool:
    """Whether something is hidden, or is for another format, profile or setting than this site's."""
    is_second_view = reading.deck and not reading.deck.is_the_page
    for name, value in attributes.pairs if is_second_view else ():
        if name.endswith("-format") and value == "revealjs":
            cause = "This condition is decided for the page, and its slides follow the page."
            reading.fault(cause, "Use a block with the class .slide or .off-slide.", at, Kind.CONDITION)
    try:
        return _is_left_out(attributes, reading)
    except UnclearCondition as doubt:
        reading.fault(doubt.args[0], doubt.args[1], at, Kind.CONDITION)
        return True


def without_hidden_sections(nodes: list[Node]) -> list[Node]:
    """A heading's attributes are those of its section. A page's opening title has no section of its own."""
    first = next((node for node in nodes if isinstance(node, tree.Heading)), None)
    if first and first.level == 1:
        first.is_hidden = False
    return shown_sections(nodes)


def shown_sections(nodes: list[Node]) -> list[Node]:
    kept: list[Node] = []
    hidden_level = solution_level = 0
    for node in nodes:
        if isinstance(node, tree.Heading) and (not solution_level or node.level <= solution_level):
            solution_level = node.level if node.is_solution else 0
        node.is_solution |= bool(solution_level)
        if isinstance(node, tree.Heading) and (not hidden_level or node.level <= hidden_level):
            hidden_level = node.level if node.is_hidden else 0
        if not hidden_level:
            if node.children:
                node.children = shown_sections(node.children)
            kept.append(node)
    return kept


def without_hidden_tags(nodes: list[Node], reading: Reading) -> list[Node]:
    """Pandoc reads a div or a span that is typed as HTML like one of its own, so the same conditions hold."""
    return without_tags(nodes, lambda tag: _hides(tag, reading), reading)


def without_tags(nodes: list[Node], hides: Callable[[tree.Tag], bool], reading: Reading) -> list[Node]:
    """Without each typed tag that `hides`, and all up to its end."""
    hiding: list[tree.Tag] = []  # the tag that hides, and those of its name that are open inside it

    def shown(within: list[Node]) -> list[Node]:
        kept: list[Node] = []
        for node in within:
            was_hidden = bool(hiding)
            if isinstance(node, tree.Tag) and not node.is_empty:
                is_namesake = was_hidden and node.name == hiding[0].name
                if is_namesake and node.is_end:
                    hiding.pop()
                elif is_namesake or (not was_hidden and hides(node)):
                    hiding.append(node)
                    continue
            if node.title:
                node.title = shown(node.title)
            if node.children:
                node.children = shown(node.children)
            if not was_hidden or node.children:
                kept.append(node)
        return kept

    kept = shown(nodes)
    if hiding:
        cause = f"This hidden <{hiding[0].name}> is never closed, so the rest of the page is left out."
        reading.fault(cause, f"End it with </{hiding[0].name}>.", hiding[0].at, Kind.CONDITION)
    return kept


def _hides(tag: tree.Tag, reading: Reading) -> bool:
    """Other classes, such as hidden, may be there for the page's own script to take away."""
    values = {name.removeprefix("data-"): tree.plain_text(value or ()) for name, value in tag.attributes.items()}
    classes = [name for name in values.get("class", "").split() if name.startswith("con")]
    return tag.name in ("div", "span") and leaves_out(Attributes("", classes, list(values.items())), tag.at, reading)


def _is_left_out(attributes: Attributes, reading: Reading) -> bool:
    behaviour = next((name for name in _CLASSES if name in attributes.classes), "")
    _check_spelling(attributes, behaviour)
    if not behaviour:
        return is_hidden_by(attributes.classes)
    given = [(name, value) for name, value in attributes.pairs if name in _CONDITIONS]
    # A condition that is given twice holds for either of its values.
    holds = {name: any(_holds(name, value, reading) for each, value in given if each == name) for name, _ in given}
    matches = all(is_met == name.startswith("when") for name, is_met in holds.items())
    if matches != (behaviour == "content-visible") or is_hidden_by(attributes.classes):
        return True
    for name, value in given:
        _check_value(name, value, reading)
    return False


def _holds(condition: str, value: str, reading: Reading) -> bool:
    if condition.endswith("format"):
        return value in (*_HTML, reading.format)
    if condition.endswith("profile"):
        return value in reading.defaults.profiles
    setting = dig(reading.variables, *value.split("."))
    if value == "solutions" and moment_of(setting) not in (None, ALWAYS, NEVER):
        cause = "A condition can't follow the date of the solutions, so its content is left out."
        raise UnclearCondition(cause, "Give the block the class .solution in place of the condition.")
    is_untyped = not getattr(setting, "is_quoted", True)  # YAML's values are kept as they were spelt
    return setting is True or (is_untyped and setting in ("true", "True", "TRUE"))


def _check_value(condition: str, value: str, reading: Reading) -> None:
    formats, profiles = (*_HTML, reading.format), reading.defaults.profiles
    if condition.endswith("format") and value not in (*formats, *_OTHER_FORMATS):
        _refuse_near_miss("format", value, formats)
    elif condition.endswith("profile") and value not in profiles:
        # Profiles such as term1 and term2 are alike on purpose.
        others = [name for name in profiles if re.sub(r"\d", "", name) != re.sub(r"\d", "", value)]
        _refuse_near_miss("profile", value, others)


def holds_for_html(condition: str) -> bool:
    """The value of the argument of Sphinx's `only`, such as `html and not (latex or epub)`."""

    def value(node: ast.expr) -> bool:
        match node:
            case ast.BoolOp(op=ast.And()):
                return all(map(value, node.values))
            case ast.BoolOp():
                return any(map(value, node.values))
            case ast.UnaryOp(op=ast.Not()):
                return not value(node.operand)
            case ast.Name():
                if node.id not in _SPHINX_TAGS:
                    _refuse_near_miss("format", node.id, ["html"])
                return node.id in _SPHINX_TAGS
        raise SyntaxError

    try:
        return value(ast.parse(condition.strip(), mode="eval").body)
    except UnclearCondition:
        raise
    except (SyntaxError, ValueError):
        remedy = "Join the names of formats with and, or and not."
        raise UnclearCondition(f'"{condition}" is not a condition, so its content is left out.', remedy) from None


def _check_spelling(attributes: Attributes, behaviour: str) -> None:
    for name in attributes.classes:
        if name not in _CLASSES and name.lower().startswith("con"):
            _refuse_near_miss("class", name, _CLASSES, likeness=0.85)
    for name in attributes.values:
        if name in _CONDITIONS:
            if not behaviour:
                cause = f'"{name}" has no class to say what it decides, so its content is left out.'
                raise UnclearCondition(cause, "Add .content-visible or .content-hidden.")
        elif _LIKE_A_CONDITION.fullmatch(name):
            _refuse_near_miss("condition", name, _CONDITIONS, likeness=0)
        elif behaviour:
            _refuse_near_miss("condition", name, _CONDITIONS, likeness=0.6)


def _refuse_near_miss(kind: str, typed: str, choices: Iterable[str], likeness: float = 0.75) -> None:
    if meant := suggestion(typed, choices, likeness):
        raise UnclearCondition(f'There is no {kind} "{typed}", so its content is left out.', meant)
