"""Finds the column of scores for each class, by its name."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cutline.data.source import fault, quoted
from cutline.errors import CutlineError
from cutline.formatting import shortened_listing
from cutline.metrics.inputs import Floats, label_key
from cutline.option_names import either, option

# Only words that say "score", so that neither is_cat nor feature_1 is ever taken for one.
_WORD = (
    "probabilities|probability|proba|probs|prob|pr|p|scores|score|predicted|prediction|pred|logit|confidence|conf|class"
)
_PREFIX = re.compile(rf"\.?(?:y_)?(?:{_WORD})(?:[ _.:=(\[]+|-|(?=\d))", re.IGNORECASE)
_SUFFIX = re.compile(rf"(?:[ _.:-]+(?:{_WORD})|[)\]])$", re.IGNORECASE)
_ROUNDING = 0.02  # how far from 1 the probabilities of a row add up to, on average, when they are rounded


class _Reading(NamedTuple):
    """One way to read a column's name: "p_cat" is the prefix "p_" and the class "cat"."""

    column: str
    prefix: str
    name: str
    suffix: str


def match_class_columns(
    classes: Sequence[str], columns: Sequence[str], keep_case: bool, first_rows: Callable[[list[str]], Floats]
) -> dict[str, str]:
    """Each class's column, in the order of the file. `first_rows` gives some values of columns, or NaN for text."""
    readings = [reading for column in columns for reading in _readings(column)]
    by_class: dict[str, dict[str, _Reading]] = {}
    for reading in readings:
        by_class.setdefault(_key(reading.name, keep_case), {}).setdefault(reading.column, reading)
    found = {name: list(by_class.get(_key(name, keep_case), {}).values()) for name in classes}
    if unmatched := [quoted(name) for name, options in found.items() if not options]:
        raise _unclear(f"No column is named after {shortened_listing(unmatched, 5, 'or')}.", columns)
    for name, options in found.items():
        if len(options) > 1:
            choices = shortened_listing([quoted(reading.column) for reading in options], 5, "or")
            raise _unclear(f"The score for the class {quoted(name)} could be in {choices}.")
    chosen = {name: options[0] for name, options in found.items()}
    taken = {reading.column for reading in chosen.values()}
    if len(taken) < len(chosen):
        raise _unclear("Two classes have names that fit the same column.")
    forms = {(reading.prefix, reading.suffix) for reading in chosen.values()}
    alike = {r.column: r for r in readings if r.column not in taken and (r.prefix, r.suffix) in forms}
    chosen |= {reading.name: reading for reading in _classes_without_cases([*taken], [*alike.values()], first_rows)}
    position = {column: number for number, column in enumerate(columns)}
    return {name: chosen[name].column for name in sorted(chosen, key=lambda name: position[chosen[name].column])}


def named_after(name: str, columns: Sequence[str]) -> list[str]:
    """The columns that could hold the score of one class."""
    wanted = _key(name, keep_case=False)
    return [column for column in columns if any(_key(found.name, False) == wanted for found in _readings(column))]


def _classes_without_cases(
    taken: list[str], alike: list[_Reading], first_rows: Callable[[list[str]], Floats]
) -> list[_Reading]:
    """A column p_fox is a class even though no label is "fox", if the probabilities need it to add up to 1."""
    if not alike:
        return []
    values = first_rows([*sorted(taken), *(reading.column for reading in alike)])
    sums, others = values[: len(taken)].sum(axis=0), values[len(taken) :]
    is_probability = np.asarray(((others >= 0) & (others <= 1)).all(axis=1))
    candidates = [reading for reading, fits in zip(alike, is_probability, strict=True) if fits]
    gap_without, gap_with = np.abs(sums - 1).mean(), np.abs(sums + others[is_probability].sum(axis=0) - 1).mean()
    marked = [reading for reading in alike if reading.prefix or reading.suffix]
    if gap_with < _ROUNDING and (gap_with < gap_without / 2 or (marked and gap_with <= gap_without + 1e-9)):
        return candidates
    if gap_without < _ROUNDING or not marked:
        return []
    extra = marked[0]
    raise _unclear(f"Column {quoted(extra.column)} may be the score of a class, but no label is {quoted(extra.name)}.")


def _readings(column: str) -> Iterator[_Reading]:
    starts = [0]
    while found := _PREFIX.match(column, starts[-1]):
        starts.append(found.end())
    ends = [len(column)]
    while found := _SUFFIX.search(column[: ends[-1]]):
        ends.append(found.start())
    for start in starts:
        yield from (_Reading(column, column[:start], column[start:end], column[end:]) for end in ends if start < end)


def _key(name: str, keep_case: bool) -> str:
    """Spaces, hyphens and underscores inside a name are all the same."""
    return re.sub(r"(?<=\w)[\s_-]+", " ", label_key(name, keep_case=keep_case))


def _unclear(cause: str, columns: Sequence[str] = ()) -> CutlineError:
    each_class = either("scores={CLASS: COLUMN, ...}", "--score CLASS=COL")
    remedy = f"Name each class's column with {each_class}."
    if columns:
        cause += f" The other columns are {shortened_listing([*map(quoted, columns)], 20)}."
        remedy += (
            f" Or name one score for two classes with {either('scores=', '--score COL')}, "
            f"or the column of chosen classes with {option('predicted')}."
        )
    return fault(cause, remedy)
