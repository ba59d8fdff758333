"""Their values, from those of `exp`."""

from __future__ import annotations

from verify.refute.evaluation.models import of_one_number
from verify.refute.numbers.scalars import HALF, divide, exp

MODELS = {
    "sinh": of_one_number(lambda x: (exp(x) - divide(1, exp(x))) * HALF),
    "cosh": of_one_number(lambda x: (exp(x) + divide(1, exp(x))) * HALF),
    "tanh": of_one_number(lambda x: 1 - divide(2, exp(2 * x) + 1)),
    "sigmoid": of_one_number(lambda x: divide(1, 1 + exp(-x))),
}
