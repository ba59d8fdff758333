"""A label or a reference to one, and its name in the language."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from verify.documents.source import Span

if TYPE_CHECKING:
    from verify.documents.model import Piece


class Reference(NamedTuple):
    name: str
    piece: Piece  # in which it starts
    span: Span
    is_label: bool


def as_a_name(label: str) -> str:
    """`lem:decrease` is `lem_decrease`."""
    name = re.sub(r"\W+", "_", label).strip("_")
    return name if name[:1].isalpha() else f"label_{name}"
