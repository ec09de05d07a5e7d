import os
import shutil
import subprocess
import sys

import nbformat
import pytest

from scripts import ROOT
from scripts.book.refresh import METADATA


@pytest.fixture
def small_book(tmp_path):
    """Build pages, given as text or as lists of cells, with the book's own configuration."""

    def build(*options, repository=None, **pages):
        shutil.copy(ROOT / "_config.yml", tmp_path)
        for folder in ("chapters/_static", "scripts/book/templates"):
            shutil.copytree(ROOT / folder, tmp_path / folder)
        pages.setdefault("notation", [nbformat.v4.new_markdown_cell("# Notation")])
        for name, cells in pages.items():
            if isinstance(cells, str):
                (tmp_path / "chapters" / f"{name}.md").write_text(cells)
            else:
                notebook = nbformat.v4.new_notebook(cells=cells, metadata=METADATA)
                nbformat.write(notebook, tmp_path / "chapters" / f"{name}.ipynb")
        listed = "".join(f"- file: chapters/{name}\n" for name in pages if name != "index")
        contents = f"format: jb-book\nroot: chapters/index\nchapters:\n{listed}"
        (tmp_path / "_toc.yml").write_text(contents)
        command = [sys.executable, ROOT / "scripts" / "build_book.py", tmp_path, *options]
        settings = os.environ | ({"BOOK_REPOSITORY": repository} if repository else {})
        return subprocess.run(command, capture_output=True, text=True, env=settings)

    return build
