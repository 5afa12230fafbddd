"""HTML that a library or an author made, as a tree in which every element is closed."""

import re
from html.parser import HTMLParser
from xml.etree.ElementTree import Element, SubElement, tostring

_VOID = frozenset(
    ("area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr")
)
_WHOLE_PAGE = frozenset(("html", "head", "body", "meta", "base"))
# The open elements that each start tag ends, as their end tags may be left out.
_ENDS = {
    **dict.fromkeys(("td", "th"), ("td", "th", "p")),
    "tr": ("td", "th", "tr", "p"),
    **dict.fromkeys(("tbody", "tfoot"), ("td", "th", "tr", "thead", "tbody", "p")),
    **dict.fromkeys(("dt", "dd"), ("dt", "dd", "p")),
    **dict.fromkeys(("p", "div", "table", "ul", "ol", "pre"), ("p",)),
    "li": ("li", "p"),
    "option": ("option",),
}
_ATTRIBUTE_NAME = re.compile(r"[\w:@.-]+")
_DEEPEST = 200


def parse_html(markup: str) -> Element:
    """A div that holds the markup. Of a whole document it holds the contents."""
    builder = _Builder()
    builder.feed(markup)
    builder.close()
    return builder.open[0]


def to_html(element: Element) -> str:
    return tostring(element, encoding="unicode", method="html")


def text_of(element: Element) -> str:
    """The words that a reader sees."""
    if element.tag in ("style", "script"):
        return ""
    return (element.text or "") + "".join(text_of(child) + (child.tail or "") for child in element)


def classes(element: Element) -> list[str]:
    return element.get("class", "").split()


def add_class(element: Element, name: str) -> None:
    element.set("class", " ".join([*classes(element), name]))


def remove(parent: Element, child: Element) -> None:
    """Keeps the text that follows the child."""
    position = list(parent).index(child)
    if position:
        parent[position - 1].tail = (parent[position - 1].tail or "") + (child.tail or "")
    else:
        parent.text = (parent.text or "") + (child.tail or "")
    del parent[position]


class _Builder(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.open = [Element("div")]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _WHOLE_PAGE:
            return
        while self.open[-1].tag in _ENDS.get(tag, ()):
            self.open.pop()
        attributes = {name: value or "" for name, value in attrs if _ATTRIBUTE_NAME.fullmatch(name)}
        element = SubElement(self.open[-1], tag, attributes)
        if tag not in _VOID and len(self.open) < _DEEPEST:
            self.open.append(element)

    def handle_endtag(self, tag: str) -> None:
        for depth in range(len(self.open) - 1, 0, -1):
            if self.open[depth].tag == tag:
                del self.open[depth:]
                return

    def handle_data(self, data: str) -> None:
        parent = self.open[-1]
        if len(parent):
            parent[-1].tail = (parent[-1].tail or "") + data
        else:
            parent.text = (parent.text or "") + data
