from playwright.sync_api import expect

SECTIONS = {
    "Capacity": "The capacity of the team. Capacity, capacity and more capacity, with an approach to apples.",
    "Scores": "AP is one number. Use `np.mean` or C++ for precision@5.",
    "Thresholds": "Each cut-off is a trade‑off. The reader’s choice.",
    "Elsewhere": "A cutoff, a café, a cafe\u0301teria, İstanbul and Straßenbahn.",
    "Order": "Rate the false alarm, as a positive step.",
    "Rates": "The false positive rate.",
    "Scripts": "我们计算精确率和召回率。 الدِّقَّة",
}
PAGE = "".join(f"## {heading}\n\n{text}\n\n" for heading, text in SECTIONS.items())
FOUND = {
    "cutoff": {"Thresholds", "Elsewhere"},
    "cut-offs": {"Thresholds", "Elsewhere"},
    "cut off": {"Thresholds", "Elsewhere"},
    "Tradeoff?": {"Thresholds"},
    "reader's": {"Thresholds"},
    '"false positive rate"': {"Rates"},
    "“positive rate”": {"Rates"},
    "'team'": {"Capacity"},
    "what is np.mean()?": {"Scores"},
    "c++": {"Scores"},
    "precision@5": {"Scores"},
    "cafeteria istanbul CAFÉ": {"Elsewhere"},
    "bahn": {"Elsewhere"},
    "召回率？": {"Scripts"},
    "دقة": {"Scripts"},
    "([*\\": set(),
    "zeppelin": set(),
    "home": {"Home"},  # the page's title
    "home team": {"Capacity"},
}


def results(page, query):
    page.locator(".search input").fill(query)
    page.evaluate("new Promise((resolve) => setTimeout(resolve))")
    return [title.partition(" · ")[0] for title in page.locator(".search li a").all_text_contents()]


def open_search(page):
    page.keyboard.press("Control+k")
    expect(page.locator(".search [role=status]")).to_be_empty()


def test_what_is_found_and_in_what_order(read):
    with read(PAGE) as page:
        open_search(page)
        assert {query: set(results(page, query)) for query in FOUND} == FOUND
        assert results(page, "false positive rate") == ["Rates", "Order"]
        assert results(page, "AP") == ["Scores", "Capacity"]
        assert page.locator(".search mark").all_text_contents() == ["AP", "ap", "ap"]
        results(page, "istanbul cafeteria")
        assert page.locator(".search mark").all_text_contents() == ["cafe\u0301teria", "İstanbul"]
        assert results(page, "team zeppelin") == ["Capacity"]
        expect(page.locator(".search [role=status]")).to_contain_text("No section has all")


def test_arrow_keys_walk_the_results(read):
    with read(PAGE) as page:
        open_search(page)
        page.keyboard.type("false rate")
        field, links = page.locator(".search input"), page.locator(".search li a")
        for key, focused in [("Down", links.first), ("Down", links.last), ("Down", links.last), ("Up", links.first)]:
            page.keyboard.press(f"Arrow{key}")
            expect(focused).to_be_focused()
        page.keyboard.press("ArrowUp")
        expect(field).to_be_focused()
        page.keyboard.press("Enter")
        page.keyboard.press("Enter")
        page.wait_for_url("**/index.html#rates")
        expect(field).to_be_hidden()
