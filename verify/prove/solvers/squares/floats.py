"""The problem at one value of its parameters, as a semidefinite program for Clarabel."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from math import inf, prod, sqrt
from random import Random
from typing import Any, NamedTuple

import clarabel
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_matrix

from verify.fuel import Fuel
from verify.prove.solvers.squares.problem import Polynomial, Problem

Floats = NDArray[np.float64]
Point = tuple[float, ...]

DRAWS = 1500  # of values for the parameters, at each spread
SPREADS = (3, 12, 3000)  # how many times larger or smaller than 1 they may be; near 1 the programs are best conditioned
MOST_WEIGHTS = (60, 4000)  # of all the rows together. Weights drift towards the bound, and take the accuracy with them
AT_THE_BOUND = 0.95
TOLERANCE = 1e-11  # that Clarabel aims at
REPEATED = 1e-10  # the singular value of an equation that follows from others
UNSEEN = 1e-13
FEASIBLE = 3e-6  # how far below 0 an eigenvalue may lie
FEASIBLE_NEAR_AN_EDGE = 1e-4  # of the region, where Clarabel stalls sooner

# The price goes by the size of a program, since the count of iterations may differ between processors.
STEPS_FOR_A_PROGRAM = 400
STEPS_FOR_AN_ENTRY = 1
ENTRIES_CUBED_FOR_A_STEP = 250


def value_at(polynomial: Polynomial, point: Sequence[Any]) -> Any:
    """Each coordinate may be an array."""
    terms = (float(c) * prod(x**e for x, e in zip(point, powers, strict=True) if e) for powers, c in polynomial.items())
    return sum(terms, 0.0)


def points_in(problem: Problem, wanted: int, fuel: Fuel) -> list[Point]:
    """Values inside the region, the same in every run."""
    if not problem.parameters:
        return [()]
    found: list[Point] = []
    for spread in SPREADS:
        fuel.spend(DRAWS // 10 * (problem.parameters + len(problem.region)))
        draws = _draws(problem.parameters, spread).copy()
        for place, row in enumerate(draws):
            alone = tuple(int(each == place) for each in range(problem.parameters))
            if any(
                each.keys() <= {alone, (0,) * len(alone)} and _is_lower_bound(each, alone) for each in problem.region
            ):
                np.abs(row, out=row)
        inside = np.ones(DRAWS, bool)
        for polynomial in problem.region:
            inside &= value_at(polynomial, list(draws)) > 0
        found += map(tuple, draws.T[inside].tolist())
        if len(found) >= wanted:
            break
    return found


def _is_lower_bound(polynomial: Polynomial, alone: tuple[int, ...]) -> bool:
    return all((c > 0) is (powers == alone) for powers, c in polynomial.items())


@cache
def _draws(parameters: int, spread: int) -> Floats:
    random = Random(spread)
    sizes = [random.choice((1, -1)) * spread ** random.uniform(-1, 1) for _ in range(parameters * DRAWS)]
    return np.array(sizes).reshape(parameters, DRAWS)


class Solution(NamedTuple):
    """From the middle of the set of solutions, so what vanishes here vanishes in all of them."""

    weights: Floats  # of the rows
    shares: Floats  # the same, for rows that are scaled to 1
    form: Floats  # the matrix of the sum of squares
    gram: Floats  # the inner products and
    numbers: Floats  # the numbers that come nearest to meeting all the rows


class Program:
    def __init__(self, problem: Problem, point: Point, fuel: Fuel, is_central: bool) -> None:
        self.point, self._fuel, self._allowed = point, fuel, FEASIBLE if is_central else FEASIBLE_NEAR_AN_EDGE
        fuel.spend(sum(len(each) for row in problem.rows for each in row.terms.values()))
        named = sorted({unknown for row in problem.rows for unknown in row.terms if len(unknown) == 1})
        self.numbers = np.zeros((len(problem.rows), len(named)))
        self.forms = np.zeros((len(problem.rows), problem.vectors, problem.vectors))
        for place, row in enumerate(problem.rows):
            for unknown, polynomial in row.terms.items():
                if len(unknown) == 1:
                    self.numbers[place, named.index(unknown)] = value_at(polynomial, point)
                else:
                    self.forms[(place, *unknown)] = value_at(polynomial, point)
        self.forms = (self.forms + self.forms.transpose(0, 2, 1)) / 2
        sizes = np.maximum(abs(self.numbers).max(1, initial=0), abs(self.forms).max((1, 2), initial=0))
        self.sizes = np.where(sizes > 0, sizes, 1)
        self.numbers /= self.sizes[:, None]
        self.forms /= self.sizes[:, None, None]
        self._is_signed = np.array([row.op != "eq" for row in problem.rows])

    def solve(self, rows: Sequence[int] | None = None, equations: Sequence[Floats] = ()) -> Solution | None:
        """With these rows alone, the first among them, and weights that are orthogonal to each of the equations."""
        kept = list(range(len(self.sizes)) if rows is None else rows)
        for most in MOST_WEIGHTS:
            solution, flaw = self._best(kept, equations, most)
            if flaw <= self._allowed:
                return solution
            if solution and solution.shares @ self._is_signed < AT_THE_BOUND * most:
                break
        return None

    def _best(self, kept: list[int], equations: Sequence[Floats], most: float) -> tuple[Solution | None, float]:
        """With how far it is from being a solution."""
        forms = self.forms[kept]
        basis = _balanced_basis(forms)
        columns, lines = np.tril_indices(basis.shape[1])  # Clarabel takes the upper triangle, column by column
        stretch = np.where(lines == columns, 1, sqrt(2))
        entries = (basis.T @ forms @ basis)[:, lines, columns].T * stretch[:, None]
        scaled = [each[kept] / self.sizes[kept] for each in equations]
        zero = np.vstack([np.eye(1, len(kept)), self.numbers[kept].T, *[e / (abs(e).max() or 1) for e in scaled]])
        left, sizes, right = np.linalg.svd(zero, full_matrices=False)  # Clarabel fails on equations that repeat others
        rank, signed = int((sizes > REPEATED).sum()), self._is_signed[kept]
        to_independent = (left[:, :rank] / sizes[:rank]).T
        if abs(left[0, :rank] @ left[0, :rank] - 1) > REPEATED:
            return None, inf
        # The last unknown is how far the form falls short of semidefinite.
        matrix = np.block(
            [
                [right[:rank], np.zeros((rank, 1))],
                [-np.eye(len(kept) + 1)[np.append(signed, True)]],
                [np.append(signed, False) / most],
                [entries, -1.0 * (lines == columns)[:, None]],
            ]
        )
        bounds = np.zeros(len(matrix))
        bounds[:rank], bounds[-len(lines) - 1] = to_independent[:, 0], 1
        cones = [clarabel.ZeroConeT(rank), clarabel.NonnegativeConeT(int(signed.sum()) + 2)]
        cones += [clarabel.PSDTriangleConeT(basis.shape[1])] if len(lines) else []
        self._fuel.spend(
            STEPS_FOR_A_PROGRAM + STEPS_FOR_AN_ENTRY * entries.size + len(lines) ** 3 // ENTRIES_CUBED_FOR_A_STEP
        )
        found = _minimise_last(matrix, bounds, cones)
        if found is None:
            return None, inf
        (unknowns, duals), shares, gram = found, np.zeros(len(self.sizes)), np.zeros((basis.shape[1],) * 2)
        shares[kept] = unknowns[:-1]
        gram[lines, columns] = gram[columns, lines] = duals[len(duals) - len(lines) :] / stretch
        form, numbers = (
            -np.tensordot(shares, self.forms, 1),
            (duals[:rank] @ to_independent)[1 : 1 + self.numbers.shape[1]],
        )
        flaw = max(
            abs(zero @ unknowns[:-1] - np.eye(len(zero))[0]).max(),
            -np.linalg.eigvalsh(basis.T @ form @ basis).min(initial=0),
            -shares[self._is_signed].min(),
        )
        return Solution(shares * self.sizes[0] / self.sizes, shares, form, basis @ gram @ basis.T, numbers), flaw


def _balanced_basis(forms: Floats) -> Floats:
    """Without the directions that no form sees, such as a shift of all the points, and with the others seen alike."""
    sizes, directions = np.linalg.eigh((forms @ forms).sum(0))
    seen = sizes > UNSEEN
    return directions[:, seen] / sizes[seen] ** (1 / 4)


def _minimise_last(matrix: Floats, bounds: Floats, cones: list[Any]) -> tuple[Floats, Floats] | None:
    """The last iterate, whatever Clarabel says of it: these programs have no interior, and it often stalls near one."""
    settings, size = clarabel.DefaultSettings(), matrix.shape[1]
    settings.verbose = settings.chordal_decomposition_enable = False
    settings.tol_feas = settings.tol_gap_abs = settings.tol_gap_rel = TOLERANCE
    settings.max_threads, settings.direct_solve_method = 1, "qdldl"
    if not np.isfinite(matrix).all():
        return None
    try:
        found = clarabel.DefaultSolver(
            _no_curvature(size), np.eye(size)[-1], csc_matrix(matrix), bounds, cones, settings
        ).solve()
    except BaseException as error:  # a panic in Rust is no `Exception`, and its class cannot be imported
        if type(error).__name__ != "PanicException":
            raise
        return None
    if found.status == clarabel.SolverStatus.PrimalInfeasible:
        return None
    unknowns, duals = np.array(found.x), np.array(found.z)
    return (unknowns, duals) if np.isfinite(unknowns).all() and np.isfinite(duals).all() else None


@cache
def _no_curvature(size: int) -> Any:
    return csc_matrix((size, size))
