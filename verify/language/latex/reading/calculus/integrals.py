"""Integrals, and the change of a term between two ends."""

from __future__ import annotations

from verify.documents.source import Span, between
from verify.language.latex.parsing.names import lettered
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.calculus.limits import end_at, limit_at, variable_name
from verify.language.latex.reading.operations.dependence import check_hides_nothing
from verify.language.latex.reading.operations.evaluation import check_can_be_put
from verify.language.latex.reading.operations.extremes import any_value
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import ambiguous, not_read
from verify.language.latex.reading.sets import is_interval, is_space
from verify.language.syntax.tokens import Token
from verify.language.terms import integrals, operators
from verify.language.terms.binders import member_binder
from verify.language.terms.calls import with_a_for
from verify.language.tree.built_ins import built_in
from verify.language.tree.endless import infinity, way_of
from verify.language.tree.expressions import REAL, Binder, Expr, Number, Op, Symbol
from verify.language.tree.nodes import literal
from verify.language.tree.substitute import free_symbols, substitute
from verify.language.tree.walk import subterms

_MEASURES = ("mu", "nu", "lambda", "pi", "rho")


def integral(sign: Tex, body: Tex, at: Reader) -> Expr:
    """Of the sign as it was gathered."""
    limit = sign.sub or sign
    written, *region = limit.children if limit.kind == "chain" else (limit,)
    name, span = variable_name(written, at), between(sign.span, body.span)
    _check_is_a_variable(written, name, body, at)
    if sign.sup:
        binder = integrals.between(name, written.span, end_at(region[0], at), end_at(sign.sup, at))
    else:
        binder = _over(name, written.span, region[0], at) if region else any_value(written, body, at)
    value = at.under(binder)(body)
    check_hides_nothing(name, written.span, [value], at)
    if not region and isinstance(binder.symbol.type, Number) and not _has_an_unknown(value, binder.symbol):
        fix = "write its ends, as in `\\int_{-\\infty}^{\\infty}`"
        raise ambiguous(sign.span, "an integral over the whole line", "an antiderivative, or one over a part", fix)
    if not region and _is_free_in_the_formula(binder, value, at):
        raise ambiguous(sign.span, "an integral over the whole space", "an antiderivative", "write its ends")
    return with_a_for(built_in("integral"), [binder], value, [], span, at.context)


def _check_is_a_variable(written: Tex, name: str, body: Tex, at: Reader) -> None:
    """And no measure, function or random process, as in `d\\mu`, `dF` and `dW_t`."""
    symbol, declared = lettered(written), at.variable(name, written.span)
    is_unused = written.base.text not in body.letters
    has_an_index = symbol is not None and any(each.letters for each in (symbol.sub, symbol.upper) if each)
    is_a_part = symbol is not None and symbol.head != symbol.name and not declared and at.declared(symbol.head)
    if at.is_a_function(name) or (is_unused and (name[0].isupper() or name in _MEASURES or has_an_index)):
        raise not_read(written.span, "an integral against a measure or a function", "write its density times `dx`")
    if is_a_part and symbol and (symbol.sub or symbol.upper) and not declared:
        raise not_read(written.span, "an integral in one entry", "give its variable a letter of its own")


def _over(name: str, span: Span, region: Tex, at: Reader) -> Binder:
    if is_interval(region):
        low, high = (end_at(each, at) for each in region.children[0].members)
        if not (way_of(low) < 0 or way_of(high) > 0 or at.is_at_least(high, low)):
            fix = "assume that its ends are in order, or write `\\int_a^b`"
            raise not_read(region.span, "an integral over an interval that may be empty", fix)
        return integrals.between(name, span, low, high)
    if is_space(region) and region.sub and region.base.text == "R" and not region.sup:
        marks = {each.text for each in region.sub.walk() if each.kind != "run"} | {x.text for x in region.sub.signs}
        if marks - {""} in ({"+"}, {">", "0"}, {">=", "0"}):
            return integrals.between(name, span, literal(0, span), infinity(span))
    if not is_space(region):
        fix = "write `\\int_a^b` or `\\int_{\\mathbb{R}^n}`, and an indicator for a part"
        raise not_read(region.span, "an integral over this set", fix)
    return member_binder(name, span, at(region), None, at.context)


def _has_an_unknown(value: Expr, variable: Symbol) -> bool:
    """A function or a density, of which an author does not say where it lives."""
    return any(
        part.is_(Op.APPLY, "density_at", "density") and variable in free_symbols(part) for part in subterms(value)
    )


def _is_free_in_the_formula(binder: Binder, value: Expr, at: Reader) -> bool:
    """As the `x` of `\\int f'(x) \\, dx = f(x)` is. Under a density, that is just one value of the variable."""
    if not isinstance(binder.symbol.type, Number) or any(each.is_("density_at", "density") for each in subterms(value)):
        return False
    return at.formula is not None and at.speaks_freely_of(binder.symbol.name)


def change_between(sign: Tex, body: Tex, at: Reader) -> Expr:
    """`F(x) |_a^b`. At an infinite end, that is a limit."""
    written, low = (sign.sub or sign).children
    name, span = variable_name(written, at), between(body.span, sign.span)
    variable = Symbol(name, REAL, written.span)
    value = at.under(Binder(variable))(body)
    check_hides_nothing(name, written.span, [value], at)
    values = []
    for end in (end_at(each, at) for each in (sign.sup or sign, low)):
        check_can_be_put(variable, end, value)
        values.append(limit_at(variable, value, end, span, at) if way_of(end) else substitute(value, {variable: end}))
    return operators.added(values, [Token("", "-", sign.span)], span, at.context)
