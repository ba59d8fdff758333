"""The two rules that pass from a neighbourhood to its point, on random terms in the model; and with bugs planted."""

import pytest

from tests.kernel import model
from tests.kernel.samples import f, trials, x, y
from tests.soundness.fuzzer.planted import Bug
from verify.kernel import arithmetic as ar
from verify.kernel import integration, limits
from verify.kernel.arithmetic import ONE, ZERO, add, constant, multiply, scale, subtract
from verify.kernel.binders import apply
from verify.kernel.formulas import TRUE, at_least, conjuncts, equal, greater, indicator, negate
from verify.kernel.terms import variable

z = variable("z", "real")
NEAR = model.number(1) / 2**100
POINTS = [model.number(each) / 2 for each in (-5, -2, 0, 1, 2, 7)]


def is_true(said, values):
    """A limit is judged very near 0, which is the only end here, and a `forall` at a few points."""
    if said.op == "tends":
        target = model.meaning(said.args[2], values | {said.bound[0]: 0})
        near = (model.meaning(said.args[0], values | {said.bound[0]: side * NEAR}) for side in (1, -1))
        return all(abs(each - target) < 1e-3 * (1 + abs(target)) for each in near)
    if said.op == "forall" and said.bound[0].sort == "real":
        return all(is_true(said.args[0], values | {said.bound[0]: each}) for each in POINTS)
    if said.op == "eq" and said.args[0].sort != "bool":
        return abs(model.meaning(said.args[0], values)) < 1e-15
    return model.meaning(said, values)


def applies_and_holds(theorem, values):
    said = theorem.conclusion
    conditions, said = said.args if said.op == "implies" else (TRUE, said)
    if not all(is_true(each, values) for each in conjuncts(conditions)):
        return False
    assert is_true(said, values)
    return said is not TRUE


def with_a_jump(draw, at):
    """Random terms seldom jump just where the limit is."""
    gap = draw.pick([subtract(x, at), subtract(x, y), subtract(multiply(x, x), multiply(at, at))])
    jump = draw.pick(
        [indicator(at_least(gap)), indicator(equal(gap)), ar.reciprocal(gap), ar.absolute(gap), ZERO, ZERO]
    )
    return draw.pick([add, multiply])(add(draw.number(1), x), add(jump, ONE))


def a_limit_passes_through(draw):
    ends = [constant(draw.pick([-1, 0, 1, 2])) for _ in "xy"]
    strays = draw.pick([ZERO] * 7 + [ONE])  # so that a part does not tend where it is said to
    parts = [
        (x, add(ends[0], z, strays), ends[0]),
        (y, add(ends[1], scale(multiply(z, z), draw.pick([0, -1]))), ends[1]),
    ]
    law = limits.tends_continuously(limits.Approach(z, limits.finite(ZERO)), with_a_jump(draw, ends[0]), parts)
    return applies_and_holds(law, draw.values())


def what_vanishes_has_no_slope(draw):
    p, values = add(multiply(x, draw.pick([x, y, ONE])), draw.number(0)), draw.values()
    square = multiply(p, p)
    nothing = [
        subtract(apply(f, [p]), add(multiply(square, p), scale(p, -2), ONE)),
        subtract(multiply(add(square, ONE), ar.reciprocal(add(square, ONE))), ONE),
        subtract(multiply(p, ar.reciprocal(p)), indicator(negate(equal(p)))),
        subtract(ar.absolute(p), multiply(p, subtract(scale(indicator(greater(p)), 2), ONE))),
        subtract(x, y),  # it is 0 only at the point
    ]
    number = multiply(draw.pick(nothing), add(draw.number(1), ONE))
    return applies_and_holds(integration.no_slope(number, x), values | {y: values[x]})


@pytest.mark.parametrize("check", [a_limit_passes_through, what_vanishes_has_no_slope])
def test_the_rule_holds_in_the_model(check):
    trials(check, 300)


CONTINUITY = 'conditions.append(substitute(calculus.regular_at("continuous", outer, holes), after))'


@pytest.mark.parametrize(
    ("check", "rule", "right", "wrong"),
    [
        (a_limit_passes_through, limits.tends_continuously, CONTINUITY, "pass"),
        (a_limit_passes_through, limits.tends_continuously, "outer, holes), after", "outer, holes[1:]), after"),
        (a_limit_passes_through, limits.tends_continuously, "outer, holes), after", "outer, holes), {}"),
        (a_limit_passes_through, limits.tends_continuously, "both(*conditions)", "conditions[-1]"),
        (what_vanishes_has_no_slope, integration.no_slope, "forall(moving, equal(number))", "equal(number)"),
        (
            what_vanishes_has_no_slope,
            integration.no_slope,
            "calculus.smooth_at(number, moving, calculus.INTERCHANGE)",
            "both()",
        ),
    ],
)
def test_the_model_notices_a_bug(check, rule, right, wrong, monkeypatch):
    monkeypatch.setattr(rule, "__code__", Bug(rule, right, wrong).code())
    with pytest.raises(AssertionError, match="seed"):
        trials(check, 300)
