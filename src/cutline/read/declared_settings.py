"""What becomes of each setting of Quarto, Jupyter Book and MyST. A name that is not declared here is ignored, aloud."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any

from cutline.errors import Fault, Kind, Place, ignored, warning
from cutline.page import Dialect
from cutline.read.book_settings import web_formats
from cutline.read.numbering import unused_in_numbering
from cutline.read.yaml_text import as_list, dig, place_of, switch
from cutline.term import as_doubt, holds_back_in_vain, moment_of


class Table:
    """Each list has dotted names, apart by spaces, where `a.{b c}` stands for a.b and a.c.

    - `honoured` settings do here what they do in their own tool.
    - Those with `no_bearing` are for other formats, editors or logs.
    - `always_on` are for something that every site has, so only turning one off is ignored.
    - `absent` are for something that no site has, so only turning one off is honoured.
    - Those `by_value`, such as filters, are judged where they are read.
    """

    def __init__(self, *bases: "Table", prefix: str = "", **lists: str) -> None:
        self._bases, self._prefix, self._lists = bases, prefix, lists

    def under(self, group: str) -> "Table":
        return Table(self, prefix=f"{group}.")

    @cached_property
    def fates(self) -> dict[str, str]:
        """The list that each name is in."""
        fates = {name: fate for base in self._bases for name, fate in base.fates.items()}
        for fate, text in self._lists.items():
            for start, group in re.findall(r"([^\s{]+)(?:\{(.*?)\})?", text, re.S):
                fates |= {start + end: fate for end in group.split() or [""]}
        return {self._prefix + name: fate for name, fate in fates.items()}

    def unused(self, settings: Any, what: str, is_metadata: Callable[[str], bool] = lambda _: False) -> list[Fault]:
        """`is_metadata` says whether an unknown name is the author's own, which pages refer to."""
        own = [name for name in settings if name not in self._names_in("")]
        used = {place_of(name) for name in own if is_metadata(name)}
        faults = [
            *self._unused(settings, "", what),
            *self._unused_in_formats(settings, what),
            *_wishes_for_pdf(settings),
        ]
        return [fault for fault in faults if fault.kind in (Kind.MISSPELT, Kind.CONDITION) or fault.at not in used]

    def _unused(self, settings: Any, group: str, what: str) -> Iterator[Fault]:
        for item in as_list(settings):
            for name, value in item.items() if isinstance(item, Mapping) else ():
                path = f"{group}{name}"
                fate = self.fates.get(path)
                if fate is None and self._names_in(f"{path}."):
                    yield from self._unused(value, f"{path}.", what)
                elif fate and name == "numbering":
                    yield from unused_in_numbering(value, of_project=bool(group))
                elif not _has_its_effect(fate, value):
                    if fate is None and (fault := holds_back_in_vain(str(name), value, item, place_of(name))):
                        yield as_doubt(fault, name)
                    sort = f"{group[:-1]} setting" if group else what
                    yield ignored(sort, str(name), place_of(name), self._names_in(group))

    def _unused_in_formats(self, settings: Any, what: str) -> Iterator[Fault]:
        """Quarto allows a page's settings under a format too. Those of a dashboard are passed over with it."""
        formats = settings.get("format") if "format" in self.fates else None
        for name in web_formats(settings) if formats else ():
            table = Table(self, _REVEALJS) if name.endswith("revealjs") else self
            faults = table._unused(formats[name] if isinstance(formats, Mapping) else None, "", what)
            if name in ("html", "live-html") or table is not self:
                yield from faults
            else:
                yield ignored("format", name, place_of(name), remedy="The page is published as an ordinary one.")
                yield from (fault for fault in faults if fault.kind is Kind.MISSPELT)

    def _names_in(self, group: str) -> set[str]:
        return self._groups.get(group, set())

    @cached_property
    def _groups(self) -> dict[str, set[str]]:
        groups: dict[str, set[str]] = {}
        for path in self.fates:
            group = ""
            for name in path.split("."):
                groups.setdefault(group, set()).add(name)
                group += f"{name}."
        return groups


def _wishes_for_pdf(settings: Any) -> Iterator[Fault]:
    """Quarto's formats, and MyST's exports by their format, file or template."""
    formats = settings.get("format")
    wishes = list(formats) if isinstance(formats, Mapping) else as_list(formats)
    for group in (settings, dig(settings, "project")):
        for export in as_list(dig(group, "exports") or dig(group, "export")):
            wishes = [*wishes, dig(export, "format") or dig(export, "output") or export]
    for wish in wishes:
        if isinstance(wish, str) and {"pdf", "typst"} & set(re.split(r"[-+.]", wish)):
            remedy = "Make one with: cutline pdf --out FILE, or add it to the site with: cutline build --pdf"
            yield warning(
                "This asks for a PDF, which a plain build does not write.", remedy, place_of(wish), kind=Kind.PDF
            )


def _has_its_effect(fate: str | None, value: Any) -> bool:
    if fate == "always_on":
        return switch(value) is not False
    if fate == "absent":
        return not value or switch(value) is False or value in ("none", "remove")
    return fate is not None


_SLIDES = Table(honoured="incremental smaller center scrollable slide-level footer logo institute")
_REVEALJS = Table(
    _SLIDES,
    no_bearing="width height margin min-scale max-scale hash-type fragment-in-url pdf-max-pages-per-slide",
    always_on="""slide-number progress controls keyboard touch overview hash auto-stretch center-title-slide
        code-line-numbers""",
    absent="""toc transition transition-speed background-transition chalkboard multiplex menu history loop shuffle
        auto-slide mouse-wheel navigation-mode preview-links show-notes show-slide-number title-slide-attributes
        parallax-background-image code-block-height output-location revealjs-plugins scroll-view template-partials
        pdf-separate-fragments auto-animate-easing auto-animate-duration""",
)
_QUARTO = Table(
    _SLIDES,
    honoured="""title description bibliography format metadata-file metadata-files draft release solutions engine freeze
        enabled ipynb eval echo output include error warning code-fold code-summary fig-width fig-height number-sections
        execute.{enabled ipynb freeze eval echo output include error warning fig-width fig-height} knitr.opts_chunk
        fig-align code-links format-links pyodide.{packages resources} live.show-solutions""",
    no_bearing="""editor editor_options jupyter jupytext kernelspec language_info message cache daemon keep-md keep-tex
        keep-ipynb keep-typ execute.{message cache daemon daemon-restart debug keep-md keep-ipynb} knitr.opts_knit
        pdf-engine documentclass classoption geometry papersize colorlinks fig-pos lof lot reference-doc latex-engine
        always_allow_html embed-resources self-contained self-contained-math html-math-method quarto-required""",
    always_on="toc code-copy anchor-sections link-citations search citeproc fig-responsive",
    absent="""theme css brand author date date-modified date-format categories keywords image image-alt order lang
        number-depth number-offset toc-depth toc-title toc-location toc-expand page-layout grid
        code-tools code-link code-line-numbers code-overflow code-annotations code-block-bg highlight-style
        syntax-highlighting mainfont monofont fontsize fontcolor linkcolor backgroundcolor linestretch smooth-scroll
        include-in-header include-before-body include-after-body header-includes csl citation citation-location
        reference-location citations-hover footnotes-hover crossref comments lightbox title-block-banner about
        title-block-style fig-asp fig-dpi fig-format fig-cap-location tbl-cap-location cap-location df-print
        resources other-links output-file pagetitle params server shortcodes sidebar language license
        copyright doi callout-appearance callout-icon link-external-icon link-external-newwindow from editor-options
        execute.{fig-asp fig-dpi fig-format df-print}""",
    by_value="filters ipynb-filter ipynb-filters execute.{ipynb-filter ipynb-filters}",
)
QUARTO_PAGE = Table(
    _QUARTO,
    honoured="""subtitle abstract nocite aliases author date date-format categories resources
        listing.{id contents include exclude type fields field-display-names sort max-items date-format}""",
    no_bearing="image image-alt order",
    absent="listing.{categories feed page-size sort-ui filter-ui template grid-columns image-height table-hover}",
)
_SITE = Table(
    honoured="""title description author copyright license site-url repo-url favicon page-footer drafts bibliography
        code-links chapters appendices references sidebar.{contents logo tools} navbar.{left right logo tools}
        announcement.content repo-actions repo-branch repo-subdir issue-url""",
    no_bearing="output-file site-path sidebar.id",
    by_value="draft-mode",
    always_on="search page-navigation sidebar.search navbar.search open-graph",
    absent="""subtitle date image cover-image announcement.{icon dismissable type position} twitter-card reader-mode
        google-analytics plausible-analytics cookie-consent comments bread-crumbs back-to-top-navigation
        downloads sharing other-links margin-header margin-footer body-header body-footer llms-txt
        sidebar.{title subtitle style background foreground border align alignment collapse-level pinned header
        footer logo-alt logo-href} navbar.{title background foreground collapse pinned logo-alt logo-href}""",
)
QUARTO_PROJECT = Table(
    _QUARTO,
    _SITE.under("website"),
    _SITE.under("book"),
    honoured="""lang author papersize brand linkcolor mainfont monofont profile.{default group}
        project.{type render output-dir execute-dir resources}""",
    no_bearing="project.{title lib-dir preview}",
    absent="project.{pre-render brand}",
    by_value="project.post-render",
)
QUARTO_BOOK = Table(QUARTO_PROJECT, honoured="number-depth")

_MYST_NB = "execution_mode execution_allow_errors execution_in_temp remove_code_source remove_code_outputs"
_RISE = Table(
    no_bearing="scroll autolaunch start_slideshow_at auto_select auto_select_fragment width height",
    always_on="controls progress slideNumber",
    absent="theme transition enable_chalkboard header footer backimage overlay center history",
)
_RISE = Table(_RISE.under("rise"), _RISE.under("livereveal"))
_NOTEBOOK = Table(_RISE, honoured="kernelspec", no_bearing="jupytext jupyter language_info file_format")
JUPYTER_BOOK_PAGE = Table(
    _NOTEBOOK,
    honoured=f"""title subtitle description abstract label orphan author authors date math substitutions
        myst.substitutions execution.allow_errors mystnb.{{{_MYST_NB}}}""",
    no_bearing="mystnb.{execution_show_tb execution_raise_on_error execution_cache_path} myst.enable_extensions",
    absent="""html_meta nosearch tocdepth myst.html_meta execution.timeout
        mystnb.{execution_timeout merge_streams number_source_lines output_stderr render_image_options}""",
)
JUPYTER_BOOK_PROJECT = Table(
    honoured="""title description author copyright logo language exclude_patterns only_build_toc_files bibtex_bibfiles
        execute.{execute_notebooks exclude_patterns timeout allow_errors run_in_temp}
        parse.{myst_substitutions myst_enable_extensions}
        html.{baseurl favicon extra_footer use_multitoc_numbering} repository.url
        html.{use_repository_button use_issues_button use_edit_page_button announcement}
        sphinx.config.html_theme_options.{announcement external_links icon_links repository_url repository_branch
        path_to_docs use_repository_button use_issues_button use_edit_page_button use_source_button use_download_button}
        sphinx.config.html_theme_options.launch_buttons.{colab_url binderhub_url jupyterhub_url notebook_interface
        thebe jupyterlite_url}
        sphinx.config.{language exclude_patterns bibtex_bibfiles myst_substitutions intersphinx_mapping redirects
        rediraffe_redirects mathjax_config mathjax3_config mathjax4_config hide_solutions todo_include_todos
        nb_execution_mode nb_execution_excludepatterns nb_execution_timeout nb_execution_allow_errors
        nb_execution_in_temp nb_remove_code_source nb_remove_code_outputs jupyter_execute_notebooks
        execution_excludepatterns execution_timeout execution_allow_errors execution_in_temp myst_enable_extensions}
        repository.{branch path_to_book} launch_buttons.{colab_url binderhub_url jupyterhub_url notebook_interface
        thebe jupyterlite_url}""",
    no_bearing="""latex project execute.{cache show_tb raise_on_error}
        parse.{myst_url_schemes myst_dmath_double_inline} sphinx.recursive_update
        sphinx.config.{suppress_warnings nitpicky linkcheck_ignore linkcheck_timeout latex_elements latex_engine
        latex_documents myst_heading_anchors mathjax_path nb_custom_formats
        nb_execution_show_tb nb_execution_raise_on_error nb_execution_cache_path}""",
    always_on="html.home_page_in_navbar",
    absent="""launch_buttons.deepnote_url bibtex_reference_style
        sphinx.config.html_theme_options.launch_buttons.deepnote_url
        execute.stderr_output parse.myst_extended_syntax
        html.{analytics google_analytics_id
        comments extra_navbar navbar_footer_text}
        sphinx.config.{html_theme html_static_path html_css_files html_js_files html_extra_path
        html_favicon html_context templates_path bibtex_reference_style nb_mime_priority_overrides
        nb_render_image_options nb_merge_streams nb_code_prompt_show nb_code_prompt_hide nb_output_stderr}""",
    by_value="sphinx.{extra_extensions local_extensions}",
)

_MYSTMD = Table(
    honoured="""title description bibliography math abbreviations execute.skip settings.output_stdout
        numbering binder downloads""",
    no_bearing="exports export execute.{cache depends_on_env} settings.{myst_to_tex myst_to_jats}",
    absent="""subtitle short_title author authors affiliations date keywords subject venue doi license copyright github
        thumbnail banner funding social tags open_access edit_url source_url options
        settings.{output_stderr output_matplotlib_strings parser}""",
)
_PARTS = "abstract summary keypoints dedication epigraph data_availability acknowledgments acknowledgements"
MYSTMD_PAGE = Table(
    _MYSTMD,
    _NOTEBOOK,
    honoured=f"subtitle author authors date label skip_execution {_PARTS} parts.{{{_PARTS}}}",
    absent="site enumerator",
)
MYSTMD_PROJECT = Table(
    _MYSTMD.under("project"),
    honoured="""extends extend site.{title nav actions parts.banner options.logo options.favicon options.folders}
        project.{toc exclude author authors copyright license github}
        project.jupyter.binder.{url repo ref provider} project.thebe.binder.{url repo ref provider}
        project.{jupyter.lite thebe.lite}""",
    no_bearing="version project.{id error_rules requirements kernelspec} site.domains",
    absent="""project.{jupyter.server thebe.server}
        project.{parts references resources static_files} site.{template parts.footer projects}
        site.options.{logo_dark logo_text logo_url style analytics_google analytics_plausible hide_toc
        hide_outline hide_footer_links hide_search hide_authors outline_maxdepth}""",
    by_value="project.{plugins edit_url}",
)
CONTENTS = Table(
    honoured="""root file href url glob pattern auto title caption text section part parts chapters sections subtrees
        entries children contents menu numbered reversed hidden sort options.{numbered reversed caption}
        defaults.{numbered reversed}""",
    no_bearing="format id meta titlesonly options.{titlesonly hidden} defaults.{titlesonly hidden}",
    absent="maxdepth icon target rel aria-label open_in_same_tab options.maxdepth defaults.maxdepth",
)
# A page with no project around it may be for either tool.
_ANY_MYST_PAGE = Table(MYSTMD_PAGE, JUPYTER_BOOK_PAGE, honoured="execute")
_CUTLINES_OWN = ("live", "notebook", "publish", "inputs", "bibliography", "nocite", "release", "draft", "solutions")
_OF_NOTEBOOKS = ("mystnb", "execution", "rise", "livereveal")
_PAGE_TABLES = {Dialect.QUARTO: QUARTO_PAGE, Dialect.JUPYTER_BOOK: JUPYTER_BOOK_PAGE, Dialect.MYSTMD: MYSTMD_PAGE}


def unused_in_page(
    settings: Mapping[str, Any], dialect: Dialect, is_metadata: Callable[[str], bool], at: Place
) -> list[Fault]:
    """A notebook's metadata has no lines, and most of it is its editor's."""
    table = _PAGE_TABLES.get(dialect, _ANY_MYST_PAGE)
    written = {
        name: value
        for name, value in settings.items()
        if (name not in _CUTLINES_OWN or isinstance(value, Mapping) or (name == "publish" and moment_of(value)))
        and (place_of(name).file or name in _OF_NOTEBOOKS or holds_back_in_vain(name, value, settings, at))
        and not (name == "slides" and switch(value) is not None)
    }
    faults = table.unused(written, "front matter key", is_metadata)
    return [fault if fault.at.file else fault._replace(at=at) for fault in faults]
