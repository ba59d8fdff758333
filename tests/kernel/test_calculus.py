import pytest

from tests.kernel.model import STEP, close, displaced, meaning, mp
from tests.kernel.samples import ALL_I, ALL_J, A, A_ij, Draw, f, g, i, j, n, p, trials, u, u_i, x, y
from verify.kernel.arithmetic import (
    ONE,
    ZERO,
    absolute,
    add,
    exp,
    log,
    multiply,
    power,
    reciprocal,
    scale,
    square_root,
    subtract,
)
from verify.kernel.binders import apply, exists, forall, function, instance, over, total
from verify.kernel.calculus import (
    closed,
    derivative,
    holds_near,
    inverse_entry,
    regular,
    regular_at,
    smooth_at,
)
from verify.kernel.formulas import FALSE, TRUE, at_least, choose, disjuncts, equal, greater, implies, indicator, negate
from verify.kernel.terms import Range, Rejected, variable

MOVING = pytest.mark.parametrize(
    ("moving", "entry"), [(x, []), (u, [i]), (A, [i, j])], ids=["number", "vector", "matrix"]
)


def nearby(values, moving, entry, step):
    return values | {moving: displaced(values[moving], [values[index] for index in entry], step)}


@MOVING
def test_a_derivative_is_the_slope_on_both_sides(moving, entry):
    def check(draw):
        term, values = next(t for t in iter(lambda: draw.number(3), None) if moving in t.free), draw.values()
        if not meaning(smooth_at(term, moving), values):
            return False
        slope = meaning(derivative(term, moving, entry), values)
        for step in (STEP, -STEP):
            change = meaning(term, nearby(values, moving, entry, step)) - meaning(term, values)
            assert close(change / step, slope, 1e-8)
        return True

    trials(check, 200)


@MOVING
def test_what_is_called_continuous_does_not_jump(moving, entry):
    def check(draw):
        term, values = draw.number(3), draw.values()
        if not meaning(regular_at("continuous", term, [moving]), values):
            return False
        here = meaning(term, values)
        assert all(close(meaning(term, nearby(values, moving, entry, step)), here, 1e-2) for step in (STEP, -STEP))
        return True

    trials(check, 150)


@MOVING
def test_what_holds_near_a_point_holds_beside_it(moving, entry):
    def check(draw):
        statement, values = draw.statement(2), draw.values()
        if not meaning(holds_near(statement, moving), values):
            return False
        assert all(meaning(statement, nearby(values, moving, entry, step)) for step in (STEP, 0, -STEP))
        return True

    trials(check, 200)


AT_ZERO = Draw(0).values() | {x: 0, y: 0, i: 1, j: 1, n: 2, u: lambda _: 0}
JUMPS = [
    reciprocal(x),
    log(x),
    power(x, scale(n, -1)),
    indicator(at_least(x)),
    indicator(equal(x)),
    choose(greater(x, y), ONE, ZERO),
    apply(A, [add(ONE, indicator(at_least(x))), j]),
    total([Range(i, ONE, indicator(at_least(x)))], A_ij),
    over("max", [ALL_I], A_ij, at_least(x, u_i)),
    inverse_entry(over("array", [ALL_I, ALL_J], x), i, j),
    indicator(forall(y, at_least(multiply(x, y)))),
]
KINKS = [
    absolute(x),
    square_root(x),
    square_root(multiply(x, x)),
    over("norm", [ALL_I], choose(equal(i, j), x, u_i)),
    over("max", [ALL_I], multiply(x, i), TRUE),
    choose(at_least(x), x, ZERO),
]


@pytest.mark.parametrize("term", JUMPS, ids=repr)
def test_a_jump_is_not_continuous(term):
    assert not meaning(regular_at("continuous", term, [x]), AT_ZERO)


@pytest.mark.parametrize("term", JUMPS + KINKS, ids=repr)
def test_a_jump_or_kink_is_not_smooth(term):
    assert not meaning(smooth_at(term, x), AT_ZERO)


def agree_beside(term, moving, entry, values):
    """Its pieces are tried only at the points that the differences use, which is less than the kernel asks."""
    *_, everywhere = disjuncts(smooth_at(term, moving))
    if everywhere.op != "forall" or everywhere.bound[0].sort != moving.sort:
        return False
    other = variable("other", moving.sort)
    beside = [nearby(values, moving, entry, step)[moving] for step in (STEP, -STEP)]
    return all(meaning(instance(everywhere, other), values | {other: point}) for point in beside)


@pytest.mark.parametrize(("moving", "entry"), [(x, []), (u, [i])], ids=["number", "vector"])
def test_where_the_pieces_agree_at_a_kink_the_derivative_is_the_slope(moving, entry):
    def check(draw):
        values = draw.values() | {i: 1, n: 2}
        zero = subtract(apply(moving, entry), y)
        values[y] = meaning(apply(moving, entry), values)
        rough = draw.pick([absolute(zero), indicator(at_least(zero)), indicator(equal(zero)), absolute(log(exp(zero)))])
        factor = draw.pick([ONE, zero, multiply(zero, zero), subtract(exp(zero), ONE), draw.number(1)])
        term = draw.pick([lambda a: a, exp, absolute])(add(multiply(rough, factor), draw.number(0)))
        if not agree_beside(term, moving, entry, values):
            return False
        for step in (STEP, -STEP):
            change = meaning(term, nearby(values, moving, entry, step)) - meaning(term, values)
            assert close(change / step, meaning(derivative(term, moving, entry), values), 1e-8)
        return True

    trials(check, 60)


@pytest.mark.parametrize("name", "abcdefgh")
def test_the_slope_at_a_kink_does_not_depend_on_names(name):
    """A term's need and its value are worked out apart, each in a variable of its own."""
    moving = variable(name, "real")
    assert meaning(derivative(absolute(subtract(moving, y)), moving), {moving: 1, y: 1}) == 0


def test_a_branch_that_is_not_taken_need_not_be_smooth():
    term = choose(greater(y), log(x), x)
    assert [meaning(smooth_at(term, x), AT_ZERO | {y: side}) for side in (-1, 1)] == [True, False]


def test_a_slope_is_smooth_only_if_it_is_said_to_be():
    slope = derivative(apply(f, [x]), x)
    assert smooth_at(slope, x) is regular("differentiable", function([x], slope), ZERO)
    assert close(meaning(derivative(slope, x), {f: lambda a: a**3, x: mp.mpf(2)}), 12, 1e-6)


def test_an_unknown_function_is_smooth_only_if_it_is_said_to_be():
    assert smooth_at(apply(f, [x]), x) is regular("differentiable", function([y], apply(f, [y])), ZERO)


def test_a_function_of_infinitely_many_entries_is_not_smooth():
    assert smooth_at(apply(g, [u]), u) is FALSE


@pytest.mark.parametrize(
    "constraint",
    [
        greater(x),
        negate(equal(x)),
        implies(at_least(x), p),
        exists(y, TRUE, equal(multiply(x, y), ONE)),
        at_least(reciprocal(x), ONE),
        equal(indicator(greater(x)), ONE),
    ],
    ids=repr,
)
def test_an_open_constraint_is_not_closed(constraint):
    assert not meaning(closed(constraint, [x]), AT_ZERO)


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: smooth_at(u_i, i),
        lambda: smooth_at(apply(f, [x]), f),
        lambda: derivative(u_i, u),
        lambda: derivative(x, x, [i]),
    ],
)
def test_only_reals_move_and_only_by_their_own_indices(misuse):
    with pytest.raises(Rejected):
        misuse()


def test_a_function_has_a_slope_in_any_one_argument():
    k = variable("k", (("real", "real"), "real"))
    values = {k: lambda a, b: a * b**3, x: mp.mpf(2), y: mp.mpf(3)}
    call = apply(k, [x, scale(y, 2)])
    assert close(meaning(derivative(call, y), values), 2 * 2 * 3 * 6**2, 1e-6)
    assert close(meaning(derivative(call, x), values), 6**3, 1e-6)
    assert smooth_at(apply(k, [y, scale(y, 2)]), y) is FALSE
