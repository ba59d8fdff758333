"""The order in which the ways of searching are tried."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar

from verify.fuel import Fuel, OutOfFuel
from verify.language.tree.densities import is_discrete
from verify.language.tree.expressions import Density
from verify.refute.evaluation import templates
from verify.refute.evaluation.sampling import by_total
from verify.refute.evaluation.structure import mentions_of
from verify.refute.evaluation.values import Point
from verify.refute.numbers.limits import Undecided
from verify.refute.results import Effort, Prove
from verify.refute.searching import frames
from verify.refute.searching.guessing import Guesser
from verify.refute.searching.judge import Judge
from verify.refute.searching.problem import Problem, Wanted

QUICK_STEPS = 1500  # every true step of a proof pays these
FEW_STEPS = 600  # most needs that fail do so at 0 or at the least size, and most assumptions are met there
FOR_A_TABLE = 4  # times as many, since each mean goes through the outcomes
QUICK_FRAMES = 6  # sizes 1 and 2 for two or three sizes
FULL_STEPS = 200_000  # about one round
DEEP_ROUNDS = 4
GROWTH = 3  # of the limits of work, from one round to the next
STEPS = 2000  # of one attempt at one frame
STAGE_STEPS = 25 * STEPS  # of a stage that could go on for ever
QUICK_STEPS_FOR_DENSITIES = 9000  # one point takes hundreds
FOR_INTEGRALS = 3  # times the steps of an attempt, where it has integrals to work out
Z3_WORK = 60_000  # of one query, in z3's units
FEW_FRAMES, MORE_FRAMES = 4, 3  # that get every kind of attempt: at first, and with each later round
FEW_TEMPLATES = 5  # for z3 at one frame
STEPS_FOR_AN_ENTRY = 20  # so that a large frame gets some evaluations too
SHARE_OF_SPARSE_POINTS = 0.6  # where they are tried at all, the other attempts can afford few evaluations
TYPICAL_SIZE = 2.1  # at size 1 too many things happen to agree, so 3 comes before it
FRAMES_RANKED = 40  # enough for a few sizes to be 2 at once
SPARE_TRIES = 8  # a walk may miss

Choice = tuple[templates.Template, ...]  # for each function or set
Attempt = Callable[[], Point | None]
_Candidate = TypeVar("_Candidate")


class Search:
    def __init__(self, problem: Problem, fuel: Fuel, prove: Prove | None = None) -> None:
        self.problem = problem
        self.fuel = fuel
        self.judge = Judge(problem, fuel, prove)
        self.guesser = Guesser(self.judge)
        self._frames: list[Point] = []
        self._more_frames = frames.small_frames(self.judge)
        self._templated = [b.symbol.type for b in problem.unknowns if templates.families(b.symbol.type)]
        self._densities = [each.type for each in problem.binders if isinstance(each.type, Density)]
        is_finite = all(is_discrete(each) for shape in self._densities for each in shape.variables)
        self._dearness = 1 if is_finite else FOR_INTEGRALS
        self._ruled_out: set[tuple[tuple[int, ...], Choice]] = set()  # by z3

    def first(self, effort: Effort) -> Point | None:
        if effort == "quick":
            is_need = any(condition.wanted is Wanted.UNDEFINED for condition in self.problem.goal_first[:1])
            quick_steps = FEW_STEPS if is_need or self.problem.goal is None else QUICK_STEPS
            quick_steps *= FOR_A_TABLE if self.problem.is_random and not is_need else 1
            quick_steps *= FOR_INTEGRALS if self.problem.has_integrals and not self._densities else 1
            attempts, steps = self._quick_attempts(quick_steps), 2.0 * quick_steps
            if self._densities and not is_need:
                attempts = itertools.chain(self._with_few_cells(2, QUICK_STEPS_FOR_DENSITIES), attempts)
                steps += QUICK_STEPS_FOR_DENSITIES * self._dearness
        else:
            self.judge.allow_solver()
            if effort == "deep":  # or its first round would only repeat the full search
                self.guesser.sampler.random.seed(1)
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
                    found = self.guesser.try_sparse_points(frame)
        return found

    def some(self, count: int) -> list[Point]:
        """Up to so many solutions at typical sizes, by evaluation alone."""
        ranked = self.typical_frames(2 * len(self.problem.sizes) + 1)
        typical = itertools.cycle(ranked[:1] + ranked)
        outcomes = (self.walks(STEPS, frame)() for frame in itertools.islice(typical, count + SPARE_TRIES))
        return list(itertools.islice((point for point in outcomes if point is not None), count))

    def typical_frames(self, count: int) -> list[Point]:
        frames = self.first_frames(FRAMES_RANKED)
        return sorted(frames, key=lambda frame: sum(abs(size - TYPICAL_SIZE) for size in self.sizes(frame)))[:count]

    @staticmethod
    def first_of(attempts: Iterable[Attempt]) -> Point | None:
        return next((found for attempt in attempts if (found := attempt()) is not None), None)

    def first_frames(self, count: int) -> Iterator[Point]:
        for position in range(count):
            if position == len(self._frames):
                self._frames.extend(itertools.islice(self._more_frames, 1))
            if position == len(self._frames):
                return
            if not self.is_ruled_out(self._frames[position]):
                yield self._frames[position]

    def sizes(self, frame: Point) -> tuple[int, ...]:
        return tuple(frame[binder.symbol] for binder in self.problem.sizes)

    def is_ruled_out(self, frame: Point) -> bool:
        return (self.sizes(frame), ()) in self._ruled_out

    def limited(self, steps: int, search: Callable[[Point], Point | None], frame: Point) -> Attempt:
        def attempt() -> Point | None:
            found = None
            with suppress(OutOfFuel), self.fuel.portion(steps * self._dearness):
                found = search(frame)
            if found is None:
                self.fuel.spend(0)
            return found

        return attempt

    def walks(self, steps: int, frame: Point) -> Attempt:
        return self.limited(steps, self.guesser.try_random_walks, frame)

    def z3_attempts(self, frame: Point, most: int, work: int = Z3_WORK) -> Iterator[Attempt]:
        choices = _choices([*map(templates.families, self._templated)])
        return self._z3_attempts_with(frame, itertools.islice(choices, most if self.problem.unknowns else 0), work)

    def _z3_attempts_with(self, frame: Point, choices: Iterable[Choice], work: int) -> Iterator[Attempt]:
        for choice in choices:
            if (self.sizes(frame), choice) not in self._ruled_out:
                yield partial(self._ask_z3, frame, choice, work)

    def _quick_attempts(self, steps: int) -> Iterator[Attempt]:
        # With only sizes to choose, a frame takes one evaluation.
        small = list(self.first_frames(QUICK_FRAMES if self.problem.unknowns else 4 * QUICK_FRAMES))
        steps //= min(len(small) or 1, QUICK_FRAMES)
        for frame in small:
            yield self.limited(steps // 4, self.guesser.try_simplest_points, frame)
            yield self.walks(steps, frame)

    def _with_few_cells(self, values: int, steps: int) -> Iterator[Attempt]:
        """With one value of a variable, most claims about densities hold. A real space needs only one dimension."""
        finite = [each.domain for shape in self._densities for each in shape.variables if is_discrete(each)]
        if finite or (self._densities and values == 2):
            frame = frames.with_some_larger(self.judge, mentions_of(finite), values)
            yield from [] if frame is None else [self.walks(steps, frame)]

    def _smallest_examples(self) -> Iterator[Attempt]:
        """With no goal to break, z3 mostly meets the assumptions at once, where a random walk takes long."""
        for frame in self.first_frames(2):
            yield from self.z3_attempts(frame, 2, Z3_WORK // GROWTH)

    def _round(self, number: int) -> Iterator[Attempt]:
        """The cheapest stage first. Each leaves out the frames that z3 has ruled out."""
        from verify.refute.searching.descent import Descent

        scale = GROWTH**number
        steps, stage, few = STEPS * scale, STAGE_STEPS * scale, FEW_FRAMES + MORE_FRAMES * number
        has_more_to_draw = self._templated or not self.problem.sizes
        for values in (2, 3):
            yield from self._with_few_cells(values, stage // self._dearness)
        for frame in self.first_frames(1) if self._templated and self.problem.has_integrals else ():
            options = [(*templates.falling_off(each), *templates.familiar(each)[:5]) for each in self._templated]
            for choice in self._within(2 * stage, _choices(options)):
                yield self.limited(2 * steps, partial(self.guesser.try_templates, choice), frame)
        for frame in self.first_frames(few):
            yield self.limited(steps // 2, self.guesser.try_simplest_points, frame)
            yield self.walks(GROWTH * steps if has_more_to_draw else steps, frame)
        for frame in self.first_frames(1 + number) if self._templated else ():
            familiar = self._within(stage, _choices([*map(templates.familiar, self._templated)]))
            yield from self._z3_attempts_with(frame, familiar, Z3_WORK)
        for frame in self._within(stage, self.first_frames(few)):
            yield from self._within(stage, self.z3_attempts(frame, FEW_TEMPLATES * scale, Z3_WORK * scale))
        for frame in self._within(stage // 2, self.first_frames(few)):
            yield self.limited(stage // 4, Descent(self.guesser).search, frame)
        for frame in self.first_frames(0 if self.problem.sizes else 1):  # the only one, so it gets the others' steps
            yield self.limited(stage // 2, self.guesser.try_simplest_points, frame)
            yield self.walks(2 * stage, frame)
        for frame in self._within(stage, self.first_frames(frames.MOST_TRIED)):
            yield self.walks(2 * steps, frame)
        for frame in self._within(stage, frames.large_frames(self.judge)):
            yield self.walks(steps + STEPS_FOR_AN_ENTRY * scale * max(self.sizes(frame)), frame)
        if number == 1 and self.problem.unknowns and (open_frames := list(self.first_frames(few))):
            from verify.refute.searching.generated import search_with_hypothesis

            yield partial(search_with_hypothesis, self.guesser, open_frames)

    def _within(self, steps: int, candidates: Iterator[_Candidate]) -> Iterator[_Candidate]:
        """Frames or attempts, until they have taken so many steps."""
        limit = self.fuel.spent + steps
        return itertools.takewhile(lambda _: self.fuel.spent < limit, candidates)

    def _ask_z3(self, frame: Point, choice: Choice, work: int) -> Point | None:
        from verify.refute.searching.coordinates import Coordinates

        with suppress(Undecided):
            if (found := Coordinates(self.guesser, frame, choice).search(work)) is not None:
                return found
            self._ruled_out.add((self.sizes(frame), choice))
        return None


def _choices(options: Sequence[Sequence[templates.Template]]) -> Iterator[Choice]:
    """One template from each list, the earliest first."""
    last = sum(len(listed) - 1 for listed in options)
    for ranks in itertools.takewhile(lambda ranks: sum(ranks) <= last, by_total(len(options))):
        if all(rank < len(listed) for rank, listed in zip(ranks, options, strict=True)):
            yield tuple(listed[rank] for rank, listed in zip(ranks, options, strict=True))
