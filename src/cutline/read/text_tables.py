"""Rewrites Pandoc's simple and multiline tables as pipe tables, before anything else reads the text.

Their columns are found by position, which holds only while formulas and inline code are as typed.
"""

import re
from itertools import pairwise

_DASHES = r" {0,3}-{2,}(?: +-{2,})+ *\n"
_RULE = r" {0,3}-{3,}(?: +-+)* *\n"
_TEXT = r"(?! {0,3}-{2,}[- ]*\n|:::|```)[ \t]*+\S.*+\n"
_CODE = re.compile(r"(?<![`\\])(`++)[^`\n]++\1(?!`)")
_MAY_HAVE_TABLE = re.compile(r"^ {0,3}(?:\|[ :]*-|-{2,} +-{2})|^: ", re.M)
_TABLE = re.compile(
    r"(?P<verbatim>^[ \t]*(?P<fence>`{3,}|~{3,})[^`\n]*\n(?s:.*?)(?:^[ \t]*(?P=fence)|\Z))"
    r"|^(?P<header> {0,3}\|[^|\n]*+\|.*+)\n(?P<rule> {0,3}\|[ :]*-[-|+: ]*)\n(?P<rows>(?: {0,3}\|.*+\n)*+)"
    rf"|(?P<multiline>^ {{0,3}}-{{3,}} *\n(?:{_TEXT})++{_DASHES}(?:(?:{_TEXT})++\n?)++{_RULE})"
    rf"|(?P<headless>(?<!.\n)^{_DASHES}(?:(?:{_TEXT})++\n?)++{_RULE})"
    rf"|(?P<simple>^{_TEXT}{_DASHES}(?:{_TEXT})++(?:{_RULE})?)"
    # Markdown would take a caption above a table for a definition of the paragraph above that.
    r"|(?P<caption>^: (?=.*\n(?:\w.*\n){0,3}\n {0,3}(?:\||\+[-:]|-{3}|.*\n {0,3}:?-{2,}[ :|]+-)))",
    re.M,
)


def with_pipe_tables(text: str) -> str:
    """Every line outside the tables keeps its number."""
    if not _MAY_HAVE_TABLE.search(text):
        return text
    return _TABLE.sub(_rewritten, text + "\n")[:-1]


def pipe_table(rows: list[list[str]], alignments: list[str] | None = None) -> list[str]:
    """The lines of a table whose first row is its header."""
    width = max(1, *map(len, rows)) if rows else 1
    cells = [[" ".join(re.sub(r"(?<!\\)\|", r"\\|", cell).split()) for cell in row] for row in rows]
    header, *body = [row + [""] * (width - len(row)) for row in cells or [[]]]
    return [f"| {' | '.join(row)} |" for row in (header, alignments or ["---"] * width, *body)]


def _rewritten(match: re.Match[str]) -> str:
    if match["verbatim"]:
        return match[0]
    if match["caption"]:
        return "Table: "
    if match["rule"]:
        return _evened(_with_bars_escaped(match["header"]), match["rule"]) + _with_bars_escaped(match["rows"])
    lines = match[0].split("\n")[:-1]
    table = _dashed(lines, has_header=not match["headless"])
    return "\n".join(table + [""] * (len(lines) - len(table))) + "\n"


def _with_bars_escaped(rows: str) -> str:
    """To Pandoc, a bar inside code doesn't end a cell."""
    return _CODE.sub(lambda code: code[0] if "{python}" in code[0] else re.sub(r"(?<!\\)\|", r"\\|", code[0]), rows)


def _evened(header: str, rule: str) -> str:
    """Pandoc lets a pipe table's rule say how many columns it has, and takes + for | in that rule."""
    rule = rule.replace("+", "|")
    names, columns = (re.split(r"(?<!\\)\|", line.strip().strip("|")) for line in (header, rule))
    if len(names) < len(columns):
        header = header.rstrip().removesuffix("|") + "|" + " |" * (len(columns) - len(names))
    return f"{header}\n{rule}\n"


def _dashed(lines: list[str], has_header: bool) -> list[str]:
    """A line of dashes marks the columns. Where empty lines part the rows, a row may have several lines."""
    position = next(number for number, line in enumerate(lines) if re.fullmatch(_DASHES, line + "\n"))
    spans = [run.span() for run in re.finditer("-+", lines[position])]
    starts = [0, *(start for start, _ in spans[1:])]
    header, body = (
        [line for line in part if line.strip("- ") or not line.strip()]
        for part in (lines[:position], lines[position + 1 :])
    )
    has_long_rows = position > 1 or not all(map(str.strip, body))
    rows: list[list[str]] = [[]]
    for line in body:
        if line.strip():
            rows[-1].append(line)
        if not line.strip() or not has_long_rows:
            rows.append([])

    def cells(row: list[str]) -> list[str]:
        return [" ".join(line[left:right] for line in row) for left, right in pairwise([*starts, None])]

    sample = (header or body)[0] if header or body else ""
    alignments = [_alignment(sample[left:right].ljust(right - left)) for left, right in spans]
    return pipe_table([cells(header if has_header else []), *map(cells, filter(None, rows))], alignments)


def _alignment(heading: str) -> str:
    """By where a heading stands above its dashes."""
    if not heading.startswith(" ") or not heading.strip():
        return "---"
    return ":---:" if heading.endswith(" ") else "---:"
