"""Write the pages that are made from the proof chapters' stored outputs.

Their prose stands in ``templates/``. Here are the facts that fill it.
"""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from proofkit.display import Formula
from proofkit.errata import label
from proofkit.kernel.rules import LOG_RULES
from proofkit.proofs import described
from proofkit.store import statement
from proofkit.theory import model
from scripts import CHAPTERS

from .proof_map import svg
from .record import THEOREMS, VERDICTS, Check, Record, fact_label
from .results import RESULTS, dependencies, result_of, status

GENERATED = "% Written by `make refresh` from the proofs and scripts/proofs/templates. Edit those."
TEMPLATES = FileSystemLoader(Path(__file__).with_name("templates"))
MAPS = {
    "theorem-1": ("Theorem 1", THEOREMS[:1]),
    "theorem-2": ("Theorem 2", THEOREMS[1:2]),
    "theorem-3": ("Theorem 3", THEOREMS[2:3]),
    "short-proof": ("the short proof", THEOREMS[3:6]),
    "every-alpha": ("the bounds for every α", THEOREMS[6:]),
}


def links(record: Record, steps: list[str]) -> str:
    return ", ".join(f"[`{step}`]({record.place(step)})" for step in steps)


def row(record: Record, check: Check) -> str:
    """A check's line in the ledger."""
    first = f"{links(record, [check.step])} {check.evidence}{' in part' if check.part else ''}"
    second = f"**Not true:** {check.claim}" if check.evidence == "refuted" else check.claim
    if check.step in record.steps:
        second = f"*{record.steps[check.step]}.* {second}"
        if (verdict := record.verdict(check.step)) != "holds":
            first += f", **{verdict}**"
    if check.part:
        second += f" The check covers only {check.part}."
    if cited := [name for name in check.uses if name not in LOG_RULES]:
        second += f" From {links(record, cited)}."
    second = second.replace(r"\|", r"\Vert ").replace("|", r"\vert ")  # a bar would end the cell
    return f"| {first} | {second} |"


def ledger(record: Record) -> dict[str, Any]:
    checks = [record.checks[step] for step in record.steps]
    names = {key: result.name for key, result in RESULTS.items()} | {"X": "Throughout"}
    return {
        "VERDICTS": VERDICTS,
        "verdicts": Counter(map(record.verdict, record.steps)),
        "settled": Counter(map(record.verdict, record.settled())),
        "noted": sum(check.evidence == "noted" for check in checks),
        "sections": {
            name: [row(record, check) for check in checks if result_of(record, check.step) == key]
            for key, name in names.items()
        },
        "further": [row(record, x) for x in record.checks.values() if x.step not in record.steps],
    }


def formulas(name: str) -> str:
    parts = filter(None, described(statement(name)))
    return "\n\n".join(f"$$\n{x.tex}\n$$" if isinstance(x, Formula) else x for x in parts)


def lines(folder: str) -> str:
    """The length of a folder of the kit, to the nearest hundred."""
    files = (CHAPTERS / "proofkit" / folder).glob("*.py")
    total = sum(len(file.read_text(encoding="utf-8").splitlines()) for file in files)
    return f"about {round(total, -2):,}"


def pages(record: Record) -> dict[str, str]:
    """The text of each generated file, by its path in the chapters' folder."""
    templates = Environment(
        loader=TEMPLATES, trim_blocks=True, keep_trailing_newline=True, undefined=StrictUndefined
    )
    templates.filters["links"] = partial(links, record)
    templates.globals |= {"record": record, "THEOREMS": THEOREMS, "LOG_RULES": LOG_RULES}
    facts: dict[str, dict[str, Any]] = {
        "ledger.md": ledger(record),
        "errata.md": {"found": Counter(box.kind for box in record.errata), "label": label},
        "proof-map.md": dict(MAPS=MAPS, RESULTS=RESULTS, dependencies=dependencies, status=status),
        "trusted.md": dict(model=model, fact_label=fact_label, formulas=formulas, lines=lines),
    }
    texts = {x: f"{GENERATED}\n\n{templates.get_template(x).render(facts[x])}" for x in facts}
    return texts | {f"_static/map-{x}.svg": svg(record, steps) for x, (_, steps) in MAPS.items()}


def write_pages(record: Record) -> None:
    for name, text in pages(record).items():
        (CHAPTERS / name).write_text(text, encoding="utf-8")
