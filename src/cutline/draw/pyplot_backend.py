"""The matplotlib backend of a build: plt.show() hands the open figures to the page."""

from collections.abc import Callable

from matplotlib.backend_bases import FigureManagerBase
from matplotlib.backends.backend_agg import FigureCanvasAgg

listeners: list[Callable[[], None]] = []


class FigureManager(FigureManagerBase):
    @classmethod
    def pyplot_show(cls, *, block: bool | None = None) -> None:
        for listener in listeners:
            listener()

    def show(self) -> None:
        """The figure is shown when its cell ends."""


class FigureCanvas(FigureCanvasAgg):
    manager_class = FigureManager
