"""Sums and integrals inside one another, read as one total over several variables."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce

from verify.kernel.arithmetic import factors, monomial_of, multiply, scale, summands
from verify.kernel.binders import total
from verify.kernel.integrals import INTEGRALS, Domain
from verify.kernel.terms import Range, Term, free_in
from verify.kernel.theorem import Theorem, congruence
from verify.prove.terms.indexing import opened
from verify.prove.terms.parts import subterms
from verify.theories.integrals.working import Work

Space = Range | Domain  # the variable comes first in both, and then where it runs
TOTALS = ("sum", *INTEGRALS)


@lru_cache(maxsize=1 << 14)
def has_totals(term: Term) -> bool:
    return term.height > 0 and any(part.op in TOTALS for part in subterms(term))


def points_of(spaces: Iterable[Space]) -> frozenset[Term]:
    return frozenset(space[0] for space in spaces)


def domains_of(spaces: Iterable[Space]) -> list[Domain]:
    return [space for space in spaces if isinstance(space, Domain)]


def ranges_of(spaces: Iterable[Space]) -> list[Range]:
    return [space for space in spaces if isinstance(space, Range)]


def at_point(space: Space, point: Term) -> Space:
    return space._replace(variable=point) if isinstance(space, Range) else space._replace(point=point)


def total_over(spaces: Sequence[Space], body: Term) -> Term:
    """The first is the outermost."""
    for space in reversed(spaces):
        body = total([space], body) if isinstance(space, Range) else space.integral(body)
    return body


def inside(work: Work, spaces: Iterable[Space]) -> Work:
    def one(outer: Work, space: Space) -> Work:
        return outer.within(outer.context.under([space])) if isinstance(space, Range) else outer.inside(space)

    return reduce(one, spaces, work)


def flattened(work: Work, monomial: Term) -> tuple[list[Space], Term]:
    """The monomial as one total. A total whose ends move with an earlier variable stays in the body."""
    spaces: list[Space] = []
    taken = work.context.variables | monomial.free
    while len(parts := list(summands(monomial))) == 1:
        powers, points = dict(factors(parts[0][0])), points_of(spaces)
        atom = next((each for each in powers if each.op in TOTALS and points.isdisjoint(_ends(each))), None)
        if atom is None:
            break
        if atom.op == "sum":
            ranges, [body] = opened(atom, taken | points)
            spaces += ranges
        else:
            domain, body = work.opened(atom, taken | points)
            spaces.append(domain)
        monomial = scale(multiply(body, monomial_of(powers | {atom: powers[atom] - 1})), parts[0][1])
    return spaces, monomial


def _ends(atom: Term) -> frozenset[Term]:
    return free_in([*atom.limits, *atom.args[1:]])


def agreeing(work: Work, spaces: Sequence[Space], body: Term, other: Term, same: Theorem) -> Theorem:
    """That two totals are equal, from their bodies being equal inside."""
    for space in reversed(spaces):
        if isinstance(space, Range):
            same = congruence("sum", [space], [body], [other], work.search.release(same, [space.variable]))
        else:
            same = work.agreeing(space, body, other, same)[0]
        body, other = total_over([space], body), total_over([space], other)
    return same
