"""A Sphinx extension that puts the machine's work one click away.

A section's cells tagged ``check`` fold to one line at its end. A cell that solves an exercise goes
into the closed box above it. The source of a check stands inside its output, and that of an
erratum says nothing more than its box, so neither is shown again.
"""

import html
import re
from collections import Counter

from docutils import nodes
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer
from sphinx.application import Sphinx
from sphinx.util.logging import getLogger

SOURCE = re.compile(r'<pre class="check-code"[^>]*>(.*?)</pre>', re.DOTALL)
EVIDENCE = re.compile(r'<details class="check (\w+)"')
# Slips of notation are missing here, as only the errata show them.
COUNTED_AS = dict.fromkeys(["proved", "enclosed", "refuted"], "checked by machine") | {
    "tested": "tested on samples",
    "argued": "argued in the prose only",
    "cited": "taken on trust",
}


def highlighted(source: re.Match[str]) -> str:
    code = highlight(html.unescape(source[1]), PythonLexer(), HtmlFormatter(nowrap=True))
    return f'<div class="highlight"><pre class="check-code">{code}</pre></div>'


def having(name: str, tree: nodes.Element) -> list[nodes.container]:
    return [box for box in tree.findall(nodes.container) if name in box["classes"]]


def highlight_sources(cell: nodes.container) -> None:
    outputs = [raw for raw in cell.findall(nodes.raw) if SOURCE.search(raw.astext())]
    if not outputs:
        message = "this cell is tagged `check`, but no check in its output holds its source"
        getLogger(__name__).warning(message, location=cell)
    for raw in outputs:
        raw[:] = [nodes.Text(SOURCE.sub(highlighted, raw.astext()))]


def summary(evidence: list[str]) -> str:
    """Such as "7 steps checked by machine, 1 tested on samples"."""
    counts = Counter(COUNTED_AS[kind] for kind in COUNTED_AS for x in evidence if x == kind)
    line = ", ".join(f"{count} {words}" for words, count in counts.items())
    return line.replace(" ", " step " if line.startswith("1 ") else " steps ", 1)


def fold(section: nodes.section) -> None:
    cells = [cell for cell in having("tag_check", section) if cell.parent is section]
    for cell in cells:
        section.remove(cell)
    if line := summary([kind for cell in cells for kind in EVIDENCE.findall(cell.astext())]):
        opening = nodes.raw("", f'<details class="checks"><summary>{line}</summary>', format="html")
        end = section.first_child_matching_class(nodes.section) or len(section)
        while isinstance(section[end - 1], nodes.target):  # it labels the next heading
            end -= 1
        section[end:end] = [opening, *cells, nodes.raw("", "</details>", format="html")]


def fold_cells(app: Sphinx, doctree: nodes.document) -> None:
    for cell in having("cell", doctree):
        box = cell.previous_sibling()
        if isinstance(box, nodes.admonition) and cell.astext().startswith("# Solution\n"):
            cell.parent.remove(cell)
            box.append(cell)
        if "tag_check" in cell["classes"]:
            highlight_sources(cell)
        if {"tag_check", "tag_erratum"} & set(cell["classes"]):
            cell.remove(*having("cell_input", cell))
    for section in list(doctree.findall(nodes.section)):
        fold(section)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-read", fold_cells)
    return {"parallel_read_safe": True}
