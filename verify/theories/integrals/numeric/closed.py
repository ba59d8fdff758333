"""The integrals that have exact values: a polynomial times an exponential, a Gaussian, or powers of lines.

Coefficients and ends may be any kind of number, so these also serve under a derivative and inside another integral.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from verify.refute.numbers import scalars
from verify.refute.numbers.limits import Undecided
from verify.refute.numbers.quantity import Scalar, is_nought
from verify.refute.numbers.scalars import HALF, Special, divide
from verify.theories.counting.model import GAMMA
from verify.theories.integrals.numeric.curves import VARIABLE, Curve, Piece, Powers, compare, is_infinite, raised
from verify.theories.integrals.numeric.quadrature import Diverges
from verify.theories.trigonometry.model import COS, SIN, pi

LARGEST_ERF = 12  # beyond it, 1 - erf(x) is only bounded
Line = Sequence[Scalar]  # the coefficients of a polynomial, from the constant one up


def _erf_between(context: Any, interval: Any) -> Any:
    def at(x: Any) -> Any:
        if x < 0:
            return -at(-x)
        if x > LARGEST_ERF:
            return 1 - context.mpf([0, 1]) * context.exp(-(min(x, context.mpf(context.prec)) ** 2))
        total, term, count = context.mpf(0), x, 0
        while count < 4 * x.b**2 or term.b > context.ldexp(total.a, -context.prec):  # then each is under half the last
            total, count = total + term, count + 1
            term = term * 2 * x**2 / (2 * count + 1)
        return (total + term * context.mpf([0, 2])) * 2 * context.exp(-(x**2)) / context.sqrt(context.pi)

    return context.mpf([at(interval.a).a, at(interval.b).b])


ERF: Special = Special(
    name="erf",
    exactly=lambda x: 0 if not scalars.sign(x) else -ERF(-x) if scalars.sign(x) < 0 else None,
    enclosed=_erf_between,
    in_floats=math.erf,
    slope=lambda x: 2 * scalars.exp(-x * x) * scalars.power(pi(), -HALF),
)


def _value(line: Line, point: Scalar) -> Scalar:
    total: Scalar = 0
    for weight in reversed(line):
        total = total * point + weight
    return total


def _moved(line: Line, origin: Scalar, stretch: Scalar) -> list[Scalar]:
    """In y, where x = origin + stretch*y."""
    return [
        sum(math.comb(n, k) * weight * scalars.power(origin, n - k) for n, weight in enumerate(line) if n >= k)
        * scalars.power(stretch, k)
        for k in range(len(line))
    ]


def _divergence(line: Line) -> Scalar:
    """The rest of the body does not fall off, so only a polynomial that vanishes has an integral."""
    if any(scalars.sign(weight) for weight in line):
        raise Diverges
    return 0


def of_a_polynomial(line: Line, low: Scalar, high: Scalar) -> Scalar:
    if is_infinite(low) or is_infinite(high):
        return _divergence(line)
    primitive = [0, *[weight * Fraction(1, n + 1) for n, weight in enumerate(line)]]
    return _value(primitive, high) - _value(primitive, low)


def _with_an_exponential(line: Line, exponent: Line, piece: Piece) -> Scalar | None:
    """The primitive is a polynomial times the exponential, and for a Gaussian also a multiple of `erf`."""
    if (sign := scalars.sign(exponent[-1])) == 0:
        return None
    degree = len(exponent) - 1
    if any(is_infinite(end) and sign * way**degree > 0 for end, way in ((piece.low, -1), (piece.high, 1))):
        return _divergence(line)
    if degree > 2 or (degree == 2 and sign > 0):
        return None
    slope, rest, primitive = [n * weight for n, weight in enumerate(exponent)][1:], list(line), [0] * len(line)
    for n in reversed(range(len(line) - degree + 1)):
        primitive[n] = weight = divide(rest[n + degree - 1], slope[-1])
        for k in range(degree - 1):
            rest[n + k] = rest[n + k] - weight * slope[k]
        if n:
            rest[n - 1] = rest[n - 1] - n * weight

    def at(end: Scalar) -> Scalar:
        value = 0 if is_infinite(end) else _value(primitive, end) * scalars.exp(_value(exponent, end))
        if degree == 1 or is_nought(rest[0]):
            return value
        centre, root = divide(-slope[0], slope[1]), scalars.power(-exponent[2], HALF)
        share = compare(end, 0) if is_infinite(end) else ERF(root * (end - centre))
        half = scalars.power(pi(), HALF) * divide(scalars.exp(_value(exponent, centre)), 2 * root)
        return value + rest[0] * half * share

    return at(piece.high) - at(piece.low)


def _power_and_log(power: Scalar, logs: int, end: Scalar) -> Scalar:
    """A primitive of y^power*log(y)^logs at an end, which may be 0 or infinity."""
    sign = scalars.sign(power + 1)
    if is_infinite(end) or not scalars.sign(end):
        if sign != (-1 if is_infinite(end) else 1):
            raise Diverges
        return 0
    if sign == 0:
        return scalars.power(scalars.log(end), logs + 1) * Fraction(1, logs + 1)
    lower = logs * _power_and_log(power, logs - 1, end) if logs else 0
    return divide(raised(end, power + 1) * (scalars.power(scalars.log(end), logs) if logs else 1) - lower, power + 1)


def _gamma(power: Scalar, rate: Scalar, degree: Scalar) -> Scalar:
    """Of y^power*exp(-rate*y^degree), from 0 to infinity."""
    shape = divide(power + 1, degree)
    if scalars.sign(rate) <= 0:
        raise Undecided("an exponential does not fall off")
    if scalars.sign(shape) <= 0:
        raise Diverges
    return divide(GAMMA(shape), raised(rate, shape) * degree * scalars.sign(degree))


def _with_one_line(line: Line, rest: Powers, base: Curve) -> Scalar | None:
    """In y, the base, whose slope is 1 or -1. Of several powers of y, one that diverges is not cancelled by another."""
    offset, way = base.polynomial() or (0, 0)
    if way not in (1, -1):
        return None
    ends = [math.inf if is_infinite(end) else offset + way * end for end in (base.piece.low, base.piece.high)[::way]]
    kinds = {factor.kind: (factor, power) for factor, power in rest.items()}
    power, logs = (kinds.get(kind, (None, 0))[1] for kind in ("base", "log"))
    weights = [
        (power + n, weight) for n, weight in enumerate(_moved(line, -offset * way, way)) if not is_nought(weight)
    ]
    weights = [(each, weight) for each, weight in weights if scalars.sign(weight)]
    if "exp" not in kinds:
        return sum(w * (_power_and_log(p, logs, ends[1]) - _power_and_log(p, logs, ends[0])) for p, w in weights)
    exponent = kinds["exp"][0].argument
    if polynomial := exponent.polynomial():
        constant, *others = _moved(polynomial, -offset * way, way)
        terms = [(n, weight) for n, weight in enumerate(others, 1) if not is_nought(weight)]
    else:
        is_plain = all(
            [(each.kind, each.argument) for each in powers] == [("base", base)] for powers, _ in exponent.terms
        )
        constant, terms = 0, [(*powers.values(), weight) for powers, weight in exponent.terms] if is_plain else []
    if logs or len(terms) != 1 or not is_infinite(ends[1]) or scalars.sign(ends[0]):
        return None
    return scalars.exp(constant) * sum(weight * _gamma(each, -terms[0][1], terms[0][0]) for each, weight in weights)


def _beta(line: Line, rest: Powers, piece: Piece) -> Scalar | None:
    if is_infinite(piece.low) or is_infinite(piece.high):
        return None
    powers = {factor.argument: power for factor, power in rest.items() if factor.kind == "base"}
    left, right = powers.get(piece.variable - piece.low), powers.get(piece.high - piece.variable)
    if len(rest) != 2 or left is None or right is None or min(scalars.sign(left + 1), scalars.sign(right + 1)) <= 0:
        return None
    length = piece.high - piece.low
    return raised(length, left + right + 1) * sum(
        weight * divide(GAMMA(left + n + 1) * GAMMA(right + 1), GAMMA(left + right + n + 2))
        for n, weight in enumerate(_moved(line, piece.low, length))
    )


def _with_a_wave(line: Line, rest: Powers, piece: Piece) -> Scalar | None:
    """One sine or cosine of a line times a Gaussian, over the whole line."""
    kinds = {factor.kind: factor for factor, power in rest.items() if power == 1}
    if len(line) != 1 or len(rest) != 2 or kinds.keys() != {"call", "exp"} or kinds["call"].function not in (SIN, COS):
        return None
    angle, exponent = [kinds[kind].argument.polynomial() or [] for kind in ("call", "exp")]
    if (len(angle), len(exponent)) != (2, 3) or not (is_infinite(piece.low) and is_infinite(piece.high)):
        return None
    if scalars.sign(rate := -exponent[2]) <= 0:
        return None
    centre = divide(exponent[1], 2 * rate)
    height = scalars.exp(_value(exponent, centre) - divide(angle[1] * angle[1], 4 * rate))
    return line[0] * height * scalars.power(divide(pi(), rate), HALF) * kinds["call"].function(_value(angle, centre))


def _of_a_group(line: Line, rest: Powers, piece: Piece) -> Scalar | None:
    if not rest:
        return of_a_polynomial(line, piece.low, piece.high)
    if any(factor.kind == "call" for factor in rest):
        return _with_a_wave(line, rest, piece)
    bases = list(dict.fromkeys(factor.argument for factor in rest if factor.kind != "exp"))
    if not bases:
        exponent = next(iter(rest)).argument.polynomial()
        return exponent and _with_an_exponential(line, exponent, piece)
    if len(bases) == 1 and len(bases[0].polynomial() or ()) == 2:
        return _with_one_line(line, rest, bases[0])
    return _beta(line, rest, piece)


def exactly(curve: Curve) -> tuple[Scalar, Scalar]:
    """The integral of the terms that have one, and the other terms. Alone, one group of terms can show divergence."""
    groups: dict[object, list[tuple[Powers, Scalar]]] = {}
    for powers, weight in curve.terms:
        groups.setdefault(frozenset(each for each in powers.items() if each[0] is not VARIABLE), []).append(
            (powers, weight)
        )
    total, left, diverging = 0, list[list[tuple[Powers, Scalar]]](), 0
    for terms in groups.values():
        weights = {powers.get(VARIABLE, 0): weight for powers, weight in terms}
        rest = {factor: power for factor, power in terms[0][0].items() if factor is not VARIABLE}
        curve.piece.fuel.spend(len(terms))
        curve.piece.fuel.charge(200 * (max(weights) + 1))
        try:
            value = _of_a_group([weights.get(n, 0) for n in range(max(weights) + 1)], rest, curve.piece)
        except Diverges:
            value, diverging = None, diverging + len(terms)
        except Undecided:
            value = None
        total, left = (total, [*left, terms]) if value is None else (total + value, left)
    if len(left) == 1 and diverging:
        raise Diverges
    return total, curve.of(term for terms in left for term in terms)
