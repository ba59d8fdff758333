"""How the author of a step writes, so that advice can be given in the same way."""

from __future__ import annotations

from typing import NamedTuple


class Notation(NamedTuple):
    comment: str = "{}"  # around a statement of the language
    typed: dict[str, str] | None = None  # of a step in LaTeX: the text of each of its terms, by its plain form
