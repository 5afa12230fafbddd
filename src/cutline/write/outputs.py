"""Writes one output, in the form that its MIME bundle offers first."""

from base64 import b64decode

from markupsafe import Markup

from cutline.document.tree import Displayed
from cutline.errors import Fault, warning
from cutline.outputs import ERROR, HTML, TEXT, Exhibit, FigureOutput
from cutline.read.marks import without_marks
from cutline.write.exhibits import Exhibits
from cutline.write.files import PageFiles
from cutline.write.templates import Templates

_SUFFIXES = {"image/svg+xml": "svg", "image/png": "png", "image/jpeg": "jpg"}


class OutputWriter:
    def __init__(self, templates: Templates, exhibits: Exhibits, files: PageFiles, faults: list[Fault]) -> None:
        self._templates, self._exhibits, self._files, self._faults = templates, exhibits, files, faults

    def html(self, node: Displayed, caption: Markup) -> Markup:
        mime, content = node.output.mime, node.output.content
        if isinstance(content, Exhibit):
            if isinstance(content, FigureOutput) and not content.described and not node.alt:
                self._ask_for_alt(node)
            return self._exhibits.html(content, node.number, caption, node.alt)
        if mime in (TEXT, ERROR):
            html = self._templates.render("parts/output.html", text=without_marks(content))
        elif mime == HTML:
            html = Markup(without_marks(content))
        elif mime in _SUFFIXES:
            html = self._image(node)
        else:
            cause = f"This output can't be shown: it comes only as {', '.join(node.output.data) or 'nothing'}."
            self._faults.append(warning(cause, "Show a picture or a table of it instead.", node.at))
            return Markup()
        return self._exhibits.captioned(html, node.number, caption, node.number.kind) if node.number else html

    def _image(self, node: Displayed) -> Markup:
        mime, content = node.output.mime, node.output.content
        if isinstance(content, str):
            content = content.encode() if mime == "image/svg+xml" else b64decode(content)
        if not node.alt:
            self._ask_for_alt(node)
        url = self._files.add_by_content(content, _SUFFIXES[mime])
        return Markup('<img src="{}" alt="{}" loading="lazy">').format(
            url, node.alt or "A picture without a description"
        )

    def _ask_for_alt(self, node: Displayed) -> None:
        remedy = "Say what it shows, with #| fig-alt: at the top of its cell."
        self._faults.append(warning("This figure can't be described from its numbers.", remedy, node.at))
