"""Where a bound is tight, the sum of squares vanishes at the worst cases. This finds formulas for those."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement
from math import prod
from typing import NamedTuple

import numpy as np

from verify.prove.solvers.squares.floats import Floats, Point, Program, Solution
from verify.prove.solvers.squares.problem import Polynomial

VANISHES = 1e-5  # an eigenvalue below this is taken for 0
CLEAR_PIVOT = 1e-3  # and an entry of a unit vector above this is surely not
NEWTON_STEPS = 12
EXACT = 1e-12  # the error at which they end
ERRORS = (1e-9, 1e-6, 1e-4)  # that a formula may have; the least that some formula meets counts
SPARE_POINTS = 5  # beyond the unknown coefficients of a formula, so that a fit is no accident
MOST_DEGREE = 5
MOST_DENOMINATOR = 10**6


class NullSpace(NamedTuple):
    basis: Floats  # orthonormal, by columns
    is_refined: bool


def null_vectors(program: Program, solution: Solution) -> NullSpace:
    values, vectors = np.linalg.eigh(solution.form)
    count = int((values < VANISHES).sum())
    shares = _refined(program, solution, vectors[:, :count]) if 0 < count < len(values) else None
    if shares is not None:
        vectors = np.linalg.eigh(-np.tensordot(shares, program.forms, 1))[1]
    return NullSpace(vectors[:, :count], shares is not None)


def _refined(program: Program, solution: Solution, null: Floats) -> Floats | None:
    """Clarabel gets only half of the digits. Newton's method gets the rest, from the conditions of a worst case.

    Those are that it meets each row with equality, and that the sum of squares vanishes there.
    """
    forms, numbers = program.forms, program.numbers
    values, turn = np.linalg.eigh(null.T @ solution.gram @ null)
    worst, shares = null @ turn * np.sqrt(values.clip(0)), solution.shares.copy()
    scalars = solution.numbers.copy()
    for _ in range(NEWTON_STEPS):
        pulls, form = (forms @ worst).reshape(len(forms), -1), np.tensordot(shares, forms, 1)
        errors = np.concatenate([shares @ numbers, shares @ pulls, pulls @ worst.ravel() + numbers @ scalars])
        if abs(errors).max() < EXACT:
            return shares
        slopes = np.block(
            [
                [numbers[1:].T, np.zeros((len(scalars), worst.size + len(scalars)))],
                [pulls[1:].T, np.kron(form, np.eye(worst.shape[1])), np.zeros((worst.size, len(scalars)))],
                [np.zeros((len(forms), len(forms) - 1)), 2 * pulls, numbers],
            ]
        )
        step = np.linalg.lstsq(slopes, -errors, rcond=VANISHES)[0]
        moves = np.split(step, [len(forms) - 1, len(forms) - 1 + worst.size])
        shares[1:], worst, scalars = shares[1:] + moves[0], worst + moves[1].reshape(worst.shape), scalars + moves[2]
        if not abs(step).max() < 1:
            break
    return None


def in_echelon_form(bases: Sequence[Floats]) -> list[Floats]:
    """The bases that have the unit matrix in the same rows, which makes each entry a function of the parameters.

    A point whose null space is not of the least dimension, or does not fit those rows, gets no numbers.
    """
    first = min(bases, key=lambda basis: basis.shape[1])
    rows: list[int] = []

    def are_independent(basis: Floats, chosen: list[int]) -> bool:
        return bool(np.linalg.matrix_rank(basis[chosen], CLEAR_PIVOT) == len(chosen))

    for place in range(len(first) if first.size else 0):
        rows += [place] if are_independent(first, [*rows, place]) else []
    fits = [
        each.shape == first.shape and 0 < len(rows) == each.shape[1] and are_independent(each, rows) for each in bases
    ]
    return [
        b @ np.linalg.inv(b[rows]) if fit else np.full(first.shape, np.nan) for b, fit in zip(bases, fits, strict=True)
    ]


def formula_for(values: Floats, points: Sequence[Point], moving: Sequence[int]) -> tuple[Polynomial, Polynomial] | None:
    """A simple quotient of polynomials in the moving parameters that has these values at the points."""
    points, values = [p for p, v in zip(points, values, strict=True) if np.isfinite(v)], values[np.isfinite(values)]
    if not points:
        return None
    constant = (0,) * len(points[0])
    for error in ERRORS:
        if np.ptp(values) <= error * (1 + abs(values).max()):
            return {constant: simplest(float(np.median(values)), error)}, {constant: 1}
        for above, below in _shapes(len(constant), moving, len(points) - SPARE_POINTS):
            table = np.array([[prod(x**e for x, e in zip(p, m, strict=True)) for m in above + below] for p in points])
            table[:, len(above) :] *= -values[:, None]
            table /= abs(table).max(1)[:, None]
            _, sizes, directions = np.linalg.svd(table, full_matrices=False)
            if sizes[-1] < error < CLEAR_PIVOT * sizes[-2]:
                lead = directions[-1][abs(directions[-1]).argmax()]
                numbers = [simplest(each, 10 * error / sizes[-2]) for each in directions[-1] / lead]
                if abs(table @ np.array(numbers, float)).max() < error and any(numbers[len(above) :]):
                    return dict(zip(above, numbers, strict=False)), dict(zip(below, numbers[len(above) :], strict=True))
    return None


def _shapes(parameters: int, moving: Sequence[int], most: int) -> Iterator[tuple[list[tuple[int, ...]], ...]]:
    """The monomials of a numerator and a denominator, ever more."""
    up_to = [[(0,) * parameters]]
    for degree in range(1, MOST_DEGREE + 1):
        chosen = combinations_with_replacement(moving, degree)
        up_to.append(up_to[-1] + [tuple(each.count(place) for place in range(parameters)) for each in chosen])
    pairs = [(above, below) for above in up_to for below in up_to if 2 < len(above) + len(below) <= most]
    return iter(sorted(pairs, key=lambda pair: len(pair[0]) + len(pair[1])))


def simplest(number: float, error: float) -> Fraction:
    """A fraction with a short denominator that is within the error, relative to the number if that is large."""
    most = 1
    while abs((near := Fraction(number).limit_denominator(most)) - number) > error * max(1, abs(number)):
        if most > MOST_DENOMINATOR:
            break
        most *= 2
    return near
