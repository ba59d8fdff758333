"""Which files a run is about."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from verify.documents.files import is_notes
from verify.language.terms.locate import EXERCISES, SUFFIXES, library_root

if TYPE_CHECKING:
    from verify.language.files.modules import Module

_INSTALLED = ("node_modules", "site-packages", "dist-packages", "__pycache__", "renv")
_SIGN_OF_A_CLAIM = re.compile(rb"(?i)verify\s*:|(?:%|<!--)\s*verify|(?:```|~~~)\W*proof")
_CHUNK = 2**20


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


def is_shipped(file: str) -> bool:
    return Path(os.path.realpath(file)).is_relative_to(library_root())


def with_their_uses(modules: Iterable[Module]) -> list[Module]:
    """The modules and all that they include or use, each once and after those that it uses."""
    ordered: dict[Module, None] = {}

    def visit(module: Module) -> None:
        if module not in ordered:
            for used in module.uses:
                visit(used)
            ordered[module] = None
            for part in module.parts:
                visit(part)

    for module in modules:
        visit(module)
    return list(ordered)


def outermost(modules: Sequence[Module]) -> list[Module]:
    """One for each file that no other of them includes."""
    included = {part.file for module in modules for part in module.with_its_parts() if part.file != module.file}
    kept: set[Module] = set()
    covered: set[str] = set()
    for module in sorted(modules, key=lambda each: each.file in included):  # files may include each other in a circle
        if module.file not in covered:
            kept.add(module)
            covered |= {part.file for part in module.with_its_parts()}
    return [module for module in modules if module in kept]


def strays(modules: Sequence[Module]) -> set[Module]:
    """Chapters that were read alone, since their master was not found from them, though it is among the modules."""
    found: set[Module] = set()
    includers: dict[Path | None, list[Module]] = {}
    for module in modules:
        for part in module.with_its_parts():
            includers.setdefault(part.path, []).append(module)
    for module in modules:
        is_included = any(other is not module and other not in found for other in includers[module.path])
        if is_included and not module.is_a_part and "\\begin{document}" not in module.text:
            found.add(module)
    return found


def is_proof_file(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and not path.name.startswith(".")


def is_foreign(folder: Path) -> bool:
    """Hidden folders and installed packages, which may hold a copy of the library and its exercises."""
    is_environment = any(os.path.exists(folder / name) for name in ("pyvenv.cfg", "conda-meta"))
    return folder.name.startswith(".") or folder.name in _INSTALLED or is_environment


def is_unrelated(path: Path) -> bool:
    """For a file that cannot be read: whether it is notes with no sign of a claim, which fail no folder."""
    if not is_notes(path.name):
        return False
    try:
        with path.open("rb") as stream:
            lines = iter(lambda: stream.readline(_CHUNK), b"")
            return not any(_SIGN_OF_A_CLAIM.search(line.replace(b"\0", b"")) for line in lines)
    except OSError:
        return is_dangling(path)


def is_dangling(path: Path) -> bool:
    return os.path.islink(path) and not os.path.exists(path)


def _files_under(top: Path) -> Iterator[Path]:
    """Links to folders come last, so that a file keeps its own name if it has one here."""
    unreadable: list[OSError] = []
    seen, tops = set(), [top]
    for start in tops:
        for folder, folders, names in os.walk(start, onerror=unreadable.append):
            is_new = (real := os.path.realpath(folder)) not in seen
            seen.add(real)
            folders[:] = sorted(name for name in folders if is_new and not is_foreign(Path(folder, name)))
            tops += [link for name in folders if _is_worth_following(link := Path(folder, name), top)]
            files = (Path(folder, name) for name in sorted(names) if is_new)
            yield from (
                file for file in files if is_proof_file(file) and (os.path.isfile(file) or os.path.islink(file))
            )
    yield from (Path(error.filename) for error in unreadable)  # loading them says why they were not checked


def _is_worth_following(folder: Path, top: Path) -> bool:
    """A link, unless it leads to a folder above the one that was asked for."""
    return os.path.islink(folder) and not Path(os.path.realpath(top)).is_relative_to(os.path.realpath(folder))
