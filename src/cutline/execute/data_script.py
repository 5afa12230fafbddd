"""The program that runs a course's data script in a staged copy of the course, for `cutline reset`."""

import mimetypes
import os
import shutil
import sys
import traceback
import types
from pathlib import Path

from cutline.execute.tracking import Tracker, track
from cutline.execute.tracking.tracker import Guard

# In the stage: the earlier content of files that the script writes in the course itself, and a mark for each new one.
ORIGINALS, ADDED = ".cutline/originals", ".cutline/added"


class CopyOnWrite(Guard):
    """Large files in the stage are hard links to the course's own, so each is copied before the script changes it."""

    def __init__(self, root: Path, stage: Path) -> None:
        self._root, self._stage = root, stage
        self._copied_all: set[bool] = set()

    def before_write(self, path: str) -> None:
        target = Path(os.path.realpath(path))
        if target.is_relative_to(self._stage):
            for file in target.rglob("*") if target.is_dir() else [target]:
                _unshare(file)
        elif target.is_relative_to(self._root) and not target.is_dir():
            self._save_original(target)

    def before_unseen_writes(self, by_program: bool) -> None:
        """A library for tables writes no film, but a program such as ffmpeg may."""
        if by_program not in self._copied_all:
            for folder, _, names in os.walk(self._stage):
                for name in names:
                    if by_program or not (mimetypes.guess_type(name)[0] or "").startswith(("video/", "audio/")):
                        _unshare(Path(folder, name))
            self._copied_all.add(by_program)

    def _save_original(self, file: Path) -> None:
        """The script names the course by its absolute path, so it writes past the stage."""
        name = file.relative_to(self._root)
        saved, absent = self._stage / ORIGINALS / name, self._stage / ADDED / name
        if any(part.startswith(".") for part in name.parts) or saved.exists() or absent.exists():
            return
        (saved if file.exists() else absent).parent.mkdir(parents=True, exist_ok=True)
        if file.exists():
            _unshare(self._stage / name)
            _copy_whole(file, saved)
        else:
            absent.touch()


def _unshare(file: Path) -> None:
    if file.is_file() and not file.is_symlink() and file.stat().st_nlink > 1:
        _copy_whole(file, file)


def _copy_whole(source: Path, target: Path) -> None:
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        shutil.copy2(source, draft)
        os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def main() -> None:
    root, stage, name, *arguments = sys.argv[1:]
    script = Path(stage, name)
    sys.argv = [str(script), *arguments]
    sys.path.insert(0, str(script.parent))
    sys.modules["__main__"] = module = types.ModuleType("__main__")
    module.__file__ = str(script)
    track(Tracker(Path(stage), CopyOnWrite(Path(root), Path(stage))))
    try:
        exec(compile(script.read_bytes(), os.path.join(root, name), "exec"), vars(module))
    except Exception as error:
        frames = traceback.TracebackException.from_exception(error)
        own = os.path.dirname(__file__)
        frames.stack[:] = [frame for frame in frames.stack if not frame.filename.startswith(own)]
        sys.exit("".join(frames.format()).replace(stage, root).rstrip())
    except KeyboardInterrupt:
        sys.exit(130)
