"""Gives values to the variables of a definition or claim, and infers the sizes that go with them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from verify.documents.source import SourceError, Span
from verify.language.syntax.surface import Node
from verify.language.terms.builtins import forms
from verify.language.terms.context import Context, Elaborate
from verify.language.terms.shapes import adapted, fitted, size_pairs
from verify.language.tree.expressions import Binder, Definition, Expr, Function, Op, Symbol, Type
from verify.language.tree.sizes import solve_size
from verify.language.tree.substitute import Substitution, free_symbols, substitute
from verify.language.tree.walk import sizes_in


class Slot(NamedTuple):
    binder: Binder
    type: Type  # the binder's, in terms of what is in scope and of the other slots
    argument: Node


def parameters(definition: Definition) -> list[Binder]:
    return [binder for binder in definition.binders if not binder.implicit]


def accepts(binder: Binder, type_: Type, value: Expr, owner: str, context: Context) -> Expr:
    """The value for a binder. A listed set needs no integer by type, as its premise names each value."""
    listed = binder.domain is not None and binder.domain.op is Op.LISTED
    return fitted(value, type_, context, f"`{binder.symbol.name}` of {owner}", whole=not listed)


def is_pliant(node: Node, context: Context) -> bool:
    """Whether a term may need its place to settle its sizes: a function's bare name, or a call that leaves one open."""
    head = node.children[0] if node.kind == "call" else node
    if head.kind != "name" or head.text in context.values:
        return False
    definition = context.names.definitions.find(head.text, head.span)
    if definition is None:
        return head is node and "(" in forms().get(head.text, "")
    given = [] if head is node else parameters(definition)
    shown = free_symbols(*(size for binder in given for size in sizes_in(binder.symbol.type)))
    return any(binder.implicit and binder.symbol not in shown for binder in definition.binders)


class Matcher:
    def __init__(self, sizes: Iterable[Symbol], owner: str, context: Context, term: Elaborate) -> None:
        self.values: dict[Symbol, Expr] = {}
        self._open = dict.fromkeys(sizes)  # what is still without a value, in order
        self._owner, self._context, self._term = owner, context, term

    def read(self, slots: Sequence[Slot]) -> None:
        """Elaborates the arguments. Those whose shape depends on where they stand come after the others."""
        self._open.update(dict.fromkeys(slot.binder.symbol for slot in slots))
        for slot in sorted(slots, key=lambda slot: is_pliant(slot.argument, self._context)):
            self.give(slot.binder.symbol, self._term(slot.argument, self._context, self.expectation(slot.type)))
            self.infer(slot.type, self.values[slot.binder.symbol])
        for slot in slots:  # `Real^(m + n)` may have had to wait for m
            self.infer(slot.type, self.values[slot.binder.symbol])

    def check(self, slots: Sequence[Slot]) -> None:
        for binder, type_, argument in slots:
            value = self.values[binder.symbol]
            if size_pairs(type_, adapted(value, type_, self._context).type) is not None:
                self.require(self.missing(type_), argument.span)
            self.values[binder.symbol] = accepts(binder, self.type(type_), value, self._owner, self._context)

    def give(self, symbol: Symbol, value: Expr) -> None:
        self.values[symbol] = value
        self._open.pop(symbol, None)

    def infer(self, pattern: Type, value: Expr) -> None:
        if self._open and (value := adapted(value, pattern, self._context)).op is not Op.ZERO:
            self.equate(pattern, value.type)

    def equate(self, pattern: Type, actual: Type) -> None:
        for size, other in size_pairs(pattern, actual) or []:
            unknown = [symbol for symbol in free_symbols(size) if symbol in self._open]
            if len(unknown) == 1 and (found := solve_size(substitute(size, self.values), other, unknown[0])):
                self.give(unknown[0], found)

    def type(self, pattern: Type) -> Type:
        return Substitution(self.values).type(pattern)

    def missing(self, pattern: Type) -> list[Symbol]:
        used = free_symbols(*sizes_in(pattern))
        return [symbol for symbol in self._open if symbol in used]

    def require(self, sizes: Iterable[Symbol], span: Span) -> None:
        for size in sizes:
            if size not in self.values:
                raise SourceError(
                    span,
                    f"the size `{size.name}` of {self._owner} does not follow from the arguments: "
                    f"give one that has this size (`0*ones(n)` for zero), or declare `{size.name} in Nat` there",
                )

    def expectation(self, pattern: Type) -> Type | None:
        # Of a function, only the argument's type is ever looked at.
        return (
            None if self.missing(pattern.argument if isinstance(pattern, Function) else pattern) else self.type(pattern)
        )
