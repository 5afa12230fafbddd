"""Runs page.md on the findings, as a lesson is run, and puts the report's layout around it."""

from base64 import b64encode
from pathlib import Path
from typing import Any

from markupsafe import Markup

from cutline import theme
from cutline.errors import CutlineError
from cutline.execute.interpreter import Interpreter
from cutline.execute.jobs import Job
from cutline.execute.page import page_variables
from cutline.formatting import amount
from cutline.markup.document import Document
from cutline.markup.render import Renderer
from cutline.markup.source import read_source
from cutline.markup.templates import Templates
from cutline.metrics import Ranking
from cutline.report import phrases, tables
from cutline.report.findings import Findings, Score
from cutline.report.summary import GENERATOR

_PAGE = Path(__file__).with_name("page.md")
_MOST_DRAWN = 3
_LONGEST_LABEL = 20


def render(findings: Findings, title: str) -> str:
    source = read_source(_PAGE.read_text("utf-8"), _PAGE.name)
    job = Job(_PAGE.parent, _PAGE.name, source.steps, source.lines)
    interpreter = Interpreter(job, page_variables({}) | _variables(findings))
    interpreter.run()
    document, templates = Document(source, interpreter.events, incomplete=bool(interpreter.faults)), Templates()
    article = Renderer(document, templates, None, self_contained=True).article({})
    if faults := [*source.faults, *interpreter.faults, *document.faults]:
        raise CutlineError(*faults)
    html = templates.render(
        "report.html",
        site={"language": "en", "title": "Score report", "repo": ""},
        page=article.meta | {"title": title, "headings": article.headings},
        content=Markup(article.html),
        generator=GENERATOR,
        styles=Markup(theme.styles()),
        scripts=Markup(theme.scripts()),
        icon=f"data:image/svg+xml;base64,{b64encode(theme.favicon()).decode()}",
    )
    return str(html)


def _variables(findings: Findings) -> dict[str, Any]:
    drawn = findings.ranked[:_MOST_DRAWN]
    return {
        "findings": findings,
        "data": findings.predictions,
        "goal": findings.goal,
        "lead": findings.lead,
        "ranking": findings.lead.ranking,
        "cut": findings.lead.cut,
        "several": len(findings.scores) > 1,
        "drawn": drawn,
        "curves": _labelled(drawn, findings),
        "probabilities": _labelled([score for score in drawn if score.bands], findings),
        "amount": amount,
        "say": phrases,
        "tables": tables,
    }


def _labelled(scores: list[Score], findings: Findings) -> Ranking | dict[str, Ranking]:
    """The rankings by names short enough for a chart. A report's only score needs none."""
    if len(findings.scores) == 1 and scores:
        return scores[0].ranking
    half = _LONGEST_LABEL // 2
    labels = [s.name if len(s.name) <= _LONGEST_LABEL else f"{s.name[:half]}…{s.name[1 - half :]}" for s in scores]
    if len(set(labels)) < len(labels):
        labels = [f"{place}. {label}" for place, label in enumerate(labels, 1)]
    return {label: score.ranking for label, score in zip(labels, scores, strict=True)}
