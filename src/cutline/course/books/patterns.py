"""What a pattern of files means to each tool. Paths start from the book's folder."""

import os
import posixpath
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from cutline.course.page_files import with_folders
from cutline.errors import CutlineError, Fault
from cutline.file_names import SavedNames, composed
from cutline.read.yaml_text import place_of

Matcher = Callable[[str], bool]
_SIGN_OF_A_GLOB = re.compile(r"[*?\[{(]")
_SPHINX_SIGN = re.compile(r"\*\*|[*?]|\[!?+\]?+[^\]]*\]|.", re.S)


def or_a_folder(matches: Matcher) -> Matcher:
    """Also for each file under a folder that matches."""
    return lambda path: any(map(matches, with_folders(path)))


def shell_matcher(patterns: Iterable[str]) -> Matcher:
    """As in mystmd: * stays in a folder, ** crosses folders, and {a,b} and !(a) are choices."""
    names: set[str] = set()
    globs: list[re.Pattern[str]] = []
    for typed in patterns:
        pattern = composed(posixpath.normpath(typed))
        names.add(pattern)
        if _SIGN_OF_A_GLOB.search(pattern):
            globs += _compiled(pattern, typed)
    return lambda path: (name := composed(path)) in names or any(glob.fullmatch(name) for glob in globs)


def quarto_matcher(patterns: Iterable[str], root: Path, names_match_anywhere: bool = True) -> Matcher:
    """In Quarto a pattern matches in any folder unless it starts with / or ./, and a folder means its files.

    In the list of files to render, a name without wildcards is only that path.
    """
    full = []
    for pattern in patterns:
        if names_match_anywhere or _SIGN_OF_A_GLOB.search(pattern):
            pattern = re.sub(r"^\./+", "/", pattern)
            if pattern.endswith("/") or _is_folder(root, pattern):
                pattern = f"{pattern.rstrip('/')}/**/*"
            if not pattern.startswith("/"):
                pattern = f"**/{pattern}"
        full.append(pattern.lstrip("/"))
    return shell_matcher(full)


def sphinx_matcher(patterns: Iterable[str]) -> Matcher:
    """Sphinx has no {a,b}, and its ** crosses folders even within a name."""
    compiled = []
    for pattern in patterns:
        try:
            compiled.append(re.compile(_SPHINX_SIGN.sub(_as_regex, composed(pattern))))
        except re.error:
            raise _not_a_pattern(pattern) from None
    return lambda path: any(regex.fullmatch(composed(path)) for regex in compiled)


def _as_regex(match: re.Match[str]) -> str:
    sign = match[0]
    if len(sign) > 2:
        start = "^/" if sign[1] == "!" else ""
        return f"[{start}{'-'.join(map(re.escape, sign[1:-1].removeprefix('!').split('-')))}]"
    return {"**": ".*", "*": "[^/]*", "?": "[^/]"}.get(sign) or re.escape(sign)


def _compiled(pattern: str, typed: str) -> list[re.Pattern[str]]:
    from wcmatch import glob  # slow to import, and most books name plain paths

    flags = glob.GLOBSTAR | glob.BRACE | glob.EXTGLOB | glob.DOTGLOB | glob.FORCEUNIX
    try:
        return [re.compile(regex) for regex in glob.translate(pattern, flags=flags)[0]]
    except Exception as error:  # wcmatch has no public class for its limit on braces
        raise _not_a_pattern(typed) from error


def _is_folder(root: Path, pattern: str) -> bool:
    return os.path.isdir(root / SavedNames(root)(pattern.lstrip("/")))


def _not_a_pattern(pattern: str) -> CutlineError:
    remedy = "Write it as in part/* or part/**/*.md."
    return CutlineError(Fault(f'"{pattern}" is not a pattern of files.', remedy, place_of(pattern)))
