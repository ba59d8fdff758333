"""The terms of integration. Each integral is Lebesgue's, and converges if it does so absolutely."""

from __future__ import annotations

from typing import NamedTuple

from verify.kernel.binders import built_binder
from verify.kernel.signature import declare_total
from verify.kernel.terms import Term

declare_total("integral", ("int", "real", "int", "real"))
declare_total("integral_over", (None,))


class End(NamedTuple):
    way: Term  # 1 for infinity, -1 for minus infinity, 0 for the value
    value: Term


def integral(point: Term, body: Term, low: End, high: End, op: str = "integral") -> Term:
    """It changes sign with the order of the ends. The op "integral_converges" says that it converges."""
    return built_binder(op, [point], [body, *low, *high], ())


def integral_over(point: Term, body: Term, shape: Term, op: str = "integral_over") -> Term:
    """Over all arrays of a shape, which are 0 outside it. The op "integral_over_converges" says that it converges."""
    return built_binder(op, [point], [body, shape], ())
