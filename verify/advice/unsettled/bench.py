"""Puts small questions about one step to the prover and the refuter, each with a share of the fuel."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from verify import prove, refute
from verify.advice.unsettled.goals import Goal
from verify.fuel import Fuel, OutOfFuel
from verify.kernel.terms import Rejected, TooLarge
from verify.language.lowering.terms import Lowering
from verify.language.tree.claims import Claim, Fact, Hint, Need, Obligation, Scope
from verify.language.tree.expressions import Expr
from verify.language.tree.obligations import checks, obligations
from verify.language.tree.printing import show
from verify.prove.steps.questions import standing_before
from verify.refute.numbers.limits import CANNOT_TELL

QUESTIONS = 8  # each may take this part of all the fuel; what is proved at all mostly takes far less
GLANCES = 3  # in the fuel of one question


class Bench:
    def __init__(self, claim: Claim, step: Need | Obligation, fuel: Fuel) -> None:
        self.claim, self.step, self.fuel = claim, step, fuel
        self.hints = step.hints if isinstance(step, Obligation) else ()
        self.scope = _before_its_chain(claim, step)
        self.seconds = fuel.seconds_left / QUESTIONS
        self._prover, self._lowering = prove.Prover(claim), Lowering()
        self._asked: set[tuple[str, ...]] = set()

    def meet_earlier_needs(self) -> None:
        """A step may use that the terms before it are defined."""
        needs = [each for each in checks(self.claim) if isinstance(each, Need) and each is not self.step]
        for need in standing_before(self.step, needs):
            self._is_proved(need, "quick", self.seconds / GLANCES)

    @contextmanager
    def share(self, share: float) -> Iterator[None]:
        """Of the fuel that is left. The block ends quietly with it, or at a term that is too much to work with."""
        with suppress(*CANNOT_TELL, Rejected, TooLarge), self.fuel.portion(share=share):
            yield

    def proves(self, goal: Goal, hints: Sequence[Hint] | None = None, effort: prove.Effort = "quick") -> bool:
        """With the step's own hints, unless others are given."""
        hints = self.hints if hints is None else hints
        return self._is_proved(self._asking(goal, hints), effort, self.seconds)

    def proves_anew(self, scope: Scope, statement: Expr) -> bool:
        """In a scope of its own, as a branch of an induction has."""
        return self._is_proved(Obligation("qed", scope, statement, self.step.span), "full", self.seconds)

    def sees(self, goal: Goal) -> bool:
        """For what follows at a glance if at all, such as a sign."""
        return self._is_proved(self._asking(goal, ()), "quick", self.seconds / GLANCES)

    def is_defined(self, term: Expr, around: Scope = ()) -> bool:
        return self._is_proved(Need((*self.scope, *around), term, self.step.span), "quick", self.seconds)

    def is_closed_by(self, facts: Sequence[Fact] = (), hints: Sequence[Hint] = ()) -> bool:
        """Whether the step itself is proved with these facts before it, and these hints beside its own."""
        step = self.step
        if isinstance(step, Need):
            return not hints and self._is_proved(replace(step, scope=(*step.scope, *facts)), "quick", self.seconds)
        named = [Hint(fact, (), step.span) for fact in facts if step.only]
        asked = replace(step, scope=(*step.scope, *facts), hints=(*step.hints, *named, *hints))
        return self._is_proved(asked, "quick", self.seconds)

    def is_needed_by_a_proof(self, theorem: Claim) -> bool:
        """Cited with no arguments. A proof that was found without it only lacked fuel before."""
        step = self.step
        if isinstance(step, Need):
            return False
        self.fuel.spend()
        hinted = replace(step, hints=(*step.hints, Hint(theorem, (), step.span)))
        with self.fuel.lent(2 * self.seconds) as loan:
            return theorem in prove.Prover(self.claim, explain=True).attempt(hinted, loan, "quick").facts

    def may_hold(self, statement: Expr, around: Scope = ()) -> bool:
        """Whether a search for a counterexample finds none. It does not start without fuel for it."""
        if self.fuel.seconds_left < self.seconds / 2:
            raise OutOfFuel
        with self.fuel.lent(self.seconds) as loan:
            scope = (*self.scope, *around)
            return not any(refute.refute(scope, statement, loan, effort) for effort in ("quick", "full"))

    def is_the_step_again(self, statement: Expr) -> bool:
        """Also with its terms moved or multiplied out."""
        step, said = self.step, self._lowering.statement
        return isinstance(step, Obligation) and said(statement) is said(step.statement)

    def is_new(self, *statements: Expr) -> bool:
        """Whether these have not been asked about together before."""
        known = len(self._asked)
        self._asked.add(tuple(map(show, statements)))
        return len(self._asked) > known

    def _asking(self, goal: Goal, hints: Sequence[Hint]) -> Obligation:
        return Obligation("have", (*self.scope, *goal.around), goal.statement, self.step.span, tuple(hints))

    def _is_proved(self, check: Need | Obligation, effort: prove.Effort, seconds: float) -> bool:
        """A question that the end of the fuel cuts short has no answer."""
        self.fuel.spend()
        is_cut = self.fuel.seconds_left < seconds
        with self.fuel.lent(seconds) as loan:
            proved = self._prover.attempt(check, loan, effort).proved
        if is_cut and not proved and loan.ran_out:
            raise OutOfFuel
        return proved


def _before_its_chain(claim: Claim, step: Need | Obligation) -> Scope:
    """What a line can use that is pasted before the step. Nothing can be pasted between two links."""
    if isinstance(step, Need):
        return step.scope
    links = {id(each.statement) for each in obligations(claim) if each.role == "link" and step.role == "link"}
    scope = list(step.scope)
    while scope and isinstance(last := scope[-1], Fact) and id(last.statement) in links:
        scope.pop()
    return replace(step, scope=tuple(scope)).allowed
