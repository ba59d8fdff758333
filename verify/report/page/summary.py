"""The head of the page: what was and was not checked, and where to look first."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from markupsafe import Markup

from verify.documents.model import Missing
from verify.report.margin.findings import FAILURES, MEANINGS, STATUSES, Status
from verify.report.markup import Content, sentence, tag
from verify.report.page.notes.sheet import Sheet
from verify.report.page.verdicts import badge, tone
from verify.report.terminal import Terminal
from verify.report.text import count, shorten
from verify.run.results import ClaimResult, Results

MOST_LISTED = 50
FEWEST_HEADINGS = 4  # for a table of contents
_IN_THE_TABLE: tuple[Status, ...] = ("proved", "conditional", "holds", *FAILURES, "not checked", "assumed")


def tally_of(results: Results, sheets: Sequence[Sheet]) -> Iterator[str]:
    """The claims of a library are counted apart: its counterexamples are none to the author's claims."""
    own = replace(results, files=tuple(file for file in results.files if file.requested))
    used = replace(results, files=tuple(file for file in results.files if not file.requested), opinion=None)
    if not own.claims and not own.errors and any(sheet.shown for sheet in sheets):
        yield "No claim is marked for checking, so nothing here is proved."
    else:
        *before, last = Terminal(own).summary()
        has_margins = own.claims and any(sheet.shown for sheet in sheets)  # then "all passed" is not of the whole text
        yield from (*before, f"Marked for checking, {last}" if has_margins else last)
    if used.claims or used.errors:
        yield f"In the files that are used, {[*Terminal(used).summary()][-1]}"


def summary_of(
    sheets: Sequence[Sheet], names: Sequence[str], claims: Iterable[tuple[ClaimResult, str]]
) -> Iterator[Content]:
    """`names` are those of the sheets' files. Each claim comes with the id of its card."""
    yield _counts(sheets) if any(sheet.shown for sheet in sheets) else None
    for sheet in sheets:
        missing = (piece for piece in sheet.document.flattened() if isinstance(piece, Missing) and piece.shown)
        yield [tag("p", sentence(sheet.public(piece.error.message)), ".", class_="tally") for piece in missing]
    entries = sorted(_to_look_at(sheets, names, claims), key=lambda entry: STATUSES.index(entry[0]))
    listed = [tag("li", badge(status, False), " ", words) for status, words in entries[:MOST_LISTED]]
    more = tag("li", f"… and {len(entries) - MOST_LISTED} more") if len(entries) > MOST_LISTED else None
    yield listed and [tag("p", tag("strong", "To look at")), tag("ul", listed, more, class_="leads")]


def _counts(sheets: Sequence[Sheet]) -> Iterator[Content]:
    counts = Counter(each.finding.status for sheet in sheets for each in sheet.shown)
    displays = count(sum(sheet.displays for sheet in sheets), "display formula")
    present = [status for status in _IN_THE_TABLE if counts[status]]
    rows = (
        tag("tr", tag("td", str(counts[status])), tag("th", badge(status), scope="row"), tag("td", MEANINGS[status]))
        for status in present
    )
    yield tag("p", f"{displays}, with a mark in the margin for each link. A mark opens to its reasons.", class_="tally")
    yield tag("div", _bar(counts, present), class_="bar", aria_hidden="true")
    yield tag("table", rows, class_="key")
    yield tag("p", "Words and inline formulas are checked only where a mark or a verdict says so.", class_="tally")


def _bar(counts: Counter[Status], present: Sequence[Status]) -> Markup:
    parts, start = [], 0
    for status in present:
        parts.append(tag("rect", x=start, width=counts[status], height=1, class_=tone(status, status == "proved")))
        start += counts[status]
    return tag("svg", parts, viewBox=f"0 0 {start} 1", preserveAspectRatio="none")


def _to_look_at(
    sheets: Sequence[Sheet], names: Sequence[str], claims: Iterable[tuple[ClaimResult, str]]
) -> Iterator[tuple[Status, Content]]:
    """The marks that fail, and then the claims that fail without one."""
    told = set()
    for sheet, name in zip(sheets, names, strict=True):
        for finding, anchor, where in (each for each in sheet.shown if each.finding.status in FAILURES):
            link = tag("a", f"{name}, " * (len(sheets) > 1), _plain(where), href=f"#{anchor}")
            words = shorten(sheet.public(finding.message) or MEANINGS[finding.status])
            told.add(finding.claim)
            yield finding.status, [link, ": ", sentence(words)]
    for claim, anchor in claims:
        if not claim.passes() and claim.span not in told:
            yield claim.verdict, tag("a", tag("code", claim.name), href=f"#{anchor}")


def _plain(content: Content) -> str:
    return tag("span", content).striptags()


def contents_of(sheets: Sequence[Sheet]) -> Markup | None:
    """The sections of one document, or the titles of several."""
    if len(sheets) == 1:
        top = min((each.level for each in sheets[0].headings), default=0)
        lines = [(each.level - top, each.html, each.anchor) for each in sheets[0].headings if each.level <= top + 1]
    else:
        lines = [(0, each.html, each.anchor) for sheet in sheets for each in sheet.headings if not each.level]
    entries = [
        tag("li", tag("a", _plain(html), href=f"#{anchor}"), class_="inner" if depth else None)
        for depth, html, anchor in lines
    ]
    contents = tag("details", tag("summary", "Contents"), tag("ul", entries, class_="contents"))
    return tag("nav", contents, aria_label="Contents") if len(entries) >= FEWEST_HEADINGS else None
