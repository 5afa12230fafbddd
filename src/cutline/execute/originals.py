"""Keeps what each file held before a page of this build first wrote it, so that the pages can be run again."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from cutline.execute.inputs import digest

_MOST_BYTES = 100_000_000
_UNSEEN = "unseen"


class Originals:
    """A `tracking.Guard`. Its folder is also how a preview tells a page's own writes from the author's saves."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def before_write(self, path: str) -> None:
        saved = self._saved(path)
        if saved.exists():
            return
        # Another page may be doing the same, and the first to finish has the content from before either wrote.
        draft = saved.with_suffix(f".{os.getpid()}")
        with suppress(OSError):  # a full disk is the page's own write to report
            draft.mkdir(parents=True)
            if not os.path.lexists(path):
                (draft / "absent").touch()
            elif os.path.isfile(path) and os.path.getsize(path) <= _MOST_BYTES:
                shutil.copyfile(path, draft / "content")
            else:
                (draft / "not kept").touch()
            draft.rename(saved)

    def before_unseen_writes(self, by_program: bool) -> None:
        with suppress(OSError):
            (self._folder / _UNSEEN).mkdir(parents=True, exist_ok=True)

    def was_written(self, path: Path) -> bool:
        return self._saved(str(path)).exists()

    def has_unseen_writer(self) -> bool:
        return (self._folder / _UNSEEN).exists()

    def restore(self, path: str) -> None:
        saved = self._saved(path)
        with suppress(OSError):  # the page that runs next meets the same obstacle, and reports it
            if (saved / "content").exists():
                shutil.copyfile(saved / "content", path)
            elif (saved / "absent").exists() and os.path.isfile(path):
                os.unlink(path)

    def clear(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _saved(self, path: str) -> Path:
        return self._folder / digest(path)
