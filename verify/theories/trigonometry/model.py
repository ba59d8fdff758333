"""Their values: exact at the familiar angles, and else enclosed in intervals."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import cache, partial

from verify.language.tree.expressions import Expr
from verify.refute.evaluation.models import Model, always, never, of_one_number, smooth
from verify.refute.evaluation.terms import Terms
from verify.refute.evaluation.values import Environment
from verify.refute.numbers import scalars
from verify.refute.numbers.irrational import Irrational
from verify.refute.numbers.quantity import Scalar, is_rational
from verify.refute.numbers.scalars import HALF, Special, negation

# For q from 0 to 1/2, the square of sin(q*pi) where that is a fraction.
_SQUARED_SINES = {0: 0, Fraction(1, 6): Fraction(1, 4), Fraction(1, 4): HALF, Fraction(1, 3): Fraction(3, 4), HALF: 1}

_PI = Special(
    name="pi",
    exactly=lambda _: None,
    enclosed=lambda context, _: +context.pi,
    in_floats=lambda _: math.pi,
    slope=lambda _: 0,
)


@cache
def pi() -> Irrational:
    return _PI(0)


def _simpler(quarters: int, angle: Scalar) -> Scalar | None:
    """The sine of the angle plus so many right angles, from a smaller angle if there is one."""
    [monomial] = pi().terms
    multiple = angle.terms.get(monomial, 0) if isinstance(angle, Irrational) else 0
    turned = math.floor(2 * multiple)
    part, rest = multiple - turned * HALF, angle - multiple * pi()
    side, is_cosine = (-1) ** ((quarters + turned) // 2 % 2), (quarters + turned) % 2 == 1
    if is_rational(rest) and rest == 0 and part in _SQUARED_SINES:
        return side * scalars.power(_SQUARED_SINES[HALF - part if is_cosine else part], HALF)
    if turned:
        return side * (COS if is_cosine else SIN)(rest + part * pi())
    if is_rational(angle) and angle < 0:
        return COS(-angle) if is_cosine else -SIN(-angle)
    return None


def _simpler_arctan(number: Scalar) -> Scalar | None:
    if scalars.sign(number) < 0:
        return -_ARCTAN(-number)
    return number * pi() * Fraction(1, 4) if number in (0, 1) else None


SIN: Special = Special(
    name="sin",
    exactly=partial(_simpler, 0),
    enclosed=lambda context, x: context.sin(x),
    in_floats=math.sin,
    slope=lambda x: COS(x),
)
COS: Special = Special(
    name="cos",
    exactly=partial(_simpler, 1),
    enclosed=lambda context, x: context.cos(x),
    in_floats=math.cos,
    slope=lambda x: -SIN(x),
)
_ARCTAN: Special = Special(
    name="arctan",
    exactly=_simpler_arctan,
    enclosed=lambda context, x: context.atan2(x, context.mpf(1)),
    in_floats=math.atan,
    slope=lambda x: scalars.divide(1, 1 + x * x),
)


def _tan(at: Terms, term: Expr, env: Environment) -> Scalar:
    angle = at.inexact(at.value(term.args[0], env))
    cosine = COS(angle)
    at.require(negation(at.equal_numbers(cosine, 0)), term, "cos({0}) != 0", term.args[0], value=angle)
    return scalars.divide(SIN(angle), cosine)


def _angles() -> list[Scalar]:
    return [pi() * Fraction(quarters, 4) for quarters in (2, 4, 1, -2, -4, 6, 8)]


MODELS = {
    "pi": Model(
        value=lambda at, *_: _PI(at.inexact(0)),
        is_plainly_defined=always,
        smoothness=smooth,
        landmarks=_angles,
    ),
    "sin": of_one_number(SIN, _angles),
    "cos": of_one_number(COS, _angles),
    "tan": Model(value=_tan, is_plainly_defined=never, smoothness=smooth, landmarks=_angles),
    "arctan": of_one_number(_ARCTAN),
}
