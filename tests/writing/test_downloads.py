import csv
import io
import re
from urllib.parse import unquote

from hypothesis import given, settings
from hypothesis import strategies as st
from support import RANKING

from cutline.outputs import TableOutput
from cutline.write.downloads import as_csv

SIGNS = tuple("=+-@＝＋－＠")


def cells_read(rows, delimiter):
    text = as_csv(TableOutput(["first", "second"], rows)).decode("utf-8-sig")
    return [cell for row in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter) for cell in row]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(st.text(st.sampled_from([*SIGNS, *'a;,"\t\r\n \u3000']), max_size=6), min_size=2, max_size=2))
def test_no_cell_is_a_formula_whatever_separator_the_spreadsheet_expects(row):
    for delimiter in ",;\t":
        assert not [cell for cell in cells_read([row], delimiter) if cell.lstrip().startswith(SIGNS)]


def test_only_formulas_are_changed():
    rows = [["a;=1+2", "＝1+2"], ["-1,234.5", "well-known; a@b.org"]]
    assert cells_read(rows, ",")[2:] == ["a;'=1+2", "'＝1+2", "-1234.5", "well-known; a@b.org"]


def test_names_tell_lessons_apart(course):
    pages = {"one": "one", "part/one": "part-one", "más #2": "más #2"}
    for page in pages:
        course.write(
            f"content/{page}.md", RANKING.replace("data/", "../" * page.count("/") + "data/") + "{{ pr_chart(r) }}"
        )
    course.build()
    for page, prefix in pages.items():
        links = re.findall(r'href="([^"#]+)" download="([^"]+)"', course.html(page))
        assert [name for _, name in links] == [f"{prefix}-figure-1.svg", f"{prefix}-figure-1.csv"]
        assert all(unquote(address) == name and (course.site / page / name).exists() for address, name in links)
