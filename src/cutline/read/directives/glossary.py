"""A glossary, in Markdown's form or in Sphinx's, where a definition is only indented under its terms."""

import re
from textwrap import dedent
from typing import TYPE_CHECKING

from cutline.page import Block, Node, Nodes
from cutline.read.directives.boxes import block
from cutline.read.directives.directive import Directive

if TYPE_CHECKING:
    from cutline.read.myst import MystScanner

_MARKDOWN_DEFINITION = re.compile(r"^ {0,3}[:~][ \t]", re.M)
_ENTRY = re.compile(r"(?P<terms>(?:\S.*\n)+)(?P<definition>(?:[ \t].*\n|\n)*)")


def glossary(directive: Directive, scanner: "MystScanner") -> Nodes:
    if _MARKDOWN_DEFINITION.search(directive.body):
        return (block("glossary", directive, scanner),)
    text = dedent(directive.body) + "\n"
    parts: list[Node] = []
    line, position = 0, 0
    for entry in _ENTRY.finditer(text):
        line, position = line + text.count("\n", position, entry.start()), entry.start()
        at, terms = directive.body_at.down(line), entry["terms"].splitlines()
        for down, term in enumerate(terms):
            if not term.startswith((".. ", "%")):  # a comment
                words = term.partition(" : ")[0]  # what follows is its place in Sphinx's index
                parts.append(Block("glossary term", at, title=scanner.nested_line(words, at.down(down))))
        if entry["definition"].strip() and not terms[-1].startswith(".. "):
            body = scanner.nested(dedent(entry["definition"]), at.down(len(terms)))
            parts.append(Block("glossary definition", at, body=body))
    return (Block("glossary", directive.at, directive.label, body=tuple(parts), options={"form": "entries"}),)
