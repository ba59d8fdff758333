"""What a scan says of an open file, as plain values."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from verify.documents.changes import Change
from verify.documents.source import Span
from verify.editor.background import Job
from verify.editor.buffers import Edit
from verify.report.diagnostics import Diagnostic
from verify.run.options import SECONDS_FOR_A_LINK, Options
from verify.run.workers.packing import call_by_name
from verify.run.workers.pool import Lost, Pool
from verify.run.workers.worker import describe_failure

SCANNER = "verify.editor.scanning"


class Lead(NamedTuple):
    diagnostic: Diagnostic  # its tag is the scan's status
    fix: Change | None = None

    def after(self, edit: Edit) -> Lead | None:
        """Only a suspect is kept until the next scan, and without its fix."""
        span = edit.moved(self.diagnostic.span)
        return Lead(replace(self.diagnostic, span=span)) if span and self.diagnostic.tag == "suspect" else None


class Leads(NamedTuple):
    """All that there are in some lines."""

    lines: range
    leads: Sequence[Lead]


class Annotations(NamedTuple):
    """The last word of a scan: by a formula's place, the statements that `--write` would put above it."""

    statements: Mapping[Span, tuple[str, ...]]


class Scanning(Job):
    def __init__(
        self,
        pool: Pool,
        options: Options,
        texts: Mapping[Path, str],
        path: Path,
        line: int,
        tell: Callable[[Job, Leads | Annotations | str], object],
    ) -> None:
        """`line` is looked at first."""
        super().__init__()
        self._pool, self._tell, self.path = pool, tell, path
        self._arguments = path, texts, line, replace(options, timeout=SECONDS_FOR_A_LINK, jobs=1)

    def run(self) -> None:
        self._pool.submit(
            call_by_name, f"{SCANNER}:scan", *self._arguments, listener=lambda news: self._tell(self, news)
        )
        for _, outcome in self._pool.finished():
            self._tell(self, outcome.reason if isinstance(outcome, Lost) else outcome)

    def fail(self, error: Exception) -> None:
        self._tell(self, describe_failure(error))
