"""cutline reset: runs the course's data script, keeps a copy of whatever it replaces, and builds."""

import filecmp
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from cutline.commands import build
from cutline.errors import CutlineError, Fault, Place
from cutline.formatting import counted, listing
from cutline.pipeline.course import SETTINGS_FILE, find_course
from cutline.pipeline.output import MANIFEST

BACKUPS = "data-backups"
_USUAL_SCRIPT = "content/data/reset.py"


def run(course: Path, seed: int | None = None, timeout: float | None = None, verbose: bool = False) -> int:
    root, settings, _, _ = find_course(course)
    name = settings.reset or _USUAL_SCRIPT
    if not (root / name).is_file():
        raise CutlineError(
            Fault(f'There is no data script {name}. Write it, or name yours: reset = "PATH".', at=Place(SETTINGS_FILE))
        )

    # The script is an ordinary program that may write anywhere in the course, so everything is copied first.
    before = _files(root)
    (root / BACKUPS).mkdir(exist_ok=True)
    backup = Path(tempfile.mkdtemp(prefix=time.strftime("%Y-%m-%d-%H%M%S-"), dir=root / BACKUPS))
    for path in before:
        _copy(root / path, backup / path)
    status = None
    try:
        arguments = [] if seed is None else ["--seed", str(seed)]
        status = subprocess.run([sys.executable, root / name, *arguments], cwd=(root / name).parent).returncode
    finally:
        changed = _keep_changed(root, backup, before, put_back=status != 0)
    if status:
        message = f"The data script failed with exit status {status}; its own message is above. The data is as it was."
        raise CutlineError(Fault(message, at=Place(name)))
    if added := sorted(_files(root) - before):
        print(f"Restored {listing(path.as_posix() for path in added[:10])}{' and more' * (len(added) > 10)}.")
    if changed:
        print(f"Replaced {counted(len(changed), 'file')}. The earlier content is saved as:")
        print("".join(f"  {course / backup.relative_to(root) / path}\n" for path in changed), end="")
    return build.run(course, timeout=timeout, verbose=verbose)


def _files(root: Path) -> set[Path]:
    found = set()
    for folder, folders, files in os.walk(root, followlinks=True):
        if MANIFEST in files or "pyvenv.cfg" in files:  # a built site, or a Python environment
            folders.clear()
            continue
        folders[:] = [name for name in folders if not name.startswith(".") and name not in (BACKUPS, "__pycache__")]
        found |= {Path(folder, name).relative_to(root) for name in files if Path(folder, name).is_file()}
    return found


def _keep_changed(root: Path, backup: Path, paths: set[Path], put_back: bool) -> list[Path]:
    """Drops the copies that turned out not to be needed."""
    changed = []
    for path in sorted(paths):
        if not ((root / path).is_file() and filecmp.cmp(root / path, backup / path, shallow=False)):
            # A page that changed meanwhile was saved by its author, not by the script.
            if not put_back or path.suffix == ".md":
                changed.append(path)
                continue
            _copy(backup / path, root / path)
        (backup / path).chmod(0o600)  # Windows won't delete a read-only file
        (backup / path).unlink()
        with suppress(OSError):
            os.removedirs((backup / path).parent)
    return changed


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy2(source, target)
