"""The open files and what is known of each. Only the server's own thread touches them."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import get_args

from verify.documents.disk import Disk
from verify.documents.files import is_notes, start_of
from verify.documents.model import Formula
from verify.documents.source import Span
from verify.editor.background import Background, Job
from verify.editor.buffers import Buffer, Edit
from verify.editor.checking import Checking, Reading, Stage, Target, Update, Workshop
from verify.editor.leads import SCANNER, Annotations, Lead, Leads, Scanning
from verify.editor.marks import Findings, Mark, Problem
from verify.editor.places import holds
from verify.language.files.modules import Module
from verify.report.diagnostics import Diagnostic
from verify.run.options import Options
from verify.run.workers.pool import Pool

MOST_WORKERS = 4  # unless more are asked for. There are two at least, so that a slow step holds up no other
WATCHING_SHARE = 0.02  # of a processor, for noticing what other programs do to files
LOOK_EVERY, SURVEY_EVERY = 0.5, 5.0  # seconds, at the least


@lru_cache(maxsize=1024)
def key_of(file: str) -> Path:
    return Disk.key(Path(file))


@dataclass(eq=False)
class View:
    """Marks are of the present text alone. Problems and suspects stay until their place is looked at again."""

    buffer: Buffer
    edit: Edit = Edit(range(1, 1), range(1, 1))  # the latest
    stage: Stage | None = None
    reading: Reading | None = None  # of the present text from the stage "read" on, else of an earlier one
    findings: Findings = Findings((), {}, {})
    marks: list[Mark] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    earlier: list[Problem] = field(default_factory=list)
    elsewhere: dict[Path, list[Problem]] = field(default_factory=dict)  # in the files that it includes or uses
    leads: list[Lead] = field(default_factory=list)
    annotations: Mapping[Span, tuple[str, ...]] | None = None  # None until its scan has ended

    def has_reached(self, stage: Stage) -> bool:
        return self.stage in get_args(Stage)[get_args(Stage).index(stage) :]

    def is_here(self, span: Span) -> bool:
        return span.cell is None and key_of(span.file) == self.buffer.key

    @property
    def modules(self) -> list[Module]:
        """One for each time that the file is read."""
        return [each for each in self.reading.modules if each.path == self.buffer.key] if self.reading else []

    @property
    def displays(self) -> list[Formula]:
        return [each for module in self.modules[:1] if module.document for each in module.document.displays()]

    @property
    def untouched(self) -> list[Span]:
        """The displays that no comment takes."""
        return [each.span for module in self.modules[:1] for each in module.displays if each.coverage == "untouched"]

    def forget(self, edit: Edit | None = None) -> None:
        """The file has changed, or one that it reads."""
        self.stage, self.findings, self.marks, self.annotations = None, Findings((), {}, {}), [], None
        self.earlier, self.problems = [*self.earlier, *self.problems], []
        moved = edit or Edit(range(0), range(0))
        self.earlier = [*filter(None, (each.after(moved) for each in self.earlier))]
        self.leads = [*filter(None, (each.after(moved) for each in self.leads))]
        self.edit = edit or self.edit

    def take(self, update: Update) -> None:
        self.stage, self.findings, self.reading = update.stage, update.findings, update.reading or self.reading
        findings, by_file = update.findings, dict[Path, list[Problem]]()
        for problem in dict.fromkeys(findings.problems()):
            by_file.setdefault(key_of(problem.diagnostic.span.file), []).append(problem)
        self.marks = [mark for mark in findings.marks() if self.is_here(mark.span)]
        self.problems = by_file.pop(self.buffer.key, [])
        is_settled = {
            claim.span.line: claim in findings.results for claim in findings.claims if self.is_here(claim.span)
        }
        places = {each.diagnostic.span for each in self.problems}
        self.earlier = [
            each
            for each in self.earlier
            if each.diagnostic.span not in places and not is_settled.get(each.claim_line or 0, self.has_reached("read"))
        ]
        if self.has_reached("settled"):
            self.elsewhere = by_file


class Session:
    def __init__(self, options: Options, show: Callable[[Iterable[View]], object], scans: bool = True) -> None:
        """`show` is told of the views that have changed."""
        self.options, self._show, self._scans = options, show, scans
        self.views: dict[str, View] = {}  # by URI, the latest to be edited first
        self._loop = asyncio.get_running_loop()
        pool = Pool(options.jobs)
        pool.jobs = options.jobs or min(max(pool.jobs, 2), MOST_WORKERS)
        self._workshop = Workshop(options, pool)
        self._checker, self._scanner = Background(pool), Background(Pool(1, (SCANNER,)))
        self._scanned: View | None = None  # just now
        self._news = asyncio.Event()
        self._disk_has_changed = False
        self._watchers = [self._loop.create_task(self._watch(surveys)) for surveys in (False, True)]
        self._check()

    def close(self) -> None:
        for each in self._watchers:
            each.cancel()
        for background in (self._checker, self._scanner):
            background.close(seconds=1)

    def open(self, buffer: Buffer) -> None:
        saved = Disk().text_or_nothing(buffer.path)
        self.views.pop(buffer.uri, None)
        self.views = {buffer.uri: View(buffer), **self.views}
        self._after_a_change(self.views[buffer.uri], is_news=saved != buffer.page.text)

    def change(self, buffer: Buffer) -> None:
        view = self.views[buffer.uri]
        view.forget(Edit.between(view.buffer, buffer))
        view.buffer, self.views = buffer, {buffer.uri: view, **self.views}
        self._after_a_change(view)

    def shut(self, uri: str) -> None:
        if view := self.views.pop(uri, None):
            self._after_a_change(view, is_news=Disk().text_or_nothing(view.buffer.path) != view.buffer.page.text)

    async def until(self, is_met: Callable[[], object], seconds: float) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not is_met():
                    await self._news.wait()
        return bool(is_met())

    @property
    def _texts(self) -> dict[Path, str]:
        return {view.buffer.path: view.buffer.text for view in reversed(self.views.values())}

    def _checked(self) -> Iterator[View]:
        return (view for view in self.views.values() if view.buffer.is_checked)

    def _after_a_change(self, changed: View, is_news: bool = True) -> None:
        """A file that is not yet read to its end may turn out to read this one."""
        others = (view for view in self._checked() if view is not changed and is_news)
        key = changed.buffer.key
        stale = [
            view for view in others if not view.has_reached("read") or (view.reading and key in view.reading.paths)
        ]
        for view in stale:
            view.forget()
        self._check()
        self._changed([changed, *stale])

    def _check(self) -> None:
        due = [view for view in self._checked() if view.stage != "done"]
        targets = [Target(view.buffer.path, None if view.stage else view.edit, view.reading) for view in due]
        self._checker.start(Checking(self._workshop, self._texts, targets, self._posted, self._disk_has_changed))
        if self._scanned and (self._scanned.stage is None or self._scanned not in self.views.values()):
            self._scanner.cancel()
            self._scanned = None

    def _posted(self, job: Job, news: Update | Leads | Annotations | str) -> None:
        with suppress(RuntimeError):  # the server has ended
            self._loop.call_soon_threadsafe(self._take, job, news)

    def _take(self, job: Job, news: Update | Leads | Annotations | str) -> None:
        if job.cancelled.is_set():
            return
        if isinstance(news, Update):
            self._disk_has_changed = False
            views = [view for view in self._checked() if view.buffer.path == news.path]
            for view in views:
                view.take(news)
        elif isinstance(job, Checking):
            views = [view for view in self._checked() if view.stage != "done"]
            for view in views:
                error = Diagnostic("error", "error", start_of(str(view.buffer.path)), f"this is not checked: {news}")
                view.forget()
                view.stage, view.reading, view.earlier, view.problems = "done", None, [], [Problem(error)]
        else:
            views = [self._scanned] if self._scanned else []
            for view in views:
                self._take_from_the_scan(view, news)
        self._scan()
        self._changed(views)

    def _take_from_the_scan(self, view: View, news: Leads | Annotations | str) -> None:
        if isinstance(news, Leads):
            spans = view.untouched
            new = [each for each in news.leads if any(holds(span, each.diagnostic.span) for span in spans)]
            view.leads = [
                *(each for each in view.leads if each.diagnostic.span.line not in news.lines),
                *(each for each in new if each.diagnostic.span.line in news.lines),
            ]
        elif isinstance(news, Annotations):
            view.annotations, self._scanned = news.statements, None
        else:
            error = Diagnostic(
                "warning", "suspect", start_of(str(view.buffer.path)), f"the scan did not finish: {news}"
            )
            view.annotations, view.leads, self._scanned = {}, [Lead(error)], None

    def _scan(self) -> None:
        for view in self._checked():
            if view.annotations is not None or not view.has_reached("read"):
                continue
            if not (self._scans and is_notes(view.buffer.path.name) and view.untouched):
                view.annotations, view.leads = {}, []
            elif self._scanned is None:
                self._scanned, line, pool = view, view.edit.new.start, self._scanner.pool
                self._scanner.start(Scanning(pool, self.options, self._texts, view.buffer.path, line, self._posted))

    def _changed(self, views: Iterable[View]) -> None:
        self._show(views)
        self._news.set()
        self._news = asyncio.Event()

    async def _watch(self, surveys: bool) -> None:
        """Not every editor tells of changes on the disk, and none knows which files matter."""
        least, cost = SURVEY_EVERY if surveys else LOOK_EVERY, 0.0
        while True:
            await asyncio.sleep(max(least, cost / WATCHING_SHARE))
            readings = {view: view.reading for view in self._checked() if view.reading and view.has_reached("read")}
            outdated, cost = await asyncio.to_thread(_outdated, readings, self._texts, surveys)
            if stale := [view for view in outdated if view.reading is readings[view] and view.has_reached("read")]:
                for view in stale:
                    view.forget()
                self._disk_has_changed = True
                self._check()
                self._changed(stale)


def _outdated(readings: Mapping[View, Reading], texts: Mapping[Path, str], surveys: bool) -> tuple[list[View], float]:
    """And the seconds that it took to find them."""
    started, disk = time.thread_time(), Disk(texts)
    found = [
        view
        for view, reading in readings.items()
        if not reading.is_current(disk, [each for each in reading.sightings if (each[0] == "survey") == surveys])
    ]
    return found, time.thread_time() - started
