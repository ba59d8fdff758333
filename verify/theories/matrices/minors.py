"""Gram determinants are not negative. That of two vectors is Cauchy-Schwarz."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations, permutations

from verify.kernel import rules
from verify.kernel.arithmetic import combine, multiply
from verify.kernel.binders import for_each, substitute, total
from verify.kernel.formulas import at_least
from verify.kernel.terms import Range, Term, variable
from verify.kernel.theorem import Theorem, discharge
from verify.prove.facts.signs import Sign, times
from verify.prove.facts.throughout import each_of
from verify.prove.terms.derived import restate
from verify.prove.terms.indexing import indices
from verify.theories.sums.summing import sum_law


def _determinant(rows: Sequence[Sequence[Term]]) -> Term:
    def parity(order: Sequence[int]) -> int:
        return (-1) ** sum(a > b for a, b in combinations(order, 2))

    orders = permutations(range(len(rows)))
    return combine(
        (multiply(*[row[place] for row, place in zip(rows, order, strict=True)]), parity(order)) for order in orders
    )


def _cauchy_binet(ranges: Sequence[Range], weight: Term, vectors: Sequence[Term]) -> Theorem:
    """A Gram determinant is a weighted sum of squared determinants."""
    copies = [
        [each._replace(variable=variable(f"{each.variable.name}'{n}", "int")) for each in ranges]
        for n in range(len(vectors))
    ]
    places = [dict(zip(indices(ranges), indices(copy), strict=True)) for copy in copies]
    root = _determinant([[substitute(vector, place) for vector in vectors] for place in places])
    sign = Sign(multiply(root, root), 1, False, rules.square(root))
    for copy, place in zip(copies, places, strict=True):
        own = substitute(weight, place)
        sign = times(sign, Sign(own, 1, False, each_of(copy, at_least(own))))
    everything = [each for copy in copies for each in copy]
    law = restate(at_least(total(everything, sign.term)), rules.sum_sign(everything, sign.term, sign.theorem))
    return discharge(for_each(ranges, at_least(weight)), law)


@sum_law
def minor_of_two(ranges: Sequence[Range], weight: Term, u: Term, v: Term) -> Theorem:
    return _cauchy_binet(ranges, weight, [u, v])


@sum_law
def minor_of_three(ranges: Sequence[Range], weight: Term, u: Term, v: Term, w: Term) -> Theorem:
    return _cauchy_binet(ranges, weight, [u, v, w])
