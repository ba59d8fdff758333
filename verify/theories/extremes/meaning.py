"""The least and the greatest member over a range. `for i, j` needs one member in all, not one for each i."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verify.kernel.arithmetic import scale
from verify.kernel.binders import over
from verify.kernel.terms import Term
from verify.language.lowering.terms import Env, Lowering
from verify.language.terms.shapes import fitted
from verify.language.theory.declaring import over_a_range, sign_of_argument
from verify.language.tree.built_ins import Operator
from verify.language.tree.expressions import REAL, Expr, Op
from verify.language.tree.nodes import joined, proposition, quantified
from verify.language.tree.walk import binder_of, range_of


def _conditions(term: Expr) -> list[Expr]:
    """For the index to contribute."""
    body, *filters = term.args
    return [*filters, _has_a_member(body)] if body.continued and body.op is term.op else filters


def _has_a_member(term: Expr) -> Expr:
    if conditions := _conditions(term):
        return quantified(Op.EXISTS, [binder_of(term)], joined(Op.AND, conditions, term.span), term.span)
    return proposition(Op.AT_MOST, term.span, *range_of(term))


def _extreme(word: str, way: int) -> Operator:
    def lower(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
        each, body, passes = lowering.member(replace(term, args=(term.args[0], *_conditions(term))), env)
        return scale(over("max", [each], scale(body, way), passes), way)

    return over_a_range(
        f"{word}_over",
        word,
        word,
        shape=lambda body, context: fitted(body, REAL, context, f"each term of `{word}`"),
        lower=lower,
        needs=lambda term: None if term.continued else _has_a_member(term),
        sign=sign_of_argument,
    )


OPERATORS = [_extreme("min", -1), _extreme("max", 1)]
