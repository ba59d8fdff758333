"""Reads the sums in a problem as inner products, and finds the vectors that its quadratic forms are made of."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations_with_replacement

from verify.kernel.arithmetic import (
    ONE,
    ZERO,
    add,
    combine,
    common_factors,
    factors,
    monomial_of,
    multiply,
    scale,
    summands,
)
from verify.kernel.binders import total
from verify.kernel.terms import Range, Term
from verify.prove.facts.context import Context
from verify.prove.facts.signs import POSITIVE_ONE, Sign, monomial_sign
from verify.prove.rewriting.simplify import simplified
from verify.prove.terms.indexing import indices, opened
from verify.prove.terms.parts import monomials, size
from verify.prove.terms.polynomials import divide, part_with, root_of
from verify.theories.sums.summing import simplified_openings

Form = dict[Term, Term]  # a quadratic form: for each base vector, the vector that it is paired with


@dataclass
class Space:
    """Vectors are terms in the indices. Their inner product is the sum of weight*u*v."""

    context: Context
    ranges: tuple[Range, ...]
    weight: Sign
    base: list[Term] = field(default_factory=list)
    pairs: dict[Term, tuple[Term, Term]] = field(default_factory=dict)  # the sum atoms that are inner products

    def inner(self, u: Term, v: Term) -> Term:
        self.context.search.spend(10 * size(u) * size(v))
        return simplified(self.context, total(self.ranges, multiply(self.weight.size, u, v)))

    def plain(self, vector: Term) -> Term:
        """The vector without its scalar factors."""
        return common_factors(vector, keep=frozenset(indices(self.ranges)))[2]

    def coordinates(self, vector: Term) -> dict[Term, Term]:
        found: dict[Term, Term] = {}
        for monomial, weight in summands(vector):
            moving = part_with(monomial, indices(self.ranges))
            found[moving] = add(found.get(moving, ZERO), scale(divide(monomial, moving) or ONE, weight))
        return found

    def form(self, number: Term) -> Form:
        rows: Form = {}
        for monomial, weight in summands(number):
            found = [(atom, exponent) for atom, exponent in factors(monomial) if atom in self.pairs]
            if len(found) == 1 and found[0][1] == 1:
                coefficient = scale(divide(monomial, found[0][0]) or ONE, Fraction(weight, 2))
                for u, v in (self.pairs[found[0][0]], self.pairs[found[0][0]][::-1]):
                    rows[u] = add(rows.get(u, ZERO), multiply(coefficient, v))
        return rows

    def constant_parts(self, vector: Term) -> list[Term]:
        """The vectors with constant coefficients from which it is put together."""
        parts: dict[Term, list[tuple[Term, Fraction | int]]] = {}
        for monomial, weight in summands(vector):
            moving = part_with(monomial, indices(self.ranges))
            parts.setdefault(divide(monomial, moving) or ONE, []).append((moving, weight))
        return [combine(each) for each in parts.values()]

    def array_entry(self, array: Term) -> Term | None:
        """The entry of an array, or of the vector under a norm, if it lies in this space."""
        ranges, parts = opened(array, self.context.variables)
        return parts[0] if tuple(ranges) == self.ranges and self.weight is POSITIVE_ONE else None


def spaces(context: Context, present: Sequence[Term]) -> list[Space]:
    found: dict[tuple[tuple[Range, ...], Term], Space] = {}
    known = set(present)
    for atom in [each for each in present if each.op == "sum"]:
        for ranges, body in simplified_openings(context, atom, 2):
            whole = len(ranges) == len(atom.bound)
            for weight, vectors in _readings(context.under(ranges), body, whole):
                space = found.setdefault((ranges, weight.term), Space(context, ranges, weight))
                space.base += [each for each in vectors if each not in space.base]
    for space in found.values():
        for u, v in combinations_with_replacement([*space.base, ONE], 2):
            atom = space.inner(u, v)
            if atom in known and (atom.op == "sum" or u is v is ONE):
                space.pairs[atom] = u, v
        if any(v is ONE and u is not ONE for u, v in space.pairs.values()):
            space.base.append(ONE)
        else:
            space.pairs = {atom: pair for atom, pair in space.pairs.items() if ONE not in pair}
    return [space for space in found.values() if any(u is v and u is not ONE for u, v in space.pairs.values())]


def _readings(inner: Context, body: Term, whole: bool) -> Iterator[tuple[Sign, Iterable[Term]]]:
    """Weights under which the body is a square or, for a plain sum, the product of two entries."""
    if monomials(body) != (body,):
        return
    powers = dict(factors(body))
    if root := root_of(body):
        yield POSITIVE_ONE, [root]
    elif whole and list(powers.values()) in ([1], [1, 1]):
        yield POSITIVE_ONE, list(powers)
    odd = monomial_of({atom: 1 for atom, exponent in powers.items() if atom.op != "exp" and exponent % 2})
    root = None if odd is ONE else root_of(divide(body, odd) or ONE)
    # Under the weight 1/p, the sum of x is the inner product of x and p.
    vectors = [each for each in (root, odd.args[0] if odd.op == "reciprocal" else ONE) if each and each is not ONE]
    if root and vectors and (sign := monomial_sign(inner, odd)) and sign.direction > 0:
        yield sign, vectors
