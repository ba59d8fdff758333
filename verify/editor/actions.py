"""Quick fixes: the proved edit, a theorem to cite, a symbol to declare, a formula to mark."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from verify.documents.changes import Change
from verify.documents.model import Formula, Mark
from verify.documents.source import Span
from verify.editor import insertions, places
from verify.editor.buffers import Buffer
from verify.editor.declaring import declarations
from verify.editor.session import View
from verify.language.tree.claims import Claim, Obligation
from verify.language.tree.printing import show
from verify.report import diagnostics
from verify.report.diagnostics import Diagnostic
from verify.run.mending import with_fixes
from verify.run.results import ClaimResult, StepResult
from verify.run.rewording import in_latex
from verify.run.workers.pool import Pool

_BY = re.compile(r"\s*\bby\b(?:\s+only\b)?")
_CHECK = re.compile(r"(?i)check\b(?:[ \t]+(?!by\b)\w+)?(?=[ \t]*(?:-->|%|\*/|\)|$|by\b))", re.M)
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


def is_within(span: Span, lines: range) -> bool:
    return span.line < lines.stop and lines.start <= span.end_line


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
    obligation = next(
        (each for each in places.steps_of(claim) if (each.role, each.span) == (step.role, step.span)), None
    )
    name, hint = step.suggestion, step.nearest.citation if step.nearest else ""
    if name and obligation and view.is_here(claim.span) and (citation := _citation(view, claim, obligation, hint)):
        uses = [insertions.with_a_use(view.buffer, claim.span, file) for file in filter(None, [step.suggested_use])]
        title = f"Cite `{name}`" + (f" from `{step.suggested_use}`" if uses else "")
        yield Action(title, [*uses, citation], problem, is_preferred=True)


def _citation(view: View, claim: Claim, step: Obligation, name: str) -> Change | None:
    buffer = view.buffer
    if claim.is_check and (mark := _CHECK.match(buffer.page.text, buffer.page.stretch(claim.span).start)):
        span = buffer.page.span(*mark.span())
        has_hints = _BY.match(buffer.line(span.line), span.end_column - 1)
        return _hint_after(buffer, span, name) if has_hints else Change(insertions.end_of(span), f" by {name}")
    if claim.is_check or claim.is_printed:
        return _in_a_comment(view, claim, step, name)
    if step.role in ("have", "link", "obtain", "contradiction"):
        return _hint_after(buffer, step.span, name)
    have = f"have {show(step.statement)} by {name}"
    if step.role == "claim":
        margin = insertions.margin(buffer, claim.span.line)
        return Change(insertions.end_of(claim.span), f"\n{margin}proof\n{margin}  {have}\n{margin}qed")
    line = buffer.line(step.span.line)
    keyword = line.rfind("take", 0, step.span.column) + 1 if step.role == "take" else step.span.column
    if line[: keyword - 1].strip(" \t>"):
        return Change(insertions.at(buffer, step.span.line, keyword), f"{have} ")
    return insertions.line_above(buffer, step.span.line, "  " * (step.role == "qed") + have)


def _hint_after(buffer: Buffer, span: Span, name: str) -> Change:
    by = _BY.match(buffer.page.text, buffer.page.stretch(span).stop)
    if by is None:
        return Change(insertions.end_of(span), f" by {name}")
    is_empty = by[0].endswith("only") and not re.match(r"[ \t]*\w", buffer.page.text[by.end() : by.end() + 80])
    return Change(buffer.page.span(by.end(), by.end()), f" {name}" + "," * (not is_empty))


def _in_a_comment(view: View, claim: Claim, step: Obligation, name: str) -> Change | None:
    """Above the link's own row. For a printed theorem's conclusion, after the last display of its proof."""
    buffer, links = view.buffer, [each for each in places.steps_of(claim) if each.role == "link"]
    link = step if step.role == "link" else links[-1] if links and step.role == "qed" else None
    formula = next((each for each in _displays(view) if link and places.holds(each.span, link.span)), None)
    if link is None or formula is None:
        return None
    row = link.span.end_line if link is step else formula.place.end_line + 1
    if formula.place.line < row <= formula.place.end_line:
        return insertions.line_above(buffer, row, f"% verify: by {name}")
    return None if claim.is_check else insertions.marks_above(buffer, row, [f"by {name}"])


def _displays(view: View) -> list[Formula]:
    return [each for module in view.modules[:1] if module.document for each in module.document.displays()]


def _of_formulas(view: View, lines: range) -> Iterator[Action]:
    for lead in view.leads:
        if lead.fix and is_within(lead.diagnostic.span, lines):
            written = dict(lead.diagnostic.details).get("write", "")
            yield Action(f"Write `{written}`", [lead.fix], lead.diagnostic, is_preferred=True)
    untouched = set(view.untouched)
    for formula in [each for each in _displays(view) if each.span in untouched and is_within(each.place, lines)][:1]:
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
