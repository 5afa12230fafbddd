"""Finds a place for a label beside its line or point, clear of everything else."""

from typing import NamedTuple

import numpy as np

from cutline.metrics.inputs import Floats

Box = tuple[float, float, float, float]  # left, top, right, bottom

_DIRECTIONS = np.array([(1, -1), (0, -1), (1, 0), (-1, 1), (1, 1), (0, 1), (-1, -1), (-1, 0)], dtype=float)
_ALONG_A_LINE = np.array([0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.82, 0.1, 0.9])
_NEAR, _FAR = (6.0,), (18.0, 30.0, 48.0, 76.0)
_SPACING = 6
_CLASH = 10  # the cost of touching one point of a line; anything cheaper is a matter of taste


class Spot(NamedTuple):
    x: float
    y: float
    direction: tuple[int, int]  # from the anchor towards the label
    anchor: tuple[float, float]
    needs_leader: bool


class Crowd:
    """What is already drawn in one panel, in canvas units."""

    def __init__(self, bounds: Box) -> None:
        self._bounds = bounds
        self._lines: list[tuple[Floats, Floats]] = []  # as given, and as evenly spaced points
        self._boxes: list[Box] = []
        self._dots: list[tuple[float, float]] = []

    def add_line(self, points: Floats) -> None:
        self._lines.append((points, _along(points)))

    def add_dot(self, x: float, y: float, size: float) -> None:
        self._dots.append((x, y))
        self.add_box((x - size / 2, y - size / 2, x + size / 2, y + size / 2))

    def add_box(self, box: Box) -> None:
        self._boxes.append(box)

    def place(self, subject: Floats, size: tuple[float, float]) -> Spot:
        """The clearest spot beside a line or a point."""
        options = [self._best(subject, size, _NEAR)]
        if options[0][0] >= _CLASH:
            options.append(self._best(subject, size, _FAR))
        _, spot, box = min(options)
        self.add_box(box)
        if spot.needs_leader:
            self.add_line(np.array([spot.anchor, (spot.x, spot.y)]))
        return spot

    def _best(
        self, subject: Floats, size: tuple[float, float], distances: tuple[float, ...]
    ) -> tuple[float, Spot, Box]:
        anchors = _along(subject, _ALONG_A_LINE)
        which, way, reach = np.indices((len(anchors), len(_DIRECTIONS), len(distances))).reshape(3, -1)
        heading = (_DIRECTIONS / np.hypot(*_DIRECTIONS.T)[:, None])[way]
        distance = np.array(distances)[reach] + 4 * (len(anchors) == 1)
        pins, half = anchors[which] + heading * distance[:, None], np.array(size) / 2
        low, high = pins + (_DIRECTIONS[way] - 1) * half, pins + (_DIRECTIONS[way] + 1) * half

        cost = distance / 10 + which / len(anchors) + way / 20
        cost += 100 * (np.maximum(self._bounds[:2] - low, 0) + np.maximum(high - self._bounds[2:], 0)).sum(axis=1)
        for given, points in self._lines:
            x, y = points.T
            # How far each point lies outside each candidate box; 0 or less is inside.
            outside = np.maximum(
                np.maximum(low[:, :1] - x, x - high[:, :1]), np.maximum(low[:, 1:] - y, y - high[:, 1:])
            )
            cost += _CLASH * (outside < 1).sum(axis=1)
            if len(points) and not _runs_along(given, points, subject, anchors):
                # A label that is close to another line, or lies beyond it, would be read as that line's.
                cost += 0.8 * np.maximum(9 - outside.min(axis=1), 0).clip(0, 8) * (len(anchors) > 1)
                cost += 1.2 * _CLASH * _crosses(anchors[which], pins + heading * half.min(), points)
                cost += (
                    4 * (np.hypot(x - anchors[:, :1], y - anchors[:, 1:]).min(axis=1) < 8)[which] * (len(anchors) > 1)
                )
        if self._dots and len(anchors) == 1 and distances is _NEAR:
            # Without a leader, a label belongs to whichever dot is nearest.
            dots = np.vstack([anchors, self._dots])
            away = np.linalg.norm(np.maximum(np.maximum(low[:, None] - dots, dots - high[:, None]), 0), axis=2)
            others = (dots != anchors).any(axis=1)
            cost += 2 * _CLASH * (away[:, others] < away[:, :1] + 2).any(axis=1)
        if self._boxes:
            boxes = np.array(self._boxes)
            shared = np.minimum(high[:, None] + 1, boxes[:, 2:]) - np.maximum(low[:, None] - 1, boxes[:, :2])
            overlap = shared.clip(0).prod(axis=2)
            cost += (overlap + 6 * _CLASH * (overlap > 0)).sum(axis=1)
            if distances is _FAR:
                stops = anchors[which, None] + heading[:, None] * np.linspace(9, distance, 8).T[:, :, None]
                struck = ((stops[:, :, None] > boxes[:, :2]) & (stops[:, :, None] < boxes[:, 2:])).all(axis=3)
                cost += 4 * _CLASH * struck.any(axis=1).sum(axis=1)

        best = int(cost.argmin())
        (x, y), (across, down), (anchor_x, anchor_y) = pins[best], _DIRECTIONS[way[best]], anchors[which[best]]
        spot = Spot(x, y, (int(across), int(down)), (anchor_x, anchor_y), distances is _FAR)
        return float(cost[best]), spot, (low[best, 0], low[best, 1], high[best, 0], high[best, 1])


def _runs_along(line: Floats, spaced: Floats, subject: Floats, anchors: Floats) -> bool:
    """Whether a drawn line is the one that is being labelled, or a part of it is."""
    if len(anchors) == 1:
        return bool((np.abs(line - anchors).max(axis=1) < 0.01).any())
    if line.shape == subject.shape and np.array_equal(line, subject, equal_nan=True):
        return True
    return bool(np.abs(spaced - anchors[:, None]).max(axis=2).min(axis=1).max() <= _SPACING / 2 + 0.1)


def _crosses(starts: Floats, ends: Floats, line: Floats) -> Floats:
    """For each segment from a start to its end, whether it cuts the line."""
    (x, y), (across, down) = line.T, (ends - starts).T[:, :, None]
    x, y = x - starts[:, :1], y - starts[:, 1:]
    left_of = x * down > y * across
    share = (x * across + y * down) / (across**2 + down**2)
    between = (share[:, 1:] + share[:, :-1] > 0) & (share[:, 1:] + share[:, :-1] < 2)
    return np.asarray(((left_of[:, 1:] != left_of[:, :-1]) & between).any(axis=1))


def _along(points: Floats, shares: Floats | None = None) -> Floats:
    """Points on a line: evenly spaced, or at the given shares of its length."""
    points = points[np.isfinite(points).all(axis=1)]
    if len(points) < 2:
        return points
    walked = np.append(0, np.cumsum(np.hypot(*np.diff(points, axis=0).T)))
    stops = np.linspace(0, 1, min(int(walked[-1] / _SPACING), 400) + 2) if shares is None else shares
    return np.column_stack([np.interp(stops * walked[-1], walked, axis) for axis in points.T])
