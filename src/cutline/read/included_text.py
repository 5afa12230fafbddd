"""The text of a Quarto page with all that it includes, to search where the page is not parsed."""

import os
import posixpath
import re
from pathlib import Path

from cutline.decoding import skimmed
from cutline.file_names import SavedNames

_INCLUDE = re.compile(r"""\{\{< *include +\\?["']?([^"'<>\\\n\0]+?)\\?["']? *>\}\}""")  # a notebook escapes quotes
_MOST_BYTES = 5_000_000


def included_path(typed: str, file: str, root: Path) -> str:
    """From the top of the course, for a path that is typed in `file`."""
    return SavedNames(root)(posixpath.normpath(posixpath.join(posixpath.dirname(file), typed).lstrip("/")))


def with_includes(text: str, file: str, root: Path) -> str:
    """`text` is that of `file`. Each path starts from the page's folder, however deep the include."""
    texts, seen = [text], {file}
    for each in texts:  # the list grows as it is read
        for typed in _INCLUDE.findall(each):
            path = included_path(typed, file, root)
            if path not in seen and os.path.isfile(root / path):
                seen.add(path)
                with (root / path).open("rb") as included:
                    texts.append(skimmed(included.read(_MOST_BYTES)))
    return "\n".join(texts)


def refers_to_metadata(name: str, text: str) -> bool:
    """Whether Quarto's Markdown shows the setting, or has a condition on it."""
    return bool(re.search(rf"""(?:< *meta +|-meta *= *)\\?["']?{re.escape(str(name))}(?![\w-])""", text))
