"""Picks the facts that can bear on a question, since the solver slows down with each one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from verify.kernel.formulas import FALSE, TRUE
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove.terms.derived import distinct
from verify.prove.terms.parts import (
    atoms,
    is_closed,
    is_first_order,
)


def connected(
    facts: Iterable[Theorem],
    seeds: Iterable[Term],
    rounds: int | None = None,
    atoms_of: Callable[[Term], Iterable[Term]] = atoms,
) -> list[Theorem]:
    """The facts that a chain of shared atoms links to the seeds, nearest first."""
    reached, chosen, waiting = set(seeds), list[Theorem](), list(facts)
    for _ in range(rounds or len(waiting)):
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
    """Without the facts that are not linked to the focus."""
    kept = [fact for fact in distinct(facts) if fact.conclusion is not TRUE]
    if not focus:
        return kept
    return connected(kept, [atom for statement in focus for atom in _atoms(statement)], atoms_of=_atoms)
