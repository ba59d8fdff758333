"""Marks the exercises of one submission. This runs in a worker, which keeps the sheet and what it has checked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from verify.documents.files import is_notes
from verify.documents.source import Span
from verify.language.files.modules import Loader, Module
from verify.language.terms.locate import resolve_use
from verify.language.tree.claims import Claim
from verify.language.tree.expressions import Binder
from verify.language.tree.obligations import cited
from verify.report import diagnostics
from verify.report.text import pasteable
from verify.run.files import is_shipped, with_their_uses
from verify.run.results import ClaimResult
from verify.run.store.lock import Locks
from verify.run.trials.stages import History
from verify.run.verdicts.claim import judge
from verify.run.verdicts.reliance import with_their_cited
from verify.run.workers.packing import fingerprint
from verify.run.workers.worker import at_most, sign_of_life
from verify.teach.comparison import difference
from verify.teach.marks import Fault, Mark, Read, Round
from verify.teach.restatement import restates
from verify.teach.sheet import Sheet, first_gap
from verify.teach.small_steps import first_large_step
from verify.teach.submissions import mentions


def mark_submission(round_: Round, submission: Path, names: Sequence[str], history: History) -> list[Mark]:
    """The marks of these exercises. Each goes out with a sign of life too, in case a later one costs the worker.

    `history` is that of the first.
    """
    with at_most(round_.seconds):
        marker = _marker(round_)
        module = marker.loader.load(submission)
    sign_of_life(Read())
    marks: list[Mark] = []
    for exercise in (exercise for exercise in marker.sheet.exercises if exercise.name in names):
        with at_most(round_.seconds):
            marks.append(marker.mark(exercise, module, {} if marks else history))
        sign_of_life(marks[-1])
    return marks


@cache
def _marker(round_: Round) -> _Marker:
    return _Marker(round_)


class _Marker:
    def __init__(self, round_: Round) -> None:
        self._sheet_uses: dict[str, Path | None] | None = None
        self.round = round_
        self.loader = Loader(self._resolve)
        self.sheet = Sheet(self.loader.load(round_.sheet))
        everything = with_their_uses([self.sheet.module])
        self._sheet_uses = {name: Path(used.file) for module in everything for name, used in module.named_uses}
        self.options = replace(round_.options, advice=False, thorough=False)
        # By fingerprint, since a class hands in one proof many times: the fault, and which of the claim's spans has it.
        self._faults: dict[tuple[str, bool], tuple[Fault, int] | None] = {}
        self._locks = Locks()
        self._restates = cache(restates)
        self._histories: dict[Claim, History] = {}

    def _resolve(self, name: str, beside: Path | None) -> Path | None:
        """What lies beside a submission may be another student's, so the sheet's files and the library come first."""
        if self._sheet_uses is None or (beside and is_shipped(str(beside))):
            return resolve_use(name, beside)
        if found := self._sheet_uses.get(name) or resolve_use(name, None):
            return found
        brought = resolve_use(name, beside)
        return brought if brought and brought != beside else resolve_use(name, self.round.sheet) or brought

    def mark(self, exercise: Claim, module: Module, history: History) -> Mark:
        claim = next((claim for claim in module.claims if claim.name == exercise.name), None)
        self._histories = {claim: history} if claim else {}
        fault = next(self._faults_of(claim, exercise), None) if claim else _absence(exercise.name, module)
        if fault is None:
            return Mark(exercise.name, True, "the counterexample holds" if exercise.kind == "refute" else "proved")
        place = (
            fault.span and f"{'' if fault.span.file == module.file else fault.span.file + ', '}line {fault.span.line}"
        )
        reason = f"{place}: {fault.message}" if place else fault.message
        return Mark(exercise.name, False if fault.is_settled else None, reason)

    def _faults_of(self, claim: Claim, exercise: Claim) -> Iterator[Fault]:
        """The cheap ones first."""
        yield from filter(None, [difference(claim, exercise)])
        if claim.kind == "refute":
            yield from _missing_values(claim)
        beneath = sorted(with_their_cited([claim]) - {claim}, key=lambda each: (each.span.file, each.span.start))
        own = [each for each in (claim, *beneath) if each.span.file == claim.span.file]
        for each in own:
            yield from self._forbidden_citations(each, exercise)
        prelude = [source for each in beneath for source in cited(each) if source.in_prelude]
        for each in (*beneath, *prelude):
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
            if source.span.file == claim.span.file and not source.in_prelude:
                continue
            origin = f"`{source.name}` of {_shown(source)}"
            if source.name == exercise.name or self._restates(source, exercise):
                yield Fault(f"it cites {origin}, which is the exercise itself", claim.span)
            elif source.in_prelude or self._is_given(source):
                continue
            elif not is_shipped(source.span.file):
                yield Fault(f"it cites {origin}, which is not a file that the sheet uses", claim.span)
            elif self.sheet.small_steps:
                yield Fault(f"it cites {origin}, and this sheet allows only the theorems that it gives", claim.span)

    def _checked(self, claim: Claim, small: bool) -> Fault | None:
        key, spans = fingerprint(claim)
        if (key, small) in self._faults:
            known = self._faults[key, small]
            return replace(known[0], span=spans[known[1]]) if known else None
        fault = self._check(claim, small)
        if fault is None:
            self._faults[key, small] = None
        elif fault.is_settled or not self.round.is_last:  # else the next student's copy may have better luck
            self._faults[key, small] = fault, spans.index(fault.span if fault.span in spans else claim.span)
        return fault

    def _check(self, claim: Claim, small: bool) -> Fault | None:
        if small and (large := first_large_step(claim, self.options.timeout)):
            return large
        # A lock among the submissions would let through steps that the search does not find.
        certificates = self._locks.certificates(claim) if is_shipped(claim.span.file) else ""
        result = judge(claim, self.options, self._histories.get(claim, {}), certificates)
        if result.passes():
            return None
        problem = diagnostics.of_claim(result)[0]
        values = ", ".join(text for heading, text in problem.details if heading in ("counterexample", "at"))
        found = [each for each in (result.counterexample, *[step.counterexample for step in result.steps]) if each]
        values = pasteable(found[0].values, found[0].outcomes) if found and found[0].outcomes else values
        notes = [text for heading, text in problem.details if heading == "note"]
        fault = Fault("; ".join([problem.message + (f" (take {values})" if values else ""), *notes]), problem.span)
        if not _was_cut_short(result):
            return fault
        if result.disturbed:
            return replace(fault, is_settled=False)
        message = f"{fault.message} in {self.options.timeout:g} s: take smaller steps"
        return replace(fault, message=message, is_settled=self.round.is_last)


def _was_cut_short(result: ClaimResult) -> bool:
    """Whether the limit or a crash may have cost it the pass. A search for a counterexample never wins one."""
    evaluation = result.kind == "refute" and result.timed_out
    return result.verdict == "unknown" and (result.disturbed or evaluation or any(s.cut_short for s in result.steps))


def _absence(name: str, module: Module) -> Fault:
    declared = module.names.claims.own.get(name)
    errors = [error for error in module.errors if isinstance(declared, Span) and error.span.start >= declared.start]
    if errors or (module.errors and not module.claims):
        error = (errors or module.errors)[0]
        return Fault(error.message, error.span) if module.text else Fault(error.message, is_settled=False)
    if is_notes(module.file) and mentions([name], module.text):
        return Fault(f"`{name}` stands outside any ```proof block, so it was not read", is_settled=False)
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
    if faulty is claim:
        return fault
    state = "fails" if fault.is_settled else "is not settled"
    return replace(fault, message=f"it rests on `{faulty.name}`, which {state}: {fault.message}")


def _shown(claim: Claim) -> str:
    if claim.in_prelude:
        return "the prelude"
    return "the library" if is_shipped(claim.span.file) else claim.span.file
