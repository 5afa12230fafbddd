"""The state of each input now."""

import os
from collections.abc import Iterable, Set
from pathlib import Path
from typing import NamedTuple

from cutline.cache.store import Cache
from cutline.execute.inputs import Footprint, Input, Signature, Unseen, database_states, signature, state_of
from cutline.execute.remote import Answer, Servers

ENTRY = "what spares reading inputs again"


class _Hashed(NamedTuple):
    signature: Signature
    state: str


class _Shortcuts(NamedTuple):
    answers: dict[Input, Answer]
    databases: dict[str, str]
    installed_files: dict[str, _Hashed]  # a library has hundreds, so they are read again only once they are touched


class InputStates:
    """A file is hashed once, unless it changes, and a server is asked once."""

    def __init__(self, root: Path, servers: Servers, cache: Cache | None) -> None:
        self.servers, self._root, self._cache = servers, root, cache
        self._now: dict[Input, str] = {}
        self._shortcuts = (cache.load(ENTRY, _Shortcuts) if cache else None) or _Shortcuts({}, {}, {})
        self._hashed = dict(self._shortcuts.installed_files)
        database_states.update(self._shortcuts.databases)

    def __getitem__(self, given: Input) -> str:
        if given.is_remote:
            self.ask_servers([given])
            self.servers.wait()
            return self.servers.answers[given].state
        if given not in self._now:
            self._now[given] = self._content(given) if given.kind == "file" else state_of(given, self._root)
        return self._now[given]

    def ask_servers(self, inputs: Iterable[Input]) -> None:
        """Begins to ask about all of these at once."""
        self.servers.ask((given for given in inputs if given.is_remote), self._shortcuts.answers)

    def forget(self) -> None:
        """Call it when the disk may have changed."""
        self._now.clear()

    def learn_from(self, footprint: Footprint) -> None:
        self.servers.answers.update(footprint.answers)
        if not footprint.doubts():  # pip is asked now, beside the other pages, so that the next build needn't start it
            self.ask_servers(given for given in footprint.reads if given.kind == "pip")
        for name, found in footprint.signatures.items():
            if Unseen.CHANGE not in footprint.unseen and (state := footprint.reads.get(Input("file", name))):
                self._hashed[name] = _Hashed(found, state)

    def keep_shortcuts(self, inputs: Set[Input]) -> None:
        """Stores what the next build can use to check these inputs quickly."""
        self.servers.wait()
        known = self._shortcuts.answers | self.servers.answers
        answers = {given: known[given] for given in inputs if given in known} if known else {}
        states = set(self._now.values()) if database_states else set()
        databases = {rows: content for content, rows in database_states.items() if rows in states}  # the newest
        installed = {it.name: self._hashed[it.name] for it in inputs if it.name in self._hashed and _is_installed(it)}
        shortcuts = _Shortcuts(answers, {content: rows for rows, content in databases.items()}, installed)
        if self._cache and shortcuts != self._shortcuts:
            self._cache.store(ENTRY, shortcuts)

    def _content(self, given: Input) -> str:
        found, hashed = signature(os.path.join(self._root, given.name)), self._hashed.get(given.name)
        if hashed is None or hashed.signature != found:
            hashed = self._hashed[given.name] = _Hashed(found, state_of(given, self._root))
        return hashed.state


def _is_installed(given: Input) -> bool:
    return "site-packages" in given.name or "dist-packages" in given.name
