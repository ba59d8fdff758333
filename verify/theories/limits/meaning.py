"""Limits, series, and a sequence that is given by a term."""

from __future__ import annotations

from collections.abc import Sequence

from verify.documents.source import Span
from verify.kernel.arithmetic import ZERO, constant, multiply
from verify.kernel.binders import for_each, total
from verify.kernel.formulas import TRUE, both, indicator
from verify.kernel.integrals import End
from verify.kernel.limits import INFINITY, Approach, converges, eventually, is_possible, limit
from verify.kernel.terms import Range, Term
from verify.language.lowering.terms import Env, Lowering, indices
from verify.language.terms.context import Context
from verify.language.terms.operators import finite_value
from verify.language.terms.shapes import widened
from verify.language.theory.declaring import SignOf, any_sign, no_need, part_of_a_form
from verify.language.tree.built_ins import Aggregate, Operator
from verify.language.tree.endless import infinity, start_of, target_of, way_of
from verify.language.tree.expressions import Binder, Expr, Indexed, Type
from verify.language.tree.walk import binder_of

Shaped = tuple[Sequence[Expr], Type]


def _approach(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> tuple[Approach, Term]:
    """With the term that has the limit. Of a series, that is a partial sum."""
    variable, _, inner = lowering.bind(binder_of(term), env)
    body = lowering.at(term.args[0], inner, given)
    passes = both(*[lowering.at(each, inner) for each in term.args[1:]])
    if term.is_("series"):
        last = lowering.fresh("int")
        each = Range(variable, lowering.at(start_of(term), env), last)
        return Approach(last, INFINITY), total([each], multiply(indicator(passes), body))
    return Approach(variable, _end(lowering, target_of(term), env), passes), body


def _end(lowering: Lowering, end: Expr, env: Env) -> End:
    return End(constant(way_of(end)), ZERO if way_of(end) else lowering.at(end, env))


def _exists(lowering: Lowering, term: Expr, env: Env) -> Term:
    axes = lowering.axes(term.type, env)
    along, body = _approach(lowering, term, env, indices(axes))
    return both(TRUE if along.filter is TRUE else is_possible(along), for_each(axes, converges(along, body)))


def _near_the_end(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    """Given a variable and a statement: that it holds near the end. The premise of the binder says nothing."""
    if len(given) == 1 or given[1] is TRUE:
        return TRUE
    return eventually(Approach(given[0], _end(lowering, term.args[1], env)), given[1])


def _of_values(args: Sequence[Expr], span: Span, context: Context, binders: Sequence[Binder]) -> Shaped:
    return args, widened(finite_value(args[0], "a limit or a series").type)


def _of_members(args: Sequence[Expr], span: Span, context: Context, binders: Sequence[Binder]) -> Shaped:
    start = binders[0].domain.args[0] if binders[0].domain else args[0]
    return args, Indexed(start, infinity(span), finite_value(args[0], "a sequence").type)


def _not_strictly(term: Expr, of: SignOf) -> int:
    return min(of(term.args[0]), 0)


def _a_limit(name: str, form: str, sign: str) -> Aggregate:
    return Aggregate(
        name=name,
        form=form,
        latex=(),
        typeset=("large", sign),
        sympy="",
        shape=_of_values,
        lower=lambda *arguments: limit(*_approach(*arguments)),
        needs=no_need,
        sign=_not_strictly,
        over_outcomes=False,
        converges=_exists,
        is_granted=False,
    )


OPERATORS = [
    _a_limit("lim", "lim(e for x in Real -> a)", "lim"),
    _a_limit("series", "sum(e for k in 0..infinity)", "∑"),
    Operator(
        name="sequence",
        form="[e for k in 0..infinity]",
        latex=(),
        typeset=("fenced", "()"),
        sympy="",
        shape=_of_members,
        lower=lambda lowering, term, env, given: lowering.at(
            term.args[0], {**env, binder_of(term).symbol: given[0]}, given[1:]
        ),
        needs=no_need,
        sign=any_sign,
    ),
    part_of_a_form("nearing", _near_the_end),
]
