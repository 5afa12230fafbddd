"""What the options in a Plotly figure's JSON mean, with the defaults that plotly.js gives them."""

import re
from base64 import b64decode
from collections.abc import Mapping
from typing import Any

import numpy as np

from cutline.describe.scales import Floats

Json = Mapping[str, Any]

_CLEAR = re.compile(r"transparent|(rgb|hsl)a\(.*, *0(\.0*)?\)")


def array_of(values: Any) -> Any:
    """Plotly packs numeric arrays as base 64."""
    if isinstance(values, Mapping):
        numbers = np.frombuffer(b64decode(values["bdata"]), values["dtype"].replace("u1c", "u1")).astype(float)
        return numbers.reshape([int(size) for size in str(values.get("shape", -1)).split(",")])
    return values


def is_array(values: Any) -> bool:
    return isinstance(values, Mapping | list | tuple | np.ndarray)


def limits_of(options: Json, *, is_log: bool) -> tuple[list[Any] | None, tuple[Any, Any]]:
    """The ends of an axis if both are set, and the bounds that it keeps within."""
    view = (options.get("range") if options.get("autorange") in (None, False, "min", "max") else None) or [None, None]
    is_open, fitting_options = None in view, options.get("autorangeoptions", {})
    bounds = []
    for side, end in zip(("min", "max"), view, strict=True):
        given = (
            options.get(f"{side}allowed"),
            end if is_open else None,
            *map(fitting_options.get, (f"{side}allowed", f"clip{side}")),
        )
        bounds.append(next((each for each in given if each is not None), None))
    if is_log:
        view, bounds = ([end if end is None else 10.0**end for end in ends] for ends in (view, bounds))
    return None if is_open or options.get("autorange") else view, (bounds[0], bounds[1])


def references_of(item: Json) -> tuple[str, str]:
    """What a shape or a note is placed by: an axis, the domain of one, or the paper."""
    return item.get("xref", "x"), item.get("yref", "y")


def height_function(histogram: Json, letter: str) -> str:
    """How a bin's height comes from its values on this axis, by pandas's name."""
    return str(histogram.get("histfunc", "count")).replace("avg", "mean") if letter in histogram else "count"


def leaves_ink(style: Json) -> bool:
    """Of a line or a marker. One that is clear inside may still have an outline."""
    is_clear = _CLEAR.fullmatch(str(colour)) if isinstance(colour := style.get("color"), str) else False
    has_outline = style.get("line", {}).get("width", 0) != 0
    return 0 not in (style.get("width"), style.get("opacity"), style.get("size")) and (has_outline or not is_clear)


def error_bars(bars: Json, values: Floats) -> Floats | None:
    """The low and high end of each value's error bar."""
    kind = bars.get("type", "data" if "array" in bars else "percent")
    if not bars.get("visible", kind == "sqrt" or "array" in bars or "value" in bars):
        return None
    key = "array" if kind == "data" else "value"
    is_symmetric = bars.get("symmetric", f"{key}minus" not in bars)

    def lengths(name: str) -> Any:
        if kind == "data":
            given = np.array(array_of(bars.get(name, ())), dtype=float)[: len(values)]
            return np.pad(given, (0, len(values) - len(given)), constant_values=np.nan)
        size = abs(bars.get(name, 10))
        return {"constant": size, "percent": abs(values) * size / 100, "sqrt": np.sqrt(abs(values))}[kind]

    return np.column_stack([values - lengths(key if is_symmetric else f"{key}minus"), values + lengths(key)])
