"""Random values for the symbols of a reading, in floating point. They choose what the prover is asked, and no more."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, cycle, islice
from typing import NamedTuple

from verify.fuel import Fuel, OutOfFuel
from verify.language.tree.claims import Scope
from verify.language.tree.expressions import INTEGER, Binder, Expr, Function, Indexed, Op, SetOf, Symbol
from verify.refute.evaluation import templates, values
from verify.refute.evaluation.derivatives import differentiating
from verify.refute.evaluation.values import Environment, Finite, Integers, Point, Value
from verify.refute.numbers.jets import Dual, parts, standard_part
from verify.refute.numbers.limits import Undecided, Undefined
from verify.refute.numbers.quantity import Scalar
from verify.refute.searching.descent import Estimator

USUALLY_POSITIVE = ("t", "t_k", "eta", "alpha", "lambda", "L", "m", "mu", "rho", "epsilon", "C", "gamma", "sigma")
SIZES = (3, 2, 4, 3, 2)  # in turn, so that two sizes seldom agree
SECONDS = 0.5  # of counted work, for all the evaluations under one reading
SPARE_DRAWS = 5  # for values at which a term is not defined
RELATIVE, ABSOLUTE = 1e-7, 1e-9  # the errors of rounding
MET = 1e-11  # the gap that is left of a fact
CLEARANCE = 0.05  # inside an inequality
NEWTON_STEPS, MOST_UNKNOWNS = 12, 80
# Neither convex nor a sum of one function of each coordinate.
_ANY_FUNCTION = "c*(1/(1 + sum((x[i] + c)^2 for i in 1..n))) + sum(c*x[i]^3 for i in 1..n) + c*(x[1]*x[n]) + c"
_NO_VALUE = (Undefined, Undecided, ArithmeticError, ValueError)
_DIRECTIONS = {Op.EQUAL: 0, Op.GREATER: 1, Op.NOT_LESS: 1, Op.LESS: -1, Op.AT_MOST: -1}


class Gap(NamedTuple):
    """Between two numbers that a statement compares."""

    left: Scalar
    right: Scalar
    direction: int  # the sign that `left - right` may have besides 0

    @property
    def size(self) -> float:
        return float(standard_part(self.left - self.right))

    @property
    def is_closed(self) -> bool:
        return abs(self.size) <= ABSOLUTE + RELATIVE * max(abs(self.left), abs(self.right))

    @property
    def is_met(self) -> bool:
        return self.is_closed or self.direction * self.size > 0


class _Floats(Estimator):
    def on_symbol(self, term: Expr, env: Environment) -> Value:
        is_a_size = term.symbol and term.symbol not in env.values and not term.symbol.value and term.type == INTEGER
        return SIZES[0] if is_a_size else super().on_symbol(term, env)


class Points:
    def __init__(self, scope: Scope) -> None:
        self._binders = [entry for entry in scope if isinstance(entry, Binder)]
        self._at, self._random = _Floats(Fuel(SECONDS)), random.Random(0)
        self._draws = count()
        symbols = [each.symbol for each in self._binders]
        self._movable = [each for each in symbols if each.type != INTEGER and not isinstance(each.type, SetOf)]

    def where_defined(
        self, statements: Sequence[Expr], facts: Sequence[Expr], wanted: int, signed: bool
    ) -> Iterator[Point]:
        """Up to so many that meet the facts. Unless they are `signed`, entries start between 0 and 1."""
        misses = 0
        while wanted and misses < (2 if facts else SPARE_DRAWS):
            point = None
            with suppress(*_NO_VALUE, OutOfFuel):
                point = self._meeting(facts, self._drawn(signed))
            if point is not None and self.gaps(statements, point) is not None:
                wanted -= 1
                yield point
            else:
                misses += 1

    def gaps(self, statements: Sequence[Expr], point: Point) -> list[Gap] | None:
        """None where they have no value."""
        with suppress(*_NO_VALUE, OutOfFuel):
            env = Environment(point)
            found = [gap for statement in statements for gap in self._gaps(statement, env)]
            return found if all(math.isfinite(gap.size) for gap in found) else None
        return None

    def hold(self, statements: Sequence[Expr], points: Sequence[Point]) -> bool:
        found = (self.gaps(statements, point) for point in points)
        return all(gaps is not None and all(gap.is_met for gap in gaps) for gaps in found)

    def moving(self, statements: Sequence[Expr], point: Point) -> tuple[list[Symbol], list[Symbol]]:
        """The symbols with which their gaps change, and those with which they do not."""
        before = [gap.size for gap in self.gaps(statements, point) or ()]
        found: tuple[list[Symbol], list[Symbol]] = [], []
        for symbol in self._movable:
            moved = values.each(lambda entry: entry * self._random.uniform(1.01, 1.05), point[symbol])
            if after := self.gaps(statements, point | {symbol: moved}):
                found[all(Gap(gap.size, old, 0).is_closed for gap, old in zip(after, before, strict=False))].append(
                    symbol
                )
        return found

    def entries(self, term: Expr, point: Point) -> list[float] | None:
        with suppress(*_NO_VALUE, OutOfFuel):
            return [float(each) for each in values.entries(self._at.value(term, Environment(point)))]
        return None

    def _drawn(self, signed: bool) -> Point:
        turn, env = next(self._draws), Environment({})
        sizes = islice(cycle(SIZES), turn % len(SIZES), None)
        spread = self._random.choice([0.3, 1, 3]) if signed else 1

        def number(may_be_negative: bool = signed) -> float:
            return spread * self._random.uniform(0.15, 0.9) * (self._random.choice([-1, 1]) if may_be_negative else 1)

        for binder in self._binders:
            symbol, domain = binder.symbol, binder.domain and self._at.value(binder.domain, env)
            if isinstance(symbol.type, Function):
                value = templates.instance(self._at, symbol.type, env, _ANY_FUNCTION, number)
            elif isinstance(symbol.type, SetOf):
                value = Finite((1,) if turn % 2 else (2,))
            elif symbol.type == INTEGER:
                if isinstance(domain, Integers) and domain.high is not None:
                    value = self._random.randint(domain.low, domain.high)
                else:
                    value = next(sizes)
            else:
                may_be_negative = signed and not is_usually_positive(symbol)
                value = self._at.filled(symbol.type, env, lambda: number(may_be_negative))  # noqa: B023
            env.values[symbol] = value
        return env.values

    def _gaps(self, statement: Expr, env: Environment) -> Iterator[Gap]:
        at, op, args = self._at, statement.op, statement.args
        if op in _DIRECTIONS and not isinstance(args[0].type, SetOf | Function):
            sides = (values.entries(side) for side in at.arguments(statement, env))
            yield from (Gap(left, right, _DIRECTIONS[op]) for left, right in zip(*sides, strict=True))
        elif op is Op.AND:
            yield from (gap for part in args for gap in self._gaps(part, env))
        elif op is Op.FORALL and statement.binder and (members := at.choices(statement.binder, env)) is not None:
            for member in members:
                yield from self._gaps(args[0], env.bind(statement.binder.symbol, member))
        elif op is Op.MEMBER and args[1].op is Op.LISTED and args[0].type != INTEGER:
            value, listed = at.arguments(statement, env)
            if isinstance(value, values.Array):
                raise Undecided("no gap to a set of arrays is measured")
            yield min((Gap(value, member, 0) for member in listed.members), key=lambda gap: abs(gap.size))
        else:
            yield Gap(float(bool(at.value(statement, env))), 1.0, 0)

    def _meeting(self, facts: Sequence[Expr], point: Point) -> Point | None:
        """By Gauss and Newton's method, whose shortest steps keep the values as general as they were."""
        if not facts:
            return point
        import numpy

        symbols = self._movable
        place = numpy.array(values.numbers_in(point, symbols), dtype=float)
        for _ in range(NEWTON_STEPS if len(place) <= MOST_UNKNOWNS else 0):
            with differentiating(self._at) as depth:
                duals = (Dual(depth, entry, {k: 1}) for k, entry in enumerate(place.tolist()))
                env = Environment(values.refilled(point, symbols, duals))
                gaps = [gap for fact in facts for gap in self._gaps(fact, env) if gap.direction * gap.size <= 0]
            if all(abs(gap.size) < MET for gap in gaps):
                return values.refilled(point, symbols, iter(place.tolist()))
            slopes = numpy.zeros((len(gaps), len(place)))
            for row, gap in enumerate(gaps):
                own = parts(gap.left - gap.right, depth)[1]
                slopes[row] = [own.get(column, 0) for column in range(len(place))]
            if not numpy.isfinite(slopes).all():
                break
            place += numpy.linalg.lstsq(slopes, [CLEARANCE * gap.direction - gap.size for gap in gaps], rcond=1e-9)[0]
        return None


def is_usually_positive(symbol: Symbol) -> bool:
    return symbol.type != INTEGER and not isinstance(symbol.type, Indexed | SetOf) and symbol.name in USUALLY_POSITIVE
