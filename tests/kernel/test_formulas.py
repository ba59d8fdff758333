import operator
from fractions import Fraction

import pytest

from tests.kernel import model
from tests.kernel.model import close, meaning
from tests.kernel.samples import A, i, p, trials, u, x
from verify.kernel.arithmetic import ONE, constant, scale
from verify.kernel.formulas import (
    at_least,
    both,
    choose,
    conjuncts,
    disjuncts,
    either,
    equal,
    greater,
    implies,
    indicator,
    negate,
)
from verify.kernel.terms import Rejected

RELATIONS = [(at_least, operator.ge), (greater, operator.gt), (equal, operator.eq)]


@pytest.mark.parametrize(("build", "means"), RELATIONS)
def test_a_comparison_keeps_its_truth(build, means):
    def check(draw):
        a, b, values = draw.number(1), draw.number(1), draw.values()
        assert meaning(build(a, b), values) == means(model.total([meaning(a, values), -meaning(b, values)]), 0)

    trials(check, 150)


@pytest.mark.parametrize(("build", "means"), RELATIONS)
@pytest.mark.parametrize("factor", [1, -1, 2, -3, Fraction(2, 3)])
def test_a_bound_on_an_integer_is_rounded_exactly(build, means, factor):
    for bound in (Fraction(top, 2) for top in range(-5, 6)):
        statement = build(scale(i, factor), constant(bound))
        assert all(meaning(statement, {i: value}) == means(factor * value, bound) for value in range(-5, 6))


def test_a_bound_on_a_real_is_not_rounded():
    assert greater(i) is at_least(i, ONE)
    assert greater(x) is not at_least(x, ONE)


def test_connectives_keep_their_truth():
    def check(draw):
        first, second, values = draw.statement(2), draw.statement(1), draw.values()
        a, b = meaning(first, values), meaning(second, values)
        built = [negate(first), *(join(first, second) for join in (both, either, implies, equal))]
        assert [meaning(each, values) for each in built] == [not a, a and b, a or b, b or not a, a == b]
        assert all(meaning(part, values) for part in conjuncts(first)) == a
        assert any(meaning(part, values) for part in disjuncts(first)) == a
        assert meaning(indicator(first), values) == a
        assert close(meaning(choose(first, x, i), values), values[x if a else i])

    trials(check, 200)


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: at_least(p),
        lambda: equal(p, x),
        lambda: equal(x, p),
        lambda: equal(u, x),
        lambda: equal(u, A),
        lambda: negate(x),
        lambda: both(p, x),
        lambda: implies(x, p),
        lambda: indicator(x),
    ],
)
def test_an_ill_formed_statement_is_rejected(misuse):
    with pytest.raises(Rejected):
        misuse()
