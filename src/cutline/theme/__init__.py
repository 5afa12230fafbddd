"""The default look: templates, styles and small scripts, joined into one file of each kind."""

import re
from pathlib import Path

FOLDER = Path(__file__).parent
_STYLES = ("variables", "text", "layout", "code", "figures", "widgets", "blocks", "print")


def styles(own: Path | None = None) -> str:
    """The course's templates/custom.css comes last, so that it wins."""
    css = "".join((FOLDER / "css" / f"{name}.css").read_text("utf-8") for name in _STYLES)
    css = re.sub(r"\s*\n\s*", " ", re.sub(r"/\*.*?\*/", "", css, flags=re.S))
    custom = own and own / "custom.css"
    return css + "\n" + (custom.read_text("utf-8-sig", "replace") if custom and custom.is_file() else "")


def scripts() -> str:
    """One classic script, each file in a scope of its own. Browsers refuse modules on a page opened from disk."""
    return '"use strict";\n' + "".join(f"{{\n{path.read_text('utf-8')}}}\n" for path in sorted(FOLDER.glob("js/*.js")))


def favicon(own: Path | None = None) -> bytes:
    custom = own and own / "favicon.svg"
    return (custom if custom and custom.is_file() else FOLDER / "favicon.svg").read_bytes()
