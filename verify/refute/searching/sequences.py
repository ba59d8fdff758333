"""Meets an assumption that gives a sequence by a formula, or each member by a linear function of the one before."""

from __future__ import annotations

from contextlib import suppress

from verify.language.tree.built_ins import built_in
from verify.language.tree.endless import is_endless
from verify.language.tree.expressions import Expr, Op, Symbol
from verify.language.tree.substitute import free_symbols
from verify.language.tree.walk import binder_of
from verify.refute.evaluation import build, templates, values
from verify.refute.evaluation.interpreter import Interpreter
from verify.refute.evaluation.structure import runs_over
from verify.refute.evaluation.values import Closure, Environment, Point, Value
from verify.refute.numbers.limits import Undecided, Undefined
from verify.refute.numbers.quantity import Scalar, is_rational
from verify.refute.numbers.scalars import divide, power
from verify.refute.searching.formulas import with_values


def with_sequence(at: Interpreter, statement: Expr, point: Point) -> Point | None:
    """A guess, which the judge must still accept."""
    if statement.op is not Op.FORALL or not runs_over(binder_of(statement), Op.AT_LEAST):
        return None
    index, body = binder_of(statement), statement.args[0]
    for equation in [each for each in (body.args if body.op is Op.AND else [body]) if each.op is Op.EQUAL]:
        member, formula = equation.args
        symbol = member.args[0].symbol if member.op is Op.INDEX and is_endless(member.args[0].type) else None
        with suppress(Undecided, Undefined):
            if symbol in point and symbol in free_symbols(formula):
                return point | {symbol: _solved(at, symbol, formula, index.symbol, point)}
            if symbol in point and member.args[1].symbol is index.symbol:
                term = with_values(build.node(built_in("sequence"), symbol.type, formula, binder=index), point)
                return point | {symbol: Closure(term, Environment({}))}
    return None


def _solved(at: Interpreter, symbol: Symbol, formula: Expr, index: Symbol, point: Point) -> Value:
    """Entry by entry, from the present first member."""
    env = Environment(point)
    low = at.integer(point[symbol].term.type.low, env)

    def sequence(template: str, numbers: list[Scalar]) -> Value:
        return templates.instance(at, symbol.type, env, template, iter(numbers).__next__)

    firsts = list(values.entries(at.apply(point[symbol], low)))
    constants = (env.bind(symbol, sequence(templates.CONSTANT, [each] * len(firsts))) for each in (0, 1))
    offsets, at_one = [list(values.entries(at.value(formula, each.bind(index, low)))) for each in constants]
    rates = [one - offset for one, offset in zip(at_one, offsets, strict=True)]
    if not all(map(is_rational, [*firsts, *rates, *offsets])):
        raise Undecided("a recurrence has no plain solution")
    if all(rate == 1 for rate in rates):
        pairs = zip(firsts, offsets, strict=True)
        return sequence(templates.ARITHMETIC, [each for first, step in pairs for each in (step, first - low * step)])
    numbers = []
    for first, rate, offset in zip(firsts, rates, offsets, strict=True):
        rest = first if rate == 1 else divide(offset, 1 - rate)
        numbers += [(first - rest) * power(rate or 1, -low), rate, rest]
    return sequence(templates.GEOMETRIC, numbers)
