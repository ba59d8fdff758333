"""Equal matrices have equal determinants, eigenvalues and norms."""

from __future__ import annotations

from collections.abc import Iterator

from verify.kernel.binders import for_each, of_matrices
from verify.kernel.formulas import equal
from verify.kernel.terms import Term, free_in
from verify.kernel.theorem import Theorem, congruence, rewrite
from verify.prove import extensions
from verify.prove.facts.throughout import at_indices
from verify.prove.goals.goal import Goal, Prove, Strategy
from verify.prove.terms.derived import restate
from verify.prove.terms.indexing import indices, opened
from verify.prove.terms.parts import monomials


def _two_matrices(statement: Term) -> list[Term]:
    """If it says that a function has one value at two matrices of one shape."""
    sides = monomials(statement) if statement.op == "eq" else ()
    if (
        len(sides) != 2
        or sides[0].op not in of_matrices()
        or sides[0].op != sides[1].op
        or statement is not equal(*sides)
    ):
        return []
    return [side.args[0] for side in sides] if sides[0].args[0].limits == sides[1].args[0].limits else []


@extensions.shortcuts(4)
def _if_at_two_matrices(goal: Goal) -> Iterator[Strategy]:
    if _two_matrices(goal.statement):
        yield _as_equal_matrices


def _as_equal_matrices(goal: Goal, prove: Prove) -> Theorem | None:
    first, second = _two_matrices(goal.statement)
    taken = goal.statement.free | free_in(each.conclusion for each in goal.known)
    (ranges, [old]), (_, [new]) = opened(first, taken), opened(second, taken)
    if (everywhere := prove(goal.leaf(for_each(ranges, equal(old, new))))) is None:
        return None
    there = goal.search.release(at_indices(everywhere, ranges, equal(old, new)), indices(ranges))
    [side] = [each for each in monomials(goal.statement) if each.args[0] is first]
    return restate(goal.statement, rewrite(side, {first: (second, congruence("array", ranges, [old], [new], there))}))
