"""The way through a run: files, a verdict for each claim, what rests on what, and the results file by file."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Self, get_args

from verify.documents.source import Coverage, Display, Span
from verify.language.files.modules import Loader, Module
from verify.language.tree.claims import Claim
from verify.run.dispatch import Dispatcher
from verify.run.files import expand, is_unrelated, strays, with_their_uses
from verify.run.options import Options, Progress
from verify.run.results import Error, FileResult, Opinion, Results
from verify.run.rewording import in_latex
from verify.run.store import lock
from verify.run.suggest import suggest
from verify.run.verdicts import readings, reliance
from verify.run.verdicts.reliance import Judged
from verify.run.workers.packing import fingerprint
from verify.run.workers.pool import Pool
from verify.run.workers.stack import deep


class Checker:
    """Reads each file once, and judges each claim once. Use it in a `with`, unless the pool is the caller's."""

    def __init__(self, options: Options, loader: Loader | None = None, pool: Pool | None = None) -> None:
        self.options, self.loader = options, loader or Loader()
        self.pool = pool or Pool(options.jobs)  # it takes other tasks between calls
        self.settled: Judged = {}  # by the latest `check`
        self.dispatcher, self.plain_dispatcher = Dispatcher(options, self.pool), self._plain(options)
        self._judged: Judged = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.pool.__exit__(*exception)

    def load(self, paths: Iterable[str | os.PathLike[str]], begin: bool = True) -> list[Module]:
        """With `begin`, the workers start on the claims while the files are read, and `check` must follow."""
        named, loader = list(map(Path, paths)), self.loader
        files = expand(named)
        self.pool.warm_up()
        if begin:
            loader.on_loaded = lambda module: self.dispatcher.begin(() if module.is_a_part else module.claims)
        for file in files:
            loader.shelf.disk.call(file)  # before another file includes it under another name
        loaded = ((file, module) for file in files for module in deep(loader.load_each, file))
        kept = [module for file, module in loaded if module.is_read or file in named or not is_unrelated(file)]
        loader.on_loaded = id
        read_within_another = strays(kept)
        return [module for module in kept if module not in read_within_another]

    def load_text(self, text: str, name: str = "input.proof") -> list[Module]:
        """Text that is in no file: Markdown if `name` ends in `.md`."""
        self.pool.warm_up()
        return [deep(self.loader.load_text, text, name)]

    def check(
        self, modules: Sequence[Module], progress: Progress | None = None, only: Iterable[Claim] | None = None
    ) -> Results:
        """Checks `modules` and all that they use; or `only` some claims, and what those need."""
        options, loader = self.options, self.loader
        everything = with_their_uses(modules)
        self.settle(everything, progress, only)
        if options.advice:
            self.settled |= suggest(everything, self.settled, loader, self.pool, options)
            self.settled = {claim: in_latex(claim, each, everything) for claim, each in self.settled.items()}
            if any(step.patches for result in self.settled.values() for step in result.steps):
                from verify.run.mending import with_fixes  # most runs have nothing to mend

                self.settled |= deep(with_fixes, self.settled, everything, loader, self.pool, options.timeout)
        opinion = self._second_opinion(everything, progress) if options.second_opinion else None

        files = _by_file(modules, everything, self.settled)
        recorded = tuple(lock.record(files, self.settled)) if options.record else ()
        return Results(files, options.allow_axioms, opinion, loader.shelf.disk.consulted, recorded)

    def settle(
        self, everything: Sequence[Module], progress: Progress | None = None, only: Iterable[Claim] | None = None
    ) -> None:
        """The verdicts of a `check`, before any advice is added."""
        loader = self.loader
        claims = [claim for module in everything for claim in module.claims]
        sections = loader.sections_around(everything)
        wanted = reliance.with_what_they_need(claims if only is None else only, sections)
        claims = [claim for claim in claims if claim in wanted]
        if all(claim in loader.order for claim in wanted):  # a chapter may cite another that was not asked for
            claims = sorted(wanted, key=loader.order.__getitem__)

        self._judged |= self.judge([claim for claim in claims if claim not in self._judged], progress)
        self.settled = reliance.settled({claim: self._judged[claim] for claim in claims})
        if improved := reliance.with_earlier_checks(sections, self.settled, self.judge):
            self._judged |= improved
            self.settled = reliance.settled({claim: self._judged[claim] for claim in claims})

    def judge(self, claims: Iterable[Claim], progress: Progress | None = None, **changes: Any) -> Judged:
        """A result for each claim, which takes the claims that it cites as true. `changes` are to the options."""
        options = replace(self.options, **changes)
        dispatcher = Dispatcher(options, self.pool) if changes else self.dispatcher
        results = readings.under_every_reading(claims, partial(dispatcher.results, progress=progress))
        plain = self._plain(options) if changes else self.plain_dispatcher
        return readings.unless_empty(results, plain.results)

    def _plain(self, options: Options) -> Dispatcher:
        """For claims that are expected to be false, and of which nobody is told."""
        return Dispatcher(replace(options, advice=False, record=False), self.pool)

    def _second_opinion(self, modules: Sequence[Module], progress: Progress | None) -> Opinion:
        from verify.run.second_opinion import ask_cvc5, ask_sympy  # few runs ask for one

        if progress:
            progress.say("asking for a second opinion")
        listed = (claim for claims in claims_by_file(modules).values() for claim in claims)
        shown = {claim: self.settled[claim] for claim in listed if claim in self.settled}
        self.settled |= ask_sympy(shown, self.pool)
        return ask_cvc5(shown.values(), self.pool, self.options.timeout)


def claims_by_file(modules: Iterable[Module]) -> dict[str, list[Claim]]:
    """A claim that reads the same in several places of a project is listed once."""
    by_place: dict[tuple[Span, str], list[Claim]] = {}
    for claim in dict.fromkeys(claim for module in modules for claim in module.claims):
        twins = by_place.setdefault((claim.span, claim.name), [])
        if all(fingerprint(twin)[0] != fingerprint(claim)[0] for twin in twins):
            twins.append(claim)
    found: dict[str, list[Claim]] = {}
    for (span, _), claims in by_place.items():
        found.setdefault(span.file, []).extend(claims)
    return found


def _by_file(requested: Sequence[Module], everything: Sequence[Module], results: Judged) -> tuple[FileResult, ...]:
    asked_for = {part.file for module in requested for part in module.with_its_parts()}
    claims = claims_by_file(everything)
    modules: dict[str, list[Module]] = {}
    errors: dict[str, dict[Error, None]] = {}
    for module in everything:
        modules.setdefault(module.file, []).append(module)
        for error in module.errors:
            errors.setdefault(error.span.file, {})[Error(error.span, error.message)] = None
    return tuple(
        FileResult(
            file,
            modules[file][0].text if file in modules else "",
            tuple(results[claim] for claim in claims.get(file, ()) if claim in results),
            tuple(errors.get(file, ())),
            requested=file in asked_for or file not in modules,
            displays=_displays(modules.get(file, ())),
            readings=tuple(dict.fromkeys(each for module in modules.get(file, ()) for each in module.readings)),
        )
        for file in dict.fromkeys([*modules, *claims, *errors])
    )


def _displays(modules: Sequence[Module]) -> tuple[Display, ...]:
    if len(modules) == 1:
        return modules[0].displays
    rank = get_args(Coverage).index
    every = sorted((each for module in modules for each in module.displays), key=lambda each: -rank(each.coverage))
    return tuple(sorted({each.span: each for each in every}.values(), key=lambda each: each.span.start))
