"""What stands before a place: the names that can be written there, and what is known."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import field, replace
from typing import Protocol

from verify.documents.limits import MAX_SCOPE
from verify.documents.records import record
from verify.documents.source import SourceError, Span
from verify.language.syntax.surface import Node
from verify.language.terms.names import Names
from verify.language.tree.claims import Entry, Fact, Scope, symbol_of
from verify.language.tree.expressions import Binder, Definition, Expr, Symbol, Type
from verify.language.tree.substitute import free_symbols, mention
from verify.language.tree.walk import subterms


@record()
class _Condition:
    statement: Expr
    outer: _Condition | None


@record()
class LocalFunction:
    """A function of notes. The outer variables that it is made of come first among its definition's binders."""

    definition: Definition
    captured: tuple[Symbol, ...]
    parameters: tuple[Binder, ...]  # these and `result` are in terms of the outer variables
    result: Type
    lets: frozenset[Symbol] = frozenset()  # those that were written out in its body
    is_doubtful: bool = False  # nothing says that its parameter is a number, and it may be meant for a whole vector


@record()
class Context:
    names: Names
    moved: frozenset[str] = frozenset()  # the names that some `grad` of this claim or definition differentiates in
    scope: Scope = ()
    values: Mapping[str, Expr] = field(default_factory=dict)
    labels: Mapping[str, Fact] = field(default_factory=dict)
    condition: _Condition | None = None  # within a statement: the left of an `and`, a filter, and the like
    functions: Mapping[str, LocalFunction] = field(default_factory=dict)
    bound: frozenset[Symbol] = frozenset()  # those that the present term binds
    taken: tuple[Node, ...] = ()  # the formulas of this claim, or of the comments so far
    claimed: Node | None = None  # the statement of the `show` or `have` that is being read
    assumed: tuple[Node, ...] = ()  # the parts that `and` joins in the `assume` that is being read
    chosen: Mapping[Symbol, Expr] = field(default_factory=dict)  # by a `let`, each from a set of optimisers
    around: Sequence[Node] = ()  # all formulas between the same two `reset`s

    def entered(self, *entries: Entry) -> Context:
        """The context after the entries, whose names and labels hide earlier ones."""
        symbols = [symbol for symbol in map(symbol_of, entries) if symbol]
        if entries and len(self.scope) + len(entries) > MAX_SCOPE:
            last = entries[-1]
            span = last.symbol.span if isinstance(last, Binder) else last.span
            raise SourceError(span, f"more than {MAX_SCOPE:,} names and facts are in scope, the limit: state a lemma")
        values = {symbol.name: mention(symbol, symbol.span) for symbol in symbols}
        labels = {entry.label: entry for entry in entries if isinstance(entry, Fact) and entry.label}
        return replace(
            self,
            scope=(*self.scope, *entries),
            values={**self.values, **values} if values else self.values,
            labels={**self.labels, **labels} if labels else self.labels,
        )

    def binding(self, *binders: Binder) -> Context:
        return replace(self.entered(*binders), bound=self.bound | {binder.symbol for binder in binders})

    def assuming(self, statement: Expr) -> Context:
        return replace(self, condition=_Condition(statement, self.condition))

    def is_built_in(self, node: Node, word: str) -> bool:
        """Whether the node is this word, and nothing has been declared under it."""
        is_free = word not in self.values and word not in self.functions and not self.names.definitions.entries(word)
        return node.kind == "name" and node.text == word and is_free

    def called_in(self, expr: Expr) -> Iterator[LocalFunction]:
        functions = {function.definition: function for function in self.functions.values()}
        nodes = subterms(expr, definitions=False) if functions else ()
        return (functions[node.definition] for node in nodes if node.definition in functions)

    def check_can_vary(self, symbol: Symbol, expr: Expr, span: Span) -> None:
        """A function holds the value of a `let`, and would not move with it. Nor would an optimiser."""
        moving = {symbol}
        for point, optimisers in self.chosen.items():
            if point is not symbol and not moving.isdisjoint(free_symbols(optimisers)):
                moving.add(point)
                if point in free_symbols(expr):
                    problem = f"`{point.name}` is an optimiser for one `{symbol.name}`, and cannot vary with it"
                    raise SourceError(span, f"{problem}: define it by its formula, or declare it with `given`")
        for function in self.called_in(expr) if symbol.value else ():
            if symbol in function.lets:
                name = function.definition.name
                raise SourceError(span, f"`{name}` cannot vary with the `let` `{symbol.name}`: make that a parameter")

    def known(self) -> Iterator[Expr]:
        for entry in self.scope:
            if isinstance(entry, Fact):
                yield entry.statement
            elif isinstance(entry, Binder) and entry.premise:
                yield entry.premise
        condition = self.condition
        while condition:
            yield condition.statement
            condition = condition.outer


class Elaborate(Protocol):
    """`terms.term`, as handed to the modules that it is built from."""

    def __call__(self, node: Node, context: Context, expected: Type | None = None) -> Expr: ...
