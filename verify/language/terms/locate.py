"""Where the files that `use` names are found."""

from __future__ import annotations

import os
import re
from functools import cache
from pathlib import Path

from verify.documents.files import NOTE_SUFFIXES, listed

SUFFIXES = (".proof", *NOTE_SUFFIXES)  # in any letter case; `use` takes the first that exists
EXERCISES = "exercises"  # in the library; its sheets are unfinished on purpose


def library_root() -> Path:
    """The shipped `proofs/`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).resolve().parents[2]
    installed = package / "proofs"
    return installed if installed.is_dir() else package.parent / "proofs"


def resolve_use(name: str, beside: Path | None) -> Path | None:
    """The file that `use name` means in the file `beside`: its neighbour if there is one, else the library's.

    A file never means itself while the library has one of that name.
    """
    *folders, stem = name.split(".")
    roots = [library_root()] if beside is None else [beside.parent, library_root()]
    found = [path for root in roots for path in _files_named(root.joinpath(*folders), stem)]
    others = [path for path in found if beside is None or path.resolve() != beside.resolve()]
    return next(iter(others or found), None)


def usable_names(beside: Path | None) -> list[str]:
    """What a `use` in the file `beside` may have meant: its neighbours, and the files of the library."""
    neighbours = [path.stem for path in listed(beside.parent) if path.suffix.lower() in SUFFIXES] if beside else []
    return [*neighbours, *_shipped(library_root())]


def shipped_in(keyword: str, name: str) -> str | None:
    """The library's file that has `theorem name` or `define name`, as a `use` names it."""
    return _declarations(library_root()).get((keyword, name))


def shipped_theorems() -> dict[str, str]:
    """Each with its file."""
    return {name: file for (keyword, name), file in _declarations(library_root()).items() if keyword == "theorem"}


@cache
def _shipped(root: Path) -> dict[str, Path]:
    files = sorted(path.relative_to(root) for path in root.rglob("*") if path.suffix.lower() in SUFFIXES)
    return {".".join(file.with_suffix("").parts): root / file for file in files if file.parts[0] != EXERCISES}


@cache
def _declarations(root: Path) -> dict[tuple[str, str], str]:
    """For an error's words or an editor's list, which should not have to wait until the whole library is parsed."""
    return {
        declared: name
        for name, path in _shipped(root).items()
        for declared in re.findall(r"(?m)^(theorem|define) (\w+)", path.read_text(encoding="utf-8"))
    }


def _files_named(folder: Path, stem: str) -> list[Path]:
    named = [path for path in listed(folder) if path.stem == stem and os.path.isfile(path)]
    return [path for suffix in SUFFIXES for path in named if path.suffix.lower() == suffix]
