"""Quotients of polynomials in the parameters, with their price, and a quadratic form over them as a sum of squares."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import reduce
from math import prod

from verify.fuel import Fuel
from verify.prove.solvers.squares.floats import Point, value_at
from verify.prove.solvers.squares.polynomials import Terms, cofactors, factors, leading_sign, scaled, times
from verify.prove.solvers.squares.problem import Certificate, Factor, Polynomial, Problem, Unknown, Weight
from verify.prove.solvers.squares.quotients import Quotient
from verify.prove.solvers.squares.units import Unit

STEPS_FOR_A_PRODUCT = 12  # of two terms, with its share in cancelling
STEPS_FOR_FACTORING = 60  # for each pair of terms


def cost(quotient: Quotient) -> int:
    return len(quotient.above) + len(quotient.below)


def quotient_at(quotient: Quotient, point: Point) -> float:
    below = value_at(quotient.below, point)
    return value_at(quotient.above, point) / below if below else float("nan")


class Field:
    def __init__(self, parameters: int, fuel: Fuel) -> None:
        self._parameters, self._fuel, self._unit = parameters, fuel, {(0,) * parameters: 1}
        self.zero, self.one = Quotient({}, self._unit), Quotient(self._unit, self._unit)
        self._factored: dict[Factor, tuple[int, list[tuple[Terms, int]]]] = {}

    def spend(self, products: int) -> None:
        self._fuel.spend(STEPS_FOR_A_PRODUCT * products)

    def of(self, polynomial: Polynomial) -> Quotient:
        below = prod({each.denominator for each in polynomial.values()})
        self.spend(len(polynomial))
        return Quotient.of({m: int(c * below) for m, c in polynomial.items() if c}, scaled(self._unit, below))

    def in_any_units(self, weight: Quotient, row: int, units: Sequence[Unit]) -> Quotient:
        """A row's weight, from the one that serves where each unit is 1."""

        def restored(polynomial: Terms, divisor: Sequence[int]) -> Quotient:
            terms = {}
            for powers, coefficient in polynomial.items():
                own = list(powers)
                for unit, more in zip(units, divisor, strict=True):
                    own[unit.parameter] = -more - sum(e * k for e, k in zip(powers, unit.of_parameters, strict=True))
                terms[tuple(own)] = coefficient
            least = [min(0, *each) for each in zip(*terms, strict=True)]
            raised = {tuple(e - k for e, k in zip(m, least, strict=True)): c for m, c in terms.items()}
            return self.of(raised) / self.of({tuple(-k for k in least): 1})

        if not units or not weight:
            return weight
        return restored(weight.above, [unit.of_rows[row] for unit in units]) / restored(weight.below, [0] * len(units))

    def certificate(self, problem: Problem, weights: Mapping[int, Quotient], point: Point) -> Certificate | None:
        """If these weights leave a sum of squares whose own weights are positive at the point."""
        form: dict[Unknown, Quotient] = {}
        for place, weight in weights.items():
            for unknown, polynomial in problem.rows[place].terms.items():
                if len(unknown) == 2:
                    self.spend(cost(weight) * (len(polynomial) + 1))
                    part = weight * self.of(polynomial) / (1 if unknown[0] == unknown[1] else 2)
                    form[unknown] = form.get(unknown, self.zero) - part
        squares = self._squares({pair: each for pair, each in form.items() if each})
        if squares is None:
            return None
        signed = [each for place, each in weights.items() if problem.rows[place].op != "eq"]
        if not all(quotient_at(each, point) > 0 for each in (*signed, *[weight for weight, _ in squares])):
            return None
        factored = _cleared([self._factors(each, point) for each in (*weights.values(), *[w for w, _ in squares])])
        vectors = [vector for _, vector in squares]
        return Certificate(
            dict(zip(weights, factored, strict=False)), list(zip(factored[len(weights) :], vectors, strict=True))
        )

    def _squares(self, form: dict[Unknown, Quotient]) -> list[tuple[Quotient, dict[int, Polynomial]]] | None:
        """By completing one square after another."""
        squares = []
        while form:
            diagonal = [a for a, b in form if a == b]
            if not diagonal:
                return None
            lines = [
                (form[a, a], {sum(pair) - a: each / form[a, a] for pair, each in form.items() if a in pair})
                for a in (diagonal if self._parameters else diagonal[:1])
            ]
            self.spend(sum(cost(pivot) * cost(each) for pivot, line in lines for each in line.values()))
            # Where a denominator vanishes, a case of its own is needed.
            pivot, line = min(lines, key=lambda way: (max(len(e.below) for e in way[1].values()), cost(way[0])))
            for a, b in [(a, b) for a in line for b in line if a <= b]:
                self.spend(cost(pivot) * (cost(line[a]) + cost(line[b])))
                form[a, b] = form.get((a, b), self.zero) - pivot * line[a] * line[b]
            form = {pair: each for pair, each in form.items() if each}
            below = Quotient.of(reduce(_common_multiple, [each.below for each in line.values()]), self._unit)
            vector: dict[int, Polynomial] = {a: (each * below).above for a, each in line.items()}
            squares.append((pivot / (below * below), vector))
        return squares

    def _factors(self, quotient: Quotient, point: Point) -> Weight:
        number, found = Fraction(1), dict[Factor, int]()
        for polynomial, way in ((quotient.above, 1), (quotient.below, -1)):
            if (key := _in_order(polynomial)) not in self._factored:
                self._fuel.spend(STEPS_FOR_FACTORING * len(polynomial) ** 2)
                self._factored[key] = factors(polynomial)
            content, parts = self._factored[key]
            number *= Fraction(content) ** way
            for part, exponent in parts:
                sign = 1 if value_at(part, point) > 0 else -1
                number *= sign**exponent
                found[_in_order(scaled(part, sign))] = way * exponent
        return Weight(number, dict(sorted(found.items())))


def _in_order(polynomial: Terms) -> Factor:
    return tuple(sorted(polynomial.items()))


def _common_multiple(first: Terms, second: Terms) -> Terms:
    multiple = times(first, cofactors(first, second)[2])
    return scaled(multiple, leading_sign(multiple))


def _cleared(weights: Sequence[Weight]) -> list[Weight]:
    """All times their common denominator."""
    least = {factor: min(w.factors.get(factor, 0) for w in weights) for each in weights for factor in each.factors}
    exponents = [{factor: each.factors.get(factor, 0) - k for factor, k in least.items()} for each in weights]
    return [Weight(w.number, {f: e for f, e in own.items() if e}) for w, own in zip(weights, exponents, strict=True)]
