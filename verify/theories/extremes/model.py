"""The least and the greatest member over a range."""

from __future__ import annotations

from functools import partial

from verify.language.tree.expressions import Expr
from verify.language.tree.walk import binder_of
from verify.refute.evaluation.models import Model, corners, never
from verify.refute.evaluation.terms import Terms
from verify.refute.evaluation.values import Environment
from verify.refute.numbers.quantity import Scalar


def _extreme(way: int, at: Terms, term: Expr, env: Environment) -> Scalar:
    members = _members(at, term, env)
    at.require(bool(members), term, "at least one member")
    return at.extreme(way, members)


def _members(at: Terms, term: Expr, env: Environment) -> list[Scalar]:
    body = term.args[0]

    def members(inner: Environment) -> list[Scalar]:
        if len(term.args) > 1 and not at.value(term.args[1], inner):
            return []
        return _members(at, body, inner) if body.continued and body.op is term.op else [at.value(body, inner)]

    return [each for index in at.indices(term, env) for each in at.under(binder_of(term).symbol, index, env, members)]


MODELS = {
    name: Model(value=partial(_extreme, way), is_plainly_defined=never, smoothness=corners)
    for name, way in (("min_over", -1), ("max_over", 1))
}
