"""Turns an error in a page's code into its cause and a remedy."""

import re
import sys
import traceback
from typing import Any

from cutline.errors import CutlineError, Fault, suggestion


def unknown_name(name: str, names: dict[str, Any], in_jinja: bool) -> Fault:
    remedy = suggestion(name, (known for known in names if not known.startswith("_"))).strip()
    remedy = remedy or "Set it in a cell above this line. A plain block of code is shown, but not run."
    return Fault(f'The name "{name}" is not defined{"" if in_jinja else " (NameError)"}.', remedy)


def explained(error: BaseException, source: str, names: dict[str, Any]) -> Fault:
    from jinja2 import TemplateSyntaxError, UndefinedError

    if isinstance(error, CutlineError):
        return Fault(str(error))
    if isinstance(error, TemplateSyntaxError):
        return Fault(
            f"This expression is not valid: {str(error.message).rstrip('.')}.", _jinja_remedy(str(error), source)
        )
    if isinstance(error, UndefinedError):
        return Fault(f"{error}.", "Check the spelling.")
    if isinstance(error, SystemExit):
        return Fault(
            f"This code exits (SystemExit: {error.code}), so the rest of the cell can't run.", "Remove the call."
        )
    if isinstance(error, SyntaxError):
        return Fault(f"{type(error).__name__}: {error.msg}.")
    cause, remedy = "".join(traceback.format_exception_only(error)).strip(), _remedy(error, names)
    return Fault(cause if cause.endswith((".", "?", "!")) else f"{cause}.", remedy)


def _jinja_remedy(message: str, source: str) -> str:
    if spec := re.fullmatch(r"(.*):,?\.(\d)([f%])", source):
        return f"Write {{{{ {spec[1]} | {'num' if spec[3] == 'f' else 'pct'}({spec[2]}) }}}}."
    return "" if "filter" in message else "Expressions are Jinja: move f-strings and comprehensions to a cell."


def _remedy(error: BaseException, names: dict[str, Any]) -> str:
    if isinstance(error, FileNotFoundError):
        return "Paths start from the page's own folder."
    if isinstance(error, ModuleNotFoundError):
        return "Install its library where Cutline is installed, and list it in requirements.txt."
    if isinstance(error, KeyError) and error.args:
        columns = {str(column) for frame in data_frames(names).values() for column in frame.columns}
        return suggestion(str(error.args[0]), columns).strip()
    return ""


def data_frames(names: dict[str, Any]) -> dict[str, Any]:
    """Those of pandas and polars. Another class of that name, such as Spark's, may have no length or columns."""
    kinds = tuple(sys.modules[name].DataFrame for name in ("pandas", "polars") if name in sys.modules)
    return {name: value for name, value in names.items() if isinstance(value, kinds)}
