"""Runs a page's steps in reading order, and carries on after a fault so that one run finds them all."""

import ast
import contextlib
import re
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from jinja2 import TemplateSyntaxError

from cutline.claims import on_false_claim
from cutline.errors import CutlineError, Fault, Place
from cutline.execute import display
from cutline.execute.cells import Cell
from cutline.execute.explanations import explained, unknown_name
from cutline.execute.expressions import Expressions, targets
from cutline.execute.jobs import Job
from cutline.execute.streams import Capture
from cutline.outputs import FAILED, Value
from cutline.steps import Event, Step

_MOST_EVENTS = 200_000


class Interpreter:
    def __init__(self, job: Job, variables: dict[str, Any], on_step: Callable[[int], None] = lambda _: None) -> None:
        self._job, self._variables, self._on_step = job, variables, on_step
        self._expressions = Expressions(variables)
        self._file = str(job.root / job.file)
        self._branches = _branches(job.steps)
        self._lost_names: set[str] = set()  # a failed step should have set these, so their absence is no new fault
        self._current = 0
        self.events: list[Event] = []
        self.faults: list[Fault] = []
        self.printed: Capture | None = None

    def run(self) -> None:
        token = on_false_claim.set(lambda message: self._fault(message, traceback.extract_stack()))
        try:
            self._run(0, len(self._job.steps))
        finally:
            on_false_claim.reset(token)

    @contextlib.contextmanager
    def reporting(self, step: Step | None = None, defines: Path | None = None) -> Iterator[None]:
        """Turns any error into a fault at the place in the course where it happened."""
        try:
            yield
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt) and self.printed is None:
                raise
            self._report(error, step)
            self._lost_names |= _bound_by(
                step or Step("cell", defines.read_text("utf-8", "replace") if defines else "")
            )

    def _run(self, first: int, stop: int) -> None:
        position = first
        while position < stop:
            self.events.append(Event(position))
            step, ends = self._job.steps[position], self._branches.get(position)
            self._begin(position)
            if ends:
                (self._condition if step.kind == "if" else self._loop)(position, ends)
            else:
                # A value that fails leaves a mark, so that the prose around it still parses.
                self.events.append(Event(position, (Value(FAILED),) if step.kind == "value" else ()))
                with self.reporting(step):
                    self._simple(position, step)
            position = (ends[-1] if ends else position) + 1
        self.events.append(Event(stop))

    def _begin(self, position: int) -> None:
        self._current = position
        self._on_step(position)

    def _simple(self, position: int, step: Step) -> None:
        if step.kind == "set":
            self._expressions.assign(step.source)
        elif step.kind == "value":
            self.events[-1] = Event(position, (display.in_sentence(self._expressions.evaluate(step.source)),))
        else:
            assert self.printed
            cell = Cell(step, self._file, self._job.lines[position], self.printed, self._expressions.fill)
            self.events[-1] = Event(position, cell.run(self._variables))

    def _condition(self, position: int, ends: list[int]) -> None:
        for start, end in zip([position, *ends], ends, strict=False):
            step, chosen = self._job.steps[start], None
            self._begin(start)
            with self.reporting(step):
                chosen = step.kind == "else" or bool(self._expressions.evaluate(step.source))
            if chosen:
                self._run(start + 1, end)
            if chosen is not False:
                return

    def _loop(self, position: int, ends: list[int]) -> None:
        def body() -> None:
            self._run(position + 1, ends[0])
            self._current = position
            if len(self.events) > _MOST_EVENTS:
                raise CutlineError(f"This loop writes over {_MOST_EVENTS:,} pieces of text. Loop over a summary.")

        step = self._job.steps[position]
        with self.reporting(step):
            if not self._expressions.loop(step.source, body) and len(ends) > 1:
                self._run(ends[0] + 1, ends[1])

    def _report(self, error: BaseException, step: Step | None) -> None:
        in_jinja = step is not None and step.kind != "cell"
        unknown = self._expressions.unknown_names(step.kind, step.source) if step and in_jinja else []
        if isinstance(error, NameError) and error.name and not isinstance(error, UnboundLocalError):
            unknown = [error.name]
        if self._lost_names.intersection(unknown):
            return
        frames = traceback.extract_tb(error.__traceback__)
        if isinstance(error, SyntaxError):
            frames.append(traceback.FrameSummary(error.filename or "", error.lineno, "", lookup_line=False))
        names = self._variables["__builtins__"] | self._expressions.names
        self._fault(unknown_name(unknown[0], names, in_jinja) if unknown else explained(error, step, names), frames)

    def _fault(self, message: str, frames: traceback.StackSummary) -> None:
        """At the page's own line, or at the figure's where no page is running yet; with the helper's line too."""
        root, job = self._job.root, self._job
        own = [f for f in frames if Path(f.filename).is_relative_to(root) and "site-packages" not in f.filename]
        own = [frame for frame in own if not Path(frame.filename).is_relative_to(Path(__file__).parents[1])]
        places = [
            Fault("", at=Place(Path(frame.filename).relative_to(root).as_posix(), frame.lineno or 0)) for frame in own
        ]
        here = Fault("", at=Place(job.file, job.lines[self._current])) if self.events or not places else places[-1]
        here = next((place for place in reversed(places) if place.at.file == job.file), here)
        helper = (
            f" (in {places[-1].at.file}:{places[-1].at.line})" if places and places[-1].at.file != here.at.file else ""
        )
        self.faults.append(here._replace(remedy="", cause=message.replace(f"{root}/", "") + helper))


def _branches(steps: list[Step]) -> dict[int, list[int]]:
    """For each `if` and `for`, the positions of its `elif`s, its `else` and its end."""
    branches: dict[int, list[int]] = {}
    opened = []
    for position, step in enumerate(steps):
        if step.kind in ("if", "for"):
            opened.append(position)
        elif step.kind in ("elif", "else", "endif", "endfor"):
            branches.setdefault(opened.pop() if step.kind.startswith("end") else opened[-1], []).append(position)
    return branches


def _bound_by(step: Step) -> set[str]:
    try:
        if step.kind != "cell":
            return set(targets(step.kind, step.source))
        tree = list(ast.walk(ast.parse(step.source)))
    except (SyntaxError, TemplateSyntaxError):
        return set(re.findall(r"\w+", step.source))
    names = {node.id for node in tree if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    names |= {node.name for node in tree if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    return names | {(node.asname or node.name).partition(".")[0] for node in tree if isinstance(node, ast.alias)}
