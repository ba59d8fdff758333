"""The value of a determinant."""

from __future__ import annotations

from verify.refute.evaluation.models import Model, always, smooth
from verify.refute.evaluation.square_matrices import sums_of_minors

MODELS = {
    "det": Model(
        value=lambda at, term, env: sums_of_minors(at, *at.arguments(term, env))[0][-1],
        is_plainly_defined=always,
        smoothness=smooth,
    )
}
