"""Runs a page's steps in reading order, and carries on after a fault so that one run finds them all."""

import ast
import builtins
import contextlib
import re
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cutline.claims import on_false_claim
from cutline.errors import CutlineError, Fault, Place
from cutline.execute import formatters
from cutline.execute.explanations import explained, unknown_name
from cutline.execute.jobs import Job
from cutline.outputs import Output
from cutline.page import Cell, Expr, For, If, Nodes, Result, Set, Step

if TYPE_CHECKING:
    from cutline.execute.cells import CellRunner
    from cutline.execute.expressions import Expressions

_MOST_RESULTS = 200_000
_CUTLINE = Path(__file__).parents[1]


class Interpreter:
    """`on_step` is told each step's key as it begins. A page without cells, such as a report, needs no `cells`."""

    def __init__(
        self,
        job: Job,
        variables: dict[str, Any],
        on_step: Callable[[int], None] = lambda _: None,
        cells: "CellRunner | None" = None,
    ) -> None:
        self._job, self._variables, self._on_step, self._cells = job, variables, on_step, cells
        self._keys = {id(step): key for key, step in enumerate(job.every_step)}
        cell_steps = [step for step in job.every_step if isinstance(step, Cell)]
        self._code_names = {id(cell): f"cell {number}" for number, cell in enumerate(cell_steps, 1)}
        self._code_places = {self._code_names[id(cell)]: cell.at for cell in cell_steps}
        self._lost_names: set[str] = set()  # a failed step should have set these, so their absence is no new fault
        self._current: Step | None = None
        self._results: list[tuple[Result, Sequence[Output]]] = []
        self.faults: list[Fault] = []

    @cached_property
    def _expressions(self) -> "Expressions":
        """A book's page has none, and is spared loading Jinja."""
        from cutline.execute.expressions import Expressions

        return Expressions(self._variables)

    def run(self) -> list[Result]:
        self.run_steps(self._job.steps)
        return self.results()

    def run_steps(self, steps: Nodes) -> None:
        token = on_false_claim.set(lambda message: self._fault(Fault(message), traceback.extract_stack()))
        try:
            self._run(steps)
        finally:
            on_false_claim.reset(token)
            self._current = None

    def results(self) -> list[Result]:
        return [result._replace(outputs=tuple(outputs)) for result, outputs in self._results]

    def replay(self, steps: Nodes) -> None:
        """Runs steps only for their effects, and spends no time on what they show."""
        assert self._cells
        self._cells.is_muted = True
        self.run_steps(steps)
        self._cells.is_muted = False
        self._results, self._lost_names, self.faults = [], set(), []

    def continue_from(self, results: list[Result]) -> None:
        self._results = [(result, result.outputs) for result in results]

    @contextlib.contextmanager
    def reporting(self, step: Step | None = None, defines: Path | None = None) -> Iterator[None]:
        """Turns any error into a fault at the place in the course where it happened."""
        try:
            yield
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt) and self._cells is None:
                raise
            self._report(error, step)
            self._lost_names |= _bound_by(
                step or Cell(defines.read_text("utf-8", "replace") if defines else "", Place())
            )

    def _run(self, steps: Nodes) -> None:
        for step in steps:
            assert isinstance(step, Step)
            if self.faults and self._job.dialect.stops_at_first_error:
                return  # as in Jupyter, whose authors rely on it
            self._current = step
            key, position, start = self._keys[id(step)], len(self._results), time.perf_counter()
            self._on_step(key)
            self._results.append((Result(key, turns=-1), ()))  # as it stays if the step fails
            with self.reporting(step):
                if isinstance(step, If):
                    self._condition(step, position)
                elif isinstance(step, For):
                    self._loop(step, position)
                else:
                    outputs = self._simple(step)
                    self._results[position] = Result(key, seconds=time.perf_counter() - start), outputs

    def _simple(self, step: Cell | Expr | Set) -> Sequence[Output]:
        if isinstance(step, Cell):
            assert self._cells
            return self._cells.run(step, self._code_names[id(step)])
        if isinstance(step, Set):
            self._expressions.assign(step.source)
            return ()
        if step.language == "python":
            return [formatters.in_sentence(eval(compile(step.source, "inline code", "eval"), self._variables))]
        return [formatters.in_sentence(self._expressions.evaluate(step.source))]

    def _condition(self, step: If, position: int) -> None:
        holds = bool(self._expressions.evaluate(step.source))
        self._set_turns(position, int(holds))
        self._run(step.body if holds else step.otherwise)

    def _loop(self, step: For, position: int) -> None:
        turns = 0

        def turn() -> None:
            nonlocal turns
            if len(self._results) + turns > _MOST_RESULTS:
                raise CutlineError(f"This loop writes over {_MOST_RESULTS:,} pieces of text. Loop over a summary.")
            turns += 1
            self._set_turns(position, turns)
            self._run(step.body)
            self._current = step

        if not self._expressions.loop(step.source, turn):
            self._set_turns(position, 0)
            self._run(step.otherwise)

    def _set_turns(self, position: int, turns: int) -> None:
        self._results[position] = self._results[position][0]._replace(turns=turns), ()

    def _report(self, error: BaseException, step: Step | None) -> None:
        keyword = _jinja_keyword(step)
        unknown = self._expressions.unknown_names(keyword, step.source) if step and keyword else []
        if isinstance(error, NameError) and error.name and not isinstance(error, UnboundLocalError):
            unknown = [error.name]
        if self._lost_names.intersection(unknown):
            return
        frames = traceback.extract_tb(error.__traceback__)
        if isinstance(error, SyntaxError):
            frames.append(traceback.FrameSummary(error.filename or "", error.lineno, "", lookup_line=False))
        names = self._expressions.names
        if unknown:
            self._fault(
                unknown_name(unknown[0], vars(builtins) | dict.fromkeys(self._job.figure_names) | names, bool(keyword)),
                frames,
            )
        else:
            self._fault(explained(error, step.source if step else "", names), frames)

    def _fault(self, fault: Fault, frames: traceback.StackSummary) -> None:
        """At the page's own line, or at the figure's where no step is running yet; with the helper's line too."""
        root = self._job.root
        here = self._current.at if self._current else None
        helper = None
        for frame in frames:
            path = Path(frame.filename)
            if frame.filename in self._code_places:
                here, helper = self._code_places[frame.filename].down((frame.lineno or 1) - 1), None
            elif path.is_relative_to(root) and "site-packages" not in path.parts and not path.is_relative_to(_CUTLINE):
                helper = Place(path.relative_to(root).as_posix(), frame.lineno or 0)
        cause = fault.cause.replace(f"{root}/", "")
        if here and helper:
            cause += f" (in {helper})"
        self.faults.append(fault._replace(cause=cause, at=here or helper or Place(self._job.file)))


def _jinja_keyword(step: Step | None) -> str:
    if isinstance(step, Expr):
        return "value" if step.language == "jinja" else ""
    return {Set: "set", If: "if", For: "for"}.get(type(step), "")


def _bound_by(step: Step) -> set[str]:
    from jinja2 import TemplateSyntaxError

    from cutline.execute.expressions import targets

    try:
        if keyword := _jinja_keyword(step):
            return set(targets(keyword, step.source))
        tree = list(ast.walk(ast.parse(step.source)))
    except (SyntaxError, TemplateSyntaxError):
        return set(re.findall(r"\w+", step.source))
    names = {node.id for node in tree if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    names |= {node.name for node in tree if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    return names | {(node.asname or node.name).partition(".")[0] for node in tree if isinstance(node, ast.alias)}
