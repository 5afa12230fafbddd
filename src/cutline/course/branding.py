"""A course's own logo and icon."""

from pathlib import Path

from cutline.course.settings import SETTINGS_FILE, Settings
from cutline.errors import Fault, Kind, Place, ignored, warning
from cutline.file_names import SavedNames

_PICTURES = (".svg", ".png", ".ico", ".jpg", ".jpeg", ".gif", ".webp")


def find_branding(settings: Settings, root: Path, boundary: Path) -> tuple[dict[str, Path], list[Fault]]:
    """The files of the settings `logo` and `favicon`, by their paths in the site."""
    found, faults = {}, []
    for role, name in (("logo", settings.logo), ("favicon", settings.favicon)):
        if "://" in name:
            remedy = "A page asks nothing of another site, so copy the picture into the project."
            faults.append(ignored(role, name, getattr(name, "at", Place(SETTINGS_FILE)), remedy=remedy))
        if not name or "://" in name:
            continue
        file = (root / SavedNames(root)(name.lstrip("/"))).resolve()
        if file.suffix.lower() in _PICTURES and file.is_relative_to(boundary) and file.is_file():
            found[f"assets/site-{role}{file.suffix.lower()}"] = file
        else:
            cause = f"The {role} is not a picture in this project, so the site goes without it."
            faults.append(warning(cause, "Correct its path in the settings.", Place(name), kind=Kind.MISSING_FILE))
    return found, faults
