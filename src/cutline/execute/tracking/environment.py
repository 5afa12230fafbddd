"""Hooks on environment variables."""

import os
from types import CodeType
from typing import Any

from cutline.execute.inputs import Input, Unseen
from cutline.execute.jobs import THREAD_VARIABLES, WORKER_VARIABLES
from cutline.execute.tracking import owners
from cutline.execute.tracking.tracker import current

# These are no inputs of a page: each is either fixed, or in every cache key.
_SET_FOR_PAGES = WORKER_VARIABLES | THREAD_VARIABLES
# Functions of known libraries that copy every variable, to hand them on to a process. They use none.
_copiers: set[CodeType] = set()


def install() -> None:
    mapping: Any = type(os.environ)
    get, iterate = mapping.__getitem__, mapping.__iter__

    def watched_get(environment: Any, key: Any) -> Any:
        if (tracker := current()) and isinstance(key, str | bytes):
            name = os.fsdecode(key).upper() if os.name == "nt" else os.fsdecode(key)
            given = Input("variable", name)
            is_new = name not in _SET_FOR_PAGES and not tracker.depends_on(given)  # matplotlib asks for every text
            if is_new and tracker.has_variable_as_given(name) and _asking_code() not in _copiers:
                tracker.depend_on(given)
        return get(environment, key)

    def watched_iterate(environment: Any) -> Any:
        if tracker := current():
            if owners.is_known(owners.asker()) or owners.known_library_is_loading():
                _copiers.add(_asking_code())
            else:
                tracker.cannot_see(Unseen.ENVIRONMENT, "it reads the whole environment")
        return iterate(environment)

    mapping.__getitem__, mapping.__iter__ = watched_get, watched_iterate


def _asking_code() -> CodeType:
    return owners.callers_up_to_asker()[-1].f_code
