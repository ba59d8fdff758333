"""The rules of integration. Each is about the body and the domain of `whole`, the statement that an integral converges.

A further body comes as a function of the point.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from verify.kernel import calculus
from verify.kernel.arithmetic import ONE, absolute, add, exp, log, multiply, scale, subtract
from verify.kernel.binders import apart, apply, for_each, forall, substitute, total
from verify.kernel.formulas import FALSE, at_least, both, either, equal, greater, implies
from verify.kernel.integrals import FAR_LEFT, FAR_RIGHT, Domain, End, checked, opened
from verify.kernel.limits import Approach, finite, tends
from verify.kernel.terms import Range, Rejected, Term, free_in, fresh
from verify.kernel.theorem import Theorem, _derive


def _opened(whole: Term, *others: Term) -> tuple[Domain, Term]:
    return opened(whole, free_in(others))


def integrands_agree(whole: Term, other: Term) -> Theorem:
    own, body = _opened(whole, other)
    second = apply(other, [own.point])
    same = both(equal(own.integral(body), own.integral(second)), equal(own.converges(body), own.converges(second)))
    return _derive(("integrands_agree", whole, other), implies(own.everywhere(equal(body, second)), same))


def integral_sign(whole: Term, strictly: bool) -> Theorem:
    own, body = _opened(whole)
    above = greater if strictly else at_least
    signs = [implies(own.runs(way, strictly), above(scale(own.integral(body), way))) for way in (1, -1)]
    law = implies(both(own.converges(body), own.everywhere(above(body))), both(*signs))
    return _derive(("integral_sign", whole, strictly), law)


def combination_converges(whole: Term, parts: Sequence[tuple[Term, Term]]) -> Theorem:
    """Of bodies, each with a factor. Only the domain of `whole` counts."""
    parts = tuple(parts)
    own, _ = _opened(whole, *[each for part in parts for each in part])
    bodies = [apply(body, [own.point]) for body, _ in parts]
    combined = add(*[multiply(body, factor) for body, (_, factor) in zip(bodies, parts, strict=True)])
    law = implies(both(*map(own.converges, bodies)), own.converges(combined))
    return _derive(("combination_converges", whole, parts), law)


def sum_converges(whole: Term, ranges: Sequence[Range]) -> Theorem:
    """The body is summed over indices that are free in it."""
    ranges = tuple(ranges)
    own, body = _opened(whole, *[part for each in ranges for part in each])
    own_ranges, [body] = apart(ranges, [body], free_in([*own.where, *[end for each in ranges for end in each[1:]]]))
    law = implies(for_each(own_ranges, own.converges(body)), own.converges(total(own_ranges, body)))
    return _derive(("sum_converges", whole, ranges), law)


def integral_dominated(whole: Term, larger: Term) -> Theorem:
    """By the body of another statement of convergence, whose domain holds this one."""
    (own, body), (wide, bound) = _opened(whole, larger), _opened(larger, whole)
    if own.point is not wide.point or not (own.is_a_line or own.where == wide.where):
        raise Rejected("the two are not over one space")
    is_below = own.everywhere(both(wide.inside(), at_least(absolute(bound), absolute(body))))
    return _derive(
        ("integral_dominated", whole, larger), implies(both(wide.converges(bound), is_below), own.converges(body))
    )


def integral_from(whole: Term, way: Term, value: Term) -> Theorem:
    """An integral is the difference of those from any third end to its own two."""
    own, body = _opened(whole, way, value)
    low, high = [own.between(End(way, value), end) for end in own.ends]
    law = both(
        equal(own.integral(body), subtract(high.integral(body), low.integral(body))),
        implies(both(low.converges(body), high.converges(body)), own.converges(body)),
    )
    return _derive(("integral_from", whole, way, value), law)


def fubini(outer: Term, inner: Term, point: Term) -> Theorem:
    """The body of `inner` speaks of `point`, which runs over the domain of `outer`. Tonelli's test is the condition."""
    second, body = _opened(inner, outer, point)
    first, _ = _opened(outer, inner, point, second.point)
    if point.op != "variable" or point.sort != first.point.sort or point in free_in(second.where):
        raise Rejected("the inner domain moves with the outer point, or that is no variable of its sort")
    body = substitute(body, {point: first.point})
    is_finite = both(first.everywhere(second.converges(body)), first.converges(second.integral(absolute(body))))
    swapped = both(
        equal(first.integral(second.integral(body)), second.integral(first.integral(body))),
        first.converges(second.integral(body)),
        second.converges(first.integral(body)),
    )
    return _derive(("fubini", outer, inner, point), implies(is_finite, swapped))


def almost_follows(wanted: Term, known: Sequence[Term]) -> Theorem:
    """Each says that something holds almost everywhere, in one space."""
    known = tuple(known)
    if any(each.op != "almost_everywhere" for each in (wanted, *known)):
        raise Rejected("not a statement about almost all points")
    if any((each.bound[0].sort, each.args[1]) != (wanted.bound[0].sort, wanted.args[1]) for each in known):
        raise Rejected("they are not over one space")
    [point] = fresh([wanted.bound[0].sort], free_in([wanted, *known]))
    goal, *given = [substitute(each.args[0], {each.bound[0]: point}) for each in (wanted, *known)]
    law = implies(both(*known, forall(point, implies(both(*given), goal))), wanted)
    return _derive(("almost_follows", wanted, known), law)


def in_any_order(wholes: Sequence[tuple[Term, Term]], parts: Sequence[tuple[Term, Term, Sequence[int]]]) -> Theorem:
    """Fubini's theorem for several whole spaces, each a point with a statement of convergence that gives its domain.

    Each part is a body, a constant factor, and an order of the spaces in which the body passes Tonelli's test. With
    no order, its integrals converge as they stand. Either way an inner one may diverge on a null set.
    """
    wholes, parts = tuple(wholes), tuple((body, factor, tuple(order)) for body, factor, order in parts)
    domains = [checked(point, _opened(whole)[0].where) for point, whole in wholes]
    points = {each.point for each in domains}
    fixed = free_in([*[end for each in domains for end in each.where], *[factor for _, factor, _ in parts]])
    if not domains or len(points) != len(domains) or points & fixed:
        raise Rejected("the points are not distinct, or a domain or a factor moves with one")
    if any(each.is_a_line and each.ends != (FAR_LEFT, FAR_RIGHT) for each in domains):
        raise Rejected("a domain is not a whole space")
    if any(sorted(order) != list(range(len(domains))) for _, _, order in parts if order):
        raise Rejected("an order does not list each space once")

    def iterated(order: Sequence[Domain], body: Term) -> Term:
        return order[0].integral(iterated(order[1:], body)) if order else body

    def test(order: Sequence[Domain], body: Term, inside: Term) -> Term:
        first, *later = order
        if not later:
            return first.converges(body)
        return both(first.almost_everywhere(test(later, body, inside)), first.converges(iterated(later, inside)))

    ordered = [([domains[place] for place in order], body) for body, _, order in parts]
    whole = add(*[multiply(body, factor) for body, factor, _ in parts])
    is_positive = reduce(lambda inner, each: each.everywhere(inner), reversed(domains), at_least(whole))
    law = both(
        *[equal(iterated(domains, body), iterated(order, body)) for order, body in ordered if order],
        domains[0].converges(iterated(domains[1:], whole)),
        implies(is_positive, at_least(iterated(domains, whole))),
    )
    tests = [test(order, body, absolute(body)) if order else test(domains, body, body) for order, body in ordered]
    return _derive(("in_any_order", wholes, parts), implies(both(*tests), law))


def no_slope(number: Term, moving: Term) -> Theorem:
    """Of a number that is 0 at all values of a real variable. Only the axiom takes this through an integral."""
    if moving.op != "variable" or moving.sort != "real":
        raise Rejected("not a real variable")
    conditions = both(forall(moving, equal(number)), calculus.smooth_at(number, moving, calculus.INTERCHANGE))
    return _derive(("no_slope", number, moving), implies(conditions, equal(calculus.derivative(number, moving))))


def continuous_converges(whole: Term) -> Theorem:
    own, body = _opened(whole)
    if not own.is_bounded:
        raise Rejected("the interval is not bounded")
    is_continuous = own.everywhere(calculus.regular_at("continuous", body, [own.point]), strictly=False)
    return _derive(("continuous_converges", whole), implies(is_continuous, own.converges(body)))


def nearing(own: Domain, side: int) -> tuple[Approach, Term]:
    """The way to the lower (0) or upper (1) end from inside, and the distance from it, or from 0 if it is infinite."""
    end = own.ends[side]
    if not end.is_finite:
        return Approach(own.point, end), multiply(end.way, own.point)
    distance = scale(subtract(own.point, end.value), (1, -1)[side])
    return Approach(own.point, end, greater(distance)), distance


def continuous_at(own: Domain, body: Term, end: End) -> Term:
    return own.at_an_end(calculus.regular_at("continuous", body, [own.point]), end) if end.is_finite else FALSE


def fundamental_theorem(whole: Term, primitive: Term, first: Term, last: Term) -> Theorem:
    """The primitive has these values at the ends, or these limits. A slope of one sign converges by itself."""
    own, body = _opened(whole, primitive, first, last)
    height = apply(primitive, [own.point])

    def reaches(side: int, value: Term) -> Term:
        end = own.ends[side]
        there = both(continuous_at(own, height, end), equal(own.at_an_end(height, end), value))
        return either(there, both(own.runs(1, strictly=True), tends(nearing(own, side)[0], height, finite(value))))

    is_primitive = both(calculus.smooth_at(height, own.point), equal(calculus.derivative(height, own.point), body))
    conditions = both(
        own.everywhere(is_primitive),
        reaches(0, first),
        reaches(1, last),
        either(own.converges(body), *[own.everywhere(at_least(scale(body, way))) for way in (1, -1)]),
    )
    law = implies(conditions, both(own.converges(body), equal(own.integral(body), subtract(last, first))))
    return _derive(("fundamental_theorem", whole, primitive, first, last), law)


def power_test(whole: Term, low: tuple[Term, Term], high: tuple[Term, Term]) -> Theorem:
    """For each end, a power of the distance and the limit of the body times that. Or the body is continuous there."""
    own, body = _opened(whole, *low, *high)

    def is_tame(side: int, exponent: Term, value: Term) -> Term:
        along, distance = nearing(own, side)
        is_enough = greater(ONE, exponent) if along.end.is_finite else greater(exponent, ONE)
        settles = tends(along, multiply(body, exp(multiply(exponent, log(distance)))), finite(value))
        return either(continuous_at(own, body, along.end), both(is_enough, settles))

    is_continuous = own.everywhere(calculus.regular_at("continuous", body, [own.point]))
    conditions = both(own.runs(1), is_continuous, is_tame(0, *low), is_tame(1, *high))
    return _derive(("power_test", whole, low, high), implies(conditions, own.converges(body)))


def change_of_variable(whole: Term, target: Term, forth: Term, back: Term, way: int) -> Theorem:
    """`forth` maps the domain of `target` onto this one, rising (1) or falling (-1). `back` shows that it is onto."""
    own, body = _opened(whole, target, forth, back)
    new, _ = _opened(target, whole, forth, back)
    if not (own.is_a_line and new.is_a_line) or way not in (1, -1):
        raise Rejected("not two integrals between ends")
    image, origin = apply(forth, [new.point]), apply(back, [own.point])
    stretch = scale(calculus.derivative(image, new.point), way)
    moved = multiply(substitute(body, {own.point: image}), stretch)
    conditions = both(
        either(*[both(own.runs(order), new.runs(order)) for order in (1, -1)]),
        new.everywhere(both(own.inside(image), calculus.smooth_at(image, new.point), greater(stretch))),
        own.everywhere(both(new.inside(origin), equal(apply(forth, [origin]), own.point))),
    )
    converges = own.converges(body)
    same = both(
        equal(converges, new.converges(moved)), implies(converges, equal(own.integral(body), new.integral(moved)))
    )
    return _derive(("change_of_variable", whole, target, forth, back, way), implies(conditions, same))
