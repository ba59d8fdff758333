"""Whether the project around a document may give a built-in stand-in, such as `\\norm`, another meaning."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from verify.documents.disk import Disk
from verify.documents.tex.known import PROVIDED_BY

if TYPE_CHECKING:
    from verify.documents.survey import Survey


@dataclass(frozen=True)
class Surroundings:
    """Nothing is searched until a formula needs a stand-in."""

    path: Path
    disk: Disk

    @cached_property
    def _survey(self) -> Survey | None:
        return self.disk.survey(self.disk.top_of(self.path))

    def doubt(self, name: str, body: str | None, packages: frozenset[str]) -> str:
        """Completes "it may be a macro of the author's, since …", or is empty."""
        from verify.documents.survey import gist_of

        if self.path.suffix.lower() == ".tex" and any(name in PROVIDED_BY.get(each, ()) for each in packages):
            return ""  # TeX reads no file unasked, so it is the package's
        if self._survey is None:
            return "the project is too large to be searched for its definition"
        for file, gist in self._survey.get(name, []):
            if body is None or gist != gist_of(body):
                return f"`{self.disk.name(file)}` seems to define it otherwise"
        return ""
