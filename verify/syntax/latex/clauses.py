"""Groups what stands between a formula's commas and words: `a, b \\ge 0` and `i = 1, \\dots, m` are one clause each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from verify.syntax.latex.names import lettered
from verify.syntax.latex.tree import Tex
from verify.syntax.tokens import Token


@dataclass(frozen=True)
class Clause:
    sign: Token  # what joins it to the clause before
    tex: Tex
    names: tuple[Tex, ...] = ()  # what it is about: those before its relation, or those that it quantifies
    listed: tuple[Tex, ...] = ()  # the `1, …, m` of a range
    qualifies: bool = False  # it says for which values the others hold
    bracketed: bool = False

    @property
    def starts_a_row(self) -> bool:
        return self.sign.type == "ROW"

    def spread(self) -> list[Tex]:
        """The clause for each of its names."""
        if len(self.names) < 2 or self.tex.kind != "chain":
            return [self.tex]
        return [replace(self.tex, children=(name, *self.tex.children[1:])) for name in self.names]


def clauses_of(tex: Tex) -> list[Clause]:
    clauses: list[Clause] = []
    pending = list(_members(tex))
    while pending:
        clause, count = _clause(pending, clauses[-1] if clauses else None)
        clauses.append(clause)
        del pending[:count]
    return clauses


def _members(tex: Tex) -> Iterator[Clause]:
    signs = tex.signs if tex.kind == "list" else (Token("", "", tex.span),)
    for position, (sign, member) in enumerate(zip(signs, tex.members, strict=True)):
        inside = member.children[0] if member.is_("brackets", "()") and member.children else None
        if position and sign.text == "," and inside and _is_aside(inside):
            first, *rest = _members(inside)
            first = replace(first, sign=first.sign if first.sign.text else sign)
            yield from (replace(each, bracketed=True) for each in (first, *rest))
        else:
            yield Clause(sign, member)


def _is_aside(inside: Tex) -> bool:
    return any(member.kind == "chain" for member in inside.members) or (
        inside.kind == "list" and bool(inside.signs[0].text)
    )


def _is_name(tex: Tex) -> bool:
    symbol = lettered(tex)
    return symbol is not None and not symbol.powers


def _clause(members: Sequence[Clause], previous: Clause | None) -> tuple[Clause, int]:
    first = members[0]
    count = 0
    while count < len(members) and _is_name(members[count].tex) and (count == 0 or members[count].sign.text == ","):
        count += 1
    names = tuple(member.tex for member in members[:count])
    quantifies = first.sign.text == "forall"
    chain = members[count].tex if count < len(members) and (count == 0 or members[count].sign.text == ",") else None
    if chain is None or chain.kind != "chain" or (count and not _is_name(chain.children[0])):
        return (replace(first, names=names, qualifies=True), count) if quantifies and count else (first, 1)
    subjects = [side for side in chain.children[:2] if _is_name(side)][:1]
    in_row = takewhile(lambda member: member.sign.text == "," and not member.starts_a_row, members[count + 1 :])
    listed = listed_members(chain, [member.tex for member in in_row])
    if count and quantifies and previous is None and not listed and chain.signs[0].text == "=":
        return replace(first, names=names, qualifies=True), count
    is_range = bool(listed) or (previous is not None and _is_index_set(chain))
    qualifies = (quantifies and bool(subjects)) or is_range or first.sign.text == "if"
    clause = replace(first, tex=chain, names=(*names, *subjects), listed=listed, qualifies=qualifies)
    return clause, count + max(len(listed), 1)


def _is_index_set(chain: Tex) -> bool:
    """`i \\in [n]` or `i \\in \\{1, \\dots, n\\}`."""
    collection = chain.children[-1]
    if [sign.text for sign in chain.signs] != ["in"] or not chain.children[0].is_("letter") or not collection.children:
        return False
    members = collection.children[0].members
    return any(each.has_dots for each in members) or (collection.is_("brackets", "[]") and len(members) == 1)


def listed_members(chain: Tex, following: Sequence[Tex]) -> tuple[Tex, ...]:
    """The `1, …, m` of `i = 1, …, m`, if that is what `chain` starts."""
    if [sign.text for sign in chain.signs] not in (["="], ["in"]) or not chain.children[0].is_("letter"):
        return ()
    listed = [chain.children[1]]
    for member in following:
        is_complete = any(each.has_dots for each in listed) and not listed[-1].factors[-1].is_("symbol", "…")
        if is_complete or member.kind == "chain":
            break
        listed.append(member)
    is_range = any(each.has_dots for each in listed) or (len(listed) > 1 and all(each.is_("number") for each in listed))
    return tuple(listed) if is_range and (len(listed) > 1 or len(listed[0].factors) <= 4) else ()
