"""The random variables of an author's counterexample: lists by outcome after `Pr = […]`, and named distributions."""

from __future__ import annotations

from dataclasses import replace

from verify.documents.source import SourceError, Span
from verify.language.syntax.surface import Assignment, Node
from verify.language.terms.context import Context
from verify.language.terms.distributions import named_distribution, named_distributions, read_distribution
from verify.language.terms.matching import Matcher, Slot, accepts
from verify.language.terms.terms import term
from verify.language.tree.chance import values_of
from verify.language.tree.claims import TABLE
from verify.language.tree.expressions import Expr, Number, Op, Symbol
from verify.language.tree.nodes import from_one, literal
from verify.language.tree.printing import show
from verify.language.tree.substitute import is_integral, mention


class RandomValues:
    """Each value is a term in independent sources, which are plain symbols with a distribution each."""

    def __init__(self, table: Assignment | None) -> None:
        self.sources: list[tuple[Symbol, Expr]] = []
        self._table = table
        self._outcome: Symbol | None = None

    def read(self, slot: Slot, matcher: Matcher, context: Context, owner: str) -> Expr:
        node = self._with_sources(slot.argument, context)
        drawn = {f"#{place}": mention(symbol, symbol.span) for place, (symbol, _) in enumerate(self.sources, 1)}
        context = replace(context, values={**context.values, **drawn})
        if node.kind != "list" or (self._table is None and not isinstance(slot.type, Number)):
            return term(node, context, matcher.expectation(slot.type))
        if self._table is None:
            fix = f"add `{TABLE} = [1/2, 1/2]` or the like, with the probability of each"
            raise SourceError(node.span, f"`{slot.binder.symbol.name}` has a value for each outcome here: {fix}")
        outcome = self._the_outcome(self._table.value, len(node.children), node.span, context)
        cells = [term(each, context, matcher.expectation(slot.type)) for each in node.children]
        for cell in cells:
            matcher.infer(slot.type, cell)
        matcher.require(matcher.missing(slot.type), node.span)
        cells = [accepts(slot.binder, matcher.type(slot.type), cell, owner, context) for cell in cells]
        shape = next((cell.type for cell in cells if not is_integral(cell.type)), cells[0].type)
        listed = Expr(Op.LIST, tuple(cells), from_one(literal(len(cells), node.span), shape), node.span)
        return Expr(Op.INDEX, (listed, mention(outcome, node.span)), shape, node.span)

    def check_table_is_used(self) -> None:
        if self._table and not self._outcome:
            fix = "list a random variable's value at each, as in `X = [0, 1]`"
            raise SourceError(self._table.name.span, f"no value depends on these outcomes: {fix}")

    def _the_outcome(self, chances: Node, count: int, span: Span, context: Context) -> Symbol:
        if chances.kind != "list":
            raise SourceError(chances.span, f"`{TABLE}` lists the probabilities of the outcomes: write `[1/2, 1/2]`")
        if len(chances.children) != count:
            problem = f"`{TABLE}` has {len(chances.children)} outcomes, but this list has {count}"
            raise SourceError(span, f"{problem}: give one value for each")
        if self._outcome is None:
            named = named_distribution("Categorical", [term(chances, context)], chances.span, context)
            self._outcome = Symbol(TABLE, values_of(named), named.span)
            self.sources.append((self._outcome, named))
        return self._outcome

    def _with_sources(self, node: Node, context: Context) -> Node:
        """With a new source in place of each distribution that it names."""
        head = node.children[0] if node.kind == "call" else node
        is_named = head.text in named_distributions() and context.is_built_in(head, head.text) and head is not node
        if is_named and (head.text, len(node.children)) != ("Gamma", 2):  # that is the function
            named = read_distribution(node, context, term)
            self.sources.append((Symbol(show(named), values_of(named), named.span), named))
            return Node("name", (), node.span, f"#{len(self.sources)}")  # which no author can write
        if node.binders and any(each.text in set(named_distributions()) - {"Gamma"} for each in node.walk()):
            raise SourceError(node.span, "a distribution under a binder has two meanings: list each member")
        children = tuple(self._with_sources(each, context) for each in node.children)
        return replace(node, children=children) if children != node.children else node
