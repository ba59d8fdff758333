"""The shapes of arithmetic, indexing and relations."""

from __future__ import annotations

from collections.abc import Sequence

from verify.documents.limits import MAX_NESTING
from verify.documents.source import SourceError, Span, between
from verify.language.syntax.tokens import Token
from verify.language.terms.context import Context
from verify.language.terms.shapes import (
    Value,
    adapted,
    advice,
    as_matrix,
    fitted,
    holds_numbers,
    is_vector,
    said,
    same_shape,
    unified,
    widened,
)
from verify.language.tree.applications import arguments_and_value
from verify.language.tree.built_ins import built_in
from verify.language.tree.endless import is_endless
from verify.language.tree.expressions import (
    INTEGER,
    REAL,
    Binder,
    Density,
    Expr,
    Function,
    Indexed,
    Matrix,
    Number,
    Op,
    Row,
    SetOf,
    Symbol,
    Truth,
    Type,
)
from verify.language.tree.nodes import RELATIONS, from_one, literal, proposition
from verify.language.tree.printing import brief
from verify.language.tree.signs import natural_literal
from verify.language.tree.sizes import equal_sizes
from verify.language.tree.substitute import is_integral, mention

_LONGEST_RUN = 64  # a longer product of numbers is grouped, so that its tree stays shallow


def value(expr: Expr, place: str) -> Expr:
    if not isinstance(expr.type, Value):
        raise SourceError(
            expr.span, f"{place} takes numbers, vectors or matrices, but {said(expr)}{advice(expr.type, REAL)}"
        )
    return expr


def finite_value(expr: Expr, place: str) -> Expr:
    if is_endless(expr.type):
        raise SourceError(expr.span, f"{place} takes no sequence, but {said(expr)}: write `x[k]` for a member")
    return value(expr, place)


def square(expr: Expr, place: str, context: Context) -> Matrix:
    type_ = expr.type
    if isinstance(type_, Matrix) and equal_sizes(type_.rows, type_.columns, context.known()):
        return type_
    raise SourceError(expr.span, f"{place} takes a square matrix, but {said(expr)}: declare it `in Real^(n, n)`")


def negated(operand: Expr, span: Span) -> Expr:
    return Expr(Op.NEGATE, (value(operand, "`-`"),), operand.type, span)


def added(terms: Sequence[Expr], signs: Sequence[Token], span: Span, context: Context) -> Expr:
    values = [value(term, "a sum") for term in terms]
    (first, *rest), type_ = unified(values, [sign.span for sign in signs], "the terms of a sum need", context)
    signed = [
        negated(term, between(sign.span, term.span)) if sign.text == "-" else term
        for sign, term in zip(signs, rest, strict=True)
    ]
    return Expr(Op.ADD, (first, *signed), type_, span)


def multiplied(factors: Sequence[Expr], signs: Sequence[Token], context: Context) -> Expr:
    numbers = next((at for at, factor in enumerate(factors) if not isinstance(factor.type, Number)), len(factors))
    if numbers > _LONGEST_RUN:
        groups = [factors[at : min(at + _LONGEST_RUN, numbers)] for at in range(0, numbers, _LONGEST_RUN)]
        products = [multiplied(groups[0], signs[: _LONGEST_RUN - 1], context)]
        for start, group in zip(range(_LONGEST_RUN - 1, numbers, _LONGEST_RUN), groups[1:], strict=False):
            # The group's own first sign applies to 1, so that `/ a * b` keeps its meaning.
            own_signs = signs[start : start + len(group)]
            products.append(_folded([literal(1, group[0].span), *group], own_signs, context))
        times = [signs[0]._replace(text="*")] * (len(products) - 1)
        return multiplied([*products, *factors[numbers:]], [*times, *signs[numbers - 1 :]], context)
    if len(factors) > MAX_NESTING:
        raise SourceError(
            signs[MAX_NESTING - 1].span,
            f"a product with vectors or matrices has at most {MAX_NESTING} factors: name its parts with `let`",
        )
    return _folded(factors, signs, context)


def _folded(factors: Sequence[Expr], signs: Sequence[Token], context: Context) -> Expr:
    result = value(factors[0], "a product")
    for sign, factor in zip(signs, factors[1:], strict=True):
        result = _times(result, sign, value(factor, "a product"), context)
    return result


def _by_operator(name: str, args: Sequence[Expr], span: Span, context: Context) -> Expr:
    taken, type_ = built_in(name).shape(args, span, context)
    return Expr(built_in(name), tuple(taken), type_, span)


def _times(left: Expr, sign: Token, right: Expr, context: Context) -> Expr:
    span = between(left.span, right.span)
    if sign.text == "⊙":
        return _by_operator("hadamard", [left, right], span, context)
    if sign.text == "/":
        if not isinstance(right.type, Number):
            fix = "multiply by `inv(A)`" if isinstance(right.type, Matrix) else "divide by its norm, or by an entry"
            raise SourceError(sign.span, f"only a number can divide, but {said(right)}: {fix}")
        return Expr(Op.DIVIDE, (left, right), widened(left.type), span)
    if isinstance(left.type, Number) or isinstance(right.type, Number):
        type_ = right.type if isinstance(left.type, Number) else left.type
        whole = is_integral(left.type) and is_integral(right.type)
        return Expr(Op.MULTIPLY, (left, right), type_ if whole else widened(type_), span)
    if sign.text == "·" and holds_numbers(left.type) and holds_numbers(right.type):
        return dot(left, right, span, context, sign.span)
    left, right = as_matrix(left, context), as_matrix(right, context)
    return Expr(Op.PRODUCT, (left, right), _product_type(left, right, sign.span, context), span)


def _product_type(left: Expr, right: Expr, sign: Span, context: Context) -> Type:
    a, b = left.type, right.type
    fix = "a `^T` may be missing, or the factors may be in the wrong order"
    if isinstance(a, Matrix | Row):
        columns = a.columns if isinstance(a, Matrix) else a.size
        if isinstance(b, Matrix) and equal_sizes(columns, b.rows, context.known()):
            return Matrix(a.rows, b.columns) if isinstance(a, Matrix) else Row(b.columns)
        if is_vector(b, context) and equal_sizes(columns, b.high, context.known()):
            return from_one(a.rows, REAL) if isinstance(a, Matrix) else REAL
    elif is_vector(a, context) and isinstance(b, Row):
        return Matrix(a.high, b.size)
    elif holds_numbers(a) and holds_numbers(b):
        fix = "write `dot(u, v)` for the inner product, or `u*v^T` for the outer one"
    if any(isinstance(type_, Indexed) and not holds_numbers(type_) for type_ in (a, b)):
        fix = "a family of vectors is not a matrix, so write `x[i]`, or declare `X in Real^(m, n)`"
    raise SourceError(sign, f"these cannot be multiplied: {said(left)} and {said(right)}: {fix}")


def dot(left: Expr, right: Expr, span: Span, context: Context, sign: Span | None = None) -> Expr:
    sides = [as_matrix(left, context), as_matrix(right, context)]
    args, type_ = unified(sides, [sign or span], "the two sides of an inner product need", context)
    if not (holds_numbers(type_) or isinstance(type_, Matrix)):
        fix = {Number: "write `a*b`", Row: "leave out the `^T`"}.get(
            type(type_), "a member of a family is written `x[i]`"
        )
        raise SourceError(span, f"an inner product takes two vectors or two matrices, but {said(left)}: {fix}")
    return Expr(built_in("dot"), args, REAL, span)


def transposed(operand: Expr, span: Span, context: Context) -> Expr:
    operand = as_matrix(operand, context)
    type_ = operand.type
    if isinstance(type_, Matrix):
        return Expr(Op.TRANSPOSE, (operand,), Matrix(type_.columns, type_.rows), span)
    if isinstance(type_, Row):
        return Expr(Op.TRANSPOSE, (operand,), from_one(type_.size, REAL), span)
    if is_vector(type_, context):
        return Expr(Op.TRANSPOSE, (operand,), Row(type_.high), span)
    raise SourceError(
        span, f"`^T` takes a vector or a matrix, but {said(operand)}: write `x[i]^T`, or declare it `in Real^n`"
    )


def raised(base: Expr, exponent: Expr, span: Span, context: Context) -> Expr:
    natural = exponent.number is not None and exponent.type == INTEGER
    if isinstance(base.type, Number):
        fitted(exponent, REAL, context, "an exponent")
        return Expr(Op.POWER, (base, exponent), base.type if natural else REAL, span)
    base = as_matrix(base, context)
    if not isinstance(base.type, Matrix):
        fix = (
            f"write `norm({brief(base)})^2` for its squared length" if holds_numbers(base.type) else "index or apply it"
        )
        raise SourceError(span, f"only a number or a square matrix has powers, but {said(base)}: {fix}")
    type_ = square(base, "a power", context)
    if exponent.op is Op.NEGATE and (times := natural_literal(exponent.args[0])):
        inverse = Expr(built_in("inv"), (base,), type_, span)
        return inverse if times == 1 else Expr(Op.POWER, (inverse, exponent.args[0]), type_, span)
    if natural:
        return Expr(Op.POWER, (base, exponent), type_, span)
    if exponent.type != INTEGER:
        raise SourceError(
            exponent.span, "a matrix takes a whole power: write `A^k`, `inv(A)`, or `sqrtm(A)` for its root"
        )
    return _by_operator("matrix_power", [base, exponent], span, context)


def indexed(base: Expr, indices: Sequence[Expr], span: Span, context: Context) -> Expr:
    indices = [fitted(index, INTEGER, context, "an index") for index in indices]
    base = as_matrix(base, context) if len(indices) == 2 else base
    if isinstance(base.type, Matrix) and len(indices) == 1:
        base = adapted(base, from_one(base.type.rows, from_one(base.type.columns, REAL)), context)
    match base.type, len(indices):
        case Function(), 1:
            check_has_members(base)
            return _member(base, indices[0], span, context)
        case Indexed(element=element), 1:
            return Expr(Op.INDEX, (base, *indices), element, span)
        case (Row(), 1) | (Matrix(), 2):
            return Expr(Op.INDEX, (base, *indices), REAL, span)
        case Matrix(), _:
            fix = "write `A[i, j]`, or `[A[i, j] for j in 1..n]` for a row"
        case Indexed() | Row(), _:
            fix = "write `x[i]`, or `x[i][j]` for an entry of a member"
        case _:
            fix = "only vectors, families and matrices have entries"
    count = "one index" if len(indices) == 1 else f"{len(indices)} indices"
    raise SourceError(span, f"{said(base)}, which does not take {count}: {fix}")


def check_has_members(function: Expr) -> None:
    if not isinstance(arguments_and_value(function.type)[1], Indexed):
        fix = "declare a family, as in `f[1..k] : Real^n -> Real`"
        raise SourceError(function.span, f"{said(function)}, which does not take one index: {fix}")


def _member(values: Expr, index: Expr, span: Span, context: Context) -> Expr:
    """`f[t]` is `fun x: f(x)[t]`."""
    if not isinstance(values.type, Function):
        return indexed(values, [index], span, context)
    point = Symbol("x", values.type.argument, span)
    body = _member(Expr(Op.APPLY, (values, mention(point, span)), values.type.result, span), index, span, context)
    return Expr(Op.FUN, (body,), Function(point.type, body.type), span, binder=Binder(point))


def related(left: Expr, sign: Token, right: Expr, context: Context) -> Expr:
    span = between(left.span, right.span)
    if sign.text == "~":
        raise SourceError(right.span, f"`~` needs a distribution on its right, but {said(right)}: write `Normal(0, 1)`")
    if sign.text in ("in", "subset"):
        return _within(left, sign, right, context)
    args, type_ = unified([left, right], [sign.span], f"the two sides of `{sign.text}` need", context)
    if isinstance(type_, Truth):
        raise SourceError(sign.span, f"`{sign.text}` does not compare statements: write `iff` or `implies`")
    if isinstance(type_, Density):
        raise SourceError(span, "densities are compared by their values: write `forall x in Real^n: p(x) = q(x)`")
    if sign.text not in ("=", "!=") and not isinstance(type_, Number):
        shown = args[1] if args[0].op is Op.ZERO else args[0]
        raise SourceError(
            sign.span,
            f"`{sign.text}` compares numbers, but {said(shown)}: compare entries, as in `forall j in 1..n: v[j] >= 0`",
        )
    return proposition(RELATIONS[sign.text], span, *args)


def _within(left: Expr, sign: Token, right: Expr, context: Context) -> Expr:
    span = between(left.span, right.span)
    if right.op is Op.LISTED and sign.text == "in":
        right = adapted(right, SetOf(left.type), context)
    if not isinstance(right.type, SetOf):
        raise SourceError(right.span, f"`{sign.text}` needs a set on its right, but {said(right)}: write `{{…}}`")
    wanted = right.type.element if sign.text == "in" else right.type
    left = adapted(left, wanted, context)
    if not same_shape(left.type, wanted, context):
        swap = isinstance(left.type, SetOf) == (sign.text == "in")
        fix = ": `in` is for a member, `subset` for a set" if swap else advice(left.type, wanted)
        raise SourceError(sign.span, f"the shapes do not fit `{sign.text}`: {said(left)} and {said(right)}{fix}")
    return proposition(Op.MEMBER if sign.text == "in" else Op.SUBSET, span, left, right)
