"""The program that runs pages: one and then it ends ("spawn"), or each in a fork of itself ("fork")."""

import contextlib
import gc
import os
import pickle
import select
import signal
import socket
import sys
import threading
import traceback
import warnings
from typing import IO, NoReturn

from cutline.execute.jobs import Job, send

_FINISHED = 57  # not 0, which a cell's own os._exit(0) would give


def main() -> None:
    jobs, replies = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    gc.disable()  # imports make no garbage worth looking for
    from cutline.draw.figures import use_page_style
    from cutline.execute import page  # noqa: F401  (loaded while the build is still parsing)

    use_page_style()
    if sys.argv.pop() == "fork":
        os.close(replies)
        _fork_for_each_page(socket.socket(fileno=jobs))
    else:
        with os.fdopen(jobs, "rb") as stream:
            _run(pickle.load(stream), stream, os.fdopen(replies, "wb"))


def _fork_for_each_page(control: socket.socket) -> None:
    """The build sends a socket for each page. A page that dies is followed on it by its exit status."""
    from cutline.execute import libraries

    pages: dict[int, IO[bytes]] = {}

    def report_endings(*_: object) -> None:
        for process in list(pages):
            with contextlib.suppress(OSError, KeyError):  # this handler can interrupt itself
                if (ended := os.waitpid(process, os.WNOHANG))[0]:
                    with pages.pop(process) as stream:
                        if (status := os.waitstatus_to_exitcode(ended[1])) != _FINISHED:
                            send(stream, status)
                    os.killpg(process, signal.SIGKILL)  # whatever its cells left running

    signal.signal(signal.SIGCHLD, report_endings)
    libraries.rehearse_charts()
    while descriptors := socket.recv_fds(control, 1, 1)[1]:
        with os.fdopen(descriptors[0], "rb") as incoming:
            stream = os.fdopen(os.dup(incoming.fileno()), "wb")
            job: Job = pickle.load(incoming)
        libraries.load_for(job)
        gc.freeze()  # or the collector would touch, and so copy, all of the parent's memory
        # The only other threads are the idle pools of OpenBLAS and Arrow, which both prepare for a fork.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            process = os.fork()
        if process == 0:
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            os.setsid()
            control.close()
            for other in pages.values():
                other.close()
            _run(job, stream, stream)
        pages[process] = stream
        report_endings()


def _run(job: Job, from_build: IO[bytes], replies: IO[bytes]) -> NoReturn:
    from cutline.execute.page import run_page

    status, process, errors = 1, os.getpid(), os.fdopen(os.dup(2), "w")

    def reply(message: object) -> None:
        if os.getpid() == process:  # a cell may have forked
            send(replies, message)

    try:
        gc.freeze()
        gc.set_threshold(20_000)  # a chart makes thousands of small objects, and a page is short-lived
        gc.enable()
        threading.Thread(target=_end_with_the_build, args=(from_build,), daemon=True).start()
        reply(run_page(job, lambda step: reply((process, step))))
        status = _FINISHED
    except ConnectionError:
        pass  # the build has gone
    except BaseException:
        traceback.print_exc(file=errors)
        errors.flush()
    finally:
        os._exit(status)


def _end_with_the_build(from_build: IO[bytes]) -> None:
    """A build that is killed outright can't stop its pages, so each must notice that its line has closed."""
    if sys.platform != "win32":
        line = select.poll()
        line.register(from_build, select.POLLHUP)
        line.poll()
        os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    with contextlib.suppress(EOFError, ConnectionError):  # the build has gone
        main()
