"""Binders over a range, a set and a measure. No theory declares the last two kinds, so these tests do."""

import pytest

from tests.kernel.samples import ALL_I, f, holds, i, j, n, trials, u_i, x, y
from tests.kernel.test_certificate import lines_of, replayed
from verify.kernel import calculus, families
from verify.kernel.arithmetic import ONE, ZERO, add, multiply, scale
from verify.kernel.binders import apply, built_binder, converges, forall, function, over, substitute, total
from verify.kernel.formulas import FALSE, TRUE, at_least, both, equal, greater, implies
from verify.kernel.signature import BINDERS, Binder, declare
from verify.kernel.terms import Rejected, variable

mu, z = variable("mu", (("real",), "real")), variable("z", "real")


@pytest.fixture(autouse=True)
def declared(monkeypatch):
    monkeypatch.setitem(BINDERS, "sup", Binder("extreme", "set"))
    monkeypatch.setitem(BINDERS, "integral", Binder("total", "set"))
    monkeypatch.setitem(BINDERS, "E", Binder("total", "measure"))


def bind(op, name, body, condition=TRUE):
    return built_binder(op, [name], [body, condition], [mu] if op == "E" else [])


def an_atom(draw, op):
    """Of this binder over a range, and a function of its indices."""
    inner = [draw.number(1), *([draw.statement(0)] if op == "max" else [])]
    whole = over(op, [draw.range()], *inner)
    atoms = [part for part in (whole, *whole.args) if part.op == op] or [over(op, [ALL_I], u_i, *inner[1:])]
    return atoms[0], function([i, j, n][: len(atoms[0].bound)], draw.number(1))


INSTANCES = {
    "same_inside": lambda d: families.same_inside(*an_atom(d, d.pick(["sum", "max"]))),
    "total_linear": lambda d: families.total_linear(*an_atom(d, "sum"), d.number(1)),
    "total_monotone": lambda d: families.total_monotone(*an_atom(d, "sum")),
    "least_upper_bound": lambda d: families.least_upper_bound(an_atom(d, "max")[0], d.number(1)),
}


@pytest.mark.parametrize("rule", INSTANCES)
def test_over_a_range_each_instance_holds(rule):
    def check(draw):
        theorem = INSTANCES[rule](draw)
        assert all(holds(theorem, draw.values()) for _ in range(2))

    trials(check, 60)


@pytest.mark.parametrize("op", ["sup", "integral", "E"])
def test_substitution_keeps_the_binder_and_captures_nothing(op):
    whole = bind(op, x, multiply(x, y), greater(x, y))
    assert whole is bind(op, z, multiply(z, y), greater(z, y)) and whole.op == op
    assert substitute(whole, {y: x}) is bind(op, z, multiply(z, x), greater(z, x))
    assert substitute(whole, {x: ONE}) is whole


def test_a_measure_is_outside_the_binding():
    whole = built_binder("E", [x], [x, TRUE], [x])
    assert substitute(whole, {x: y}) is built_binder("E", [x], [x, TRUE], [y]) is not whole


@pytest.mark.parametrize("op", ["integral", "E"])
def test_a_total_is_split_only_where_both_parts_converge(op):
    first, second, whole = (bind(op, x, body) for body in (x, apply(f, [x]), add(x, scale(apply(f, [x]), 2))))
    assert whole.op == op
    law = families.total_linear(first, f, scale(ONE, 2))
    split = both(converges(whole), equal(whole, add(first, scale(second, 2))))
    assert law.conclusion is implies(both(converges(first), converges(second)), split)
    assert replayed(*lines_of(law)).conclusion is law.conclusion
    conditions = both(converges(first), converges(second), forall(x, at_least(x, apply(f, [x]))))
    assert families.total_monotone(first, f).conclusion is implies(conditions, at_least(first, second))


def test_a_supremum_bounds_its_members_only_if_something_does():
    whole = bind("sup", x, x, greater(ZERO, x))
    bounded, (above, least) = (law := families.least_upper_bound(whole, y).conclusion).args[0], law.args[1].args
    assert [bounded, above] == [forall(x, implies(greater(ZERO, x), at_least(each, x))) for each in (y, whole)]
    assert least.op == "implies" and least.args[1] is at_least(y, whole)


@pytest.mark.parametrize("op", ["sup", "integral", "E"])
def test_no_derivative_is_taken_through_one(op):
    assert calculus.smooth_at(bind(op, x, multiply(x, y)), y) is FALSE


NEAR_MISSES = {
    "a binder that was never declared": lambda: built_binder("inf", [x], [x], []),
    "a set binder without its condition": lambda: built_binder("sup", [x], [x], []),
    "a set binder with a measure": lambda: built_binder("integral", [x], [x, TRUE], [mu]),
    "an expectation without its measure": lambda: built_binder("E", [x], [x, TRUE], []),
    "a statement as the body": lambda: bind("sup", x, TRUE),
    "a sum without its range": lambda: built_binder("sum", [i], [u_i], []),
    "a linear supremum": lambda: families.total_linear(bind("sup", x, x), f, ONE),
    "a linear maximum": lambda: families.total_linear(over("max", [ALL_I], u_i, TRUE), u_i.args[0], ONE),
    "a monotone product": lambda: families.total_monotone(over("prod", [ALL_I], u_i), u_i.args[0]),
    "an integral as a least upper bound": lambda: families.least_upper_bound(bind("integral", x, x), y),
    "a number that binds nothing": lambda: families.same_inside(x, f),
    "another body of other variables": lambda: families.same_inside(bind("sup", x, x), u_i.args[0]),
    "convergence of a supremum": lambda: converges(bind("sup", x, x)),
    "convergence of a finite sum": lambda: converges(total([ALL_I], u_i)),
    "a second declaration": lambda: declare(BINDERS, "sum", Binder("extreme", "range")),
}


@pytest.mark.parametrize("name", NEAR_MISSES)
def test_a_near_miss_is_rejected(name):
    with pytest.raises(Rejected):
        NEAR_MISSES[name]()
