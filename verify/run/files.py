"""Which files a run is about."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from verify.elaborate.locate import EXERCISES, SUFFIXES, library_root

if TYPE_CHECKING:
    from verify.elaborate.modules import Module


def expand(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """Each folder is replaced by the proof files under it, in a fixed order, and each file is listed once."""
    found: dict[str, Path] = {}
    for path in map(Path, paths):
        for file in _files_under(path) if os.path.isdir(path) else [path]:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def library_files() -> list[Path]:
    root = library_root()
    return [file for file in expand([root]) if file.relative_to(root).parts[0] != EXERCISES]


def with_their_uses(modules: Iterable[Module]) -> list[Module]:
    """The modules and all that they use, each once and after those that it uses."""
    ordered: dict[Module, None] = {}

    def visit(module: Module) -> None:
        if module not in ordered:
            for used in module.uses:
                visit(used)
            ordered[module] = None

    for module in modules:
        visit(module)
    return list(ordered)


def is_proof_file(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and not path.name.startswith(".")


def _files_under(top: Path) -> Iterator[Path]:
    unreadable: list[OSError] = []
    for folder, folders, names in os.walk(top, onerror=unreadable.append):
        folders[:] = sorted(name for name in folders if not is_foreign(Path(folder, name)))
        yield from filter(is_proof_file, (Path(folder, name) for name in sorted(names)))
    yield from (Path(error.filename) for error in unreadable)  # loading them says why they were not checked


def is_foreign(folder: Path) -> bool:
    """Hidden folders and installed packages, which may hold a copy of the library and its exercises."""
    return folder.name.startswith(".") or folder.name == "node_modules" or os.path.exists(folder / "pyvenv.cfg")
