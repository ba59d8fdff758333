"""Answers a run whose files have not changed at all, without parsing them."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from verify.documents.disk import Disk
from verify.language.terms.locate import resolve_use
from verify.run.cache import Cache
from verify.run.files import with_their_uses
from verify.run.lock import stamps
from verify.run.results import FileResult, Results

if TYPE_CHECKING:
    from verify.language.files.modules import Module


def remember(cache: Cache, files: Sequence[Path], modules: Sequence[Module], results: Results, disk: Disk) -> None:
    """Of the files' text it keeps digests alone."""
    if results.errors or any(claim.disturbed for claim in results.claims):
        return
    everything = with_their_uses(modules)
    uses = tuple((module.file, name, str(used.path)) for module in everything for name, used in module.named_uses)
    kept = tuple(
        replace(file, text="", claims=tuple(replace(claim, cached=True) for claim in file.claims))
        for file in results.files
    )
    cache.write(_key(files), (kept, uses, disk.sightings, _locks(kept)))


def recall(cache: Cache, files: Sequence[Path]) -> Results | None:
    """The last results for these files, if all that was read, listed or missed then is as it was."""
    if not (entry := cache.read(_key(files))):
        return None
    kept, uses, sightings, locks = entry
    disk = Disk()
    same_uses = all(os.path.realpath(resolve_use(name, Path(user)) or "") == used for user, name, used in uses)
    if not same_uses or locks != _locks(kept) or not disk.still_sees(sightings):
        return None
    with_text = tuple(replace(file, text=disk.text_or_nothing(Path(file.file))) for file in kept)
    return Results(with_text, consulted=disk.consulted)


def _locks(files: Sequence[FileResult]) -> tuple[str, ...]:
    return stamps(file.file for file in files)


def _key(files: Sequence[Path]) -> str:
    return repr([os.getcwd(), *((str(file), os.path.realpath(file)) for file in files)])
