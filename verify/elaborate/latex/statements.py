"""A formula's statements: what commas, arrows and words such as "for all" make of its chains."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from verify.documents.source import SourceError, Span, between
from verify.elaborate.binders import member_of
from verify.elaborate.latex import ranges
from verify.elaborate.latex.ranges import Index
from verify.elaborate.latex.reader import Reader, ambiguous, not_read
from verify.elaborate.latex.relations import links, set_of
from verify.elaborate.nodes import conjuncts, joined, proposition, same
from verify.elaborate.shapes import said
from verify.elaborate.substitute import Substitution, free_symbols, mention, without_lets
from verify.elaborate.tree import INTEGER, TRUTH, Binder, Expr, Op, SetOf, Truth
from verify.syntax.latex.clauses import Clause, clauses_of
from verify.syntax.latex.names import lettered
from verify.syntax.latex.tree import Tex

_TOGETHER = ("", ",", ";", "and", "so")


def statement(tex: Tex, at: Reader) -> Expr:
    return replace(joined(Op.AND, steps(tex, at), tex.span), span=tex.span)


def steps(tex: Tex, at: Reader, claimed: bool = False) -> list[Expr]:
    """Statements that together are the formula. Where it is `claimed`, what may be a condition of it is an error."""
    parts = _split(clauses_of(tex), ("implies", "iff"))
    if len(parts) == 1:
        return _alternatives(parts[0], at, claimed)
    if qualifier := next((clause for part in parts for clause in part if clause.qualifies and not clause.listed), None):
        raise ambiguous(qualifier.tex.span, "a qualifier of one side", "one of the whole", "write it in the comment")
    sides = [joined(Op.AND, _alternatives(part, at, False), _span(part)) for part in parts]
    found, premises = [], [sides[0]]
    for part, previous, side in zip(parts[1:], sides, sides[1:], strict=False):
        span = between(part[0].sign.span, side.span)
        if part[0].sign.text == "iff":
            found.append(proposition(Op.IFF, span, previous, side))
        else:  # in a derivation, each line may use all before it
            found.append(proposition(Op.IMPLIES, span, joined(Op.AND, premises, span), side))
        premises = [*premises, side]
    return found


def _span(clauses: Sequence[Clause]) -> Span:
    return between(clauses[0].tex.span, clauses[-1].tex.span)


def _split(clauses: Sequence[Clause], signs: Sequence[str]) -> list[list[Clause]]:
    parts: list[list[Clause]] = []
    for clause in clauses:
        if not parts or clause.sign.text in signs:
            parts.append([])
        parts[-1].append(clause)
    return parts


def _alternatives(clauses: Sequence[Clause], at: Reader, claimed: bool) -> list[Expr]:
    parts = _split(clauses, ("or",))
    if len(parts) == 1:
        return _qualified(clauses, at, claimed)
    if any(len(part) > 1 for part in parts):
        raise ambiguous(parts[1][0].sign.span, "`or` between neighbours", "`or` between all on each side")
    choices = [joined(Op.AND, _qualified(part, at, False), _span(part)) for part in parts]
    return [joined(Op.OR, choices, _span(clauses))]


def _qualified(clauses: Sequence[Clause], at: Reader, claimed: bool) -> list[Expr]:
    """A qualifier covers the statements since the one before it, or all that follow where it comes first."""
    groups: list[tuple[list[Clause], list[Clause]]] = [([], [])]
    for position, clause in enumerate(clauses):
        if position == 0 and clause.sign.text in ("implies", "iff", "or"):
            clause = replace(clause, sign=clause.sign._replace(text=""))
        stated, qualifiers = groups[-1]
        if clause.qualifies:
            qualifiers.append(clause)
        elif (
            stated and qualifiers and qualifiers[-1].tex.span.line >= stated[0].tex.span.line and not _leads(groups[-1])
        ):
            groups.append(([clause], []))
        else:
            stated.append(clause)
    if not groups[-1][0]:
        raise SourceError(_span(clauses), "this formula states nothing: it needs a relation, such as `=`")
    return [step for stated, qualifiers in groups for step in _group(stated, qualifiers, at, claimed)]


def _leads(group: tuple[list[Clause], list[Clause]]) -> bool:
    first, qualifier = group[0][0].tex.span, group[1][-1].tex.span
    return (qualifier.line, qualifier.column) < (first.line, first.column)


@dataclass
class Qualifiers:
    indices: list[Index] = field(default_factory=list)
    variables: list[Binder] = field(default_factory=list)  # new ones
    renewed: list[Binder] = field(default_factory=list)  # declared ones, of which "for all" makes a copy
    conditions: list[Tex] = field(default_factory=list)


def read_qualifiers(clauses: Sequence[Clause], at: Reader) -> Qualifiers:
    found = Qualifiers()
    for clause in clauses:
        inner = ranges.inside(found.indices, at)
        tex = clause.tex
        if clause.sign.text == "if" and not clause.listed:
            found.conditions.append(tex)
        elif clause.listed:
            ends = ranges.counted_range(clause.listed, inner)
            found.indices += [ranges.new_index(name, at, *ends) for name in clause.names]
        elif tex.kind != "chain":
            for name in clause.names:
                _for_all(name, found, at)
        elif tex.signs[0].text == "in" and not _is_interval(tex.children[1]):
            _members(clause.names, set_of(tex.children[1], inner), found, at)
        elif len(tex.children) == 3 and _is_index(clause.names[0], at) and {s.text for s in tex.signs} <= {"<", "<="}:
            found.indices += [ranges.new_index(name, at, *ranges.bounds(tex, inner)) for name in clause.names]
        else:
            for name in clause.names:
                _for_all(name, found, at)
            found.conditions += clause.spread()
    return found


def _is_interval(tex: Tex) -> bool:
    return tex.is_("brackets", "()", "[]", "(]", "[)") and bool(tex.children) and len(tex.children[0].members) == 2


def _is_index(name: Tex, at: Reader) -> bool:
    value = at.variable(ranges.index_name(name) or "", name.span)
    return value.type == INTEGER if value else name.text in "ijklmnt"


def _for_all(name: Tex, found: Qualifiers, at: Reader) -> None:
    value = at.variable(ranges.index_name(name) or "", name.span)
    if value is None:
        found.indices.append(ranges.new_index(name, at))
    elif (binder := at.binder_of(value.symbol)) and not binder.implicit:
        found.renewed.append(binder)
    else:
        raise not_read(name.span, "`for all` over a size or a `let`", "a size already stands for every value")


def _members(names: Sequence[Tex], domain: Expr, found: Qualifiers, at: Reader) -> None:
    if not isinstance(domain.type, SetOf):
        raise SourceError(domain.span, f"`\\in` needs a set on its right, but {said(domain)}")
    for name in names:
        symbol = replace(ranges.new_index(name, at).symbol, type=domain.type.element)
        found.variables.append(Binder(symbol) if domain.op is Op.EVERYTHING else member_of(symbol, domain))


def _group(stated: Sequence[Clause], clauses: Sequence[Clause], at: Reader, claimed: bool) -> list[Expr]:
    qualifiers = read_qualifiers(clauses, at)
    is_binding = qualifiers.conditions or qualifiers.renewed or qualifiers.variables
    if is_binding and len(stated) > 1 and not _leads((list(stated), list(clauses))):
        fix = "give each statement a formula of its own"
        raise ambiguous(clauses[0].tex.span, "a qualifier of the last statement", "one of them all", fix)
    outer = at.under(*qualifiers.variables)
    outer = replace(
        outer, context=replace(outer.context, bound=outer.context.bound | {b.symbol for b in qualifiers.renewed})
    )

    def read(inner: Reader) -> list[Expr]:
        conditions = [statement(condition, inner) for condition in qualifiers.conditions]
        found = list(_stated(stated, inner, claimed))
        if not conditions:
            return found
        return [proposition(Op.IMPLIES, each.span, joined(Op.AND, conditions, each.span), each) for each in found]

    return [_closed(each, qualifiers, at) for each in ranges.for_all(qualifiers.indices, read, outer)]


def _closed(step: Expr, qualifiers: Qualifiers, at: Reader) -> Expr:
    span = step.span
    for binder in reversed(qualifiers.variables):
        declared = at.context.values.get(binder.symbol.name)
        if declared and declared.symbol in free_symbols(step):  # through a `let`
            step = Substitution({declared.symbol: mention(binder.symbol, span)}).term(without_lets(step))
        if binder.symbol in free_symbols(step):
            step = Expr(Op.FORALL, (step,), TRUTH, span, binder=binder)
    for binder in reversed(qualifiers.renewed):
        if binder.symbol in free_symbols(step):
            inner, copy = Substitution({}).under(binder)
            step = Expr(Op.FORALL, (inner.term(without_lets(step)),), TRUTH, span, binder=copy)
    return step


def _stated(clauses: Sequence[Clause], at: Reader, claimed: bool) -> Iterator[Expr]:
    for position, clause in enumerate(clauses):
        sign = clause.sign
        if sign.text not in (*_TOGETHER, "where", ":") or (sign.text == ":" and position):
            what = {"|": "a condition after `|`", "exists": "`\\exists`"}.get(sign.text, f'the text "{sign.text}"')
            raise not_read(sign.span, what, "put a remark in round brackets, at the end of its row")
        if position and sign.text == "," and _shares_its_bounds(clauses[position - 1].tex, clause.tex):
            raise ambiguous(sign.span, "bounds for both names", "two statements", "write each with its own bounds")
        found = [link for tex in clause.spread() for link in _links(tex, at)]
        if claimed and position and (sign.text == "where" or _may_be_a_condition(clause)):
            if not all(_is_known(link, at) for link in found):
                fix = "state it first with `assume` or `let`, just as it stands here"
                raise ambiguous(clause.tex.span, "a condition of the formula", "a further claim", fix)
        else:
            yield from found


def _links(tex: Tex, at: Reader) -> list[Expr]:
    if tex.kind == "chain":
        return links(tex, at)
    value = at(tex)
    if not isinstance(value.type, Truth):
        raise SourceError(tex.span, f"a statement is needed here, but {said(value)}: a relation may be missing")
    return [value]


def _shares_its_bounds(first: Tex, second: Tex) -> bool:
    """`0 \\le a, b \\le 1`."""
    if not (first.kind == second.kind == "chain" and len(first.signs) == len(second.signs) == 1):
        return False
    directions = {sign.text[0] for sign in (*first.signs, *second.signs)}
    named = lettered(first.children[1]) and lettered(second.children[0]) and not lettered(first.children[0])
    return bool(named) and directions in ({"<"}, {">"})


def _may_be_a_condition(clause: Clause) -> bool:
    """The `x > 0` of `\\log(e^x) = x, \\quad x > 0`."""
    tex = clause.tex
    if clause.bracketed:
        return True
    if tex.kind != "chain" or clause.sign.text in ("and", "so") or clause.starts_a_row:
        return False
    return any(sign.text != "=" for sign in tex.signs) and any(lettered(side) for side in tex.children)


def _is_known(link: Expr, at: Reader) -> bool:
    if link.op is Op.MEMBER and link.args[1].op is Op.EVERYTHING or link.op is Op.EQUAL and same(*link.args):
        return True
    facts = [fact for known in at.context.known() for fact in conjuncts(known)]
    return all(any(same(part, fact) for fact in facts) for part in conjuncts(link))
