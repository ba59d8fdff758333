"""The first two take integers and give integers."""

from __future__ import annotations

import math

from verify.kernel.terms import Rational
from verify.language.theory.declaring import new_function, not_negative, positive
from verify.language.tree.expressions import INTEGER, REAL

LARGEST = 1000  # that is worked out


def _factorial(n: Rational) -> int | None:
    return math.factorial(int(n)) if n.denominator == 1 and 0 <= n <= LARGEST else None


def _binomial(n: int, k: int) -> int | None:
    return None if not 0 <= n <= LARGEST else math.comb(n, k) if k >= 0 else 0


OPERATORS = [
    # An integer that moves continuously does not move, and nor does a function of it.
    new_function(
        "factorial(n in Int)",
        gives=INTEGER,
        exactly=_factorial,
        needs="n >= 0",
        sign=positive,
        derivative="0",
        continuous="true",
        differentiable="true",
        latex=("!",),
        typeset=("after", "!"),
        sympy="",
    ),
    new_function(
        "binomial(n in Int, k in Int)",
        gives=INTEGER,
        exactly=_binomial,
        needs="n >= 0",
        sign=not_negative,
        derivative="0",
        continuous="true",
        differentiable="true",
        latex=("\\binom",),
        typeset=("stacked", "()"),
        sympy="",
    ),
    # The language has no name for its derivative, so a claim about that stays unknown.
    new_function(
        "Gamma(x in Real)",
        gives=REAL,
        exactly=lambda x: _factorial(x - 1),
        needs="x > 0",
        sign=positive,
        derivative="0",
        continuous="x > 0",
        differentiable="false",
        latex=("Gamma",),
        typeset=("word", "Γ"),
        sympy="gamma",
    ),
]
