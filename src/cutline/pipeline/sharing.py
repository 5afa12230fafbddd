"""Finds the pages that share a file, which must give what they would if run one by one in the order of the contents."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from cutline.execute.inputs import Footprint, Input, Unseen

_FOLDER = "folder"


class Sharing:
    """Pages are known by their positions in the contents."""

    def __init__(self, footprints: Sequence[Footprint]) -> None:
        self._footprints = footprints
        self._writers: dict[str, list[int]] = defaultdict(list)
        self._written_under: dict[str, set[str]] = defaultdict(set)
        for page, footprint in enumerate(footprints):
            for given, state in footprint.writes.items():
                if (given.kind, state) != ("kind", _FOLDER):  # pages that make the same folder don't clash
                    self._writers[given.name].append(page)
                    for folder in _ancestors(given.name):
                        self._written_under[folder].add(given.name)
        # For each page, the earlier ones that it shares a file with, and those that it may.
        self.earlier: list[set[int]] = [set() for _ in footprints]
        self._tangled: set[int] = set()
        self.needed_appenders: set[int] = set()  # what they add to a file is used, and differs with every run
        if self._writers:
            self._link_pages()

    def writers_of(self, given: Input) -> list[int]:
        """The pages whose writes can change this input, in order."""
        if not self._writers:
            return []
        return sorted({page for name in self._names_within(given) for page in self._writers.get(name, ())})

    def must_follow(self, page: int) -> set[int]:
        """A page that reads files unseen may read any that an earlier page writes."""
        if Unseen.FILES not in self._footprints[page].unseen:
            return self.earlier[page]
        return self.earlier[page] | {other for pages in self._writers.values() for other in pages if other < page}

    def groups(self) -> list[list[int]]:
        """Pages that are connected through shared files. Most are alone."""
        group_of = [[page] for page in range(len(self._footprints))]
        for page, others in enumerate(self.earlier):
            for other in others:
                if group_of[other] is not group_of[page]:
                    smaller, larger = sorted((group_of[other], group_of[page]), key=len)
                    larger += smaller
                    for member in smaller:
                        group_of[member] = larger
        return [sorted(group) for page, group in enumerate(group_of) if group[0] == page]

    def flows_one_way(self, group: list[int]) -> bool:
        """Whether each of its files has one writer, ahead of every reader. Then no page can disturb an earlier one."""
        return self._tangled.isdisjoint(group)

    def _link_pages(self) -> None:
        for page, footprint in enumerate(self._footprints):
            for given in (*footprint.reads, *footprint.writes):
                for writer in self.writers_of(given):
                    is_appended = Input("append", given.name) in self._footprints[writer].writes
                    if given.kind == "append" and is_appended:
                        continue  # the order of a log's lines matters only if some page looks at them
                    if given.kind not in ("append", "kind", "listing", "module") and self._appends_to(writer, given):
                        self.needed_appenders.add(writer)
                    if writer != page:
                        self.earlier[max(page, writer)].add(min(page, writer))
                    if writer > page:
                        self._tangled.add(page)

    def _appends_to(self, page: int, given: Input) -> bool:
        return any(Input("append", name) in self._footprints[page].writes for name in self._names_within(given))

    def _names_within(self, given: Input) -> Iterator[str]:
        if given.kind == "glob":
            pattern = given.name.replace("**/", "*")  # fnmatch's * crosses folders
            yield from (name for name in self._writers if fnmatchcase(name, pattern) or name.startswith(f"{pattern}/"))
        if not given.is_path:
            return
        yield given.name
        if given.kind == "tree":
            yield from self._written_under.get(given.name, ())
        elif given.kind == "module":
            yield from (f"{given.name}.py", f"{given.name}/__init__.py")
        elif given.kind == "listing":
            below = self._written_under.get(given.name, ())
            yield from (name for name in below if (posixpath.dirname(name) or ".") == given.name)
        for folder in _ancestors(given.name):  # as when a page writes a data set in parts
            if any(Input("tree", folder) in self._footprints[page].writes for page in self._writers.get(folder, ())):
                yield folder


def _ancestors(name: str) -> Iterator[str]:
    while (parent := posixpath.dirname(name)) != name:
        yield parent or "."
        name = parent
