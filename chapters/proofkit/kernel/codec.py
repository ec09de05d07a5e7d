"""A statement as text, and back."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Any

import sympy as sp
from sympy.core.symbol import Str

from . import terms


def tree(term: sp.Basic, names: Mapping[sp.Basic, str]) -> Any:
    """A term as nested lists, for JSON. A term of the vocabulary is kept by its name."""
    if term in names:
        return names[term]
    if term.is_Rational:
        return int(term) if term.is_Integer else ["Rational", term.p, term.q]
    if isinstance(term, Str):
        return ["Str", term.name]
    if term.is_Symbol:
        return [type(term).__name__, term.name, terms.declared(term)]
    if term is sp.true or term is sp.false:
        return ["Singleton", str(term).lower()]
    if not term.args:
        return ["Singleton", type(term).__name__]
    return [type(term).__name__, *(tree(part, names) for part in term.args)]


def term_of(tree: Any, vocabulary: Mapping[str, sp.Basic]) -> sp.Basic:
    """The inverse of ``tree``."""
    if not isinstance(tree, list):
        return vocabulary[tree] if isinstance(tree, str) else sp.Integer(tree)
    head, *rest = tree
    if head == "Singleton":
        return getattr(sp.S, rest[0])
    if head == "Str":
        return Str(*rest)
    kind = getattr(sp, head, None) or getattr(terms, head)
    if issubclass(kind, sp.Symbol):
        return kind(rest[0], **dict.fromkeys(rest[1].split(), True))
    args = [term_of(part, vocabulary) for part in rest]
    return kind(*args, evaluate=False) if issubclass(kind, sp.Rel) else kind(*args)


def digest(parts: Iterable[Iterable[sp.Basic]], before: str = "") -> str:
    """A digest of some lists of formulas, with every definition written out."""
    trees = [[tree(formula, {}) for formula in part] for part in parts]
    return hashlib.sha256(f"{before}{trees}".encode()).hexdigest()[:12]
