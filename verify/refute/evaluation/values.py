"""What terms come to: arrays, sets and functions, and the environments that hold them."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator
from fractions import Fraction
from typing import Any

from verify.documents.records import record
from verify.language.tree.chance import OUTCOME
from verify.language.tree.expressions import Expr, Symbol
from verify.refute.numbers.limits import Undecided
from verify.refute.numbers.quantity import Scalar

# A Scalar, a truth value, an Array, a set or a Closure.
Value = Any
Point = dict[Symbol, Value]
EXACT_ON_THEIR_FACE = (int, Fraction)  # two of these are equal only if Python says so


@record(slots=True)
class Array:
    """A family whose first index is `low`. A vector or row holds numbers, and a matrix holds its rows."""

    items: tuple[Value, ...]
    low: int = 1


@record(slots=True)
class Finite:
    members: tuple[Value, ...]


@record(slots=True)
class Integers:
    """The integers between two ends. `high` is None where they go on for ever."""

    low: Scalar
    high: Scalar


@record(slots=True)
class Everything:
    """All values of a type. With `whole`, those whose entries are integers."""

    whole: bool


@record(slots=True)
class Planned:
    """A random variable, or the probability space: numbers that the search may move, and how they are to be read."""

    numbers: Array
    plan: Any


class Environment:
    """The values of symbols. Each environment but the first differs from its parent in the one symbol `changed`."""

    __slots__ = ("values", "moved", "lets", "parent", "changed", "_root")

    def __init__(
        self,
        values: Point,
        moved: Point | None = None,
        parent: Environment | None = None,
        changed: Symbol | None = None,
        root: Environment | None = None,
    ) -> None:
        self.values = values
        self.moved = moved or {}  # how far a derivative has moved each `let` from its term
        self.lets: dict[object, Value] = {}  # those worked out so far, and other terms that are dear
        self.parent = parent
        self.changed = changed
        self._root = root

    @property
    def root(self) -> Environment:
        """That of the point itself, which holds the probability space."""
        return self._root or self

    def afresh(self, values: Point, moved: Point | None = None) -> Environment:
        """With other symbols and nothing worked out, but in the same space and at the same outcome."""
        outcome = {OUTCOME: self.values[OUTCOME]} if OUTCOME in self.values else {}
        return Environment(outcome | values, moved, root=self.root)

    def outermost(self, symbols: Container[Symbol]) -> Environment:
        """The first of its ancestors in which these have the values that they have here."""
        env = self
        while env.parent is not None and env.changed not in symbols:
            env = env.parent
        return env

    def bind(self, symbol: Symbol, value: Value) -> Environment:
        return Environment({**self.values, symbol: value}, self.moved, self, symbol, self._root or self)

    def move(self, symbol: Symbol, offset: Value) -> Environment:
        if symbol in self.values:
            return self.bind(symbol, add(self.values[symbol], offset))
        total = add(self.moved[symbol], offset) if symbol in self.moved else offset
        return Environment(self.values, {**self.moved, symbol: total}, self, symbol, self.root)


@record(eq=False, slots=True)
class Closure:
    """A `fun` or a set-builder, with the values of the symbols that it mentions."""

    term: Expr
    environment: Environment


def entries(value: Value) -> Iterator[Scalar]:
    """The numbers in a value, in order. Those of a Closure are the values that it has captured."""
    if isinstance(value, Array):
        inner: Iterable[Value] = value.items
    elif isinstance(value, Finite):
        inner = value.members
    elif isinstance(value, Closure):
        inner = value.environment.values.values()
    elif isinstance(value, Planned):
        inner = value.numbers.items
    else:
        yield value
        return
    for item in inner:
        yield from entries(item)


def each(function: Callable[[Scalar], Scalar], value: Value) -> Value:
    """The value with `function` applied to each of its `entries`, in their order."""
    if isinstance(value, Array):
        return Array(tuple([each(function, item) for item in value.items]), value.low)
    if isinstance(value, Finite):
        return Finite(tuple(each(function, member) for member in value.members))
    if isinstance(value, Closure):
        captured = value.environment.values
        return Closure(value.term, Environment({symbol: each(function, item) for symbol, item in captured.items()}))
    if isinstance(value, Planned):
        return Planned(each(function, value.numbers), value.plan)
    return function(value)


def refill(value: Value, numbers: Iterator[Scalar]) -> Value:
    return each(lambda _: next(numbers), value)


def pairwise(function: Callable[[Scalar, Scalar], Scalar], first: Value, second: Value) -> Value:
    if not isinstance(first, Array):
        return function(first, second)
    return Array(tuple([pairwise(function, one, other) for one, other in paired(first, second)]), first.low)


def paired(first: Array, second: Array) -> Iterator[tuple[Value, Value]]:
    # Shapes can agree only by an assumption, such as `m = n`, that these values do not meet.
    if len(first.items) != len(second.items):
        raise Undecided("two shapes differ")
    return zip(first.items, second.items, strict=True)


def add(first: Value, second: Value) -> Value:
    return pairwise(lambda one, other: one + other, first, second) if isinstance(first, Array) else first + second


def subtract(first: Value, second: Value) -> Value:
    return add(first, scale(-1, second))


def scale(factor: Scalar, value: Value) -> Value:
    return each(lambda entry: factor * entry, value) if isinstance(value, Array) else factor * value


def dot(first: Array, second: Array) -> Scalar:
    return sum(one * other for one, other in paired(first, second))


def transpose(matrix: Array) -> Array:
    return Array(tuple(Array(column) for column in zip(*(row.items for row in matrix.items), strict=True)))


def identity(size: int) -> Array:
    return Array(tuple(Array(tuple(int(row == column) for column in range(size))) for row in range(size)))


def trace(matrix: Array) -> Scalar:
    if any(len(row.items) != len(matrix.items) for row in matrix.items):
        raise Undecided("a matrix is not square")
    return sum(row.items[index] for index, row in enumerate(matrix.items))


def numbers_in(point: Point, symbols: Iterable[Symbol]) -> list[Scalar]:
    """The entries of these symbols' values, laid end to end."""
    return [entry for symbol in symbols for entry in entries(point[symbol])]


def owners_in(point: Point, symbols: Iterable[Symbol]) -> list[Symbol]:
    """The symbol to which each of `numbers_in` belongs."""
    return [symbol for symbol in symbols for _ in entries(point[symbol])]


def refilled(point: Point, symbols: Iterable[Symbol], numbers: Iterator[Scalar]) -> Point:
    """The reverse of `numbers_in`."""
    return point | {symbol: refill(point[symbol], numbers) for symbol in symbols}
