"""The rules of limits: what each says, and the near misses that it must reject or leave a condition against."""

import pytest

from tests.kernel.test_certificate import lines_of, replayed
from verify.kernel import calculus, limits
from verify.kernel.arithmetic import ONE, ZERO, absolute, add, multiply, reciprocal, scale, subtract
from verify.kernel.binders import apply, exists, forall, over, substitute
from verify.kernel.formulas import FALSE, TRUE, at_least, both, conjuncts, equal, greater, implies, indicator, negate
from verify.kernel.integrals import End
from verify.kernel.limits import INFINITY, Approach, converges, eventually, finite, is_possible, limit, tends
from verify.kernel.terms import Range, Rejected, fresh, variable

x, y, z, c = (variable(name, "real") for name in "xyzc")
k, m, j = (variable(name, "int") for name in "kmj")
a, u, f = variable("a", (("int",), "real")), variable("u", (("int",), "real")), variable("f", (("real",), "real"))
a_k, f_x, f_y = apply(a, [k]), apply(f, [x]), apply(f, [y])
NOUGHT = finite(ZERO)
TO_ZERO, FAR, ONWARD = Approach(x, NOUGHT), Approach(x, INFINITY), Approach(k, INFINITY)
step_of_a = subtract(apply(a, [add(k, ONE)]), a_k)

USES = {
    "eventually_means": lambda: limits.eventually_means(TO_ZERO, greater(f_x)),
    "eventually_follows": lambda: limits.eventually_follows(TO_ZERO, [greater(f_x)], at_least(f_x)),
    "tends_means": lambda: limits.tends_means(ONWARD, a_k, finite(c)),
    "variable_tends": lambda: limits.variable_tends(TO_ZERO),
    "limit_value": lambda: limits.limit_value(TO_ZERO._replace(filter=greater(f_x)), x, c),
    "tends_continuously": lambda: limits.tends_continuously(ONWARD, reciprocal(y), [(y, a_k, c)]),
    "tends_composed": lambda: limits.tends_composed(ONWARD, a_k, Approach(y, NOUGHT, greater(y)), f_y, finite(c)),
    "tends_to_slope": lambda: limits.tends_to_slope(TO_ZERO, f_x),
    "l_hopital": lambda: limits.l_hopital(x, f_x, multiply(x, x), finite(c)),
    "stolz_cesaro": lambda: limits.stolz_cesaro(k, a_k, apply(u, [k]), finite(c)),
    "steps_dominated": lambda: limits.steps_dominated(k, a_k, apply(u, [k]), c),
}

REJECTED = {
    "an end that moves": lambda: tends(Approach(x, finite(x)), ONE, NOUGHT),
    "a limit that moves": lambda: limits.limit_value(TO_ZERO, x, x),
    "an end of no kind": lambda: limits.variable_tends(Approach(x, End(y, ZERO))),
    "a term as the variable": lambda: limits.variable_tends(Approach(scale(x, 2), NOUGHT)),
    "an array as the variable": lambda: limits.variable_tends(Approach(a, INFINITY)),
    "a statement as the body": lambda: limits.tends_means(TO_ZERO, TRUE, NOUGHT),
    "an outer term that moves": lambda: limits.tends_continuously(TO_ZERO, multiply(x, y), [(y, x, ZERO)]),
    "the variable as a hole": lambda: limits.tends_continuously(TO_ZERO, ONE, [(x, x, ZERO)]),
    "one hole twice": lambda: limits.tends_continuously(TO_ZERO, y, [(y, x, ZERO), (y, ONE, ONE)]),
    "a term as a hole": lambda: limits.tends_continuously(TO_ZERO, f_y, [(f_y, x, ZERO)]),
    "an index as a hole": lambda: limits.tends_continuously(ONWARD, apply(a, [m]), [(m, k, ZERO)]),
    "a part whose limit moves": lambda: limits.tends_continuously(TO_ZERO, y, [(y, x, x)]),
    "a whole sequence as a part": lambda: limits.tends_continuously(ONWARD, apply(u, [m]), [(u, a, a)]),
    "ever more entries": lambda: limits.tends_continuously(
        ONWARD, apply(u, [ONE]), [(u, over("array", [Range(j, ONE, k)], reciprocal(k)), a)]
    ),
    "an outer limit that moves": lambda: limits.tends_composed(FAR, x, Approach(y, INFINITY), multiply(x, y), NOUGHT),
    "an outer target that moves": lambda: limits.tends_composed(FAR, x, Approach(y, INFINITY), y, finite(x)),
    "a real for an integer": lambda: limits.tends_composed(FAR, x, ONWARD, a_k, NOUGHT),
    "a real for an integer that is not used": lambda: limits.tends_composed(FAR, x, ONWARD, ONE, NOUGHT),
    "a slope at infinity": lambda: limits.tends_to_slope(FAR, x),
    "a slope over the integers": lambda: limits.tends_to_slope(Approach(k, NOUGHT), k),
    "l'Hôpital over the integers": lambda: limits.l_hopital(k, k, k, NOUGHT),
    "Stolz over the reals": lambda: limits.stolz_cesaro(x, f_x, x, NOUGHT),
    "steps of a real number": lambda: limits.steps_dominated(x, f_x, ZERO, ZERO),
    "a bound that moves": lambda: limits.steps_dominated(k, k, k, k),
}


def conditions(rule):
    said = USES[rule]().conclusion
    return set(conjuncts(said.args[0])), said.args[1]


def test_each_rule_is_tried():
    rules = {
        name for name, each in vars(limits).items() if getattr(each, "__annotations__", {}).get("return") == "Theorem"
    }
    assert rules - {"_derive"} == USES.keys()


@pytest.mark.parametrize("rule", USES)
def test_a_theorem_comes_back_from_its_certificate(rule):
    assert replayed(*lines_of(USES[rule]())).conclusion is USES[rule]().conclusion


@pytest.mark.parametrize("slip", REJECTED)
def test_a_near_miss_is_rejected(slip):
    with pytest.raises(Rejected):
        REJECTED[slip]()


def test_the_end_itself_does_not_count_and_no_margin_is_captured():
    [taken] = fresh(["real"], frozenset())
    inside = both(greater(z, x), greater(x, scale(z, -1)), negate(equal(x)))
    meant = exists(z, greater(z), forall(x, implies(inside, greater(taken))))
    assert limits.eventually_means(TO_ZERO, greater(taken)).conclusion is equal(
        eventually(TO_ZERO, greater(taken)), meant
    )
    meant = forall(z, implies(greater(z), eventually(FAR, greater(scale(taken, -1), z))))
    falls = limits.MINUS_INFINITY
    assert limits.tends_means(FAR, taken, falls).conclusion is equal(tends(FAR, taken, falls), meant)


def test_what_follows_near_the_end_must_follow_everywhere():
    always = forall(x, implies(both(negate(equal(x)), greater(f_x)), at_least(f_x)))
    assert conditions("eventually_follows")[0] == {always, eventually(TO_ZERO, greater(f_x))}


def test_an_integer_cannot_near_a_point_nor_need_a_filter_hold():
    assert limits.variable_tends(Approach(k, NOUGHT)).conclusion is tends(Approach(k, NOUGHT), k, NOUGHT)
    filtered = FAR._replace(filter=greater(f_x))
    assert limits.variable_tends(filtered).conclusion is both(tends(filtered, x, INFINITY), is_possible(FAR))


def test_a_limit_has_its_value_only_where_the_filter_holds():
    along = TO_ZERO._replace(filter=greater(f_x))
    assert conditions("limit_value")[1] is both(
        converges(along, x), implies(is_possible(along), equal(limit(along, x), c))
    )


def test_a_limit_passes_only_through_what_is_continuous_there():
    assert conditions("tends_continuously")[0] == {tends(ONWARD, a_k, finite(c)), negate(equal(c))}
    assert limits.tends_continuously(TO_ZERO, indicator(at_least(y)), [(y, x, ZERO)]).conclusion is TRUE


@pytest.mark.parametrize("outer", [limit(Approach(m, INFINITY), multiply(y, m)), limit(Approach(z, finite(y)), z)])
def test_limits_are_not_exchanged(outer):
    assert limits.tends_continuously(ONWARD, outer, [(y, reciprocal(k), ZERO)]).conclusion is TRUE


def test_an_inner_term_must_keep_off_the_end_and_pass_the_filter():
    assert eventually(ONWARD, both(negate(equal(a_k)), greater(a_k))) in conditions("tends_composed")[0]


def test_a_slope_needs_a_derivative():
    assert conditions("tends_to_slope")[0] == {calculus.smooth_at(f_x, x)}
    assert limits.tends_to_slope(TO_ZERO, absolute(x)).conclusion.op != "tends"
    assert limits.tends_to_slope(TO_ZERO, limit(ONWARD, multiply(x, a_k))).conclusion is TRUE


def test_l_hopital_needs_slopes_and_an_indeterminate_quotient():
    square, found = multiply(x, x), conditions("l_hopital")[0]
    assert eventually(FAR, both(calculus.smooth_at(f_x, x), negate(equal(x)))) in found
    [kinds] = [each.args for each in found if each.op == "or"]
    assert kinds == (both(tends(FAR, f_x, NOUGHT), tends(FAR, square, NOUGHT)), tends(FAR, square, INFINITY))


def test_stolz_needs_a_denominator_that_rises_for_ever():
    run = substitute(step_of_a, {a: u})
    steps = tends(ONWARD, multiply(step_of_a, reciprocal(run)), finite(c))
    assert conditions("stolz_cesaro")[0] == {
        eventually(ONWARD, greater(run)),
        tends(ONWARD, apply(u, [k]), INFINITY),
        steps,
    }


def test_steps_are_dominated_on_both_sides_by_something_bounded():
    room = substitute(step_of_a, {a: u})
    held = both(at_least(room, step_of_a), at_least(room, scale(step_of_a, -1)), at_least(c, apply(u, [k])))
    assert conditions("steps_dominated") == ({eventually(ONWARD, held)}, converges(ONWARD, a_k))


def test_a_limit_is_not_linear_and_captures_nothing():
    assert limit(ONWARD, add(a_k, ONE)).op == "lim" and eventually(ONWARD, FALSE) is not FALSE
    assert substitute(limit(ONWARD, multiply(a_k, m)), {m: k}) is limit(
        Approach(j, INFINITY), multiply(apply(a, [j]), k)
    )
    assert limit(ONWARD, k) is not limit(FAR, x)
