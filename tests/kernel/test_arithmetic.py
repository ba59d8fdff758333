from fractions import Fraction

import pytest

from tests.kernel import model
from tests.kernel.model import close, meaning
from tests.kernel.samples import i, n, p, trials, u, x, y
from verify.kernel.arithmetic import (
    ONE,
    ZERO,
    absolute,
    add,
    constant,
    exp,
    log,
    monomial_of,
    multiply,
    power,
    raised,
    reciprocal,
    scale,
    square_root,
    subtract,
)
from verify.kernel.terms import Rejected, TooLarge

HALF, TWO = constant(Fraction(1, 2)), constant(2)


@pytest.mark.parametrize(
    ("build", "means"),
    [
        (subtract, lambda a, b: a - b),
        (multiply, lambda a, b: a * b),
        (lambda a, b: reciprocal(multiply(a, b)), lambda a, b: model.reciprocal(a * b)),
        (lambda a, b: absolute(multiply(a, b)), lambda a, b: abs(a * b)),
        (lambda a, b: square_root(multiply(a, b)), lambda a, b: model.sqrt(a * b)),
        (lambda a, b: exp(subtract(a, b)), lambda a, b: model.exp(a - b)),
        (lambda a, b: log(multiply(a, exp(b))), lambda a, b: model.log(a * model.exp(b))),
        (lambda a, b: multiply(raised(a, 3), raised(b, -2)), lambda a, b: a**3 * model.power(b, -2)),
    ],
    ids=["subtract", "multiply", "reciprocal", "absolute", "square_root", "exp", "log", "raised"],
)
def test_a_normal_form_keeps_the_value(build, means):
    def check(draw):
        a, b, values = draw.number(2), draw.number(1), draw.values()
        assert close(meaning(build(a, b), values), means(meaning(a, values), meaning(b, values)))

    trials(check, 120)


def test_a_power_keeps_the_value():
    def check(draw):
        base, exponent, values = draw.number(1), draw.integer(), draw.values()
        expected = model.power(meaning(base, values), meaning(exponent, values))
        assert close(meaning(power(base, exponent), values), expected)

    trials(check, 150)


@pytest.mark.parametrize(
    ("term", "lookalike"),
    [
        (multiply(x, reciprocal(x)), ONE),
        (raised(square_root(x), 2), x),
        (square_root(multiply(x, x)), x),
        (square_root(multiply(x, y)), multiply(square_root(x), square_root(y))),
        (exp(log(x)), x),
        (exp(log(constant(-2))), constant(-2)),
        (log(multiply(x, y)), add(log(x), log(y))),
        (log(multiply(x, x)), scale(log(x), 2)),
        (log(scale(exp(x), -2)), add(log(constant(-2)), x)),
        (power(x, add(n, ONE)), multiply(x, power(x, n))),
        (power(ZERO, n), ZERO),
        (power(constant(-2), n), exp(multiply(n, log(constant(-2))))),
        (absolute(log(x)), log(x)),
        (absolute(reciprocal(x)), reciprocal(x)),
    ],
    ids=repr,
)
def test_no_rewrite_that_needs_a_condition_is_made(term, lookalike):
    assert term is not lookalike


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: add(x, p),
        lambda: multiply(x, u),
        lambda: exp(p),
        lambda: log(u),
        lambda: square_root(p),
        lambda: reciprocal(p),
        lambda: absolute(u),
        lambda: power(x, y),
        lambda: power(x, HALF),
        lambda: raised(x, Fraction(1, 2)),
        lambda: monomial_of({x: Fraction(1, 2)}),
        lambda: monomial_of({x: -1}),
    ],
)
def test_an_ill_formed_number_is_rejected(misuse):
    with pytest.raises(Rejected):
        misuse()


@pytest.mark.parametrize("term", [scale(i, Fraction(1, 2)), reciprocal(i), power(TWO, i), power(i, n), square_root(i)])
def test_what_may_be_a_fraction_is_no_integer(term):
    assert term.sort == "real"


def test_a_fractional_power_of_a_number_multiplies():
    root = exp(scale(log(constant(11)), Fraction(1, 4)))
    assert multiply(root, x, root, root, root) is scale(x, 11)


def test_a_huge_power_is_not_computed():
    assert power(constant(9), constant(9**9)).op == power(add(x, y, i, n), constant(400)).op == "power"
    with pytest.raises(TooLarge):
        multiply(*[constant(2**9000)] * 3)
