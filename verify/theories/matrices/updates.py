"""The inverse of a matrix plus an outer product, by that of the matrix. No rule between words gives it."""

from __future__ import annotations

from verify.kernel import calculus
from verify.kernel.arithmetic import ONE
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.goals.goal import Goal, Prove
from verify.theories.matrices.citing import Citing, as_array, matrices_under
from verify.theories.matrices.spelling import axes_of, spelt_array
from verify.theories.matrices.words import is_connected, turned


@extensions.groundwork(35)
def _updated_inverses(goal: Goal, prove: Prove) -> list[Theorem]:
    own = Citing(goal, prove)
    for matrix in matrices_under([goal.statement], "inverse"):
        polynomial, (axis, _) = spelt_array(matrix), axes_of(matrix)
        for word in (each for each in polynomial if not is_connected(each)):
            rest = as_array({each: number for each, number in polynomial.items() if each != word}, axis, axis)
            if own.at_hand(calculus.invertible(rest)):
                cut = next(place for place, each in enumerate(word, 1) if each.columns is None)
                u, v = (
                    as_array({word[:cut]: polynomial[word]}, axis, None),
                    as_array({turned(word[cut:]): ONE}, axis, None),
                )
                own.learn(own.law("inverse_of_update", A=rest, u=u, v=v))
    return own.laid()
