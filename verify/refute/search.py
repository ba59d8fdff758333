"""The order in which the ways of searching are tried, and the descent from a first solution to the smallest."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from verify.refute import frames, templates, values
from verify.refute.coordinates import Coordinates
from verify.refute.descent import Descent
from verify.refute.judge import Judge
from verify.refute.limits import Budget, OutOfWork, Undecided
from verify.refute.problem import Problem
from verify.refute.results import Effort, Prove
from verify.refute.sampling import SIMPLE, by_total, cost
from verify.refute.shrink import Shrinker
from verify.refute.values import Array, Point, Value
from verify.refute.wander import Wanderer

QUICK_STEPS = 4000
QUICK_FRAMES = 6
STEPS = 3000  # of one search of one frame, in the first round
Z3_WORK = 60_000
STEPS_TO_SHRINK = 60_000
GROWTH = 3
ROUNDS = 5

Attempt = Callable[[], Point | None]


class Search:
    """Every amount of work is counted in steps, so only the deadline depends on the machine."""

    def __init__(self, problem: Problem, budget: Budget, effort: Effort, prove: Prove | None = None) -> None:
        self.problem = problem
        self.budget = budget
        self.is_full = effort == "full"
        self.judge = Judge(problem, budget, self.is_full, prove)
        self.wanderer = Wanderer(self.judge)
        self.best: Point | None = None
        self._coordinates: Coordinates | None = None  # if z3 found `best`
        self._frames: list[Point] = []
        self._more_frames = frames.small_frames(self.judge)
        self._template_counts = [count for b in problem.unknowns if (count := templates.template_count(b.symbol.type))]
        self._barren: set[tuple[int, ...]] = set()  # sizes and templates for which z3 has ruled a solution out

    def first(self) -> Point | None:
        with suppress(OutOfWork):
            if self.is_full:
                self._until_found(self._full_attempts())
            else:
                with self.budget.portion(2 * QUICK_STEPS):
                    self._until_found(self._quick_attempts())
        return self.best

    def smallest(self) -> Point | None:
        if self.first() is not None:
            with suppress(OutOfWork):
                with self.budget.portion(4 * STEPS_TO_SHRINK, share=0.6):
                    self._shrink_sizes()
                self._shrink_numbers()
        return self.best

    def _until_found(self, attempts: Iterator[Attempt]) -> bool:
        for attempt in attempts:
            if (found := attempt()) is not None:
                self.best = found
                return True
        return False

    def _first_frames(self, count: int) -> Iterator[Point]:
        for position in range(count):
            if position == len(self._frames):
                self._frames.extend(itertools.islice(self._more_frames, 1))
            if position == len(self._frames):
                return
            if self._sizes(self._frames[position]) not in self._barren:
                yield self._frames[position]

    def _sizes(self, frame: Point) -> tuple[int, ...]:
        return tuple(frame[binder.symbol] for binder in self.problem.sizes)

    def _limited(self, steps: int, search: Callable[[Point], Point | None], frame: Point) -> Attempt:
        def attempt() -> Point | None:
            found = None
            with suppress(OutOfWork), self.budget.portion(steps):
                found = search(frame)
            if found is None:
                self.budget.spend(0)
            else:
                self._coordinates = None
            return found

        return attempt

    def _quick_attempts(self) -> Iterator[Attempt]:
        small = list(self._first_frames(QUICK_FRAMES if self.problem.unknowns else 4 * QUICK_FRAMES))
        steps = QUICK_STEPS // min(len(small) or 1, QUICK_FRAMES)
        for frame in small:
            yield self._limited(steps // 4, self.wanderer.enumerate, frame)
            yield self._limited(steps, self.wanderer.wander, frame)

    def _full_attempts(self) -> Iterator[Attempt]:
        descent = Descent(self.wanderer)
        wander = self.wanderer.wander
        for round_number in range(ROUNDS):
            scale = GROWTH**round_number
            steps, few = STEPS * scale, 4 + 3 * round_number
            busy = 3 if self._template_counts or not self.problem.sizes else 1
            for frame in self._first_frames(few):
                yield self._limited(steps // 2, self.wanderer.enumerate, frame)
                yield self._limited(busy * steps, wander, frame)
            for frame in self._first_frames(few):
                if self.problem.is_transcendental:
                    yield self._limited(busy * 3 * steps, descent.search, frame)
                yield from self._z3_attempts(frame, scale)
            for frame in self._first_frames((16 if self.problem.unknowns else 130) * scale):
                yield self._limited(2 * steps, wander, frame)
            for frame in self._affordable(frames.large_frames(self.judge), 25 * steps):
                yield self._limited(steps + 20 * scale * max(map(abs, self._sizes(frame))), wander, frame)
            for frame in self._first_frames(few):
                yield self._limited(4 * steps, descent.search, frame)
            if round_number == 1 and self.problem.unknowns and any(self._first_frames(few)):
                from verify.refute.generated import search_with_hypothesis

                yield partial(search_with_hypothesis, self.wanderer, list(self._first_frames(few)))

    def _affordable(self, candidates: Iterator[Point], steps: int) -> Iterator[Point]:
        """Frames, until the searches of them have taken so many steps."""
        limit = self.budget.spent + steps
        return itertools.takewhile(lambda _: self.budget.spent < limit, candidates)

    def _z3_attempts(self, frame: Point, scale: int) -> Iterator[Attempt]:
        counts = self._template_counts
        ranks = itertools.takewhile(lambda ranks: sum(ranks) < sum(counts) or not counts, by_total(len(counts)))
        valid = (choice for choice in ranks if all(index < count for index, count in zip(choice, counts, strict=True)))
        for choice in itertools.islice(valid, 7 * scale if self.problem.unknowns else 0):
            if self._sizes(frame) + choice not in self._barren:
                yield partial(self._ask_z3, frame, choice, Z3_WORK * scale)

    def _ask_z3(self, frame: Point, choice: tuple[int, ...], work: int) -> Point | None:
        with suppress(Undecided):
            coordinates = Coordinates(self.wanderer, frame, choice)
            if (found := coordinates.search(work)) is not None:
                self._coordinates = coordinates
                return found
            self._barren.add(self._sizes(frame) + choice)
        return None

    def _attempts_at(self, frame: Point) -> Iterator[Attempt]:
        """Once it is known that the claim is false, a smaller frame is worth more work than it was before."""
        yield self._limited(2 * STEPS, self._cut_down, frame)
        yield self._limited(STEPS, self.wanderer.enumerate, frame)
        if self.is_full:
            yield from itertools.islice(self._z3_attempts(frame, 1), 3)
        if self._sizes(frame) not in self._barren:
            yield self._limited(2 * STEPS + 20 * sum(map(abs, self._sizes(frame))), self.wanderer.wander, frame)

    def _cut_down(self, frame: Point) -> Point | None:
        """The best solution so far, with its arrays cut to the sizes of this frame."""
        with suppress(Undecided):
            shapes = self.wanderer.start(frame)
            kept = {
                binder.symbol: _cut((self.best or {})[binder.symbol], shapes[binder.symbol])
                for binder in self.problem.unknowns
            }
            return self.wanderer.mended(shapes | kept)
        return None

    def _shrink_sizes(self) -> None:
        def weight(frame: Point | None) -> int:
            return sum(map(cost, self._sizes(frame or {})))

        for binder in self.problem.sizes:
            low, high = 0, (self.best or {})[binder.symbol]
            while high - low > 1 and high > QUICK_FRAMES:
                middle = (low + high) // 2
                frame = frames.resized(self.judge, self.best or {}, {binder.symbol: middle})
                is_found = frame is not None and self._until_found(self._attempts_at(frame))
                low, high = (low, middle) if is_found else (middle, high)
        for frame in itertools.takewhile(lambda frame: weight(frame) < weight(self.best), self._first_frames(130)):
            if self._until_found(self._attempts_at(frame)):
                break

    def _shrink_numbers(self) -> None:
        shrinker = Shrinker(self.wanderer, self.best or {})
        try:
            with self.budget.portion(STEPS_TO_SHRINK):
                shrinker.shrink()
            if self.is_full and not all(number in SIMPLE for number in shrinker.numbers(shrinker.best)):
                with self.budget.portion(STEPS_TO_SHRINK), suppress(Undecided):
                    if self._coordinates is not None and shrinker.offer(self._coordinates.simpler(shrinker.best)):
                        shrinker.shrink()
        finally:
            self.best = shrinker.best


def _cut(value: Value, shape: Value) -> Value:
    if not isinstance(shape, Array):
        return shape if isinstance(shape, values.Closure | values.Finite) else value
    return Array(tuple(map(_cut, value.items, shape.items)) + shape.items[len(value.items) :], shape.low)
