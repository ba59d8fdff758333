"""What a scan found, as text, as JSON and for GitHub."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, get_args

from verify.documents.source import SourceError
from verify.report import as_github
from verify.report.as_json import of_error, of_span
from verify.report.diagnostics import Diagnostic
from verify.report.text import count, neutral, place, shorten, written
from verify.scan.digest import Digest, Entry
from verify.scan.leads import Evidence, Status

LONGEST_READING = 1_000
MOST_RECALLED = 10  # suspects, so that they fit on the last screen


def suspects(scans: Sequence[Digest]) -> list[Entry]:
    """The surest first."""
    found = [lead for scan in scans for lead in scan.entries if lead.status == "suspect"]
    return sorted(found, key=lambda lead: get_args(Evidence).index(lead.evidence))


def text_of(scans: Sequence[Digest]) -> Iterator[str]:
    """The suspects, the rest in the order of the files, and the suspects once more in brief."""
    found = suspects(scans)
    entries = [(lead.span, _heading(lead), details_of(lead)) for lead in found]
    for scan in scans:
        rest = [(lead.span, _heading(lead), details_of(lead)) for lead in scan.entries if lead.status != "suspect"]
        rest += [(each.span, f"not checked: the formula is not read: {each.message}", []) for each in scan.unparsed]
        rest += [(each.span, f"not read: {each.message}", []) for each in scan.missing]
        entries += sorted(rest, key=lambda entry: entry[0].start)
    for span, heading, details in entries:
        yield neutral(f"{place(span)}: {heading}")
        yield from (neutral(f"    {head}: {text}") for head, text in details)
    if found and len(entries) > len(found):
        yield from _recalled(found)
    yield from summary(scans)


def _recalled(found: Sequence[Entry]) -> Iterator[str]:
    """A terminal shows only the end of the output."""
    yield ""
    yield f"Look first at {'this suspect' if len(found) == 1 else 'these suspects'}, shown in full at the top:"
    yield from (neutral(f"  {place(lead.span)}  {shorten(lead.why)}") for lead in found[:MOST_RECALLED])
    if len(found) > MOST_RECALLED:
        yield f"  … and {len(found) - MOST_RECALLED} more"
    yield ""


def for_github(scans: Sequence[Digest]) -> Iterator[str]:
    for lead in suspects(scans):
        diagnostic = Diagnostic("warning", "suspect", lead.span, lead.why, tuple(details_of(lead)))
        yield as_github.command("warning", "suspect", diagnostic)
    yield from summary(scans)


def _heading(lead: Entry) -> str:
    return f"{lead.status}: {lead.why}" if lead.why else lead.status


def details_of(lead: Entry) -> list[tuple[str, str]]:
    values = ", ".join(f"{name} = {written(value)}" for name, value in (lead.counterexample or {}).items())
    details = {
        "write": shorten(lead.fix or "", LONGEST_READING),
        "read as": shorten(lead.reading, LONGEST_READING),
        "fails at": shorten(values),
        "this holds": shorten(lead.edit or ""),
    }
    return [(head, text) for head, text in details.items() if text]


def summary(scans: Sequence[Digest]) -> Iterator[str]:
    displays = sum(scan.displays for scan in scans)
    statuses = Counter(lead.status for scan in scans for lead in scan.entries)
    definitions, conditions = sum(len(scan.definitions) for scan in scans), sum(len(scan.conditions) for scan in scans)
    parsed = displays - sum(len(scan.unparsed) for scan in scans)
    yield (
        f"{count(displays, 'display formula')} in {count(len(scans), 'file')}, {parsed} parsed: "
        f"{count(definitions, 'definition')}, {count(conditions, 'condition')}, "
        f"{count(statuses.total(), 'derived link')}"
    )
    yield ", ".join(f"{statuses[status]} {status}" for status in get_args(Status)) + ". These are leads, not verdicts."


def json_of(scans: Sequence[Digest], errors: Sequence[SourceError], checks_written: Mapping[str, int]) -> str:
    ranks = {id(lead): rank for rank, lead in enumerate(suspects(scans), 1)}
    report = {
        "links": [_link(lead, ranks.get(id(lead))) for scan in scans for lead in scan.entries],
        "definitions": [of_span(span) for scan in scans for span in scan.definitions],
        "conditions": [of_span(span) for scan in scans for span in scan.conditions],
        "unparsed": [of_error(error) for scan in scans for error in scan.unparsed],
        "files": [
            {
                "file": scan.file,
                "formulas": scan.displays,
                "parsed": scan.displays - len(scan.unparsed),
                "written": checks_written.get(scan.file, 0),
            }
            for scan in scans
        ],
        "missing": [of_error(error) for scan in scans for error in scan.missing],
        "errors": list(map(of_error, errors)),
    }
    return json.dumps(report)


def _link(lead: Entry, rank: int | None) -> dict[str, Any]:
    optional = {
        "why": lead.why,
        "rank": rank,
        "evidence": lead.evidence,
        "fix": lead.fix,
        "edit": lead.edit,
        "counterexample": lead.counterexample,
    }
    return {
        **of_span(lead.span),
        "status": lead.status,
        "reading": lead.reading or "none: no declarations were found under which it can be read",
        "looked_like": lead.role,
        **{key: value for key, value in optional.items() if value},
    }
