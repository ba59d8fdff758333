"""Rules for integrals whose range has no end, or whose integrand has a pole at one."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from verify.scan.model import values
from verify.scan.model.values import Value

Support = Sequence[tuple[float, float]]  # values, each with its weight
_NEGLIGIBLE = 1e-6  # of the largest term


def _rule(value: Callable[[float], float], first: float, last: float, step: float) -> Support:
    """The trapezoidal rule, after a substitution under which the integrand soon vanishes."""
    nodes = [first + step * n for n in range(round((last - first) / step))]
    return [(value(u), (value(u + 1e-5) - value(u - 1e-5)) / 2e-5 * step) for u in nodes]


LINE = _rule(lambda u: math.sinh(u) / 2, -4.5, 4.5, 0.125)
HALF_LINE = _rule(lambda u: math.exp(u - math.exp(-u)), -4.5, 5, 0.25)
UNIT_INTERVAL = _rule(lambda u: 1 / (1 + math.exp(-2 * math.sinh(u))), -4.5, 3.5, 0.25)


def total(terms: Sequence[Value]) -> Value:
    sizes = [values.length(each) for each in terms]
    if max(sizes[0], sizes[-1]) > _NEGLIGIBLE * max(sizes):
        raise ValueError("the integral is not seen to converge")
    return sum(terms, 0.0)
