"""A program that runs pip with the arguments it is given, and records what pip's report rests on.

That is its settings and its lists of releases, which a later build can check far sooner than pip can start. It writes
the report and the `Footprint` as a pickle.
"""

import io
import os
import pickle
import runpy
import sys
import tempfile
from contextlib import redirect_stdout, suppress
from pathlib import Path
from types import ModuleType

from cutline.execute import known
from cutline.execute.inputs import Input
from cutline.execute.remote import TOP_FOLDER
from cutline.execute.tracking import downloads, files, install_hooks, programs
from cutline.execute.tracking.guard import Guard
from cutline.execute.tracking.patching import when_imported, wrap_function
from cutline.execute.tracking.tracker import Tracker, paused


def main() -> None:
    # Only here, where it installs nothing: what a known library writes to its own folder goes unrecorded.
    known.BY_PACKAGE["pip"] = known.Library(calendar=known.Calendar.UNUSED)
    known.MAY_START_PROGRAMS += ("pip._internal.network.session", "pip._vendor.distro")  # for its User-Agent
    tempfile.gettempdir()  # which tries a write, the first time
    install_hooks()
    when_imported("pip._vendor.requests.sessions", downloads.watch_requests)
    when_imported("pip._internal.utils.filesystem", _ignore_trial_writes)
    tracker = Tracker(Path(TOP_FOLDER), Guard(), code=" ".join(sys.argv))
    for folder in sys.path:  # for what is installed
        tracker.depend_on(Input("listing", os.path.abspath(folder)))
    tracker.start(files.EVENTS | programs.EVENTS)

    sys.argv.append("--no-cache-dir")
    with redirect_stdout(io.StringIO()) as report, suppress(SystemExit):
        runpy.run_module("pip", run_name="__main__")
    sys.stdout.buffer.write(pickle.dumps((report.getvalue(), tracker.finish(""))))


def _ignore_trial_writes(module: ModuleType) -> None:
    """On Windows, pip makes and removes a file to learn whether it may write to a folder."""
    wrap_function(module, "test_writable_dir", paused()(lambda original, folder: original(folder)))


if __name__ == "__main__":
    main()
