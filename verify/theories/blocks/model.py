"""The values of vectors end to end, and of matrices of blocks."""

from __future__ import annotations

from itertools import chain

from verify.language.tree.expressions import Expr, Indexed, Matrix, Row
from verify.language.tree.walk import sizes_in
from verify.refute.evaluation import values
from verify.refute.evaluation.models import Model, never, smooth
from verify.refute.evaluation.terms import Terms
from verify.refute.evaluation.values import Array, Environment
from verify.refute.numbers.limits import Undecided
from verify.refute.numbers.quantity import Scalar


def _rows(at: Terms, whole: Expr, part: Expr, env: Environment) -> list[tuple[Scalar, ...]]:
    value = at.value(part, env)
    for size in sizes_in(part.type):
        at.require((count := at.integer(size, env)) >= 0, whole, "{0} >= 0", size, value=count)
    if isinstance(part.type, Matrix):
        return [row.items for row in value.items]
    if isinstance(part.type, Indexed):
        return [(entry,) for entry in value.items]
    return [value.items if isinstance(part.type, Row) else (value,)]


def _concat(at: Terms, term: Expr, env: Environment) -> Array:
    return Array(tuple(entry for part in term.args for (entry,) in _rows(at, term, part, env)))


def _block(at: Terms, term: Expr, env: Environment) -> Array:
    strips = [[_rows(at, term, part, env) for part in row.args] for row in term.args[0].args]
    rows = (Array(tuple(chain(*pieces))) for strip in strips for pieces in zip(*strip, strict=False))
    whole = Array(tuple(rows))
    if values.each(lambda _: 0, whole) != at.on_zero(term, env):
        raise Undecided("two shapes differ")  # they agree only by an assumption that these values do not meet
    return whole


MODELS = {
    "concat": Model(value=_concat, is_plainly_defined=never, smoothness=smooth),
    "block": Model(value=_block, is_plainly_defined=never, smoothness=smooth),
}
