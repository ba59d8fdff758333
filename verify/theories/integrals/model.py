"""The value of an integral: exact where it has a closed form, and else enclosed. `numeric` does the work."""

from __future__ import annotations

import math
from functools import partial
from typing import NoReturn, cast

from verify.language.tree.built_ins import Operator
from verify.language.tree.expressions import Expr, Number, Op
from verify.language.tree.walk import binder_of
from verify.refute.evaluation.interpreter import Interpreter
from verify.refute.evaluation.models import Model, always, jumps, model_of, never
from verify.refute.evaluation.values import Environment, Value
from verify.refute.numbers.limits import TO_CONVERGE, Undecided, Undefined
from verify.refute.numbers.quantity import Scalar
from verify.refute.numbers.scalars import Logical


def _end(at: Interpreter, end: Expr, env: Environment) -> Scalar:
    if end.op is Op.NEGATE:
        return -_end(at, end.args[0], env)
    return math.inf if end.is_("infinity") else at.value(end, env)


def _integral(at: Interpreter, term: Expr, env: Environment) -> Value:
    from verify.theories.integrals.numeric.pieces import Diverges, integrate, integrate_over  # it brings in mpmath

    binder = binder_of(term)

    def body(point: Value) -> Value:
        return at.under(binder.symbol, point, env, partial(at.value, term.args[0]))

    try:
        if not isinstance(binder.symbol.type, Number):
            return integrate_over(at, body, at.filled(binder.symbol.type, env, lambda: 0))
        low, high = [_end(at, each, env) for each in binder.domain.args] if binder.domain else (-math.inf, math.inf)
        value = integrate(at, body, low, high)
    except Diverges:
        raise Undefined(term, TO_CONVERGE) from None
    return at.filled(term.type, env, lambda: 0) if value is None else value


def _converges(at: Interpreter, term: Expr, env: Environment) -> Logical:
    total = term.args[0]
    return (model_of(cast(Operator, total.op)).converges or _no_value)(at, total, env)


def is_finite(at: Interpreter, term: Expr, env: Environment) -> Logical:
    """A body that is not defined breaks a need of its own, which taking the integral to exist does not meet."""
    if at.has_a_value(term, env) is True:
        return True
    try:
        at.value(term, env)
    except Undefined as broken:
        return broken.need != TO_CONVERGE
    raise Undecided("an integral may or may not converge")


def _no_value(*_: object) -> NoReturn:
    raise Undecided("it is not evaluated")


MODELS = {
    "integral": Model(value=_integral, is_plainly_defined=never, smoothness=jumps, converges=is_finite),
    "converges": Model(value=_converges, is_plainly_defined=always, smoothness=jumps),
    **dict.fromkeys(("between", "infinity"), Model(value=_no_value, is_plainly_defined=never, smoothness=jumps)),
}
