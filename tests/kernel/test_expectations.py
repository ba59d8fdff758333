"""The rules of probability against the model, and near misses that they must reject."""

import random
from collections import Counter
from contextlib import suppress

import pytest

from tests.kernel import chance, model
from tests.kernel.samples import f, i, j, n, x
from tests.kernel.test_certificate import lines_of, replayed
from tests.soundness.fuzzer.planted import Bug
from verify.kernel import expectations as rules
from verify.kernel import outcomes
from verify.kernel.arithmetic import ONE, ZERO, absolute, add, constant, multiply, reciprocal, scale, subtract
from verify.kernel.binders import apply, forall, function, over, substitute, total
from verify.kernel.certificate import RULES
from verify.kernel.expectations import determined, mean
from verify.kernel.formulas import FALSE, TRUE, at_least, both, either, equal, greater, implies, indicator, negate
from verify.kernel.terms import Range, Rejected, variable
from verify.kernel.theorem import assume, tautology

w, other = variable("w", "real"), variable("other", "real")
NAMES = [variable(name, (("real",), "real")) for name in "XYZ"]
FAMILY, COUNT = variable("G", (("real", "int"), "real")), variable("N", (("real",), "int"))
X, Y, Z, N = [apply(each, [w]) for each in (*NAMES, COUNT)]
TWO = constant(2)
MEMBERS = Range(i, ONE, n)
READS = [(0,), (1,), (2,), (2,), (0, 1), (0, 2), (1, 2)]


def G(index):
    return apply(FAMILY, [w, index])


def members(low, high):
    return over("array", [Range(j, low, high)], G(j))


class Draw:
    def __init__(self, seed):
        self.pick = pick = random.Random(seed).choice
        family = [chance.random_variable(pick, pick([(at,), (at,), (at,), (0,)])) for at in range(3)]
        count = chance.random_variable(pick, pick([(0,), (1,)]))
        self.values = {each: chance.random_variable(pick, pick(READS)) for each in NAMES} | {
            model.SPACE: chance.heavy_space(model.mp.mpf(1) / pick([2, 3])),
            FAMILY: lambda outcome, index: family[int(index) % 3](outcome),
            COUNT: count,
            w: pick([chance.NULL, *range(chance.NULL)]),
            x: model.mp.mpf(pick([0, 2, -1])),
            n: pick([0, 1, 2, 2, 3]),
            i: pick([1, 2, 3]),
            f: lambda a: a * a - a,
        }

    def leaf(self):
        return self.pick([X, X, Y, Y, Z, G(ONE), G(TWO), G(i), G(N), N])

    def known(self):
        return self.pick([(), (self.leaf(),), (self.leaf(),), (self.leaf(), self.leaf()), (members(ONE, n),)])

    def of(self, known, depth=1):
        """Mostly a function of what is known."""
        pool = [G(self.pick([ONE, i, n, N])) if each.op == "array" else each for each in known]
        return self.number(depth, lambda: self.pick([*pool * 4, self.leaf(), x]))

    def number(self, depth=1, leaf=None):
        def part():
            return self.number(depth - 1, leaf)

        forms = [
            part,
            lambda: self.pick([add, subtract, multiply])(part(), part()),
            lambda: multiply(*[part()] * 2),
            lambda: self.pick([absolute, lambda a: indicator(greater(a)), lambda a: apply(f, [a])])(part()),
            lambda: add(part(), self.pick([x, ONE])),
            lambda: mean(w, self.leaf(), (part(),)),
            lambda: total([Range(j, ONE, self.pick([n, TWO, N]))], multiply(G(j), part())),
        ]
        return self.pick(forms)() if depth else (leaf or self.leaf)()


def almost_surely(draw):
    first, second = greater(draw.number()), at_least(draw.number())
    premise = tautology(either(first, second), assume(first))
    return rules.almost_surely(w, premise)


def known_factor(draw):
    known = draw.known()
    return rules.known_factor(w, draw.of(known), draw.number(), known)


def tower(draw):
    more = draw.known()
    return rules.tower(w, draw.number(), more, draw.pick([(), more[:1], (draw.of(more),)]))


def independent_factors(draw):
    left, right, given = (draw.leaf(),), (draw.leaf(),), draw.pick([(), (), (draw.leaf(),)])
    known = draw.pick([given, (*given, *right), right, (*given, *left), draw.known()])
    return rules.independent_factors(w, (left, right, given), draw.of(left + given), draw.of(right + given), known)


def independent_parts(draw):
    left, right, given = (draw.leaf(),), (draw.leaf(),), draw.pick([(), (), (draw.leaf(),)])
    second = draw.pick([right + given, right + given, left + right])
    return rules.independent_parts(w, (left, right, given), ([draw.of(left + given)], [draw.of(second)]))


def independent_iterated(draw):
    left, right = (draw.leaf(),), (draw.leaf(),)
    formula = function([x, other], multiply(x, absolute(subtract(other, x))))
    return rules.independent_iterated(w, (left, right), draw.of(left), draw.of(draw.pick([right, left])), formula)


def independent_product(draw):
    earlier = draw.pick([members(ONE, subtract(i, ONE))] * 3 + [members(add(i, ONE), n), x])
    return rules.independent_product(w, MEMBERS, draw.of([G(i)]), [G(i)], [earlier])


def same_distribution(draw):
    one = draw.pick([X, Y, G(ONE), G(i)])
    formula = function([other], substitute(draw.of([one]), {one: other}))
    if w in formula.free:
        raise model.Unclear
    alike = draw.pick([draw.leaf(), subtract(ONE, one), scale(one, -1), absolute(one)])
    return rules.same_distribution(w, [one], [alike], formula)


def dominated(draw):
    bound = draw.number()
    body = draw.pick(
        [draw.number(), multiply(bound, indicator(greater(draw.leaf()))), scale(absolute(draw.leaf()), -1)]
    )
    return rules.dominated(w, body, bound)


INSTANCES = {
    "almost_surely": almost_surely,
    "mean_of_zero": lambda d: rules.mean_of_zero(w, multiply(d.number(), indicator(greater(d.leaf()))), d.known()),
    "mean_sign": lambda d: rules.mean_sign(w, d.pick([absolute, absolute, add])(d.number()), d.known()),
    "mean_of_sum": lambda d: rules.mean_of_sum(
        w, [Range(j, ONE, n)], multiply(d.pick([G(j), indicator(equal(j, N))]), d.number(0)), d.known()
    ),
    "integrable_combination": lambda d: rules.integrable_combination(w, [(x, d.number()), (TWO, d.number())]),
    "dominated": dominated,
    "known_factor": known_factor,
    "tower": tower,
    "independent_factors": independent_factors,
    "independent_parts": independent_parts,
    "independent_iterated": independent_iterated,
    "independent_product": independent_product,
    "same_distribution": same_distribution,
}


def tries(rule, count):
    """For each seed that the model can judge: whether the conditions of the rule are met, and whether it holds."""
    for seed in range(count):
        with suppress(model.Unclear):
            draw = Draw(seed)
            said = INSTANCES[rule](draw).conclusion
            is_met = said.op != "implies" or model.meaning(said.args[0], draw.values)
            yield seed, is_met, not is_met or model.meaning(said, draw.values)


@pytest.mark.parametrize("rule", INSTANCES)
def test_each_instance_of_a_rule_holds(rule):
    found = list(tries(rule, 50))
    assert [seed for seed, _, holds in found if not holds] == []
    assert sum(is_met for _, is_met, _ in found) >= 4
    theorem = INSTANCES[rule](Draw(found[0][0]))
    assert replayed(*lines_of(theorem)).conclusion is theorem.conclusion


def test_every_rule_is_tried():
    assert {name for name, rule in RULES.items() if rule.__module__ == rules.__name__} == set(INSTANCES)


WEAKENED = {
    "a divergent mean has a sign": Bug(rules.mean_sign, "integrable(outcome, body), ", ""),
    "a bound from above dominates": Bug(rules.dominated, ", at_least(size, scale(body, -1))", ""),
    "any bound dominates": Bug(rules.dominated, "integrable(outcome, bound), ", ""),
    "any sum converges": Bug(rules.mean_of_sum, "for_each(ranges, integrable(outcome, body))", "TRUE"),
    "one part makes a combination converge": Bug(
        rules.integrable_combination, "for _, term in parts", "for _, term in parts[1:]"
    ),
    "any factor is known": Bug(rules.known_factor, "determined(outcome, factor, known)", "TRUE"),
    "conditions need not be nested": Bug(rules.tower, "_all_determined(outcome, less, more)", "TRUE"),
    "a square converges if its root does": Bug(rules.tower, "(body, inner)]", "(ONE, inner)]"),
    "all variables are independent": Bug(rules.independent_factors, "both(is_independent, ", "both("),
    "the condition may tell of the first factor": Bug(rules.independent_factors, "[second, *known]", "[second]"),
    "any functions of independent groups are so": Bug(rules.independent_parts, ", *fits)", ")"),
    "functions of any groups are independent": Bug(rules.independent_parts, "both(is_independent, ", "both("),
    "any means may be iterated": Bug(rules.independent_iterated, "both(is_independent, ", "both("),
    "later factors will do for earlier ones": Bug(
        rules.independent_product, ", determined(outcome, earlier, right)", ""
    ),
    "all variables are alike": Bug(rules.same_distribution, "alike(outcome, left, right)", "TRUE"),
}


@pytest.mark.parametrize("name", WEAKENED)
def test_the_model_would_notice_a_lost_condition(name, monkeypatch):
    bug = WEAKENED[name]
    monkeypatch.setattr(bug.function, "__code__", bug.code())
    assert not all(holds for _, _, holds in tries(bug.function.__name__, 400))


def test_the_space_has_variables_without_a_mean_and_without_a_variance():
    def moments(draw):
        with suppress(model.Unclear):
            return tuple(model.meaning(outcomes.integrable(w, each), draw.values) for each in (X, multiply(X, X)))

    assert {(True, True), (True, False), (False, False)} <= {moments(Draw(seed)) for seed in range(40)}


def test_the_normal_form_keeps_the_meaning_of_a_mean_and_of_surely():
    seen = Counter()
    for draw in map(Draw, range(30)):
        body, space = multiply(add(draw.number(), x), draw.number()), draw.values[model.SPACE]
        said = draw.pick([both, implies, either])(at_least(draw.pick([x, body])), negate(equal(draw.leaf(), TWO)))
        each = [draw.values | {w: at} for at in space.chances]
        wanted = model.total(space.chances[at[w]] * model.meaning(body, at) for at in each)
        assert model.close(model.meaning(outcomes.expectation(w, body), draw.values), wanted, 1e-30)
        seen[model.meaning(outcomes.surely(w, said), draw.values), all(model.meaning(said, at) for at in each)] += 1
    assert set(seen) == {(True, True), (False, False)}


def test_surely_stays_outside_a_quantifier_over_the_reals():
    assert outcomes.surely(w, forall(x, negate(equal(X, x)))).op == "surely"


UNKNOWN = {
    "another variable": (Y, [X]),
    "a variable, from its square": (X, [multiply(X, X)]),
    "the outcome": (w, [X]),
    "a member, at an index that is not known": (G(N), [members(ONE, n)]),
    "a member, at an unknown index that is plainly in range": (G(indicator(greater(Z))), [members(ZERO, ONE)]),
    "a member past the end": (G(add(n, ONE)), [members(ONE, n)]),
    "a member of a family of random length": (G(ONE), [members(ONE, N)]),
    "a sum up to a random end": (total([Range(j, ONE, N)], multiply(X, apply(f, [j]))), [X]),
    "a mean given more": (mean(w, Z, [X, Y]), [X]),
    "a mean of a term that holds the present outcome": (
        substitute(mean(w, apply(f, [add(x, Z)]), [X]), {x: Y}),
        [X],
    ),
    "the variable at another outcome": (apply(NAMES[0], [add(w, ONE)]), [X]),
}


@pytest.mark.parametrize("name", UNKNOWN)
def test_what_is_not_determined(name):
    said = determined(w, *UNKNOWN[name])
    assert said is FALSE or not any(model.meaning(said, Draw(0).values | {n: size}) for size in range(4))


def test_what_is_determined():
    assert determined(w, multiply(x, apply(f, [X]), mean(w, Z, [X])), [X, Y]) is TRUE


def test_a_hypothesis_about_the_outcome_must_hold_surely_and_any_other_stays():
    theorem = rules.almost_surely(w, tautology(both(greater(X), greater(x)), assume(greater(X)), assume(greater(x))))
    assert theorem.hypotheses == {greater(x)} and theorem.conclusion.args[0] is outcomes.surely(w, greater(X))


NEAR_MISSES = {
    "an outcome that is no variable": lambda: rules.mean_sign(X, X, ()),
    "an outcome that is an integer": lambda: rules.almost_surely(i, assume(greater(i))),
    "the mean of a statement": lambda: rules.mean_of_zero(w, greater(X), ()),
    "a statement as a condition": lambda: rules.tower(w, X, [greater(Y)], ()),
    "a function as a condition": lambda: rules.known_factor(w, X, Y, [NAMES[0]]),
    "conditions that can be read only once": lambda: rules.known_factor(w, x, Y, iter([X])),
    "a sum of random length": lambda: rules.mean_of_sum(w, [Range(i, ONE, N)], G(i), ()),
    "a sum whose index is in the condition": lambda: rules.mean_of_sum(w, [MEMBERS], X, [G(i)]),
    "a combination with a random factor": lambda: rules.integrable_combination(w, [(reciprocal(X), Y)]),
    "a product of random length": lambda: rules.independent_product(w, Range(i, ONE, N), G(i), [G(i)], [x]),
    "a product up to its own index": lambda: rules.independent_product(w, Range(i, ONE, i), G(i), [G(i)], [x]),
    "a random formula": lambda: rules.same_distribution(w, [X], [Y], function([other], multiply(other, X))),
    "groups of two shapes": lambda: rules.same_distribution(
        w, [members(ONE, n)], [members(ZERO, n)], variable("h", (((("int",), "real"),), "real"))
    ),
    "groups of two lengths": lambda: rules.same_distribution(w, [X], [Y, Z], f),
}


@pytest.mark.parametrize("name", NEAR_MISSES)
def test_a_near_miss_is_rejected(name):
    with pytest.raises(Rejected):
        NEAR_MISSES[name]()
