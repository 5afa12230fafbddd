"""The document tree. A page's HTML, its notebooks, its search text and its checks are all made from it.

A reader makes it with a gap for whatever a step, the bibliography or another page must give: a `Value`, a `CodeCell`
without outputs, a `Citation`, `Glued` or `Embedded`. `document.filling` fills those in, in a copy.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import MISSING, dataclass, field, fields
from typing import Any, ClassVar, NamedTuple, dataclass_transform

from cutline.article import Work
from cutline.errors import Fault, Place
from cutline.outputs import Output
from cutline.page import Cell, MarkedLines
from cutline.term import names_a_solution


class Number(NamedTuple):
    id: str
    kind: str  # "figure"
    word: str  # "Figure"
    value: str  # "2" or, in a book that numbers its chapters, "7.2"
    shown: bool = True  # a book's figure without a caption has a name only for screen readers
    letter: str = ""  # of one part of a figure or table

    @property
    def full_value(self) -> str:
        return f"{self.value} ({self.letter})" if self.letter else self.value

    @property
    def name(self) -> str:
        return f"{self.word} {self.full_value}"

    @property
    def stem(self) -> str:
        """For ids and the names of files, in any language."""
        return f"{self.kind}-{self.value.replace('.', '-')}{self.letter}"


@dataclass_transform(eq_default=False, kw_only_default=True, field_specifiers=(field,))
class _Dataclass:
    """Its subclasses are dataclasses that share one `__init__`. To compile one for each would slow every prose edit."""

    _factories: ClassVar[list[tuple[str, Callable[[], object]]]]

    def __init_subclass__(cls) -> None:
        declared = fields(dataclass(init=False, repr=False, eq=False, kw_only=True)(cls))  # type: ignore[arg-type]
        cls._factories = [(each.name, each.default_factory) for each in declared if each.default_factory is not MISSING]

    def __init__(self, **given: Any) -> None:
        self.__dict__ = {name: make() for name, make in self._factories} | given


class Node(_Dataclass):
    at: Place
    label: str = ""  # the name that the author gave it, to refer to it by
    id: str = ""  # its anchor in the page
    other_ids: tuple[str, ...] = ()  # more anchors, such as those that another tool gave it
    is_solution: bool = False  # by a class or a tag, whatever kind of node it is
    title: list["Node"] = field(default_factory=list)  # a block's title, or a caption
    children: list["Node"] = field(default_factory=list)

    def parts(self) -> list["Node"]:
        return self.title + self.children


class Numbered(Node):
    """Something that may get a number."""

    numbered: bool = True
    enumerator: str = ""  # the number that its author gave it
    number: Number | None = None


class Text(Node):
    """If a reader gives it children, they are the words and values that its text is to be joined from.

    The same holds for an Address and a Verbatim.
    """

    slip: Fault | None = None  # it shows markup as typed, which is reported if it is published
    text: str
    computed: bool = False
    rounded_to: int | None = None  # for a whole number that is not a count: 0 for units, -1 for tens


class Code(Node):
    text: str


class Element(Node):
    """Markup that needs nothing but its HTML tag: emphasis, a quotation, a rule, a column."""

    tag: str
    attributes: dict[str, str] = field(default_factory=dict)


class Anchor(Node):
    """A place to link to."""


class Formula(Node):
    latex: str
    display: bool
    or_text: bool = False  # if it is not valid, it was never meant as maths
    numbered: bool | None = None  # None unless its author says whether it is
    is_valid: bool = True
    number: str = ""  # of a labelled equation
    html: str = ""
    text: str = ""


class Address(Node):
    """Where a link, an image or a tag's attribute leads."""

    target: str
    kind: str = "address"  # as in `article.Link`, or "anchor" once it is resolved within the page
    computed: bool = False
    link: int | None = None  # its number among the page's links, if it can be resolved only with the whole site


class Hyperlink(Node):
    """Without children, it takes its words from what it leads to, in the form of `wording` if that is given."""

    address: Address
    tooltip: str = ""
    wording: str = ""
    is_plain: bool = False  # only its words are shown
    plays: str = ""  # "video" or "embedded", where a web page shows a player in its place

    @property
    def mentioned(self) -> str:
        """An @name that is no label on its page, for the places that can't wait to learn if it is one elsewhere."""
        return f"@{self.address.target}" if self.address.kind == "mention" and not self.children else ""


class Image(Node):
    address: Address
    description: list[Node] = field(default_factory=list)  # what `alt` is made from
    alt: str = ""
    is_decorative: bool = False  # its author gave it an empty alt text on purpose
    tooltip: str = ""
    align: str = ""  # "left", "center" or "right", for one that stands alone
    style: dict[str, str] = field(default_factory=dict)

    def parts(self) -> list[Node]:
        return [self.address]


class Tag(Node):
    """A start or end tag that the author typed. An attribute's value is a list of Text and Address."""

    name: str
    attributes: dict[str, list[Text | Address] | None] = field(default_factory=dict)
    is_end: bool = False
    is_empty: bool = False  # as in <path/>

    def parts(self) -> list[Node]:
        return [part for value in self.attributes.values() for part in value or () if isinstance(part, Address)]


class Verbatim(Node):
    """HTML to write as it is: the inside of a script, or a value marked as safe."""

    html: str


class HtmlBlock(Node):
    """Tags, and the text between them."""


class Footnote(Node):
    number: int = 0
    marks: int = 0


class FootnoteMark(Node):
    name: str
    note: Footnote | None = None


class Footnotes(Node):
    """The list at the foot of the page."""


class Paragraph(Node):
    tight: bool = False  # in a list without empty lines, where it gets no space around it


class Heading(Node):
    """Its title, if it has one, is the picture behind its slide."""

    level: int
    number: str = ""  # as in "7.2"
    is_unnumbered: bool = False  # even where the others have numbers
    is_hidden: bool = False  # and with it, its section
    other_labels: list[str] = field(default_factory=list)  # those typed above it, as MyST does
    is_off_slides: bool = False  # and with it, its section
    look: dict[str, str] = field(default_factory=dict)  # the HTML attributes of its slide


class Staged(Node):
    """Says where its children show. No writer sees one, as `document.slides` unwraps them."""

    kind: str  # "notes" for the speaker, a "slide" of its own, "on-slide", "off-slide", or an empty "break"


class CellStart(Node):
    """Where a cell begins in a slideshow. It is gone once the page is read."""

    kind: str
    ends_at_code: bool  # as in MyST's text, where no mark comes before a cell of code


class List(Node):
    start: int | None  # None for bullets
    style: str = ""  # "a", "A", "i" or "I", where it doesn't count in digits


class Item(Node):
    ticked: bool | None = None  # None without a box


class Table(Node):
    """Its children are Rows."""


class Row(Node):
    is_header: bool = False


class Entry(Node):
    """One cell of a table."""

    align: str = ""


class CodeBlock(Node):
    text: str
    language: str
    marked_lines: MarkedLines = ()


class Box(Numbered):
    """A callout, an answer, an exercise, a theorem, a tab, a card, a column or one of the course's own blocks."""

    kind: str
    fold: str = ""  # "closed" or "open", if the reader can fold it
    numbered: bool = False
    names_its_kind: bool = False  # even beside a title, as in "Lemma (Small steps)"
    width: str = ""  # of a column
    subject: str = ""  # the label of the exercise that a solution solves
    sync: str = ""  # the group of a set of tabs, or what a tab shares with those that are chosen with it

    @property
    def holds_a_key(self) -> bool:
        return self.kind in ("answer", "solution")


class Option(Node):
    """Its title is its text, and its children are its feedback."""

    right: bool
    low: float = 0  # the numbers that count as this answer: those that round to it
    high: float = 0
    percent: bool = False


class Question(Node):
    """Its children are its prompt."""

    kind: str
    number: int = 0
    options: list[Option] = field(default_factory=list)
    explanation: list[Node] = field(default_factory=list)

    def parts(self) -> list[Node]:
        return [*self.title, *self.children, *self.options, *self.explanation]


class Captioned(Numbered):
    """A figure, table or listing whose content the author typed."""

    kind: str
    alt: str = ""  # for the computed figure that it holds
    in_columns: bool = False
    align: str = ""  # "left" or "right", if it is not centred


class Displayed(Numbered):
    """One output of a step. Its title is its caption."""

    output: Output
    alt: str = ""
    align: str = ""
    numbered_as: str = ""  # "figure" or "table", where the author's block or label says so


class CodeCell(Node):
    """Its children are its outputs, and its title is what stands for its code when that is folded."""

    cell: Cell
    step: int = 0  # its position among the page's outcomes
    texts: dict[str, list[list[Node]]] = field(default_factory=dict)  # each option that holds words, such as fig-cap
    is_listed: bool = False  # its code is the listing just before it, so it is not echoed

    @property
    def echoed(self) -> bool:
        return bool(self.cell.source) and self.cell.options.echo and self.cell.options.role != "check"


class References(Node):
    scope: str = "page"  # or "course" for all that any page cites, or "all" for the whole bibliography
    works: list[Work] = field(default_factory=list)


class Subpages(Node):
    """The part of the contents under this page."""


class Listing(Node):
    """Where a list of pages or items goes, once every page is read."""

    number: int  # among those in the page's settings


class Word(Node):
    """One of the interface's own words, which becomes text in the site's language."""

    name: str


class Value(Node):
    """What an expression gives."""

    step: int
    in_sentence: bool = True
    in_code: str = ""  # "script" or "style", where it must be escaped for that


class Glued(Node):
    """What a cell on any page stored with glue(). Its label is that of the equation that it makes."""

    name: str
    in_sentence: bool = True
    as_text: bool = False


class Embedded(Node):
    """The outputs of a labelled cell on any page."""

    name: str
    in_sentence: bool = False


class Cited(Node):
    """A work or a label, or someone's handle. Its title is the words before it, and its children those after it."""

    key: str
    year_only: bool = False


class Citation(Node):
    """Its children are Cited."""

    form: str  # "brackets", "sentence", or the words to show, as in "{authors}, {year}"
    is_role: bool = False  # so it cites works, where @key may be anything


class Content(NamedTuple):
    """What a reader makes of a page."""

    nodes: list[Node]
    footnotes: dict[str, Footnote]
    links: dict[str, dict[str, str]]  # the addresses that are defined, as in [name]: page.md
    definitions: list[str]  # LaTeX that defines macros, from the parts that are left out
    cells: dict[int, CodeCell]  # by their steps, with those that are left out


def walk(nodes: Iterable[Node]) -> Iterator[Node]:
    """Every node, in reading order."""
    waiting = list(nodes)[::-1]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(node.parts())


def solutions_if_named(nodes: list[Node], names: Iterable[str]) -> list[Node]:
    if names_a_solution(names):
        for node in nodes:
            node.is_solution = True
    return nodes


def wording_in(words: str) -> str:
    """A link's words as a form for `Label.words`, if they ask for its target's number or name."""
    return words.replace("%s", "{number}") if any(gap in words for gap in ("%s", "{number}", "{name}")) else ""


def plain_text(nodes: Iterable[Node]) -> str:
    """The words alone, for places that hold no markup."""
    words = []
    for node in walk(nodes):
        if isinstance(node, Text | Code):
            words.append(node.text)
        elif isinstance(node, Formula):
            words.append(node.text or node.latex)
        elif isinstance(node, Hyperlink):
            words.append(node.mentioned)
        elif isinstance(node, Image):
            words.append(node.alt)
        elif isinstance(node, Paragraph | Entry) or (isinstance(node, Element) and node.tag == "br"):
            words.append(" ")
    return " ".join("".join(words).split())
