"""Finds the bars and areas that stand on one another, whose values are their lengths rather than their tops."""

from collections import defaultdict

import numpy as np

from cutline.describe.marks import Band, Bars


def mark_stacked_bars(all_bars: list[Bars]) -> None:
    raised = [bars for bars in all_bars if bars.bases.any()]
    if not raised:
        return

    def keys(bars: Bars, values: np.ndarray) -> list[tuple[float, float]]:
        places = np.round(bars.place_scale.fraction(bars.centres), 7)
        return list(zip(places.tolist(), values.astype(np.float32).tolist(), strict=True))

    ending_at: dict[tuple[float, float], list[Bars]] = defaultdict(list)
    for bars in all_bars:
        for key, has_length in zip(keys(bars, bars.tips), bars.tips != bars.bases, strict=True):
            if has_length:
                ending_at[key].append(bars)
    for bars in raised:
        under = [ending_at.get(key) for key in keys(bars, bars.bases) if key[1]]
        if all(under):
            for part in {bars, *(other for others in under for other in others or ())}:
                part.stacked = True


def mark_stacked_bands(bands: list[Band]) -> None:
    """Areas are a stack only if the lowest stands on zero: others that meet are regions on two sides of a line."""
    for bottom in [band for band in bands if not band.lows.any()]:
        layers = [bottom]
        while above := next((band for band in bands if band not in layers and _rests_on(band, layers[-1])), None):
            layers.append(above)
        if len(layers) > 1:
            for layer in layers:
                layer.stacked = True


def _rests_on(upper: Band, lower: Band) -> bool:
    return np.array_equal(upper.places, lower.places) and np.allclose(upper.lows, lower.highs, rtol=1e-9, atol=0)
