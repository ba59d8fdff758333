"""The Frobenius norm is the root of a sum of squares, which the normal form has multiplied out."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from verify.kernel.arithmetic import add, multiply, scale, square_root
from verify.kernel.binders import over, total
from verify.kernel.formulas import at_least
from verify.kernel.terms import Term, free_in
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.signs import shows
from verify.prove.goals.goal import Goal, Prove
from verify.prove.terms.indexing import opened
from verify.prove.terms.parts import atoms, deep_atoms_in
from verify.theories.matrices.citing import Citing

MOST_MATRICES = 6  # of which each two are added and subtracted


@extensions.groundwork(25)
def _lay(goal: Goal, prove: Prove) -> list[Theorem]:
    own = Citing(goal, prove)
    roots = [atom for atom in deep_atoms_in(own.statements()) if atom.op == "sqrt" and atom.args[0].height]
    for root in roots:
        if any(len(atom.bound) > 2 for atom in atoms(root.args[0])):  # rewritten, it may not look like squares
            own.learn(shows(Context(goal.search), at_least(root.args[0])))
    written = [each for each in goal.search.written_vectors if len(each.bound) == 2] if len(roots) > 2 else []
    for first, second in combinations([each for each in written if _root_of(each) in roots][:MOST_MATRICES], 2):
        for other in _either_sign(first, second):
            if _root_of(first, other) in roots:
                own.learn(own.law_at_hand("frobenius_triangle", A=first, B=other))
    return own.laid()


def _either_sign(first: Term, second: Term) -> Iterator[Term]:
    ranges, [entry] = opened(second, first.free)
    return (over("array", ranges, scale(entry, sign)) for sign in (1, -1) if first.limits == second.limits)


def _root_of(*matrices: Term) -> Term:
    """The atom in the norm of their sum."""
    taken = free_in(matrices)
    entry = add(*[opened(each, taken)[1][0] for each in matrices])
    norm = square_root(total(opened(matrices[0], taken)[0], multiply(entry, entry)))
    return next((atom for atom in atoms(norm) if atom.args[0].height), norm)
