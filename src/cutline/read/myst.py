"""Reads MyST Markdown. `directives` and `roles` say what each of those means."""

import json
import re

from markdown_it.token import Token

from cutline.errors import Kind, Place, suggestion
from cutline.page import tree
from cutline.page.tree import Node
from cutline.read import slides
from cutline.read.attributes import ATTRIBUTES, Accepted, Attributes, read_attributes
from cutline.read.cell_options import is_removed_prose, tag_names
from cutline.read.directives import DIRECTIVES
from cutline.read.directives.directive import directive_nodes, read_directive
from cutline.read.inlines import Places
from cutline.read.markdown import Reader, labelled
from cutline.read.roles import role_nodes
from cutline.term import names_a_solution

_DIRECTIVE = re.compile(r"\s*\{\s*(\w[\w:.+-]*)([^{}]*)\}\s*(.*)")
_SUBSTITUTED_NAME = re.compile(r"\{\{\s*([a-zA-Z_][^{}]*?)\s*\}")  # a bare address ends before the last brace
_SHORTHANDS = {"wiki": "https://en.wikipedia.org/wiki/", "doi": "https://doi.org/"}
_BLOCK = Accepted("block")  # one that is no directive takes only a label
_NOTEBOOK_HEADERS = {"jupytext", "kernelspec", "file_format"}


class MystReader(Reader):
    _depth = 0  # of the directives around the text that is being read
    _in_solutions: frozenset[Place] = frozenset()  # the lines of the cells of prose that are tagged as solutions

    def parse(self, text: str, at: Place) -> list[Token]:
        """Leaves out each cell of prose that its `+++` line removes."""
        self.env["has_substitutions"] = self.is_live and bool(self.reading.variables)
        kept = []
        tags: list[str] = []
        for token in super().parse(text, at):
            if token.level == 0 and token.type == "myst_block_break":
                tags = _tags_of_cell(token.content)
            elif token.level == 0 and token.info.strip().startswith(("{code-cell}", "{raw-cell}")):
                tags = []
            if token.level == 0 and token.map and names_a_solution(tags):
                self._in_solutions |= set(map(at.down, range(*token.map)))
            if not (tags and is_removed_prose(tags)):
                kept.append(token)
        return kept

    def content(self, nodes: list[Node]) -> tree.Content:
        for node in tree.walk(nodes) if self._in_solutions else ():
            node.is_solution |= node.at in self._in_solutions
        content = super().content(nodes)
        if self.env.get("has_substitutions"):
            for node in tree.walk([*content.nodes, *content.footnotes.values()]):
                for name in dict.fromkeys(_SUBSTITUTED_NAME.findall(" ".join(_attributes_of(node)))):
                    self._warn_of_unfilled(name, node.at)
        return content

    def single(self, token: Token, place: Places) -> list[Node]:
        at = place(0)
        if token.type == "myst_block_break":
            return slides.start_of_cell(token.content, at, self.reading, ends_at_code=True)
        if token.type == "myst_target":
            return [tree.Anchor(at=at, label=token.content)]
        if token.type not in ("fence", "colon_fence") or not self.is_live:
            return super().single(token, place)
        self.warn_if_unclosed(token, at)
        match = _DIRECTIVE.fullmatch(_with_braces(token))
        if not match and token.type == "fence":
            return super().single(token, place)
        if match and match[1].lower() == "code-cell" and not self._may_hold_cell(token, at):
            remedy = "Keep it outside other blocks, in a page with a kernelspec in its front matter."
            self.reading.fault("Jupyter Book neither runs nor shows this cell, so it is left out.", remedy, at)
            return []
        self._depth += 1
        if match:
            nodes = directive_nodes(read_directive(match[1].lower(), match[2], match[3], token.content, at, self))
        else:
            nodes = self._group(read_attributes(token.info), self.blocks(token.content, at.down(1)), at)
        self._depth -= 1
        return nodes

    def take_markers(self, text: str, open_nodes: list[Node]) -> str:
        first_line, _, rest = text.partition("\n")
        if isinstance(open_nodes[-1], tree.Paragraph) and ATTRIBUTES.fullmatch(first_line.strip()):  # of the next block
            attributes, at = read_attributes(first_line), open_nodes[-1].at
            open_nodes[-2].children += labelled(attributes.id, at, [])
            self.reading.faults += _BLOCK.unused(attributes, at)
            return rest
        return super().take_markers(text, open_nodes)

    def finished(self, node: Node) -> list[Node]:
        match node:
            case tree.Paragraph(children=[tree.Embedded() as embedded]):
                embedded.in_sentence = False
                return [embedded]
        return super().finished(node)

    def leaf(self, token: Token, at: Place) -> list[Node]:
        if token.type == "role":
            return role_nodes(token.meta["name"].lower(), token.meta["content"], at, self)
        if token.type == "substitution":
            if token.meta["cuts_address"]:
                self._warn_of_unfilled(token.meta["name"], at)
            return self._substitution(token.meta["name"], token.meta["source"], token.meta["is_alone"], at)
        if token.type == "image" and (source := str(token.attrs["src"])).startswith("#"):
            return [tree.Embedded(at=at, name=source[1:], in_sentence=True)]
        return super().leaf(token, at)

    def address(self, target: str, at: Place) -> tree.Address:
        scheme, _, rest = target.strip().partition(":")
        return super().address(_SHORTHANDS[scheme] + rest if scheme in _SHORTHANDS and rest else target, at)

    def link(self, link: tree.Hyperlink, is_autolink: bool) -> None:
        """<project:a.md> takes its words from its page, and [](https://a.org) from its address."""
        target = link.address.target
        if is_autolink and target.startswith(("project:", "path:")):
            link.children = []
        elif not link.children and target.startswith(("http:", "https:", "mailto:", "rrid:", "ror:")):
            link.children = [tree.Text(at=link.at, text=target, computed=True)]
        elif target.startswith("#") and (wording := tree.wording_in(tree.plain_text(link.children))):
            link.wording, link.children = wording, []
        elif target.startswith("xref:"):
            cause = f'The reference "{target}" is to another project, and is not followed.'
            self.reading.fault(cause, "Write the page's full address.", link.at, Kind.LINK)
            link.address.target, link.address.kind, link.is_plain = "", "anchor", True
            link.children = link.children or [tree.Text(at=link.at, text=target, computed=True)]

    def _group(self, attributes: Attributes, nodes: list[Node], at: Place) -> list[Node]:
        if self.leaves_out(attributes, at):
            return self.omit(nodes)
        self.reading.faults += _BLOCK.unused(attributes, at)
        nodes = slides.staged(labelled(attributes.id, at, nodes), attributes, at, self.reading)
        return tree.solutions_if_named(nodes, attributes.classes)

    def _may_hold_cell(self, fence: Token, at: Place) -> bool:
        is_at_top = not (self._depth or fence.level or at.cell)
        is_notebook = bool(_NOTEBOOK_HEADERS & self.reading.meta.keys())
        return not self.reading.dialect.cells_need_notebook or (is_notebook and is_at_top)

    def _warn_of_unfilled(self, name: str, at: Place) -> None:
        cause = f'The substitution "{name}" is not filled in inside an address or an attribute, as in Jupyter Book.'
        self.reading.fault(cause, "Type its value there, or make the whole link or tag a substitution.", at)

    def _substitution(self, name: str, typed: str, is_alone: bool, at: Place) -> list[Node]:
        """Braces around anything else are only text, as Jinja is off."""
        variables = self.reading.variables
        if name not in variables:
            remedy = suggestion(name, variables).strip() or "Only a substitution's bare name is filled in."
            self.reading.fault(f'"{typed}" shows as typed.', remedy, at)
            return [tree.Text(at=at, text=typed)]
        value = variables.pop(name)  # so that it can't expand to itself
        text = self.cleaned(str(value).strip())
        nodes = self.blocks(text, at) if is_alone or "\n" in text else self.line(text, at)
        variables[name] = value
        return nodes[0].children if len(nodes) == 1 and isinstance(nodes[0], tree.Paragraph) else nodes


def _attributes_of(node: Node) -> list[str]:
    """Its texts that are not Markdown, and become the attributes of a tag."""
    match node:
        case tree.Address():
            return [node.target]
        case tree.Hyperlink():
            return [node.address.target, node.tooltip]
        case tree.Image():
            return [tree.plain_text(node.description), node.tooltip]
        case tree.Tag():
            return [tree.plain_text(value or ()) for value in node.attributes.values()]
    return []


def _with_braces(fence: Token) -> str:
    """What follows a fence's opening, where `:::tip Title` is taken as `:::{tip} Title`."""
    name, _, argument = fence.info.strip().partition(" ")
    return f"{{{name}}} {argument}" if fence.type == "colon_fence" and name in DIRECTIVES else fence.info


def _tags_of_cell(metadata: str) -> list[str]:
    """Of the prose that a `+++ {"tags": [...]}` line starts."""
    try:
        tags = json.loads(metadata).get("tags")
    except (ValueError, AttributeError):
        tags = metadata
    return tag_names(tags)
