"""The fundamental theorem, and what a body or its primitive does towards the ends."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from verify.kernel import calculus, integration
from verify.kernel.arithmetic import ONE, ZERO, add, constant, exp, log, multiply, scale, subtract
from verify.kernel.binders import function
from verify.kernel.formulas import at_least, both, equal, greater
from verify.kernel.integrals import Domain
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove.terms.derived import restate
from verify.prove.terms.parts import unique
from verify.theories.integrals import converging
from verify.theories.integrals.evaluating import Found, as_a_combination, as_far_as_can_be, by_cases, methods
from verify.theories.integrals.primitives import plain_primitive, proposed_primitive, reduced
from verify.theories.integrals.shapes import HALF, as_a_product
from verify.theories.integrals.working import Work, applied, coefficients
from verify.theories.limits.terms import by_moving_part

Reached = tuple[Term, list[Theorem]]  # a value at an end, and the reasons for it


def _if_continuous(work: Work, domain: Domain, term: Term, side: int) -> Reached | None:
    proof = work.show(integration.continuous_at(domain, term, domain.ends[side]))
    return (domain.at_an_end(term, domain.ends[side]), [proof]) if proof else None


def _reached(work: Work, domain: Domain, body: Term, height: Term, side: int) -> Reached | None:
    if own := _if_continuous(work, domain, height, side):
        return own
    order = work.show(domain.runs(1, strictly=True))
    if not order or not (limit := work.limit(integration.nearing(domain, side)[0], height)):
        return None
    work.context.memo[converging.DIVERGES, domain.converges(body)] = bool(limit.way)
    return None if limit.way else (limit.value, [limit.theorem, order])


def _of_one_sign(work: Work, domain: Domain, body: Term, plainly: bool = True) -> Theorem | None:
    shows = work.inside(domain).plainly if plainly else work.inside(domain).show
    sign = shows(at_least(body)) or shows(at_least(ZERO, body))
    return sign and work.everywhere(domain, sign)


def by_a_primitive(work: Work, domain: Domain, body: Term, height: Term, finite: Theorem | None = None) -> Found | None:
    """`finite` says that it converges, if that is known."""
    point = domain.point
    slope = both(calculus.smooth_at(height, point), equal(calculus.derivative(height, point), body))
    first = _reached(work, domain, body, height, 0)
    if (
        not first
        or not (last := _reached(work, domain, body, height, 1))
        or not (fits := work.throughout(domain, slope))
    ):
        return None
    finite = finite or _of_one_sign(work, domain, body) or converging.as_continuous(work, domain, body)
    if not (finite := finite or _by_powers(work, domain, body) or _of_one_sign(work, domain, body, plainly=False)):
        return None
    law = integration.fundamental_theorem(domain.converges(body), function([point], height), first[0], last[0])
    value, known = subtract(last[0], first[0]), applied(law, fits, finite, *first[1], *last[1])
    return Found(value, restate(domain.converges(body), known), restate(equal(domain.integral(body), value), known))


def _in_each_order(work: Work, domain: Domain, body: Term, height: Term) -> Found | None:
    """A limit at an end is taken from one side, so the order of the ends matters."""
    if own := by_a_primitive(work, domain, body, height):
        return own
    is_open = work.plainly(domain.runs(1)) and not work.plainly(domain.runs(1, strictly=True))
    return by_cases(work, domain, body, domain.runs(1, strictly=True)) if is_open else None


@methods(20)
def _by_a_plain_primitive(work: Work, domain: Domain, body: Term) -> Found | None:
    """Between finite ends. The laws are quicker than a limit."""
    return _by_any_plain_primitive(work, domain, body) if domain.is_bounded else None


@methods(50)
def _by_any_plain_primitive(work: Work, domain: Domain, body: Term) -> Found | None:
    height = plain_primitive(body, domain.point) if domain.is_a_line else None
    return work.once((height, domain), lambda: _in_each_order(work, domain, body, height)) if height else None


@methods(55)
def _down_to_a_bell(work: Work, domain: Domain, body: Term) -> Found | None:
    """A power times a Gaussian leaves the integral of the Gaussian, which may have no value."""
    height, rest = (reduced(body, domain.point) if domain.is_a_line else None) or (ZERO, ZERO)
    if height is ZERO or rest is ZERO or not (part := by_a_primitive(work, domain, subtract(body, rest), height)):
        return None
    [(bell, factor)] = by_moving_part(rest, domain.point).items()
    other = as_far_as_can_be(work, domain, bell)
    return other and as_a_combination(work, domain, [(subtract(body, rest), ONE, part), (bell, factor, other)])


@methods(60)
def _by_a_proposed_primitive(work: Work, domain: Domain, body: Term) -> Found | None:
    if not domain.is_a_line or plain_primitive(body, domain.point):
        return None
    parts = by_moving_part(body, domain.point)
    is_a_bell = (
        len(parts) == 1
        and len(coefficients(as_a_product(next(iter(parts)), domain.point).exponent, domain.point) or ()) == 3
    )
    if is_a_bell or all(reduced(each, domain.point) for each in parts):
        return None  # what is left of a Gaussian has no primitive
    height = proposed_primitive(work.inside(domain), body, domain.point)
    return _in_each_order(work, domain, body, height) if height else None


def _likely_powers(domain: Domain, body: Term, side: int) -> Iterator[Term]:
    """Halfway between 1 and what the body's own power of the distance would allow."""
    end = domain.ends[side]
    bases, exponent, _ = as_a_product(next(iter(by_moving_part(body, domain.point))), domain.point)
    if end.is_finite:
        own = add(*[times for base, times in bases.items() if domain.at_an_end(base, end) is ZERO])
    else:
        degrees = {base: len(coefficients(base, domain.point) or [ZERO]) - 1 for base in bases}
        own = add(*[scale(times, degrees[base]) for base, times in bases.items()]) if exponent is ZERO else constant(-3)
    yield scale(subtract(ONE, own), HALF)
    yield from map(constant, (HALF, Fraction(3, 4)) if end.is_finite else (2, Fraction(5, 4)))


def _is_tame(work: Work, domain: Domain, body: Term, side: int) -> tuple[tuple[Term, Term], list[Theorem]] | None:
    if own := _if_continuous(work, domain, body, side):
        return (ZERO, ZERO), own[1]
    along, distance = integration.nearing(domain, side)
    for times in unique(_likely_powers(domain, body, side)):
        is_enough = work.show(greater(ONE, times) if along.end.is_finite else greater(times, ONE))
        limit = work.limit(along, multiply(body, exp(multiply(times, log(distance))))) if is_enough else None
        if is_enough and limit and not limit.way:
            return (times, limit.value), [is_enough, limit.theorem]
    return None


@converging.ways(65)
def _by_powers(work: Work, domain: Domain, body: Term) -> Theorem | None:
    if not domain.is_a_line or not (order := work.plainly(domain.runs(1))):
        return None
    continuous = work.throughout(domain, calculus.regular_at("continuous", body, [domain.point]))
    low = _is_tame(work, domain, body, 0) if continuous else None
    if not continuous or not low or not (high := _is_tame(work, domain, body, 1)):
        return None
    law = integration.power_test(domain.converges(body), low[0], high[0])
    return applied(law, order, continuous, *low[1], *high[1])
