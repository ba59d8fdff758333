"""Local search in floating point, for regions too narrow to hit by chance. Floats propose; the judge decides."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction

from verify.documents.records import record
from verify.fuel import Fuel
from verify.language.tree.expressions import Expr, Op
from verify.refute.evaluation import values
from verify.refute.evaluation.interpreter import Interpreter
from verify.refute.evaluation.sampling import LEVELS
from verify.refute.evaluation.structure import is_whole, runs_over
from verify.refute.evaluation.values import Environment, Point, Value, refilled
from verify.refute.numbers.limits import Undecided, Undefined
from verify.refute.numbers.quantity import Quantity, Scalar, tidy
from verify.refute.numbers.scalars import Logical
from verify.refute.searching.problem import Condition, Wanted
from verify.refute.searching.wander import Wanderer

MOST_ENTRIES = 60
CLEARANCE = 1e-3  # how far inside each inequality the search would like to be
WEIGHT_OF_AN_ASSUMPTION = 4.0
FAR = 10.0
DENOMINATORS = (1, 2, 4, 10, 30, 100, 10**3, 10**4, 10**6, 10**9)


@record(slots=True)
class Margin:
    """Whether a statement holds in floats, and by how much it does or does not."""

    holds: bool
    room: float

    def __bool__(self) -> bool:
        return self.holds

    def __invert__(self) -> Margin:
        return Margin(not self.holds, -self.room)

    def __and__(self, other: Margin) -> Margin:
        # Two failures add up, so that mending either counts as progress.
        room = self.room + other.room if self.room < 0 and other.room < 0 else min(self.room, other.room)
        return Margin(self.holds and other.holds, room)

    def __or__(self, other: Margin) -> Margin:
        return Margin(self.holds or other.holds, max(self.room, other.room))


class Estimator(Interpreter):
    def __init__(self, fuel: Fuel) -> None:
        super().__init__(fuel)
        self.scale = 1.0  # differences count relative to the numbers compared, where those are larger than this
        self.closest_need = FAR

    def inexact(self, number: Scalar) -> Scalar:
        return number if isinstance(number, Quantity) else float(number)

    def _gap(self, first: Scalar, second: Scalar) -> float:
        if isinstance(first, Quantity) or isinstance(second, Quantity):
            raise Undecided("a float has no distance from a series")
        return float((second - first) / (self.scale + abs(first) + abs(second)))

    def below(self, first: Scalar, second: Scalar) -> Logical:
        if type(first) is float or type(second) is float:
            return Margin(first < second, self._gap(first, second))
        return super().below(first, second)

    def same(self, first: Scalar, second: Scalar) -> Logical:
        if type(first) is float or type(second) is float:
            return Margin(first == second, -abs(self._gap(first, second)))
        return super().same(first, second)

    def require(self, condition: Logical, term: Expr, need: str, *operands: Expr, value: Value = None) -> None:
        if isinstance(condition, Margin):
            self.closest_need = min(self.closest_need, condition.room)
        super().require(condition, term, need, *operands, value=value)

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
        """0 where the condition is met with room to spare, or cannot be estimated."""
        self.closest_need = FAR
        try:
            value = self.value(condition.term, env)
        except Undefined:
            return 0.0 if condition.wanted is Wanted.UNDEFINED else FAR - min(self.closest_need, 0)
        except Undecided:
            return 0.0
        except (ArithmeticError, ValueError):
            return 2 * FAR
        if condition.wanted in (Wanted.DEFINED, Wanted.UNDEFINED):
            return 0.0 if condition.wanted is Wanted.DEFINED else CLEARANCE + self.closest_need
        room = value.room if isinstance(value, Margin) else 1.0 if value else -1.0
        if math.isnan(room):
            return 2 * FAR
        return max(CLEARANCE - (room if condition.wanted is Wanted.TRUE else -room), 0.0)


class Descent:
    def __init__(self, wanderer: Wanderer) -> None:
        self.wanderer = wanderer
        self.random = wanderer.sampler.random
        self.estimator = Estimator(wanderer.judge.fuel)
        self.symbols = [
            binder.symbol
            for binder in wanderer.problem.unknowns
            if not is_whole(binder.symbol.type) and not runs_over(binder, Op.LISTED)
        ]

    def search(self, frame: Point) -> Point | None:
        """Starts again and again, until the fuel ends it."""
        while True:
            self.wanderer.sampler.level = self.random.randrange(1, LEVELS)
            self.estimator.scale = self.random.choice([1e-3, 1.0, 1.0, 30.0])
            try:
                point = self.wanderer.start(frame)
                start = values.numbers_in(point, self.symbols)
                if not 0 < len(start) <= MOST_ENTRIES:
                    return None
                place = self._descend(point, [float(entry) + self.random.gauss(0, 0.1) for entry in start])
            except (Undecided, OverflowError):
                return None
            if place is not None and (found := self._rounded(point, place)) is not None:
                return found

    def _shortfalls(self, point: Point, place: Sequence[float]) -> list[float]:
        env = Environment(refilled(point, self.symbols, iter(place)))
        return [self.estimator.shortfall(condition, env) for condition in self.wanderer.problem.conditions]

    def _descend(self, point: Point, place: list[float]) -> list[float] | None:
        """A (1+1) evolution strategy that follows up a good step. None unless it ends at or near a solution."""
        conditions = self.wanderer.problem.conditions
        weights = [1.0 if condition.is_goal else WEIGHT_OF_AN_ASSUMPTION for condition in conditions]

        def badness(at: Sequence[float]) -> float:
            return math.fsum(weight * gap for weight, gap in zip(weights, self._shortfalls(point, at), strict=True))

        best, stride, count = badness(place), 0.7, len(place)
        step: list[float] | None = None
        for _ in range(60 + 50 * count):
            if best == 0 or stride < 1e-9:
                break
            if step is None:
                share = self.random.choice([1.0, 1.5 / count])
                step = [self.random.gauss(0, stride) * (self.random.random() < share) for _ in place]
            moved = [entry + change for entry, change in zip(place, step, strict=True)]
            if (worth := badness(moved)) < best:
                place, best, stride, step = moved, worth, min(stride * 1.3, 1e6), [2 * change for change in step]
            else:
                stride, step = stride * (0.85 + 0.1 * (1 - 1 / count)), None
        gaps = zip(conditions, self._shortfalls(point, place), strict=True)
        is_near = all(
            gap <= (0.05 if c.has_equality else CLEARANCE * (1 if c.is_goal else 2)) + 1e-12 for c, gap in gaps
        )
        return place if is_near and all(map(math.isfinite, place)) else None

    def _rounded(self, point: Point, place: Sequence[float]) -> Point | None:
        tried = []
        for denominator in DENOMINATORS:
            numbers = [tidy(Fraction(entry).limit_denominator(denominator)) for entry in place]
            if numbers not in tried:
                tried.append(numbers)
                if (found := self.wanderer.mended(refilled(point, self.symbols, iter(numbers)))) is not None:
                    return found
        return None
