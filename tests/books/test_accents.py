"""A name with accents means the same file whether they are joined to their letters, or apart as macOS saves them."""

from unicodedata import normalize

import pytest
from support import cell, snapshot

LINKS = "[a](été/leçon.md) [b](été/leçon.html) [c](/été/données.csv) ![A café](été/café.svg) @key"
BOOKS = {
    "quarto": {
        "_quarto.yml": """project: {resources: ["été/*.txt", _année.txt], render: ["**/*.md", "!corrigé/"]}
bibliography: réfs.bib
website: {sidebar: {contents: [index.md, été/leçon.md]}, drafts: [épreuve.md], favicon: été/café.svg}""",
        "index.md": LINKS + "\n\n{{< include _début.md >}}",
        "_début.md": "Included",
        "_année.txt": "",
        "épreuve.md": cell("open('été/clé.txt')"),
        "été/clé.txt": "SECRET",
    },
    "jupyter book": {
        "_toc.yml": "root: index\nchapters: [file: été/leçon]",
        "_config.yml": "exclude_patterns: [corrigé/*]\nbibtex_bibfiles: [réfs.bib]",
    },
    "mystmd": {"myst.yml": "project: {exclude: [corrigé/**], bibliography: [réfs.bib]}"},
    "git": {"myst.yml": "project: {bibliography: [réfs.bib]}", ".gitignore": "corrigé/"},
}
SHARED = {
    "index.md": LINKS,
    "réfs.bib": "@book{key, author={Ames}, year=2001, title={A}}",
    "été/leçon.md": "# Lesson",
    "été/données.csv": "1",
    "été/café.svg": "<svg/>",
    "corrigé/un.md": "---\norphan: true\n---\nSECRET",
}


@pytest.mark.parametrize(("saved", "typed"), [("NFD", "NFC"), ("NFC", "NFD")])
@pytest.mark.parametrize("tool", BOOKS)
def test_contents_links_and_patterns_find_it(book, tool, saved, typed):
    for name, text in (SHARED | BOOKS[tool]).items():
        book.write(normalize(saved, name), normalize(typed, text))
    assert book.build().warnings == () and "Ames" in book.text()
    site = {normalize("NFC", path): content for path, content in snapshot(book.site).items()}
    assert {"été/leçon/index.html", "été/données.csv", "été/café.svg"} <= site.keys()
    assert not any(b"SECRET" in content for content in site.values())
