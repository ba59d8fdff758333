"""Groups what stands between a formula's commas and words: `a, b \\ge 0` and `i = 1, \\dots, m` are one clause each."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Literal

from verify.documents.limits import MAX_NESTING
from verify.documents.source import between
from verify.syntax.latex.names import lettered
from verify.syntax.latex.tree import COLUMN, PAUSE, ROW, SYSTEM, TIGHT, WIDE, Tex
from verify.syntax.tokens import Token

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
        return tex.kind == "chain" and all(sign.text != "=" for sign in tex.signs) and any(map(is_name, tex.children))

    def spread(self) -> list[Tex]:
        """The clause for each of its names."""
        if len(self.names) < 2 or self.tex.kind != "chain":
            return [self.tex]
        sides = self.tex.children
        return [
            replace(self.tex, children=tuple(name if s is self.names[-1] else s for s in sides)) for name in self.names
        ]


def clauses_of(tex: Tex) -> list[Clause]:
    clauses: list[Clause] = []
    pending = list(_members(tex))
    while pending:
        clause, count = _clause(pending, is_first=not clauses)
        clauses.append(clause)
        del pending[:count]
    for position in range(1, len(clauses)):
        clauses[position] = _in_its_place(clauses[position], clauses[:position], clauses[position + 1 :])
    return _with_chains_joined(clauses)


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
    if chain is None or chain.kind != "chain" or (count and not is_name(chain.children[0])) or is_apart:
        return (replace(first, names=names, role=role), count) if role and count else (replace(first, role=role), 1)
    subjects = [side for side in chain.children[: 2 + (len(chain.signs) > 2)] if is_name(side)]
    subjects = subjects[-1:] if len(chain.signs) == 2 and not count else subjects[:1]
    if role == "forall" and not subjects and len(chain.children[0].letters) == 1 and chain.signs[0].text != "in":
        subjects = [node for node in chain.children[0].walk() if node.is_("letter")][:1]  # `\forall |x| \le 1`
    if role in ("for", "forall") and not count and len(chain.signs) == 1 and chain.signs[0].text != "in":
        others = tuple(side for side in chain.children[1:] if side.is_("letter") and side not in subjects)
        first = replace(first, also=others)
    listed = listed_members(chain, texs[count + 1 :])
    is_the_statement = count + 1 == len(members) or chain.signs[0].text == "="
    if count and role and is_first and not listed and is_the_statement:
        return replace(first, names=names, role=role), count
    if len(listed) == 2 and in_row[count + 1].sign.type == TIGHT and not role and not listed[-1].has_dots:
        listed = ()  # `x = 2,5`
    if listed or (not is_first and _is_index_set(chain) and first.sign.text in (*COMMAS, "where")):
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
    listed = [chain.children[1], *takewhile(lambda member: member.kind != "chain", following)]
    # The `j` of `i = 1, …, n, j, k = 1, …, m` belongs to the next range.
    last_dots = max((position for position, member in enumerate(listed) if member.has_dots), default=0)
    end = last_dots + 1 + listed[last_dots].factors[-1].is_("symbol", "…")
    while len(listed) > end and (len(listed) <= len(following) and is_name(listed[-1]) or listed[-1].is_("brackets")):
        listed.pop()
    is_range = any(each.has_dots for each in listed) or (len(listed) > 1 and all(each.is_("number") for each in listed))
    return tuple(listed) if is_range and (len(listed) > 1 or len(listed[0].factors) <= 4) else ()


def unread(clause: Clause, first: str, second: str, fix: str) -> Clause:
    return replace(clause, tex=Tex("unread", clause.tex.span, f"this has two readings, {first} and {second}: {fix}"))


def _in_its_place(clause: Clause, before: Sequence[Clause], after: Sequence[Clause]) -> Clause:
    """A clause after a qualifier may be more of that qualifier, or the next statement."""
    sign, previous = clause.sign, before[-1]
    if sign.type == TIGHT:
        return unread(clause, "a decimal comma", "two statements", "write a point, or a space after the comma")
    if sign.type == COLUMN and not clause.qualifies and sign.text in COMMAS:
        return replace(clause, role="if")
    if clause.qualifies or not previous.qualifies or clause.bracketed != previous.bracketed:
        return clause
    qualifiers = list(takewhile(lambda each: each.qualifies, reversed(before)))[::-1]
    if sign.text == ":" and _may_say_such_that(qualifiers, before[: -len(qualifiers)]):
        return unread(clause, '"such that"', "a further statement", "write `\\text{ with }` for a condition")
    is_about_them = not _quantified(qualifiers).isdisjoint(clause.tex.letters)
    if sign.text in ("where", "subject to") and (is_about_them or not (previous.role == "if" or clause.starts_a_row)):
        return replace(clause, role="if")
    ahead = list(takewhile(lambda each: not each.starts_a_row and each.sign.text not in ARROWS, after))
    has_its_own = bool(ahead) and ahead[0].sign.text in ("if", "unless", "for", "otherwise")
    if clause.starts_a_row:
        is_like_them = not _is_a_range(previous) and not previous.tex.letters.isdisjoint(clause.tex.letters)
        may_go_on = is_like_them or (previous.role == "if" and (previous.starts_a_row or clause.is_a_bound))
        if sign.text == "and" and may_go_on and not any(each.qualifies for each in ahead):
            fix = "put a condition on the row of its `if`, and a statement in a formula of its own"
            return unread(clause, "more of the condition", "a further statement", fix)
        return clause
    if sign.text not in (*COMMAS, "and", "or") or has_its_own:
        return clause
    opens = len(qualifiers) == len(before) or qualifiers[0].sign.text in ARROWS
    if opens or qualifiers[0].starts_a_row:
        goes_on = _goes_on_before_its_statement(clause, qualifiers, ahead, opens)
    else:
        goes_on = _goes_on_after_its_statement(clause, qualifiers, ahead)
    if goes_on is None:
        fix = "give a further statement its own row, and write further conditions with no comma or gap before `and`"
        return unread(clause, "more of the condition", "a further statement", fix)
    quantifies = clause.is_a_bound and not _is_a_range(previous)
    return replace(clause, role=previous.role if quantifies else "if") if goes_on else clause


def _may_say_such_that(qualifiers: Sequence[Clause], stated: Sequence[Clause]) -> bool:
    """The colon of `f(x) \\le c \\quad \\forall x : |x| \\le 1`, where the letter is in the statement before."""
    if not stated or any(each.sign.text in ARROWS for each in qualifiers):
        return False
    return not (_quantified(qualifiers) - _quantified(stated)).isdisjoint(stated[-1].tex.letters)


def _quantified(clauses: Sequence[Clause]) -> set[str]:
    return {name.base.text for each in clauses if each.role in ("for", "forall") for name in each.names}


def _goes_on_before_its_statement(
    clause: Clause, qualifiers: Sequence[Clause], ahead: Sequence[Clause], opens: bool
) -> bool | None:
    """None where there is no telling."""
    if any(each.sign.text in ("so", ":") for each in ahead) or (ahead and clause.sign.text not in COMMAS):
        return True
    if (opens and not ahead) or not clause.is_a_bound:
        return None if clause.sign.text not in COMMAS and not opens else False
    return _restricts(clause, qualifiers) if _is_a_range(qualifiers[-1]) else None


def _goes_on_after_its_statement(clause: Clause, qualifiers: Sequence[Clause], ahead: Sequence[Clause]) -> bool | None:
    """None where there is no telling."""
    sign, previous = clause.sign, qualifiers[-1]
    is_of_a_set = previous.role != "if" and previous.tex.kind == "chain" and previous.tex.signs[0].text == "in"
    if _is_a_range(previous) or (is_of_a_set and not clause.is_a_bound):
        return _restricts(clause, qualifiers)
    is_joined = sign.text not in COMMAS and sign.type != PAUSE
    if clause.bracketed or (clause.is_a_bound and (is_joined or not sign.type)):
        return True
    if is_joined and previous.role == "if" and not sign.type and clause.tex.letters:
        return True
    return False if previous.role != "if" and ahead and ahead[0].qualifies else None


def _is_a_range(qualifier: Clause) -> bool:
    return bool(qualifier.listed) or qualifier.tex.kind != "chain" or _is_index_set(qualifier.tex)


def _restricts(clause: Clause, qualifiers: Sequence[Clause]) -> bool:
    """The `i \\ne j` of `\\forall i, j, \\ i \\ne j`."""
    quantified = {name.text for each in qualifiers for name in each.names}
    return (
        clause.is_a_bound and bool(quantified) and any(side.is_("letter", *quantified) for side in clause.tex.children)
    )


def _with_chains_joined(clauses: Sequence[Clause]) -> list[Clause]:
    """A row that starts with a relation goes on from the statement of the row above, whatever follows that there."""
    joined: list[Clause] = []
    for position, clause in enumerate(clauses):
        tex = clause.tex
        if not (joined and clause.starts_a_row and tex.kind == "chain" and tex.children[0].is_("symbol", "")):
            joined.append(clause)
            continue
        starts = [n for n, each in enumerate(joined) if each.starts_a_row or each.sign.text in (*ARROWS, "so")]
        above = joined[next((n for n in reversed(starts) if not joined[n].qualifies), 0) :]
        main, *asides = [each for each in above if not each.qualifies] or [joined[-1]]
        are_asides = all(each.is_a_bound or each.bracketed or each.sign.text == "where" for each in asides)
        if main.tex.kind != "chain" or not are_asides:
            joined.append(unread(clause, "a link of the first statement above", "of the last", "repeat its left side"))
        elif main is joined[-1]:
            sides, signs = (*main.tex.children, *tex.children[1:]), (*main.tex.signs, *tex.signs)
            joined[-1] = replace(main, tex=Tex("chain", between(main.tex.span, tex.span), children=sides, signs=signs))
        else:
            # Rows whose conditions are about the same letters are cases of one left side.
            own = takewhile(lambda each: not each.starts_a_row, clauses[position + 1 :])
            is_a_case = not _conditioned_on(own).isdisjoint(_conditioned_on(above))
            left = main.tex.children[last_row(main.tex) if is_a_case else -1]
            chain = replace(tex, children=(left, *tex.children[1:]))
            joined.append(replace(clause, tex=chain, continues=not is_a_case))
    return joined


def last_row(chain: Tex) -> int:
    """The number of links before the last that starts a row."""
    return max((position for position, sign in enumerate(chain.signs) if sign.type == ROW), default=0)


def _conditioned_on(clauses: Iterable[Clause]) -> set[str]:
    conditions = (each for each in clauses if each.role in ("if", "for") and not _is_a_range(each))
    return {letter for each in conditions for letter in each.tex.letters}
