"""Shows that numbers are zero where others are: by adding equations, by solving them, then by polynomial division."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from heapq import heappop, heappush
from itertools import combinations, count

from sympy.polys.groebnertools import spoly

from verify.opinion.algebra import ABS, Algebra, Poly
from verify.opinion.functions import Functions
from verify.opinion.limits import TooLarge
from verify.opinion.signs import Contradiction

DIVISION_WORK = 40_000  # for one Gröbner basis, which need not be complete to show that a remainder is zero


def left_over(functions: Functions, goals: Iterable[Poly], equations: Iterable[Poly]) -> list[Poly]:
    """What remains of the goals. They are all zero if nothing does."""
    algebra = functions.algebra
    goals = _numerators(algebra, goals)
    if not goals:
        return []
    equations = _without_nonzero_factors(functions, equations)
    goals = _outside_the_span(algebra, goals, equations)
    while goals and (solution := _solution(algebra, equations)):
        number, value = solution
        substitute = functions.substitution({number: value})
        implied = [algebra.times(value, value) - algebra.squares[number]] if number in algebra.squares else []
        equations = _without_nonzero_factors(functions, [*map(substitute, equations), *implied])
        goals = _numerators(algebra, map(substitute, goals))
    goals = _outside_the_span(algebra, goals, equations)
    return _after_division(algebra, goals, equations) if goals else []


def _numerators(algebra: Algebra, polys: Iterable[Poly]) -> list[Poly]:
    cleared = (algebra.cleared(poly)[0] for poly in polys if poly)
    return list(dict.fromkeys(poly.monic() for poly in cleared if poly))


def _without_nonzero_factors(functions: Functions, equations: Iterable[Poly]) -> list[Poly]:
    algebra, kept = functions.algebra, []
    for equation in _numerators(algebra, equations):
        factors = [factor for factor in algebra.factors(equation)[1] if 0 in functions.signs.of(factor)]
        if not factors:
            raise Contradiction
        kept.append(algebra.product(factors))
    return list(dict.fromkeys(kept))


def _outside_the_span(algebra: Algebra, goals: list[Poly], equations: list[Poly]) -> list[Poly]:
    rows: dict[tuple[int, ...], Poly] = {}

    def reduced(poly: Poly) -> Poly:
        while poly and (row := rows.get(poly.LM)):
            algebra.work.charge(len(row))
            poly = poly - row.mul_ground(poly.LC)
        return poly

    for equation in equations if goals else ():
        if rest := reduced(equation):
            if rest.is_ground:
                raise Contradiction
            rows[rest.LM] = rest.monic()
    return [goal for goal in goals if reduced(goal)]


def _solution(algebra: Algebra, equations: list[Poly]) -> tuple[int, Poly] | None:
    """A generator that one equation gives in terms of others: a variable before an atom, and the shortest first."""
    options = []
    for place, equation in enumerate(equations):
        algebra.work.charge(len(equation))
        used = algebra.generators(equation)
        for number in used:
            alone = algebra.ring.gens[number].LM in equation and sum(bool(each[number]) for each in equation) == 1
            if alone and not any(algebra.mentions(other, [number]) for other in used if other != number):
                options.append((bool(algebra.atoms[number].args), len(equation), number, place))
    if not options:
        return None
    _, _, number, place = min(options)
    generator, equation = algebra.ring.gens[number], equations[place]
    return number, generator - equation.quo_ground(equation[generator.LM])


def _after_division(algebra: Algebra, goals: list[Poly], equations: list[Poly]) -> list[Poly]:
    """Buchberger's algorithm, cut off by counted work, with the atoms made equal whose arguments are."""
    used = sorted(algebra.within(*goals, *equations))
    squares = [algebra.ring.gens[each] ** 2 - algebra.squares[each] for each in used if each in algebra.squares]
    alike = _alike(algebra, used)
    basis = _Basis(algebra)
    spare = max(algebra.work.left - DIVISION_WORK, 0)
    algebra.work.left -= spare
    try:
        with suppress(TooLarge):
            for equation in sorted([*squares, *equations], key=len):
                basis.add(equation)
            while goals := [rest for goal in goals if (rest := basis.remainder(goal))]:
                if same := next((each for each in alike if not any(map(basis.remainder, each[1]))), None):
                    alike.remove(same)
                    basis.add(same[0])
                elif not basis.grow():
                    break
    finally:
        algebra.work.left += spare
    return goals


def _alike(algebra: Algebra, used: list[int]) -> list[tuple[Poly, list[Poly]]]:
    """The difference of each two atoms of one function, with the numbers that are zero if that is."""
    found = []
    for first, second in combinations([number for number in used if algebra.atoms[number].args], 2):
        one, other = algebra.atoms[first], algebra.atoms[second]
        difference = algebra.ring.gens[first] - algebra.ring.gens[second]
        if one.head == other.head and len(one.args) == len(other.args):
            found.append((difference, _numerators(algebra, (a - b for a, b in zip(one.args, other.args, strict=True)))))
        if first in algebra.squares and second in algebra.squares and ABS in (one.head, other.head):
            found.append((difference, [algebra.squares[first] - algebra.squares[second]]))
    return found


class _Basis:
    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self._polys: list[tuple[list[tuple[int, int]], tuple[int, ...], Poly]] = []
        self._pairs: list[tuple[int, int, Poly, Poly]] = []
        self._serials = count()

    def add(self, poly: Poly) -> bool:
        if not (poly := self.remainder(poly)):
            return False
        if poly.is_ground:
            raise Contradiction
        poly, lead = poly.monic(), poly.LM
        powers = [(number, exponent) for number, exponent in enumerate(lead) if exponent]
        for _, other_lead, other in self._polys:
            if any(other_lead[number] for number, _ in powers):
                degree = sum(self.algebra.ring.monomial_lcm(lead, other_lead))
                heappush(self._pairs, (degree, next(self._serials), poly, other))
        self._polys.append((powers, lead, poly))
        return True

    def grow(self) -> bool:
        while self._pairs:
            _, _, first, second = heappop(self._pairs)
            self.algebra.work.charge(len(first) + len(second))
            if self.add(spoly(first, second, self.algebra.ring)):
                return True
        return False

    def remainder(self, poly: Poly) -> Poly:
        """As sympy's `rem`, which cannot be stopped halfway."""
        ring, rest = self.algebra.ring, {}
        while poly:
            lead = poly.LM
            self.algebra.work.charge(1 + len(poly) // 8 + len(self._polys) // 4)
            for powers, its_lead, divisor in self._polys:
                if all(lead[number] >= exponent for number, exponent in powers):
                    bits = int(poly[lead].numerator).bit_length() + int(poly[lead].denominator).bit_length()
                    self.algebra.work.charge(len(divisor) * (2 + bits // 64))
                    poly = poly - divisor.mul_term((ring.monomial_ldiv(lead, its_lead), poly[lead]))
                    break
            else:
                poly = poly.copy()
                rest[lead] = poly.pop(lead)
        return poly.new(rest)
