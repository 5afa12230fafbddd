"""Reads what is only about slides: their blocks, classes and backgrounds, marked lines, and the types of cells."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from cutline.errors import Kind, Place, ignored, warning
from cutline.page import DeckSettings, MarkedLines, tree
from cutline.page.tree import Node
from cutline.read.attributes import Accepted, Attributes
from cutline.read.conditions import without_tags
from cutline.read.reading import Reading
from cutline.read.yaml_text import dig, listed, place_of, switch
from cutline.term import names_a_solution

if TYPE_CHECKING:
    from cutline.read.markdown import Reader

_KINDS = ("notes", "slide", "on-slide", "off-slide")
_OF_ANY_BLOCK = ("fragment", "incremental", "nonincremental", "smaller")
BLOCKS = (*_KINDS, *_OF_ANY_BLOCK)  # what may follow ::: on a page with slides
# The deck's style sheet or its script gives each of these its meaning.
_STYLED = (
    "scrollable",
    *(*_OF_ANY_BLOCK, "center", "footer", "r-stack", "strike", "fade-out", "semi-fade-out", "current-visible"),
    *("fade-in-then-out", "fade-in-then-semi-out", "highlight-red", "highlight-green", "highlight-blue"),
)
CLASSES = (*_KINDS, *_STYLED)
_READ_ELSEWHERE = (
    *("unnumbered", "content-visible", "content-hidden", "columns", "column", "aside"),
    *("panel-tabset", "proof", "remark", "callout", "underline", "mark", "kbd", "smallcaps"),
)
# Every picture is fitted, every fragment fades in, and no deck has a slide of contents.
_WITHOUT_BEARING = ("r-stretch", "stretch", "nostretch", "fade-in", "unlisted")
_SLIDE = Accepted(
    "slide",
    honoured=("style", "background-color", "background-image", "visibility"),
    without_bearing=["menu-title"],
    ignored=(
        *("transition", "transition-speed", "auto-animate", "footer", "chalkboard-buttons", "state", "id"),
        *(f"background-{name}" for name in ("size", "position", "repeat", "opacity", "gradient", "video", "iframe")),
    ),
)
_LINES = re.compile(r"(\d{1,5})(?:-(\d{1,5}))?")
_CELL_TYPE = re.compile(r"slide_type\W+(slide|subslide|fragment|notes|skip)\b")


def quartos_deck(settings: Mapping[str, Any], reading: Reading) -> DeckSettings:
    """`settings` are those that hold for the format revealjs."""
    level = settings.get("slide-level") or "2"
    if not re.fullmatch("[0-6]", str(level)):
        reading.faults.append(ignored("slide level", str(level), place_of(level), remedy="It is a number from 0 to 6."))
        level = 2
    classes = [name for name in ("incremental", "smaller", "center", "scrollable") if switch(settings.get(name))]
    logo = dig(settings, "logo", "path") or settings.get("logo")
    texts = (", ".join(listed(text)) for text in (settings.get("institute"), settings.get("footer"), logo))
    institute, footer, logo = ("" if switch(text) is False else text for text in texts)
    numbers_lines = switch(settings.get("code-line-numbers")) is not False
    is_the_page = reading.format == "revealjs"
    return DeckSettings(True, is_the_page, int(level), tuple(classes), institute, footer, logo, numbers_lines)


def staging(attributes: Attributes, at: Place, reading: Reading) -> dict[str, str]:
    """The HTML attributes that say when and how a block or a span shows on its slide."""
    if not reading.knows_slides:
        return {}
    known = (*CLASSES, *_READ_ELSEWHERE, *_WITHOUT_BEARING)
    is_quartos = reading.deck and reading.deck.slide_level is not None  # elsewhere a class may be for the page
    for name in attributes.classes if is_quartos else ():
        if name not in known and not name.startswith("callout-") and not names_a_solution([name]):
            reading.faults.append(ignored("slide class", name, at, ("notes", "fragment", "incremental")))
    given = {
        "class": " ".join(name for name in attributes.classes if name in _STYLED),
        "data-order": attributes.values.get("fragment-index", ""),
    }
    return {name: value for name, value in given.items() if value}


def staged(nodes: list[Node], attributes: Attributes, at: Place, reading: Reading) -> list[Node]:
    """A block's nodes, inside whatever its classes ask of a deck."""
    kept = staging(attributes, at, reading)
    match nodes:
        case [tree.Box(kind="column") as column]:  # which must stay a child of its row
            column.children = _inside(column.children, kept, at)
        case _:
            nodes = _inside(nodes, kept, at)
    for name in attributes.classes:
        if name in ("on-slide", "off-slide", "notes") and reading.knows_slides:
            nodes = [tree.Staged(at=at, kind=name, children=nodes)]
    return nodes


def name_as_ignored(classes: Iterable[str], among: Collection[str], at: Place, reading: Reading) -> None:
    """For classes that mean something on a slide, but not where they stand."""
    for name in classes:
        if name in among and reading.knows_slides:
            reading.faults.append(ignored("slide class", name, at, remedy="Put it on a block around this."))


def _inside(nodes: list[Node], attributes: dict[str, str], at: Place) -> list[Node]:
    return [tree.Element(at=at, tag="div", attributes=attributes, children=nodes)] if attributes else nodes


def staged_inline(nodes: list[Node], attributes: Attributes, at: Place, reading: Reading) -> list[Node]:
    """The same for a span, a link or a picture."""
    if reading.knows_slides and "notes" in attributes.classes:
        return [tree.Staged(at=at, kind="notes", children=[tree.Paragraph(at=at, children=nodes)])]
    name_as_ignored(attributes.classes, ("slide", "on-slide", "off-slide"), at, reading)
    kept = staging(attributes, at, reading)
    return [tree.Element(at=at, tag="span", attributes=kept, children=nodes)] if kept else nodes


def slide_block(name: str, title: str, attributes: Attributes, at: Place, reader: "Reader", nodes: list[Node]) -> Node:
    """One of `BLOCKS`. Only a slide has a title, so any other block takes those words as its first."""
    words = reader.line(title, at)
    if name == "slide":
        heading = tree.Heading(at=at, level=1, label=attributes.id, children=words, is_unnumbered=True)
        take_look(heading, attributes, reader)
        return tree.Staged(at=at, kind="slide", children=[heading, *nodes])
    reader.reading.faults += Accepted("block", honoured=["fragment-index"]).unused(attributes, at)
    nodes = [tree.Paragraph(at=at, children=words), *nodes] if words else nodes
    nodes = [tree.Anchor(at=at, label=attributes.id), *nodes] if attributes.id else nodes
    if name == "notes":  # which are held back even from a page that has no slides
        return tree.Staged(at=at, kind="notes", children=nodes)
    made = staged(nodes, attributes._replace(classes=[name, *attributes.classes]), at, reader.reading)
    return made[0] if len(made) == 1 else tree.Element(at=at, tag="div", children=made)


def take_look(heading: tree.Heading, attributes: Attributes, reader: "Reader") -> None:
    """A heading's attributes are those of the slide that it starts."""
    at, reading = heading.at, reader.reading
    attributes = attributes._replace(pairs=[(name.removeprefix("data-"), value) for name, value in attributes.pairs])
    values = {name: reader.literal(value, at) for name, value in attributes.pairs}
    heading.is_off_slides = "off-slide" in attributes.classes
    name_as_ignored(attributes.classes, ("notes", "slide", "on-slide", "fragment"), at, reading)
    if reading.deck and heading.level > (reading.deck.slide_level or 6):  # so it starts none
        name_as_ignored(attributes.classes, _STYLED, at, reading)
        reading.faults += Accepted("heading", honoured=["visibility"]).unused(attributes, at)
        return
    reading.faults += _SLIDE.unused(attributes, at)
    heading.look = staging(attributes, at, reading)
    heading.look |= {"style": values.get("style", ""), "data-background": values.get("background-color", "")}
    if picture := values.get("background-image"):
        heading.title = [tree.Image(at=at, address=reader.address(picture, at), is_decorative=True)]


def marked_lines(typed: object, at: Place, reading: Reading) -> MarkedLines:
    """From a text such as "|2|4-6", which marks nothing, then line 2, and then three. None is the default."""
    is_on = bool(reading.deck and reading.deck.numbers_lines) if typed is None else switch(typed)
    if is_on is not None:
        return ((),) if is_on else ()
    steps = [[part.strip() for part in step.split(",") if part.strip()] for step in str(typed).split("|")]
    found = [[_LINES.fullmatch(part) for part in step] for step in steps]
    if not all(map(all, found)):
        reading.fault(f'"{typed}" does not name lines of code.', 'Write them as "1,3-5", or in steps as "1|3-5".', at)
    return tuple(tuple(range(int(run[1]), int(run[2] or run[1]) + 1) for run in step if run) for step in found)


def cell_type(slideshow: object, reading: Reading) -> str:
    """What Jupyter's slideshow does with a cell. That part of its metadata may be parsed, or as it was typed."""
    typed = f"slide_type: {slideshow.get('slide_type')}" if isinstance(slideshow, Mapping) else str(slideshow)
    found = _CELL_TYPE.search(typed)
    if not found or reading.meta.get("slides") is False:
        return ""
    reading.cell_types.add(found[1])
    return found[1]


def start_of_cell(slideshow: object, at: Place, reading: Reading, ends_at_code: bool = False) -> list[Node]:
    """Even one without a type ends the notes before it."""
    kind = cell_type(slideshow, reading)
    return [tree.CellStart(at=at, kind=kind, ends_at_code=ends_at_code)] if reading.cell_types else []


def with_cell_types(nodes: list[Node]) -> list[Node]:
    """Puts what each cell holds in the block that its type stands for, even where a directive spans several cells."""
    current: tree.CellStart | None = None

    def typed(within: list[Node]) -> list[Node]:
        nonlocal current
        made: list[Node] = []
        for node in within:
            own = ""
            if isinstance(node, tree.CellStart):
                current, own = node, node.kind
            elif isinstance(node, tree.CodeCell):
                current, own = None if current and current.ends_at_code else current, node.cell.options.slide_type
            if own in ("slide", "subslide", "fragment"):
                made.append(pause(node.at) if own == "fragment" else tree.Staged(at=node.at, kind="break"))
            if node is current:
                continue
            types = (own, current.kind if current else "")
            kind = "notes" if "notes" in types else "off-slide" if "skip" in types else ""
            if any(map(_starts_a_cell, tree.walk(node.children))):
                node.children = typed(node.children)
            is_wrapped = kind and not isinstance(node, tree.Item)  # its list is
            made.append(tree.Staged(at=node.at, kind=kind, children=[node]) if is_wrapped else node)
        return made

    return typed(nodes)


def _starts_a_cell(node: Node) -> bool:
    return isinstance(node, tree.CellStart) or (isinstance(node, tree.CodeCell) and bool(node.cell.options.slide_type))


def pause(at: Place) -> Node:
    return tree.Element(at=at, tag="div", attributes={"class": "pause"})


def without_typed_notes(nodes: list[Node], reading: Reading) -> list[Node]:
    """reveal.js has its own spelling for notes, in HTML."""

    def opens_notes(tag: tree.Tag) -> bool:
        classes = tree.plain_text(tag.attributes.get("class") or ()).split()
        if tag.name not in ("aside", "div") or "notes" not in classes:
            return False
        cause = "Notes that are typed as HTML are left out, even from the speaker's view."
        reading.faults.append(warning(cause, "Put them in a notes block or cell.", tag.at, kind=Kind.MARKUP))
        return True

    return without_tags(nodes, opens_notes, reading)
