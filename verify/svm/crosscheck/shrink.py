"""Makes failing data small. It works on the points themselves, so it can leave the family that they were drawn from."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator

import numpy as np

from verify.svm.crosscheck.sample import Sample

MOST_ROWS_TO_PAIR = 16


def shrink(sample: Sample, fails: Callable[[Sample], bool], may_go_on: Callable[[], bool]) -> None:
    """Tries simpler and simpler samples, and goes on from each that fails."""
    tried = {sample.key}

    def is_better(candidate: Sample) -> bool:
        if candidate.key in tried or len(set(candidate.y)) < 2 or _complexity(candidate) >= _complexity(sample):
            return False
        tried.add(candidate.key)
        return fails(candidate)

    before = None
    while sample is not before:
        before = sample
        for simpler in (_fewer_rows, _fewer_columns, _two_rows_at_once, _rounder_columns, _rounder_entries):
            while better := next(filter(is_better, itertools.takewhile(lambda _: may_go_on(), simpler(sample))), None):
                sample = better


def _complexity(sample: Sample) -> tuple[float, ...]:
    digits = sum(len(repr(abs(number))) for number in sample.X.ravel().tolist())
    return *sample.X.shape, digits, int(np.count_nonzero(sample.X)), abs(sample.X).round().sum()


def _fewer_rows(sample: Sample) -> Iterator[Sample]:
    count = length = len(sample.y)
    while length > 1:
        length //= 2
        for start in range(0, count, length):
            yield sample.rows(np.r_[:start, start + length : count])


def _fewer_columns(sample: Sample) -> Iterator[Sample]:
    X, dimension = sample.X, sample.X.shape[1]
    if dimension > 1:
        yield from (sample.at(np.delete(X, column, axis=1)) for column in range(dimension))
        # The principal axes keep all distances for as long as they can.
        centred = X - X[0]
        axes = np.linalg.svd(centred, full_matrices=False)[2]
        yield from (sample.at(centred @ axes[:kept].T) for kept in range(1, dimension))


def _two_rows_at_once(sample: Sample) -> Iterator[Sample]:
    """Drops both, or puts their midpoint in their place."""
    rows = np.arange(len(sample.y))
    for first, second in itertools.combinations(rows if len(rows) <= MOST_ROWS_TO_PAIR else (), 2):
        yield sample.rows(np.delete(rows, [first, second]))
        merged = sample.X.copy()
        merged[first] = merged[[first, second]].mean(axis=0)
        yield sample.at(merged).rows(np.delete(rows, second))


def _rounder_columns(sample: Sample) -> Iterator[Sample]:
    X = sample.X
    for columns in (slice(None), *range(X.shape[1])):
        part = X[:, columns]
        largest = abs(part).max() or 1
        leading = math.floor(math.log10(largest))
        rounded = (part.round(digits - leading) for digits in range(13))
        shifted = (part - row for row in part[:MOST_ROWS_TO_PAIR])
        for changed in (np.sign(part), *rounded, *shifted, part / largest, part / 10.0**leading):
            candidate = X.copy()
            candidate[:, columns] = changed
            yield sample.at(candidate)


def _rounder_entries(sample: Sample) -> Iterator[Sample]:
    for place, number in np.ndenumerate(sample.X):
        rounded = (float(f"{number:.{digits}e}") for digits in (0, 1, 2, 4, 6, 9, 12))
        for changed in (0, np.sign(number), round(number / 2), round(number), *rounded):
            candidate = sample.X.copy()
            candidate[place] = changed
            yield sample.at(candidate)
