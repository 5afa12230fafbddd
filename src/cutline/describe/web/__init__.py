"""Reads Plotly figures and Vega-Lite charts as marks, from their JSON."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cutline.describe.compose import describe
from cutline.describe.description import Description
from cutline.describe.marks import Picture
from cutline.describe.web import plotly, vega_lite
from cutline.describe.web.traces import Axis, Unreadable, panel_of, text_of


def describe_chart(mime: str, spec: Mapping[str, Any]) -> Description:
    is_plotly = "plotly" in mime
    with np.errstate(all="ignore"):
        try:
            return describe((plotly if is_plotly else vega_lite).picture_of(spec))
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            # Both formats allow far more than is read here. A chart that can't be read must not stop a build.
            title = text_of((spec.get("layout", {}) if is_plotly else spec).get("title"))
            return describe(Picture([panel_of([Unreadable("chart")], Axis(), Axis())], title))
