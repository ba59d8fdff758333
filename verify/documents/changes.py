"""Changes to an author's text."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

from verify.documents.records import record
from verify.documents.source import Page, Span


@record()
class Change:
    """`text` in the place of what stands at `span`."""

    span: Span
    text: str


@record()
class Quote:
    """What the author wrote there."""

    span: Span
    in_brackets: bool = False


@record()
class Patch:
    """A change that is known by the places of terms alone, and so holds for any spelling of them.

    `parts` replace the term at `span`, that term with the sign before it, or the relation after it.
    """

    span: Span
    parts: tuple[str | Quote, ...]
    reach: Literal["term", "signed", "relation"] = "term"
    is_latex: bool = False


def latex_sign(sign: str) -> str:
    """Of a relation in the plain language."""
    return {"<=": "\\le", ">=": "\\ge", "!=": "\\ne", "in": "\\in", "subset": "\\subseteq"}.get(sign, sign)


def applied(changes: Iterable[Change], page: Page) -> str:
    """Of two that are made at one place, the first comes first."""
    parts, done = [], 0
    for change in sorted(changes, key=lambda change: change.span.start):
        place = page.stretch(change.span)
        parts += [page.text[done : place.start], change.text]
        done = place.stop
    return "".join([*parts, page.text[done:]])
