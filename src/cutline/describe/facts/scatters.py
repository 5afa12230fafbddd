"""Chooses the facts about the scattered points of a panel."""

import numpy as np

from cutline.describe.facts import clouds, periods
from cutline.describe.facts.clusters import clusters_of
from cutline.describe.facts.geometry import FINEST
from cutline.describe.facts.kinds import Findings, Gist, gist_of, on_one_scale
from cutline.describe.facts.roles import MOST_SERIES
from cutline.describe.marks import Points

_FEWEST_FOR_A_PERIOD = 40  # points of a scatter
_TILTED, _STEEP = 0.5, 0.7  # the correlations at which a trend is worth saying beside groups, and beside clusters


def cloud_findings(series: list[Points], risk: float) -> Findings:
    if not series:
        return Findings([], [])
    reaches = [clouds.reach_of(mark, mark.points) for mark in series[:MOST_SERIES]]
    if len(series) == 1:
        (mark,) = series
        trend = clouds.trend_of(mark, mark.points, risk)
        if _FEWEST_FOR_A_PERIOD <= len(mark.points) <= FINEST and not isinstance(trend, clouds.Bends):
            in_order_of_x = mark.points[mark.points[:, 0].argsort()]
            if np.diff(in_order_of_x[:, 0]).all() and (period := periods.period_of(mark, in_order_of_x, risk)):
                return Findings([period], [*reaches])
        if clusters := clusters_of(mark, risk, is_wavy=isinstance(trend, clouds.Bends)):
            is_steep = isinstance(trend, clouds.Trend) and abs(trend.correlation) > _STEEP
            return Findings([clusters, trend] if is_steep else [clusters], [*reaches])
        return Findings([trend, *filter(None, [clouds.fan_of(mark, risk)])], [*reaches])
    if not on_one_scale(*series):
        return Findings([clouds.trend_of(mark, mark.points, risk) for mark in series[:2]], [*reaches])
    groups = clouds.groups_of(series, risk) if len(series) <= MOST_SERIES else None
    if groups and groups.lie in ("surround", "interlock"):
        return Findings([groups], [*reaches])
    shared = _shared_trend(series, risk)
    if groups and groups.lie in ("apart", "graze"):
        return Findings([groups, *filter(None, [shared])], [*reaches])
    if shared:
        return Findings([shared, groups], [*reaches]) if groups else Findings([shared, *reaches], [])
    together = Points(x=series[0].x, y=series[0].y, points=np.concatenate([mark.points for mark in series]))
    whole = clouds.trend_of(together, together.points, risk)
    is_telling = isinstance(whole, clouds.Bends) or (
        isinstance(whole, clouds.Trend) and abs(whole.correlation) > _TILTED
    )
    if groups:
        return Findings([whole, groups] if is_telling else [groups], [*reaches])
    return Findings([whole, *reaches] if is_telling else [*reaches, whole], [])


def _shared_trend(series: list[Points], risk: float) -> Gist | None:
    """That every series rises, or that every one falls. The first that doesn't ends the search."""
    if len(series) > MOST_SERIES:
        return None
    shapes = set()
    for mark in series:
        gist = gist_of(clouds.trend_of(mark, mark.points, risk))
        shapes.add(gist.shape if gist else "")
        if shapes not in ({"rising"}, {"falling"}):
            return None
    return Gist([*series], shapes.pop())
