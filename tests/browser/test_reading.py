"""Wide tables, the contents list, the theme switch and print."""

import io
import re
import shutil
import subprocess

import pytest
from PIL import Image
from playwright.sync_api import expect
from support import RANKING, served

BACKGROUND = "getComputedStyle(document.body).backgroundColor"
needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext, from Poppler")


def table(columns, first="Row"):
    rows = [["Name", *(f"head{n}" for n in range(columns))], ["---"] * (columns + 1)]
    rows += [[f"{first}{row}", *(f"cell{row}x{n}" for n in range(columns))] for row in range(2)]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows) + "\n"


def printed_words(page):
    """Each word on paper, with its height in points."""
    boxes = subprocess.run(["pdftotext", "-bbox", "-", "-"], input=page.pdf(format="A4"), capture_output=True).stdout
    found = re.findall(r'yMin="([\d.]+)" xMax="[\d.]+" yMax="([\d.]+)">(.*?)</word>', boxes.decode())
    return {word: float(bottom) - float(top) for top, bottom, word in found}


def test_a_wide_table_keeps_its_first_column_unless_that_would_fill_the_screen(read):
    with read(table(12) + table(12, first="W" * 30), 360) as page:
        narrow, wide = page.locator("div.scroll").all()
        expect(narrow).to_contain_class("pinned")
        for box in (narrow, wide):
            box.evaluate("(box) => { box.scrollLeft = box.scrollWidth }")
            expect(box.get_by_text("cell0x11")).to_be_in_viewport(ratio=0.95)
        expect(narrow.get_by_text("Row1")).to_be_in_viewport(ratio=0.95)
        expect(wide.get_by_text("W1")).not_to_be_in_viewport()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_table_in_a_callout_has_no_stripe(read, scheme):
    with read(f"::: note\n{table(1)}:::", color_scheme=scheme) as page:
        picture = Image.open(io.BytesIO(page.locator("tbody tr").first.screenshot()))
        reds = [picture.getpixel((x, 3))[0] for x in range(picture.width)]
        assert max(reds) - min(reds) <= 1  # gradients are dithered


@pytest.mark.parametrize("width", [1100, 1400])
def test_the_current_entry_of_the_contents_stays_in_view(read, course, width):
    course.write("content/long.md", "".join(f"## Part {n}\n\n" + "Text.\n\n" * 12 for n in range(60)))
    with read("[Long](long.md)", width) as page:
        page.get_by_role("link", name="Long", exact=True).click()
        for part in (55, 3):
            page.locator(f"#part-{part}").evaluate("(heading) => heading.scrollIntoView()")
            expect(page.locator(".contents [aria-current]")).to_have_text(f"Part {part}")
            expect(page.locator(".contents [aria-current]")).to_be_in_viewport(ratio=1)


def test_the_menu_opens_at_the_current_page(visit, course):
    for number in range(30):
        course.write(f"content/lesson-{number}.md", f"# A lesson whose title takes two lines, {number}")
    course.build()
    with visit((course.site / "lesson-29/index.html").as_uri()) as page:
        expect(page.locator("[aria-current=page]")).to_be_in_viewport(ratio=1)
        assert page.evaluate("scrollY") == 0


def test_the_theme_follows_another_tab_and_back(visit, course):
    course.build()
    with served(course.site) as address, visit(address) as page:
        light, other = page.evaluate(BACKGROUND), page.context.new_page()
        other.goto(address)
        other.get_by_role("button", name="Dark theme").click()
        expect(page.get_by_role("button", name="Dark theme")).to_have_attribute("aria-pressed", "true")
        assert page.evaluate(BACKGROUND) == other.evaluate(BACKGROUND) != light
        # A page kept for Back hears of no change, and Playwright turns that cache off, so its event is sent by hand.
        page.evaluate("localStorage.clear(); dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
        assert page.evaluate(BACKGROUND) == light


@needs_poppler
@pytest.mark.parametrize("scripts", [True, False])
def test_wide_things_print_whole_and_shrink_nothing_else(read, scripts):
    with read("Prose.") as page:
        usual = printed_words(page)["Prose."]
    formula = " + ".join(f"x_{{{n}}}" for n in range(30))
    columns = 30 if scripts else 9
    with read(f"Prose.\n\n{table(columns)}$$\n{formula} = 987\n$$", java_script_enabled=scripts) as page:
        words = printed_words(page)
        assert words["Prose."] == pytest.approx(usual)
        assert all(words[f"cell1x{n}"] > 0.7 * usual for n in range(columns))
        assert "987" in words or not scripts
        assert page.locator("table").count() == 1


def test_a_long_formula_in_a_sentence_keeps_its_room_in_print(read):
    with read("So $\\frac{" + " + ".join("abcdefghijklmnopqr") + "}{2}$ holds.") as page:
        page.emulate_media(media="print")
        assert page.locator(".wide-formula").bounding_box()["width"] >= page.locator("mfrac").bounding_box()["width"]


@needs_poppler
def test_a_charts_data_is_printed_only_if_the_reader_opened_it(read):
    with read(RANKING + "{{ explorer(r) }}") as page:
        words = printed_words(page)
        assert "hollow." in words and "(TP)" not in words
        page.get_by_text("Text description").click()
        assert "(TP)" in printed_words(page)


def test_a_long_contents_list_shows_the_subsections_being_read(read, course):
    filler = "Text.\n\n" * 12
    course.write("content/long.md", "".join(f"## Part {n}\n\n### Step {n}\n\n{filler}" for n in range(12)))
    with read("[Long](long.md)") as page:
        page.get_by_role("link", name="Long", exact=True).click()
        expect(page.locator(".contents .level-3:visible")).to_have_text(["Step 0"])
        page.locator("#part-7").evaluate("(heading) => heading.scrollIntoView()")
        expect(page.locator(".contents .level-3:visible")).to_have_text(["Step 7"])


@pytest.mark.parametrize(
    ("formula", "offered"),
    [(r"\frac{a}{(b + c)}", False), (r"\left(\frac{a}{b}\right)", True), (r"\sqrt{a}", True), (r"\hat{a}", True)],
)
def test_the_maths_font_is_offered_only_where_it_is_needed(read, formula, offered):
    with read(f"So ${formula}$.") as page:
        family = page.locator("math").evaluate("(math) => getComputedStyle(math).fontFamily")
        assert ("Shipped Math" in family) == offered


def test_code_starts_below_a_floated_table(read):
    with read('<table align="left"><tr><td>Pass</td></tr></table>\n\n```python\nx = 1\n```') as page:
        table, code = (page.locator(selector).bounding_box() for selector in ("main table", "main .code"))
        assert code["y"] >= table["y"] + table["height"]


def test_a_headings_link_is_there_for_the_tab_key_and_not_read_out(read):
    with read("[Start](#one)\n\n## One\n\n## Two") as page:
        spoken = page.get_by_role("link", name="Link to this section")
        expect(spoken).to_have_count(0)
        page.get_by_role("link", name="Start").focus()
        for key, anchor in [("Tab", "#one"), ("Tab", "#two"), ("Shift+Tab", "#one")]:
            page.keyboard.press(key)
            expect(spoken).to_be_focused()
            expect(spoken).to_have_attribute("href", anchor)
        page.keyboard.press("Shift+Tab")
        expect(spoken).to_have_count(0)
