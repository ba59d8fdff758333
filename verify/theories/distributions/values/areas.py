"""The exact integral of a Varying over its piece."""

from __future__ import annotations

from collections.abc import Callable

from verify.refute.numbers import scalars
from verify.refute.numbers.limits import Undecided
from verify.refute.numbers.quantity import Scalar, is_nought, is_rational
from verify.refute.numbers.scalars import HALF, divide, sign
from verify.theories.counting.model import GAMMA
from verify.theories.distributions.values.special import DIGAMMA, NORMAL_TAIL
from verify.theories.distributions.values.varying import Piece, Shape, Varying
from verify.theories.trigonometry.model import pi

NO_FORMULA = "this mean has no formula here"


class Diverges(Exception):
    """The mean certainly does not converge absolutely."""


def is_natural(number: Scalar) -> bool:
    return is_rational(number) and number.denominator == 1 and number >= 0


def raised(base: Scalar, exponent: Scalar) -> Scalar:
    """Of a positive number, or by an integer."""
    return scalars.power(base, exponent) if is_rational(exponent) else scalars.exp(exponent * scalars.log(base))


def area(number: Varying) -> Scalar:
    if _diverges(number):
        raise Diverges
    areas = [(each, _of_shape(shape, number.piece)) for shape, each in number.terms.items()]
    return sum(number.piece.at.counted(each * size) for each, size in areas)


def _diverges(number: Varying) -> bool:
    """At an infinite end or at 0, by the terms that are largest there."""
    piece, live = number.piece, number.live
    if not live or not all(is_rational(part) for shape in live for part in shape):
        return False

    def survives(size: Callable[[Shape], tuple[Scalar, ...]], least: tuple[int, ...]) -> bool:
        largest = max(map(size, live))
        return largest >= least and sign(sum(each for shape, each in live.items() if size(shape) == largest)) != 0

    if all(shape.has_only("power", "tilt", "bend", "logs") for shape in live):
        for way, end in ((-1, piece.low), (1, piece.high)):
            if end is None and survives(lambda it, way=way: (it.bend, way * it.tilt, it.power, it.logs), (0, 0, -1)):  # type: ignore[misc]
                return True
    is_at_zero = any(end is not None and is_nought(end) for end in (piece.low, piece.high))
    return is_at_zero and not any(each.rest_logs for each in live) and survives(lambda it: (-it.power, it.logs), (1,))


def _of_shape(shape: Shape, piece: Piece) -> Scalar:
    """It has a value only if the integral converges absolutely."""
    piece.at.fuel.spend(20 * (1 + (int(shape.power) if is_natural(shape.power) else 0)))
    starts_at_zero = piece.low is not None and is_nought(piece.low)
    if not is_nought(shape.bend):
        if shape.has_only("power", "tilt", "bend") and is_natural(shape.power) and sign(shape.bend) < 0:
            return _of_a_bell(shape, piece)
    elif not is_nought(shape.tilt):
        if shape.has_only("power", "tilt") and is_natural(shape.power):
            return _by_parts(shape, piece.high, 1) - _by_parts(shape, piece.low, -1)
        if shape.has_only("power", "tilt", "logs") and starts_at_zero and piece.high is None:
            return _by_gamma(shape.power + 1, -shape.tilt, shape.logs)
    elif shape.has_only("power", "logs"):
        return _of_a_power(shape.power, shape.logs, piece.high) - _of_a_power(shape.power, shape.logs, piece.low)
    elif starts_at_zero and piece.high == 1:
        return _by_beta(shape)
    elif shape.has_only("power", "rest_power") and is_natural(shape.rest_power):
        lower = shape._replace(rest_power=shape.rest_power - 1)
        return _of_shape(lower, piece) - _of_shape(lower._replace(power=shape.power + 1), piece)
    raise Undecided(NO_FORMULA)


def _of_a_bell(shape: Shape, piece: Piece) -> Scalar:
    variance = divide(-HALF, shape.bend)
    centre, spread = shape.tilt * variance, scalars.power(variance, HALF)
    ends = ((piece.low, 1), (piece.high, -1))
    mass = sum(max(way, 0) if end is None else way * NORMAL_TAIL(divide(end - centre, spread)) for end, way in ends)
    before, now = 0, mass * spread * scalars.power(2 * pi(), HALF) * scalars.exp(HALF * shape.tilt * centre)
    for k in range(int(shape.power)):  # by parts
        heights = [way * _height(shape._replace(power=k), end) for end, way in ends if end is not None]
        before, now = now, centre * now + variance * (k * before + sum(heights))
    return now


def _height(shape: Shape, point: Scalar) -> Scalar:
    return scalars.power(point, shape.power) * scalars.exp(shape.tilt * point + shape.bend * point * point)


def _by_parts(shape: Shape, end: Scalar | None, way: int) -> Scalar:
    """An antiderivative of x^k * exp(t*x), at an end."""
    if not sign(shape.tilt) or (end is None and way * sign(shape.tilt) > 0):
        raise Undecided(NO_FORMULA)
    total = 0
    for k in range(int(shape.power) + 1) if end is not None else ():
        total = divide(_height(shape._replace(power=k), end) - k * total, shape.tilt)
    return total


def _by_gamma(order: Scalar, rate: Scalar, logs: int) -> Scalar:
    if sign(order) <= 0 or sign(rate) <= 0 or logs > 1:
        raise Undecided(NO_FORMULA)
    return GAMMA(order) * raised(rate, -order) * (DIGAMMA(order) - scalars.log(rate) if logs else 1)


def beta_function(first: Scalar, second: Scalar) -> Scalar:
    return divide(GAMMA(first) * GAMMA(second), GAMMA(first + second))


def _by_beta(shape: Shape) -> Scalar:
    first, second = shape.power + 1, shape.rest_power + 1
    if sign(first) <= 0 or sign(second) <= 0 or shape.logs + shape.rest_logs > 1:
        raise Undecided(NO_FORMULA)
    if not shape.logs + shape.rest_logs:
        return beta_function(first, second)
    return beta_function(first, second) * (DIGAMMA(first if shape.logs else second) - DIGAMMA(first + second))


def _of_a_power(power: Scalar, logs: int, end: Scalar | None) -> Scalar:
    """An antiderivative of x^power * log(x)^logs, at an end. A piece with a negative power lies on one side of 0."""
    rise = sign(power + 1)
    if end is None or (not (side := sign(end)) and rise <= 0):
        raise Undecided(NO_FORMULA)
    if not side:
        return 0
    if not rise:
        return divide(scalars.power(scalars.log(side * end), logs + 1), logs + 1)
    whole = raised(end, power + 1) * (scalars.power(scalars.log(end), logs) if logs else 1)
    return divide(whole - (logs * _of_a_power(power, logs - 1, end) if logs else 0), power + 1)
