"""The workflows' own shell steps, run here."""

import os
import subprocess
import sys
import sysconfig
import tarfile

import pytest
import yaml
from support import ROOT, cutline

OWN, STARTER = (
    yaml.safe_load((ROOT / path).read_text())
    for path in (".github/workflows/pages.yml", "src/cutline/starter/pages.yml")
)
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these jobs run on Linux")


def step(job, name, folder, **variables):
    [script] = [each["run"] for each in STARTER["jobs"][job]["steps"] if each.get("name", "").startswith(name)]
    environment = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"], **variables}
    return subprocess.run(["bash", "-ec", script], cwd=folder, env=environment, capture_output=True, text=True)


def git(folder, *arguments):
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def test_the_two_workflows_differ_only_in_how_they_install():
    def without_install(workflow):
        build = workflow["jobs"]["build"]
        return workflow["jobs"] | {
            "build": build | {"steps": [s for s in build["steps"] if s.get("name") != "Install"]}
        }

    assert without_install(OWN) == without_install(STARTER)


def test_install_says_what_to_fill_in(tmp_path):
    done = step("build", "Install", tmp_path, **STARTER["env"])
    assert done.returncode == 1 and "Fill in CUTLINE_SOURCE" in done.stdout


def test_build_check_and_publish_notebooks(tmp_path):
    course, remote = tmp_path / "course", tmp_path / "remote.git"
    cutline("new", course)
    git(course, "init", "-qb", "main")
    git(course, "add", ".")
    git(course, "commit", "-qm", "Start")
    git(tmp_path, "clone", "-q", "--bare", course, remote)
    assert step("build", "Build", course, BASE_URL="").returncode == step("build", "Check", course).returncode == 0

    for run, address in enumerate(["a", "a", "b"]):
        assert (
            step(
                "build", "Build", course, BASE_URL=f"https://o.github.io/{address}", GITHUB_REPOSITORY="o/r"
            ).returncode
            == 0
        )
        temporary = tmp_path / f"run{run}"
        (temporary / "built").mkdir(parents=True)
        with tarfile.open(temporary / "built/artifact.tar", "w") as artifact:
            artifact.add(course / "site", ".")
        git(temporary, "clone", "-q", "--single-branch", remote, "checkout")
        done = step("notebooks", "Commit", temporary / "checkout", RUNNER_TEMP=str(temporary), GITHUB_SHA="abc")
        assert done.returncode == 0, done.stderr
    assert git(remote, "ls-tree", "--name-only", "notebooks").split() == [
        "first-lesson-solutions.ipynb",
        "first-lesson.ipynb",
    ]
    assert git(remote, "rev-list", "--count", "notebooks").strip() == "2"
    assert "o/r/blob/notebooks/first-lesson.ipynb" in (course / "site/first-lesson/index.html").read_text("utf-8")
