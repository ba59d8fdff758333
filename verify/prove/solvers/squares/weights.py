"""Finds a formula for the weight of each row.

The weights meet linear equations: the numbers must cancel, and the sum of squares must vanish at each worst case. What
those leave free is fixed by further equations, each the simplest with which the programs at a few points stay feasible.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain
from math import floor, log2

import numpy as np

from verify.fuel import Fuel
from verify.prove.solvers.squares.exact import Field, cost, quotient_at
from verify.prove.solvers.squares.floats import Floats, Point, Program, Solution
from verify.prove.solvers.squares.linear import Equations
from verify.prove.solvers.squares.problem import Certificate, Problem, Unknown
from verify.prove.solvers.squares.quotients import Quotient
from verify.prove.solvers.squares.recognising import formula_for, in_echelon_form, null_vectors
from verify.prove.solvers.squares.units import point_in, problem_in, units_of

Form = Mapping[int, Quotient]  # a sum of multiples of the weights. That of the first row is 1
Guesses = Callable[[Equations[int]], Iterator[list[Form]]]  # further equations, the simplest first

POINTS_FOR_A_PARAMETER = 16  # at which a worst case is computed, to recognise its formula
STEPS_FOR_RECOGNISING = 100  # at one point, or of one entry
ROUNDINGS = (0.5, 0.05, 1e-3, 1e-6)  # how far a weight may move to become a simple fraction, against the largest


def weighted(
    problem: Problem, rows: Sequence[int], tried: Sequence[Point], spare: Sequence[Point], fuel: Fuel
) -> Certificate | None:
    """With just these rows. It holds at the points that are `tried`; the `spare` ones serve to recognise formulas."""
    small = replace(problem, rows=[problem.rows[place] for place in rows])
    units, field = units_of(small, [*tried, *spare], fuel), Field(problem.parameters, fuel)
    first, others = [[point_in(units, point) for point in each] for each in (tried, spare)]
    for weights in _Search(problem_in(units, small), field, first, others, fuel).solutions():
        found = {rows[place]: field.in_any_units(each, place, units) for place, each in weights.items() if each}
        if certificate := field.certificate(problem, found, tried[0]):
            return certificate
    return None


class _Search:
    def __init__(
        self, problem: Problem, field: Field, tried: Sequence[Point], spare: Sequence[Point], fuel: Fuel
    ) -> None:
        self._problem, self._field, self._fuel = problem, field, fuel
        exponents = [powers for row in problem.rows for each in row.terms.values() for powers in each]
        self._moving = [place for place in range(problem.parameters) if any(each[place] for each in exponents)]
        self._programs = [
            Program(problem, each, fuel, each is tried[0]) for each in tried[: None if self._moving else 1]
        ]
        self._spare = spare[: POINTS_FOR_A_PARAMETER * len(self._moving)]
        self._columns: dict[Unknown, dict[int, Quotient]] = {}
        for place, row in enumerate(problem.rows):
            for unknown, polynomial in row.terms.items():
                self._columns.setdefault(unknown, {})[place] = field.of(polynomial)

    def solutions(self) -> Iterator[dict[int, Quotient]]:
        cancelling = Equations(0, cost, self._field.spend)
        if not all(cancelling.add(form) for unknown, form in self._columns.items() if len(unknown) == 1):
            return
        if self._moving or not self._free(cancelling):  # worst cases then take many programs, and are often not needed
            yield from self._completed(cancelling, self._vanishing_entries)
        if self._free(cancelling):
            tight = self._at_worst_cases(cancelling)
            yield from self._completed(tight, lambda now: chain(self._vanishing_entries(now), self._roundings(now)))

    def _completed(self, equations: Equations[int], guesses: Guesses) -> Iterator[dict[int, Quotient]]:
        while self._free(equations):
            narrower = next(filter(None, (self._with(equations, *each) for each in guesses(equations))), None)
            if narrower is None:
                return
            equations = narrower
        yield {0: self._field.one} | {place: each.get(0, self._field.zero) for place, each in equations.solved.items()}

    def _free(self, equations: Equations[int]) -> list[int]:
        return [place for place in range(1, len(self._problem.rows)) if place not in equations.solved]

    def _solve(self, program: Program, equations: Equations[int], *more: Form) -> Solution | None:
        forms = [*[{**form, place: -self._field.one} for place, form in equations.solved.items()], *more]
        lines = np.zeros((len(forms), len(self._problem.rows)))
        self._fuel.spend(sum(cost(each) for form in forms for each in form.values()))
        for line, form in zip(lines, forms, strict=True):
            line[list(form)] = [quotient_at(each, program.point) for each in form.values()]
        return program.solve(equations=list(lines))

    def _with(self, equations: Equations[int], *forms: Form) -> Equations[int] | None:
        """If every program stays feasible."""
        if not all(self._solve(program, equations, *forms) for program in self._programs):
            return None
        more = equations.copy()
        return more if all(map(more.add, forms)) else None

    def _at_worst_cases(self, equations: Equations[int]) -> Equations[int]:
        programs = self._programs + [Program(self._problem, point, self._fuel, True) for point in self._spare]
        solved = [(program, solution) for program in programs if (solution := program.solve())]
        self._fuel.spend(STEPS_FOR_RECOGNISING * len(solved) * self._problem.vectors)
        found = {program.point: null_vectors(program, solution) for program, solution in solved}
        refined = {point: each for point, each in found.items() if each.is_refined}
        found = refined if 2 * len(refined) > len(found) else found
        points = list(found)
        bases = np.array(in_echelon_form([each.basis for each in found.values()])) if found else np.zeros((0, 0, 0))
        for entries in bases.transpose(2, 1, 0):
            if self._free(equations) and (vector := self._recognised(entries, points)):
                forms = [form for line in range(len(entries)) if (form := equations.reduced(self._times(line, vector)))]
                equations = (forms and self._with(equations, *forms)) or equations
        return equations

    def _recognised(self, entries: Floats, points: Sequence[Point]) -> list[Quotient] | None:
        vector = []
        for values in entries:
            self._fuel.spend(STEPS_FOR_RECOGNISING)
            if (formula := formula_for(values, points, self._moving)) is None:
                return None
            vector.append(self._field.of(formula[0]) / self._field.of(formula[1]))
        return vector

    def _times(self, line: int, vector: Sequence[Quotient]) -> Form:
        """One entry of the form's matrix times the vector, but for a constant factor."""
        total: dict[int, Quotient] = {}
        for other, entry in enumerate(vector):
            for place, each in self._columns.get((min(line, other), max(line, other)), {}).items() if entry else ():
                self._field.spend(cost(each) * cost(entry))
                total[place] = total.get(place, self._field.zero) + each * entry * (2 if line == other else 1)
        return total

    def _vanishing_entries(self, equations: Equations[int]) -> Iterator[list[Form]]:
        pairs = sorted((each for each in self._columns if len(each) == 2), key=lambda pair: pair[0] == pair[1])
        seen = []
        for form in (equations.reduced(self._columns[pair]) for pair in (pairs if self._moving else ())):
            if form.keys() - {0} and form not in seen:
                seen.append(form)
                yield [form]

    def _roundings(self, equations: Equations[int]) -> Iterator[list[Form]]:
        """That the free weights are simple fractions: all at once, or with parameters each by itself."""
        solution, one = self._solve(self._programs[0], equations), self._field.one
        if solution is None:
            return
        for error in ROUNDINGS:
            weights = {place: solution.weights[place] for place in self._free(equations)}
            grid = Fraction(2) ** floor(
                log2(error * (max(map(abs, weights.values())) or 1))
            )  # keeps later numbers short
            nearby = {place: round(each / grid) * grid for place, each in weights.items()}
            forms: list[Form] = [{k: one * each.denominator, 0: -one * each.numerator} for k, each in nearby.items()]
            yield from ([[each] for each in forms] if self._moving else [forms])
