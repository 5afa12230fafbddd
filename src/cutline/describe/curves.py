"""Puts the shape of a curve into words: a rise, a peak, a valley, waves or a loop."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cutline.describe.scales import Floats, LabelledScale, NumberScale, Scale
from cutline.formatting import listing

# Sizes are shares of an axis's length, or of the curve's own range where that is said.
_UNSEEN = 0.004
_SMALL_TURN = 0.12  # of its range: a smaller swing is a wobble, not a peak
_PLAIN_TURN = 0.03  # a turn of this size is told even so, if there are few of them
_SHORTEST_FLAT_TOP, _SHORTEST_FLAT = 0.03, 0.1
_MOST_TURNS_TOLD = 3
_OUTLINE_STRETCHES = 100
_MOST_POINTS_COMPARED = 10_000
_ORDINALS = ("first", "second", "third")
_MOST_PARTS_TOLD = len(_ORDINALS)


class _Words(NamedTuple):
    rises: str
    falls: str
    peak: str
    valley: str


_UPRIGHT = _Words("rises", "falls", "peak", "low")
_NEUTRAL = _Words("increases", "decreases", "maximum", "minimum")  # where larger values are not higher on the page


def point(x: Scale, y: Scale, across: float, up: float) -> str:
    """'5 at Week 3'."""
    return f"{y.show(up)} at {x.at(across)}"


def pair(x: Scale, y: Scale, across: float, up: float) -> str:
    """'(3, 5)', with x first."""
    return f"({x.show(across)}, {y.show(up)})"


def extent(x: Scale, y: Scale, points: Floats) -> str:
    """'x from 1 to 3 and y from 0 to 9'."""
    spans = [
        f"{scale.name} {scale.span(values.min(), values.max())}"
        for scale, values in ((x, points[:, 0]), (y, points[:, 1]))
        if scale.readable
    ]
    return listing(spans) or f"the part {x.span(points[:, 0].min(), points[:, 0].max())}"


def covering(x: Scale, y: Scale, points: Floats) -> str:
    """A clause that gives the extent, or nothing where there is no scale."""
    return f", covering {extent(x, y, points)}" if x.readable or y.readable else ""


def course(path: Floats, x: Scale, y: Scale, *, steps: bool = False) -> str:
    """What a line does, to follow its subject: 'rises from 1 at x = 0 to 5 at x = 4.' NaN breaks the path."""
    gaps = np.isnan(path[:, 0])
    broken = bool(gaps.any())
    if 0 < gaps.sum() < _MOST_PARTS_TOLD:
        parts = [part[~np.isnan(part[:, 0])] for part in np.split(path, np.flatnonzero(gaps))]
        told = [f"The {nth} {course(part, x, y, steps=steps)}" for nth, part in zip(_ORDINALS, parts, strict=False)]
        return " ".join([f"shows in {len(parts)} separate parts.", *told])
    points = path[~gaps] if broken else path
    across, up = x.fraction(points[:, 0]), y.fraction(points[:, 1])
    if np.ptp(across) < 1e-9:
        return f"is vertical at {x.at(points[0, 0])}, with {y.name} {y.span(points[:, 1].min(), points[:, 1].max())}."
    order = _direction(across) or _order_along_itself(across, up)
    if order:
        curve = _Curve(points[order], across[order], up[order], x, y, smooth=not steps)
        return f"shows in many separate parts, {curve.ends_and_extremes()}" if broken else curve.told()
    return _wandering(points, across, up, x, y, broken)


def sharpest_bend(path: Floats, x: Scale, y: Scale) -> str:
    """Of a curve that only rises or only falls, the point that is furthest from the straight line between its ends."""
    if not (isinstance(y, NumberScale) and x.readable) or isinstance(x, LabelledScale) or np.isnan(path[:, 0]).any():
        return ""
    path = path[:: len(path) // _MOST_POINTS_COMPARED + 1]
    if not (_direction(path[:, 0]) and _direction(path[:, 1])):
        return ""
    across, up = x.fraction(path[:, 0]), y.fraction(path[:, 1])
    if min(abs(across[-1] - across[0]), abs(up[-1] - up[0])) < _PLAIN_TURN:
        return ""
    along, progress = ((each - each[0]) / (each[-1] - each[0]) for each in (across, up))
    furthest = int(np.abs(progress - along).argmax())
    is_telling = abs(progress[furthest] - along[furthest]) > 0.1 and 0 < progress[furthest] < 1
    return f" It passes {point(x, y, *path[furthest])}." if is_telling else ""


def crossing(first: Floats, second: Floats, x: Scale, y: Scale) -> str:
    """Where two lines cross, if they do so just once."""
    if max(len(first), len(second)) > _MOST_POINTS_COMPARED:
        return ""
    orders = [_direction(path[:, 0]) for path in (first, second)]
    if not (orders[0] and orders[1] and isinstance(y, NumberScale) and x.readable) or isinstance(x, LabelledScale):
        return ""
    curves = [(x.fraction(path[:, 0]), y.fraction(path[:, 1])) for path in (first[orders[0]], second[orders[1]])]
    across = np.concatenate([curve[0] for curve in curves])
    across.sort(kind="stable")
    heights = [np.interp(across, *curve, left=np.nan, right=np.nan) for curve in curves]
    gap = heights[0] - heights[1]
    apart = np.flatnonzero(np.abs(gap) > 1e-12)
    changes = np.flatnonzero(np.diff(np.sign(gap[apart])))
    if len(changes) != 1 or min(np.nanmax(gap), -np.nanmin(gap)) < _PLAIN_TURN / 2:
        return ""
    before = apart[changes[0]]
    place = across[before] + (across[before + 1] - across[before]) * gap[before] / (gap[before] - gap[before + 1])
    return f" The two cross at {pair(x, y, float(x.value_at(place)), float(y.value_at(np.interp(place, *curves[0]))))}."


def _direction(values: Floats) -> slice | None:
    """The order in which the values never decrease, if it is forwards or backwards."""
    if values[0] <= values[-1]:
        return slice(None) if (values[1:] >= values[:-1] - 1e-12).all() else None
    return slice(None, None, -1) if (values[1:] <= values[:-1] + 1e-12).all() else None


def _order_along_itself(across: Floats, up: Floats) -> list[int] | None:
    """A straight line drawn through unsorted points goes back and forth along itself, and looks like its two ends."""
    ends = [int(across.argmin()), int(across.argmax())]
    return ends if np.abs(up - np.interp(across, across[ends], up[ends])).max() < _UNSEEN else None


def _wandering(points: Floats, across: Floats, up: Floats, x: Scale, y: Scale, broken: bool) -> str:
    start, end = pair(x, y, *points[0]), pair(x, y, *points[-1])
    reach = covering(x, y, points)
    if broken:
        return f"is drawn in separate pieces{reach}."
    size = max(np.ptp(across), np.ptp(up))
    if np.hypot(across[-1] - across[0], up[-1] - up[0]) < 0.02 * size:
        return f"forms a closed loop{reach}."
    if _direction(up):
        return f"runs from {start} to {end}, swinging from side to side{reach}."
    return f"follows a path that turns back on itself, from {start} to {end}{reach}."


def turning_points(values: list[float], swing: float) -> list[int]:
    """Where the values turn round, with a move of more than `swing` both before and after."""
    turns, direction, highest, lowest = [], 0, 0, 0
    for index, value in enumerate(values):
        if value > values[highest]:
            highest = index
        if value < values[lowest]:
            lowest = index
        if direction >= 0 and values[highest] - value > swing:
            if direction:
                turns.append(highest)
            direction, lowest = -1, index
        elif direction <= 0 and value - values[lowest] > swing:
            if direction:
                turns.append(lowest)
            direction, highest = 1, index
    return turns


def outline_of(values: Floats, stretches: int) -> np.ndarray:
    """The positions of the ends, and of the highest and lowest value in each of so many stretches."""
    if len(values) <= 2 * stretches + 2:
        return np.arange(len(values))
    length = -(-len(values) // stretches)
    whole = len(values) // length * length
    blocks, starts = values[:whole].reshape(-1, length), np.arange(0, whole, length)
    last = min(whole, len(values) - 1)
    ends = [0, last + values[last:].argmin(), last + values[last:].argmax(), len(values) - 1]
    return np.unique(np.concatenate([starts + blocks.argmin(axis=1), starts + blocks.argmax(axis=1), ends]))


class _Curve:
    """A line that has one value at each place, from the lowest place to the highest."""

    def __init__(self, points: Floats, across: Floats, up: Floats, x: Scale, y: Scale, *, smooth: bool) -> None:
        if y.reverse and not y.readable:
            up = 1 - up
        self._kept = outline_of(up, _OUTLINE_STRETCHES)
        self._all_points, self._all_up = points, up
        self._points, self._across, self._up = points[self._kept], across[self._kept], up[self._kept]
        self._x, self._y, self._smooth = x, y, smooth
        self._words = _NEUTRAL if y.readable and (y.reverse or x.reverse) else _UPRIGHT
        self._range = float(np.ptp(self._up))

    def told(self) -> str:
        x, y, (first, last) = self._x, self._y, self._points[[0, -1]]
        if self._range < _UNSEEN:
            values = set(y.column([self._points[:, 1].min(), self._points[:, 1].max()]))
            level = f"is level at {values.pop()}" if len(values) == 1 else f"stays close to {y.show(first[1])}"
            return f"{level}, from {x.at(first[0])} to {x.show(last[0])}."
        heights = self._up.tolist()
        turns = turning_points(heights, min(_SMALL_TURN * self._range, _PLAIN_TURN))
        if len(turns) > _MOST_TURNS_TOLD:
            turns = turning_points(heights, _SMALL_TURN * self._range)
        if len(turns) > _MOST_TURNS_TOLD:
            return self._waves(turns) or self._ups_and_downs()
        stops = [0, *turns, len(heights) - 1]
        flats = [self._flat_around(stop) for stop in stops]
        text = self._legs(stops, flats) if turns or any(flats) else self._one_way()
        return text + self._extremes(stops)

    def _flat_around(self, index: int) -> tuple[float, float] | None:
        """Where the level stretch that a point lies on begins and ends, if it is long enough to see."""
        position = self._kept[index]
        if (np.abs(self._all_up[max(position - 1, 0) : position + 2] - self._all_up[position]) <= 1e-12).sum() == 1:
            return None
        differs = np.abs(self._all_up - self._all_up[position]) > 1e-12
        before, after = differs[position::-1], differs[position:]
        first = position - before.argmax() + 1 if before.any() else 0
        last = position + after.argmax() - 1 if after.any() else -1
        start, end = self._all_points[[first, last], 0].tolist()
        last %= len(differs)
        is_long = last - first > 1 and index not in (0, len(self._up) - 1)
        if self._x.fraction(end) - self._x.fraction(start) < (_SHORTEST_FLAT_TOP if is_long else _SHORTEST_FLAT):
            return None
        # A curve that only creeps up to its limit has no place where a reader sees it arrive.
        beside = self._all_up[[max(first - 1, 0), min(last + 1, len(differs) - 1)]]
        return (start, end) if np.abs(beside - self._all_up[position]).max() > 1e-6 else None

    def _at(self, index: int) -> str:
        return point(self._x, self._y, *self._points[index])

    def _verb(self, start: int, end: int) -> str:
        return self._words.rises if self._up[end] > self._up[start] else self._words.falls

    def _setback(self, start: int, end: int) -> float:
        """The largest move against the direction of a stretch."""
        up = self._up[start : end + 1]
        onward = up if up[-1] > up[0] else -up
        return float((np.maximum.accumulate(onward) - onward).max())

    def _one_way(self) -> str:
        verb, ends = self._verb(0, -1), f"from {self._at(0)} to {self._at(-1)}"
        if self._setback(0, len(self._up) - 1) > _UNSEEN:
            return f"{verb} {ends}, with small ups and downs."
        if len(self._up) == 2 or not self._smooth:
            return f"{verb} {ends}."
        along = (self._across - self._across[0]) / (self._across[-1] - self._across[0])
        progress = (self._up - self._up[0]) / (self._up[-1] - self._up[0])
        if np.abs(progress - along).max() * self._range < _UNSEEN / 2:
            return f"{verb} in a straight line {ends}."
        first, second, third, fourth = np.diff(np.interp(np.linspace(0, 1, 5), along, progress))
        margin = 1e-3
        if first + margin >= second >= third - margin >= fourth - 2 * margin and first > 1.5 * fourth:
            pace = ", quickly at first and then levelling off" if fourth < 0.03 else ", more slowly as it goes"
        elif first - margin <= second <= third + margin <= fourth + 2 * margin and fourth > 1.5 * first:
            pace = ", slowly at first and then faster"
        elif max(second, third) > 2.5 * max(first, fourth):
            pace = ", most steeply in between"
        else:
            pace = ""
        return f"{verb} {ends}{pace}."

    def _legs(self, stops: list[int], flats: list[tuple[float, float] | None]) -> str:
        x, y, legs = self._x, self._y, []
        if flats[0]:
            legs.append(f"stays at {y.show(self._points[0, 1])} from {x.at(flats[0][0])} to {x.show(flats[0][1])}")
        for (start, end), flat in zip(pairwise(stops), flats[1:], strict=True):
            origin = "" if legs else f" from {self._at(0)}"
            if flat:
                target = f"{point(x, y, flat[0], self._points[end, 1])} and stays there until {x.show(flat[1])}"
            elif end == stops[-1]:
                target = self._at(end)
            else:
                turn = self._words.peak if self._up[end] > self._up[start] else self._words.valley
                target = f"a {turn} {'of' if y.readable else 'near'} {self._at(end)}"
            legs.append(f"{self._verb(start, end)}{origin} to {target}")
        text = f"{', '.join(legs[:-1])}, then {legs[-1]}" if len(legs) > 1 else legs[0]
        uneven = any(self._setback(start, end) > _UNSEEN for start, end in pairwise(stops))
        return f"{text}, with smaller turns on the way." if uneven else f"{text}."

    def _extremes(self, told: list[int]) -> str:
        """The highest and lowest points, unless they are among those told."""
        extremes = [
            f"{word} point is {self._at(index)}"
            for word, index in self._highest_and_lowest()
            if np.abs(self._up[told] - self._up[index]).min(initial=1) > _UNSEEN
        ]
        return f" Its {', and its '.join(extremes)}." if extremes else ""

    def _highest_and_lowest(self) -> list[tuple[str, int]]:
        words = ("highest", "lowest") if self._words is _UPRIGHT else ("largest", "smallest")
        return list(zip(words, (int(self._up.argmax()), int(self._up.argmin())), strict=True))

    def _waves(self, turns: list[int]) -> str | None:
        """Swings that come at a steady beat."""
        places = self._across[turns]
        periods, swings = places[2:] - places[:-2], np.abs(np.diff(self._up[turns]))
        too_fine_to_count = len(self._kept) < len(self._all_up) and len(turns) > _OUTLINE_STRETCHES / 4
        if too_fine_to_count or np.ptp(periods) > 0.2 * periods.mean() or not isinstance(self._y, NumberScale):
            return None
        if np.ptp(swings) < 0.1 * swings.max():
            kind = "regular waves"
        elif (np.diff(swings) < _UNSEEN / 4).all():
            kind = "waves that shrink"
        elif (np.diff(swings) > -_UNSEEN / 4).all():
            kind = "waves that grow"
        else:
            return None
        later = swings[len(swings) // 2 :]
        if kind != "regular waves" and len(later) > 2 and np.ptp(later) < 0.1 * later.max():
            kind += " at first and then keep their size"
        return f"moves in {kind}, {self.ends_and_extremes()}"

    def _ups_and_downs(self) -> str:
        change = self._up[-1] - self._up[0]
        agreement = np.corrcoef(self._across, self._up)[0, 1] * np.sign(change)
        if abs(change) > 0.5 * self._range and agreement > 0.75:
            return f"{self._verb(0, -1)} with ups and downs, {self.ends_and_extremes()}"
        return f"goes up and down repeatedly, {self.ends_and_extremes()}"

    def ends_and_extremes(self) -> str:
        return f"from {self._at(0)} to {self._at(-1)}.{self._extremes([0, len(self._up) - 1])}"
