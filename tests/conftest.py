import os
from collections import defaultdict

import polars  # noqa: F401  (it sets variables as it loads, which the shared workers must start with)
import pytest
from support import ROWS, Course

from cutline.execute.pool import Pool

_CLOSE_TO_THE_SYSTEM = ("execute", "pipeline", "commands", "books", "pdf")  # folders of tests
_QUICK_TESTS_PER_FILE = 2
_SLOW = {"browser", "shipped", "reused", "pdf", "sheets"}  # fixtures that start a browser, or build a whole course

# Builds under test must not write into the summary of the job that runs the tests.
for name in ("GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "GITHUB_REPOSITORY", "GITHUB_WORKSPACE"):
    os.environ.pop(name, None)


@pytest.fixture(scope="session")
def pool():
    with Pool() as workers:
        yield workers


@pytest.fixture
def course(tmp_path, pool):
    made = Course(tmp_path / "course", pool)
    made.write("content/data/rows.csv", ROWS)
    return made


@pytest.hookimpl(tryfirst=True)  # before -m chooses
def pytest_collection_modifyitems(items):
    """Gives the marks of the two smaller tiers by rule, so that a new file joins them by itself."""
    sampled = defaultdict(set)
    for item in items:
        if item.path.parent.name in _CLOSE_TO_THE_SYSTEM:
            item.add_marker("system")
        is_slow = item.get_closest_marker("slow") or not _SLOW.isdisjoint(item.fixturenames)
        sample = sampled[item.path]
        if not is_slow and item.originalname not in sample and len(sample) < _QUICK_TESTS_PER_FILE:
            sample.add(item.originalname)
            item.add_marker("quick")
