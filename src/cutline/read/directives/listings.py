"""Directives that list things from the rest of the book."""

from typing import TYPE_CHECKING

from cutline.page import Block, Nodes
from cutline.read.directives.directive import Directive

if TYPE_CHECKING:
    from cutline.read.myst import MystScanner


def bibliography(directive: Directive, scanner: "MystScanner") -> Nodes:
    scope = "course"
    if "all" in directive.options:
        scope = "all"
    elif "docname" in directive.option("filter"):
        scope = "page"
    return (Block("references", directive.at, options={"scope": scope}),)


def subpages(directive: Directive, scanner: "MystScanner") -> Nodes:
    return (Block("subpages", directive.at),)
