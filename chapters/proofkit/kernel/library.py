"""The kernel's one door: a set of axioms, and all that is proved or refuted from them."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import sympy as sp

from . import codec, terms
from .rules import KEY, LOG_RULES, Argument, Formulas, Proof, rules_in
from .terms import CheckFailed, Point, Scope, defined_if, of_runs, refuse_malformed, scope
from .values import arithmetic, holds, refuse_stray_values


class Misfit(CheckFailed):
    """A formula has the wrong truth value at a point."""

    def __init__(self, line: str, formula: sp.Basic, point: Point) -> None:
        super().__init__(line)
        self.formula, self.point = formula, point


class Library:
    """The proofs that rest on one set of axioms.

    :param axioms: the hypotheses and the claim of each, by name.
    :param limits: what a counterexample must obey as well. No proof may use them.
    :param vocabulary: the terms that a stored statement keeps by name.
    :param stored: gives the text that ``encoded`` made of a proof in another chapter, or None.
    """

    def __init__(
        self,
        axioms: Mapping[str, tuple[Formulas, Formulas]],
        limits: Formulas,
        vocabulary: Mapping[str, sp.Basic],
        stored: Callable[[str], str | None],
    ) -> None:
        self.axioms = {x: Proof(KEY, x, tuple(a), tuple(b)) for x, (a, b) in axioms.items()}
        self.vocabulary, self.stored = vocabulary, stored
        self.names = {term: name for name, term in vocabulary.items()}
        #: What this process has tried to prove. A failure is None, and hides a stored statement.
        self.session: dict[str, Proof | None] = {}
        self._recalled = self.axioms | {name: Proof(KEY, name, (), ()) for name in LOG_RULES}
        self._theory = codec.digest(part for name in sorted(axioms) for part in axioms[name])
        facts = [sp.Implies(sp.And(*a), x) for a, claim in axioms.values() for x in claim]
        self._of_a_round = [*(x for x in facts if not of_runs(x)), *limits]

    def __getitem__(self, name: str) -> Proof:
        found = self.session[name] if name in self.session else self._recall(name)
        if found is None:
            raise CheckFailed(f"it cites {name}, which is not proved; run that check first")
        return found

    def prove(
        self,
        name: str,
        claim: Formulas,
        given: Formulas,
        argument: Argument,
        via: Sequence[Any] = (),
        induction: sp.Symbol | None = None,
    ) -> Proof:
        """Prove that ``given`` implies ``claim``, and keep the proof under its name."""
        self._begin(name, [*claim, *given])
        cited = self._own(argument)
        if any(name == proof.name or name in proof.rests_on for proof in cited):
            raise CheckFailed(f"it is circular: what it cites rests on {name} itself")
        # A hypothesis may rely for its value on plain ones and on those before it, not on itself.
        sound = [formula for formula in given if not any(True for _ in defined_if(formula))]
        for formula in given:
            if formula not in sound:
                argument.require_defined(formula, sound)
                sound.append(formula)
        for formula in claim:
            argument.require_defined(formula, given)
        if induction is None:
            argument.derive(claim, given, via)
        else:
            argument.induct(induction, claim, given, via)
        proof = Proof(KEY, name, tuple(given), tuple(claim), cited, frozenset(argument.tools))
        self.session[name] = proof
        return proof

    def enclose(self, name: str, claim: Formulas) -> Proof:
        """Prove relations between constants, by exact or interval arithmetic."""
        self._begin(name, claim)
        if symbols := terms.free_symbols(claim):
            raise CheckFailed(f"{symbols[0]} is no constant")
        for formula in claim:
            if not holds(formula, {}):
                raise Misfit("The claim is false.", formula, {})
        tools = frozenset(tool for formula in claim for tool in arithmetic(formula, {}))
        proof = self.session[name] = Proof(KEY, name, (), tuple(claim), (), tools)
        return proof

    def _begin(self, name: str, formulas: Formulas) -> None:
        if name in self.axioms or name in LOG_RULES:
            raise CheckFailed("that is the name of a trusted fact")
        self.session[name] = None
        for formula in formulas:
            refuse_malformed(formula)

    def _own(self, argument: Argument) -> tuple[Proof, ...]:
        """What an argument cites. Each must be this library's present proof of that name."""
        for proof, _ in argument.cited:
            if proof.name not in LOG_RULES and proof is not self[proof.name]:
                raise CheckFailed(f"that is not the present proof of {proof.name}")
        return tuple(proof for proof, _ in argument.cited)

    def model(self, formulas: Formulas) -> list[sp.Basic]:
        """All that a point must obey, if it is to stand for a case of these formulas.

        Any settings that obey the facts about settings have a run: offer one arm a round. So
        formulas that mention no round need only those facts.
        """
        facts = [*self._of_a_round, *(rules := rules_in(formulas))]
        if rules or any(scope(formula) > Scope.FIXED for formula in formulas):
            return facts
        return [fact for fact in facts if scope(fact) == Scope.FIXED]

    def refute(self, claim: Formulas, given: Formulas, point: Point) -> None:
        """Verify that a point meets the hypotheses and the whole model, and breaks the claim."""
        refuse_stray_values(point)
        for formula in (*claim, *given):
            refuse_malformed(formula)
            if of_runs(formula):
                raise CheckFailed("a point is one round, and gives no value to a sum over rounds")
            if not all(point.get(rule) for rule in formula.atoms(terms.Rule)):
                raise CheckFailed("a point can obey a rule, but cannot refute it")
        if rules_in(given) and point.get(terms.t) != 1:
            raise CheckFailed("a rule binds the earlier rounds too, so the point needs t = 1")
        # A symbol that the point leaves out makes ``holds`` raise, so no fact can be skipped.
        for formula in (*given, *self.model([*claim, *given, *point])):
            if not holds(formula, point):
                raise Misfit("The point does not meet a hypothesis or the model.", formula, point)
        if all(holds(formula, point) for formula in claim):
            raise Misfit("The claim is true at this point.", claim[0], point)

    def refute_family(
        self,
        claim: Formulas,
        given: Formulas,
        variable: sp.Symbol,
        point: Point,
        argument: Argument,
        via: Sequence[Any],
    ) -> None:
        """Prove that the claim fails in every run, at settings that depend on a variable.

        Flags among the hypotheses are assumed, and the rest must be derived.
        """
        self._own(argument)
        if not terms.is_variable(variable) or variable in point:
            raise CheckFailed("for_every takes a variable that the point leaves free")
        placed: list[sp.Basic] = []
        settled = {variable}
        for x, value in ((x, sp.sympify(value)) for x, value in point.items()):
            if not (terms.is_variable(x) or isinstance(x, terms.Setting)) or scope(value):
                raise CheckFailed(f"a family of points sets settings and variables, not {x}")
            if not value.free_symbols <= settled or value.has(sp.Float) or of_runs(value):
                raise CheckFailed(f"{x} must be exact, and depend only on earlier values")
            if x.is_integer and not value.is_integer:
                raise CheckFailed(f"{x} must be a whole number")
            argument.derive([*defined_if(value), *terms.in_range(x, value)], placed)
            placed.append(terms.relation(x, "==", value))
            settled.add(x)
        # The settings must obey the model. Only the flags that are given are true.
        flags = [x for x in given if type(x) is terms.Flag]
        for fact in self.model([]):
            fact = fact.xreplace({x: sp.sympify(x in flags) for x in fact.atoms(terms.Flag)})
            # Each such fact bounds one setting, its left side. If that is free, it can be met.
            if fact is not sp.true and not (isinstance(fact, sp.Rel) and fact.lhs not in point):
                argument.derive([fact], placed)
        for formula in (*given, *claim):
            refuse_malformed(formula)
            argument.require_defined(formula, [*flags, *placed])
        argument.tools.clear()
        argument.derive([*given, sp.Not(sp.And(*claim))], [*flags, *placed], via)

    def encoded(self, proof: Proof) -> str:
        """The text in which a proof's statement is stored."""
        parts = [[codec.tree(x, self.names) for x in part] for part in (proof.given, proof.claim)]
        whole = [*parts, proof.uses, codec.digest(self._read(parts), self._theory)]
        text = json.dumps(whole, separators=(",", ":"), ensure_ascii=False)
        return text.replace("'", r"\u0027").replace('"', "'")  # it will stand inside JSON again

    def _read(self, parts: Sequence[Any]) -> list[tuple[sp.Basic, ...]]:
        return [tuple(codec.term_of(x, self.vocabulary) for x in part) for part in parts]

    def _recall(self, name: str) -> Proof | None:
        """A stored statement, if the axioms and all definitions under it are as they were."""
        if name not in self._recalled and (text := self.stored(name)):
            *parts, uses, seal = json.loads(text.replace("'", '"'))
            stale = CheckFailed(f"{name} is stale: something under it has changed; make refresh")
            try:
                given, claim = self._read(parts)
            except (KeyError, ValueError):  # a name has left the vocabulary, or the seal is missing
                raise stale from None
            cited = tuple(filter(None, map(self._recall, uses)))
            if len(cited) < len(uses) or seal != codec.digest([given, claim], self._theory):
                raise stale
            self._recalled[name] = Proof(KEY, name, given, claim, cited)
        return self._recalled.get(name)
