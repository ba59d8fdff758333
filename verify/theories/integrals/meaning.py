"""Integrals between two ends and over a whole space, and that a total converges."""

from __future__ import annotations

from collections.abc import Sequence

from verify.documents.source import SourceError, Span
from verify.kernel import calculus
from verify.kernel.arithmetic import ZERO, constant
from verify.kernel.binders import for_each
from verify.kernel.integrals import FAR_LEFT, FAR_RIGHT, Domain, End, integral, integral_over
from verify.kernel.terms import Rejected, Term
from verify.language.lowering.terms import Env, Lowering, indices
from verify.language.terms.context import Context
from verify.language.terms.operators import value
from verify.language.terms.shapes import Value, widened
from verify.language.theory.declaring import any_sign, no_need, part_of_a_form
from verify.language.tree.built_ins import Aggregate
from verify.language.tree.expressions import Binder, Expr, Number, Op, Type
from verify.language.tree.substitute import is_integral
from verify.language.tree.walk import binder_of


def _way(end: Expr) -> int:
    """1 for `infinity`, -1 for `-infinity`, else 0."""
    return -_way(end.args[0]) if end.op is Op.NEGATE else int(end.is_("infinity"))


def _end(lowering: Lowering, end: Expr, env: Env) -> End:
    return End(constant(_way(end)), ZERO if _way(end) else lowering.at(end, env))


def _strictly_between(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    low, high = [_end(lowering, each, env) for each in term.args]
    return Domain(given[0], (*low, *high)).inside()


def _shape(
    args: Sequence[Expr], span: Span, context: Context, binders: Sequence[Binder]
) -> tuple[Sequence[Expr], Type]:
    for binder in binders:
        type_ = binder.symbol.type
        is_a_space = binder.premise is None and isinstance(type_, Value) and not is_integral(type_)
        if not is_a_space and not (binder.domain and binder.domain.is_("between")):
            fix = "write `for x in Real^n` or `for x from a to b`, and multiply by `indicator(P)` for a part"
            raise SourceError(
                binder.symbol.span, f"an integral runs over a whole real space or between two ends: {fix}"
            )
    return args, widened(value(args[0], "`integral`").type)


def _integral(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term], suffix: str = "") -> Term:
    binder = binder_of(term)
    point, _, inner = lowering.bind(binder, env)
    body = lowering.at(term.args[0], inner, given)
    if not isinstance(binder.symbol.type, Number):
        shape = calculus.shape(lowering.axes(binder.symbol.type, env))
        return integral_over(point, body, shape, f"integral_over{suffix}")
    low, high = [_end(lowering, each, env) for each in binder.domain.args] if binder.domain else (FAR_LEFT, FAR_RIGHT)
    return integral(point, body, low, high, f"integral{suffix}")


def _integral_converges(lowering: Lowering, term: Expr, env: Env) -> Term:
    axes = lowering.axes(term.type, env)
    return for_each(axes, _integral(lowering, term, env, indices(axes), "_converges"))


def _converges(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    [whole] = term.args
    if not isinstance(whole.op, Aggregate) or whole.op.converges is None:
        raise Rejected("not a total")
    return whole.op.converges(lowering, whole, env)


OPERATORS = [
    Aggregate(
        name="integral",
        form="integral(e for x in S)",
        latex=(),
        typeset=("large", "∫"),
        sympy="",
        shape=_shape,
        lower=_integral,
        needs=no_need,
        sign=any_sign,
        over_outcomes=False,
        converges=_integral_converges,
        is_granted=True,
    ),
    part_of_a_form("between", _strictly_between),
    part_of_a_form("infinity"),
    part_of_a_form("converges", _converges),
]
