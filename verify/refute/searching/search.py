"""The order in which the ways of searching are tried."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from verify.fuel import Fuel, OutOfFuel
from verify.refute.evaluation import templates
from verify.refute.evaluation.sampling import by_total
from verify.refute.evaluation.values import Point
from verify.refute.numbers.limits import Undecided
from verify.refute.results import Effort, Prove
from verify.refute.searching import frames
from verify.refute.searching.judge import Judge
from verify.refute.searching.problem import Problem, Wanted
from verify.refute.searching.wander import Wanderer

if TYPE_CHECKING:
    from verify.refute.searching.coordinates import Coordinates

QUICK_STEPS = 1500
FEW_STEPS = 600  # most needs that fail do so at 0 or at the least size, and most assumptions are met there
QUICK_FRAMES = 6
FULL_STEPS = 200_000
STEPS = 2000  # of one search of one frame, in the first round
Z3_WORK = 60_000
GROWTH = 3
SPARE_TRIES = 8
DEEP_ROUNDS = 4
SHARE_OF_SPARSE_POINTS = 0.6

Choice = tuple[templates.Template, ...]  # for each function or set
Attempt = Callable[[], Point | None]
_Candidate = TypeVar("_Candidate")


class Search:
    def __init__(self, problem: Problem, fuel: Fuel, prove: Prove | None = None) -> None:
        self.problem = problem
        self.fuel = fuel
        self.judge = Judge(problem, fuel, prove)
        self.wanderer = Wanderer(self.judge)
        self.coordinates: Coordinates | None = None  # if z3 found the latest solution
        self._frames: list[Point] = []
        self._more_frames = frames.small_frames(self.judge)
        self._templated = [b.symbol.type for b in problem.unknowns if templates.families(b.symbol.type)]
        self._barren: set[tuple[tuple[int, ...], Choice]] = set()  # where z3 has ruled a solution out

    def first(self, effort: Effort) -> Point | None:
        if effort == "quick":
            is_need = any(condition.wanted is Wanted.UNDEFINED for condition in self.problem.goal_first[:1])
            quick_steps = FEW_STEPS if is_need or self.problem.goal is None else QUICK_STEPS
            attempts, steps = self._quick_attempts(quick_steps), 2.0 * quick_steps
        else:
            self.judge.allow_solver()
            if (sparse := self._sparse()) is not None:
                return sparse
            rounds, steps = (1, FULL_STEPS) if effort == "full" else (DEEP_ROUNDS, math.inf)
            attempts = itertools.chain.from_iterable(map(self._round, range(rounds)))
            attempts = itertools.chain(self._smallest_examples() if self.problem.goal is None else (), attempts)
        found = None
        with suppress(OutOfFuel), self.fuel.portion(steps):
            found = self.first_of(attempts)
        return found

    def _sparse(self) -> Point | None:
        found = None
        with suppress(OutOfFuel):
            for frame in self.first_frames(1):
                with self.fuel.portion(share=SHARE_OF_SPARSE_POINTS):
                    found = self.wanderer.sparse(frame)
        return found

    def some(self, count: int) -> list[Point]:
        """Up to so many solutions, by evaluation alone."""
        tried = itertools.islice(self._typical_frames(), count + SPARE_TRIES)
        outcomes = (self.limited(STEPS, self.wanderer.wander, frame)() for frame in tried)
        return list(itertools.islice((point for point in outcomes if point is not None), count))

    @staticmethod
    def first_of(attempts: Iterable[Attempt]) -> Point | None:
        return next((found for attempt in attempts if (found := attempt()) is not None), None)

    def first_frames(self, count: int) -> Iterator[Point]:
        for position in range(count):
            if position == len(self._frames):
                self._frames.extend(itertools.islice(self._more_frames, 1))
            if position == len(self._frames):
                return
            if not self.is_barren(self._frames[position]):
                yield self._frames[position]

    def _typical_frames(self) -> Iterator[Point]:
        """Sizes of about 2, round and round. At size 1 too many things happen to agree."""
        ranked = sorted(self.first_frames(40), key=lambda frame: sum(abs(size - 2.1) for size in self.sizes(frame)))
        return itertools.cycle(ranked[:1] + ranked[: 2 * len(self.problem.sizes) + 1])

    def sizes(self, frame: Point) -> tuple[int, ...]:
        return tuple(frame[binder.symbol] for binder in self.problem.sizes)

    def is_barren(self, frame: Point) -> bool:
        return (self.sizes(frame), ()) in self._barren

    def limited(self, steps: int, search: Callable[[Point], Point | None], frame: Point) -> Attempt:
        def attempt() -> Point | None:
            found = None
            with suppress(OutOfFuel), self.fuel.portion(steps):
                found = search(frame)
            if found is None:
                self.fuel.spend(0)
            else:
                self.coordinates = None
            return found

        return attempt

    def z3_attempts(self, frame: Point, most: int, work: int = Z3_WORK) -> Iterator[Attempt]:
        choices = _choices([*map(templates.families, self._templated)])
        return self._z3_attempts_with(frame, itertools.islice(choices, most if self.problem.unknowns else 0), work)

    def _z3_attempts_with(self, frame: Point, choices: Iterable[Choice], work: int) -> Iterator[Attempt]:
        for choice in choices:
            if (self.sizes(frame), choice) not in self._barren:
                yield partial(self._ask_z3, frame, choice, work)

    def _quick_attempts(self, steps: int) -> Iterator[Attempt]:
        small = list(self.first_frames(QUICK_FRAMES if self.problem.unknowns else 4 * QUICK_FRAMES))
        steps //= min(len(small) or 1, QUICK_FRAMES)
        for frame in small:
            yield self.limited(steps // 4, self.wanderer.enumerate, frame)
            yield self.limited(steps, self.wanderer.wander, frame)

    def _smallest_examples(self) -> Iterator[Attempt]:
        """With no goal to break, z3 mostly meets the assumptions at once, where a random walk takes long."""
        for frame in self.first_frames(2):
            yield from self.z3_attempts(frame, 2, Z3_WORK // GROWTH)

    def _round(self, number: int) -> Iterator[Attempt]:
        from verify.refute.searching.descent import Descent

        descend, wander = Descent(self.wanderer).search, self.wanderer.wander
        scale = GROWTH**number
        steps, few = STEPS * scale, 4 + 3 * number
        busy = 3 if self._templated or not self.problem.sizes else 1
        for frame in self.first_frames(few):
            yield self.limited(steps // 2, self.wanderer.enumerate, frame)
            yield self.limited(busy * steps, wander, frame)
            if self.problem.is_transcendental:
                yield self.limited(busy * 3 * steps, descend, frame)
        for frame in self.first_frames(1 + number) if self._templated else ():
            familiar = self._affordable(_choices([*map(templates.familiar, self._templated)]), 25 * steps)
            yield from self._z3_attempts_with(frame, familiar, Z3_WORK)
        for frame in self._affordable(self.first_frames(few), 40 * steps):
            yield from self._affordable(self.z3_attempts(frame, 5 * scale, Z3_WORK * scale), 25 * steps)
        for frame in self.first_frames(0 if self.problem.sizes else 1):  # the only one, so it gets the others' steps
            yield self.limited(10 * steps, self.wanderer.enumerate, frame)
            yield self.limited(30 * steps, wander, frame)
        for frame in self._affordable(self.first_frames((16 if self.problem.unknowns else 130) * scale), 20 * steps):
            yield self.limited(2 * steps, wander, frame)
        for frame in self._affordable(frames.large_frames(self.judge), 15 * steps):
            yield self.limited(steps + 20 * scale * max(map(abs, self.sizes(frame))), wander, frame)
        for frame in self.first_frames(few):
            yield self.limited(4 * steps, descend, frame)
        if number > 0 and 0 < len(self.problem.data) < len(self.problem.unknowns):
            for frame in self._affordable(self._typical_frames(), 100 * steps):
                yield self.limited(10 * steps, self._complete_with_z3, frame)
        if number == 1 and self.problem.unknowns and (open_frames := list(self.first_frames(few))):
            from verify.refute.searching.generated import search_with_hypothesis

            yield partial(search_with_hypothesis, self.wanderer, open_frames)

    def _affordable(self, candidates: Iterator[_Candidate], steps: int) -> Iterator[_Candidate]:
        """Frames or attempts, until they have taken so many steps."""
        limit = self.fuel.spent + steps
        return itertools.takewhile(lambda _: self.fuel.spent < limit, candidates)

    def _ask_z3(self, frame: Point, choice: Choice, work: int) -> Point | None:
        from verify.refute.searching.coordinates import Coordinates

        with suppress(Undecided):
            coordinates = Coordinates(self.wanderer, frame, choice)
            if (found := coordinates.search(work)) is not None:
                self.coordinates = coordinates
                return found
            self._barren.add((self.sizes(frame), choice))
        return None

    def _complete_with_z3(self, frame: Point) -> Point | None:
        """Draws the data, functions and sets, and leaves z3 the rest: a closest pair, an optimum, a multiplier."""
        from verify.refute.searching.coordinates import Coordinates

        self.fuel.spend()
        self.wanderer.sampler.level = self.wanderer.sampler.random.randrange(1, 4)
        with suppress(Undecided):
            point = self.wanderer.start(frame)
            drawn = {binder.symbol: point[binder.symbol] for binder in self.problem.data}
            return Coordinates(self.wanderer, frame | drawn, ()).search(Z3_WORK)
        return None


def _choices(options: Sequence[Sequence[templates.Template]]) -> Iterator[Choice]:
    """One template from each list, the earliest first."""
    last = sum(len(listed) - 1 for listed in options)
    for ranks in itertools.takewhile(lambda ranks: sum(ranks) <= last, by_total(len(options))):
        if all(rank < len(listed) for rank, listed in zip(ranks, options, strict=True)):
            yield tuple(listed[rank] for rank, listed in zip(ranks, options, strict=True))
