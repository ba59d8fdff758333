"""Where the prover of a claim looks for proofs before it searches, and leaves those that it finds."""

from __future__ import annotations

from collections.abc import Iterator

from verify.fuel import Fuel
from verify.kernel.formulas import TRUE
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove.certificates.recording import Recording, written
from verify.prove.certificates.tidying import tidied
from verify.prove.steps.answering import Answering
from verify.prove.terms.derived import TRUTH


class Archive:
    """A proof in `locked` serves any step with its goal whose facts suffice.

    One in `cached` serves only the very question that it was found for. Else a verdict would depend on the cache.
    """

    def __init__(self, locked: str = "", cached: str = "") -> None:
        self._locked, self._cached = Recording(locked), Recording(cached)
        self.example: object = None  # values that were confirmed to meet the claim's assumptions
        self._answers: list[tuple[Answering, Theorem, Recording | None]] = []

    @property
    def is_locked(self) -> bool:
        return bool(self._locked)

    @property
    def locked_example(self) -> object:
        return self._locked.example

    def replayed(self, answering: Answering, fuel: Fuel) -> Theorem | None:
        question = answering.question
        if question.goal is TRUE:
            return TRUTH
        for source in filter(None, (self._locked, self._cached)):
            label = _label(question.goal) if source is self._locked else answering.digest
            if theorem := next(filter(question.is_answered_by, source.theorems(label, fuel)), None):
                self._answers.append((answering, theorem, source))
                return theorem
        return None

    def keep(self, answering: Answering, theorem: Theorem) -> None:
        if theorem is not TRUTH:
            answering.forget_the_search()
            self._answers.append((answering, theorem, None))

    @property
    def has_news(self) -> bool:
        return any(source is None for _, _, source in self._answers)

    def for_the_lock(self) -> str:
        used = {
            _label(answering.question.goal) if source is self._locked else None
            for answering, _, source in self._answers
        }
        if used == self._locked.labels and self.example == self._locked.example:
            return self._locked.text if used or self.example else ""
        return written([(_label(each.question.goal), proof) for each, proof in self._proofs(None)], self.example)

    def for_the_cache(self) -> str:
        return written([(each.digest, proof) for each, proof in self._proofs(self._locked)], None)

    def _proofs(self, left_out: Recording | None) -> Iterator[tuple[Answering, Theorem]]:
        for answering, theorem, source in self._answers:
            if source is None or source is not left_out:
                yield answering, theorem if source else tidied(theorem)


def _label(goal: Term) -> str:
    return f"{goal.key % 2**32:08x}"
