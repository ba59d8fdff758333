"""The files that one run reads, each read once. It keeps a digest of all that it saw, and of all that it missed."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from verify.documents.files import listed, normalise, read_text
from verify.documents.source import SourceError

# Few runs need a survey, so it is imported where it is used.
if TYPE_CHECKING:
    from verify.documents.survey import Survey

Sighting = tuple[str, str, str]  # the question, the path that it was about, and a digest of the answer
_LEVELS_UP = 3


class Disk:
    def __init__(self, unsaved: Mapping[Path, str] | None = None, surveyed: Disk | None = None) -> None:
        """`unsaved` has texts that count instead of what their files hold. No survey of `surveyed` is made again."""
        self._unsaved = {self.key(path): text for path, text in (unsaved or {}).items()}
        self._texts: dict[Path, str] = {}
        self._names: dict[Path, str] = {}
        self._listings: dict[Path, list[Path]] = {}
        self._surveys: dict[Path, Survey | None] = surveyed._surveys if surveyed else {}
        self.recall: Any = surveyed.recall if surveyed else None  # an editor's `tex.reading.recall.Recall`
        self._seen: dict[tuple[str, str], str] = {}

    @staticmethod
    def key(path: Path) -> Path:
        return Path(os.path.realpath(path))  # `Path.resolve` raises on a loop of links

    def call(self, path: Path) -> str:
        """Names the file as the user wrote it, unless it has a name already."""
        return self._names.setdefault(self.key(path), str(path))

    def name(self, path: Path) -> str:
        """As errors show it: the shortest spelling, and always the same."""
        key = self.key(path)
        if key not in self._names:
            spellings = [os.path.normpath(path), *([] if path.is_absolute() else [os.path.relpath(path)]), str(path)]
            self._names[key] = min((each for each in spellings if self.key(Path(each)) == key), key=len)
        return self._names[key]

    def text(self, path: Path) -> str:
        key = self.key(path)
        try:
            if key not in self._texts:
                self._texts[key] = normalise(read_text(path, self.name(path), self._unsaved.get(key)))
        finally:
            if ("text", str(path.absolute())) not in self._seen:
                self._saw("text", path, self._texts[key] if key in self._texts else _stamp(path))
        return self._texts[key]

    def text_or_nothing(self, path: Path) -> str:
        try:
            return self.text(path)
        except SourceError:
            return ""

    def find(self, path: Path) -> Path | None:
        """The file of this name, in any letter case if need be."""
        found: Path | None = path
        if not os.path.isfile(path):
            name = path.name.casefold()
            like = (each for each in self._listed(path.parent) if each.name.casefold() == name)
            found = next(filter(os.path.isfile, like), None)
        self._saw("find", path, found.name if found else "")
        return found

    def entries(self, folder: Path, suffix: str) -> list[Path]:
        """The files with this suffix, or the folders for "/". None that is hidden."""
        visible = (path for path in self._listed(folder) if not path.name.startswith("."))
        if suffix == "/":
            found = list(filter(os.path.isdir, visible))
        else:
            found = [path for path in visible if path.suffix.lower() == suffix and os.path.isfile(path)]
        self._saw(suffix, folder, "/".join(path.name for path in found))
        return found

    def top_of(self, path: Path) -> Path:
        """The folder of the file's project, or the file itself if it has none."""
        from verify.documents.survey import top_of

        top = top_of(path) or self.key(path)
        self._saw("top", path, str(top))
        return top

    def survey(self, top: Path) -> Survey | None:
        from verify.documents.survey import survey

        if top not in self._surveys:
            self._surveys[top] = survey(top)
        if ("survey", str(top.absolute())) not in self._seen:
            self._saw("survey", top, repr(self._surveys[top]))
        return self._surveys[top]

    def with_changes(self, texts: Mapping[Path, str]) -> Disk:
        """The same files under the same names, but for these."""
        changed = Disk({**self._unsaved, **self._texts, **texts}, self)
        changed._names = dict(self._names)
        return changed

    def _listed(self, folder: Path) -> list[Path]:
        if folder not in self._listings:
            self._listings[folder] = listed(folder)
        return self._listings[folder]

    def _saw(self, question: str, path: Path, answer: str) -> None:
        self._seen[question, str(path.absolute())] = digest(answer)

    @property
    def sightings(self) -> tuple[Sighting, ...]:
        return tuple((question, path, answer) for (question, path), answer in self._seen.items())

    @property
    def consulted(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(path for question, path in self._seen if question in ("text", "find")))

    def still_sees(self, sightings: Iterable[Sighting]) -> bool:
        for question, path, answer in sightings:
            if question == "text":
                self.text_or_nothing(Path(path))
            elif question == "find":
                self.find(Path(path))
            elif question == "top":
                self.top_of(Path(path))
            elif question == "survey":
                self.survey(Path(path))
            else:
                self.entries(Path(path), question)
            if self._seen[question, path] != answer:
                return False
        return True


def _stamp(path: Path) -> str:
    """For a file whose text cannot be had."""
    try:
        return f"\0{path.stat().st_size} {path.stat().st_mtime_ns}"
    except OSError:
        return "\0"


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


def folders_around(path: Path) -> list[Path]:
    """The file's own, and a few above it, but none outside its repository."""
    folders = [path.parent]
    while len(folders) <= _LEVELS_UP and not os.path.exists(folders[-1] / ".git"):
        last = folders[-1]
        above = last.parent if last.name not in ("", "..") and not os.path.islink(last) else last / ".."
        if Disk.key(above) == Disk.key(last):
            break
        folders.append(above)
    return folders
