"""Keeps the record of one page, from what the hooks report."""

import glob
import os
import re
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

from cutline.execute.inputs import Footprint, Input, Signature, Unseen, digest, signature, state_of
from cutline.execute.known import SCRATCH
from cutline.execute.tracking.journal import Journal
from cutline.execute.tracking.owners import is_known, owner_of


class _Thread(threading.local):
    paused = False


_GIVEN_VARIABLES = dict(os.environ)  # as the build has them, before any library adds its own
_thread = _Thread()
_tracker: "Tracker | None" = None


def current() -> "Tracker | None":
    """The tracker to report to, if there is one and the call is not its own."""
    return None if _thread.paused else _tracker


@contextmanager
def paused() -> Iterator[None]:
    before, _thread.paused = _thread.paused, True
    try:
        yield
    finally:
        _thread.paused = before


class Guard(Protocol):
    """Gets the chance to save files before they are changed. It is pickled for the page's own workers."""

    def before_write(self, path: str) -> None:
        """The file or folder is about to be changed, replaced or removed."""

    def before_unseen_writes(self, by_program: bool) -> None:
        """From now on any file may be changed without notice."""


class Tracker:
    """In a process that the page started, it passes each report on to the page's own tracker through a journal."""

    def __init__(self, root: Path, guard: Guard | None = None, journal: Journal | None = None) -> None:
        self.root, self.guard = root, guard
        self._journal = journal
        self._is_worker = journal is not None
        self._reads: dict[Input, str] = {}
        self._incidental: set[Input] = set()  # a library's look at a path, which is moot once the page writes it
        self._written: dict[str, str] = {}  # the kind of input that each path becomes
        self._earlier_writes: set[Input] = set()
        self._unseen: dict[Unseen, str] = {}
        self._signatures: dict[str, Signature] = {}
        self._scratch: set[str] = set()
        self._is_declared = False

    def start(self, handlers: Mapping[str, Callable[..., None]]) -> None:
        """`handlers` has a function for each audit event that matters, which gets the tracker and the arguments."""
        global _tracker
        _tracker = self

        def on_event(event: str, arguments: tuple[Any, ...]) -> None:
            if event in handlers and not _thread.paused:
                handlers[event](self, *arguments)

        sys.addaudithook(on_event)

    def read(self, kind: str, file: Any, incidental: bool = False) -> None:
        if path := self._absolute(file):
            with paused():
                if kind == "tree" and not os.path.isdir(path):
                    kind = "file"
                self._report("_add_read", kind, path, incidental, signature(path) if kind == "file" else None)

    def write(self, kind: str, file: Any) -> None:
        """Call it before the write. `kind` is what must stay as the page leaves it."""
        if path := self._absolute(file):
            with paused():
                if self.guard and (not self._is_scratch(path) or Path(path).is_relative_to(self.root)):
                    self.guard.before_write(path)
                self._report("_add_write", kind, path)

    def link(self, file: Any, target: Any) -> None:
        """Reads in a temporary folder are not recorded, so what a link there leads to counts as read."""
        self.write("kind", file)
        if (path := self._absolute(file)) and self._is_scratch(path):
            self.read("tree", os.path.join(os.path.dirname(path), os.fsdecode(target)))

    def make_scratch(self, file: Any) -> None:
        """A temporary file or folder, which nothing else knows of."""
        if path := self._absolute(file):
            self._scratch.add(path)
            self._report("_add_scratch", path)

    def depend_on(self, given: Input) -> None:
        self._report("_add_input", given)

    def note_text(self, text: str) -> None:
        """Code or output that spells out the course's absolute path holds only while the course is there."""
        if self.root.name in text and self.root.as_posix() in re.sub(r"\\+", "/", text):
            self.depend_on(Input("location", ""))

    def cannot_see(self, what: Unseen, reason: str, by_program: bool = False) -> None:
        if self.guard and what == Unseen.FILES:
            with paused():
                self.guard.before_unseen_writes(by_program)
        if what not in self._unseen:
            self._unseen[what] = reason
            self._report("_add_unseen", what, reason)

    def has_variable_as_given(self, name: str) -> bool:
        """False for a variable that the page set for itself, which is no input."""
        with paused():
            return self._is_worker or os.environ.get(name) == _GIVEN_VARIABLES.get(name)

    def variables_set_by_page(self) -> dict[str, str]:
        with paused():
            return {name: value for name, value in os.environ.items() if _GIVEN_VARIABLES.get(name) != value}

    def journal_for_workers(self) -> Journal:
        with paused():
            self._journal = self._journal or Journal()
        return self._journal

    def become_worker(self) -> None:
        self._is_worker = True

    def declare(self, patterns: Iterable[str]) -> None:
        """Takes the author's word that these are all the files that the page reads unseen."""
        self._is_declared = True
        for pattern in patterns:
            self.depend_on(Input("glob", pattern))

    def has_side_effects(self) -> bool:
        return bool(self._written or self._journal or self._unseen.keys() - {Unseen.CLOCK})

    def still_holds(self, earlier: Footprint) -> bool:
        """Whether all that an earlier run read is as it found it, and all that it wrote as it left it."""
        with paused():
            return all(
                self._state(given) == state for given, state in (*earlier.reads.items(), *earlier.writes.items())
            )

    def adopt(self, earlier: Footprint) -> None:
        """Takes on the record of steps that are restored rather than run."""
        self._reads = earlier.reads | self._reads
        self._earlier_writes |= earlier.writes.keys()
        self._unseen = earlier.unseen | self._unseen

    def footprint(self) -> Footprint:
        """The record so far."""
        with paused():
            self._read_journal()
            unseen, signatures = dict(self._unseen), {}
            for path, before in list(self._signatures.items()):
                if path not in self._written:
                    signatures[self._names(path)[0]] = before
                    if signature(path) != before:
                        unseen[Unseen.CHANGE] = f"{self._names(path)[0]} changed while it ran"
            written = {
                Input("file" if kind == "tree" and not os.path.isdir(path) else kind, self._names(path)[0])
                for path, kind in list(self._written.items())
            }
            writes = {given: state_of(given, self.root) for given in sorted(written | self._earlier_writes)}
            names = {name for path in list(self._written) for name in self._names(path)}
            moot = {given for given in list(self._incidental) if given.name in names}
            reads = {given: state for given, state in list(self._reads.items()) if given not in moot}
            return Footprint(reads, writes, unseen, signatures, self._is_declared)

    def finish(self, text: str) -> Footprint:
        """Ends the record. `text` is the page's code and output."""
        _thread.paused = True
        self.note_text(text)
        footprint = self.footprint()
        if self._journal:
            self._journal.remove()
        return footprint

    def _report(self, method: str, *arguments: object) -> None:
        with paused():
            if self._journal and self._is_worker:
                self._journal.append((method, arguments))
            else:
                self._read_journal()
                getattr(self, method)(*arguments)

    def _read_journal(self) -> None:
        for method, arguments in self._journal.take() if self._journal else ():
            getattr(self, method)(*arguments)

    def _add_read(self, kind: str, path: str, incidental: bool, found: Signature) -> None:
        is_own_work = self._written.get(path) in ("file", "tree") and kind != "listing"
        if is_own_work or self._is_scratch(path) or (kind == "kind" and self.root.is_relative_to(path)):
            return
        if kind == "file" and os.path.isdir(path):
            kind = "kind"
        elif kind == "file":
            self._signatures.setdefault(path, found)
            if os.path.exists(path) and not os.path.isfile(path):
                self._add_unseen(Unseen.FILES, "it reads from a pipe or device")
        for name in self._names(path):
            given = Input("glob", f"{glob.escape(name)}*") if kind == "family" else Input(kind, name)
            if not incidental:
                self._incidental.discard(given)
            elif given not in self._reads:
                self._incidental.add(given)
            self._add_input(given)

    def _add_write(self, kind: str, path: str) -> None:
        if not self._is_scratch(path):
            self._add_read("kind", os.path.dirname(path), True, None)  # the write fails without its folder
            if self._written.get(path, "kind") in ("kind", "append"):
                self._written[path] = kind

    def _add_input(self, given: Input) -> None:
        if given not in self._reads:
            self._reads[given] = self._state(given)

    def _state(self, given: Input) -> str:
        if given.kind == "variable":  # as the build has it, whatever a worker was given
            return digest(_GIVEN_VARIABLES.get(given.name))
        return state_of(given, self.root)

    def _add_scratch(self, path: str) -> None:
        self._scratch.add(path)

    def _add_unseen(self, what: Unseen, reason: str) -> None:
        self._unseen.setdefault(what, reason)

    def _is_scratch(self, path: str) -> bool:
        while (parts := os.path.split(path))[1]:
            if path in self._scratch or parts[1].startswith(SCRATCH):
                return not self.root.is_relative_to(path)
            path = parts[0]
        return False

    def _names(self, path: str) -> list[str]:
        """A path outside the course may have been typed either way, so both must hold when the course moves."""
        if Path(path).is_relative_to(self.root):
            return [Path(path).relative_to(self.root).as_posix()]
        related = Path(path).parts[:2] == self.root.parts[:2]
        return [path, os.path.relpath(path, self.root)] if related else [path]

    def _absolute(self, file: Any) -> str:
        """The path, or nothing where it is no input, as a known library's own files are not."""
        if not isinstance(file, str | bytes | os.PathLike):
            return ""
        typed = os.fsdecode(file)
        if typed.startswith("<") or "\0" in typed:  # "<string>" and the like stand for code without a file
            return ""
        with paused():
            path = os.path.abspath(typed)
            if ".." in typed:  # after a link, ".." is the parent of its target
                folder, name = os.path.split(typed)
                path = os.path.normpath(os.path.join(os.path.realpath(folder), name))
        return "" if is_known(owner_of(path)) else path
