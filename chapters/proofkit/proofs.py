"""The check that proves a statement from others."""

from collections.abc import Iterable, Sequence
from typing import Any

import sympy as sp

from linimed import Policy

from . import display, failures, guards
from .display import Formula
from .formulas import Formulas, flat, hypotheses_in
from .kernel.rules import LOG_RULES, Argument, Lifted, Proof, Undefined
from .kernel.solver import Unproved
from .kernel.terms import CheckFailed, Folded, Point, Scope, Total, free_symbols, is_variable, scope
from .kernel.values import INTERVALS
from .store import Citation, cite, library, statement
from .typeset import aligned, definitions, listed, ranges, told_apart

# Seconds for each of z3's methods, pass by pass. The book's claims need only the quick passes.
QUICK: tuple[float, ...] = (0.15, 1.5)
PATIENT: tuple[float, ...] = (15.0,)
METHODS = {"sum": "summing over rounds", "mean": "taking expectations", "induction": "induction"}


def items(using: Any) -> list[Any]:
    return list(using) if isinstance(using, list | tuple) else [using]


def argument(using: Any, patience: Sequence[float]) -> Argument:
    """Look up what a check lists under ``using``."""
    if not all(isinstance(x, str | Proof | Citation | Folded) for x in items(using)):
        raise CheckFailed("using takes proofs or their names, cite(...), and Folded names")
    cited = [x if isinstance(x, Citation) else cite(x) for x in items(using)]
    proofs = [(statement(x.cited), x.values) for x in cited if not isinstance(x.cited, Folded)]
    return Argument(proofs, (x.args[0] for x in items(using) if isinstance(x, Folded)), patience)


def prove(
    step: str,
    words: str,
    claim: Formulas,
    given: Formulas = (),
    using: Iterable[Any] = (),
    *,
    via: Any = (),
    induction: sp.Symbol | None = None,
    example: Point | None = None,
    run: Policy | None = None,
    part: str = "",
    opened: bool = False,
    may_fail: bool = False,
) -> Proof | None:
    """Prove that ``given`` implies ``claim``, in every round and for all values of the variables.

    :param using: proofs or their names, citations of them with values, rules about the logarithm,
        and the folded definitions to open. The solver is told nothing else.
    :param via: steps on the way, each proved in turn. See ``summed`` and ``averaged``.
    :param induction: a whole variable n. ``via`` then serves the step from n to n + 1.
    :param example: some values that meet ``given``, if the search finds none by itself.
    :param run: a policy to play, whose run must meet ``given``. A check whose name ends in
        ".theorem" plays the book's policy that it names. ``example`` may set the run's T and d.
    :param part: the part of the paper's step that this covers, if it is not the whole.
    :param opened: whether the cell stands open on the page.
    :param may_fail: whether to show a failure and return None, instead of raising it.
    """
    proof, library.session[step], example = None, None, example or {}
    with failures.reported(step, words if may_fail else None):
        goals, hypotheses, way = flat(claim), hypotheses_in(given), flat(via)
        guards.refuse_misleading(goals, hypotheses)
        doubt = guards.doubt_about(hypotheses, example, argument(using, QUICK), way)
        doubt = doubt or guards.doubt_about_premises(goals, hypotheses, example)
        guards.refuse_hidden_growth(goals, hypotheses, example)
        is_theorem = run or step.endswith(".theorem")
        shown_run = guards.run_meeting(goals, hypotheses, example, run) if is_theorem else ""
        try:
            proof = library.prove(step, goals, hypotheses, argument(using, QUICK), way, induction)
        except Unproved as failure:
            if not isinstance(failure, Undefined):
                steps = [failure.goal] if induction is None else []
                failures.raise_if_false(goals, hypotheses, steps)
            if failure.decided or not PATIENT:
                raise
            patient = argument(using, QUICK + PATIENT)
            proof = library.prove(step, goals, hypotheses, patient, way, induction)
    if proof is None:
        return None
    rules = sorted({"sum" if x.operation is Total else "mean" for x in way if type(x) is Lifted})
    rules += ["induction"] if induction is not None else []
    body = [*described(proof), shown_run, covering(part), credit(proof.tools, proof.uses, rules)]
    facts = {"statement": library.encoded(proof), "uses": proof.uses, "rules": rules, "part": part}
    display.show(step, "proved", f"{words} {doubt}".strip(), body, opened, **facts)
    return proof


def covering(part: str) -> str:
    return f"This covers only {part}." if part else ""


def where(formulas: Sequence[sp.Basic]) -> list[str | Formula]:
    """The definitions of the names that these formulas introduce, if there are any."""
    names = definitions(formulas)
    return ["where", Formula(aligned(names))] if names else []


def described(proved: Proof) -> list[str | Formula]:
    """A statement in words and formulas, with the names that it introduces."""
    given, claim = told_apart(proved.given, proved.claim)
    formulas = [*given, *claim]
    lead = []
    if any(scope(formula) == Scope.ROUND for formula in formulas):
        lead.append("in every round")
    elif any(scope(formula) == Scope.RUN for formula in formulas):
        lead.append("in every run")
    if variables := [x for x in free_symbols(formulas) if is_variable(x)]:
        lead.append(f"for all {ranges(variables)}")
    if given:
        lead.append(f"given {listed(given)}")
    text = ", ".join(lead)
    opening = f"{text[0].upper()}{text[1:]}:" if text else ""
    return [opening, Formula(aligned(claim)), *where(formulas)]


def credit(tools: Iterable[str], uses: Sequence[str] = (), rules: Sequence[str] = ()) -> str:
    """Which tools did the work, by which rules, and from what."""
    how = "By " + " and ".join(sorted(tools, key=["SymPy", "z3", INTERVALS].index) or ["logic"])
    if rules:
        how += ", with " + " and ".join(METHODS[rule] for rule in rules)
    if uses:
        how += ", from " + ", ".join(LOG_RULES.get(name, f"[[{name}]]") for name in uses)
    return f"{how}."
