"""A formula's statements: what commas, rows and words such as "for all" make of its chains."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby, pairwise

from verify.documents.source import Span, between
from verify.language.latex.parsing.clauses import COMMAS, Clause, is_name, last_row, shared_bounds
from verify.language.latex.parsing.names import spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Refusal, ambiguous, not_read
from verify.language.latex.reading.sentences.asides import is_known, may_be_a_condition, may_go_on_with_a_condition
from verify.language.latex.reading.sentences.qualifiers import qualified, speaks_of
from verify.language.latex.reading.sentences.relations import links
from verify.language.tree.expressions import Expr, Op
from verify.language.tree.nodes import joined

_TOGETHER = (*COMMAS, ";", "and", "so", "where", ":")


def span_of(clauses: Sequence[Clause]) -> Span:
    return between(clauses[0].tex.span, clauses[-1].tex.span)


@dataclass
class _Group:
    """Statements, and the qualifiers that stand before or after them."""

    stated: list[Clause] = field(default_factory=list)
    leading: list[Clause] = field(default_factory=list)
    trailing: list[Clause] = field(default_factory=list)


def statements(clauses: Sequence[Clause], at: Reader) -> list[Expr]:
    """Of clauses with no arrow between them."""
    groups = _groups(clauses)
    if not groups[-1].stated:
        raise Refusal(span_of(groups[-1].leading), "this states nothing: it needs a relation, such as `=`")
    found: list[Expr] = []
    above: list[Clause] = []
    for group in groups:
        if group.stated[0].sign.text == "or" and group is not groups[0]:
            raise ambiguous(group.stated[0].sign.span, "`or` between neighbours", "`or` between all on each side")
        inherited = above if group.stated[0].continues else []
        for stated, qualifiers in _covered(group, inherited, at):
            body = [clause.tex for clause in stated]
            found += qualified(qualifiers, body, partial(_alternatives, stated, clauses), at)
        above = [*inherited, *group.leading, *group.trailing]
    return found


def _groups(clauses: Sequence[Clause]) -> list[_Group]:
    groups = [_Group()]
    runs = [list(run) for _, run in groupby(clauses, lambda clause: clause.qualifies)]
    for run, following in zip(runs, [*runs[1:], []], strict=True):
        group = groups[-1]
        if not run[0].qualifies:
            groups += [_Group()] if group.trailing else []
            groups[-1].stated += run
        elif not group.stated:
            group.leading += run
        else:
            cut = _start_of_the_next(run, following[0], bool(group.leading)) if following else len(run)
            group.trailing += run[:cut]
            groups += [_Group(leading=run[cut:])] if run[cut:] else []
    return groups


def _start_of_the_next(qualifiers: Sequence[Clause], following: Clause, after_leading_ones: bool) -> int:
    """How many of the qualifiers between two statements belong to the first."""
    if following.starts_a_row and following.sign.text not in (":", "so"):
        return len(qualifiers)
    if starts := [position for position, each in enumerate(qualifiers) if each.starts_a_row]:
        return starts[-1]
    is_then = following.sign.text == "so" and qualifiers[0].role == "if" and not following.starts_a_row
    return 0 if is_then or following.sign.text == ":" or after_leading_ones else len(qualifiers)


def _covered(group: _Group, inherited: Sequence[Clause], at: Reader) -> Iterator[tuple[list[Clause], list[Clause]]]:
    """The statements in order, with the qualifiers that hold for each. Those of its own row surely do."""
    leading, trailing, stated = group.leading, group.trailing, group.stated
    if any(clause.sign.text == "or" for clause in stated[1:]):
        if any(clause.role != "if" for clause in (*leading, *trailing)):
            raise ambiguous(span_of(leading or trailing), "a qualifier of one alternative", "one of them all")
        yield stated, [*inherited, *leading, *trailing]
        return
    ends_a_chain = any(clause.role == "if" and not clause.listed for clause in trailing)
    stated = [
        *stated[:-1],
        *(_at_its_last_row(stated[-1]) if ends_a_chain and not trailing[0].starts_a_row else stated[-1:]),
    ]
    rows = [n for n, clause in enumerate(stated) if n and clause.starts_a_row and not clause.continues]
    first_row = len(stated) if not rows or stated[0].starts_a_row and bool(leading) else rows[0]

    def qualifiers_of(position: int) -> list[Clause]:
        clause = stated[position]
        is_last = position == len(stated) - 1 or bool(trailing and trailing[0].starts_a_row)
        in_the_chain = all(each.continues for each in stated[: position + 1])
        return [
            *(_reaching(inherited, clause, at) if in_the_chain else []),
            *(leading if position < first_row else _reaching(leading, clause, at)),
            *(trailing if is_last else _reaching(trailing, clause, at)),
        ]

    for qualifiers, positions in groupby(range(len(stated)), qualifiers_of):
        yield [stated[position] for position in positions], qualifiers


def _at_its_last_row(clause: Clause) -> list[Clause]:
    """A chain as two, if its last row starts with a link."""
    tex = clause.tex
    cut = last_row(tex) if tex.kind == "chain" else 0
    if not cut:
        return [clause]
    above = replace(tex, children=tex.children[: cut + 1], signs=tex.signs[:cut])
    last = replace(tex, children=tex.children[cut:], signs=tex.signs[cut:])
    return [replace(clause, tex=above), Clause(tex.signs[cut]._replace(text=""), last, continues=True)]


def _reaching(qualifiers: Sequence[Clause], clause: Clause, at: Reader) -> list[Clause]:
    """Those of another row or statement that hold for this one too."""
    binding = [each for each in qualifiers if each.role != "if" or each.listed]
    names = [name for each in binding for name in each.names if speaks_of([clause.tex], name, at)]
    if any(not at.declared(spelling(name)) for name in names):
        return list(qualifiers)  # without them, it could not be read
    asks = [each for each in qualifiers if not each.listed and (each.role == "if" or each.tex.kind == "chain")]
    if not asks:
        return list(qualifiers)
    is_of_declared = any(at.declared(spelling(name)) for each in asks for name in each.names)
    if not names and len(binding) == len(qualifiers) and not is_of_declared:
        return []  # they bind only letters that it does not have
    fix = "repeat it on each row that it is meant for, or state it with `assume`"
    doubt = ambiguous(asks[0].tex.span, "a qualifier of its own row alone", "one of other rows too", fix)
    return list(qualifiers) if at.takes_the_milder(doubt) else []


def _alternatives(clauses: Sequence[Clause], all_clauses: Sequence[Clause], at: Reader) -> list[Expr]:
    if not any(clause.sign.text == "or" for clause in clauses[1:]):
        return list(_stated(clauses, all_clauses, at))
    if other := next((clause for clause in clauses[1:] if clause.sign.text != "or"), None):
        raise ambiguous(other.sign.span, "`or` between neighbours", "`or` between all on each side")
    each = [replace(clause, sign=clause.sign._replace(text="")) for clause in clauses]
    choices = [joined(Op.AND, list(_stated([clause], [clause], at.assumed)), clause.tex.span) for clause in each]
    return [joined(Op.OR, choices, span_of(clauses))]


def _stated(clauses: Sequence[Clause], all_clauses: Sequence[Clause], at: Reader) -> Iterator[Expr]:
    for left, right in pairwise(clauses):
        if right.sign.text == ":" and {left.tex.kind, right.tex.kind} & {"letter", "script", "run"}:
            fix = "write `\\langle A, B \\rangle` for an inner product, or `\\frac` for a ratio"
            raise not_read(right.sign.span, "`:` between two terms", fix)
    for clause in clauses:
        sign = clause.sign
        position = next((n for n, each in enumerate(all_clauses) if each.sign is sign), 0)
        previous = all_clauses[position - 1] if position else None
        if clause.tex.kind == "unread":
            raise Refusal(clause.tex.span, clause.tex.text)
        if sign.text not in _TOGETHER or (sign.text == ":" and previous and not previous.qualifies):
            what = {"|": "a condition after `|`", "exists": "`\\exists`"}.get(sign.text, f'the text "{sign.text}"')
            raise not_read(sign.span, what, "say this in the plain language, in a comment")
        if previous and sign.text == "," and shared_bounds([previous.tex, *clause.names[:-1], clause.tex]):
            raise ambiguous(sign.span, "bounds for both names", "two statements", "write each with its own bounds")
        if previous and _lists_values(previous, clause):
            raise ambiguous(sign.span, "both values", "either of them", "write `\\text{or}`")
        if position and not at.claiming and may_go_on_with_a_condition(all_clauses[position - 1 : position + 2]):
            raise ambiguous(clause.tex.span, "more of the condition", "a further statement", "`assume` it by itself")
        if previous and not previous.qualifies and may_be_a_condition(clause, previous, all_clauses, at):
            if not all(is_known(link, at) for tex in clause.spread() for link in _links(tex, at.assumed)):
                fix = 'write "if" before a condition, or state it first with `assume` or `let`, just as it stands here'
                raise ambiguous(clause.tex.span, "a condition of the formula", "a further claim", fix)
            if at.claiming:
                continue
        yield from (link for tex in clause.spread() for link in _links(tex, at))


def _lists_values(first: Clause, second: Clause) -> bool:
    """`x = 1, \\ x = -1` most often gives the solutions of an equation."""
    chains = [each.tex for each in (first, second) if each.tex.kind == "chain" and not each.qualifies]
    named = [tex for tex in chains if [sign.text for sign in tex.signs] == ["="] and is_name(tex.children[0])]
    is_beside = second.sign.text in (*COMMAS, "and") and not second.starts_a_row
    is_alike = len(named) == 2 and len({spelling(tex.children[0]) for tex in named}) == 1
    return is_beside and is_alike and not any(tex.children[1].letters for tex in named)


def _links(tex: Tex, at: Reader) -> list[Expr]:
    if tex.kind == "chain":
        return links(tex, at)
    return [at.statement(tex)]
