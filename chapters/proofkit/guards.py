"""Refuse a statement that would mislead even if it were true."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import sympy as sp

from linimed import Policy

from . import search
from .floats import breaking, column, evaluate, meeting
from .formulas import chain
from .kernel import terms
from .kernel.rules import Argument, Formulas, Lifted
from .kernel.solver import Unproved
from .kernel.terms import CheckFailed, Constant, Point, T, d, free_symbols, replaced, t, unfolded
from .kernel.values import holds
from .rounds import POLICIES, played, sample_rounds
from .store import library
from .theory.symbols import R_T, arm_norm, best_norm, beta, gap, mean_best, top_eigenvalue
from .typeset import assigned, number, tex

#: Stands for "large" where a rate's hypotheses are tested. Even its log log is 10,000.
HUGE = sp.exp(sp.exp(10_000))
#: Of one round's quantities, these belong to the problem. The rest can grow as a run goes on.
STEADY = {gap, mean_best, arm_norm, best_norm}
#: These can grow without bound, so late in a run T stands for each.
GROWING = {t: T, beta: T, top_eigenvalue: T}
NO_RUN = "No run was found that meets these hypotheses. Name a policy under run."


def refuse_misleading(claim: Formulas, given: Formulas) -> None:
    """A claim must say more than X = X or a hypothesis, and no two things may look alike."""
    if not claim:
        raise CheckFailed("there is no claim")
    _refuse_namesakes([*claim, *given])
    assumed = [part for formula in given for part in sp.And.make_args(unfolded(formula))]
    for formula in claim:
        if isinstance(formula, sp.Rel) and formula.lhs == formula.rhs:
            raise CheckFailed("SymPy has made both sides the same; hold one apart with Named")
        for part in sp.And.make_args(unfolded(formula)):
            if any(_restates(part, hypothesis) for hypothesis in assumed):
                raise CheckFailed("it is circular: the claim is one of the hypotheses")


def _refuse_namesakes(formulas: Formulas) -> None:
    symbols = {x for formula in formulas for x in formula.atoms(sp.Symbol)}
    if any(formula.has(terms.Total) for formula in formulas):
        symbols |= {t, T}  # the sign for a sum shows both
    names = {x for formula in formulas for x in formula.atoms(terms.Named, terms.Event, terms.Flag)}
    labels = sorted(tex(x) for x in symbols | names if not isinstance(x, Constant))
    if twice := [label for label in labels if labels.count(label) > 1]:
        raise CheckFailed(f"two different symbols are called {twice[0]}")


def _restates(claim: sp.Basic, hypothesis: sp.Basic) -> bool:
    both = claim, hypothesis
    are_relations = all(isinstance(x, sp.Rel) for x in both)
    if not are_relations or claim.free_symbols != hypothesis.free_symbols:
        return bool(claim == hypothesis)
    opaque = {x: sp.Dummy() for f in both for x in f.atoms(terms.Term, sp.Sum, sp.Function)}
    one, other = (sp.expand((f.lhs - f.rhs).xreplace(opaque)) for f in both)
    return one != 0 and one.primitive()[1] in (other.primitive()[1], -other.primitive()[1])


@cache
def _case(given: tuple[sp.Basic, ...], hint: tuple[Any, ...], in_model: bool) -> Point | None:
    """Values that meet the hypotheses. Sums and means are those of rounds that are all alike."""
    alike = []
    for formula in (unfolded(x) if terms.of_runs(x) else x for x in given):
        formula = formula.replace(terms.Total, lambda x: T * x).replace(terms.Expected, lambda x: x)
        alike.append(formula.replace(terms.OfRun, lambda *x: sp.Symbol(str(x), real=True)))
    return search.find(alike, dict(hint), in_model)


def _is_sampled(given: Formulas) -> bool:
    """Whether a real round meets the hypotheses. Some corners are too narrow for the search."""
    policies = (kind() for flag, kind in POLICIES.items() if flag in given)
    samples = (rows for policy in policies for rows in sample_rounds(policy).values())
    if any(map(terms.is_variable, free_symbols(given))) or any(map(terms.of_runs, given)):
        return False
    return any(meeting(given, rows).any() for rows in samples)


def _is_met(case: Formulas, example: Point) -> bool:
    return _case((*case,), tuple(example.items()), True) is not None or _is_sampled(case)


def _premises(claim: Formulas) -> list[sp.Basic]:
    return [formula.args[0] for formula in claim if isinstance(formula, sp.Implies)]


def doubt_about_premises(claim: Formulas, given: Formulas, example: Point) -> str:
    """An implication whose premise is never met is true, and says nothing."""
    if all(_is_met([*given, premise], example) for premise in _premises(claim)):
        return ""
    return "Its premise may never be met: no case of it was found."


def doubt_about(given: Formulas, example: Point, argument: Argument, via: Sequence[Lifted]) -> str:
    """Refuse hypotheses that the model never meets. If that is left open, say so."""
    # A rule speaks of every round, so it is tried in the first and the last as well.
    rules = [x for x in given if isinstance(x, terms.Rule)]
    fixed = [x for x in given if not terms.scope(x)]
    cases = [given, *([*fixed, *chain(t, "==", end)] for end in (1, T) if rules)]
    unmet = [case for case in cases if not _is_met(case, example)]
    # One round that meets them is enough, unless they speak of the other rounds too.
    if not (unmet or rules or any(map(terms.of_runs, given))):
        return ""
    attempts = [(argument, given, via)]
    attempts += [(Argument([], [], argument.patience), [*x, *library.model(x)], []) for x in unmet]
    timed_out = False
    for prover, hypotheses, steps in attempts:
        try:
            # The second goal follows from the first. It has the prover average what it sums.
            prover.derive([sp.false, R_T <= 0], hypotheses, steps)
        except Unproved as failure:
            timed_out |= not failure.decided
        else:
            raise CheckFailed("its hypotheses are never met, for they contradict the model")
    if _case((*given,), tuple(example.items()), False) is None:
        raise CheckFailed("no values were found that meet the hypotheses; suggest an example")
    if timed_out:
        return "Its hypotheses may never be met: the test of that ran out of time."
    return "Its hypotheses may never be met: no case of them was found." if unmet else ""


def refuse_hidden_growth(claim: Formulas, given: Formulas, example: Point) -> None:
    """With a rate's constant held fixed, the hypotheses must still allow a huge d and T."""
    rules = [x for x in given if isinstance(x, terms.Rule)]
    last_round = {replaced(x, GROWING): x for rule in rules for x in rule.args[1:]}
    given = [*(x for x in given if x not in rules), *_premises(claim), *last_round]
    held = free_symbols(x for formula in claim for x in formula.atoms(Constant))
    tied = set(held)
    for _ in given:  # a tie may run through several hypotheses
        tied |= set(free_symbols(x for x in given if x.free_symbols & tied)) - {T, d}
    for tie in (x for x in given if x.free_symbols & tied):
        is_steady = not (tie.has(T, d) or any(map(terms.scope, tie.free_symbols - STEADY)))
        if terms.of_runs(tie) or (terms.scope(tie) and not is_steady and tie not in last_round):
            is_fair = False
        elif not tie.has(T, d):
            is_fair = True
        elif terms.scope(tie):  # a policy must be able to obey its rule late in a long run
            point = _case((*given,), tuple(example.items()), False) or {}
            late = {x: point[x] for x in held if x in point} | {T: 10**9}
            is_fair = _case((tie,), tuple(late.items()), False) is not None
        else:
            point = _case((*given,), tuple(example.items()), False) or {}
            is_fair = holds(tie, {**point, d: HUGE, T: HUGE**100})
        if not is_fair:
            written = tex(last_round.get(tie, tie))
            raise CheckFailed(f"${written}$ lets the constant of the rate hide T, d or the run")


def run_meeting(claim: Formulas, given: Formulas, example: Point, run: Policy | None) -> str:
    """Describe a run that meets the hypotheses: of this policy, or else of one that they name."""
    policy = run or next((kind() for flag, kind in POLICIES.items() if flag in given), None)
    if policy is None:
        return NO_RUN
    rows = played(policy, int(example.get(T, 200)), int(example.get(d, 2)), trials=1, signed=False)
    symbols = [x for x in free_symbols([*given, *claim]) if not terms.scope(x)]
    known = {x: sp.Rational(str(rows[column(x)].iloc[0])) for x in symbols if column(x) in rows}
    plain = [x for x in given if not (x.has(terms.Flag) or terms.scope(x) or terms.of_runs(x))]
    found = search.find(plain, {**example, **known}, in_model=False) or known
    values = {x: found.get(x, 1) for x in symbols}
    rows = rows.assign(**{column(x): float(value) for x, value in values.items()})
    if breaking(given, rows).any():
        if run:
            raise CheckFailed(f"a run of {run.name} does not meet the hypotheses")
        return NO_RUN
    text = f"A run meets these hypotheses: {policy.name}, with {assigned(values)}."
    for bound in (x.gts for x in claim if isinstance(x, sp.Le) and x.lts == R_T):
        if not terms.of_runs(bound):
            sizes = evaluate(terms.Total(gap), rows)[0], evaluate(bound, rows)[0]
            regret, limit = (number(float(f"{size:.2g}")) for size in sizes)
            text += f" Its regret is about ${regret}$, and the bound about ${limit}$."
    return text
