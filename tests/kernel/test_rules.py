import pytest

from tests.kernel import model
from tests.kernel.model import meaning
from tests.kernel.samples import ALL_I, ALL_J, BUDGETS, A_ij, Draw, f, holds, i, j, n, p, trials, u, u_i, x, y
from verify.kernel import rules
from verify.kernel.arithmetic import ONE, ZERO, absolute, add, constant, multiply, reciprocal, scale, subtract
from verify.kernel.binders import apply, exists, forall, function, instance, over, substitute
from verify.kernel.calculus import invertible, regular
from verify.kernel.formulas import TRUE, at_least, both, conjuncts, equal, greater, implies, indicator, negate, within
from verify.kernel.terms import Range, Rejected, TooLarge, node
from verify.kernel.theorem import assume, decide, instantiate, tautology
from verify.prove.facts.generic import cited


def sum_sign(draw):
    each, body = draw.range()._replace(variable=i), draw.number(1)
    each = Range(i, *[substitute(end, {i: n}) for end in each[1:]])
    body = draw.pick([body, absolute(body)])
    inside = [assume(end) for end in conjuncts(within([each]))]
    always = assume(forall(i, implies(within([each]), at_least(body))))
    if always.conclusion.op != "forall":
        raise model.Unclear
    try:
        return rules.sum_sign([each], body, tautology(at_least(body), instantiate(always, i), *inside))
    except Rejected:  # within the range, the body has another normal form
        raise model.Unclear from None


def weighted_sum(draw):
    sides = [add(draw.number(0), apply(f, [each])) for each in (x, y, i)]
    premises = [assume(draw.pick([at_least, greater, equal])(side)) for side in sides[: draw.pick([1, 2, 3])]]
    return rules.weighted_sum(
        [(each, draw.pick([-1, 0] if each.conclusion.op == "eq" else [1, 3])) for each in premises]
    )


def range_unroll(draw):
    op, low = draw.pick(["sum", "prod", "forall"]), draw.integer()
    each = Range(i, low, add(low, constant(draw.pick([-2, -1, 0, 2]))))
    return rules.range_unroll(op, each, draw.statement(1) if op == "forall" else draw.number(1))


def range_widen(draw):
    each = Range(i, *[substitute(draw.integer(), {i: j}) for _ in range(2)])
    return rules.range_widen(each, draw.number(1), draw.integer(), draw.integer())


def cancelling(draw):
    """The half of `inverse_law` that the model can read."""
    each = Range(i, draw.pick([ONE, ZERO]), draw.pick([ZERO, ONE, constant(2)]))
    matrix = over("array", [each._replace(variable=i), each._replace(variable=j)], add(A_ij, draw.number(0)))
    law = rules.inverse_law(matrix)
    return tautology(conjuncts(law.conclusion)[0], law)


def slope_law(draw):
    point = add(draw.number(1), y)
    return rules.slope_law(node("slope", "real", (function([x], draw.number(2)), point)))


def fold(draw):
    return draw.pick(["sum", "prod"]), draw.range(), draw.number(1)


INSTANCES = {
    "square": lambda d: rules.square(d.number(2)),
    "times_zero": lambda d: rules.times_zero(assume(equal(add(apply(f, [y]), d.number(0)))), d.number(1)),
    "weighted_sum": weighted_sum,
    "trichotomy": lambda d: rules.trichotomy(d.number(2)),
    "indicator_law": lambda d: rules.indicator_law(d.statement(1)),
    "reciprocal_law": lambda d: rules.reciprocal_law(d.number(2)),
    "abs_law": lambda d: rules.abs_law(d.number(2)),
    "root_law": lambda d: rules.root_law(d.number(2)),
    "norm_law": lambda d: rules.norm_law(over("norm", [ALL_I], apply(f, [add(i, i, i, d.number(1))]))),
    "power_sum": lambda d: rules.power_sum(d.number(0), d.integer(), d.integer()),
    "power_law": lambda d: rules.power_law(d.number(1), d.integer()),
    "exp_series": lambda d: rules.exp_series(d.number(1), d.pick(range(5))),
    "exp_sign": lambda d: rules.exp_sign(d.number(1)),
    "law": lambda d: cited(d.pick(["exp_increasing", "exp_tangent", "log_of_product"]))(d.number(1), d.number(0)),
    "sum_sign": sum_sign,
    "range_empty": lambda d: rules.range_empty(*fold(d)),
    "range_split": lambda d: rules.range_split(*fold(d), d.integer()),
    "range_shift": lambda d: rules.range_shift(*fold(d), d.pick([n, ONE, add(n, ONE)]), d.pick([True, False])),
    "range_widen": range_widen,
    "range_unroll": range_unroll,
    "product_law": lambda d: rules.product_law(d.range(), d.number(1)),
    "max_law": lambda d: rules.max_law(over("max", [d.range()], d.number(1), d.statement(0))),
    "inverse_law": cancelling,
    "slope_law": slope_law,
}


@pytest.mark.parametrize("rule", INSTANCES)
def test_each_instance_of_a_rule_holds(rule):
    def check(draw):
        theorem = INSTANCES[rule](draw)
        assert all(holds(theorem, draw.values()) for _ in range(2))

    trials(check, 60)


def test_a_series_too_long_to_write_out_is_refused():
    with pytest.raises(TooLarge):
        rules.exp_series(x, 10**9)


def test_every_rule_is_tried():
    public = {name for name, each in vars(rules).items() if getattr(each, "__module__", "") == rules.__name__}
    quantified = {"regularity", "mean_value", "extreme_value"}  # beyond the model, and tested below
    assert {name for name in public if name[0] != "_"} == {*INSTANCES, *quantified, "members"}


NONNEGATIVE, SQUARE = assume(at_least(u_i)), multiply(u_i, u_i)
NEAR_MISSES = {
    "times_zero of an inequality": lambda: rules.times_zero(assume(at_least(x)), y),
    "times_zero of a disequality": lambda: rules.times_zero(assume(negate(equal(x))), y),
    "weighted_sum with a negative weight": lambda: rules.weighted_sum([(assume(at_least(x)), -1)]),
    "weighted_sum of a strict one, 0 times": lambda: rules.weighted_sum([(assume(greater(x)), 0)]),
    "weighted_sum of a disequality": lambda: rules.weighted_sum([(assume(negate(equal(x))), 1)]),
    "trichotomy of a statement": lambda: rules.trichotomy(p),
    "trichotomy of an array": lambda: rules.trichotomy(u),
    "indicator_law of a number": lambda: rules.indicator_law(x),
    "norm_law of another atom": lambda: rules.norm_law(x),
    "power_sum with real exponents": lambda: rules.power_sum(x, y, ONE),
    "power_law with a real exponent": lambda: rules.power_law(x, y),
    "exp_series of negative degree": lambda: rules.exp_series(x, -1),
    "sum_sign from one term": lambda: rules.sum_sign([ALL_I], u_i, NONNEGATIVE),
    "sum_sign from another body": lambda: rules.sum_sign([ALL_I], u_i, rules.square(u_i)),
    "sum_sign from a shorter range": lambda: rules.sum_sign(
        [ALL_I], subtract(i, constant(2)), assume(at_least(i, constant(2)))
    ),
    "sum_sign with the index as an end": lambda: rules.sum_sign([Range(i, ONE, i)], SQUARE, rules.square(u_i)),
    "sum_sign with dependent ranges": lambda: rules.sum_sign([ALL_J, Range(i, ONE, j)], SQUARE, rules.square(u_i)),
    "range_empty of a norm": lambda: rules.range_empty("norm", ALL_I, u_i),
    "range_split of a norm": lambda: rules.range_split("norm", ALL_I, u_i, j),
    "range_split at a real": lambda: rules.range_split("sum", ALL_I, u_i, x),
    "range_shift by the index": lambda: rules.range_shift("sum", ALL_I, u_i, i),
    "range_shift by a real": lambda: rules.range_shift("sum", ALL_I, y, x),
    "range_shift of an array": lambda: rules.range_shift("array", ALL_I, u_i, ONE),
    "range_widen with the index as an end": lambda: rules.range_widen(Range(i, ONE, i), u_i, ZERO, n),
    "range_unroll of any length": lambda: rules.range_unroll("sum", ALL_I, u_i),
    "range_unroll of an interval": lambda: rules.range_unroll("forall", Range(x, ZERO, ONE), equal(multiply(x, x), x)),
    "range_unroll of a norm": lambda: rules.range_unroll("norm", Range(i, ONE, constant(2)), u_i),
    "max_law of a sum": lambda: rules.max_law(over("sum", [ALL_I], u_i)),
    "inverse_law of a wide matrix": lambda: rules.inverse_law(over("array", [ALL_I, Range(j, ZERO, n)], A_ij)),
    "inverse_law of a vector": lambda: rules.inverse_law(over("array", [ALL_I], u_i)),
    "regularity of an unknown function": lambda: rules.regularity(regular("continuous", f, ZERO)),
    "regularity of another statement": lambda: rules.regularity(p),
    "slope_law of another atom": lambda: rules.slope_law(apply(f, [x])),
    "mean_value of an unknown function": lambda: rules.mean_value(f, ZERO, ONE),
    "mean_value over the integers": lambda: rules.mean_value(function([i], multiply(i, i)), ZERO, ONE),
    "mean_value over arrays": lambda: rules.mean_value(function([u], u_i), ZERO, ONE),
    "mean_value up to a statement": lambda: rules.mean_value(function([x], x), ZERO, p),
    "extreme_value over the integers": lambda: rules.extreme_value([(i, ZERO)], TRUE, i),
    "extreme_value over functions": lambda: rules.extreme_value([(f, ZERO)], TRUE, x),
    "extreme_value over a term": lambda: rules.extreme_value([(scale(x, 2), ZERO)], TRUE, x),
    "extreme_value with a repeated unknown": lambda: rules.extreme_value([(x, ZERO), (x, ZERO)], TRUE, x),
    "extreme_value over sequences": lambda: rules.extreme_value([(u, ZERO)], TRUE, u_i),
    "extreme_value with a moving shape": lambda: rules.extreme_value([(x, ZERO), (u, x)], TRUE, x),
}


@pytest.mark.parametrize("name", NEAR_MISSES)
def test_a_near_miss_is_rejected(name):
    with pytest.raises(Rejected):
        NEAR_MISSES[name]()


def test_parts_that_can_be_read_only_once_keep_their_hypotheses():
    assert rules.weighted_sum(iter([(assume(greater(x)), 1)])).hypotheses == {greater(x)}


def test_a_long_range_is_not_written_out():
    with pytest.raises(TooLarge):
        rules.range_unroll("sum", Range(i, ONE, constant(10**9)), u_i)


def test_regularity_asks_for_every_point():
    statement = regular("differentiable", function([x], absolute(x)), ZERO)
    condition, concluded = rules.regularity(statement).conclusion.args
    assert concluded is statement and meaning(instance(condition, ONE), {}) and not meaning(condition, {})


def test_the_mean_value_is_taken_strictly_between_the_ends():
    somewhere = exists(x, both(greater(x), greater(y, x)), equal(multiply(y, y), scale(multiply(x, y), 2)))
    assert rules.mean_value(function([x], multiply(x, x)), ZERO, y).conclusion is implies(greater(y), somewhere)


@pytest.mark.parametrize(
    ("body", "low"),
    [(absolute(x), -1), (reciprocal(x), -1), (reciprocal(x), 0), (indicator(greater(x)), 0), (multiply(x, x), 1)],
    ids=["a kink inside", "a pole inside", "a pole at an end", "a jump at an end", "ends that meet"],
)
def test_the_mean_value_asks_for_a_smooth_way(body, low):
    law = rules.mean_value(function([x], body), constant(low), ONE).conclusion
    assert law is TRUE or not meaning(law.args[0], {})


def test_an_inverse_exists_exactly_if_only_0_is_sent_to_0():
    matrix = over("array", [Range(index, ONE, ONE) for index in (i, j)], x)
    _, (_, injective), _ = [(part, *part.args)[-2:] for part in conjuncts(rules.inverse_law(matrix).conclusion)]
    for entry in (0, 2):
        values = Draw(0).values() | {x: entry}
        assert meaning(instance(injective, function([i], ONE)), values) == meaning(invertible(matrix), values)


UNIT = both(at_least(x), at_least(ONE, x))


def attains_minimum(constraint, objective):
    """Whether z3 can meet the conditions of `extreme_value`."""
    law = rules.extreme_value([(x, ZERO)], constraint, objective).conclusion
    conditions = conjuncts(law.args[0]) if law.op == "implies" else [negate(law)]

    def is_met(condition):
        if condition.op == "not" and condition.args[0].op == "forall" and condition.args[0].args[0].op == "not":
            at_one = negate(instance(condition.args[0], ONE))  # a bound, or a member
            if at_one.op == "forall":
                return decide(instance(at_one, y), [rules.abs_law(y)], BUDGETS[2])
        return decide(condition, [], BUDGETS[3])

    return all(map(is_met, conditions))


@pytest.mark.parametrize(
    ("constraint", "objective", "expected"),
    [
        (UNIT, x, True),
        (both(greater(x), at_least(ONE, x)), x, False),
        (at_least(ONE, x), x, False),
        (both(at_least(x, ONE), at_least(ZERO, x)), x, False),
        (UNIT, scale(reciprocal(x), -1), False),
        (both(UNIT, exists(y, TRUE, equal(multiply(x, y), ONE))), x, False),
    ],
    ids=["compact", "open", "unbounded", "empty", "pole", "projection"],
)
def test_extreme_value_needs_each_of_its_conditions(constraint, objective, expected):
    assert attains_minimum(constraint, objective) is expected
