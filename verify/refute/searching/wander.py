"""Search by exact evaluation alone: the simplest values in order, then a random walk that mends what fails."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress

from verify.language.tree.expressions import Symbol
from verify.refute.evaluation import values
from verify.refute.evaluation.sampling import LEVELS, SIMPLE, Sampler, by_total
from verify.refute.evaluation.structure import is_array, is_whole
from verify.refute.evaluation.values import Array, Environment, Point, Value, refilled
from verify.refute.numbers.limits import Undecided, Undefined
from verify.refute.searching.judge import Judge, Outcomes
from verify.refute.searching.problem import Condition
from verify.refute.searching.repair import Repairer

MOST_ENTRIES_ENUMERATED = 4
MOVES_FOR_EACH_CONDITION = 4
MOST_MOVES = 60
FEWEST_ENTRIES_SPARSE = 32
ENTRIES_KEPT = (0, *[1] * 6, *[2] * 6)  # along each axis, in one sparse point after another


class Wanderer:
    def __init__(self, judge: Judge) -> None:
        self.judge = judge
        self.problem = judge.problem
        self.sampler = Sampler(judge.plain, [*self.problem.numbers, *self.problem.landmarks])
        self.repairer = Repairer(judge.plain, self.sampler.random)
        self._walks = 0

    def start(self, frame: Point) -> Point:
        """Random values for the unknowns. Raises Undecided if the frame is too large."""
        env = Environment(dict(frame))
        for binder in self.problem.unknowns:
            env.values[binder.symbol] = self.sampler.draw(binder, env)
        return env.values

    def in_order(self, point: Point) -> Iterator[Point]:
        """Points of the same shapes, the simplest first, where there are few enough entries to go through them."""
        symbols = [binder.symbol for binder in self.problem.unknowns]
        whole = [is_whole(owner.type) for owner in values.owners_in(point, symbols)]
        if len(whole) > MOST_ENTRIES_ENUMERATED:
            return
        for ranks in itertools.takewhile(lambda ranks: sum(ranks) < len(SIMPLE), by_total(len(whole))):
            numbers = [SIMPLE[rank] for rank in ranks]
            if all(isinstance(number, int) for number in itertools.compress(numbers, whole)):
                yield refilled(point, symbols, iter(numbers))

    def sparse(self, frame: Point) -> Point | None:
        """Where arrays are long whatever the sizes, as in `Real^784`: zeros, but for the first entries of each.

        One evaluation there costs as much as a whole search at small sizes, so this counts points and not steps.
        """
        with suppress(Undecided, Undefined):
            env = Environment(dict(frame))
            arrays = [b.symbol for b in self.problem.unknowns if is_array(b.symbol.type)]
            if all(self._entries_in(symbol, env) < FEWEST_ENTRIES_SPARSE for symbol in arrays):
                return None
            for tried, kept in enumerate(ENTRIES_KEPT):
                self.sampler.level = tried % 3
                point = self.start(frame)
                point |= {symbol: self._leading(point[symbol], kept) for symbol in arrays if self._is_free(symbol)}
                if (found := self.mended(point)) is not None:
                    return found
        return None

    def _entries_in(self, symbol: Symbol, env: Environment) -> int:
        return sum(1 for _ in values.entries(self.judge.plain.filled(symbol.type, env, lambda: 0)))

    def _is_free(self, symbol: Symbol) -> bool:
        return self.problem.binders[symbol].domain is None

    def _leading(self, value: Value, kept: int) -> Value:
        if not isinstance(value, Array):
            return self.sampler.number(whole=True)
        first = (self._leading(item, kept) for item in value.items[:kept])
        return Array((*first, *(values.each(lambda _: 0, item) for item in value.items[kept:])), value.low)

    def enumerate(self, frame: Point) -> Point | None:
        with suppress(Undecided):
            return next(filter(self.judge.accepts, self.in_order(self.start(frame))), None)
        return None

    def wander(self, frame: Point) -> Point | None:
        """Goes on until the fuel ends it, unless there is nothing to vary."""
        while True:
            self.sampler.level = (0, 1, 2, 1, 3, 2, 1, 3, LEVELS - 1)[self._walks % 9]
            self._walks += 1
            try:
                found = self.walk(self.start(frame))
            except Undecided:
                return None
            if found is not None or not self.problem.unknowns:
                return found

    def walk(self, point: Point) -> Point | None:
        known: Outcomes = {}
        for _ in range(min(MOVES_FOR_EACH_CONDITION * len(self.problem.conditions), MOST_MOVES) + 1):
            self.judge.fuel.spend(3)
            failed = self.judge.objection(point, known)
            if failed is None:
                return point
            movable = self.movable(failed)
            if not movable:
                return None
            moved = self._repaired(failed, point, movable) or self._changed(point, movable)
            changed = {symbol for symbol in point if moved[symbol] is not point[symbol]}
            known = {condition: met for condition, met in known.items() if changed.isdisjoint(condition.symbols)}
            point = moved
        return None

    def mended(self, point: Point) -> Point | None:
        """The point, or one near it that meets the equalities too, if that solves the problem."""
        for _ in range(3):
            failed = self.judge.objection(point, {})
            if failed is None:
                return point
            moved = self._repaired(failed, point, self.movable(failed))
            if moved is None:
                break
            point = moved
        return None

    def on_the_equalities(self, point: Point) -> Point:
        """The point moved onto the equalities where that can be done, even if it does not yet break the goal."""
        for condition in self.problem.conditions:
            point = self._repaired(condition, point, self.movable(condition)) or point
        return point

    def movable(self, condition: Condition) -> list[Symbol]:
        return [binder.symbol for binder in self.problem.unknowns if binder.symbol in condition.symbols]

    def _repaired(self, failed: Condition, point: Point, movable: Sequence[Symbol]) -> Point | None:
        """Meets the failed condition's equalities, and where it can, those of the others with them."""
        if not failed.has_equality:
            return None
        others = [
            c
            for c in self.problem.conditions
            if c.has_equality and c is not failed and not c.symbols.isdisjoint(movable)
        ]
        together = self.repairer.repaired([failed, *others], point, movable) if others else None
        return together or self.repairer.repaired([failed], point, movable)

    def _changed(self, point: Point, movable: Sequence[Symbol]) -> Point:
        symbol = self.sampler.random.choice(movable)
        with suppress(Undecided):
            return point | {
                symbol: self.sampler.changed(self.problem.binders[symbol], point[symbol], Environment(point))
            }
        return point
