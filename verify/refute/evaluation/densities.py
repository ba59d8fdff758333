"""The densities that a counterexample may have. Each is positive everywhere, and its marginals are of the same kind.

One is a table of weights, scaled to mass 1. A finite variable has a cell for each value. A real one has two, by whether
its first entry is positive, and within them each entry falls off as exp(-rate*abs(x)). Real parameters multiply each
weight by 1 + u + u^2, where u is a sum of their first entries times the cell's own tilt.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from fractions import Fraction
from random import Random
from typing import NamedTuple

from verify.language.tree.densities import is_discrete, values_in
from verify.language.tree.expressions import Density, Variable
from verify.refute.evaluation import values
from verify.refute.evaluation.terms import Terms
from verify.refute.evaluation.values import Array, Environment, Planned, Value
from verify.refute.numbers.limits import Undecided
from verify.refute.numbers.quantity import Rational, Scalar, is_rational, tidy

MOST_CELLS = 256
WEIGHTS = (1, 1, 2, 3, 3, 7, 15)
RATES = (1, 1, 1, 1, 2, 8, Fraction(1, 2))  # at 8 a density passes 1, and its entropy is negative
TILTS = (0, 0, 1, 1, -1, 2)
CHANCE_OF_A_PARENT = 0.7  # without one, variables are independent, perhaps given others
CHANCE_OF_PARITY = 0.1  # variables that are independent only in pairs
CHANCE_OF_A_RELATIVE, CHANCE_OF_A_SHARED_FACTOR = 0.4, 0.65  # of an earlier density

Cell = tuple[int, ...]


class Axis(NamedTuple):
    low: int
    length: int  # 1 for a real parameter
    blank: Value | None  # a value of a real variable or parameter


class Layout(NamedTuple):
    variables: tuple[Axis, ...]
    parameters: tuple[Axis, ...]

    @property
    def cells(self) -> list[Cell]:
        """Each has the places of the parameters first."""
        return list(itertools.product(*[range(each.length) for each in (*self.parameters, *self.variables)]))

    @property
    def is_tilted(self) -> bool:
        return any(each.blank is not None for each in self.parameters)


class Table(NamedTuple):
    """The search holds each weight and rate less 1, so that the simplest density is all zeros."""

    layout: Layout
    weights: dict[Cell, Scalar]
    tilts: dict[Cell, Scalar]
    rates: dict[int, Scalar]  # by the place of the variable

    @staticmethod
    def of(held: Planned) -> Table:
        layout, (weights, tilts, rates) = held.plan, [each.items for each in held.numbers.items]
        cells, real = layout.cells, [place for place, each in enumerate(layout.variables) if each.blank is not None]
        return Table(
            layout,
            {cell: 1 + each for cell, each in zip(cells, weights, strict=True)},
            dict(zip(cells, tilts, strict=layout.is_tilted)),
            {place: 1 + each for place, each in zip(real, rates, strict=True)},
        )

    @property
    def held(self) -> Planned:
        weights, rates = [[each - 1 for each in part.values()] for part in (self.weights, self.rates)]
        return Planned(Array(tuple(Array(tuple(each)) for each in (weights, self.tilts.values(), rates))), self.layout)

    @property
    def positives(self) -> list[Scalar]:
        return [*self.weights.values(), *self.rates.values()]


def layout_of(at: Terms, shape: Density, env: Environment) -> Layout:
    def axis(variable: Variable, halves: int) -> Axis:
        if is_discrete(variable):
            low, high = [at.integer(end, env) for end in variable.domain.args]
            return Axis(low, high - low + 1, None)
        blank = at.filled(values_in(variable), env, lambda: 0)
        return Axis(0, halves if list(values.entries(blank)) else 0, blank)

    layout = Layout(tuple(axis(each, 2) for each in shape.variables), tuple(axis(each, 1) for each in shape.parameters))
    lengths = [each.length for each in (*layout.variables, *layout.parameters)]
    if min(lengths) < 1 or math.prod(lengths) > MOST_CELLS:
        raise Undecided("no density of this size is tried")
    return layout


def simplest(at: Terms, shape: Density, env: Environment) -> Planned:
    layout = layout_of(at, shape, env)
    rates = {place: 1 for place, each in enumerate(layout.variables) if each.blank is not None}
    return Table(layout, dict.fromkeys(layout.cells, 1), dict.fromkeys(layout.cells * layout.is_tilted, 0), rates).held


def is_a_density(at: Terms, held: Planned, shape: Density, env: Environment) -> bool:
    is_exact = held.plan == layout_of(at, shape, env) and all(map(is_rational, values.entries(held)))
    return is_exact and all(each > 0 for each in Table.of(held).positives)


def drawn(at: Terms, shape: Density, env: Environment, random: Random) -> Planned:
    """A chain of conditionals in a random order, since assumptions about densities speak of those."""
    layout = layout_of(at, shape, env)
    cells, start = layout.cells, len(layout.parameters)
    at.fuel.spend(len(cells))
    like = [Table.of(each) for each in env.values.values() if isinstance(each, Planned) and each.plan == layout]
    like = [each for each in like if all(is_rational(number) and number > 0 for number in each.positives)]
    relative = random.choice(like) if like and random.random() < CHANCE_OF_A_RELATIVE else None
    order = random.sample(range(start, start + len(layout.variables)), len(layout.variables))
    weights: dict[Cell, Rational] = dict.fromkeys(cells, 1)
    for count, place in enumerate(order):
        before = [*range(start), *order[:count]]
        if relative and random.random() < CHANCE_OF_A_SHARED_FACTOR:
            factor = _conditional(relative.weights, place, before)
        else:
            parents = [each for each in before if random.random() < CHANCE_OF_A_PARENT]
            own = {key: random.choice(WEIGHTS) for key in _totals(weights, [place, *parents])}
            factor = _conditional({cell: own[_key(cell, [place, *parents])] for cell in cells}, place, parents)
        weights = {cell: weights[cell] * factor[cell] for cell in cells}
    if random.random() < CHANCE_OF_PARITY:
        weights = {cell: 1 + 2 * (sum(cell) % 2) for cell in cells}
    least, is_flat = min(weights.values()), random.random() < 1 / len(TILTS)
    tilts = {cell: 0 if is_flat else random.choice(TILTS) for cell in cells if layout.is_tilted}
    rates = {place: random.choice(RATES) for place, each in enumerate(layout.variables) if each.blank is not None}
    table = Table(layout, {cell: tidy(Fraction(each, least)) for cell, each in weights.items()}, tilts, rates)
    return (table._replace(tilts=relative.tilts, rates=relative.rates) if relative else table).held


def _key(cell: Cell, places: Sequence[int]) -> Cell:
    return tuple(cell[place] for place in places)


def _totals(weights: dict[Cell, Rational], places: Sequence[int]) -> dict[Cell, Rational]:
    found: dict[Cell, Rational] = {}
    for cell, weight in weights.items():
        found[_key(cell, places)] = found.get(_key(cell, places), 0) + weight
    return found


def _conditional(weights: dict[Cell, Rational], place: int, given: Sequence[int]) -> dict[Cell, Rational]:
    joint, marginal = _totals(weights, [place, *given]), _totals(weights, given)
    return {cell: Fraction(joint[_key(cell, [place, *given])], marginal[_key(cell, given)]) for cell in weights}
