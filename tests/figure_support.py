"""Draws and describes figures in the test's own process."""

from contextlib import contextmanager

import matplotlib
import matplotlib.pyplot as plt

from cutline.describe import figure_output
from cutline.draw.figures import use_page_style


@contextmanager
def page_style(themed=False):
    with matplotlib.rc_context():
        use_page_style(themed)
        try:
            yield
        finally:
            plt.close("all")
            use_page_style(True)


def shown(draw, themed=False):
    """What a page gets from the figure that `draw` makes with pyplot."""
    with page_style(themed):
        draw()
        return figure_output(plt.gcf())


def told(draw):
    return " ".join(shown(draw).description)


def records(table):
    """The rows of the CSV file, by heading."""
    return [dict(zip(table.columns, row, strict=True)) for row in table.file_rows]
