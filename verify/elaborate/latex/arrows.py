"""`\\implies` and `\\iff`: which statements are premises, which follow, and which stand by themselves."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile

from verify.documents.source import between
from verify.elaborate.latex.qualifiers import qualified, speaks_of
from verify.elaborate.latex.reader import Reader
from verify.elaborate.latex.readings import Refusal, ambiguous
from verify.elaborate.latex.statements import span_of, statements
from verify.elaborate.nodes import joined, proposition
from verify.elaborate.tree import Expr, Op
from verify.syntax.latex.clauses import ARROWS, COMMAS, Clause, clauses_of, is_name
from verify.syntax.latex.names import spelling
from verify.syntax.latex.tree import PAUSE, ROW, WIDE, Tex

Clauses = Sequence[Clause]
_FIX = "give each statement a formula of its own, or join premises with `\\text{and}`"


def statement(tex: Tex, at: Reader) -> Expr:
    return replace(joined(Op.AND, steps(tex, at.assumed), tex.span), span=tex.span)


def steps(tex: Tex, at: Reader) -> list[Expr]:
    """Statements that together are the formula."""
    clauses = clauses_of(tex)
    clauses[1:] = [_with_its_role(clause, clauses, at) for clause in clauses[1:]]
    if not any(clause.sign.text in ARROWS for clause in clauses[1:]):
        return statements(_without_its_arrow(clauses), at)
    sentences = _split(clauses, lambda position: _starts_a_sentence(clauses, position))
    return [step for sentence in sentences for step in _sentence(sentence, at)]


def _with_its_role(clause: Clause, clauses: Clauses, at: Reader) -> Clause:
    """Some clauses show only by what is declared that they qualify the others."""
    others = [each.tex for each in clauses if each is not clause]
    is_beside = clause.sign.text in (*COMMAS, "if", "where") and not clause.starts_a_row and clause.is_a_bound
    is_new = [
        name.is_("letter") and not at.declared(name.text) and speaks_of(others, name, at) for name in clause.names
    ]
    is_bound = any(
        each.role in ("for", "forall") and {*map(spelling, each.names)} & {*map(spelling, clause.names)}
        for each in clauses
    )
    if is_beside and is_new and all(is_new) and not is_bound:
        return replace(clause, role="forall")  # the `0 < t < 1` of `t^2 < t, \\ 0 < t < 1`
    return replace(clause, role="if") if _is_a_condition_in_brackets(clause, clauses, at) else clause


def _is_a_condition_in_brackets(clause: Clause, clauses: Clauses, at: Reader) -> bool:
    """After an assumption about `\\eta`, `(\\eta > 0)` is as likely one more."""
    if clause.qualifies or not (
        clause.bracketed and clause.tex.kind == "chain" and clause.sign.text in (*COMMAS, "and")
    ):
        return False
    others = [each.tex for each in clauses if not each.bracketed]
    names = [side for each in clauses if each.bracketed for side in each.tex.children if is_name(side)]
    is_about_another = bool(names) and not any(speaks_of(others, name, at) for name in names)
    return is_about_another or (at.claiming is not None and clause.is_a_bound)


def _split(clauses: Clauses, starts: Callable[[int], bool]) -> list[Clauses]:
    cuts = [0, *filter(starts, range(1, len(clauses))), len(clauses)]
    return [clauses[first:last] for first, last in zip(cuts, cuts[1:], strict=False)]


def _without_its_arrow(clauses: Clauses) -> Clauses:
    first = clauses[0]
    return [replace(first, sign=first.sign._replace(text="")), *clauses[1:]] if first.sign.text in ARROWS else clauses


def _may_stand_alone(clauses: Clauses, position: int, after_an_arrow: bool) -> bool:
    """Whether a statement of its own may start here. After an arrow, `and` may lead to the next."""
    clause, previous = clauses[position], clauses[position - 1]
    introduced = all(each.qualifies for each in clauses[:position]) or (previous.qualifies and clause.sign.text == ":")
    is_a_tail = clause.qualifies and all(each.qualifies for each in _row_from(clauses, position))
    is_joined = clause.sign.text in (*ARROWS, "or", "where") or (clause.sign.text == "and" and not after_an_arrow)
    return not (is_joined or clause.continues or clause.bracketed or introduced or is_a_tail)


def _row_from(clauses: Clauses, position: int) -> Clauses:
    return [clauses[position], *takewhile(lambda clause: clause.sign.type != ROW, clauses[position + 1 :])]


def _starts_a_sentence(clauses: Clauses, position: int) -> bool:
    """A row with an arrow of its own owes nothing to the rows above."""
    has_an_arrow = any(clause.sign.text in ARROWS for clause in _row_from(clauses, position)[1:])
    follows_one = any(clause.sign.text in ARROWS for clause in clauses[:position])
    return clauses[position].sign.type == ROW and has_an_arrow and _may_stand_alone(clauses, position, follows_one)


def _sentence(clauses: Clauses, at: Reader) -> list[Expr]:
    parts = _split(clauses, lambda position: clauses[position].sign.text in ARROWS)
    if len(parts) == 1:
        return statements(_without_its_arrow(clauses), at)
    leading = list(takewhile(lambda clause: clause.qualifies, parts[0]))
    trailing = list(takewhile(lambda clause: clause.qualifies, reversed(parts[-1])))[::-1]
    if len(leading) == len(parts[0]) or len(trailing) == len(parts[-1]):
        raise Refusal(span_of(leading or trailing), "this states nothing: it needs a relation, such as `=`")
    leading = leading if _cover_both_sides(leading, parts[1:], at) else []
    trailing = trailing if _cover_both_sides(trailing, parts[:-1], at, may_be_its_own=True) else []
    inside = clauses[len(leading) : len(clauses) - len(trailing)]
    if leading:
        inside = [replace(inside[0], sign=inside[0].sign._replace(text="")), *inside[1:]]
    return qualified([*leading, *trailing], [each.tex for each in inside], lambda inner: _derivation(inside, inner), at)


def _cover_both_sides(qualifiers: Clauses, others: Sequence[Clauses], at: Reader, may_be_its_own: bool = False) -> bool:
    """`\\forall x: P(x) \\implies Q(x)` is about both, and `x = 0 \\iff x_i = 0 \\ \\forall i` about one."""
    if not qualifiers:
        return False
    body = [clause.tex for part in others for clause in part]
    rebound = {
        spelling(name)
        for part in others
        for clause in part
        if clause.role != "if" and clause.qualifies
        for name in clause.names
    }
    names = [name for clause in qualifiers if clause.role != "if" or clause.listed for name in clause.names]
    shared = [name for name in names if speaks_of(body, name, at) and spelling(name) not in rebound]
    if not names or (shared and not (may_be_its_own and all(at.declared(spelling(name)) for name in shared))):
        return True
    if not shared and (may_be_its_own or rebound):
        return False
    raise ambiguous(span_of(qualifiers), "a qualifier of one side", "one of the whole", "write it in the comment")


def _derivation(clauses: Clauses, at: Reader) -> list[Expr]:
    """Each side follows from the one before it, or is equivalent to that. The mild reading may use all before it."""
    parts = _split(clauses, lambda position: clauses[position].sign.text in ARROWS)
    found: list[Expr] = []
    premises: list[Expr] = []
    for part, following in zip(parts, [*parts[1:], None], strict=True):
        arrow, is_first = part[0].sign, part is parts[0]
        head, alone, tail = _pieces(_without_its_arrow(part), is_first, following, at)
        if head:
            side = _side(head, at)
            span = between(arrow.span, side.span)
            if arrow.text == "implies":
                doubt = ambiguous(
                    span, "a step from the line before it", "one from all before it", "repeat what it needs"
                )
                used = premises if len(premises) == 1 or at.takes_the_milder(doubt, False) else premises[-1:]
                found.append(proposition(Op.IMPLIES, span, joined(Op.AND, used, span), side))
            else:
                found.append(proposition(Op.IFF, span, premises[-1], side))
            premises = [*premises, side]
        found += statements(alone, at) if alone else []
        if tail:
            premises = [*(premises if len(tail) == len(part) else []), _side(tail, at)]
            if is_first and _is_derived(part, tail) and not at.takes_the_milder(_premise_or_claim(tail), False):
                found += statements(tail, at)
    return found


def _side(clauses: Clauses, at: Reader) -> Expr:
    return joined(Op.AND, statements(clauses, at.assumed), span_of(clauses))


def _premise_or_claim(clauses: Clauses) -> Refusal:
    return ambiguous(span_of(clauses), "a claim of its own", "a premise of the arrow", _FIX)


def _is_derived(part: Clauses, tail: Clauses) -> bool:
    """A chain over several rows is worked out and not supposed, and so is what follows an arrow."""
    is_a_long_chain = any(
        sign.type == ROW for clause in tail if clause.tex.kind == "chain" for sign in clause.tex.signs[1:]
    )
    return is_a_long_chain or (part[0].sign.text in ARROWS and len(tail) == len(part))


def _pieces(part: Clauses, is_first: bool, following: Clauses | None, at: Reader) -> tuple[Clauses, Clauses, Clauses]:
    """What stands between two arrows: what the first concludes, what stands alone, and what the second starts from."""

    is_between_two = following is not None and not is_first and following[0].sign.type != ROW

    def is_apart(position: int) -> bool:
        sign = part[position].sign
        is_a_gap = sign.type == WIDE and (following is not None or sign.text == "")
        is_loose = is_between_two or is_a_gap or sign.type == ROW or sign.text in (";", "so")
        return is_loose and _may_stand_alone(part, position, is_between_two)

    pieces = _split(part, is_apart)
    between_them = [clause for piece in pieces[0 if is_first else 1 : -1 if following else None] for clause in piece]
    if len(pieces) == 1 or (is_first and all(_is_a_hypothesis(clause) for clause in between_them)):
        return ([], [], part) if is_first else (part, [], [])
    sign = pieces[-1][0].sign
    if is_first and following and following[0].sign.type != ROW and sign.text in ("", ";"):
        return [], between_them, pieces[-1]
    if is_first:
        return (
            ([], [], part) if at.takes_the_milder(_premise_or_claim(between_them)) else ([], between_them, pieces[-1])
        )
    if following is None:
        doubt = ambiguous(span_of(between_them), "a claim of its own", "more of what the arrow concludes", _FIX)
        return (part, [], []) if at.takes_the_milder(doubt) else (pieces[0], between_them, [])
    if following[0].sign.type == ROW:
        return part, [], []
    doubt = ambiguous(span_of(pieces[-1]), "more of what one arrow concludes", "the premise of the next", _FIX)
    are_solutions = all(each.tex.kind == "chain" and each.tex.signs[0].text == "=" for each in part)
    if sign.text == ";" or (sign.type in (WIDE, PAUSE) and (sign.text == "and" or not are_solutions)):
        return pieces[0], between_them, pieces[-1]
    is_mild = at.takes_the_milder(doubt)
    if sign.type == WIDE:
        return (part, [], []) if is_mild else (pieces[0], between_them, pieces[-1])
    # With nothing to tell them apart, the strict reading asks for both, and the mild one for what they share.
    return (pieces[0], [], part) if is_mild else (part, [], pieces[-1])


def _is_a_hypothesis(clause: Clause) -> bool:
    """`x > 0`, which nobody offers as a result of its own."""
    return clause.is_a_bound and all(len(side.letters) <= 1 and side.kind != "run" for side in clause.tex.children)
