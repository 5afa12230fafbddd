"""A copy of the course for its data script to run in, so that the course changes only if the script succeeds."""

import filecmp
import glob
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from cutline.course.source_folders import BACKUPS, is_made_by_a_tool, is_source_folder
from cutline.errors import CutlineError, Fault
from cutline.execute.inputs import CACHE_FOLDER, signature
from cutline.reset.replacement import Replacement

_MOST_COPIED_BYTES = 1 << 20  # a larger file is a hard link until the script writes to it
_NOT_STAGED = (BACKUPS, CACHE_FOLDER, "__pycache__")


class _Staged(NamedTuple):
    signature: object
    size_and_time: tuple[int, int]
    is_link: bool


class Stage:
    def __init__(self, root: Path, folder: Path) -> None:
        self.root, self.folder = root, folder
        self._files: dict[str, _Staged] = {}
        self._folders: set[str] = set()
        self._mirror("", {root})
        self._links = self._find_links()

    def replacements(self) -> list[Replacement]:
        """What the script changed in the stage, where the course differs."""
        found, present = [], set()
        files, folders = self._walk()
        if swapped := sorted((self._folders & set(files)) | (self._files.keys() & folders)):
            cause = f"The data script swaps a file and a folder at {swapped[0]}, so none of its changes was taken over."
            raise CutlineError(Fault(cause, "Move the old one away, and run the command again."))
        for name in files:
            present.add(name)
            if self._was_written(name) and not _same_content(self.folder / name, self.root / name):
                found.append(Replacement(name, self.folder / name))
        found += [Replacement(name, None) for name in self._files.keys() - present if (self.root / name).is_file()]
        return sorted(found, key=lambda replacement: replacement.name)

    def apply_to_folders(self) -> None:
        """Adds the empty folders that the script made, and drops those that it removed if they are empty now."""
        folders = self._walk()[1]
        for name in sorted(self._folders - folders, reverse=True):
            with suppress(OSError):
                (self.root / name).rmdir()
        for name in sorted(folders - self._folders):
            with suppress(OSError):
                (self.root / name).mkdir(exist_ok=True)

    def apply_to_links(self) -> None:
        """Follows the script where it made, moved or removed a symbolic link, such as one to the latest data."""
        links = self._find_links()
        for name in sorted(self._links.keys() | links.keys()):
            link, target = self.root / name, links.get(name)
            if target != self._links.get(name) and (target or not (self.folder / name).exists()):
                with suppress(OSError):
                    if link.is_symlink():
                        link.unlink()
                    if target:
                        link.symlink_to(target.replace(str(self.folder), str(self.root)), (self.folder / name).is_dir())

    def save_files_changed_meanwhile(self, backup: Path) -> list[str]:
        """Copies out the earlier content of the course's files that changed under the script, and names them."""
        changed = []
        for name, staged in self._files.items():
            copy, file = self.folder / name, self.root / name
            if (file.is_file() and _size_and_time(file) == staged.size_and_time) or (backup / name).exists():
                continue
            if copy.is_file() and not self._was_written(name) and not _same_content(copy, file):
                (backup / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(copy, backup / name)
                changed.append(name)
        return changed

    def _mirror(self, folder: str, ancestors: set[Path]) -> None:
        for source in sorted((self.root / folder).iterdir()):
            name = source.relative_to(self.root).as_posix()
            if source.name in _NOT_STAGED or self._mirror_link(name):
                continue
            if source.is_file():
                self._mirror_file(name)
            elif source.is_dir():
                self._mirror_folder(name, ancestors)

    def _mirror_folder(self, name: str, ancestors: set[Path]) -> None:
        source, target = self.root / name, self.folder / name
        is_loop = source.resolve() in ancestors
        if is_loop or not is_source_folder(source):
            with suppress(OSError):
                target.symlink_to(source, target_is_directory=True)
            # Windows allows few users to make links. A hidden folder may hold data, so there it is copied.
            if target.is_symlink() or is_loop or is_made_by_a_tool(source):
                return
        target.mkdir()
        self._folders.add(name)
        self._mirror(name, ancestors | {source.resolve()})

    def _mirror_link(self, name: str) -> bool:
        """A link within the course stays one, so that it shows what the script writes to its target."""
        source = self.root / name
        if source.is_symlink() and source.exists() and source.parent == source.parent.resolve():
            target = source.parent / os.readlink(source)
            if all(place.is_relative_to(self.root) for place in (target.resolve(), Path(os.path.normpath(target)))):
                with suppress(OSError):
                    (self.folder / name).symlink_to(os.path.relpath(target, source.parent), source.is_dir())
                    return True
        return False

    def _find_links(self) -> dict[str, str]:
        paths = (Path(parent, name) for parent, inner, names in os.walk(self.folder) for name in (*inner, *names))
        return {path.relative_to(self.folder).as_posix(): os.readlink(path) for path in paths if path.is_symlink()}

    def _mirror_file(self, name: str) -> None:
        source, target, is_link = (self.root / name).resolve(), self.folder / name, False
        if source.stat().st_size > _MOST_COPIED_BYTES:
            with suppress(OSError):  # as on a disk without hard links
                os.link(source, target)
                is_link = True
        if not is_link:
            shutil.copy2(source, target)
        self._files[name] = _Staged(signature(target), _size_and_time(target), is_link)

    def _walk(self) -> tuple[list[str], set[str]]:
        files, folders = [], set()
        for parent, inner, names in os.walk(self.folder):
            inner[:] = [name for name in inner if name not in _NOT_STAGED and not Path(parent, name).is_symlink()]
            folders |= {Path(parent, name).relative_to(self.folder).as_posix() for name in inner}
            paths = [Path(parent, name) for name in names if not Path(parent, name).is_symlink()]
            files += [path.relative_to(self.folder).as_posix() for path in paths if path.is_file()]
        return files, folders

    def _was_written(self, name: str) -> bool:
        """By the script, rather than by the author in the meantime."""
        staged, file = self._files.get(name), self.folder / name
        if staged is None:
            return True
        if staged.is_link:  # an author's edit in place shows through the link, but then both have the same content
            return _size_and_time(file) != staged.size_and_time
        return signature(file) != staged.signature


@contextmanager
def staged(root: Path) -> Iterator[Stage]:
    """The stage stands beside the course if it can, so that a relative path out of the course leads where it did."""
    prefix = f".{root.name}.cutline-reset-"
    for parent in (root.parent, root / CACHE_FOLDER):
        for left_by_a_kill in parent.glob(f"{glob.escape(prefix)}*"):
            _remove(left_by_a_kill)
    fits_beside = root.parent != root and root.parent.stat().st_dev == root.stat().st_dev
    parent = root.parent if fits_beside and os.access(root.parent, os.W_OK) else root / CACHE_FOLDER
    folder = Path(tempfile.mkdtemp(prefix=prefix, dir=parent))
    try:
        yield Stage(root, folder)
    finally:
        _remove(folder)


def _size_and_time(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _same_content(first: Path, second: Path) -> bool:
    return second.is_file() and filecmp.cmp(first, second, shallow=False)


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if os.name == "nt" and folder.exists():  # Windows won't delete a read-only file
        for file in folder.rglob("*"):
            with suppress(OSError):
                file.chmod(stat.S_IWRITE)
        shutil.rmtree(folder, ignore_errors=True)
