"""Meets an assumption that gives a function by a formula: the function becomes that formula."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from verify.language.tree.applications import application_of
from verify.language.tree.expressions import Binder, Expr, Function, Op
from verify.language.tree.substitute import free_symbols, substitute, without_lets
from verify.refute.evaluation import build
from verify.refute.evaluation.interpreter import leading_binders
from verify.refute.evaluation.values import Closure, Environment, Point
from verify.refute.evaluation.writing import typed_literal
from verify.refute.numbers.limits import Undecided


def with_formula(statement: Expr, point: Point) -> Point | None:
    """For `forall u, v: K(u, v) = e`, in which e does not speak of K."""
    binders, body = leading_binders(statement) if statement.op is Op.FORALL else ([], statement)
    if not binders or body.op is not Op.EQUAL or any(each.premise for each in binders):
        return None
    for call, formula in (body.args, body.args[::-1]):
        applied = application_of(call) if call.op is Op.APPLY else None
        if not applied or [each.symbol for each in applied.arguments] != [each.symbol for each in binders]:
            continue
        unknown = applied.function.symbol
        if unknown in point and unknown not in free_symbols(formula):
            with suppress(Undecided):
                return point | {unknown: Closure(_closed(binders, formula, point), Environment({}))}
    return None


def _closed(binders: list[Binder], formula: Expr, point: Point) -> Expr:
    term = formula
    for binder in reversed(binders):
        term = build.node(Op.FUN, Function(binder.symbol.type, term.type), term, binder=binder)
        term = replace(term, continued=binder is not binders[0])
    return with_values(term, point)


def with_values(term: Expr, point: Point) -> Expr:
    term = without_lets(term)
    for symbol in reversed(point):  # a value can mention the sizes before it
        if symbol in free_symbols(term):
            term = substitute(term, {symbol: typed_literal(point[symbol], symbol.type)})
    return term
