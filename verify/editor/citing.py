"""Writes into the text what closed an unknown step: a theorem after `by`, or a lemma that was proved."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from verify.documents.changes import Change, applied
from verify.documents.model import Formula
from verify.documents.source import Span
from verify.editor import insertions, places
from verify.editor.buffers import Buffer
from verify.editor.language import text_before
from verify.editor.session import View
from verify.language.files.modules import Module
from verify.language.tree.claims import Claim, Obligation
from verify.language.tree.printing import show
from verify.run.rereading import Selection, read_with
from verify.run.results import Lemma, StepResult

_BY = re.compile(r"\s*\bby\b(?:\s+only\b)?")
_CHECK = re.compile(r"(?i)check\b(?:[ \t]+(?!by\b)\w+)?(?=[ \t]*(?:-->|%|\*/|\)|$|by\b))", re.M)
_TAKE_HINTS = ("have", "link", "obtain", "contradiction")
_KEYWORDS = {"link": re.compile(r"\bcalc\b"), "take": re.compile(r"\btake\b")}  # a step's span leaves these out


def ways_to_close(view: View, claim: Claim, result: StepResult) -> Iterator[tuple[str, list[Change]]]:
    """Each with its title."""
    step = next((each for each in places.steps_of(claim) if (each.role, each.span) == (result.role, result.span)), None)
    ways: list[tuple[str, str | None, list[Change | None]]] = []
    if step and result.suggestion and not (result.nearest and result.nearest.is_hidden):
        hint = result.nearest.citation if result.nearest else result.suggestion
        ways.append((f"Cite `{result.suggestion}`", result.suggested_use, [_citation(view, claim, step, hint)]))
    if step and (lemma := result.lemma) and lemma.is_proved and not lemma.is_assumed:
        hints = [_citation(view, claim, step, lemma.label)] if lemma.label else []
        ways.append(("Insert the proved lemma", lemma.use, [_lemma(view, claim, step, lemma), *hints]))
    for title, use, wanted in ways:
        changes = [*([insertions.with_a_use(view.buffer, claim.span, use)] if use else []), *filter(None, wanted)]
        if all(wanted) and _can_be_read(view, changes, result.span):
            yield title + (f", with `use {use}`" if use else ""), changes


def _can_be_read(view: View, changes: Sequence[Change], place: Span) -> bool:
    """A library may bring a name that is taken, and not every layout has room for a comment."""
    if view.reading is None:
        return False
    buffer, added = view.buffer, sum(change.text.count("\n") for change in changes)
    selection = Selection((), place.file, range(place.line, place.end_line + added + 1))
    modules = read_with(view.reading.loader, buffer.path, {buffer.path: applied(changes, buffer.page)}, selection)
    return _complaints(modules) <= _complaints(view.modules)


def _complaints(modules: Sequence[Module]) -> set[str]:
    """Without the lines that they name, which move."""
    return {re.sub(r"\d+", "", error.message) for module in modules for error in module.errors}


def _citation(view: View, claim: Claim, step: Obligation, hint: str) -> Change | None:
    buffer = view.buffer
    if claim.is_check and (mark := _CHECK.match(buffer.page.text, buffer.page.stretch(claim.span).start)):
        span = buffer.page.span(*mark.span())
        has_hints = _BY.match(buffer.line(span.line), span.end_column - 1)
        return _hint_after(buffer, span, hint) if has_hints else Change(insertions.end_of(span), f" by {hint}")
    if claim.is_check or claim.is_printed:
        return _in_a_comment(view, claim, step, hint)
    if step.role in _TAKE_HINTS:
        return _hint_after(buffer, step.span, hint)
    return _steps_before(buffer, claim, step, [f"have {show(step.statement)} by {hint}"])


def _lemma(view: View, claim: Claim, step: Obligation, lemma: Lemma) -> Change | None:
    """In notes its lines are comments already."""
    if not (claim.is_check or claim.is_printed):
        return _steps_before(view.buffer, claim, step, lemma.lines)
    formula = _display_of(view, claim, step)
    if claim.is_check:
        line = insertions.last_mark(view.buffer, claim.span) or claim.span.line
    elif formula:
        line = formula.place.line if step.role == "link" else formula.place.end_line + 1
    else:
        return None
    margin = insertions.margin(view.buffer, line)
    return Change(insertions.at(view.buffer, line), "".join(f"{margin}{each}\n" for each in lemma.lines))


def _steps_before(buffer: Buffer, claim: Claim, step: Obligation, steps: Sequence[str]) -> Change:
    if step.role == "claim":
        lines = ["proof", *(f"  {each}" for each in steps), "qed"]
        margin = insertions.margin(buffer, claim.span.line)
        return Change(insertions.end_of(claim.span), "".join(f"\n{margin}{line}" for line in lines))
    keywords = _KEYWORDS[step.role].finditer(text_before(buffer, step.span)) if step.role in _KEYWORDS else ()
    start = next((buffer.page.span(*found.span()) for found in reversed([*keywords])), step.span)
    return insertions.statements_before(buffer, start, steps, "  " * (step.role == "qed"))


def _hint_after(buffer: Buffer, span: Span, hint: str) -> Change:
    by = _BY.match(buffer.page.text, buffer.page.stretch(span).stop)
    if by is None:
        return Change(insertions.end_of(span), f" by {hint}")
    is_empty = by[0].endswith("only") and not re.match(r"[ \t]*\w", buffer.page.text[by.end() : by.end() + 80])
    return Change(buffer.page.span(by.end(), by.end()), f" {hint}" + "," * (not is_empty))


def _display_of(view: View, claim: Claim, step: Obligation) -> Formula | None:
    """For a printed theorem's conclusion, the last of its proof."""
    links = [each for each in places.steps_of(claim) if each.role == "link"]
    link = step if step.role == "link" else links[-1] if links and step.role == "qed" else None
    return next((each for each in view.displays if link and places.holds(each.span, link.span)), None)


def _in_a_comment(view: View, claim: Claim, step: Obligation, hint: str) -> Change | None:
    """Above the link's own row, or after the proof's last display."""
    if (formula := _display_of(view, claim, step)) is None:
        return None
    row = step.span.end_line if step.role == "link" else formula.place.end_line + 1
    if formula.place.line < row <= formula.place.end_line:
        return insertions.line_above(view.buffer, row, f"% verify: by {hint}")
    return None if claim.is_check else insertions.marks_above(view.buffer, row, [f"by {hint}"])
