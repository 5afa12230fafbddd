"""A page as it is published today, and as it will be once its solutions are out."""

from collections.abc import Iterable
from typing import NamedTuple

from cutline.cache.records import ArticleRecord
from cutline.document.assembly import Document, assemble
from cutline.document.context import Surroundings
from cutline.document.holding import has_solutions, marked_for_teacher, unmarked_solutions
from cutline.errors import Fault, Place
from cutline.execute.jobs import Computed
from cutline.page import Dialect, Page, tree
from cutline.term import Held


class Editions(NamedTuple):
    shown: Document  # the only one that a writer gets
    whole: Document  # its faults count, so that none in a solution waits for its day
    held: Held  # without solutions, if the page has none

    def noted_in(self, record: ArticleRecord, attachments: Iterable[str]) -> ArticleRecord:
        """Adds what other pages must know of the solutions, to check links to them and to embed none."""
        record = record._replace(has_held_solutions=bool(self.held.solutions), has_notes=self.whole.has_notes)
        if self.shown.page.dialect is Dialect.QUARTO and (self.shown.has_lost_parts or self.held.solutions):
            record = record._replace(shown_text=_words_and_code(self.shown))
        if not self.shown.has_lost_parts:
            return record
        article, outline = record.article._replace(wanted=frozenset(self.whole.wanted)), self.whole.outline
        names = frozenset([*article.file_names, *self.whole.files, *attachments])
        whole = article._replace(
            links=outline.links, ids=frozenset(outline.ids), labels=outline.labels, file_names=names
        )
        return record._replace(article=article, whole=whole, held_outputs=self.shown.held_outputs)


def make_editions(
    page: Page, computed: Computed | None, surroundings: Surroundings, held: Held, for_teacher: bool
) -> Editions:
    results, is_incomplete = computed.results if computed else None, bool(computed and computed.faults)
    whole = assemble(page, results, surroundings, is_incomplete)
    if page.schedule.doubts and not held.solutions and has_solutions(whole):
        whole.faults += page.schedule.doubts
    if not held.solutions and not whole.has_notes:
        return Editions(whole, whole, held)
    holding = surroundings._replace(holds_solutions=bool(held.solutions), holds_notes=True)
    for_learners = assemble(page, results, holding, is_incomplete, whole.content)
    for_learners.faults = whole.faults
    if held.solutions:
        whole.faults += unmarked_solutions(for_learners)
        whole.faults += [page.schedule.obstacle] if page.schedule.obstacle else []
    if held.solutions and not for_learners.lost_solutions and not page.schedule.is_in_a_condition:
        held = held._replace(solutions=None)
        if page.schedule.expects_solutions:  # its author believes that something is hidden
            cause = "This page holds back its solutions, but nothing is marked as one, so all of it would be out."
            remedy = "Put each in a solution block, or give its cell #| role: solution. With none, remove the setting."
            at = page.meta_places.get("solutions", Place(page.file, 1))
            whole.faults.append(Fault(cause, remedy, at))
    if for_teacher and held.solutions:
        whole.nodes = marked_for_teacher(whole.nodes, surroundings.language)
        for slide in whole.deck.slides if whole.deck else ():
            slide.nodes = marked_for_teacher(slide.nodes, surroundings.language)
    return Editions(whole if for_teacher else for_learners, whole, held)


def _words_and_code(document: Document) -> str:
    """All in which its readers may meet a file's name. A pattern among its settings names none."""
    texts = [str(document.page.meta).replace("*", " ")]
    for node in tree.walk(document.all_nodes):
        if isinstance(node, tree.Text | tree.Code | tree.CodeBlock):
            texts.append(node.text)
        elif isinstance(node, tree.CodeCell):
            texts.append(node.cell.source)
    return "\n".join(texts)
