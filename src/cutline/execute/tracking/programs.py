"""Hooks on other programs and on sockets. A few plain commands are understood; any other may do anything."""

import json
import os
import re
import shlex
import shutil
import sys
import sysconfig
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any

from cutline.execute import known
from cutline.execute.inputs import Input, Unseen
from cutline.execute.remote import NOTHING_TO_INSTALL, OWN_PIP
from cutline.execute.tracking import owners
from cutline.execute.tracking.patching import when_imported, wrap_function
from cutline.execute.tracking.requirements import are_installed, is_requirement
from cutline.execute.tracking.tracker import Tracker, current, paused

_WITHOUT_INPUT = re.compile(r"^exec\s*</dev/null;")  # how each `!command` begins, so that no prompt hangs a build
# The options with which each program reads only what it is given, and writes nothing.
_PLAIN_OPTIONS = {
    "cat": r"-[AbeEnstTv]+",
    "head": r"-[nc]|-[nc]?\d+|--(lines|bytes)=\d+",
    "tail": r"-[nc]|-[nc]?\+?\d+|--(lines|bytes)=\d+",
    "wc": r"-[clmw]+",
    "ls": r"-[1Ahl]+",
}
_PIP_UPGRADE = re.compile(r"-q*Uq*|--upgrade")
_PIP_QUIET = re.compile(r"-q+|--quiet|--disable-pip-version-check|--no-cache-dir|--no-input")
_SHELLS = ("sh", "bash", "dash", "zsh")
_ASK_ABOUT_THE_MACHINE = ("uname", "ldconfig", "lscpu", "fc-list")


def install() -> None:
    when_imported("IPython.core.interactiveshell", _watch_shell_commands)
    when_imported("IPython.utils._process_win32", lambda module: wrap_function(module, "_system_body", _without_input))


def note_request(tracker: Tracker, *_: object) -> None:
    with paused():
        tracker.guard.before_request()
    note_network(tracker)


def note_native_start(tracker: Tracker, program: str) -> None:
    """For a start that is seen as a system call. What the program goes on to open is seen that way too."""
    name = os.path.basename(program)
    is_plain = name in (*_PLAIN_OPTIONS, *_SHELLS, *_ASK_ABOUT_THE_MACHINE) or name.startswith(("python", "pip"))
    if not is_plain and os.path.exists(program):
        _on_unknown_program(tracker)


def _on_unknown_program(tracker: Tracker, *_: object) -> None:
    if not _is_library_business():
        tracker.cannot_see(Unseen.FILES, "it starts another program", by_program=True)


def _is_library_business() -> bool:
    return owners.asked_through(known.MAY_START_PROGRAMS) or owners.known_library_is_loading()


def _on_program(tracker: Tracker, _program: object, arguments: Any, folder: Any = None, *_: object) -> None:
    if isinstance(arguments, str):  # as on Windows
        arguments = [quoted or bare for quoted, bare in re.findall(r'"([^"]*)"|(\S+)', arguments)]
    words = [os.fsdecode(word) for word in arguments]
    is_in_folder = isinstance(folder, str | bytes | os.PathLike)
    if len(words) == 3 and os.path.basename(words[0]) in _SHELLS and words[1] == "-c" and not is_in_folder:
        _on_command_line(tracker, words[2])
    elif is_in_folder or _is_library_business() or not _note_plain(tracker, words):
        _on_unknown_program(tracker)


def _on_command_line(tracker: Tracker, line: str | bytes) -> None:
    commands = _pipeline(_WITHOUT_INPUT.sub("", os.fsdecode(line)))
    if not commands or not all(_note_plain(tracker, words) for words in commands):
        _on_unknown_program(tracker)


def _watch_shell_commands(module: ModuleType) -> None:
    """IPython runs `!command` in a fork with a terminal, whose audit events don't give the command."""
    for name in ("system", "getoutput"):
        wrap_function(module, name, _shell_command)


def _shell_command(original: Any, line: str) -> Any:
    if tracker := current():
        _on_command_line(tracker, line)
    with paused():
        return original(line)


def _without_input(follow: Any, process: Any) -> Any:
    """On Windows, IPython would leave a `!command` that asks a question waiting for its answer."""
    process.stdin.close()
    return follow(process)


def _pipeline(line: str) -> list[list[str]]:
    """The words of each command, or nothing if the shell would do more than join them with pipes."""
    if re.search(r"[$`~{*?\n%]", line):
        return []
    lexer = shlex.shlex(line.replace("\\", "/") if os.name == "nt" else line, posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    commands: list[list[str]] = [[]]
    try:
        for word in lexer:
            if word.startswith("#"):
                break
            if word == "|":
                commands.append([])
            elif set(word) <= set(lexer.punctuation_chars):
                return []
            else:
                commands[-1].append(word)
    except ValueError:  # an open quote
        return []
    return commands if all(commands) else []


def _note_plain(tracker: Tracker, words: Sequence[str]) -> bool:
    """Records what the command reads, and says whether that is all there is to it."""
    with paused():
        program = shutil.which(words[0]) if words else None
    if program is None:
        return False
    name, arguments = os.path.basename(program).lower().removesuffix(".exe"), list(words[1:])
    if re.fullmatch(r"pip[\d.]*", name) and arguments[:1] == ["install"]:
        return _note_pip(tracker, [program], arguments[1:])
    if name.startswith("python") and arguments[:3] == ["-m", "pip", "install"]:
        return _note_pip(tracker, [program, "-m", "pip"], arguments[3:])
    if name not in _PLAIN_OPTIONS or os.path.dirname(program) not in ("/bin", "/usr/bin"):
        return False
    options, paths = [], []
    while arguments:
        if (word := arguments.pop(0)).startswith("-"):
            options.append(word)
            if name in ("head", "tail") and word in ("-n", "-c"):
                del arguments[:1]
        else:
            paths.append(word)
    if not all(re.fullmatch(_PLAIN_OPTIONS[name], option) for option in options) or "[" in "".join(paths):
        return False
    if name == "ls":
        _note_listing(tracker, paths or ["."], "".join(options))
    for path in paths if name != "ls" else ():
        tracker.read("file", path)
    return True


def _note_listing(tracker: Tracker, paths: list[str], options: str) -> None:
    for path in paths:
        tracker.read("kind", path)
        entries = [path]
        if os.path.isdir(path):
            names = os.listdir(path)  # which is recorded, as any listing is
            entries = [os.path.join(path, name) for name in names if "A" in options or not name.startswith(".")]
        for entry in entries if "l" in options else ():
            tracker.read("status", entry)


def _note_pip(tracker: Tracker, pip: list[str], arguments: list[str]) -> bool:
    upgrades = any(map(_PIP_UPGRADE.fullmatch, arguments))
    wanted = [word for word in arguments if not _PIP_UPGRADE.fullmatch(word) and not _PIP_QUIET.fullmatch(word)]
    with paused():
        if not wanted or not all(map(is_requirement, wanted)):
            return False
        is_ours = os.path.dirname(pip[0]) in (sysconfig.get_path("scripts"), os.path.dirname(sys.executable))
        if is_ours and not upgrades and are_installed(wanted):
            return True  # and the installed versions are in every cache key
        tracker.guard.before_unseen_writes(by_program=True)
    command = [*([OWN_PIP] if is_ours else pip), "install", *(["--upgrade"] if upgrades else []), *wanted]
    tracker.depend_on(Input("pip", json.dumps(command)), NOTHING_TO_INSTALL)
    return True


def note_network(tracker: Tracker, *_: object) -> None:
    tracker.cannot_see(Unseen.NETWORK, "it uses the network, and not for a plain download")


def _on_connect(tracker: Tracker, _socket: object, address: object) -> None:
    is_between_workers = isinstance(address, str) and owners.asked_through(known.PYTHON.launchers)
    is_to_itself = next(owners.callers()).f_code.co_name.endswith("socketpair")  # as asyncio does on Windows
    if not is_between_workers and not is_to_itself:
        note_request(tracker)


EVENTS: dict[str, Callable[..., None]] = {
    "subprocess.Popen": _on_program,
    "os.posix_spawn": _on_program,
    "os.system": _on_command_line,
    **dict.fromkeys(("os.exec", "os.spawn", "os.forkpty", "os.startfile"), _on_unknown_program),
    **dict.fromkeys(("socket.getaddrinfo", "socket.gethostbyname"), note_network),
    "socket.sendto": note_request,
    "socket.connect": _on_connect,
}
