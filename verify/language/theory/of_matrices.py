"""Operators on vectors and matrices."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from verify.documents.source import Span
from verify.kernel.arithmetic import ZERO
from verify.kernel.binders import built, over
from verify.kernel.formulas import FALSE, TRUE
from verify.kernel.signature import OF_MATRICES, OfMatrix, declare
from verify.kernel.terms import Sort, Term
from verify.language.lowering.terms import Env, Lowering, indices
from verify.language.terms.context import Context
from verify.language.terms.operators import square
from verify.language.terms.shapes import as_matrix
from verify.language.tree.built_ins import Layout, Operator
from verify.language.tree.expressions import Expr, Type

Shaped = tuple[Sequence[Expr], Type]


def on_arrays(form: str, typeset: tuple[Layout, str], *latex: str, **meaning: Any) -> Operator:
    name = meaning.pop("name", form.partition("(")[0])
    return Operator(name=name, form=form, typeset=typeset, latex=latex, sympy="", **meaning)


def of_square(word: str, gives: Type | None) -> Callable[..., Shaped]:
    """The shape of an operator on one square matrix. With no `gives`, its value is such a matrix too."""

    def shape(args: Sequence[Expr], span: Span, context: Context) -> Shaped:
        matrix = as_matrix(args[0], context)
        type_ = square(matrix, f"`{word}`", context)
        return [matrix], gives or type_

    return shape


def array_of(lowering: Lowering, matrix: Expr, env: Env, is_square: bool = True) -> Term:
    """The two sizes of a square matrix may be equal only by an assumption, so the first serves for both."""
    rows, columns = lowering.axes(matrix.type, env)
    axes = [rows, rows._replace(variable=columns.variable) if is_square else columns]
    return over("array", axes, lowering.at(matrix, env, indices(axes)))


def everywhere(*arguments: Term) -> Term:
    return TRUE


def nowhere(*arguments: Term) -> Term:
    return FALSE


def new_atom(
    name: str,
    *,
    gives: Sort,
    integers: int,
    continuous: Callable[..., Term],
    differentiable: Callable[..., Term] = nowhere,
    slope: Callable[..., Term] = lambda *_: ZERO,
    is_square: bool = True,
) -> Callable[..., Term]:
    """Tells the kernel of a function of a matrix, known only by these and by its laws. Returns an operator's `lower`.

    The integers are the operator's further arguments, and then the place of an entry.
    """
    meaning = OfMatrix(
        is_square=is_square,
        integers=integers,
        gives=gives,
        slope=slope,
        continuous=continuous,
        differentiable=differentiable,
    )
    declare(OF_MATRICES, name, meaning)

    def lower(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
        further = [lowering.at(each, env) for each in term.args[1:]]
        return built(name, [array_of(lowering, term.args[0], env, is_square), *further, *given])

    return lower
