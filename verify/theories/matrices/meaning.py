"""Inner products, lengths, traces, the parts of a matrix, and its inverse and powers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from verify.documents.source import SourceError, Span
from verify.kernel import calculus
from verify.kernel.arithmetic import ONE, multiply, square_root, subtract
from verify.kernel.binders import for_each, over, total
from verify.kernel.formulas import equal, indicator
from verify.kernel.terms import Term
from verify.language.lowering.terms import Env, Lowering, indices
from verify.language.terms.context import Context
from verify.language.terms.operators import dot, square
from verify.language.terms.shapes import advice, as_matrix, fitted, holds_numbers, is_vector, said, unified, widened
from verify.language.theory.declaring import any_sign, no_need, not_negative
from verify.language.theory.of_matrices import Shaped, array_of, new_atom, nowhere, of_square, on_arrays
from verify.language.tree.built_ins import Operator, built_in
from verify.language.tree.expressions import INTEGER, REAL, TRUTH, Expr, Matrix, Number, Op, Row, Type
from verify.language.tree.nodes import from_one, integer_range, literal, proposition
from verify.language.tree.walk import sizes_in


def _of_lengths(word: str, args: Sequence[Expr], span: Span, context: Context) -> Shaped:
    args, type_ = unified([as_matrix(each, context) for each in args], [span], "the two points of `dist` need", context)
    if not (holds_numbers(type_) or isinstance(type_, Row | Matrix)):
        fix = ": write `abs(…)` for a number" if isinstance(type_, Number) else advice(type_, REAL)
        raise SourceError(span, f"`{word}` takes vectors or matrices, but {said(args[0])}{fix}")
    return args, REAL


def _of_size(type_: Callable[[Expr], Type], args: Sequence[Expr], span: Span, context: Context) -> Shaped:
    return (), type_(fitted(args[0], INTEGER, context, "a size"))


def _measure(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    axes = lowering.axes(term.args[0].type, env)
    entries = [lowering.at(each, env, indices(axes)) for each in term.args]
    entries = [subtract(*entries)] if term.is_("dist") else entries
    lowering.written_vectors |= {over("array", axes, entry): None for entry in entries}
    if not term.is_("dot") and len(axes) == 1:
        return over("norm", axes, entries[0])
    product = total(axes, multiply(entries[0], entries[-1]))
    return product if term.is_("dot") else square_root(product)


def _trace(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    rows, _ = lowering.axes(term.args[0].type, env)
    return total([rows], lowering.at(term.args[0], env, [rows.variable] * 2))


def _inversion(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    matrix = array_of(lowering, term.args[0], env)
    return calculus.inverse_entry(matrix, *given) if term.is_("inv") else calculus.invertible(matrix)


def _of_diagonal(args: Sequence[Expr], span: Span, context: Context) -> Shaped:
    taken = as_matrix(args[0], context)
    if is_vector(taken.type, context):
        return [taken], Matrix(taken.type.high, taken.type.high)
    if not isinstance(taken.type, Matrix):
        raise SourceError(span, f"`diag` takes a vector or a square matrix, but {said(taken)}: write `diag([a, b])`")
    return [taken], from_one(square(taken, "`diag`", context).rows, REAL)


def _diagonal(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    if isinstance(term.type, Matrix):
        return multiply(indicator(equal(*given)), lowering.at(term.args[0], env, given[:1]))
    return lowering.at(term.args[0], env, [*given, *given])


def _line(word: str, axis: int) -> Operator:
    """A row, or a column."""

    def shape(args: Sequence[Expr], span: Span, context: Context) -> Shaped:
        matrix = as_matrix(args[0], context)
        if not isinstance(matrix.type, Matrix):
            raise SourceError(span, f"`{word}` takes a matrix, but {said(matrix)}: write `x[i]` for a member")
        length = list(sizes_in(matrix.type))[1 - axis]
        return [matrix, fitted(args[1], INTEGER, context, "an index")], from_one(length, REAL)

    def lower(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
        place = [*given]
        place.insert(axis, lowering.at(term.args[1], env))
        return lowering.at(term.args[0], env, place)

    def needs(term: Expr) -> Expr:
        lines = integer_range(literal(1, term.span), list(sizes_in(term.args[0].type))[axis], term.span)
        return proposition(Op.MEMBER, term.span, term.args[1], lines)

    return on_arrays(f"{word}(A, k)", ("slice", ""), shape=shape, lower=lower, needs=needs, sign=any_sign)


def _of_entries(args: Sequence[Expr], span: Span, context: Context) -> Shaped:
    args, type_ = unified([as_matrix(each, context) for each in args], [span], "the two sides of `⊙` need", context)
    if not (holds_numbers(type_) or isinstance(type_, Row | Matrix)):
        raise SourceError(span, f"`⊙` takes vectors or matrices, but {said(args[0])}: write `*` for a product")
    return args, widened(type_)


def _symmetric(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    axes = lowering.axes(term.args[0].type, env)
    return for_each(axes, equal(*[lowering.at(term.args[0], env, indices(axes)[::way]) for way in (1, -1)]))


def _of_power(args: Sequence[Expr], span: Span, context: Context) -> Shaped:
    [matrix], type_ = of_square("^", None)(args, span, context)
    return [matrix, fitted(args[1], INTEGER, context, "the exponent of a matrix")], type_


OPERATORS = [
    on_arrays(
        "dot(u, v)",
        ("fenced", "⟨⟩"),
        shape=lambda args, span, context: (dot(args[0], args[1], span, context).args, REAL),
        lower=_measure,
        needs=no_need,
        sign=lambda term, _: 0 if term.args[0] == term.args[1] else -1,
    ),
    on_arrays(
        "norm(v)",
        ("fenced", "‖‖"),
        shape=partial(_of_lengths, "norm"),
        lower=_measure,
        needs=no_need,
        sign=not_negative,
    ),
    on_arrays(
        "dist(u, v)",
        ("word", "dist"),
        "dist",
        shape=partial(_of_lengths, "dist"),
        lower=_measure,
        needs=no_need,
        sign=not_negative,
    ),
    on_arrays(
        "ones(n)",
        ("alone", "𝟏"),
        shape=partial(_of_size, lambda size: from_one(size, REAL)),
        lower=lambda *_: ONE,
        needs=no_need,
        sign=any_sign,
    ),
    on_arrays(
        "eye(n)",
        ("alone", "𝐈"),
        shape=partial(_of_size, lambda size: Matrix(size, size)),
        lower=lambda _, __, ___, given: indicator(equal(*given)),
        needs=no_need,
        sign=any_sign,
    ),
    on_arrays(
        "trace(A)",
        ("word", "tr"),
        "tr",
        "Tr",
        "trace",
        shape=of_square("trace", REAL),
        lower=_trace,
        needs=no_need,
        sign=any_sign,
    ),
    on_arrays(
        "inv(A)",
        ("raised", "−1"),
        shape=of_square("inv", None),
        lower=_inversion,
        needs=lambda term: proposition(built_in("invertible"), term.span, *term.args),
        sign=any_sign,
    ),
    on_arrays(
        "invertible(A)",
        ("word", "invertible"),
        shape=of_square("invertible", TRUTH),
        lower=_inversion,
        needs=no_need,
        sign=any_sign,
    ),
    on_arrays(
        "diag(v)", ("word", "diag"), "diag", "Diag", shape=_of_diagonal, lower=_diagonal, needs=no_need, sign=any_sign
    ),
    _line("row", 0),
    _line("col", 1),
    on_arrays(
        "hadamard(u, v)",
        ("between", "⊙"),
        shape=_of_entries,
        lower=lambda lowering, term, env, given: multiply(*[lowering.at(each, env, given) for each in term.args]),
        needs=no_need,
        sign=any_sign,
    ),
    on_arrays(
        "symmetric(A)",
        ("word", "symmetric"),
        shape=of_square("symmetric", TRUTH),
        lower=_symmetric,
        needs=no_need,
        sign=any_sign,
    ),
    on_arrays(
        "matrix_power(A, k)",
        ("raised", ""),
        shape=_of_power,
        lower=new_atom("matrix_power", gives="real", integers=3, continuous=nowhere),
        needs=lambda term: proposition(Op.NOT_LESS, term.span, term.args[1], literal(0, term.span)),
        sign=any_sign,
    ),
]
