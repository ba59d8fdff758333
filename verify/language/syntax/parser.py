"""Tokens to the surface tree, one top-level statement at a time, so that an error spoils only its own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice, zip_longest
from typing import Any

from verify.documents.limits import MAX_FILE_TOKENS, MAX_NESTING, MAX_PROOF_NESTING, MAX_STATEMENT_TOKENS
from verify.documents.source import SourceError, between
from verify.language.syntax.automaton import Stuck, automaton
from verify.language.syntax.builder import with_declarations
from verify.language.syntax.complaints import CLOSERS, OTHER_STARTS, not_a_note, unexpected
from verify.language.syntax.focus import Focus, everything
from verify.language.syntax.surface import Broken, Faulty, Item, Note, Reset, Unread
from verify.language.syntax.tokens import NOTE_STARTS, TOP_LEVEL, Token

_STARTS = frozenset(keyword.upper() for keyword in TOP_LEVEL)
_CLAIMS = ("THEOREM", "REFUTE", "AXIOM")
# How each token changes the depth.
_BRACKETS = {**dict.fromkeys(CLOSERS, 1), **dict.fromkeys(CLOSERS.values(), -1)}
_BLOCKS = {"PROOF": 1, "QED": -1}


def parse(tokens: Iterable[Token], focus: Focus = everything) -> Iterator[Item]:
    tokens = list(islice(tokens, MAX_FILE_TOKENS + 1))
    if len(tokens) > MAX_FILE_TOKENS:
        problem = f"the file has more than {MAX_FILE_TOKENS:,} words and signs, which is the limit: split it"
        yield Broken("", None, SourceError(tokens[-1].span, problem))
        return
    for statement in _statements(tokens):
        is_a_claim = statement[0].type in _CLAIMS and len(statement) > 1 and statement[1].type == "NAME"
        if is_a_claim and not focus(statement[1].text, span := between(statement[0].span, statement[-1].span)):
            yield Unread(statement[1], span)
            continue
        try:
            _check_limits(statement)
            yield _parse_statement(statement)
        except SourceError as error:
            name = statement[1] if len(statement) > 1 and statement[1].type == "NAME" else None
            yield Broken(OTHER_STARTS.get(statement[0].text.lower(), statement[0].text), name, error)


def parse_note(tokens: list[Token]) -> Note:
    """One statement of a `verify:` comment."""
    first = tokens[0]
    try:
        if first.type not in NOTE_STARTS and first.type != "ERROR":
            raise not_a_note(first)
        _check_limits(tokens)
        note = _parse_statement(tokens, "note")
    except SourceError as error:
        return Faulty(first.text, error)
    return Reset(first.span) if first.type == "RESET" else note


def _statements(tokens: list[Token]) -> Iterator[list[Token]]:
    statement: list[Token] = []
    for token, following in zip_longest(tokens, tokens[1:]):
        if statement and (token.type in _STARTS or _is_meant_as_start(statement[-1], token, following)):
            yield statement
            statement = []
        statement.append(token)
    if statement:
        yield statement


def _is_meant_as_start(previous: Token, token: Token, following: Token | None) -> bool:
    """A line such as `lemma name`, whose error must not cost the claim above it. No term has two names in a row."""
    if token.type != "NAME" or token.text.lower() not in OTHER_STARTS or following is None:
        return False
    return following.type == "NAME" and previous.span.line != token.span.line == following.span.line


def _check_limits(tokens: list[Token]) -> None:
    brackets = blocks = 0
    for token in tokens:
        brackets += _BRACKETS.get(token.type, 0)
        blocks += _BLOCKS.get(token.type, 0)
        if brackets > MAX_NESTING:
            raise SourceError(
                token.span, f"brackets are nested more than {MAX_NESTING} deep, which is the limit: use `let`"
            )
        if blocks > MAX_PROOF_NESTING:
            raise SourceError(
                token.span, f"proofs are nested more than {MAX_PROOF_NESTING} deep, which is the limit: state a lemma"
            )
    if len(tokens) > MAX_STATEMENT_TOKENS:
        raise SourceError(
            tokens[0].span, f"this has more than {MAX_STATEMENT_TOKENS:,} words and signs, which is the limit: split it"
        )


def _parse_statement(tokens: list[Token], start: str = "start") -> Any:
    tokens = [*with_declarations(tokens), Token("$END", "", tokens[-1].span)]
    try:
        return automaton(start).parse(tokens)
    except Stuck as stuck:
        raise unexpected(tokens, stuck.position, stuck.expected) from None
