"""The statements in `verify:` comments, each joined with the formula that it takes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.documents.source import SourceError, between
from verify.syntax.documents import Page, Piece
from verify.syntax.parser import parse_note
from verify.syntax.surface import Check, Faulty, Input, MacroSource, Node, Note, Reset, Statement
from verify.syntax.tokens import NOTE_STARTS, Token, Tokeniser

_RELATION = re.compile(
    r"[=<>≤≥≠∈]|\\(?:[lg]eq?q?(?:slant)?|neq?|[lg]t|in|notin|(?:succ|prec)(?:eq)?|coloneqq)(?![A-Za-z])"
)


def notes_of(pages: Sequence[Page], tokeniser: Tokeniser) -> Iterator[Note]:
    """In the order of the file. A statement that takes a formula stands where that formula does."""
    pieces = [(page, piece) for page in pages for piece in page.pieces]
    waiting: Statement | Check | None = None
    tokens: list[Token] = []
    for position, (page, piece) in enumerate(pieces):
        if piece.kind == "comment":
            tokens += _comment_tokens(piece, tokeniser)
            if position + 1 < len(pieces) and _continues(page, piece, pieces[position + 1][1]):
                continue
            for note in map(parse_note, _statements(tokens)):
                if waiting and (isinstance(note, Reset) or _takes_a_formula(note)):
                    yield _without_formula(waiting)
                    waiting = None
                if isinstance(note, Statement | Check) and _takes_a_formula(note):
                    waiting = note
                else:
                    yield note
            tokens = []
        elif piece.kind == "macro":
            yield MacroSource(piece.text, piece.span)
        elif piece.kind == "input":
            yield Input(Token("FILE", piece.text, piece.span))
        elif piece.kind == "unclosed" and (waiting or piece.text == "-->"):
            error = SourceError(piece.span, f"this is never closed: add `{piece.text}`")
            yield Faulty(_keyword(waiting) if waiting else "given", error)
            waiting = None
        elif waiting and piece.kind != "unclosed" and _is_meant(pieces, position):
            yield _ambiguous(waiting, pieces, position) or _with_formula(waiting, piece)
            waiting = None
    if waiting:
        yield _without_formula(waiting)


def _comment_tokens(comment: Piece, tokeniser: Tokeniser) -> list[Token]:
    tokens = list(tokeniser.tokens(comment.lines()))
    for position, token in enumerate(tokens):
        starts_line = position == 0 or tokens[position - 1].span.line != token.span.line
        # Elsewhere `check` and `reset` are names, so within a line they are keywords only after a finished statement.
        follows_a_term = tokens[position - 1].type in ("NAME", "NUMBER", "LATEX", "RPAR", "RSQB", "RBRACE", "RESET")
        if token.type == "NAME" and token.text in ("check", "reset") and (starts_line or follows_a_term):
            tokens[position] = token._replace(type=token.text.upper())
        elif token.type == "NAME" and position == 0 and token.text.upper() in NOTE_STARTS:
            tokens[0] = token._replace(type=token.text.upper(), text=token.text.lower())
    return tokens or [Token("ERROR", "this comment is empty: write a statement after `verify:`", comment.span)]


def _continues(page: Page, comment: Piece, following: Piece) -> bool:
    """A `%` comment ends with its line, so a long statement goes on in the next."""
    adjacent = following.kind == "comment" and following.span.line == comment.span.line + 1
    return adjacent and page.text.startswith("%", comment.start) and page.text.startswith("%", following.start)


def _statements(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    starts = [0, *(position for position, token in enumerate(tokens) if position and token.type in NOTE_STARTS)]
    for start, end in zip(starts, [*starts[1:], len(tokens)], strict=True):
        yield list(tokens[start:end])


def _takes_a_formula(note: Note) -> bool:
    if isinstance(note, Statement):
        return note.keyword != "given" and note.term is None and not note.assignments
    return isinstance(note, Check)


def _keyword(waiting: Statement | Check) -> str:
    return waiting.keyword if isinstance(waiting, Statement) else "check"


def _without_formula(waiting: Statement | Check) -> Faulty:
    keyword = _keyword(waiting)
    message = f"this `{keyword}` takes the next formula, but none follows: put the comment directly before its formula"
    return Faulty(keyword, SourceError(waiting.span, message))


def _follows_directly(pieces: Sequence[tuple[Page, Piece]], position: int) -> bool:
    (earlier_page, earlier), (page, piece) = pieces[position - 1 : position + 1]
    between_them = page.text[earlier.end if earlier_page is page else 0 : piece.start]
    return earlier.kind == "comment" and not between_them.strip(" \t\n>*-")


def _is_meant(pieces: Sequence[tuple[Page, Piece]], position: int) -> bool:
    """A symbol that the prose mentions on the way, such as `$\\eta$`, is no formula."""
    piece = pieces[position][1]
    return piece.kind == "display" or bool(_RELATION.search(piece.text))


def _ambiguous(waiting: Statement | Check, pieces: Sequence[tuple[Page, Piece]], position: int) -> Faulty | None:
    """In "For $x > 0$ we have $$…$$", either formula may be meant."""
    page, piece = pieces[position]
    if piece.kind == "display" or _follows_directly(pieces, position):
        return None
    for later_page, later in pieces[position + 1 : position + 50]:
        prose = page.text[piece.end : later.start].rstrip(" \t\n>")
        if later_page is not page or later.kind == "comment" or re.search(r"\n[ \t>]*\n", prose):
            break
        if later.kind == "display":
            message = (
                f"`{_keyword(waiting)}` may mean this formula or the display formula on line {later.span.line}: "
                "put the comment directly before the one that is meant"
            )
            return Faulty(_keyword(waiting), SourceError(piece.span, message))
    return None


def _with_formula(waiting: Statement | Check, piece: Piece) -> Statement | Check:
    formula = Node("latex", (), piece.span, piece.text, text_span=piece.span)
    if isinstance(waiting, Statement):
        return replace(waiting, term=formula, span=piece.span)
    span = between(waiting.span, piece.span) if waiting.span.cell == piece.span.cell else piece.span
    return replace(waiting, formula=formula, span=span)
