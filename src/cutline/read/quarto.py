"""Reads Quarto's Markdown: its cells, inline code, raw blocks and shortcodes."""

import re
import shlex
from copy import copy
from urllib.parse import quote

from markdown_it.common.utils import normalizeReference
from markdown_it.token import Token

from cutline.errors import Place, ignored
from cutline.page import Cell, tree
from cutline.page.tree import Node
from cutline.read import slides
from cutline.read.attributes import Accepted, Attributes, read_attributes, split_attributes
from cutline.read.cell_options import Option, read_cell
from cutline.read.conditions import without_hidden_sections, without_hidden_tags
from cutline.read.front_matter import without_front_matter
from cutline.read.inlines import Places
from cutline.read.markdown import Reader, labelled, require_closed, titled
from cutline.read.page_settings import apply_settings
from cutline.read.pandoc_rules import INLINE_CODE, SHORTCODE
from cutline.read.raw_html import read_html
from cutline.read.yaml_text import dig, load_as_text
from cutline.term import names_a_solution

_CELL = re.compile(r"\{\s*(pyodide-python|[a-zA-Z]\w*)(.*)\}")
_LINE_BLOCK = re.compile(r"(?:\|(?: .*(?<!\|))?(?:\n|$))+")
_COMPUTED_ADDRESS = re.compile(r"(?<=\]\()[^\s()<>`]*`\{python\} [^`<>\n]+`[^\s()<>`]*(?=\))")
_WITHOUT_WORDS = ("pagebreak", "fa", "bi", "iconify")  # an icon only decorates the words beside it
_DIAGRAMS = ("mermaid", "dot")
_HEADING = Accepted("heading", honoured=["visibility"])
_CODE_BLOCK = Accepted(
    "code",
    honoured=("filename", "lst-cap", "shortcodes"),
    without_bearing=("eval", "lst-pos"),  # it is no cell, so it never runs
    ignored=("code-line-numbers", "code-overflow", "code-fold", "code-summary", "code-copy", "startFrom"),
)


class QuartoReader(Reader):
    def parse(self, text: str, at: Place) -> list[Token]:
        tokens = super().parse(text, at)
        for position, token in enumerate(tokens):
            if token.type == "heading_open":  # [Its words] link to it
                words, attributes = split_attributes(tokens[position + 1].content)
                link = {"href": f"#{quote(attributes.id or words)}", "title": ""}
                self.env.setdefault("references", {}).setdefault(normalizeReference(words), link)
            elif token.type == "shortcode" and token.map and self.is_live:
                self._parse_included(token, at.down(token.map[0]))
        return tokens

    def content(self, nodes: list[Node]) -> tree.Content:
        nodes = without_hidden_tags(without_hidden_sections(self.paired(nodes)), self.reading)
        for note in self.footnotes.values():
            note.children = without_hidden_tags(note.children, self.reading)
        return super().content(nodes)

    def single(self, token: Token, place: Places) -> list[Node]:
        at = place(0)
        if token.type == "fence":
            return self._fence(token, place)
        if token.type == "metadata":  # Pandoc takes settings anywhere in a page. Here they hold from where they stand.
            apply_settings(load_as_text(token.content, place(1), "This block of settings"), self.reading, at)
        elif token.type == "shortcode":
            if "tokens" in token.meta:
                return self.build(token.meta["tokens"], token.meta["at"].down)
            return self._shortcode(token.content, at, in_sentence=False)
        elif token.type == "html_block":
            token.content = self._with_variables(token.content, at)
        return super().single(token, place)

    def take_markers(self, text: str, open_nodes: list[Node]) -> str:
        text = super().take_markers(text, open_nodes)
        if not isinstance(open_nodes[-1], tree.Paragraph):
            return text
        if _LINE_BLOCK.fullmatch(text):  # verse or an address, whose line breaks and indents are kept
            lines = [line[2:] for line in text.split("\n")]
            return "\\\n".join("\xa0" * (len(line) - len(line.lstrip())) + line.lstrip() for line in lines)
        if text.startswith("![") and text.endswith("\\"):  # how to keep an image from becoming a figure
            return f"{text} "
        return "" if text == ". . ." else text  # a pause, on a page that has no slides

    def take_attributes(self, heading: tree.Heading, attributes: Attributes) -> bool:
        heading.is_solution = names_a_solution(attributes.classes)
        heading.is_hidden = attributes.values.get("visibility") == "hidden" or self.leaves_out(attributes, heading.at)
        if not heading.is_hidden and not self.reading.knows_slides:
            self.reading.faults += _HEADING.unused(attributes, heading.at)
        return super().take_attributes(heading, attributes)

    def inline(self, text: str, place: Places) -> list[Node]:
        return super().inline(_COMPUTED_ADDRESS.sub(r"<\g<0>>", self._with_variables(text, place(0))), place)

    def leaf(self, token: Token, at: Place) -> list[Node]:
        meta, examples = token.meta, self.env.get("examples", ())
        match token.type:
            case "inline_code":
                return [self._inline_code(meta["language"], meta["code"], at)]
            case "raw":
                return read_html(meta["content"], at, self, is_raw=True) if meta["format"].startswith("html") else []
            case "shortcode":
                return self._shortcode(meta["words"], at, in_sentence=True)
            case "mention" if meta["key"] in examples and not meta["place"]:
                return [tree.Text(at=at, text=str(examples.index(meta["key"]) + 1), computed=True)]
        return super().leaf(token, at)

    def address(self, target: str, at: Place) -> tree.Address:
        target = self._with_variables(target, at)
        if self.is_live:
            target = SHORTCODE.sub(lambda shortcode: self._gives_nothing(shortcode[1], at), target)
        return super().address(target, at)

    def parts(self, text: str, at: Place) -> list[Node]:
        nodes: list[Node] = []
        position = 0
        for code in INLINE_CODE.finditer(text):
            nodes.append(tree.Text(at=at, text=text[position : code.start()]))
            nodes.append(self._inline_code(code["language"], code["code"], at))
            position = code.end()
        return [*nodes, tree.Text(at=at, text=text[position:])]

    def literal(self, text: str, at: Place) -> str:
        return self._with_variables(text, at).replace("{{{<", "{{<").replace(">}}}", ">}}")

    def comment(self, source: str, at: Place) -> None:
        """Quarto runs a cell even inside a comment, and later cells may rely on it."""
        super().comment(source, at)
        if "```{python}" not in source:
            return
        for token in super().parse(source.removeprefix("<!--").removesuffix("-->"), at):
            if token.type == "fence" and token.map and token.info.strip() == "{python}":
                cell = read_cell(token.content, at.down(token.map[0] + 1), self.reading)
                self.steps.append(cell._replace(options=cell.options._replace(output=False, removed=True), texts=()))

    def _fence(self, token: Token, place: Places) -> list[Node]:
        info, at = token.info.strip(), place(0)
        if self.is_live and (cell := _CELL.fullmatch(info)):
            if not require_closed(token, at, self.reading):
                return []
            read = self._cell(cell[1].lower(), cell[2], token.content, at)
            return [self.cell(read._replace(saved=tuple(self.reading.saved_outputs.get(read.at.line, ()))))]
        self.warn_if_unclosed(token, at)
        if info.startswith("{=html"):
            return [tree.HtmlBlock(at=at, children=read_html(self.literal(token.content, at), place(1), self, True))]
        if info.startswith("{="):
            return []
        if "{" not in info or info.startswith("{{"):
            nodes = super().single(token, place)
            if isinstance(nodes[0], tree.CodeBlock):
                nodes[0].marked_lines = slides.marked_lines(None, at, self.reading)
            return nodes
        language, brace, rest = info.partition("{")
        attributes = read_attributes(brace + rest)
        if self.leaves_out(attributes, at):
            return []
        marks = attributes.values.get("code-line-numbers") if self.reading.knows_slides else None
        accepted = _CODE_BLOCK._replace(honoured=(*_CODE_BLOCK.honoured, "code-line-numbers")) if marks else _CODE_BLOCK
        self.reading.faults += accepted.unused(attributes, at)
        values, language = attributes.values, language.strip() or next(iter(attributes.classes), "")
        text = token.content if values.get("shortcodes") == "false" else self.literal(token.content, at)
        marked = slides.marked_lines(marks, at, self.reading)
        code: list[Node] = [tree.CodeBlock(at=at, text=text, language=language, marked_lines=marked)]
        title = self.line(values.get("lst-cap") or values.get("filename", ""), at)
        if title and (attributes.id or "lst-cap" in values):
            code = [tree.Captioned(at=at, kind="listing", label=attributes.id, title=title, children=code)]
        else:
            code = labelled(attributes.id, at, titled(title, code))
        others = attributes._replace(classes=[name for name in attributes.classes if name != language])
        return tree.solutions_if_named(slides.staged(code, others, at, self.reading), attributes.classes)

    def _cell(self, language: str, header: str, content: str, at: Place) -> Cell:
        attributes = read_attributes(header)
        given = {name: value for name, value in attributes.pairs if not name.startswith(("when", "unless"))}
        if self.leaves_out(attributes, at):
            given["include"] = "false"  # as in Quarto, it still runs
        if names_a_solution(attributes.classes):
            given.setdefault("role", "solution")
        options = {name: Option({"F": "false", "T": "true"}.get(value, value), at) for name, value in given.items()}
        if language == "python":
            return read_cell(self.literal(content, at), at.down(1), self.reading, options)
        if language in ("pyodide", "pyodide-python"):
            from cutline.read.pyodide_cells import read_pyodide_cell

            return read_pyodide_cell(self.literal(content, at), at.down(1), self.reading, options)
        # Its options are for another language, so only those that hide it matter, and none is a fault.
        unchecked = copy(self.reading)
        unchecked.faults = []
        cell = read_cell(re.sub(r"(?m)^(//|%%|--)\|", "#|", content), at.down(1), unchecked, options)
        if cell.options.eval and self.reading.executes:
            remedy = "Its source is shown, unless its options hide that. Replace it, or give it eval: false."
            self.reading.fault(f'Only Python is run, and this cell is in "{language}".', remedy, at)
        is_diagram_source = language in _DIAGRAMS and cell.options.echo  # which stands in for its picture
        cannot_run = cell.options.eval and not is_diagram_source
        return cell._replace(language=language, options=cell.options._replace(eval=False, cannot_run=cannot_run))

    def _inline_code(self, language: str, code: str, at: Place) -> Node:
        if language == "python":
            return self.expression(code.strip(), at)
        cause = f'Only Python is run, and this inline code is in "{language}".'
        self.reading.fault(cause, "Its source is shown. Replace it.", at)
        return tree.Code(at=at, text=f"{{{language}}} {code.strip()}")

    def _parse_included(self, token: Token, at: Place) -> None:
        """It is parsed with the page, as a block or a link's address may start in one and end in the other."""
        name, path = _name_and_argument(token.content)
        if name == "include" and path.endswith("live/_knitr.qmd"):  # it only has knitr pass {pyodide} cells on
            token.meta |= {"tokens": [], "at": at}
        elif name == "include" and not path.lower().endswith(".ipynb"):
            # Its path, like any link in it, starts from the page's folder, however deep the include.
            with self.reading.including(path, at._replace(file=self.reading.file), reported_at=at) as (text, file):
                text, token.meta["at"] = without_front_matter(text, Place(file, 1))
                token.meta["tokens"] = self.parse(text, token.meta["at"])

    def _shortcode(self, words: str, at: Place, in_sentence: bool) -> list[Node]:
        name, argument = _name_and_argument(words)
        if not self.is_live:
            return [tree.Text(at=at, text=f"{{{{< {words} >}}}}")]
        if name == "include" and argument.lower().endswith(".ipynb"):
            from cutline.read.notebook import read_included_notebook

            with self.reading.including(argument, at._replace(file=self.reading.file), reported_at=at) as (text, file):
                return self.paired(read_included_notebook(text, file, self)) if text else []
        if name == "embed" and "#" in argument:
            return [tree.Embedded(at=at, name=argument.partition("#")[2], in_sentence=in_sentence)]
        if name == "video":
            options = dict(word.partition("=")[::2] for word in shlex.split(words)[2:])
            player = self.player("video", argument, options.pop("title", ""), at)
            unused = options.keys() - {"width", "height"}  # a player is as wide as the text
            self.reading.faults += [ignored("video option", option, at) for option in sorted(unused)]
            return [player if in_sentence else tree.Paragraph(at=at, children=[player])]
        if name == "kbd":
            keys = tree.Text(at=at, text=argument.rpartition("=")[2] or argument)
            return [tree.Element(at=at, tag="kbd", children=[keys])]
        return [] if name in _WITHOUT_WORDS else [tree.Text(at=at, text=self._gives_nothing(words, at))]

    def _with_variables(self, text: str, at: Place) -> str:
        """Fills in the shortcodes that stand for a text, which Quarto allows even in code, addresses and formulas."""

        def replacement(shortcode: re.Match[str]) -> str:
            name, argument = _name_and_argument(shortcode[1])
            if name == "include" and not argument.lower().endswith(".ipynb"):
                return self.cleaned(self.reading.text_of(argument, at._replace(file=self.reading.file)).rstrip("\n"))
            if name not in ("meta", "var"):
                return shortcode[0]
            variables = self.reading.variables if name == "meta" else self.reading.settings_file("_variables.yml")
            value = dig(variables, *argument.split("."))
            if value is None or isinstance(value, dict | list):
                return self._gives_nothing(shortcode[1], at)
            return self.cleaned(str(value).strip())

        return SHORTCODE.sub(replacement, text) if self.is_live and "{{<" in text else text

    def _gives_nothing(self, words: str, at: Place) -> str:
        self.reading.fault(f'The shortcode "{words}" gives nothing here.', "Replace it with its text.", at)
        return _name_and_argument(words)[1]


def _name_and_argument(shortcode: str) -> tuple[str, str]:
    try:
        name, argument, *_ = *shlex.split(shortcode), "", ""
    except ValueError:
        return shortcode, ""
    return name, argument
