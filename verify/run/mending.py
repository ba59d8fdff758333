"""Makes a proved edit in the author's own text. A change counts only if the step is proved as it is then read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from verify.documents.changes import Change, applied, latex_sign
from verify.documents.model import Formula
from verify.documents.source import Page, Span
from verify.language.files.modules import Loader, Module
from verify.language.tree.chance import as_written as without_surely
from verify.language.tree.claims import Claim, Obligation
from verify.language.tree.expressions import Op
from verify.language.tree.obligations import obligations
from verify.language.tree.printer import SIGNS
from verify.language.tree.printing import show
from verify.run.patching import as_written, change_for
from verify.run.rereading import Selection, read_with
from verify.run.results import StepResult
from verify.run.verdicts.reliance import Judged
from verify.run.workers.packing import packed
from verify.run.workers.pool import Pool

MOST_ROUNDS = 12  # each reads a file once more, with one change in each claim that is still to be mended
PROOF_SHARE = 0.2  # of the limit, as the search for the edit had


@dataclass(eq=False)
class _Case:
    """A refuted step with the changes that are left to try."""

    claim: Claim
    position: int  # among the steps of the claim's result
    number: int  # among its obligations
    step: StepResult
    changes: list[Change]


def with_fixes(
    results: Judged, modules: Sequence[Module], loader: Loader, pool: Pool, timeout: float, plain: bool = False
) -> Judged:
    """The results that gain a fix. An edit is in the plain language already, so that has none without `plain`."""
    improved: Judged = {}
    for module in (module for module in modules if module.path and not results.keys().isdisjoint(module.claims)):
        claims = [claim for claim in module.claims if claim in results]
        cases = [case for claim in claims for case in _cases(claim, results[claim].steps, modules, plain)]
        for case, step in _mended(cases, module, modules, loader, pool, timeout):
            result = improved.get(case.claim, results[case.claim])
            steps = (*result.steps[: case.position], step, *result.steps[case.position + 1 :])
            improved[case.claim] = replace(result, steps=steps)
    return improved


def _steps_of(claim: Claim) -> list[Obligation]:
    """A failure is shown under the milder reading."""
    shown = claim.milder or claim
    return obligations(shown) or [shown.unaided]


def _cases(claim: Claim, steps: Sequence[StepResult], modules: Sequence[Module], plain: bool) -> Iterator[_Case]:
    for position, step in enumerate(steps):
        if step.fix or not step.patches:
            continue
        places = [(str(each.role), each.span, show(each.statement)) for each in _steps_of(claim)]
        home = next((each for each in modules if each.file == step.span.file), None)
        if (step.role, step.span, step.statement) not in places or not home or step.span.cell is not None:
            continue
        page = Page(home.text, home.file)
        fitting = (
            change_for(patch, page)
            for patch in step.patches
            if patch.span.file == home.file
            and (plain or patch.is_latex)
            and patch.is_latex == _is_in_latex(patch.span, home, page)
        )
        if changes := list(dict.fromkeys(filter(None, fitting))):
            yield _Case(claim, position, places.index((step.role, step.span, step.statement)), step, changes)


def _is_in_latex(span: Span, module: Module, page: Page) -> bool:
    formulas = (each for each in module.document.pieces if isinstance(each, Formula)) if module.document else ()
    if any(each.span.start <= span.start and span.end <= each.span.end for each in formulas):
        return True
    return page.text[page.line_starts[span.line - 1] : page.stretch(span).start].count("$") % 2 == 1


def _mended(
    cases: list[_Case], module: Module, modules: Sequence[Module], loader: Loader, pool: Pool, timeout: float
) -> Iterator[tuple[_Case, StepResult]]:
    whole = next(each for each in modules if module in each.with_its_parts())
    by_file = {each.file: each for each in modules}
    for _ in range(MOST_ROUNDS):
        tried = list({case.claim: case for case in reversed(cases) if case.changes}.values())
        if not tried or not whole.path:
            return
        changes = {case: case.changes.pop(0) for case in tried}
        pages = {file: _changed(by_file[file], [*changes.values()]) for file in {case.step.span.file for case in tried}}
        texts = {by_file[file].path or Path(file): page.text for file, page in pages.items()}
        again = read_with(loader, whole.path, texts, Selection(case.claim for case in tried))
        parts = [part for each in again for part in each.with_its_parts() if part.file == module.file]
        claims = {claim.name: claim for part in parts for claim in part.claims}
        for case, change in changes.items():
            claim = claims.get(case.claim.name)
            if claim and (step := _proved_step(case, claim, pool, timeout)):
                case.changes.clear()
                yield case, replace(case.step, fix=change, fixed=_in_words(step, pages[change.span.file]))


def _changed(module: Module, changes: Sequence[Change]) -> Page:
    page = Page(module.text, module.file)
    return Page(applied([each for each in changes if each.span.file == module.file], page), module.file)


def _proved_step(case: _Case, claim: Claim, pool: Pool, timeout: float) -> Obligation | None:
    steps = _steps_of(claim)
    if len(steps) != len(_steps_of(case.claim)) or claim.is_partial > case.claim.is_partial:
        return None
    step = steps[case.number]
    if show(step.statement) == case.step.edit:
        return step
    call = packed("verify.advice.confirmed:is_proved", claim.milder or claim, step, PROOF_SHARE * timeout)
    return step if pool.map(call, [()]) == [True] else None


def _in_words(step: Obligation, page: Page) -> str | None:
    """In a chain, the two sides may be rows apart."""
    statement = without_surely(step.statement)
    while statement.binder or statement.is_(Op.IMPLIES):
        statement = without_surely(statement.args[-1])
    if statement.op not in SIGNS:
        return as_written(statement.span, page)
    left, right = (as_written(side.span, page) for side in statement.args)
    return f"{left} {latex_sign(SIGNS[statement.op])} {right}"
