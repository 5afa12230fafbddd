"""cutline serve: builds on every save, with warm workers."""

import os
from collections.abc import Iterable
from pathlib import Path

from watchfiles import watch

from cutline.commands.build import build_and_tell
from cutline.commands.console import show_faults
from cutline.errors import CutlineError, faults_of
from cutline.execute.inputs import Input
from cutline.execute.pool import Pool
from cutline.pipeline.course import SOURCE_FOLDERS, find_course
from cutline.pipeline.phases import Outcome
from cutline.preview import Preview


def run(
    course: Path, port: int | None = None, timeout: float | None = None, verbose: bool = False, no_execute: bool = False
) -> int:
    root = find_course(course).root
    with Pool() as pool, Preview(root / "site", port) as preview:
        print(f"Serving at {preview.address} (Ctrl-C stops)", flush=True)
        outcome = Outcome(0, 0, [], [], set(), set())
        try:
            while True:
                folders, fresh = _folders(root, outcome.inputs), True
                # The first turn comes once watching has begun, so its build can miss no edit.
                turns = watch(
                    *folders,
                    watch_filter=None,
                    recursive=False,
                    step=10,
                    rust_timeout=20,
                    yield_on_timeout=True,
                    ignore_permission_denied=True,
                )
                for changes in turns:
                    if fresh or any(_matters(Path(path), root, outcome) for _, path in changes):
                        fresh = False
                        try:
                            outcome = build_and_tell(
                                find_course(root, timeout=timeout, execute=not no_execute),
                                course / "site",
                                pool,
                                verbose,
                            )
                        except (CutlineError, OSError) as error:
                            outcome = outcome._replace(faults=faults_of(error))
                            show_faults(outcome.faults, root)
                        preview.announce(outcome.faults)
                        pool.warm()
                        if _folders(root, outcome.inputs) != folders:
                            break
        except KeyboardInterrupt:
            return 0


def _folders(root: Path, inputs: Iterable[Input]) -> dict[Path, int]:
    """Each folder to watch, with its identity: one that was deleted and made again needs a new watch.

    Watching the whole course would also take in its Python environment and its site.
    """
    folders = {root, *(Path(found) for name in SOURCE_FOLDERS for found, *_ in os.walk(root / name, followlinks=True))}
    for path in _paths(root, inputs):
        folders.add(next(folder for folder in (path, *path.parents) if folder.is_dir()))
    return {folder: folder.stat().st_ino for folder in folders}


def _paths(root: Path, inputs: Iterable[Input]) -> set[Path]:
    return {(root / given.name).resolve() for given in inputs if given.kind not in ("variable", "location", "modules")}


def _matters(path: Path, root: Path, outcome: Outcome) -> bool:
    if (
        path in _paths(root, outcome.written)
        or path.name.startswith(".")
        or path.name.endswith("~")
        or path == root / "site"
    ):
        return False
    if path.suffix in (".py", ".toml") or any(path.is_relative_to(root / name) for name in SOURCE_FOLDERS):
        return True
    return any(read.is_relative_to(path) or read == path.parent for read in _paths(root, outcome.inputs))
