"""The descent from a first solution to the smallest: least sizes, then familiar functions, then simple numbers."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress

from verify.fuel import OutOfFuel
from verify.language.tree.expressions import Symbol
from verify.refute.evaluation import templates
from verify.refute.evaluation.sampling import SIMPLE, cost
from verify.refute.evaluation.values import Array, Closure, Environment, Finite, Point, Value
from verify.refute.numbers.limits import Undecided
from verify.refute.searching import frames
from verify.refute.searching.search import STEPS, Attempt, Search
from verify.refute.searching.shrink import Shrinker

STEPS_TO_SHRINK = 60_000
LARGEST_SIZE_NOT_BISECTED = 6
MOST_SMALLER_FRAMES = 130


def smallest(search: Search, found: Point) -> Point:
    """The claim is false, so nobody waits for a proof: z3 helps here, whatever the effort was."""
    search.judge.allow_solver()
    descent = _Descent(search, found)
    with suppress(OutOfFuel):
        with search.fuel.portion(STEPS_TO_SHRINK, share=0.3):
            descent.use_familiar_values()  # these carry over to other sizes
        before = descent.best
        with search.fuel.portion(4 * STEPS_TO_SHRINK, share=0.6):
            descent.shrink_sizes()
        with search.fuel.portion(STEPS_TO_SHRINK, share=0.5):
            if descent.best is not before:
                descent.use_familiar_values()
        descent.shrink_numbers()
    return descent.best


class _Descent:
    """`best` is a solution at every moment, so the fuel may end the work anywhere."""

    def __init__(self, search: Search, found: Point) -> None:
        self.search = search
        self.wanderer = search.wanderer
        self.best = found
        self._familiar: dict[Symbol, templates.Template] = {}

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
        search = self.search
        yield from [search.limited(3 * STEPS, self._cut_down, frame)] * 3  # each mends the equalities another way
        yield search.limited(STEPS, self.wanderer.enumerate, frame)
        yield search.limited(STEPS, self.wanderer.wander, frame)
        yield from search.z3_attempts(frame, 3)
        if not search.is_barren(frame):
            yield search.limited(3 * STEPS + 20 * sum(map(abs, search.sizes(frame))), self.wanderer.wander, frame)

    def _cut_down(self, frame: Point) -> Point | None:
        """The best solution so far, with its arrays cut to the sizes of this frame."""
        with suppress(Undecided):
            shapes = self.wanderer.start(frame)
            symbols = [binder.symbol for binder in self.search.problem.unknowns]
            kept = {symbol: _cut(self.best[symbol], shapes[symbol]) for symbol in symbols}
            kept |= {symbol: self._instance(symbol, template, shapes) for symbol, template in self._familiar.items()}
            return self.wanderer.mended(self.wanderer.on_the_equalities(shapes | kept))
        return None

    def use_familiar_values(self) -> None:
        for binder in self.search.problem.unknowns:
            if isinstance(self.best[binder.symbol], Closure):
                with suppress(Undecided):
                    self._use_familiar_value(binder.symbol)

    def _use_familiar_value(self, symbol: Symbol) -> None:
        for template in templates.familiar(symbol.type):
            value = self._instance(symbol, template, self.best)
            if (found := self.wanderer.mended(self.best | {symbol: value})) is not None:
                self.best, self.search.coordinates = found, None
                self._familiar[symbol] = template
                return

    def _instance(self, symbol: Symbol, template: templates.Template, point: Point) -> Value:
        return templates.instance(self.search.judge.plain, symbol.type, Environment(point), template, lambda: 0)

    def shrink_numbers(self) -> None:
        fuel, coordinates = self.search.fuel, self.search.coordinates
        shrinker = Shrinker(self.wanderer, self.best)
        try:
            with fuel.portion(STEPS_TO_SHRINK):
                shrinker.shrink()
            if coordinates is not None and not all(number in SIMPLE for number in shrinker.numbers(shrinker.best)):
                with fuel.portion(STEPS_TO_SHRINK), suppress(Undecided):
                    if shrinker.offer(coordinates.simpler(shrinker.best)):
                        shrinker.shrink()
        finally:
            self.best = shrinker.best


def _cut(value: Value, shape: Value) -> Value:
    if not isinstance(shape, Array):
        return shape if isinstance(shape, Closure | Finite) else value
    return Array(tuple(map(_cut, value.items, shape.items)) + shape.items[len(value.items) :], shape.low)
