"""Results as a person reads them: failures like a compiler's errors, then a summary."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from itertools import chain, groupby
from typing import TextIO, get_args

from verify.documents.notebook import cells_of
from verify.documents.source import Span
from verify.report import coverage, diagnostics, opinion, overview
from verify.report.diagnostics import Diagnostic
from verify.report.excerpt import excerpt
from verify.report.text import count, neutral, place, shorten
from verify.run.results import ClaimResult, FileResult, Results, StepResult, Verdict

BOLD, FAINT, RED, GREEN, YELLOW, BLUE = "1", "2", "1;31", "32", "1;33", "34"
MOST_LISTED = 20  # passing claims; a run with more gives a line to each file instead
LONGEST_FORMULA = 90


def wants_colour(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (stream.isatty() and os.environ.get("TERM") != "dumb")


class Terminal:
    def __init__(self, results: Results, colour: bool = False, verbose: bool = False, untouched: bool = False) -> None:
        self.results, self.colour, self.verbose = results, colour, verbose
        self.untouched = untouched
        self._texts = {file.file: file.text for file in results.files}
        self._lines: dict[tuple[str, int | None], list[str]] = {}
        passing = sum(
            each.passes(results.allow_axioms) for file in results.files if file.requested for each in file.claims
        )
        self._brief = not verbose and passing > MOST_LISTED

    def render(self) -> str:
        lines = list(self._overview() if self._brief else chain(*map(self._file, self.results.files)))
        return "\n".join([*lines, *self.disputes(), *self.summary(), ""])

    def failure(self, claim: ClaimResult) -> str:
        """All that is said about one failed claim."""
        return "\n".join(self._claim(claim)).rstrip()

    def errors(self) -> Iterator[str]:
        for error in self.results.errors:
            yield from self.diagnostic(diagnostics.of_error(error))

    def disputes(self) -> Iterator[str]:
        for dispute in opinion.disputes(self.results):
            yield from self.diagnostic(dispute)

    def diagnostic(self, diagnostic: Diagnostic) -> Iterator[str]:
        tint = RED if diagnostic.severity == "error" else YELLOW
        span = diagnostic.span
        first, *more = diagnostic.message.split("\n")
        yield f"{self._paint(place(span) + ':', BOLD)} {self._paint(diagnostic.tag + ':', tint)} {neutral(first)}"
        yield from map(neutral, more)
        rows = excerpt(self._lines_around(span), span)
        for number, text, carets in rows:
            yield f"{self._paint(f'{number:>5} |', BLUE)} {text}"
            yield f"{self._paint('      |', BLUE)} {self._paint(carets, tint)}"
        width = max((len(heading) for heading, _ in diagnostic.details), default=0) + 1
        for heading, details in groupby(diagnostic.details, key=lambda detail: detail[0]):
            for position, (_, text) in enumerate(details):
                yield f"    {self._paint(('' if position else heading + ':').ljust(width), BOLD)} {neutral(text)}"
        yield ""

    def _lines_around(self, span: Span) -> list[str]:
        if (span.file, span.cell) not in self._lines:
            text = self._texts.get(span.file, "")
            if span.cell is not None and text:
                text = cells_of(text, span.file)[span.cell].text
            self._lines[span.file, span.cell] = text.split("\n")
        return self._lines[span.file, span.cell]

    def _written(self, span: Span) -> str:
        lines = self._lines_around(span)[span.line - 1 : span.end_line]
        lines[-1:] = [line[: span.end_column - 1] for line in lines[-1:]]
        return " ".join("\n".join(lines)[span.column - 1 :].split())

    def _overview(self) -> Iterator[str]:
        """A line for each file, and then only the files of which there is more to say."""
        files = [file for file in self.results.files if file.claims]
        for name, about in overview.rows(files, self.results.allow_axioms):
            yield f"{self._paint(name, BOLD)}  {about}"
        yield ""
        for file in self.results.files:
            marked = any(self.untouched or display.coverage != "untouched" for display in file.displays)
            if file.errors or (file.requested and marked) or not all(map(self._is_plain, file.claims)):
                yield from self._file(file)

    def _is_plain(self, claim: ClaimResult) -> bool:
        """It passes, on no axiom and with no warning."""
        allowed = self.results.allow_axioms
        return claim.passes(allowed) and not claim.axioms and not diagnostics.of_claim(claim, allowed)

    def _file(self, file: FileResult) -> Iterator[str]:
        if not file.claims and not file.errors and not (file.requested and file.displays):
            return
        quiet = not file.requested and not self.verbose
        shown = [claim for claim in file.claims if not (quiet and claim.passes(self.results.allow_axioms))]
        left_out = len(file.claims) - len(shown)
        shown = [claim for claim in shown if not (self._brief and self._is_plain(claim))]
        yield self._paint(file.file, BOLD) + (f" (used; {count(left_out, 'claim')} passed)" if left_out else "")
        read = [f"  line {each.span.line} reads: {neutral(each.text)}" for each in file.readings if self.verbose]
        lines = [*read, *(line for claim in shown for line in self._claim(claim))]
        if file.requested and file.displays:
            listed = coverage.untouched(file) if self.untouched else []
            lines.append(f"  {coverage.in_words(file.displays)}")
            for each in listed:
                formula = shorten(self._written(each.span), LONGEST_FORMULA)
                lines.append(neutral(f"    {place(each.span)}: untouched: {formula}"))
        yield from lines
        if lines and lines[-1]:
            yield ""
        for error in file.errors:
            yield from self.diagnostic(diagnostics.of_error(error))

    def _claim(self, claim: ClaimResult) -> Iterator[str]:
        passes = claim.passes(self.results.allow_axioms)
        tint = GREEN if passes else YELLOW if claim.verdict == "unknown" else RED
        yield f"  {self._paint(claim.verdict.ljust(11), tint)} {neutral(claim.name)}{self._paint(_aside(claim), FAINT)}"
        if self.verbose:
            yield from (f"      {neutral(line)}" for line in claim.statement.splitlines())
            if claim.taken_to_exist:
                yield f"    taken to exist: {neutral('; '.join(claim.taken_to_exist))}"
            for step in claim.steps:
                yield from self._step(step)
            if passes and claim.counterexample:
                yield from (
                    f"    {heading}: {neutral(text)}" for heading, text in diagnostics.evidence(claim.counterexample)
                )
        found = diagnostics.of_claim(claim, self.results.allow_axioms)
        if found or self.verbose:
            yield ""
        for diagnostic in found:
            yield from self.diagnostic(diagnostic)

    def _step(self, step: StepResult) -> Iterator[str]:
        how = f" by {step.method}" if step.method else ""
        outcome = self._paint(step.verdict + how, GREEN if step.verdict == "proved" else YELLOW)
        yield f"    line {step.line}, {step.role}: {neutral(shorten(step.statement))}  [{outcome}]"
        if words := opinion.in_full(step):
            yield self._paint(f"        {words}", RED if step.sympy == "disagrees" else FAINT)
        for fact in step.facts:
            yield self._paint(f"        using {diagnostics.cite(fact)}", FAINT)
        if step.rules:
            yield self._paint(f"        rules: {', '.join(step.rules)}", FAINT)

    def summary(self) -> Iterator[str]:
        results = self.results
        yield from map(neutral, opinion.parts_played(results))
        if not results.claims and not results.errors:
            yield self._paint(diagnostics.NOTHING_FOUND, RED)
            yield "Claims stand in .proof files, and in the ```proof blocks or `verify:` comments of notes."
            if any(file.displays for file in results.files):
                yield "To check a lemma and its proof, put the comment `verify: theorem` before it."
                yield "`verify scan` reads formulas that have no comments, and with --write it adds those it can."
            return
        verdicts = Counter(claim.verdict for claim in results.claims)
        tally = ", ".join(f"{verdicts[verdict]} {verdict}" for verdict in get_args(Verdict) if verdicts[verdict])
        failures = [f"{len(results.failures)} failed"] if results.failures else []
        errors = [count(len(results.errors), "error")] if results.errors else []
        outcome = "all passed" if results.ok else ", ".join(failures + errors) or "disputed"
        claims = count(len(results.claims), "claim") + (f" ({tally})" if tally else "")
        yield f"{claims}: {self._paint(outcome, GREEN if results.ok else RED)}"

    def _paint(self, text: str, code: str) -> str:
        return f"\x1b[{code}m{neutral(text)}\x1b[0m" if self.colour and text else neutral(text)


def _aside(claim: ClaimResult) -> str:
    if claim.kind == "axiom":
        return "  (axiom)"
    expected = ["as expected"] if claim.kind == "refute" and claim.passes() else []
    remarks = expected + ([f"rests on {diagnostics.axioms(claim)}"] if claim.axioms else [])
    return f"  ({'; '.join(remarks)})" if remarks else ""
