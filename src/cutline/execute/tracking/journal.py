"""A file through which the processes that a page starts tell it what they read and write."""

import contextlib
import os
import pickle
import tempfile
import threading
from typing import Any

_LENGTH_BYTES = 4
_taking = threading.Lock()


class Journal:
    def __init__(self) -> None:
        self._folder = tempfile.mkdtemp(prefix="cutline-")
        self._taken: dict[str, int] = {}

    def append(self, record: object) -> None:
        """Each process has its own file, since appending to a shared one is not atomic on every system."""
        data = pickle.dumps(record)
        with contextlib.suppress(FileNotFoundError), open(os.path.join(self._folder, str(os.getpid())), "ab") as file:
            file.write(len(data).to_bytes(_LENGTH_BYTES) + data)

    def take(self) -> list[Any]:
        """The whole records that have come since the last call."""
        records = []
        with _taking:
            for name in os.listdir(self._folder):
                with open(os.path.join(self._folder, name), "rb") as file:
                    file.seek(self._taken.get(name, 0))
                    while length := int.from_bytes(file.read(_LENGTH_BYTES)):
                        if len(data := file.read(length)) < length:
                            break
                        records.append(pickle.loads(data))
                        self._taken[name] = file.tell()
        return records

    def remove(self) -> None:
        import shutil

        shutil.rmtree(self._folder, ignore_errors=True)
