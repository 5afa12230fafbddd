"""Inputs that only a server can tell the state of: a download, and whether pip would install anything."""

import hashlib
import json
import os
import pickle
import sys
import threading
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

from cutline.execute.inputs import Footprint, Input, digest, state_of

NOTHING_TO_INSTALL = "nothing to install"
UNREACHABLE = "unreachable"
OWN_PIP = "pip"  # stands in a command for the pip of the Python that runs the pages
TOP_FOLDER = os.path.abspath(os.sep)
_PIP_TRIAL = ("--dry-run", "--quiet", "--disable-pip-version-check", "--report", "-")
_MOST_AT_ONCE = 32
_TIMEOUT_SECONDS = 30
_making_opener = threading.Lock()


class Answer(NamedTuple):
    state: str
    # The rest lets a server say that nothing changed without sending it all again.
    source: str = ""  # a digest of the address that answered, after any redirects
    etag: str = ""
    last_modified: str = ""
    grounds: Footprint | None = None  # all that pip looked at. For pip, the source is a digest of its variables


def download_input(url: str, headers: Mapping[str, str]) -> Input:
    return Input("download", json.dumps([url, headers], sort_keys=True))


def answer_of(final_url: str, headers: Any, body_digest: str) -> Answer:
    from email.utils import parsedate_to_datetime

    modified = headers.get("Last-Modified", "")
    try:
        # A time in whole seconds would miss a second change within the same second.
        is_telling = (
            parsedate_to_datetime(headers.get("Date", "")) - parsedate_to_datetime(modified)
        ).total_seconds() > 1
    except (TypeError, ValueError):
        is_telling = False
    return Answer(body_digest, _source(final_url), headers.get("ETag", ""), modified if is_telling else "")


class Servers:
    """What the servers have said. Each is asked once, so a preview keeps one of these for all its builds."""

    def __init__(self) -> None:
        self.answers: dict[Input, Answer] = {}
        self._pending: dict[Input, list[threading.Thread]] = {}

    def ask(self, inputs: Iterable[Input], earlier: Mapping[Input, Answer]) -> None:
        """Begins to ask about all of these at once."""
        new = [given for given in dict.fromkeys(inputs) if given not in self.answers and given not in self._pending]
        unasked = iter(new)

        def ask_in_turn() -> None:
            for given in unasked:
                self.answers[given] = _ask(given, earlier.get(given))

        # Not an executor, whose threads would keep Ctrl-C waiting for a slow server.
        threads = [threading.Thread(target=ask_in_turn, daemon=True) for _ in new[:_MOST_AT_ONCE]]
        self._pending |= dict.fromkeys(new, threads)
        for thread in threads:
            thread.start()

    def wait(self) -> None:
        while self._pending:
            for thread in self._pending.popitem()[1]:
                thread.join()

    def forget(self) -> None:
        """Call it when a page may have changed what a server says."""
        self.wait()
        self.answers.clear()


def _ask(given: Input, earlier: Answer | None) -> Answer:
    try:
        if given.kind == "pip":
            return _ask_pip(json.loads(given.name), earlier)
        url, headers = json.loads(given.name)
        return _download(url, headers, earlier)
    except (OSError, ValueError):
        return Answer(UNREACHABLE)


def _download(url: str, headers: dict[str, str], earlier: Answer | None) -> Answer:
    from http.client import HTTPException
    from urllib.error import HTTPError
    from urllib.request import Request

    conditions = {}
    if earlier and earlier.etag:
        conditions["If-None-Match"] = earlier.etag
    elif earlier and earlier.last_modified:
        conditions["If-Modified-Since"] = earlier.last_modified
    with _making_opener:
        opener = _opener(url.lower().startswith("https:"))
    try:
        with opener.open(Request(url, headers=headers | conditions), timeout=_TIMEOUT_SECONDS) as response:
            body = hashlib.file_digest(response, "sha256").hexdigest()
            return answer_of(response.url, response.headers, body) if response.status == 200 else Answer(UNREACHABLE)
    except HTTPException:
        return Answer(UNREACHABLE)
    except HTTPError as error:
        error.close()
        if error.code != 304 or not earlier or not conditions:
            raise
        # It speaks of another file if a redirect now leads elsewhere, or if an older file has taken its place.
        is_same_date = not earlier.last_modified or error.headers.get("Last-Modified") in (None, earlier.last_modified)
        return earlier if _source(error.url) == earlier.source and is_same_date else _download(url, headers, None)


def _ask_pip(command: list[str], earlier: Answer | None) -> Answer:
    variables = digest(sorted(variable for variable in os.environ.items() if variable[0].startswith("PIP_")))
    if earlier and earlier.grounds and earlier.source == variables and _still_hold(earlier.grounds):
        return earlier
    report, grounds = _try_pip(command)
    if json.loads(report)["install"]:
        return Answer("would install")
    is_whole = grounds and not grounds.unseen and not grounds.writes
    return Answer(NOTHING_TO_INSTALL, variables, grounds=grounds if is_whole else None)


def _try_pip(command: list[str]) -> tuple[str | bytes, Footprint | None]:
    """pip's report of what it would install, and what it looked at, if that can be seen."""
    import subprocess

    is_own = command[0] == OWN_PIP
    program = [sys.executable, "-P", "-m", "cutline.execute.tracking.pip_trial"] if is_own else command[:1]
    trial = [*program, *command[1:], *_PIP_TRIAL]
    output = subprocess.run(trial, stdin=subprocess.DEVNULL, capture_output=True, check=False, env=os.environ).stdout
    return pickle.loads(output) if is_own and output else (output, None)


def _still_hold(grounds: Footprint) -> bool:
    return all(
        state == (_ask(given, grounds.answers[given]).state if given.is_remote else state_of(given, TOP_FOLDER))
        for given, state in grounds.reads.items()
    )


@cache
def _opener(is_secure: bool) -> Any:
    """Left to itself, urllib would read the certificates again for each download, which takes 20 ms."""
    from ssl import create_default_context
    from urllib.request import HTTPSHandler, build_opener

    return build_opener(HTTPSHandler(context=create_default_context())) if is_secure else build_opener()


def _source(url: str) -> str:
    return digest(url.partition("?")[0])  # a signed address has a new query each time
