"""Turns an error in a page's code into its cause and a remedy."""

import re
import traceback
from typing import Any

from jinja2 import TemplateSyntaxError, UndefinedError

from cutline.errors import CutlineError, suggestion
from cutline.steps import Step


def unknown_name(name: str, names: dict[str, Any], in_jinja: bool) -> str:
    hint = suggestion(name, (known for known in names if not known.startswith("_")))
    hint = hint or " Set it in a cell above this line. Only a fence that starts with ```{python}, in braces, is run."
    return f'The name "{name}" is not defined{"" if in_jinja else " (NameError)"}.{hint}'


def explained(error: BaseException, step: Step | None, names: dict[str, Any]) -> str:
    source = step.source if step else ""
    if isinstance(error, CutlineError):
        return str(error)
    if isinstance(error, TemplateSyntaxError):
        hint = " Expressions are Jinja: move f-strings and comprehensions to a cell." * ("filter" not in str(error))
        if spec := re.fullmatch(r"(.*):,?\.(\d)([f%])", source):
            hint = f" Write {{{{ {spec[1]} | {'num' if spec[3] == 'f' else 'pct'}({spec[2]}) }}}}."
        return f"This expression is not valid: {str(error.message).rstrip('.')}.{hint}"
    if isinstance(error, UndefinedError):
        return f"{error}. Check the spelling."
    if isinstance(error, SystemExit):
        return f"This code exits (SystemExit: {error.code}), so the rest of the cell can't run. Remove the call."
    if isinstance(error, SyntaxError):
        magic = bool(re.search(r"^\s*[%!]+\w", source, re.M))
        return (
            f"{type(error).__name__}: {error.msg}." + " Cells are plain Python: delete Jupyter's % and ! lines." * magic
        )
    hint = _hint(error, names)
    return "".join(traceback.format_exception_only(error)).strip() + f".{hint}" * bool(hint)


def _hint(error: BaseException, names: dict[str, Any]) -> str:
    if isinstance(error, FileNotFoundError):
        return " Paths start from the page's own folder."
    if isinstance(error, ModuleNotFoundError):
        return " Install its library where Cutline is installed, and list it in requirements.txt."
    if isinstance(error, KeyError) and error.args:
        frames = [value for value in names.values() if type(value).__name__ == "DataFrame"]
        return suggestion(str(error.args[0]), {str(column) for frame in frames for column in frame.columns})
    return ""
