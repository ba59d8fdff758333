"""The values of the operators."""

from __future__ import annotations

from typing import NoReturn, cast

from verify.language.tree.built_ins import Operator
from verify.language.tree.expressions import Expr
from verify.refute.evaluation.interpreter import Interpreter
from verify.refute.evaluation.models import Model, always, jumps, model_of, never
from verify.refute.evaluation.values import Environment
from verify.refute.numbers.limits import Undecided
from verify.refute.numbers.scalars import Logical


def _undecided(*_: object) -> NoReturn:
    raise Undecided("it is not evaluated")


def _converges(at: Interpreter, term: Expr, env: Environment) -> Logical:
    total = term.args[0]
    return (model_of(cast(Operator, total.op)).converges or _undecided)(at, total, env)


MODELS = dict.fromkeys(
    (
        "integral",
        "between",
        "infinity",
    ),
    Model(value=_undecided, is_plainly_defined=never, smoothness=jumps),
) | {"converges": Model(value=_converges, is_plainly_defined=always, smoothness=jumps)}
