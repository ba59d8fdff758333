"""`f(v)`, `jacobian` and `hessian` are arrays over an index that nobody wrote. This finds what was written."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from verify.language.tree.expressions import Expr, Op, Symbol


class Derivatives(NamedTuple):
    word: str  # "jacobian" or "hessian"
    of: Expr
    variable: Expr


def _under_unwritten_indices(expr: Expr) -> tuple[list[Symbol], Expr]:
    indices = []
    while expr.op is Op.BUILD and expr.binder and expr.binder.implicit:
        indices.append(expr.binder.symbol)
        expr = expr.args[0]
    return indices, expr


def _array_at(entry: Expr, indices: list[Symbol]) -> Expr | None:
    is_there = entry.op is Op.INDEX and [index.symbol for index in entry.args[1:]] == indices
    return entry.args[0] if is_there else None


def as_one_call(expr: Expr) -> Expr:
    """`[f(v[j]) for j in 1..n]` as `f(v)`, if it was written so. That is only for showing: no pass can read it."""
    indices, call = _under_unwritten_indices(expr)
    array = _array_at(call.args[-1], indices) if indices and call.args and call.op is not Op.GRAD else None
    return replace(call, args=(*call.args[:-1], array)) if array else expr


def as_derivatives(expr: Expr) -> Derivatives | None:
    indices, row = _under_unwritten_indices(expr)
    if not indices or row.op is not Op.GRAD or (vector := _array_at(row.args[0], indices)) is None:
        return None
    if vector.op is Op.GRAD and vector.args[1] == row.args[1]:
        return Derivatives("hessian", *vector.args)
    return Derivatives("jacobian", vector, row.args[1])
