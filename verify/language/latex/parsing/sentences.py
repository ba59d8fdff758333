"""What each clause belongs to: the qualifier before it, the chain above it, or nothing."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile

from verify.documents.source import between
from verify.language.latex.parsing.binding import free_letters
from verify.language.latex.parsing.clauses import ARROWS, COMMAS, Clause, grouped, is_index_set, last_row
from verify.language.latex.parsing.tree import COLUMN, PAUSE, TIGHT, Tex


def clauses_of(tex: Tex) -> list[Clause]:
    clauses = grouped(tex)
    for position in range(1, len(clauses)):
        clauses[position] = _in_its_place(clauses[position], clauses[:position], clauses[position + 1 :])
    return _with_chains_joined(clauses)


def unread(clause: Clause, first: str, second: str, fix: str) -> Clause:
    return replace(clause, tex=Tex("unread", clause.tex.span, f"this has two readings, {first} and {second}: {fix}"))


def _in_its_place(clause: Clause, before: Sequence[Clause], after: Sequence[Clause]) -> Clause:
    """A clause after a qualifier may be more of that qualifier, or the next statement."""
    sign, previous = clause.sign, before[-1]
    if sign.type == TIGHT:
        return unread(clause, "a decimal comma", "two statements", "write a point, or a space after the comma")
    if sign.type == COLUMN and not clause.qualifies and sign.text in COMMAS:
        return replace(clause, role="if")
    if clause.qualifies or not previous.qualifies:
        return clause
    qualifiers = list(takewhile(lambda each: each.qualifies, reversed(before)))[::-1]
    placed = clause if clause.bracketed != previous.bracketed else _after_qualifiers(clause, qualifiers, before, after)
    if placed is not clause or not _strays_from(qualifiers, clause, before, after):
        return placed
    if not clause.starts_a_row and (clause.bracketed or _restricts(clause, qualifiers)):
        return replace(clause, role="if")
    fix = "write `\\text{ with }` before a condition, or give a further statement its own formula"
    return unread(clause, 'a condition of the "for all"', "a further statement", fix)


def _strays_from(
    qualifiers: Sequence[Clause], clause: Clause, before: Sequence[Clause], after: Sequence[Clause]
) -> bool:
    """Whether it has a letter that was just quantified, as in `f(t) > 0 \\ \\forall t, \\ g(t) = 0`."""
    ahead = takewhile(lambda each: not each.starts_a_row, after)
    is_trailing = len(qualifiers) < len(before) and qualifiers[0].sign.text not in ARROWS
    has_its_own = any(each.qualifies or each.sign.text in (*ARROWS, ":", "so") for each in ahead)
    if not is_trailing or has_its_own or clause.sign.text not in (*COMMAS, "and", ";"):
        return False
    binding = [each for each in qualifiers if each.role == "forall" or each.listed]
    if clause.starts_a_row or qualifiers[0].starts_a_row:
        return _restricts(clause, binding)
    has_a_bare_sum = any(node.is_("operator") for side in clause.tex.children for node in side.factors)
    free = {letter.text for letter in free_letters(clause.tex.factors)}
    return not has_a_bare_sum and not free.isdisjoint(name.text for each in binding for name in each.names)


def _after_qualifiers(
    clause: Clause, qualifiers: Sequence[Clause], before: Sequence[Clause], after: Sequence[Clause]
) -> Clause:
    sign, previous = clause.sign, before[-1]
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
    spoken_of = {letter for each in before if each.role in ("", "if") for letter in each.tex.letters}
    if goes_on and not (opens or ahead) and _is_a_range(previous) and spoken_of.isdisjoint(_quantified(qualifiers)):
        goes_on = None  # a "for all" that is about nothing before it may have its statement after it
    if goes_on is None:
        fix = "give a further statement its own row, and write further conditions with no comma or gap before `and`"
        return unread(clause, "more of the condition", "a further statement", fix)
    is_one_more = previous.tex.kind != "chain" and not _quantified([previous]) & {name.text for name in clause.names}
    quantifies = clause.is_a_bound and (not _is_a_range(previous) or (is_one_more and sign.text == ","))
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
    return bool(qualifier.listed) or qualifier.tex.kind != "chain" or is_index_set(qualifier.tex)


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


def _conditioned_on(clauses: Iterable[Clause]) -> set[str]:
    conditions = (each for each in clauses if each.role in ("if", "for") and not _is_a_range(each))
    return {letter for each in conditions for letter in each.tex.letters}
