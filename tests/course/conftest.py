"""Builds temporary copies of the course, and reads their pages as a reader would."""

import re
import subprocess
import sys
from html import unescape

import pandas as pd
import pytest
from support import copy_shipped_course, cutline


def plain(html):
    html = re.sub(r"<(script|svg|annotation)\b.*?</\1>", "", html, flags=re.S)
    html = re.sub(r"</?(p|li|div|t[dh]|h\d|mfrac|mrow|mn|mo|summary|figcaption)\b[^>]*>", " ", html)
    return " ".join(unescape(re.sub(r"<[^>]+>", "", html)).split())


class Page:
    def __init__(self, path):
        self.path, self.html = path, path.read_text(encoding="utf-8")
        self.text = plain(self.html)
        self.prose = plain(re.sub(r"<figure\b.*?</figure>", "", self.html, flags=re.S))

    def figure(self, label):
        return re.search(rf'<figure[^>]* id="{label}".*?</figure>', self.html, re.S)[0]

    def rows(self, label):
        """The body of a table, or of a figure's data table."""
        body = re.findall(r"<tbody.*?</tbody>", self.figure(label), re.S)[-1]
        rows = re.findall(r"<tr.*?</tr>", body, re.S)
        return [[plain(cell) for cell in re.findall(r"<t[dh]\b.*?</t[dh]>", row, re.S)] for row in rows]

    def description(self, label):
        return plain(re.search(r"</summary>(.*?)<table", self.figure(label), re.S)[1])

    def drawing(self, label):
        return re.search(r"<svg.*?</svg>", self.figure(label), re.S)[0]

    def right_answers(self):
        """The right options of each question."""
        questions = re.findall(r'<form class="question.*?</form>', self.html, re.S)
        return [[plain(o) for o in re.findall(r"<li data-right.*?</b>(.*?)<div", q, re.S)] for q in questions]


class Course:
    def __init__(self, folder):
        self.folder, self.data, self.site = folder, folder / "content" / "data", folder / "site"
        copy_shipped_course(folder)

    def cutline(self, command):
        return cutline(command, self.folder)

    def build(self):
        result = self.cutline("build")
        assert result.returncode == 0, result.stderr
        return self

    def reset(self, *arguments):
        subprocess.run([sys.executable, self.data / "reset.py", *arguments], check=True, capture_output=True)
        return self

    def page(self, name=""):
        return Page(self.site / name / "index.html")

    def tickets(self, name):
        """Read and scored without the course's own code."""
        rows = pd.read_csv(self.data / "larkfield" / f"{name}.csv")
        return rows.assign(points=rows.priority.eq(1) + rows.warranty + rows.repeat_contact + rows.angry_words)


@pytest.fixture(scope="session")
def shipped(tmp_path_factory):
    """The course as committed, built once. Tests only read it."""
    return Course(tmp_path_factory.mktemp("shipped")).build()


@pytest.fixture(scope="session")
def reused(tmp_path_factory):
    """One copy for the tests that begin with a reset, so that they share its cache."""
    return Course(tmp_path_factory.mktemp("reused"))


@pytest.fixture
def course(tmp_path):
    """A copy of a test's own, not yet built."""
    return Course(tmp_path)
