"""Data for a trainer. Each hard kind is built on purpose, as filtering would never find it.

Hypothesis draws a recipe. The families and the moves take turns, so that even a short run meets every one.
Planted coordinates start as small integers and meet only powers of two, so hulls that touch do so exactly in floats.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from verify.svm.crosscheck.sample import Move, Sample

REACH = 8
DIMENSIONS = (2, 1, 2, 2, 3, 3, 4, 5, 7, 12)
GAPS = tuple(2.0**-power for power in (-3, 0, 2, 5, 8, 11, 14, 16, 16))  # the last is about 1e-6 of the spread
OVERLAPS = (0.0, 0.0, -1.0, -(2.0**-8), -(2.0**-16))
OFFSETS = (1.0, -10.0, 1e3, -1e5, 1e6, 1e8, 1e10)
DOUBLINGS = (-20, -15, -10, -5, -2, 5, 10, 15, 20)
# The soft margin's dual is evaluated over every pair of rows.
HARD_CROWDS, SOFT_CROWDS = (20, 40, 70, 140, 270), (12, 16, 24)
MOVES = (
    *(Move("shifts", offset) for offset in OFFSETS),
    *(Move("rotations", degrees) for degrees in (1, 30, 45, 90, 200)),
    *(Move("the order of rows", places) for places in (0, 0, 1, 2)),
)
SCALINGS = tuple(Move("scaling", factor) for factor in (1e9, 1e6, 1e3, -1.0, 0.1, 1e-3, 1e-6, 1e-9))

Family = Callable[[Generator, int, int], Sample]  # from the dimension, and the number of points beyond those needed
Item = TypeVar("Item")


@dataclass(frozen=True)
class Recipe:
    dimension: int
    others: int
    crowd: int | None  # in place of `others`
    repeats: int | None
    collinear: bool | None
    copied_column: int | None  # a column is this multiple of the first, plus a constant
    uneven: bool | None
    offset: float | None
    doublings: int | None
    in_order: bool | None


def recipes(C: float | None) -> st.SearchStrategy[Recipe]:
    # Near 1/sqrt(C), the two terms of a soft margin's objective compete.
    competing = 0 if C is None else -round(math.log2(C) / 2)
    return st.builds(
        Recipe,
        dimension=st.sampled_from(DIMENSIONS),
        others=st.sampled_from((3, 0, 1, 2, 4, 5, 6, 8)),
        crowd=_sometimes(16, HARD_CROWDS if C is None else SOFT_CROWDS),
        repeats=_sometimes(5, (1, 2, 3)),
        collinear=_sometimes(6, [True]),
        copied_column=_sometimes(6, (0, 0, 1, -2)),
        uneven=_sometimes(6, [True]),
        offset=_sometimes(10, OFFSETS),
        doublings=_sometimes(10, DOUBLINGS) if C is None else _sometimes(2, range(competing - 6, competing + 4)),
        in_order=_sometimes(4, [True]),
    )


def _sometimes(one_in: int, choices: Sequence[Item]) -> st.SearchStrategy[Item | None]:
    # Keep this under 100 choices. Hypothesis takes larger numbers from the source of whatever modules are loaded,
    # and then a seed no longer fixes the run.
    return st.sampled_from([*[None] * ((one_in - 1) * len(choices)), *choices])


class Cases:
    def __init__(self, seed: int, hard_margin: bool, separable_only: bool) -> None:
        self._random = np.random.default_rng(abs(seed))
        self._separable_only = separable_only
        families: list[Family] = [*[_cloud] * 4, _grid, _grid, _line, *(partial(_planted, gap=gap) for gap in GAPS)]
        if not separable_only:
            families += [*[_mixed] * (2 if hard_margin else 6), *(partial(_planted, gap=gap) for gap in OVERLAPS)]
        self._families = self._in_turn(families)
        self._moves = self._in_turn(MOVES + SCALINGS if hard_margin else MOVES)

    def make(self, recipe: Recipe) -> tuple[Sample, Move]:
        sample = next(self._families)(self._random, recipe.dimension, recipe.crowd or recipe.others)
        return self._placed(self._degenerate(sample, recipe), recipe), next(self._moves)

    def _in_turn(self, items: Sequence[Item]) -> Iterator[Item]:
        while True:
            yield from (items[index] for index in self._random.permutation(len(items)))

    def _degenerate(self, sample: Sample, recipe: Recipe) -> Sample:
        X, y, random = sample.X, sample.y, self._random
        if recipe.repeats:
            again = random.integers(len(y), size=recipe.repeats)
            opposed = not self._separable_only and random.random() < 0.25
            X, y = np.vstack([X, X[again]]), np.append(y, -y[again] if opposed else y[again])
        if recipe.collinear:
            ends = random.choice(np.flatnonzero(y == random.choice([-1, 1])), size=2)
            X, y = np.vstack([X, X[ends].mean(axis=0)]), np.append(y, y[ends[0]])
        if recipe.copied_column is not None:
            column = X[:, 0] * recipe.copied_column + random.integers(2)
            X = np.insert(X, random.integers(X.shape[1] + 1), column, axis=1)
        return Sample(X, y) if recipe.in_order else Sample(X, y).rows(random.permutation(len(y)))

    def _placed(self, sample: Sample, recipe: Recipe) -> Sample:
        X, random = sample.X, self._random
        if recipe.uneven:
            X = X * 2.0 ** random.integers(-8, 9, size=X.shape[1])
        if recipe.offset:
            X = X + np.round(recipe.offset * random.uniform(-1, 1, size=X.shape[1]))
        return sample.at(X * 2.0 ** (recipe.doublings or 0))


def _planted(random: Generator, dimension: int, others: int, gap: float) -> Sample:
    """Two faces with one centre, at heights ±gap, and other points behind them. If gap > 0, it is the margin."""
    corners = random.integers(1, min(dimension, 3) + 1, size=2)
    behind = random.binomial(others, random.choice([0, 0.5, 0.5, 1]))
    classes = []
    for sign, on_face, off_face in zip((1, -1), corners, (behind, others - behind), strict=True):
        face = random.integers(-REACH // 2, REACH // 2 + 1, size=(on_face, dimension)).astype(float)
        face[-1] -= face.sum(axis=0)
        face[:, 0] = gap
        rest = random.integers(-REACH, REACH + 1, size=(off_face + (gap < 0), dimension)).astype(float)
        rest[:, 0] = abs(rest[:, 0]) + max(gap, 0)
        if gap < 0:  # this point draws the hull back over the origin
            rest[0] = REACH * np.eye(dimension)[0]
        classes.append(sign * np.vstack([face, rest]))
    X = np.vstack(classes) + random.integers(-3, 4, size=dimension)
    # A reflection times a whole number: it tilts the plane and rounds nothing.
    mirror = random.integers(-2, 3, size=dimension)
    if size := int(mirror @ mirror):
        X = X @ (size * np.eye(dimension) - 2 * np.outer(mirror, mirror)) / 2 ** (size.bit_length() - 1)
    return Sample(X, np.repeat([1, -1], [len(points) for points in classes]))


def _cloud(random: Generator, dimension: int, others: int) -> Sample:
    return _split(random, random.normal(size=(others + 2, dimension)).round(3))


def _grid(random: Generator, dimension: int, others: int) -> Sample:
    return _split(random, random.integers(-2, 3, size=(others + 2, dimension)).astype(float))


def _line(random: Generator, dimension: int, others: int) -> Sample:
    start, direction = random.integers(-3, 4, size=(2, dimension))
    return _split(random, start + np.outer(random.permutation(others + 2) / 2, direction))


def _mixed(random: Generator, dimension: int, others: int) -> Sample:
    cloud = _cloud(random, dimension, others)
    return Sample(cloud.X, random.permutation(cloud.y))


def _split(random: Generator, X: np.ndarray) -> Sample:
    """Labels the points by their side of a random plane."""
    order = np.argsort(X @ random.normal(size=X.shape[1]), kind="stable")
    return Sample(X[order], np.where(np.arange(len(X)) < random.integers(1, len(X)), -1, 1))
