"""Joins the sentences about marks into a paragraph for each panel, and sums up where there are too many."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import chain

import numpy as np

from cutline.describe import readings
from cutline.describe.curves import covering, crossing, pair, point, sharpest_bend
from cutline.describe.marks import (
    Arrow,
    Band,
    Bars,
    Line,
    Located,
    Mark,
    Note,
    Panel,
    Picture,
    Points,
    Reference,
    Shape,
    Unknown,
    Upright,
    Wedges,
)
from cutline.describe.scales import LabelledScale, Scale
from cutline.describe.sentences import sentences
from cutline.describe.sentences.clouds import correlation
from cutline.describe.series import Series, chart_kind
from cutline.formatting import counted, listing, sentence_case

_MOST_PANELS_TOLD = 6
_MOST_ALIKE_TOLD = 3  # marks that share a name and a look
_MOST_UNNAMED_TOLD = 5
_MOST_SERIES_TOLD = 8
_MOST_TEXTS_TOLD = 12


def name_of(picture: Picture) -> str:
    """A short name, which a screen reader says in place of the picture."""
    panels = picture.panels
    titles = [panel.title for panel in panels]
    if picture.title or not panels:
        return picture.title or "Figure"
    if len(panels) > 1:
        return listing(titles) if all(titles) and len(titles) <= 4 else f"Figure with {len(panels)} panels"
    (panel,) = panels
    kind, x, y = _kind(panel), panel.x.title, panel.y.title
    if any(isinstance(mark, Upright) and mark.horizontal and chart_kind(mark) for mark in panel.marks):
        x, y = y, x
    subject = x if kind in ("histogram", "density plot") else f"{y} by {x}" if x and y else y
    return panel.title or sentence_case(f"{kind} of {subject}" if subject else kind)


def paragraphs(picture: Picture, series: list[list[Series]]) -> list[str]:
    panels, title = picture.panels, f' titled "{picture.title}"' if picture.title else ""
    written = f" It also reads {_quoted(picture.notes)}." if picture.notes else ""
    if not panels:
        return [f"A figure{title}.{written}"]
    if len(panels) == 1:
        heading = f"A figure{title}. " if picture.title and panels[0].title else ""
        own_title = panels[0].title or picture.title
        return [heading + sentence_case(_panel(panels[0], series[0], own_title, with_axes=True)) + written]
    layout = f", in {counted(picture.rows, 'row')}" if 1 < picture.rows < len(panels) else ""
    opening = f"A figure{title} with {len(panels)} panels{layout}."
    same_axes = len({tuple(_axes(panel)) for panel in panels}) == 1
    if same_axes and (axes := _axes(panels[0])):
        opening += f" In each, {'; '.join(axes)}."
    if len(panels) > _MOST_PANELS_TOLD:
        return [f"{opening} {_many_panels(panels, series, same_axes)}{written}"]
    told = [opening + written]
    for number, (panel, found) in enumerate(zip(panels, series, strict=True), 1):
        subject = f"Panel {number}, an inset," if panel.inset else f"Panel {number}"
        told.append(f"{subject} is {_panel(panel, found, panel.title, with_axes=not same_axes)}")
    return told


def _kind(panel: Panel) -> str:
    kinds = list(dict.fromkeys(filter(None, map(chart_kind, panel.marks))))
    if "area chart" in kinds and len(kinds) > 1:
        kinds.remove("area chart")  # beside other marks, a filled area is only shading
    if not kinds:
        if any(isinstance(mark, Arrow | Shape) for mark in panel.marks):
            return "diagram"
        return "chart" if panel.marks else "empty chart"
    return kinds[0] if len(kinds) == 1 else f"{', '.join(kinds[:-1])} and {kinds[-1]}"


def _with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def _panel(panel: Panel, series: list[Series], title: str, *, with_axes: bool) -> str:
    told = [_with_article(_kind(panel)) + (f' titled "{title}".' if title else ".")]
    if with_axes and (axes := _axes(panel)):
        told.append(sentence_case("; ".join(axes)) + ".")
    names = {each.mark.name for each in series}
    if panel.legend_title and any(names):
        told.append(f"The series are by {panel.legend_title}.")
    has_few_lines = len(series) <= 2
    told += filter(None, (_group(group, with_bend=has_few_lines) for group in _groups(series)))
    match panel.marks:
        case [Line(path=np.ndarray() as first, x=x, y=y), Line(path=np.ndarray() as second) as other]:
            if (other.x, other.y) == (x, y):
                told[-1] += crossing(first, second, x, y)
    told[-1] += _largest_stack([mark for mark in panel.marks if isinstance(mark, Bars) and mark.stacked])
    # A legend that explains colours or sizes lists sample values, not series.
    is_key = any(isinstance(mark, Points) and (mark.colour_title or mark.size_title) for mark in panel.marks)
    if not is_key and (unmatched := [entry for entry in panel.legend if not _is_told(entry, panel, names)]):
        told.append(f"The legend {'also ' if any(names) else ''}lists {_quoted(unmatched)}.")
    if panel.notes:
        told.append(_notes(panel))
    return " ".join(told)


def _largest_stack(parts: list[Bars]) -> str:
    if not parts or not parts[0].value_scale.readable or any((part.tips < 0).any() for part in parts):
        return ""
    top = max(parts, key=lambda part: part.value_scale.clip(part.tips).max())
    index = int(top.value_scale.clip(top.tips).argmax())
    total, place = top.value_scale.show(top.tips[index]), top.place_scale.named(readings.bar_places(top)[index])
    tallest = {centre for part in parts for centre in part.centres[np.isclose(part.tips, top.tips[index], atol=0)]}
    where = f"in {len(tallest)} places" if len(tallest) > 1 else f"{'for' if top.histogram else 'at'} {place}"
    return f" Those are the sizes of the parts; whole stacks reach {total}, {where}."


def _is_told(entry: str, panel: Panel, names: set[str]) -> bool:
    wedge_names = {wedge.name for mark in panel.marks if isinstance(mark, Wedges) for wedge in mark.wedges}
    return entry in names or entry in wedge_names or any(entry in name.split(", ") for name in names)


def _axes(panel: Panel) -> list[str]:
    if panel.axis_titles is not None:
        return [f"its axes show {listing(panel.axis_titles)}"] if panel.axis_titles else []
    scales = dict.fromkeys([panel.x, panel.y, *(scale for mark in panel.marks for scale in (mark.x, mark.y))])
    has_values = any(isinstance(mark, Located | Upright) for mark in panel.marks)
    if has_values and not any(scale.readable or scale.ticks or scale.title for scale in scales):
        return ["neither axis has a scale"]
    return list(dict.fromkeys(filter(None, (_axis(scale, has_values) for scale in scales))))


def _axis(scale: Scale, has_values: bool) -> str:
    side = scale.side or ("horizontal" if scale.symbol == "x" else "vertical")
    details = []
    if has_values and not scale.readable:
        details.append(f"is marked only at {_quoted(scale.ticks.values())}" if scale.ticks else "has no scale")
    elif scale.readable:
        if scale.spacing != "linear":
            details.append(f"has a {scale.spacing if scale.spacing in ('log', 'logit') else 'non-linear'} scale")
        if scale.reverse and has_values and not isinstance(scale, LabelledScale):
            details.append("runs in reverse")
    if scale.title:
        details.insert(0, f"shows {scale.title}")
    symbol = f" ({scale.symbol})" if scale.title and scale.name != scale.title else ""
    return f"the {side} axis{symbol} {listing(details)}" if details else ""


def _groups(series: list[Series]) -> list[list[Series]]:
    """Marks to be told together, with data before guides, and each band straight after its line."""
    by_noun = _split(series, lambda each: (each.noun, each.mark.x, each.mark.y))
    order = {id(each.mark): position for position, each in enumerate(series)}

    def rank(group: list[Series]) -> tuple[bool, float]:
        mark = group[0].mark
        if isinstance(mark, Band) and mark.around:
            return False, order[id(mark.around)] + 0.5
        return not chart_kind(mark), order[id(mark)]

    return sorted((group for of_a_kind in by_noun for group in _few_groups(of_a_kind)), key=rank)


def _few_groups(series: list[Series]) -> list[list[Series]]:
    """Gathers marks of one kind more and more loosely, until there are few enough to tell."""
    groups: list[list[Series]] = []
    for alike in _split(series, lambda each: (each.mark.name, each.mark.look)):
        groups += [alike] if len(alike) > _MOST_ALIKE_TOLD else [[each] for each in alike]
    named = [group for group in groups if group[0].mark.name]
    if len(groups) - len(named) > _MOST_UNNAMED_TOLD:
        # A bold line among faint ones is the one that matters.
        unnamed = _split([each for each in series if not each.mark.name], lambda each: getattr(each.mark, "weight", 0))
        groups = named + (unnamed if len(unnamed) <= _MOST_ALIKE_TOLD else [list(chain(*unnamed))])
    return groups if len(groups) <= _MOST_SERIES_TOLD else [series]


def _split(series: list[Series], key: Callable[[Series], object]) -> list[list[Series]]:
    groups = defaultdict(list)
    for each in series:
        groups[key(each)].append(each)
    return list(groups.values())


def _group(group: list[Series], *, with_bend: bool) -> str:
    if len(group) == 1:
        mark = group[0].mark
        text = sentences(mark, group[0].subject)
        if with_bend and isinstance(mark, Line) and mark.path is not None and mark.y_errors is None:
            text += sharpest_bend(mark.path, mark.x, mark.y)
        return text
    marks = [each.mark for each in group]
    first, noun = marks[0], group[0].noun
    if isinstance(first, Unknown):
        return ""
    looks, names = {mark.look for mark in marks}, list(dict.fromkeys(mark.name for mark in marks if mark.name))
    plural = noun if noun == "series" else noun.replace("set of", "sets of") if "set of" in noun else f"{noun}s"
    text = f"There are {len(marks):,} {f'{first.look} ' if len(looks) == 1 and first.look else ''}{plural}"
    if names:
        text += f", {'named' if all(mark.name for mark in marks) else 'including'} {_quoted(names)}"
    if sides := [scale.side for scale in (first.x, first.y) if scale.side]:
        text += f", on the {sides[0]} axis"
    return text + _together(group)


def _together(group: list[Series]) -> str:
    """Ends the sentence that counts a group, and adds what stands out in it."""
    marks = [each.mark for each in group]
    x, y = marks[0].x, marks[0].y
    if references := [mark for mark in marks if isinstance(mark, Reference)]:
        scale = references[0].value_scale
        lowest, highest = scale.clip([min(each.low for each in references), max(each.high for each in references)])
        return f", with {scale.name} {scale.span(lowest, highest)}."
    if (arrows := [mark for mark in marks if isinstance(mark, Arrow)]) and len(arrows) <= _MOST_SERIES_TOLD:
        return f": {'; '.join(f'from {pair(x, y, *each.tail)} to {pair(x, y, *each.head)}' for each in arrows)}."
    if all(isinstance(mark, Located) for mark in marks):
        points = np.concatenate([_points_in_view(mark) for mark in marks if isinstance(mark, Located)])
        return f"{covering(x, y, points)}.{_line_ends(group)}"
    return f".{_largest([(each.label, each.mark) for each in group])}"


def _points_in_view(mark: Located) -> np.ndarray:
    if isinstance(mark, Line) and mark.path is not None:
        return mark.path[~np.isnan(mark.path[:, 0])]
    return mark.points


def _line_ends(group: list[Series]) -> str:
    """Compares lines that all end at one place."""
    paths = [each.mark.path for each in group if isinstance(each.mark, Line) and each.mark.path is not None]
    x, y = group[0].mark.x, group[0].mark.y
    if len(paths) < len(group) or not (x.readable and y.readable):
        return ""
    ends = np.array([path[-1] for path in paths])
    if np.ptp(x.fraction(ends[:, 0])) > 1e-3 or any(path[0, 0] >= path[-1, 0] for path in paths):
        return ""
    names = [each.mark.name for each in group]
    highest, lowest = int(ends[:, 1].argmax()), int(ends[:, 1].argmin())
    if names[highest] and names[lowest] and names[highest] != names[lowest]:
        told = [f'"{names[index]}" at {y.show(ends[index, 1])}' for index in (highest, lowest)]
        return f" They end at {x.at(ends[0, 0])}, with the highest {told[0]} and the lowest {told[1]}."
    return f" They end at {x.at(ends[0, 0])}, with {y.name} {y.span(ends[lowest, 1], ends[highest, 1])}."


def _largest(labelled: list[tuple[str, Mark]]) -> str:
    """The largest bar, or else the highest point, of marks that share a scale."""
    if all(isinstance(mark, Bars) and not readings.is_floating(mark) for _, mark in labelled):
        all_bars = [(label, mark) for label, mark in labelled if isinstance(mark, Bars)]
        label, bars = max(all_bars, key=lambda each: readings.bar_sizes(each[1]).max())
        index, values = int(readings.bar_sizes(bars).argmax()), readings.bar_values(bars)
        place = bars.place_scale.named(readings.bar_places(bars)[index])
        return f" No bar is larger than {values[index]}, at {place} in {label}." if values else ""
    if all(isinstance(mark, Located) and mark.y.readable for _, mark in labelled):
        clouds = [(label, mark, _points_in_view(mark)) for label, mark in labelled if isinstance(mark, Located)]
        label, mark, points = max(clouds, key=lambda each: each[2][:, 1].max())
        return f" No point is higher than {point(mark.x, mark.y, *points[points[:, 1].argmax()])}, in {label}."
    return ""


def _notes(panel: Panel) -> str:
    x, y, notes = panel.x, panel.y, panel.notes
    if len(notes) > _MOST_TEXTS_TOLD / 2 or not (x.readable and y.readable):
        return f"Text in it reads {_quoted(note.text for note in notes)}."

    def placed(note: Note) -> str:
        if note.at is None:
            return f'"{note.text}"'
        return f'"{note.text}" {"pointing at" if note.points_at else "near"} {pair(x, y, *note.at)}'

    return f"Text in it reads {listing(map(placed, notes))}."


def _quoted(texts: Iterable[str]) -> str:
    quoted = [f'"{text}"' for text in dict.fromkeys(texts)]
    if len(quoted) > _MOST_TEXTS_TOLD + 1:
        quoted[_MOST_TEXTS_TOLD:] = [f"{len(quoted) - _MOST_TEXTS_TOLD:,} more"]
    return listing(quoted)


def _many_panels(panels: list[Panel], series: list[list[Series]], same_axes: bool) -> str:
    kinds = Counter(map(_kind, panels))
    if len(kinds) == 1:
        told = [f"Each is {_with_article(next(iter(kinds)))}."]
    else:
        told = [f"They show {listing(f'{_with_article(kind)} ({count})' for kind, count in kinds.most_common())}."]
    if titles := [panel.title for panel in panels if panel.title]:
        told.append(f"The titles are {_quoted(titles)}.")
    axis_titles = [scale.title for panel in panels for scale in (panel.x, panel.y) if scale.title]
    if axis_titles and not same_axes:
        told.append(f"The axes show {_quoted(axis_titles)}.")
    if names := [each.mark.name for found in series for each in found if each.mark.name]:
        told.append(f"The series are {_quoted(names)}.")
    if texts := [note.text for panel in panels for note in panel.notes]:
        told.append(f"Text in them reads {_quoted(texts)}.")
    labelled = [
        (f'the panel "{panel.title}"' if panel.title else f"panel {number}", mark)
        for number, panel in enumerate(panels, 1)
        for mark in panel.marks
        if chart_kind(mark) and not isinstance(mark, Band)
    ]
    value_scales = [mark.value_scale if isinstance(mark, Upright) else mark.y for _, mark in labelled]
    comparable = len({(scale.title, scale.low, scale.high) for scale in value_scales}) == 1
    return " ".join(told) + (_largest(labelled) if comparable else "") + _strongest_correlation(labelled)


def _strongest_correlation(labelled: list[tuple[str, Mark]]) -> str:
    clouds = [(correlation(mark), label, mark) for label, mark in labelled if isinstance(mark, Points)]
    clouds = [cloud for cloud in clouds if not np.isnan(cloud[0])]
    if len(clouds) < 2:
        return ""
    size, label, mark = max(clouds, key=lambda cloud: abs(cloud[0]))
    series = f' for "{mark.name}"' if mark.name else ""
    return f" The strongest correlation is {size:.2f}, of {mark.y.name} with {mark.x.name}{series} in {label}."
