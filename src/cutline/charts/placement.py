"""Finds a place for a label beside its line or point, clear of everything else."""

from typing import NamedTuple

import numpy as np

from cutline.metrics.inputs import Floats

Box = tuple[float, float, float, float]  # left, top, right, bottom

_DIRECTIONS = np.array([(1, -1), (0, -1), (1, 0), (-1, 1), (1, 1), (0, 1), (-1, -1), (-1, 0)], dtype=float)
_NEAR, _FAR = (6.0,), (22.0, 44.0, 76.0)
_SPACING = 7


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
        self._points: list[Floats] = [np.empty((0, 2))]
        self._boxes: list[Box] = []

    def add_line(self, points: Floats) -> None:
        self._points.append(along(points, _SPACING))

    def add_box(self, box: Box) -> None:
        self._boxes.append(box)

    def place(self, anchors: Floats, size: tuple[float, float], gap: float = 0) -> Spot:
        """The clearest spot beside one of the anchors, of which earlier ones are preferred."""
        options = [self._best(anchors, size, _NEAR, gap)]
        if options[0][0] >= 10:
            options.append(self._best(anchors, size, _FAR, gap))
        _, spot, box = min(options)
        self.add_box(box)
        if spot.needs_leader:
            self.add_line(np.array([spot.anchor, (spot.x, spot.y)]))
        return spot

    def _best(
        self, anchors: Floats, size: tuple[float, float], distances: tuple[float, ...], gap: float
    ) -> tuple[float, Spot, Box]:
        which, way, reach = np.indices((len(anchors), len(_DIRECTIONS), len(distances))).reshape(3, -1)
        direction, distance = _DIRECTIONS[way], np.array(distances)[reach] + gap
        pins = anchors[which] + direction * (distance / np.hypot(*direction.T))[:, None]
        half = np.array(size) / 2
        low, high = pins + (direction - 1) * half, pins + (direction + 1) * half

        x, y = np.concatenate(self._points).T
        covered = (x > low[:, :1] - 2) & (x < high[:, :1] + 2) & (y > low[:, 1:] - 1) & (y < high[:, 1:] + 1)
        cost = 10.0 * covered.sum(axis=1) + distance / 10 + which / len(anchors) + way / 20
        cost += 100 * (np.maximum(self._bounds[:2] - low, 0) + np.maximum(high - self._bounds[2:], 0)).sum(axis=1)
        if self._boxes:
            boxes = np.array(self._boxes)
            shared = np.minimum(high[:, None] + 2, boxes[:, 2:]) - np.maximum(low[:, None] - 2, boxes[:, :2])
            overlap = shared.clip(0).prod(axis=2)
            cost += (overlap + 60 * (overlap > 0)).sum(axis=1)
        # Where lines cross or run together, a label could belong to either.
        neighbours = (np.hypot(x - anchors[:, :1], y - anchors[:, 1:]) < 16).sum(axis=1)
        cost += 0.6 * (neighbours - neighbours.min())[which]

        best = int(cost.argmin())
        (pin_x, pin_y), (across, down), (anchor_x, anchor_y) = pins[best], direction[best], anchors[which[best]]
        spot = Spot(pin_x, pin_y, (int(across), int(down)), (anchor_x, anchor_y), distances is _FAR)
        return float(cost[best]), spot, (low[best, 0], low[best, 1], high[best, 0], high[best, 1])


def along(points: Floats, spacing: float = 0, shares: Floats | None = None) -> Floats:
    """Points on a line: evenly spaced, or at the given shares of its length."""
    points = points[np.isfinite(points).all(axis=1)]
    if len(points) < 2:
        return points
    walked = np.append(0, np.cumsum(np.hypot(*np.diff(points, axis=0).T)))
    stops = np.linspace(0, 1, min(int(walked[-1] / spacing), 400) + 2) if shares is None else shares
    return np.column_stack([np.interp(stops * walked[-1], walked, axis) for axis in points.T])
