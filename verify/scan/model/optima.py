"""The true extreme of an objective that is quadratic in its variable."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

import numpy

from verify.scan.model import values
from verify.scan.model.values import Value

_EXACT = 1e-9  # of the objective's size, for the fit and for the least curvature


class Optimum(NamedTuple):
    point: Value
    value: float


def least(objective: Callable[[Value], Value], start: Value) -> Optimum | None:
    """None unless it is a quadratic with one minimiser. `start` is a random point, at which the fit is tested."""
    shape, axes = numpy.shape(start), numpy.eye(numpy.size(start))

    def shaped(point: Value) -> Value:
        return values.tidy(point.reshape(shape or (1, 1)))

    def at(point: Value) -> float:
        if type(found := objective(shaped(point))) is not float:
            raise ValueError("the objective is no number")
        return found

    origin = at(0 * axes[0])
    ahead, behind = (numpy.array([at(sign * each) for each in axes]) for sign in (1, -1))
    slope, curvature = (ahead - behind) / 2, numpy.diag(ahead + behind - 2 * origin)
    for i, j in combinations(range(len(axes)), 2):
        curvature[i, j] = curvature[j, i] = at(axes[i] + axes[j]) - ahead[i] - ahead[j] + origin
    test, error = numpy.ravel(start), _EXACT * (1 + abs(ahead).max() + abs(origin))
    is_quadratic = abs(origin + slope @ test + test @ curvature @ test / 2 - at(test)) < error
    if not is_quadratic or numpy.linalg.eigvalsh(curvature).min() < error:
        return None
    best = numpy.linalg.solve(curvature, -slope)
    return Optimum(shaped(best), float(origin + slope @ best / 2))
