"""The sign that a curve has throughout its interval. Where it has a zero there, the interval is cut at it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from verify.refute.numbers import scalars
from verify.refute.numbers.limits import Undecided
from verify.refute.numbers.quantity import Scalar, is_nought, is_rational
from verify.theories.integrals.numeric.curves import VARIABLE, Curve, Cut, Factor, Powers
from verify.theories.integrals.numeric.intervals import Interval, between
from verify.theories.trigonometry.model import pi

MOST_HALVINGS = 40  # of the interval, to see that a curve keeps off 0
QUARTER_TURNS = 8  # on each side of 0, at which a zero is looked for


def sign_of(curve: Curve) -> int:
    curve.piece.fuel.spend(len(curve.terms))
    if len(curve.terms) == 1:
        [(powers, weight)] = curve.terms
        sign = scalars.sign(weight)
        for factor, power in powers.items():
            sign *= _of_a_factor(curve, factor) ** power if factor.kind not in ("base", "exp") else 1
        return sign
    if plain := plain_sign(curve):
        return plain
    if (simpler := _without_a_common_factor(curve)) is not None:
        return scalars.sign(simpler[0]) * scalars.sign(simpler[1])
    if (line := curve.polynomial()) and len(line) <= 3:
        return _beside(curve, _roots(line))
    return _through_logs(curve) or _by_intervals(curve)


def plain_sign(number: Scalar, weakly: bool = False) -> int | None:
    """Where the form of its terms shows it, with no cut. With `weakly`, it may also be 0 in places."""
    if not isinstance(number, Curve):
        return scalars.sign(number)
    signs, is_strict = set(), weakly
    for powers, weight in number.terms:
        others = [power for factor, power in powers.items() if factor.kind not in ("base", "exp")]
        if any(power % 2 for power in others) or not (sign := plain_sign(weight, weakly=True)):
            return None
        signs.add(sign)
        is_strict = is_strict or (not others and plain_sign(weight) is not None)
    return signs.pop() if len(signs) == 1 and is_strict else None


def _of_a_factor(curve: Curve, factor: Factor) -> int:
    if factor is VARIABLE:
        return _beside(curve.piece.variable, [0])
    if factor.kind == "log":
        return scalars.sign(factor.argument - 1)
    return _by_intervals(curve.of([({factor: 1}, 1)]))


def _beside(curve: Curve, zeros: Sequence[Scalar]) -> int:
    """These are all its zeros."""
    for zero in zeros:
        if curve.piece.holds(zero):
            raise Cut(curve.piece, zero)
    return scalars.sign(curve.at(curve.piece.middle))


def _roots(line: Sequence[Scalar]) -> list[Scalar]:
    if len(line) == 1 or not scalars.sign(line[-1]):
        return _roots(line[:-1]) if len(line) > 1 else []
    if len(line) == 2:
        return [scalars.divide(-line[0], line[1])]
    constant, linear, square = line
    gap = linear * linear - 4 * square * constant
    if (sign := scalars.sign(gap)) < 0:
        return []
    spread = scalars.power(gap, scalars.HALF) if sign else 0
    return [scalars.divide(side * spread - linear, 2 * square) for side in (1, -1)]


def _without_a_common_factor(curve: Curve) -> tuple[Scalar, Scalar] | None:
    """Two numbers whose signs multiply to its own: a shared factor or a denominator goes."""
    all_powers = [powers for powers, _ in curve.terms]
    for factor in dict.fromkeys(each for powers in all_powers for each in powers):
        exponents = [powers.get(factor, 0) for powers in all_powers]
        if all(map(is_rational, exponents)) and (least := min(exponents)):
            inverse = [(factor, -least)]
            rest = sum(curve.product([*powers.items(), *inverse], weight) for powers, weight in curve.terms)
            return (1 if factor.kind in ("base", "exp") else curve.product([(factor, least)])), rest
    return None


def _through_logs(curve: Curve) -> int | None:
    """For a constant and a multiple of one log, or for two positive products with unlike signs."""
    if len(curve.terms) != 2:
        return None
    (first, one), (second, other) = sorted(curve.terms, key=lambda term: not term[0])
    if not second and [(factor.kind, power) for factor, power in first.items()] == [("log", 1)]:
        base = next(iter(first)).argument
        return scalars.sign(one) * scalars.sign(base - scalars.exp(scalars.divide(-other, one)))
    if _is_a_growth(first) and _is_a_growth(second) and scalars.sign(one) == -(sign := scalars.sign(other)) != 0:
        sizes = curve.product(second.items(), sign * other), curve.product(first.items(), -sign * one)
        return sign * scalars.sign(scalars.log(sizes[0]) - scalars.log(sizes[1]))
    return None


def _is_a_growth(powers: Powers) -> bool:
    return all(factor.kind in ("base", "exp") for factor in powers)


def _by_intervals(curve: Curve) -> int:
    pending, signs = [between(curve.piece.low, curve.piece.high)], set()
    for _ in range(MOST_HALVINGS):
        part = pending.pop(0)
        curve.piece.fuel.charge(Interval.STEPS * size_of(curve))
        try:
            signs.add(Interval.of(curve.at(part)).sign())
        except Undecided:
            pending += part.halves()
        if not pending and len(signs) == 1:
            return signs.pop()
        if not pending or len(signs) > 1:
            break
    for point in _likely_zeros(curve):
        with suppress(Undecided):
            if curve.piece.holds(point) and is_nought(curve.at(point)):
                raise Cut(curve.piece, point)
    raise Undecided("the sign of a part of an integrand is not known")


def size_of(number: Scalar) -> int:
    """How many operations a value takes, roughly."""
    if not isinstance(number, Curve):
        return 0
    factors = {factor for powers, _ in number.terms for factor in powers}
    return sum(1 + len(powers) for powers, _ in number.terms) + sum(3 + size_of(each.argument) for each in factors)


def _likely_zeros(curve: Curve) -> Iterator[Scalar]:
    yield from (0, 1, -1, 2, -2)
    if any(factor.kind == "call" for powers, _ in curve.terms for factor in powers):
        yield from (pi() * Fraction(turns, 2) for turns in range(-QUARTER_TURNS, QUARTER_TURNS + 1))
