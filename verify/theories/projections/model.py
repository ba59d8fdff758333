"""Closed sets by their limit points, and the nearest point by a search that z3 confirms."""

from __future__ import annotations

from verify.language.tree.built_ins import built_in
from verify.language.tree.expressions import REAL, Binder, Expr, Op, SetOf, Symbol
from verify.language.tree.nodes import quantified
from verify.refute.evaluation import build
from verify.refute.evaluation.interpreter import Interpreter
from verify.refute.evaluation.models import Model, always, jumps, never
from verify.refute.evaluation.structure import remembered
from verify.refute.evaluation.values import Environment, Value
from verify.refute.numbers.limits import Undecided
from verify.refute.numbers.scalars import Logical


def _point(name: str, collection: Expr) -> Symbol:
    if not isinstance(collection.type, SetOf):
        raise TypeError("only a set has members")
    return build.new_symbol(name, collection.type.element)


def _distance(first: Expr, second: Symbol) -> Expr:
    """Squared."""
    return build.raised(build.node(built_in("dist"), REAL, first, build.use(second)), 2)


@remembered
def _holds_its_limits(collection: Expr) -> Expr:
    point, member, gap = _point("z", collection), _point("y", collection), build.new_symbol("gap", REAL)
    is_far = build.statement(Op.GREATER, _distance(build.use(point), member), build.use(gap))
    all_are_far = build.statement(Op.FORALL, is_far, binder=build.member_of(member, collection))
    is_apart = build.statement(Op.AND, build.statement(Op.GREATER, build.use(gap), build.number(0)), all_are_far)
    is_inside = build.statement(Op.MEMBER, build.use(point), collection)
    either = build.statement(Op.OR, is_inside, build.statement(Op.EXISTS, is_apart, binder=Binder(gap)))
    return build.statement(Op.FORALL, either, binder=Binder(point))


@remembered
def _is_convex(collection: Expr) -> Expr:
    ends, share = [_point(name, collection) for name in "ab"], build.new_symbol("t", REAL)
    weights = build.use(share), build.total([build.number(1), build.negated(build.use(share))])
    mixed = build.total(build.product(weight, build.use(end)) for weight, end in zip(weights, ends, strict=True))
    is_between = build.statement(Op.AND, *[build.statement(Op.NOT_LESS, each, build.number(0)) for each in weights])
    said = build.statement(Op.IMPLIES, is_between, build.statement(Op.MEMBER, mixed, collection))
    return quantified(Op.FORALL, [*[build.member_of(end, collection) for end in ends], Binder(share)], said, said.span)


@remembered
def _has_a_nearest_point(term: Expr) -> Expr:
    point, collection = term.args
    nearest, rival = _point("p", collection), _point("z", collection)
    is_nearer = build.statement(Op.AT_MOST, _distance(point, nearest), _distance(point, rival))
    is_nearest = build.statement(Op.FORALL, is_nearer, binder=build.member_of(rival, collection))
    return build.statement(Op.EXISTS, is_nearest, binder=build.member_of(nearest, collection))


def _closed(at: Interpreter, term: Expr, env: Environment) -> Logical:
    return at.members(at.value(term.args[0], env)) is not None or at.value(_holds_its_limits(term.args[0]), env)


def _projection(at: Interpreter, term: Expr, env: Environment) -> Value:
    if at.depth:
        raise Undecided("a projection stands under a derivative")
    point, collection = at.arguments(term, env)
    at.require(at.value(_is_convex(term.args[1]), env), term, "a convex set")
    if at.contains(point, collection) is True:
        return point
    members = at.members(collection)  # being convex, it has at most one
    nearest = at.witness(_has_a_nearest_point(term), env) if members is None else members
    at.require(bool(nearest), term, "a set with a nearest point")
    return nearest[0] if nearest else point


MODELS = {
    "closed": Model(value=_closed, is_plainly_defined=always, smoothness=jumps),
    "project": Model(value=_projection, is_plainly_defined=never, smoothness=jumps),
}
