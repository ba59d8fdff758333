"""Jensen's inequality: a function that lies below its chords is, at a weighted mean, at most the mean of its values."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, ZERO, add, common_factors, multiply, reciprocal, scale, subtract, summands
from verify.kernel.binders import apply, for_each, forall, function, over, rebuild, substitute, total
from verify.kernel.formulas import at_least, both, equal, implies
from verify.kernel.terms import Range, Term, variable
from verify.kernel.theorem import Theorem, assume, congruence, generalise, induction, instantiate, rewrite, specialise
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.generic import by_arithmetic
from verify.prove.goals.goal import Goal, Prove, Strategy
from verify.prove.goals.guesses import VECTOR
from verify.prove.terms.derived import for_all, restate, supposing
from verify.prove.terms.indexing import indices, opened, openings
from verify.prove.terms.parts import all_conjuncts, atoms, is_call, is_elementary
from verify.prove.terms.polynomials import exact_quotient, linear_root
from verify.theories.sums.summing import as_one_sum

_MEMBERS, _COORDINATES = [
    Range(*[variable(f"law'{name}{which}", "int") for name in ("i", "low", "high")]) for which in range(2)
]
_WEIGHTS = variable("law'w", VECTOR)


class Mean(NamedTuple):
    """An argument, as the sum over the members of weight*point. The point has the coordinates' indices."""

    coordinates: list[Range]
    members: Range
    weight: Term
    point: Term


@extensions.shortcuts(5)
def _at_a_mean(goal: Goal) -> Iterator[Strategy]:
    if goal.strategies_left and _calls_at_sums(goal) and not all(is_elementary(f.conclusion) for f in goal.known):
        yield by_jensen


def _calls_at_sums(goal: Goal) -> list[tuple[Term, int]]:
    calls = [each for each in atoms(goal.statement) if is_call(each) and each.sort == "real"]
    return [
        (call, place)
        for call in (calls if goal.statement.op in ("ge", "gt") else ())
        for place, argument in enumerate(call.args)
        if argument.sort in ("real", VECTOR) and any(each.op == "sum" for each in atoms(_entry(argument)))
    ]


def _entry(argument: Term) -> Term:
    return argument.args[0] if argument.op == "array" else argument if argument.sort == "real" else ZERO


def by_jensen(goal: Goal, prove: Prove) -> Theorem | None:
    context = goal.context()
    for call, place in _calls_at_sums(goal):
        if (mean := next(_as_means(context, goal, call, place), None)) is None:
            continue
        goal.search.trying("Jensen's inequality")
        goal.search.spend(5000)
        is_convex = all(weight < 0 for each, weight in summands(goal.statement.args[0]) if call in atoms(each))
        law = _stated(goal, call, place, mean, 1 if is_convex else -1)
        conditions, bound = law.conclusion.args
        proofs: list[Theorem] = []
        for condition in all_conjuncts(conditions):
            if (proof := prove(goal.leaf(condition))) is None:
                break
            proofs.append(proof)
        else:
            return _with_bound(goal, call, restate(bound, law, *proofs), prove)
    return None


def _with_bound(goal: Goal, call: Term, bound: Theorem, prove: Prove) -> Theorem | None:
    """What is left is the goal with the mean of the values in the place of the value at the mean."""
    mean = linear_root(bound.conclusion.args[0], call, call) if bound.conclusion.op == "ge" else None
    rest = prove(goal.showing(substitute(goal.statement, {call: mean}))) if mean else None
    return rest and prove(replace(goal.leaf(goal.statement), hints=(bound, rest), opens=False))


def _as_means(context: Context, goal: Goal, call: Term, place: int) -> Iterator[Mean]:
    argument, taken = call.args[place], context.variables | goal.statement.free
    coordinates, [entry] = opened(argument, taken) if argument.op == "array" else ([], [argument])
    inner = context.under(coordinates).copy()
    inner.variables |= taken
    for members, body in as_one_sum(inner, entry):
        if total([members], body) is not entry:
            continue
        for point in _points(goal, call, place, members, coordinates):
            if (weight := exact_quotient(body, point)) and weight.free.isdisjoint(indices(coordinates)):
                yield Mean(coordinates, members, weight, point)
        if coordinates:
            point = common_factors(body, keep=frozenset(indices(coordinates)))[2]
            yield from [Mean(coordinates, members, weight, point) for weight in [exact_quotient(body, point)] if weight]


def _points(goal: Goal, call: Term, place: int, members: Range, coordinates: list[Range]) -> Iterator[Term]:
    """Where the same function is taken under a sum."""
    for statement in (goal.statement, *[each.conclusion for each in goal.known]):
        for atom in [each for each in atoms(statement) if each.op == "sum"]:
            for (each,), body in openings(atom, frozenset(indices(coordinates)), 1):
                others = [o for o in atoms(substitute(body, {each.variable: members.variable})) if is_call(o)]
                for argument in [other.args[place] for other in others if other.args[0] is call.args[0]]:
                    yield substitute(_entry(argument), dict(zip(argument.bound, indices(coordinates), strict=True)))


def _stated(goal: Goal, call: Term, place: int, mean: Mean, sign: int) -> Theorem:
    f, points = _unknowns(len(mean.coordinates))
    at = goal.search.fresh(f.sort[0][0])
    argument = over("array", mean.coordinates, apply(at, indices(mean.coordinates)))
    values = {
        f: function([at], scale(rebuild(call, [*call.args[:place], argument, *call.args[place + 1 :]]), sign)),
        _WEIGHTS: function([mean.members.variable], mean.weight),
        points: function(indices([mean.members, *mean.coordinates]), mean.point),
    }
    for general, own in zip((_MEMBERS, _COORDINATES), (mean.members, *mean.coordinates), strict=False):
        values |= {general.low: own.low, general.high: own.high}
    return specialise(_jensen(len(mean.coordinates)), values)


def _unknowns(depth: int) -> tuple[Term, Term]:
    """The function and the points, of numbers or of vectors."""
    return variable("law'f", ((VECTOR if depth else "real",), "real")), variable(
        "law'x", (("int",) * (1 + depth), "real")
    )


@cache
def _jensen(depth: int) -> Theorem:
    """By induction on how many members are mixed with one further point y, which has the weight c that is left."""
    (f, points), coordinates, (i, low, high) = _unknowns(depth), [_COORDINATES][:depth], _MEMBERS
    u, v, y = [variable(f"law'{name}", f.sort[0][0]) for name in "uvy"]
    t, c, k = variable("law't", "real"), variable("law'c", "real"), variable("law'k", "int")
    j = indices(coordinates)

    def f_at(entry: Term) -> Term:
        return apply(f, [over("array", coordinates, entry)])

    def mixed(share: Term, first: Term, second: Term) -> Term:
        return add(multiply(share, first), multiply(subtract(ONE, share), second))

    def same_value(old: Term, new: Term, *reasons: Theorem) -> Theorem:
        same = congruence("array", coordinates, [old], [new], by_arithmetic(equal(old, new), *reasons))
        return rewrite(f_at(old), {over("array", coordinates, old): (over("array", coordinates, new), same)})

    w, x, at_y = apply(_WEIGHTS, [i]), apply(points, [i, *j]), apply(y, j)
    bodies = w, multiply(w, x), multiply(w, f_at(x))

    def sums(end: Term) -> list[Term]:
        return [total([Range(i, low, end)], body) for body in bodies]

    def parts(end: Term) -> tuple[Term, Term, Term]:
        """Of the claim up to this end: its conditions, its argument, and its bound."""
        weights, mean, values = sums(end)
        conditions = both(at_least(high, end), at_least(c), equal(add(c, weights), ONE))
        return conditions, add(multiply(c, at_y), mean), add(multiply(c, f_at(at_y)), values)

    def claim(end: Term) -> Term:
        conditions, argument, bound = parts(end)
        return forall(y, forall(c, implies(conditions, at_least(bound, f_at(argument)))))

    def closed(end: Term, proof: Theorem) -> Theorem:
        return for_all([y, c], supposing(parts(end)[0], proof))

    is_share, ends = both(at_least(t), at_least(ONE, t)), (apply(u, j), apply(v, j))
    chord = at_least(mixed(t, *map(f_at, ends)), f_at(mixed(t, *ends)))
    convex, signs = (
        assume(forall(u, forall(v, forall(t, implies(is_share, chord))))),
        assume(for_each([_MEMBERS], at_least(w))),
    )

    start = subtract(low, ONE)
    conditions, argument, bound = parts(start)
    alone = assume(conditions)
    base = closed(start, by_arithmetic(at_least(bound, f_at(argument)), alone, same_value(argument, at_y, alone)))

    following = add(k, ONE)
    conditions, argument, bound = parts(following)
    given = [assume(conditions), assume(at_least(k, start)), instantiate(signs, following)]
    last, both_weights = substitute(x, {i: following}), add(c, substitute(w, {i: following}))
    shares = assume(both(is_share, equal(multiply(t, both_weights), c)))
    joined = mixed(t, at_y, last)
    splits = [rules.range_split("sum", Range(i, low, following), body, k) for body in bodies]
    fewer = instantiate(instantiate(assume(claim(k)), function(j, joined)), both_weights)
    between = instantiate(instantiate(instantiate(convex, y), function(j, last)), t)
    same = same_value(add(multiply(both_weights, joined), sums(k)[1]), argument, splits[1], shares, *given[:2])
    step = by_arithmetic(at_least(bound, f_at(argument)), fewer, between, same, shares, splits[0], splits[2], *given)
    share = {t: multiply(c, reciprocal(both_weights))}
    exists = by_arithmetic(substitute(shares.conclusion, share), rules.reciprocal_law(both_weights), *given)
    step = closed(following, restate(step.conclusion, specialise(supposing(shares.conclusion, step), share), exists))
    steps = generalise(k, supposing(at_least(k, start), supposing(claim(k), step)))

    always = restate(forall(k, implies(at_least(k, start), claim(k))), induction(k, start, claim(k)), base, steps)
    weights, mean, values = sums(high)
    adds_up = assume(equal(weights, ONE))
    has_members = by_arithmetic(at_least(high, start), adds_up, rules.range_empty("sum", _MEMBERS, w))
    whole = instantiate(instantiate(restate(claim(high), instantiate(always, high), has_members), y), ZERO)
    proof = restate(at_least(values, f_at(mean)), whole, adds_up)
    return supposing(both(convex.conclusion, signs.conclusion, adds_up.conclusion), proof)
