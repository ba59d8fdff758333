"""The author's own counterexample."""

from __future__ import annotations

from dataclasses import replace

from verify.documents.source import SourceError, Span
from verify.language.statements.goals import stand_in
from verify.language.statements.proofs import prove
from verify.language.statements.random_values import RandomValues
from verify.language.syntax.surface import Assignment, Block, Node, Statement
from verify.language.terms.context import Context
from verify.language.terms.densities import read_masses
from verify.language.terms.matching import Matcher, Slot, accepts
from verify.language.terms.names import suggestion
from verify.language.terms.terms import term
from verify.language.tree.claims import TABLE, Fact, Need, Obligation, Proof, Scope, Witness
from verify.language.tree.expressions import INTEGER, Binder, Density, Expr, Op, Symbol
from verify.language.tree.nodes import joined, literal, negation, quantified
from verify.language.tree.printing import brief
from verify.language.tree.substitute import Substitution, free_symbols, mention
from verify.language.tree.walk import sizes_in

_OWNER = "the claim"


def witness(line: Statement, block: Block | None, scope: Scope, conclusion: Expr, empty: Context) -> Witness:
    """`empty` has the file's names and none of the claim's."""
    binders = [entry for entry in scope if isinstance(entry, Binder)]
    is_table = any(each.symbol.is_random for each in binders) and all(each.symbol.name != TABLE for each in binders)
    table = next((each for each in line.assignments if is_table and each.name.text == TABLE), None)
    random = RandomValues(table)
    values = _values(tuple(each for each in line.assignments if each is not table), line.span, binders, random, empty)
    random.check_table_is_used()
    _check_random_values(values, binders, random, block, line.span)
    lets = {
        binder.symbol: stand_in(binder, values[binder.symbol], binder.symbol.name, line.span)
        for binder in binders
        if binder.symbol in values and not binder.symbol.is_random
    }
    substitution = Substitution({symbol: mention(let, line.span) for symbol, let in lets.items()})
    goal = substitution.term(_failure(scope, conclusion, set(lets), line.span))
    unvalued = {binder.symbol for binder in binders} - set(lets)
    derived = [
        substitution.let(entry)
        for entry in scope
        if isinstance(entry, Symbol) and unvalued.isdisjoint(free_symbols(mention(entry, entry.span)))
    ]
    context = empty.entered(*lets.values(), *derived)
    proof = (
        prove(block, goal, context) if block else Proof(goal, (), Obligation("qed", context.scope, goal, line.span), ())
    )
    needs = [Need((), values[symbol], line.span) for symbol in lets] + [Need(context.scope, goal, line.span)]
    proof = replace(proof, needs=(*needs, *proof.needs))
    given = tuple((binder.symbol, values[binder.symbol]) for binder in binders if binder.symbol in values)
    return Witness(given, proof, line.span, tuple(random.sources))


def _check_random_values(
    values: dict[Symbol, Expr], binders: list[Binder], random: RandomValues, block: Block | None, span: Span
) -> None:
    sources = {symbol for symbol, _ in random.sources}
    plain = [value for symbol, value in values.items() if not symbol.is_random]
    for value in (*plain, *[named for _, named in random.sources]):
        if not sources.isdisjoint(free_symbols(value)):
            raise SourceError(value.span, f"`{brief(value)}` may not depend on the outcome: write it in plain numbers")
    if len(plain) == len(values):
        return
    for symbol in (each.symbol for each in binders if each.symbol.is_random and each.symbol not in values):
        raise SourceError(span, f"`{symbol.name}` has no value: give one to every random variable, or to none")
    if block:
        raise SourceError(span, "values of random variables are checked by evaluation alone: leave out the proof")


def _failure(scope: Scope, conclusion: Expr, valued: set[Symbol], span: Span) -> Expr:
    """The premises and assumptions hold and the conclusion fails, for some values of the other binders."""
    parts = [negation(conclusion)]  # from the last to the first
    for entry in reversed(scope):
        if isinstance(entry, Fact):
            parts.append(entry.statement)
        elif isinstance(entry, Binder) and entry.symbol not in valued:
            parts = [quantified(Op.EXISTS, [entry], joined(Op.AND, parts[::-1], span), span)]
        elif isinstance(entry, Binder) and entry.premise:
            parts.append(entry.premise)
    return joined(Op.AND, parts[::-1], span)


def _values(
    assignments: tuple[Assignment, ...], span: Span, binders: list[Binder], random: RandomValues, context: Context
) -> dict[Symbol, Expr]:
    """Each value may use the names before it, and the sizes that those have settled."""
    slots = _slots(assignments, binders)
    sizes = [binder.symbol for binder in binders if binder.symbol.type == INTEGER]
    matcher = Matcher(sizes, _OWNER, context, term)
    implicit = {binder.symbol.name for binder in binders if binder.implicit}
    for slot in sorted(slots, key=lambda slot: (not slot.binder.implicit, bool(_mentions(slot, implicit)))):
        for name in _mentions(slot, implicit.difference(context.values)):
            raise SourceError(name.span, f"the size `{name.text}` has no value yet: add `{name.text} = …`")
        if slot.binder.symbol.is_random:
            value = random.read(slot, matcher, context, _OWNER)
        elif isinstance(slot.type, Density) and slot.argument.text not in context.values:
            value = read_masses(slot.argument, slot.type, context, term)
        else:
            value = term(slot.argument, context, matcher.expectation(slot.type))
        matcher.infer(slot.type, value)
        if value.number == 0:  # zero fits any size, so take the least
            for size in matcher.missing(slot.type):
                if all(size not in matcher.missing(other.type) for other in slots if other.argument.text != "0"):
                    matcher.give(size, literal(1, span))
        if not matcher.missing(slot.type):
            value = accepts(slot.binder, matcher.type(slot.type), value, _OWNER, context)
        matcher.give(slot.binder.symbol, value)
        context = context.entered(
            *(
                stand_in(binder, matcher.values[binder.symbol], binder.symbol.name, span)
                for binder in binders
                if binder.symbol in matcher.values and binder.symbol.name not in context.values
            )
        )
    for slot in slots:
        matcher.infer(slot.type, matcher.values[slot.binder.symbol])
    _check_sizes_are_given(slots, binders, matcher)
    matcher.check(slots)
    return matcher.values


def _mentions(slot: Slot, names: set[str]) -> list[Node]:
    nodes = list(slot.argument.walk())
    bound = {declared.name for node in nodes for binding in node.binders for declared in binding.names}
    return [node for node in nodes if node.kind == "name" and node.text in names and node.text not in bound]


def _check_sizes_are_given(slots: list[Slot], binders: list[Binder], matcher: Matcher) -> None:
    for slot in slots:
        value = matcher.values[slot.binder.symbol]
        if type(value.type) is not type(slot.type) and value.number != 0:
            continue  # the shape is wrong, which is the better thing to say
        used = free_symbols(*sizes_in(slot.type))
        for symbol in (binder.symbol for binder in binders):
            if symbol in used and symbol not in matcher.values:
                raise SourceError(
                    slot.argument.span, f"the shape of this value depends on `{symbol.name}`: add `{symbol.name} = …`"
                )


def _slots(assignments: tuple[Assignment, ...], binders: list[Binder]) -> list[Slot]:
    by_name = {binder.symbol.name: binder for binder in binders}
    slots: dict[str, Slot] = {}
    for assignment in assignments:
        name, span = assignment.name.text, assignment.name.span
        if name not in by_name:
            fix = suggestion(name, by_name) or "give values only to what `given` declares, and to sizes"
            raise SourceError(span, f"`{name}` is not a variable of this claim: {fix}")
        if name in slots:
            raise SourceError(span, f"the name `{name}` is repeated: give it one value")
        slots[name] = Slot(by_name[name], by_name[name].symbol.type, assignment.value)
    return list(slots.values())
