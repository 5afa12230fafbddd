"""Sentences about boxes and violins."""

import numpy as np

from cutline.describe.marks import (
    Boxes,
    Violins,
)
from cutline.describe.scales import Scale
from cutline.describe.sentences.common import placed
from cutline.formatting import counted, listing, sentence_case

_FEW_BOXES = 4


def box_sentences(mark: Boxes, subject: str) -> str:
    scale, boxes = mark.value_scale, mark.boxes
    where = placed(mark.place_scale, np.array([box.place for box in boxes]))
    text = f"{subject} has {counted(len(boxes), 'box', 'boxes')}."
    medians = [box.median for box in boxes]
    if len(boxes) > 2 * _FEW_BOXES or not scale.readable:
        return text + _ranked("median", medians, scale, where)
    if len(boxes) > _FEW_BOXES and not np.isnan(medians).any():
        told = (f"{median} at {place}" for median, place in zip(scale.column(medians), where, strict=True))
        return f"{text} Their medians are {listing(told)}."
    for box, place in zip(boxes, where, strict=True):
        median, *ends = scale.column([box.median, box.lower_quartile, box.upper_quartile, box.low, box.high])
        parts = [f"the median is {median}" if median else ""]
        parts += [f"the box spans {ends[0]} to {ends[1]}"]
        parts += [f"the whiskers {ends[2]} to {ends[3]}" if ends[2] else ""]
        outliers = f", with {counted(len(box.outliers), 'outlier')}" if len(box.outliers) else ""
        text += f" {_standing_at(place, mark, len(boxes), listing(filter(None, parts)))}{outliers}."
    return text


def violin_sentences(mark: Violins, subject: str) -> str:
    scale, violins = mark.value_scale, mark.violins
    where = placed(mark.place_scale, np.array([violin.place for violin in violins]))
    text = f"{subject} has {counted(len(violins), 'violin')}."
    if len(violins) > _FEW_BOXES or not scale.readable:
        return text + _ranked("widest part", [violin.widest for violin in violins], scale, where)
    for violin, place in zip(violins, where, strict=True):
        low, widest, high, median = scale.column([violin.low, violin.widest, violin.high, violin.median])
        told = f"the shape reaches from {low} to {high} and is widest at {widest}"
        text += f" {_standing_at(place, mark, len(violins), told)}{f', with a median of {median}' if median else ''}."
    return text


def _standing_at(place: str, mark: Boxes | Violins, count: int, told: str) -> str:
    return sentence_case(told) if count == 1 and not mark.place_scale.readable else f"At {place}, {told}"


def _ranked(what: str, values: list[float], scale: Scale, where: list[str]) -> str:
    if np.isnan(values).any() or not np.ptp(scale.clip(values)):
        return ""
    ends = [
        f"{scale.show(values[index])}, at {where[index]}" if scale.readable else f"at {where[index]}"
        for index in (int(np.argmax(values)), int(np.argmin(values)))
    ]
    return f" The highest {what} is {ends[0]}; the lowest is {ends[1]}."
