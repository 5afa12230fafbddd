"""Runs one Python cell and gathers what it shows, in order."""

import ast
import re
from collections.abc import Callable
from typing import Any

from matplotlib.figure import Figure

from cutline.charts import Chart
from cutline.draw import pyplot_backend
from cutline.errors import CutlineError
from cutline.execute import display
from cutline.execute.streams import Capture
from cutline.outputs import Exhibit, FigureOutput, Output, Printed, TableOutput
from cutline.steps import Step


class Cell:
    """`fill` writes computed values into a caption. Code keeps the line numbers that it has in the page."""

    def __init__(self, step: Step, file: str, line: int, printed: Capture, fill: Callable[[str], str]) -> None:
        self._step, self._file, self._line, self._printed, self._fill = step, file, line, printed, fill
        self._shows = step.option("output") != "false" and step.option("role") not in ("check", "starter")
        self._outputs: list[Output] = []

    def run(self, variables: dict[str, Any]) -> tuple[Output, ...]:
        tree = ast.parse("\n" * (self._line - 1) + self._step.source, self._file)
        last = tree.body[-1] if tree.body and not re.search(r";\s*(#.*)?$", self._step.source) else None
        if isinstance(last, ast.Expr):
            tree.body.pop()
        pyplot_backend.listeners[:] = [self._show_figures]
        variables["__builtins__"]["display"] = self._display
        try:
            exec(compile(tree, self._file, "exec"), variables)
            if isinstance(last, ast.Expr):
                value = eval(compile(ast.Expression(last.value), self._file, "eval"), variables)
                # Beside a figure, a bare pair is what a call such as plt.xlim() returned.
                if not (isinstance(value, tuple) and isinstance(last.value, ast.Call) and display.open_figures()):
                    self._display(value)
            # A figure inside a Chart that the cell kept for later is not the cell's to show.
            for kept in variables.values():
                if isinstance(kept, Chart):
                    display.close(kept.figure)
            self._show_figures()
        finally:
            pyplot_backend.listeners.clear()
            self._printed.take()
            for figure in display.open_figures():
                display.close(figure)
        return self._captioned()

    def _display(self, *values: Any) -> None:
        self._show_printed()
        for value in values if self._shows else ():
            if output := self._figure(value) if isinstance(value, Figure) else display.under_cell(value):
                self._outputs.append(output)

    def _show_figures(self) -> None:
        self._display(*(figure for figure in display.open_figures() if figure.axes or figure.artists or figure.texts))

    def _show_printed(self) -> None:
        if (text := self._printed.take()) and self._shows:
            self._outputs.append(Printed(text))

    def _figure(self, figure: Figure) -> Exhibit:
        return display.figure_output(figure, self._option("fig-alt"), self._option("fig-cap"))

    def _option(self, name: str) -> str:
        return self._fill(self._step.option(name))

    def _captioned(self) -> tuple[Output, ...]:
        label, outputs = self._step.option("label"), list(self._outputs)
        alt = self._option("fig-alt")
        for position, output in enumerate(outputs):
            if isinstance(output, Exhibit):
                is_table = isinstance(output, TableOutput)
                caption = self._option("tbl-cap" if is_table else "fig-cap") or output.caption
                labelled = label.startswith("tbl-" if is_table else "fig-")
                output = output._replace(caption=caption, label=label if labelled else output.label)
                if isinstance(output, FigureOutput) and alt and alt not in output.description:
                    output = output._replace(description=[alt, *output.description])
                outputs[position], label = output, "" if labelled else label
        if label.startswith(("fig-", "tbl-")) and self._shows:
            kind = "figure" if label.startswith("fig-") else "table"
            raise CutlineError(f'This cell is labelled "{label}" but shows no {kind}. End it with one, or relabel it.')
        return tuple(outputs)
