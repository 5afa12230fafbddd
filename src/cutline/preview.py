"""A web server on this machine alone that shows the site, reloads it, and lays any faults over it."""

import json
import mimetypes
import threading
import time
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from cutline.errors import CutlineError, Fault

_USUAL_PORT = 8000
_EVENTS = "/.cutline-events"
_SCRIPT = (Path(__file__).parent / "preview.js").read_text("utf-8")
_NOTHING_YET = b'<!doctype html><html lang="en"><title>No site yet</title><main><h1>No site yet</h1></main></html>'


class Preview:
    def __init__(self, site: Path, port: int | None) -> None:
        self.site = site
        self.news = threading.Condition()
        self.state: dict[str, Any] | None = None  # until the first build ends
        try:
            self._server = _Server(self, port) if port is not None else self._on_usual_port()
        except OSError as error:
            raise CutlineError(f"Port {port} can't be used: {error.strerror}. Choose another with --port.") from None
        self.address = f"http://127.0.0.1:{self._server.server_port}/"

    def __enter__(self) -> "Preview":
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def announce(self, faults: list[Fault]) -> None:
        with self.news:
            version = self.state["version"] if faults and self.state else str(time.time_ns())
            self.state = {"version": version, "faults": [str(fault) for fault in faults]}
            self.news.notify_all()

    def _on_usual_port(self) -> "_Server":
        try:
            return _Server(self, _USUAL_PORT)
        except OSError:
            return _Server(self, 0)


class _Server(ThreadingHTTPServer):
    def __init__(self, preview: Preview, port: int) -> None:
        self.preview = preview
        super().__init__(("127.0.0.1", port), _Handler)


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        # Another site can point its own name at this machine, but can't make the browser send ours.
        if self.headers.get("Host", "localhost").partition(":")[0] not in ("127.0.0.1", "localhost"):
            self.send_error(HTTPStatus.FORBIDDEN)
            return
        preview, path = self.server.preview, unquote(urlsplit(self.path).path)
        with preview.news:
            state = preview.news.wait_for(lambda: preview.state)
        try:
            self._stream_news() if path == _EVENTS else self._send_file(path, state["version"] if state else "")
        except ConnectionError:
            return  # the reader moved on

    do_HEAD = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not news."""

    def _send_file(self, path: str, version: str) -> None:
        site, status = self.server.preview.site.resolve(), HTTPStatus.OK
        hidden = any(part.startswith(".") for part in path.replace("\\", "/").split("/")) or "\0" in path
        file = site if hidden else (site / path.lstrip("/")).resolve()
        if not hidden and file.is_relative_to(site) and file.is_dir():
            if not path.endswith("/"):
                self._head(HTTPStatus.FOUND, Location=quote(f"/{path.strip('/')}/"))
                return
            file /= "index.html"
        if not (file.is_relative_to(site) and file.is_file()):
            file, status = site / "404.html", HTTPStatus.NOT_FOUND
        body = file.read_bytes() if file.is_file() else _NOTHING_YET
        kind = (
            {".js": "text/javascript"}.get(file.suffix) or mimetypes.guess_type(file)[0] or "application/octet-stream"
        )
        if kind == "text/html":
            body += f'<script data-version="{version}" data-events="{_EVENTS}">{_SCRIPT}</script>'.encode()
        self._head(
            status, Content_Type=kind + "; charset=utf-8" * kind.startswith("text/"), Content_Length=str(len(body))
        )
        self.wfile.write(body * (self.command == "GET"))

    def _stream_news(self) -> None:
        self._head(HTTPStatus.OK, Content_Type="text/event-stream")
        preview, told = self.server.preview, None
        while self.command == "GET":
            with preview.news:
                if preview.state is told:
                    preview.news.wait(15)  # then repeat it, which is how a closed tab is noticed
                told = preview.state
            self.wfile.write(f"retry: 500\ndata: {json.dumps(told)}\n\n".encode())

    def _head(self, status: HTTPStatus, **headers: str) -> None:
        self.send_response(status)
        for name, value in {"Cache_Control": "no-cache", **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
