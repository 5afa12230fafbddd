"""Puts the layout around each article, and makes the site's shared files."""

import json
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from markupsafe import Markup

from cutline import theme
from cutline.errors import CutlineError, Fault, Place
from cutline.execute.inputs import digest
from cutline.markup import marks
from cutline.markup.article import Article
from cutline.markup.templates import Templates
from cutline.pipeline.course import Course, Page
from cutline.pipeline.links import Links

Files = dict[str, bytes | Path]

_NEIGHBOURS = 12  # each way in the course menu, so that a page doesn't grow with the course


def site_files(course: Course, articles: dict[str, Article], links: Links, templates: Templates) -> Files:
    own = course.root / "templates"
    styles = theme.styles(own)
    assets = {"css": styles.encode(), "js": theme.scripts().encode(), "svg": theme.favicon(own)}
    names = {kind: f"assets/site-{digest(content)[:10]}.{kind}" for kind, content in assets.items()}
    files: Files = {names[kind]: content for kind, content in assets.items()}
    files["assets/search.js"] = _search_index(course, articles)
    for asset in sorted(own.glob("assets/**/*")):
        if asset.is_file() and not asset.name.startswith("."):
            files[asset.relative_to(own).as_posix()] = asset

    settings = course.settings
    site = settings._asdict() | {"title": settings.title or articles["index"].title}
    summaries = [_summary(page, articles[page.name], number) for number, page in enumerate(course.pages)]
    shared = {"site": site, "assets": names, "pages": summaries, "lessons": summaries[1:]}
    faults = []
    for number, page in enumerate(course.pages):
        article = articles[page.name]
        layout = article.meta.get("layout", "home" if number == 0 else "lesson").removesuffix(".html") + ".html"
        if "layout" in article.meta and not templates.exists(layout):
            faults.append(
                Fault(
                    f"There is no layout templates/{layout}. Write it, or remove the setting.", at=Place(page.file, 1)
                )
            )
            continue
        targets = links.targets[page.name]
        html = templates.render(
            layout,
            **shared,
            page=summaries[number],
            root=page.to_root,
            content=Markup(_linked(article.html, [escape(target.from_page(page)) for target in targets])),
            menu=summaries[max(1, number - _NEIGHBOURS) : number + _NEIGHBOURS + 1],
            previous=summaries[number - 1] if number else None,
            next=summaries[number + 1] if number + 1 < len(summaries) else None,
        )
        files[page.path] = html.encode(errors="replace")
        files |= {page.folder + name: content for name, content in article.files.items()}
        for path, notebook in article.notebooks.items():
            base = settings.url or "../" * path.count("/")
            files[path] = _linked(notebook, [base + quote(target.path) + target.suffix for target in targets]).encode()

    # Served in place of any missing address, so it can lean on no relative link.
    files["404.html"] = templates.render("404.html", **shared, styles=Markup(styles), root=settings.url or "/").encode()
    files[".nojekyll"] = b""
    if settings.url:
        files["sitemap.xml"] = templates.render("sitemap.xml", **shared).encode()
    folders = {path.rsplit("/", depth)[0] for path in files for depth in range(1, path.count("/") + 1)}
    for path in sorted(links.published.keys() & (files.keys() | folders)):
        faults.append(
            Fault(f"Cutline writes its own {path} in the site. Rename this file.", at=Place(f"content/{path}"))
        )
    if faults:
        raise CutlineError(*faults)
    return files | links.published


def _summary(page: Page, article: Article, number: int) -> dict[str, Any]:
    """A page as templates see it."""
    opening = next((section.text for section in article.sections if section.text), "")
    return {
        **article.meta,
        "title": article.title,
        "summary": article.meta["description"]
        or (opening if len(opening) < 160 else opening[:157].rsplit(" ", 1)[0] + "…"),
        "name": page.name,
        "number": number,
        "url": quote(page.path),
        "folder": quote(page.folder),
        "minutes": article.minutes,
        "headings": article.headings,
    }


def _linked(text: str, addresses: list[str]) -> str:
    return marks.LINK_SLOT.sub(lambda match: addresses[int(match[1])], text)


def _search_index(course: Course, articles: dict[str, Article]) -> bytes:
    """A script rather than JSON, as a page opened from disk may load the one and not the other."""
    pages = [[quote(page.path), articles[page.name].title, articles[page.name].sections] for page in course.pages]
    return f"cutlineSearchIndex={json.dumps(pages, ensure_ascii=False, separators=(',', ':'))}".encode()
