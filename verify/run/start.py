"""The start of a run. If its files have not changed at all, it ends here, before the parser is even imported."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from verify.documents.disk import Disk
from verify.language.terms.locate import resolve_use
from verify.run.files import expand, with_their_uses
from verify.run.options import Options, Progress
from verify.run.results import Results
from verify.run.store.cache import Cache, cache_for
from verify.run.store.lock import stamps
from verify.run.workers.pool import Pool

if TYPE_CHECKING:
    from verify.language.files.modules import Module


def check_files(
    paths: Sequence[str | os.PathLike[str]], options: Options, pool: Pool, progress: Progress | None = None
) -> Results:
    files, cache = [*map(Path, paths), *expand(paths)], None if options.second_opinion else cache_for(options)
    if cache and (known := _recall(cache, files)):
        return replace(known, allow_axioms=options.allow_axioms)
    pool.warm_up()  # so that the worker's imports run beside these

    from verify.run.checker import Checker

    checker = Checker(options, pool=pool)
    results = checker.check(modules := checker.load(paths), progress)
    if cache:
        _remember(cache, files, modules, results, checker.loader.shelf.disk)
    return results


def _remember(cache: Cache, files: Sequence[Path], modules: Sequence[Module], results: Results, disk: Disk) -> None:
    """Of the files' text it keeps digests alone."""
    if results.errors or any(claim.disturbed for claim in results.claims):
        return
    everything = with_their_uses(modules)
    uses = tuple((module.file, name, str(used.path)) for module in everything for name, used in module.named_uses)
    kept = tuple(
        replace(file, text="", claims=tuple(replace(claim, cached=True) for claim in file.claims))
        for file in results.files
    )
    cache.write(_key(files), (kept, uses, disk.sightings, stamps(kept)))


def _recall(cache: Cache, files: Sequence[Path]) -> Results | None:
    """The last results for these files, if all that was read, listed or missed then is as it was."""
    if not (entry := cache.read(_key(files))):
        return None
    kept, uses, sightings, locks = entry
    disk = Disk()
    same_uses = all(os.path.realpath(resolve_use(name, Path(user)) or "") == used for user, name, used in uses)
    if not same_uses or locks != stamps(kept) or not disk.still_sees(sightings):
        return None
    with_text = tuple(replace(file, text=disk.text_or_nothing(Path(file.file))) for file in kept)
    return Results(with_text, consulted=disk.consulted)


def _key(files: Sequence[Path]) -> str:
    return repr([os.getcwd(), *((str(file), os.path.realpath(file)) for file in files)])
