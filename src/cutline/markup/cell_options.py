"""The `#|` lines at the top of a cell."""

import re

from cutline.errors import Fault, Place, suggestion
from cutline.formatting import listing
from cutline.steps import Step

_SWITCH = ("true", "false")
_CHOICES: dict[str, tuple[str, ...]] = {
    "echo": _SWITCH,
    "output": _SWITCH,
    "role": ("starter", "solution", "check"),
    "label": (),
    "fig-cap": (),
    "fig-alt": (),
    "tbl-cap": (),
}
_OPTION_LINE = re.compile(r"# ?\|(.*)")


def read_cell(content: str, file: str, fence_line: int) -> tuple[Step, int, list[Fault]]:
    """The cell, the line of its first line of code, and any faults in its options."""
    lines, faults = content.split("\n"), []
    options: dict[str, str] = {}
    places: dict[str, int] = {}
    used = 0
    while used < len(lines) and ((match := _OPTION_LINE.match(lines[used])) or not lines[used].strip()):
        used += 1
        if not match or not match[1].strip():
            continue
        if match[1].startswith("  ") and options:
            last = next(reversed(options))
            options[last] = f"{options[last].lstrip('|>-')} {match[1].strip()}".strip()
            continue
        name, _, value = (part.strip() for part in match[1].partition(":"))
        options[name], places[name] = value, fence_line + used
    for name, value in list(options.items()):
        value = options[name] = value[1:-1] if re.fullmatch(r"\".*\"|'.*'", value) else value
        if name not in _CHOICES:
            hint = suggestion(name, _CHOICES) or f" The options are {listing(_CHOICES)}."
            if name in ("fig-width", "fig-height"):
                hint = " Size the figure in the code, with figsize=(6, 4)."
            faults.append(Fault(f'There is no cell option "{name}".{hint}', at=Place(file, places[name])))
        elif _CHOICES[name]:
            options[name] = value.split("#")[0].strip().lower()
            if options[name] not in _CHOICES[name]:
                faults.append(
                    Fault(f'"{name}" is {listing(_CHOICES[name], "or")}, not "{value}".', at=Place(file, places[name]))
                )
    for number, line in enumerate(lines[used:], fence_line + used + 1):
        if (match := _OPTION_LINE.match(line)) and match[1].partition(":")[0].strip() in _CHOICES:
            faults.append(
                Fault("This option comes after code, so it has no effect. Move it to the top.", at=Place(file, number))
            )
    step = Step("cell", "\n".join(lines[used:]).rstrip(), tuple(sorted(options.items())))
    return step, fence_line + used + 1, faults
