"""Any vector is a combination of given ones, plus a rest that is orthogonal to them all."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import cache

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, ZERO, add, multiply, reciprocal, scale, subtract, summands
from verify.kernel.binders import apply, exists, for_each, forall, function, substitute, total
from verify.kernel.formulas import TRUE, at_least, choose, equal, implies, negate, within
from verify.kernel.terms import Range, Term, variable
from verify.kernel.theorem import Theorem, assume, congruence, generalise, induction, instantiate, rewrite, specialise
from verify.prove import extensions
from verify.prove.facts import generic
from verify.prove.facts.search import Search
from verify.prove.facts.throughout import at_indices, throughout
from verify.prove.goals.goal import Goal, Prove
from verify.prove.goals.guesses import VECTOR
from verify.prove.goals.witnesses import conditions_on
from verify.prove.terms.derived import TRUTH, body_at, cut, detach, exhibit, restate, supposing
from verify.prove.terms.indexing import entrywise, openings
from verify.prove.terms.polynomials import divide, part_with
from verify.theories.matrices.minors import minor_of_two

_MEMBERS, _COORDINATES = [
    Range(*[variable(f"law'{name}{which}", "int") for name in ("i", "low", "high")]) for which in range(2)
]
_FAMILY, _VECTOR = variable("law'x", (("int", "int"), "real")), variable("law'w", VECTOR)


@extensions.for_existence(15)
def by_orthogonal_split(goal: Goal, prove: Prove) -> Theorem | None:
    search = goal.search
    unknown = search.name_for("fact", negate(goal.statement))
    for condition in conditions_on(search, goal.statement, unknown) if unknown.sort == VECTOR else ():
        for law in _splits(condition, unknown):
            search.trying("an orthogonal split")
            search.spend(5000)
            weights = search.witness_name(negate(law.conclusion))
            orthogonal = detach(search.witness(negate(law.conclusion)), law)
            if proof := prove(goal.assuming(orthogonal.conclusion).part(body_at(goal.statement, weights))):
                return exhibit(goal.statement, weights, cut(orthogonal, proof))
    return None


def _splits(condition: Term, unknown: Term) -> Iterator[Theorem]:
    """Where the condition says that each member of a family is orthogonal to a vector less a combination of them."""
    found = entrywise(condition, condition.free)
    if found is None or len(found[0]) != 1:
        return
    [members], number = found
    own = [part for part in summands(number) if unknown in part[0].free]
    for (coordinates,), body in openings(own[0][0], number.free, 1) if len(own) == 1 and own[0][0].op == "sum" else ():
        member, vector = part_with(body, [members.variable]), ZERO
        for monomial, weight in [part for part in summands(number) if unknown not in part[0].free]:
            moving = part_with(monomial, [members.variable])
            for (each,), inner in openings(moving, number.free, 1) if moving.op == "sum" else ():
                if each == coordinates and (entry := divide(inner, member)) and members.variable not in entry.free:
                    vector = add(
                        vector, scale(multiply(entry, divide(monomial, moving) or ONE), -Fraction(weight) / own[0][1])
                    )
                    break
        if vector is not ZERO and unknown not in member.free:
            values = {_FAMILY: function([members.variable, coordinates.variable], member)}
            values |= {_VECTOR: function([coordinates.variable], vector)}
            for general, given in ((_MEMBERS, members), (_COORDINATES, coordinates)):
                values |= {general.low: given.low, general.high: given.high}
            yield specialise(_law(), values)


@generic.law
def _projection_exists(inner: Term, length: Term, other: Term) -> Theorem:
    bounded = at_least(multiply(length, other), multiply(inner, inner))
    statement = implies(bounded, equal(multiply(inner, reciprocal(length), length), inner))
    return generic.by_arithmetic(statement, rules.reciprocal_law(length))


@cache
def _law() -> Theorem:
    """By Gram and Schmidt: split the vector and the next member, and take the one rest's part along the other."""
    (j, low, high), i, search = _MEMBERS, _COORDINATES.variable, Search()
    k, end, c, unknown = (
        variable("law'k", "int"),
        variable("law'm", "int"),
        variable("law'c", "real"),
        variable("law'a", VECTOR),
    )
    following, w = add(end, ONE), apply(_VECTOR, [i])

    def member(index: Term) -> Term:
        return apply(_FAMILY, [index, i])

    def inner(u: Term, v: Term) -> Term:
        return total([_COORDINATES], multiply(u, v))

    def rest(vector: Term, weight: Term, last: Term) -> Term:
        return subtract(vector, total([Range(j, low, last)], multiply(weight, member(j))))

    def splits(vector: Term, last: Term) -> Term:
        orthogonal = equal(inner(member(k), rest(vector, apply(unknown, [j]), last)))
        return exists(unknown, TRUE, for_each([Range(k, low, last)], orthogonal))

    def claim(last: Term) -> Term:
        return forall(_VECTOR, splits(w, last))

    def without_members(last: Term, is_empty: Theorem) -> Theorem:
        said = equal(inner(member(k), rest(w, ZERO, last)))
        each = generic.by_arithmetic(said, is_empty, assume(within([Range(k, low, last)])), budget=generic.LINEAR)
        return throughout([Range(k, low, last)], each)

    before, start = Range(k, low, end), subtract(low, ONE)
    weights, rests, orthogonal = [], [], []
    for vector in (w, member(following)):
        known = instantiate(assume(claim(end)), function([i], vector))
        weights.append(apply(search.witness_name(negate(known.conclusion)), [j]))
        rests.append(rest(vector, weights[-1], end))
        always = detach(search.witness(negate(known.conclusion)), known)
        orthogonal.append(at_indices(always, [before], equal(inner(member(k), rests[-1]))))
    r, s = rests
    along = assume(equal(multiply(c, inner(s, s)), inner(s, r)))
    old = subtract(weights[0], multiply(c, weights[1]))
    new = choose(equal(j, following), c, old)
    left = inner(member(k), subtract(r, multiply(c, s)))
    at_old = generic.by_arithmetic(equal(left), *orthogonal)
    weighted = multiply(substitute(weights[1], {j: k}), left)
    in_span = congruence("sum", [before], [weighted], [ZERO], rules.times_zero(at_old, substitute(weights[1], {j: k})))
    at_new = generic.by_arithmetic(equal(substitute(left, {k: following})), in_span, along, budget=generic.LINEAR)
    wanted, has_started = equal(inner(member(k), rest(w, new, following))), assume(at_least(end, start))
    reasons = [
        supposing(within([before]), at_old),
        supposing(equal(k, following), rewrite(left, {k: (following, assume(equal(k, following)))})),
        assume(within([before._replace(high=following)])),
    ]
    at_any = generic.by_arithmetic(equal(left), *reasons, at_new, budget=generic.LINEAR)
    last = rules.range_split("sum", Range(j, low, following), multiply(old, inner(member(k), member(j))), end)
    each = generic.by_arithmetic(wanted, at_any, last, has_started)
    step = exhibit(splits(w, following), function([j], new), throughout([before._replace(high=following)], each))
    share = {c: multiply(inner(s, r), reciprocal(inner(s, s)))}
    possible = _projection_exists(inner(s, r), inner(s, s), inner(r, r)), minor_of_two([_COORDINATES], ONE, s, r)
    step = restate(step.conclusion, specialise(supposing(along.conclusion, step), share), *possible)
    step = supposing(claim(end), generalise(_VECTOR, search.release(step)))
    steps = generalise(end, supposing(has_started.conclusion, step))
    base = generalise(_VECTOR, without_members(start, TRUTH))
    always = restate(
        forall(end, implies(at_least(end, start), claim(end))), induction(end, start, claim(end)), base, steps
    )
    is_long = at_least(high, start)
    long = instantiate(restate(claim(high), instantiate(always, high), assume(is_long)), _VECTOR)
    short = exhibit(splits(w, high), function([j], ZERO), without_members(high, assume(negate(is_long))))
    return restate(splits(w, high), supposing(is_long, long), supposing(negate(is_long), short))
