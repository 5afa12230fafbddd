"""What a chart is made of, whichever library drew it. Coordinates are in the units of a mark's scales."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from cutline.describe.scales import Floats, Scale


class NotRead(Exception):
    """A chart is of a kind that its reader knows that it can't read."""


@dataclass(eq=False, kw_only=True)
class Mark:
    x: Scale
    y: Scale
    name: str = ""  # as the legend gives it
    colour: str = ""  # in any notation, the same for marks of one colour
    colour_name: str = ""  # one of colours.NAMES; empty if it has several colours, or one that follows the theme
    pattern: str = ""  # or "dashed", "dotted" or "dash-dotted"
    covered: bool = False  # some of it lies behind something solid, and is left out


@dataclass(eq=False, kw_only=True)
class Upright(Mark):
    """A mark that stands at places along one axis, and reaches values on the other."""

    horizontal: bool = False  # its values are on the x axis

    @property
    def place_scale(self) -> Scale:
        return self.y if self.horizontal else self.x

    @property
    def value_scale(self) -> Scale:
        return self.x if self.horizontal else self.y

    def at(self, places: Floats, values: Floats) -> Floats:
        """The points at these places and values, with x first."""
        return np.column_stack([values, places] if self.horizontal else [places, values])


@dataclass(eq=False, kw_only=True)
class Located(Mark):
    """A mark made of points. Each array of error bars has a low and a high for each point, or NaN."""

    points: Floats
    x_errors: Floats | None = None
    y_errors: Floats | None = None


@dataclass(eq=False, kw_only=True)
class Line(Located):
    """Points joined in order. NaN breaks the line."""

    kind: str = "line"  # or "step line" or "density curve"
    path: Floats | None = None  # what is drawn, where that differs: the corners of steps, or only the part in view
    weight: tuple[float, float] = (1, 1)  # its width and its opacity
    has_markers: bool = False


@dataclass(eq=False, kw_only=True)
class Points(Located):
    kind: str = "point"  # or "stem" or "hexagon"
    marker: object = None  # the same for points of one shape and size
    colours: Floats | None = None  # a value on `colour_scale` for each point
    colour_scale: Scale | None = None
    colour_title: str | None = None  # where colours vary but can't be read as values; empty when there is no key
    sizes: Floats | None = None  # only where they vary
    size_title: str = ""


@dataclass(eq=False, kw_only=True)
class Bars(Upright):
    starts: Floats  # where each bar begins and ends along the axis that it stands on
    ends: Floats
    bases: Floats
    tips: Floats
    histogram: bool = False
    stacked: bool = False  # a bar's value is its length, as it stands on another
    errors: Floats | None = None
    printed: list[str] | None = None  # what is written on each bar
    blanked: float = 0  # a bar shorter than this share of the axis is painted over
    outlined: bool = False  # an edge in a colour of its own shows even a sliver of a bar

    @property
    def centres(self) -> Floats:
        return (self.starts + self.ends) / 2


@dataclass(eq=False, kw_only=True)
class Intervals(Upright):
    """Straight strokes from a low to a high value: error bars with no centre, or any other segments."""

    places: Floats
    lows: Floats
    highs: Floats
    kind: str = "error bar"  # or "segment"


@dataclass(eq=False, kw_only=True)
class Band(Upright):
    """The area between two curves."""

    places: Floats
    lows: Floats
    highs: Floats
    stacked: bool = False
    density: bool = False
    around: Line | None = None


@dataclass(eq=False, kw_only=True)
class Rug(Upright):
    """A short stroke for each value, along one side of the panel."""

    places: Floats


class Box(NamedTuple):
    place: float
    low: float
    lower_quartile: float
    median: float
    upper_quartile: float
    high: float
    outliers: Floats
    mean: float = float("nan")


@dataclass(eq=False, kw_only=True)
class Boxes(Upright):
    boxes: list[Box]


class Violin(NamedTuple):
    place: float
    low: float
    widest: float
    high: float
    median: float = float("nan")
    lower_quartile: float = float("nan")
    upper_quartile: float = float("nan")


@dataclass(eq=False, kw_only=True)
class Violins(Upright):
    violins: list[Violin]


class Wedge(NamedTuple):
    name: str
    share: float  # of a full turn
    printed: str = ""
    at: tuple[float, float] = (float("nan"), float("nan"))  # its middle


@dataclass(eq=False, kw_only=True)
class Wedges(Mark):
    wedges: list[Wedge]


@dataclass(eq=False, kw_only=True)
class Grid(Mark):
    """Coloured cells, with a row of `values` for each of `rows`. An empty cell is NaN."""

    columns: Floats
    rows: Floats
    values: Floats
    colour_scale: Scale
    printed: dict[tuple[int, int], str] = field(default_factory=dict)  # by row and column
    is_picture: bool = False  # it has no key or labels, and may well be a photograph

    @property
    def is_surface(self) -> bool:
        """Whether its values are the heights of a 3-D plot, and not colours."""
        return self.colour_scale.symbol == "z"


class Level(NamedTuple):
    low: float
    high: float  # the same as `low`, unless the contours are filled
    points: Floats  # its outline, with a row of NaN between separate paths
    whole: Floats | None = None  # the outline of a filled band, whatever the view cuts off


@dataclass(eq=False, kw_only=True)
class Contours(Mark):
    levels: list[Level]  # from the lowest
    filled: bool
    colour_scale: Scale


@dataclass(eq=False, kw_only=True)
class Flow(Mark):
    """A field of arrows, or stream lines."""

    points: Floats
    ways: np.ndarray  # the direction on the page at each point, as a complex number


@dataclass(eq=False, kw_only=True)
class Solid(Mark):
    """Something in a 3-D plot."""

    z: Scale
    kind: str  # "points", "line", "arrow" or "sheet"
    points: Floats  # in three columns
    has_peers: bool


@dataclass(eq=False, kw_only=True)
class Reference(Upright):
    """A line right across the panel at one value, or a shaded strip between two."""

    low: float
    high: float


@dataclass(eq=False, kw_only=True)
class Arrow(Mark):
    tail: tuple[float, float]
    head: tuple[float, float]
    points_one_way: bool = True  # or else it spans or joins its two places, as |-| and <-> do


class Node(NamedTuple):
    label: str
    at: tuple[float, float]
    colour_name: str


class Link(NamedTuple):
    start: int  # the position of a node
    end: int
    directed: bool
    label: str = ""


@dataclass(eq=False, kw_only=True)
class Network(Mark):
    nodes: list[Node]
    links: list[Link]
    is_whole: bool  # or else it is the labelled shapes of a diagram, with only those arrows that plainly join two


@dataclass(eq=False, kw_only=True)
class Tree(Upright):
    """A dendrogram, as its last join shows it."""

    height: float
    branches: tuple[int, int]  # how many leaves each has


@dataclass(eq=False, kw_only=True)
class Shape(Mark):
    points: Floats  # its outline
    is_oval: bool = False


@dataclass(eq=False, kw_only=True)
class Unknown(Mark):
    """Something whose numbers can't be read."""

    kind: str  # such as "image" or "3-D plot"


class Note(NamedTuple):
    """Words written in a panel."""

    text: str
    at: tuple[float, float] | None = None


@dataclass(eq=False, kw_only=True)
class Panel:
    x: Scale
    y: Scale
    title: str = ""
    marks: list[Mark] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    legend: list[str] = field(default_factory=list)
    legend_title: str = ""
    axis_titles: list[str] | None = None  # only where its axes aren't one horizontal and one vertical


class Picture(NamedTuple):
    """A whole figure, with its panels in reading order."""

    panels: list[Panel]
    title: str = ""
    notes: tuple[str, ...] = ()
    rows: int = 0  # 0 unless the panels fill a grid
