"""The things that a page can depend on, and their state now. Files count by content, never by size or time."""

import hashlib
import os
import sys
from pathlib import Path
from typing import NamedTuple

# Libraries and Python itself read these without asking os.environ.
_SILENT_VARIABLES = ("TZ", "LANG", "LC_ALL", "LC_TIME", "LC_NUMERIC", "PYTHONPATH", "PYTHONOPTIMIZE", "PYTHONWARNINGS")
_SILENT_PREFIXES = ("PANDAS_", "SKLEARN_", "SCIPY_", "NPY_", "NUMPY_")
ABSENT = "absent"
_software_seen: set[str] = set()


class Input(NamedTuple):
    kind: str  # a key of _PROBES, "variable", or "location" for the course's own absolute path
    name: str  # a path, relative to the course where it can be; or the name of a variable


def digest(*parts: object) -> str:
    hasher = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else repr(part).encode()
        hasher.update(len(data).to_bytes(8) + hashlib.sha256(data).digest())
    return hasher.hexdigest()[:32]


def state_of(given: Input, root: str | Path) -> str:
    if given.kind == "location":
        return digest(str(root))
    if given.kind == "variable":
        return digest(os.environ.get(given.name))  # a digest, as the value may be a secret
    try:
        return _PROBES[given.kind](os.path.join(root, given.name))
    except (OSError, ValueError):
        return ABSENT


def describe_change(given: Input) -> str:
    subjects = {
        "location": "the course's location",
        "variable": f"the environment variable {given.name}",
        "listing": f"the list of files in {given.name}",
        "modules": f"the list of Python modules in {given.name}",
    }
    return f"{subjects.get(given.kind, given.name)} changed"


def bytes_digest(content: bytes) -> str:
    """What `file_digest` gives for a file with this content."""
    return hashlib.sha256(content).hexdigest()[:32]


def file_digest(path: str | Path) -> str:
    hasher = hashlib.sha256()
    with open(path, "rb", buffering=0) as file:
        while block := file.read(1 << 16):  # hashlib.file_digest clears a large buffer for every small file
            hasher.update(block)
    return hasher.hexdigest()[:32]


def folder_digest(folder: Path) -> str:
    found = []
    for parent, folders, files in os.walk(folder, followlinks=True):
        folders[:] = sorted(name for name in folders if name != "__pycache__" and not name.startswith("."))
        for name in sorted(name for name in files if not name.startswith(".")):
            found.append((parent[len(str(folder)) :].replace(os.sep, "/"), name, state_of(Input("file", name), parent)))
    return digest(found)


def software_digest() -> str:
    """Python, Cutline's own code and the version of every installed library.

    A preview that outlives an upgrade runs a mix of old and new code, whose results no later build may reuse. So the
    digest covers every state that this process has seen.
    """
    folders = [folder for folder in sys.path if os.path.isdir(folder)]
    libraries = sorted({name for f in folders for name in os.listdir(f) if name.endswith((".dist-info", ".egg-info"))})
    variables = [
        (n, v) for n, v in sorted(os.environ.items()) if n in _SILENT_VARIABLES or n.startswith(_SILENT_PREFIXES)
    ]
    _software_seen.add(
        digest(sys.version, sys.platform, libraries, variables, folder_digest(Path(__file__).parents[1]))
    )
    return digest(sorted(_software_seen))


def _kind(path: str) -> str:
    return "folder" if os.path.isdir(path) else "file" if os.path.exists(path) else ABSENT


def _content(path: str) -> str:
    return file_digest(path) if os.path.isfile(path) else _kind(path)


def _listing(path: str) -> str:
    with os.scandir(path) as entries:
        return digest(sorted((entry.name, entry.is_dir()) for entry in entries))


def _modules(path: str) -> str:
    def importable(entry: os.DirEntry[str]) -> bool:
        if entry.is_dir():
            return entry.name.isidentifier() and any(name.endswith(".py") for name in os.listdir(entry))
        return entry.name.endswith((".py", ".so", ".pyd"))

    with os.scandir(path) as entries:
        return digest(sorted(entry.name for entry in entries if importable(entry)))


def _size_and_time(path: str) -> str:
    status = os.stat(path)
    return digest(status.st_size, status.st_mtime_ns, status.st_mode)


_PROBES = {"file": _content, "kind": _kind, "listing": _listing, "modules": _modules, "status": _size_and_time}
