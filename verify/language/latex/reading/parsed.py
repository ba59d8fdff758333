"""Each formula is parsed once."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from weakref import WeakSet

from verify.documents.source import SourceError
from verify.language.latex.parsing.parser import parse_in_part
from verify.language.latex.parsing.tree import Tex
from verify.language.syntax.surface import Node
from verify.language.terms.names import Names

_FAULTY: WeakSet[Node] = WeakSet()


def tree_of(node: Node, names: Names) -> Tex:
    """With the macros that stood before it."""
    if node not in names.formulas:
        names.formulas[node] = parse_in_part(node.text, node.text_span or node.span, names.macros_for(node))
    return names.formulas[node]


def trees_of(nodes: Iterable[Node], names: Names) -> Iterator[Tex]:
    """Of those that can be parsed."""
    for node in nodes:
        if node not in names.formulas and node not in _FAULTY:
            _FAULTY.add(node)
            with suppress(SourceError):
                tree_of(node, names)
        if node in names.formulas:
            yield names.formulas[node]
