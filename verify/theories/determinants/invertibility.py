"""A matrix is invertible exactly if its determinant is not 0."""

from __future__ import annotations

from collections.abc import Iterator

from verify.kernel import calculus
from verify.kernel.binders import built
from verify.kernel.formulas import equal, negate
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.goals.goal import Goal, Prove, Strategy
from verify.prove.terms.derived import restate
from verify.prove.terms.parts import atoms, subterms
from verify.theories.matrices.citing import Citing, as_array, matrices_under, turned_array
from verify.theories.matrices.inverses import is_pieced
from verify.theories.matrices.spelling import axes_of, spelt_array


def _det(matrix: Term) -> Term:
    return built("det", [matrix])


@extensions.groundwork(40)
def _invertible_or_not(goal: Goal, prove: Prove) -> list[Theorem]:
    own = Citing(goal, prove)
    if not (matrices := matrices_under(own.statements(), "det")):
        return []
    for matrix in matrices:
        law = own.law_at_hand("invertible_iff_det", A=matrix)
        about = [fact for said, fact in own.known.items() if _det(matrix) in atoms(said)]
        own.learn(law, goal.search.linear(calculus.invertible(matrix), [law, *about]) if law and about else None)
        if any(part.op == "prod" for part in subterms(goal.statement)) and matrix.args[0].op == "apply":
            own.learn(own.law("det_of_triangle", A=matrix) or own.law("det_of_triangle", A=turned_array(matrix)))
        for rest in _beside_updates(matrix):
            own.met(calculus.invertible(rest))
    for matrix in matrices_under([each for each in own.known if each.op == "invertible"], "invertible"):
        own.learn(*own.following(own.law_at_hand("invertible_iff_det", A=matrix)))
    return own.laid()


def _beside_updates(matrix: Term) -> Iterator[Term]:
    """A multiple of the identity, where that is one of two words."""
    polynomial, (axis, _) = spelt_array(matrix), axes_of(matrix)
    if len(polynomial) == 2 and () in polynomial and max(map(len, polynomial)) > 1:
        yield as_array({(): polynomial[()]}, axis, axis)


def _matrix_in(statement: Term) -> Term | None:
    """That it says to be invertible, or not."""
    said = negate(statement) if statement.op == "not" else statement
    return said.args[0] if said.op == "invertible" else None


@extensions.reductions(5)
def _if_pieced(goal: Goal) -> Iterator[Strategy]:
    if (matrix := _matrix_in(goal.statement)) and is_pieced(matrix):
        yield _by_determinant


@extensions.strategies(12)
def _by_determinant(goal: Goal, prove: Prove) -> Theorem | None:
    if (matrix := _matrix_in(goal.statement)) is None:
        return None
    law, vanishes = Citing(goal, prove).law_at_hand("invertible_iff_det", A=matrix), equal(_det(matrix))
    proof = law and prove(goal.leaf(vanishes if goal.statement.op == "not" else negate(vanishes)))
    return restate(goal.statement, law, proof) if law and proof else None


@extensions.splits(25)
def _invertible_or_singular(context: Context, parts: list[Term]) -> Iterator[Term]:
    return (calculus.invertible(part.args[0]) for part in parts if part.op == "det")
