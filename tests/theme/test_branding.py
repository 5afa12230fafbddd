"""A course's logo, icon and credits, from its own settings or from another tool's."""

import re

import pytest
from support import Course, text_of

SETTINGS = {
    "cutline.toml": 'author = "Ada, Bo"\ncopyright = "2026"\nlogo = "art/logo.png"\nfavicon = "art/icon.ico"',
    "_config.yml": "author: Ada, Bo\ncopyright: 2026\nlogo: art/logo.png\nhtml: {favicon: art/icon.ico}",
    "myst.yml": "project: {authors: [{name: Ada}, Bo], copyright: © 2026, toc: [{file: content/index.md}]}\n"
    "site: {options: {logo: art/logo.png, favicon: art/icon.ico}}",
    "_quarto.yml": "book: {author: [Ada, {name: Bo}], copyright: 2026, chapters: [content/index.md],\n"
    "  sidebar: {logo: art/logo.png}, favicon: /art/icon.ico}",
}


def published(course, pattern):
    return (course.site / re.search(pattern, course.html())[1]).read_bytes()


@pytest.mark.parametrize("file", SETTINGS)
def test_each_kind_of_settings(tmp_path, pool, file):
    course = Course(tmp_path / "course", pool)
    course.write(file, SETTINGS[file])
    if file == "_config.yml":
        course.write("_toc.yml", "root: content/index")
    course.write("art/icon.ico", b"icon")
    for logo in (b"first", b"other"):
        course.write("art/logo.png", logo)
        course.build()
        assert published(course, '<img class="logo" src="(.*?)"') == logo
    assert published(course, '<link rel="icon" href="(.*?)"') == b"icon"
    assert text_of(re.search("<footer.*?</p>", course.html(), re.S)[0]) == "By Ada, Bo · © 2026"


@pytest.mark.parametrize("logo", ["missing.png", "cutline.toml", "../outside.png"])
def test_a_logo_that_is_no_picture_of_the_course_is_a_warning(course, logo):
    course.write("../outside.png", b"private")
    course.write("cutline.toml", f'logo = "{logo}"')
    [warning] = course.build().warnings
    assert warning.at.file == logo and 'class="logo"' not in course.html()
    assert not list(course.site.glob("assets/site-logo*"))
