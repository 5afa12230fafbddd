"""Says in words how a line runs, and where it doesn't."""

from collections.abc import Callable

import numpy as np

from cutline.metrics.inputs import Floats


def trend(subject: str, values: Floats, show: Callable[[float], str], where: Callable[[int], str]) -> str:
    """'Precision falls from 0.562 at ... to 0.155 at ...', then its largest move the other way.

    `where(i)` names the place of value i. Values that are NaN are passed over.
    """
    kept = np.flatnonzero(np.isfinite(values))
    if not len(kept):
        return f"{subject} has no values."
    values = values[kept]

    def point(position: int) -> str:
        return f"{show(values[position])} {where(int(kept[position]))}"

    if len(values) == 1:
        return f"{subject} is {point(0)}."
    if show(values.min()) == show(values.max()):
        return f"{subject} stays at {show(values[0])}."
    first, last, peak, trough = 0, len(values) - 1, int(values.argmax()), int(values.argmin())
    ends = {show(values[first]), show(values[last])}
    extremes = [
        f"Its {word} value is {point(position)}."
        for word, position in (("highest", peak), ("lowest", trough))
        if show(values[position]) not in ends
    ]
    if len(ends) == 1:
        return " ".join([f"{subject} starts at {point(first)} and ends at {point(last)}.", *extremes])

    rising = values[last] > values[first]
    verb, opposite, setback = ("rises", "falls", "fall") if rising else ("falls", "rises", "rise")
    upward = values if rising else -values
    end = int((np.maximum.accumulate(upward) - upward).argmax())
    begin = end - int(upward[: end + 1][::-1].argmax())
    course = f"from {point(first)} to {point(last)}"
    if show(values[begin]) == show(values[end]):
        return f"{subject} {verb} {course}."
    exception = f"It {opposite} in places: the largest {setback} is from {point(begin)} to {point(end)}."
    told = {begin, end}
    extremes = [text for text in extremes if not any(text.endswith(f" {point(position)}.") for position in told)]
    return " ".join([f"{subject} {verb} overall, {course}.", exception, *extremes])
