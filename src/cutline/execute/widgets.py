"""What a page can show of ipywidgets: those that only hold content, as they stand when the page ends."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import wraps
from types import ModuleType
from typing import Any

from cutline.execute.bundles import LIVE_WIDGET
from cutline.execute.tracking.patching import is_instance, when_imported
from cutline.outputs import HTML, NOT_SHOWN, Output, plain

_BOXES = ("BoxModel", "HBoxModel", "VBoxModel", "GridBoxModel")  # tabs and accordions hide some of their children
_BARS = ("FloatProgressModel", "IntProgressModel", "ProgressModel")
_WORDS = ("HTMLModel", "HTMLMathModel", "LabelModel")


def on_capture(enter: Callable[[Any], None], leave: Callable[[], None]) -> None:
    """Reports each `with output:` block. In Jupyter it is the browser that sends what the block shows to the widget."""

    def adapt(module: ModuleType) -> None:
        start, end = module.Output.__enter__, module.Output.__exit__

        @wraps(start)
        def __enter__(widget: Any) -> Any:
            widget.keys = [key for key in widget.keys if key != "outputs"]  # there is no browser to send them to
            enter(widget)
            return start(widget)

        @wraps(end)
        def __exit__(widget: Any, *error: Any) -> Any:
            try:
                return end(widget, *error)
            finally:
                leave()

        module.Output.__enter__, module.Output.__exit__ = __enter__, __exit__

    when_imported("ipywidgets.widgets.widget_output", adapt)


def is_widget(value: Any) -> bool:
    return is_instance(value, "ipywidgets", "DOMWidget")


def is_progress_bar(widget: Any) -> bool:
    """A bar, alone or with its labels. Its last state would only tell how fast the builder's machine is."""
    kinds = set(_kinds(widget))
    return bool(kinds & set(_BARS)) and kinds <= {*_BARS, *_WORDS}


def _kinds(widget: Any) -> Iterator[str]:
    if widget._model_name in _BOXES:
        for child in widget.children:
            yield from _kinds(child)
    else:
        yield widget._model_name


def contents(widget: Any, of_output: Callable[[Any], list[Output]]) -> list[Output]:
    """`of_output` gives what an Output widget holds. Controls leave one note between them."""
    outputs = list(_contents(widget, of_output))
    notes = [output for output in outputs if output.data.get(NOT_SHOWN) is LIVE_WIDGET]
    return notes[:1] + [output for output in outputs if output.data.get(NOT_SHOWN) is not LIVE_WIDGET]


def _contents(widget: Any, of_output: Callable[[Any], list[Output]]) -> Iterator[Output]:
    with suppress(AttributeError):  # a widget need not have a layout
        if widget.layout.display == "none" or widget.layout.visibility == "hidden":
            return
    kind = widget._model_name
    if widget.comm is None or is_progress_bar(widget):  # closed
        return
    if kind == "OutputModel":
        yield from of_output(widget)
    elif kind in _BOXES:
        for child in widget.children:
            yield from _contents(child, of_output)
    elif kind in _WORDS:
        words = f"{widget.description} {widget.value}".strip()
        if words:
            yield plain(words) if kind == "LabelModel" else Output({HTML: words})
    elif kind == "ImageModel" and widget.format in ("png", "jpeg", "gif", "webp", "svg+xml"):
        yield Output({f"image/{widget.format}": bytes(widget.value)}, {"width": widget.width, "height": widget.height})
    else:
        yield Output({NOT_SHOWN: LIVE_WIDGET})
