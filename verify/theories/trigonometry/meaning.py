"""What the kernel knows of each function apart from its laws."""

from __future__ import annotations

from verify.kernel.terms import Rational
from verify.language.theory.declaring import any_sign, never_exact, new_function, positive, sign_of_argument
from verify.language.tree.expressions import REAL


def _zero_at_zero(x: Rational) -> int | None:
    return 0 if x == 0 else None


OPERATORS = [
    new_function(
        "pi",
        gives=REAL,
        exactly=never_exact,
        needs="true",
        sign=positive,
        derivative="0",
        continuous="true",
        differentiable="true",
        latex=("pi",),
        typeset=("alone", "π"),
        sympy="",
    ),
    new_function(
        "sin(x in Real)",
        gives=REAL,
        exactly=_zero_at_zero,
        needs="true",
        sign=any_sign,
        derivative="cos(x)",
        continuous="true",
        differentiable="true",
        latex=("sin",),
        typeset=("word", "sin"),
        sympy="sin",
    ),
    new_function(
        "cos(x in Real)",
        gives=REAL,
        exactly=lambda x: 1 if x == 0 else None,
        needs="true",
        sign=any_sign,
        derivative="-sin(x)",
        continuous="true",
        differentiable="true",
        latex=("cos",),
        typeset=("word", "cos"),
        sympy="cos",
    ),
    new_function(
        "tan(x in Real)",
        gives=REAL,
        exactly=_zero_at_zero,
        needs="cos(x) != 0",
        sign=any_sign,
        derivative="1 + tan(x)^2",
        continuous="cos(x) != 0",
        differentiable="cos(x) != 0",
        latex=("tan",),
        typeset=("word", "tan"),
        sympy="tan",
    ),
    new_function(
        "arctan(x in Real)",
        gives=REAL,
        exactly=_zero_at_zero,
        needs="true",
        sign=sign_of_argument,
        derivative="1/(1 + x^2)",
        continuous="true",
        differentiable="true",
        latex=("arctan", "atan"),
        typeset=("word", "arctan"),
        sympy="atan",
    ),
]
