"""Puts random values into a statement, and counts those that meet its assumptions."""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import suppress
from itertools import cycle, islice

from verify.advice.unsettled.goals import Goal
from verify.fuel import Fuel
from verify.language.tree.claims import Scope
from verify.language.tree.expressions import Expr
from verify.language.tree.printing import show
from verify.refute.describe import describe
from verify.refute.evaluation import values
from verify.refute.evaluation.values import Closure, Environment, Point
from verify.refute.numbers.limits import CANNOT_TELL, Undecided
from verify.refute.results import Counterexample
from verify.refute.searching.judge import outcome
from verify.refute.searching.problem import Condition, Problem, Wanted
from verify.refute.searching.search import Search

MOST_TRIES = 300
FRAMES = 12  # of sizes, which take turns
SHARE_OF_A_TRY = 0.125  # of the fuel, since one that calls z3 may take long
POINTS_OF_A_SIEVE = 24
STEPS_OF_A_SIEVE = 20_000


class Sample:
    """The goal's own conditions count as assumptions, or a try could pass by not meeting them."""

    def __init__(self, scope: Scope, goal: Goal, fuel: Fuel) -> None:
        self.drawn = self.held = 0
        self.points: dict[Hashable, Point] = {}  # that meet the assumptions
        self.against: Counterexample | None = None
        self._goal, self._fuel = goal.opened(), fuel
        self._scope = (*scope, *self._goal.around)
        self._search = Search(Problem(self._scope, self._goal.statement, Wanted.DEFINED), fuel)

    def draw(self) -> None:
        """Until the fuel ends it. A later call goes on from there."""
        search, fuel = self._search, self._fuel
        search.judge.allow_solver()
        most = SHARE_OF_A_TRY * fuel.seconds_left
        for frame in islice(cycle(search.typical_frames(FRAMES)), self.drawn, MOST_TRIES):
            if self.against or fuel.seconds_left <= most:
                return
            self.drawn += 1
            with suppress(Undecided), fuel.portion(share=most / fuel.seconds_left):
                self._count(search.guesser.one_walk(frame))

    def _count(self, point: Point | None) -> None:
        if point is not None and (key := _key(point)) not in self.points:
            self.points[key] = point
            truth = self._truth(point)
            self.held += truth is True
            if truth is False:
                self.against = describe(Problem(self._scope, self._goal.statement), point, Fuel(0))

    def _truth(self, point: Point) -> bool | None:
        judge, env = self._search.judge, Environment(point)
        for wanted in (Wanted.TRUE, Wanted.FALSE):
            condition = Condition(self._goal.statement, wanted)
            met = judge.screen(condition, env)
            if met or (met is None and judge.thorough and outcome(judge.thorough, condition, env)):
                return wanted is Wanted.TRUE
        return None

    def outcomes(self, statement: Expr) -> set[bool]:
        """What a statement comes to at the first points, as far as evaluation tells. Undefined counts as false."""
        found: set[bool | None] = set()
        with suppress(*CANNOT_TELL), self._fuel.portion(STEPS_OF_A_SIEVE):
            for point in islice(self.points.values(), POINTS_OF_A_SIEVE):
                found.add(self._search.judge.screen(Condition(statement, Wanted.TRUE), Environment(point)))
        return {each for each in found if each is not None}


def _key(point: Point) -> Hashable:
    forms = (show(value.term) for value in point.values() if isinstance(value, Closure))
    return (*forms, *(tuple(values.entries(value)) for value in point.values()))
