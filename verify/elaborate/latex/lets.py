"""What a formula after a bare `let` declares: a name, a family or a function."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verify.documents.source import SourceError
from verify.elaborate import operators
from verify.elaborate.binders import let
from verify.elaborate.context import LocalFunction
from verify.elaborate.functions import local_function
from verify.elaborate.latex import ranges
from verify.elaborate.latex.ranges import Index
from verify.elaborate.latex.reader import Reader
from verify.elaborate.latex.relations import EQUALITIES
from verify.elaborate.latex.scripts import index_parts, is_transposition
from verify.elaborate.latex.statements import read_qualifiers
from verify.elaborate.substitute import free_symbols, mention, substitute, without_lets
from verify.elaborate.tree import REAL, Binder, Expr, Indexed, Op, Symbol
from verify.syntax.latex.clauses import Clause, clauses_of
from verify.syntax.latex.names import Lettered, declared_name, lettered
from verify.syntax.latex.tree import Tex, run_of


def equations(tex: Tex) -> tuple[list[Tex], list[Clause]]:
    """Its equations, with those after a "where" first, and its ranges."""
    clauses = clauses_of(tex)
    stated = [clause for clause in clauses if not clause.qualifies]
    for clause in clauses:
        chain = clause.tex
        is_equation = chain.kind == "chain" and chain.signs[0].text in EQUALITIES and len(clause.names) < 2
        if clause.sign.text not in ("", ",", ";", "and", "where", "forall") or not (is_equation or clause.qualifies):
            raise SourceError(
                chain.span, "`let` takes equations such as `z = …`: for another statement, write `assume`"
            )
        if len(chain.signs) > 1 and not clause.qualifies:
            fix = "write the `let` in the comment, as `let z = $…$`, and `check` the chain"
            raise SourceError(chain.signs[1].span, f"`let` takes one equation, but this chain goes on: {fix}")
    where = next((n for n, clause in enumerate(stated) if clause.sign.text == "where"), 0)
    return [clause.tex for clause in (*stated[where:], *stated[:where])], [each for each in clauses if each.qualifies]


def declared_by(equation: Tex, qualifiers: Sequence[Clause], at: Reader) -> Symbol | LocalFunction:
    left, right = equation.children[::-1] if equation.signs[0].text == "=:" else equation.children
    *head, last = left.factors
    if head and last.is_("brackets", "()", "[]") and last.children and (name := declared_name(run_of(head))):
        return _function(name, left, last.children[0].members, right, at)
    name = declared_name(left)
    if name is None:
        raise SourceError(left.span, "`let` needs a name on the left, such as `z` or `f(x)`: else write `assume`")
    symbol = lettered(left)
    if symbol and not symbol.powers and (family := _family(symbol, right, qualifiers, at)):
        return let(symbol.head, family, left.span, at.context)
    if symbol and at.declared(symbol.head) and any(map(_is_an_operation, symbol.powers)):
        raise SourceError(left.span, f"this is a power of `{symbol.head}`, and no new name: write `assume`")
    return let(name, at(right), left.span, at.context)


def _is_an_operation(power: Tex) -> bool:
    return is_transposition(power) or not any(node.kind in ("letter", "word") for node in power.walk())


def _function(name: str, left: Tex, written: Sequence[Tex], right: Tex, at: Reader) -> LocalFunction:
    """A parameter has the shape of the declared variable of its name, and else is a number."""
    binders: list[Binder] = []
    for parameter in written:
        parameter_name = declared_name(parameter) if parameter.kind != "run" else None
        if parameter_name is None or any(binder.symbol.name == parameter_name for binder in binders):
            raise SourceError(
                parameter.span, "a function is defined for names, as in `f(x, y) = …`: else write `assume`"
            )
        declared = at.variable(parameter_name, parameter.span)
        symbol = declared.symbol if declared and declared.symbol else Symbol(parameter_name, REAL, parameter.span)
        if isinstance(symbol.type, Indexed) and isinstance(symbol.type.element, Indexed):
            symbol = replace(symbol, type=symbol.type.element)  # `h(x)` is for each of the `x_i`
        binders.append(Binder(replace(symbol, value=None) if symbol.value else symbol))
    return local_function(name, binders, at.under(*binders)(right), left.span, at.context)


def _family(symbol: Lettered, right: Tex, qualifiers: Sequence[Clause], at: Reader) -> Expr | None:
    """`z_i = w^T x_i` defines `z` for every `i`, where `i` has a range."""
    letters = [part for script in (symbol.upper, symbol.sub) if script for part in index_parts(script, 2)]
    if not letters or not all(letter.is_("letter") and not letter.font for letter in letters):
        return None
    written = {index.symbol.name: index for index in read_qualifiers(qualifiers, at).indices}
    indices = [written.get(letter.text) or _index(letter, at) for letter in letters]
    found = [index for index in indices if index]
    if len(found) < len(letters) or not all(_mentions(right, letter, at) for letter in letters):
        return None
    try:
        value = operators.value(ranges.inside(found, at)(right), "a family")
        for index in found:
            if (declared := at.context.values.get(index.symbol.name)) and declared.symbol in free_symbols(value):
                value = substitute(without_lets(value), {declared.symbol: mention(index.symbol, value.span)})
        binders = [ranges.binder_for(index, [value], at) for index in found]
    except SourceError:
        if written or any(at.declared(letter.text) for letter in letters):
            raise
        return None  # `v_t = \beta v_{t-1}` may be about two names
    for binder in reversed(binders):
        low, high = binder.domain.args if binder.domain else ()
        value = Expr(Op.BUILD, (value,), Indexed(low, high, value.type), value.span, binder=binder)
    return value


def _index(letter: Tex, at: Reader) -> Index | None:
    declared = at.variable(letter.text, letter.span)
    if declared is None:
        return ranges.new_index(letter, at)
    binder = at.binder_of(declared.symbol)
    domain = binder.domain if binder else None
    return ranges.new_index(letter, at, *domain.args) if domain and domain.op is Op.RANGE else None


def _mentions(tex: Tex, letter: Tex, at: Reader) -> bool:
    return bool(at.declared(letter.text)) or any(node.is_("letter", letter.text) for node in tex.walk())
