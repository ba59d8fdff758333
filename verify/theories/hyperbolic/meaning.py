"""Each stays an atom until its definition is needed."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from verify.kernel.terms import Rational
from verify.language.theory.declaring import new_function, positive, sign_of_argument
from verify.language.tree.built_ins import Operator
from verify.language.tree.expressions import REAL


def _smooth(name: str, at_zero: Rational, derivative: str, sign: Callable[..., int], sympy: str) -> Operator:
    return new_function(
        f"{name}(x in Real)",
        gives=REAL,
        exactly=lambda x: at_zero if x == 0 else None,
        needs="true",
        sign=sign,
        derivative=derivative,
        continuous="true",
        differentiable="true",
        latex=(name,),
        typeset=("word", name),
        sympy=sympy,
    )


OPERATORS = [
    _smooth("sinh", 0, "cosh(x)", sign_of_argument, "sinh"),
    _smooth("cosh", 1, "sinh(x)", positive, "cosh"),
    _smooth("tanh", 0, "1 - tanh(x)^2", sign_of_argument, "tanh"),
    _smooth("sigmoid", Fraction(1, 2), "sigmoid(x)*(1 - sigmoid(x))", positive, ""),
]
