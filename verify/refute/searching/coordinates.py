"""Search by z3, on the coordinates of one frame. What it finds is only a lead until the judge accepts it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce

from verify.language.tree.expressions import Binder
from verify.refute.evaluation import templates, values
from verify.refute.evaluation.encoder import Encoder
from verify.refute.evaluation.formulas import Unknown, script
from verify.refute.evaluation.sampling import SIMPLE, cost
from verify.refute.evaluation.solver import Model, solve
from verify.refute.evaluation.values import Environment, Point, Value
from verify.refute.numbers.limits import Undecided, Undefined
from verify.refute.numbers.quantity import Rational
from verify.refute.numbers.scalars import Logical, both, either, negation
from verify.refute.searching.guessing import Guesser
from verify.refute.searching.problem import Condition, Wanted
from verify.refute.searching.tables import is_tabled

MOST_UNKNOWNS = 120  # z3 settles no nonlinear formula in more
WORK_TO_PIN = 40_000  # for each of the many queries that make a solution simpler
GRIDS = (SIMPLE[:1], SIMPLE[:3], SIMPLE[:9], SIMPLE)  # 0; with 1 and -1; up to 4 and 1/2; all


class Coordinates:
    """A problem as a formula in the variables that `frame` leaves open, with `choices` for its functions and sets."""

    def __init__(self, guesser: Guesser, frame: Point, choices: Sequence[templates.Template]) -> None:
        self.guesser = guesser
        self.fuel = guesser.judge.fuel
        problem = guesser.problem
        self.encoder = Encoder(self.fuel)
        self.env = Environment(dict(frame))
        self.symbols = [binder.symbol for binder in problem.unknowns if binder.symbol not in frame]
        chosen = iter(choices)
        self._possible: Logical = True  # that every face of every source has a positive probability
        self._fair: Logical = True
        for symbol in self.symbols:
            if templates.families(symbol.type):
                variable = self.encoder.formulas.variable
                value = templates.instance(self.encoder, symbol.type, self.env, next(chosen), variable)
            elif is_tabled(problem.binders[symbol]):
                value = guesser.judge.tables.filled(problem.binders[symbol], self.env, self._table, self._chances)
            else:
                value = self.encoder.declare(problem.binders[symbol], self.env)
            self.env.values[symbol] = value
        self.unknowns: list[Unknown] = values.numbers_in(self.env.values, self.symbols)
        if len(self.unknowns) > MOST_UNKNOWNS:
            raise Undecided("there are too many coordinates for z3")
        self.formula = self.encoder.conjunction([self._possible, *map(self._encoded, problem.conditions)])

    def _table(self, cell: Binder, length: int) -> list[Value]:
        return [self.encoder.declare(cell, self.env) for _ in range(length)]

    def _chances(self, faces: int) -> list[Unknown]:
        encoder = self.encoder
        chances = [encoder.formulas.variable() for _ in range(faces - 1)]
        self._possible = encoder.conjunction(
            [self._possible, *(encoder.less(0, each) for each in (*chances, 1 - sum(chances)))]
        )
        self._fair = encoder.conjunction([self._fair, *(encoder.same(each, Fraction(1, faces)) for each in chances)])
        return chances

    def _encoded(self, condition: Condition) -> Logical:
        """A condition that z3 cannot take is left to the judge."""
        encoder, breaks = self.encoder, condition.wanted is Wanted.UNDEFINED
        encoder.defined, encoder.inner_needs = True, breaks
        try:
            value = encoder.value(condition.term, self.env)
            if condition.wanted in (Wanted.TRUE, Wanted.FALSE):
                formula = both(encoder.defined, value if condition.wanted is Wanted.TRUE else negation(value))
            else:
                formula = negation(encoder.defined) if breaks else encoder.defined
            if getattr(formula, "quantified", False):
                script(formula)
        except Undefined:
            return breaks
        except Undecided:
            return True
        return formula

    def search(self, work: int) -> Point | None:
        """Raises Undecided unless there is a point, or there is certainly none."""
        if not self.unknowns and self.formula is not False and self.guesser.judge.accepts(self.env.values):
            return self.env.values
        if self._fair is not True:  # which lowers the degree, and mostly does
            with suppress(Undecided):
                model = solve(both(self.formula, self._fair), self.fuel, work)
                if model is not None and (found := self.guesser.solution_near(self._point(model))) is not None:
                    return found
            if self.guesser.problem.conditioned_on:  # z3 counts little of its work on such quotients
                raise Undecided("the probabilities are left to the other searches")
        try:
            if (model := solve(self.formula, self.fuel, work)) is None:
                return None
        except Undecided:  # among 0, 1 and -1 even a nonlinear formula is a finite puzzle
            model = solve(both(self.formula, self._among(self.unknowns, GRIDS[1])), self.fuel, work)
        if model is None or not self.unknowns or (found := self.guesser.solution_near(self._point(model))) is None:
            raise Undecided("z3 gave no values that hold up")
        return found

    def simpler(self, point: Point) -> Point:
        """Pins the coordinates to simple numbers, one at a time, and lets z3 move the rest."""
        formula = self.formula
        for position, unknown in enumerate(self.unknowns):
            for grid in GRIDS:
                present = values.numbers_in(point, self.symbols)[position]
                if cost(present) <= cost(grid[-1]):
                    break
                with suppress(Undecided):
                    model = solve(both(formula, self._among([unknown], grid)), self.fuel, WORK_TO_PIN)
                    if model is not None and self.guesser.judge.accepts(candidate := self._point(model)):
                        point = candidate
            present = values.numbers_in(point, self.symbols)[position]
            if present in SIMPLE:
                formula = both(formula, self.encoder.same(unknown, present))
        return point

    def _among(self, unknowns: Sequence[Unknown], grid: Sequence[Rational]) -> Logical:
        return self.encoder.conjunction(
            reduce(either, (self.encoder.same(unknown, number) for number in grid)) for unknown in unknowns
        )

    def _point(self, model: Model) -> Point:
        return self.env.values | {symbol: values.each(model, self.env.values[symbol]) for symbol in self.symbols}
