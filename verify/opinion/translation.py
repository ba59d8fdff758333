"""The typed tree as polynomials and formulas, in one case. `operators` says what each node means."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from verify.language.tree.expressions import (
    TRUTH,
    Binder,
    Expr,
    Function,
    Indexed,
    Matrix,
    Number,
    Op,
    Row,
    SetOf,
    Symbol,
    Type,
)
from verify.language.tree.substitute import free_symbols
from verify.opinion.algebra import Algebra, Poly, Rational
from verify.opinion.formulas import FALSE, TRUE, Formula, Joined, Knowledge, Opaque, Sign, Split, leaves
from verify.opinion.functions import Functions
from verify.opinion.limits import Undecided, Undefined
from verify.opinion.signs import ZERO, Signs
from verify.opinion.values import Applied, Array, Closure, Names, Value, entries, entrywise

NODE_WORK = 3
Meaning = Callable[["Translation", Expr, Names], Value]


class Entry(NamedTuple):
    """The head of a free generator: one entry of a variable, counted in reading order."""

    symbol: Symbol
    place: int
    integer: bool


class NeedsValue(Exception):
    """An integer stands where only a definite one will do: in a size, an index or an exponent."""

    def __init__(self, symbol: Symbol) -> None:
        self.symbol = symbol


class Translation:
    """With `point`, each variable has that value and each unknown function is some polynomial."""

    def __init__(
        self,
        operators: Mapping[Op | str, Meaning],
        algebra: Algebra,
        binders: Iterable[Binder],
        integers: Mapping[Symbol, int],
        point: Callable[[Entry], Rational] | None = None,
    ) -> None:
        self.algebra: Algebra = algebra
        self.point, self._operators, self._integers = point, operators, integers
        self.functions = Functions(algebra)
        self.signs = self.functions.signs
        self.knowledge = Knowledge(self.signs)
        self.names = Names()
        self.moving: list[dict[int, Poly]] = []  # for each `grad` that is under way, its generators and their values
        self.wanted: list[Poly] = []  # numbers whose signs would let more facts be read
        self._declared = {binder.symbol for binder in binders}
        self._made_of: dict[int, frozenset[Symbol]] = {}

    def value(self, term: Expr, names: Names) -> Value:
        self.algebra.work.charge(NODE_WORK)
        if term.kind not in self._operators:
            raise Undecided(f"it does not know `{term.op.name.lower()}`")
        return self._operators[term.kind](self, term, names)

    def statement(self, term: Expr, names: Names) -> Formula:
        """What cannot be read is a statement of which nothing is known."""
        try:
            return self.value(term, names)
        except Split as split:
            self.wanted.append(split.poly)
        except Undecided as reason:
            if self.point and isinstance(reason, Undefined):
                raise
        return Opaque(object())

    def opaque(self, term: Expr, names: Names) -> Opaque:
        """The same node with the same values for its names is the same statement."""
        if self.moving:
            raise Undecided("a quantifier stands under a derivative")
        symbols = sorted((each for each in self._free(term) if each.value is None), key=_position)
        return Opaque((id(term), *(self.named(symbol, names) for symbol in symbols)))

    def joined(self, every: bool, parts: Iterable[Formula]) -> Formula:
        """Stops at a part that settles it, since those after it need not be defined."""
        kept = []
        for part in parts:
            kept.append(part)
            if (self.point or not every) and self.knowledge.truth(part) is (not every):
                break
        return kept[0] if len(kept) == 1 else Joined(every, tuple(kept))

    def decide(self, condition: Expr, names: Names) -> bool:
        formula = self.value(condition, names)
        if (truth := self.knowledge.truth(formula)) is not None:
            return truth
        for leaf in leaves(formula):
            if isinstance(leaf, Sign) and self.knowledge.truth(leaf) is None:
                raise Split(leaf.poly)
        raise Undecided("it cannot tell whether a condition holds")

    def compare(self, poly: Poly, allowed: Signs) -> Formula:
        if poly.is_ground:
            return TRUE if self.signs.of(poly) <= allowed else FALSE
        if self.moving and any(not self.algebra.within(poly).isdisjoint(point) for point in self.moving):
            return Sign(self.away_from_zero(poly), allowed)  # only then does it hold nearby as it does here
        return Sign(poly, allowed)

    def away_from_zero(self, poly: Poly) -> Poly:
        """Its present value, which must not be zero."""
        algebra, moving = self.algebra, [number for point in self.moving for number in point]
        for number in algebra.within(poly):
            if isinstance(algebra.atoms[number].head, Applied) and algebra.mentions(number, moving):
                raise Undecided("a condition under a derivative holds an unknown function")
        signs = self.signs.of(present := self.present(poly))
        if signs == ZERO:
            raise Undecided("a derivative may be taken at a corner")
        if 0 in signs:
            raise Split(present)
        return present

    def present(self, poly: Poly) -> Poly:
        for point in reversed(self.moving):
            poly = self.functions.substitution(point)(poly)
        return poly

    def needing(self, poly: Poly, allowed: Signs) -> Poly:
        """Symbolic terms are taken where they are defined. At a point, that must be seen."""
        if (self.point or poly.is_ground) and not self.signs.of(self.present(poly)) <= allowed:
            raise Undefined("a term is not defined")
        return poly

    def integer(self, term: Expr, names: Names) -> int:
        value = self.value(term, names)
        if value.is_ground and value.LC.denominator == 1:
            return int(value.LC.numerator)
        for number in sorted(self.algebra.within(value), reverse=True):
            head = self.algebra.atoms[number].head
            if isinstance(head, Entry) and head.symbol.type == Number(integer=True):
                raise NeedsValue(head.symbol)
        raise Undecided("an index or an exponent is not a definite integer")

    def span(self, low: Expr, high: Expr, names: Names) -> range:
        first, last = self.integer(low, names), self.integer(high, names)
        self.algebra.work.charge(max(last - first, 0))
        return range(first, last + 1)

    def members(self, binder: Binder, names: Names) -> Sequence[Value] | None:
        """All that a bound variable can be, if that is a finite list."""
        domain = binder.domain
        if domain is None or binder.memberwise or domain.op not in (Op.RANGE, Op.LISTED):
            return None
        if domain.op is Op.LISTED:
            return [self.value(member, names) for member in domain.args]
        return [self.algebra.constant(index) for index in self.span(domain.args[0], domain.args[1], names)]

    def premise(self, binder: Binder, names: Names) -> Formula:
        if binder.premise:
            return self.statement(binder.premise, names)
        return TRUE if binder.domain is None or binder.domain.op is Op.EVERYTHING else Opaque(object())

    def filled(self, type_: Type, names: Names, entry: Callable[[bool], Poly]) -> Value:
        """A value of this type. `entry` is told whether an integer is wanted."""
        match type_:
            case Number(integer):
                return entry(integer)
            case Indexed(low, high, element):
                indices = self.span(low, high, names)
                return Array(tuple(self.filled(element, names, entry) for _ in indices), indices.start)
            case Row(size):
                self.algebra.work.charge(max(length := self.integer(size, names), 0))
                return Array(tuple(entry(False) for _ in range(length)))
            case Matrix(rows, columns):
                return Array(tuple(self.filled(Row(columns), names, entry) for _ in range(self.integer(rows, names))))
        raise Undecided("it does not know values of this type")

    def zero(self, type_: Type, names: Names) -> Value:
        return self.filled(type_, names, lambda _: self.algebra.zero)

    def named(self, symbol: Symbol, names: Names) -> Value:
        if symbol.value is not None:
            return self._let(symbol, symbol.value, names)
        for each in names.outwards():
            if each.symbol is symbol:
                return each.value
        if symbol not in self.names.lets:
            self.names.lets[symbol] = self._variable(symbol)
        return self.names.lets[symbol]

    def _let(self, symbol: Symbol, term: Expr, names: Names) -> Value:
        """Kept at the innermost binding that it depends on, so that a chain of `let`s is read once."""
        made_of = self._free(term)
        home = next(each for each in names.outwards() if not each.outer or each.symbol in made_of)
        if symbol not in home.lets:
            home.lets[symbol] = self.value(term, home)
        moves = [each.value for each in names.outwards() if each.symbol is symbol]
        value = home.lets[symbol]
        return entrywise(lambda *parts: self.algebra.total(parts), value, *moves) if moves else value

    def _free(self, term: Expr) -> frozenset[Symbol]:
        if id(term) not in self._made_of:
            self._made_of[id(term)] = free_symbols(term)
        return self._made_of[id(term)]

    def _variable(self, symbol: Symbol) -> Value:
        if symbol not in self._declared or symbol.type == TRUTH:
            raise Undecided("a name is not in the scope")
        if symbol in self._integers:
            return self.algebra.constant(self._integers[symbol])
        if isinstance(symbol.type, Function | SetOf):
            return symbol
        places = count()

        def entry(integer: bool) -> Poly:
            head = Entry(symbol, next(places), integer)
            return self.algebra.constant(self.point(head)) if self.point else self.algebra.atom(head)

        return self.filled(symbol.type, self.names, entry)

    def applied(self, function: Closure | Symbol, argument: Value, result: Type, names: Names) -> Value:
        if isinstance(function, Closure) and function.term.binder:
            return self.value(function.term.args[0], function.names.bind(function.term.binder.symbol, argument))
        if not isinstance(function, Symbol) or not (args := entries(argument)):
            raise Undecided("it does not know this function")
        algebra, places = self.algebra, count()

        def entry(integer: bool) -> Poly:
            place = next(places)
            if not self.point:
                return algebra.atom(Applied(function, place), *args)
            if integer:
                raise Undecided("it has no example of this function")
            shift = algebra.constant(self.point(Entry(function, place, False)))
            line = algebra.total([shift, *(each * weight for weight, each in enumerate(args, 1))])
            return algebra.times(line, line) + args[0]

        return self.filled(result, names, entry)


def _position(symbol: Symbol) -> tuple[object, ...]:
    return symbol.span.start, symbol.name, id(symbol)
