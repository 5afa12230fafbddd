"""Every interface phrase goes through `say`, and every catalogue translates exactly those phrases."""

import ast
import re
from html.parser import HTMLParser

import pytest
from jinja2 import Environment, nodes
from support import ROOT

from cutline.document.words import WORDS
from cutline.theme import FOLDER
from cutline.theme.languages import CATALOGUES, PLACEHOLDER, read_catalogue

TEMPLATES, SCRIPTS = sorted(FOLDER.glob("templates/**/*.html")), sorted(FOLDER.glob("js/**/*.js"))
SHIPPED = ["ar", "de", "es", "fr", "pt", "zh"]
# Each folder of catalogues, and the source whose phrases it translates.
DOMAINS = {
    "charts": ["charts/*.py"],
    "tables": ["describe/table.py", "describe/rows.py", "describe/readings.py"],
    "figures": ["describe/words/*.py", "phrases.py", "theme/wording.py"],
}
CAPITALISED = re.compile(r"\W*[A-Z][a-z]+\b")
KEY_NAMES = {"Enter", "Escape", "Home", "End", "Tab"}
LATIN = {"et al."}


def said_in_template(path):
    calls = Environment().parse(path.read_text("utf-8")).find_all(nodes.Call)
    return [call.args[0].value for call in calls if getattr(call.node, "name", "") == "say"]


def said_in_python(path):
    calls = (node for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.Call))
    phrases = (call.args[0] for call in calls if getattr(call.func, "attr", "") == "say")
    return [phrase.value for phrase in phrases if isinstance(phrase, ast.Constant)]


def phrases_in(patterns):
    trees = (ast.parse(path.read_text("utf-8")) for each in patterns for path in ROOT.glob(f"src/cutline/{each}"))
    calls = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call))
    return {call.args[0].value for call in calls if getattr(call.func, "id", "") == "phrase"}


def every_phrase():
    return {
        *WORDS.values(),
        *(phrase for path in TEMPLATES for phrase in said_in_template(path)),
        *(phrase for path in SCRIPTS for phrase in re.findall(r'\bsay\("([^"]+)"', path.read_text("utf-8"))),
        *(phrase for path in ROOT.glob("src/cutline/**/*.py") for phrase in said_in_python(path)),
    }


class Wording(HTMLParser):
    """The text of some HTML that a reader sees or hears."""

    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.found += [value for name, value in attributes if name in ("aria-label", "alt", "title", "placeholder")]

    def handle_data(self, text):
        if not self.cdata_elem or self.cdata_elem == "title":
            self.found.append(text)


def unsaid_in_template(source):
    tree = Environment().parse(re.sub("{% block kind %}.*?{% endblock %}", "", source))  # that one holds class names
    said = {id(call.args[0]) for call in tree.find_all(nodes.Call) if getattr(call.node, "name", "") == "say"}
    strings = [
        node.value for node in tree.find_all(nodes.Const) if id(node) not in said and isinstance(node.value, str)
    ]
    fixed = Wording("".join(node.data for node in tree.find_all(nodes.TemplateData))).found
    words = [text.strip() for text in fixed if re.search("[A-Za-z]{2}", text or "")]
    return [text for text in (*words, *filter(CAPITALISED.match, strings)) if text not in LATIN]


def unsaid_in_script(source):
    code = re.sub(r"(^|\s)// .*", "", source)
    strings = re.findall(r'(?<!say\()(?<=[\s(\[])["`]([A-Z][^"`\n]*)["`]', code)
    return [text for text in strings if CAPITALISED.match(text) and text not in KEY_NAMES]


def test_a_phrase_that_bypasses_the_catalogues_is_noticed():
    template = '<p aria-label="Menu">{{ say("Fine") }} more {{ title or "Note" }}</p>'
    assert unsaid_in_template(template) == ["Menu", "more", "Note"]
    assert unsaid_in_script('a = say("Fine"); b = "Try again"; c = `Found ${n}`;') == ["Try again", "Found ${n}"]


def test_no_template_or_script_has_words_of_its_own():
    found = {path.name: unsaid_in_template(path.read_text("utf-8")) for path in TEMPLATES}
    found |= {path.name: unsaid_in_script(path.read_text("utf-8")) for path in SCRIPTS}
    assert {name: words for name, words in found.items() if words} == {}


@pytest.mark.parametrize("code", SHIPPED)
@pytest.mark.parametrize("domain", ["", *DOMAINS])
def test_a_catalogue_has_every_phrase_and_no_other(domain, code):
    translations = read_catalogue(CATALOGUES / domain / f"{code}.po")
    phrases = phrases_in(DOMAINS[domain]) if domain else every_phrase()
    assert sorted(phrases - translations.keys()) == [], "these need a translation"
    assert sorted(translations.keys() - phrases) == [], "these are no longer used"
    for phrase, translation in translations.items():
        assert sorted(PLACEHOLDER.findall(translation)) == sorted(PLACEHOLDER.findall(phrase)), phrase
