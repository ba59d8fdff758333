"""The marks of papers. Each is one word, or is spelt like a statement that the grammar has."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verify.documents.source import SourceError, between
from verify.language.syntax.parser import parse_note
from verify.language.syntax.surface import Check, End, Faulty, Loop, Note, Reason, Skip, Statement, Theorem
from verify.language.syntax.tokens import NOTE_STARTS, Token

_DEPTHS = {"LPAR": 1, "LSQB": 1, "LBRACE": 1, "RPAR": -1, "RSQB": -1, "RBRACE": -1}


def starts_of(tokens: Sequence[Token]) -> list[int]:
    """Where each statement of a comment starts."""
    starts, depth = [0], 0
    for position, token in enumerate(tokens):
        has_hints = token.type == "BY" and not any(each.type == "BY" for each in tokens[starts[-1] : position])
        goes_on = has_hints and tokens[starts[-1]].type in ("CHECK", "HAVE")
        is_a_start = token.type in (*NOTE_STARTS, "THEOREM", "AXIOM", "HAVE", "END", "SKIP")
        if position and (is_a_start or (token.type in ("FOR", "BY") and depth == 0 and not goes_on)):
            starts.append(position)
        depth = 0 if is_a_start else depth + _DEPTHS.get(token.type, 0)
    return starts


def parse_mark(tokens: list[Token]) -> Note:
    first, span = tokens[0], between(tokens[0].span, tokens[-1].span)
    match first.type:
        case "FOR":
            given = parse_note([first._replace(type="GIVEN"), *tokens[1:]])
            return Loop(given.binders, span) if isinstance(given, Statement) else given
        case "BY":
            check = parse_note([first._replace(type="CHECK"), *tokens])
            return Reason(check.by, span) if isinstance(check, Check) else check
        case "HAVE":
            return _have(tokens)
        case "THEOREM" | "AXIOM" if [each.type for each in tokens[1:]] in ([], ["NAME"]):
            return Theorem("axiom" if first.type == "AXIOM" else "theorem", next(iter(tokens[1:]), None), span)
        case "END" | "SKIP" if len(tokens) == 1:
            return End(span) if first.type == "END" else Skip(span)
        case "THEOREM" | "AXIOM" | "END" | "SKIP":
            most = "nothing" if first.type in ("END", "SKIP") else "at most a name"
            return Faulty(first.text, SourceError(tokens[-1].span, f"`{first.text}` takes {most}: remove the rest"))
    return parse_note(tokens)


def _have(tokens: list[Token]) -> Note:
    cut = next((position for position, token in enumerate(tokens) if token.type == "BY"), len(tokens))
    stated = parse_note([tokens[0]._replace(type="ASSUME"), *tokens[1:cut]])
    reason = parse_mark(tokens[cut:]) if tokens[cut:] else None
    if isinstance(stated, Statement) and isinstance(reason, Reason):
        return replace(stated, by=reason.by)
    return reason if isinstance(reason, Faulty) else stated
