"""A hint as a theorem: its source, at the values that the author gave."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import cast

from verify.kernel.binders import for_each
from verify.kernel.formulas import TRUE, conjuncts
from verify.kernel.terms import Range, Term, fits
from verify.kernel.theorem import Theorem, assume, discharge, instantiate, specialise
from verify.language.lowering.terms import Env, Lowering, sort_of_variable
from verify.language.tree.chance import is_random
from verify.language.tree.claims import Claim, Fact, Hint, Scope, symbol_of
from verify.language.tree.endless import is_endless
from verify.language.tree.expressions import INTEGER, Binder, Expr, Indexed, Number, Op, Symbol
from verify.language.tree.obligations import statement_of
from verify.language.tree.substitute import free_symbols, mention
from verify.prove.facts.search import Search, fallible
from verify.prove.facts.throughout import each_of, throughout
from verify.prove.terms.derived import distinct, for_all, restate

MOST_FAMILIES = 2  # that one cited theorem is tried on


def _source_statement(hint: Hint) -> Expr:
    return statement_of(hint.source) if isinstance(hint.source, Claim) else hint.source.statement


def _lowered(lowering: Lowering, values: Iterable[tuple[Symbol, Expr]]) -> dict[Symbol, Term]:
    """A plain variable that is given a random term stays open, to be given its value at each outcome."""
    return {
        each: lowering.value_for(each, value, {}) for each, value in values if each.is_random or not is_random(value)
    }


def given_values(lowering: Lowering, hint: Hint) -> dict[Symbol, Term]:
    return _lowered(lowering, hint.values)


def hinted(search: Search, lowering: Lowering, hint: Hint, source: Theorem, scope: Scope) -> list[Theorem]:
    """A cited theorem is also tried with each variable that is left open read as its namesake in the scope."""
    statement = _source_statement(hint)
    given = given_values(lowering, hint)
    found = [_at(search, lowering, source, statement, given, {}) if given else source]
    binders = [e for e in hint.source.scope if isinstance(e, Binder)] if isinstance(hint.source, Claim) else []
    if any(binder.symbol not in given for binder in binders):
        symbols = [symbol for entry in scope if (symbol := symbol_of(entry))]
        names = {binder.symbol.name: binder.symbol for binder in binders}
        same_names = _lowered(
            lowering, [(names[each.name], mention(each, each.span)) for each in symbols if each.name in names]
        )
        namesakes = {symbol.name: value for symbol, value in same_names.items()}
        found.insert(0, _at(search, lowering, source, statement, given, namesakes))
        for own, family in _families_for([each.symbol for each in binders if each.symbol not in given], symbols):
            each, member = _any_member(search, lowering, own, family)
            found.insert(0, _at(search, lowering, source, statement, {**given, own: member}, namesakes, each))
    return distinct(filter(None, found)) or [source]


def _families_for(left_open: Sequence[Symbol], symbols: Sequence[Symbol]) -> list[tuple[Symbol, Symbol]]:
    """A theorem about one random number may be meant for each member of a family. No pattern would find that."""
    random = [each for each in left_open if each.is_random]
    if len(random) != 1 or not isinstance(random[0].type, Number):
        return []
    known = [each for each in symbols if each.is_random and each.value is None]
    families = [each for each in known if isinstance(each.type, Indexed) and isinstance(each.type.element, Number)]
    families = [each for each in families if not is_endless(each.type)]
    named = [each for each in known if each.name == random[0].name]
    return [(random[0], each) for each in families if each in named or not named][:MOST_FAMILIES]


def _any_member(search: Search, lowering: Lowering, own: Symbol, family: Symbol) -> tuple[Range, Term]:
    shape, span = cast(Indexed, family.type), family.span
    index = Symbol("i", INTEGER, span)
    each = Range(search.fresh("int"), lowering.at(shape.low, {}), lowering.at(shape.high, {}))
    member = Expr(Op.INDEX, (mention(family, span), mention(index, span)), shape.element, span)
    return each, lowering.value_for(own, member, {index: each.variable})


def _for_each_member(each: Range, theorem: Theorem) -> Theorem:
    """Its conditions, for all members, give its conclusion for all."""
    conditions, said = list[Term](), theorem.conclusion
    while said.op == "implies":
        conditions += conjuncts(said.args[0])
        said = said.args[1]
    own = [condition for condition in conditions if each.variable in condition.free]
    met = [each_of([each], condition) if condition in own else assume(condition) for condition in conditions]
    theorem = throughout([each], restate(said, theorem, *met))
    for condition in reversed(conditions):
        theorem = discharge(for_each([each], condition) if condition in own else condition, theorem)
    return theorem


@fallible
def _at(
    search: Search,
    lowering: Lowering,
    theorem: Theorem,
    statement: Expr,
    given: Mapping[Symbol, Term],
    namesakes: Mapping[str, Term],
    members: Range | None = None,
) -> Theorem:
    env: Env = {}
    values: dict[Term, Term] = {}
    opened: list[Term] = []
    guards: list[Term] = []
    waiting, leading = set(given), bool(namesakes or members)

    def past(guard: Term, theorem: Theorem) -> Theorem:
        if guard is TRUE or theorem.conclusion.op != "implies":
            return theorem
        guards.append(guard)
        return restate(theorem.conclusion.args[1], theorem, assume(guard))

    while waiting or leading:
        if statement.op is Op.FORALL and (binder := statement.binder):
            name, premise, env = lowering.bind(binder, env, search.fresh(sort_of_variable(binder.symbol)))
            statement = statement.args[0]
            is_mentioned = binder.symbol in free_symbols(statement, *filter(None, [binder.premise]))
            if is_mentioned and theorem.conclusion.op == "forall":  # lowering drops a vacuous quantifier
                theorem = instantiate(theorem, name)
            theorem = past(premise, theorem)
            value = given.get(binder.symbol) or namesakes.get(binder.symbol.name)
            waiting.discard(binder.symbol)
            if value is not None and fits(value.sort, name.sort):
                values[name] = value
            else:
                opened.append(name)
        elif statement.op is Op.IMPLIES:
            theorem, statement = past(lowering.at(statement.args[0], env), theorem), statement.args[1]
        elif waiting and statement.definition:
            env, statement = lowering.arguments(statement, env), statement.definition.body
        elif waiting and statement.symbol and statement.symbol.value:
            statement = statement.symbol.value
        else:
            break
    for guard in reversed(guards):
        theorem = discharge(guard, theorem)
    theorem = specialise(theorem, values)
    return for_all(opened, _for_each_member(members, theorem) if members else theorem)


def written_values(scope: Scope) -> Iterator[Expr]:
    """The `let`s, and what the facts give to a definition or put in a set. They are likely values for a quantifier."""
    yield from (mention(entry, entry.span) for entry in scope if isinstance(entry, Symbol))
    pending = [entry.statement for entry in scope if isinstance(entry, Fact)]
    while pending:
        statement = pending.pop()
        if statement.op in (Op.AND, Op.NOT):
            pending += statement.args
        elif statement.op in (Op.CALL, Op.MEMBER):
            yield from (each for each in statement.args if isinstance(each.type, Indexed | Number))
