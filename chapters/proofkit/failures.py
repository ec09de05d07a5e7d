"""Say why a check failed: whether its claim is false or only unproved, and at which values."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import sympy as sp

from . import display, search
from .display import Formula, Paragraphs
from .kernel.library import Misfit
from .kernel.rules import Formulas, Undefined
from .kernel.solver import Unproved
from .kernel.terms import CheckFailed, Point, free_symbols
from .kernel.values import enclosure, value_at
from .typeset import aligned, assigned, number


class Explained(CheckFailed):
    """A failure with more to show than its line. The verdict is for one that was allowed."""

    def __init__(self, line: str, body: Paragraphs, verdict: str = "failed") -> None:
        super().__init__(line)
        self.body, self.verdict = body, verdict


@contextmanager
def reported(step: str, doubted: str | None = None) -> Iterator[None]:
    """Show a failure as a passing check is shown, and raise it under the step's name.

    Given the words of a ``doubted`` claim, the failure is an answer, and is not raised.
    """
    try:
        yield
    except CheckFailed as caught:
        failure = _explained(caught)
        if doubted is not None and failure.verdict != "failed":
            display.show(step, failure.verdict, doubted, [str(failure), *failure.body], opened=True)
        else:
            display.show(step, "failed", str(failure), failure.body, opened=True)
        if doubted is None:
            raise CheckFailed(f"{step}: {failure}") from None


def _explained(failure: CheckFailed) -> Explained:
    if isinstance(failure, Misfit):
        formula = failure.formula
        return Explained(str(failure), [Formula(aligned([formula])), sides(formula, failure.point)])
    if isinstance(failure, Unproved):
        what = "What a term needs to have a value" if isinstance(failure, Undefined) else "This"
        verdict, why = "unproved", "It does not follow from the hypotheses and what is cited."
        if not failure.decided:
            verdict, why = "undecided", "z3 ran out of time. Cite less, or add a step under via."
        line = f"{what} is {verdict}, but not shown to be false."
        return Explained(line, [Formula(aligned([failure.goal])), why])
    if isinstance(failure, Explained):
        return failure
    return Explained(f"Refused: {failure}.", [], "refused")


def sides(claim: sp.Basic, point: Point) -> str:
    """The values of a relation's two sides at a point."""
    if isinstance(claim, sp.Rel):
        with suppress(CheckFailed):
            values = [float(enclosure(value_at(side, point)).mid) for side in claim.args]
            left, right = (number(float(f"{value:.8g}")) for value in values)
            return f"The left side is ${left}$, and the right side ${right}$."
    return ""


def raise_if_false(claim: Formulas, given: Formulas, steps: Formulas) -> None:
    """Look for a counterexample to the claim, or else to one of the steps on the way."""
    for formula in dict.fromkeys([*claim, *steps]):
        try:
            whole = search.completed([formula], given, {})
        except CheckFailed:
            continue
        values = assigned({x: whole[x] for x in free_symbols([formula, *given])})
        place = f"These values meet the hypotheses and the model: {values}." if values else ""
        line = "The claim is false." if formula in claim else "A step under via is false."
        body: Paragraphs = [Formula(aligned([formula])), place, sides(formula, whole)]
        raise Explained(line, body, "refuted" if formula in claim else "failed")
