"""Puts together a markdown-it parser for each kind of markup.

The rules read their settings from the environment of a parse, which `inlines.InlineReader` makes.
"""

import re
from functools import cache

from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin

from cutline.page.dialects import Markup
from cutline.read import block_rules, inline_rules, quotes

_BARE_ADDRESS = re.compile(r"""(?<![<"'])(?<!\]\()(?:https?://|(?<!/)www\.)|\w@\w+\.""")
_INTERRUPTS = ["paragraph", "reference", "blockquote", "list"]


def parser_for(markup: Markup, text: str = "", field_lists: bool = False) -> MarkdownIt:
    """Finding bare addresses is slow to set up, so only a text that seems to have one pays for it."""
    return _parser(markup, bool(_BARE_ADDRESS.search(text)), field_lists)


@cache
def plain_parser(markup: Markup) -> MarkdownIt:
    """For text that is not Markdown, but may hold formulas and values."""
    markdown = MarkdownIt("zero")
    _add_computed_rules(markdown, markup)
    markdown.inline.ruler.push("escaped_dollar", inline_rules.escaped_dollar)
    return markdown


@cache
def _parser(markup: Markup, linkify: bool, field_lists: bool) -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    markdown.use(footnote_plugin, inline=markup is Markup.PANDOC, move_to_end=False)
    # A link may hold a value, so it is encoded later, once that is known.
    markdown.normalizeLink = lambda url: url  # type: ignore[method-assign]
    blocks, inline = markdown.block.ruler, markdown.inline.ruler
    blocks.at("table", block_rules.pipe_table, {"alt": _INTERRUPTS[:2]})
    blocks.before("table", "comment", block_rules.comment, {"alt": _INTERRUPTS[:3]})
    blocks.at("html_block", block_rules.html, {"alt": _INTERRUPTS[:3]})
    blocks.at("heading", block_rules.heading, {"alt": _INTERRUPTS[:3]})
    blocks.at("paragraph", block_rules.paragraph)
    blocks.disable("lheading")
    _add_computed_rules(markdown, markup)
    inline.before("autolink", "comment", inline_rules.comment)
    inline.after("link", "citations", inline_rules.citations)
    inline.push("attributes", inline_rules.attributes)
    inline.push("mention", inline_rules.mention)
    if markup is Markup.GITHUB:
        markdown.options["strikethrough_single_tilde"] = True
        blocks.before("table", "stand_ins", block_rules.stand_ins, {"alt": _INTERRUPTS})
    else:
        _add_book_rules(markdown)
    markdown.core.ruler.before("text_join", "quotes", quotes.curl_tokens)
    if markup is Markup.MYST:
        _add_myst_rules(markdown, field_lists)
    else:
        blocks.before("table", "colons", block_rules.colons, {"alt": _INTERRUPTS})
    if markup is Markup.PANDOC:
        _add_pandoc_rules(markdown)
    if linkify:
        _add_linkify(markdown)
    return markdown


def _add_computed_rules(markdown: MarkdownIt, markup: Markup) -> None:
    inline = markdown.inline.ruler
    inline.before("escape", "formula", inline_rules.formula)
    if markup is Markup.MYST:
        inline.before("backticks", "role", inline_rules.role)
        inline.push("substitution", inline_rules.substitution)
    elif markup is Markup.PANDOC:
        from cutline.read import pandoc_rules

        inline.before("backticks", "inline_code", pandoc_rules.inline_code)
        inline.before("backticks", "raw", pandoc_rules.raw)
        inline.push("shown_shortcode", pandoc_rules.shown_shortcode)
        inline.push("shortcode", pandoc_rules.inline_shortcode)


def _add_book_rules(markdown: MarkdownIt) -> None:
    from mdit_py_plugins.deflist import deflist_plugin

    markdown.use(deflist_plugin)
    markdown.block.ruler.before("deflist", "long_paragraph", block_rules.long_paragraph)
    markdown.inline.ruler.after("link", "span", inline_rules.span)
    markdown.core.ruler.before("text_join", "dashes", inline_rules.dashes)


def _add_myst_rules(markdown: MarkdownIt, field_lists: bool) -> None:
    from mdit_py_plugins.colon_fence import colon_fence_plugin
    from mdit_py_plugins.myst_blocks import myst_block_plugin

    markdown.use(colon_fence_plugin).use(myst_block_plugin)
    if field_lists:
        from mdit_py_plugins.field_list import fieldlist_plugin

        markdown.use(fieldlist_plugin)


def _add_pandoc_rules(markdown: MarkdownIt) -> None:
    from cutline.read import pandoc_rules, pandoc_tables

    blocks = markdown.block.ruler
    blocks.before("table", "caption", pandoc_tables.caption)
    blocks.before("table", "grid_table", pandoc_tables.grid_table, {"alt": ["paragraph"]})
    blocks.before("table", "shortcode", pandoc_rules.shortcode, {"alt": _INTERRUPTS})
    blocks.before("code", "indented_cell", pandoc_rules.indented_cell, {"alt": _INTERRUPTS})
    blocks.before("fence", "fence_with_backticks", pandoc_rules.fence_with_backticks, {"alt": _INTERRUPTS})
    blocks.before("code", "dashed_table", pandoc_tables.dashed_table)
    blocks.before("reference", "reference_with_shortcode", pandoc_rules.reference_with_shortcode)
    blocks.before("hr", "metadata", pandoc_rules.metadata)
    blocks.after("list", "lettered_list", pandoc_rules.lettered_list, {"alt": ["paragraph"]})
    blocks.before("deflist", "paragraph_above_caption", pandoc_rules.paragraph_above_caption)
    markdown.inline.ruler.before("escape", "hard_space", pandoc_rules.hard_space)
    markdown.inline.ruler.before("escape", "latex_definition", pandoc_rules.latex_definition)
    markdown.inline.ruler.before("escape", "latex_for_paper", pandoc_rules.latex_for_paper)
    markdown.inline.ruler.push("raised_or_lowered", pandoc_rules.raised_or_lowered)


def _add_linkify(markdown: MarkdownIt) -> None:
    markdown.options["linkify"] = True
    markdown.enable("linkify")
    assert markdown.linkify is not None
    markdown.linkify.set({"fuzzy_link": False})  # GitHub doesn't take 'setup.py' for an address
    # A footnote's mark straight after an address is no part of it.
    match_at_start = markdown.linkify.match_at_start
    markdown.linkify.match_at_start = lambda text: match_at_start(text.partition("[^")[0])
    markdown.linkify.add("www.", {"validate": r"[\w-]+\.[^\s<]*[\w/]", "normalize": _with_scheme})


def _with_scheme(_linkify: object, match: object) -> None:
    match.url = f"http://{match.url}"  # type: ignore[attr-defined]
