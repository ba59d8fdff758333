"""Which files may include a given one. This only looks at their text: reading them settles it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from verify.documents.disk import Disk, folders_around
from verify.documents.files import MARKDOWN_SUFFIXES
from verify.documents.tex.known import STANDARD

_DECLARED = re.compile(
    r"^[ \t]*%+[ \t]*!?[ \t]*TEX[ \t]+root[ \t]*=[ \t]*(?P<root>.*\S)"
    r"|^[^%\n]*\\documentclass\s*\[(?P<main>[^\]]+)\]\s*\{subfiles\}",
    re.I | re.M,
)
_BEGINS = re.compile(r"^[^%\n]*\\begin\s*\{document\}", re.M)
_HAS_A_CLASS = re.compile(r"^[^%\n]*\\documentclass", re.M)
_INCLUDES = re.compile(
    r"\\(?:(?:sub)?(?:import|inputfrom|includefrom)\*?\s*\{[^{}]*\}|input|include|subfile(?:include)?|InputIfFileExists)"
    r"(?![A-Za-z])\s*(?:\{(?P<braced>(?:[^{}]|\{[^{}]*\})*)\}|(?P<bare>[^\s{}%]+))"
    r"|(?:\{\{<\s*include|\{include\}|--8<--|\{%-?\s*include_relative|\bchild\s*[=:])\s*(?P<markdown>[^\s>%},]+)"
)
_COMMAND = re.compile(r"\\[A-Za-z]+")
_DEFINED = re.compile(r"\\(?:[a-z]*command|[gex]?def|let|(?:Declare|New)[A-Z]\w*)\*?\s*\{?\s*(\\[A-Za-z]+)")
_HEAD = 20_000  # characters at the start of a file, within which it names its root
_MOST_WILDCARDS = 4  # for the macros in a file's name: each more makes a failing match slower


def declared_root(path: Path, text: str) -> Path | None:
    """What `% !TEX root` or the class `subfiles` names, whether or not it is there."""
    match = _DECLARED.search(text[:_HEAD])
    if match is None:
        return None
    name = (match["root"] or match["main"]).strip("\"' ").replace("\\", "/")
    return path.parent / (name if name.lower().endswith(".tex") else f"{name}.tex")


def is_whole(text: str) -> bool:
    return bool(_HAS_A_CLASS.search(text) and _BEGINS.search(text))


def begins_a_document(text: str) -> bool:
    return bool(_BEGINS.search(text))


class Masters:
    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._defined: dict[Path, dict[str, Path]] = {}
        self._folders: dict[tuple[Path, str], tuple[dict[str, list[Path]], list[tuple[str, Path]]]] = {}

    def of(self, path: Path) -> list[Path]:
        """The outermost files from which a chain of mentions leads to this one, in a comment or not."""
        tops: dict[Path, Path] = {}
        seen, waiting = {self._disk.key(path)}, [path]
        while waiting:
            file = waiting.pop()
            text = self._disk.text_or_nothing(file)
            is_top = file is not path and is_whole(text) and not declared_root(file, text)
            above = [] if is_top else self._mentioning(file, text)
            if file is not path and not {self._disk.key(each) for each in above} - {self._disk.key(path)}:
                tops.setdefault(self._disk.key(file), file)
            for each in above:
                if (key := self._disk.key(each)) not in seen:
                    seen.add(key)
                    waiting.append(each)
        return sorted(tops.values())

    def names(self, master: Path, path: Path) -> bool:
        """Whether the master spells out the very path, as in a line that is commented out."""
        written = _mentions(self._disk.text_or_nothing(master))
        spellings = (master.parent / (name + suffix) for name in written for suffix in ("", ".tex"))
        return any(self._disk.key(each) == self._disk.key(path) for each in spellings if "\\" not in str(each.name))

    def defining_its_macros(self, path: Path) -> Path | None:
        """For a file that nothing includes: a neighbour that defines a macro which it uses and does not define."""
        text = self._disk.text_or_nothing(path)
        wanted = set(_COMMAND.findall(text)) - set(_DEFINED.findall(text)) - STANDARD
        folders = [folder for folder in folders_around(path) if folder == path.parent or _is_ours(folder)]
        for folder in folders if wanted else ():
            if folder not in self._defined:
                files = (file for suffix in (".tex", ".sty", ".cls") for file in self._disk.entries(folder, suffix))
                self._defined[folder] = {
                    name: file for file in files for name in _DEFINED.findall(self._disk.text_or_nothing(file))
                }
            if names := sorted(wanted & self._defined[folder].keys()):
                return self._defined[folder][names[0]]
        return None

    def _mentioning(self, path: Path, text: str) -> list[Path]:
        root = declared_root(path, text)
        if root and (found := self._disk.find(root)) and self._disk.key(found) != self._disk.key(path):
            return [found]
        folders = folders_around(path)
        if near := list(self._in(folders, path)):
            return near
        ours = filter(_is_ours, folders[:2])
        return list(self._in([inner for each in ours for inner in self._disk.entries(each, "/")], path))

    def _in(self, folders: list[Path], path: Path) -> Iterator[Path]:
        stem, own = path.stem.casefold(), self._disk.key(path)
        for folder in folders:
            for suffix in (".tex",) if path.suffix.lower() == ".tex" else MARKDOWN_SUFFIXES:
                by_stem, by_pattern = self._index(folder, suffix)
                found = [*by_stem.get(stem, []), *(file for like, file in by_pattern if re.fullmatch(like, stem))]
                yield from (file for file in dict.fromkeys(found) if self._disk.key(file) != own)

    def _index(self, folder: Path, suffix: str) -> tuple[dict[str, list[Path]], list[tuple[str, Path]]]:
        if (folder, suffix) not in self._folders:
            by_stem: dict[str, list[Path]] = {}
            by_pattern = []
            for file in self._disk.entries(folder, suffix):
                for name in _mentions(self._disk.text_or_nothing(file)):
                    stem = re.sub(r"(?i)\.(tex|[qr]?md)$", "", os.path.basename(name))
                    parts = re.split(r"\\[A-Za-z@]+\s*(?:\{[^{}]*\})?|#+[0-9]", stem)
                    if len(parts) == 1:
                        by_stem.setdefault(stem.casefold(), []).append(file)
                    else:
                        by_pattern.append(
                            (".*".join(re.escape(part.casefold()) for part in parts[:_MOST_WILDCARDS]) + ".*", file)
                        )
            self._folders[folder, suffix] = by_stem, by_pattern
        return self._folders[folder, suffix]


def _is_ours(folder: Path) -> bool:
    return Disk.key(folder).is_relative_to(Disk.key(Path.cwd())) or os.path.exists(folder / ".git")


def _mentions(text: str) -> Iterator[str]:
    for match in _INCLUDES.finditer(text):
        yield (match["braced"] or match["bare"] or match["markdown"] or "").strip("\"' \n")
