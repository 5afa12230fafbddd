"""cutline new: copies the starter course."""

import json
import os
import re
import subprocess
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from cutline.errors import CutlineError

_STARTER = Path(__file__).parents[1] / "starter"
_WORKFLOW = ".github/workflows/pages.yml"
# Tools skip or obey dot files even inside a package, so these are stored under plain names.
_RENAMED = {"pages.yml": _WORKFLOW, "gitignore": ".gitignore"}
_UNKNOWN_SOURCE = 'CUTLINE_SOURCE: "FILL-IN"'


def run(folder: Path) -> int:
    sources = [path for path in sorted(_STARTER.rglob("*")) if path.is_file() and "__pycache__" not in path.parts]
    files = {_RENAMED.get(path.name, path.relative_to(_STARTER).as_posix()): path.read_bytes() for path in sources}
    if taken := [name for name in files if os.path.lexists(folder / name)]:
        raise CutlineError(f"{folder} already has {', '.join(taken)}. Nothing was written. Name another folder.")
    if source := _public_source():
        files[_WORKFLOW] = files[_WORKFLOW].replace(_UNKNOWN_SOURCE.encode(), f'CUTLINE_SOURCE: "{source}"'.encode())
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("xb") as file:
            file.write(content)
    print(f"Wrote a course in {folder}. Preview it with: cutline serve {folder}")
    if source:
        print(f"Its workflow installs Cutline from {source}.")
    else:
        print(
            "This Cutline was installed from a local copy, which GitHub can't reach. Before you publish, fill in "
            f"CUTLINE_SOURCE in {folder / _WORKFLOW}."
        )
    return 0


def _public_source() -> str:
    """The repository that this installation came from, as pip names it, if it has an address beyond this machine."""
    try:
        origin = json.loads(metadata.distribution("cutline").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return ""
    url, commit = origin.get("url", ""), origin.get("vcs_info", {}).get("commit_id", "")
    if url.startswith("file:"):
        checkout = Path(url2pathname(urlsplit(url).path))
        if not (checkout / ".git").exists():
            return ""
        url, commit = _git(checkout, "remote", "get-url", "origin"), _git(checkout, "merge-base", "HEAD", "@{upstream}")
    elif not commit:
        return ""
    return public_requirement(url, commit)


def public_requirement(url: str, commit: str) -> str:
    """Without any user name or token, as the workflow is a public file."""
    match = re.fullmatch(r"(?:(?:https|ssh)://(?:[^/]*@)?|\w+@)([\w-]+(?:\.[\w-]+)+(?::\d+(?=/))?)[:/]([\w./~-]+)", url)
    return f"git+https://{match[1]}/{match[2]}{f'@{commit}' * bool(commit)}" if match else ""


def _git(checkout: Path, *arguments: str) -> str:
    try:
        return subprocess.run(["git", "-C", checkout, *arguments], capture_output=True, text=True).stdout.strip()
    except FileNotFoundError:
        return ""
