"""The rules that split into cases keep each case at the edges, and a remembered propagation needs its premises."""

import pytest

from tests.kernel.samples import BUDGETS, i, n, p, u_i, x, y
from verify.kernel import rules
from verify.kernel.arithmetic import ONE, ZERO, multiply, reciprocal, subtract
from verify.kernel.binders import for_each, total
from verify.kernel.formulas import both, either, equal, greater, implies, indicator, negate
from verify.kernel.terms import Range, Rejected
from verify.kernel.theorem import assume, decide, tautology

EDGES = {
    "an empty range": total([Range(i, ONE, ZERO)], u_i),
    "a size of 1": total([Range(i, ONE, ONE)], u_i),
    "a size that may be 0": total([Range(i, ONE, n)], u_i),
    "an index both free and bound": subtract(u_i, total([Range(i, ONE, n)], u_i)),
    "a zero divisor": reciprocal(ZERO),
    "a divisor that may be 0": multiply(x, reciprocal(x)),
}


def follows(goal, law):
    return any(decide(goal, [law], budget) is not None for budget in BUDGETS)


@pytest.mark.parametrize("term", EDGES.values(), ids=EDGES)
def test_trichotomy_keeps_the_case_of_zero(term):
    assert not follows(negate(equal(term)), rules.trichotomy(term))


@pytest.mark.parametrize("term", EDGES.values(), ids=EDGES)
def test_an_indicator_is_not_1_for_nothing(term):
    assert not follows(equal(indicator(greater(term)), ONE), rules.indicator_law(greater(term)))


def test_the_indicator_of_a_statement_about_no_index_is_not_0():
    statement = for_each([Range(i, ONE, ZERO)], greater(u_i))
    law = rules.indicator_law(statement)
    assert follows(implies(statement, equal(indicator(statement), ONE)), law)
    assert not follows(equal(indicator(statement)), law)


@pytest.mark.parametrize("weaker", [either(p, greater(y)), implies(greater(y), p), negate(both(p, greater(y)))])
def test_a_goal_that_followed_once_does_not_follow_from_less(weaker):
    assert tautology(p, assume(both(p, greater(y)))).conclusion is p
    with pytest.raises(Rejected):
        tautology(p, assume(weaker))
