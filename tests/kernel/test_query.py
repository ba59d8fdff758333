from fractions import Fraction

import pytest

from tests.kernel.samples import ALL_I, BUDGETS, f, holds, i, n, trials, u_i, x, y
from verify.kernel.arithmetic import (
    ONE,
    ZERO,
    add,
    constant,
    exp,
    log,
    multiply,
    power,
    raised,
    reciprocal,
    scale,
    square_root,
)
from verify.kernel.binders import apply, exists, forall, over
from verify.kernel.formulas import FALSE, TRUE, at_least, either, equal, greater, implies, indicator, negate
from verify.kernel.query import Query, SolverCall
from verify.kernel.terms import Rejected, variable
from verify.kernel.theorem import assume, decide

EACH_ENCODING = pytest.mark.parametrize("budget", BUDGETS, ids=lambda budget: budget.encoding)
HALF = Fraction(1, 2)
CUBE_ROOT = exp(scale(log(constant(2)), Fraction(1, 3)))


@EACH_ENCODING
def test_what_z3_accepts_holds(budget):
    def check(draw):
        term, values = draw.number(2), [draw.values() for _ in range(4)]
        goals = [at_least(multiply(term, term)), draw.statement(1), either(greater(term), at_least(ONE, term))]
        theorems = [each for goal in goals if (each := decide(goal, [assume(draw.statement(1))], budget))]
        assert all(holds(theorem, each) for theorem in theorems for each in values)
        return bool(theorems)

    trials(check, 15)


FALSEHOODS = {
    "a reciprocal cancels": equal(multiply(x, reciprocal(x)), ONE),
    "the reciprocal of an integer is 0": implies(greater(n, ONE), equal(reciprocal(n))),
    "a root has a square": equal(raised(square_root(x), 2), x),
    "a real is no fraction": either(at_least(x, ONE), at_least(ZERO, x)),
    "a product with a real is no fraction": either(at_least(multiply(i, x), ONE), at_least(ZERO, multiply(i, x))),
    "exp is at least 1": at_least(exp(x), ONE),
    "exp is its own root": equal(exp(x), exp(scale(x, HALF))),
    "a negative power of exp is a positive one": equal(exp(x), exp(scale(x, -1))),
    "a product with exp is positive": greater(multiply(x, exp(y))),
    "the cube root of 2 is above 1.26": greater(CUBE_ROOT, constant(Fraction(126, 100))),
    "the cube root of 2 is below 1.25": greater(constant(Fraction(125, 100)), CUBE_ROOT),
    "a power of the log of a negative number": greater(ZERO, exp(scale(log(constant(-8)), Fraction(1, 3)))),
    "log is positive": greater(log(x)),
    "two high powers agree": equal(raised(x, 50), raised(x, 60)),
    "a high power is not negative": at_least(power(x, constant(51))),
    "a norm is positive": greater(over("norm", [ALL_I], u_i)),
    "a function is constant": exists(y, TRUE, forall(x, equal(apply(f, [x]), y))),
    "a high power is constant": exists(y, TRUE, forall(x, equal(raised(x, 50), y))),
    "an indicator is constant": exists(y, TRUE, forall(x, equal(indicator(at_least(x)), y))),
    "quantifiers change places": exists(y, TRUE, forall(x, equal(x, y))),
    "the integers are dense": exists(i, TRUE, equal(scale(i, 2), ONE)),
    "false": FALSE,
}


@EACH_ENCODING
@pytest.mark.parametrize("name", FALSEHOODS)
def test_a_falsehood_is_not_accepted(name, budget):
    assert decide(FALSEHOODS[name], [], budget) is None


@EACH_ENCODING
def test_a_truth_is_accepted(budget):
    assert decide(greater(add(x, ONE)), [assume(at_least(x))], budget).rule == "decide"


def test_a_root_of_a_number_is_tied_to_the_number():
    assert decide(greater(CUBE_ROOT, constant(Fraction(125, 100))), [], BUDGETS[2])


@EACH_ENCODING
def test_a_query_has_no_division_power_or_name_of_the_author(budget):
    name = variable("x) (assert false", "real")
    term = add(reciprocal(name), raised(name, 2000), square_root(name), power(name, n), reciprocal(n))
    script = Query(budget.encoding).script([negate(equal(term))])
    assert not any(text in script for text in ("/", "^", "**", "div", "assert false"))


def test_a_tactic_that_only_approximates_is_rejected():
    with pytest.raises(Rejected):
        decide(greater(x), [], SolverCall("real", 1000, "nla2bv"))


def test_running_out_of_steps_proves_nothing():
    assert decide(at_least(add(multiply(x, x), multiply(y, y)), multiply(x, y)), [], SolverCall("real", 1)) is None
