"""Runs a report's page on its findings, as a lesson is run, and puts the report's layout around it."""

from base64 import b64encode
from pathlib import Path
from typing import Any

from markupsafe import Markup

from cutline import theme
from cutline.document.assembly import assemble
from cutline.document.context import Surroundings
from cutline.errors import CutlineError
from cutline.execute.interpreter import Interpreter
from cutline.execute.jobs import job_for
from cutline.execute.page import page_variables
from cutline.read.formats import read_page
from cutline.read.reading import Defaults
from cutline.write.article import write_article
from cutline.write.templates import Templates

GENERATOR = "Cutline report"
_STYLES = ("variables", "text", "layout", "code", "figures", "tables", "widgets", "blocks", "explore", "print")
_SCRIPTS = ("explore-button", "heading-links", "print", "reading", "theme", "widgets")


def render(page: Path, variables: dict[str, Any], title: str, kind: str) -> str:
    source = read_page(page.parent, page.name, page.read_bytes(), Defaults(), page.parent)
    interpreter = Interpreter(job_for(page.parent, source), page_variables({}) | variables)
    results = interpreter.run()
    document = assemble(source, results, Surroundings(curls_quotes=False), incomplete=bool(interpreter.faults))
    templates = Templates()
    article, body = write_article(document, templates, None, {})
    if faults := [*source.faults, *interpreter.faults, *document.faults]:
        raise CutlineError(*faults)
    html = templates.render(
        "report.html",
        site={"language": "en", "title": kind, "repo": ""},
        page=article.meta | {"id": article.title.id, "title": title, "title_html": title, "headings": article.headings},
        content=Markup(body.html),
        generator=GENERATOR,
        styles=Markup(theme.styles(only=_STYLES) + Path(__file__).with_name("report.css").read_text("utf-8")),
        scripts=Markup(theme.scripts(only=_SCRIPTS)),
        icon=f"data:image/svg+xml;base64,{b64encode(theme.favicon()).decode()}",
    )
    return str(html)
