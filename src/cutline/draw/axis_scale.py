"""How to name an axis of a matplotlib figure, and its values, in a sentence."""

import math
import re
import unicodedata
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axis import Axis
from matplotlib.dates import ConciseDateConverter, DateConverter, num2date
from matplotlib.ticker import FixedLocator

from cutline.formatting import short

MATHS = re.compile(r"\$[^\s$]([^$]*[^\s$])?\$(?!\d)")  # '$5 to $10' is not maths, by the same rule as in prose
_LONGEST_NAME = 24


class Scale(NamedTuple):
    label: str
    name: str  # the label, or x or y where that is missing or too long to repeat
    show: Callable[[float], str]
    named: bool  # its values are categories or dates

    def at(self, value: float) -> str:
        """'Week 3', 'x = 3' or '2026-03-01'."""
        lead = f"{self.name} " if self.name == self.label else "" if self.named else f"{self.name} = "
        return lead + self.show(value)

    def exact(self, value: float) -> str:
        return self.show(value) if self.named else f"{value:.12g}"


def scale_of(axis: Axis) -> Scale:
    label = plain(axis.get_label_text())
    name = label if 0 < len(label) <= _LONGEST_NAME else "x" if axis is axis.axes.xaxis else "y"
    number = _number_format(*axis.get_data_interval())
    show = _names(axis, number)
    return Scale(label, name, show or number, show is not None)


def plain(text: object) -> str:
    r"""'$R^2$ by $\alpha$' as 'R^2 by α'."""

    def command(match: re.Match[str]) -> str:
        case = "CAPITAL" if match[1][0].isupper() else "SMALL"
        try:
            return unicodedata.lookup(f"GREEK {case} LETTER {match[1].upper().replace('LAMBDA', 'LAMDA')}")
        except KeyError:
            return "" if match[1].startswith(("math", "text")) else f"{match[1]} "

    def formula(match: re.Match[str]) -> str:
        return re.sub(r"[${}\\]", "", re.sub(r"\\([A-Za-z]+)", command, match[0]))

    return " ".join(MATHS.sub(formula, str(text)).split())


def _number_format(low: float, high: float) -> Callable[[float], str]:
    """Three significant digits, and more where the values lie close together."""
    spread = high - low
    extra = int(math.log10(max(abs(low), abs(high)) / spread)) if 0 < spread < math.inf else 0

    def show(value: float) -> str:
        if 1000 <= value < 3000 and value % 1 == 0:
            return f"{value:.0f}"  # without a comma, as it may be a year
        return short(0 if abs(value) < spread * 1e-12 < math.inf else value, 3 + min(max(extra, 0), 12))

    return show


def _names(axis: Any, number: Callable[[float], str]) -> Callable[[float], str] | None:
    converter = axis.get_converter()
    if hasattr(axis, "freq"):  # pandas plots a regular time series by the number of its period
        import pandas as pd

        return lambda at: str(pd.Period(ordinal=round(at), freq=axis.freq))
    if isinstance(converter, DateConverter | ConciseDateConverter) or "Date" in type(converter).__name__:
        return lambda day: f"{num2date(day):%Y-%m-%d %H:%M}".removesuffix(" 00:00")  # type: ignore[no-untyped-call]
    if converter is None and not isinstance(axis.get_major_locator(), FixedLocator):
        return None
    places = np.asarray(axis.get_majorticklocs())
    labels = [plain(text) for text in axis.get_major_formatter().format_ticks(places.tolist())]
    if all(
        text.replace("−", "-") in (f"{at:g}", f"{at:.1f}", f"{at:.2f}") for text, at in zip(labels, places, strict=True)
    ):
        return None
    reach = 0.5 if np.allclose(np.diff(places), 1) else 1e-9

    def nearest(value: float) -> str:
        position = int(np.abs(places - value).argmin())
        return labels[position] if abs(places[position] - value) < reach else number(value)

    return nearest
