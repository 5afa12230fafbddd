"""Gives the tables of pandas and other libraries the markup of our own, and changes nothing that they say."""

import re
from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement

from cutline.write.html_tree import add_class, classes, text_of

_NUMBER = re.compile(r"[-−+]?[$€£]?(\d[\d,]*\.?\d*|\.\d+|inf)(e[-+]?\d+)? ?%?", re.I)
_GAPS = frozenset(("", "...", "…", "NaN", "nan", "None", "<NA>", "null"))
_LONGEST_UNWRAPPED = 20  # a date with its time fits


def is_data_table(element: Element) -> bool:
    """Whether it shows a frame (pandas, polars and datascience share the class) or a Styler."""
    return element.tag == "table" and ("dataframe" in classes(element) or element.get("id", "").startswith("T_"))


def restyle(table: Element) -> None:
    """Takes out a data table's own layout, and aligns each column by what it holds."""
    table.attrib.pop("border", None)
    for row in table.iter("tr"):
        row.attrib.pop("style", None)
        row.text, row.tail = None, "\n"  # the indentation would be a third of the markup
        for cell in row:
            cell.tail = None
            cell.attrib.pop("halign", None)
            cell.attrib.pop("valign", None)
    _join_index_names(table)

    texts: dict[int, list[str]] = defaultdict(list)
    for column, cell in _placed(table.findall("tbody/tr")):
        texts[column].append(text_of(cell).strip())
    kinds = {column: _kind(column_texts) for column, column_texts in texts.items()}
    for part in ("thead", "tbody"):
        for column, cell in _placed(table.findall(f"{part}/tr")):
            if _span(cell, "colspan") == 1 and column in kinds:
                add_class(cell, kinds[column])


def mark_headers(table: Element) -> None:
    """Says what each header cell heads. An empty one heads nothing."""
    for head in table.findall("thead"):
        if not text_of(head).strip():
            table.remove(head)
    in_head = set(table.findall("thead/tr"))
    for row in [*table.findall("tr"), *table.findall("*/tr")]:
        heads_columns = row in in_head or (not in_head and len(row) > 1 and row.find("td") is None)
        for cell in row.findall("th"):
            if not text_of(cell).strip() and not len(cell):
                cell.tag = "td"
            elif "scope" not in cell.attrib:
                cell.set("scope", "col" if heads_columns else "row")


def in_scroll_box(table: Element, name: str) -> None:
    """Turns the element into a box that scrolls, with the table inside."""
    attributes, rows, tail = dict(table.attrib), list(table), table.tail
    table.clear()
    table.tag, table.tail = "div", tail
    table.attrib = {"class": "scroll", "tabindex": "0", "role": "group", "aria-label": name}
    inner = SubElement(table, "table", attributes)
    inner.extend(rows)
    if inner.find("caption") is None:
        inner.set("aria-label", name)


def _join_index_names(table: Element) -> None:
    """pandas gives the index's names a header row of their own. They fit in the empty corner above."""
    rows = table.findall("thead/tr")
    if len(rows) < 2:
        return
    above, last = rows[-2:]
    named = [position for position, cell in enumerate(last) if text_of(cell).strip()]
    if len(above) == len(last) and not any(text_of(above[position]).strip() for position in named):
        for position in named:
            above[position] = last[position]
        table.findall("thead")[-1].remove(last)


def _placed(rows: list[Element]) -> Iterator[tuple[int, Element]]:
    """Each cell with its column, allowing for cells that span rows."""
    taken_until: dict[int, int] = defaultdict(int)
    for number, row in enumerate(rows):
        column = 0
        for cell in row:
            while taken_until[column] > number:
                column += 1
            yield column, cell
            for _ in range(_span(cell, "colspan")):
                taken_until[column] = number + _span(cell, "rowspan")
                column += 1


def _span(cell: Element, attribute: str) -> int:
    value = cell.get(attribute, "")
    return int(value) if value.isdecimal() else 1


def _kind(texts: list[str]) -> str:
    """The class of a column's cells: numbers, short words that don't wrap, or text that does."""
    if all(text in _GAPS or _NUMBER.fullmatch(text) for text in texts):
        return "n"
    return "w" if max(map(len, texts)) <= _LONGEST_UNWRAPPED else "t"
