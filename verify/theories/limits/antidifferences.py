"""Proposes a term whose steps are the terms of a series. sympy works on names for the atoms, and is not trusted."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any, NamedTuple

from verify.kernel.arithmetic import (
    ONE,
    ZERO,
    add,
    constant,
    exp,
    factors,
    multiply,
    power,
    raised,
    scale,
    subtract,
    summands,
    value_of,
)
from verify.kernel.binders import built
from verify.kernel.terms import Rejected, Term
from verify.prove.terms.parts import atoms
from verify.prove.terms.polynomials import constant_part, linear_in

MOST_SHIFT = 6
MOST_UNKNOWNS = 12


class Summed(NamedTuple):
    """The term is the step of `closed`, plus `weight` times the term of a standard series at the index plus `shift`."""

    closed: Term
    weight: Term = ZERO
    standard: str = ""
    argument: Term = ZERO
    shift: int = 0


class Fractions:
    """Terms as quotients of polynomials, with each power and factorial of the index taken at the index itself."""

    def __init__(self, index: Term, *terms: Term) -> None:
        import sympy

        self.sympy, self.index = sympy, index
        self.names: dict[Term, Any] = {}
        self.rates: dict[Any, Any] = {}  # of each name that changes by a factor from one index to the next
        self.firsts: dict[Any, Any] = {}  # their values at 0, where those are not 1
        self.i = self._name(index)
        self._lowest: dict[tuple[Term, Term], Term] = {}  # of the offsets in the exponents of a base, since it may be 0
        powers = [each.args for term in terms for each in atoms(term) if each.op == "power"]
        lines = [(base, line) for base, exponent in powers if (line := linear_in(exponent, index))]
        for base, (slope, offset) in sorted(lines, key=lambda each: sum(n for _, n in summands(each[1][1]))):
            is_negative = any(number < 0 for _, number in summands(offset))
            self._lowest.setdefault((base, slope), offset if is_negative else ZERO)

    def _name(self, atom: Term) -> Any:
        return self.names.setdefault(atom, self.sympy.Symbol(f"a{len(self.names):03}"))

    def of(self, term: Term) -> Any:
        products = (weight * math.prod(self._power(*each) for each in factors(part)) for part, weight in summands(term))
        return self.sympy.Add(*products)

    def _power(self, atom: Term, times: Fraction | int) -> Any:
        if atom.op == "reciprocal":
            return self.of(atom.args[0]) ** -times
        line = linear_in(atom.args[-1], self.index) if atom.op in ("power", "exp", "factorial") else None
        if atom.op == "exp" and line:
            size = max(times, -times)
            unit = raised(atom, size)
            self.rates[self._name(unit)] = self.of(exp(scale(line[0], size)))
            return self._name(unit) ** (1 if times > 0 else -1)
        if atom.op == "power" and line and self.index not in atom.args[0].free and value_of(line[0]):
            base, lowest = atom.args[0], self._lowest.get((atom.args[0], line[0]), ZERO)
            unit = power(base, add(multiply(line[0], self.index), lowest))
            self.firsts[self._name(unit)] = self.of(power(base, lowest))
            self.rates[self._name(unit)] = self.of(power(base, line[0]))
            return (self._name(unit) * self.of(power(base, subtract(line[1], lowest)))) ** times
        shift = value_of(line[1]) if line and line[0] is ONE else None
        if atom.op == "factorial" and shift is not None and -MOST_SHIFT <= shift <= MOST_SHIFT:
            name = self._name(built("factorial", [self.index]))
            self.rates[name] = self.i + 1
            return (name * self.sympy.rf(self.i + 1, int(shift))) ** times
        if atom.op == "power" and (shift := constant_part(atom.args[1])):
            return (
                self._name(power(atom.args[0], subtract(atom.args[1], constant(shift))))
                * self.of(atom.args[0]) ** shift
            ) ** times
        return self._name(atom) ** times if times % 1 == 0 else self._name(raised(atom, times))

    def term(self, value: Any) -> Term:
        if value.is_Rational:
            return constant(Fraction(value.p, value.q))
        if value.is_Symbol:
            return next(atom for atom, name in self.names.items() if name == value)
        if value.is_Pow and value.exp.is_Integer:
            return power(self.term(value.base), constant(int(value.exp)))
        if not (value.is_Add or value.is_Mul):
            raise Rejected("not a quotient of polynomials")
        return (add if value.is_Add else multiply)(*map(self.term, value.args))

    def moving(self, value: Any) -> list[Any]:
        """Its names other than the index that change with it."""
        own = value.free_symbols - {self.i}
        return [name for atom, name in self.names.items() if self.index in atom.free and name in own]


def fixed_ratio(top: Term, bottom: Term, index: Term) -> Term | None:
    ring = Fractions(index, top, bottom)
    ratio = ring.term(ring.sympy.factor(ring.of(top) / ring.of(bottom)))
    return None if index in ratio.free else ratio


def antidifferences(body: Term, index: Term) -> list[Summed] | None:
    """One for each product of powers and factorials in it."""
    ring, groups = Fractions(index, body), dict[Any, Any]()
    for monomial, weight in summands(body):
        value = weight * ring.of(monomial)
        if any(name not in ring.rates for name in ring.moving(value)):
            return None
        rational, kind = ring.sympy.factor(value).as_independent(*ring.moving(value), as_Add=False)
        kind, rational = (kind, rational) if ring.moving(value) else (ring.sympy.Integer(1), value)
        groups[kind] = groups.get(kind, 0) + rational
    found = [_of_one_kind(ring, kind, ring.sympy.cancel(rational)) for kind, rational in groups.items()]
    return None if None in found else [each for each in found if each]


def _of_one_kind(ring: Fractions, kind: Any, rational: Any) -> Summed | None:
    """Tries a quotient of polynomials, with unknown coefficients above, times the kind."""
    sympy, i = ring.sympy, ring.i
    rate = sympy.cancel(kind.subs({name: name * each for name, each in ring.rates.items()}, simultaneous=True) / kind)
    top, bottom = sympy.fraction(rational)
    if ring.moving(rate):
        return None
    poles = [(each, times) for each, times in sympy.factor_list(bottom, i)[1] if each.has(i)]
    below = sympy.Integer(1)
    for pole, times in poles:  # all that lies between two poles a whole number apart
        for shift in range(1, MOST_SHIFT + 1):
            if any(sympy.expand(pole.subs(i, i + shift) - other) == 0 for other, _ in poles):
                below = sympy.lcm(below, math.prod(pole.subs(i, i + each) ** times for each in range(shift)))
    count = sympy.degree(below, i) + max(sympy.degree(top, i) - sympy.degree(bottom, i), 0) + 2
    if count > MOST_UNKNOWNS:
        return None
    weight, *unknowns = sympy.symbols(f"c0:{count + 1}")
    guess = sum(each * i**degree for degree, each in enumerate(unknowns)) / below
    standard, argument, shift, known = _standard(sympy, i, rate, [pole for pole, _ in poles])
    gap = sympy.numer(sympy.together(guess.subs(i, i + 1) * rate - guess + weight * known - rational))
    for values in sympy.linsolve(sympy.Poly(gap, i).coeffs(), [*unknowns, weight]):
        free = dict.fromkeys([*unknowns, weight], 0)
        solved = {name: value.subs(free) for name, value in zip([*unknowns, weight], values, strict=True)}
        closed, at_zero = sympy.factor(guess.subs(solved)), kind.subs(dict.fromkeys(ring.rates, 1) | ring.firsts)
        share = sympy.factor(solved[weight] * at_zero / (argument**shift if standard == "log" else 1))
        return Summed(
            multiply(ring.term(closed), ring.term(kind)), ring.term(share), standard, ring.term(argument), shift
        )
    return None


def _standard(sympy: Any, i: Any, rate: Any, poles: list[Any]) -> tuple[str, Any, int, Any]:
    """The standard series with that rate, its argument and shift, and the factor of its term beside the kind."""
    if not (argument := sympy.cancel(rate * (i + 1))).has(i):
        return "exp", argument, 0, 1
    shifts = [int(each - i) for each in poles if (each - i).is_Integer]
    if rate.has(i) or not shifts:
        return "", sympy.Integer(1), 0, 0
    return ("squares" if rate == 1 else "log"), rate, min(shifts), (i + min(shifts)) ** (-2 if rate == 1 else -1)
