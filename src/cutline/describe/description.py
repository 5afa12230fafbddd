"""What is said about a figure."""

from typing import NamedTuple

from cutline.outputs import TableOutput


class Description(NamedTuple):
    name: str
    description: list[str]  # paragraphs
    table: TableOutput | None
    described: bool  # False when only its kind, titles and text could be told
