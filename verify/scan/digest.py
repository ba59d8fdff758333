"""What is kept of a file's scan for the report: words and places, without its trees, readings and claims."""

from __future__ import annotations

from typing import NamedTuple

from verify.documents.source import SourceError, Span
from verify.run.results import Value
from verify.scan.leads import Evidence, Lead, Status
from verify.scan.links import Role
from verify.scan.scanner import Scan


class Entry(NamedTuple):
    span: Span
    role: Role
    status: Status
    why: str
    reading: str
    evidence: Evidence | None
    edit: str | None
    fix: str | None
    counterexample: dict[str, Value] | None


class Digest(NamedTuple):
    file: str
    displays: int
    entries: list[Entry]
    definitions: list[Span]
    conditions: list[Span]
    unparsed: list[SourceError]
    missing: list[SourceError]


def digest(scan: Scan) -> Digest:
    return Digest(
        scan.survey.file,
        len(scan.displays),
        [_entry(lead) for lead in scan.leads],
        [link.span for link in scan.others if link.role == "definition"],
        [link.span for link in scan.others if link.role == "condition"],
        [_without_frames(formula.error) for formula in scan.displays if formula.error],
        [_without_frames(error) for error in scan.survey.missing],
    )


def _entry(lead: Lead) -> Entry:
    told = lead.status, lead.why, lead.reading, lead.evidence, lead.edit, lead.fix, lead.counterexample
    return Entry(lead.link.span, lead.link.role, *told)


def _without_frames(error: SourceError) -> SourceError:
    """Its traceback would keep the whole survey alive."""
    return SourceError(error.span, error.message)
