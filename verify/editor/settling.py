"""Verdicts one by one, each as soon as nothing that is still under way can change it."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from verify.documents.source import Span
from verify.language.tree.claims import Claim
from verify.language.tree.obligations import cited
from verify.run.checker import Checker
from verify.run.dispatch import Dispatcher
from verify.run.results import StepResult
from verify.run.verdicts import readings, reliance
from verify.run.verdicts.reliance import Judged


class _Pending(Exception):
    pass


class Settling:
    """It uses the checker's own dispatchers, so a `check` at the end finds the work done."""

    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        checker.dispatcher.on_step = self._hear
        self.results: Judged = {}
        self.steps: dict[Span, dict[tuple[str, Span], StepResult]] = {}  # of claims under way, by the claim's place
        self.has_news = False
        self._open: dict[Claim, list[Claim]] = {}  # each with those that it cites, and after them

    def add(self, claims: Iterable[Claim]) -> None:
        for claim in claims:
            if claim not in self._open and claim not in self.results:
                sources = [source for source in cited(claim) if not source.in_prelude]
                self.add(sources)
                self._open[claim] = sources
                self._checker.pool.meanwhile()
                self._settle(claim)

    def wait(self, seconds: float) -> None:
        ended = self._checker.pool.ended(seconds)
        for task, outcome in ended:
            self._checker.dispatcher.take(task, outcome)
            self._checker.plain_dispatcher.take(task, outcome)
        for claim in list(self._open) if ended else ():
            self._settle(claim)

    def _settle(self, claim: Claim) -> None:
        try:
            judged = readings.under_every_reading([claim], partial(_so_far, self._checker.dispatcher))
            judged = readings.unless_empty(judged, partial(_so_far, self._checker.plain_dispatcher))
        except _Pending:
            return
        if not all(source in self.results for source in self._open[claim]):
            return
        result = reliance.settle(
            judged[claim], {(each.span, each.name): self.results[each] for each in self._open[claim]}
        )
        if result.verdict != "unknown" or not claim.is_check:  # which is tried again with the checks before it
            self.results[claim], self.has_news = result, True
            del self._open[claim]

    def _hear(self, claim: Claim, step: StepResult) -> None:
        """Where a formula may be read otherwise, only the whole claim says what becomes of a step."""
        is_plain = claim in self._open and not (claim.milder or claim.caveats or claim.impossible)
        passed = (self.results.get(source) for source in self._open.get(claim, ()))
        stands = not step.cites or all(each and each.passes() for each in passed)
        if is_plain and (step.verdict == "refuted" or (step.verdict == "proved" and stands)):
            self.steps.setdefault(claim.span, {})[step.role, step.span] = step
            self.has_news = True


def _so_far(dispatcher: Dispatcher, claims: Iterable[Claim]) -> Judged:
    dispatcher.begin(claims := list(claims))
    found = {claim: result for claim in claims if (result := dispatcher.result_so_far(claim))}
    if len(found) < len(claims):
        raise _Pending
    return found
