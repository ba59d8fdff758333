"""A statement under the binders and conditions that were opened to reach it."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from verify.language.tree.chance import as_written, is_random, surely
from verify.language.tree.claims import Entry, Fact, Scope, symbol_of
from verify.language.tree.expressions import Expr, Op
from verify.language.tree.nodes import proposition
from verify.language.tree.obligations import generalise
from verify.language.tree.walk import binder_of, subterms

_FLIPPED = (Op.GREATER, Op.NOT_LESS)
INEQUALITIES = (Op.LESS, Op.AT_MOST, *_FLIPPED)
INCREASING = ("exp", "log", "sqrt", "sigmoid", "tanh", "sinh", "arctan")  # strictly, wherever they are defined


class Goal(NamedTuple):
    statement: Expr
    around: Scope = ()

    def showing(self, statement: Expr) -> Goal:
        return Goal(as_a_fact(statement), self.around)

    def under(self, *entries: Entry) -> Goal:
        return Goal(self.statement, (*self.around, *entries))

    def assuming(self, condition: Expr) -> Goal:
        return self.under(Fact(condition, condition.span))

    def opened(self) -> Goal:
        statement = self.statement
        if statement.op is Op.FORALL:
            return Goal(statement.args[0], (*self.around, binder_of(statement))).opened()
        if statement.op is Op.IMPLIES:
            return Goal(statement.args[1], self.around).assuming(statement.args[0]).opened()
        return self

    @property
    def plain(self) -> Expr:
        return as_written(self.statement)

    @property
    def whole(self) -> Expr:
        """As one statement. Under `implies` the word `surely` has to be written."""
        whole = generalise(self.around, self.statement)
        return _with_surely_written(whole) if any(isinstance(entry, Fact) for entry in self.around) else whole


def as_a_fact(statement: Expr) -> Expr:
    """What is said of random terms holds surely."""
    return surely(statement) if is_random(statement) else statement


def _with_surely_written(statement: Expr) -> Expr:
    if statement.is_("surely"):
        return replace(statement, continued=False)
    if statement.is_(Op.FORALL, Op.IMPLIES, Op.AND):
        return replace(statement, args=tuple(map(_with_surely_written, statement.args)))
    return statement


def small_and_large(inequality: Expr) -> tuple[Expr, Expr]:
    left, right = inequality.args
    return (right, left) if inequality.op in _FLIPPED else (left, right)


def ordered_like(inequality: Expr, small: Expr, large: Expr) -> Expr:
    """With the same sign, so each side stays where its author put it."""
    sides = (large, small) if inequality.op in _FLIPPED else (small, large)
    return proposition(inequality.op, inequality.span, *sides)


def can_be_written(term: Expr, scope: Scope) -> bool:
    """Whether each of its names means there what it means in the term."""
    named = {symbol.name: symbol for symbol in map(symbol_of, scope) if symbol}
    parts = list(subterms(term, lets=False, definitions=False))
    bound = {part.binder.symbol for part in parts if part.binder}
    return all(each in bound or named.get(each.name) is each for each in (part.symbol for part in parts) if each)
