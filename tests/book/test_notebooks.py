"""What nbval lets pass: cells never run, stored failures, private imports, forgotten chapters."""

import ast
import re
from itertools import pairwise

import nbformat
import pytest
import yaml

from scripts import CHAPTERS, ROOT
from scripts.book.refresh import README_FIGURE, faults, readme_figure

NOTEBOOKS = {path.stem: nbformat.read(path, 4) for path in sorted(CHAPTERS.glob("*.ipynb"))}
every_chapter = pytest.mark.parametrize("name", NOTEBOOKS)


def cells(name, kind):
    return [cell for cell in NOTEBOOKS[name].cells if cell.cell_type == kind]


def test_the_contents_list_every_page_once_and_nothing_else():
    toc = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
    listed = [toc["root"], *(page["file"] for part in toc["parts"] for page in part["chapters"])]
    pages = [f"chapters/{p.stem}" for p in CHAPTERS.iterdir() if p.suffix in (".md", ".ipynb")]
    assert sorted(listed) == sorted(pages)


@every_chapter
def test_every_cell_ran_in_order_in_one_kernel(name):
    counts = [cell.execution_count for cell in cells(name, "code")]
    assert counts and counts == list(range(1, len(counts) + 1)), "run `make refresh`"


@every_chapter
def test_no_output_holds_an_error_a_failed_check_or_a_false_sentence(name):
    assert faults(NOTEBOOKS[name]) == []


@every_chapter
def test_no_cell_is_excused_from_comparison(name):
    for cell in cells(name, "code"):
        marks = " ".join([*cell.metadata.get("tags", []), cell.source]).lower()
        assert not re.search(r"nbval[-_](skip|ignore)|skip-execution|raises-exception", marks)


@every_chapter
def test_a_folded_solution_shows_nothing_in_its_first_line(name):
    for before, cell in pairwise(NOTEBOOKS[name].cells):
        solves = "{admonition} Solution" in before.source.rpartition("**Exercise")[2]
        if solves and cell.cell_type == "code":
            assert cell.source.startswith("# Solution\n"), cell.source


def private_imports(source):
    """The imported names, such as linimed._ridge, that have a private part."""
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [f"{node.module}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Attribute):
            names.append(ast.unparse(node))
    return [name for name in names if re.match(r"(linimed|paper)\b[\w.]*\._(?!_)", name)]


@pytest.mark.parametrize(
    "source",
    [
        "import linimed._ridge as ridge",
        "from linimed import _ridge",
        "from linimed.paper._tables import cells",
        "def f():\n    return linimed._ridge.Ridge",
    ],
)
def test_a_private_import_is_recognised(source):
    assert private_imports(source)


def test_no_chapter_or_kit_imports_a_private_name_of_the_package():
    sources = [cell.source for name in NOTEBOOKS for cell in cells(name, "code")]
    sources += [path.read_text(encoding="utf-8") for path in CHAPTERS.glob("*kit/**/*.py")]
    assert [name for source in sources for name in private_imports(source)] == []


def test_no_link_works_on_the_site_alone():
    texts = [cell.source for name in NOTEBOOKS for cell in cells(name, "markdown")]
    texts += [path.read_text(encoding="utf-8") for path in CHAPTERS.glob("*.md")]
    site_links = re.compile(r'(?:href="|\]\()[\w-]+\.html\S*|\{(?:ref|doc|numref|eq)\}`.*?`')
    assert [link for text in texts for link in site_links.findall(text)] == []


def test_the_readme_shows_a_stored_figure():
    (stored,) = filter(None, map(readme_figure, NOTEBOOKS.values()))
    assert (CHAPTERS / README_FIGURE).read_bytes() == stored, "run `make refresh`"
    assert f"(chapters/{README_FIGURE})" in (ROOT / "README.md").read_text(encoding="utf-8")


def test_the_contributing_page_shows_a_check_that_passes(capsys):
    page = (CHAPTERS / "contributing.md").read_text(encoding="utf-8")
    (snippet,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    exec(snippet, {})
    assert "L3.square [proved]" in capsys.readouterr().out
