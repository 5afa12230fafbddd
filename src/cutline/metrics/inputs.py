"""Checks labels, scores and weights, and turns them into arrays."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.errors import CutlineError
from cutline.formatting import listing

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

_POSITIVE_OF_NEGATIVE = {"0": "1", "-1": "1", "false": "true", "no": "yes"}
_MISSING = {"", "nan", "<na>", "nat"}
_SHOWN = 5


class RowError(CutlineError):
    """A fault in particular rows. A reader of files can use `rows` (from 0) to name lines instead."""

    def __init__(self, cause: str, rows: NDArray[np.intp], remedy: str) -> None:
        self.cause, self.rows, self.remedy = cause, rows, remedy
        super().__init__(f"{cause} in {name_places('row', rows + 1)} (counting from 1). {remedy}")

    def __reduce__(self) -> tuple[Any, ...]:
        return RowError, (self.cause, self.rows, self.remedy)


def name_places(noun: str, numbers: NDArray[np.intp]) -> str:
    """'row 3', or 'rows 3, 8 and 9'."""
    more = [f"{len(numbers) - _SHOWN:,} more"] if len(numbers) > _SHOWN else []
    return f"{noun}{'s' * (len(numbers) > 1)} {listing([*numbers[:_SHOWN].tolist(), *more])}"


def column(values: Any, what: str) -> NDArray[Any]:
    array = np.asarray(values if hasattr(values, "__len__") or not isinstance(values, Iterable) else list(values))
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        hint = " From predict_proba, pass the positive class's column: [:, 1]." if array.ndim == 2 else ""
        raise CutlineError(f"The {what} must be one column of values, but their shape is {array.shape}.{hint}")
    if np.ma.is_masked(values):
        raise RowError(f"The {what} are masked", np.flatnonzero(values.mask), "Fill in or remove those rows.")
    return array


def require_same_length(labels: NDArray[Any], other: NDArray[Any], what: str) -> None:
    if len(labels) != len(other):
        shorter, longer = sorted((len(labels), len(other)))
        unmatched = f"Row {longer:,} has" if longer == shorter + 1 else f"Rows {shorter + 1:,} to {longer:,} have"
        raise CutlineError(
            f"There are {len(labels):,} labels but {len(other):,} {what}. {unmatched} only one of the two. "
            "Take both from the same table."
        )


def as_scores(values: Any, what: str = "score") -> Floats:
    array = column(values, f"{what}s")
    if array.dtype.kind in "mMc":
        raise CutlineError(f"The {what}s must be real numbers, not {array.dtype}.")
    try:
        numbers = array.astype(np.float64, copy=False)
    except (TypeError, ValueError):
        numbers = np.array([_number_or_nan(value) for value in array.tolist()], dtype=np.float64)
    if (missing := np.isnan(numbers)).any():
        remedy = f"Give each row a {what}, or remove those rows."
        raise RowError(f"The {what} is missing or not a number", np.flatnonzero(missing), remedy)
    if array.dtype.kind in "iu" and len(array) and np.abs(numbers).max() >= 2**53:
        raise CutlineError(f"Whole-number {what}s beyond 2**53 can't be told apart. Subtract their minimum first.")
    return numbers


def as_weights(values: Any) -> Floats:
    weights = as_scores(values, "weight")
    if (wrong := (weights < 0) | np.isinf(weights)).any():
        raise RowError("The weight is negative or infinite", np.flatnonzero(wrong), "Use weights of 0 or more.")
    return weights


def as_labels(values: Any, positive: object = None) -> tuple[Flags, str]:
    """Which rows are positive, and the positive class as the data spells it."""
    array = column(values, "labels")
    kinds: list[Any]
    if array.dtype.kind == "b":
        kinds, codes = [False, True], array.view(np.uint8)
    elif array.dtype.kind in "iuf" and ((ones := array == 1) | (array == 0)).all():
        kinds, codes = [0, 1], ones.view(np.uint8)
    else:
        seen: dict[Any, int] = {}
        codes = np.array([seen.setdefault(value, len(seen)) for value in array.tolist()], dtype=np.intp)
        kinds = list(seen)
    return coded_labels(kinds, codes, positive)


def coded_labels(kinds: list[Any], codes: NDArray[Any], positive: object = None) -> tuple[Flags, str]:
    """The same for labels given as `kinds[code]`, as a dictionary-encoded column holds them."""
    keys = [_key(kind) for kind in kinds]

    def rows_with(wanted: set[str]) -> Flags:
        rows: Flags = np.array([key in wanted for key in keys], dtype=bool)[codes]
        return rows

    if _MISSING.intersection(keys) and (missing := rows_with(_MISSING)).any():
        raise RowError("The label is missing", np.flatnonzero(missing), "Give each row a label, or remove those rows.")
    spelling = {key: _spelling(kind) for key, kind in zip(keys[::-1], kinds[::-1], strict=True) if key not in _MISSING}
    if len(spelling) > 2:
        sizes = dict.fromkeys(spelling, 0)
        for key, size in zip(keys, np.bincount(codes, minlength=len(keys)).tolist(), strict=True):
            sizes[key] = sizes.get(key, 0) + size
        by_size = sorted(spelling, key=lambda key: (-sizes[key], keys.index(key) if len(keys) < 100 else 0))
        first, second, third = (f'"{spelling[key]}"' for key in by_size[:3])
        raise RowError(
            f"Besides {first} and {second} there is a third label, {third},"
            if len(by_size) == 3
            else f"There are {len(by_size):,} different labels, with others than {first} and {second}",
            np.flatnonzero(rows_with(set(by_size[2:]))),
            "Labels must have two values: correct those rows, or check that this is the right column.",
        )
    chosen = _positive_key(spelling, positive)
    return rows_with({chosen}), spelling.get(chosen, chosen if positive is None else _spelling(positive))


def _positive_key(spelling: dict[str, str], positive: object) -> str:
    found = listing(sorted(f'"{text}"' for text in spelling.values()))
    pairs = [pair for pair in _POSITIVE_OF_NEGATIVE.items() if set(spelling) <= set(pair)]
    if positive is None:
        if not pairs:
            raise CutlineError(
                f"The labels are {found}, and Cutline doesn't guess which is the positive class. "
                "Name it with positive=."
            )
        return pairs[0][1]
    key = _key(positive)
    if key in spelling:
        return key
    # A reader of files may have turned "Yes" into True, so the known pairs answer to one another's names.
    for side in (0, 1):
        if pairs and any(key == pair[side] for pair in _POSITIVE_OF_NEGATIVE.items()):
            return pairs[0][side]
    if len(spelling) == 2:
        raise CutlineError(f'The positive class "{positive}" is not among the labels, which are {found}.')
    return key


def _key(label: object) -> str:
    """One spelling for each label: 1, 1.0 and ' 1 ' are the same, and so are 'Yes' and 'yes'."""
    text = "" if label is None else str(label).strip().casefold()
    number = _number_or_nan(text)
    return str(int(number)) if number.is_integer() else text


def _spelling(label: object) -> str:
    return str(int(label)) if isinstance(label, float) and label.is_integer() else str(label).strip()


def _number_or_nan(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError):
        return math.nan
