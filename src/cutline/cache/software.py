"""The software that every result depends on: Python, Cutline, the installed libraries and their settings."""

import os
import sys
from collections.abc import Iterator
from typing import NamedTuple

from cutline.cache.store import Cache
from cutline.execute.inputs import digest, folder_digest, signature

ENTRY = "the digest of Cutline's own files"
# Libraries and Python itself read these without asking os.environ.
_SILENT_VARIABLES = ("TZ", "LANG", "LC_ALL", "LC_TIME", "LC_NUMERIC", "PYTHONPATH", "PYTHONOPTIMIZE", "PYTHONWARNINGS")
_SILENT_PREFIXES: tuple[str, ...] = (
    "PANDAS_",
    "SKLEARN_",
    "SCIPY_",
    "NPY_",
    "NUMPY_",
    "SYMPY_",
    "NETWORKX_",
    "PLOTLY_",
    "MPLCONFIGDIR",
)
_SILENT_PREFIXES += ("NUMBA_", "POLARS_", "ARROW_", "HDF5_", "NETCDF_", "GDAL_", "OGR_", "CPL_", "PROJ_", "SQLITE_")
_SILENT_PREFIXES += ("OMP_", "OPENBLAS_")  # the number of threads changes how sums are rounded
_PACKAGE = os.path.dirname(os.path.dirname(__file__))
_seen: set[str] = set()


class _OwnFiles(NamedTuple):
    signatures: str
    content: str


def installed_libraries() -> list[str]:
    folders = [folder for folder in sys.path if os.path.isdir(folder)]
    return sorted({name for f in folders for name in os.listdir(f) if name.endswith((".dist-info", ".egg-info"))})


def software_digest(cache: Cache) -> str:
    """A preview that outlives an upgrade runs a mix of old and new code, whose results no later build may reuse.

    So the digest covers every state that this process has seen.
    """
    variables = [
        (n, v) for n, v in sorted(os.environ.items()) if n in _SILENT_VARIABLES or n.startswith(_SILENT_PREFIXES)
    ]
    _seen.add(digest(sys.version, sys.platform, installed_libraries(), variables, _own_files_digest(cache)))
    return digest(sorted(_seen))


def _own_files_digest(cache: Cache) -> str:
    """Reading them all would be a sixth of a build with no change, so they are read only once one has been touched."""
    signatures = digest([(path, signature(path)) for path in sorted(_files_in(_PACKAGE))])
    known = cache.load(ENTRY, _OwnFiles)
    if known is None or known.signatures != signatures:
        known = _OwnFiles(signatures, folder_digest(_PACKAGE))
        cache.store(ENTRY, known)
    return known.content


def _files_in(folder: str) -> Iterator[str]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if not entry.is_dir():
                yield entry.path
            elif entry.name != "__pycache__":
                yield from _files_in(entry.path)
