"""cutline new: copies the starter course."""

import os
from pathlib import Path

from cutline.commands.workflow import STARTER, WORKFLOW, explain_publishing, public_source, repository_of, workflow
from cutline.errors import CutlineError, Fault

# Tools skip or obey dot files even inside a package, so these are stored under plain names.
_RENAMED = {"pages.yml": WORKFLOW, "gitignore": ".gitignore"}


def run(folder: Path) -> int:
    sources = [path for path in sorted(STARTER.rglob("*")) if path.is_file() and "__pycache__" not in path.parts]
    files = {_RENAMED.get(path.name, path.relative_to(STARTER).as_posix()): path.read_bytes() for path in sources}
    source = public_source()
    files[WORKFLOW] = workflow(source)

    # A repository fresh from GitHub may hold a README and a .gitignore.
    ignored = files.pop(".gitignore")
    if any(folder.glob("[Rr][Ee][Aa][Dd][Mm][Ee]*")):
        del files["README.md"]
    if taken := [name for name in files if os.path.lexists(folder / name)]:
        cause = f"{folder} already has {', '.join(taken)}. Nothing was written."
        raise CutlineError(
            Fault(cause, "Name another folder. To publish a course that you have, run: cutline workflow")
        )

    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("xb") as file:
            file.write(content)
    _add_missing_lines(folder / ".gitignore", ignored)

    print(f"Wrote a course in {folder}. Preview it with: cutline serve {folder}")
    explain_publishing(source, folder / WORKFLOW)
    if (repository := repository_of(folder)) and repository != folder.resolve():
        print(f"To publish it as a part of the repository {repository} instead, run: cutline workflow {folder}")
    return 0


def _add_missing_lines(path: Path, wanted: bytes) -> None:
    present = path.read_bytes() if path.exists() else b""
    missing = [line for line in wanted.splitlines() if line not in present.splitlines()]
    with path.open("ab") as file:
        if missing and present and not present.endswith(b"\n"):
            file.write(b"\n")
        file.writelines(line + b"\n" for line in missing)
