"""What a term comes to at fixed sizes, and what each name stands for."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from verify.language.tree.expressions import Expr, Symbol
from verify.opinion.algebra import Poly
from verify.opinion.limits import Undecided, Undefined

# A Poly, an Array, a Closure, a Formula, or the Symbol of an unknown function or set. The tree's types say which.
Value = Any


class Array(NamedTuple):
    """A vector, a row or a family. A matrix is the array of its rows."""

    items: tuple[Value, ...]
    low: int = 1

    def at(self, index: int) -> Value:
        if not 0 <= index - self.low < len(self.items):
            raise Undefined("an index is out of range")
        return self.items[index - self.low]


class Applied(NamedTuple):
    """The head of an atom: one entry of an unknown function's value, or its derivative in one entry of the argument."""

    function: Symbol
    entry: int
    slope: int | None = None


@dataclass(eq=False)
class Names:
    """One binding, on top of others. The outermost has none: there, names are those of the step's scope."""

    outer: Names | None = None
    symbol: Symbol | None = None
    value: Value = None  # for a `let`, how far a `grad` has moved it from its value
    lets: dict[Symbol, Value] = field(default_factory=dict)

    def bind(self, symbol: Symbol, value: Value) -> Names:
        return Names(self, symbol, value)

    def outwards(self) -> Iterator[Names]:
        names: Names | None = self
        while names:
            yield names
            names = names.outer


@dataclass(frozen=True, eq=False)
class Closure:
    """A `fun` or a set, with the names of the place where it was written."""

    term: Expr
    names: Names


def entries(value: Value) -> list[Poly]:
    if isinstance(value, Array):
        return [entry for item in value.items for entry in entries(item)]
    if not isinstance(value, Poly):
        raise Undecided("it compares sets or functions")
    return [value]


def entrywise(function: Callable[..., Poly], *values: Value) -> Value:
    if all(isinstance(value, Poly) for value in values):
        return function(*values)
    if not all(isinstance(value, Array) and len(value.items) == len(values[0].items) for value in values):
        raise Undecided("two shapes differ at these sizes")
    columns = zip(*(value.items for value in values), strict=True)
    return Array(tuple(entrywise(function, *items) for items in columns), values[0].low)


def refilled(value: Value, polys: list[Poly]) -> Value:
    supply = iter(polys)
    return entrywise(lambda _: next(supply), value)
