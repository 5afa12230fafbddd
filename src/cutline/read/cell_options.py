"""A cell's options: the `#|` lines at its top, a directive's options, and a notebook's tags and metadata."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from cutline.errors import CutlineError, Kind, Place, ignored, suggestion
from cutline.formatting import listing
from cutline.page import Cell, CellOptions, CellText, Dialect, Nodes, Prose
from cutline.page.dialects import Markup
from cutline.read import slides
from cutline.read.attributes import is_hidden_by, side_of
from cutline.read.reading import Reading
from cutline.read.yaml_text import load_as_text, switch
from cutline.term import names_a_solution

# Each switch, with the one word that it takes besides true and false.
_SWITCHES = {
    **dict.fromkeys(("eval", "include", "error", "warning", "public"), ""),
    "echo": "fenced",
    "output": "asis",
    "code-fold": "show",
}
_TEXTS = ("fig-cap", "fig-alt", "tbl-cap", "code-summary")
_TEXTS_OF_BOOKS = ("fig-subcap", "tbl-subcap", "lst-cap")
_ROLES = ("starter", "solution", "check")
NATIVE = (*_SWITCHES, "role", "label", *_TEXTS)
HONOURED = (
    *(*NATIVE, *_TEXTS_OF_BOOKS),
    *("lst-label", "fig-align", "tags", "classes", "results", "output-fold", "hide-output", "slideshow"),
)
# These are for an editor, for paper or for the other tool's own build.
WITHOUT_BEARING = (
    *("cache", "message", "freeze", "daemon", "keep-md", "keep-ipynb", "fig-pos", "fig-env", "fig-scap", "tbl-pos"),
    *("scrolled", "collapsed", "vscode", "colab", "id", "outputId", "trusted", "jupyter", "editable", "deletable"),
    *("execution", "executionInfo", "ExecuteTime", "lines_to_next_cell", "pycharm"),
)
# These would change the other tool's page, so the build names them.
IGNORED = (
    *("fig-width", "fig-height", "fig-link", "fig-dpi", "fig-format", "out-width", "out-height", "class"),
    *("layout", "layout-ncol", "layout-nrow", "layout-align", "layout-valign", "column", "panel", "output-location"),
    *("cap-location", "fig-cap-location", "tbl-cap-location", "tbl-colwidths", "code-line-numbers", "code-overflow"),
    *("linenos", "number-lines", "lineno-start", "emphasize-lines", "filename", "class-source", "class-output"),
)
OTHER_NAMES = {
    **dict.fromkeys(("name", "mystnb.figure.name"), "label"),
    **dict.fromkeys(("caption", "mystnb.figure.caption"), "fig-cap"),
    **dict.fromkeys(("alt", "mystnb.image.alt"), "fig-alt"),
    **dict.fromkeys(("mystnb.image.align", "mystnb.figure.align"), "fig-align"),
    "mystnb.code_prompt_show": "code-summary",
}
_TAGS: dict[str, dict[str, str]] = {
    "remove-cell": {"include": "false"},
    "remove-input": {"echo": "false"},
    "remove-output": {"output": "false"},
    "remove-stdout": {"results": "hide"},
    "remove-stderr": {"warning": "false"},
    "hide-input": {"code-fold": "true"},
    "hide-output": {"output-fold": "true"},
    "hide-cell": {"code-fold": "true", "output-fold": "true"},
    "raises-exception": {"error": "true"},
    "skip-execution": {"eval": "false"},
}
_QUARTOS_TAGS = _TAGS | {
    "hide-cell": {"include": "false"},
    **{
        f"{verb}-{part}": {option: value}
        for verb, value in (("hide", "false"), ("show", "true"))
        for part, option in (("code", "echo"), ("output", "output"), ("warnings", "warning"))
    },
}
_REMOVALS = {"mystnb.remove_code_source": "echo", "mystnb.remove_code_outputs": "output"}
_OPTION_LINE = re.compile(r"# ?\|(.*)")
_HIDES_A_LINE = re.compile(r"#\| *hide_line\s*$")
_QUOTED = r""""(?:\\.|[^\\"])*"|'(?:''|[^'])*'"""
# Captions with values are often not YAML, as in `fig-cap: {{ n }} rows: all`, and a # in one is rarely a comment.
_BARE_TEXT = re.compile(
    rf"""({"|".join(_TEXTS)})\s*:\s+(?![|>][-+]?\s*$|(?:{_QUOTED})\s*(?:#.*)?$)(?P<text>.+)""", re.S
)


class Option(NamedTuple):
    value: Any
    at: Place


def options_of_tags(tags: object, dialect: Dialect = Dialect.MYST) -> dict[str, str]:
    """Where two tags disagree, the one that hides wins."""
    meanings = _QUARTOS_TAGS if dialect.hide_tags_remove else _TAGS
    names = sorted(tag_names(tags), key=lambda tag: not tag.startswith("show"))
    return {name: value for tag in names for name, value in meanings.get(tag, {}).items()}


def is_removed_prose(tags: object) -> bool:
    """Whether its tags remove a cell that is not code, and so has nothing but its input."""
    return bool({"include", "echo"} & options_of_tags(tags).keys())


def options_of_metadata(metadata: Mapping[str, Any], at: Place) -> dict[str, Option]:
    """Those in a notebook's cell. Editors keep much else there, which says nothing about the page."""
    known = (*HONOURED, *IGNORED, *OTHER_NAMES, "mystnb", "render")
    return {name: Option(value, at) for name, value in metadata.items() if name in known and value is not None}


def read_cell(
    content: str,
    at: Place,
    reading: Reading,
    given: Mapping[str, Option] = {},
    split: Callable[[str, Place, Reading], Nodes] = lambda text, at, _: (Prose(text, at),),
) -> Cell:
    """`at` is the cell's first line. `given` has options from outside its text. `split` finds a caption's values."""
    lines = content.split("\n")
    top = 0
    while top < len(lines) and (_OPTION_LINE.match(lines[top]) or not lines[top].strip()):
        top += 1
    for number, line in enumerate(lines[top:], top):
        if (match := _OPTION_LINE.match(line)) and match[1].partition(":")[0].strip() in NATIVE:
            reading.fault("This option comes after code, so it has no effect.", "Move it to the top.", at.down(number))
        elif "#|" in line and _HIDES_A_LINE.search(line):
            remedy = "Move the line to a cell of its own, with #| echo: false."
            reading.fault("This line is not hidden, as hide_line belongs to an extension.", remedy, at.down(number))

    typed = [*given.items(), *_typed_options(lines[:top], at, reading).items()]
    if reading.dialect.markup is not Markup.GITHUB:
        typed = [each for name, option in typed for each in _by_our_names(name, option)]
    options = {name: option for name, option in typed if _is_honoured(name, option, reading)}
    values = reading.cell_defaults | {name: option.value for name, option in options.items()}
    tags = [tag for name, option in typed if name == "tags" for tag in tag_names(option.value)]
    _check_tags(tags, at, reading)
    by_tags = options_of_tags(tags, reading.dialect)
    values |= {name: value for name, value in by_tags.items() if value != "true" or name not in options}
    if "role" not in options and any(_says_solution(name, option.value) for name, option in typed):
        values["role"] = "solution"
    texts = []
    for name in (*_TEXTS, *_TEXTS_OF_BOOKS):
        if values.get(name):
            place = options[name].at if name in options else at
            one_for_each_output = values[name] if isinstance(values[name], list) else [values[name]]
            texts += [CellText(name, split(str(text).strip(), place, reading)) for text in one_for_each_output]
    source = "\n".join(lines[top:]).rstrip()
    chosen = _cell_options(values, reading.dialect)._replace(
        slide_type=slides.cell_type(values.get("slideshow"), reading)
    )
    marks = options.get("code-line-numbers", Option(None, at))
    chosen = chosen._replace(marked_lines=slides.marked_lines(marks.value, marks.at, reading))
    slides.name_as_ignored(tag_names(values.get("classes")), slides.CLASSES, at, reading)
    return Cell(source, at.down(top), chosen, tuple(texts), (), reading.language)


def tag_names(tags: object) -> list[str]:
    """From a list or a text, and even from one tag that was typed as two, such as "hide-input, hide-output"."""
    typed = " ".join(map(str, tags)) if isinstance(tags, list | tuple) else str(tags or "")
    return re.findall(r"[^\W_][\w-]*", typed.replace("_", "-").lower())


def _says_solution(name: str, value: object) -> bool:
    """By a tag or a class, or by a slip such as `role: soluton` or `solution: true`, which is reported too."""
    if name in (*_TEXTS, *_TEXTS_OF_BOOKS, "label", "lst-label", "filename", *WITHOUT_BEARING):
        return False
    return names_a_solution([name] if switch(value) else tag_names(value))


def _check_tags(tags: list[str], at: Place, reading: Reading) -> None:
    """Tags are free text, but what a misspelt one was meant to remove is about to be published."""
    for tag in dict.fromkeys(tags):
        if tag.startswith("remove") and tag not in _TAGS:
            remedy = f"The tags that remove are {listing([name for name in _TAGS if name.startswith('remove')])}."
            reading.fault(f'The tag "{tag}" removes nothing.', remedy, at, Kind.MISSPELT)


def _by_our_names(name: str, option: Option) -> Iterator[tuple[str, Option]]:
    """MyST-NB nests its options under one name, and knitr writes fig.cap for fig-cap."""
    value = option.value
    if name in ("mystnb", "render"):
        name = "mystnb"
        if isinstance(value, str):  # from lines that start with a colon
            value = load_as_text(value, option.at, "This option")
    if name.startswith("mystnb") and isinstance(value, Mapping):
        for key, inner in value.items():
            yield from _by_our_names(f"{name}.{key}", Option(inner, getattr(key, "at", option.at)))
    elif name in _REMOVALS:
        if switch(value):
            yield _REMOVALS[name], option._replace(value="false")
    elif name == "mystnb.code_prompt_show":
        yield OTHER_NAMES[name], option._replace(value=str(value).replace("{type}", "code"))
    else:
        yield OTHER_NAMES.get(name, name if name.startswith("mystnb") else name.replace(".", "-")), option


def _is_honoured(name: str, option: Option, reading: Reading) -> bool:
    value, is_native = str(option.value).lower(), reading.dialect.markup is Markup.GITHUB
    if name in _SWITCHES and switch(value) is None and (not value or value != _SWITCHES[name]):
        # An error in every dialect: to guess could show what the author meant to hide.
        reading.fatal(f'"{name}" is true or false, not "{option.value}".', "", option.at)
    elif name == "role" and value not in _ROLES:
        reading.fault(f'"role" is {listing(_ROLES, "or")}, not "{option.value}".', "", option.at)
    elif name in (NATIVE if is_native else HONOURED) or (name == "code-line-numbers" and reading.knows_slides):
        return True
    elif not is_native and name not in WITHOUT_BEARING:
        reading.faults.append(ignored("cell option", name, option.at, (*HONOURED, *OTHER_NAMES, *IGNORED)))
    elif is_native and name not in ("cache", "message"):
        remedy = suggestion(name, NATIVE).strip() or f"The options are {listing(NATIVE)}."
        if name in ("fig-width", "fig-height"):
            remedy = "Size the figure in the code, with figsize=(6, 4)."
        reading.fault(f'There is no cell option "{name}".', remedy, option.at)
    return False


def _cell_options(values: Mapping[str, Any], dialect: Dialect) -> CellOptions:
    def is_on(name: str, default: bool) -> bool:
        return switch(values.get(name, default)) is not False

    classes = re.findall(r"[\w:-]+", str(values.get("classes", "")))
    is_included = is_on("include", True) and not is_hidden_by(classes)
    may_be_embedded = dialect.embeds_removed_cells and bool(values.get("label"))
    code_fold = ""
    if is_on("code-fold", False):
        code_fold = "open" if values["code-fold"] == "show" else "closed"
    return CellOptions(
        eval=is_on("eval", True),
        echo=is_on("echo", True) and is_included,
        output=is_on("output", True) and (is_included or may_be_embedded),
        error=is_on("error", False),
        code_fold=code_fold,
        output_fold="closed" if is_on("output-fold", False) or is_on("hide-output", False) else "",
        role=str(values.get("role", "")).lower(),
        is_public=is_on("public", False),
        label=str(values.get("label") or ""),
        prints_markdown="asis" in (values.get("output"), values.get("results")),
        removed=not is_included,
        shows_printed=is_on("stdout", True) and values.get("results") != "hide",
        shows_warnings=switch(values.get("warning", False)) is True,
        align=side_of(values.get("fig-align")),
        makes_tabs="panel-tabset" in classes,
        listing_label=str(values.get("lst-label") or ""),
    )


def _typed_options(lines: list[str], at: Place, reading: Reading) -> dict[str, Option]:
    """Each option is read by itself, so that one slip can't show a cell that another option hides."""
    entries: list[tuple[list[str], Place]] = []
    for number, line in enumerate(lines):
        match = _OPTION_LINE.match(line)
        text = match[1].removeprefix(" ") if match else ""
        if entries and text.startswith((" ", "- ")) and not re.match(rf" ({'|'.join(_SWITCHES)}):", text):
            entries[-1][0].append(text)
        elif text.strip():
            entries.append(([text.strip()], at.down(number)))
    options = {}
    for texts, place in entries:
        bare = (
            _BARE_TEXT.fullmatch(" ".join(map(str.strip, texts)))
            if not texts[0].endswith((":", "|", ">", "-"))
            else None
        )
        if bare and (reading.dialect.markup is Markup.GITHUB or not bare["text"].startswith("[")):
            options[bare[1]] = Option(re.sub(r"\s+# .*", "", bare["text"]), place)
            continue
        try:
            entry = load_as_text(re.sub(r"^([\w-]+):(?=\S)", r"\1: ", "\n".join(texts)), place, "This option")
        except CutlineError as error:
            reading.faults += error.faults
            continue
        if isinstance(entry, dict):
            options |= {str(name): Option(value, place) for name, value in entry.items()}
        elif entry is not None:
            reading.fault("This line is not an option.", "Write one as in #| echo: false.", place)
    return options
