"""Joins a lower and an upper bound on a function, at the point where they come nearest to each other.

From a tangent below and a parabola above, this gives the inequality that ties the gradients at two points together.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import permutations
from typing import NamedTuple

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, ZERO, add, multiply, reciprocal, scale, summands
from verify.kernel.binders import apply, forall, function, total
from verify.kernel.formulas import at_least, equal, indicator
from verify.kernel.terms import Range, Term, variable
from verify.kernel.theorem import Theorem, assume, discharge, generalise, instantiate, specialise
from verify.prove.facts.context import Context
from verify.prove.facts.forms import Universal
from verify.prove.facts.generic import by_arithmetic
from verify.prove.facts.search import fallible
from verify.prove.facts.signs import shows
from verify.prove.goals.guesses import VECTOR
from verify.prove.terms.derived import conjoin, restate
from verify.prove.terms.indexing import opened
from verify.prove.terms.parts import atoms, is_call, size
from verify.prove.terms.polynomials import linear_in, size_of

_RANGE = Range(*[variable(f"law'{name}", "int") for name in ("i", "low", "high")])
_SLOPE, _CURVATURE, _REST = variable("law'b", VECTOR), variable("law'a", "real"), variable("law'c", "real")


class Bound(NamedTuple):
    """A fact in which one variable stands only in a quadratic and, once, under a function."""

    fact: Universal
    point: Term
    call: Term


class Joined(NamedTuple):
    fact: Universal
    sources: tuple[Universal, ...]
    curvature: Term  # where this is positive, the fact is as strong as its sources at any points
    opens_upwards: Theorem


def joined_bounds(context: Context, facts: Sequence[Universal]) -> Iterator[Joined]:
    bounds = [bound for fact in facts for bound in _bounds(fact)]
    for lower, upper in permutations(bounds, 2):
        signs = [dict(summands(each.fact.body.args[0]))[each.call] for each in (lower, upper)]
        if lower.fact is not upper.fact and lower.call.args[0] is upper.call.args[0] and signs[0] > 0 > signs[1]:
            yield from filter(None, [_joined(context, lower, upper)])


def _bounds(fact: Universal) -> Iterator[Bound]:
    for point in fact.variables if fact.body.op == "ge" and not fact.guards else ():
        own = [atom for atom in atoms(fact.body) if point in atom.free and not _is_inner_product(atom, point)]
        if point.sort == VECTOR and len(own) == 1 and is_call(own[0]) and own[0] in fact.body.args[0].args:
            yield Bound(fact, point, own[0])


def _is_inner_product(atom: Term, point: Term) -> bool:
    if atom.op != "sum" or len(atom.bound) != 1:
        return False
    return all(each is apply(point, atom.bound) for each in atoms(atom.args[0]) if point in each.free)


@fallible
def _joined(context: Context, lower: Bound, upper: Bound) -> Joined | None:
    search, point = context.search, lower.point
    search.spend(200 * (size(lower.fact.body) + size(upper.fact.body)))
    renamed = {each: point if each is upper.point else search.fresh(each.sort) for each in upper.fact.variables}
    theorems = lower.fact.theorem, upper.fact.at(renamed)
    weights = [size_of(dict(summands(each.conclusion.args[0])).get(lower.call, 0)) for each in theorems]
    gap = rules.weighted_sum(list(zip(theorems, weights[::-1], strict=True)))
    sums = [atom for atom in atoms(gap.conclusion) if point in atom.free]
    if gap.conclusion.op != "ge" or len({atom.limits for atom in sums}) != 1:
        return None
    [each], _ = opened(sums[0], gap.conclusion.free)
    entry, rest = apply(point, [each.variable]), gap.conclusion.args[0]
    curvature, slope = ZERO, ZERO
    for atom in sums:
        parts, body = linear_in(rest, atom), opened(atom, gap.conclusion.free)[1][0]
        if parts is None:
            return None
        weight, rest = parts
        if body is multiply(entry, entry):
            curvature = weight
        elif other := linear_in(body, entry):
            slope = add(slope, multiply(weight, other[0]))
    if (has_entries := shows(context, at_least(each.high, each.low))) is None:
        return None
    search.spend(60 * size(slope) ** 2)
    values = {_SLOPE: function([each.variable], slope), _CURVATURE: curvature, _REST: rest}
    law = specialise(_least_value(), values | {_RANGE.low: each.low, _RANGE.high: each.high})
    least = at_least(scale(multiply(curvature, rest), 4), total([each], multiply(slope, slope)))
    theorem, sign = [restate(said, law, generalise(point, gap), has_entries) for said in (least, at_least(curvature))]
    variables = tuple(each for each in (*lower.fact.variables, *renamed.values()) if each in least.free)
    return Joined(Universal(variables, (), least, theorem), (lower.fact, upper.fact), curvature, sign)


@cache
def _least_value() -> Theorem:
    """If a|z|² + b·z + c is never negative, then a is not, and 4ac is at least |b|²."""
    point, index = variable("law'z", VECTOR), [_RANGE.variable]
    z, b = apply(point, index), apply(_SLOPE, index)
    always = assume(forall(point, at_least(add(total([_RANGE], multiply(z, add(multiply(_CURVATURE, z), b))), _REST))))
    has_entries, length = assume(at_least(_RANGE.high, _RANGE.low)), total([_RANGE], multiply(b, b))
    over_length, over_curvature = reciprocal(length), reciprocal(_CURVATURE)

    def along(vector: Term, *steps: Term) -> list[Theorem]:
        return [instantiate(always, function(index, multiply(step, vector))) for step in steps]

    far = add(ONE, multiply(_REST, _REST, over_curvature, over_curvature))
    both_ways = along(indicator(equal(_RANGE.variable, _RANGE.low)), far, scale(far, -1))
    even = rules.weighted_sum([(each, 1) for each in both_ways])
    sign = by_arithmetic(at_least(_CURVATURE), even, has_entries, rules.reciprocal_law(_CURVATURE))
    lowest = along(b, scale(over_curvature, Fraction(-1, 2)), scale(multiply(add(_REST, ONE), over_length), -1))
    squares = restate(at_least(length), rules.sum_sign([_RANGE], multiply(b, b), rules.square(b)))
    least = at_least(scale(multiply(_CURVATURE, _REST), 4), length)
    proof = by_arithmetic(least, *lowest, sign, squares, *map(rules.reciprocal_law, (_CURVATURE, length)))
    return discharge(always.conclusion, discharge(has_entries.conclusion, conjoin([sign, proof])))
