"""The most general sizes. Formulas are first typed with one size for everything, and here it is taken apart."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence

from verify.language.tree.expressions import Expr, Function, Indexed, Op, Symbol, Type
from verify.language.tree.nodes import depth_of
from verify.language.tree.printing import show
from verify.language.tree.substitute import free_symbols, unfold_once

COMMON_SIZE = "common_size"
Axis = Hashable
_ALIKE = (Op.ADD, Op.EQUAL, Op.UNEQUAL, "dot", "dist", "hadamard")
_SQUARE = (
    "trace",
    "inv",
    "invertible",
    "det",
    "symmetric",
    "psd",
    "pd",
    "eigmin",
    "eigmax",
    "sqrtm",
    "matrix_power",
    Op.POWER,
)


def _count(type_: Type) -> int:
    if isinstance(type_, Function):
        return _count(type_.argument) + _count(type_.result)
    return 1 + _count(type_.element) if isinstance(type_, Indexed) else depth_of(type_)


class Axes:
    """The axis `(name, k)` is the k-th index of a declared name. An index or a set of indices has `(name, 0)`."""

    def __init__(self, terms: Iterable[Expr]) -> None:
        self._parents: dict[Axis, Axis] = {}
        self._limits: list[tuple[Axis, Expr, Expr]] = []
        self._bound: set[Symbol] = set()
        self.overrun: set[Axis] = set()  # those with an index such as `t + 1` or 0, which may pass the ends of a sum
        self._known: dict[int, tuple[Expr, list[Axis]]] = {}
        self._named: list[tuple[Axis, Symbol]] = []  # an index that is no sum's
        for term in terms:
            self._of(term)
        short = {each for _, _, high in self._limits if high.op is Op.ADD for each in free_symbols(high)}
        self.overrun.update(axis for axis, symbol in self._named if symbol in short)  # `x_T`, after a sum to T - 1

    def root(self, axis: Axis) -> Axis:
        while axis in self._parents:
            axis = self._parents[axis]
        return axis

    def join(self, first: Sequence[Axis], second: Sequence[Axis]) -> None:
        for a, b in zip(first, second, strict=False):
            if self.root(a) != self.root(b):
                self._parents[self.root(a)] = self.root(b)

    def limits(self, axis: Axis) -> tuple[int, str | None]:
        """Where the sums along an axis start, and where the longest ends."""
        along = [(low, high) for other, low, high in self._limits if self.root(other) == self.root(axis)]
        ends = [high for _, high in along if not self._bound & free_symbols(high) and COMMON_SIZE not in show(high)]
        ends.sort(key=lambda high: (high.op is not Op.ADD or high.args[-1].op is Op.NEGATE, high.op is Op.ADD))
        return int(all(low.number != 0 for low, _ in along)), show(ends[0]) if ends else None

    def _of(self, expr: Expr) -> list[Axis]:
        if id(expr) not in self._known:
            self._known[id(expr)] = (expr, self._find(expr))
        return self._known[id(expr)][1]

    def _index(self, symbol: Symbol) -> Axis:
        return symbol if symbol in self._bound else (symbol.name, 0)

    def _find(self, expr: Expr) -> list[Axis]:
        if (opened := unfold_once(expr)) is not expr:
            return self._of(opened)
        if expr.symbol:
            owner = expr.symbol if expr.symbol in self._bound else expr.symbol.name
            return [(owner, k) for k in range(_count(expr.type))]
        if binder := expr.binder:
            self._bound.add(binder.symbol)
            along = range(_count(binder.symbol.type))  # the variable of an extreme has the shape that is declared
            self.join([(binder.symbol, k) for k in along], [(binder.symbol.name, k) for k in along])
            if binder.domain and binder.domain.op is Op.RANGE:
                low, high = binder.domain.args
                self._limits.append((binder.symbol, low, high))
        return self._combined(expr, [self._of(arg) for arg in expr.args])[: _count(expr.type)]

    def _combined(self, expr: Expr, parts: list[list[Axis]]) -> list[Axis]:
        op = expr.kind
        if op in _ALIKE or op is Op.IF:
            for part in parts[1 + (op is Op.IF) :]:
                self.join(parts[op is Op.IF], part)
            return parts[-1]
        if op is Op.MEMBER and expr.args[0].symbol and expr.args[1].symbol:
            self.join([self._index(expr.args[0].symbol)], [(expr.args[1].symbol.name, 0)])
        if op in _SQUARE:
            self.join(parts[0], parts[0][::-1])
        match op:
            case Op.INDEX:
                for axis, index in zip(parts[0], expr.args[1:], strict=False):
                    self.overrun.update([axis] if index.op is Op.ADD or index.number == 0 else [])
                    self._named += [(axis, index.symbol)] if index.symbol else []
                    for symbol in [index.symbol] if index.symbol else [each.symbol for each in index.args[:1]]:
                        self.join([axis], [self._index(symbol)] if symbol else [])
                return parts[0][len(parts) - 1 :]
            case Op.PRODUCT if not isinstance(expr.args[0].type, Indexed):
                self.join(parts[0][-1:], parts[1])
                return [*parts[0][:-1], *parts[1][1:]]
            case "row" if expr.args[1].symbol:
                self.join(parts[0], [self._index(expr.args[1].symbol)])
                return parts[0][1:]
            case Op.APPLY:
                self.join(parts[0], parts[1])
                return parts[0][len(parts[1]) :]
            case Op.TRANSPOSE:
                return parts[0][::-1]
            case Op.GRAD:
                return parts[1]
            case Op.BUILD if expr.binder:
                return [expr.binder.symbol, *parts[0]]
            case Op.ZERO | "ones" | "eye" | Op.LIST:
                return [object() for _ in range(_count(expr.type))]
        return [axis for part in parts for axis in part]
