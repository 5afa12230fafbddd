"""The names that this system's disks can hold. Only a name that an author typed, rather than gave a file, can fail."""

import re
import sys

_SYSTEM = sys.platform
_DEVICE = re.compile(r"(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[1-9¹²³]) *(\.|$)", re.I)
_RESERVED_SIGN = re.compile(r'[<>:"\\|?*\0-\x1f]')


def why_refused(path: str) -> str:
    """Why this system can't have a file at this relative path, or "" if it can."""
    for name in path.split("/") if _SYSTEM == "win32" else ():
        if device := _DEVICE.match(name):
            return f'Windows keeps the name "{device[1]}" for a device'
        if sign := _RESERVED_SIGN.search(name):
            return f"Windows allows no {sign[0]!r} in a name"
        if name.endswith((".", " ")):
            return "Windows allows no name to end in a dot or a space"
    return ""


def on_disk(path: str) -> str:
    """The same for any two paths that are one file on this system's usual disks."""
    return path.lower() if _SYSTEM in ("win32", "darwin") else path
