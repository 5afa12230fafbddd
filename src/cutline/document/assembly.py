"""Makes a page's document from what its author wrote and what its steps gave."""

import re
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from cutline.article import Work
from cutline.document.abbreviations import explain_abbreviations
from cutline.document.citations import listed_without_citing, told_apart
from cutline.document.context import Context, Surroundings
from cutline.document.filling import Filler
from cutline.document.holding import HoldingFiller
from cutline.document.outline import Outline, number_headings
from cutline.document.tags import unbalanced_tags
from cutline.document.words import word_for
from cutline.errors import Place
from cutline.formatting import sentence_case
from cutline.page import DeckSettings, Dialect, Page, Result, tree
from cutline.page.dialects import Markup
from cutline.page.tree import Node
from cutline.read.attributes import split_attributes
from cutline.read.dollars import text_with_maths
from cutline.read.quotes import curled

if TYPE_CHECKING:
    from cutline.document.slides import Deck


class Document(Context):
    """A page's finished tree, with what was gathered while it was made. `assemble` makes one."""

    content: tree.Content  # as it was read
    title: tree.Heading
    nodes: list[Node]
    deck: "Deck | None" = None
    works: list[Work]  # in its list of references
    outline: Outline

    @property
    def apart(self) -> list[Node]:
        """The nodes that only its slides have."""
        return self.deck.apart if self.deck else []

    @property
    def all_nodes(self) -> list[Node]:
        return [*self.nodes, *self.apart]


def assemble(
    page: Page,
    results: Iterable[Result] | None,
    surroundings: Surroundings,
    incomplete: bool = False,
    content: tree.Content | None = None,
) -> Document:
    """`results` is None for a page that was not run. `incomplete` says that one of its steps failed.

    `content` is that of another edition, so that a native page is parsed only once.
    """
    document = Document(page, results, surroundings, incomplete)
    content = document.content = content or page.content or _read_native(document)
    holds_back = document.holds_solutions or document.holds_notes
    filler = HoldingFiller(document, content) if holds_back else Filler(document, content)
    nodes = document.nodes = _tidied(filler.nodes(content.nodes))
    _take_title_and_slides(document, filler)
    if page.dialect.tidies_headings:
        _start_headings_at_two(nodes)
        number_headings(document.title, nodes, document)
    if "description" in page.meta:
        document.page = page._replace(meta=page.meta | {"description": _description(filler)})
    strays, ends = unbalanced_tags(nodes)
    for tag in strays:
        tag.name = ""
    footnotes = _gather_footnotes([document.title, *nodes])
    nodes += [*ends, *footnotes]
    document.apart.extend(_gather_footnotes(document.apart, after=sum(len(each.children) for each in footnotes)))

    published = list(tree.walk([document.title, *document.all_nodes]))
    document.faults += (node.slip for node in published if isinstance(node, tree.Text) and node.slip)
    if page.dialect.markup is Markup.MYST and isinstance(abbreviations := page.meta.get("abbreviations"), Mapping):
        explain_abbreviations(nodes, abbreviations)
    _keep_what_is_linked(document, published)
    _list_references(document, published)

    document.outline = Outline(document)
    document.outline.number([document.title, *document.all_nodes], filler.definitions)
    document.outline.resolve([document.title, *document.all_nodes])
    return document


def _read_native(context: Context) -> tree.Content:
    from cutline.read.native import NativeReader

    return NativeReader(context.reading, context.outcomes.all, context.quotes).page(context.outcomes.prose)


def _take_title_and_slides(document: Document, filler: Filler) -> None:
    """A page without slides may still have blocks that are for them, such as notes, which a Deck takes out."""
    settings, deck = document.page.deck, None
    if settings or filler.staged:
        from cutline.document.slides import Deck

        deck = Deck(settings or DeckSettings(), document.nodes)
    document.title = _take_title(document.nodes, filler)
    document.has_notes |= "notes" in filler.staged
    if deck and settings:
        deck.open_with(document.title)
        deck.add_lines(filler)
        document.deck = deck


def _description(filler: Filler) -> str:
    """Templates show it as text."""
    page = filler.context.page
    at, typed = Place(page.file, 1), page.meta["description"]
    if page.dialect.captions_are_markdown:
        return tree.plain_text(filler.markdown(typed, at, is_line=True))
    return tree.plain_text(curled([tree.Text(at=at, text=typed)], filler.context.quotes))


def _take_title(nodes: list[Node], filler: Filler) -> tree.Heading:
    """The front matter's title, or else an opening heading, which leaves `nodes`, or else the name of the file."""
    page = filler.context.page
    at = page.meta_places.get("title", Place(page.file, 1))
    title, given = tree.Heading(at=at, level=1, id="cl-title"), str(page.meta.get("title", ""))
    if not page.dialect.captions_are_markdown:
        title.children = curled(text_with_maths(given, at), filler.context.quotes)
    else:
        given, attributes = split_attributes(given)
        title.children, title.label = filler.markdown(given, at, is_line=True), attributes.id
    opening = _opening_heading(nodes, page.dialect)
    if opening and (not given or tree.plain_text(opening.children) in (given, tree.plain_text(title.children))):
        nodes.remove(opening)
        title, opening.level = opening, 1
    elif not given:
        title.children = text_with_maths(_name_of_file(filler.context), at)
    if page.dialect.markup is Markup.MYST and isinstance(page.meta.get("label"), str):
        title.other_labels.append(page.meta["label"])
    return title


def _opening_heading(nodes: list[Node], dialect: Dialect) -> tree.Heading | None:
    if not dialect.tidies_headings:
        first = next((node for node in nodes if not isinstance(node, tree.HtmlBlock | tree.CodeCell)), None)
        return first if isinstance(first, tree.Heading) and first.level == 1 else None
    # A book's page may open with a banner, and at any level of heading.
    headings = [node for node in nodes if isinstance(node, tree.Heading)]
    if headings and headings[0].level == min(heading.level for heading in headings):
        return headings[0]
    return None


def _name_of_file(context: Context) -> str:
    path = PurePosixPath(context.page.file)
    name = path.stem
    if name == "index":
        name = word_for("home", context.language) if path.parent.name in ("", "content") else path.parent.name
    return sentence_case(re.sub("[-_]", " ", name))


def _start_headings_at_two(nodes: list[Node]) -> None:
    """The title is the page's only heading of level 1, and no level is skipped, as Sphinx also sees to."""
    above: list[int] = []
    for heading in (node for node in tree.walk(nodes) if isinstance(node, tree.Heading)):
        while above and above[-1] >= heading.level:
            above.pop()
        above.append(heading.level)
        heading.level = min(len(above) + 1, 6)


def _tidied(nodes: list[Node]) -> list[Node]:
    """Drops what is left of comments, and hands each label that stands alone to what follows it."""
    kept: list[Node] = []
    for node in nodes:
        if isinstance(node, tree.HtmlBlock) and all(
            isinstance(n, tree.Text) and not n.text.strip() for n in node.children
        ):
            continue
        if node.children and not isinstance(node, tree.Paragraph):
            node.children = _tidied(node.children)
        if isinstance(node, tree.Paragraph) and len(node.children) == 1 and kept and isinstance(kept[-1], tree.Anchor):
            [formula] = node.children
            if isinstance(formula, tree.Formula) and formula.display and not formula.label:
                formula.label = kept.pop().label
        while kept and isinstance(kept[-1], tree.Anchor):
            if isinstance(node, tree.Heading):
                node.other_labels.append(kept.pop().label)
            elif isinstance(node, tree.Captioned | tree.Displayed | tree.Box) and node.label in ("", kept[-1].label):
                node.label = kept.pop().label
            else:
                break
        kept.append(node)
    return kept


def _gather_footnotes(nodes: list[Node], after: int = 0) -> list[Node]:
    """Numbers the notes in the order of their marks, which may be in titles, captions or other notes."""
    notes: list[Node] = []

    def mark_all(within: list[Node]) -> None:
        for mark in tree.walk(within):
            if isinstance(mark, tree.FootnoteMark) and (note := mark.note):
                if not note.number:
                    notes.append(note)
                    note.number = after + len(notes)
                    note.id = f"fn{note.number}"
                mark.id = f"fnref{note.number}:{note.marks}" if note.marks else f"fnref{note.number}"
                note.marks += 1

    mark_all(nodes)
    for note in notes:  # the list grows as it is read
        mark_all(note.children)
    return [tree.Footnotes(at=notes[0].at, children=notes)] if notes else []


def _keep_what_is_linked(document: Document, published: list[Node]) -> None:
    """What is cited or attached only in a part that was left out must not be published either."""
    addresses = (node.address if isinstance(node, tree.Hyperlink) else node for node in published)
    targets = {address.target for address in addresses if isinstance(address, tree.Address)}
    document.files = {name: content for name, content in document.files.items() if name in targets}
    works = {work for work in document.cited.values() if f"#{work.id}" in targets}
    if "nocite" in document.page.meta:
        works |= listed_without_citing(document)
    document.works = sorted(works, key=lambda work: (work.order, work.key))


def _list_references(document: Document, published: list[Node]) -> None:
    """The works go where the author asked for them, or else under a heading at the end."""
    works = told_apart(document.works, published)
    if asked := next((node for node in published if isinstance(node, tree.References)), None):
        asked.works = works
    elif works:
        nodes = document.nodes
        at = nodes[-1].at if nodes else Place()
        end = len(nodes) - 1 if nodes and isinstance(nodes[-1], tree.Footnotes) else len(nodes)
        added: list[Node] = [tree.References(at=at, works=works)]
        if end == 0 or not isinstance(nodes[end - 1], tree.Heading):
            words = tree.Text(at=at, text=word_for("references", document.language))
            added.insert(0, tree.Heading(at=at, level=2, children=[words]))
        nodes[end:end] = added
        if document.deck:
            document.deck.add_at_end(added)
