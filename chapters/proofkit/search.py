"""Look for a point that meets some formulas. Floats suggest it, and exact arithmetic confirms."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
import sympy as sp

from .floats import column, evaluate, nearly_true
from .kernel import terms
from .kernel.library import Misfit
from .kernel.rules import rules_in
from .kernel.terms import CheckFailed, Flag, Point, T, free_symbols, replaced, unfolded
from .kernel.values import holds, refuse_stray_values
from .store import library
from .theory import symbols as sym

PLAIN = np.array([0, 0.001, 0.01, 0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 5, 10, 100, 1000, -0.5, -1])
FINE = np.concatenate([np.arange(1200) / 100, *np.outer([1e-4, 1, 1e2, 1e5], np.arange(1, 100))])
#: The values to draw from, the rows to keep, and the largest whole number other than T.
PASSES = [
    (PLAIN, 500, 40),
    (np.append(PLAIN, np.arange(1, 50) / 50), 20_000, 40),
    (np.append(FINE, -FINE).round(4), 50_000, 400),
]
#: Settings to try where the formulas leave them open. They make the radius a plain number.
EASY = [{sym.R: 0, sym.S: 1, sym.lam: 1}, {sym.R: 0}]
#: These only have to be large enough, so they are drawn last.
SLACK = {sym.L, sym.arm_norm, sym.best_norm, sym.top_eigenvalue}
SLACK |= {sym.theta_norm, sym.theta_size, sym.estimate_size, sym.largest_gap}
#: Under a rule the kernel takes a point of the first round only. There V is lambda I.
FIRST_ROUND = [
    sp.Eq(terms.t, 1),
    sp.Eq(sym.top_eigenvalue, sym.lam),
    sp.Eq(sym.arm_norm**2, sym.lam * sym.u),
]


def find(formulas: Sequence[sp.Basic], hint: Point, in_model: bool = True) -> Point | None:
    """Values that extend the hint, and meet the formulas and, if asked, the whole model."""
    refuse_stray_values(hint)
    facts = [*formulas, *(library.model([*formulas, *hint]) if in_model else [])]
    unused = set(free_symbols(facts)) - set(free_symbols(formulas))
    starts = [{**{x: easy[x] for x in easy if x in unused}, **hint} for easy in EASY]
    starts = [flags | start for start in starts for flags in _flags(formulas, facts)]
    left_by = cache(lambda known: _left_by(facts, dict(known)))
    for one_pass, items in product(PASSES, dict.fromkeys(tuple(x.items()) for x in starts)):
        known, left = dict(items), left_by(items)
        for point in _candidates(left, *one_pass) if sp.false not in left else []:
            point = {x: 2 if x == T else 1 for x in free_symbols(facts)} | point | known
            with suppress(CheckFailed):
                refuse_stray_values(point)
                if all(holds(fact, point) for fact in facts):
                    return point
    return None


def _flags(formulas: Sequence[sp.Basic], facts: Sequence[sp.Basic]) -> Iterator[dict[Any, Any]]:
    """Each way to settle the flags. An assumption that the formulas do not mention is off."""
    every = sorted({flag for fact in facts for flag in fact.atoms(Flag)}, key=str)
    free = [x for x in every if isinstance(x, terms.Happens) or any(f.has(x) for f in formulas)]
    for values in product((False, True), repeat=len(free)):
        yield dict.fromkeys(every, False) | dict(zip(free, values, strict=True))


def _left_by(facts: Sequence[sp.Basic], known: Point) -> list[sp.Basic]:
    """What the facts ask of the other symbols."""
    flags = {x: sp.sympify(bool(value)) for x, value in known.items() if isinstance(x, Flag)}
    in_force = [fact.xreplace(flags) for fact in facts]
    if sp.false in in_force:
        return [sp.false]
    parts = (part for fact in in_force for part in sp.And.make_args(unfolded(fact)))
    return [x for part in parts if (x := replaced(part, known)).free_symbols or x is sp.false]


def _candidates(facts: list[sp.Basic], pool: Any, size: int, most: int) -> Iterator[dict[Any, Any]]:
    """Settle one symbol at a time in many rows, and copy the rows that are still possible."""
    rng, rows, plan = np.random.default_rng(0), pd.DataFrame(index=range(size)), _plan(facts)
    for x, definition, tests in plan:
        if definition is None:
            values = np.append(pool, [10**4, 10**6, 10**9]) if x == T else pool
            fits = (values % 1 == 0) & ((values <= most) | (x == T)) if x.is_integer else True
            least = 2 if x == T else 1e-9 if x.is_positive else 0 if x.is_nonnegative else -np.inf
            rows[column(x)] = rng.choice(values[fits & (values >= least)], size)
        else:
            rows[column(x)] = evaluate(definition, rows)
            tests = [*tests, *terms.in_range(x, x)]
        if tests:
            met = [(nearly_true if isinstance(f, sp.Eq) else evaluate)(f, rows) for f in tests]
            if not (kept := np.flatnonzero(np.all(met, axis=0))).size:
                return
            rows = rows.take(np.resize(kept, size))
    for _, row in rows.drop_duplicates().head(10).iterrows():
        point: dict[sp.Basic, Any] = {}
        for x, definition, _ in plan:
            drawn = definition is None
            point[x] = sp.Rational(str(row[column(x)])) if drawn else replaced(definition, point)
        yield point


def _plan(facts: list[sp.Basic]) -> list[tuple[sp.Symbol, sp.Expr | None, list[sp.Basic]]]:
    """Each symbol in turn, its definition if an equation gives one, and what it lets us test."""
    waiting, plan = {fact: fact.free_symbols for fact in facts}, []
    defined = {fact.lhs for fact in facts if isinstance(fact, sp.Eq)}
    while waiting:
        last = [(f, *xs) for f, xs in waiting.items() if isinstance(f, sp.Eq) and len(xs) == 1]
        solved = [(x, value) for f, x in last if (value := _solved(f, x)) is not None]
        nearest = [x for xs in sorted(waiting.values(), key=len) for x in sorted(xs, key=column)]
        drawn = min(nearest, key=lambda x: (x in defined, x in SLACK))
        x, definition = solved[0] if solved else (drawn, None)
        plan.append((x, definition, [fact for fact, xs in waiting.items() if xs == {x}]))
        waiting = {fact: xs - {x} for fact, xs in waiting.items() if xs != {x}}
    return plan


def _solved(equation: sp.Eq, x: sp.Symbol) -> sp.Expr | None:
    """The value of x, if the equation has the form a + b x**p = 0."""
    a, rest = (equation.lhs - equation.rhs).as_independent(x, as_Add=True)
    b, power = rest.as_coeff_exponent(x)
    return None if power == 0 or b.has(x) or power.has(x) else (-a / b) ** (1 / power)


def completed(claim: Sequence[sp.Basic], given: Sequence[sp.Basic], point: Point) -> Point:
    """A whole counterexample that extends the point, and that the kernel has verified."""
    if any(map(terms.of_runs, (*claim, *given))):
        raise CheckFailed("a point is one round, and gives no value to a sum over rounds")
    refuse_stray_values(point)
    known = {**{x: True for x in given if isinstance(x, Flag)}, **point}
    settled = [x for x in (*given, *claim) if x.free_symbols | x.atoms(Flag) <= known.keys()]
    for formula in given:
        if formula in settled and not holds(formula, known):
            raise Misfit("The point does not meet a hypothesis.", formula, known)
    if all(formula in settled and holds(formula, known) for formula in claim):
        raise Misfit("The claim is true at this point.", claim[0], known)
    wanted = [*given, sp.Not(sp.And(*claim), evaluate=False)]
    whole = find([*wanted, *FIRST_ROUND] if rules_in(given) else wanted, point)
    if whole is None:
        raise CheckFailed("no values were found with which the point meets the whole model")
    library.refute(claim, given, whole)
    return whole
