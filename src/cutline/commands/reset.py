"""cutline reset: runs the course's data script on a copy, takes over its files if it succeeds, and builds."""

import filecmp
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from cutline.commands import build
from cutline.errors import CutlineError, Fault, Place
from cutline.execute.data_script import ADDED, ORIGINALS
from cutline.formatting import counted, listing
from cutline.pipeline.cache import Cache
from cutline.pipeline.course import find_course
from cutline.pipeline.replacement import new_backup_folder, replace_files, undo_unfinished
from cutline.pipeline.settings import SETTINGS_FILE
from cutline.pipeline.staging import Stage, staged

_USUAL_SCRIPT = "content/data/reset.py"
_MOST_NAMED = 10


def run(course: Path, seed: int | None = None, timeout: float | None = None, verbose: bool = False) -> int:
    found = find_course(course)
    root, name, cache = found.root, found.settings.reset or _USUAL_SCRIPT, Cache(found.root)
    if not (root / name).is_file():
        remedy = 'Write it, or name yours: reset = "PATH".'
        raise CutlineError(Fault(f"There is no data script {name}.", remedy, Place(SETTINGS_FILE)))
    script = os.path.relpath(root / name, root)
    with cache.locked("reset-lock"), ExitStack() as until_built:
        with cache.locked():
            undo_unfinished(root)
        try:
            with staged(root) as stage:
                _run_script(stage, script, seed)
                # A preview waits until the build below is done, so it is this command that lists the moved values.
                until_built.enter_context(cache.locked())
                _take_over(stage, course)
        except OSError as error:
            cause = f"The data could not be replaced: {error.strerror or error}. The data is as it was."
            remedy = "Check the free space on the disk, and the permissions of the course's files."
            raise CutlineError(Fault(cause, remedy, Place(name))) from None
        return build.run(course, timeout=timeout, verbose=verbose)


def _run_script(stage: Stage, name: str, seed: int | None) -> None:
    code = "from cutline.execute.data_script import main; main()"
    arguments = [] if seed is None else ["--seed", str(seed)]
    command = [sys.executable, "-P", "-c", code, str(stage.root), str(stage.folder), name, *arguments]
    status = None
    try:
        status = subprocess.run(command, cwd=(stage.folder / name).parent, check=False).returncode
    finally:
        if status != 0:
            set_aside = _undo_direct_writes(stage)
    if status:
        ending = f"was killed by signal {-status}" if status < 0 else f"failed with exit status {status}"
        cause = f"The data script {ending}. The data is as it was."
        if set_aside:
            cause += f" What it wrote by absolute path is set aside in {set_aside}."
        raise CutlineError(Fault(cause, "Any message of its own is above.", Place(name)))


def _take_over(stage: Stage, course: Path) -> None:
    root, replacements = stage.root, stage.replacements()
    added = [name for name, _ in replacements if not (root / name).is_file()]
    backup = replace_files(root, replacements)
    stage.apply_to_folders()
    for name in _files_in(stage.folder / ORIGINALS):
        original = stage.folder / ORIGINALS / name
        if not ((root / name).is_file() and filecmp.cmp(original, root / name, shallow=False)):
            _move(original, backup / name)
    if added:
        more = " and more" if len(added) > _MOST_NAMED else ""
        print(f"Restored {listing(added[:_MOST_NAMED])}{more}.")
    if saved := _files_in(backup):
        print(f"Replaced {counted(len(saved), 'file')}. The earlier content is saved as:")
        for name in saved:
            print(f"  {course / backup.relative_to(root) / name}")


def _undo_direct_writes(stage: Stage) -> Path | None:
    """What the script wrote in the course itself may hold an author's edit too, so it is moved rather than removed."""
    aside = new_backup_folder(stage.root)
    originals = _files_in(stage.folder / ORIGINALS)
    for name in [*originals, *_files_in(stage.folder / ADDED)]:
        if (stage.root / name).is_file():
            _move(stage.root / name, aside / name)
    for name in originals:
        _move(stage.folder / ORIGINALS / name, stage.root / name)
    return aside if aside.exists() else None


def _files_in(folder: Path) -> list[Path]:
    return sorted(Path(parent, name).relative_to(folder) for parent, _, names in os.walk(folder) for name in names)


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(source, target)
