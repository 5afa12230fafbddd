"""Hooks on urllib and requests. A plain GET is an input, which the next build can ask for again."""

import functools
import hashlib
import os
import re
from collections.abc import Callable, Iterator, Mapping
from types import ModuleType
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from cutline.execute.inputs import Unseen
from cutline.execute.remote import answer_of, download_input
from cutline.execute.tracking.patching import when_imported
from cutline.execute.tracking.tracker import Tracker, current, paused

_KEPT_HEADERS = {"user-agent", "accept", "accept-language", "referer", "content-type"}
_TRANSPORT_HEADERS = {"host", "connection", "accept-encoding", "cache-control"}
_SECRET_NAME = re.compile(r"key|token|secret|pass|pwd|auth|sig|credential|session|appid", re.I)
# From these lengths, a word that the page's code doesn't spell out may be a secret.
_LONG_IN_QUERY, _LONG_IN_PATH, _LONG_VARIABLE = 6, 20, 8


def install() -> None:
    when_imported("urllib.request", _watch_urllib)
    when_imported("requests.sessions", watch_requests)


class _Download:
    """Follows one response as the page reads it."""

    def __init__(self, tracker: Tracker, url: str, sent: Mapping[str, str], final_url: str, received: Any) -> None:
        kept = {name.lower(): value for name, value in sent.items() if name.lower() in _KEPT_HEADERS}
        self._tracker, self._input = tracker, download_input(url, kept)
        self._answer = functools.partial(answer_of, final_url, received)
        self._body, self._has_ended = hashlib.sha256(), False
        tracker.begin_download()

    def add(self, data: bytes | memoryview) -> None:
        self._body.update(data)

    def end(self) -> None:
        if not self._has_ended:
            self._has_ended = True
            self._tracker.end_download(self._input, self._answer(self._body.hexdigest()))


def _fetch(tracker: Tracker, send: Callable[[], Any]) -> Any:
    try:
        with paused():
            return send()
    except Exception:
        tracker.cannot_see(Unseen.NETWORK, "a download failed")
        raise


def _can_be_asked_again(tracker: Tracker, url: str, sent: Mapping[str, str], status: int) -> bool:
    if status != 200:
        tracker.cannot_see(Unseen.NETWORK, f"a download was answered with status {status}")
    elif {name.lower() for name in sent} - _KEPT_HEADERS - _TRANSPORT_HEADERS or _may_hold_a_secret(url, tracker.code):
        tracker.cannot_see(Unseen.NETWORK, "a download may carry credentials, which are never stored")
    else:
        return True
    return False


def _may_hold_a_secret(url: str, code: str) -> bool:
    parts = urlsplit(url)
    query = parse_qsl(parts.query, keep_blank_values=True)
    if "@" in parts.netloc or any(_SECRET_NAME.search(name) for name, _ in query):
        return True
    words = re.findall(rf"[^\W_]{{{_LONG_IN_QUERY},}}", " ".join(value or name for name, value in query))
    words += re.findall(rf"[^\W_]{{{_LONG_IN_PATH},}}", unquote(parts.path))
    with paused():
        words += [
            value for value in os.environ.values() if len(value) >= _LONG_VARIABLE and value in unquote(parts.path)
        ]
    return any(word not in code for word in words)


def _is_download(method: str, url: str, body: object) -> bool:
    return method == "GET" and body is None and url.lower().startswith(("http://", "https://"))


def _watch_urllib(module: ModuleType) -> None:
    open_url = module.OpenerDirector.open

    @functools.wraps(open_url)
    def watched_open(opener: Any, fullurl: Any, data: Any = None, *args: Any, **options: Any) -> Any:
        request = module.Request(fullurl) if isinstance(fullurl, str) else fullurl
        send, url = functools.partial(open_url, opener, request, data, *args, **options), request.full_url
        if not (tracker := current()) or not _is_download(
            request.get_method(), url, request.data if data is None else data
        ):
            return send()
        response = _fetch(tracker, send)
        sent = dict(request.header_items())  # now with those that the opener added
        if _can_be_asked_again(tracker, url, sent, response.status):
            _follow_reading(response, _Download(tracker, url, sent, response.url, response.headers))
        return response

    module.OpenerDirector.open = watched_open
    # It looks through the whole environment for proxies, which change the way to a file and not the file.
    for name in ("getproxies", "getproxies_environment"):
        setattr(module, name, paused()(getattr(module, name)))


def _follow_reading(response: Any, download: _Download) -> None:
    is_reading = False  # the methods call one another

    def read(original: Callable[..., Any], *args: Any, **options: Any) -> Any:
        nonlocal is_reading
        if is_reading:
            return original(*args, **options)
        is_reading = True
        try:
            result = original(*args, **options)
        finally:
            is_reading = False
        download.add(memoryview(args[0]).cast("B")[:result] if isinstance(result, int) else result)
        if not response.closed and (response.isclosed() or response.length == 0):
            download.end()
        return result

    if hasattr(response, "isclosed"):  # or else it is no HTTP response, and the download never counts as whole
        for name in ("read", "read1", "readinto", "readline"):
            setattr(response, name, functools.partial(read, getattr(response, name)))


def watch_requests(module: ModuleType) -> None:
    send_request = module.Session.send

    @functools.wraps(send_request)
    def watched_send(session: Any, request: Any, **options: Any) -> Any:
        send = functools.partial(send_request, session, request, **options)
        if not (tracker := current()) or not _is_download(request.method, request.url, request.body):
            return send()
        response = _fetch(tracker, send)
        if _can_be_asked_again(tracker, request.url, request.headers, response.status_code):
            download = _Download(tracker, request.url, request.headers, response.url, response.headers)
            if options.get("stream"):
                _follow_stream(response.raw, download)
            else:
                download.add(response.content)
                download.end()
        return response

    module.Session.send = watched_send


def _follow_stream(raw: Any, download: _Download) -> None:
    """Everything in requests reads through `stream`, and a page may call `read` itself."""
    stream, read, is_streaming = raw.stream, raw.read, False

    def watched_stream(*args: Any, **options: Any) -> Iterator[bytes]:
        nonlocal is_streaming
        is_streaming = True
        for block in stream(*args, **options):
            download.add(block)
            yield block
        download.end()

    def watched_read(*args: Any, **options: Any) -> Any:
        block = read(*args, **options)
        if not is_streaming:
            download.add(block or b"")
            if raw.isclosed():
                download.end()
        return block

    raw.stream, raw.read = watched_stream, watched_read
