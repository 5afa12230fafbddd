"""The metadata of a notebook's cell, as the options that every format shares."""

from collections.abc import Mapping
from typing import Any

from cutline.errors import CutlineError, Place
from cutline.read.book_settings import dig
from cutline.read.yaml_text import load_as_text, switch

_SHARED = ("tags", "label", "echo", "output", "eval", "include", "error", "code-fold", "fig-cap", "fig-alt", "tbl-cap")


def myst_cell_options(metadata: Any) -> dict[str, Any]:
    """Editors keep much else there, which says nothing about the page."""
    if not isinstance(metadata, Mapping):
        return {}
    rendering = metadata.get("mystnb") or metadata.get("render")
    if isinstance(rendering, str):  # from lines that start with a colon
        try:
            rendering = load_as_text(rendering, Place(), "")
        except CutlineError:
            rendering = None
    options = {
        "label": dig(rendering, "figure", "name") or metadata.get("name"),
        "fig-cap": dig(rendering, "figure", "caption") or metadata.get("caption"),
        "fig-alt": dig(rendering, "image", "alt") or metadata.get("alt"),
        "code-summary": str(dig(rendering, "code_prompt_show") or "").replace("{type}", "code"),
    }
    options = {name: value for name, value in options.items() if value}
    if switch(dig(rendering, "remove_code_source")):
        options["echo"] = "false"
    if switch(dig(rendering, "remove_code_outputs")):
        options["output"] = "false"
    return options | {name: metadata[name] for name in _SHARED if metadata.get(name) is not None}
