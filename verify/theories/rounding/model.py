"""Their values."""

from __future__ import annotations

from functools import partial

from verify.language.tree.expressions import Expr
from verify.refute.evaluation.models import Model, always, jumps
from verify.refute.evaluation.terms import Terms
from verify.refute.evaluation.values import Environment
from verify.refute.numbers import scalars
from verify.refute.numbers.jets import Dual, standard_part
from verify.refute.numbers.quantity import Scalar


def _rounded(way: int, at: Terms, term: Expr, env: Environment) -> Scalar:
    number = way * at.value(term.args[0], env)
    below = scalars.floor(standard_part(number))
    if isinstance(number, Dual):
        at.apart(number, below)
    return way * below


MODELS = {
    name: Model(value=partial(_rounded, way), is_plainly_defined=always, smoothness=jumps)
    for name, way in (("floor", 1), ("ceil", -1))
}
