"""A formula's tokens, and the tree that its braces and environments make."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias, TypeVar

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.S)
# In the argument of one of these, % is a percent sign and starts no comment.
_VERBATIM = re.compile(r"\\(text(?!style|color)[a-z]*|[mhf]box|emph|tag|label|ref|eqref|href)")


class BadLatex(Exception):
    """The message is the cause, without a full stop."""


class Environment(NamedTuple):
    name: str
    body: "list[Node]"


# A token, a group in braces, or an environment.
Node: TypeAlias = "str | list[Node] | Environment"


def tokenize(latex: str) -> list[str]:
    """Commands and single characters, without comments. All white space becomes a space."""
    tokens: list[str] = []
    in_comment = False
    verbatim_depth = 0
    previous = ""
    for token in _TOKEN.findall(latex):
        if in_comment:
            in_comment = token != "\n"
        elif token == "%" and not verbatim_depth:
            in_comment = True
        elif token.isspace():
            tokens.append(" ")
        else:
            if token == "{" and (verbatim_depth or _VERBATIM.fullmatch(previous)):
                verbatim_depth += 1
            elif token == "}" and verbatim_depth:
                verbatim_depth -= 1
            tokens.append("\\ " if token.rstrip() == "\\" else token)
            previous = token
    return tokens


def parse(tokens: Iterable[str]) -> list[Node]:
    return _parse_until(iter(tokens), "")


def _parse_until(tokens: Iterator[str], closer: str) -> list[Node]:
    nodes: list[Node] = []
    for token in tokens:
        if token == "{":
            nodes.append(_parse_until(tokens, "}"))
        elif token == r"\begin":
            name = _environment_name(tokens)
            nodes.append(Environment(name, _parse_until(tokens, rf"\end{{{name}}}")))
        elif token in ("}", r"\end"):
            found = token if token == "}" else rf"\end{{{_environment_name(tokens)}}}"
            if found != closer:
                raise BadLatex(f'"{found}" comes where "{closer}" should' if closer else f'"{found}" closes nothing')
            return nodes
        else:
            nodes.append(token)
    if closer:
        raise BadLatex(f'A closing "{closer}" is missing')
    return nodes


def _environment_name(tokens: Iterator[str]) -> str:
    if next((token for token in tokens if token != " "), "") != "{":
        raise BadLatex(r"\begin and \end need a name in braces")
    return source(_parse_until(tokens, "}")).strip()


def source(nodes: Iterable[Node], separator: str = "") -> str:
    """The nodes written out again. `separator` follows each command."""
    parts = []
    for node in nodes:
        if isinstance(node, Environment):
            parts.append(rf"\begin{{{node.name}}}{source(node.body, separator)}\end{{{node.name}}}")
        elif isinstance(node, list):
            parts.append(f"{{{source(node, separator)}}}")
        else:
            parts.append(node + separator if is_command(node) else node)
    return "".join(parts)


def is_command(node: Node) -> bool:
    return isinstance(node, str) and node.startswith("\\")


def split(nodes: Iterable[Node], separator: str) -> list[list[Node]]:
    parts: list[list[Node]] = [[]]
    for node in nodes:
        if node == separator:
            parts.append([])
        else:
            parts[-1].append(node)
    return parts


def without_spaces(nodes: Iterable[Node]) -> list[Node]:
    return [node for node in nodes if node != " "]


_Item = TypeVar("_Item")


class Unread(deque[_Item]):
    """The tokens or nodes still to be read."""

    def skip_spaces(self) -> None:
        while self and self[0] == " ":
            self.popleft()

    def accept(self, token: str) -> bool:
        """Takes the token if it comes next."""
        self.skip_spaces()
        if self and self[0] == token:
            self.popleft()
            return True
        return False


class Reader(Unread[Node]):
    """The nodes from which a command takes its arguments."""

    def argument(self, command: str) -> list[Node]:
        self.skip_spaces()
        if not self:
            raise BadLatex(f'"{command}" lacks an argument')
        node = self.popleft()
        return node if isinstance(node, list) else [node]

    def optional(self) -> list[Node] | None:
        """An argument in square brackets."""
        return self.until("]") if self.accept("[") else None

    def until(self, closer: str) -> list[Node]:
        nodes: list[Node] = []
        while self:
            if (node := self.popleft()) == closer:
                return nodes
            nodes.append(node)
        raise BadLatex(f'A closing "{closer}" is missing')

    def rest_of_cell(self) -> list[Node]:
        """All that a switch such as \\large applies to."""
        nodes = []
        open_brackets = 0
        while self and self[0] not in ("&", "\\\\") and (open_brackets or self[0] not in (r"\right", r"\middle")):
            if self[0] == r"\left":
                open_brackets += 1
            elif self[0] == r"\right":
                open_brackets -= 1
            nodes.append(self.popleft())
        return nodes
