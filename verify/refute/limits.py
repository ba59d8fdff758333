"""The ways in which an evaluation ends without a value, and the work that it may do."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from verify.elaborate.tree import Expr, Symbol

MOST_BITS = 100_000  # of one number
MOST_MEMBERS = 100_000  # of one range or vector
MOST_ENTRIES = 1_000_000  # of one matrix or family


class Undecided(Exception):
    """The evaluator cannot tell. This says nothing about the statement."""


class OutOfWork(Exception):
    """The budget is spent, so it is no use trying other values."""


class Undefined(Exception):
    """A need of `term` is certainly broken.

    `need` words it, with a `{}` for each of `operands`. The first operand comes to `value`, if that is given.
    """

    def __init__(self, term: Expr, need: str, *operands: Expr, value: Any = None) -> None:
        super().__init__(need)
        self.term = term
        self.need = need
        self.operands = operands
        self.value = value
        self.at: list[tuple[Symbol, Any]] = []  # the bound variables around `term`, outermost first


# Python's own limits end an evaluation as ours do.
CANNOT_TELL = (Undecided, OutOfWork, RecursionError, OverflowError, MemoryError)


class Budget:
    """A deadline, and a count of steps that does not depend on the speed of the machine."""

    def __init__(self, seconds: float, steps: float = math.inf) -> None:
        self.deadline = time.monotonic() + seconds
        self.steps = steps
        self.spent = 0
        self.cut_short = False  # the clock, and not the count, has ended something

    def spend(self, steps: int = 1) -> None:
        self.spent += steps
        if self.spent > self.steps:
            raise OutOfWork("out of time")
        if time.monotonic() > self.deadline:
            self.run_out_of_time()

    def run_out_of_time(self) -> NoReturn:
        self.cut_short = True
        raise OutOfWork("out of time")

    @contextmanager
    def portion(self, steps: float = math.inf, share: float = 1.0) -> Iterator[None]:
        """Leaves the block quietly after so many steps, or this share of the time that is left."""
        outer = self.steps, self.deadline
        self.steps = min(self.steps, self.spent + steps)
        self.deadline -= (1 - share) * self.seconds_left
        try:
            yield
        except OutOfWork:
            pass
        finally:
            self.steps, self.deadline = outer
        self.spend(0)

    @contextmanager
    def overdraft(self, steps: int) -> Iterator[None]:
        """Lets the block take so many steps even if a portion runs out. They still count."""
        outer, self.steps = self.steps, max(self.steps, self.spent + steps)
        try:
            yield
        finally:
            self.steps = outer

    @property
    def seconds_left(self) -> float:
        return max(self.deadline - time.monotonic(), 0.0)
