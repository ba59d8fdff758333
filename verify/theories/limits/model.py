"""The values of limits, series and sequences: exact where that can be, and else enclosed. `numeric` does the work."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NoReturn

from verify.language.tree.endless import start_of, target_of, way_of
from verify.language.tree.expressions import Expr, Op
from verify.language.tree.walk import binder_of
from verify.refute.evaluation.interpreter import Interpreter
from verify.refute.evaluation.models import Model, jumps, never
from verify.refute.evaluation.structure import is_whole
from verify.refute.evaluation.values import Closure, Environment, Value
from verify.refute.numbers.limits import Undecided, Undefined
from verify.refute.numbers.quantity import Scalar

STEPS = 100  # for setting out


def _body(at: Interpreter, term: Expr, env: Environment, filtered: Callable[[], Value]) -> Callable[[Scalar], Value]:
    def member(inner: Environment) -> Value:
        return at.value(term.args[0], inner) if all(at.value(each, inner) for each in term.args[1:]) else filtered()

    if at.depth or type(at.inexact(1)) is float:
        raise Undecided("a limit is not differentiated or estimated")
    at.fuel.spend(STEPS)
    return lambda place: at.under(binder_of(term).symbol, place, env, member)


def _limit(at: Interpreter, term: Expr, env: Environment) -> Value:
    from verify.theories.limits.numeric import ends  # it brings in mpmath

    way = way_of(target_of(term))
    point, whole = None if way else at.value(target_of(term), env), is_whole(binder_of(term).symbol.type)
    try:
        return ends.limit(at.fuel, _body(at, term, env, lambda: None), whole, way, point)
    except ends.Diverges as need:
        raise Undefined(term, str(need)) from None


def _series(at: Interpreter, term: Expr, env: Environment) -> Value:
    from verify.theories.limits.numeric import ends

    body = _body(at, term, env, partial(at.on_zero, term, env))
    try:
        return ends.series(at.fuel, body, at.integer(start_of(term), env))
    except ends.Diverges as need:
        raise Undefined(term, str(need)) from None


def _sequence(at: Interpreter, term: Expr, env: Environment) -> Value:
    from verify.theories.limits.numeric import ends

    with suppress(Undecided):
        if not at.is_plainly_defined(term.args[0], env):  # to evaluate each member is to meet its needs
            body = _body(at, term, env, lambda: None)
            ends.first_where(at.fuel, lambda index: body(index) is None, at.integer(start_of(term), env))
        return Closure(term, env)
    return at.on_fun(term, env)


def _witness(at: Interpreter, quantifier: Expr, env: Environment) -> list[Value] | None:
    from verify.theories.limits.numeric import ends

    body, wanted = _body(at, quantifier, env, lambda: None), quantifier.op is Op.EXISTS
    found = ends.first_where(at.fuel, lambda index: body(index) is wanted, at.integer(start_of(quantifier), env))
    return None if found is None else [found]


def _no_value(*_: object) -> NoReturn:
    raise Undecided("a part of a form has no value of its own")


MODELS = {
    "lim": Model(value=_limit, is_plainly_defined=never, smoothness=jumps),
    "series": Model(value=_series, is_plainly_defined=never, smoothness=jumps),
    "sequence": Model(value=_sequence, is_plainly_defined=never, smoothness=jumps, witness=_witness),
    "nearing": Model(value=_no_value, is_plainly_defined=never, smoothness=jumps),
}
