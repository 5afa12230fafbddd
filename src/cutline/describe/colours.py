"""Names a colour by the nearest of some examples in Oklab, a space in which equal distances look equally different."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from PIL.ImageColor import getrgb

from cutline.describe.scales import Floats, Scale

_EXAMPLES = {
    "black": "000000 202020",
    "dark grey": "454545 36454f",
    "grey": "666666 8c8c8c b0b0b0 708090",
    "light grey": "d8d8d8",
    "white": "ffffff",
    "dark red": "800000 67001f 500a10",
    "red": "ff0000 d62728 b02030 c44e52 e45756 ef4b35 f0706a",
    "pink": "ffc0cb ff69b4 e377c2 ff1493 fa8c8c d87093 c990a0",
    "orange": "ff7f0e ffa500 d55e00 dd8452 ffb070 ff7f50",
    "brown": "8b4513 8c564b 5a3515 351c08 9d755d a06a20 b89060 7a6030",
    "beige": "f5deb3 ccb974 d2b48c f0ead0",
    "yellow": "ffff00 ffd700 eeca3b e0b020 fff68f",
    "olive": "808000 b5b510 5a5a14 989848",
    "light green": "90ee90 b6e880 c8f0c0 adff2f",
    "green": "008000 2ca02c 00e000 55a868 8eba42 6d904f 029e73 00cc88 8fbc8f",
    "dark green": "005a00 12351a 3a5a2a",
    "teal": "008080 21918c 72b7b2 064c50",
    "cyan": "00ffff 17becf 40e0d0 00bfbf 19d3f3",
    "light blue": "add8e6 87ceeb a0b8f0 64b5cd d0e8ff b8f4fc",
    "blue": "0000ff 1f77b4 4c72b0 1e90ff 636efa 56a4e9 1040c0 10558a 5a86ad",
    "dark blue": "000080 001e42 203060",
    "light purple": "c8a8e8 988ed5 dda0dd d8d0f5",
    "purple": "800080 9467bd 8a2be2 ab63fa 8172b3 b279a2 663399 883a70 856790",
    "dark purple": "440154 4b0082 3a1a40 60405e",
    "magenta": "ff00ff bf00bf c71585",
}
NAMES = tuple(_EXAMPLES)
_WEIGHTS = (0.6, 1, 1)  # a change of hue changes a name sooner than the same change of lightness


@dataclass(eq=False, kw_only=True)
class Palette(Scale):
    """Colours that stand for values, with no colour bar to give them."""

    paint: Callable[[float], str]  # the colour of a value


@lru_cache(512)
def colour_name(colour: str) -> str:
    """One of NAMES, for a colour as CSS writes it. Empty for anything else, such as a gradient."""
    try:
        rgb = getrgb(re.sub(r"rgba(\(.*),.*", r"rgb\1)", colour))[:3]  # Pillow reads no opacity such as 0.5
    except ValueError:
        return ""
    names, examples = _examples()
    return names[int(np.linalg.norm((examples - _oklab(np.array(rgb))) * _WEIGHTS, axis=1).argmin())]


def is_opaque(colour: str) -> bool:
    """False also for what can't be read as a colour."""
    try:
        return getrgb(colour)[3:] in ((), (255,)) and not colour.startswith("rgba")
    except ValueError:
        return False


def pattern_of(dashes: Sequence[float]) -> str:
    """What to call a line with these lengths of dashes and gaps. Empty for a solid one."""
    if len(dashes) < 2 or not dashes[1]:
        return ""
    return "dash-dotted" if len(dashes) > 2 else "dotted" if dashes[1] > dashes[0] else "dashed"


@cache
def _examples() -> tuple[list[str], Floats]:
    names = [name for name, colours in _EXAMPLES.items() for _ in colours.split()]
    channels = bytes.fromhex(" ".join(_EXAMPLES.values()))
    return names, _oklab(np.array(list(channels)).reshape(-1, 3))


def _oklab(rgb: Floats) -> Floats:
    """Björn Ottosson's transform, from sRGB channels of 0 to 255."""
    shares = rgb / 255
    linear = np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
    to_cones = [[0.41222, 0.53633, 0.05145], [0.21190, 0.68070, 0.10740], [0.08830, 0.28172, 0.62998]]
    to_lab = [[0.21045, 0.79362, -0.00407], [1.97800, -2.42859, 0.45059], [0.02590, 0.78277, -0.80867]]
    return np.asarray(np.cbrt(linear @ np.transpose(to_cones)) @ np.transpose(to_lab))
