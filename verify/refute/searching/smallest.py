"""From a first solution to the smallest: least sizes, then familiar functions, then simple numbers."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress

from verify.fuel import OutOfFuel
from verify.language.tree.expressions import Symbol
from verify.refute.evaluation import templates, values
from verify.refute.evaluation.sampling import SIMPLE, cost
from verify.refute.evaluation.values import Array, Closure, Environment, Finite, Planned, Point, Value
from verify.refute.numbers.limits import Undecided
from verify.refute.searching import frames
from verify.refute.searching.coordinates import Coordinates
from verify.refute.searching.search import GROWTH, STEPS, STEPS_FOR_AN_ENTRY, Attempt, Search
from verify.refute.searching.shrink import Shrinker

STEPS_TO_SHRINK = 60_000  # of one phase, each of which also leaves a share of the fuel to those after it
LARGEST_SIZE_NOT_BISECTED = 6  # below it every frame is tried, the least first
MOST_SMALLER_FRAMES = 130  # beyond these, what bisection found must do
TEMPLATES_AT_A_SMALLER_FRAME = 3  # affine, quadratic and with a kink; or up to two points


def smallest(search: Search, found: Point) -> Point:
    """The claim is false, so nobody waits for a proof: z3 helps here, whatever the effort was."""
    search.judge.allow_solver()
    reduction = _Reduction(search, found)
    with suppress(OutOfFuel):
        with search.fuel.portion(STEPS_TO_SHRINK, share=0.3):
            reduction.use_familiar_values()  # these carry over to other sizes
        before = reduction.best
        with search.fuel.portion(4 * STEPS_TO_SHRINK, share=0.6):
            reduction.shrink_sizes()
        with search.fuel.portion(STEPS_TO_SHRINK, share=0.5):
            if reduction.best is not before:
                reduction.use_familiar_values()
        reduction.shrink_numbers()
    return reduction.best


class _Reduction:
    """`best` is a solution at every moment, so the fuel may end the work anywhere."""

    def __init__(self, search: Search, found: Point) -> None:
        self.search = search
        self.guesser = search.guesser
        self.best = found

    def shrink_sizes(self) -> None:
        def is_lighter(frame: Point) -> bool:
            return sum(map(cost, self.search.sizes(frame))) < sum(map(cost, self.search.sizes(self.best)))

        for binder in self.search.problem.sizes:
            low, high = 0, self.best[binder.symbol]
            while high - low > 1 and high > LARGEST_SIZE_NOT_BISECTED:
                middle = (low + high) // 2
                frame = frames.resized(self.search.judge, self.best, {binder.symbol: middle})
                low, high = (low, middle) if frame is not None and self._moves_to(frame) else (middle, high)
        any(map(self._moves_to, itertools.takewhile(is_lighter, self.search.first_frames(MOST_SMALLER_FRAMES))))

    def _moves_to(self, frame: Point) -> bool:
        found = self.search.first_of(self._attempts_at(frame))
        self.best = self.best if found is None else found
        return found is not None

    def _attempts_at(self, frame: Point) -> Iterator[Attempt]:
        search, steps = self.search, GROWTH * STEPS + STEPS_FOR_AN_ENTRY * sum(map(abs, self.search.sizes(frame)))
        yield search.limited(steps, self._cut_down, frame)
        yield search.walks(STEPS, frame)
        yield from search.z3_attempts(frame, TEMPLATES_AT_A_SMALLER_FRAME)
        if not search.is_ruled_out(frame):
            yield search.walks(steps, frame)

    def _cut_down(self, frame: Point) -> Point | None:
        """The best solution so far, with its arrays cut to the sizes of this frame."""
        with suppress(Undecided):
            shapes = self.guesser.random_point(frame)
            symbols = [binder.symbol for binder in self.search.problem.unknowns]
            kept = {symbol: _cut(self.best[symbol], shapes[symbol]) for symbol in symbols}
            return self.guesser.solution_near(self.guesser.moved_onto_equalities(shapes | kept))
        return None

    def use_familiar_values(self) -> None:
        for binder in self.search.problem.unknowns:
            if isinstance(self.best[binder.symbol], Closure):
                with suppress(Undecided):
                    self._use_familiar_value(binder.symbol)

    def _use_familiar_value(self, symbol: Symbol) -> None:
        for template in templates.familiar(symbol.type):
            value = templates.instance(
                self.search.judge.plain, symbol.type, Environment(self.best), template, lambda: 0
            )
            if (found := self.guesser.solution_near(self.best | {symbol: value})) is not None:
                self.best = found
                return

    def shrink_numbers(self) -> None:
        fuel, problem = self.search.fuel, self.search.problem
        shrinker = Shrinker(self.guesser, self.best)
        try:
            with fuel.portion(STEPS_TO_SHRINK):
                shrinker.shrink()
            # An equality can keep each number from moving alone, and z3 moves them together.
            numeric = [binder.symbol for binder in problem.unknowns if not templates.families(binder.symbol.type)]
            is_simple = all(number in SIMPLE for number in values.numbers_in(shrinker.best, numeric))
            if not is_simple and any(condition.has_equality for condition in problem.conditions):
                frame = {symbol: value for symbol, value in shrinker.best.items() if symbol not in numeric}
                with fuel.portion(STEPS_TO_SHRINK), suppress(Undecided):
                    if shrinker.offer(Coordinates(self.guesser, frame, ()).simpler(shrinker.best)):
                        shrinker.shrink()
        finally:
            self.best = shrinker.best


def _cut(value: Value, shape: Value) -> Value:
    if isinstance(shape, Planned):
        return Planned(_cut(value.numbers, shape.numbers), shape.plan)
    if not isinstance(shape, Array):
        return shape if isinstance(shape, Closure | Finite) else value
    return Array(tuple(map(_cut, value.items, shape.items)) + shape.items[len(value.items) :], shape.low)
