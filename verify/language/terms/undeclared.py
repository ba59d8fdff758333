"""What a first look at some lines finds, before they are typed: sizes that nothing declares, and `grad` variables."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from verify.documents.source import Span
from verify.language.syntax.surface import Binding, Node, Statement
from verify.language.terms.binders import member_of
from verify.language.terms.context import Context
from verify.language.terms.derivatives import DERIVATIVES
from verify.language.terms.names import Names
from verify.language.tree.expressions import INTEGER, Binder, Definition, Symbol
from verify.language.tree.nodes import at_least


def _moved_names(nodes: Iterable[Node], file_names: Names) -> frozenset[str]:
    """The names that a `grad` among the nodes differentiates in."""
    names = set()
    for node in nodes:
        if node.kind == "call" and node.children[0].text in DERIVATIVES:
            variable = node.children[-1]
            while variable.kind == "index":
                variable = variable.children[0]
            names.add(variable.text)
        elif node.kind == "latex":
            from verify.language.latex.reading.formulas import moved_by

            names.update(moved_by(node, file_names))
    return frozenset(names)


def with_formulas_of(terms: Iterable[Node], context: Context) -> Context:
    """The context, told what these terms differentiate in and which formulas they hold."""
    nodes = [node for term in terms for node in term.walk()]
    formulas = (node for node in nodes if node.kind == "latex")
    return replace(context, moved=context.moved | _moved_names(nodes, context.names), taken=(*context.taken, *formulas))


def implicit_sizes(lines: Iterable[Statement], context: Context) -> list[Binder]:
    """A binder for each size that a binder in these lines uses where nothing has declared it."""
    finder = _SizeFinder(context)
    declared = set(context.values)
    for line in lines:
        finder.bindings(line.binders, declared)
        for assignment in line.assignments:
            finder.term(assignment.value, declared)
            declared.add(assignment.name.text)
        if line.term:
            finder.term(line.term, declared)
    finder.found.pop("infinity", None)
    return [size_binder(name, span) for name, span in finder.found.items()]


def size_binder(name: str, span: Span) -> Binder:
    return member_of(Symbol(name, INTEGER, span), at_least(1, span), implicit=True)


class _SizeFinder:
    def __init__(self, context: Context) -> None:
        self.found: dict[str, Span] = {}
        self._names = context.names

    def bindings(self, bindings: Sequence[Binding], declared: set[str]) -> None:
        for binding in bindings:
            if binding.form == "formula":
                self._formula(binding.sets[0], declared)
                continue
            for part in binding.parts:
                if binding.form not in ("from", "drawn", "tending"):
                    self._space(part, declared)
                self.term(part, declared)
            declared.update(name.name for name in binding.names)

    def _formula(self, node: Node, declared: set[str]) -> None:
        from verify.language.latex.reading.formulas import undeclared_sizes
        from verify.language.latex.reading.givens import names_declared, places_of_sizes
        from verify.language.latex.reading.parsed import tree_of

        tree = tree_of(node, self._names)
        declared.update(names_declared(tree))
        for name, span in undeclared_sizes(tree, declared, places_of_sizes(tree)):
            self._size(Node("name", (), span, name), declared)

    def term(self, node: Node, declared: set[str]) -> None:
        if node.kind == "latex":
            from verify.language.latex.reading.formulas import undeclared_sizes
            from verify.language.latex.reading.parsed import tree_of

            for name, span in undeclared_sizes(tree_of(node, self._names), declared):
                self._size(Node("name", (), span, name), declared)
        if node.binders:
            declared = set(declared)
            self.bindings(node.binders, declared)
        for child in node.children:
            self.term(child, declared)

    def _space(self, node: Node, declared: set[str]) -> None:
        if node.kind == "power":
            self._space(node.children[0], declared)
            self._size(node.children[1], declared)
        elif node.kind == "call" and node.children[0].text == "Random":
            self._space(node.children[-1], declared)
        elif node.kind == "call" and node.children[0].text == "Density":
            for each in (each for each in node.walk() if each.kind == "relation"):
                self._space(each.children[-1], declared)
        elif node.kind == "range":
            for end in node.children:
                self._size(end, declared)

    def _size(self, node: Node, declared: set[str]) -> None:
        if node.kind == "name" and node.text not in declared and not self._is_constant(node.text):
            self.found.setdefault(node.text, node.span)
        elif node.kind in ("sum", "product", "negate", "power", "pair", "call"):
            for child in node.children[1:] if node.kind == "call" else node.children:
                self._size(child, declared)

    def _is_constant(self, name: str) -> bool:
        entries = self._names.definitions.entries(name)
        return any(not isinstance(entry, Definition) or not entry.binders for entry in entries)
