"""Size limits, set well above real use, so that a wrong file is refused before it fills the memory."""

from cutline.data.source import fault

FILE_BYTES = 64 * 10**9
ROWS = 500_000_000
COLUMNS = 20_000
CLASSES = 2_000
LINE_CHARACTERS = 4_000_000
TABLE_CELLS = 500_000_000  # read_table holds every column; a report holds only those it names
GZIP_RATIO = 500
GZIP_ALLOWANCE = 64 * 10**6  # small files may compress as well as they like
WORKBOOK_BYTES = 10**9
WORKBOOK_CELLS = 50_000_000

GROUP_FIRST = "Keep only the columns you need, or group equal rows and keep their counts."


def require_within(size: int, limit: int, unit: str, remedy: str = GROUP_FIRST) -> None:
    if size > limit:
        raise fault(f"The file has more than {limit:,} {unit}, which is the limit.", remedy)
