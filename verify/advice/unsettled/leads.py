"""The order in which the leads on one step are sought, and the fuel that each gets."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from verify.advice.unsettled import lemmas, nearest
from verify.advice.unsettled.bench import Bench
from verify.advice.unsettled.goals import Goal
from verify.advice.unsettled.instances import Fitter, Instance
from verify.advice.unsettled.lemmas import Lemma, Line
from verify.advice.unsettled.nearest import Examined
from verify.advice.unsettled.parts import Left, left_of, unmet_need
from verify.advice.unsettled.tries import Sample
from verify.fuel import Fuel
from verify.language.tree.built_ins import built_in
from verify.language.tree.claims import Claim, Fact, Hint, Need, Obligation
from verify.language.tree.expressions import Op
from verify.language.tree.nodes import joined, proposition
from verify.language.tree.substitute import unfold

# Each is a share of the fuel that is left when its turn comes.
FOR_NEEDS, FOR_TRIES, FOR_PARTS, FOR_MATCHING, FOR_THEOREMS, FOR_LEMMAS = 0.15, 0.12, 0.4, 0.25, 0.6, 0.9
FOR_BARE_HINTS = 0.7  # and the rest goes to more tries
MOST_EXAMINED = 3
MARGIN = 0.5  # of the score; a theorem that is further behind one that closes the step is not examined
MOST_FACTS = 6  # the latest
MOST_CITED_BARE = 8


class Leads:
    """`is_offered` says whether the author's file can take a lemma."""

    def __init__(self, claim: Claim, step: Need | Obligation, fuel: Fuel, is_offered: Callable[[Lemma], bool]) -> None:
        self.left: list[Left] = []
        self.lemma: Lemma | None = None
        self.nearest: Examined | None = None
        self.closing: Hint | None = None  # with which the step itself was proved
        self._bench, self._is_offered = Bench(claim, step, fuel), is_offered
        if isinstance(step, Need):
            self._goal, scope = Goal(proposition(built_in("defined"), step.span, step.term)), step.scope
        else:
            self._goal, scope = Goal(step.statement), step.allowed
        self.sample = Sample(scope, self._goal, fuel)

    def seek(self, theorems: Sequence[Claim]) -> None:
        """`theorems` are those that could be cited, the likeliest first."""
        bench = self._bench
        with bench.share(FOR_TRIES):
            self.sample.draw()
        if self.sample.against or bench.claim.kind == "refute":
            return
        with bench.share(FOR_NEEDS):
            bench.meet_earlier_needs()
        with bench.share(FOR_PARTS):
            self._take_apart()
        fitters: list[Fitter] = []
        cited: list[Instance] = []
        others: list[Instance] = []
        with bench.share(FOR_MATCHING):
            fitters += (Fitter(bench.scope, goal, bench.fuel) for goal in self._sufficient_goals())
            cited += _fitted(fitters, bench.hints)
            for instance in _fitted(fitters, self._uncited(theorems)):
                others += [instance] if nearest.is_worth_asking(instance) else []
        goals = [fitter.goal for fitter in fitters]
        with bench.share(FOR_THEOREMS):
            self._examine_hints(cited)
            likeliest = sorted(others, key=lambda each: -each.score)[:MOST_EXAMINED]
            self._examine(nearest.best_scaled(each, fitters[goals.index(each.goal)], self.sample) for each in likeliest)
        with bench.share(FOR_LEMMAS):
            self._offer(self._reductions(goals))
        with bench.share(FOR_BARE_HINTS):
            self._cite_bare(theorems)
        with bench.share(0 if self._is_finished else 1):
            self.sample.draw()
        if self.sample.against:
            self.left, self.lemma, self.nearest = [], None, None

    @property
    def _is_finished(self) -> bool:
        return self.closing is not None or (self.lemma is not None and self.lemma.is_proved)

    def _take_apart(self) -> None:
        step = self._bench.step
        if not isinstance(step, Need):
            for found in left_of(self._goal, self._bench):
                self.left = found
        elif unmet := unmet_need(step.term, self._bench):
            self.left = [unmet]

    def _sufficient_goals(self) -> Iterator[Goal]:
        """From each of these alone the step follows. The smallest comes first."""
        is_one = len(self.left) == 1 and self.left[0].kind != "induction"
        goal = (self.left[0].goal if is_one else self._goal).opened()
        yield from filter(None, [lemmas.term_by_term(goal, self._bench), goal])
        if is_one and isinstance(self._bench.step, Obligation):
            yield self._goal.opened()

    def _facts(self) -> list[Fact]:
        return [each for each in reversed(self._bench.scope) if isinstance(each, Fact) and not each.is_granted]

    def _uncited(self, theorems: Sequence[Claim]) -> list[Hint]:
        general = [fact for fact in self._facts() if unfold(fact.statement).op is Op.FORALL][:MOST_FACTS]
        named = [hint.source for hint in self._bench.hints]
        sources: list[Claim | Fact] = [*theorems, *general]
        return [Hint(source, (), self._bench.step.span) for source in sources if source not in named]

    def _examine_hints(self, instances: Iterable[Instance]) -> None:
        for instance in instances:
            if found := nearest.examined(instance, self._bench, self.sample):
                if found.missing and (found.closes or instance.hint.values):
                    about = f"`{instance.hint.name}` assumes this, which was not shown"
                    conditions = [Left("condition", about, Goal(each, instance.goal.around)) for each in found.missing]
                    self.left = conditions if found.closes else [*self.left, *conditions]
                self._offer(nearest.lemmas_from(found, self._bench, self.sample))

    def _examine(self, instances: Iterable[Instance]) -> None:
        for instance in () if self._is_finished else instances:
            is_outdone = self.nearest and self.nearest.closes and instance.score < self.nearest.instance.score - MARGIN
            if is_outdone or not (found := nearest.examined(instance, self._bench, self.sample)):
                continue
            is_a_theorem, before = isinstance(instance.source, Claim), self.lemma
            if is_a_theorem and found.is_near and (self.nearest is None or _rank(found) > _rank(self.nearest)):
                self.nearest = found
            is_enough = is_a_theorem and found.closes and not found.missing
            if (
                is_enough
                and nearest.is_for_the_step(instance.hint, self._bench)
                and self._bench.is_closed_by(hints=[instance.hint])
            ):
                self.nearest, self.closing, self.lemma = found, instance.hint, None
                return
            self._offer(nearest.lemmas_from(found, self._bench, self.sample))
            if is_a_theorem and self.lemma is not before:
                self.nearest = found
            if self._is_finished:
                return

    def _reductions(self, goals: Sequence[Goal]) -> Iterator[Lemma]:
        bench, guesses = self._bench, list[Lemma]()
        if self.left and self.left[0].kind != "induction":
            wholes = [each.goal.whole for each in self.left]
            guesses.append(Lemma((Line(joined(Op.AND, wholes, bench.step.span)),), is_necessary=True))
        for goal in goals[:2]:
            guesses.append(Lemma((Line(goal.whole),)))
            applied = [Line(goal.whole)] if goal.around else []  # the prover does not look for values inside a sum
            guesses += (Lemma((Line(each.whole), *applied)) for each in lemmas.for_any_number(goal, bench))
            for fact in self._facts()[:MOST_FACTS]:
                guesses += nearest.less(goal, fact.statement, bench)
        yield from lemmas.by_induction(self._goal, bench)
        yield from sorted(guesses, key=lambda each: (not each.is_simpler, each.length))

    def _offer(self, guesses: Iterable[Lemma]) -> None:
        """The first that passes stays, unless a later one is proved."""
        for guess in () if self._is_finished else guesses:
            if self._is_offered(guess) and self._bench.is_new(*[line.statement for line in guess.lines]):
                self.lemma = lemmas.confirmed(guess, self._bench, self.sample, self.lemma is not None) or self.lemma
            if self._is_finished:
                return

    def _cite_bare(self, theorems: Sequence[Claim]) -> None:
        """The prover finds values that no match of terms shows."""
        for theorem in islice(theorems, 0 if self._is_finished or self.nearest else MOST_CITED_BARE):
            if self._bench.is_needed_by_a_proof(theorem):
                self.closing, self.lemma = Hint(theorem, (), self._bench.step.span), None
                return


def _fitted(fitters: Sequence[Fitter], hints: Iterable[Hint]) -> Iterator[Instance]:
    for hint in hints:
        found = [each for fitter in fitters if (each := fitter.instance(hint))]
        yield from sorted(found, key=lambda each: -each.score)[:1]


def _rank(found: Examined) -> tuple[bool, int]:
    return found.closes, -len(found.missing) if found.closes else 0
