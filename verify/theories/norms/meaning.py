"""The p-norms of a vector, and its largest entry. A vector with no entries has the length 0."""

from __future__ import annotations

from collections.abc import Sequence

from verify.documents.source import SourceError, Span
from verify.kernel.arithmetic import ONE, absolute, constant, reciprocal
from verify.kernel.binders import over, total
from verify.kernel.formulas import TRUE
from verify.kernel.terms import Term
from verify.language.lowering.terms import Env, Lowering, real_power
from verify.language.terms.context import Context
from verify.language.terms.shapes import fitted, holds_numbers, said
from verify.language.theory.declaring import no_need, not_negative
from verify.language.tree.built_ins import Operator
from verify.language.tree.expressions import REAL, Expr, Matrix, Number, Op, Row, Type
from verify.language.tree.nodes import literal, proposition


def _of_a_vector(args: Sequence[Expr], span: Span, context: Context) -> tuple[Sequence[Expr], Type]:
    vector, *order = args
    if not (holds_numbers(vector.type) or isinstance(vector.type, Row)):
        fix = "write `abs(…)` for a number" if isinstance(vector.type, Number) else "write out the sum or the `max`"
        fix = f"{fix}, `norm(A)` or `opnorm(A)`" if isinstance(vector.type, Matrix) else fix
        raise SourceError(span, f"this `norm` takes a vector, but {said(vector)}: {fix}")
    return [vector, *[fitted(each, REAL, context, "the order of a norm") for each in order]], REAL


def _lower(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    [axis] = lowering.axes(term.args[0].type, env)
    entry = lowering.at(term.args[0], env, [axis.variable])
    lowering.written_vectors[over("array", [axis], entry)] = None
    if term.is_("max_norm"):
        return over("max", [axis], absolute(entry), TRUE)
    order = lowering.at(term.args[1], env)
    if order is constant(2):
        return over("norm", [axis], entry)
    powers = total([axis], real_power(absolute(entry), order))
    return powers if order is ONE else real_power(powers, reciprocal(order))


def _order_is_at_least_one(term: Expr) -> Expr:
    return proposition(Op.NOT_LESS, term.span, term.args[1], literal(1, term.span))


OPERATORS = [
    Operator(
        name=name,
        form=form,
        latex=(),
        typeset=("subscripted", "‖‖"),
        sympy="",
        shape=_of_a_vector,
        lower=_lower,
        needs=needs,
        sign=not_negative,
    )
    for name, form, needs in (
        ("p_norm", "norm(v, p)", _order_is_at_least_one),
        ("max_norm", "norm(v, infinity)", no_need),
    )
]
