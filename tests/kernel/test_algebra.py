from fractions import Fraction

import pytest

from tests.kernel.samples import holds, trials, x, y
from verify.kernel.algebra import algebra
from verify.kernel.arithmetic import ONE, add, exp, multiply, raised, reciprocal, scale, square_root
from verify.kernel.formulas import at_least, equal, negate
from verify.kernel.theorem import assume


def nonzero(term):
    return negate(equal(term))


CANCELS = equal(multiply(x, reciprocal(x)), ONE)
NESTED = add(ONE, reciprocal(x))


@pytest.mark.parametrize(
    ("goal", "premises"),
    [
        (CANCELS, []),
        (CANCELS, [nonzero(y)]),
        (CANCELS, [at_least(x)]),
        (equal(multiply(reciprocal(NESTED), add(x, ONE)), x), [nonzero(NESTED)]),
        (equal(multiply(reciprocal(NESTED), add(x, ONE)), x), [nonzero(x)]),
        (equal(y), [equal(multiply(x, y))]),
        (equal(y), [equal(multiply(y, reciprocal(x)))]),
        (equal(x, y), [equal(raised(x, 2), raised(y, 2))]),
        (equal(raised(square_root(x), 2), x), []),
        (equal(exp(x), exp(scale(x, Fraction(1, 2)))), []),
        (equal(exp(x), exp(scale(x, -1))), []),
        (equal(x, y), [at_least(x, y)]),
        (at_least(x, y), [equal(x, y)]),
    ],
    ids=repr,
)
def test_a_near_miss_is_not_accepted(goal, premises):
    assert algebra(goal, [*map(assume, premises)]) is None


def test_premises_that_can_be_read_only_once_keep_their_hypotheses():
    assert algebra(CANCELS, iter([assume(nonzero(x))])).hypotheses == {nonzero(x)}


def test_what_is_accepted_holds():
    def check(draw):
        a, b = add(draw.number(1), x), add(draw.number(1), y)
        goal = equal(add(reciprocal(a), reciprocal(b)), multiply(add(a, b), reciprocal(a), reciprocal(b)))
        premises = [assume(nonzero(each)) for each in draw.pick([[a, b], [a, b], [a], [x, y]])]
        theorem = algebra(goal, premises)
        assert not theorem or all(holds(theorem, draw.values()) for _ in range(6))
        return bool(theorem)

    trials(check, 60)
