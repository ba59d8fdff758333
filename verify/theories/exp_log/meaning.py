"""The exponential function and the natural logarithm."""

from __future__ import annotations

from verify.language.theory.declaring import never_exact, new_function, positive
from verify.language.tree.expressions import REAL

OPERATORS = [
    new_function(
        "exp(x in Real)",
        gives=REAL,
        exactly=never_exact,
        needs="true",
        sign=positive,
        derivative="exp(x)",
        continuous="true",
        differentiable="true",
        latex=("exp",),
        typeset=("word", "exp"),
        sympy="exp",
    ),
    new_function(
        "log(x in Real)",
        gives=REAL,
        exactly=never_exact,
        needs="x > 0",
        sign=lambda term, _: 1 if (term.args[0].number or 0) > 1 else -1,
        derivative="1/x",
        continuous="x > 0",
        differentiable="x > 0",
        latex=("log", "ln"),
        typeset=("word", "log"),
        sympy="log",
    ),
]
