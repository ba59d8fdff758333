"""Local search in floating point, for regions too narrow to hit by chance. Floats propose; the judge decides."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction

from verify.documents.records import record
from verify.language.tree.expressions import Expr, Op
from verify.refute.evaluation import values
from verify.refute.evaluation.interpreter import Interpreter
from verify.refute.evaluation.sampling import LEVELS
from verify.refute.evaluation.structure import is_whole, runs_over
from verify.refute.evaluation.values import Environment, Point, refilled
from verify.refute.numbers.limits import Undecided, Undefined
from verify.refute.numbers.quantity import Quantity, Scalar, tidy
from verify.refute.numbers.scalars import Logical
from verify.refute.searching.guessing import Guesser
from verify.refute.searching.problem import Condition, Wanted

MOST_ENTRIES = 60  # in more dimensions a random step seldom helps
CLEARANCE = 1e-3  # how far inside each inequality the search would like to be
NEARLY_EQUAL = 0.05  # the exact repair does the rest
FAR = 10.0  # the shortfall where a term has no value; that of a comparison is below 1
TRIES_FOR_AN_ENTRY = 50
FIRST_STRIDE, LEAST_STRIDE = 0.7, 1e-9
LONGER, SHORTER = 1.5, 0.9  # the stride after a gain and after a loss: it holds where one try in five gains
DENOMINATORS = (1, 2, 4, 10, 30, 100, 10**3, 10**4, 10**6, 10**9)  # to which a solution is rounded, in turn


@record(slots=True)
class Margin:
    """Whether a statement holds in floats, and by how much it does or does not."""

    holds: bool
    slack: float

    def __bool__(self) -> bool:
        return self.holds

    def __invert__(self) -> Margin:
        return Margin(not self.holds, -self.slack)

    def __and__(self, other: Margin) -> Margin:
        return Margin(self.holds and other.holds, min(self.slack, other.slack))

    def __or__(self, other: Margin) -> Margin:
        return Margin(self.holds or other.holds, max(self.slack, other.slack))


class Estimator(Interpreter):
    def inexact(self, number: Scalar) -> Scalar:
        return number if isinstance(number, Quantity) else float(number)

    def _gap(self, first: Scalar, second: Scalar) -> float:
        if isinstance(first, Quantity) or isinstance(second, Quantity):
            raise Undecided("a float has no distance from a series")
        return float((second - first) / (1 + abs(first) + abs(second)))

    def below(self, first: Scalar, second: Scalar) -> Logical:
        if type(first) is float or type(second) is float:
            return Margin((gap := self._gap(first, second)) > 0, gap)
        return super().below(first, second)

    def same(self, first: Scalar, second: Scalar) -> Logical:
        if type(first) is float or type(second) is float:
            return Margin(first == second, -abs(self._gap(first, second)))
        return super().same(first, second)

    def require_everywhere(self, term: Expr, env: Environment) -> None:
        """Left to the judge."""

    def given(self, condition: Logical, compute: Callable[[], Logical]) -> Logical:
        if condition is False:
            return False
        try:
            return compute()
        except Undefined:
            if condition:
                raise
            return False

    def shortfall(self, condition: Condition, env: Environment) -> float:
        """0 where the condition is met with clearance, or cannot be estimated."""
        try:
            value = self.value(condition.term, env)
        except Undefined:
            return 0.0 if condition.wanted is Wanted.UNDEFINED else FAR
        except Undecided:
            return 0.0
        except (ArithmeticError, ValueError):
            return FAR
        if condition.wanted in (Wanted.DEFINED, Wanted.UNDEFINED):
            return 0.0 if condition.wanted is Wanted.DEFINED else FAR
        slack = value.slack if isinstance(value, Margin) else 1.0 if value else -1.0
        return FAR if math.isnan(slack) else max(CLEARANCE - (slack if condition.wanted is Wanted.TRUE else -slack), 0)


class Descent:
    def __init__(self, guesser: Guesser) -> None:
        self.guesser = guesser
        self.random = guesser.sampler.random
        self.estimator = Estimator(guesser.judge.fuel)
        self.symbols = [
            binder.symbol
            for binder in guesser.problem.unknowns
            if not is_whole(binder.symbol.type) and not runs_over(binder, Op.LISTED)
        ]

    def search(self, frame: Point) -> Point | None:
        """Starts again and again, until the fuel ends it."""
        while True:
            self.guesser.sampler.level = self.random.randrange(1, LEVELS)
            try:
                point = self.guesser.random_point(frame)
                start = values.numbers_in(point, self.symbols)
                if not 0 < len(start) <= MOST_ENTRIES:
                    return None
                place = self._descend(point, [float(entry) for entry in start])
            except (Undecided, OverflowError):
                return None
            if place is not None and (found := self._rounded(point, place)) is not None:
                return found

    def _shortfalls(self, point: Point, place: Sequence[float]) -> list[float]:
        env = Environment(refilled(point, self.symbols, iter(place)))
        return [self.estimator.shortfall(condition, env) for condition in self.guesser.problem.conditions]

    def _descend(self, point: Point, place: list[float]) -> list[float] | None:
        """A (1+1) evolution strategy. None unless it ends at or near a solution."""
        best, stride = self._shortfalls(point, place), FIRST_STRIDE
        for _ in range(TRIES_FOR_AN_ENTRY * (len(place) + 1)):
            if not any(best) or stride < LEAST_STRIDE:
                break
            moved = [self.random.gauss(entry, stride) for entry in place]
            if math.fsum(gaps := self._shortfalls(point, moved)) < math.fsum(best):
                place, best, stride = moved, gaps, stride * LONGER
            else:
                stride *= SHORTER
        allowed = (NEARLY_EQUAL if c.has_equality else CLEARANCE for c in self.guesser.problem.conditions)
        is_near = all(gap <= most for gap, most in zip(best, allowed, strict=True))
        return place if is_near and all(map(math.isfinite, place)) else None

    def _rounded(self, point: Point, place: Sequence[float]) -> Point | None:
        tried = []
        for denominator in DENOMINATORS:
            numbers = [tidy(Fraction(entry).limit_denominator(denominator)) for entry in place]
            if numbers not in tried:
                tried.append(numbers)
                if (found := self.guesser.solution_near(refilled(point, self.symbols, iter(numbers)))) is not None:
                    return found
        return None
