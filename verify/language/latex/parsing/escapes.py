"""Markdown takes one backslash off `\\\\{`, `\\\\}` and `\\\\|` on some sites, so their authors write two."""

from __future__ import annotations

from collections.abc import Sequence

from verify.documents.source import between
from verify.documents.tex.tokens import TexToken
from verify.language.latex.parsing.vocabulary import SIZES

_ROW_END = "\\\\"


def without_doubled_backslashes(tokens: list[TexToken]) -> list[TexToken]:
    """Only where the formula shows that they end no rows."""
    doubled = set[int]()
    is_odd = False
    for place, token in enumerate(tokens):
        doubled |= {place} if is_odd and token.text in ("{", "}", "|") else set()
        is_odd = token.text == _ROW_END and not is_odd
    if not _are_no_row_ends(tokens, doubled):
        return tokens
    return [
        TexToken("\\" + token.text, between(tokens[place - 1].span, token.span)) if place in doubled else token
        for place, token in enumerate(tokens)
        if place + 1 not in doubled
    ]


def _are_no_row_ends(tokens: Sequence[TexToken], doubled: set[int]) -> bool:
    """No row ends after `\\left`, before a bar with a script, or at both braces of a pair."""
    openings: list[int] = []
    for place, token in enumerate(tokens):
        openings += [place] if token.text == "{" else []
        partner = openings.pop() if token.text == "}" and openings else None
        if place in doubled:
            before = [each.text for each in tokens[max(place - 3, 0) : place - 1] if each.text != " "]
            has_script = any(each.text in ("^", "_", "\\_") for each in tokens[place + 1 : place + 2])
            if partner in doubled or (before and before[-1] in SIZES) or (token.text == "|" and has_script):
                return True
    return False
