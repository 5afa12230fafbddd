import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import Error, sync_playwright
from support import copy_shipped_course, cutline, served


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        try:
            chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("needs Chromium: install it, or run `python -m playwright install chromium`")
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def web(tmp_path_factory):
    """The shipped course and the gallery, published under a sub-path. Gives the address and the folder."""
    folder = tmp_path_factory.mktemp("web")
    root = copy_shipped_course(folder / "source")
    shutil.copy(Path(__file__).with_name("gallery.md"), root / "content")
    with served(folder) as address:
        done = cutline(
            "build", root, "--out", folder / "sub", "--base-url", f"{address}sub", env={"GITHUB_REPOSITORY": "o/r"}
        )
        assert done.returncode == 0, done.stderr
        yield f"{address}sub/", folder / "sub"


@pytest.fixture
def visit(browser, request):
    """Opens a page, and fails the test on any console error or any request that leaves the site."""

    @contextmanager
    def opened(path, width=1280, **options):
        site = path if "://" in path else request.getfixturevalue("web")[0]
        address = path if "://" in path else site + path
        context = browser.new_context(viewport={"width": width, "height": 800}, **options)
        page, problems = context.new_page(), []
        own = ("data:", "file:", site)
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("request", lambda sent: sent.url.startswith(own) or problems.append(sent.url))
        page.goto(address)
        try:
            yield page
        finally:
            context.close()
        assert [problem for problem in problems if not ("404" in problem and path.startswith("missing"))] == []

    return opened


@pytest.fixture
def read(visit, course):
    """Builds the test's own course with this home page, and opens it from disk."""

    def opened(home, *arguments, **options):
        course.write("content/index.md", home)
        course.build()
        return visit((course.site / "index.html").as_uri(), *arguments, **options)

    return opened
