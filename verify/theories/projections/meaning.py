"""A set of vectors is closed exactly if, unless it is empty, it has a nearest point to each vector."""

from __future__ import annotations

from collections.abc import Sequence

from verify.documents.source import SourceError, Span
from verify.kernel.binders import built, over
from verify.kernel.terms import Term
from verify.language.lowering.terms import Env, Lowering
from verify.language.terms.context import Context
from verify.language.terms.shapes import fitted, said
from verify.language.theory.declaring import any_sign, defined_by, new_entries, no_need
from verify.language.tree.built_ins import Operator
from verify.language.tree.expressions import REAL, TRUTH, Expr, Indexed, SetOf, Type
from verify.language.tree.nodes import is_plain_vector

_NEAREST = "exists p in S: forall z in S: norm(v - p)^2 <= norm(v - z)^2"
_CONVEX = "forall a, b in S, t in Real: 0 <= t <= 1 implies t*a + (1 - t)*b in S"
_VECTOR = (("int",), "real")

new_entries("project", (_VECTOR, ((_VECTOR,), "bool"), "int"))


def _space_of(collection: Expr) -> Indexed:
    element = collection.type.element if isinstance(collection.type, SetOf) else None
    if not (isinstance(element, Indexed) and is_plain_vector(element) and element.element == REAL):
        raise SourceError(
            collection.span, f"a set of vectors is needed, but {said(collection)}: declare `subset Real^n`"
        )
    return element


def _of_a_set(args: Sequence[Expr], span: Span, context: Context) -> tuple[Sequence[Expr], Type]:
    _space_of(args[0])
    return args, TRUTH


def _of_a_point(args: Sequence[Expr], span: Span, context: Context) -> tuple[Sequence[Expr], Type]:
    space = _space_of(args[1])
    return [fitted(args[0], space, context, "what is projected"), args[1]], space


def _closed(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    said = f"(exists y in S: true) implies forall v in Real^n: {_NEAREST}"
    return lowering.at(defined_by("S subset Real^n", said, [_space_of(term.args[0]).high, *term.args]), env)


def _projection(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    [axis] = lowering.axes(term.type, env)
    point = over("array", [axis], lowering.at(term.args[0], env, [axis.variable]))
    return built("project", [point, lowering.value(term.args[1], env), *given])


def _has_one_nearest_point(term: Expr) -> Expr:
    said = f"({_CONVEX}) and {_NEAREST}"
    return defined_by("v in Real^n, S subset Real^n", said, [_space_of(term.args[1]).high, *term.args])


OPERATORS = [
    Operator(
        name=name,
        form=form,
        latex=(),
        typeset=("word", shown),
        sympy="",
        shape=shape,
        lower=lower,
        needs=needs,
        sign=any_sign,
    )
    for name, form, shown, shape, lower, needs in (
        ("closed", "closed(S)", "closed", _of_a_set, _closed, no_need),
        ("project", "project(v, S)", "proj", _of_a_point, _projection, _has_one_nearest_point),
    )
]
