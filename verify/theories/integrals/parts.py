"""Integration by parts, for bodies that hold the derivative of an unknown function. Taylor's remainder is one."""

from __future__ import annotations

from collections.abc import Iterator

from verify.kernel import calculus
from verify.kernel.arithmetic import ZERO, add, combine, subtract, summands
from verify.kernel.binders import apply, substitute
from verify.kernel.formulas import both
from verify.kernel.integrals import Domain
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove.facts.search import fallible
from verify.prove.rewriting.simplify import simplified
from verify.prove.terms.parts import is_closed, subterms
from verify.prove.terms.polynomials import exact_quotient, multiple_of
from verify.theories.integrals.converging import converges
from verify.theories.integrals.evaluating import Found
from verify.theories.integrals.fundamental import by_a_primitive
from verify.theories.integrals.primitives import plain_primitive, proposed_primitive
from verify.theories.integrals.shapes import quotient
from verify.theories.integrals.working import Work

MOST_ROUNDS = 5  # enough for the remainder after the fourth derivative


def _below(slope: Term) -> Term:
    """What it is a derivative of."""
    return apply(slope.args[0], [slope.args[1]])


def _order(term: Term) -> int:
    return 1 + _order(_below(term)) if term.op == "slope" else 0


def _along_the_path(slope: Term, point: Term) -> Term:
    """The derivative before it in the point. That sums over any indices that the slope has."""
    below = _below(slope)
    return (
        below if is_closed(below) or below.op != "slope" else calculus.derivative(_along_the_path(below, point), point)
    )


def _undone(inside: Work, body: Term, point: Term) -> Term | None:
    """A term whose derivative has the body's highest derivative, with the same factor."""
    slopes = [each for each in subterms(body) if each.op == "slope" and point in each.free]
    for slope in sorted(slopes, key=lambda each: (-_order(each), -len(subterms(each)))):
        if not is_closed(below := _along_the_path(slope, point)):
            continue
        rise = calculus.derivative(below, point)
        if is_closed(slope) and slope.args[1].op != "array":
            top, run = multiple_of(body, slope), multiple_of(rise, slope)
            factor: Term | None = exact_quotient(top, run) or quotient(top, run)
        else:
            alike = {each for each in slopes if _order(each) == _order(slope)}
            factor = exact_quotient(combine(p for p in summands(body) if not alike.isdisjoint(subterms(p[0]))), rise)
        if not factor or slope in subterms(factor):
            continue
        name = inside.search.fresh("real")
        outer = substitute(factor, {below: name})
        signs = [substitute(each.conclusion, {below: name}) for each in inside.context.simple]
        named = inside.assuming(both(*[each for each in signs if name in each.free]))
        if found := plain_primitive(outer, name) or proposed_primitive(named, outer, name):
            return substitute(found, {name: below})
    return None


@fallible
def of_a_derivative(work: Work, domain: Domain, height: Term) -> tuple[Term, Found] | None:
    """The derivative of the height, and its integral."""
    slope = calculus.derivative(height, domain.point)
    finite = converges(work, domain, slope) if slope is not ZERO else None
    own = by_a_primitive(work, domain, slope, height, finite) if finite else None
    return (slope, own) if own else None


def by_parts(work: Work, domain: Domain, body: Term) -> Iterator[list[Theorem]]:
    """With as many rounds as help, and then with fewer."""
    heights, rest = [ZERO], body
    while (
        domain.is_a_line and len(heights) <= MOST_ROUNDS and (more := _undone(work.inside(domain), rest, domain.point))
    ):
        if (height := add(heights[-1], more)) in heights:
            break
        heights.append(height)
        rest = simplified(work.inside(domain).context, subtract(body, calculus.derivative(height, domain.point)))
    for height in heights[:0:-1]:
        if found := of_a_derivative(work, domain, height):
            yield [found[1].theorem, found[1].converges]
