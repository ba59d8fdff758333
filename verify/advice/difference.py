"""The left side of a relation minus its right side, simplified, in the author's notation."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from verify.advice.expansion import Depth, Expander, Monomial, Polynomial
from verify.fuel import Fuel
from verify.language.tree.claims import Obligation, implicit_symbols
from verify.language.tree.expressions import Expr, Function, Op, SetOf
from verify.language.tree.nodes import RELATIONS
from verify.language.tree.printing import show
from verify.refute.evaluation import build, values
from verify.refute.evaluation.values import Environment, Point
from verify.refute.numbers.limits import CANNOT_TELL, Undefined
from verify.refute.searching.problem import Problem
from verify.refute.searching.search import Search

STEPS_TO_EXPAND = 30_000
STEPS_TO_FIT = 150_000
MOST_MONOMIALS_FITTED = 24
SPARE_SAMPLES = 8
TOLERANCE = 1e-9
LARGEST_DENOMINATOR = 100


class Difference(NamedTuple):
    term: Expr
    # None if algebra alone gave the term. Otherwise it was fitted to some values, and this is still to be proved.
    equation: Expr | None = None


def differences(step: Obligation, fuel: Fuel) -> list[Difference]:
    """The plainest first. There are none where nothing cancels, since the two sides then say it all."""
    statement = step.statement
    if statement.op not in RELATIONS.values() or isinstance(statement.args[0].type, SetOf | Function):
        return []
    left, right = statement.args
    plain = build.total([left, build.negated(right)])
    sizes = implicit_symbols(step.scope)
    found, readings = [], []
    for depth in Depth:
        with suppress(*CANNOT_TELL), fuel.portion(STEPS_TO_EXPAND):
            expander = Expander(depth, sizes, fuel)
            readings.append((expander, expander.read(plain)))
            found.append(Difference(expander.write(readings[-1][1])))
    with suppress(*CANNOT_TELL), fuel.portion(STEPS_TO_FIT):
        unsettled = [reading for reading in readings if 1 < len(reading[1]) <= MOST_MONOMIALS_FITTED]
        search = Search(Problem(step.allowed), fuel)
        count = max((len(polynomial) + SPARE_SAMPLES for _, polynomial in unsettled), default=0)
        points = search.some(count)
        for expander, polynomial in unsettled:
            with suppress(Undefined):
                if fitted := _fitted(search, expander, polynomial, points):
                    term = expander.write(fitted)
                    found.append(Difference(term, build.statement(Op.EQUAL, plain, term)))
    tidied = [difference._replace(term=build.tidied(difference.term)) for difference in found]
    written = sum(_length(side) for side in (left, right) if show(side) != "0")
    shorter = (each for each in tidied if _length(each.term) < written)
    return sorted(shorter, key=lambda difference: (*_weight(difference.term), difference.equation is not None))


def _weight(term: Expr) -> tuple[bool, int]:
    """A term that still has a `grad` in it tells the reader less, however short it is."""
    return "grad(" in show(term), _length(term)


def _length(term: Expr) -> int:
    return len(show(term).replace("(", "").replace(")", ""))


def _fitted(search: Search, expander: Expander, polynomial: Polynomial, points: Sequence[Point]) -> Polynomial | None:
    """The same values from fewer of the monomials. This sees through `grad`, exchanged sums and the assumptions."""
    if len(points) < SPARE_SAMPLES:
        return None
    terms = {monomial: expander.write({monomial: Fraction(1)}) for monomial in polynomial}
    columns = {
        monomial: [
            float(entry)
            for point in points
            for entry in values.entries(search.judge.plain.value(term, Environment(point)))
        ]
        for monomial, term in sorted(terms.items(), key=lambda item: _weight(item[1]))
    }
    rows = zip(
        *([float(polynomial[monomial]) * entry for entry in column] for monomial, column in columns.items()),
        strict=True,
    )
    target = [math.fsum(row) for row in rows]
    for offered in (*({monomial: column} for monomial, column in columns.items()), columns):
        if (weights := _combination(offered, target)) is not None:
            return weights if len(weights) < len(polynomial) else None
    return None


def _combination(columns: dict[Monomial, list[float]], target: list[float]) -> Polynomial | None:
    """Weights that make the target from the first columns that are independent, by Gram and Schmidt's method."""
    basis: list[tuple[list[float], dict[Monomial, float]]] = []

    def remainder(column: list[float], recipe: dict[Monomial, float]) -> list[float] | None:
        """What the basis leaves of the column, if anything. What it takes away is taken from `recipe` too."""
        length = math.hypot(*column)
        for direction, made_of in basis:
            share = math.fsum(a * b for a, b in zip(column, direction, strict=True)) / math.hypot(*direction) ** 2
            column = [a - share * b for a, b in zip(column, direction, strict=True)]
            for monomial, weight in made_of.items():
                recipe[monomial] = recipe.get(monomial, 0) - share * weight
        return column if math.hypot(*column) > TOLERANCE * length else None

    for monomial, column in columns.items():
        recipe = {monomial: 1.0}
        if (rest := remainder(column, recipe)) is not None:
            basis.append((rest, recipe))
    weights: dict[Monomial, float] = {}
    if remainder(target, weights) is not None or not all(map(math.isfinite, weights.values())):
        return None
    rounded = {
        monomial: -Fraction(weight).limit_denominator(LARGEST_DENOMINATOR) for monomial, weight in weights.items()
    }
    return {monomial: weight for monomial, weight in rounded.items() if weight}
