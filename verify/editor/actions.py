"""Quick fixes: the proved edit, a theorem to cite, a symbol to declare, a formula to mark."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from verify.documents.changes import Change
from verify.documents.model import Mark
from verify.documents.source import Span
from verify.editor import insertions
from verify.editor.citing import ways_to_close
from verify.editor.declaring import declarations
from verify.editor.places import is_within
from verify.editor.session import View
from verify.language.tree.claims import Claim
from verify.report import diagnostics
from verify.report.diagnostics import Diagnostic
from verify.run.mending import with_fixes
from verify.run.results import ClaimResult, StepResult
from verify.run.rewording import in_latex
from verify.run.workers.pool import Pool

_LACKS_A_USE = re.compile(r"add `use ([\w.-]+)`")
_RESETS = re.compile(r"(?i)\s*reset\b")


class Action(NamedTuple):
    title: str
    changes: Sequence[Change]
    mends: Diagnostic | None = None
    is_preferred: bool = False


def actions(view: View, lines: range, pool: Pool, timeout: float) -> list[Action]:
    """For the lines of the cursor. `view` is a copy, and `pool` is this thread's."""
    found = [*_of_errors(view, lines), *_of_steps(view, lines, pool, timeout), *_of_formulas(view, lines)]
    return list({(each.title, *each.changes): each for each in found}.values())


def _of_errors(view: View, lines: range) -> Iterator[Action]:
    for error in (each.diagnostic for each in view.problems if each.claim_line is None):
        if not is_within(error.span, lines):
            continue
        if lacking := _LACKS_A_USE.search(error.message):
            use = insertions.with_a_use(view.buffer, error.span, lacking[1])
            yield Action(f"Add `use {lacking[1]}`", [use], error, is_preferred=True)
        for place, (statement, change) in enumerate(declarations(view, error)):
            yield Action(f"Declare: {statement}", [change], error, is_preferred=place == 0)


def _of_steps(view: View, lines: range, pool: Pool, timeout: float) -> Iterator[Action]:
    def is_wanted(step: StepResult) -> bool:
        return view.is_here(step.span) and is_within(step.span, lines) and step.verdict != "proved"

    results = {
        claim: replace(result, steps=steps)
        for claim in view.findings.claims
        if (result := view.findings.results.get(claim)) and (steps := tuple(filter(is_wanted, result.steps)))
    }
    if view.reading and view.stage != "done":
        results = {claim: in_latex(claim, result, view.reading.modules) for claim, result in results.items()}
    if view.reading:
        results |= with_fixes(results, view.reading.modules, view.reading.loader, pool, timeout, plain=True)
    for claim, result in results.items():
        yield from (action for step in result.steps for action in _of_a_step(view, claim, result, step))


def _of_a_step(view: View, claim: Claim, result: ClaimResult, step: StepResult) -> Iterator[Action]:
    problem = diagnostics.of_step(result, step)
    if step.fix and step.change and view.is_here(step.fix.span):
        yield Action(f"{step.change[0].upper()}{step.change[1:]} (proved)", [step.fix], problem, is_preferred=True)
    if view.is_here(claim.span):
        for title, changes in ways_to_close(view, claim, step):
            yield Action(title, changes, problem, is_preferred=True)


def _of_formulas(view: View, lines: range) -> Iterator[Action]:
    for lead in view.leads:
        if lead.fix and is_within(lead.diagnostic.span, lines):
            written = dict(lead.diagnostic.details).get("write", "")
            yield Action(f"Write `{written}`", [lead.fix], lead.diagnostic, is_preferred=True)
    untouched = set(view.untouched)
    for formula in [each for each in view.displays if each.span in untouched and is_within(each.place, lines)][:1]:
        line = formula.place.line
        guessed = (view.annotations or {}).get(formula.span)
        if guessed and _may_reset(view, formula.span):
            change = insertions.marks_above(view.buffer, line, guessed)
            yield Action("Check this formula, with the declarations that the scan guessed", [change])
        titles = {
            "check": "Check this formula",
            "assume": "Assume this formula",
            "let": "Take this formula as a definition",
        }
        for keyword, title in titles.items():
            if keyword != "let" or "=" in formula.text:
                yield Action(title, [insertions.marks_above(view.buffer, line, [keyword])])


def _may_reset(view: View, formula: Span) -> bool:
    """A guess starts afresh, so no later comment may rest on an earlier one."""
    pieces = (piece for module in view.modules[:1] if module.document for piece in module.document.flattened())
    later = [
        piece
        for piece in pieces
        if isinstance(piece, Mark) and (piece.span.file != formula.file or piece.span.start > formula.start)
    ]
    return not later or bool(_RESETS.match(later[0].text))
