"""The rules of integration: true in a model, and with conditions that fail wherever a tempting conclusion does."""

import random
from fractions import Fraction

import pytest

from tests.kernel.integral_model import meaning
from tests.kernel.samples import i, n, u, x, y
from tests.kernel.test_certificate import lines_of, replayed
from verify.kernel import calculus, certificate, expectations, integration, limits, rules
from verify.kernel.arithmetic import ONE, ZERO, add, constant, multiply
from verify.kernel.binders import apply, built, built_binder, forall, function, substitute
from verify.kernel.formulas import greater, implies
from verify.kernel.integrals import FAR_LEFT, FAR_RIGHT, Domain, End, at, integral, integral_over
from verify.kernel.terms import Range, Rejected, variable
from verify.language.files.modules import Loader
from verify.language.lowering.terms import Lowering

t = variable("t", "real")


def term(text):
    """In x, y, t and the integer i."""
    [claim] = Loader().load_text(f"theorem a given x, y, t in Real, i in Int show 0 = {text}").claims
    names = {each.name: each for each in (x, y, t, i)}
    return Lowering().at(claim.conclusion.args[1], {each.symbol: names[each.symbol.name] for each in claim.scope})


def end(text):
    return {"inf": FAR_RIGHT, "-inf": FAR_LEFT}.get(text) or at(term(text))


def whole(body, ends, point=x):
    return integral(point, term(body), *map(end, ends.split()), "integral_converges")


def of_x(text):
    return function([x], term(text))


def fundamental(body, ends, primitive, first, last):
    return integration.fundamental_theorem(whole(body, ends), of_x(primitive), term(first), term(last))


def powers(body, ends, low, high):
    return integration.power_test(whole(body, ends), *[tuple(map(term, each.split())) for each in (low, high)])


def change(body, ends, new, forth, back, way):
    return integration.change_of_variable(whole(body, ends), whole("0", new), of_x(forth), of_x(back), way)


def dominated(body, ends, bound, wide):
    return integration.integral_dominated(whole(body, ends), whole(bound, wide))


def agree(body, ends, other):
    return integration.integrands_agree(whole(body, ends), of_x(other))


def sign(body, ends, strictly):
    return integration.integral_sign(whole(body, ends), strictly)


def combination(ends, *bodies):
    return integration.combination_converges(whole("0", ends), [(of_x(each), y) for each in bodies])


def summed(body, ends):
    return integration.sum_converges(whole(body, ends), [Range(i, ONE, constant(2))])


def continuous(body, ends):
    return integration.continuous_converges(whole(body, ends))


def from_an_end(body, ends, other):
    return integration.integral_from(whole(body, ends), *end(other))


def swapped(body, outer, inner):
    return integration.fubini(whole("0", outer), whole(body, inner), t)


STEP = "indicator(x >= 0)"
USES = {
    "a primitive": (fundamental, "2*x", "y 2", "x^2", "y^2", "4"),
    "reversed ends": (fundamental, "2*x", "1 -2", "x^2", "1", "4"),
    "a pole at an end": (fundamental, "1/sqrt(x)", "0 1", "2*sqrt(x)", "0", "2"),
    "a limit at a finite end": (fundamental, "log(x)", "0 1", "x*log(x) - x", "0", "-1"),
    "limits at both ends": (fundamental, "1/(1 + x^2)", "-inf inf", "arctan(x)", "-pi/2", "pi/2"),
    "powers": (powers, "exp(-x)/sqrt(x)", "0 inf", "1/2 1", "2 0"),
    "a rising change": (change, "exp(-x)", "0 inf", "-inf inf", "exp(x)", "log(x)", 1),
    "a falling change": (change, "x^2", "2 y", "-y -2", "-x", "-x", -1),
    "a bound": (dominated, "sin(x)*exp(-x)", "1 inf", "exp(-x)", "0 inf"),
    "equal inside": (agree, "abs(x)", "2 0", "x"),
    "a sign": (sign, "x^2 + 1", "1 -1", True),
    "a combination": (combination, "0 1", "1/sqrt(x)", "log(x)"),
    "a sum": (summed, "exp(-i*x)", "0 inf"),
    "continuity": (continuous, "1/x", "2 1"),
    "another order": (swapped, "exp(x*t)", "0 1/2", "1/2 0"),
}
NEAR_MISSES = {
    "a pole inside": (fundamental, "1/x^2", "-1 1", "-1/x", "1", "-1"),
    "a primitive that jumps": (fundamental, "1", "-1 1", f"x + {STEP}", "-1", "2"),
    "a primitive that jumps at an end": (fundamental, "1", "-1 0", f"x + {STEP}", "-1", "1"),
    "an arctangent that jumps": (fundamental, "1/(1 + x^2)", "-1 1", "-arctan(1/x)", "pi/4", "-pi/4"),
    "a primitive that jumps by rounding": (fundamental, "0", "1/2 3/2", "floor(x)", "0", "1"),
    "the value that 1/0 happens to have": (fundamental, "-1/x^2", "0 1", "1/x", "0", "1"),
    "not a primitive": (fundamental, "x", "0 1", "x^2", "0", "1"),
    "the ends swapped": (fundamental, "2*x", "1 0", "x^2", "0", "1"),
    "a limit from outside reversed ends": (fundamental, "0", "0 -1", STEP, "1", "0"),
    "a limit between equal ends": (fundamental, "0", "0 0", STEP, "1", "0"),
    "no limit": (fundamental, "1/x", "1 inf", "log(x)", "0", "0"),
    "conditional convergence": (fundamental, "cos(x)/x - sin(x)/x^2", "1 inf", "sin(x)/x", "sin(1)", "0"),
    "the power 1 at infinity": (powers, "1/x", "1 inf", "0 0", "1 1"),
    "the power 1 at a pole": (powers, "1/x", "0 1", "1 1", "0 0"),
    "a pole between tame ends": (powers, "1/x^2", "-1 1", "0 0", "0 0"),
    "the far side of reversed ends": (powers, "indicator(x < 0)/x", "0 -1", "0 0", "0 0"),
    "a wave that does not settle": (powers, "sin(x)/x", "1 inf", "0 0", "2 0"),
    "a change that folds": (change, "1", "0 1", "-1 1", "x^2", "sqrt(x)", 1),
    "a change that is not onto": (change, "1", "0 2", "0 1", "x", "x", 1),
    "a change that overshoots": (change, "1", "0 1", "0 2", "x", "x", 1),
    "a change the wrong way": (change, "1", "0 1", "-1 0", "-x", "-x", 1),
    "a change that reverses the ends": (change, "1", "0 1", "1 0", "x", "x", 1),
    "a bound on a part only": (dominated, "1/x^2", "0 inf", "1/x^2", "1 inf"),
    "a bound on one side only": (dominated, "-1/x", "0 1", "1", "0 1"),
    "a bound that converges conditionally": (dominated, "abs(sin(x)/x)", "1 inf", "sin(x)/x", "1 inf"),
    "equal on a part": (agree, "abs(x)", "1 -1", "x"),
    "a sign that changes": (sign, "x", "1 -2", False),
    "a strict sign that vanishes": (sign, "indicator(x > 2)", "0 1", True),
    "a part that diverges": (combination, "0 1", "1/x", "x"),
    "a term that diverges": (summed, "(i - 1)/(1 + x)", "0 inf"),
    "continuous only inside": (continuous, "1/x", "0 1"),
    "a pole inside reversed ends": (continuous, "1/x", "1 -1"),
}


@pytest.mark.parametrize("name", USES)
def test_a_rule_applies_and_is_right(name):
    rule, *arguments = USES[name]
    theorem = rule(*arguments)
    assert all(meaning(part, {y: 0.5}) for part in theorem.conclusion.args)
    assert replayed(*lines_of(theorem)).conclusion is theorem.conclusion


@pytest.mark.parametrize("name", NEAR_MISSES)
def test_a_near_miss_breaks_a_condition(name, monkeypatch):
    """The normal form hides a conclusion whose conditions are plainly false, so both are taken as they are made."""
    made = []
    monkeypatch.setattr(integration, "implies", lambda *parts: made.append(parts) or implies(*parts))
    rule, *arguments = NEAR_MISSES[name]
    rule(*arguments)
    assert [bool(meaning(part, {y: 0.5})) for part in made[-1]] == [False, False]


BODIES = ["0", "1", "x", "1/x", "1/x^2", "exp(-x)", "exp(-x^2)", "1/sqrt(abs(x))", "abs(x - y)", STEP, "1/(1 + x^2)"]
PRIMITIVES = ["x^2", "1/x", "log(x)", "sqrt(x)", "exp(-x)", "arctan(x)", "arctan(1/x)", "abs(x)", f"x + {STEP}"]
ENDS = ["-inf", "-1", "0", "0", "1", "2", "y", "inf"]
CHANGES = [("-x", "-x"), ("x + 1", "x - 1"), ("2*x", "x/2"), ("1/x", "1/x"), ("x^2", "sqrt(x)"), ("x", "x")]


def ends(pick):
    return f"{pick(ENDS)} {pick(ENDS)}"


def any_primitive(pick):
    height, own = term(pick(PRIMITIVES)), Domain(x, whole("0", ends(pick)).args[1:])
    values = [
        own.at_an_end(height, each) if each.is_finite else term(pick(["0", "pi/2", "-pi/2"])) for each in own.ends
    ]
    return integration.fundamental_theorem(
        own.converges(calculus.derivative(height, x)), function([x], height), *values
    )


INSTANCES = {
    "fundamental_theorem": any_primitive,
    "power_test": lambda p: powers(p(BODIES), ends(p), *[p(["1/2 0", "1/2 1", "1 1", "2 0", "2 1"]) for _ in "ab"]),
    "change_of_variable": lambda p: change(p(BODIES), ends(p), ends(p), *p(CHANGES), p([1, -1])),
    "integral_dominated": lambda p: dominated(p(BODIES), ends(p), p(BODIES), ends(p)),
    "integrands_agree": lambda p: agree(
        p(["abs(x)", STEP, "x/x"]), f"{p(ENDS[1:-1])} {p(ENDS[1:-1])}", p(["x", "1", "0"])
    ),
    "integral_sign": lambda p: sign(p(BODIES[:1] + BODIES[3:]), ends(p), False),
    "combination_converges": lambda p: combination(ends(p), p(BODIES), p(BODIES)),
    "continuous_converges": lambda p: continuous(p(BODIES), f"{p(ENDS[1:-1])} {p(ENDS[1:-1])}"),
    "integral_from": lambda p: from_an_end(p(["exp(-x^2)", "1/(1 + x^2)"]), ends(p), p(ENDS)),
}


@pytest.mark.parametrize("rule", INSTANCES)
def test_each_random_instance_holds(rule):
    draw = random.Random(rule)
    for _ in range(40):
        said = INSTANCES[rule](draw.choice).conclusion
        assert meaning(said, {y: draw.choice([-1.0, 0.0, 0.5])}), said


def test_the_two_orders_of_a_double_integral_need_its_size_to_converge():
    body = "(t^2 - x^2)/(t^2 + x^2)^2"
    conditions, inner = swapped(body, "0 1", "0 1").conclusion.args[0], Domain(x, whole("0", "0 1").args[1:])
    assert integral(t, inner.integral(term(f"abs({body})")), *inner.ends, "integral_converges") in conditions.args


def test_a_third_end_gives_convergence_only_from_both_parts():
    law = from_an_end("1/x", "-1 1", "2").conclusion.args[1]
    assert [meaning(part, {}) for part in law.args] == [False, False]


VECTORS = calculus.shape([Range(i, ONE, n)])
CAPTURED_END = built_binder("integral_converges", [x], [ONE, ZERO, ZERO, ZERO, x], ())
CAPTURED_SHAPE = integral_over(
    u, ONE, calculus.shape([Range(i, ONE, built("floor", [apply(u, [ONE])]))]), "integral_over_converges"
)
OVER_VECTORS = integral_over(u, ONE, VECTORS, "integral_over_converges")
NO_DOMAINS = [
    CAPTURED_END,
    CAPTURED_SHAPE,
    integral(x, ONE, End(constant(2), ZERO), FAR_RIGHT, "integral_converges"),
    integral(x, ONE, End(n, ZERO), FAR_RIGHT, "integral_converges"),
    integral(i, ONE, FAR_LEFT, FAR_RIGHT, "integral_converges"),
    integral_over(x, ONE, VECTORS, "integral_over_converges"),
    forall(x, greater(x)),
]
ON_A_WHOLE = [
    lambda own: integration.integrands_agree(own, of_x("x")),
    lambda own: integration.integral_sign(own, False),
    lambda own: integration.combination_converges(own, []),
    lambda own: integration.sum_converges(own, []),
    lambda own: integration.integral_dominated(own, own),
    lambda own: integration.fubini(whole("0", "0 1"), own, t),
]
ON_A_LINE = [
    lambda own: integration.integral_from(own, ZERO, ZERO),
    integration.continuous_converges,
    lambda own: integration.fundamental_theorem(own, of_x("x"), ZERO, ONE),
    lambda own: integration.power_test(own, (ZERO, ZERO), (ZERO, ZERO)),
    lambda own: integration.change_of_variable(own, own, of_x("x"), of_x("x"), 1),
]
OUTSIDE = [
    *[lambda rule=rule, own=own: rule(own) for rule in ON_A_WHOLE + ON_A_LINE for own in NO_DOMAINS],
    *[lambda rule=rule: rule(OVER_VECTORS) for rule in ON_A_LINE],
    lambda: continuous("1", "0 inf"),
    lambda: change("1", "0 1", "0 1", "x", "x", 2),
    lambda: integration.integral_from(whole("1", "0 1"), constant(3), ZERO),
    lambda: integration.integral_dominated(OVER_VECTORS, whole("1", "0 1")),
    lambda: integration.integral_dominated(OVER_VECTORS, substitute(OVER_VECTORS, {n: add(n, ONE)})),
    lambda: swapped("1", "0 1", "0 t"),
    lambda: integration.fubini(whole("0", "0 1"), whole("1", "0 1"), term("2*t")),
]


def test_each_rule_rejects_what_is_no_domain_of_its_kind():
    for attempt in OUTSIDE:
        with pytest.raises(Rejected):
            attempt()


@pytest.mark.parametrize("name", ["~0", "#0.0", "#1.0"])
def test_a_free_variable_with_the_name_of_a_point_is_not_captured(name):
    lurker = variable(name, "real")

    def laws(free):
        own, line = substitute(whole("x*y", "0 y"), {y: free}), substitute(of_x("x + y"), {y: free})
        plain = whole("x", "0 1")
        return [
            integration.integrands_agree(plain, line),
            integration.combination_converges(plain, [(of_x("x"), free)]),
            integration.integral_from(plain, ZERO, free),
            integration.fundamental_theorem(plain, of_x("x^2/2"), free, free),
            integration.fundamental_theorem(own, line, ZERO, ONE),
            integration.power_test(whole("1/x", "0 1"), (free, free), (ZERO, ZERO)),
            integration.change_of_variable(plain, own, line, line, 1),
            integration.integral_dominated(plain, own),
            integration.fubini(own, whole("x*t", "0 1"), t),
        ]

    for law, plain in zip(laws(lurker), laws(y), strict=True):
        values = {y: 0.5, lurker: 0.5}
        assert law.conclusion.free <= {lurker} and (lurker in law.conclusion.free) is (y in plain.conclusion.free)
        if law.rule != "fubini":
            assert [meaning(part, values) for part in law.conclusion.args] == [
                meaning(p, values) for p in plain.conclusion.args
            ]


def test_an_index_of_a_sum_does_not_reach_an_end():
    law = integration.sum_converges(whole("i*x", "0 i"), [Range(i, ONE, n)])
    assert i in law.conclusion.args[1].free and law.conclusion.args[1].args[-1] is i


def test_no_two_rules_share_a_name():
    modules = [vars(each) for each in (integration, expectations, limits, rules)]
    assert all(
        certificate.RULES[name] is rule for each in modules for name, rule in each.items() if name in certificate.RULES
    )


@pytest.mark.parametrize(
    ("body", "ends", "at_y", "is_smooth"),
    [
        ("exp(-x^2)", "-inf y^2", 1, True),
        ("1/x", "y 2", 1, True),
        ("abs(x)", "-y y", 0, True),
        ("sin(x*y)/(x + y)", "1 2*y", 1, True),
        (STEP, "-1 y", 0, False),
        ("1/sqrt(abs(x))", "-1 y", 0, False),
        ("1", "0 abs(y)", 0, False),
        ("indicator(x > y)", "0 1", Fraction(1, 2), False),
        ("abs(x*y + y^2)", "0 1", 0, False),
        ("arctan(y/x)", "0 1", 0, False),
        ("sin(x*y)/(1 + x^2)", "0 inf", 0, False),
    ],
)
def test_an_integral_has_its_derivative_only_under_the_conditions(body, ends, at_y, is_smooth):
    area, y_, step = integral(x, term(body), *map(end, ends.split())), float(at_y), 1e-4
    assert meaning(calculus.smooth_at(area, y), {y: y_}) is is_smooth
    if is_smooth:
        rise = (meaning(area, {y: y_ + step}) - meaning(area, {y: y_ - step})) / (2 * step)
        assert meaning(calculus.derivative(area, y), {y: y_}) == pytest.approx(rise, abs=1e-3)


@pytest.mark.parametrize(
    ("statement", "holds"),
    [
        (whole("1/x", "1 y+2"), True),
        (whole("1/x", "y 0"), False),
        (whole("y/x", "0 1"), False),
        (whole("exp(x*y)/(1 + x^2)", "0 inf"), False),
        (Domain(x, whole("0", "1 y+2").args[1:]).everywhere(greater(x)), True),
        (Domain(x, whole("0", "y 1").args[1:]).everywhere(greater(x)), False),
        (Domain(x, whole("0", "0 1").args[1:]).everywhere(greater(x, y)), False),
        (forall(x, implies(greater(x, ONE), greater(ONE, multiply(x, y)))), False),
    ],
)
def test_what_holds_at_a_point_need_not_hold_near_it(statement, holds):
    assert meaning(statement, {y: 0.0}) and meaning(calculus.holds_near(statement, y), {y: 0.0}) is holds
