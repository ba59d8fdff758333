"""The scopes and goals of the two branches of `induct`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from verify.documents.source import SourceError
from verify.language.syntax.surface import Block, Statement
from verify.language.terms.binders import member_of
from verify.language.terms.context import Context
from verify.language.tree.claims import Entry, Fact, Induct, Proof, Scope, symbol_of
from verify.language.tree.expressions import INTEGER, Binder, Expr, Op, Symbol
from verify.language.tree.nodes import literal
from verify.language.tree.obligations import generalise
from verify.language.tree.substitute import Substitution, free_symbols, mention, substitute
from verify.language.tree.walk import sizes_in

Prove = Callable[[Block, Expr, Context], Proof]


def induct(step: Statement, variable: Expr, goal: Expr, context: Context, prove: Prove) -> Induct:
    binder = next((e for e in context.scope if isinstance(e, Binder) and e.symbol is variable.symbol), None)
    if binder is None or binder.domain is None or binder.domain.op is not Op.AT_LEAST or binder.memberwise:
        raise SourceError(variable.span, "`induct` needs a size, or a variable declared `in Nat`: declare it so")
    symbol, span, start = binder.symbol, step.span, binder.domain.args[0]
    kept, generalised = split_by(context.scope, binder)
    changing = {symbol, *map(symbol_of, generalised)}
    for name, function in context.functions.items():
        if held := next((each for each in function.captured if each in changing), None):
            fix = "make that a parameter, or put the `let` in each branch"
            raise SourceError(span, f"`{name}` holds `{held.name}`, which this induction changes: {fix}")
    outer = replace(context, scope=kept)

    base_entries, base_goal, base_context = _branch(symbol, start, start, generalised, goal, outer)
    base = prove(step.blocks[0], base_goal, base_context)

    counter = member_of(Symbol(symbol.name, INTEGER, variable.span), binder.domain)
    current = mention(counter.symbol, span)
    hypothesis = Fact(substitute(generalise(generalised, goal), {symbol: current}), span, step.label)
    following = Expr(Op.ADD, (current, literal(1, span)), INTEGER, span)
    entries, step_goal, inner = _branch(
        symbol, following, current, generalised, goal, outer.entered(counter, hypothesis)
    )
    inductive_step = prove(step.blocks[1], step_goal, inner)
    first = int(start.number or 0)
    return Induct(symbol, first, generalised, base_entries, base, counter, hypothesis, entries, inductive_step)


def split_by(scope: Scope, binder: Binder) -> tuple[Scope, Scope]:
    """The entries that do not depend on the binder's symbol, and those that do."""
    dependent = {binder.symbol}
    kept: list[Entry] = []
    generalised: list[Entry] = []
    for entry in scope:
        if entry is binder:
            continue
        if dependent.isdisjoint(free_symbols(*_terms_of(entry))):
            kept.append(entry)
        else:
            generalised.append(entry)
            dependent.update(filter(None, [symbol_of(entry)]))
    return tuple(kept), tuple(generalised)


def _terms_of(entry: Entry) -> list[Expr]:
    if isinstance(entry, Fact):
        return [entry.statement]
    if isinstance(entry, Symbol):
        return [mention(entry, entry.span)]
    return [*sizes_in(entry.symbol.type), *filter(None, [entry.premise])]


def _branch(
    variable: Symbol, value: Expr, named: Expr, generalised: Scope, goal: Expr, context: Context
) -> tuple[Scope, Expr, Context]:
    """The entries and the goal where the variable is `value`. There its name stands for `named`."""
    substitution = Substitution({variable: value})
    entries: list[Entry] = []
    renewed = {variable: named}
    facts: dict[Fact, Fact] = {}
    for entry in generalised:
        if isinstance(entry, Fact):
            facts[entry] = replace(entry, statement=substitution.term(entry.statement))
            entries.append(facts[entry])
        elif isinstance(entry, Binder):
            substitution, binder = substitution.under(entry)
            renewed[entry.symbol] = mention(binder.symbol, binder.symbol.span)
            entries.append(binder)
        else:
            renewed[entry] = mention(let := substitution.let(entry), entry.span)
            entries.append(let)
    # Names are carried over one by one, so that an entry that was hidden stays hidden.
    values = {name: renewed.get(old.symbol, old) if old.symbol else old for name, old in context.values.items()}
    labels = {label: facts.get(old, old) for label, old in context.labels.items()}
    inner = replace(context, scope=(*context.scope, *entries), values=values, labels=labels)
    return tuple(entries), substitution.term(goal), inner
