"""Changes of variable."""

from __future__ import annotations

from typing import NamedTuple

from verify.kernel import calculus, integration
from verify.kernel.arithmetic import ZERO, add, constant, multiply, scale, subtract
from verify.kernel.binders import function, substitute
from verify.kernel.integrals import Domain, End, at
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove.facts.search import fallible
from verify.prove.rewriting.simplify import simplified
from verify.prove.terms.parts import deep_atoms
from verify.theories.integrals.evaluating import Found, evaluated, found, methods
from verify.theories.integrals.shapes import quotient
from verify.theories.integrals.working import Work


class Changed(NamedTuple):
    domain: Domain
    body: Term
    theorem: Theorem  # the two converge together, and are then equal


@fallible
def changed(work: Work, domain: Domain, body: Term, new: Domain, old: Term, back: Term, way: int) -> Changed | None:
    """`old` is the old point as a term in the new one, and `back` the new in the old. Both are the domain's point."""
    point = domain.point
    forth, undone = [function([point], each) for each in (old, back)]
    law = work.met(integration.change_of_variable(domain.converges(body), new.converges(ZERO), forth, undone, way))
    stretch = scale(calculus.derivative(old, point), way)
    return Changed(new, multiply(substitute(body, {point: old}), stretch), law) if law else None


def stretched(work: Work, domain: Domain, body: Term, origin: Term, stretch: Term, way: int = 1) -> Changed | None:
    """The old point is origin + stretch*new, and `way` is the sign of the stretch."""

    def back(value: Term) -> Term:
        return simplified(work.context, quotient(subtract(value, origin), stretch))

    ends = [at(back(end.value)) if end.is_finite else End(scale(end.way, way), ZERO) for end in domain.ends]
    old = add(origin, multiply(stretch, domain.point))
    return changed(work, domain, body, domain.between(*ends[::way]), old, back(domain.point), way)


def by_a_change(work: Work, domain: Domain, body: Term, change: Changed | None) -> Found | None:
    other = change and evaluated(work, change.domain, change.body)
    return change and other and found(work, domain, body, other.value, change.theorem, other.converges, other.theorem)


@methods(30)
def _from_the_zero_of_a_logarithm(work: Work, domain: Domain, body: Term) -> Found | None:
    """Where that is an end, the distance from it becomes the point. Nothing then cancels in the limit there."""
    lines = [each.args[0] for each in deep_atoms(body) if each.op == "log" and domain.point in each.free]
    for end, way in zip(domain.ends, (1, -1), strict=True) if domain.is_bounded and len(lines) == 1 else ():
        if lines[0] is scale(subtract(domain.point, end.value), way) is not domain.point:
            return by_a_change(work, domain, body, stretched(work, domain, body, end.value, constant(way), way))
    return None
