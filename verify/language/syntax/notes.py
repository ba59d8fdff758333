"""The statements in `verify:` comments, each joined with the formula that it takes."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.documents.labels import as_a_name
from verify.documents.model import Cell, Fault, Formula, Included, Mark, Piece, Prose
from verify.documents.pairing import formula_for, without_formula
from verify.documents.references import in_formula
from verify.documents.source import SourceError, between
from verify.language.syntax.paper_marks import parse_mark, starts_of
from verify.language.syntax.surface import Check, Faulty, Node, Note, Part, Reason, Reset, Statement, Theorem
from verify.language.syntax.tokens import NOTE_STARTS, Token, Tokeniser

_FINISHING = ("NAME", "NUMBER", "LATEX", "RPAR", "RSQB", "RBRACE", "RESET", "END", "SKIP")
_BESIDE = 60  # characters on each side


def notes_of(pieces: Sequence[Piece], tokeniser: Tokeniser) -> Iterator[tuple[int, Note]]:
    """In order, each with the position of its piece. A statement that takes a formula stands where that does."""
    waiting: Statement | Check | None = None
    formula: Formula | None = None
    due, tokens = -1, list[Token]()
    for position, piece in enumerate(pieces):
        if waiting and formula and position == due:
            yield position, _with_formula(waiting, formula)
            waiting = None
        if isinstance(piece, Fault):
            yield position, Faulty("given" if piece.spoils else "check", piece.error)
        elif isinstance(piece, Included | Cell):
            yield position, Part(piece.document, piece.place, piece.name if isinstance(piece, Cell) else None)
        elif isinstance(piece, Mark):
            tokens += _comment_tokens(piece, tokeniser)
            if _is_continued(piece, pieces[position + 1 : position + 3]):
                continue
            for note in (_placed(parse_mark(each), piece, tokeniser) for each in _statements(tokens)):
                if isinstance(waiting, Check) and isinstance(note, Reason) and note.is_held:
                    waiting = replace(waiting, rows=(*waiting.rows, note))
                    continue
                if waiting and (isinstance(note, Reset | Theorem) or _takes_a_formula(note)):
                    yield position, Faulty(_keyword(waiting), without_formula(_keyword(waiting), waiting.span))
                    waiting = None
                if isinstance(note, Statement | Check) and _takes_a_formula(note):
                    try:
                        formula, due = formula_for(pieces, position, _keyword(note), note.span, formula)
                        waiting = note
                    except SourceError as error:
                        yield position, Faulty(_keyword(note), error)
                else:
                    yield position, note
            tokens = []


def _placed(note: Note, comment: Mark, tokeniser: Tokeniser) -> Note:
    if isinstance(note, Theorem):
        return replace(note, comment=comment, tokeniser=tokeniser)
    return replace(note, is_held=comment.is_held) if isinstance(note, Reason) else note


def formulas_by_section(pieces: Sequence[Piece], notes: Sequence[tuple[int, Note]]) -> tuple[list[Node], ...]:
    """All formulas, marked or not, between each two `reset`s. Those of an included file count where it is included."""
    resets = [position for position, note in notes if isinstance(note, Reset)]
    sections = tuple(list[Node]() for _ in range(len(resets) + 1))
    for position, piece in enumerate(pieces if any(not isinstance(note, Part) for _, note in notes) else ()):
        within = piece.document.flattened() if isinstance(piece, Included) else (piece,)
        formulas = (each for each in within if isinstance(each, Formula))
        sections[bisect(resets, position)].extend(node_of(each, _beside(each)) for each in formulas)
    return sections


def _beside(formula: Formula) -> str:
    text, start, end = formula.page.text, formula.start, formula.end
    return text[max(start - _BESIDE, 0) : end + _BESIDE] if formula.kind == "inline" else ""


def _comment_tokens(comment: Mark, tokeniser: Tokeniser) -> list[Token]:
    tokens = list(tokeniser.tokens(comment.lines()))
    for position, token in enumerate(tokens):
        starts_line = position == 0 or tokens[position - 1].span.line != token.span.line
        # Elsewhere these words are names, so within a line they are keywords only after a finished statement.
        is_due = position == 0 or tokens[position - 1].type in _FINISHING
        may_start = is_due or (starts_line and token.text in ("check", "reset"))
        if token.type == "NAME" and token.text in ("check", "reset", "end", "skip") and may_start:
            tokens[position] = token._replace(type=token.text.upper())
        elif token.type == "NAME" and position == 0 and token.text.upper() in NOTE_STARTS:
            tokens[0] = token._replace(type=token.text.upper(), text=token.text.lower())
    return tokens or [Token("ERROR", "this comment is empty: write a statement after `verify:`", comment.span)]


def _is_continued(comment: Mark, following: Sequence[Piece]) -> bool:
    """A `%` comment ends with its line, so a long statement goes on in the next."""
    after = next((piece for piece in following if not isinstance(piece, Prose) or piece.text.strip(" \t\n>")), None)
    is_next_line = isinstance(after, Mark) and after.page is comment.page and after.span.line == comment.span.line + 1
    return is_next_line and comment.ends_with_its_line and isinstance(after, Mark) and after.ends_with_its_line


def _statements(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    starts = starts_of(tokens)
    for start, end in zip(starts, [*starts[1:], len(tokens)], strict=True):
        yield list(tokens[start:end])


def _takes_a_formula(note: Note) -> bool:
    if isinstance(note, Statement):
        return note.keyword not in ("given", "have") and note.term is None and not note.assignments
    return isinstance(note, Check)


def _keyword(waiting: Statement | Check) -> str:
    return waiting.keyword if isinstance(waiting, Statement) else "check"


def node_of(formula: Formula, beside: str = "") -> Node:
    return Node("latex", (), formula.span, formula.text, text_span=formula.span, macros=formula.macros, beside=beside)


def _with_formula(waiting: Statement | Check, formula: Formula) -> Statement | Check:
    own, place = waiting.span, formula.span
    references = tuple(in_formula(formula))
    if isinstance(waiting, Statement):
        labels = (as_a_name(each.name) for each in references if each.is_label and waiting.keyword == "assume")
        return replace(waiting, term=node_of(formula), span=place, printed_label=next(labels, None))
    waiting = replace(waiting, references=references)
    if own.file != place.file:
        return replace(waiting, formula=node_of(formula))
    is_above = own.cell == place.cell and own.start < place.end
    return replace(waiting, formula=node_of(formula), span=between(own, place) if is_above else place)
