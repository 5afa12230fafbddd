"""Quarto's conditional content, and the classes that hide."""

from collections.abc import Collection, Mapping
from typing import Any

from cutline.read.attributes import Attributes
from cutline.read.book_settings import dig
from cutline.read.yaml_text import switch


def is_left_out(attributes: Attributes, metadata: Mapping[str, Any], profiles: Collection[str]) -> bool:
    """Whether it is hidden, or is for another format, profile or setting than this site's."""
    conditions = []
    for name, value in attributes.values.items():
        sense, _, subject = name.partition("-")
        if sense not in ("when", "unless"):
            continue
        if subject == "format":
            holds = value.partition(":")[0] in ("html", "html4", "html5")
        elif subject == "profile":
            holds = value in profiles
        else:
            setting = dig(metadata, *value.split("."))
            holds = bool(setting) and switch(setting) is not False
        conditions.append(holds == (sense == "when"))
    if "content-visible" in attributes.classes:
        return not all(conditions)
    if "content-hidden" in attributes.classes:
        return all(conditions)
    return is_hidden_by(attributes.classes)


def is_hidden_by(classes: Collection[str]) -> bool:
    """Whether the other tool's style sheet hides it, and no class shows it again on some screens or in one theme."""
    shows_again = any(name.endswith(("block", "flex", "inline", "grid")) for name in classes)
    return bool({"hidden", "d-none"} & set(classes)) and not shows_again
