"""Loads the files in figures/ that a page uses, each as late as it can, so that no earlier snapshot depends on it."""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from cutline.execute.interpreter import Interpreter
from cutline.execute.jobs import Job


class FigureLoader:
    def __init__(self, job: Job, interpreter: Interpreter) -> None:
        self._root, self._interpreter = job.root, interpreter
        self._waiting = dict(job.figures)
        self._defined_in: dict[str, str] = {}

    def load_for(self, position: int) -> dict[str, Any]:
        """Gives the names that are new for the steps up to this one. Of two files with a name, the later has it."""
        names = {}
        for file in [file for file, first_use in self._waiting.items() if first_use <= position]:
            del self._waiting[file]
            with self._interpreter.reporting(defines=self._root / file):
                for name, value in _definitions(self._root / file).items():
                    if file > self._defined_in.get(name, ""):
                        names[name], self._defined_in[name] = value, file
        return names


def _definitions(path: Path) -> dict[str, Any]:
    """The public functions that a file defines. It is loaded by path, so its name can't hide a library's."""
    spec = spec_from_file_location(f"_figure_{path.stem}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    defined = {name: value for name, value in vars(module).items() if getattr(value, "__module__", "") == spec.name}
    return {name: value for name, value in defined.items() if not name.startswith("_")}
