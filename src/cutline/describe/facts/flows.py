"""Which way a field of arrows or of stream lines goes."""

from typing import Literal, NamedTuple

import numpy as np

from cutline.describe.facts.chance import is_beyond_chance
from cutline.describe.facts.geometry import Point, binned, correlation, drawn, point_at
from cutline.describe.marks import Flow

_SIDE, _CENTRES = 16, 29  # cells along a side in which directions are pooled, and places tried as a centre
_ALIKE, _AGREEING = 0.8, 0.97  # the mean likeness of directions to a pattern's, and the share that must go its way
_SPIRAL = 0.25  # the mean part of a direction that leads in or out, beyond which the turning is plainly no circle


class Current(NamedTuple):
    """Directions as drawn, pooled in 16 by 16 cells, are like those of a pattern by a mean cosine of 0.8, beyond
    chance, and 97% are within a right angle of it. `centre` is the best place for it, well inside the field, and no
    cell near that disagrees.

    Along: they go one way, by the signs `across` and `up`. Turning: they go round anticlockwise if `turn` is 1, and
    lead out if `outward` is 1, or in if it is -1. Radial: they only lead out or in. Saddle: they do both.
    Failing those, slopes: all lead to the right, and their rise has correlations of over 0.5 with these signs.
    """

    mark: Flow
    pattern: Literal["along", "turning", "radial", "saddle", "slopes"]
    centre: Point = (0, 0)
    across: int = 0
    up: int = 0
    turn: int = 0
    outward: int = 0


def current_of(flow: Flow, risk: float) -> Current | None:
    across, up = drawn(flow, flow.points)
    is_seen = flow.x.holds(flow.points[:, 0]) & flow.y.holds(flow.points[:, 1]) & (np.abs(flow.ways) > 0)
    if is_seen.sum() < 9 or flow.x.reverse or flow.y.reverse:
        return None
    across, up, ways = across[is_seen], up[is_seen], flow.ways[is_seen] / np.abs(flow.ways[is_seen])
    cells = binned(across, _SIDE) * _SIDE + binned(up, _SIDE)
    counts = np.bincount(cells)
    x, y, right, rise = (
        np.bincount(cells, each)[counts > 0] / counts[counts > 0] for each in (across, up, ways.real, ways.imag)
    )
    places, ways = x + 1j * y, right + 1j * rise

    def holds(likeness: np.ndarray) -> bool:
        mean = likeness.mean()
        agree = ((likeness * mean.conjugate()).real > 0).mean()
        return bool(
            abs(mean) > _ALIKE and agree >= _AGREEING and is_beyond_chance(abs(mean), len(ways), risk / _CENTRES)
        )

    columns, rows = (np.linspace(side.min(), side.max(), _CENTRES) for side in (across, up))
    centres = np.add.outer(columns, 1j * rows).ravel()
    bearings = places - centres[:, None]
    bearings /= np.abs(bearings) + 1e-9
    for is_saddle, likenesses in ((False, ways * bearings.conj()), (True, ways * bearings)):
        best = int(np.abs(likenesses.mean(axis=1)).argmax())
        is_inside = all(2 < at < _CENTRES - 3 for at in divmod(best, _CENTRES))
        # Far from two centres, the flow may look as if it had one between them.
        nearest = likenesses[best][np.abs(places - centres[best]).argsort()[4 : max(len(places) // 8, 8)]]
        if is_inside and holds(likenesses[best]) and (nearest * likenesses[best].mean().conjugate()).real.min() > 0:
            centre, mean = point_at(flow, centres[best].real, centres[best].imag), likenesses[best].mean()
            if is_saddle:
                return Current(flow, "saddle", centre)
            outward = int(np.sign(mean.real)) if abs(mean.real) > _SPIRAL else 0
            is_turning = (likenesses[best].imag * mean.imag > 0).mean() >= _AGREEING and abs(mean.imag) > _SPIRAL
            if is_turning:
                return Current(flow, "turning", centre, turn=int(np.sign(mean.imag)), outward=outward)
            if (likenesses[best].real * outward > 0).mean() >= _AGREEING:
                return Current(flow, "radial", centre, outward=outward)
    if holds(ways):
        signs = (int(np.sign(part)) if abs(part) > 0.38 else 0 for part in (ways.mean().real, ways.mean().imag))
        return Current(flow, "along", (0, 0), *signs)
    sizes = correlation(x, rise), correlation(y, rise)
    by_x, by_y = (
        int(np.sign(size)) if abs(size) > 1 / 2 and is_beyond_chance(size, len(x), risk) else 0 for size in sizes
    )
    return Current(flow, "slopes", (0, 0), by_x, by_y) if right.min() > 0 and (by_x or by_y) else None
