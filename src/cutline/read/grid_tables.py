"""Pandoc's grid tables, whose cells may hold any blocks."""

import re
import textwrap
from collections.abc import Callable
from itertools import pairwise

from cutline.errors import Place
from cutline.page import Block, Nodes

GRID_TABLE = re.compile(r"\+[-=:+]+\+ *(?:\n[ \t]*[|+].*)+")
_RULE = re.compile(r"[-=:]+")
_ALIGNMENTS = {(True, True): "center", (False, True): "right"}  # by the colons at each end of a rule


def read_grid_table(text: str, at: Place, scan: Callable[[str, Place], Nodes]) -> Block:
    """What a merged cell holds goes in its first column."""
    lines = [line.strip() for line in text.split("\n")]
    rules = [number for number, line in enumerate(lines) if line.startswith("+")]
    edges = sorted({position for number in rules for position, sign in enumerate(lines[number]) if sign == "+"})
    under_header = next((number for number in rules[1:] if "=" in lines[number]), 0)
    marks = (lines[under_header][left + 1 : right] for left, right in pairwise(edges))
    alignments = [_ALIGNMENTS.get((mark.startswith(":"), mark.endswith(":")), "") for mark in marks]
    rows = []
    for top, bottom in pairwise([*rules, len(lines)]):
        if bottom > top + 1:
            place = at.down(top + 1)
            entries = tuple(
                Block("grid entry", place, body=scan(cell, place), options={"align": alignment})
                for cell, alignment in zip(_cells(lines[top + 1 : bottom], edges), alignments, strict=True)
            )
            rows.append(Block("grid header" if bottom <= under_header else "grid row", place, body=entries))
    return Block("grid table", at, body=tuple(rows))


def _cells(lines: list[str], edges: list[int]) -> list[str]:
    columns: list[list[str]] = [[] for _ in edges[1:]]
    for line in lines:
        if len(line) == edges[-1] + 1:
            bars = [(column, edge) for column, edge in enumerate(edges) if line[edge] in "|+"]
            parts = [(column, line[left + 1 : right]) for (column, left), (_, right) in pairwise(bars)]
        else:  # wide characters have moved the bars
            parts = list(enumerate(line.strip("|").split("|", len(columns) - 1)))
        for column, part in parts:
            columns[column].append("" if len(part) > 2 and _RULE.fullmatch(part) else part.rstrip())
    return [textwrap.dedent("\n".join(column)) for column in columns]
