"""The powers of a matrix that occur, tied to each other and to the matrix."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from verify.kernel.arithmetic import add, constant, subtract, value_of
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.goals.goal import Goal, Prove, Strategy
from verify.prove.goals.induction import by_induction
from verify.prove.terms.parts import is_closed, unique
from verify.prove.terms.polynomials import constant_part
from verify.theories.matrices.citing import Citing, matrices_under, matrix_atoms, turned_array, without_groundwork
from verify.theories.spectra.matrices import symmetric_variables

MOST_STEPS = 4  # from one exponent down to another


def _below(exponent: Term, present: list[Term]) -> list[Term]:
    """It, and the exponents on the way down to one without a constant, or to the least that differs by a constant."""
    gaps = [value_of(subtract(exponent, other)) or 0 for other in present]
    steps = min(max(*gaps, constant_part(exponent), 0), MOST_STEPS)
    return [subtract(exponent, constant(step)) for step in range(int(steps) + 1)]


@extensions.groundwork(10)
def _power_laws(goal: Goal, prove: Prove) -> list[Theorem]:
    own = Citing(goal, prove)
    atoms = [atom for atom in matrix_atoms(own.written(), "matrix_power") if is_closed(atom.args[1])]
    for matrix in matrices_under(atoms):
        may_be_turned = turned_array(matrix) in matrices_under(atoms) or any(symmetric_variables(own.known))
        present = unique(atom.args[1] for atom in atoms if atom.args[0] is matrix)
        for exponent in unique(each for top in present for each in _below(top, present)):
            for name in ("power_of_matrix", "power_of_matrix_commutes", *["power_of_transpose"] * may_be_turned):
                own.learn(*own.following(own.law_at_hand(name, A=matrix, k=exponent)))
        for j, k in product(present, present):
            if add(j, k) in present or value_of(subtract(j, k)) is None:
                own.learn(own.law_at_hand("powers_of_matrix_add", A=matrix, j=j, k=k))
    return own.laid()


@extensions.shortcuts(5)
def _if_about_any_power(goal: Goal) -> Iterator[Strategy]:
    exponents = [atom.args[1] for atom in matrix_atoms([goal.statement], "matrix_power")]
    if goal.strategies_left > 1 and any(each.free for each in exponents):
        yield lambda goal, prove: by_induction(without_groundwork(goal), prove)
