"""Tells Cutline's own charts and tables, whose words are English, from an author's in the site's language."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from cutline.charts.chart import Chart
from cutline.charts.table import Table
from cutline.charts.widget import Widget

Arguments = ParamSpec("Arguments")
Made = TypeVar("Made", bound=Chart | Table | Widget)


def built_in(make: Callable[Arguments, Made]) -> Callable[Arguments, Made]:
    """Marks what a function makes as English, and its caption too unless the author gave one."""

    @wraps(make)
    def marked(*arguments: Arguments.args, **options: Arguments.kwargs) -> Made:
        made = make(*arguments, **options)
        made.in_english, made.caption_in_english = True, not options.get("caption")
        return made

    return marked
