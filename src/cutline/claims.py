"""Sentences that the data must keep true."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from cutline.errors import CutlineError

# A build listens here so that it can report every false claim, not only the first.
on_false_claim: ContextVar[Callable[[str], None] | None] = ContextVar("on_false_claim", default=None)


def claim(condition: Any, text: str = "") -> str:
    """Gives `text`, and fails the build when `condition` is false."""
    if isinstance(condition, str) or callable(condition) or getattr(condition, "ndim", 0) > 0:
        raise CutlineError('A claim starts with one true-or-false value, as in claim(recall > 0.4, "meets it").')
    if not condition:
        subject = f'The claim "{text}"' if text else "This claim"
        message = f"{subject} is not true of the data. Reword the sentence, or check the data."
        listener = on_false_claim.get()
        if listener is None:
            raise CutlineError(message)
        listener(message)
    return str(text)
