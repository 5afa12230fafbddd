"""Turns a user's file into text. Its first bytes tell UTF-8 from UTF-16, and nothing can tell a legacy encoding."""

from json import detect_encoding

from cutline.errors import CutlineError, Fault, Place

NOT_UNICODE = "This line is not UTF-8 or UTF-16 text."
USUAL_LEGACY = "cp1252 is what Excel usually writes in Western Europe and the Americas."


def decoded(content: bytes, file: str) -> str:
    """The text, with "\\n" at the end of each line."""
    try:
        return _with_newlines(content.decode(detect_encoding(content)))
    except UnicodeDecodeError as error:
        line = _with_newlines(error.object[: error.start].decode(error.encoding)).count("\n") + 1
        remedy = f"Open the file in its own encoding, and save it as UTF-8. {USUAL_LEGACY}"
        raise CutlineError(Fault(NOT_UNICODE, remedy, Place(file, line))) from None


def skimmed(content: bytes) -> str:
    """Text to search and never to show, from a file that may be cut short or turn out to be no text at all."""
    return _with_newlines(content.decode(detect_encoding(content), "replace"))


def _with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
