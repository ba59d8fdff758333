"""Moves values onto the equalities that they must meet, which chance alone would seldom do."""

from __future__ import annotations

import random
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import count
from typing import cast

from verify.language.tree.built_ins import Operator
from verify.language.tree.expressions import Expr, Function, Op, SetOf, Symbol
from verify.language.tree.walk import binder_of
from verify.refute.evaluation import values
from verify.refute.evaluation.derivatives import differentiating
from verify.refute.evaluation.evaluator import Evaluator
from verify.refute.evaluation.models import model_of
from verify.refute.evaluation.outcomes import over_outcomes
from verify.refute.evaluation.structure import is_whole
from verify.refute.evaluation.values import Array, Environment, Point, Value, refilled
from verify.refute.numbers import scalars
from verify.refute.numbers.jets import Dual, parts
from verify.refute.numbers.limits import Undecided, Undefined
from verify.refute.numbers.quantity import Quantity, Rational, Scalar, is_nought
from verify.refute.searching.problem import Condition, Wanted

MOST_UNKNOWNS = 200  # elimination is cubic
SMALL = (0, 0, 1, 1, -1, 2, -2, 3)  # the entries from which an example is made
CHANCE_TO_MOVE = 0.6  # of each unknown: an equality that is not linear in all may be so in some
CHANCE_TO_RESCALE = {True: 0.8, False: 0.2}  # by whether an array's entries are all equal, as weights of 1/k are


class Repairer:
    def __init__(self, evaluator: Evaluator, generator: random.Random) -> None:
        self.evaluator = evaluator
        self.random = generator
        self._repairs = 0
        self._aims: list[Value] = []
        self._places = count()

    def _residuals(self, conditions: Sequence[Condition], point: Point) -> list[Scalar]:
        env = Environment(point)
        found, self._places = list[Scalar](), count()
        for condition in conditions:
            if condition.wanted is Wanted.UNDEFINED:
                aimed_at = condition.denominators[self._repairs % len(condition.denominators)]
                found.append(self.evaluator.value(aimed_at, env))
            else:
                found += self._residuals_of(condition.term, condition.wanted is Wanted.TRUE, env)
        return found

    def _residuals_of(self, term: Expr, truth: bool, env: Environment) -> Iterator[Scalar]:
        """Numbers that must all be 0, or had better be, for the statement to have this truth value."""
        op, evaluator = term.op, self.evaluator
        if op is (Op.EQUAL if truth else Op.UNEQUAL) and not isinstance(term.args[0].type, SetOf | Function):
            first, second = evaluator.arguments(term, env)
            yield from values.entries(values.subtract(first, second))
        elif isinstance(op, Operator) and truth and model_of(op).example:
            yield from values.entries(values.subtract(evaluator.value(term.args[0], env), self._aim(term, env)))
        elif term.is_("surely") and truth:
            with suppress(Undecided):  # an equality about a draw is met by construction, or not at all
                parts = over_outcomes(evaluator, env, lambda at: list(self._residuals_of(term.args[0], truth, at)))
                yield from [residual for _, found in parts for residual in found]
        elif op is Op.NOT:
            yield from self._residuals_of(term.args[0], not truth, env)
        elif op is Op.MEMBER and (collection := term.args[1]).op is Op.SUCH_THAT:
            inner = env.bind(binder_of(collection).symbol, evaluator.value(term.args[0], env))
            yield from self._residuals_of(collection.args[0], truth, inner)
        elif op is Op.CALL:
            body, inner = evaluator.entered(term, env)
            yield from self._residuals_of(body, truth, inner)
        elif op is (Op.AND if truth else Op.OR):
            for part in term.args:
                yield from self._residuals_of(part, truth, env)
        elif op is Op.IMPLIES and truth and evaluator.value(term.args[0], env):
            yield from self._residuals_of(term.args[1], truth, env)
        elif op is (Op.FORALL if truth else Op.EXISTS):
            binder = binder_of(term)
            for choice in evaluator.choices(binder, env) or ():
                yield from self._residuals_of(term.args[0], truth, env.bind(binder.symbol, choice))

    def _aim(self, statement: Expr, env: Environment) -> Value:
        """What its matrix is to equal throughout one repair: itself if the statement holds, and else an example."""
        place = next(self._places)
        if place == len(self._aims):
            matrix = self.evaluator.value(statement.args[0], env)
            drawn = values.each(lambda _: self.random.choice(SMALL), matrix)
            holds, example = self.evaluator.value(statement, env), model_of(cast(Operator, statement.op)).example
            self._aims.append(matrix if holds or not example else example(self.evaluator, drawn))
        return self._aims[place]

    def _is_met(self, conditions: Sequence[Condition], point: Point) -> bool:
        return not any(scalars.sign(residual) for residual in self._residuals(conditions, point))

    def repaired(self, conditions: Sequence[Condition], point: Point, movable: Sequence[Symbol]) -> Point | None:
        """The point with some of `movable` changed so that the equalities hold. None if they did, or if that fails."""
        self._repairs += 1
        self._aims = []
        movable = [symbol for symbol in movable if not is_whole(symbol.type)]
        try:
            if not movable or self._is_met(conditions, point):
                return None
        except (Undecided, Undefined):
            return None
        one = [self.random.choice(movable)]
        some = [symbol for symbol in movable if symbol in one or self.random.random() < CHANCE_TO_MOVE]
        entries = list(values.entries(point[one[0]]))
        is_uniform = isinstance(point[one[0]], Array) and len(entries) > 1 and len(set(entries)) == 1
        attempts = [
            *([lambda: self._rescaled(conditions, point, one[0])] if is_uniform else []),
            lambda: self._newton_step(conditions, point, one, self.random.random() < CHANCE_TO_RESCALE[is_uniform]),
            lambda: self._newton_step(conditions, point, some, radial=False),
            lambda: self._isolated(conditions, point, one[0]),
        ]
        for attempt in attempts:
            with suppress(Undecided, Undefined):
                moved = attempt()
                if self._is_met(conditions, moved):
                    return moved
        return None

    def _newton_step(self, conditions: Sequence[Condition], point: Point, symbols: list[Symbol], radial: bool) -> Point:
        """Exact where the equalities are linear in these symbols. A radial step only rescales."""
        old = values.numbers_in(point, symbols)
        if len(old) > MOST_UNKNOWNS:
            raise Undecided("there are too many unknowns")
        directions: list[dict[Hashable, Scalar]] = [{0: entry} if radial else {k: 1} for k, entry in enumerate(old)]
        with differentiating(self.evaluator) as depth:
            duals = (Dual(depth, entry, slopes) for entry, slopes in zip(old, directions, strict=True))
            rows = [parts(residual, depth) for residual in self._residuals(conditions, refilled(point, symbols, duals))]
        steps = self._solve(rows)
        new = (
            entry + sum(slope * steps.get(key, 0) for key, slope in slopes.items())
            for entry, slopes in zip(old, directions, strict=True)
        )
        return refilled(point, symbols, new)

    def _solve(self, rows: list[tuple[Scalar, dict[Hashable, Scalar]]]) -> dict[Hashable, Scalar]:
        """Steps at which each constant plus its slopes times the steps is 0, by elimination. Spare steps are 0."""
        pivots: list[tuple[Hashable, Scalar, dict[Hashable, Scalar]]] = []
        for constant, slopes in rows:
            row = Dual(1, constant, slopes)
            for key, pivot_constant, pivot_slopes in pivots:
                if key in row.slopes:
                    self.evaluator.fuel.spend(len(pivot_slopes))
                    row = row - Dual(1, pivot_constant, pivot_slopes) * row.slopes[key]
            keys = [key for key, slope in row.slopes.items() if isinstance(key, int) and scalars.sign(slope)]
            if keys:
                key = self.random.choice([key for key in keys if row.slopes[key] in (1, -1)] or keys)
                row = row * scalars.divide(1, row.slopes[key])
                pivots.append((key, row.value, row.slopes))
        steps: dict[Hashable, Scalar] = {}
        for key, constant, slopes in reversed(pivots):
            steps[key] = scalars.within_limits(-constant - sum(slope * steps.get(k, 0) for k, slope in slopes.items()))
        return steps

    def _rescaled(self, conditions: Sequence[Condition], point: Point, symbol: Symbol) -> Point:
        """Exact where the first equality is a constant plus a quadratic form, as a sum of squares that is 1."""
        at_zero = self._residuals(conditions, point | {symbol: values.each(lambda _: 0, point[symbol])})
        for constant, present in zip(at_zero, self._residuals(conditions, point), strict=False):
            factor = scalars.power(_positive(scalars.divide(constant, _nonzero(constant - present))), scalars.HALF)
            return point | {symbol: values.scale(factor, point[symbol])}
        raise Undecided("there is no equality")

    def _isolated(self, conditions: Sequence[Condition], point: Point, symbol: Symbol) -> Point:
        """Solves for one entry that occurs once, by undoing what is done to it: 4^a = 5 gives log(5)/log(4)."""
        numbers = list(values.entries(point[symbol]))
        if numbers:
            position = self.random.randrange(len(numbers))
            numbers[position] = _Undoable(numbers[position], lambda target: target)
            for residual in self._residuals(conditions, refilled(point, [symbol], iter(numbers))):
                if isinstance(residual, _Undoable) and residual.sign():
                    numbers[position] = residual.undo(0)
                    return refilled(point, [symbol], iter(numbers))
        raise Undecided("no entry can be isolated")


class _Undoable(Quantity):
    """A value that depends on one unknown. `undo` says what the unknown must be for it to reach a target."""

    rank = 2

    def __init__(self, value: Scalar, undo: Callable[[Scalar], Scalar]) -> None:
        self.value = value
        self.undo = undo

    def _then(self, value: Scalar, step_back: Callable[[Scalar], Scalar]) -> _Undoable:
        if isinstance(value, _Undoable):
            raise Undecided("the unknown occurs twice")
        return _Undoable(value, lambda target: self.undo(step_back(target)))

    def plus(self, other: Scalar) -> Scalar:
        return self._then(other + self.value, lambda target: target - other)

    def times(self, other: Scalar) -> Scalar:
        if other is self:
            return self.raised(2)
        if is_nought(other):
            return 0
        return self._then(other * self.value, lambda target: scalars.divide(target, _nonzero(other)))

    def raised(self, exponent: Rational) -> Scalar:
        def root(target: Scalar) -> Scalar:
            side = scalars.sign(_nonzero(target)) if exponent.denominator == 1 and exponent % 2 else 1
            return side * scalars.power(_positive(side * target), 1 / Fraction(exponent))

        return self._then(scalars.power(self.value, exponent), root)

    def exp(self) -> Scalar:
        return self._then(scalars.exp(self.value), lambda target: scalars.log(_positive(target)))

    def log(self) -> Scalar:
        return self._then(scalars.log(self.value), scalars.exp)

    def sign(self) -> int:
        return scalars.sign(self.value)


def _nonzero(number: Scalar) -> Scalar:
    if not scalars.sign(number):
        raise Undecided("the equation has no solution")
    return number


def _positive(number: Scalar) -> Scalar:
    if scalars.sign(number) <= 0:
        raise Undecided("the equation has no solution")
    return number
