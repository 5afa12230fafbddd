"""cutline pdf"""

from pathlib import Path

from cutline.commands.console import show_warnings
from cutline.commands.summary import build_and_tell
from cutline.course.finding import PDF_IN_SITE, find_course
from cutline.course.page_files import PageFile
from cutline.course.settings import judged
from cutline.errors import CutlineError, Fault
from cutline.execute.jobs import Reuse
from cutline.execute.pool import Pool
from cutline.formatting import counted
from cutline.open_files import replace
from cutline.pdf.book import BookMaker
from cutline.pdf.browser import find_browser, started
from cutline.pdf.contents import page_named
from cutline.pipeline import teachers_folder
from cutline.pipeline.output import Files
from cutline.pipeline.public import Public


def run(
    course: Path, out: Path, page: str | None, timeout: float | None, verbose: bool, no_execute: bool, teacher: bool
) -> int:
    found = find_course(course, timeout=timeout, execute=not no_execute, for_teacher=teacher)
    _require_replaceable(out)
    if teacher:
        teachers_folder.require_private(found.root, out.resolve().parent)
    printer = PdfWriter(out, verbose, None if page is None else page_named(page, found))
    with Pool() as pool:
        outcome = build_and_tell(found, None, pool, verbose, Reuse.RESULTS, printer, printer.concerns)
    if not outcome.faults:
        printer.tell(out)
    return int(bool(outcome.faults))


class PdfWriter:
    """Writes the PDF of the site that a build gives it, or of `only` one page."""

    def __init__(self, out: Path, verbose: bool, only: PageFile | None = None) -> None:
        self._out, self._verbose, self._only = out, verbose, only
        self._program = find_browser()
        self._sources = {only.file} if only else set()

    def __call__(self, public: Public, files: Files) -> None:
        self._course = public.course
        self._pages = self._chosen()
        for state in public.states:
            if state.file == self._only and state.written:
                self._sources |= {given.name for given in state.written.included}
        with started(self._program) as browser:
            self._book = BookMaker(public, files, self._pages, bool(self._only)).make(browser)
        target = self._out.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{target.name}.cutline-draft")
        try:
            draft.write_bytes(self._book.content)
            replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
        if self._course.offers_pdf:
            public.links.publish_made(PDF_IN_SITE, target)

    def concerns(self, warning: Fault) -> bool:
        """Whether it is about what is printed."""
        return not self._only or warning.at.file in self._sources

    def tell(self, file: Path) -> None:
        course, book = self._course, self._book
        show_warnings(judged(book.warnings, course.settings), course.root, every_one=self._verbose)
        print(f"Wrote {file}, which has {counted(book.sheets, 'page')}.")
        if not self._only and (unlisted := sum(not page.is_in_menu for page in course.pages)):
            print(f"It leaves out {counted(unlisted, 'page')} outside the menu. --page prints one.")
        if course.for_teacher:
            print("It shows what is held back, so keep it out of Git and off the site.")
        if not book.conforms:
            print("It does not meet PDF/UA, for the reasons in the warnings, and so is not marked as accessible.")

    def _chosen(self) -> list[PageFile]:
        pages = self._course.pages
        if not self._only:
            return [page for page in pages if page.is_in_menu and not page.is_stand_in] or pages[:1]
        if self._only.name not in (page.name for page in pages):
            raise CutlineError(Fault(f"{self._only.file} is held back.", "To print it for yourself, add --teacher."))
        return [self._only]


def _require_replaceable(out: Path) -> None:
    if not out.exists():
        return
    if out.is_file():
        with out.open("rb") as file:
            if file.read(5) in (b"%PDF-", b""):
                return
    raise CutlineError(
        Fault(f"{out} is not a PDF, and was left as it is.", "Name a file such as course.pdf with --out.")
    )
