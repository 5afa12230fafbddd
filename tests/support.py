"""Small courses for tests, and ways to build and read them."""

import ctypes
import functools
import html
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import textwrap
import threading
import time
from contextlib import contextmanager, suppress
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil
import pytest

from cutline.course.finding import find_course
from cutline.execute.jobs import Reuse
from cutline.pipeline.phases import build
from cutline.pipeline.progress import Progress
from cutline.term import moment_of

ROOT = Path(__file__).parents[1]
CUTLINE = [sys.executable, "-m", "cutline"]
NOTEBOOK_HEADER = "---\nkernelspec: {name: python3}\n---\n"  # without which Jupyter Book takes no cells from a .md page
ROWS = "label,score\n1,0.9\n0,0.8\n1,0.7\n0,0.4\n1,0.3\n0,0.1\n"
needs_two_cores = pytest.mark.skipif(
    (len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()) < 2, reason="needs two cores"
)


def cell(code, **options):
    lines = "".join(f"#| {name.replace('_', '-')}: {value}\n" for name, value in options.items())
    return f"```{{python}}\n{lines}{textwrap.dedent(code).strip()}\n```\n"


def hidden(code):
    return cell(code, echo="false")


RANKING = hidden('rows = read_table("data/rows.csv")\nr = Ranking(rows["label"], rows["score"])')


def cutline(*arguments, env=None, **options):
    environment = os.environ | {"PYTHONUTF8": "1"} | (env or {})
    command = [*CUTLINE, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=environment, timeout=300, **options)


def probe(name):
    """A function that browser tests run inside the page."""
    return (ROOT / f"tests/browser/probes/{name}.js").read_text("utf-8")


def snapshot(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def text_of(markup):
    markup = re.sub(r"<(script|style|svg)\b.*?</\1>", "", markup, flags=re.S)
    return " ".join(html.unescape(re.sub("<[^>]+>", "", markup)).split())


def body_of(page):
    return re.search(r'<header class="opening">.*?</header>(.*?)(<nav |</main>)', page, re.S)[1].strip()


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def in_a_terminal(*arguments, **options):
    """Starts Cutline where `press_ctrl_c` can reach it. A background job would inherit the ignoring of Ctrl-C."""
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
        options |= {"creationflags": subprocess.CREATE_NO_WINDOW}
    else:
        options |= {"process_group": 0, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    return subprocess.Popen([*CUTLINE, *arguments], text=True, **options)


def press_ctrl_c(process):
    """As a terminal does, it tells every process that shares it."""
    if sys.platform == "win32":
        calls = ["FreeConsole()", f"AttachConsole({process.pid})", "SetConsoleCtrlHandler(None, True)"]
        code = "".join(f"; assert ctypes.windll.kernel32.{call}" for call in (*calls, "GenerateConsoleCtrlEvent(0, 0)"))
        subprocess.run(
            [sys.executable, "-c", f"import ctypes{code}"], check=True, creationflags=subprocess.CREATE_NO_WINDOW
        )
    else:
        os.killpg(process.pid, signal.SIGINT)


@functools.cache
def can_link():
    """Windows allows few users to make symbolic links."""
    with tempfile.TemporaryDirectory() as folder, suppress(OSError if sys.platform == "win32" else ()):
        Path(folder, "link").symlink_to("target")
        return Path(folder, "link").is_symlink()
    return False


def link(path, target):
    """Makes a symbolic link, or skips the test where this user may not."""
    if not can_link():
        pytest.skip("needs the right to make links")
    path.symlink_to(target, (path.parent / target).is_dir())


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def copy_shipped_course(target):
    for name in ("content", "figures", "templates"):
        shutil.copytree(ROOT / name, target / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "cutline.toml", target)
    return target


@contextmanager
def served(folder):
    """The folder on a loopback port. As on GitHub Pages, a missing address gets the nearest 404.html."""

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *arguments):
            pass

        def send_error(self, code, *arguments):
            pages = list(folder.glob(f"{self.path.split('/')[1]}/404.html"))
            self.send_response(code)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(pages[0].read_bytes() if pages else b"")

    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


class Course:
    """Builds in this process with warm workers. Use `cutline(...)` to go through the command line."""

    def __init__(self, root, pool):
        self.root, self.site, self._pool = root, root / "site", pool
        self.write("content/index.md", "Welcome.\n")

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def edit_unseen(self, name, old, new):
        """An edit that keeps the file's size and time."""
        path = self.root / name
        before, content = path.stat(), path.read_bytes()
        assert len(old) == len(new) and old.encode() in content
        path.write_bytes(content.replace(old.encode(), new.encode(), 1))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def attempt(self, out=None, clean=False, verbose=False, reuse=Reuse.RESULTS, now=None, **settings):
        course = find_course(self.root, **settings)
        course = course._replace(now=moment_of(now)) if now else course
        outcome = build(course, out or self.site, self._pool, Progress(verbose), Reuse.NOTHING if clean else reuse)
        assert all(fault.kind for fault in outcome.warnings), "a warning without a kind can't be accepted"
        return outcome

    def build(self, **options):
        outcome = self.attempt(**options)
        assert not outcome.faults, "\n".join(map(str, outcome.faults))
        return outcome

    def html(self, name="index"):
        return (self.site / ("" if name == "index" else name) / "index.html").read_text("utf-8")

    def body(self, name="index"):
        return body_of(self.html(name))

    def render(self, page):
        self.write("content/index.md", page)
        self.build()
        return self.body()

    def text(self, name="index"):
        return text_of(self.body(name))

    def faults(self, page):
        self.write("content/index.md", page)
        return self.attempt().faults

    def clean_copy(self, target):
        """The same source, built in another folder with no cache."""
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(self.root, target, ignore=shutil.ignore_patterns(".cutline", "site"))
        outcome = build(find_course(target), target / "site", self._pool, Progress())
        assert not outcome.faults
        return snapshot(target / "site")


@contextmanager
def previewed(root, *options):
    """`cutline serve` on a free port."""
    with in_a_terminal("serve", root, "--port", "0", *options, stdout=subprocess.PIPE) as server:
        try:
            yield re.search(r"http://\S+", server.stdout.readline())[0], server
        finally:
            server.terminate()
