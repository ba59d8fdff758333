"""The documents of one run. Each project is read once, and a chapter is read as part of what includes it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from verify.documents.disk import Disk
from verify.documents.files import is_notes
from verify.documents.limits import MAX_USE_DEPTH
from verify.documents.source import SourceError
from verify.documents.tex.macros import Macros

# What only notes need is imported where it is used, so that a .proof file does not wait for it.
if TYPE_CHECKING:
    from verify.documents.masters import Masters
    from verify.documents.model import Document

Resolve = Callable[[str, Path | None], Path | None]  # what `use name` means in a file


class Placed(NamedTuple):
    document: Document
    root: Document  # the whole of which it is a part, or itself


class _Project(NamedTuple):
    root: Document
    preamble: Macros
    parts: dict[Path, list[Document]]


class Shelf:
    def __init__(self, resolve: Resolve, disk: Disk | None = None, finds_masters: bool = True) -> None:
        self.disk = disk or Disk()
        self._sites: dict[Path, Macros] = {}  # what the settings around each folder define for its Markdown
        self._resolve = resolve
        self._finds_masters = finds_masters
        self._projects: dict[Path, _Project] = {}
        self._placed: dict[Path, list[Placed]] = {}
        self._using: list[Path] = []

    @cached_property
    def _masters(self) -> Masters | None:
        from verify.documents.masters import Masters

        return Masters(self.disk) if self._finds_masters else None

    def readings(self, path: Path) -> list[Placed]:
        """One for each time that the file is included, or else its own. Raises a SourceError if it cannot be read."""
        key = self.disk.key(path)
        if key not in self._placed:
            self._placed[key] = self._find_readings(path, key)
        return self._placed[key]

    def take_over(self, earlier: Shelf, is_kept: Callable[[Path], bool]) -> None:
        """For files that have not changed, nor has anything that they read."""
        self._projects |= {path: each for path, each in earlier._projects.items() if is_kept(path)}
        self._placed |= {path: each for path, each in earlier._placed.items() if is_kept(path)}

    def of_text(self, text: str, file: str) -> Document:
        """Normalised text that is in no file."""
        return self._read(text, file, None, Macros()).root

    def used_macros(self, name: str, beside: Path | None) -> Macros:
        """Those that `use name` brings. What is wrong with a `use` is said where it is carried out."""
        return self.macros_of(self._resolve(name, beside))

    def macros_of(self, path: Path | None) -> Macros:
        from verify.documents.marks import used_names

        if path is None or self.disk.key(path) in self._using or len(self._using) > MAX_USE_DEPTH:
            return Macros()
        self._using.append(self.disk.key(path))
        try:
            macros = Macros()
            if not is_notes(path.name):
                for further in used_names(self.disk.text(path)):
                    macros = macros.including(self.used_macros(further, path))
                return macros
            return self._project(path).root.macros
        except SourceError:
            return Macros()
        finally:
            self._using.pop()

    def _find_readings(self, path: Path, key: Path) -> list[Placed]:
        from verify.documents.masters import begins_a_document, declared_root, is_whole

        text = self.disk.text(path)
        is_tex = path.suffix.lower() == ".tex"
        declared = declared_root(path, text) if is_tex else None
        declared = None if declared and self.disk.key(declared) == key else declared
        # Quarto and bookdown start the name of a part with `_`.
        may_be_a_part = (declared or not is_whole(text)) if is_tex else "_" in (path.name[:1], path.parent.name[:1])
        masters = self._masters.of(path) if self._masters and may_be_a_part else []
        projects = [project for project in map(self._project_if_readable, masters) if project]
        if placed := [Placed(part, project.root) for project in projects for part in project.parts.get(key, [])]:
            return placed
        if is_tex and self._masters:
            for project in projects:
                home = project.root.path
                if home and (declared or self._masters.names(home, path)) and begins_a_document(project.root.text):
                    root = self._read(text, self.disk.name(path), path, project.preamble, home.parent).root
                    return [Placed(root, root)]
        why = ""
        if declared or (masters and is_tex):
            why = f"`{self.disk.name(declared or masters[0])}`, which may be the main file, does not lead to this one"
        elif (
            is_tex
            and self._masters
            and not begins_a_document(text)
            and (other := self._masters.defining_its_macros(path))
        ):
            why = f"no main file is found that joins this one to `{self.disk.name(other)}`"
        root = (
            self._read(text, self.disk.name(path), path, Macros(unseen=why)).root if why else self._project(path).root
        )
        return [Placed(root, root)]

    def _project_if_readable(self, path: Path) -> _Project | None:
        try:
            return self._project(path)
        except SourceError:
            return None

    def _project(self, path: Path) -> _Project:
        key = self.disk.key(path)
        if key not in self._projects:
            self._projects[key] = self._read(self.disk.text(path), self.disk.name(path), path, Macros())
        return self._projects[key]

    def _settings_for(self, page: Path) -> Macros:
        from verify.documents.markdown.settings import of_book, of_site

        if page.parent not in self._sites:
            self._sites[page.parent] = of_site(page, self.disk)
        return self._sites[page.parent].including(of_book(page, self.disk, self.macros_of))

    def _read(self, text: str, file: str, path: Path | None, macros: Macros, home: Path | None = None) -> _Project:
        """`home` is the folder in which TeX runs, if that is not the file's own."""
        from verify.documents.model import Document
        from verify.documents.surroundings import Surroundings

        macros = replace(macros, surroundings=Surroundings(path, self.disk) if path else None)
        if file.lower().endswith(".tex"):
            from verify.documents.tex.reading.reader import read_tex

            root, macros = read_tex(Document(file, text, path, macros), self.disk, self.used_macros, home)
        else:
            from verify.documents.markdown.reader import read_markdown

            start = macros.including(self._settings_for(path)) if path else macros
            root = read_markdown(Document(file, text, path, start), self.disk, self.used_macros)
        parts: dict[Path, list[Document]] = {}
        for part in root.with_its_parts():
            if part.path:
                parts.setdefault(self.disk.key(part.path), []).append(part)
        return _Project(root, macros, parts)
