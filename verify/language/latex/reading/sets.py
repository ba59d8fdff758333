"""The sets that stand after `\\in`: intervals, `\\{\\pm 1\\}`, their powers, the simplex, and cones of matrices."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from verify.documents.source import Span
from verify.language.latex.parsing.declarations import crossed
from verify.language.latex.parsing.names import spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.matrices.cones import cone_of
from verify.language.latex.reading.ranges import way_to_infinity, written_range
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import ambiguous, not_read
from verify.language.syntax.tokens import Token
from verify.language.terms import operators
from verify.language.terms.shapes import as_matrix, unified
from verify.language.tree.built_ins import built_in
from verify.language.tree.expressions import REAL, Binder, Expr, Indexed, Matrix, Op, SetOf, Symbol, Type
from verify.language.tree.nodes import from_one, integer_range, joined, literal, proposition
from verify.language.tree.substitute import mention
from verify.language.tree.walk import sizes_in


def is_space(tex: Tex) -> bool:
    return tex.base.is_("letter", "R", "Z", "N") and tex.base.font == "blackboard"


def is_interval(tex: Tex) -> bool:
    return tex.is_("brackets", "()", "[]", "(]", "[)") and bool(tex.children) and len(tex.children[0].members) == 2


def is_simplex(tex: Tex) -> bool:
    """As it is laid out. A declared `\\Delta` keeps its own meaning."""
    return tex.kind == "script" and tex.children[0].is_("letter", "Delta") and not (tex.sub and tex.sup)


def power_of(collection: Tex) -> tuple[Tex, Tex] | None:
    """The set of each entry of `[0, 1]^K`, `\\{\\pm 1\\}^n` or `\\mathbb{R}_{>0}^n`, and the number of entries."""
    size = collection.sup
    if collection.kind != "script" or size is None or size.kind == "mark":
        return None
    if is_space(collection) and collection.sub:
        return replace(collection, sup=None), size
    base = collection.children[0]
    return (base, size) if not collection.sub and (is_interval(base) or base.is_("brackets", "{}", "[]")) else None


def array_of(exponent: Tex, at: Reader) -> Indexed | Matrix:
    """The shape that the `n` or `m \\times n` on a set gives."""
    sizes = [at.integer(part, "a size") for part in crossed(exponent)]
    if len(sizes) > 2:
        raise not_read(exponent.span, "an array with three axes or more", "declare a family of matrices")
    return Matrix(*sizes) if sizes[1:] else from_one(sizes[0], REAL)


def membership(member: Expr, collection: Tex, span: Span, at: Reader) -> Expr:
    if is_interval(collection):
        return _in_interval(member, collection, at)
    if cone := cone_of(collection, at):
        size = at.integer(cone.size, "a size")
        if not isinstance(as_matrix(member, at.context).type, Matrix):
            raise not_read(collection.span, "a sphere", "write `\\|x\\| = 1`")
        return at.call(cone.predicate, span, _in_shape(member, Matrix(size, size), span, at))
    if power := power_of(collection):
        member = _in_shape(member, array_of(power[1], at), span, at)
        return _each_entry(member, lambda entry: membership(entry, power[0], span, at), span, at)
    if count := _simplex_size(collection, at):
        return _in_simplex(_in_shape(member, from_one(count, REAL), span, at), count, span, at)
    return at.compare(member, "in", set_of(collection, at), span)


def set_of(collection: Tex, at: Reader) -> Expr:
    span = collection.span
    if ends := written_range(collection, at):
        return integer_range(*ends, span)
    if is_interval(collection):
        return _such_that("t", REAL, lambda member: _in_interval(member, collection, at), span)
    if cone := cone_of(collection, at):
        rows = at.integer(cone.size, "a size")
        return _such_that("M", Matrix(rows, rows), lambda member: membership(member, collection, span, at), span)
    power, size = power_of(collection), _simplex_size(collection, at)
    if shape := array_of(power[1], at) if power else from_one(size, REAL) if size else None:
        return _such_that("v", shape, lambda member: membership(member, collection, span, at), span)
    if is_space(collection) and collection.sub and not collection.sup and (half := _half_line(collection, at)):
        return half
    members = collection.children[0].members if collection.is_("brackets", "{}") and collection.children else ()
    if any(map(_has_both_signs, members)) and all(sign.text in ("", ",") for sign in _commas(collection)):
        values = [operators.value(value, "a set") for member in members for value in _values(member, at)]
        listed, element = unified(values, [each.span for each in values[1:]], "the members of a set need", at.context)
        return Expr(Op.LISTED, listed, SetOf(element), span)
    value = at(collection)
    if collection.is_("brackets", "{}") and not isinstance(value.type, SetOf):
        return Expr(Op.LISTED, (operators.value(value, "a set"),), SetOf(value.type), span)
    return value


def _commas(brackets: Tex) -> tuple[Token, ...]:
    return brackets.children[0].signs if brackets.children[0].kind == "list" else ()


def _has_both_signs(member: Tex) -> bool:
    return member.kind == "sum" and [sign.text for sign in member.signs] == ["±"]


def _values(member: Tex, at: Reader) -> list[Expr]:
    if not _has_both_signs(member):
        return [at(member)]
    size = at(member.children[0])
    return [operators.negated(size, size.span), size]


def _such_that(name: str, type_: Type, condition: Callable[[Expr], Expr], span: Span) -> Expr:
    binder = Binder(Symbol(name, type_, span))
    return Expr(Op.SUCH_THAT, (condition(mention(binder.symbol, span)),), SetOf(type_), span, binder=binder)


def _half_line(space: Tex, at: Reader) -> Expr | None:
    """`\\mathbb{R}_{\\ge 0}`, `\\mathbb{N}_{>0}` and `\\mathbb{R}_{++}`."""
    sub, span = space.sub or space, space.span
    marks = "".join(factor.text if factor.kind == "mark" else "?" for factor in sub.factors)
    if marks == "+":
        raise ambiguous(span, "a set with 0", "one without it", "write `_{\\ge 0}` or `_{>0}`")
    is_a_bound = sub.kind == "chain" and len(sub.signs) == 1 and sub.children[0].is_("symbol", "")
    if marks != "++" and not (is_a_bound and sub.signs[0].text in ("<", "<=", ">", ">=")):
        return None
    sign, end = (sub.signs[0].text, at(sub.children[1])) if is_a_bound else (">", literal(0, span))
    whole = at(space.base)

    def condition(member: Expr) -> Expr:
        within = [] if whole.op is Op.EVERYTHING else [at.compare(member, "in", whole, span)]
        return joined(Op.AND, [*within, at.compare(member, sign, end, span)], span)

    return _such_that("t", whole.type.element if isinstance(whole.type, SetOf) else REAL, condition, span)


def _in_interval(member: Expr, interval: Tex, at: Reader) -> Expr:
    low, high = interval.children[0].members
    bounds = []
    if way_to_infinity(low) >= 0:
        bounds.append(at.compare(at(low), "<=" if interval.text[0] == "[" else "<", member, low.span))
    if way_to_infinity(high) <= 0:
        bounds.append(at.compare(member, "<=" if interval.text[1] == "]" else "<", at(high), high.span))
    return joined(Op.AND, bounds, interval.span) if bounds else proposition(Op.TRUE, interval.span)


def _in_shape(member: Expr, shape: Type, span: Span, at: Reader) -> Expr:
    return at.compare(member, "in", Expr(Op.EVERYTHING, (), SetOf(shape), span), span).args[0]


def _each_entry(array: Expr, statement: Callable[[Expr], Expr], span: Span, at: Reader) -> Expr:
    """Of a matrix, or of a vector from 1."""
    sizes = list(sizes_in(array.type))[isinstance(array.type, Indexed) :]

    def from_here(*indices: Expr) -> Expr:
        if len(indices) == len(sizes):
            return statement(at.entry(array, indices, span))
        return at.over(Op.FORALL, literal(1, span), sizes[len(indices)], partial(from_here, *indices), span)

    return from_here()


def _simplex_size(collection: Tex, at: Reader) -> Expr | None:
    """`\\Delta_K` and `\\Delta^{K-1}` both have K entries. Authors differ on the other two spellings."""
    script = collection.sub or collection.sup
    if not is_simplex(collection) or script is None or at.declared("Delta") or at.declared(spelling(collection)):
        return None
    is_a_dimension = script.kind == "sum" and script.signs[-1].text == "-" and script.children[-1].is_("number", "1")
    if is_a_dimension != (collection.sub is None) or (is_a_dimension and len(script.children) != 2):
        fix = "write `\\Delta_K` or `\\Delta^{K-1}` for K entries"
        raise ambiguous(collection.span, "a simplex with so many entries", "one of that dimension", fix)
    return at.integer(
        replace(script, children=script.children[:1], signs=script.signs[:1]) if is_a_dimension else script, "a size"
    )


def _in_simplex(member: Expr, size: Expr, span: Span, at: Reader) -> Expr:
    zero, one = literal(0, span), literal(1, span)
    signs = _each_entry(member, lambda entry: at.compare(entry, ">=", zero, span), span, at)
    total = at.over(built_in("sum"), one, size, lambda j: at.entry(member, [j], span), span)
    return joined(Op.AND, [signs, at.compare(total, "=", one, span)], span)
