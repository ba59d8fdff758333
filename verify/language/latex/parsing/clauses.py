"""Groups what stands between a formula's commas and words: `a, b \\ge 0` and `i = 1, \\dots, m` are one clause each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Literal

from verify.documents.limits import MAX_NESTING
from verify.documents.source import between
from verify.language.latex.parsing.names import lettered
from verify.language.latex.parsing.tree import IID, INDEPENDENTLY, ROW, SYSTEM, TIGHT, WIDE, Tex
from verify.language.syntax.tokens import Token

ARROWS = ("implies", "iff")
RISING, FALLING = {"<", "<="}, {">", ">="}
COMMAS = ("", ",")  # a gap alone is the empty one
# "for" may speak of every value, or only of the present one.
Role = Literal["", "if", "for", "forall"]
_ROLES: dict[str, Role] = {"if": "if", "unless": "if", "for": "for", "forall": "forall"}


@dataclass(frozen=True)
class Clause:
    sign: Token  # what joins it to the clause before
    tex: Tex
    names: tuple[Tex, ...] = ()  # what it is about: those before its relation, or those that it quantifies
    listed: tuple[Tex, ...] = ()  # the `1, …, m` of a range
    role: Role = ""  # how it restricts the others, if it does
    also: tuple[Tex, ...] = ()  # the `j` of `\forall i \ne j`, which it quantifies if nothing else declares it
    bracketed: bool = False
    continues: bool = False  # it takes up a chain that a condition has interrupted

    @property
    def qualifies(self) -> bool:
        return bool(self.role)

    @property
    def starts_a_row(self) -> bool:
        return self.sign.type in (ROW, SYSTEM)

    @property
    def is_a_bound(self) -> bool:
        """`x > 0`, `0 \\le t \\le 1` or `x \\in S`, as conditions are written."""
        tex = self.tex
        is_an_order = all(sign.text not in ("=", "∼", IID, INDEPENDENTLY, *"⊥⟂⫫") for sign in tex.signs)
        return tex.kind == "chain" and is_an_order and any(map(is_name, tex.children))

    def spread(self) -> list[Tex]:
        """The clause for each of its names."""
        if len(self.names) < 2 or self.tex.kind != "chain":
            return [self.tex]
        sides = self.tex.children
        return [
            replace(self.tex, children=tuple(name if s is self.names[-1] else s for s in sides)) for name in self.names
        ]


def grouped(tex: Tex) -> list[Clause]:
    clauses: list[Clause] = []
    pending = list(_members(tex))
    while pending:
        clause, count = _clause(pending, is_first=not clauses)
        clauses.append(clause)
        del pending[:count]
    return clauses


def _members(tex: Tex) -> Iterator[Clause]:
    signs = tex.signs if tex.kind == "list" else (Token("", "", tex.span),)
    for position, (sign, member) in enumerate(zip(signs, tex.members, strict=True)):
        inside = member.children[0] if member.is_("brackets", "()", "[]") and member.children else None
        if position and sign.text in COMMAS and inside and _is_aside(inside):
            first, *rest = _members(inside)
            first = replace(first, sign=first.sign._replace(type=sign.type) if first.sign.text else sign)
            yield from (replace(each, bracketed=True) for each in (first, *rest))
        else:
            yield Clause(sign, member)


def _is_aside(inside: Tex) -> bool:
    return any(member.kind == "chain" for member in inside.members) or (
        inside.kind == "list" and bool(inside.signs[0].text)
    )


def is_name(tex: Tex) -> bool:
    symbol = lettered(tex)
    return symbol is not None and not symbol.powers


def _clause(members: Sequence[Clause], is_first: bool) -> tuple[Clause, int]:
    first = members[0]
    role = _ROLES.get(first.sign.text, "")
    in_row = [
        first,
        *takewhile(lambda member: member.sign.text == "," and not member.starts_a_row, members[1:MAX_NESTING]),
    ]
    texs = [member.tex for member in in_row]
    if role and (shared := shared_bounds(texs)):
        return replace(first, tex=shared[0], names=shared[1], role=role), len(shared[1])
    names = tuple(takewhile(is_name, texs))
    count = len(names)
    chain = texs[count] if count < len(texs) else None
    is_apart = chain is not None and count > 0 and bool(role) and in_row[count].sign.type == WIDE
    # In `\forall i, j, \ i \ne j`, the relation is about the names, and not one that each of them stands in.
    is_apart |= chain is not None and any(name.is_("letter") and name.text in chain.letters for name in names)
    if chain is None or chain.kind != "chain" or (count and not is_name(chain.children[0])) or is_apart:
        return (replace(first, names=names, role=role), count) if role and count else (replace(first, role=role), 1)
    subjects = [side for side in chain.children[: 2 + (len(chain.signs) > 2)] if is_name(side)]
    subjects = subjects[-1:] if len(chain.signs) == 2 and not count else subjects[:1]
    if role == "forall" and not subjects and len(chain.children[0].letters) == 1 and chain.signs[0].text != "in":
        subjects = [node for node in chain.children[0].walk() if node.is_("letter")][:1]  # `\forall |x| \le 1`
    if role in ("for", "forall") and not count and len(chain.signs) != 2 and chain.signs[0].text != "in":
        others = tuple(side for side in chain.children[1:] if side.is_("letter") and side not in subjects)
        first = replace(first, also=others)
    listed = listed_members(chain, texs[count + 1 :])
    is_the_statement = count + 1 == len(members) or chain.signs[0].text == "="
    if count and role and is_first and not listed and is_the_statement:
        return replace(first, names=names, role=role), count
    if len(listed) == 2 and in_row[count + 1].sign.type == TIGHT and not role and not listed[-1].has_dots:
        listed = ()  # `x = 2,5`
    if listed or (not is_first and is_index_set(chain) and first.sign.text in (*COMMAS, "where")):
        role = role or "forall"
    return replace(first, tex=chain, names=(*names, *subjects), listed=listed, role=role), count + max(len(listed), 1)


def shared_bounds(members: Sequence[Tex]) -> tuple[Tex, tuple[Tex, ...]] | None:
    """`1 \\le i, j \\le n` as `1 \\le j \\le n`, and the names that are between these bounds."""
    between_them = list(takewhile(is_name, members[1:]))
    first, last = members[0], next(iter(members[1 + len(between_them) :]), members[0])
    if last is first or not (first.kind == last.kind == "chain" and len(first.signs) == len(last.signs) == 1):
        return None
    signs = {sign.text for sign in (*first.signs, *last.signs)}
    names = (first.children[1], *between_them, last.children[0])
    if is_name(first.children[0]) or not all(map(is_name, names)) or not (signs <= RISING or signs <= FALLING):
        return None
    sides = (first.children[0], *last.children)
    return Tex("chain", between(first.span, last.span), children=sides, signs=(*first.signs, *last.signs)), names


def is_index_set(chain: Tex) -> bool:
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
    listed = [chain.children[1], *takewhile(lambda member: member.kind != "chain", following)]
    # The `j` of `i = 1, …, n, j, k = 1, …, m` belongs to the next range.
    last_dots = max((position for position, member in enumerate(listed) if member.has_dots), default=0)
    end = last_dots + 1 + listed[last_dots].factors[-1].is_("symbol", "…")
    while len(listed) > end and (len(listed) <= len(following) and is_name(listed[-1]) or listed[-1].is_("brackets")):
        listed.pop()
    is_range = any(each.has_dots for each in listed) or (len(listed) > 1 and all(each.is_("number") for each in listed))
    return tuple(listed) if is_range and (len(listed) > 1 or len(listed[0].factors) <= 4) else ()


def last_row(chain: Tex) -> int:
    """The number of links before the last that starts a row."""
    return max((position for position, sign in enumerate(chain.signs) if sign.type == ROW), default=0)
