"""Puts sets of facts to z3's nonlinear arithmetic, with growing budgets and more than one method."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

from verify.kernel.formulas import FALSE
from verify.kernel.query import Encoding, SolverCall
from verify.kernel.theorem import Theorem
from verify.prove.facts.forms import polarities
from verify.prove.facts.search import Search, fallible
from verify.prove.terms.derived import distinct
from verify.prove.terms.parts import (
    about_integers,
    atoms,
    is_first_order,
)
from verify.prove.terms.polynomials import is_nonlinear


def _methods(facts: Sequence[Theorem], level: int) -> Iterator[tuple[Encoding, str]]:
    statements = [fact.conclusion for fact in facts]
    if any(asserted and is_first_order(leaf) for each in statements for leaf, asserted in polarities(each)):
        yield "quantified", "nlqsat"
    yield "real", "qfnra-nlsat"
    if level > 0:
        yield "real", "smt"
    mixed = [each for each in statements if not about_integers(each) or is_nonlinear(each)]
    if level > 1 and any(atom.sort == "int" for each in mixed for atom in atoms(each)):
        yield "integer", "smt"


def clash_in(search: Search, problems: Sequence[list[Theorem]], steps: Sequence[int], level: int) -> Theorem | None:
    different = {frozenset(fact.conclusion for fact in facts): distinct(facts) for facts in problems}
    for work, facts in product(steps, different.values()):
        for encoding, tactic in _methods(facts, level):
            search.trying("nonlinear arithmetic")
            if proof := fallible(search.decide)(FALSE, facts, SolverCall(encoding, work, tactic)):
                return proof
    return None
