"""The ways in which an evaluation ends without a value."""

from __future__ import annotations

from typing import Any

from verify.fuel import OutOfFuel
from verify.language.tree.expressions import Expr, Symbol

MOST_BITS = 100_000  # of one number
MOST_MEMBERS = 100_000  # of one range or vector
MOST_ENTRIES = 1_000_000  # of one matrix or family
TO_CONVERGE = "to converge absolutely"  # the need of an integral or a mean


class Undecided(Exception):
    """The evaluator cannot tell. This says nothing about the statement."""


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
        self.outcome: Any = None  # at which a random term is undefined


# Python's own limits end an evaluation as ours do.
CANNOT_TELL = (Undecided, OutOfFuel, RecursionError, OverflowError, MemoryError)
