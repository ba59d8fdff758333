"""Reads a piece of a theory."""

from __future__ import annotations

from verify.language.syntax.surface import Unread, Use
from verify.language.terms.names import Names
from verify.language.tree.claims import Claim
from verify.language.tree.expressions import Definition


def read_alone(text: str, file: str) -> Definition | Claim | None:
    """One definition or claim, which names no other."""
    from verify.language.statements.toplevel import elaborate_item  # a worker seldom needs the parser
    from verify.language.syntax.files import parse_text

    [item] = parse_text(text, file).items
    return None if isinstance(item, Use | Unread) else elaborate_item(item, Names())
