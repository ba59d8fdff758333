"""From a term or statement as written to the typed tree."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from verify.documents.source import SourceError
from verify.language.syntax.surface import Kind, Node
from verify.language.terms import distributions, operators
from verify.language.terms.binders import bind, bind_for, bind_ranges, plain
from verify.language.terms.builtins import built_in_call
from verify.language.terms.calls import called, check_shape_is_fixed, function, named, with_a_for
from verify.language.terms.conditioning import NO_CONDITION
from verify.language.terms.context import Context
from verify.language.terms.integrals import integral
from verify.language.terms.limits import over_no_end, runs_to_infinity
from verify.language.terms.matching import is_pliant
from verify.language.terms.shapes import Value, fitted, is_vector, said, unified
from verify.language.tree.built_ins import by_word
from verify.language.tree.endless import indices_between, infinity
from verify.language.tree.expressions import INTEGER, Expr, Indexed, Matrix, Number, Op, SetOf, Truth, Type
from verify.language.tree.nodes import from_one, integer_range, joined, literal, negation, proposition, quantified


def term(node: Node, context: Context, expected: Type | None = None) -> Expr:
    """`expected` only supplies sizes that a name or a call leaves open. The caller still checks the type."""
    if node.kind == "name":
        return named(node, context, expected, term)
    if node.kind == "call" and distributions.takes_distributions(node, context):
        return distributions.read_call(node, context, term)
    if node.kind == "call":
        return called(node, context, expected, term)
    return _RULES[node.kind](node, context)


def statement(node: Node, context: Context) -> Expr:
    expr = term(node, context)
    if not isinstance(expr.type, Truth):
        raise SourceError(
            expr.span,
            f"a statement is needed here, but {said(expr)}: compare it with something, or put an `if` in brackets",
        )
    return expr


def _children(node: Node, context: Context) -> list[Expr]:
    return [term(child, context) for child in node.children]


def _number(node: Node, context: Context) -> Expr:
    return literal(Fraction(node.text), node.span)


def _latex(node: Node, context: Context) -> Expr:
    from verify.language.latex.reading.formulas import formula  # a file without LaTeX does not wait for its reader

    return formula(node, context, term)


def _declaration(node: Node, context: Context) -> Expr:
    from verify.language.latex.reading.formulas import reader_for
    from verify.language.latex.reading.givens import declared_by

    binders = [*declared_by(*reader_for(node.children[0], context, term))]
    return quantified(Op.FORALL, binders, proposition(Op.TRUE, node.span), node.span)


def _sum(node: Node, context: Context) -> Expr:
    return operators.added(_children(node, context), node.operators, node.span, context)


def _product(node: Node, context: Context) -> Expr:
    return operators.multiplied(_children(node, context), node.operators, context).at(node.span)


def _negate(node: Node, context: Context) -> Expr:
    return operators.negated(term(node.children[0], context), node.span)


def _power(node: Node, context: Context) -> Expr:
    base, exponent = term(node.children[0], context), node.children[1]
    if isinstance(base.type, SetOf):
        return _space(base, exponent, node, context)
    if (
        exponent.kind == "name"
        and exponent.text == "T"
        and not exponent.is_bracketed
        and not isinstance(base.type, Number)
    ):
        return operators.transposed(base, node.span, context)
    return operators.raised(base, term(exponent, context), node.span, context)


def _space(base: Expr, exponent: Node, node: Node, context: Context) -> Expr:
    written = exponent.children if exponent.kind == "pair" else (exponent,)
    sizes = [fitted(term(size, context), INTEGER, context, "a size") for size in written]
    match base, sizes:
        case Expr(Op.EVERYTHING, type=SetOf(element)), [size]:
            return Expr(Op.EVERYTHING, (), SetOf(from_one(size, element)), node.span)
        case Expr(Op.EVERYTHING, type=SetOf(Number(integer=False))), [rows, columns]:
            return Expr(Op.EVERYTHING, (), SetOf(Matrix(rows, columns)), node.span)
    raise SourceError(node.span, "this is no space: write `Real^n` or `Real^(m, n)`, or declare `y[1..k] in {-1, 1}`")


def _pair(node: Node, context: Context) -> Expr:
    raise SourceError(node.span, "round brackets hold one term: write a vector as `[a, b]`")


def _given(node: Node, context: Context) -> Expr:
    raise SourceError(node.span, NO_CONDITION if node.kind == "given" else "only a density takes `;`: write `,`")


def _index(node: Node, context: Context) -> Expr:
    base, *indices = _children(node, context)
    return operators.indexed(base, indices, node.span, context)


def _norm(node: Node, context: Context) -> Expr:
    return built_in_call("norm", _children(node, context), node.span, context)


def _inner(node: Node, context: Context) -> Expr:
    if len(node.children) != 2:
        raise SourceError(node.span, "an inner product has two sides: write `⟨u, v⟩`")
    left, right = _children(node, context)
    return operators.dot(left, right, node.span, context)


def _members(node: Node, what: str, context: Context) -> tuple[tuple[Expr, ...], Type]:
    members = [operators.finite_value(member, what) for member in _children(node, context)]
    return unified(members, [member.span for member in members[1:]], f"the members of {what} need", context)


def _list(node: Node, context: Context) -> Expr:
    members, element = _members(node, "a list", context)
    count = literal(len(members), node.span)
    if all(child.kind in ("list", "build") for child in node.children) and is_vector(element, context):
        return Expr(Op.LIST, members, Matrix(count, element.high), node.span)
    return Expr(Op.LIST, members, from_one(count, element), node.span)


def _listed(node: Node, context: Context) -> Expr:
    members, element = _members(node, "a set", context)
    return Expr(Op.LISTED, members, SetOf(element), node.span)


def _range(node: Node, context: Context) -> Expr:
    if context.is_built_in(node.children[1], "infinity"):
        start = fitted(term(node.children[0], context), INTEGER, context, "the start of a range")
        return indices_between(start, infinity(node.span), node.span)
    low, high = (fitted(end, INTEGER, context, "the end of a range") for end in _children(node, context))
    return integer_range(low, high, node.span)


def _such_that(node: Node, context: Context) -> Expr:
    (binder,), inner = bind(node.binders, context, term)
    plain([binder])
    condition = statement(node.children[0], inner)
    return Expr(Op.SUCH_THAT, (condition,), SetOf(binder.symbol.type), node.span, binder=binder)


def _build(node: Node, context: Context) -> Expr:
    if runs_to_infinity(node, context):
        return over_no_end(node, context, term)
    (binder,), inner = bind_ranges(node.binders, context, term)
    body = operators.finite_value(term(node.children[0], inner), "a list")
    check_shape_is_fixed(binder, body)
    low, high = binder.domain.args if binder.domain else ()
    return Expr(Op.BUILD, (body,), Indexed(low, high, body.type), node.span, binder=binder)


def _over(node: Node, context: Context) -> Expr:
    if node.binders[0].form == "drawn":
        return distributions.read_mean(node, context, term)
    if node.text == "integral":
        return integral(node, context, term)
    if node.text == "lim" or (node.text == "sum" and runs_to_infinity(node, context)):
        return over_no_end(node, context, term)
    if node.text not in by_word(binds=True):
        raise SourceError(node.span, f"`{node.text}` with a `for` is not read")
    operator = by_word(binds=True)[node.text]
    binders, inner = bind_for(operator, node, context, term)
    filters = [statement(child, inner) for child in node.children[1:]]
    body = term(node.children[0], inner.assuming(filters[0]) if filters else inner)
    return with_a_for(operator, binders, body, filters, node.span, context)


def _fun(node: Node, context: Context) -> Expr:
    binders, inner = bind(node.binders, context, term)
    result = term(node.children[0], inner)
    for position in reversed(range(len(binders))):
        result = function(binders[position], result, node.span, continued=position > 0)
    return result


def _if(node: Node, context: Context) -> Expr:
    condition = statement(node.children[0], context)
    first = term(node.children[1], context.assuming(condition))
    second = term(node.children[2], context.assuming(negation(condition)))
    branches, type_ = unified([first, second], [second.span], "the two branches of `if` need", context)
    if not isinstance(type_, Value | Truth):
        raise SourceError(node.span, f"`if` chooses between values or statements, but {said(first)}: move it inside")
    return Expr(Op.IF, (condition, *branches), type_, node.span)


def _relation(node: Node, context: Context) -> Expr:
    if node.operators[0].text == "~":
        return distributions.read_distributed(node, context, term)
    first, second = node.children[:2]
    if node.operators[0].text != "in" and is_pliant(first, context) and not is_pliant(second, context):
        right = term(second, context)
        sides = [term(first, context, right.type), right]
    else:
        left = term(first, context)
        sides = [left, term(second, context, SetOf(left.type) if node.operators[0].text == "in" else left.type)]
    links = [operators.related(sides[0], node.operators[0], sides[1], context)]
    for sign, child in zip(node.operators[1:], node.children[2:], strict=True):
        context = context.assuming(links[-1])
        previous = links[-1].args[1]
        links.append(operators.related(previous, sign, term(child, context, previous.type), context))
    return joined(Op.AND, links, node.span).at(node.span)


def _connective(node: Node, context: Context) -> Expr:
    """Each part is read knowing what the parts to its left have settled."""
    parts = []
    for child in node.children:
        parts.append(statement(child, context))
        if node.kind != "iff":
            context = context.assuming(negation(parts[-1]) if node.kind == "or" else parts[-1])
    return proposition(Op[node.kind.upper()], node.span, *parts)


def _quantifier(node: Node, context: Context) -> Expr:
    binders, inner = bind(node.binders, context, term)
    return quantified(Op[node.kind.upper()], binders, statement(node.children[0], inner), node.span)


_RULES: dict[Kind, Callable[[Node, Context], Expr]] = {
    "number": _number,
    "latex": _latex,
    "declaration": _declaration,
    "sum": _sum,
    "product": _product,
    "negate": _negate,
    "power": _power,
    "pair": _pair,
    "given": _given,
    "parameters": _given,
    "index": _index,
    "norm": _norm,
    "inner": _inner,
    "list": _list,
    "listed": _listed,
    "range": _range,
    "such_that": _such_that,
    "build": _build,
    "over": _over,
    "fun": _fun,
    "if": _if,
    "relation": _relation,
    "true": _connective,
    "false": _connective,
    "not": _connective,
    "and": _connective,
    "or": _connective,
    "implies": _connective,
    "iff": _connective,
    "forall": _quantifier,
    "exists": _quantifier,
}
