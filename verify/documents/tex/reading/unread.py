"""Local files that a command which is not known names, and may well read."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from verify.documents.marks import holds_marks
from verify.documents.model import Fault
from verify.documents.source import Page, SourceError
from verify.documents.tex.commands.definitions import spoil
from verify.documents.tex.input import Input, Tok, spelt, texts
from verify.documents.tex.machine import Machine
from verify.documents.tex.meanings import Macro
from verify.documents.tex.reading.project import Project

# These show a file as code or as a picture, or take a label that may happen to be a file's name.
_READS_NO_TEX = re.compile(
    r"(?i)ref$|cite|label|bib|graphics|svg|pdf|listing|verbatim|minted|external|style|link|target|filename|color|gls$"
)
_FILE_NAME = re.compile(r"[\w./-]{1,200}")
_SOURCES = (".tex", ".sty", ".def", ".cfg", ".ltx", ".inc", ".txt", ".md", ".markdown", ".tikz")


class Unread:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._found: dict[tuple[str, tuple[Path, ...]], Path | None] = {}
        self._askers: dict[Path, tuple[Tok, Path]] = {}

    def note(self, machine: Machine, token: Tok, arguments: Sequence[list[Tok]]) -> None:
        """What such a file defines is in doubt from here on."""
        disk = self._project.disk
        for argument in () if _READS_NO_TEX.search(token.text) else arguments:
            path = self._named(machine, argument)
            if path is None or disk.key(path) in self._project.pages:
                continue
            self._askers.setdefault(disk.key(path), (token, path))
            code = texts(Input(Page(disk.text_or_nothing(path), disk.name(path))).rest())
            machine.input.work += len(code)
            why = f"`{token.text}`, which is not known, may read `{disk.name(path)}`"
            spoil(machine, code, why, lastingly=True)

    def _named(self, machine: Machine, argument: list[Tok]) -> Path | None:
        meanings = (machine.state.meanings.get(each.text) for each in argument)
        words = (
            "".join(map(str, meaning.body)) if isinstance(meaning, Macro) else each.text
            for each, meaning in zip(argument, meanings, strict=True)
        )
        name = "".join(words).strip() if "\\" in spelt(argument) else spelt(argument)
        if not _FILE_NAME.fullmatch(name):
            return None
        key = name, tuple(self._project.folders)
        if key not in self._found:
            path = self._project.find(machine, name)
            self._found[key] = path if path and path.suffix.lower() in _SOURCES else None
        return self._found[key]

    def faults(self) -> Iterator[Fault]:
        """For each that has marks, and was not read in the end."""
        disk = self._project.disk
        for key, (token, path) in self._askers.items():
            if key not in self._project.pages and holds_marks(disk.text_or_nothing(path)):
                message = f"the marks of `{disk.name(path)}` are not read, since `{token.text}` is not known"
                yield Fault(*token[1:], SourceError(token.span, f"{message}: bring them in with `\\input`"))
