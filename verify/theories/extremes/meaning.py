"""Least and greatest values over any binder, the sets of those who reach them, and that a term has a value.

`for i, j` needs one member in all, not one for each i.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from verify.documents.source import SourceError, Span
from verify.kernel.arithmetic import scale
from verify.kernel.binders import built_binder, over
from verify.kernel.formulas import both
from verify.kernel.terms import Term
from verify.language.lowering.needs import Needs
from verify.language.lowering.terms import Env, Lowering
from verify.language.terms.context import Context
from verify.language.terms.shapes import Value, fitted
from verify.language.theory.declaring import SignOf, any_sign, new_extreme, no_need, sign_of_argument
from verify.language.tree.built_ins import Operator
from verify.language.tree.expressions import REAL, TRUTH, Binder, Expr, Op, SetOf, Type
from verify.language.tree.nodes import joined, proposition, quantified
from verify.language.tree.substitute import as_a_set_builder
from verify.language.tree.walk import binder_of, is_index, range_of, subterms, whole_for

Shaped = tuple[Sequence[Expr], Type]
_NO_BETTER = {1: Op.AT_MOST, -1: Op.NOT_LESS}  # by the way: 1 for the greatest, -1 for the least

new_extreme("sup")


def _conditions(term: Expr) -> list[Expr]:
    """For the index to contribute."""
    body, *filters = term.args
    return [*filters, _has_a_member(body)] if body.continued and body.op is term.op else filters


def _has_a_member(term: Expr) -> Expr:
    if conditions := _conditions(term):
        return quantified(Op.EXISTS, [binder_of(term)], joined(Op.AND, conditions, term.span), term.span)
    return proposition(Op.AT_MOST, term.span, *range_of(term))


def _for_some(term: Expr, *said: Expr) -> Expr:
    binders, _, filters = whole_for(term)
    parts = [*filters, *said] or [proposition(Op.TRUE, term.span)]
    return quantified(Op.EXISTS, binders, joined(Op.AND, parts, term.span), term.span)


def _none_is_better(way: int, term: Expr, than: Expr) -> Expr:
    binders, body, filters = whole_for(term)
    said = proposition(_NO_BETTER[way], term.span, body, than)
    said = proposition(Op.IMPLIES, term.span, *filters, said) if filters else said
    return quantified(Op.FORALL, binders, said, term.span)


def _need(way: int, is_attained: bool, term: Expr) -> Expr | None:
    """In the kernel the term is the tightest bound if there is any, so there is one exactly if the term is one."""
    binders, body, _ = whole_for(term)
    if term.continued:
        return None
    if all(map(is_index, binders)):
        return _has_a_member(term)
    reached = [proposition(_NO_BETTER[way], term.span, term, body)] if is_attained else []
    return proposition(Op.AND, term.span, _none_is_better(way, term, term), _for_some(term, *reached))


def _lower(way: int, lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    binders, body, filters = whole_for(term)
    if all(map(is_index, binders)):
        each, member, passes = lowering.member(replace(term, args=(term.args[0], *_conditions(term))), env)
        return scale(over("max", [each], scale(member, way), passes), way)
    bound, premises = [], []
    for binder in binders:
        variable, premise, env = lowering.bind(binder, env)
        bound.append(variable)
        premises.append(premise)
    inside = both(*premises, *[lowering.at(each, env) for each in filters])
    return scale(built_binder("sup", bound, [scale(lowering.at(body, env), way), inside], ()), way)


def _of_numbers(word: str, args: Sequence[Expr], span: Span, context: Context, binders: Sequence[Binder]) -> Shaped:
    body = fitted(args[0], REAL, context, f"each term of `{word}`")
    return args, body.type if all(map(is_index, binders)) else REAL


def _of_one_variable(
    word: str, args: Sequence[Expr], span: Span, context: Context, binders: Sequence[Binder]
) -> Shaped:
    fitted(args[0], REAL, context, f"each term of `{word}`")
    if len(binders) != 1 or not isinstance(binders[0].symbol.type, Value):
        raise SourceError(span, f"`{word}` binds one number, vector or matrix: put several into one vector")
    return args, SetOf(binders[0].symbol.type)


def _lower_optimisers(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    lowering.note_vector(given[0], binder_of(term).symbol.type, env)
    return lowering.at(as_a_set_builder(term), env, given)


def _not_strictly(term: Expr, of: SignOf) -> int:
    return min(of(term.args[0]), 0)


def _over_a_set(
    name: str, word: str, sign: Callable[[Expr, SignOf], int], **meaning: Callable[..., object]
) -> Operator:
    form, typeset = f"{word}(e for x in S)", word.replace("arg", "arg ")
    return Operator(name=name, form=form, latex=(), typeset=("large", typeset), sympy="", sign=sign, **meaning)


def _extreme(word: str, way: int, is_attained: bool) -> Operator:
    return _over_a_set(
        f"{word}_over",
        word,
        sign_of_argument if is_attained or way > 0 else _not_strictly,
        shape=partial(_of_numbers, word),
        lower=partial(_lower, way),
        needs=partial(_need, way, is_attained),
    )


def _optimisers(word: str) -> Operator:
    return _over_a_set(
        word, word, any_sign, shape=partial(_of_one_variable, word), lower=_lower_optimisers, needs=no_need
    )


def _without_derivatives(args: Sequence[Expr], span: Span, context: Context) -> Shaped:
    if derivative := next((part for part in subterms(*args) if part.op is Op.GRAD), None):
        raise SourceError(derivative.span, "`defined` does not take a derivative: assume `differentiable(f)`")
    return args, TRUTH


OPERATORS = [
    _extreme("min", -1, is_attained=True),
    _extreme("max", 1, is_attained=True),
    _extreme("inf", -1, is_attained=False),
    _extreme("sup", 1, is_attained=False),
    _optimisers("argmin"),
    _optimisers("argmax"),
    Operator(
        name="defined",
        form="defined(e)",
        latex=(),
        typeset=("word", "defined"),
        sympy="",
        shape=_without_derivatives,
        lower=lambda lowering, term, env, _: Needs(lowering, exactly=True).of(term.args[0], env, lets=True),
        needs=no_need,
        sign=any_sign,
    ),
]
