"""Picks the facts that can bear on a question, since the solver slows down with each one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache

from verify.kernel.arithmetic import factors
from verify.kernel.formulas import FALSE, TRUE, negate
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove.terms.derived import distinct
from verify.prove.terms.parts import (
    COMPARISONS,
    atoms,
    is_closed,
    is_first_order,
    literals,
    monomials,
)


def connected(
    facts: Iterable[Theorem],
    seeds: Iterable[Term],
    rounds: int = 10,
    atoms_of: Callable[[Term], Iterable[Term]] = atoms,
) -> list[Theorem]:
    """The facts that a chain of shared atoms links to the seeds, nearest first."""
    reached, chosen, waiting = set(seeds), list[Theorem](), list(facts)
    for _ in range(rounds):
        near = {f: None for f in waiting if f.conclusion is FALSE or not reached.isdisjoint(atoms_of(f.conclusion))}
        if not near:
            break
        chosen += near
        waiting = [fact for fact in waiting if fact not in near]
        reached.update(atom for fact in near for atom in atoms_of(fact.conclusion))
    return chosen


@lru_cache(maxsize=1 << 14)
def _atoms(statement: Term) -> list[Term]:
    """With those under a quantifier that z3 sees through, and those of the squares that the query states itself."""
    found = list(atoms(statement))
    found += [each for atom in found if is_first_order(atom) for each in _atoms(atom.args[0]) if is_closed(each)]
    return found + [each for atom in found if atom.op == "norm" and atom.square for each in atoms(atom.square)]


def relevant(facts: Iterable[Theorem], focus: Sequence[Term]) -> list[Theorem]:
    """Without the facts that are not linked to the focus, or that an atom of their own can always make true."""
    kept = [fact for fact in distinct(facts) if fact.conclusion is not TRUE]
    while True:
        uses = Counter(atom for fact in kept for atom in set(_atoms(fact.conclusion)))
        fewer = [fact for fact in kept if not _is_loose(fact.conclusion, uses)]
        if len(fewer) == len(kept):
            break
        kept = fewer
    if not focus:
        return kept
    return connected(kept, [atom for statement in focus for atom in _atoms(statement)], atoms_of=_atoms)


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
