"""A hint as a theorem: its source, at the values that the author gave."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from verify.kernel.formulas import TRUE
from verify.kernel.terms import Term, fits
from verify.kernel.theorem import Theorem, assume, discharge, instantiate, specialise
from verify.language.lowering.terms import Env, Lowering, sort_of_variable
from verify.language.tree.chance import is_random
from verify.language.tree.claims import Claim, Fact, Hint, Scope, symbol_of
from verify.language.tree.expressions import Binder, Expr, Indexed, Number, Op, Symbol
from verify.language.tree.obligations import statement_of
from verify.language.tree.substitute import free_symbols, mention
from verify.prove.facts.search import Search, fallible
from verify.prove.terms.derived import distinct, for_all, restate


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
    return distinct(filter(None, found)) or [source]


@fallible
def _at(
    search: Search,
    lowering: Lowering,
    theorem: Theorem,
    statement: Expr,
    given: Mapping[Symbol, Term],
    namesakes: Mapping[str, Term],
) -> Theorem:
    env: Env = {}
    values: dict[Term, Term] = {}
    opened: list[Term] = []
    guards: list[Term] = []
    waiting, leading = set(given), bool(namesakes)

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
    return for_all(opened, specialise(theorem, values))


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
