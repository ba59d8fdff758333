"""Which signs a number can have in one case, from the comparisons that are known and from its form."""

from __future__ import annotations

from functools import cache

import sympy
from sympy.core.evalf import PrecisionExhausted

from verify.opinion.algebra import ABS, RECIPROCAL, ROOT, Algebra, Poly, Rational

Signs = frozenset[int]
ANY, ZERO, NONZERO = frozenset({-1, 0, 1}), frozenset({0}), frozenset({-1, 1})
POSITIVE, NEGATIVE, NOT_NEGATIVE, NOT_POSITIVE = frozenset({1}), frozenset({-1}), frozenset({0, 1}), frozenset({-1, 0})
LARGEST_ARGUMENT = 10**4  # beyond it, a tower of exponentials could not be evaluated

_AS_SYMPY = {RECIPROCAL: lambda x: 1 / x, ROOT: sympy.sqrt, ABS: sympy.Abs, sympy.log: lambda x: sympy.log(abs(x))}


class Contradiction(Exception):
    """No values are in this case."""


def _of_rational(value: Rational) -> Signs:
    return POSITIVE if value > 0 else NEGATIVE if value < 0 else ZERO


@cache
def _product(left: Signs, right: Signs, exponent: int = 1) -> Signs:
    return frozenset(a * b ** abs(exponent) for a in left for b in right if b or exponent > 0)


@cache
def _sum(left: Signs, right: Signs) -> Signs:
    return ANY if any(a * b < 0 for a in left for b in right) else frozenset(a or b for a in left for b in right)


class SignTable:
    """Each answer holds wherever the number is defined."""

    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self._known: dict[Poly, Signs] = {}  # of monic polynomials
        self._answers: dict[Poly, Signs] = {}

    def learn(self, poly: Poly, signs: Signs) -> None:
        signs &= self.of(poly)
        if not signs:
            raise Contradiction
        if poly.is_ground:
            return
        self._note(poly, signs)
        constant, factors = self.algebra.factors(poly)
        for factor, exponent in factors.items():
            others = _of_rational(constant)
            for other in factors.keys() - {factor}:
                others = _product(others, self._plainly(other), factors[other])
            self._note(factor, frozenset(s for s in ANY if _product(others, frozenset({s}), exponent) & signs))

    def _note(self, poly: Poly, signs: Signs) -> None:
        monic = poly.monic()
        if signs != ANY:
            self._known[monic] = self._known.get(monic, ANY) & _product(signs, _of_rational(poly.LC))
            self._answers.clear()
            atom = self.algebra.as_atom(monic)
            if atom and atom.head in (ROOT, ABS) and (0 not in signs or signs == ZERO):
                self._note(atom.args[0], ZERO if signs == ZERO else POSITIVE if atom.head == ROOT else NONZERO)

    def of(self, poly: Poly) -> Signs:
        if poly.is_ground:
            return _of_rational(poly.LC)
        if poly not in self._answers:
            self._answers[poly] = ANY  # for a fact about an atom, met while asking about its argument
            self._answers[poly] = self._worked_out(poly)
        return self._answers[poly]

    def _worked_out(self, poly: Poly) -> Signs:
        signs = self._plainly(poly)
        if len(signs) > 1 and self.is_constant(poly):
            signs &= self._numerically(poly)
        if len(signs) > 1:
            constant, factors = self.algebra.factors(poly)
            by_factors = _of_rational(constant)
            for factor, exponent in factors.items():
                by_factors = _product(by_factors, self._with_one_fact(factor), exponent)
            signs &= by_factors
        return signs if len(signs) < 2 else signs & self._with_one_fact(poly)

    def _plainly(self, poly: Poly) -> Signs:
        if poly.is_ground:
            return _of_rational(poly.LC)
        self.algebra.work.charge(len(poly))
        signs = self._by_terms(poly)
        return signs & _product(self._known.get(poly.monic(), ANY), _of_rational(poly.LC)) if self._known else signs

    def _with_one_fact(self, poly: Poly) -> Signs:
        """As a multiple of a known number, and a rest whose sign is plain."""
        signs = self._plainly(poly)
        self.algebra.work.charge(len(self._known) // 4)
        for known, its_signs in list(self._known.items()):
            if len(signs) > 1 and len(known) <= len(poly) + 1 and (scale := poly.get(max(known))):
                rest = self._plainly(poly - known.mul_ground(scale))
                signs &= _sum(_product(its_signs, _of_rational(scale)), rest)
        return signs

    def _by_terms(self, poly: Poly) -> Signs:
        total, used = ZERO, self.algebra.generators(poly)
        for monomial, coefficient in poly.items():
            term = _of_rational(coefficient)
            for number in used:
                if monomial[number]:
                    term = _product(term, self._of_generator(number), monomial[number])
            if (total := _sum(total, term)) == ANY:
                break
        return total

    def _of_generator(self, number: int) -> Signs:
        head, args = self.algebra.atoms[number]
        known = self._known.get(self.algebra.ring.gens[number], ANY)
        if head == RECIPROCAL:
            return known & self.of(args[0]) & NONZERO
        if head in (ROOT, ABS):
            return known & frozenset(map(abs, self.of(args[0])))
        return known & POSITIVE if head is sympy.exp else known

    def is_constant(self, poly: Poly) -> bool:
        heads = (self.algebra.atoms[number].head for number in self.algebra.within(poly))
        return all(head in _AS_SYMPY or isinstance(head, sympy.FunctionClass) for head in heads)

    def _numerically(self, poly: Poly) -> Signs:
        """`strict` makes sympy raise where it cannot vouch for the digits, as it cannot for a hidden zero."""
        try:
            value = self._exactly(poly).evalf(15, strict=True)
        except (PrecisionExhausted, OverflowError):
            return ANY
        return _of_rational(value) if value.is_Float or value.is_Rational else ANY

    def _exactly(self, poly: Poly) -> sympy.Expr:
        self.algebra.work.charge(100 * len(poly))
        values = {}
        for number in self.algebra.generators(poly):
            head, (argument,) = self.algebra.atoms[number]
            inner = self._exactly(argument)
            size = abs(inner.evalf(5))
            if not size.is_Number or (head not in _AS_SYMPY and size > LARGEST_ARGUMENT):
                raise OverflowError
            values[self.algebra.ring.symbols[number]] = _AS_SYMPY.get(head, head)(inner)
        return poly.as_expr().xreplace(values)
