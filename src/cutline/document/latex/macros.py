"""Macros that last from one formula to the next."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cutline.document.latex.syntax import BadLatex, Node, Unread, is_command, parse, tokenize

_MOST_EXPANSIONS = 10_000
_MOST_TOKENS = 200_000


class Macro(NamedTuple):
    body: list[str]
    ends: tuple[str, ...] = ()  # for each parameter, the token that ends it, or "" for an ordinary one
    default: list[str] | None = None  # makes the first parameter optional
    opener: str = ""  # the token before the first parameter, as in \def\pair(#1,#2)
    is_final: bool = False  # \let of a built-in command, which a later definition must not reach


class Macros:
    def __init__(self, bodies: Mapping[str, str]) -> None:
        self._macros = dict(_prelude())
        for name, body in bodies.items():
            count = max(map(int, re.findall(r"(?<!\\)#(\d)", body)), default=0)
            self._macros["\\" + name.removeprefix("\\")] = Macro(tokenize(body), ("",) * count)

    def parse(self, latex: str) -> list[Node]:
        """The formula's tree, with definitions noted and taken out, and macros replaced."""
        return parse(_expand(latex, self._macros))


@cache
def _prelude() -> dict[str, Macro]:
    macros: dict[str, Macro] = {}
    _expand(Path(__file__).with_name("prelude.tex").read_text("utf-8"), macros)
    return macros


def _expand(latex: str, macros: dict[str, Macro]) -> list[str]:
    pending = _Tokens(tokenize(latex))
    expanded: list[str] = []
    expansions = 0
    while pending:
        token = pending.popleft()
        if token in (r"\begin", r"\end"):
            name = pending.argument(token)
            if (as_macro := f"{token}{{{''.join(name)}}}") not in macros:
                expanded += [token, "{", *name, "}"]
                continue
            token = as_macro
        if macro := macros.get(token):
            expansions += 1
            if expansions > _MOST_EXPANSIONS or len(pending) > _MOST_TOKENS:
                raise BadLatex(f'"{token}" is defined in terms of itself')
            if macro.is_final:
                expanded += macro.body
            else:
                pending.extendleft(reversed(_substitute(token, macro, pending)))
        elif is_command(token) and _define(token, pending, macros):
            continue
        else:
            expanded.append(token)
    return expanded


def _substitute(name: str, macro: Macro, pending: "_Tokens") -> list[str]:
    if macro.opener and not pending.accept(macro.opener):
        raise BadLatex(f'"{name}" must be followed by "{macro.opener}"')
    arguments: dict[str, list[str]] = {"#": ["#"]}
    for number, end in enumerate(macro.ends, 1):
        if number == 1 and macro.default is not None:
            arguments["1"] = pending.until("]") if pending.accept("[") else macro.default
        else:
            arguments[str(number)] = pending.until(end) if end else pending.argument(name)
    tokens: list[str] = []
    body = iter(macro.body)
    for token in body:
        if token == "#":
            following = next(body, "")
            tokens += arguments.get(following, [token, following])
        else:
            tokens.append(token)
    return tokens


def _define(command: str, pending: "_Tokens", macros: dict[str, Macro]) -> bool:
    """Reads the definition that the command starts. False if it starts none."""
    match command:
        case r"\newcommand" | r"\renewcommand" | r"\providecommand":
            pending.accept("*")
            name = pending.name(command)
            macro = _latex_macro(command, pending)
            if command != r"\providecommand" or name not in macros:
                macros[name] = macro
        case r"\newenvironment" | r"\renewenvironment":
            name = "".join(pending.argument(command))
            macros[rf"\begin{{{name}}}"] = _latex_macro(command, pending)
            macros[rf"\end{{{name}}}"] = Macro(pending.argument(command))
        case r"\DeclareMathOperator":
            star = ["*"] if pending.accept("*") else []
            name = pending.name(command)
            macros[name] = Macro([r"\operatorname", *star, "{", *pending.argument(command), "}"])
        case r"\def" | r"\gdef":
            name = pending.name(command)
            opener, *parameters = "".join(pending.until("{")).split("#")
            ends = tuple(parameter[1:].strip() for parameter in parameters)
            macros[name] = Macro(pending.until("}"), ends, opener=opener.strip())
        case r"\let":
            name = pending.name(command)
            pending.accept("=")
            meaning = pending.argument(command)
            macros[name] = macros.get("".join(meaning), Macro(meaning, is_final=True))
        case _:
            return False
    return True


def _latex_macro(command: str, pending: "_Tokens") -> Macro:
    count = "".join(pending.until("]")).strip() if pending.accept("[") else "0"
    if not re.fullmatch("[0-9]", count):
        raise BadLatex(f'"{command}" takes a number of arguments from 0 to 9, not "{count}"')
    default = pending.until("]") if pending.accept("[") else None
    return Macro(pending.argument(command), ("",) * int(count), default)


class _Tokens(Unread[str]):
    """Tokens still to be read. They are not yet a tree, as a macro may hold a \\begin without its \\end."""

    def argument(self, command: str) -> list[str]:
        if self.accept("{"):
            return self.until("}")
        if not self or self[0] == "}":
            raise BadLatex(f'"{command}" lacks an argument')
        return [self.popleft()]

    def name(self, command: str) -> str:
        name = "".join(self.argument(command)).strip()
        if not is_command(name):
            raise BadLatex(f'"{command}" needs a name that starts with a backslash, not "{name}"')
        return name

    def until(self, closer: str) -> list[str]:
        tokens: list[str] = []
        depth = 0
        while self:
            token = self.popleft()
            if token == closer and not depth:
                return tokens
            if token == "{":
                depth += 1
            elif token == "}":
                depth -= 1
            tokens.append(token)
        raise BadLatex(f'A closing "{closer}" is missing')
