"""Keeps a page's solutions and its speaker's notes out of its tree, so that no writer ever sees them."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING

from cutline.document.cells import tab_set
from cutline.document.context import Context
from cutline.document.filling import Filler
from cutline.document.outcomes import Embeddable
from cutline.document.questions import QUESTIONS
from cutline.document.words import word_for
from cutline.errors import Fault
from cutline.outputs import MARKDOWN, Output
from cutline.page import tree
from cutline.page.tree import Node
from cutline.read.markdown import macro_definitions
from cutline.term import ALWAYS, names_a_solution
from cutline.theme.languages import Language

if TYPE_CHECKING:
    from cutline.document.assembly import Document

# A title such as "Click to show the worked solution to 2b". Python compiles it when a page first needs it.
_BEFORE_A_KEY = """click here to for and show see reveal view check expand open the an one our my hints?
    worked model sample example suggested possible alternative full complete official reference correct
    instructors? exercise problem question task part homework lab quiz exam"""
_KEY = """solutions? answers? (muster)?lösung(en)? antwort(en)? corrigés? réponses? soluci(ón|ones) respuestas?
    soluç(ão|ões) respostas? soluzion[ei] rispost[ae] 答案 解答"""
_TITLE_OF_A_KEY = (
    rf"\W*(({'|'.join(_BEFORE_A_KEY.split())}|[a-z]*\d+[a-z]?|[a-z])\W+)*({'|'.join(_KEY.split())})"
    r"( key| sketch| outline| code)?( [a-z]?[\d.]+[a-z]?| [a-z](?!\s\w))?( (to|for|zu) .*| ?[:(].*| [-–—] .*)?\W*"
)
_ROLE_OF_A_KEY = re.compile(r"^# ?\| *role: *(solution|check)\b", re.M)
# nbgrader's, Otter's, and a title above code.
_KEY_BY_COMMENT = re.compile(r"#+ *BEGIN (SOLUTION|HIDDEN TESTS)|# SOLUTION(?= *$)|^#+ *Solution\W*$(?=\s*\w)", re.M)
_CONTAINERS = (tree.Box, tree.Element, tree.List, tree.Item, tree.Captioned)


class HoldingFiller(Filler):
    """Leaves out what is held as it copies, so the same goes for footnotes and for Markdown that a cell made."""

    def __init__(self, context: Context, content: tree.Content) -> None:
        super().__init__(context, content)
        outcomes, nodes = context.outcomes, [*content.nodes, *content.footnotes.values()]
        held = [node for node in tree.walk(nodes) if self._is_held_note(node)]
        held += _held_among(nodes, context.language) if context.holds_solutions else ()
        cells = {node.cell.at for node in tree.walk(held) if isinstance(node, tree.CodeCell)}
        context.held_outputs = frozenset(name for name, at in outcomes.offered_at.items() if at in cells)
        outcomes.offered |= dict.fromkeys(context.held_outputs, in_place_of_output(context.language))

    def _fill_node(self, node: Node) -> list[Node]:
        if self._is_held_note(node):
            self.context.has_notes = True
            self.definitions += macro_definitions([node])
            return []
        if not self.context.holds_solutions:
            return super()._fill_node(node)
        if is_held(node, self.context.language):
            self.context.lost_solutions += 1
            self.definitions += macro_definitions([node])
            return []
        lost_before = self.context.lost_solutions
        filled = super()._fill_node(node)
        for made in filled:
            if isinstance(made, tree.Question):
                self.context.lost_solutions += 1
                _remove_key(made)
            elif isinstance(made, tree.Box) and made.kind == "tabs":  # only now have headings become tabs
                shown = [tab for tab in made.children if not is_held(tab, self.context.language)]
                self.context.lost_solutions += len(made.children) - len(shown)
                made.children = shown
        return _without_empty_boxes(filled) if self.context.lost_solutions > lost_before else filled

    def _is_held_note(self, node: Node) -> bool:
        return self.context.holds_notes and isinstance(node, tree.Staged) and node.kind == "notes"


def is_held(node: Node, language: Language) -> bool:
    """Whether it is a solution, whole. Of a question, only the key is."""
    if node.is_solution:
        return True
    if isinstance(node, tree.CodeCell):
        options, [summary, *_] = node.cell.options, node.texts.get("code-summary", [[]])
        if not options.role:
            return bool(options.code_fold) and _names_a_key(summary, language)
        return options.role == "solution" or (options.role == "check" and not options.is_public)
    if not isinstance(node, tree.Box) or node.kind in (*QUESTIONS, "task", "exercise"):
        return False
    return node.holds_a_key or _names_a_key(node.title, language)


def _names_a_key(words: Iterable[Node], language: Language) -> bool:
    title = tree.plain_text(words).casefold()
    if not title:
        return False
    in_language = (word_for(kind, language).casefold() for kind in ("solution", "answer"))
    return bool(re.fullmatch(_TITLE_OF_A_KEY, title)) or title in in_language


def has_solutions(document: "Document") -> bool:
    """Whether it has anything that `solutions: false` would hold back, or stop for."""
    marked = (
        isinstance(node, tree.Question) or is_held(node, document.language) for node in tree.walk(document.all_nodes)
    )
    return any(marked) or any(unmarked_solutions(document))


def unmarked_solutions(published: "Document") -> Iterator[Fault]:
    """Errors for what reads as a solution, in a page that holds its solutions back."""
    in_a_block = "Put it in an answer or solution block."
    title, nodes, language = published.title, published.nodes, published.language
    if (
        published.page.schedule.page == ALWAYS
        and _names_a_key(title.children, language)
        and _says_anything(title, nodes)
    ):
        cause = f'The page "{tree.plain_text(title.children)}" would be published, as its title holds nothing back.'
        yield Fault(cause, "Give it release: and a date, draft: true, or solutions: true to publish it.", title.at)
    for level in (nodes, *(node.children for node in tree.walk(published.all_nodes)), published.apart):
        for position, node in enumerate(level):
            words, rest = _opening_words(node)
            if words and _names_a_key(words, language) and _says_anything(node, chain(rest, level[position + 1 :])):
                cause = f'What follows "{tree.plain_text(words)}" would be published, as those words hold nothing back.'
                yield Fault(cause, f'{in_a_block} If it is no solution, reword it, as in "Your answer".', node.at)
            elif isinstance(node, tree.CodeBlock) and _ROLE_OF_A_KEY.search(node.text):
                cause = "This is plain code, so its role can't hold it back."
                yield Fault(cause, "Start it with ```{python}.", node.at)
            elif isinstance(node, tree.CodeCell) and node.echoed and (key := _KEY_BY_COMMENT.search(node.cell.source)):
                yield Fault(f'The comment "{key[0]}" holds nothing back.', "Give the cell #| role: solution.", node.at)
            elif isinstance(node, tree.Tag) and names_a_solution(_classes_of(node)):
                yield Fault(f"This <{node.name}> is typed as HTML, so it can't be held back.", in_a_block, node.at)
        for summary in _typed_summaries(level):
            if _names_a_key(summary, language):
                cause = f'"{tree.plain_text(summary)}" is typed as HTML, which can\'t be held back.'
                yield Fault(cause, in_a_block, summary[0].at)


def _opening_words(node: Node) -> tuple[list[Node], list[Node]]:
    """Those of a heading, or those that open a paragraph in bold, in italics or with a colon. Then the rest of it."""
    match node:
        case tree.Heading():
            return node.children, []
        case tree.Paragraph(children=[tree.Element(tag="strong" | "em", children=words), *rest]):
            return words, rest
        case tree.Paragraph(children=[tree.Text(text=text), *rest]) if re.match(r"\w+ ?:", text):
            word, after = (tree.Text(at=node.at, text=part) for part in text.split(":", 1))
            return [word], [after, *rest]
    return [], []


def _says_anything(opening: Node, following: Iterable[Node]) -> bool:
    """Whether its section has more than a place for the learner's answer."""
    for node in following:
        if isinstance(node, tree.Heading) and node.level <= getattr(opening, "level", 6):
            break
        is_blank = isinstance(node, tree.Text) and not node.text.strip(" :._…\n")
        is_task = isinstance(node, tree.CodeCell) and bool(node.cell.options.role)
        if not (is_blank or is_task or _shows_nothing(node) or isinstance(node, tree.Footnotes)):
            return True
    return False


def _classes_of(tag: tree.Tag) -> list[str]:
    return tree.plain_text(tag.attributes.get("class") or ()).split()


def _typed_summaries(nodes: list[Node]) -> Iterator[list[Node]]:
    """The title of each <details>, from its <summary> tag on."""
    tags = [at for at, node in enumerate(nodes) if isinstance(node, tree.Tag) and node.name == "summary"]
    return (nodes[start:end] for start, end in zip(tags[::2], tags[1::2], strict=False))


def in_place_of_output(language: Language) -> Embeddable:
    """For a page that embeds an output that is held back."""
    return Embeddable((Output({MARKDOWN: language.say("(not published yet)")}),))


def marked_for_teacher(nodes: list[Node], language: Language) -> list[Node]:
    """Puts a labelled frame around all that learners don't get yet."""
    marked: list[Node] = []
    for node in nodes:
        if is_held(node, language) and not _shows_nothing(node) and getattr(node, "kind", "") != "tab":
            attributes = {"class": "held", "data-label": language.say("Held back")}
            marked.append(tree.Element(at=node.at, tag="div", attributes=attributes, children=[node]))
            continue
        is_marked = isinstance(node, tree.Element) and node.attributes.get("class") == "held"  # a slide shares it
        if not is_marked and not isinstance(node, tree.Paragraph | tree.Text):
            node.children = marked_for_teacher(node.children, language)
        marked.append(node)
    return marked


def _held_among(nodes: Iterable[Node], language: Language) -> Iterator[Node]:
    """In a reader's tree, where a question is still a box whose options and key follow its prompt."""
    for node in tree.walk(nodes):
        if is_held(node, language):
            yield node
        elif isinstance(node, tree.Box) and node.kind == "tabs":
            tabs = tree.walk(tab_set(node.children, node.at))
            yield from (tab for tab in tabs if is_held(tab, language))
        elif isinstance(node, tree.Box) and node.kind in QUESTIONS:
            for position, child in enumerate(node.children):
                if isinstance(child, tree.List) and getattr(child.children[0], "ticked", None) is not None:
                    yield from node.children[position:]


def _remove_key(question: tree.Question) -> None:
    """The options of a numeric question are its key."""
    options = [] if question.kind == "numeric" else question.options
    question.options = [tree.Option(at=option.at, right=False, title=option.title) for option in options]
    question.explanation = []


def _without_empty_boxes(nodes: list[Node]) -> list[Node]:
    """A task stays if it has a title, which may be all that it asks."""
    kept: list[Node] = []
    for node in nodes:
        if isinstance(node, tree.Box) and node.kind == "tabs":
            node.children = _without_empty_boxes(node.children)
        is_empty = isinstance(node, _CONTAINERS) and all(map(_shows_nothing, node.children))
        is_a_task = isinstance(node, tree.Box) and node.kind in ("task", "exercise") and bool(node.title)
        kept += node.children if is_empty and not is_a_task else [node]
    return kept


def _shows_nothing(node: Node) -> bool:
    return isinstance(node, tree.Anchor) or (isinstance(node, tree.CodeCell) and not node.echoed and not node.children)
