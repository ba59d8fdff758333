"""A formula as a term, as the steps of a check, or as what it declares."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from verify.documents.source import SourceError, Span
from verify.language.latex.parsing.binding import bound_by, free_letters, index_letters
from verify.language.latex.parsing.clauses import ARROWS, shared_bounds
from verify.language.latex.parsing.derivatives import varied_names
from verify.language.latex.parsing.names import lettered
from verify.language.latex.parsing.parser import check_is_read
from verify.language.latex.parsing.sentences import clauses_of
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading import ranges
from verify.language.latex.reading.calculus.gathering import with_calculus_gathered
from verify.language.latex.reading.calculus.tending import with_arrows_as_limits
from verify.language.latex.reading.chance.draws import with_lists_gathered
from verify.language.latex.reading.chance.lines import as_stated
from verify.language.latex.reading.names.forms import with_forms_settled, without_fonts
from verify.language.latex.reading.operations.lattice import with_extremes
from verify.language.latex.reading.operations.problems import with_limits_gathered
from verify.language.latex.reading.parsed import tree_of
from verify.language.latex.reading.reader import Reader, spellings
from verify.language.latex.reading.readings import Claiming, Refusal, ambiguous, not_read
from verify.language.latex.reading.sentences.arrows import statement, steps
from verify.language.latex.reading.sets import is_space
from verify.language.latex.reading.terms import term
from verify.language.syntax.greek import spelt_out
from verify.language.syntax.surface import Node
from verify.language.terms.context import Context, Elaborate
from verify.language.terms.names import Names, Undeclared
from verify.language.tree.expressions import TRUTH, Expr, Op
from verify.language.tree.nodes import proposition
from verify.language.tree.substitute import free_symbols


class Steps(NamedTuple):
    links: list[Expr]
    unread: list[SourceError]  # of the links that are left out
    milder: list[Expr]  # the links under the mild reading, where that is another
    doubt: str
    impossible: list[Expr]  # for each written condition, that it never holds


def reader_for(node: Node, context: Context, plain: Elaborate, claiming: Claiming | None = None) -> tuple[Tex, Reader]:
    tex = with_limits_gathered(with_extremes(with_forms_settled(tree_of(node, context.names), context), context))
    outer = Reader(context, term, plain)
    tex = with_lists_gathered(with_arrows_as_limits(with_calculus_gathered(tex, outer.declared), outer))
    for remark in tex.remarks:
        if remark.weight == "caveat" or (remark.weight != "reason" and claiming is None):
            fix = 'keep only a reason, after "by" or "since", and say any condition as a formula'
            raise not_read(remark.span, "this text may change what the formula says, and", fix)
    return tex if claiming else check_is_read(tex), Reader(context, term, plain, tex, claiming)


def formula(node: Node, context: Context, plain: Elaborate) -> Expr:
    tex, at = reader_for(node, context, plain)
    if _has_an_optimiser(tex):
        is_claimed = context.claimed is node and tex.kind == "chain"
        is_assumed = node in context.assumed and not _may_be_a_condition(tex)
        at = replace(at, is_claimed=is_claimed or (False if is_assumed else None))
    read = statement(tex, at) if tex.kind in ("chain", "list") else at(tex)
    return as_stated(read) if read.type == TRUTH and (node in context.assumed or node is context.claimed) else read


def _has_an_optimiser(tex: Tex) -> bool:
    return any(each.is_("word", "argmin", "argmax") for each in tex.walk())


def _may_be_a_condition(tex: Tex) -> bool:
    """Of the optimiser in it. There, "any one of them" would assume more than "the only one"."""
    has_an_arrow = any(sign.text in ARROWS for each in tex.walk() for sign in each.signs)
    clauses = clauses_of(tex) if tex.kind == "list" else ()
    return has_an_arrow or any(clause.qualifies and _has_an_optimiser(clause.tex) for clause in clauses)


def claimed_steps(node: Node, context: Context, plain: Elaborate) -> Steps:
    strict = Claiming()
    tex, at = reader_for(node, context, plain, strict)
    links = [*map(as_stated, [*steps(tex, at), *(link for label in tex.braced for link in _labelled(label, at))])]
    unread = list({(error.span, error.message): error for error in strict.unread}.values())
    impossible = [each for each in strict.impossible if free_symbols(each) <= free_symbols(*links)]
    if proviso := next((remark for remark in tex.remarks if remark.weight == "proviso"), None):
        doubt = ambiguous(proviso.span, "one that rests on its remark", "one that does not", "state that with `assume`")
        return Steps(links, unread, [proposition(Op.TRUE, tex.span)], doubt.message, impossible)
    milder = [*map(as_stated, steps(tex, replace(at, claiming=Claiming(is_mild=True))))] if strict.doubts else []
    return Steps(links, unread, milder, strict.doubts[0].message if strict.doubts else "", impossible)


def _labelled(label: Tex, at: Reader) -> list[Expr]:
    """What `\\underbrace{a}_{\\ge 0}` states. It may hold only under a condition, so it refutes nothing."""
    subject = label.children[0] if label.children else label
    indices = {each.text: each for each in free_letters(subject.factors) if not at.declared(each.text)}
    running = [ranges.new_index(each, at) for name, each in indices.items() if name in index_letters(subject)]
    try:
        stated = ranges.for_all(running, lambda inner: [statement(label, inner)], at)
    except (Undeclared, Refusal):
        return []  # it gives the term a name, or says what cannot be checked
    at.takes_the_milder(
        ambiguous(label.span, "a label that is claimed", "one that is not", "mend the label of the brace")
    )
    return stated


def moved_by(node: Node, names: Names) -> Iterator[str]:
    """The names that a formula differentiates in, however they are spelt."""
    varied = varied_names(tree_of(node, names))
    return (spelling for name in varied for each in (name, without_fonts(name)) for spelling in spellings(each))


def names_in(tex: Tex) -> Iterator[str]:
    """Every name that the formula may mean."""
    for node in tex.walk():
        if symbol := lettered(node):
            names = (
                symbol.head,
                symbol.name,
                *symbol.spellings(symbol.sub),
                *symbol.spellings(symbol.sub, symbol.upper),
            )
            yield from (*names, *map(without_fonts, names))


def undeclared_sizes(tex: Tex, declared: Collection[str], also: Iterable[Tex] = ()) -> Iterator[tuple[str, Span]]:
    """The names in upper limits, in the ends of ranges and in `\\mathbb{R}^n` that nothing declares."""
    known = {spelt_out(name) for name in declared}
    places = list(also)
    for node in tex.walk():
        if node.base.is_("operator", "sum", "prod") or node.base.is_("word", "min", "max"):
            named = takewhile(lambda member: member.kind != "chain", _limits(node))
            known |= bound_by(node) | {
                *(each.text for each in named),
                *(each.children[0].text for each in _limits(node) if each.children),
            }
            places += [node.sup] if node.sup else []
            places += [member.children[-1] for member in _limits(node) if len(member.children) > 2]
            places += [shared[0]] if node.sub and (shared := shared_bounds(node.sub.members)) else []
        elif node.base.is_("word", "lim") and node.sub and node.sub.kind == "chain":
            known.add(node.sub.children[0].text)
        elif (
            node.kind == "chain" and [sign.text for sign in node.signs] == ["→"] and node.children[1].is_("symbol", "∞")
        ):
            known.add(node.children[0].text)
        elif is_space(node) and node.sup:
            places.append(node.sup)
        elif node.kind == "list":
            ends = [clause.listed for clause in clauses_of(node) if clause.listed] if node.signs else []
            places += [listed[0] if listed[-1].is_("number") else listed[-1] for listed in ends]
    for place in places:
        for symbol, span in _names_outside_scripts(place.children[-1] if place.kind == "chain" else place):
            if known.isdisjoint(names_in(symbol)) and (found := lettered(symbol)):
                yield found.spellings(found.sub)[0], span


def _limits(operator: Tex) -> tuple[Tex, ...]:
    return operator.sub.members if operator.sub else ()


def _is_a_count(tex: Tex) -> bool:
    """`|\\mathcal{S}|`."""
    return tex.is_("brackets", "||") and any(each.font == "calligraphic" for each in tex.children)


def _names_outside_scripts(tex: Tex) -> Iterator[tuple[Tex, Span]]:
    if lettered(tex):
        yield tex, tex.span
    elif tex.kind in ("sum", "run") or tex.is_("brackets", "()") or _is_a_count(tex):
        for child in tex.children:
            yield from _names_outside_scripts(child)
