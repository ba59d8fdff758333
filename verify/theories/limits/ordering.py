"""What can be said of limits that have no closed form: what holds on the way to them, and how series compare."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from verify.kernel import rules
from verify.kernel.arithmetic import (
    ONE,
    ZERO,
    add,
    common_factors,
    exp,
    log,
    monomial_of,
    multiply,
    reciprocal,
    scale,
    subtract,
)
from verify.kernel.binders import substitute, total
from verify.kernel.formulas import at_least, both, compare, greater
from verify.kernel.terms import Range, Term
from verify.kernel.theorem import Theorem
from verify.prove.facts.generic import cited
from verify.prove.facts.search import fallible
from verify.prove.terms.derived import detach, split
from verify.prove.terms.parts import COMPARISONS, compared_numbers, is_closed, size, subterms, unique
from verify.theories.limits.finder import Finder
from verify.theories.limits.growth import degree, growth
from verify.theories.limits.nearby import SIDE_WORK, STATEMENTS, Limit, speaks_of
from verify.theories.limits.sizes import bounded_by
from verify.theories.limits.stating import bounds_of, comparisons, moving_calls
from verify.theories.limits.steps import PartialSum, series_in
from verify.theories.limits.summing import related
from verify.theories.limits.terms import by_moving_part
from verify.theories.limits.values import as_value, is_neared
from verify.theories.sums.summing import summed_sign

Bodies = dict[Term, Term]  # of each `lim`, in the finder's variable


@fallible
def _passed(at: Finder, number: Term, *here: Theorem, found: Limit | None = None) -> Theorem | None:
    """The number is not negative near the end, so its limit is not."""
    found = found or at.finite_limit(number)
    neared = found and is_neared(at.goal, at.prove, at.along)
    return at.passed(at.tidied(found), at.search.obvious(at_least(number), *here), neared) if found and neared else None


def facts_in_the_limit(at: Finder, bodies: Bodies) -> Iterator[Theorem | None]:
    """Each is taken part by part, since a limit that was found through the fact itself would say nothing new."""
    facts = unique(fact for body in bodies.values() for fact in comparisons(at, body))
    sources = {each.source for each in at.everything.universals if not speaks_of(each.body, ("lim", *STATEMENTS))}
    without = at.without([each for each in sources if each and each.bound[0].sort == "int"])
    for fact in sorted(facts, key=lambda each: size(each.conclusion)):
        for way in (1, -1) if fact.conclusion.op == "eq" else (1,):
            number = scale(fact.conclusion.args[0], way)
            if passed := _passed(at, number, fact, found=without.finite_limit(number)):
                without.learn(passed)  # a later fact may divide by the limit
                yield passed


def on_the_way(at: Finder, bodies: Bodies, statement: Term) -> Iterator[Theorem | None]:
    """The goal itself, with each limit's term in its place."""
    number = substitute(statement.args[0], bodies) if statement.op in COMPARISONS else ZERO
    if at.x in number.free and (here := at.show(compare(statement.op, number), work=5 * SIDE_WORK)):
        yield from (_passed(at, scale(number, way), here) for way in ((1, -1) if statement.op == "eq" else (1,)))


def between_series(at: Finder, bodies: Bodies) -> Iterator[Theorem | None]:
    wholes = [each for body in bodies.values() for each in series_in(at, body) if each.whole is body]
    done = set[frozenset[PartialSum]]()
    for pair in permutations(wholes, 2):
        step = None if frozenset(pair) in done else related(at, *pair)
        found = step and at.finite_limit(step[0])
        if step and found and (value := as_value(at, at.like(pair[0].whole, found, by=[step[1]]))):
            done.add(frozenset(pair))
            yield value[1]


def bounds_of_series(at: Finder, bodies: Bodies, statement: Term) -> Iterator[Theorem | None]:
    """Of each series, and of each sum of series that the goal compares or takes the size of."""
    sizes = [each.args[0] for each in subterms(statement) if each.op == "abs" and is_closed(each)]
    numbers = [substitute(each, bodies) for each in (*compared_numbers([statement]), *sizes)]
    joined = [each for number in numbers for each in series_in(at, number) if each.term.op == "add"]
    joined = [each for each in joined if len(by_moving_part(each.term, at.index)) > 1]
    for series in unique([*joined, *[each for body in bodies.values() for each in series_in(at, body)]]):
        for start in _starts(at, series, statement):
            yield from (_from(at, series, start, *each) for each in _termwise(at, series))
        if not moving_calls(series.term, at.index):
            yield _below_an_integral(at, series)


def _below_an_integral(at: Finder, series: PartialSum) -> Theorem | None:
    """For terms that fall as k^(-1 - s): after the first, they add up to no more than the integral of that."""
    i, low, _ = series.range
    own = growth(at, series.term_at(at.x))
    power = own and degree(at, own)
    if not (own and power) or power.way or not (positive := at.show(greater(s := scale(add(power.value, ONE), -1)))):
        return None
    law = cited("powers_fall_by_their_slope")(i, s)
    falls = [exp(scale(multiply(s, log(each)), -1)) for each in (subtract(i, ONE), i)]
    bound = multiply(at.tidied(own.lead).value, reciprocal(s), subtract(*falls))
    return _from(at, series, add(low, ONE), 1, bound, law, positive)


def _starts(at: Finder, series: PartialSum, statement: Term) -> list[Term]:
    """Its own, and the first index after each part of it that the goal has."""
    low = series.range.low
    sums = [each for each in subterms(statement) if each.op == "sum" and is_closed(each)]
    ends = [each.high for whole in sums for each in whole.ranges if each.low is low]
    is_strict = statement.op == "gt" or series.term_at(low) in subterms(statement)
    return unique([low, *[add(each, ONE) for each in (*ends, *[low] * is_strict)]])


def _termwise(at: Finder, series: PartialSum) -> list[tuple[int, Term]]:
    """Likely bounds on its term, each with its side."""
    body, found = series.term_at(at.x), [(-1, ZERO)]
    number, shared, rest = common_factors(body)
    plain = {atom: times for atom, times in shared.items() if not moving_calls(atom, at.x)}
    weight = scale(monomial_of(plain), number)
    unknown = multiply(rest, monomial_of({atom: times for atom, times in shared.items() if atom not in plain}))
    if moving_calls(unknown, at.x):
        found += [
            (each.way if number > 0 else -each.way, multiply(weight, each.value)) for each in bounds_of(at, unknown)
        ]
    if len(found) == 1 and body.op != "add" and (bound := bounded_by(at, body)):
        found += [(way, scale(bound[0], way)) for way in (1, -1)]
    found += [(1, ZERO)] if len(by_moving_part(body, at.x)) > 1 else []
    return unique((way, substitute(bound, {at.x: at.index})) for way, bound in found)


@fallible
def _from(at: Finder, series: PartialSum, start: Term, way: int, bound: Term, *reasons: Theorem) -> Theorem | None:
    i, low, high = series.range
    tail, gap = Range(i, start, high), scale(subtract(bound, series.term), way)
    fits = at.holds(both(at_least(start, low), at_least(add(high, ONE), start)))
    if not fits or not (sign := at.assuming(at_least(i, start)).show(at_least(gap), *reasons, work=2 * SIDE_WORK)):
        return None
    head = total([Range(i, low, subtract(start, ONE))], series.term)
    parted = detach(rules.range_split("sum", series.range, series.term, subtract(start, ONE)), fits)
    number = scale(subtract(add(head, total([tail], bound)), series.whole), way)
    return _passed(at, number, *split(summed_sign(at.context, [tail], gap, sign))[:1], parted)
