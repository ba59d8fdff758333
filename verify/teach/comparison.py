"""Whether a submission's claim says what the sheet's does. Typed trees are compared, so layout and names are free."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from dataclasses import fields
from weakref import WeakKeyDictionary

from verify.language.tree.claims import Claim, Fact
from verify.language.tree.expressions import Binder, Definition, Expr, Symbol, Type
from verify.language.tree.obligations import statement_of
from verify.language.tree.printing import brief
from verify.language.tree.walk import subterms
from verify.teach.marks import Fault

_OF_DEFINITIONS: WeakKeyDictionary[Definition, bytes] = WeakKeyDictionary()


def difference(submitted: Claim, set_: Claim) -> Fault | None:
    """None if the two have one kind, and the same variables, assumptions and conclusion under the same definitions."""
    if submitted.kind != set_.kind:
        return Fault(f"the sheet has a `{set_.kind}`, and this is declared as `{submitted.kind}`", submitted.span)
    ours, theirs = _Statement(submitted), _Statement(set_)
    if (ours.variables, ours.facts.keys(), ours.conclusion) == (
        theirs.variables,
        theirs.facts.keys(),
        theirs.conclusion,
    ):
        return None
    if fault := next(_changed_definitions(submitted, set_), None):
        return fault
    if ours.variables != theirs.variables:
        return Fault("the statement was changed: its `given` and `let` lines are not the sheet's", submitted.span)
    for fact in (fact for key, fact in ours.facts.items() if key not in theirs.facts):
        return Fault(f"the statement was changed: the sheet has no assumption `{brief(fact.statement)}`", fact.span)
    for fact in (fact for key, fact in theirs.facts.items() if key not in ours.facts):
        return Fault(f"the statement was changed: the assumption `{brief(fact.statement)}` is missing", submitted.span)
    return Fault(f"the statement was changed: the sheet has `show {brief(set_.conclusion)}`", submitted.unaided.span)


def _changed_definitions(submitted: Claim, set_: Claim) -> Iterator[Fault]:
    """The innermost first, since a change in it shows in all that use it."""
    sheets = {(each.name, _of_definition(each)) for each in _definitions(set_)}
    for definition in reversed(_definitions(submitted)):
        name = definition.name
        if (name, _of_definition(definition)) not in sheets:
            if any(name == known for known, _ in sheets):
                yield Fault(f"the definition of `{name}` is not the sheet's", definition.span)
            else:
                yield Fault(f"the statement uses a definition of `{name}`, which the sheet's does not", definition.span)


def _definitions(claim: Claim) -> list[Definition]:
    return list(dict.fromkeys(term.definition for term in subterms(statement_of(claim)) if term.definition))


def _of_definition(definition: Definition) -> bytes:
    if definition not in _OF_DEFINITIONS:
        digests = _Digests()
        _OF_DEFINITIONS[definition] = _digest(
            [*map(digests.declare, definition.binders)], digests.term(definition.body)
        )
    return _OF_DEFINITIONS[definition]


def _digest(*parts: object) -> bytes:
    return hashlib.sha256(repr(parts).encode()).digest()


class _Statement:
    def __init__(self, claim: Claim) -> None:
        digests = _Digests()
        self.variables = [digests.declare(entry) for entry in claim.scope if not isinstance(entry, Fact)]
        self.facts = {digests.term(entry.statement): entry for entry in claim.scope if isinstance(entry, Fact)}
        self.conclusion = digests.term(claim.conclusion)


class _Digests:
    """A symbol counts by how many were declared around it, and a definition by its body."""

    def __init__(self) -> None:
        self._numbers: dict[Symbol, int] = {}
        self._depth = 0
        self._known: dict[tuple[int, int], bytes] = {}  # shared subtrees would take exponential time

    def declare(self, entry: Binder | Symbol) -> bytes:
        symbol, said = (entry.symbol, entry.premise) if isinstance(entry, Binder) else (entry, entry.value)
        self._numbers[symbol] = self._depth
        self._depth += 1
        return _digest(type(entry).__name__, self._type(symbol.type), said and self.term(said))

    def term(self, term: Expr) -> bytes:
        key = id(term), self._depth
        if key not in self._known:
            symbol, shape = term.symbol, self._type(term.type)
            named = symbol and (
                self._numbers[symbol] if symbol in self._numbers else symbol.value and self.term(symbol.value)
            )
            bound = term.binder and self.declare(term.binder)
            parts = [self.term(part) for part in term.args]
            self._depth = key[1]
            called = term.definition and _of_definition(term.definition)
            continued = term.continued and term.op.name.endswith("_OVER")  # elsewhere it is only a way of writing
            self._known[key] = _digest(term.op.name, shape, term.number, named, bound, parts, called, continued)
        return self._known[key]

    def _type(self, shape: Type | Expr | bool) -> object:
        if isinstance(shape, Expr | bool):
            return shape if isinstance(shape, bool) else self.term(shape)
        return type(shape).__name__, [self._type(getattr(shape, field.name)) for field in fields(shape)]
