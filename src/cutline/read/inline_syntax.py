"""What the dialects add to a run of text: references, citations, roles and attributes."""

import re
from typing import NamedTuple

from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline

from cutline.read.attributes import ATTRIBUTES, read_attributes

_KEY = r"\w(?:\w|[:.#$%&+?/-](?=\w))*"
_MENTION = re.compile(rf"(?<![\w@./])@({_KEY})")
_LABEL = re.compile(
    r"(?:fig|tbl|eq|sec|lst|thm|lem|cor|prp|cnj|def|exm|exr|sol|rem|alg|nte|tip|wrn|imp|cau)-[\w-]*\w", re.I
)
_IN_BRACKETS = re.compile(r"\[([^\[\]]*@[^\[\]]*)\]")
_CITED = re.compile(rf"\s*(?P<before>[^@]*?)\s*(?<!\w)(?P<year_only>-?)@(?P<key>{_KEY})(?P<after>[^@]*)", re.S)
_PLACE_IN_WORK = re.compile(r" \[((?:pp?\.|pages?|chap|ch\.|sec|§|\d)[^\[\]@]*)\](?![(\[{])", re.I)  # @ames [p. 3]
_ROLE = re.compile(r"\{([a-zA-Z0-9_+:-]+)\}(`+)(?!`)(.+?)(?<!`)\2(?!`)", re.S)
_DASH = re.compile(r"(?<!-)---(?![->])|(?<=\w)--(?![->])|(?<= )--(?= )")
_RAISED_OR_LOWERED = re.compile(r"([~^])((?:\\ |[^\s~^\[])+)\1")


class Cited(NamedTuple):
    key: str
    before: str = ""
    after: str = ""
    year_only: bool = False
    may_be_label: bool = True  # it was typed as @key, rather than in a role that only cites
    in_brackets: bool = False


def is_label(key: str) -> bool:
    """Whether @key refers to something numbered, rather than cites a work."""
    return bool(_LABEL.fullmatch(key))


def wording_in(words: str) -> str:
    """A link's words as a form for `Label.words`, if they ask for its target's number or name."""
    return words.replace("%s", "{number}") if re.search(r"%s|\{number\}|\{name\}", words) else ""


def mention(state: StateInline, silent: bool) -> bool:
    """@fig-name, or @key for a work. `state.env["is_mention"]` tells a key from a person's handle."""
    match = _MENTION.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    label = _LABEL.match(match[1])  # which ends before a full stop or a colon
    if not label and (silent or state.linkLevel or not state.env["is_mention"](match[1], False)):
        return False
    key = label[0] if label else match[1]
    state.pos += 1 + len(key)
    place = None if label else _PLACE_IN_WORK.match(state.src, state.pos, state.posMax)
    if not silent:
        token = state.push("mention", "", 0)
        token.content, token.meta["place"] = key, place[1] if place else ""
    state.pos = place.end() if place else state.pos
    return True


def citations(state: StateInline, silent: bool) -> bool:
    """[see @a, p. 3; @b]"""
    match = _IN_BRACKETS.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    cited = []
    for part in match[1].split(";"):
        item = _CITED.fullmatch(part)
        if not item or not (is_label(item["key"]) or state.env["is_mention"](item["key"], not item["before"])):
            return False
        cited.append(
            Cited(item["key"], item["before"], item["after"].rstrip(), bool(item["year_only"]), in_brackets=True)
        )
    if not silent:
        state.push("citations", "", 0).meta["cited"] = cited
    state.pos = match.end()
    return True


def role(state: StateInline, silent: bool) -> bool:
    """MyST's {name}`content`."""
    match = _ROLE.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent:
        token = state.push("role", "", 0)
        token.info, token.content = match[1], match[3]
    state.pos = match.end()
    return True


def attributes(state: StateInline, silent: bool) -> bool:
    """{width=50%} straight after an image, a link or code."""
    if state.src[state.pos] != "{" or state.pending or not state.tokens:
        return False
    match = ATTRIBUTES.match(state.src, state.pos, state.posMax)
    if not match or state.tokens[-1].type not in ("image", "link_close", "code_inline"):
        return False
    if not silent:
        state.tokens[-1].meta["attributes"] = read_attributes(match[0])
    state.pos = match.end()
    return True


def span(state: StateInline, silent: bool) -> bool:
    """[words]{.class}"""
    if state.src[state.pos] != "[":
        return False
    end = state.md.helpers.parseLinkLabel(state, state.pos)
    match = ATTRIBUTES.match(state.src, end + 1, state.posMax) if end > 0 else None
    if not match:
        return False
    if not silent:
        given = read_attributes(match[0])
        state.push("span_open", "span", 1).meta["attributes"] = given
        _tokenize(state, state.pos + 1, end)
        state.push("span_close", "span", -1).meta["attributes"] = given  # which may hide it
    state.pos = match.end()
    return True


def raised_or_lowered(state: StateInline, silent: bool) -> bool:
    """Pandoc's 2^nd^ and H~2~O."""
    match = _RAISED_OR_LOWERED.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent:
        tag = "sup" if match[1] == "^" else "sub"
        state.push(f"{tag}_open", tag, 1)
        _tokenize(state, *match.span(2))
        state.push(f"{tag}_close", tag, -1)
    state.pos = match.end()
    return True


def dashes(state: StateCore) -> None:
    """Two hyphens are an en dash and three an em dash, as in Sphinx and Pandoc, but not in an --option or address."""
    for token in state.tokens:
        in_address = False
        for child in token.children or ():
            if child.markup in ("autolink", "linkify"):
                in_address = child.nesting == 1
            elif child.type == "text" and "--" in child.content and not in_address:
                child.content = _DASH.sub(lambda dash: "–" if dash[0] == "--" else "—", child.content)


def _tokenize(state: StateInline, start: int, end: int) -> None:
    limit, state.pos, state.posMax = state.posMax, start, end
    state.md.inline.tokenize(state)
    state.posMax = limit
