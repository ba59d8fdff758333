"""Numbers as sympy's sparse polynomials, whose generators stand for entries and for what is not a polynomial."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable
from functools import cache, lru_cache
from typing import Any, NamedTuple

from sympy import QQ, Symbol
from sympy.polys.rings import PolyElement as Poly
from sympy.polys.rings import PolyRing

from verify.opinion.limits import TooLarge, Work

Rational = Any  # an element of sympy's QQ, whose class depends on what is installed
Factors = dict[Poly, int]  # monic, with negative exponents for a denominator

RECIPROCAL, ROOT, ABS = "reciprocal", "root", "abs"
HIGHEST_DEGREE, MOST_BITS = 200, 4096
GENERATORS_A_UNIT = 32  # a monomial lists the exponent of each generator, so a product costs more in a wide ring
# sympy's factorisation cannot be charged as it goes, so it gets only what it finishes in milliseconds.
FACTORED_GENERATORS, FACTORED_TERMS, FACTORED_DEGREE = 4, 16, 6


class Atom(NamedTuple):
    """What a generator stands for: with no arguments a free real number, else a function of them."""

    head: Hashable
    args: tuple[Poly, ...] = ()


class TooNarrow(Exception):
    """The ring has no generator left. Start again in a wider one."""


@cache
def _ring(width: int) -> PolyRing:
    return PolyRing([Symbol(f"g{number}") for number in range(width)], QQ)


class Algebra:
    """The arguments of a reciprocal, a root and an `abs` hold no reciprocal outside other atoms."""

    def __init__(self, width: int, work: Work) -> None:
        self.ring, self.work = _ring(width), work
        self.zero, self.one = self.ring.zero, self.ring.one
        self.atoms: dict[int, Atom] = {}
        self.squares: dict[int, Poly] = {}  # of each root and `abs`
        self._numbers: dict[Atom, int] = {}
        self._within: dict[int, frozenset[int]] = {}
        self._factors: dict[Poly, tuple[Rational, Factors]] = {}

    def constant(self, value: Rational) -> Poly:
        return self.ring.ground_new(QQ(value.numerator, value.denominator))

    def atom(self, head: Hashable, *args: Poly) -> Poly:
        atom = Atom(head, args)
        if atom not in self._numbers:
            # Downwards, so that an atom leads what it is made of in the ring's order.
            number = self.ring.ngens - 1 - len(self.atoms)
            if number < 0:
                raise TooNarrow
            if head in (ROOT, ABS):
                self.squares[number] = args[0] if head == ROOT else self.times(args[0], args[0])
            self._within[number] = self.within(*args) | {number}
            self._numbers[atom], self.atoms[number] = number, atom
        return self.ring.gens[self._numbers[atom]]

    def generators(self, poly: Poly) -> list[int]:
        """The newest first."""
        return [number for number, exponents in enumerate(zip(*poly, strict=True)) if any(exponents)]

    def within(self, *polys: Poly) -> frozenset[int]:
        """The generators that occur, in the arguments of atoms too."""
        return frozenset().union(*(self._within[number] for poly in polys for number in self.generators(poly)))

    def mentions(self, number: int, others: Iterable[int]) -> bool:
        return not self._within[number].isdisjoint(others)

    def as_atom(self, poly: Poly) -> Atom | None:
        return self.atoms[poly.LM.index(1)] if len(poly) == 1 and sum(poly.LM) == 1 and poly.LC == 1 else None

    def total(self, polys: Iterable[Poly]) -> Poly:
        terms: dict[tuple[int, ...], Rational] = {}
        for poly in polys:
            self.work.charge(1 + len(poly) // 4)
            for monomial, coefficient in poly.items():
                terms[monomial] = terms[monomial] + coefficient if monomial in terms else coefficient
        return self.zero.new({monomial: coefficient for monomial, coefficient in terms.items() if coefficient})

    def times(self, left: Poly, right: Poly) -> Poly:
        self.work.charge(1 + len(left) * len(right) * max(1, self.ring.ngens // GENERATORS_A_UNIT))
        product = right.mul_ground(left.LC) if left.is_ground else left * right
        if product:
            monomial = max(product)
            bits = int(product[monomial].numerator).bit_length() + int(product[monomial].denominator).bit_length()
            if sum(monomial) > HIGHEST_DEGREE or bits > MOST_BITS:
                raise TooLarge
        for number, square in self.squares.items():
            if any(monomial[number] > 1 for monomial in product):
                generator = self.ring.gens[number]
                return self.total(
                    self.times(part * generator if exponent % 2 else part, self.power(square, exponent // 2))
                    for exponent, part in self.by_power(product, number).items()
                )
        return product

    def product(self, polys: Iterable[Poly]) -> Poly:
        result = None
        for poly in polys:
            result = poly if result is None else self.times(result, poly)
        return self.one if result is None else result

    def power(self, base: Poly, exponent: int) -> Poly:
        if exponent > MOST_BITS:
            raise TooLarge
        return self.product([base] * exponent)

    def by_power(self, poly: Poly, number: int) -> dict[int, Poly]:
        """The coefficient of each power of one generator."""
        self.work.charge(len(poly) // 2)
        parts: dict[int, dict[tuple[int, ...], Rational]] = {}
        for monomial, coefficient in poly.items():
            parts.setdefault(monomial[number], {})[(*monomial[:number], 0, *monomial[number + 1 :])] = coefficient
        return {exponent: poly.new(terms) for exponent, terms in parts.items()}

    def cleared(self, poly: Poly) -> tuple[Poly, Factors]:
        """A numerator without reciprocals, and the factors that it is to be divided by."""
        below: Factors = {}
        for number in self.generators(poly):
            if poly and self.atoms[number].head == RECIPROCAL:
                (divisor,), parts = self.atoms[number].args, self.by_power(poly, number)
                below[divisor] = most = max(parts)
                poly = self.total(self.times(part, self.power(divisor, most - each)) for each, part in parts.items())
        return poly, below

    def factors(self, poly: Poly) -> tuple[Rational, Factors]:
        """A constant and factors whose product is `poly`. A large factor may not be irreducible."""
        if poly not in self._factors:
            above, below = self.cleared(poly)
            found: Counter[Poly] = Counter()
            if above:
                shared = tuple(map(min, zip(*above, strict=True)))
                found.update({self.ring.gens[number]: least for number, least in enumerate(shared) if least})
                found.update(self._split(above.quo_term((shared, above.LC))))
                found.subtract(below)
            self._factors[poly] = above.LC, {factor: exponent for factor, exponent in found.items() if exponent}
        return self._factors[poly]

    def _split(self, monic: Poly) -> Factors:
        self.work.charge(len(monic))
        used, degree = self.generators(monic), max(map(sum, monic))
        if not used:
            return {}
        if not 1 < degree <= FACTORED_DEGREE or len(used) > FACTORED_GENERATORS or len(monic) > FACTORED_TERMS:
            return {monic: 1}
        self.work.charge(20 * len(monic))
        narrow = _ring(len(used)).from_dict({tuple(each[n] for n in used): c for each, c in monic.items()})

        def widened(monomial: tuple[int, ...]) -> tuple[int, ...]:
            exponents = dict(zip(used, monomial, strict=True))
            return tuple(exponents.get(number, 0) for number in range(self.ring.ngens))

        return {monic.new({widened(each): c for each, c in part.items()}): times for part, times in _factored(narrow)}


@lru_cache(maxsize=4096)
def _factored(poly: Poly) -> list[tuple[Poly, int]]:
    return [(factor.monic(), exponent) for factor, exponent in poly.factor_list()[1]]
