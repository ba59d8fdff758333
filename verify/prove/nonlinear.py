"""Puts sets of facts to z3's nonlinear arithmetic, with growing budgets and more than one method."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from verify.kernel.arithmetic import factors
from verify.kernel.binders import substitute
from verify.kernel.formulas import FALSE, TRUE, both, negate
from verify.kernel.query import Encoding
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, specialise, tautology
from verify.prove.context import polarities
from verify.prove.parts import (
    COMPARISONS,
    about_integers,
    atoms,
    is_closed,
    is_first_order,
    is_nonlinear,
    literals,
    monomials,
    unique,
)
from verify.prove.search import Search, fallible
from verify.prove.signs import connected

NLSAT = "qfnra-nlsat"


@dataclass
class Problem:
    """Facts that may clash. With `renamed`, z3 sees each key as its value, and `restored` leads back."""

    facts: list[Theorem]
    renamed: Mapping[Term, Term] = field(default_factory=dict)
    restored: Mapping[Term, Term] = field(default_factory=dict)


def _atoms(statement: Term) -> list[Term]:
    """With those under a quantifier that z3 sees through, and those of the squares that the query states itself."""
    found = list(atoms(statement))
    found += [each for atom in found if is_first_order(atom) for each in _atoms(atom.args[0]) if is_closed(each)]
    return found + [each for atom in found if atom.op == "norm" and atom.square for each in atoms(atom.square)]


def relevant(facts: Iterable[Theorem], focus: Sequence[Term]) -> list[Theorem]:
    """Without the facts that are not linked to the focus, or that an atom of their own can always make true."""
    kept = [fact for fact in {f.conclusion: f for f in facts}.values() if fact.conclusion is not TRUE]
    while True:
        uses = Counter(atom for fact in kept for atom in set(_atoms(fact.conclusion)))
        fewer = [fact for fact in kept if not _is_loose(fact.conclusion, uses)]
        if len(fewer) == len(kept):
            break
        kept = fewer
    if not focus:
        return kept
    seeds = {atom for statement in focus for atom in _atoms(statement)}
    for _ in range(3):
        seeds.update(atom for fact in connected(kept, seeds) for atom in _atoms(fact.conclusion))
    return connected(kept, seeds)


def _is_loose(statement: Term, uses: Mapping[Term, int]) -> bool:
    if statement.op in ("or", "implies"):
        parts = [negate(statement.args[0]), statement.args[1]] if statement.op == "implies" else statement.args
        return any(_is_loose(part, uses) for part in parts if len(literals(part)) == 1)
    inner = statement.args[0] if statement.op == "not" else statement
    if inner.op not in COMPARISONS:
        return len(literals(inner)) == 1 and uses.get(inner) == 1 and not is_first_order(inner)
    alone = [each for each in monomials(inner) if uses.get(each) == 1 and each.op not in ("exp", "norm", "sqrt")]
    within = Counter(atom for monomial in monomials(inner) for atom, _ in factors(monomial))
    return any(within[each] == 1 and (each.sort != "int" or inner.op != "eq") for each in alone)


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
    distinct = {
        (frozenset(f.conclusion for f in each.facts), bool(each.renamed)): each for each in problems if each.facts
    }
    for turn, work in enumerate(steps):
        for problem in distinct.values():
            for encoding, tactic in _methods(problem, level):
                if proof := _attempt(search, problem, encoding, work, tactic, turn if level > 2 else 0):
                    return proof
    return None


@fallible
def _attempt(
    search: Search, problem: Problem, encoding: Encoding, steps: int, tactic: str, seed: int
) -> Theorem | None:
    search.tried["nonlinear arithmetic"] = None
    budget = search.budget(encoding, steps, tactic, seed)
    if not problem.renamed:
        return search.decide(FALSE, problem.facts, budget)
    statements = unique(substitute(fact.conclusion, problem.renamed) for fact in problem.facts)
    law = search.decide(negate(both(*statements)), [], budget)
    return law and tautology(FALSE, specialise(law, problem.restored), *problem.facts)
