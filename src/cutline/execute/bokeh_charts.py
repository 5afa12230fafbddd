"""Bokeh's charts, which HoloViews and hvPlot make too, from a running cell or from a notebook's saved outputs.

In a notebook each is a script that holds a JSON document. A page keeps the document, and draws it with the scripts of
the installed packages.
"""

import json
import re
from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any

from cutline.describe import plotly_description
from cutline.errors import CutlineError, Fault, Kind, warning
from cutline.outputs import DAMAGED_CHART, FIGURE, HTML, RUN_AGAIN, SHOW_ANOTHER_FORM, TEXT, Output, WebChart

Model = dict[str, Any]

_SCRIPT = "application/javascript"
_CHARTS = ("application/vnd.bokehjs_exec.v0+json", "application/vnd.holoviews_exec.v0+json")
_LOADERS = ("application/vnd.bokehjs_load.v0+json", "application/vnd.holoviews_load.v0+json")
# The logos of the loaders, Panel's styles for Jupyter, and the empty element in which a notebook draws the next output.
_ONLY_FOR_JUPYTER = re.compile(
    r".*>Loading BokehJS \.\.\.</span>\s*</div>"
    r'|<div class="logo-block">\s*(<a href="https://holoviews|<img src=.data:).*'
    r'|(<script type="esms-options">[^<]*</script>)?<style>(\*\[data-root-id\]|\.bk-root).*</style>'
    r'|<div [^<>]*data-root-id="[^<>]*></div>',
    re.S,
)
_DOCUMENTS = re.compile(r"\b(?:const|var) docs_json = (?=\{)")
_RANDOM_ID = re.compile(r'(?<=id": ")[0-9a-f-]{36}(?=")|(?<=id\\":\\")[0-9a-f-]{36}|(?<=msgid\\": \\")[0-9a-f-]{36}')
_LINKS_TO_A_KERNEL = ("panel.models.comm_manager.CommManager", "panel.models.browser.BrowserInfo")
# Panel's other parts fetch scripts of their own from other sites.
_SELF_CONTAINED = re.compile(r"panel\.models\.(layout\.\w+|state\.State|markup\.HTML|tabs\.Tabs|widgets\.\w+)")
_REMOTE = re.compile(r"(https?:)?//")
_USUAL_HEIGHT = 600


def is_only_for_jupyter(data: Mapping[str, Any]) -> bool:
    html = str(data.get(HTML, "")).strip()
    return any(mime in data for mime in _LOADERS) or (len(data) == 1 and bool(_ONLY_FOR_JUPYTER.fullmatch(html)))


def find_chart(output: Output) -> Output | None:
    script = str(output.data.get(_SCRIPT) or output.data.get(HTML, ""))
    if not any(mime in output.data for mime in _CHARTS) or not (start := _DOCUMENTS.search(script)):
        return None
    try:
        [document] = json.JSONDecoder().raw_decode(script, start.end())[0].values()
        _check_version(str(document["version"]))
        return _chart(document, output)
    except CutlineError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError):
        raise CutlineError(DAMAGED_CHART) from None


def _check_version(version: str) -> None:
    try:
        installed = import_module("bokeh").__version__
    except ImportError:
        cause = "This chart is not shown, as Bokeh's script is missing."
        raise CutlineError(Fault(cause, "Install it with: pip install bokeh")) from None
    if version.partition(".")[0] != installed.partition(".")[0]:
        cause = f"This chart is not shown, as it was made by Bokeh {version}, which {installed} can't read."
        raise CutlineError(Fault(cause, RUN_AGAIN))


def _chart(document: Model, output: Output) -> Output:
    from cutline.execute.bokeh_traces import as_plotly

    roots = [root for root in document["roots"] if root["name"] not in _LINKS_TO_A_KERNEL]
    if not roots:
        return Output({TEXT: ""}, is_hidden=True)
    models = list(_models(roots))
    names = {model["name"] for model in models}
    own_classes = [each for each in document.get("defs", ()) if each["name"] in names]
    for model in models:
        _detach(model)
    _drop_unused_columns(models, roots)
    spec = _with_steady_ids(json.dumps(document | {"roots": roots, "defs": own_classes}))
    scripts = _scripts(names - {each["name"] for each in own_classes}, spec)
    plots = [model for model in models if model["name"] in ("Figure", "Plot")]
    chart = WebChart(
        "bokeh",
        spec,
        height=max((plot.get("attributes", {}).get("height") or _USUAL_HEIGHT for plot in plots), default=0),
        uses_other_sites=any(map(_loads_from_another_site, models)),
        packaged_scripts=scripts,
    )
    warnings = []
    if len(roots) < len(document["roots"]) and "bokeh-widgets" in scripts and "panel.models.state.State" not in names:
        cause = "This chart's controls do nothing on a page, as they need a running notebook."
        warnings.append(warning(cause, "Use a HoloMap, or Panel's embed(), which hold every state.", kind=Kind.OUTPUT))
    described = plotly_description(as_plotly(plots, {model["id"]: model for model in models}))
    return output._replace(data={FIGURE: described.of(chart)}, warnings=warnings)


def _models(part: Any) -> Iterator[Model]:
    """Each is written out where it first occurs, and is only an id after that."""
    if isinstance(part, dict):
        if part.get("type") == "object" and "id" in part:
            yield part
        part = list(part.values())
    if isinstance(part, list):
        for inner in part:
            if isinstance(inner, dict | list):
                yield from _models(inner)


def _detach(model: Model) -> None:
    """Takes out Panel's style sheets, which are on its own site, and its notes of addresses in memory."""
    attributes = model.get("attributes", {})
    if model["name"] == "ImportedStyleSheet" and re.search("cdn.holoviz.org/panel|extensions/panel", attributes["url"]):
        model.update(name="InlineStyleSheet", attributes={"css": ""})
    elif model["name"] == "CustomJS":
        attributes.pop("tags", None)


def _drop_unused_columns(models: list[Model], roots: list[Model]) -> None:
    """A source that is made from a frame has all of it, also names and marks that the chart never shows."""
    sources = [model.get("attributes", {}).get("data", {}) for model in models if model["name"] == "ColumnDataSource"]
    if any("code" in model.get("attributes", {}) or model["name"] == "GraphRenderer" for model in models):
        return  # these can reach a column without naming it
    columns = [source.pop("entries", []) for source in sources]
    rest = json.dumps(roots, ensure_ascii=False)
    import_module("bokeh.plotting")
    classes = import_module("bokeh.models").Model.model_class_reverse_map
    by_default = {name for model in models if model["name"] in classes for name in classes[model["name"]].dataspecs()}
    for source, entries in zip(sources, columns, strict=True):
        source["entries"] = [entry for entry in entries if entry[0] in by_default or _is_named(entry[0], rest)]


def _is_named(column: object, spec: str) -> bool:
    """As a value, which a key is not, or in a tooltip or a template."""
    name = re.escape(json.dumps(str(column), ensure_ascii=False)[1:-1])
    return bool(re.search(rf'"{name}"(?!:)|(@\{{?|<%[-=]? *){name}(?!\w)', spec))


def _with_steady_ids(spec: str) -> str:
    """Panel makes up random ones, with which no two builds would be the same."""
    steady = {random: f"m{number}" for number, random in enumerate(dict.fromkeys(_RANDOM_ID.findall(spec)))}
    return re.sub(r"[0-9a-f]{8}-[0-9a-f-]{27}", lambda found: steady.get(found[0], found[0]), spec)


def _scripts(names: set[str], spec: str) -> tuple[str, ...]:
    """The scripts that define these models, in the order in which they must load."""
    import_module("bokeh.plotting")  # it defines Figure
    classes = import_module("bokeh.models").Model.model_class_reverse_map
    modules = {name: classes[name].__module__ if name in classes else "" for name in names}
    of_panel = set(filter(_SELF_CONTAINED.fullmatch, names))
    if foreign := sorted(name for name in names - of_panel if not modules[name].startswith("bokeh.")):
        cause = f"This chart is not shown, as its part {foreign[0]} needs a script that doesn't come with Bokeh."
        raise CutlineError(Fault(cause, SHOW_ANOTHER_FORM))
    is_needed = {
        "bokeh": True,
        "bokeh-gl": '"output_backend": "webgl"' in spec,
        "bokeh-widgets": any(".widgets" in module for module in (*modules.values(), *of_panel)),
        "bokeh-tables": any(".widgets.tables" in module for module in modules.values()),
        "bokeh-mathjax": bool(names & {"TeX", "MathML"} or re.search(r"\$\$|\\\\[(\[]", spec)),
        "panel": bool(of_panel),
    }
    if of_panel:  # its script builds on these
        is_needed |= {"bokeh-widgets": True, "bokeh-tables": True}
    return tuple(name for name, needed in is_needed.items() if needed)


def _loads_from_another_site(model: Model) -> bool:
    """As map tiles, pictures by address and sources that poll do."""
    attributes = model.get("attributes", {})
    if model["name"] in ("ImageURL", "GMapPlot", "GMap"):
        return True
    address = attributes.get("url") or attributes.get("data_url")
    return model["name"] != "OpenURL" and bool(_REMOTE.match(str(address)))
