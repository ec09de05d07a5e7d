"""The lemmas and theorems, and which of them rests on which, going by the checks' citations."""

from dataclasses import dataclass

from .record import CONDITION, FALSE, GAP, Record


@dataclass(frozen=True)
class Result:
    name: str
    link: str


RESULTS = {
    "L1": Result("Lemma 1", "lemma1.ipynb#lemma-1"),
    "EP": Result("Potential lemma", "tools.ipynb#potential"),
    "C1": Result("Corollary 1", "tools.ipynb#corollary-1"),
    "PL": Result("Peeling lemma", "peeling.ipynb#peeling-lemma"),
    "split": Result("The split", "peeling.ipynb#the-split"),
    "L2": Result("Lemma 2", "lemma2.ipynb#lemma-2"),
    "L3": Result("Lemma 3", "lemma3.ipynb#lemma-3"),
    "L4": Result("Lemma 4", "lemma4.ipynb#lemma-4"),
    "L5": Result("Lemma 5", "theorem1.ipynb#lemma-5"),
    "T1": Result("Theorem 1", "theorem1.ipynb#theorem-1"),
    "L6": Result("Lemma 6", "lemma6.ipynb#lemma-6"),
    "L7": Result("Lemma 7", "lemma6.ipynb#lemma-7"),
    "L8": Result("Lemma 8", "lemma8.ipynb#lemma-8"),
    "L9": Result("Lemma 9", "theorem2.ipynb#lemma-9"),
    "T2": Result("Theorem 2", "theorem2.ipynb#theorem-2"),
    "T3": Result("Theorem 3", "theorem3.ipynb#theorem-3"),
    "RT": Result("The rates", "tools.ipynb#rates"),
    "U": Result("Wide pulls cost little", "first-proof.ipynb#wide-rounds"),
    "ceiling": Result("Optimism in disguise", "short-proof.ipynb#ceiling"),
    "U1": Result("LinIMED-1's bound", "short-proof.ipynb#explicit-bounds"),
    "U2": Result("LinIMED-2's bound", "short-proof.ipynb#better-rate"),
    "U3": Result("LinIMED-3's bound", "first-proof.ipynb#first-bound"),
    "A": Result("The raised ceiling", "every-alpha.ipynb#constant"),
    "A1": Result("LinIMED-1 at every α", "every-alpha.ipynb#upper-bounds"),
    "A2": Result("LinIMED-2 at every α", "every-alpha.ipynb#upper-bounds"),
}
# Steps that stand in another chapter than the result for which they are named.
ELSEWHERE = {("U", "short-proof"): "ceiling", ("T2", "lemma6"): "L6"}


def result_of(record: Record, step: str) -> str:
    prefix, chapter = step.split(".")[0], record.checks[step].chapter
    if chapter == "peeling":  # the supplement proves the peeling lemma inside Lemma 2
        return "split" if step in ("PL.split", "PL.events") else "PL"
    return ELSEWHERE.get((prefix, chapter), prefix)


def status(record: Record, result: str) -> str:
    """The gravest verdict on any of the supplement's steps that belong to the result."""
    steps = [step for step in record.steps if result_of(record, step) == result]
    verdicts = {record.verdict(step) for step in steps}
    if verdicts & {FALSE, GAP}:
        return "repaired"
    return CONDITION if CONDITION in verdicts else "holds" if steps else "added"


def dependencies(record: Record, theorems: list[str]) -> dict[str, list[str]]:
    """Each result under these theorems, and the results whose steps it cites."""
    cited: dict[str, set[str]] = {}
    for step in record.foundations(theorems) & record.checks.keys():
        used = (result_of(record, x) for x in record.citations(step) if x in record.checks)
        cited.setdefault(result_of(record, step), set()).update(used)
    return {a: [b for b in RESULTS if b in cited[a] - {a}] for a in RESULTS if a in cited}
