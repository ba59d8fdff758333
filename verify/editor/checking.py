"""Checks the open files after a change: first the claim that was edited, then those near it, then all.

Each of these reads the documents whole and anew, as `verify check` would. No claim outlives an edit, but in the cache.
"""

from __future__ import annotations

import gc
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from verify.documents.disk import Disk, Sighting
from verify.documents.tex.reading.recall import Recall
from verify.editor.background import Job
from verify.editor.buffers import Edit
from verify.editor.marks import Findings
from verify.editor.places import extents
from verify.editor.settling import Settling
from verify.language.files.modules import Loader, Module
from verify.language.terms.locate import resolve_use
from verify.run.checker import Checker
from verify.run.files import with_their_uses
from verify.run.options import Options
from verify.run.rereading import Selection, loader_after, read_some
from verify.run.workers.packing import call_by_name
from verify.run.workers.pool import Pool
from verify.run.workers.worker import describe_failure

NEARBY_LINES = 50  # on each side of an edit: about what a screen shows
QUICK_READING = 0.06  # seconds. A file that is read in less is read whole at once
HEAD_START = 0.3  # seconds for the edited claim, before more reading takes a processor from it
TYPING_PAUSE = 0.2  # seconds without an edit, before a long reading begins
NEWS_EVERY = 0.1  # seconds, while many claims are being settled
MOST_TASKS = 2_000  # then the workers are replaced, since their caches only grow

# Of a file: some claims are read; all are; each has its verdict; advice has been added.
Stage = Literal["begun", "read", "settled", "done"]


class Reading(NamedTuple):
    """A file as a whole."""

    modules: Sequence[Module]  # with all that it includes and uses
    loader: Loader  # which no other thread uses
    sightings: Sequence[Sighting]
    uses: Mapping[tuple[str, Path | None], Path | None]
    paths: frozenset[Path]  # those that it read or looked for
    seconds: float

    def is_current(self, disk: Disk, sightings: Sequence[Sighting]) -> bool:
        return disk.still_sees(sightings) and all(resolve_use(*use) == path for use, path in self.uses.items())


class Update(NamedTuple):
    path: Path
    stage: Stage
    findings: Findings
    reading: Reading | None


class Target(NamedTuple):
    """A file to check."""

    path: Path
    edit: Edit | None = None  # or what is looked at first
    before: Reading | None = None


@dataclass
class Workshop:
    """What outlives a job."""

    options: Options
    pool: Pool
    loader: Loader = field(default_factory=Loader)  # the latest, for the library and the surveys that it holds
    recall: Recall = field(default_factory=Recall)
    warmed_at: int | None = None  # how many tasks the pool had had when its workers were new


class Checking(Job):
    def __init__(
        self,
        workshop: Workshop,
        texts: Mapping[Path, str],
        targets: Sequence[Target],
        tell: Callable[[Job, Update | str], object],
        disk_has_changed: bool = False,
    ) -> None:
        """`tell` hears of each update, or of why there will be no more."""
        super().__init__()
        self._workshop, self._texts, self._targets, self._tell = workshop, texts, targets, tell
        self._disk_has_changed = disk_has_changed
        self._latest: dict[Path, tuple[Sequence[Module], Reading | None]] = {}
        self._told_at = 0.0

    def fail(self, error: Exception) -> None:
        self._tell(self, describe_failure(error))

    def run(self) -> None:
        workshop = self._workshop
        self._checker = checker = Checker(workshop.options, pool=workshop.pool)
        self._settling = Settling(checker)
        workshop.pool.warm_up()
        loaded: list[tuple[Path, Loader, list[Module]]] = []
        for target in self._targets:
            loader = next((each for _, each, _ in loaded if _is_of_its_paper(target.path, each)), None)
            loaded.append((target.path, *self._read(target, loader)))
        while workshop.pool.has_work:
            self._wait(NEWS_EVERY)
        self._post(at_once=True)
        for stage in ("settled", "done"):
            for path, loader, modules in loaded:
                checker.loader, loader.meanwhile = loader, self.go_on
                everything, reading = self._latest[path]
                checker.settle(everything) if stage == "settled" else checker.check(modules)
                self._tell(self, Update(path, stage, Findings(everything, checker.settled, {}), reading))
        self._keep_the_workers_fit()

    def _read(self, target: Target, loader: Loader | None) -> tuple[Loader, list[Module]]:
        workshop, started = self._workshop, time.thread_time()
        if loader is None:
            surveyed = None if self._disk_has_changed else workshop.loader.shelf.disk
            disk = Disk(self._texts, surveyed)
            disk.recall = workshop.recall
            loader = loader_after(workshop.loader, disk)
            loader.meanwhile, self._disk_has_changed = lambda: self._wait(0), False
            if target.edit and not (target.before and target.before.seconds < QUICK_READING):
                self._read_near(target, target.edit, loader)
        self._checker.loader = workshop.loader = loader
        modules = self._checker.load([target.path], begin=False)
        everything, disk = with_their_uses(modules), loader.shelf.disk
        paths = frozenset(map(Disk.key, map(Path, disk.consulted)))
        seconds = time.thread_time() - started
        self._add(
            target.path,
            everything,
            Reading(everything, _copy(loader), disk.sightings, {**loader.resolved}, paths, seconds),
        )
        return loader, modules

    def _read_near(self, target: Target, edit: Edit, loader: Loader) -> None:
        file = loader.shelf.disk.call(target.path)
        earlier = [claim for module in target.before.modules for claim in module.claims] if target.before else []
        for margin in (0, NEARBY_LINES) if target.before else (NEARBY_LINES,):
            old, new = (range(lines.start - margin, max(lines.stop, lines.start + 1) + margin) for lines in edit)
            was_there = Selection((), file, old).reaches
            selection = Selection((claim for claim in earlier if any(map(was_there, extents(claim)))), file, new)
            with _without_collections():
                modules = read_some(loader, target.path, selection)
                self._add(target.path, with_their_uses(modules), None)
            deadline = time.monotonic() + (0 if margin else HEAD_START)
            while self._workshop.pool.has_work and (left := deadline - time.monotonic()) > 0:
                self._wait(left, at_once=True)
        deadline = time.monotonic() + (TYPING_PAUSE if target.before and target.before.seconds > TYPING_PAUSE else 0)
        while (left := deadline - time.monotonic()) > 0:
            self._wait(left, at_once=True) if self._workshop.pool.has_work else self.cancelled.wait(left)
            self.go_on()

    def _add(self, path: Path, modules: Sequence[Module], reading: Reading | None) -> None:
        self._settling.add(claim for module in modules for claim in module.claims)
        self._latest[path] = modules, reading
        self._settling.has_news = True
        self._post(at_once=True)

    def _wait(self, seconds: float, at_once: bool = False) -> None:
        self.go_on()
        self._settling.wait(seconds)
        self._post(at_once)

    def _post(self, at_once: bool) -> None:
        settling = self._settling
        if settling.has_news and (at_once or time.monotonic() > self._told_at + NEWS_EVERY):
            settling.has_news, self._told_at = False, time.monotonic()
            results, steps = dict(settling.results), {span: [*each.values()] for span, each in settling.steps.items()}
            for path, (modules, reading) in self._latest.items():
                self._tell(
                    self, Update(path, "read" if reading else "begun", Findings(modules, results, steps), reading)
                )

    def _keep_the_workers_fit(self) -> None:
        """While nobody waits. One that the cache has spared all work has not yet loaded the laws."""
        workshop, pool = self._workshop, self._workshop.pool
        is_spent = any("out of memory" in repr(result) for result in self._checker.settled.values() if result.disturbed)
        if workshop.warmed_at is not None and (is_spent or pool.handed_out > workshop.warmed_at + MOST_TASKS):
            pool.stop_the_workers()
            workshop.warmed_at = None
        if workshop.warmed_at is None:
            pool.map(call_by_name, [("verify.editor.tasks:warm_up",)] * pool.jobs)
            workshop.warmed_at = pool.handed_out


def _is_of_its_paper(path: Path, loader: Loader) -> bool:
    """Its other chapters are read already. A file that is only used has a loader of its own, and so outlasts edits."""
    key = Disk.key(path)
    return any(module.path == key and (module.is_a_part or module.parts) for module in loader.modules())


def _copy(loader: Loader) -> Loader:
    copy = loader_after(loader, loader.shelf.disk.with_changes({}))
    copy.meanwhile = tuple
    return copy


@contextmanager
def _without_collections() -> Iterator[None]:
    """A full one takes as long as the reading of the edited claim may."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
