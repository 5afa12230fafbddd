"""The files that writing a page makes, besides its HTML."""

import hashlib
import json
from base64 import b64encode
from functools import cache
from typing import NamedTuple
from urllib.parse import quote

from cutline.article import Archive, LivePage
from cutline.outputs import IMAGES

BRANCH = "notebooks"  # the folder in the site, which the workflow copies to a branch of that name
_MEDIA_TYPES = {"csv": "text/csv", **{suffix: mime for mime, suffix in IMAGES.items()}}
_LONGEST_PREFIX = 60
_PLAIN_IN_SCRIPT = ' !"$()*+,/:;=?[]`{|}'  # these need no escaping in an address between apostrophes


class NotebookPlace(NamedTuple):
    """Where a page's notebooks are published."""

    name: str
    to_root: str  # from the page to the top of the site
    page_url: str
    site_url: str  # empty when it isn't known, as is the repository
    repo: str
    shows_its_file: bool = False  # the page is a notebook, and hides nothing of it
    solutions_name: str = ""  # where another page has the usual one

    def path(self, solutions: bool, suffix: str = "ipynb") -> str:
        name = (self.solutions_name or f"{self.name}-solutions") if solutions else self.name
        return f"{BRANCH}/{name}.{suffix}"


class NotebookFiles(NamedTuple):
    notebooks: dict[str, str]  # as in a Body, as are the next two
    archives: dict[str, Archive]
    source_links: dict[str, str]
    links: dict[str, str]  # by the names that the box's template knows, in the order of its buttons
    own_links: tuple[tuple[str, str], ...] = ()  # the words and address of those that the author wrote out
    live: LivePage | None = None


NO_NOTEBOOKS = NotebookFiles({}, {}, {}, {})


class PageFiles:
    """With `to_root` None, as for a report, the page must hold its files itself."""

    def __init__(self, to_root: str | None, page_name: str = "index") -> None:
        self._to_root, self._page_name = to_root, page_name
        self.beside: dict[str, bytes] = {}
        self.assets: dict[str, bytes] = {}

    def add(self, name: str, content: bytes) -> str:
        """Publishes a file beside the page, and gives its address."""
        if self._to_root is None:
            suffix = name.rpartition(".")[2]
            if suffix == "js":  # a quarter shorter than Base64
                return f"data:text/javascript;charset=utf-8,{quote(content, safe=_PLAIN_IN_SCRIPT)}"
            return f"data:{_MEDIA_TYPES[suffix]};base64,{b64encode(content).decode()}"
        self.beside[name] = content
        return quote(name)

    def download_name(self, name: str) -> str:
        """The name after the page's own, so that a reader's downloads from two lessons can be told apart."""
        page = self._page_name.removesuffix("/index").replace("/", "-")
        return name if page == "index" else f"{page[-_LONGEST_PREFIX:]}-{name}"

    def add_by_content(self, content: bytes, suffix: str) -> str:
        return self.add(f"output-{hashlib.sha256(content).hexdigest()[:12]}.{suffix}", content)

    def add_script(self, library: str, content: bytes) -> str:
        """Publishes a script that other pages may need too, under a name that changes with it. Gives its address."""
        name = f"{library}-{_version(content)}.js"
        if self._to_root is None:
            return self.add(name, content)
        self.assets[f"assets/{name}"] = content
        return f"{self._to_root}assets/{name}"


def as_script(data: object) -> bytes:
    """A script that hands over the data, as a page opened from disk may load a script and not JSON."""
    return f"document.currentScript.provided={json.dumps(data, separators=(',', ':'), check_circular=False)}".encode()


@cache
def _version(script: bytes) -> str:
    return hashlib.sha256(script).hexdigest()[:10]
