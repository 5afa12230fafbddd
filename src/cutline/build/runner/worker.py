"""A worker process. Every page gets a process to itself, so that no page can affect another.

On Linux the worker loads the libraries once and forks for each page. Elsewhere forking is unsafe or missing, so
it runs one page and ends, and the pool starts another.
"""

import gc
import os
import pickle
import select
import signal
import sys
import threading
import traceback
import warnings
from typing import BinaryIO

from cutline.build.jobs import Job

_FINISHED = 57  # not 0, which a cell's own os._exit(0) would give


def main() -> None:
    jobs, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    gc.disable()  # imports make no garbage worth looking for
    from cutline.build.runner import libraries

    forks = sys.platform == "linux" and os.environ.get("CUTLINE_WORKERS") != "spawn"
    libraries.load(rehearse=forks)
    while True:
        try:
            job: Job = pickle.load(jobs)
        except EOFError:
            return
        libraries.load_for(job)
        gc.freeze()  # or the collector would touch, and so copy, every page of the parent's memory
        if not forks:
            _run(job, jobs, replies, "last")
        if sys.platform != "win32":
            if (child := _fork()) == 0:
                _run(job, jobs, replies, "done")
            if (status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) != _FINISHED:
                _send(replies, "ended", status)


def _fork() -> int:
    assert sys.platform != "win32"
    # The only other threads are the idle pools of OpenBLAS and Arrow, which both prepare for a fork.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        return os.fork()


def _run(job: Job, jobs: BinaryIO, replies: BinaryIO, ending: str) -> None:
    from cutline.build.runner.page import run_page

    status, process, errors = 1, os.getpid(), os.fdopen(os.dup(2), "w")
    try:
        gc.enable()
        threading.Thread(target=_end_with_the_build, args=(jobs,), daemon=True).start()
        computed = run_page(job, lambda step: _send(replies, "step", step) if os.getpid() == process else None)
        if os.getpid() == process:  # a cell may have forked
            _send(replies, ending, computed)
        status = _FINISHED
    except BaseException:
        traceback.print_exc(file=errors)
        errors.flush()
    finally:
        os._exit(status)


def _send(replies: BinaryIO, kind: str, value: object) -> None:
    replies.write(pickle.dumps((kind, value)))
    replies.flush()


def _end_with_the_build(jobs: BinaryIO) -> None:
    """A build that is killed outright can't stop its workers, so a page must notice that its pipe has closed."""
    if sys.platform != "win32":
        pipe = select.poll()
        pipe.register(jobs, select.POLLHUP)
        pipe.poll()
        os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    main()
