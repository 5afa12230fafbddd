"""Decides whether @key cites a work, refers to a label or is someone's handle. Works are cited by author and year."""

import re
from string import ascii_lowercase
from urllib.parse import unquote

from cutline.article import Work
from cutline.document.context import Context
from cutline.errors import Kind, Place
from cutline.page.dialects import Markup
from cutline.page.tree import Address, Citation, Cited, Hyperlink, Node, Text
from cutline.read.inline_rules import DOI, LABEL
from cutline.read.slips import CITE_BY_KEY, shows_as_typed


def citation_nodes(citation: Citation, context: Context) -> list[Node]:
    items, at = [item for item in citation.children if isinstance(item, Cited)], citation.at
    if citation.form == "sentence":
        return _joined([_in_sentence(item, citation, context) for item in items], at)
    if citation.form != "brackets":
        return _joined([_with_words(item, citation.form, citation, context) for item in items], at)
    if not citation.is_role and not all(_is_meant(item.key, not item.title, context) for item in items):
        return _as_typed(items, citation, context)
    cited = [
        _with_words(item, "{year}" if item.year_only else "{authors}, {year}", citation, context) for item in items
    ]
    if citation.is_role or not all(_is_reference(item.key, context) for item in items):
        return _enclosed("(", _joined(cited, at), ")", at)
    if context.dialect.markup is Markup.GITHUB and any(item.title or item.children for item in items):
        return _enclosed("[", _joined(cited, at), "]", at)  # an aside, as typed
    return _joined(cited, at, ", ")


def listed_without_citing(context: Context) -> set[Work]:
    """The works that Pandoc's `nocite` adds to a page's list, where @* is all of them."""
    works, keys = context.surroundings.works, re.findall(r"@([^\s,;\]']+)", str(context.page.meta.get("nocite", "")))
    if "*" in keys:
        return set(works.values())
    return {work for key in keys if (work := _work(key, context))}


def told_apart(works: list[Work], published: list[Node]) -> list[Work]:
    """A page's works, with 2020a and 2020b for those that would read alike, also in its citations."""
    lettered: dict[str, Work] = {}
    groups: dict[tuple[str, str], list[Work]] = {}
    for work in works:
        groups.setdefault((work.short_authors, work.year), []).append(work)
    for alike in groups.values():
        if len(alike) > 1 and alike[0].year.isdecimal():
            for work, letter in zip(alike, ascii_lowercase, strict=False):
                lettered[f"#{work.id}"] = work._replace(year=work.year + letter)
    for node in set(published) if lettered else ():
        match node:
            case Hyperlink(children=[Text(computed=True) as words]) if node.address.target in lettered:
                year = lettered[node.address.target].year
                words.text = words.text.replace(year[:-1], year)
    return [lettered.get(f"#{work.id}", work) for work in works]


def reference(label: str, at: Place, kind: str = "number", wording: str = "") -> Hyperlink:
    return Hyperlink(at=at, address=Address(at=at, target=label, kind=kind), wording=wording)


def _work(key: str, context: Context) -> Work | None:
    """By its key, whatever the case unless two keys differ only in that, or by its DOI."""
    works = context.surroundings.works
    if doi := _doi(key, context):
        ending = f"doi.org/{doi}".lower()
        return works.get(key) or next((w for w in works.values() if unquote(w.url).lower().endswith(ending)), None)
    return works.get(key) or works.get(key.lower())


def _doi(key: str, context: Context) -> str:
    match = DOI.fullmatch(key) if context.dialect.cites_dois else None
    return match[1] if match else ""


def _is_meant(key: str, opens_brackets: bool, context: Context) -> bool:
    """Whether @key cites a work or refers to a label, rather than being someone's handle."""
    works, dialect = context.surroundings.works, context.dialect
    if LABEL.fullmatch(key) or _work(key, context) or (opens_brackets and works):
        return True
    if not dialect.labels_need_prefix:
        return dialect.mentions_any_word or opens_brackets or "-" in key or ":" in key
    return dialect.markup is Markup.PANDOC and bool(works)


def _is_reference(key: str, context: Context) -> bool:
    could_be = not context.dialect.labels_need_prefix or bool(LABEL.fullmatch(key))
    return could_be and not _work(key, context) and not _doi(key, context)


def _in_sentence(item: Cited, citation: Citation, context: Context) -> list[Node]:
    """Ames (2020), or Bell (2021, p. 3)."""
    at, form = item.at, "{authors} ({year})"
    if item.children and _work(item.key, context):
        link = _link(item, form.removesuffix(")"), citation, context)
        return [*_before(item), link, *_enclosed(", ", item.children, ")", at)]
    if citation.is_role:
        return _with_words(item, form, citation, context)
    place = _enclosed(" [", item.children, "]", at) if item.children else []
    return [_mention(item, context), *place]


def _mention(item: Cited, context: Context) -> Node:
    if _is_meant(item.key, False, context):
        return _link(item, "{authors} ({year})", Citation(at=item.at, form="sentence"), context)
    return Text(at=item.at, text=f"@{item.key}")


def _as_typed(items: list[Cited], citation: Citation, context: Context) -> list[Node]:
    """Brackets that are no citation."""
    at, parts = citation.at, []
    for item in items:
        hyphen = [Text(at=at, text="-")] if item.year_only else []
        parts.append([*_before(item), *hyphen, _mention(item, context), *item.children])
    opening = Text(at=at, text="[")
    if context.dialect.markup is Markup.PANDOC and not items[0].title:
        opening.slip = shows_as_typed(f"[@{items[0].key}", CITE_BY_KEY, at)
    return [opening, *_joined(parts, at), Text(at=at, text="]")]


def _with_words(item: Cited, form: str, citation: Citation, context: Context) -> list[Node]:
    comma = [Text(at=item.at, text=", ")] if citation.is_role and item.children else []
    return [*_before(item), _link(item, form, citation, context), *comma, *item.children]


def _link(item: Cited, form: str, citation: Citation, context: Context) -> Node:
    at, key, works, dialect = item.at, item.key, context.surroundings.works, context.dialect
    if work := _work(key, context):
        context.cited[work.key] = work
        words = Text(at=at, text=form.format(authors=work.short_authors, year=work.year), computed=True)
        address = Address(at=at, target=f"#{work.id}", kind="anchor")
        return Hyperlink(at=at, address=address, tooltip=work.title, children=[words])
    if doi := _doi(key, context):  # its authors could be had only from the network
        words = Text(at=at, text=f"doi:{doi}", computed=True)
        return Hyperlink(at=at, address=Address(at=at, target=f"https://doi.org/{doi}"), children=[words])
    if not citation.is_role and not dialect.labels_need_prefix:
        must_exist = citation.form == "brackets" and (works or dialect.mentions_any_word)
        return reference(key, at, "citation" if must_exist else "mention")
    if not citation.is_role and LABEL.fullmatch(key):
        # On a native page @def-con may be someone's handle, so there it is a reference only if the label exists.
        may_be_handle = dialect.markup is Markup.GITHUB and not key.startswith(("fig-", "tbl-", "eq-"))
        # In [Chapter @sec-a], the author's word takes the place of ours.
        has_own_word = item.year_only or (item.title and dialect.markup is Markup.PANDOC)
        return reference(key, at, "mention" if may_be_handle else "number", "{number}" if has_own_word else "")
    remedy = context.suggestion(key, (work.key for work in works.values())) or "Add it, or correct the key."
    context.fault(f'The bibliography has no work "{key}".', remedy, at, Kind.CITATION)
    return Text(at=at, text=key)


def _before(item: Cited) -> list[Node]:
    return [*item.title, Text(at=item.at, text=" ")] if item.title else []


def _enclosed(opening: str, nodes: list[Node], closing: str, at: Place) -> list[Node]:
    return [Text(at=at, text=opening), *nodes, Text(at=at, text=closing)]


def _joined(items: list[list[Node]], at: Place, separator: str = "; ") -> list[Node]:
    nodes: list[Node] = []
    for item in items:
        if nodes:
            nodes.append(Text(at=at, text=separator))
        nodes += item
    return nodes
