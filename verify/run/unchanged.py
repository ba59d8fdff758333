"""Answers a run whose files have not changed at all, without parsing them."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from verify.documents.files import normalise, read_text
from verify.documents.source import SourceError
from verify.elaborate.locate import resolve_use
from verify.run.cache import Cache, worth_keeping
from verify.run.files import with_their_uses
from verify.run.results import FileResult, Results

if TYPE_CHECKING:
    from verify.elaborate.modules import Module


def remember(cache: Cache, files: Sequence[Path], modules: Sequence[Module], results: Results) -> None:
    if results.errors or not all(map(worth_keeping, results.claims)):
        return
    everything = with_their_uses(modules)
    uses = tuple((module.file, name, str(used.path)) for module in everything for name, used in module.named_uses)
    kept = tuple(
        replace(file, claims=tuple(replace(claim, cached=True) for claim in file.claims)) for file in results.files
    )
    cache.write(_key(files), (kept, uses))


def recall(cache: Cache, files: Sequence[Path]) -> tuple[FileResult, ...] | None:
    """The last results for these files, if each file reads as it did and each `use` still means the same file."""
    if not (entry := cache.read(_key(files))):
        return None
    kept, uses = entry
    try:
        same_text = all(normalise(read_text(Path(file.file), file.file)) == file.text for file in kept)
    except SourceError:
        return None
    same_uses = all(os.path.realpath(resolve_use(name, Path(user)) or "") == used for user, name, used in uses)
    return kept if same_text and same_uses else None


def _key(files: Sequence[Path]) -> str:
    return repr([(str(file), os.path.realpath(file)) for file in files])
