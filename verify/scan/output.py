"""What a scan found, as text and as JSON."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, get_args

from verify.documents.source import SourceError
from verify.report.as_json import of_error, of_span
from verify.report.text import count, neutral, place, shorten, written
from verify.scan.judging import Lead, Status
from verify.scan.scanner import Scan

LONGEST_READING = 1_000


def reading_of(lead: Lead) -> str:
    return lead.proposal.reading if lead.proposal else "none: no declarations were found under which it can be read"


def text_of(scan: Scan) -> Iterator[str]:
    """In the order of the file."""
    entries = [(lead.link.span, list(_lead(lead))) for lead in scan.leads]
    entries += [(error.span, [f"not checked: the formula is not read: {error.message}"]) for error in _unparsed(scan)]
    entries += [(error.span, [f"not read: {error.message}"]) for error in scan.survey.missing]
    for span, (first, *more) in sorted(entries, key=lambda entry: entry[0].start):
        yield neutral(f"{place(span)}: {first}")
        yield from (neutral(f"    {line}") for line in more)


def _lead(lead: Lead) -> Iterator[str]:
    yield f"{lead.status}: {lead.why}" if lead.why else lead.status
    if lead.proposal:
        yield f"read as: {shorten(lead.proposal.reading, LONGEST_READING)}"
    if lead.counterexample:
        values = ", ".join(f"{name} = {written(value)}" for name, value in lead.counterexample.items())
        yield f"fails at: {shorten(values)}"
    if lead.edit:
        yield f"this holds: {shorten(lead.edit)}"


def _unparsed(scan: Scan) -> list[SourceError]:
    return [formula.error for formula in scan.displays if formula.error]


def summary(scans: Sequence[Scan]) -> Iterator[str]:
    displays = sum(len(scan.displays) for scan in scans)
    statuses = Counter(lead.status for scan in scans for lead in scan.leads)
    roles = Counter(link.role for scan in scans for link in scan.others)
    parsed = displays - sum(len(_unparsed(scan)) for scan in scans)
    yield (
        f"{count(displays, 'display formula')} in {count(len(scans), 'file')}, {parsed} parsed: "
        f"{count(roles['definition'], 'definition')}, {count(roles['condition'], 'condition')}, "
        f"{count(statuses.total(), 'derived link')}"
    )
    yield ", ".join(f"{statuses[status]} {status}" for status in get_args(Status)) + ". These are leads, not verdicts."


def json_of(scans: Sequence[Scan], errors: Sequence[SourceError], checks_written: Mapping[str, int]) -> str:
    others = [link for scan in scans for link in scan.others]
    report = {
        "links": [_link(lead) for scan in scans for lead in scan.leads],
        "definitions": [of_span(link.span) for link in others if link.role == "definition"],
        "conditions": [of_span(link.span) for link in others if link.role == "condition"],
        "unparsed": [of_error(error) for scan in scans for error in _unparsed(scan)],
        "files": [
            {
                "file": scan.survey.file,
                "formulas": len(scan.displays),
                "parsed": len(scan.displays) - len(_unparsed(scan)),
                "written": checks_written.get(scan.survey.file, 0),
            }
            for scan in scans
        ],
        "missing": [of_error(error) for scan in scans for error in scan.survey.missing],
        "errors": list(map(of_error, errors)),
    }
    return json.dumps(report)


def _link(lead: Lead) -> dict[str, Any]:
    optional = {"why": lead.why, "edit": lead.edit, "counterexample": lead.counterexample}
    return {
        **of_span(lead.link.span),
        "status": lead.status,
        "reading": reading_of(lead),
        "looked_like": lead.link.role,
        **{key: value for key, value in optional.items() if value},
    }
