"""A formula as a term, as the steps of a check, or as what it declares."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from itertools import takewhile
from typing import TypeVar

from verify.documents.source import SourceError, Span
from verify.elaborate.context import Context, Elaborate
from verify.elaborate.latex.reader import Reader, spellings
from verify.elaborate.latex.statements import steps
from verify.elaborate.latex.terms import is_ones, is_space, term
from verify.elaborate.names import Names
from verify.elaborate.nodes import same
from verify.elaborate.substitute import sizes_in
from verify.elaborate.tree import Expr, Indexed
from verify.syntax.greek import spelt_out
from verify.syntax.latex.clauses import clauses_of
from verify.syntax.latex.derivatives import varied_names
from verify.syntax.latex.names import lettered
from verify.syntax.latex.parser import parse_formula
from verify.syntax.latex.tree import Tex
from verify.syntax.surface import Node

Read = TypeVar("Read")


def tree_of(node: Node, names: Names) -> Tex:
    """Read once, with the macros that stood before it."""
    if node not in names.formulas:
        names.formulas[node] = parse_formula(node.text, node.text_span or node.span, names.macros_for(node)).tree
    return names.formulas[node]


def read(tex: Tex, context: Context, plain: Elaborate, how: Callable[[Tex, Reader], Read]) -> Read:
    """A bold 1 has the one declared size with which the formula's shapes agree."""
    at = Reader(context, term, plain)
    at.check_forms_of_letters(tex)
    sized = {node.children[0] for node in tex.walk() if node.sub and node.children}
    if not any(is_ones(node) and node not in sized for node in tex.walk()):
        return how(tex, at)
    readings = []
    for size in _sizes(context):
        try:
            readings.append(how(tex, replace(at, ones=size)))
        except SourceError as error:
            failure = error
    if len(readings) == 1:
        return readings[0]
    if not readings and len(list(_sizes(context))) == 1:
        raise failure
    return how(tex, at)


def _sizes(context: Context) -> Iterator[Expr]:
    seen: list[Expr] = []
    for value in context.values.values():
        for size in list(sizes_in(value.type))[isinstance(value.type, Indexed) :]:
            if size.number != 1 and not any(same(size, other) for other in seen):
                seen.append(size)
                yield size


def formula(node: Node, context: Context, plain: Elaborate) -> Expr:
    return read(tree_of(node, context.names), context, plain, term)


def claimed_steps(node: Node, context: Context, plain: Elaborate) -> list[Expr]:
    return read(tree_of(node, context.names), context, plain, lambda tex, at: steps(tex, at, claimed=True))


def moved_by(node: Node, names: Names) -> Iterator[str]:
    """The names that a formula differentiates in, however they are spelt."""
    return (spelling for name in varied_names(tree_of(node, names)) for spelling in spellings(name))


def names_in(tex: Tex) -> Iterator[str]:
    """Every name that the formula may mean."""
    for node in tex.walk():
        if symbol := lettered(node):
            yield from (
                symbol.head,
                symbol.name,
                *symbol.spellings(symbol.sub),
                *symbol.spellings(symbol.sub, symbol.upper),
            )


def undeclared_sizes(tex: Tex, declared: Collection[str]) -> Iterator[tuple[str, Span]]:
    """The names in upper limits, in the ends of ranges and in `\\mathbb{R}^n` that nothing declares."""
    known = {spelt_out(name) for name in declared}
    places: list[Tex] = []
    for node in tex.walk():
        if node.base.is_("operator", "sum", "prod") or node.base.is_("word", "min", "max"):
            named = takewhile(lambda member: member.kind != "chain", _limits(node))
            known |= {
                *(each.text for each in named),
                *(each.children[0].text for each in _limits(node) if each.children),
            }
            places += [node.sup] if node.sup else []
            places += [member.children[-1] for member in _limits(node) if len(member.children) > 2]
        elif is_space(node) and node.sup:
            places.append(node.sup)
        elif node.kind == "list":
            places += [clause.listed[-1] for clause in clauses_of(node) if clause.listed] if node.signs else []
    for place in places:
        for symbol, span in _names_outside_scripts(place.children[-1] if place.kind == "chain" else place):
            if known.isdisjoint(names_in(symbol)) and (found := lettered(symbol)):
                yield found.spellings(found.sub)[0], span


def _limits(operator: Tex) -> tuple[Tex, ...]:
    return operator.sub.members if operator.sub else ()


def _names_outside_scripts(tex: Tex) -> Iterator[tuple[Tex, Span]]:
    if lettered(tex):
        yield tex, tex.span
    elif tex.kind in ("sum", "run") or tex.is_("brackets", "()"):
        for child in tex.children:
            yield from _names_outside_scripts(child)
