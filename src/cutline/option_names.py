"""Spells an option for a remedy, as the user would type it: in Python, or on the command line."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_on_command_line = ContextVar("on_command_line", default=False)


@contextmanager
def as_command_line() -> Iterator[None]:
    token = _on_command_line.set(True)
    try:
        yield
    finally:
        _on_command_line.reset(token)


def option(name: str, value: object = None) -> str:
    """`header_line=3` or `--header-line 3`. Without a value, `header_line=` or `--header-line`."""
    written = f'"{value}"' if isinstance(value, str) else str(value)
    if not _on_command_line.get():
        return f"{name}=" if value is None else f"{name}={written}"
    flag = "--" + name.replace("_", "-")
    return flag if value is None or value is True else f"{flag} {written}"


def either(in_python: str, on_command_line: str) -> str:
    """For an option whose two forms differ in more than spelling."""
    return on_command_line if _on_command_line.get() else in_python
