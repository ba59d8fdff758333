"""Matches the terms of a theorem with those of a step, in whatever order and under whatever names they are written."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import field, replace
from functools import cached_property, reduce

from verify.advice.unsettled.goals import INCREASING
from verify.documents.records import record
from verify.fuel import Fuel
from verify.language.terms.shapes import size_pairs
from verify.language.tree.chance import as_written, is_random
from verify.language.tree.expressions import Binder, Expr, Indexed, Number, Op, Symbol
from verify.language.tree.substitute import is_integral, unfold_once
from verify.language.tree.walk import is_index, outside, written_sizes
from verify.refute.evaluation import build

_ANY_ORDER = (Op.ADD, Op.MULTIPLY, Op.EQUAL, Op.UNEQUAL, Op.IFF, Op.AND, Op.OR, "dot")
_TURNED = {Op.GREATER: Op.LESS, Op.NOT_LESS: Op.AT_MOST}
_ARITHMETIC = (Op.ADD, Op.MULTIPLY, Op.INDEX, Op.RANGE, Op.AND, "reciprocal")
_TRANSPARENT = (Op.ADD, Op.MULTIPLY, "reciprocal", Op.AND, Op.IFF, Op.EQUAL, Op.LESS, Op.AT_MOST)
STEPS_FOR_A_NODE = 6


@record(eq=False)
class Node:
    """A term with its `let`s and definitions opened. A bound name is the number of binders between it and its own."""

    head: Hashable
    children: tuple[Node, ...]
    term: Expr  # as it is written
    around: tuple[Binder, ...] = ()  # the innermost first
    loose: frozenset[int] = field(default_factory=frozenset)  # those of them that it mentions

    @cached_property
    def key(self) -> Hashable:
        keys = [child.key for child in self.children]
        return self.head, frozenset(Counter(keys).items()) if self.head in _ANY_ORDER else tuple(keys)

    @cached_property
    def weight(self) -> int:
        """How much it says if two terms share it."""
        own = 0 if isinstance(self.head, Symbol | int) else 1 if self.head in _ARITHMETIC or not self.children else 2
        return own + sum(child.weight for child in self.children)

    def parts(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.parts()

    def atoms(self, is_of_a_theorem: bool = False) -> set[Hashable]:
        """The keys of what it compares, adds and multiplies. Any theorem can be made to share an entry or a power."""
        if self.head in _TRANSPARENT:
            return {key for child in self.children for key in child.atoms(is_of_a_theorem)}
        is_common = is_of_a_theorem and self.head in (Op.POWER, Op.INDEX) and not self.operators()
        return {self.key} if self.children and not is_common else set()

    def within_reach(self) -> Iterator[Node]:
        """Itself, and the terms in it on which a bound gives a bound."""
        yield self
        for child in self.children if self.head in (*_TRANSPARENT, *INCREASING, Op.POWER) else ():
            yield from child.within_reach()

    def operators(self) -> set[str]:
        return {part.head for part in self.parts() if isinstance(part.head, str)} - {"minus", "reciprocal"}


Binding = Mapping[Symbol, Node]


def node_of(term: Expr, fuel: Fuel, around: tuple[Binder, ...] = ()) -> Node:
    fuel.spend(STEPS_FOR_A_NODE)
    term = as_written(term)
    if (opened := unfold_once(term)) is not term:
        return replace(node_of(opened, fuel, around), term=term)
    if term.symbol:
        depth = next((depth for depth, binder in enumerate(around) if binder.symbol is term.symbol), None)
        return Node(term.symbol, (), term) if depth is None else Node(depth, (), term, around, frozenset([depth]))
    if term.binder:
        ends = [node_of(each, fuel, around) for each in outside(term.binder)]
        inside = [node_of(each, fuel, (term.binder, *around)) for each in term.args]
        loose = frozenset(depth - 1 for each in inside for depth in each.loose if depth)
        return Node(term.kind, (*inside, *ends), term, around, loose.union(*[each.loose for each in ends]))
    head, args = _in_one_form(term)
    children = [node_of(each, fuel, around) for each in args]
    if term.op is Op.DIVIDE:
        children[1:] = map(_reciprocal, children[1].children if children[1].head is Op.MULTIPLY else children[1:])
    if head is Op.NEGATE:
        head, children = Op.MULTIPLY, [Node("minus", (), build.number(-1)), *children]
    if head in (Op.ADD, Op.MULTIPLY, Op.AND):
        children = [part for each in children for part in (each.children if each.head is head else [each])]
    return _joined(head, children, term, around)


def _joined(head: Hashable, children: Sequence[Node], term: Expr, around: tuple[Binder, ...]) -> Node:
    return Node(head, tuple(children), term, around, frozenset[int]().union(*[each.loose for each in children]))


def _reciprocal(node: Node) -> Node:
    return _joined("reciprocal", [node], build.quotient(build.number(1), node.term), node.around)


def _in_one_form(term: Expr) -> tuple[Hashable, Sequence[Expr]]:
    args = term.args
    if term.op is Op.NUMBER or term.op is Op.ZERO:
        return ("number", term.number or 0), ()
    if isinstance(term.op, Op) and term.op in _TURNED:
        return _TURNED[term.op], args[::-1]
    if term.is_("dist"):
        return "norm", [build.total([args[0], build.negated(args[1])])]
    if term.op is Op.PRODUCT and isinstance(term.type, Number) and args[0].op is Op.TRANSPOSE:
        return "dot", [args[0].args[0], args[1]]
    return Op.MULTIPLY if term.op is Op.DIVIDE else term.kind, args or written_sizes(term)


class Matcher:
    """Gives values to some variables. A match is a guess, which the kernel is asked about later."""

    def __init__(
        self, variables: Collection[Symbol], takes_random: bool, can_write: Callable[[Expr], bool], fuel: Fuel
    ):
        self.variables, self.takes_random, self.can_write, self.fuel = variables, takes_random, can_write, fuel

    def matches(self, pattern: Node, node: Node, binding: Binding) -> Iterator[Binding]:
        self.fuel.spend()
        if isinstance(pattern.head, Symbol) and pattern.head in self.variables:
            yield from self.given(pattern.head, node, binding)
            return
        found = False
        if pattern.head == node.head and pattern.head in _ANY_ORDER:
            ordered = sorted(pattern.children, key=lambda each: (each.head in self.variables, -each.weight))
            yield from self._in_any_order(ordered, node.children, node, binding)
        elif pattern.head == node.head and len(pattern.children) == len(node.children):
            for each in self._in_turn(list(zip(pattern.children, node.children, strict=True)), binding):
                found = True
                yield each
        if not found and pattern.head is Op.INDEX:
            yield from self._as_a_family(pattern, node, binding)

    def given(self, variable: Symbol, node: Node, binding: Binding) -> Iterator[Binding]:
        if variable in binding:
            yield from [binding] * (binding[variable].key == node.key)
            return
        term = node.term
        sizes = None if node.loose else size_pairs(variable.type, term.type)
        if sizes is None or (is_integral(variable.type) and not is_integral(term.type)):
            return
        self.fuel.spend(STEPS_FOR_A_NODE * (1 + node.weight))
        if self.can_write(term) and (self.takes_random or variable.is_random == is_random(term)):
            pairs = [(node_of(own, self.fuel), node_of(other, self.fuel)) for own, other in sizes]
            yield from self._in_turn(pairs, {**binding, variable: node})

    def _in_turn(self, pairs: Sequence[tuple[Node, Node]], binding: Binding) -> Iterator[Binding]:
        if not pairs:
            yield binding
            return
        for first in self.matches(*pairs[0], binding):
            yield from self._in_turn(pairs[1:], first)

    def _in_any_order(
        self, patterns: Sequence[Node], nodes: Sequence[Node], whole: Node, binding: Binding
    ) -> Iterator[Binding]:
        """The last variable of a sum or a product takes all that is over."""
        is_elastic = whole.head in (Op.ADD, Op.MULTIPLY) and bool(patterns) and patterns[-1].head in self.variables
        if len(nodes) < len(patterns) or (len(nodes) > len(patterns) and not is_elastic):
            return
        if not patterns:
            yield binding
        elif len(patterns) == 1 < len(nodes):
            terms = [each.term for each in nodes]
            rest = build.total(terms) if whole.head is Op.ADD else reduce(_times, terms)
            yield from self.matches(patterns[0], _joined(whole.head, nodes, build.tidied(rest), whole.around), binding)
        else:
            for place, node in enumerate(nodes):
                for first in self.matches(patterns[0], node, binding):
                    yield from self._in_any_order(patterns[1:], [*nodes[:place], *nodes[place + 1 :]], whole, first)

    def _as_a_family(self, pattern: Node, node: Node, binding: Binding) -> Iterator[Binding]:
        """`x[i]` stands for any term in the index: x is then `[term for i in …]`."""
        family, *indices = pattern.children
        if family.head not in self.variables or [each.head for each in indices] != [0] or node.loose != {0}:
            return
        binder = node.around[0]
        if isinstance(family.head, Symbol) and binder.domain and is_index(binder):
            shape = Indexed(binder.domain.args[0], binder.domain.args[1], node.term.type)
            listed = build.node(Op.BUILD, shape, node.term, binder=replace(binder, implicit=False))
            yield from self.given(family.head, Node(Op.BUILD, (node,), listed), binding)


def _times(product: Expr, factor: Expr) -> Expr:
    is_reciprocal = factor.op is Op.DIVIDE and factor.args[0].number == 1
    return build.quotient(product, factor.args[1]) if is_reciprocal else build.product(product, factor)
