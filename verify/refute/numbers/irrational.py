"""Exact numbers made of roots, `exp`, `log` and the theories' special functions.

A number is a sum of rational multiples of monomials, and a monomial a product of rational powers of positive atoms.
This form shows most equalities on its face: `sqrt(8) = 2*sqrt(2)`, `exp(log(3)) = 3`, `exp(1)*exp(2) = exp(3)`.
It is not unique, so a sign is never read off it, but comes from rigorous bounds.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from verify.refute.numbers.atoms import Atom, Call, IsolatedRoot, Kind, Monomial
from verify.refute.numbers.limits import MOST_BITS, Undecided
from verify.refute.numbers.quantity import Quantity, Rational, Scalar, bits, repeated_product, tidy, whole_power

MOST_TERMS = 2000
LONGEST_KEY = 4000
LARGEST_TRIAL_DIVISOR = 1000
SURD_BITS = 96
HIGHEST_SURD_POWER = 8


class Irrational(Quantity):
    """A number that is not a fraction on its face."""

    rank = 1

    def __init__(self, terms: dict[Monomial, Rational]) -> None:
        self.terms = terms

    @cached_property
    def key(self) -> str:
        return "+".join(
            _hexadecimal(coefficient) + "".join(f"*{atom.key}^{_hexadecimal(power)}" for atom, power in monomial)
            for monomial, coefficient in sorted(self.terms.items())
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Irrational) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return f"Irrational({float(self)})"

    def __float__(self) -> float:
        from verify.refute.numbers.enclosure import nearest_float

        return nearest_float(self)

    def plus(self, other: Scalar) -> Scalar:
        terms = dict(self.terms)
        for monomial, coefficient in _terms(other).items():
            terms[monomial] = terms.get(monomial, 0) + coefficient
        return _number(terms)

    def times(self, other: Scalar) -> Scalar:
        if not isinstance(other, Irrational):
            return _number({monomial: coefficient * other for monomial, coefficient in self.terms.items()})
        if len(self.terms) * len(other.terms) > MOST_TERMS:
            raise Undecided("a number has too many terms")
        terms: dict[Monomial, Rational] = {}
        for left, first in self.terms.items():
            for right, second in other.terms.items():
                for monomial, coefficient in _terms(_product(left, right)).items():
                    terms[monomial] = terms.get(monomial, 0) + first * second * coefficient
        return _number(terms)

    def raised(self, exponent: Rational) -> Scalar:
        if exponent.denominator == 1 and exponent >= 0:
            return repeated_product(self, int(exponent))
        sign = self.sign()
        if sign == 0:
            return 0
        content, powers, rest = _factored(self * sign)
        scaled = tuple((atom, power * exponent) for atom, power in powers.items())
        if isinstance(rest, Irrational):
            scaled += ((_atom("base", rest), exponent),)
        return _product((), scaled) * rational_power(content, exponent) * (sign if exponent % 2 else 1)

    def exp(self) -> Scalar:
        result: Scalar = 1
        for monomial, coefficient in self.terms.items():
            if len(monomial) == 1 and monomial[0][0].kind == "log" and monomial[0][1] == 1:
                inner = monomial[0][0].argument
                power = _raised(inner, coefficient)
            else:
                power = _power_of(_atom("exp", _number({monomial: 1})), coefficient)
            result = result * power
        return result

    def log(self) -> Scalar:
        content, powers, rest = _factored(self)
        result = rational_log(content) + _whole_log(rest)
        for atom, power in powers.items():
            inner = atom.argument if atom.kind == "base" else _power_of(atom, 1)
            result = result + power * (atom.argument if atom.kind == "exp" else _whole_log(inner))
        return result

    def sign(self) -> int:
        if all(coefficient > 0 for coefficient in self.terms.values()):
            return 1
        if all(coefficient < 0 for coefficient in self.terms.values()):
            return -1
        low, high = _surd_bounds(self) or (0, 0)
        if low > 0 or high < 0:
            return 1 if low > 0 else -1
        cleared = self._without_denominators()
        if not isinstance(cleared, Irrational):
            return _sign(cleared)
        from verify.refute.numbers.enclosure import sign_of

        return sign_of(cleared)

    def through(self, function: Any) -> Scalar:
        return called(function, self)

    def floor(self) -> int:
        from verify.refute.numbers.enclosure import bounds

        low, high = bounds(self)
        if high - low > 1 / 2:
            raise Undecided("a number is too large to round")
        return round(low) - (_sign(self - round(low)) < 0)

    def simplified(self) -> Scalar:
        """Over a common denominator, if that is shorter: 1 - e/(1 + e) is 1/(1 + e)."""
        content, powers, rest = _factored(self)
        joined = content * _product((), tuple(powers.items())) * rest
        return self if isinstance(joined, Irrational) and len(joined.key) >= len(self.key) else joined

    def _without_denominators(self) -> Scalar:
        """The number times a positive one, which leaves it no negative power."""
        content, _, rest = _factored(self)
        return content * rest


def rational_power(base: Rational, exponent: Rational) -> Scalar:
    if exponent.denominator == 1:
        return whole_power(base, int(exponent))
    if base == 0:
        return 0
    return _product((), tuple((_atom("base", factor), count * exponent) for factor, count in _factors(base)))


def rational_exp(argument: Rational) -> Scalar:
    return _power_of(_atom("exp", 1), argument) if argument else 1


def rational_log(argument: Rational) -> Scalar:
    return _number({((_atom("log", factor), 1),): count for factor, count in _factors(argument)})


def called(function: Any, argument: Scalar) -> Scalar:
    """The value of a Special, as an atom."""
    from verify.refute.numbers.enclosure import sign_of_call

    sign = sign_of_call(function, argument)
    return sign * _power_of(_atom("call", Call(function, argument, sign)), 1)


def polynomial_root(coefficients: Sequence[int], low: Fraction, high: Fraction) -> Scalar:
    """The root of an irreducible polynomial in an interval that holds no other, in radicals where that is easy."""
    if high <= 0:
        mirrored = [-value if power % 2 else value for power, value in enumerate(coefficients)]
        return -polynomial_root(mirrored, -high, -low)
    step = math.gcd(*(power for power, value in enumerate(coefficients) if value))
    reduced = coefficients[::step]  # a polynomial in x^step
    candidates: list[Scalar] = []
    if len(reduced) == 2:
        candidates = [Fraction(-reduced[0], reduced[1])]
    elif len(reduced) == 3:
        constant, linear, square = reduced
        spread = rational_power(linear * linear - 4 * square * constant, Fraction(1, 2))
        candidates = [(side * spread - linear) * Fraction(1, 2 * square) for side in (1, -1)]
    if low < 0:
        raise Undecided("the sign of a root is not known")
    for power in candidates:
        if _sign(power - low**step) >= 0 and _sign(high**step - power) >= 0:
            return _raised(power, tidy(Fraction(1, step)))
    return _power_of(_atom("root", IsolatedRoot(tuple(coefficients), low, high)), 1)


def _raised(base: Scalar, exponent: Rational) -> Scalar:
    return base.raised(exponent) if isinstance(base, Irrational) else rational_power(base, exponent)


def _sign(number: Scalar) -> int:
    return number.sign() if isinstance(number, Irrational) else (number > 0) - (number < 0)


def _surd_bounds(number: Scalar) -> tuple[int, int] | None:
    """Integers around number * 2^SURD_BITS, if it is made of square roots. Lengths then compare without mpmath."""
    low = high = 0
    one = 1 << SURD_BITS
    for monomial, coefficient in _terms(number).items():
        least = most = one
        for atom, power in monomial:
            is_surd = (
                atom.kind == "base"
                and power.denominator <= 2
                and abs(halves := int(2 * power)) <= 2 * HIGHEST_SURD_POWER
            )
            if not is_surd or (ends := _surd_bounds(atom.argument)) is None or ends[0] <= 0:
                return None
            below, above = math.isqrt(ends[0] * one), math.isqrt(ends[1] * one) + 1
            if power < 0:
                below, above = one * one // above, one * one // below + 1
            for _ in range(abs(halves)):
                least, most = least * below // one, most * above // one + 1
        least, most = (least, most) if coefficient > 0 else (most, least)
        low += least * coefficient.numerator // coefficient.denominator
        high += most * coefficient.numerator // coefficient.denominator + 1
    return low, high


def _hexadecimal(number: Rational) -> str:
    """Python refuses to write a long integer in decimal."""
    return f"{number.numerator:x}/{number.denominator:x}"


def _key(number: Scalar) -> str:
    return number.key if isinstance(number, Irrational) else _hexadecimal(number)


def _atom(kind: Kind, argument: Any) -> Atom:
    if isinstance(argument, IsolatedRoot):
        inner = repr(argument)
    else:
        inner = f"{argument.function.name} {_key(argument.argument)}" if isinstance(argument, Call) else _key(argument)
    if len(inner) > LONGEST_KEY:
        raise Undecided("a number is nested too deeply")
    return Atom(f"{kind}({inner})", kind, argument)


def _power_of(atom: Atom, power: Rational) -> Irrational:
    return Irrational({((atom, power),): 1})


def _terms(number: Scalar) -> dict[Monomial, Rational]:
    return number.terms if isinstance(number, Irrational) else {(): number}


def _number(terms: dict[Monomial, Rational]) -> Scalar:
    terms = {monomial: tidy(coefficient) for monomial, coefficient in terms.items() if coefficient}
    if len(terms) > MOST_TERMS or any(bits(coefficient) > MOST_BITS for coefficient in terms.values()):
        raise Undecided("a number is too large")
    return Irrational(terms) if any(terms) else terms.get((), 0)


@lru_cache(maxsize=4096)
def _product(left: Monomial, right: Monomial) -> Scalar:
    """Multiplies out whole powers of bases, and lowers powers of a polynomial's root below its degree."""
    powers = dict(left)
    for atom, power in right:
        powers[atom] = powers.get(atom, 0) + power
    factor: Scalar = 1
    for atom, power in powers.items():
        if atom.kind == "base" and (power >= 1 or not isinstance(atom.argument, Irrational)):
            whole = math.floor(power)
            multiply = repeated_product if isinstance(atom.argument, Irrational) else whole_power
            factor = factor * multiply(atom.argument, whole)
            powers[atom] = power - whole
        elif atom.kind == "root" and power >= (degree := len(atom.argument.coefficients) - 1):
            *lower, leading = atom.argument.coefficients
            rest: dict[Monomial, Rational] = {
                ((atom, k),) if k else (): Fraction(-value, leading) for k, value in enumerate(lower)
            }
            factor = factor * repeated_product(_number(rest), int(power // degree))
            powers[atom] = power % degree
    monomial = tuple(sorted((atom, tidy(power)) for atom, power in powers.items() if power))
    return _number({monomial: 1}) * factor


def _factored(number: Irrational) -> tuple[Rational, dict[Atom, Rational], Scalar]:
    """Splits off a positive fraction and a monomial. What is left has coprime whole coefficients and no denominator."""
    powers: dict[Atom, Rational] = {}
    rest: Scalar = number
    while isinstance(rest, Irrational) and (common := _common_monomial(rest)):
        inverse = tuple((atom, -power) for atom, power in common)
        rest = sum(coefficient * _product(monomial, inverse) for monomial, coefficient in rest.terms.items())
        for atom, power in common:
            powers[atom] = powers.get(atom, 0) + power
    coefficients = _terms(rest).values()
    content = Fraction(
        math.gcd(*(value.numerator for value in coefficients)) or 1,
        math.lcm(*(value.denominator for value in coefficients)),
    )
    return tidy(content), powers, rest * (1 / content)


def _common_monomial(number: Irrational) -> Monomial:
    monomials = [dict(monomial) for monomial in number.terms]
    atoms = sorted({atom for monomial in monomials for atom in monomial})
    least = ((atom, min(monomial.get(atom, 0) for monomial in monomials)) for atom in atoms)
    return tuple((atom, power) for atom, power in least if power)


def _whole_log(number: Scalar) -> Scalar:
    """The log of a number that splits no further. An atom must be positive, so its argument is above 1."""
    if not isinstance(number, Irrational):
        return rational_log(number)
    side = _sign(number - 1)
    if side == 0:
        return 0
    return side * _power_of(_atom("log", number if side > 0 else number.raised(-1)), 1)


def _factors(number: Rational) -> list[tuple[int, int]]:
    """Small primes with their powers, and whatever is left as one more factor."""
    factors = []
    for rest, direction in ((number.numerator, 1), (number.denominator, -1)):
        if rest.bit_length() > LONGEST_KEY:
            raise Undecided("a number is too large")
        for divisor in range(2, LARGEST_TRIAL_DIVISOR):
            if divisor * divisor > rest:
                break
            count = 0
            while rest % divisor == 0:
                rest, count = rest // divisor, count + 1
            if count:
                factors.append((divisor, direction * count))
        while rest > 1 and math.isqrt(rest) ** 2 == rest:
            rest, direction = math.isqrt(rest), 2 * direction
        if rest > 1:
            factors.append((rest, direction))
    return factors
