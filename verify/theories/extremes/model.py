"""Least and greatest values. Finitely many members are compared, and for others a statement describes the value."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from verify.language.tree.expressions import REAL, Binder, Expr, Op
from verify.language.tree.nodes import joined, quantified
from verify.language.tree.substitute import Substitution
from verify.language.tree.walk import binder_of, is_index, whole_for
from verify.refute.evaluation import build
from verify.refute.evaluation.interpreter import Interpreter
from verify.refute.evaluation.models import Model, Smoothness, always, jumps, never
from verify.refute.evaluation.structure import remembered
from verify.refute.evaluation.values import Environment, Value
from verify.refute.numbers.limits import Undecided
from verify.refute.numbers.quantity import Scalar

_WAYS = {"min_over": -1, "max_over": 1, "inf_over": -1, "sup_over": 1, "argmin": -1, "argmax": 1}
_NEEDS = {
    "min_over": "a least member",
    "max_over": "a greatest member",
    "inf_over": "a member and a lower bound",
    "sup_over": "a member and an upper bound",
}


class _Endless(Exception):
    """The members cannot be listed."""


class _Statements(NamedTuple):
    optimisers: Expr  # the set of them, where there is one variable
    optimiser: Expr  # that there is one
    value: Expr  # that there is a number that is the term's value


@remembered
def _statements(term: Expr) -> _Statements:
    beats = Op.GREATER if _WAYS[term.op.name] > 0 else Op.LESS

    def all_of(*parts: Expr) -> Expr:
        return joined(Op.AND, parts, term.span)

    def some_member(relation: Op, number: Expr) -> Expr:
        binders, body, filters = whole_for(Substitution({}).term(term))
        return quantified(Op.EXISTS, binders, all_of(*filters, build.statement(relation, body, number)), term.span)

    def unbeaten(number: Expr) -> Expr:
        return build.statement(Op.NOT, some_member(beats, number))

    binders, body, filters = whole_for(term)
    value, short = build.new_symbol("value", REAL), build.new_symbol("short", REAL)
    if term.is_("min_over", "max_over"):
        is_tight = some_member(Op.EQUAL, build.use(value))
    else:
        falls_short = build.statement(beats, build.use(value), build.use(short))
        is_beaten = build.statement(Op.IMPLIES, falls_short, some_member(beats, build.use(short)))
        is_tight = build.statement(Op.FORALL, is_beaten, binder=Binder(short))
    is_best = all_of(*filters, unbeaten(body))
    return _Statements(
        build.node(Op.SUCH_THAT, term.type, is_best, binder=binders[0]),
        quantified(Op.EXISTS, binders, is_best, term.span),
        build.statement(Op.EXISTS, all_of(unbeaten(build.use(value)), is_tight), binder=Binder(value)),
    )


def _extreme(at: Interpreter, term: Expr, env: Environment) -> Scalar:
    with suppress(_Endless):
        members = _members(at, term, env)
        at.require(bool(members), term, "at least one member")
        return at.extreme(_WAYS[term.op.name], members)
    return _of_endless_members(at, term, env)


def _members(at: Interpreter, term: Expr, env: Environment) -> list[Scalar]:
    binder, body = binder_of(term), term.args[0]

    def members(inner: Environment) -> list[Scalar]:
        if len(term.args) > 1 and not at.value(term.args[1], inner):
            return []
        return _members(at, body, inner) if body.continued and body.op is term.op else [at.value(body, inner)]

    if (choices := at.indices(term, env) if is_index(binder) else at.choices(binder, env)) is None:
        raise _Endless
    return [each for choice in choices for each in at.under(binder.symbol, choice, env, members)]


def _of_endless_members(at: Interpreter, term: Expr, env: Environment) -> Scalar:
    if at.depth:
        raise Undecided("an extreme over infinitely many values stands under a derivative")
    said, need = _statements(term), _NEEDS[term.op.name]
    try:
        best = at.witness(said.optimiser, env)
    except Undecided:
        best = []
    if best:
        for value in best:  # any variables after these are still bound in what is left
            term, env = term.args[0], env.bind(binder_of(term).symbol, value)
        return at.value(term, env)
    at.require(best is not None or term.is_("inf_over", "sup_over"), term, need)
    exists, value = at.described(said.value, env)
    at.require(exists, term, need)
    return value


def _optimisers(at: Interpreter, term: Expr, env: Environment) -> Value:
    return at.value(_statements(term).optimisers, env)


def _smoothness(term: Expr) -> Smoothness:
    return Smoothness.CORNERS if all(map(is_index, whole_for(term)[0])) else Smoothness.JUMPS


MODELS = {
    **dict.fromkeys(_NEEDS, Model(value=_extreme, is_plainly_defined=never, smoothness=_smoothness)),
    **dict.fromkeys(("argmin", "argmax"), Model(value=_optimisers, is_plainly_defined=always, smoothness=jumps)),
    "defined": Model(
        value=lambda at, term, env: at.has_a_value(term.args[0], env), is_plainly_defined=always, smoothness=jumps
    ),
}
