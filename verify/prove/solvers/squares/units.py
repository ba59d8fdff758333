"""A change of units can often make a parameter 1, as it can the constant of smoothness. That leaves fewer to guess."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import prod
from typing import NamedTuple

from verify.fuel import Fuel
from verify.prove.solvers.squares.linear import Equations
from verify.prove.solvers.squares.problem import Polynomial, Problem, Row

STEPS_FOR_A_PRODUCT = 3
Key = tuple[str, int]
_ONE = ("one", 0)


class Unit(NamedTuple):
    """The power of one parameter that each parameter and each row is measured in."""

    parameter: int
    of_parameters: Sequence[int]
    of_rows: Sequence[int]


def units_of(problem: Problem, points: Sequence[Sequence[float]], fuel: Fuel) -> list[Unit]:
    """For as many as can be 1 at once, of the parameters that are positive at all the points."""
    positive = [place for place in range(problem.parameters) if points and all(each[place] > 0 for each in points)]
    balanced = Equations(_ONE, lambda _: 1, lambda count: fuel.spend(STEPS_FOR_A_PRODUCT * count))
    for equation in _balances(problem) if positive else ():
        balanced.add({key: Fraction(count) for key, count in equation.items() if count})
    chosen: list[int] = []
    units: list[Unit] = []
    for parameter in positive:
        more = [_unit(problem, balanced, each, [*chosen, parameter]) for each in (*chosen, parameter)]
        if all(more):
            chosen, units = [*chosen, parameter], list(filter(None, more))
    return units


def _balances(problem: Problem) -> Iterator[Counter[Key]]:
    """All the terms of a row have the row's unit."""
    rows = [*problem.rows, *[Row("ge", {(): each}) for each in problem.region]]
    for place, row in enumerate(rows):
        for unknown, polynomial in row.terms.items():
            for powers in polynomial:
                equation = Counter(("number" if len(unknown) == 1 else "vector", each) for each in unknown)
                equation.update({("row", place): -1} | {("parameter", each): e for each, e in enumerate(powers)})
                yield equation


def _unit(problem: Problem, balanced: Equations[Key], parameter: int, among: Sequence[int]) -> Unit | None:
    equations = balanced.copy()
    wishes = [{("parameter", each): Fraction(1), _ONE: Fraction(-(each == parameter))} for each in among]
    if not all(map(equations.add, [*wishes, {("row", 0): Fraction(1)}])):
        return None
    counts = {"parameter": problem.parameters, "row": len(problem.rows)}
    found = [[equations.solved.get((kind, k), {}).get(_ONE, 0) for k in range(n)] for kind, n in counts.items()]
    if any(each.denominator != 1 for powers in found for each in powers):
        return None
    return Unit(parameter, *[list(map(int, powers)) for powers in found])


def point_in(units: Sequence[Unit], point: Sequence[float]) -> tuple[float, ...]:
    """The same values, measured in these units."""
    return tuple(
        x / prod(point[unit.parameter] ** unit.of_parameters[place] for unit in units) for place, x in enumerate(point)
    )


def problem_in(units: Sequence[Unit], problem: Problem) -> Problem:
    """With each unit put to 1."""
    gone = {unit.parameter for unit in units}

    def without(polynomial: Polynomial) -> Polynomial:
        return {tuple(0 if k in gone else e for k, e in enumerate(powers)): c for powers, c in polynomial.items()}

    rows = [Row(row.op, {unknown: without(each) for unknown, each in row.terms.items()}) for row in problem.rows]
    return Problem(problem.parameters, problem.vectors, rows, list(map(without, problem.region)))
