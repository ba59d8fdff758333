"""Reads files again after a change, and of their claims only those that matter."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path

from verify.documents.disk import Disk
from verify.documents.source import Span
from verify.language.files.modules import Loader, Module
from verify.language.syntax.focus import Wanted, everything
from verify.language.terms.locate import library_root
from verify.language.tree.claims import Claim
from verify.run.verdicts.reliance import with_their_cited

MOST_ATTEMPTS = 4  # each finds one more claim that is cited. After that, all are read


class Selection:
    """Some claims by their names, and those that reach into some lines of a file."""

    def __init__(self, claims: Iterable[Claim] = (), file: str = "", lines: range = range(0)) -> None:
        """`claims` may be of an earlier reading. With them go those that they cited then."""
        self.names = {claim.name for claim in with_their_cited(claims)}
        self._file, self._lines = file, lines

    def __call__(self, name: str, *places: Span) -> bool:
        return name in self.names or any(map(self.reaches, places))

    def reaches(self, place: Span) -> bool:
        return place.file == self._file and place.line < self._lines.stop and self._lines.start <= place.end_line


def loader_after(earlier: Loader, disk: Disk) -> Loader:
    """It does not read the library again, unless a file of that has changed."""
    loader, library = earlier.sibling(disk), library_root()
    shipped = {each.path: each.text for each in earlier.modules() if each.path and each.path.is_relative_to(library)}
    if all(disk.text_or_nothing(path) == text for path, text in shipped.items()):
        loader.take_over(earlier, shipped.__contains__)
    return loader


def read_some(loader: Loader, path: Path, selection: Selection) -> list[Module]:
    """`loader` keeps the documents for its next reading, and none of these modules, which lack claims."""
    attempts = 0
    while True:
        attempts += 1
        part = loader.sibling(loader.shelf.disk)
        part.take_over(loader, lambda _: True)
        part.shelf, part.focus = loader.shelf, selection if attempts <= MOST_ATTEMPTS else everything
        try:
            return part.load_each(path)
        except Wanted as wanted:
            selection.names.add(wanted.name)


def read_with(loader: Loader, path: Path, texts: Mapping[Path, str], selection: Selection) -> list[Module]:
    """As the file would be read if some files had these texts."""
    return read_some(loader_after(loader, loader.shelf.disk.with_changes(texts)), path, selection)
