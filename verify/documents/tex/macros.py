"""The author's macros at one place, with which a formula is written out."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from typing import TYPE_CHECKING

from verify.documents.records import record
from verify.documents.source import SourceError, Span

if TYPE_CHECKING:
    from verify.documents.surroundings import Surroundings
    from verify.documents.tex.input import Tok
    from verify.documents.tex.meanings import Meaning


@record()
class Expansion:
    """A formula with its macros written out."""

    tokens: Sequence[Tok]
    trouble: SourceError | None = None  # why these are not the formula's tokens
    doubt: SourceError | None = None  # why they may not be


@record(eq=False)
class Macros:
    meanings: Mapping[str, Meaning] = field(default_factory=dict)
    packages: frozenset[str] = frozenset()  # those that the document loads
    unseen: str = ""  # why the author may have further macros, as in "`defs.sty` is missing"
    # A formula that was written out as its document was read. Its text alone may not do: it may be `\be … \ee`.
    known: tuple[str, Span, Expansion] | None = None
    surroundings: Surroundings | None = None

    def objection_to_stand_in(self, name: str, body: str | None) -> str:
        """Why the built-in `body` must not stand in for a macro that is not defined here. Empty if it may."""
        if self.unseen:
            return f"{self.unseen}: mend that first"
        why = self.surroundings.doubt(name, body, self.packages) if self.surroundings else ""
        return why and f"{why}: define it in this document, or `use` the file that does"

    def trusted(self) -> Macros:
        """For what gives no verdict: as if no missing file defined anything anew."""
        if self.known is None:
            return replace(self, surroundings=None)
        text, span, expansion = self.known
        return replace(self, known=(text, span, replace(expansion, doubt=None)), surroundings=None)

    def blind(self, why: str) -> Macros:
        """Past something that was not read, and may define more. The first reason stays."""
        return replace(self, unseen=self.unseen or why)

    def including(self, other: Macros) -> Macros:
        if not other.meanings and not other.unseen and not other.packages:
            return self
        meanings, packages = {**self.meanings, **other.meanings}, self.packages | other.packages
        return Macros(meanings, packages, self.unseen or other.unseen, surroundings=self.surroundings)
