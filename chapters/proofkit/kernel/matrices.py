"""Identities between matrices whose dimensions are symbols."""

from itertools import product
from random import Random

import sympy as sp

from .terms import CheckFailed


def require_equal(*sides: sp.MatrixExpr) -> set[sp.MatrixExpr]:
    """Prove the sides equal wherever their inverses exist, and return what is inverted."""
    inverted = {x.base for side in sides for x in side.atoms(sp.MatPow) if x.exp.is_negative}
    for matrix in sorted(inverted, key=sp.count_ops):
        _refuse_singular(matrix)
    first, *others = (sp.block_collapse(side) for side in sides)
    if len({(x.shape, getattr(x, "blockshape", None)) for x in (first, *others)}) > 1:
        raise CheckFailed("the sides differ in shape, or in how they are cut into blocks")
    for other in others:
        blocks = [x.blocks if isinstance(x, sp.BlockMatrix) else [x] for x in (first, other)]
        for a, b in zip(*blocks, strict=True):
            if not (a - b).doit().expand().doit().is_ZeroMatrix:
                raise CheckFailed(f"SymPy cannot show that {a} equals {b}")
    return inverted


def _refuse_singular(matrix: sp.MatrixExpr) -> None:
    """SymPy inverts anything square, even XX' for a column X. So ask for an example."""
    scalars, draw = list(sp.ordered(matrix.atoms(sp.Symbol))), Random(0).randrange
    for values in product((2, 3), repeat=len(scalars)):
        sized = matrix.xreplace(dict(zip(scalars, map(sp.Integer, values), strict=True)))
        symbols = sp.ordered(sized.atoms(sp.MatrixSymbol))
        filled = {x: sp.ImmutableMatrix(*x.shape, lambda *_: draw(1, 10**6)) for x in symbols}
        if sized.xreplace(filled).doit().as_explicit().det() == 0:
            raise CheckFailed(f"{matrix} has no inverse")
