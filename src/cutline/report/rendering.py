"""Runs a report's page on its findings, as a lesson is run, and puts the report's layout around it."""

from base64 import b64encode
from pathlib import Path
from typing import Any

from markupsafe import Markup

from cutline import theme
from cutline.errors import CutlineError
from cutline.execute.interpreter import Interpreter
from cutline.execute.jobs import Job
from cutline.execute.page import page_variables
from cutline.markup.document import Document
from cutline.markup.render import Renderer
from cutline.markup.source import read_source
from cutline.markup.templates import Templates

GENERATOR = "Cutline report"


def render(page: Path, variables: dict[str, Any], title: str, kind: str) -> str:
    source = read_source(page.read_text("utf-8"), page.name)
    job = Job(page.parent, page.name, source.steps, source.lines)
    interpreter = Interpreter(job, page_variables({}) | variables)
    interpreter.run()
    document, templates = Document(source, interpreter.events, incomplete=bool(interpreter.faults)), Templates()
    article = Renderer(document, templates, None, self_contained=True).article({})
    if faults := [*source.faults, *interpreter.faults, *document.faults]:
        raise CutlineError(*faults)
    html = templates.render(
        "report.html",
        site={"language": "en", "title": kind, "repo": ""},
        page=article.meta | {"title": title, "headings": article.headings},
        content=Markup(article.html),
        generator=GENERATOR,
        styles=Markup(theme.styles()),
        scripts=Markup(theme.scripts()),
        icon=f"data:image/svg+xml;base64,{b64encode(theme.favicon()).decode()}",
    )
    return str(html)
