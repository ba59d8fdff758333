"""Binders over a range and over a set. The tests declare their own of the second kind."""

import pytest

from tests.kernel.samples import ALL_I, f, holds, i, j, n, trials, u_i, x, y
from tests.kernel.test_certificate import lines_of, replayed
from verify.kernel import calculus, families
from verify.kernel.arithmetic import ONE, ZERO, add, exp, multiply, scale
from verify.kernel.binders import apply, built_binder, forall, function, over, substitute
from verify.kernel.formulas import FALSE, TRUE, at_least, greater, implies
from verify.kernel.signature import BINDERS, Binder, declare
from verify.kernel.terms import Rejected, variable

z = variable("z", "real")


@pytest.fixture(autouse=True)
def declared(monkeypatch):
    monkeypatch.setitem(BINDERS, "sup", Binder("extreme", "set", ("real", "bool")))
    monkeypatch.setitem(BINDERS, "area", Binder("total", "set", ("real", "bool")))


def bind(op, name, body, condition=TRUE):
    return built_binder(op, [name], [body, condition], [])


def an_atom(draw, op):
    """Of this binder over a range, and a function of its indices."""
    inner = [draw.number(1), *([draw.statement(0)] if op == "max" else [])]
    whole = over(op, [draw.range()], *inner)
    atoms = [part for part in (whole, *whole.args) if part.op == op] or [over(op, [ALL_I], u_i, *inner[1:])]
    return atoms[0], function([i, j, n][: len(atoms[0].bound)], draw.number(1))


INSTANCES = {
    "same_inside": lambda d: families.same_inside(*an_atom(d, d.pick(["sum", "max"]))),
    "least_upper_bound": lambda d: families.least_upper_bound(an_atom(d, "max")[0], d.number(1)),
}


@pytest.mark.parametrize("rule", INSTANCES)
def test_over_a_range_each_instance_holds(rule):
    def check(draw):
        theorem = INSTANCES[rule](draw)
        assert all(holds(theorem, draw.values()) for _ in range(2))

    trials(check, 60)


@pytest.mark.parametrize("op", ["sup", "area"])
def test_substitution_keeps_the_binder_and_captures_nothing(op):
    whole = bind(op, x, exp(multiply(x, y)), greater(x, y))
    assert whole is bind(op, z, exp(multiply(z, y)), greater(z, y)) and whole.op == op
    assert substitute(whole, {y: x}) is bind(op, z, exp(multiply(z, x)), greater(z, x))
    assert substitute(whole, {x: ONE}) is whole


def test_a_total_is_linear_in_its_body_and_an_extreme_is_not():
    bodies = x, apply(f, [x]), add(multiply(y, x), scale(apply(f, [x]), 2))
    for op, is_linear in (("area", True), ("sup", False)):
        first, second, whole = (bind(op, x, body) for body in bodies)
        assert (whole is add(multiply(y, first), scale(second, 2))) == is_linear


def test_a_rule_of_a_family_replays():
    law = families.same_inside(bind("sup", x, x), f)
    assert replayed(*lines_of(law)).conclusion is law.conclusion


def test_a_supremum_bounds_its_members_only_if_something_does():
    whole = bind("sup", x, x, greater(ZERO, x))
    bounded, (above, least) = (law := families.least_upper_bound(whole, y).conclusion).args[0], law.args[1].args
    assert [bounded, above] == [forall(x, implies(greater(ZERO, x), at_least(each, x))) for each in (y, whole)]
    assert least.op == "implies" and least.args[1] is at_least(y, whole)


@pytest.mark.parametrize("op", ["sup", "area"])
def test_no_derivative_is_taken_through_one(op):
    assert calculus.smooth_at(bind(op, x, exp(multiply(x, y))), y) is FALSE


NEAR_MISSES = {
    "a binder that was never declared": lambda: built_binder("inf", [x], [x], []),
    "a set binder without its condition": lambda: built_binder("sup", [x], [x], []),
    "a statement as the body": lambda: bind("sup", x, TRUE),
    "a sum without its range": lambda: built_binder("sum", [i], [u_i], []),
    "an integral as a least upper bound": lambda: families.least_upper_bound(bind("area", x, x), y),
    "a sum as a least upper bound": lambda: families.least_upper_bound(over("sum", [ALL_I], u_i), y),
    "a total over a set, by its members": lambda: families.same_inside(bind("area", x, x), f),
    "a set binder with a range": lambda: built_binder("sup", [x], [x, TRUE], [ONE, n]),
    "a number that binds nothing": lambda: families.same_inside(x, f),
    "another body of other variables": lambda: families.same_inside(bind("sup", x, x), u_i.args[0]),
    "a second declaration": lambda: declare(BINDERS, "sum", Binder("extreme", "range")),
}


@pytest.mark.parametrize("name", NEAR_MISSES)
def test_a_near_miss_is_rejected(name):
    with pytest.raises(Rejected):
        NEAR_MISSES[name]()
