"""Reads a matplotlib axis as a Scale, from the labels that are drawn along it."""

import re
from dataclasses import replace
from datetime import tzinfo
from typing import Any, NamedTuple

import numpy as np
from matplotlib import dates, ticker
from matplotlib.category import StrCategoryConverter
from matplotlib.colors import to_rgba
from matplotlib.text import Text

from cutline.describe.scales import LabelledScale, NumberScale, Scale, WrittenScale, date_writer
from cutline.draw.formulas import plain

_AMOUNT = re.compile(
    r"(?P<sign>[-+]?)(?P<prefix>[A-Z]{0,2}[$€£¥₹] ?)?(?P<inner_sign>-?)"
    r"(?P<whole>\d{1,3}(?:[, ]\d{3})+|\d*)(?:\.(?P<decimals>\d*))?(?:e(?P<exponent>[-+]?\d+))?(?P<suffix>[^\d.]{0,10})"
)
_MULTIPLES = {"n": 1e-9, "µ": 1e-6, "m": 1e-3, "": 1, "k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9, "G": 1e9, "T": 1e12}
_TRUE_TO_THE_DATA = (ticker.ScalarFormatter, ticker.LogFormatterMathtext, ticker.LogitFormatter)
_CATEGORY_REACH = 0.45


class Amount(NamedTuple):
    """A number as a label writes it."""

    value: float
    precision: float  # the worth of its last digit
    prefix: str
    suffix: str


def amount_in(label: str) -> Amount | None:
    """Reads '$1,200', '45%' or '−0.5'."""
    match = _AMOUNT.fullmatch(label.replace("−", "-"))
    if not match or not (match["whole"] or match["decimals"]):
        return None
    decimals, power = match["decimals"] or "", 10.0 ** min(int(match["exponent"] or 0), 300)
    size = float(f"{re.sub('[, ]', '', match['whole']) or 0}.{decimals}") * power
    negative = "-" in (match["sign"], match["inner_sign"])
    return Amount(-size if negative else size, 10.0 ** -len(decimals) * power, match["prefix"] or "", match["suffix"])


def words_of(text: Text) -> str:
    """What a text says, if it can be seen."""
    if not (text.get_text() and _can_be_seen(text)):
        return ""
    return plain(text.get_text()) if text.get_parse_math() else " ".join(text.get_text().split())


def _can_be_seen(text: Text) -> bool:
    return text.get_visible() and to_rgba(text.get_color(), text.get_alpha())[3] > 0 and float(text.get_fontsize()) > 1


def scale_of(axis: Any, symbol: str) -> Scale:
    """A panel that shares an axis with others is read from whichever of them shows the labels."""
    axes = axis.axes
    shared = axes.get_shared_x_axes() if axis is axes.xaxis else axes.get_shared_y_axes()
    others = [getattr(other, f"{axis.axis_name}axis") for other in shared.get_siblings(axes) if other is not axes]
    shown = [each for each in (axis, *others) if each.get_visible() and each.axes.axison and each.axes.get_visible()]
    titles = {words_of(each.label) for each in shown} - {""}
    own_title = words_of(axis.label) if axis in shown else ""
    labelled = next((each for each in shown if _shows_labels(each)), None)
    start, end = map(float, axis.get_view_interval())
    common: dict[str, Any] = {
        "symbol": symbol,
        "low": min(start, end),
        "high": max(start, end),
        "reverse": start > end,
        "title": own_title or (titles.pop() if len(titles) == 1 and labelled is not axis else ""),
    }
    if not _is_even(axis, start, end):
        transform = axis.get_transform()
        common |= {"spacing": axis.get_scale(), "forward": _each(transform), "backward": _each(transform.inverted())}
    return _read_labels(labelled, common) if labelled else Scale(**common)


def _is_even(axis: Any, start: float, end: float) -> bool:
    if axis.get_scale() != "function":
        return bool(axis.get_scale() == "linear")
    steps = np.diff(_each(axis.get_transform())(np.linspace(start, end, 4)))  # seaborn's objects use one for every axis
    return bool(np.allclose(steps, steps[0]))


def _each(transform: Any) -> Any:
    return lambda values: transform.transform_non_affine(np.atleast_1d(values)).reshape(np.shape(values))


def _shows_labels(axis: Any) -> bool:
    formatter, locator = axis.get_major_formatter(), axis.get_major_locator()
    if isinstance(formatter, ticker.NullFormatter) or isinstance(locator, ticker.NullLocator):
        return False
    return any(_can_be_seen(label) for tick in axis.majorTicks[:3] for label in (tick.label1, tick.label2))


def _read_labels(axis: Any, common: dict[str, Any]) -> Scale:
    formatter, is_fixed = axis.get_major_formatter(), isinstance(axis.get_major_locator(), ticker.FixedLocator)
    if write := _date_writer(axis, common["high"] - common["low"]):
        return WrittenScale(**common, write=write)
    if isinstance(formatter, _TRUE_TO_THE_DATA) and not is_fixed and axis.offsetText.get_visible():
        return NumberScale(**common)
    bare = Scale(**common)
    places = np.asarray(axis.get_majorticklocs(), dtype=float).tolist()
    labels = [plain(str(label)) for label in formatter.format_ticks(places)]
    ticks = {place: label for place, label in zip(places, labels, strict=True) if label and bare.holds(place)}
    if not ticks:
        return bare
    if isinstance(axis.get_converter(), StrCategoryConverter):
        return LabelledScale(**common, ticks=ticks, reach=_CATEGORY_REACH)
    if isinstance(formatter, _TRUE_TO_THE_DATA) and axis.offsetText.get_visible():
        return NumberScale(**common) if len(ticks) > 1 else Scale(**common, ticks=ticks)
    if numbers := _with_decimal_commas(ticks, common) or _number_scale(ticks, common, may_be_rounded=not is_fixed):
        # Labels that only repeat their places are a ruler. Others may be categories, such as years under bars.
        return replace(numbers, ticks=ticks) if is_fixed and numbers.spacing == "linear" else numbers
    is_counted = len(ticks) > 1 and np.allclose(np.diff(sorted(ticks)), 1)
    if is_counted and not any("$" in str(label) for label in formatter.format_ticks(places)):
        return LabelledScale(**common, ticks=ticks, reach=_CATEGORY_REACH)
    if is_counted or len(ticks) > 2:
        return LabelledScale(
            **common, ticks=ticks, reach=(0 if bare.spacing != "linear" else bare.high - bare.low) / 200
        )
    return Scale(**common, ticks=ticks)


def _date_writer(axis: Any, length: float) -> Any:
    formatter = axis.get_major_formatter()
    if (
        type(formatter).__name__ == "TimeSeries_DateFormatter"
    ):  # pandas plots regular times by the number of each period
        import pandas as pd

        return lambda at: str(pd.Period(ordinal=round(at), freq=formatter.freq))
    if isinstance(formatter, dates.DateFormatter):
        return lambda day: plain(formatter(day))
    if isinstance(formatter, dates.AutoDateFormatter | dates.ConciseDateFormatter):
        write, zone = date_writer(length), axis.get_units()
        epoch = -dates.date2num(np.datetime64("1970-01-01"))  # type: ignore[no-untyped-call]
        if not isinstance(zone, tzinfo):
            return lambda day: write(day + epoch)
        return lambda day: write(day + epoch + dates.num2date(day, zone).utcoffset().total_seconds() / 86_400)  # type: ignore[no-untyped-call]
    return None


def _with_decimal_commas(ticks: dict[float, str], common: dict[str, Any]) -> NumberScale | None:
    """Labels such as 1.500 for 1,500, which are taken so only where that is where they stand."""
    swapped = {place: label.translate(str.maketrans(".,", ",.")) for place, label in ticks.items()}
    scale = _number_scale(swapped, common, may_be_rounded=False) if swapped != ticks else None
    return scale if scale and (scale.factor, scale.shift) == (1, 0) else None


def _number_scale(ticks: dict[float, str], common: dict[str, Any], *, may_be_rounded: bool) -> NumberScale | None:
    """The scale whose labels these are, if they are numbers that grow evenly with their places."""
    amounts = [amount for label in ticks.values() if (amount := amount_in(label))]
    if len(amounts) < max(len(ticks), 2):
        return None
    prefixes, suffixes = ({getattr(each, part) for each in amounts if each.value} for part in ("prefix", "suffix"))
    multiples = np.ones(len(amounts))
    if len(suffixes) > 1:  # 500k, 1M
        multiples, suffixes = np.array([_MULTIPLES.get(each.suffix.strip(), np.nan) for each in amounts]), {""}
    if len(prefixes) != 1 or np.isnan(multiples).any():
        return None
    places = np.array(list(ticks))
    values = np.array([each.value for each in amounts]) * multiples
    rounding = np.array([each.precision for each in amounts]) * multiples * 0.5001 if may_be_rounded else 0
    affixes = {"prefix": prefixes.pop(), "suffix": suffixes.pop()}
    for unsigned in (False, True):
        signed = values * np.sign(places) if unsigned else values
        if line := _line_through(places, signed, rounding):
            return NumberScale(**common, **affixes, factor=line[0], shift=line[1], unsigned=unsigned)
    return None


def _line_through(places: Any, values: Any, rounding: Any) -> tuple[float, float] | None:
    """The simplest rising line that passes every label, as its slope and its value at zero."""
    first, last = places.argmin(), places.argmax()
    slope = float((values[last] - values[first]) / (places[last] - places[first]))
    if slope <= 0:
        return None
    power, shift = 10.0 ** round(np.log10(slope)), float(values[first] - places[first] * slope)
    near = np.ptp(values) / 200
    for line, slack in (
        ((power, 0.0), near / 1000),
        ((slope, shift), near / 1000),
        ((power, 0.0), near + rounding),
        ((slope, shift), near),
    ):
        if (np.abs(places * line[0] + line[1] - values) <= slack).all():
            return line
    return None
