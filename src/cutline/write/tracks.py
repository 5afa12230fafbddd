"""A chart's points as a script, which the Explore button loads."""

from cutline.outputs import FigureOutput, Track, WidgetOutput
from cutline.phrases import Wording
from cutline.theme.languages import Language
from cutline.theme.wording import in_cell, worded
from cutline.write.files import as_script


def tracks_script(exhibit: FigureOutput | WidgetOutput, name: str, language: Language) -> bytes:
    tracks = [_in_words(track, language) for track in exhibit.tracks if track.spots]
    if isinstance(exhibit, WidgetOutput):  # the page has its whole table, so a track only names its columns
        for track, written in zip(exhibit.tracks, tracks, strict=True):
            columns = [exhibit.table.columns.index(str(heading)) for heading in track.headings]
            written.update(rows=[], spots=[], columns=columns)
    return as_script({"name": name, "tracks": tracks})


def _in_words(track: Track, language: Language) -> dict[str, object]:
    fields = track._asdict()
    columns = fields.pop("columns")
    if not language.is_english:
        columns = [[in_cell(cell, language) for cell in column] for column in columns]
    return fields | {
        "panel": _worded(track.panel, language),
        "name": _worded(track.name, language),
        "headings": [_worded(heading, language) for heading in track.headings],
        "rows": list(zip(*columns, strict=True)),
    }


def _worded(wording: Wording, language: Language) -> str:
    return in_cell(wording, language) if isinstance(wording, str) else worded(wording, language)
