"""A statement with values for its variables: the terms that it is made of, and what they come to."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import islice

from verify.fuel import Fuel
from verify.language.tree.claims import Fact, Scope, symbol_of
from verify.language.tree.expressions import Binder, Expr, Number, Op, Symbol, Truth
from verify.language.tree.substitute import free_symbols, mention, unfold_once
from verify.refute.evaluation.evaluator import Evaluator, imported
from verify.refute.evaluation.values import Array, Environment, Value
from verify.refute.numbers.limits import Undecided, Undefined
from verify.refute.numbers.quantity import tidy
from verify.report.drawing.scene import Point

MOST_TERMS = 2_000
COMPARISONS = (Op.EQUAL, Op.UNEQUAL, Op.LESS, Op.AT_MOST, Op.GREATER, Op.NOT_LESS)


class Subject:
    def __init__(self, scope: Scope, statement: Expr, values: Mapping[Symbol, Expr], seconds: float) -> None:
        self.evaluator = Evaluator(Fuel(seconds), strict=False)
        self.env = Environment({})
        for symbol, term in values.items():
            with suppress(Undecided, Undefined):
                self.env.values[symbol] = imported(self.evaluator, term, symbol.type, self.env)
        named = dict.fromkeys([*filter(None, map(symbol_of, scope)), *values])
        self.variables = [term for symbol in named if self.is_closed(term := mention(symbol, symbol.span))]
        self.goal_terms = list(islice(_parts(statement), MOST_TERMS))
        said = [entry.statement for entry in scope if isinstance(entry, Fact)]
        said += [entry.domain for entry in scope if isinstance(entry, Binder) and entry.domain]
        self.terms = [*self.goal_terms, *islice((part for each in said for part in _parts(each)), MOST_TERMS)]

    def unknowns(self, term: Expr) -> list[Symbol]:
        return [symbol for symbol in free_symbols(term) if symbol.value is None and symbol not in self.env.values]

    def is_closed(self, term: Expr) -> bool:
        return not self.unknowns(term)

    def value(self, term: Expr, env: Environment | None = None) -> Value:
        """None where it has none, or none can be worked out."""
        with suppress(Undecided, Undefined):
            return self.evaluator.value(term, env or self.env)
        return None

    def number(self, term: Expr, env: Environment | None = None) -> float | None:
        value = self.value(term, env)
        return None if value is None else position(value)[0]


def is_comparison(term: Expr) -> bool:
    return term.op in COMPARISONS and isinstance(term.args[0].type, Number)


def position(value: Value) -> Point:
    """Where a number, or a vector of one or two, is drawn."""
    x, y, *_ = (*map(float, value.items if isinstance(value, Array) else [value]), 0.0)
    return x, y


def value_at(point: Point, like: Value) -> Value:
    """The point as a number or a vector, whichever `like` is."""
    exact = tuple(tidy(Fraction(each).limit_denominator(10**12)) for each in point)
    return Array(exact[: len(like.items)]) if isinstance(like, Array) else exact[0]


def _parts(term: Expr) -> Iterator[Expr]:
    """Its nodes, through `let`s and through the definitions of statements."""
    waiting = [term]
    while waiting:
        yield (part := waiting.pop())
        waiting += reversed(part.args)
        if part.binder and part.binder.domain:
            waiting.append(part.binder.domain)
        if (part.symbol and part.symbol.value) or (part.definition and isinstance(part.type, Truth)):
            waiting.append(unfold_once(part))
