"""The two functions that means need and the language has no name for."""

from __future__ import annotations

import math
from fractions import Fraction
from itertools import count
from typing import Any, NoReturn

from verify.refute.numbers import scalars
from verify.refute.numbers.limits import Undecided
from verify.refute.numbers.quantity import Scalar, is_rational
from verify.refute.numbers.scalars import HALF, Special
from verify.theories.counting.model import LARGEST
from verify.theories.trigonometry.model import pi

FARTHEST = 40  # standard deviations. The series for a tail takes about the square of that many terms


def _unavailable(*_: object) -> NoReturn:
    raise Undecided("a mean is not worked out in this way")


def _enclosed_tail(context: Any, x: Any) -> Any:
    """1/2 less the density times the sum of x^(2k + 1)/(1*3*…*(2k + 1)). Once terms halve, the last bounds the rest."""
    if not abs(x).b < FARTHEST:
        raise Undecided("a tail is too thin to work out")
    term = total = x
    for k in count(1):
        term = term * x * x / (2 * k + 1)
        total += term
        if (2 * x * x).b < 2 * k + 3 and abs(term).b < context.ldexp(1, -context.prec):
            break
    slack = context.mpf([-1, 1])
    density = context.exp(-x * x / 2) / context.sqrt(2 * context.pi) * (1 + slack * context.ldexp(1, 4 - context.prec))
    return context.mpf(1) / 2 - density * (total + slack * abs(term))


def _simpler_tail(x: Scalar) -> Scalar | None:
    side = scalars.sign(x)
    return None if side > 0 else 1 - NORMAL_TAIL(-x) if side else HALF


NORMAL_TAIL: Special = Special(  # the chance that a standard normal variable is above a number
    name="normal_tail",
    exactly=_simpler_tail,
    enclosed=_enclosed_tail,
    in_floats=lambda x: math.erfc(x / math.sqrt(2)) / 2,
    slope=lambda x: -scalars.exp(-HALF * x * x) * scalars.power(2 * pi(), -HALF),
)


def _enclosed_digamma(context: Any, x: Any) -> Any:
    """Far enough to the right, by Stirling's series, whose error is less than the first term that is left out."""
    from mpmath import bernfrac

    if not x.a > 0:
        raise Undecided("`digamma` is not worked out there")
    steps = context.prec // 4
    total = -sum(1 / (x + step) for step in range(steps))
    x += steps
    terms = [context.mpf(int(p)) / int(q) / (k * x**k) for k in range(2, steps + 3, 2) for p, q in [bernfrac(k)]]
    slack = context.mpf([-1, 1])
    logarithm = context.log(x) * (1 + slack * context.ldexp(1, 4 - context.prec))
    return total + logarithm - 1 / (2 * x) - sum(terms[:-1]) + slack * abs(terms[-1])


def _simpler_digamma(x: Scalar) -> Scalar | None:
    if not is_rational(x) or not 1 < x < LARGEST:
        return None
    steps = math.ceil(x) - 1
    return DIGAMMA(x - steps) + sum(1 / Fraction(x - step) for step in range(1, steps + 1))


DIGAMMA: Special = Special(  # the derivative of log(Gamma(x))
    name="digamma", exactly=_simpler_digamma, enclosed=_enclosed_digamma, in_floats=_unavailable, slope=_unavailable
)
