"""Rewrites integrals that have no value, so that those which are equal come to look alike."""

from __future__ import annotations

from collections.abc import Sequence

from verify.kernel import calculus
from verify.kernel.arithmetic import (
    ONE,
    ZERO,
    absolute,
    add,
    constant,
    reciprocal,
    scale,
    signed_content,
    subtract,
)
from verify.kernel.binders import substitute
from verify.kernel.formulas import both, equal, greater
from verify.kernel.integrals import CONVERGENCES, Domain, End, at
from verify.kernel.integration import continuous_at, nearing
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove.facts.search import fallible
from verify.prove.rewriting.simplify import simplified
from verify.prove.terms.derived import restate
from verify.prove.terms.parts import deep_atoms, is_call
from verify.prove.terms.polynomials import exact_quotient
from verify.theories.integrals.changing import Changed, changed, stretched
from verify.theories.integrals.converging import converges
from verify.theories.integrals.cutting import from_an_end, of_nothing, reversal
from verify.theories.integrals.fundamental import by_a_primitive
from verify.theories.integrals.shapes import HALF, as_a_product, plain_root, quotient, solutions
from verify.theories.integrals.working import Work, coefficients

Rewritten = tuple[Term, Sequence[Theorem]]  # what an integral equals; that equation first, then what converges


def _after(work: Work, domain: Domain, body: Term, change: Changed | None) -> Rewritten | None:
    finite = change and (converges(work, domain, body) or converges(work, change.domain, change.body))
    if not change or not finite:
        return None
    value = change.domain.integral(change.body)
    said = equal(domain.integral(body), value), change.domain.converges(change.body)
    return value, [restate(each, change.theorem, finite) for each in said]


def argument_of(body: Term, point: Term) -> Term | None:
    """Of the first unknown function, unless that is also given the point itself."""
    calls = [each for each in deep_atoms(body) if is_call(each) and len(each.args) == 2 and point in each.free]
    calls = [each for each in calls if each.args[1].sort == "real"]
    inner = {part for each in calls for part in deep_atoms(each.args[1])}
    outer = [each for each in calls if each not in inner]
    head = min((each.args[0] for each in outer), key=lambda each: each.name, default=None)
    arguments = [each.args[1] for each in outer if each.args[0] is head]
    return arguments[0] if arguments and point not in arguments else None


@fallible
def by_the_chain_rule(work: Work, domain: Domain, body: Term, inner: Term) -> Rewritten | None:
    """The inner term need not be monotone, but the outer one must be continuous."""
    point, name = domain.point, work.search.fresh("real")
    rise = calculus.derivative(inner, point)
    outer = exact_quotient(body, rise) or (quotient(body, rise) if point not in rise.free else None)
    if not domain.is_bounded or not outer or point in (outer := substitute(outer, {inner: name})).free:
        return None
    start = at(domain.at_an_end(inner, domain.ends[0]))
    height = Domain(name, (*start, *at(inner))).integral(outer)
    own = by_a_primitive(work, domain, body, height)
    nothing = of_nothing(work, Domain(name, (*start, *start)), outer) if own else None
    return (own.value, [own.theorem, nothing.theorem]) if own and nothing else None


def _image(work: Work, domain: Domain, inner: Term, side: int) -> End | None:
    if work.show(continuous_at(domain, inner, domain.ends[side])):
        return at(simplified(work.context, domain.at_an_end(inner, domain.ends[side])))
    limit = work.limit(nearing(domain, side)[0], inner)
    return limit and limit.target


def _as_monotone(work: Work, domain: Domain, body: Term, inner: Term) -> Changed | None:
    point, name = domain.point, work.search.fresh("real")
    rise = calculus.derivative(inner, point)
    way = next((way for way in (1, -1) if work.inside(domain).show(greater(scale(rise, way)))), 0)
    if way and (line := coefficients(inner, point)) and len(line) == 2:
        return stretched(work, domain, body, scale(quotient(*line), -1), reciprocal(line[1]), way)
    ends = [end for side in (0, 1) if way and (end := _image(work, domain, inner, side))]
    for old in solutions(inner, point, name) if len(ends) == 2 else ():
        new = domain.between(*ends[::way])
        if change := changed(work, domain, body, new, substitute(old, {name: point}), inner, way):
            return change
    return None


@fallible
def in_the_inner_variable(work: Work, domain: Domain, body: Term, _: Sequence[End]) -> Rewritten | None:
    """The argument of an unknown function becomes the point, and a Gaussian becomes the standard one."""
    if inner := argument_of(body, domain.point):
        own = by_the_chain_rule(work, domain, body, inner)
        return own or _after(work, domain, body, _as_monotone(work, domain, body, inner))
    bases, exponent, others = as_a_product(body, domain.point)
    curve = coefficients(exponent, domain.point)
    if bases or others is not ONE or not curve or len(curve) != 3 or curve[1:] == [ZERO, constant(-HALF)]:
        return None
    spread = simplified(work.context, reciprocal(plain_root(scale(curve[2], -2))))
    centre = simplified(work.context, scale(quotient(curve[1], curve[2]), -HALF))
    spread = spread if work.plainly(greater(spread)) else absolute(spread)
    return _after(work, domain, body, stretched(work, domain, body, centre, spread))


def _looks_negative(end: End) -> bool:
    number = end.value if end.is_finite else end.way
    return number is not ZERO and signed_content(number)[0] < 0


@fallible
def from_zero(work: Work, domain: Domain, body: Term, _: Sequence[End]) -> Rewritten | None:
    """As integrals from 0 to ends that look positive. An even or odd body then shows what it is."""
    if not any(map(_looks_negative, domain.ends)):
        return None
    value, reasons = ZERO, [from_an_end(domain, body, at(ZERO))]
    for end, sign in zip(domain.ends, (-1, 1), strict=True):
        part = domain.between(at(ZERO), end)
        if _looks_negative(end):
            left = domain.between(end, at(ZERO))
            mirrored = _after(work, left, body, stretched(work, left, body, ZERO, constant(-1), -1))
            if mirrored is None:
                return None
            value = subtract(value, scale(mirrored[0], sign))
            reasons += [*mirrored[1], *reversal(work, part, body)]
        else:
            value = subtract(value, scale(part.integral(body), -sign))
    finite = [each for each in reasons if each.conclusion.op in CONVERGENCES]
    return value, [work.follows(equal(domain.integral(body), value), reasons), *finite]


@fallible
def at_the_other_ends(work: Work, domain: Domain, body: Term, ends: Sequence[End]) -> Rewritten | None:
    """Cut where another integral ends, so that bodies can be compared piece by piece."""
    for end in [each for each in ends if each not in domain.ends]:
        first, second = domain.between(domain.ends[0], end), domain.between(end, domain.ends[1])
        if work.plainly(both(first.runs(1), second.runs(1))):
            parts = [
                at_the_other_ends(work, each, body, [e for e in ends if e not in (end, *domain.ends)])
                for each in (first, second)
            ]
            value = add(
                *[own[0] if own else each.integral(body) for own, each in zip(parts, (first, second), strict=True)]
            )
            reasons = [
                from_an_end(domain, body, end),
                *reversal(work, first, body),
                *[own[1][0] for own in parts if own],
            ]
            return value, [work.follows(equal(domain.integral(body), value), reasons)]
    return None
