"""A run from end to end: load the files, judge each claim in a worker, then settle what rests on what."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self
from weakref import WeakKeyDictionary

from verify.run import lock
from verify.run.cache import Cache
from verify.run.files import expand, is_shipped, is_unrelated, strays, with_their_uses
from verify.run.launch import FOR_CHECKING
from verify.run.options import Options
from verify.run.pool import Pool
from verify.run.results import ClaimResult, FileResult, Recorded, Results
from verify.run.stack import deep
from verify.run.unchanged import recall, remember

if TYPE_CHECKING:
    from verify.language.files.modules import Loader, Module
    from verify.language.tree.claims import Claim
    from verify.run.dispatch import Dispatcher

# Told the number of claims done, their total, and the name of one that is under way.
Progress = Callable[[int, int, str], None]


class Checker:
    """Use it in a `with`. Its workers serve every call, and `pool` takes other tasks between calls."""

    def __init__(self, options: Options | None = None) -> None:
        self.options = options or Options()
        self.pool = Pool(self.options.jobs, preload=FOR_CHECKING)
        self._cache = _cache_for(self.options)
        self._begun: Dispatcher | None = None  # by `load`, for the `check_modules` that follows it
        self._judged: WeakKeyDictionary[Claim, ClaimResult] = WeakKeyDictionary()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.pool.__exit__(*exception)

    def check(self, paths: Iterable[str | os.PathLike[str]], progress: Progress | None = None) -> Results:
        paths = list(paths)
        files = expand(paths)
        if self._cache and (known := recall(self._cache, [*map(Path, paths), *files])):
            return replace(known, allow_axioms=self.options.allow_axioms)
        modules, loader = self.load(paths)
        results = self.check_modules(modules, loader, progress)
        if self._cache:
            remember(self._cache, [*map(Path, paths), *files], modules, results, loader.shelf.disk)
        return results

    def load(self, paths: Iterable[str | os.PathLike[str]], begin: bool = True) -> tuple[list[Module], Loader]:
        """With `begin`, the workers start on the claims while the files are read, and `check_modules` must follow."""
        named = list(map(Path, paths))
        files = expand(named)
        self.pool.warm_up()
        loader = self._loader(begin)
        for file in files:
            loader.shelf.disk.call(file)  # before another file includes it under another name
        loaded = ((file, module) for file in files for module in deep(loader.load_each, file))
        kept = [module for file, module in loaded if module.is_read or file in named or not is_unrelated(file)]
        loader.on_loaded = id
        read_within_another = strays(kept)
        return [module for module in kept if module not in read_within_another], loader

    def _loader(self, begin: bool) -> Loader:
        from verify.language.files.modules import Loader  # a run that is wholly cached needs no parser

        loader = Loader()
        if begin:
            begun = self._begun = self._dispatcher(self.options)
            loader.on_loaded = lambda module: begun.begin(() if module.is_a_part else module.claims)
        return loader

    def _dispatcher(self, options: Options) -> Dispatcher:
        from verify.run.dispatch import Dispatcher

        return Dispatcher(options, self.pool, _cache_for(options))

    def check_text(self, text: str, name: str = "input.proof") -> Results:
        """Text that is in no file: Markdown if `name` ends in `.md`."""
        self.pool.warm_up()
        loader = self._loader(begin=True)
        module = deep(loader.load_text, text, name)
        loader.on_loaded = id
        return self.check_modules([module], loader)

    def check_modules(
        self,
        modules: Sequence[Module],
        loader: Loader,
        progress: Progress | None = None,
        only: Iterable[Claim] | None = None,
    ) -> Results:
        """Checks `modules`, which `loader` made, and all that they use; or `only` some claims, and what those need."""
        from verify.run.earlier_checks import with_earlier_checks, with_what_they_need
        from verify.run.gathering import by_file
        from verify.run.reliance import settle_all
        from verify.run.suggest import suggest

        everything = with_their_uses(modules)
        listed = [claim for module in everything for claim in module.claims]
        sections = loader.sections_around(everything)
        wanted = with_what_they_need(listed if only is None else only, sections)
        claims = [claim for claim in listed if claim in wanted]
        if all(claim in loader.order for claim in wanted):  # a chapter may cite another that was not asked for
            claims = sorted(wanted, key=loader.order.__getitem__)
        new = [claim for claim in claims if claim not in self._judged]
        self._judged.update(zip(new, self.judge(new, self.options, progress), strict=True))
        settled = dict(zip(claims, settle_all(self._judged[claim] for claim in claims), strict=True))
        if improved := with_earlier_checks(sections, settled, lambda hinted: self.judge(hinted, self.options, None)):
            self._judged.update(improved)
            settled = dict(zip(claims, settle_all(self._judged[claim] for claim in claims), strict=True))
        if self.options.advice:
            settled |= suggest(everything, settled, loader, self.pool, self.options.timeout)
        files = by_file(modules, everything, settled)
        recorded = _record(files, settled) if self.options.record else ()
        return Results(files, self.options.allow_axioms, consulted=loader.shelf.disk.consulted, recorded=recorded)

    def judge(self, claims: Sequence[Claim], options: Options, progress: Progress | None) -> list[ClaimResult]:
        """A result for each claim, which takes the claims that it cites as true."""
        from verify.run.readings import under_every_reading, unless_empty

        dispatcher, self._begun = self._begun or self._dispatcher(options), None
        results = under_every_reading(claims, lambda some: dispatcher.results(some, progress))
        plain = replace(
            options, advice=False, record=False
        )  # these are expected to be false, and nobody is told of them
        return unless_empty(claims, results, lambda some: self._dispatcher(plain).results(some, None))


def _record(files: Sequence[FileResult], results: Mapping[Claim, ClaimResult]) -> tuple[Recorded, ...]:
    """For the files that were asked for, and those of the user's under the working folder that they use."""

    def is_at_home(file: str) -> bool:
        return Path(os.path.realpath(file)).is_relative_to(os.path.realpath(os.curdir)) and not is_shipped(file)

    own = [file.file for file in files if file.text and (file.requested or is_at_home(file.file))]
    return tuple(lock.record(own, [file.file for file in files if file.errors], results))


def _cache_for(options: Options) -> Cache | None:
    """A cached result has no certificates to record."""
    return Cache(options) if options.cache and not options.record else None
