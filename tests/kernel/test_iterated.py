"""The rule for several integrals, in a model where they count the natural numbers; and the rule for a zero slope."""

import math
import random

import pytest

from tests.kernel.samples import i
from tests.kernel.test_certificate import lines_of, replayed
from verify.kernel import calculus
from verify.kernel.arithmetic import ONE, ZERO, absolute, constant, factors, multiply, subtract, summands
from verify.kernel.binders import apply, built, forall
from verify.kernel.formulas import FALSE, TRUE, both, conjuncts, equal, greater, implies, indicator
from verify.kernel.integrals import FAR_LEFT, FAR_RIGHT, Domain, almost_everywhere, at
from verify.kernel.integration import almost_follows, in_any_order, no_slope
from verify.kernel.terms import Range, Rejected, variable
from verify.prove.terms.parts import subterms

x, y, t = (variable(name, "real") for name in "xyt")
f, g = (variable(name, (("real", "real"), "real")) for name in "fg")
LINE = (*FAR_LEFT, *FAR_RIGHT)
WHOLES = [(each, Domain(each, LINE).converges(ZERO)) for each in (x, y)]
F, G = apply(f, [x, y]), apply(g, [x, y])


def value(term, values, reach=4):
    """An inner variable runs much further than an outer one. A sum converges if its next terms are 0."""
    if term.bound:
        each = [value(term.args[0], values | {term.bound[0]: k}, 3 * reach) for k in range(reach + 1)]
        is_a_sum = term.op.startswith("integral")  # and no point is a null set
        return (
            all(each) if term.sort == "bool" and not is_a_sum else each[-1] == 0 if term.op != "integral" else sum(each)
        )
    if term.op in ("variable", "apply"):
        return values[term] if not term.args else values[term.args[0]](*[values[each] for each in term.args[1:]])
    if term.op == "add":
        return sum(weight * value(part, values, reach) for part, weight in summands(term))
    if term.op == "times":
        return math.prod(value(part, values, reach) ** power for part, power in factors(term))
    parts = [value(part, values, reach) for part in term.args]
    return {
        "abs": lambda: abs(parts[0]),
        "ge": lambda: parts[0] >= 0,
        "eq": lambda: parts[0] == 0,
        "and": lambda: all(parts),
        "implies": lambda: not parts[0] or parts[1],
    }[term.op]()


def telescope(i, j):
    """Each row adds up to 0, and so does each column but the first."""
    return (i == j) - (j == i + 1)


def some_table(draw):
    cells = {(i, j): draw.randint(-1, 3) for i in range(2) for j in range(2)}
    return draw.choice([telescope, lambda i, j: telescope(j, i), *[lambda i, j: cells.get((i, j), 0)] * 3])


def test_it_holds_in_the_model():
    met = 0
    for draw in map(random.Random, range(120)):
        parts = [(body, constant(draw.choice([1, 1, -1])), draw.choice([(0, 1), (1, 0), ()])) for body in (F, G)]
        law, values = in_any_order(WHOLES, parts).conclusion, {f: some_table(draw), g: some_table(draw)}
        assert value(law, values)
        met += value(law.args[0], values)
    assert 30 < met < 110


def test_converging_in_each_order_is_not_enough_to_swap():
    values = {f: telescope}
    asks, gives = in_any_order(WHOLES, [(F, ONE, (1, 0))]).conclusion.args
    assert not value(asks, values) and not value(gives, values)
    asks, gives = in_any_order(WHOLES, [(F, ONE, ())]).conclusion.args
    assert value(asks, values) and all(each.op != "eq" for each in conjuncts(gives))


@pytest.mark.parametrize(
    ("wholes", "part"),
    [
        ([], (F, ONE, ())),
        ([WHOLES[0], WHOLES[0]], (F, ONE, (0, 1))),
        ([WHOLES[0], (constant(2), WHOLES[1][1])], (F, ONE, (0, 1))),
        ([WHOLES[0], (y, Domain(y, (*at(x), *FAR_RIGHT)).converges(ZERO))], (F, ONE, (0, 1))),
        ([WHOLES[0], (y, Domain(y, (*FAR_RIGHT, *FAR_LEFT)).converges(ZERO))], (F, ONE, (0, 1))),
        ([WHOLES[0], (y, greater(y))], (F, ONE, (0, 1))),
        (WHOLES, (F, x, (0, 1))),
        (WHOLES, (F, ONE, (0,))),
        (WHOLES, (F, ONE, (1, 1))),
        (WHOLES, (F, ONE, (-1, 0))),
    ],
)
def test_a_near_miss_is_rejected(wholes, part):
    with pytest.raises(Rejected):
        in_any_order(wholes, [part])


def test_what_holds_almost_everywhere_gives_only_more_of_that():
    first, second = [Domain(x, LINE).almost_everywhere(greater(x, each)) for each in (t, ZERO)]
    assert almost_follows(first, [second]).conclusion is implies(
        both(second, forall(x, implies(greater(x), greater(x, t)))), first
    )
    vector = variable("v", (("int",), "real"))
    spaces = [almost_everywhere(vector, greater(t), calculus.shape([Range(i, ONE, constant(k))])) for k in (1, 2)]
    for wanted, known in [(forall(x, greater(x)), first), (first, forall(x, greater(x))), (first, spaces[0]), spaces]:
        with pytest.raises(Rejected):
            almost_follows(wanted, [known])


def test_both_rules_replay():
    integral = Domain(x, LINE).integral(apply(f, [x, t]))
    for theorem in (in_any_order(WHOLES, [(F, t, (1, 0)), (G, ONE, ())]), no_slope(subtract(integral, ONE), t)):
        assert replayed(*lines_of(theorem)).conclusion is theorem.conclusion


def test_only_the_axiom_takes_a_slope_through_an_integral():
    integral = Domain(x, LINE).integral(apply(f, [x, t]))
    assert calculus.INTERCHANGE in conjuncts(no_slope(integral, t).conclusion.args[0])
    assert calculus.smooth_at(integral, t) is FALSE
    assert calculus.holds_near(Domain(x, LINE).converges(apply(f, [x, t])), t) is FALSE
    assert calculus.INTERCHANGE not in subterms(calculus.regular_at("continuous", integral, [t]))
    assert built("interchange", ()) is calculus.INTERCHANGE and not calculus.INTERCHANGE.free


@pytest.mark.parametrize("body", [absolute(subtract(x, t)), multiply(apply(g, [x, x]), indicator(greater(t, x)))])
def test_the_axiom_still_asks_for_a_differentiable_body(body):
    assert calculus.smooth_at(Domain(x, LINE).integral(body), t, TRUE).op == "forall"


def test_the_axiom_keeps_no_other_need_near_a_point():
    need = equal(Domain(x, LINE).integral(apply(f, [x, t])))
    assert calculus.holds_near(need, t, TRUE) is not need


@pytest.mark.parametrize("moving", [variable("k", "int"), variable("v", (("int",), "real")), multiply(t, t)])
def test_a_slope_is_in_a_real_variable(moving):
    with pytest.raises(Rejected):
        no_slope(t, moving)
