"""Turns a file's bytes into lines of text."""

import io
import re
from collections.abc import Iterator

from cutline.data import limits
from cutline.data.source import fault
from cutline.option_names import option

BLOCK = 1 << 22
ENCODING_SAMPLE = 1 << 22
_READ_UNASKED = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
_TAKEN_FOR_CP1252 = {"cp1250": "Central European", "cp1251": "Cyrillic", "cp932": "Japanese"}


class Text:
    """Decoded text with any line ends, as single lines or as blocks of them."""

    def __init__(self, stream: io.BufferedIOBase, encoding: str | None) -> None:
        try:
            self._file = io.TextIOWrapper(stream, encoding or _detected_encoding(stream))  # type: ignore[type-var]
        except LookupError:
            raise fault(f'"{encoding}" is not an encoding.', 'Use a name such as "utf-8" or "cp1250".') from None
        self._returned = ""
        self.lines_read = 0
        self.ended = False

    def __iter__(self) -> Iterator[str]:
        while line := self._read(0):
            self.lines_read += 1
            yield line

    def put_back(self, lines: list[str]) -> None:
        self._returned = "".join(lines)
        self.lines_read -= len(lines)

    def block(self) -> str:
        block, self._returned = self._returned + self._read(BLOCK), ""
        self.ended = len(block) < BLOCK
        self.lines_read += block.count("\n")
        if block and not block.endswith("\n"):
            self.lines_read += 1
        return block

    def _read(self, size: int) -> str:
        try:
            start, end = self._file.read(size), self._file.readline(limits.LINE_CHARACTERS + 1)
        except UnicodeError:
            raise fault(
                f"Some text from line {self.lines_read + 1:,} on isn't in the encoding {self._file.encoding}.",
                f"Save the file as UTF-8, or pass {option('encoding')} with the name of its encoding.",
            ) from None
        limits.require_within(len(end), limits.LINE_CHARACTERS, "characters in a line", "Check that it is a table.")
        return start + end


def _detected_encoding(stream: io.BufferedIOBase) -> str:
    """UTF-8, UTF-16 or Windows-1252. Another encoding can only be suspected, so it is named and not applied."""
    sample = stream.read(ENCODING_SAMPLE)
    stream.seek(0)
    if sample.isascii():
        return "utf-8"
    import chardet

    # Numbers would drown the few words that show the encoding.
    words = b" ".join(cell for cell in dict.fromkeys(re.split(rb"[\n,;\t]", sample)) if not cell.isascii())
    candidates = [*_READ_UNASKED, *_TAKEN_FOR_CP1252]
    found = chardet.detect_all(words + b" ", ignore_threshold=True, include_encodings=candidates, compat_names=False)
    confidence = {guess["encoding"]: guess["confidence"] for guess in found}
    best = found[0]["encoding"] or "utf-8"
    if best not in _TAKEN_FOR_CP1252:
        return best
    # A few accents or signs fit several encodings about equally, and then the commonest is meant.
    if "cp1252" in confidence and confidence[best] < 2 * confidence["cp1252"] + 0.003:
        return "cp1252"
    raise fault(
        f"The file's encoding isn't UTF-8. It looks like {best} ({_TAKEN_FOR_CP1252[best]}), but the file doesn't say.",
        f"Pass {option('encoding', best)}, or whichever encoding it has, or save the file as UTF-8.",
    )
