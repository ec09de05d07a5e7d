"""The other checks: constants, refutations, matrix identities, tests, and entries with no check."""

from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any

import pandas as pd
import sympy as sp

from . import display, failures, guards, proofs, search
from .display import Formula
from .floats import breaking, column, meeting
from .formulas import Formulas, flat, hypotheses_in, relations
from .kernel.matrices import require_equal
from .kernel.rules import Proof
from .kernel.terms import CheckFailed, Point, free_symbols
from .kernel.values import arithmetic
from .proofs import covering, credit, described, where
from .store import library, statement
from .theory.model import AXIOMS
from .typeset import aligned, assigned, listed, ranges, told_apart


def enclose(
    step: str, words: str, claim: Formulas, *, part: str = "", opened: bool = False
) -> Proof:
    """Verify relations between constants by exact or interval arithmetic."""
    library.session[step] = None
    with failures.reported(step):
        guards.refuse_misleading(relations(claim), [])
        proof = library.enclose(step, relations(claim))
    body = [*described(proof), covering(part), credit(proof.tools)]
    display.show(step, "enclosed", words, body, opened, statement=library.encoded(proof), part=part)
    return proof


def refute(
    step: str,
    words: str,
    claim: Formulas,
    given: Formulas = (),
    at: Point | None = None,
    *,
    model: Iterable[str] = (),
    for_every: sp.Symbol | None = None,
    using: Iterable[Any] = (),
    via: Any = (),
    part: str = "",
    opened: bool = False,
) -> None:
    """Verify that a point meets ``given`` and the whole model, and that ``claim`` is false there.

    :param words: the false claim.
    :param at: the values that matter. A search supplies the rest of the round.
    :param model: trusted facts to list as cited. The point must obey all, listed or not.
    :param for_every: a variable on which the point may depend. To refute an O(...), beat every
        constant. That takes a proof, with ``using`` and ``via`` as in ``prove``.
    """
    point, values = dict(at or {}), []
    with failures.reported(step):
        goals, hypotheses = flat(claim), hypotheses_in(given)
        guards.refuse_misleading(goals, hypotheses)
        argument = proofs.argument([*model, *proofs.items(using)], proofs.QUICK + proofs.PATIENT)
        if for_every is None:
            whole = search.completed(goals, hypotheses, point)
            tools = {tool for x in (*goals, *hypotheses) for tool in arithmetic(x, whole)}
            values = [failures.sides(goals[0], whole) if len(goals) == 1 else ""]
            if rest := assigned({x: whole[x] for x in whole if x.is_Symbol and x not in point}):
                values.append(f"With {rest}, the point meets the whole model.")
        else:
            library.refute_family(goals, hypotheses, for_every, point, argument, flat(via))
            tools = argument.tools
    goals, hypotheses = told_apart(goals, hypotheses)
    lead = f"For all {ranges([for_every])}, at" if for_every is not None else "At"
    lead = f"{lead} {assigned(point)}" if point else "As it stands"
    lead += f" we have {listed(hypotheses)}, yet" if hypotheses else ","
    uses = tuple(dict.fromkeys(proof.name for proof, _ in argument.cited))
    body: list[str | Formula] = [f"{lead} this is false:", Formula(aligned(goals))]
    body += [*where([*goals, *hypotheses]), *values, covering(part), credit(tools, uses)]
    display.show(step, "refuted", words, body, opened, uses=uses, part=part)


def prove_matrices(step: str, words: str, *sides: sp.MatrixExpr, opened: bool = False) -> None:
    """Prove that matrix expressions are equal, for a dimension that is left as a symbol."""
    with failures.reported(step):
        if len(set(sides)) < 2:
            raise CheckFailed("there must be two sides that are written differently")
        inverted = " and ".join(sorted(f"${sp.latex(x)}$" for x in require_equal(*sides)))
    shown = r" \\ &= ".join(sp.latex(side) for side in sides)
    formula = Formula(rf"\begin{{aligned}}&{shown}\end{{aligned}}")
    proviso = f", if {inverted} can be inverted" if inverted else ""
    how = f"By SymPy, in every dimension{proviso}."
    display.show(step, "proved", words, [formula, how], opened)


def observe(
    step: str,
    words: str,
    claim: Formulas | str,
    on: Mapping[str, pd.DataFrame],
    when: Formulas = (),
    *,
    opened: bool = False,
) -> None:
    """Test a claim, or the statement of that name, on the rows that meet its hypotheses.

    Every sample must have such rows.
    """
    with failures.reported(step):
        goals = statement(claim).claim if isinstance(claim, str) else flat(claim)
        given = [*(statement(claim).given if isinstance(claim, str) else ()), *hypotheses_in(when)]
        hits = {name: meeting(given, rows) for name, rows in on.items()}
        if not hits or not all(chosen.any() for chosen in hits.values()):
            raise CheckFailed("a sample never reaches this case")
        for formula, (name, rows) in product(goals, on.items()):
            if len(broken := rows[hits[name] & breaking([formula], rows)]):
                symbols = free_symbols([formula, *given])
                first = assigned({x: float(f"{broken[column(x)].iloc[0]:.4g}") for x in symbols})
                shown: display.Paragraphs = [Formula(aligned([formula])), f"One has {first}."]
                line = f"The claim is false in {len(broken)} of the {name}."
                raise failures.Explained(line, shown)
    lead = f"In every sampled round with {listed(given)}:" if given else "In every sampled round:"
    # Rounding can move a round across a threshold, so the counts are given roughly.
    counts = ", ".join(f"{float(f'{x.sum():.2g}'):,.0f} in {name}" for name, x in hits.items())
    ending = f"No violation. Rounds tested: about {counts}."
    body: display.Paragraphs = [lead, Formula(aligned(goals)), *where([*given, *goals]), ending]
    display.show(step, "tested", words, body, opened)


def trusted(name: str) -> None:
    """Show one of the statements that the book takes on trust."""
    display.show(name, "cited", AXIOMS[name].words, described(statement(name)))


def argue(step: str, words: str) -> None:
    """Enter a step that is proved in the prose only."""
    display.show(step, "argued", words, ["No machine has checked this step."])


def note(step: str, kind: str, words: str, entry: str) -> None:
    """Enter a "typo", or "damage" to our copy. ``entry`` is its paragraph in the errata."""
    if kind not in ("typo", "damage"):
        raise CheckFailed(f"{step}: a note is of a typo or of damage, not of {kind!r}")
    display.show(step, "noted", words, [entry], slip=kind, entry=entry)
