"""The values of the operators."""

from __future__ import annotations

from typing import NoReturn

from verify.refute.evaluation.models import Model, jumps, never
from verify.refute.numbers.limits import Undecided


def _undecided(*_: object) -> NoReturn:
    raise Undecided("it is not evaluated")


MODELS = dict.fromkeys(
    (
        "densities",
        "density_at",
        "density_mean",
        "density_KL",
        "density_entropy",
        "held",
        "left_out",
        "running",
        "weighted",
    ),
    Model(value=_undecided, is_plainly_defined=never, smoothness=jumps),
)
