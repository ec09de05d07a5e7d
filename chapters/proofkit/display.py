"""Show a finished check: one line that opens, with plain text and Markdown beside the HTML."""

import ast
import contextlib
import hashlib
import html
import inspect
import json
import linecache
import re
import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from IPython import get_ipython
from IPython.display import display

METADATA_KEY = "linimed/check"
#: Where each statement that can be cited is shown. ``make refresh`` writes it.
PLACES = Path(__file__).with_name("places.json")
CITED = re.compile(r"\[\[([\w.-]+)\]\]")
_on_this_page: set[str] = set()


@dataclass(frozen=True)
class Formula:
    """A displayed formula. Any other paragraph is a string, with $mathematics$ and [[names]]."""

    tex: str


Paragraphs = Sequence[str | Formula]


def digest(record: dict[str, Any]) -> str:
    """Stands in the HTML, which nbval compares, and so vouches for the metadata, which it skips."""
    return hashlib.sha256(json.dumps(record, sort_keys=True).encode()).hexdigest()[:12]


@cache
def _places() -> dict[str, str]:
    return json.loads(PLACES.read_text(encoding="utf-8"))


def _link(cited: re.Match[str]) -> str:
    name = cited[1]
    place = f"#{name}" if name in _on_this_page else _places().get(name, f"#{name}")
    return f'<a href="{place}"><code>{name}</code></a>'


def _inline(text: str) -> str:
    text = CITED.sub(_link, html.escape(text, False))
    return re.sub(r"\$(.+?)\$", r'<span class="math">\\(\1\\)</span>', text)


def _block(paragraph: str | Formula) -> str:
    if isinstance(paragraph, Formula):
        return f'<div class="math">\\[{html.escape(paragraph.tex, False)}\\]</div>'
    return f"<p>{_inline(paragraph)}</p>"


def _calling_cell() -> tuple[list[str], int]:
    """The lines of the cell that made this check, and the number of the line that did."""
    plumbing = (Path(__file__).parent, Path(contextlib.__file__).parent)
    for frame, number in traceback.walk_stack(inspect.currentframe()):
        if Path(frame.f_code.co_filename).parent not in plumbing:
            return linecache.getlines(frame.f_code.co_filename), number
    return [], 0


def _code(lines: list[str], number: int) -> str:
    """The call on that line, with the definitions between it and the call before."""
    start = 0
    for node in ast.parse("".join(lines)).body:
        end = node.end_lineno or node.lineno
        if end >= number:
            return "".join(lines[start:end]).strip("\n")
        if isinstance(node, ast.Expr):
            start = end
    return ""


def show(
    step: str, evidence: str, words: str, body: Paragraphs, opened: bool = False, **facts: Any
) -> None:
    """``facts`` go into the output's metadata, from which the ledger is made."""
    line = f"{step} [{evidence}] {words}"
    if get_ipython() is None:
        print(line)
        return
    _on_this_page.add(step)
    record = {"step": step, "evidence": evidence, "claim": words, "opened": opened}
    record |= {name: value for name, value in facts.items() if value}
    body = [paragraph for paragraph in body if paragraph]
    inside = "".join(map(_block, body))
    lines, number = _calling_cell()
    if not opened:
        inside += f'<pre class="check-code">{html.escape(_code(lines, number), False)}</pre>'
    kind, verdict = evidence, f"{evidence} in part" if facts.get("part") else evidence
    head = f'<code>{step}</code> <b class="evidence">{verdict}</b> {_inline(words)}'
    if lines[:1] == ["# Solution\n"] and not opened:  # the line would give the answer away
        kind, head, inside = "solution", "A check of the solution", f"<p>{head}</p>{inside}"
    page = (
        f'<details class="check {kind}" id="{step}" data-record="{digest(record)}"'
        f"{' open' if opened else ''}><summary>{head}</summary>"
        f'<div class="check-body">{inside}</div></details>'
    )
    printed = [f"`{step}` **{verdict}**: {words}"]
    if opened:
        printed += [x if isinstance(x, str) else f"$$\n{x.tex}\n$$" for x in body]
    markdown = CITED.sub(r"`\1`", "\n\n".join(printed))
    bundle = {"text/plain": line, "text/html": page, "text/markdown": markdown}
    display(bundle, metadata={METADATA_KEY: record}, raw=True)
