"""Puts the ends in order, and cuts the domain where the body switches."""

from __future__ import annotations

from collections.abc import Iterator

from verify.kernel import integration
from verify.kernel.arithmetic import ZERO, add, scale
from verify.kernel.binders import built
from verify.kernel.formulas import at_least, equal, negate
from verify.kernel.integrals import Domain, End, at, before
from verify.kernel.terms import Term, free_in
from verify.kernel.theorem import Theorem, assume
from verify.prove.rewriting.simplify import simplified, simplify
from verify.prove.terms.derived import restate
from verify.prove.terms.parts import COMPARISONS, deep_atoms, is_closed, literals, subterms, unique
from verify.theories.integrals import converging
from verify.theories.integrals.evaluating import (
    Found,
    as_far_as_can_be,
    by_cases,
    by_equal_body,
    evaluated,
    found,
    methods,
)
from verify.theories.integrals.shapes import HALF, solutions
from verify.theories.integrals.working import Work


def from_an_end(domain: Domain, body: Term, end: End) -> Theorem:
    return integration.integral_from(domain.converges(body), *end)


def of_nothing(work: Work, domain: Domain, body: Term) -> Found | None:
    """Between equal ends."""
    if not (empty := work.show(negate(domain.inside()))):
        return None
    same = restate(equal(body), empty, assume(domain.inside()))
    return by_equal_body(work, domain, body, (ZERO, same), evaluated(work, domain, ZERO))


def reversal(work: Work, domain: Domain, body: Term) -> list[Theorem]:
    """That it is minus the integral the other way, and converges if that does."""
    high = domain.ends[1]
    nothing = of_nothing(work, domain.between(high, high), body)
    return [from_an_end(domain, body, high), *([nothing.converges, nothing.theorem] if nothing else [])]


def in_two(work: Work, domain: Domain, body: Term, middle: End, wholly: bool = True) -> Found | None:
    part = evaluated if wholly else as_far_as_can_be
    first, second = domain.between(domain.ends[0], middle), domain.between(middle, domain.ends[1])
    left = part(work, first, body)
    if not left or not (right := part(work, second, body)):
        return None
    reasons = [from_an_end(domain, body, middle), *reversal(work, domain.between(middle, domain.ends[0]), body)]
    reasons += [left.converges, left.theorem, right.converges, right.theorem]
    return found(work, domain, body, add(left.value, right.value), *reasons)


@methods(2)
def _in_order(work: Work, domain: Domain, body: Term) -> Found | None:
    if not domain.is_a_line or not work.plainly(domain.runs(-1)):
        return None
    if work.plainly(domain.runs(1)):
        return of_nothing(work, domain, body)
    other = evaluated(work, domain.between(*domain.ends[::-1]), body)
    reasons = [other.converges, other.theorem, *reversal(work, domain, body)] if other else []
    return other and found(work, domain, body, scale(other.value, -1), *reasons)


@converging.ways(15)
def _the_other_way(work: Work, domain: Domain, body: Term) -> Theorem | None:
    if not domain.is_a_line or not work.plainly(domain.runs(-1)) or work.plainly(domain.runs(1)):
        return None
    other = converging.converges(work, domain.between(*domain.ends[::-1]), body)
    return other and restate(domain.converges(body), other, *reversal(work, domain, body))


def _switches(body: Term, point: Term) -> Iterator[tuple[Term, Term]]:
    """Each condition on which the body turns, with the number that it compares. Inner ones come first."""
    for atom in reversed(deep_atoms(body)):
        if atom.op == "abs" and point in atom.free:
            yield at_least(atom.args[0]), atom.args[0]
    for part in subterms(body):
        if part.op == "indicator" and point in part.free and is_closed(part):
            yield from ((leaf, leaf.args[0]) for leaf in literals(part.args[0]) if leaf.op in COMPARISONS)


def _zeros_of_a_wave(domain: Domain, number: Term) -> list[Term]:
    """Those of two turns either way, between fixed ends."""
    if number.op not in ("sin", "cos") or not domain.is_bounded or free_in(domain.where):
        return []
    angles = [scale(built("pi", ()), k + HALF * (number.op == "cos")) for k in range(-4, 5)]
    return [each for angle in angles for each in solutions(number.args[0], domain.point, angle)]


@methods(10)
def _where_it_switches(work: Work, domain: Domain, body: Term) -> Found | None:
    switches = unique(_switches(body, domain.point)) if domain.is_a_line else []
    if switches and not work.plainly(domain.runs(1)):
        return by_cases(work, domain, body, domain.runs(1))
    for condition, number in switches:
        places = solutions(number, domain.point) or _zeros_of_a_wave(domain, number)
        for root in [at(simplified(work.context, each)) for each in places]:
            beyond = before(root, domain.ends[0], False), before(domain.ends[1], root, False)
            if any(map(work.readily, beyond)):
                continue
            for side in beyond:
                if not work.readily(negate(side)):
                    return by_cases(work, domain, body, side)
            return in_two(
                work.knowing(*[work.readily(negate(side)) for side in beyond]), domain, body, root, wholly=False
            )
        inner = work.inside(domain)
        sides = (
            []
            if converging.has_unknowns(number, domain.point)
            else [condition, negate(condition), at_least(ZERO, number)]
        )
        for side in unique(sides):
            if (known := inner.show(side)) and (step := simplify(inner.knowing(known).context, body)):
                return by_equal_body(work, domain, body, step, as_far_as_can_be(work, domain, step[0]))
    return None
