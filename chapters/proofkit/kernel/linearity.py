"""Sums over rounds and expectations are linear. This module multiplies them out."""

from functools import cache

import sympy as sp

from .terms import Aggregate, Folded, Happens, Scope, T, Total, rebuilt, replaced, scope, t

ROUND_NUMBER = sp.Dummy("t", positive=True, integer=True)


@cache
def multiplied_out(term: sp.Basic) -> sp.Basic:
    """The same term, with every sum and expectation taken of one product alone."""
    if isinstance(term, Folded):
        return term
    term = rebuilt(term, multiplied_out)
    if not isinstance(term, Aggregate):
        return term
    if isinstance(term, Total):
        return sp.Add(*(fixed * _total(x) for fixed, x in _products(term.args[0], Scope.ROUND)))
    products = _products(term.args[0], Scope.RUN)
    return sp.Add(*(fixed * (1 if x == 1 else term.func(x)) for fixed, x in products))


def _total(product: sp.Expr) -> sp.Expr:
    if product == 1:
        return T
    if product.free_symbols == {t} and not product.has(Happens, Aggregate):
        return sp.Sum(replaced(product, {t: ROUND_NUMBER}), (ROUND_NUMBER, 1, T))
    return Total(product)


def _products(term: sp.Expr, varying: Scope) -> list[tuple[sp.Expr, sp.Expr]]:
    """Pairs of a fixed and a varying factor, whose products add up to the term."""
    if scope(term) < varying:
        return [(term, sp.S.One)]
    if term.is_Add:
        return [pair for part in term.args for pair in _products(part, varying)]
    if not term.is_Mul:
        return [(sp.S.One, term)]
    pairs = [(sp.S.One, sp.S.One)]
    for factor in term.args:
        pairs = [(a * b, x * y) for a, x in pairs for b, y in _products(factor, varying)]
    return pairs
