"""The exponential function, the natural logarithm, and softmax."""

from __future__ import annotations

from collections.abc import Sequence

from verify.documents.source import SourceError, Span
from verify.kernel.arithmetic import exp, multiply, reciprocal
from verify.kernel.binders import total
from verify.kernel.terms import Term
from verify.language.lowering.terms import Env, Lowering, indices
from verify.language.terms.context import Context
from verify.language.terms.shapes import holds_numbers, said, widened
from verify.language.theory.declaring import any_sign, never_exact, new_function, no_need, positive
from verify.language.tree.built_ins import Operator
from verify.language.tree.expressions import REAL, Expr, Type


def _of_a_vector(args: Sequence[Expr], span: Span, context: Context) -> tuple[Sequence[Expr], Type]:
    if not holds_numbers(args[0].type):
        raise SourceError(span, f"`softmax` takes a vector, but {said(args[0])}: give it one row or column at a time")
    return args, widened(args[0].type)


def _softmax(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    [scores], axes = term.args, lowering.axes(term.type, env)
    whole = total(axes, exp(lowering.at(scores, env, indices(axes))))
    return multiply(exp(lowering.at(scores, env, given)), reciprocal(whole))


OPERATORS = [
    new_function(
        "exp(x in Real)",
        gives=REAL,
        exactly=never_exact,
        needs="true",
        sign=positive,
        derivative="exp(x)",
        continuous="true",
        differentiable="true",
        latex=("exp",),
        typeset=("word", "exp"),
        sympy="exp",
    ),
    new_function(
        "log(x in Real)",
        gives=REAL,
        exactly=never_exact,
        needs="x > 0",
        sign=lambda term, _: 1 if (term.args[0].number or 0) > 1 else -1,
        derivative="1/x",
        continuous="x > 0",
        differentiable="x > 0",
        latex=("log", "ln"),
        typeset=("word", "log"),
        sympy="log",
    ),
    Operator(
        name="softmax",
        form="softmax(v)",
        shape=_of_a_vector,
        lower=_softmax,
        needs=no_need,
        sign=any_sign,
        latex=("softmax",),
        typeset=("word", "softmax"),
        sympy="",
    ),
]
