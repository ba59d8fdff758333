"""The sign of an exact number, from rigorous intervals of rising precision."""

from __future__ import annotations

import math
from contextlib import suppress
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from mpmath.ctx_iv import MPIntervalContext
from mpmath.libmp import to_float, to_rational

from verify.refute.numbers.atoms import Atom, IsolatedRoot
from verify.refute.numbers.limits import Undecided
from verify.refute.numbers.quantity import Rational, Scalar, bits, is_rational

FIRST_PRECISION = 64
LAST_TRANSCENDENTAL_PRECISION = 1024
LAST_ALGEBRAIC_PRECISION = 16384
LAST_BISECTION_PRECISION = 1024
LARGEST_EXP_ARGUMENT = 2**40

AGREE = "two numbers agree to hundreds of digits, but are not known to be equal"

Interval = Any


class _TooCoarse(Exception):
    """The interval of a positive number reaches zero."""


def sign_of(number: Scalar) -> int:
    """Zero only if the number is algebraic, and too small to be anything else."""
    precision = FIRST_PRECISION
    zero_below = None
    while precision <= (LAST_TRANSCENDENTAL_PRECISION if zero_below is None else LAST_ALGEBRAIC_PRECISION):
        try:
            interval = interval_of(number, precision)
        except _TooCoarse:
            interval = context_at(precision).mpf([-1, 1])
        if interval.a > 0 or interval.b < 0:
            return 1 if interval.a > 0 else -1
        if precision == FIRST_PRECISION:
            zero_below = _separation_bits(number)
        elif zero_below is not None and abs(interval).b < context_at(precision).ldexp(1, -zero_below):
            return 0
        precision *= 4
    raise Undecided(AGREE)


def sign_of_call(function: Any, argument: Scalar) -> int:
    for precision in (FIRST_PRECISION, LAST_TRANSCENDENTAL_PRECISION):
        with suppress(_TooCoarse):
            interval = _enclose_call(function, argument, precision)
            if interval.a > 0 or interval.b < 0:
                return 1 if interval.a > 0 else -1
    raise Undecided(AGREE)


def bounds(number: Scalar, precision: int = 4 * FIRST_PRECISION) -> tuple[Fraction, Fraction]:
    ends = _ends(number, precision)
    if any(abs(exponent) > LAST_ALGEBRAIC_PRECISION for _, _, exponent, _ in ends):
        raise Undecided("a number is too large")
    low, high = (Fraction(*map(int, to_rational(end))) for end in ends)
    return low, high


def nearest_float(number: Scalar) -> float:
    return float(to_float(_ends(number, 4 * FIRST_PRECISION)[0]))


def _ends(number: Scalar, precision: int) -> Any:
    try:
        return interval_of(number, precision)._mpi_
    except _TooCoarse:
        raise Undecided("a number is too close to zero") from None


@cache
def context_at(precision: int) -> Any:
    """A context of our own: `mpmath.iv` has one precision for the whole process."""
    context = MPIntervalContext()
    context.prec = precision
    return context


def interval_of(number: Scalar, precision: int) -> Interval:
    if is_rational(number):
        interval = context_at(precision).mpf(number.numerator)
        return interval if number.denominator == 1 else interval / number.denominator
    total = 0
    for monomial, coefficient in number.terms.items():
        term = interval_of(coefficient, precision)
        for atom, power in monomial:
            term *= _enclose_power(atom, power, precision)
        total = term + total
    return total


@lru_cache(maxsize=4096)
def _enclose_power(atom: Atom, power: Rational, precision: int) -> Interval:
    if atom.kind == "exp":
        return _exp(interval_of(atom.argument, precision) * interval_of(power, precision), precision)
    if atom.kind == "root":
        base = _bisect(atom.argument, precision)
    elif atom.kind == "call":
        base = atom.argument.sign * _enclose_call(atom.argument.function, atom.argument.argument, precision)
    else:
        base = interval_of(atom.argument, precision)
        base = _log(base, precision) if atom.kind == "log" else base
    if not base.a > 0:
        raise _TooCoarse
    if power.denominator > 2 or bits(power) > 20:
        return _exp(_log(base, precision) * interval_of(power, precision), precision)
    return (base if power.denominator == 1 else context_at(precision).sqrt(base)) ** power.numerator


def _enclose_call(function: Any, argument: Scalar, precision: int) -> Interval:
    interval = interval_of(argument, precision)
    if not abs(interval).b < LARGEST_EXP_ARGUMENT:
        raise Undecided("a number is too large")
    return widened(function.enclosed(context_at(precision), interval), precision)


def _exp(interval: Interval, precision: int) -> Interval:
    if not abs(interval).b < LARGEST_EXP_ARGUMENT:
        raise Undecided("a number is too large")
    return widened(context_at(precision).exp(interval), precision)


def _log(interval: Interval, precision: int) -> Interval:
    if not interval.a > 0:
        raise _TooCoarse
    return widened(context_at(precision).log(interval), precision)


def widened(interval: Interval, precision: int) -> Interval:
    """mpmath rounds its approximation of a function outwards, which can leave the last bit wrong."""
    context = context_at(precision)
    return interval * (1 + context.mpf([-1, 1]) * context.ldexp(1, 4 - precision))


@lru_cache(maxsize=256)
def _bisect(root: IsolatedRoot, precision: int) -> Interval:
    if precision > LAST_BISECTION_PRECISION:
        raise Undecided("a root is needed to too many digits")
    scale = math.lcm(root.low.denominator, root.high.denominator) << precision
    scaled = [value * scale**power for power, value in enumerate(reversed(root.coefficients))]

    def is_positive(numerator: int) -> bool:
        total = 0
        for value in scaled:
            total = total * numerator + value
        return total > 0

    low, high = int(root.low * scale), int(root.high * scale)
    rising = is_positive(high)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if is_positive(middle) == rising else (middle, high)
    return context_at(precision).mpf([low, high]) / scale


def _separation_bits(number: Scalar) -> int | None:
    """Liouville's inequality: an algebraic number of degree d and Weil height h is 0, or at least 2^(-d*h) in size."""
    denominators: dict[Atom, int] = {}
    height = _height(number, denominators)
    if height is None:
        return None
    degree = math.prod(
        denominator * (len(atom.argument.coefficients) - 1 if atom.kind == "root" else 1)
        for atom, denominator in denominators.items()
    )
    return degree * height + 1 if degree * height < LAST_ALGEBRAIC_PRECISION else None


def _height(number: Scalar, denominators: dict[Atom, int]) -> int | None:
    """A bound on the Weil height in bits, or None for `exp` and `log`. Notes which roots of each atom are taken."""
    if is_rational(number):
        return bits(number)
    total = len(number.terms)
    for monomial, coefficient in number.terms.items():
        total += bits(coefficient)
        for atom, power in monomial:
            denominators[atom] = math.lcm(denominators.get(atom, 1), power.denominator)
            if atom.kind == "root":
                inner: int | None = bits(sum(map(abs, atom.argument.coefficients)))
            else:
                inner = _height(atom.argument, denominators) if atom.kind == "base" else None
            if inner is None:
                return None
            total += math.ceil(abs(Fraction(power)) * inner)
    return total
