"""A Sphinx extension that lists the book's passages for ``chapters/_static/search.js``.

Sphinx's own search drops numbers, leads only to a page, and quotes formulas as raw TeX.
"""

import json
from typing import Any

from bs4 import BeautifulSoup, Tag
from docutils import nodes
from sphinx.application import Sphinx

TITLES = "h1, h2, h3, h4, .admonition-title, dt.sig"
PASSAGES = (
    f"{TITLES}, details.check:not(.noted) > summary, p, div.math, table.table tr, table.dataframe"
)
FURNITURE = ".headerlink, .viewcode-link, .check-body, details.hide > summary, .toctree-wrapper"


def passages_in(page: BeautifulSoup) -> list[Tag]:
    found = page.select(f":is({PASSAGES}):not(:is({PASSAGES}, {FURNITURE}) *)")
    return [passage for passage in found if passage.get_text().strip()]


def text_of(passage: Tag) -> str:
    """Its words, with each formula between \\( and \\)."""
    copy = BeautifulSoup(str(passage), "html.parser")
    for furniture in copy.select(FURNITURE):
        furniture.decompose()
    for cell in copy.select("td, th"):
        cell.append(" ")
    for formula in copy.select("div.math"):
        formula.string = rf"\({formula.get_text().strip()[2:-2]}\)"
    return " ".join(copy.get_text().split())


def anchors_of(passage: Tag, spare: str) -> list[str]:
    """The ids that name the passage, or what it is the title of. It gets one if it has none."""
    whole = passage.parent if passage.css.match(f"{TITLES}, summary") else None
    named = passage if passage.get("id") or whole is None else whole
    named["id"] = named.get("id") or spare
    return [str(tag["id"]) for tag in [named, *named.select(":scope > span[id]:empty")]]


class Index:
    def __init__(self) -> None:
        self.pages: dict[str, dict[str, Any]] = {}

    def add(
        self, app: Sphinx, name: str, template: str, context: dict[str, Any], tree: nodes.document
    ) -> None:
        if name not in app.env.titles:  # Sphinx's own pages, such as the search itself
            return
        page = BeautifulSoup(context["body"], "html.parser")
        passages = [
            {
                "anchors": anchors_of(passage, f"passage-{number}"),
                "text": text_of(passage),
                "isTitle": passage.css.match(TITLES),
            }
            for number, passage in enumerate(passages_in(page))
        ]
        context["body"] = str(page)
        self.pages[name] = {"address": f"{name}.html", "passages": passages}

    def write(self, app: Sphinx, error: Exception | None) -> None:
        if self.pages and not error:
            in_reading_order = [self.pages[name] for name in app.env.collect_relations()]
            script = f"const PAGES = {json.dumps(in_reading_order)};\n"
            (app.outdir / "_static" / "passages.js").write_text(script, encoding="utf-8")


def setup(app: Sphinx) -> dict[str, bool]:
    index = Index()
    app.set_html_assets_policy("always")  # so that the results' formulas are typeset
    app.connect("html-page-context", index.add)
    app.connect("build-finished", index.write)
    return {"parallel_read_safe": True, "parallel_write_safe": False}
