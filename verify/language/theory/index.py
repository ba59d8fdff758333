"""Finds laws and theorems by what they are about: operators, and the definitions that they have not opened."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from functools import cache
from itertools import product
from typing import Generic, TypeVar

from verify.language.theory.laws import Law, laws
from verify.language.tree.expressions import Expr
from verify.language.tree.walk import subterms

Entry = TypeVar("Entry")


class Index(Generic[Entry]):
    def __init__(self) -> None:
        self._entries: dict[tuple[str, Hashable], list[Entry]] = {}

    def add(self, entry: Entry, tags: Iterable[str], subjects: Iterable[Hashable]) -> None:
        for key in product(tags, subjects):
            self._entries.setdefault(key, []).append(entry)

    def find(self, tag: str, *subjects: Hashable) -> list[Entry]:
        """Those about any of the subjects."""
        return list(dict.fromkeys(entry for subject in subjects for entry in self._entries.get((tag, subject), ())))


@cache
def index_of_laws() -> Index[Law]:
    index = Index[Law]()
    for law in laws().values():
        index.add(law, law.tags, law.about)
    return index


def subjects_of(*terms: Expr) -> set[Hashable]:
    """With those of the `let`s and definitions that the terms use."""
    return {part.definition.name if part.definition else part.kind for part in subterms(*terms)}
