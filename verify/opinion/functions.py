"""The functions of one number. Each is taken apart as far as is valid wherever it is defined; the rest is an atom."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping

import sympy

from verify.opinion.algebra import ABS, RECIPROCAL, ROOT, Algebra, Poly, Rational
from verify.opinion.limits import Undefined
from verify.opinion.signs import NOT_NEGATIVE, NOT_POSITIVE, SignTable

LARGEST_FACTORED = 10**12


class Functions:
    def __init__(self, algebra: Algebra) -> None:
        self.algebra, self.signs = algebra, SignTable(algebra)
        self._own: dict[Hashable, Callable[[Poly], Poly]] = {
            RECIPROCAL: self.reciprocal,
            ROOT: self.root,
            ABS: self.absolute,
            sympy.exp: self.exp,
            sympy.log: self.log_of_size,
        }

    def apply(self, head: Hashable, *args: Poly) -> Poly:
        """A function with no laws here is just an atom: equal arguments give equal values."""
        return self._own[head](*args) if head in self._own else self.algebra.atom(head, *args)

    def power(self, base: Poly, exponent: int) -> Poly:
        return self.algebra.power(base if exponent >= 0 else self.reciprocal(base), abs(exponent))

    def reciprocal(self, poly: Poly) -> Poly:
        algebra = self.algebra
        constant, factors = algebra.factors(poly)
        if not constant:
            raise Undefined("a divisor is zero")
        parts = (
            algebra.power(algebra.atom(RECIPROCAL, factor) if exponent > 0 else factor, abs(exponent))
            for factor, exponent in factors.items()
        )
        return algebra.product(parts).quo_ground(constant)

    def absolute(self, poly: Poly) -> Poly:
        if (signed := self._by_its_sign(poly)) is not None:
            return signed
        constant, factors = self.algebra.factors(poly)
        parts = (self.power(self._size(factor), exponent) for factor, exponent in factors.items())
        return self.algebra.product(parts).mul_ground(abs(constant))

    def _size(self, factor: Poly) -> Poly:
        signed = self._by_its_sign(factor)
        return self.algebra.atom(ABS, factor) if signed is None else signed

    def _by_its_sign(self, poly: Poly) -> Poly | None:
        signs = self.signs.of(poly)
        return poly if signs <= NOT_NEGATIVE else -poly if signs <= NOT_POSITIVE else None

    def root(self, poly: Poly) -> Poly:
        algebra = self.algebra
        constant, factors = algebra.factors(poly)
        if not constant:
            return algebra.zero
        parts = [self.power(self._size(factor), exponent // 2) for factor, exponent in factors.items()]
        for prime, exponent in _primes(constant).items():
            parts.append(self.power(algebra.constant(prime), exponent // 2))
            parts += [algebra.atom(ROOT, algebra.constant(prime))] * (exponent % 2)
        odd = [factor for factor, exponent in factors.items() if exponent % 2]
        # A factor that is zero would let the others be negative, so they part only if each is known not to be.
        if constant > 0 and all(self.signs.of(factor) <= NOT_NEGATIVE for factor in odd):
            return algebra.product([*parts, *(algebra.atom(ROOT, factor) for factor in odd)])
        rest = algebra.product(odd)
        return algebra.product([*parts, algebra.atom(ROOT, rest if constant > 0 else -rest)])

    def exp(self, poly: Poly) -> Poly:
        algebra, parts = self.algebra, []
        for monomial, coefficient in poly.terms():
            term, below = poly.new({monomial: algebra.ring.domain.one}), int(coefficient.denominator)
            atom = algebra.as_atom(term)
            if below > 2:
                base = algebra.atom(sympy.exp, term.quo_ground(below))
            else:
                base = self.absolute(atom.args[0]) if atom and atom.head is sympy.log else algebra.atom(sympy.exp, term)
            parts.append(self.power(self.root(base) if below == 2 else base, int(coefficient.numerator)))
        return algebra.product(parts)

    def log_of_size(self, poly: Poly) -> Poly:
        """log |x|, which unlike log x is the sum over the factors whatever their signs."""
        algebra = self.algebra
        constant, factors = algebra.factors(poly)
        if not constant:
            raise Undefined("a logarithm is taken of zero")
        parts = [algebra.atom(sympy.log, algebra.constant(prime)) * times for prime, times in _primes(constant).items()]
        for factor, exponent in factors.items():
            head, args = algebra.as_atom(factor) or (None, ())
            if head in (ROOT, ABS):
                parts.append(self.log_of_size(args[0]).quo_ground(2 if head == ROOT else 1) * exponent)
            else:
                parts.append((args[0] if head is sympy.exp else algebra.atom(sympy.log, factor)) * exponent)
        return algebra.total(parts)

    def substitution(self, values: Mapping[int, Poly]) -> Callable[[Poly], Poly]:
        """Replaces generators all at once, in the arguments of atoms too."""
        algebra, images = self.algebra, dict(values)

        def image(number: int) -> Poly:
            if number not in images:
                head, args = algebra.atoms[number]
                images[number] = self.apply(head, *map(substitute, args))
            return images[number]

        def replace(poly: Poly, numbers: list[int]) -> Poly:
            if not numbers or poly.is_ground:
                return poly
            return algebra.total(
                algebra.product([replace(part, numbers[1:]), *([image(numbers[0])] * exponent if exponent else [])])
                for exponent, part in algebra.by_power(poly, numbers[0]).items()
            )

        def substitute(poly: Poly) -> Poly:
            return replace(poly, [number for number in algebra.generators(poly) if algebra.mentions(number, values)])

        return substitute


def _primes(value: Rational) -> dict[int, int]:
    """Of its size. A number too large to factor counts as a prime."""
    found: dict[int, int] = {}
    for whole, side in ((abs(int(value.numerator)), 1), (int(value.denominator), -1)):
        parts = sympy.factorint(whole) if whole <= LARGEST_FACTORED else {whole: 1}
        found |= {int(prime): side * int(exponent) for prime, exponent in sorted(parts.items())}
    return found
