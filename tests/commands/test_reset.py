import pytest
from support import cutline, hidden

SCRIPT = """
import sys
value = sys.argv[2] if sys.argv[1:] else "10"
open("value.txt", "w").write(value)
open("same.txt", "w").write("same")
print("Ready:", value)
sys.exit(value == "13")
"""


@pytest.fixture
def course(course):
    course.write("content/data/reset.py", SCRIPT)
    page = "{{ value }}\n{{ claim(value < 50, 'is *small*, 100%') }}"
    course.write("content/index.md", hidden("value = int(open('data/value.txt').read())") + page)
    return course


def test_missing_and_changed_files_are_restored_and_saved_aside(course):
    first = cutline("reset", course.root)
    assert "Ready: 10" in first.stdout and "Restored content/data/same.txt and content/data/value.txt" in first.stdout
    assert course.text().startswith("10") and not (course.root / "data-backups").exists()
    for mine in ("21", "22"):
        course.write("content/data/value.txt", mine)
        done = cutline("reset", course.root)
        [saved] = [line.strip() for line in done.stdout.splitlines() if "data-backups" in line]
        assert (course.root / saved).read_text() == mine
    assert len(list(course.root.glob("data-backups/**/*.txt"))) == 2


def test_a_script_that_fails_changes_nothing(course):
    course.write("content/data/value.txt", "21")
    done = cutline("reset", course.root, "--seed", 13)
    assert done.returncode == 1 and "The data is as it was" in done.stderr
    assert (course.root / "content/data/value.txt").read_text() == "21"


def test_moved_values_and_broken_claims_reach_github(course, tmp_path):
    cutline("reset", course.root)
    summary = tmp_path / "summary.md"
    actions = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(summary), "GITHUB_WORKSPACE": str(tmp_path)}
    done = cutline("reset", course.root, "--seed", 70, env=actions)
    assert done.returncode == 1 and "content/index.md:5: 10 -> 70" in done.stdout
    assert "::notice file=course/content/index.md,line=5::10 -> 70" in done.stdout
    assert '::error file=course/content/index.md,line=6::The claim "is *small*, 100%25"' in done.stdout
    assert "| content/index.md | 5 | value | 10 | 70 |" in summary.read_text()
    assert r"is \*small\*" in summary.read_text()


def test_a_course_without_a_script(course):
    (course.root / "content/data/reset.py").unlink()
    done = cutline("reset", course.root)
    assert done.returncode == 1 and "no data script" in done.stderr
