"""What a formula after a bare `let` declares: a name, a family or a function."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from verify.documents.source import SourceError, Span
from verify.language.latex.parsing.clauses import Clause, is_name
from verify.language.latex.parsing.names import Lettered, declared_name, lettered, spelling
from verify.language.latex.parsing.sentences import clauses_of
from verify.language.latex.parsing.tree import Tex, run_of
from verify.language.latex.reading import ranges
from verify.language.latex.reading.chance.conditions import is_a_notation, notation
from verify.language.latex.reading.formulas import reader_for
from verify.language.latex.reading.names.scripts import index_parts, is_transposition
from verify.language.latex.reading.ranges import Index
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Refusal, ambiguous, not_read
from verify.language.latex.reading.sentences.asides import is_known
from verify.language.latex.reading.sentences.qualifiers import Qualifiers, read_qualifiers
from verify.language.latex.reading.sentences.relations import EQUALITIES
from verify.language.latex.reading.sets import is_space
from verify.language.syntax.greek import spelt_out
from verify.language.syntax.surface import Node
from verify.language.terms import operators
from verify.language.terms.binders import let, member_of
from verify.language.terms.context import Context, Elaborate, LocalFunction
from verify.language.terms.functions import local_function
from verify.language.terms.limits import sequence_of
from verify.language.tree.expressions import REAL, Binder, Expr, Indexed, Op, SetOf, Symbol
from verify.language.tree.nodes import integer_range
from verify.language.tree.printing import show_definition, show_header_line
from verify.language.tree.substitute import Substitution, free_symbols

_ACTIVATIONS = ("sigma", "sigmoid", "relu", "softplus")  # by its name, each is a function of one number


def declared_in(
    formula: Node, present: Callable[[], Context], plain: Elaborate
) -> Iterator[tuple[Symbol | LocalFunction, Span]]:
    """Each equation is read once those before it are in the `present` context."""
    stated, qualifiers = equations(reader_for(formula, present(), plain)[0])
    for equation in stated:
        _, at = reader_for(formula, present(), plain)
        yield at.in_one_way(partial(declared_by, equation, qualifiers), _shown), equation.span


def _shown(declared: Symbol | LocalFunction) -> str:
    return show_definition(declared.definition) if isinstance(declared, LocalFunction) else show_header_line(declared)


def equations(tex: Tex) -> tuple[list[Tex], list[Clause]]:
    """Its equations, with those after a "where" first, and its ranges and conditions."""
    # A definition claims nothing, so a bound beside it can only say where it holds.
    clauses = clauses_of(tex)
    clauses[1:] = [replace(each, role="if") if each.is_a_bound and not each.role else each for each in clauses[1:]]
    stated = [clause for clause in clauses if not clause.qualifies]
    for clause in clauses:
        chain = clause.tex
        is_equation = chain.kind == "chain" and chain.signs[0].text in EQUALITIES and len(clause.names) < 2
        is_joined = clause.sign.text in ("", ",", ";", "and", "where", ":", "so") and not (
            clause.continues or clause.bracketed
        )
        if not (clause.qualifies or (is_equation and is_joined)):
            raise Refusal(chain.span, "`let` takes equations such as `z = …`: for another statement, write `assume`")
        if len(chain.signs) > 1 and not clause.qualifies:
            fix = "write the `let` in the comment, as `let z = $…$`, and `check` the chain"
            raise Refusal(chain.signs[1].span, f"`let` takes one equation, but this chain goes on: {fix}")
    if not stated:
        raise Refusal(tex.span, "`let` takes equations such as `z = …`: for another statement, write `assume`")
    where = next((n for n, clause in enumerate(stated) if clause.sign.text == "where"), 0)
    return [clause.tex for clause in (*stated[where:], *stated[:where])], [each for each in clauses if each.qualifies]


def declared_by(equation: Tex, qualifiers: Sequence[Clause], at: Reader) -> Symbol | LocalFunction:
    left, right = equation.children[::-1] if equation.signs[0].text == "=:" else equation.children
    if is_a_notation(replace(equation, children=(left, right)), at):
        if any(not clause.names or not left.letters >= set(map(spelling, clause.names)) for clause in qualifiers):
            raise not_read(qualifiers[0].tex.span, "a condition on this definition", "leave it out")
        return notation(left, right, at)
    *head, last = left.factors
    if head and last.is_("brackets", "()", "[]") and last.children and (name := declared_name(run_of(head))):
        return _function(name, left, last.children[0].members, right, qualifiers, at)
    name = declared_name(left)
    if name is None:
        raise Refusal(left.span, "`let` needs a name on the left, such as `z` or `f(x)`: else write `assume`")
    symbol = lettered(left)
    if symbol and not symbol.powers and (family := _family(symbol, right, qualifiers, at)):
        return let(symbol.head, family, left.span, at.context)
    if symbol and at.declared(symbol.head) and any(map(_is_an_operation, symbol.powers)):
        raise Refusal(left.span, f"this is a power of `{symbol.head}`, and no new name: write `assume`")
    found = read_qualifiers(qualifiers, [equation], at)
    _check_holds_everywhere(found, at)
    if bound := next((each for each in found.symbols if each.name in equation.letters), None):
        raise not_read(bound.span, f"a name for every `{bound.name}`", "write it as a subscript or an argument")
    return let(name, at(right), left.span, at.context)


def _check_holds_everywhere(qualifiers: Qualifiers, at: Reader) -> None:
    inner = ranges.inside(qualifiers.indices, at).under(*qualifiers.variables)
    condition = qualifiers.condition(inner)
    if condition and not is_known(condition, at):
        fix = "state the condition first with `assume`, define a function, or write `cases`"
        raise not_read(condition.span, "a name that is defined only under a condition", fix)


def _is_an_operation(power: Tex) -> bool:
    return is_transposition(power) or not any(node.kind in ("letter", "word") for node in power.walk())


def _function(
    name: str, left: Tex, written: Sequence[Tex], right: Tex, clauses: Sequence[Clause], at: Reader
) -> LocalFunction:
    """A parameter has the shape of the declared variable of its name, and else is a number."""
    names = [declared_name(parameter) if parameter.kind != "run" else None for parameter in written]
    if odd := next((each for n, each in enumerate(written) if not names[n] or names[n] in names[:n]), None):
        raise Refusal(odd.span, "a function is defined for names, as in `f(x, y) = …`: else write `assume`")
    spaces = {spelling(each): clause for clause in clauses for each in clause.names if _gives_a_space(clause)}
    binders = [
        _parameter(each, text or "", spaces.get(text or ""), at) for each, text in zip(written, names, strict=True)
    ]
    inner = at.under(*binders)
    rest = [
        clause
        for clause in clauses
        if not any(spaces.get(spelling(each)) is clause and spelling(each) in names for each in clause.names)
    ]
    if ranged := next((clause for clause in rest if clause.listed), None):
        raise not_read(ranged.tex.span, "a range of what is no parameter", "define a family or a function, not both")
    quantified = (each for clause in rest if clause.role == "forall" for each in clause.names)
    if other := next((each for each in quantified if declared_name(each) not in names), None):
        raise not_read(other.span, "`for all` over what is no parameter", "state that with `assume`")
    conditions = [replace(clause, role="if") for clause in rest if clause.role == "if" or not is_name(clause.tex)]
    condition = Qualifiers(conditions=conditions).condition(inner)
    guessed = [each for each in names if each not in spaces and not at.declared(each or "")]
    try:
        body = (inner.assuming(condition) if condition else inner)(right)
    except SourceError as error:
        if guessed and "Real^" in error.message:
            fix = f"for a vector, declare it first, or end the definition with `, {guessed[0]} \\in \\mathbb{{R}}^d`"
            error.message += f". The parameter `{guessed[0]}` is not declared, so it is a number: {fix}"
        raise
    for text in names:
        if (outer := at.variable(text or "", left.span)) and outer.symbol:
            at.context.check_can_vary(outer.symbol, body, left.span)
    if free_symbols(body).isdisjoint(binder.symbol for binder in binders) and all(
        at.declared(each or "") for each in names
    ):
        raise ambiguous(left.span, "a constant function", "its value at one point", "write `assume` for a value")
    if condition:
        binders[-1] = _restricted(binders[-1], condition)
    is_doubtful = bool(guessed) and not is_an_activation(name)
    return replace(local_function(name, binders, body, left.span, at.context), is_doubtful=is_doubtful)


def is_an_activation(name: str) -> bool:
    return spelt_out(name).lower() in _ACTIVATIONS


def _gives_a_space(clause: Clause) -> bool:
    """`k = 1, \\dots, n` or `x \\in \\mathbb{R}^n`."""
    return bool(clause.listed) or (
        clause.tex.kind == "chain" and clause.tex.signs[0].text == "in" and is_space(clause.tex.children[1])
    )


def _parameter(written: Tex, name: str, space: Clause | None, at: Reader) -> Binder:
    if space:
        domain = (
            integer_range(*ranges.counted_range(space.listed, at), written.span)
            if space.listed
            else at(space.tex.children[1])
        )
        symbol = Symbol(
            at.declared(name) or name, domain.type.element if isinstance(domain.type, SetOf) else REAL, written.span
        )
        return Binder(symbol) if domain.op is Op.EVERYTHING else member_of(symbol, domain)
    declared = at.variable(name, written.span)
    symbol = declared.symbol if declared and declared.symbol else Symbol(name, REAL, written.span)
    if isinstance(symbol.type, Indexed) and isinstance(symbol.type.element, Indexed):
        symbol = replace(symbol, type=symbol.type.element)  # `h(x)` is for each of the `x_i`
    return Binder(replace(symbol, value=None) if symbol.value else symbol)


def _restricted(parameter: Binder, condition: Expr) -> Binder:
    """Outside the condition, the function has no value."""
    inner, copy = Substitution({}).under(parameter)
    domain = Expr(Op.SUCH_THAT, (inner.term(condition),), SetOf(copy.symbol.type), condition.span, binder=copy)
    return member_of(parameter.symbol, domain)


def _family(symbol: Lettered, right: Tex, qualifiers: Sequence[Clause], at: Reader) -> Expr | None:
    """`z_i = w^T x_i` defines `z` for every `i`, where `i` has a range."""
    letters = [part for script in (symbol.upper, symbol.sub) if script for part in index_parts(script, 2)]
    if not letters or not all(letter.is_("letter") and not letter.font for letter in letters):
        return None
    if len({letter.text for letter in letters}) < len(letters):
        raise not_read(letters[-1].span, "a family that is defined only on its diagonal", "write `assume`")
    stated = read_qualifiers(qualifiers, [right, Tex("script", right.span, children=(right,), sub=run_of(letters))], at)
    _check_holds_everywhere(stated, at)
    written = {index.symbol.name: index for index in stated.indices}
    if other := next((each for each in stated.variables if each.symbol.name in [x.text for x in letters]), None):
        raise not_read(other.symbol.span, "a family over a set", "give it a range, as in `i = 1, \\dots, m`")
    indices = [written.get(letter.text) or _index(letter, at) for letter in letters]
    found = [index for index in indices if index]
    if len(found) < len(letters) or not all(each.text in written or _mentions(right, each, at) for each in letters):
        return None
    try:
        value = operators.value(ranges.inside(found, at)(right), "a family")
        for index in found:
            value = ranges.rebound(value, index.symbol, at)
        binders = [ranges.binder_for(index, [value], at) for index in found]
    except SourceError:
        if written or any(at.declared(letter.text) for letter in letters):
            raise
        return None  # `v_t = \beta v_{t-1}` may be about two names
    for binder in reversed(binders):
        if binder.domain and binder.domain.op is Op.AT_LEAST:
            value = sequence_of(binder, value, value.span, at.context)
            continue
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
