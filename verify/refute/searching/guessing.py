"""Search by exact evaluation alone: the simplest values in order, then a random walk that mends what fails."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress

from verify.language.tree.expressions import Binder, Symbol
from verify.refute.evaluation import templates, values
from verify.refute.evaluation.sampling import LEVELS, SIMPLE, Sampler, by_total
from verify.refute.evaluation.structure import has_no_end, is_array, is_whole
from verify.refute.evaluation.values import Array, Environment, Point, Value, refilled
from verify.refute.numbers.limits import Undecided, Undefined
from verify.refute.searching.formulas import with_formula
from verify.refute.searching.judge import Judge, Outcomes
from verify.refute.searching.problem import Condition, Wanted
from verify.refute.searching.repair import Repairer
from verify.refute.searching.sequences import with_sequence
from verify.refute.searching.tables import is_tabled

MOST_ENTRIES_ENUMERATED = 4  # with more, going in order hardly gets past 0 and 1
MOVES_FOR_EACH_CONDITION = 4  # then a fresh start is likelier to succeed
STEPS_FOR_A_MOVE = 3
MOST_REPAIRS = 3  # one may break an equality that the next restores
LEVELS_OF_WALKS = (0, 1, 2, 1, 3, 2, 1, 3, LEVELS - 1)  # in turn: small numbers mostly do, and cost least
FEWEST_ENTRIES_SPARSE = 32  # shorter arrays are cheap enough for the other searches
ENTRIES_KEPT = (0, *[1] * 6, *[2] * 6)  # along each axis, in one sparse point after another


class Guesser:
    """Proposes values for the unknowns of a frame. Each `try_` method gives a solution or None."""

    def __init__(self, judge: Judge) -> None:
        self.judge = judge
        self.problem = judge.problem
        self.sampler = Sampler(judge.plain, [*self.problem.numbers, *self.problem.landmarks])
        self.repairer = Repairer(judge.plain, self.sampler.random)
        self._levels = itertools.cycle(LEVELS_OF_WALKS)

    def random_point(self, frame: Point) -> Point:
        """Random values for the unknowns. Raises Undecided if the frame is too large."""
        env = Environment(dict(frame))
        for binder in self.problem.unknowns:
            env.values[binder.symbol] = self._drawn(binder, env)
        return env.values

    def _drawn(self, binder: Binder, env: Environment) -> Value:
        return (
            self.judge.tables.drawn(binder, env, self.sampler) if is_tabled(binder) else self.sampler.draw(binder, env)
        )

    def simplest_points(self, point: Point) -> Iterator[Point]:
        """Points of the same shapes, the simplest first, where there are few enough entries to go through them."""
        symbols = [binder.symbol for binder in self.problem.unknowns]
        whole = [is_whole(owner.type) for owner in values.owners_in(point, symbols)]
        if len(whole) > MOST_ENTRIES_ENUMERATED:
            return
        for ranks in itertools.takewhile(lambda ranks: sum(ranks) < len(SIMPLE), by_total(len(whole))):
            numbers = [SIMPLE[rank] for rank in ranks]
            if all(isinstance(number, int) for number in itertools.compress(numbers, whole)):
                yield refilled(point, symbols, iter(numbers))

    def try_sparse_points(self, frame: Point) -> Point | None:
        """Where arrays are long whatever the sizes, as in `Real^784`: zeros, but for the first entries of each.

        One evaluation there costs as much as a whole search at small sizes, so this counts points and not steps.
        """
        with suppress(Undecided, Undefined):
            env = Environment(dict(frame))
            arrays = [b.symbol for b in self.problem.unknowns if is_array(b.symbol.type) and not is_tabled(b)]
            if all(self._entries_in(symbol, env) < FEWEST_ENTRIES_SPARSE for symbol in arrays):
                return None
            for tried, kept in enumerate(ENTRIES_KEPT):
                self.sampler.level = tried % 3
                point = self.random_point(frame)
                point |= {symbol: self._leading(point[symbol], kept) for symbol in arrays if self._is_free(symbol)}
                if (found := self.solution_near(point)) is not None:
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

    def try_simplest_points(self, frame: Point) -> Point | None:
        with suppress(Undecided):
            return next(filter(self.judge.accepts, self.simplest_points(self.random_point(frame))), None)
        return None

    def try_templates(self, choice: Sequence[templates.Template], frame: Point) -> Point | None:
        """One for each function, with the simplest values of the other unknowns."""
        symbols = [each.symbol for each in self.problem.unknowns if templates.families(each.symbol.type)]
        with suppress(Undecided):
            point = self.random_point(frame)
            for symbol, template in zip(symbols, choice, strict=True):
                point[symbol] = templates.instance(self.judge.plain, symbol.type, Environment(point), template, int)
            return next(filter(self.judge.accepts, self.simplest_points(point)), None)
        return None

    def try_random_walks(self, frame: Point) -> Point | None:
        """Goes on until the fuel ends it, unless there is nothing to vary."""
        while True:
            try:
                found = self.one_walk(frame)
            except Undecided:
                return None
            if found is not None or not self.problem.unknowns:
                return found

    def one_walk(self, frame: Point) -> Point | None:
        """Raises Undecided if the frame is too large."""
        self.sampler.level = next(self._levels)
        point = self.random_point(frame)
        known: Outcomes = {}
        for _ in range(MOVES_FOR_EACH_CONDITION * len(self.problem.conditions) + 1):
            self.judge.fuel.spend(STEPS_FOR_A_MOVE)
            failed = self.judge.objection(point, known)
            if failed is None:
                return point
            movable = self._movable(failed)
            if not movable:
                return None
            moved = self._repaired(failed, point) or self._changed(point, movable)
            changed = {symbol for symbol in point if moved[symbol] is not point[symbol]}
            known = {condition: met for condition, met in known.items() if changed.isdisjoint(condition.symbols)}
            point = moved
        return None

    def solution_near(self, point: Point) -> Point | None:
        """The point, or one near it that meets the equalities too, if that solves the problem."""
        for _ in range(MOST_REPAIRS):
            failed = self.judge.objection(point, {})
            if failed is None:
                return point
            if (moved := self._repaired(failed, point)) is None:
                break
            point = moved
        return None

    def moved_onto_equalities(self, point: Point) -> Point:
        """The point moved onto the equalities where that can be done, even if it does not yet break the goal."""
        for condition in self.problem.conditions:
            point = self._repaired(condition, point) or point
        return point

    def _movable(self, condition: Condition) -> list[Symbol]:
        return [binder.symbol for binder in self.problem.unknowns if binder.symbol in condition.symbols]

    def _repaired(self, failed: Condition, point: Point) -> Point | None:
        """Meets the failed condition's equalities, and where it can, those of the others with them."""
        if not failed.has_equality:
            return None
        is_assumed = failed.wanted is Wanted.TRUE and self.problem.goal is not None and not self.problem.fixed
        if is_assumed and (defined := with_formula(failed.term, point)):
            return defined
        if is_assumed and has_no_end(failed.term) and (defined := with_sequence(self.judge.plain, failed.term, point)):
            return defined
        movable = self._movable(failed)
        touched = (c for c in self.problem.conditions if c.has_equality and not c.symbols.isdisjoint(movable))
        others = [condition for condition in touched if condition is not failed]
        together = self.repairer.repaired([failed, *others], point, movable) if others else None
        return together or self.repairer.repaired([failed], point, movable)

    def _changed(self, point: Point, movable: Sequence[Symbol]) -> Point:
        symbol = self.sampler.random.choice(movable)
        with suppress(Undecided):
            binder, env = self.problem.binders[symbol], Environment(point)
            if is_tabled(binder):
                return point | {symbol: self.sampler.mixed(point[symbol], self._drawn(binder, env))}
            return point | {symbol: self.sampler.changed(binder, point[symbol], env)}
        return point
