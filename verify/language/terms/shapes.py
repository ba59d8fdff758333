"""Whether types agree, and the few terms that take their shape from where they stand."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeGuard

from verify.documents.source import SourceError, Span
from verify.language.terms.context import Context
from verify.language.tree.densities import outline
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
from verify.language.tree.nodes import from_one, integer_range, literal, proposition
from verify.language.tree.printing import brief, show_type
from verify.language.tree.sizes import equal_sizes
from verify.language.tree.substitute import is_integral, mention
from verify.language.tree.walk import sizes_in

Array = Indexed | Row | Matrix
_LINEAR = (Op.ADD, Op.NEGATE, Op.MULTIPLY, Op.DIVIDE)
Value = Number | Array


def holds_numbers(type_: Type) -> TypeGuard[Indexed]:
    return isinstance(type_, Indexed) and isinstance(type_.element, Number) and not is_endless(type_)


def is_vector(type_: Type, context: Context) -> TypeGuard[Indexed]:
    return holds_numbers(type_) and equal_sizes(type_.low, literal(1, type_.low.span), context.known())


def widened(type_: Type) -> Type:
    """The type with real numbers in place of integers."""
    if isinstance(type_, Indexed | SetOf):
        return replace(type_, element=widened(type_.element)) if is_integral(type_) else type_
    return REAL if isinstance(type_, Number) else type_


def size_pairs(left: Type, right: Type) -> list[tuple[Expr, Expr]] | None:
    """The sizes that must be equal for two types to have one shape. None if they are of different kinds."""
    match left, right:
        case (Number(), Number()) | (Truth(), Truth()):
            return []
        case Indexed() as a, Indexed() as b if is_endless(a) == is_endless(b):
            inner, last = size_pairs(a.element, b.element), [] if is_endless(a) else [(a.high, b.high)]
            return None if inner is None else [(a.low, b.low), *last, *inner]
        case Row(size), Row(other):
            return [(size, other)]
        case Matrix() as m, Matrix() as n:
            return [(m.rows, n.rows), (m.columns, n.columns)]
        case SetOf(element), SetOf(other_element):
            return size_pairs(element, other_element)
        case Function() as f, Function() as g if is_integral(f.argument) == is_integral(g.argument):
            arguments, results = size_pairs(f.argument, g.argument), size_pairs(f.result, g.result)
            return None if arguments is None or results is None else arguments + results
        case Density() as p, Density() as q if outline(p) == outline(q):
            return list(zip(sizes_in(p), sizes_in(q), strict=True))
    return None


def same_shape(left: Type, right: Type, context: Context) -> bool:
    if left is right:
        return True
    pairs = size_pairs(left, right)
    return pairs is not None and all(equal_sizes(a, b, context.known()) for a, b in pairs)


def _written(expr: Expr) -> Expr:
    return expr.symbol.value if expr.symbol and expr.symbol.value else expr


def _is_by_rows(expr: Expr) -> bool:
    """Whether it is `[[e for j in 1..n] for i in 1..m]`, a name for that, or a linear combination of such terms."""
    if not isinstance(expr.type, Indexed):
        return False
    if expr.op in _LINEAR:
        return all(isinstance(part.type, Number) or _is_by_rows(part) for part in expr.args)
    rows = _written(expr)
    while rows.definition:
        rows = rows.definition.body
    return rows.op is Op.BUILD and rows.args[0].op in (Op.BUILD, Op.LIST)


def as_matrix(expr: Expr, context: Context) -> Expr:
    """A family that is written by rows is a matrix where one is expected."""
    written = expr if expr.symbol and expr.symbol.name in context.moved else _written(expr)
    type_ = written.type
    if not (isinstance(type_, Indexed) and type_.low.number == 1 and is_vector(type_.element, context)):
        return expr
    if not _is_by_rows(written) or written.symbol:
        return expr
    args = tuple(as_matrix(part, context) for part in written.args) if written.op in _LINEAR else written.args
    if written.op in _LINEAR and any(isinstance(part.type, Indexed) for part in args):
        return expr
    return replace(written, args=args, type=Matrix(type_.high, type_.element.high), span=expr.span)


def adapted(expr: Expr, wanted: Type, context: Context) -> Expr:
    """`0` as a zero array, a list as a family, or rows as a matrix, where that is wanted. Any other term stays."""
    if expr.number == 0 and isinstance(wanted, Array):
        return Expr(Op.ZERO, (), wanted, expr.span)
    if isinstance(wanted, Matrix) and (matrix := as_matrix(expr, context)) is not expr:
        return matrix
    if expr.op is Op.LIST and isinstance(wanted, Indexed):
        return _as_family(expr, wanted, context)
    if expr.op is Op.FUN and isinstance(expr.type, Function) and isinstance(wanted, Function):
        body = adapted(expr.args[0], wanted.result, context) if expr.args[0].op in (Op.LIST, Op.FUN) else expr.args[0]
        if body is not expr.args[0]:
            return replace(expr, args=(body,), type=replace(expr.type, result=widened(body.type)))
    if expr.op is Op.IF and type(expr.type) is not type(wanted):
        condition, *branches = expr.args
        first, second = (adapted(branch, wanted, context) for branch in branches)
        if type(first.type) is type(second.type) is type(wanted):
            return replace(expr, args=(condition, first, second), type=widened(first.type))
    if expr.op is Op.LISTED and isinstance(wanted, SetOf) and size_pairs(expr.type, wanted) is None:
        members = tuple(adapted(member, wanted.element, context) for member in expr.args)
        if all(type(member.type) is type(wanted.element) for member in members):
            return replace(expr, args=members, type=SetOf(widened(members[0].type)))
    value = expr.symbol.value if expr.symbol and expr.symbol.name not in context.moved else None
    if value and value.op is Op.LIST and isinstance(value.type, Matrix) and isinstance(wanted, Indexed):
        return replace(_as_family(value, wanted, context), span=expr.span)
    return expr


def _as_family(listed: Expr, wanted: Indexed, context: Context) -> Expr:
    span, count = listed.span, literal(len(listed.args), listed.span)
    if isinstance(listed.type, Matrix) and not isinstance(wanted.element, Indexed):
        return listed
    element = listed.type.element if isinstance(listed.type, Indexed) else widened(listed.args[0].type)
    if isinstance(listed.type, Matrix) and is_integral(wanted) and all(is_integral(row.type) for row in listed.args):
        element = listed.args[0].type
    family = replace(listed, type=from_one(count, element))
    start = wanted.low.number
    if start is None or start == 1:
        return family
    # A LIST counts from 1, so a family that starts elsewhere reads it at a shifted index.
    indices = integer_range(wanted.low, literal(start + len(listed.args) - 1, span), span)
    index = mention(symbol := Symbol("j", INTEGER, span), span)
    shifted = Expr(Op.ADD, (index, literal(1 - start, span)), INTEGER, span)
    binder = Binder(symbol, indices, premise=proposition(Op.MEMBER, span, index, indices))
    member = Expr(Op.INDEX, (family, shifted), element, span)
    return Expr(Op.BUILD, (member,), Indexed(wanted.low, indices.args[1], element), span, binder=binder)


def fitted(expr: Expr, wanted: Type, context: Context, place: str, whole: bool = True) -> Expr:
    """The term as a value of the wanted type. With `whole` off, a real number may stand for an integer."""
    expr = adapted(expr, wanted, context)
    if not same_shape(expr.type, wanted, context):
        fix = advice(expr.type, wanted)
        is_an_argument = " of `" in place
        if is_an_argument and isinstance(wanted, Number) and holds_numbers(expr.type):
            fix = f": to act on each entry, a function must be declared for one number. Else {fix[2:]}"
        raise SourceError(expr.span, f"{place} must be {describe(wanted)}, but {said(expr)}{fix}")
    if whole and is_integral(wanted) and not is_integral(expr.type):
        raise SourceError(
            expr.span,
            f"{place} must be {describe(wanted)}, but {said(expr)}: "
            "build it with + - * from names declared `in Nat`, `in Int` or in a range",
        )
    return expr


def unified(exprs: Sequence[Expr], signs: Sequence[Span], what: str, context: Context) -> tuple[tuple[Expr, ...], Type]:
    """The terms in one shape, and their common type. `signs` has the place between each term and the next."""
    model = min(exprs, key=_pliancy)
    result = tuple(expr if expr is model else adapted(expr, model.type, context) for expr in exprs)
    agreed: set[tuple[int, int]] = set()  # a long sum repeats its types, and a comparison may ask the solver
    for left, right, sign in zip(result, result[1:], signs, strict=False):
        pair = (id(left.type), id(right.type))
        if pair not in agreed and not same_shape(left.type, right.type, context):
            raise SourceError(
                sign, f"{what} one shape, but {said(left)} and {said(right)}{advice(left.type, right.type)}"
            )
        agreed.add(pair)
    whole = all(is_integral(expr.type) for expr in result)
    return result, model.type if whole else widened(model.type)


def _pliancy(expr: Expr) -> int:
    """How readily a term takes its shape from its neighbours."""
    value = _written(expr)
    if value.op is Op.LIST:
        return 2 if isinstance(value.type, Matrix) else 1
    if _is_by_rows(value):
        return 1
    if expr.op in (Op.IF, Op.LISTED):
        return min(map(_pliancy, expr.args[1:] if expr.op is Op.IF else expr.args))
    return 3 if expr.number == 0 else 0


def describe(type_: Type) -> str:
    match type_:
        case Truth():
            return "a statement"
        case Number(integer):
            return "an integer" if integer else "a real number"
        case Indexed(Expr(number=1), _, Number()) if not is_endless(type_):
            return f"a vector in {show_type(type_)}"
        case Indexed() | SetOf():
            return f"a {show_type(type_)}"
        case Row():
            return f"a row {show_type(type_)}"
        case Matrix():
            return f"a matrix in {show_type(type_)}"
        case Density():
            return f"a density in {show_type(type_)}"
    return f"a function {show_type(type_)}"


def said(expr: Expr) -> str:
    return f"`{brief(expr)}` is {describe(expr.type)}"


def advice(left: Type, right: Type) -> str:
    """The likely fix for two shapes that disagree, with its colon."""
    for a, b in size_pairs(left, right) or []:
        if not equal_sizes(a, b, ()):
            if a.number is not None and b.number is not None:
                return ": give both the same size"
            return f": use one size, or first assume `{brief(a)} = {brief(b)}`"
    kinds = {type(left), type(right)}
    families = [type_ for type_ in (left, right) if isinstance(type_, Indexed) and not holds_numbers(type_)]
    if is_endless(left) or is_endless(right):
        return ": a sequence is no vector, so write `x[k]` for a member, or `sum(… for k in 0..infinity)`"
    if kinds == {Row, Indexed}:
        return ": a `^T` is missing, or one too many"
    if Truth in kinds:
        return ": check the brackets, since `else`, `fun`, `forall` and `exists` reach as far right as they can"
    if Density in kinds:
        return ": a density needs its variables, as in `p(x)`" if len(kinds) > 1 else ": name their variables alike"
    if Function in kinds:
        return ": a function needs its argument, as in `f(x)`"
    if families and Matrix in kinds:
        return ": a family of vectors is not a matrix, so write `x[i]`, or declare `X in Real^(m, n)`"
    if families:
        return ": a member of a family is written `x[i]`"
    if Number in kinds and SetOf not in kinds:
        return ": a factor, an index or a `dot` may be missing"
    return ": check each against its declaration"
