"""That a function is continuous, or differentiable, everywhere. `grad` binds its variable, so it is syntax."""

from __future__ import annotations

from collections.abc import Sequence
from typing import cast

from verify.documents.source import SourceError, Span
from verify.kernel import calculus
from verify.kernel.binders import for_each, function
from verify.kernel.terms import Term
from verify.language.lowering.terms import Env, Lowering, indices, sort_of
from verify.language.terms.context import Context
from verify.language.terms.shapes import said
from verify.language.theory.declaring import any_sign, no_need
from verify.language.tree.built_ins import Operator
from verify.language.tree.expressions import TRUTH, Expr, Function, Type
from verify.language.tree.substitute import is_integral


def _regularity(word: str) -> Operator:
    def shape(args: Sequence[Expr], span: Span, context: Context) -> tuple[Sequence[Expr], Type]:
        type_ = args[0].type
        if not isinstance(type_, Function) or is_integral(type_.argument) or isinstance(type_.result, Function):
            problem = f"`{word}` takes a function of one real variable, but {said(args[0])}"
            raise SourceError(args[0].span, f"{problem}: write `fun x in Real: e`")
        return args, TRUTH

    def lower(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
        kind = cast(Function, term.args[0].type)
        point, outputs = lowering.fresh(sort_of(kind.argument)), lowering.axes(kind.result, env)
        component = function([point], lowering.at(term.args[0], env, [point, *indices(outputs)]))
        return for_each(outputs, calculus.regular(word, component, calculus.shape(lowering.axes(kind.argument, env))))

    return Operator(
        name=word,
        form=f"{word}(f)",
        shape=shape,
        lower=lower,
        needs=no_need,
        sign=any_sign,
        latex=(),
        typeset=("word", word),
        sympy="",
    )


OPERATORS = [_regularity("continuous"), _regularity("differentiable")]
