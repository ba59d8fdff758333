"""Both give integers, so they may stand in an index or a range."""

from __future__ import annotations

import math

from verify.language.theory.declaring import new_function, on_numbers, sign_of_argument
from verify.language.tree.expressions import INTEGER

OPERATORS = [
    new_function(
        "floor(x in Real)",
        gives=INTEGER,
        exactly=math.floor,
        needs="true",
        sign=lambda term, of: min(of(term.args[0]), 0),
        derivative="0",
        continuous="floor(x) != x",
        differentiable="floor(x) != x",
        latex=("floor", "⌊⌋"),
        typeset=("fenced", "⌊⌋"),
        sympy="",
    ),
    on_numbers(
        "ceil(x in Real)",
        gives=INTEGER,
        means="-floor(-x)",
        needs="true",
        sign=sign_of_argument,
        latex=("ceil", "⌈⌉"),
        typeset=("fenced", "⌈⌉"),
        sympy="",
    ),
]
