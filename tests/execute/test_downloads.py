"""A plain GET is an input: it is asked for again in each build, and the page runs only if the body changed."""

import gzip
import hashlib
import io
import json
import os
import subprocess
import sys
import threading
import zipfile
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support import Course, hidden, snapshot

from cutline.execute.inputs import Input
from cutline.execute.jobs import Reuse
from cutline.execute.pool import Pool
from cutline.execute.remote import NOTHING_TO_INSTALL, OWN_PIP, Servers


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.files, self.redirects, self.log = {"/v.csv": b"v\n111\n"}, {}, []
        self.validator = ""
        self.modified = 1_000_000_000
        self.meeting = None


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        server, path = self.server, self.path.partition("?")[0]
        if server.meeting:
            server.meeting.wait(20)
        if path in server.redirects:
            return self.answer(302, b"", {"Location": server.redirects[path]})
        if path not in server.files:
            return self.answer(404, b"", {})
        body = server.files[path]
        validators = {
            "ETag": f'"{hashlib.md5(body).hexdigest()}"',
            "Last-Modified": formatdate(server.modified, usegmt=True),
        }
        headers = {name: value for name, value in validators.items() if name == server.validator}
        if {self.headers["If-None-Match"], self.headers["If-Modified-Since"]} & set(headers.values()):
            return self.answer(304, b"", {})
        if path.endswith("/"):
            headers["Content-Type"] = "text/html"
        if "gzip" in self.headers.get("Accept-Encoding", ""):
            return self.answer(200, gzip.compress(body), headers | {"Content-Encoding": "gzip"})
        return self.answer(200, body, headers)

    def do_POST(self):
        self.server.files["/v.csv"] += b"1\n"
        self.answer(200, b"", {})

    def answer(self, status, body, headers):
        self.server.log.append((self.command, status))
        self.send_response(status)
        for name, value in (headers | {"Transfer-Encoding": "chunked", "Connection": "close"}).items():
            self.send_header(name, value)
        self.end_headers()
        for part in (body[:3], body[3:]):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(part), part) if part else b"")
        self.wfile.write(b"0\r\n\r\n" if status != 304 else b"")

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    with Server() as running:
        threading.Thread(target=running.serve_forever, args=(0.02,), daemon=True).start()
        yield running
        running.shutdown()


def page(code, server):
    return hidden(
        "from urllib.request import *; import requests\n" + code.replace("URL", repr(f"{server.address}/v.csv"))
    )


FETCHERS = {
    "urlopen": "urlopen(URL).read()",
    "lines": "list(urlopen(URL))",
    "text": "import io; io.TextIOWrapper(urlopen(Request(URL, headers={'User-Agent': 'course'}))).read()",
    "urlretrieve": "open(urlretrieve(URL, 'v.csv')[0]).read()",
    "pandas": "import pandas; pandas.read_csv(URL)['v'].sum()",
    "requests": "requests.get(URL, params={'year': 2000 + 24}).text",
    "stream": "list(requests.Session().get(URL, stream=True).iter_lines())",
    "raw": "print(requests.get(URL, stream=True, headers={'Accept-Encoding': None}).raw.read())",
    "worker": "import joblib; joblib.Parallel(2)([joblib.delayed(lambda: urlopen(URL).read())()])",
    "beside native code": "import polars; polars.read_csv(urlopen(URL).read()).item()",
}


@pytest.mark.parametrize("fetcher", FETCHERS)
def test_a_page_runs_only_when_the_body_changes(course, server, fetcher):
    if "native" in fetcher and sys.platform != "linux":
        pytest.skip("only Linux shows what native code reads, so elsewhere such a page always runs")
    assert "111" in course.render(page(FETCHERS[fetcher], server))
    outcome = course.build()
    assert (outcome.ran, outcome.always_run, len(server.log)) == (0, {}, 2)
    server.files["/v.csv"] = b"v\n222\n"
    assert course.build().ran == 1 and "222" in course.text()


@pytest.mark.parametrize("validator", ["ETag", "Last-Modified"])
def test_the_question_is_conditional_and_a_new_date_alone_runs_nothing(course, server, validator):
    server.validator = validator
    course.render(page(FETCHERS["urlopen"], server))
    assert course.build().ran == 0 and server.log[-1] == ("GET", 304)
    server.modified += 100
    assert [course.build().ran, course.build().ran] == [0, 0] and server.log[-1] == ("GET", 304)
    server.files["/v.csv"], server.modified = b"222", server.modified + 100
    assert course.build().ran == 1 and "222" in course.text()


def test_a_date_that_proves_nothing_is_not_relied_on(course, server):
    server.validator, server.modified = "Last-Modified", 4_000_000_000  # so it may change again within that second
    course.render(page(FETCHERS["urlopen"], server))
    server.files["/v.csv"] = b"222"
    assert course.build().ran == 1 and "222" in course.text()


def test_a_redirect_that_moves_to_a_file_of_the_same_date(course, server):
    server.validator, server.files, server.redirects = "Last-Modified", {"/1": b"111", "/2": b"222"}, {"/v.csv": "/1"}
    course.render(page(FETCHERS["urlopen"], server))
    assert course.build().ran == 0
    server.redirects["/v.csv"] = "/2"
    assert course.build().ran == 1 and "222" in course.text()


def test_all_are_asked_at_once(course, server):
    for name in "abcde":
        server.files[f"/{name}"] = b"1"
        course.write(f"content/{name}.md", page(f"urlopen('{server.address}/{name}').read()", server))
    course.build()
    server.meeting = threading.Barrier(5)  # none is answered until all five have come
    assert course.build().ran == 0 and not server.meeting.broken


def test_a_server_that_has_gone_fails_the_page(course, server):
    course.render(page(FETCHERS["pandas"], server))
    server.shutdown()
    server.server_close()
    [fault] = course.attempt().faults
    assert "URLError" in fault.cause and fault.at.file == "content/index.md"


UNKNOWABLE = {
    "header": "requests.get(URL, headers={'X-Api-Key': open('key').read()}).text",
    "password": "requests.get(URL, auth=('me', open('key').read())).text",
    "in the address": "requests.get(URL.replace('//', '//me:' + open('key').read() + '@')).text",
    "query": "urlopen(URL + '?k=' + open('key').read()).read()",
    "short query": "urlopen(URL + '?token=' + open('key').read()[:5]).read()",
    "cookie": "requests.get(URL, cookies={'id': open('key').read()}).text",
    "part": "urlopen(URL).read(2)",
    "missing": "requests.get(URL + 'x').status_code",
    "post": "urlopen(URL, b'').status",
    "head": "requests.head(URL).status_code",
}


def test_credentials_are_not_stored_and_other_requests_always_run(course, server):
    course.write("content/key", "quolmi2x")
    for number, code in enumerate(UNKNOWABLE.values()):
        course.write(f"content/p{number}.md", page(code, server))
    course.build()
    outcome = course.build()
    assert outcome.ran == len(outcome.always_run) == len(UNKNOWABLE)
    assert not any(b"quolm" in content for content in snapshot(course.root / ".cutline").values())


def test_a_post_happens_once_and_before_the_downloads_of_later_pages(course, server):
    course.write("content/k", "1")
    course.write("content/a.md", hidden("import time; time.sleep(0.5); open('k', 'w').write('2');"))
    course.write("content/b.md", page("open('k').read(); urlopen(URL, b'');", server))
    course.write("content/c.md", page("print(len(urlopen(URL).readlines()), 'lines')", server))
    for lines in (3, 4):
        course.build()
        assert course.text("c").endswith(f"{lines} lines") and server.log.count(("POST", 200)) == lines - 2


def test_a_preview_asks_once(course, server):
    text = page(FETCHERS["urlopen"], server)
    course.render(text)
    with Pool(expects_edits=True) as pool:
        previewed = Course(course.root, pool)
        for words in ("One.", "Two.", "Three."):
            previewed.write("content/index.md", f"{words}\n\n{text}")
            assert previewed.build(reuse=Reuse.SNAPSHOTS).ran == 0
    assert len(server.log) == 2


@pytest.mark.slow
def test_pip_starts_only_when_something_that_it_looked_at_has_changed(server, tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    settings = tmp_path / "pip.conf"
    monkeypatch.setenv("PIP_CONFIG_FILE", str(settings))
    monkeypatch.setenv("PIP_INDEX_URL", f"{server.address}/simple")
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", f"{server.address}/simple")
    starts, run = [], subprocess.run
    monkeypatch.setattr(subprocess, "run", lambda *args, **options: starts.append(args) or run(*args, **options))
    upgrade, earlier = Input("pip", json.dumps([OWN_PIP, "install", "--upgrade", "cycler"])), {}

    def ask():
        """The answer, and whether pip was started for it."""
        starts.clear()
        servers = Servers()
        servers.ask([upgrade], earlier)
        servers.wait()
        earlier.update(servers.answers)
        return earlier[upgrade].state, bool(starts)

    def release(version):
        name = f"cycler-{version}-py3-none-any.whl"
        with zipfile.ZipFile(content := io.BytesIO(), "w") as wheel:
            wheel.writestr(
                f"cycler-{version}.dist-info/METADATA", f"Metadata-Version: 2.1\nName: cycler\nVersion: {version}"
            )
            wheel.writestr(f"cycler-{version}.dist-info/WHEEL", "Wheel-Version: 1.0")
        server.files["/simple/cycler/"] += f'<a href="/{name}">{name}</a>'.encode()
        server.files[f"/{name}"] = content.getvalue()

    server.files["/simple/cycler/"] = b"<!DOCTYPE html>"
    release("0.1")
    release("99rc1")
    assert [ask(), ask()] == [(NOTHING_TO_INSTALL, True), (NOTHING_TO_INSTALL, False)]
    first = dict(earlier)
    with monkeypatch.context() as patch:
        patch.setenv("PIP_PRE", "1")
        assert ask() == ("would install", True)
    earlier |= first
    settings.write_text("[install]\npre = true\n")
    assert ask() == ("would install", True)
    settings.unlink()
    earlier |= first
    assert ask() == (NOTHING_TO_INSTALL, False)
    release("99")
    assert ask() == ("would install", True)
