"""The values of the operators."""

from __future__ import annotations

from typing import NoReturn

from verify.refute.evaluation.models import Model, jumps, never
from verify.refute.numbers.limits import Undecided


def _undecided(*_: object) -> NoReturn:
    raise Undecided("it is not evaluated")


MODELS = dict.fromkeys(
    (
        "Normal",
        "Gamma_distribution",
        "Bernoulli",
        "Binomial",
        "Categorical",
        "Poisson",
        "Uniform",
        "Exponential",
        "Beta",
        "distributed",
        "density",
        "mean_under",
        "KL",
        "entropy",
    ),
    Model(value=_undecided, is_plainly_defined=never, smoothness=jumps),
)
