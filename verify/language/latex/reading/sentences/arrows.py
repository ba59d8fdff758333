"""`\\implies` and `\\iff`: which statements are premises, which follow, and which stand by themselves."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from verify.documents.source import between
from verify.language.latex.parsing.clauses import ARROWS, Clause, last_row
from verify.language.latex.parsing.names import spelling
from verify.language.latex.parsing.sentences import clauses_of
from verify.language.latex.parsing.tree import PAUSE, ROW, WIDE, Tex
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Refusal, ambiguous
from verify.language.latex.reading.sentences.asides import with_their_roles
from verify.language.latex.reading.sentences.qualifiers import qualified, speaks_of
from verify.language.latex.reading.sentences.statements import span_of, statements
from verify.language.syntax.tokens import Token
from verify.language.tree.expressions import Expr, Op
from verify.language.tree.nodes import joined, proposition

Clauses = Sequence[Clause]
_FIX = "give each statement a formula of its own, or join premises with `\\text{and}`"


def statement(tex: Tex, at: Reader) -> Expr:
    return replace(joined(Op.AND, steps(tex, at.assumed), tex.span), span=tex.span)


def steps(tex: Tex, at: Reader) -> list[Expr]:
    """Statements that together are the formula."""
    clauses = with_their_roles(clauses_of(tex), at)
    if not any(clause.sign.text in ARROWS for clause in clauses[1:]):
        return statements(_without_its_arrow(clauses), at)
    sentences = _split(clauses, lambda position: _starts_a_sentence(clauses, position))
    return [step for sentence in sentences for step in _sentence(sentence, at)]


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
    rebound = {spelling(name) for part in others for name in _quantified(part)}
    names = _quantified(qualifiers)
    shared = [name for name in names if speaks_of(body, name, at) and spelling(name) not in rebound]
    if not names or (shared and not (may_be_its_own and all(at.declared(spelling(name)) for name in shared))):
        return True
    if not shared and (may_be_its_own or rebound):
        return False
    raise ambiguous(span_of(qualifiers), "a qualifier of one side", "one of the whole", "write it in the comment")


def _quantified(clauses: Clauses) -> list[Tex]:
    return [name for each in clauses if each.role in ("for", "forall") or each.listed for name in each.names]


def _derivation(clauses: Clauses, at: Reader) -> list[Expr]:
    parts = _split(clauses, lambda position: clauses[position].sign.text in ARROWS)
    found: list[Expr] = []
    premises: list[Expr] = []
    for part, following in zip(parts, [*parts[1:], None], strict=True):
        is_first = part is parts[0]
        concluded, alone, supposed = _pieces(_without_its_arrow(part), is_first, following, at)
        if concluded:
            side = _side(concluded, at)
            found.append(_drawn(part[0].sign, premises, side, at))
            premises = [*premises, side]
        found += statements(alone, at) if alone else []
        if supposed:
            premises = [*(premises if len(supposed) == len(part) else []), _side(supposed, at)]
        if is_first and _is_derived(part, supposed) and not at.takes_the_milder(_premise_or_claim(supposed), False):
            found += statements(supposed, at)
    return found


def _drawn(arrow: Token, premises: Sequence[Expr], side: Expr, at: Reader) -> Expr:
    """A side follows from the one before it, or is equivalent to that. The mild reading may use all before it."""
    span = between(arrow.span, side.span)
    if arrow.text == "iff":
        return proposition(Op.IFF, span, premises[-1], side)
    doubt = ambiguous(span, "a step from the line before it", "one from all before it", "repeat what it needs")
    used = premises if len(premises) == 1 or at.takes_the_milder(doubt, False) else premises[-1:]
    return proposition(Op.IMPLIES, span, joined(Op.AND, used, span), side)


def _side(clauses: Clauses, at: Reader) -> Expr:
    return joined(Op.AND, statements(clauses, at.assumed), span_of(clauses))


def _premise_or_claim(clauses: Clauses) -> Refusal:
    return ambiguous(span_of(clauses), "a claim of its own", "a premise of the arrow", _FIX)


def _is_derived(part: Clauses, supposed: Clauses) -> bool:
    """A chain over several rows is worked out and not supposed, and so is what follows an arrow."""
    chains = (clause.tex for clause in supposed if clause.tex.kind == "chain")
    return any(map(last_row, chains)) or (part[0].sign.text in ARROWS and len(supposed) == len(part))


class _Pieces(NamedTuple):
    """Of what stands between two arrows."""

    concluded: Clauses = ()  # by the first
    alone: Clauses = ()
    supposed: Clauses = ()  # by the second


def _pieces(part: Clauses, is_first: bool, following: Clauses | None, at: Reader) -> _Pieces:
    shares_a_row = following is not None and following[0].sign.type != ROW
    is_between_two = shares_a_row and not is_first

    def is_apart(position: int) -> bool:
        sign = part[position].sign
        is_a_gap = sign.type == WIDE and (following is not None or sign.text == "")
        is_loose = is_between_two or is_a_gap or sign.type == ROW or sign.text in (";", "so")
        return is_loose and _may_stand_alone(part, position, is_between_two)

    pieces = _split(part, is_apart)
    if is_first:
        return _before_an_arrow(part, pieces[-1], following if following and shares_a_row else (), at)
    if len(pieces) == 1 or (following and not shares_a_row):
        return _Pieces(part)
    if following:
        return _between_arrows(part, pieces[0], pieces[-1], at)
    rest = part[len(pieces[0]) :]
    doubt = ambiguous(span_of(rest), "a claim of its own", "more of what the arrow concludes", _FIX)
    return _Pieces(part) if at.takes_the_milder(doubt) else _Pieces(pieces[0], rest)


def _before_an_arrow(part: Clauses, last: Clauses, conclusion: Clauses, at: Reader) -> _Pieces:
    """`conclusion` is empty where the arrow starts a row."""
    earlier = part[: -len(last)]
    if all(map(_is_a_hypothesis, earlier)):
        return _Pieces(supposed=part)
    # With no comma to list them, an implication about one set of letters is complete in itself.
    is_complete = len(conclusion) == len(last) == 1 and conclusion[0].tex.letters == last[0].tex.letters
    if not (is_complete and last[0].sign.text in ("", ";")) and at.takes_the_milder(_premise_or_claim(earlier)):
        return _Pieces(supposed=part)
    return _Pieces(alone=earlier, supposed=last)


def _between_arrows(part: Clauses, first: Clauses, last: Clauses, at: Reader) -> _Pieces:
    """`A \\implies B, C \\implies D` is two implications, or one chain of them."""
    sign, apart = last[0].sign, _Pieces(first, part[len(first) : -len(last)], last)
    are_solutions = all(each.tex.kind == "chain" and each.tex.signs[0].text == "=" for each in part)
    if sign.text == ";" or sign.type == WIDE or (sign.type == PAUSE and (sign.text == "and" or not are_solutions)):
        return apart
    doubt = ambiguous(span_of(last), "more of what one arrow concludes", "the premise of the next", _FIX)
    is_mild = at.takes_the_milder(doubt)
    # With nothing to tell them apart, the strict reading asks for both, and the mild one for what they share.
    return _Pieces(first, supposed=part) if is_mild else _Pieces(part, supposed=last)


def _is_a_hypothesis(clause: Clause) -> bool:
    """`x > 0`, which nobody offers as a result of its own."""
    return clause.is_a_bound and all(len(side.letters) <= 1 and side.kind != "run" for side in clause.tex.children)
