"""Counted work. Every search spends it, so what a search finds does not depend on the machine or its load.

A step is what the evaluator does for one node of a term. All other work is priced in steps by its size, whether or not
a cache happened to hold its result.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

STEPS_A_SECOND = 500_000
STEPS_BETWEEN_SIGNS = STEPS_A_SECOND // 4
ENDLESS = 1e9  # seconds


class OutOfFuel(Exception):
    """The work that was allowed is done."""


class Fuel:
    """Two limits hold. The allowance grows with the user's limit; a portion of so many steps does not."""

    sign_of_life: Callable[[], object] = tuple  # called as work goes on, for a watchdog

    def __init__(self, seconds: float) -> None:
        self.spent = 0
        self.ran_out = False  # the allowance ended something, so a larger one might find more
        self.was_stopped = False  # the clock ended something, so another machine might find more
        self._charged = 0
        self._allowance = int(min(seconds, ENDLESS) * STEPS_A_SECOND)
        self._portion = math.inf
        self._next_sign = STEPS_BETWEEN_SIGNS
        self._next_look: float = -1  # up to here `spend` has nothing to do

    @property
    def seconds_used(self) -> float:
        return (self.spent + self._charged) / STEPS_A_SECOND

    @property
    def seconds_left(self) -> float:
        return max(self._allowance - self.spent, 0) / STEPS_A_SECOND

    def spend(self, steps: int = 1) -> None:
        self.spent += steps
        if self.spent > self._next_look:
            self._look()

    def charge(self, steps: int) -> None:
        """For work that is done already. It comes out of the allowance alone, and the next `spend` notices."""
        self._charged += steps
        self._allowance -= steps
        self._next_sign -= steps
        self._next_look = -1

    def _look(self) -> None:
        if self.spent > self._portion:
            raise OutOfFuel
        if self.spent > self._allowance:
            self.ran_out = True
            raise OutOfFuel
        if self.spent > self._next_sign:
            self._next_sign = self.spent + STEPS_BETWEEN_SIGNS
            Fuel.sign_of_life()
        self._next_look = min(self._portion, self._allowance, self._next_sign)

    @contextmanager
    def portion(self, steps: float = math.inf, share: float = 1.0) -> Iterator[None]:
        """Leaves the block quietly after so many steps, or this share of what is left, unless all is then spent."""
        outer, held_back = self._portion, int((1 - share) * max(self._allowance - self.spent, 0))
        self._portion, self._next_look = min(outer, self.spent + steps), -1
        self._allowance -= held_back
        try:
            yield
            return
        except OutOfFuel:
            pass
        finally:
            self._portion = outer
            self._allowance += held_back
        self._look()

    @contextmanager
    def overdraft(self, steps: int) -> Iterator[None]:
        """Lets the block take so many steps even if a portion runs out. They still count."""
        outer, self._portion = self._portion, max(self._portion, self.spent + steps)
        try:
            yield
        finally:
            self._portion, self._next_look = outer, -1

    @contextmanager
    def lent(self, seconds: float) -> Iterator[Fuel]:
        """Fuel for another search, which comes out of the allowance alone."""
        loan = Fuel(min(seconds, self.seconds_left))
        try:
            yield loan
        finally:
            self.charge(loan.spent + loan._charged)
            self.ran_out |= loan.ran_out
            self.was_stopped |= loan.was_stopped
