"""Puts sets of facts to z3's nonlinear arithmetic, with growing budgets and more than one method."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from verify.kernel.binders import substitute
from verify.kernel.formulas import FALSE, both, negate
from verify.kernel.query import Encoding, SolverCall
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, specialise, tautology
from verify.prove.facts.forms import polarities
from verify.prove.facts.search import Search, fallible
from verify.prove.terms.parts import (
    about_integers,
    atoms,
    is_first_order,
    unique,
)
from verify.prove.terms.polynomials import is_nonlinear

NLSAT = "qfnra-nlsat"


@dataclass
class Problem:
    """Facts that may clash. With `renamed`, z3 sees each key as its value, and `restored` leads back."""

    facts: list[Theorem]
    renamed: Mapping[Term, Term] = field(default_factory=dict)
    restored: Mapping[Term, Term] = field(default_factory=dict)


def _methods(problem: Problem, level: int) -> Iterator[tuple[Encoding, str]]:
    statements = [fact.conclusion for fact in problem.facts]
    if any(asserted and is_first_order(leaf) for each in statements for leaf, asserted in polarities(each)):
        yield "quantified", "nlqsat"
    yield "real", NLSAT
    if level > 0:
        yield "real", "smt"
    mixed = [each for each in statements if not about_integers(each) or is_nonlinear(each)]
    if level > 1 and any(atom.sort == "int" for each in mixed for atom in atoms(each)):
        yield "integer", "smt"


def clash_in(search: Search, problems: Sequence[Problem], steps: Sequence[int], level: int) -> Theorem | None:
    different = {
        (frozenset(fact.conclusion for fact in each.facts), bool(each.renamed)): each for each in problems if each.facts
    }
    for turn, work in enumerate(steps):
        for problem in different.values():
            for encoding, tactic in _methods(problem, level):
                if proof := _attempt(search, problem, encoding, work, tactic, turn if level > 2 else 0):
                    return proof
    return None


@fallible
def _attempt(
    search: Search, problem: Problem, encoding: Encoding, steps: int, tactic: str, seed: int
) -> Theorem | None:
    search.trying("nonlinear arithmetic")
    budget = SolverCall(encoding, steps, tactic, seed)
    if not problem.renamed:
        return search.decide(FALSE, problem.facts, budget)
    statements = unique(substitute(fact.conclusion, problem.renamed) for fact in problem.facts)
    law = search.decide(negate(both(*statements)), [], budget)
    return law and tautology(FALSE, specialise(law, problem.restored), *problem.facts)
