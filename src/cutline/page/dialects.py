"""The tools that a page may have been written for, and each way in which they differ."""

from enum import Enum, StrEnum
from typing import NamedTuple


class Markup(StrEnum):
    GITHUB = "github"  # with Jinja around it
    MYST = "myst"
    PANDOC = "pandoc"


class Anchors(StrEnum):
    """Whose way of spelling anchors a book's old site had."""

    SPHINX = "sphinx"
    MYSTMD = "mystmd"
    PANDOC = "pandoc"


class Policies(NamedTuple):
    """The defaults are what the other tools have in common."""

    markup: Markup
    # Reading
    slips_are_errors: bool = False  # other tools build past a slip in the markup, so their books are full of them
    captions_are_markdown: bool = True  # or else a cell's caption, and the page's title, are plain text with formulas
    cells_need_notebook: bool = False  # a cell counts only at the top level of a page that calls itself a notebook
    embeds_removed_cells: bool = False  # a labelled cell's outputs can be shown elsewhere, though it is removed
    hide_tags_remove: bool = False  # rather than fold, as in hide-cell
    quotes_follow_language: bool = True  # or else quotation marks are English
    shows_parts: bool = False  # its front matter may hold a summary, acknowledgments and the like
    # Running
    has_builtins: bool = False  # cells get Cutline's names and style, and the course's figures
    stops_at_first_error: bool = True
    # Numbering and referring
    tidies_headings: bool = True  # a heading of any level may be the title, and skipped levels are closed up
    numbers_every_figure: bool = False  # rather than only those with a caption or a label
    numbers_every_equation: bool = False  # rather than only those with a label
    has_subfigures: bool = True
    links_to_labels: bool = True  # [words](label) may lead to a label, and [](page) takes its words from the page
    labels_need_prefix: bool = True  # as in fig-name, for @name to be a reference
    mentions_any_word: bool = False  # even @word, which elsewhere is taken for someone's handle
    links_show_numbers: bool = False  # [](#label) shows a figure's number, rather than its caption
    cites_dois: bool = False  # with no entry in a bibliography
    old_anchors: Anchors | None = None


_MYST = Policies(Markup.MYST, embeds_removed_cells=True, labels_need_prefix=False)


class Dialect(Policies, Enum):
    NATIVE = Policies(
        Markup.GITHUB,
        slips_are_errors=True,
        captions_are_markdown=False,
        has_builtins=True,
        stops_at_first_error=False,
        tidies_headings=False,
        numbers_every_figure=True,
        has_subfigures=False,
        links_to_labels=False,
    )
    MYST = _MYST  # a notebook or a MyST page with no project around it
    JUPYTER_BOOK = _MYST._replace(cells_need_notebook=True, old_anchors=Anchors.SPHINX)
    MYSTMD = _MYST._replace(
        shows_parts=True,
        quotes_follow_language=False,
        mentions_any_word=True,
        links_show_numbers=True,
        cites_dois=True,
        numbers_every_equation=True,
        old_anchors=Anchors.MYSTMD,
    )
    QUARTO = Policies(Markup.PANDOC, hide_tags_remove=True, quotes_follow_language=False, old_anchors=Anchors.PANDOC)

    def __reduce_ex__(self, protocol: object) -> tuple[object, ...]:
        return getattr, (Dialect, self.name)
