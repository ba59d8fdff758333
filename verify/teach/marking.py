"""Marks the exercises of one submission. This runs in a worker, which keeps the sheet and what it has checked."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from verify.documents.source import Span
from verify.elaborate.claims import Claim
from verify.elaborate.locate import library_root, resolve_use
from verify.elaborate.modules import Loader, Module
from verify.elaborate.tree import Binder
from verify.elaborate.walk import cited
from verify.report import diagnostics
from verify.run.budget import History
from verify.run.dispatch import with_their_cited
from verify.run.options import Options
from verify.run.packing import fingerprint
from verify.run.verdict import judge
from verify.run.worker import at_most, heartbeat
from verify.teach.comparison import difference
from verify.teach.marks import Fault, Mark
from verify.teach.restatement import restates
from verify.teach.sheet import Sheet, first_gap
from verify.teach.small_steps import first_large_step


def mark_submission(
    sheet: Path, submission: Path, first: int, history: History, options: Options, seconds: float
) -> list[Mark]:
    """The marks from exercise `first` on. Each goes out with a heartbeat too, in case a later one costs the worker.

    Reading the file, and each exercise, may take `seconds`. `history` is that of exercise `first`.
    """
    with at_most(seconds):
        marker = _marker(sheet, options)
        module = marker.loader.load(submission)
    heartbeat(seconds, "read")
    marks: list[Mark] = []
    for exercise in marker.sheet.exercises[first:]:
        with at_most(seconds):
            marks.append(marker.mark(exercise, module, {} if marks else history))
        heartbeat(seconds, marks[-1])
    return marks


@cache
def _marker(sheet: Path, options: Options) -> _Marker:
    return _Marker(sheet, options)


class _Marker:
    def __init__(self, sheet: Path, options: Options) -> None:
        def resolve(name: str, beside: Path | None) -> Path | None:
            """A submission is handed in alone, so what it does not bring is looked for where the sheet looks."""
            found = resolve_use(name, beside)
            brought = found and found != beside and not _in_library(str(found))
            return found if brought or (beside and _in_library(str(beside))) else resolve_use(name, sheet) or found

        self.loader = Loader(resolve)
        self.sheet = Sheet(self.loader.load(sheet))
        self.options = replace(options, advice=False, thorough=False)
        # By fingerprint, since a class hands in one proof many times: the fault, and which of the claim's spans has it.
        self._faults: dict[tuple[str, bool], tuple[str, int] | None] = {}
        self._restates = cache(restates)
        self._histories: dict[Claim, History] = {}

    def mark(self, exercise: Claim, module: Module, history: History) -> Mark:
        claim = next((claim for claim in module.claims if claim.name == exercise.name), None)
        self._histories = {claim: history} if claim else {}
        fault = next(self._faults_of(claim, exercise), None) if claim else _absence(exercise.name, module)
        if fault is None:
            return Mark(exercise.name, True, "the counterexample holds" if exercise.kind == "refute" else "proved")
        place = (
            fault.span and f"{'' if fault.span.file == module.file else fault.span.file + ', '}line {fault.span.line}"
        )
        return Mark(exercise.name, False, f"{place}: {fault.message}" if place else fault.message)

    def _faults_of(self, claim: Claim, exercise: Claim) -> Iterator[Fault]:
        """The cheap ones first."""
        yield from filter(None, [difference(claim, exercise)])
        if claim.kind == "refute":
            yield from _missing_values(claim)
        beneath = sorted(with_their_cited([claim]) - {claim}, key=lambda each: (each.span.file, each.span.start))
        own = [each for each in (claim, *beneath) if each.span.file == claim.span.file]
        for each in own:
            yield from self._forbidden_citations(each, exercise)
        for each in beneath:
            if each not in own and self._restates(each, exercise):
                yield Fault(f"it rests on `{each.name}` of {_shown(each)}, which is the exercise itself", claim.span)
        for each in (claim, *beneath):
            if each.kind == "axiom" and not self._is_given(each):
                yield Fault(f"it rests on `{each.name}`, an `axiom` that the sheet does not give", each.span)
            if gap := first_gap(each):
                yield _blamed(each, claim, Fault("the proof has a `sorry`", gap.span))
        for each in (*beneath, claim):
            small = self.sheet.small_steps and each in own and each.kind == "theorem"
            if each.kind != "axiom" and (
                fault := self._checked(each, small and (each is claim or not self._is_given(each)))
            ):
                yield _blamed(each, claim, fault)

    def _is_given(self, claim: Claim) -> bool:
        return any(given.name == claim.name and difference(claim, given) is None for given in self.sheet.given)

    def _forbidden_citations(self, claim: Claim, exercise: Claim) -> Iterator[Fault]:
        for source in cited(claim):
            if source.span.file == claim.span.file or source.in_prelude:
                continue
            origin = f"`{source.name}` of {_shown(source)}"
            if source.name == exercise.name or self._restates(source, exercise):
                yield Fault(f"it cites {origin}, which is the exercise itself", claim.span)
            elif self._is_given(source):
                continue
            elif not _in_library(source.span.file):
                yield Fault(f"it cites {origin}: that file is changed, or is not one that the sheet uses", claim.span)
            elif self.sheet.small_steps:
                yield Fault(f"it cites {origin}, and this sheet allows only the theorems that it gives", claim.span)

    def _checked(self, claim: Claim, small: bool) -> Fault | None:
        key, spans = fingerprint(claim)
        if (key, small) not in self._faults:
            fault = self._check(claim, small)
            place = spans.index(fault.span) if fault and fault.span in spans else spans.index(claim.span)
            self._faults[key, small] = (fault.message, place) if fault else None
        known = self._faults[key, small]
        return Fault(known[0], spans[known[1]]) if known else None

    def _check(self, claim: Claim, small: bool) -> Fault | None:
        if small and (large := first_large_step(claim, self.options.timeout)):
            return large
        result = judge(claim, self.options, self._histories.get(claim, {}))
        if result.passes():
            return None
        problem = diagnostics.of_claim(result)[0]
        values = ", ".join(text for heading, text in problem.details if heading in ("counterexample", "at"))
        notes = [text for heading, text in problem.details if heading == "note"]
        return Fault("; ".join([problem.message + (f" (take {values})" if values else ""), *notes]), problem.span)


def _absence(name: str, module: Module) -> Fault:
    declared = module.names.claims.own.get(name)
    errors = [error for error in module.errors if isinstance(declared, Span) and error.span.start >= declared.start]
    if errors or (module.errors and not module.claims):
        error = (errors or module.errors)[0]
        return Fault(error.message, error.span if module.text else None)
    return Fault(f"the submission has no claim called `{name}`")


def _missing_values(claim: Claim) -> Iterator[Fault]:
    """The checker would search for what is left out, and so do the exercise."""
    if claim.witness is None:
        yield Fault("give your own values, on a line `counterexample x = …` in place of the proof", claim.span)
        return
    valued = {symbol for symbol, _ in claim.witness.values}
    for entry in claim.scope:
        if isinstance(entry, Binder) and not entry.implicit and entry.symbol not in valued:
            yield Fault(f"the counterexample gives no value to `{entry.symbol.name}`", claim.witness.span)


def _blamed(faulty: Claim, claim: Claim, fault: Fault) -> Fault:
    return (
        fault
        if faulty is claim
        else replace(fault, message=f"it rests on `{faulty.name}`, which fails: {fault.message}")
    )


def _in_library(file: str) -> bool:
    return Path(os.path.realpath(file)).is_relative_to(library_root())


def _shown(claim: Claim) -> str:
    return "the library" if _in_library(claim.span.file) else claim.span.file
