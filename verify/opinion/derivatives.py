"""`grad`: sympy differentiates the polynomial and each function in it, and the chain rule joins the two."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cache

import sympy

from verify.language.tree.expressions import Expr, Op, Symbol
from verify.opinion.algebra import ABS, RECIPROCAL, ROOT, Poly
from verify.opinion.formulas import Opaque
from verify.opinion.functions import Functions
from verify.opinion.limits import Undecided
from verify.opinion.translation import Translation
from verify.opinion.values import Applied, Array, Names, Value, entries, entrywise, refilled

_X = sympy.Symbol("x", real=True)
_SPELLED_OUT: dict[Hashable, sympy.Expr] = {RECIPROCAL: 1 / _X, ROOT: sympy.sqrt(_X), ABS: sympy.Abs(_X)}


def gradient(at: Translation, term: Expr, names: Names) -> Value:
    """Puts new generators for the variable, differentiates in those, and only then puts its value back."""
    body, variable = term.args
    algebra, present = at.algebra, at.value(variable, names)
    fresh = [algebra.atom(("moving", len(at.moving), place)) for place, _ in enumerate(entries(present))]
    point = {algebra.generators(new)[0]: old for new, old in zip(fresh, entries(present), strict=True)}
    symbol, whole, moved = _moved(at, variable, names, refilled(present, fresh))
    if symbol.value is not None:
        moved = entrywise(lambda new, old: new - old, moved, whole)
    at.moving.append(point)
    try:
        value = at.value(body, names.bind(symbol, moved))
    finally:
        at.moving.pop()
    if not isinstance(value, Poly):
        raise Undecided("it differentiates only numbers")
    put_back = at.functions.substitution(point)

    def derivative(poly: Poly, variable: int) -> Poly:
        return algebra.total(
            algebra.times(put_back(poly.diff(algebra.ring.gens[number])), of_generator(number, variable))
            for number in algebra.generators(poly)
            if algebra.mentions(number, [variable])
        )

    @cache
    def of_generator(number: int, variable: int) -> Poly:
        head, args = algebra.atoms[number]
        if number == variable:
            return algebra.one
        there = [put_back(argument) for argument in args]
        return algebra.total(
            algebra.times(_slope(at, head, there, place), derivative(argument, variable))
            for place, argument in enumerate(args)
            if variable in algebra.within(argument)
        )

    return refilled(present, [derivative(value, number) for number in point])


def _moved(at: Translation, variable: Expr, names: Names, new: Value) -> tuple[Symbol, Value, Value]:
    """The symbol under the indices, its value, and its value with `new` in the place of the variable."""
    if variable.op is Op.SYMBOL and variable.symbol:
        return variable.symbol, at.value(variable, names), new
    if variable.op is not Op.INDEX:
        raise Undecided("it differentiates only in a variable or a member of one")

    def put(array: Array, path: list[int]) -> Array:
        items = list(array.items)
        items[path[0] - array.low] = put(array.at(path[0]), path[1:]) if path[1:] else new
        return Array(tuple(items), array.low)

    family, *indices = variable.args
    return _moved(at, family, names, put(at.value(family, names), [at.integer(each, names) for each in indices]))


def _slope(at: Translation, head: Hashable, args: list[Poly], place: int) -> Poly:
    if isinstance(head, Applied):
        if head.slope is not None or not at.knowledge.truth(Opaque(("differentiable", head.function))):
            raise Undecided("a function is not known to be differentiable that often")
        return at.algebra.atom(head._replace(slope=place), *args)
    if head in (ROOT, ABS):
        at.away_from_zero(args[0])  # sympy would give `Abs` a derivative at its corner
    return _from_sympy(at.functions, _derivative_of(head), args[0])


@cache
def _derivative_of(head: Hashable) -> sympy.Expr:
    return sympy.diff(head(_X) if isinstance(head, sympy.FunctionClass) else _SPELLED_OUT[head], _X)


def _from_sympy(functions: Functions, expr: sympy.Expr, x: Poly) -> Poly:
    algebra = functions.algebra
    if expr == _X:
        return x
    if expr.is_Rational:
        return algebra.constant(expr)
    args = [_from_sympy(functions, argument, x) for argument in expr.args]
    if expr.is_Add or expr.is_Mul:
        return algebra.total(args) if expr.is_Add else algebra.product(args)
    if expr.is_Pow and expr.exp.is_Rational and expr.exp.q <= 2:
        return functions.power(functions.root(args[0]) if expr.exp.q == 2 else args[0], expr.exp.p)
    if expr.func is sympy.sign:
        return algebra.times(functions.absolute(args[0]), functions.reciprocal(args[0]))
    if isinstance(expr, sympy.Function) and len(args) == 1:
        return functions.apply(expr.func, *args)
    raise Undecided("it cannot use the derivative of a function here")
