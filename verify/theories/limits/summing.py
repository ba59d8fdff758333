"""Sums a series: its terms are the steps of another term, which may hold the partial sums of a series that is known."""

from __future__ import annotations

from itertools import product

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, ZERO, add, constant, exp, factors, multiply, power, reciprocal, subtract
from verify.kernel.binders import built, substitute, total
from verify.kernel.formulas import at_least, both, equal
from verify.kernel.limits import INFINITY
from verify.kernel.terms import Range, Term
from verify.kernel.theorem import Theorem
from verify.prove.facts.context import Context
from verify.prove.facts.generic import cited
from verify.prove.facts.matching import solve
from verify.prove.facts.search import fallible
from verify.prove.rewriting.simplify import simplified
from verify.prove.rewriting.steps import replaced
from verify.prove.terms.derived import TRUTH, Step, detach, parts_of, restate
from verify.prove.terms.indexing import index_places, openings
from verify.prove.terms.parts import atoms, is_entry, monomials, unique
from verify.prove.terms.polynomials import multiple_of
from verify.theories.limits.antidifferences import antidifferences, fixed_ratio
from verify.theories.limits.finder import Finder, from_facts, settlings
from verify.theories.limits.known import tendings
from verify.theories.limits.nearby import SIDE_WORK, Limit, opened
from verify.theories.limits.stating import moving_calls
from verify.theories.limits.steps import PartialSum, partial_sums, series_in, step_of
from verify.theories.limits.terms import by_moving_part, exponent_of, shifted
from verify.theories.sums.summing import summed_zero
from verify.theories.sums.telescoping import telescoped

STEPS_FOR_SYMPY = 8_000
MOST_SKIPPED = 2  # terms at the start, where a closed form may divide by 0


def standard_series(name: str, argument: Term, each: Range) -> PartialSum:
    i = each.variable
    if name == "exp":
        return PartialSum(each._replace(low=ZERO), multiply(power(argument, i), reciprocal(built("factorial", [i]))))
    top = power(argument, i) if name == "log" else reciprocal(i)
    return PartialSum(each._replace(low=ONE), multiply(top, reciprocal(i)))


def known_series(at: Finder, term: Term) -> list[PartialSum]:
    """Those that the facts say to converge."""
    facts = [each.conclusion for each in tendings(at, term) if each.conclusion.bound[0].sort == "int"]
    return unique(each for fact in facts for each in series_in(at, opened(fact, at.x)[1]))


def summed(at: Finder, series: PartialSum, closed: Term, rest: Term = ZERO, start: Term | None = None) -> Step | None:
    """From `start` on, each term is a step of `closed`, plus `rest`."""
    (i, low, high), start = series.range, start or series.range.low
    tail, inner = Range(i, start, high), at.assuming(at_least(i, start))
    step = step_of(inner, closed, i)
    same = step and _identity(inner, subtract(series.term, add(step[0], rest)))
    fits = same and at.holds(both(at_least(start, low), at_least(add(high, ONE), start)))
    if not (step and same and fits):
        return None
    gap = subtract(series.term, add(subtract(shifted(closed, i, 1), closed), rest))
    ends = [substitute(closed, {i: end}) for end in (add(high, ONE), start)]
    value = add(total([Range(i, low, subtract(start, ONE))], series.term), subtract(*ends), total([tail], rest))
    termwise = summed_zero(at.context, [tail], gap, at.search.obvious(equal(gap), same, step[1]))
    split = rules.range_split("sum", series.range, series.term, subtract(start, ONE))
    reasons = termwise, detach(split, fits), detach(telescoped(tail, closed), fits)
    return value, at.search.obvious(equal(series.whole, value), *reasons)


def _identity(at: Finder, gap: Term) -> Theorem | None:
    """That it is 0, once the powers of each base are written with the lowest."""
    powers, steps = [each for each in atoms(gap) if each.op == "power"], dict[Term, Step]()
    for own in powers:
        for base, exponent in [each.args for each in powers if each.args[0] is own.args[0] and each is not own]:
            more = subtract(own.args[1], exponent)
            is_lower = at.show(both(at_least(exponent), at_least(more)), work=0)
            if is_lower and own not in steps:
                value = multiply(power(base, exponent), power(base, more))
                steps[own] = value, restate(equal(own, value), rules.power_sum(base, exponent, more), is_lower)
    value, same = replaced(gap, steps) or (gap, TRUTH)
    vanishes = at.show(equal(value), work=4 * SIDE_WORK)
    return vanishes and at.search.obvious(equal(gap), vanishes, same)


@settlings(5)
def _in_closed_form(at: Finder, term: Term) -> Step | None:
    wholes = series_in(at, term) if at.x.sort == "int" and term.height else []
    for series in unique([*wholes, *[each for own in partial_sums(term, at.x) for each in series_in(at, own.whole)]]):
        if step := at.remembered(_closed_form, series):
            if series not in wholes:
                return replaced(term, {series.whole: step})
            return add(subtract(term, series.whole), step[0]), step[1]
    return None


@from_facts(20)
def _by_summing(at: Finder, term: Term) -> Limit | None:
    """Before its parts, which may each converge to something that has no name."""
    step = at.settled(term) if term.height and series_in(at, term) else None
    found = step and at.limit(step[0])
    return step and found and at.like(term, found, by=[step[1]])


@from_facts(25)
def _entry_by_entry(at: Finder, term: Term) -> Limit | None:
    """A series of inner products with a fixed vector is the inner product with the series."""
    calls = [(each, times) for each, times in factors(term.args[0]) if is_entry(each)] if term.op == "sum" else []
    for [each], body in openings(term, at.context.variables | {at.x}, 1) if len(term.bound) == 2 else ():
        is_linear = len(calls) == 2 and all(times == 1 for _, times in calls) and body.op == "times"
        if is_linear and at.x not in each.high.free and at.x in body.free:
            return at.of_members("sum", [each], [body])
    return None


def _closed_form(at: Finder, series: PartialSum) -> Step | None:
    i, low, _ = series.range
    context = at.assuming(at_least(i, low)).fixed
    body = simplified(context, series.term)
    closed, rest = _cancelling(context, body, i)
    if closed is not ZERO:
        return summed(at, series, closed, rest)
    if body is not series.term and moving_calls(body, i) < moving_calls(series.term, i):
        return summed(at, series, ZERO, body)
    if not moving_calls(body, i):
        return next(filter(None, (_by_antidifferences(at, series, each) for each in unique([series.term, body]))), None)
    known = known_series(at, series.whole)
    parts = [own for each in partial_sums(series.whole, at.x) for own in series_in(at, each.whole)]
    is_known = any((each.term, each.range.low) == (own.term, low) for each in known for own in (series, *parts))
    return None if is_known else next(filter(None, (related(at, series, each) for each in known)), None)


def _cancelling(context: Context, body: Term, i: Term) -> tuple[Term, Term]:
    """Takes out each part that cancels against its own shift."""
    closed = ZERO
    for part, distance in product(list(by_moving_part(body, i)), (1, 2)):
        own = multiply(part, by_moving_part(body, i).get(part, ZERO))
        rest = add(subtract(body, own), simplified(context, shifted(own, i, distance)))
        if part is not ONE and len(monomials(rest)) < len(monomials(body)) - len(monomials(own)):
            body, closed = rest, subtract(closed, add(*[shifted(own, i, each) for each in range(distance)]))
    return closed, body


def _by_antidifferences(at: Finder, series: PartialSum, body: Term) -> Step | None:
    i, low, _ = series.range
    at.search.spend(STEPS_FOR_SYMPY)
    parts = antidifferences(body, i)
    if not parts:
        return None
    closed = add(*[each.closed for each in parts])
    for each in [each for each in parts if each.weight is not ZERO]:
        before = add(i, constant(each.shift - 1))
        known = standard_series(each.standard, each.argument, Range(at.search.fresh("int"), ZERO, before))
        if known.whole is substitute(series.whole, {at.x: before}):
            return None
        closed = add(closed, multiply(each.weight, known.whole))
    starts = (add(low, constant(skipped)) for skipped in range(MOST_SKIPPED))
    return next(filter(None, (summed(at, series, closed, start=start) for start in starts)), None)


@fallible
def related(at: Finder, series: PartialSum, known: PartialSum) -> Step | None:
    """In terms of the other, if its terms are a multiple of those at a shifted index."""
    (i, low, _), first = series.range, known.range.low
    if moving_calls(series.term, i) != moving_calls(known.term, i):
        return None
    for shift in _shifts(series, known):
        at.search.spend(STEPS_FOR_SYMPY // 4)
        if (weight := fixed_ratio(series.term, known.term_at(add(i, shift)), i)) is None:
            continue
        j, aligned = at.search.fresh("int"), subtract(first, shift)
        closed = multiply(weight, total([Range(j, first, add(i, subtract(shift, ONE)))], known.term_at(j)))
        if step := summed(at, series, closed, start=low if at.show(at_least(low, aligned)) else aligned):
            return step
    return None


def _shifts(series: PartialSum, known: PartialSum) -> list[Term]:
    i = series.range.variable
    own, others = [[place for place in index_places(each.term) if i in place.free] for each in (series, known)]
    gaps = [subtract(one, other) for one in own for other in others] or [
        ZERO,
        subtract(known.range.low, series.range.low),
    ]
    return unique(each for each in gaps if i not in each.free)


@from_facts(15)
def _of_a_standard_series(at: Finder, term: Term) -> Limit | None:
    """By a law for its remainder."""
    for series in series_in(at, term) if term.op == "sum" and at.along.end == INFINITY else ():
        i, _, high = series.range
        bases = [each.args[0] for each in atoms(series.term) if each.op == "power"]
        argument = bases[0] if bases else exp(multiple_of(exponent_of(series.term), i))
        for name, arguments in (("exp", [argument]), ("log", [argument]), ("squares", [])):
            if standard_series(name, argument, series.range).whole is term:
                return _by_remainder(at, term, cited(f"remainder_of_{name}")(*arguments, high))
    return None


def _by_remainder(at: Finder, term: Term, law: Theorem) -> Limit | None:
    """The law puts the term between two others."""
    if law.conclusion.op != "implies" or (conditions := at.holds(law.conclusion.args[0])) is None:
        return None
    sides = parts_of([detach(law, conditions)])
    found = [at.finite_limit(solve(each.conclusion.args[0], term) or term) for each in sides]
    limits = [at.tidied(each) for each in found if each]
    return at.like(term, *limits, by=sides) if len(limits) == len(sides) else None
