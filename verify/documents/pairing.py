"""Which formula a mark takes: the one that holds it or directly follows it. It passes over nothing but words."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice

from verify.documents.model import Barrier, Cell, Formula, Included, Mark, Missing, Piece, ProofBlock, Prose
from verify.documents.source import SourceError, Span
from verify.documents.tex.formulas import expand
from verify.documents.tex.known import NO_RELATIONS

_RELATION_IN_PROSE = re.compile(r"[=<>≠-⊒∈-∍∝∼-≟⇒⇔⟹⟺⩽⩾⪯⪰＝＜＞]|&[lg][te];|\\(?:[lg]eq?|neq?|in|approx)\b")
_QUOTE_MARKS = re.compile(r"(?:\A|\n)(?:[ \t]*>)+")
_OPERATIONS = "+−±∓×÷·⋅∘∗∑∏∫∂∇√∞|‖∥⊤⊙⊗⊕∪∩∅~⋯⋆"
_END_OF_PARAGRAPH = re.compile(r"\n[ \t>]*\n")
_END_OF_SENTENCE = re.compile(r"[.!?](?:\s|$)|[。！？]")
_DIRECTLY = "put the comment directly before its formula"
_MOST_MARKS_BETWEEN = 30
_MOST_PIECES_AHEAD = 2_000  # of the same paragraph


def formula_for(
    pieces: Sequence[Piece], position: int, keyword: str, span: Span, taken: Formula | None
) -> tuple[Formula, int]:
    """For the statement at `span` in the mark at `position`. Also the position of the piece that is or has it.

    `taken` is the last formula that a mark took.
    """
    is_direct = True
    ahead, marks = _following(pieces, position), 0
    for place, piece in ahead:
        if isinstance(piece, Formula) and (piece.kind == "display" or _is_held(pieces, place) or _relates(piece)):
            if _trailed(pieces, position, piece) not in (None, taken):
                message = f"this `{keyword}` may mean the formula before it or the next one"
                raise SourceError(span, f"{message}: put the comment on a line of its own, above its formula")
            if piece.kind == "inline" and not is_direct:
                _refuse_a_rival(piece, (later for _, later in ahead), keyword)
            return piece, place
        marks += isinstance(piece, Mark)
        if isinstance(piece, Mark) and (piece is not pieces[place] or marks > _MOST_MARKS_BETWEEN):
            break  # an included file's marks come after this one's statement
        if what := _obstacle(piece):
            message = f"this `{keyword}` takes the next formula, but {what} comes first ({_line(piece, span)})"
            raise SourceError(span, f"{message}: {_DIRECTLY}")
        is_direct &= not (isinstance(piece, Formula) or _has_words(piece))
    raise without_formula(keyword, span)


def without_formula(keyword: str, span: Span) -> SourceError:
    return SourceError(span, f"this `{keyword}` takes the next formula, but none follows: {_DIRECTLY}")


def _following(pieces: Sequence[Piece], position: int) -> Iterator[tuple[int, Piece]]:
    for place in range(position + 1, len(pieces)):
        piece = pieces[place]
        for each in piece.document.flattened() if isinstance(piece, Included) else (piece,):
            yield place, each


def _is_held(pieces: Sequence[Piece], place: int) -> bool:
    before = pieces[place - 1]
    return isinstance(before, Mark) and before.is_held


def _has_words(piece: Piece) -> bool:
    return isinstance(piece, Prose) and not piece.is_markup and any(map(str.isalpha, piece.text))


def _obstacle(piece: Piece) -> str | None:
    match piece:
        case Barrier(error=error) | Missing(error=error) if error:
            raise error
        case Barrier(what=what):
            return what
        case ProofBlock() | Cell():
            return "a `proof` block"
        case Prose(is_markup=False) if _RELATION_IN_PROSE.search(_QUOTE_MARKS.sub("", piece.text)):
            return "a relation that is in no formula"
    return None


def _line(piece: Piece, seen_from: Span) -> str:
    start = piece.start
    if isinstance(piece, Prose) and (sign := re.search(r"[^\s>]", piece.text)):
        start += sign.start()
    place = piece.page.span(start, start)
    cell = f" of cell {place.cell}" if place.cell != seen_from.cell else ""
    return f"line {place.line}{cell}" if place.file == seen_from.file else f"{place.file}:{place.line}"


def _relates(formula: Formula) -> bool:
    """A symbol that the prose mentions on the way, such as `$\\eta$`, does not. A sign that is not known may."""
    try:
        signs = [token.text for token in expand(formula.text, formula.span, formula.macros)]
    except SourceError:
        return True
    return any(
        sign[1:].isalpha() and sign not in NO_RELATIONS
        if len(sign) > 1
        else unicodedata.category(sign) == "Sm" and sign not in _OPERATIONS
        for sign in signs
    )


def _refuse_a_rival(formula: Formula, ahead: Iterator[Piece], keyword: str) -> None:
    """In "For $x > 0$ we have $$…$$", either formula may be meant."""
    words = ""
    for later in islice(ahead, _MOST_PIECES_AHEAD):
        if isinstance(later, Prose):
            words += later.text
        elif not isinstance(later, Formula) or _END_OF_PARAGRAPH.search(words.rstrip(" \t\n>")):
            return
        elif later.kind == "display" or (not _END_OF_SENTENCE.search(words) and _relates(later)):
            other = f"the {later.kind} formula on {_line(later, formula.span)}"
            fix = "put the comment directly before the one that is meant"
            raise SourceError(formula.span, f"`{keyword}` may mean this formula or {other}: {fix}")


def _trailed(pieces: Sequence[Piece], position: int, following: Formula) -> Formula | None:
    """The formula whose line the mark ends, and which it may be about."""
    mark = pieces[position]
    row = mark.page.row(mark.start)
    shares_its_line = following.page is mark.page and mark.page.row(following.start) == row
    if shares_its_line or (isinstance(mark, Mark) and mark.is_held):
        return None
    for earlier in map(pieces.__getitem__, range(position - 1, -1, -1)):
        if earlier.page is not mark.page or mark.page.row(earlier.end) != row or _has_words(earlier):
            break
        if isinstance(earlier, Formula):
            return earlier if earlier.kind == "display" or _relates(earlier) else None
    return None
