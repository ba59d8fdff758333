"""Chooses the points at which a certificate is tried, and the few rows that it uses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from verify.fuel import Fuel
from verify.prove.solvers.squares.floats import Point, Program, points_in, value_at
from verify.prove.solvers.squares.problem import Certificate, Problem
from verify.prove.solvers.squares.units import point_in, units_of
from verify.prove.solvers.squares.weights import weighted

WANTED_POINTS = 60
MOST_TRIED = 5  # points; each guess is a program at each
UNUSED = 1e-6  # a weight below this is taken for 0


def certificates(problem: Problem, fuel: Fuel) -> Iterator[Certificate]:
    """First those that hold at points all over the region, then those that hold around one."""
    found = _certificates(problem, fuel)
    while certificate := _next_unless_out_of_range(found):
        yield certificate


def _next_unless_out_of_range(found: Iterator[Certificate]) -> Certificate | None:
    """A problem's numbers may be too large or too small for floats."""
    with np.errstate(all="ignore"), suppress(ArithmeticError, np.linalg.LinAlgError):
        return next(found, None)
    return None


def _certificates(problem: Problem, fuel: Fuel) -> Iterator[Certificate]:
    points = points_in(problem, WANTED_POINTS, fuel)
    units = units_of(problem, points, fuel)
    points = list(dict.fromkeys(point_in(units, each) for each in points))
    programs, used = list[Program](), []
    for point in _far_apart(problem, points):
        programs.append(Program(problem, point, fuel, is_central=not programs))
        if (solution := programs[-1].solve()) is None:
            return
        used.append(abs(solution.shares) > UNUSED)

    seen = []
    for count in dict.fromkeys([len(programs), 1]) if programs else ():
        rows = np.flatnonzero(np.any(used[:count], 0)).tolist()
        tried = [program.point for program in programs[:count]]
        spare = [each for each in rows[1:] if problem.parameters or problem.rows[each].op != "eq"]
        for kept in _fewer(programs[:count], rows, spare):
            if (count, kept) not in seen:
                seen.append((count, kept))
                yield from filter(None, [weighted(problem, kept, tried, points[1:], fuel)])


def _fewer(programs: Sequence[Program], rows: list[int], spare: list[int]) -> Iterator[list[int]]:
    """Sets of rows without as many of the spare ones as can go. Fewer rows leave fewer weights to guess."""
    for order in (spare[::-1], spare):
        hardest = [programs[0]]
        while True:
            kept = _without(hardest, rows, order)
            failing = next((each for each in programs if each not in hardest and not each.solve(kept)), None)
            if failing is None:
                break
            hardest.append(failing)
        yield kept
    yield rows


def _without(programs: Sequence[Program], rows: list[int], spared: list[int]) -> list[int]:
    """The rows less as many of these as can be left out, the first ones for choice."""
    others = [each for each in rows if each not in spared]
    if not spared or all(program.solve(others) for program in programs):
        return others
    half = len(spared) // 2
    return _without(programs, _without(programs, rows, spared[:half]), spared[half:]) if half else rows


def _far_apart(problem: Problem, points: Sequence[Point]) -> list[Point]:
    """One well inside the region, and then each as far as can be from those before, by its nearness to each edge."""
    if len(points) <= 1:
        return list(points)
    columns = list(np.array(points).T)
    sizes = [value_at({m: max(c, -c) for m, c in each.items()}, list(map(abs, columns))) for each in problem.region]
    depths = [value_at(each, columns) / size for each, size in zip(problem.region, sizes, strict=True)]
    places = np.array([*np.broadcast_arrays(*depths, *[np.tanh(each / 2) for each in columns])]).T
    chosen = [int(np.linalg.norm(places - np.median(places, 0), axis=1).argmin())]
    while len(chosen) < min(MOST_TRIED, problem.parameters + 2, len(points)):
        chosen.append(int(np.linalg.norm(places[:, None] - places[chosen], axis=2).min(1).argmax()))
    return [points[place] for place in chosen]
