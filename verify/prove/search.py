"""What one search shares: its deadline, its calls to z3, and the witnesses that it has named."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property, wraps
from itertools import count
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from verify.kernel import rules
from verify.kernel import theorem as logic
from verify.kernel.arithmetic import ONE, summands
from verify.kernel.binders import instance
from verify.kernel.formulas import FALSE, TRUE, both, implies, negate
from verify.kernel.query import Budget, Encoding, Query, solver_for
from verify.kernel.terms import Rejected, Sort, Term, TooLarge, free_in, variable
from verify.kernel.theorem import Theorem, assume, discharge, propagates, tautology
from verify.processor_time import with_processor_time
from verify.prove import elimination
from verify.prove.derived import by_contradiction, restate
from verify.prove.parts import COMPARISONS, all_conjuncts

if TYPE_CHECKING:
    from verify.prove.context import Context

LINEAR_STEPS = 1_000_000
MOST_REMEMBERED = 20_000
FEW = 16  # statements; more go straight to z3

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Whether a small linear implication holds does not depend on who asks, so the answers serve the whole process.
_implications: dict[Term, Theorem | None] = {}


class OutOfTime(Exception):
    """The attempt, or the present share of it, has passed its deadline."""


def fallible(attempt: Callable[Arguments, Result | None]) -> Callable[Arguments, Result | None]:
    """An attempt that the kernel refuses has found nothing."""

    @wraps(attempt)
    def guarded(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result | None:
        try:
            return attempt(*arguments, **named)
        except (Rejected, TooLarge):
            logging.getLogger(__name__).debug("the kernel refused %s", attempt.__name__, exc_info=True)
            return None

    return guarded


class Search:
    def __init__(self, harder: Callable[[Context, Term], Theorem | None], explain: bool = False) -> None:
        self.harder = harder  # proves a side condition that linear reasoning cannot
        self.explain = explain  # keep only the premises that matter
        self.deadline = 0.0
        self.tried: dict[str, None] = {}
        self.written_vectors: Iterable[Term] = ()  # arrays whose norm or inner product the author took
        self.named_values: Callable[[], Sequence[Term]] = tuple  # that the author wrote in the present scope
        self.cut_short = False  # a limit of time, not of work, has ended something
        self.on_side_condition = False
        self.failed: dict[tuple[object, ...], bool] = {}  # goals that were given up, and `cut_short` at the time
        self._serial = count()
        self._names: dict[tuple[str, Term], Term] = {}
        self._witnesses: dict[Term, tuple[Term, Term]] = {}  # a forall: where it fails if it does, and that hypothesis
        self._undecided: set[tuple[object, ...]] = set()

    @cached_property
    def _own_z3(self) -> Any:
        """z3's nonlinear heuristics depend on all that its context has seen, so each attempt gets a new one."""
        import z3

        return z3.Context()

    @contextmanager
    def attempt(self, seconds: float) -> Iterator[None]:
        self.deadline, self.cut_short = time.monotonic() + seconds, False
        try:
            yield
        finally:
            self.__dict__.pop("_own_z3", None)  # it is large, and would else wait for the garbage collector

    def _z3_for(self, budget: Budget) -> Any:
        return None if budget.encoding == "linear" else self._own_z3

    def left(self) -> float:
        seconds = self.deadline - time.monotonic()
        if seconds <= 0:
            self.cut_short = True
            raise OutOfTime
        return seconds

    @contextmanager
    def share(self, fraction: float) -> Iterator[None]:
        """Runs a block within a part of the time that is left. Running out of that part only ends the block."""
        deadline = self.deadline
        self.deadline = time.monotonic() + fraction * self.left()
        try:
            yield
        except OutOfTime:
            pass
        finally:
            self.deadline = deadline

    def has_given_up(self, goal: tuple[object, ...]) -> bool:
        self.cut_short |= self.failed.get(goal, False)
        return goal in self.failed

    def give_up(self, *goals: tuple[object, ...]) -> None:
        self.failed |= dict.fromkeys(goals, self.cut_short)

    def fresh(self, sort: Sort) -> Term:
        return variable(f"v'{next(self._serial)}", sort)

    def name_for(self, purpose: str, quantified: Term, taken: frozenset[Term] = frozenset()) -> Term:
        """A variable to open a forall with. It is the same each time unless it is taken, which lets caches work."""
        if (purpose, quantified) not in self._names or self._names[purpose, quantified] in taken:
            self._names[purpose, quantified] = self.fresh(quantified.bound[0].sort)
        return self._names[purpose, quantified]

    def budget(self, encoding: Encoding, steps: int, tactic: str = "smt", seed: int = 0) -> Budget:
        # Some of z3's arithmetic is not counted in steps, so steps come with a generous time as well.
        self.left()
        return Budget(encoding, steps, 0.4 + steps / 400_000, tactic, seed)

    def decide(self, goal: Term, premises: Sequence[Theorem], budget: Budget) -> Theorem | None:
        key = (budget.encoding, budget.steps, budget.tactic, budget.seed, goal, *[p.conclusion for p in premises])
        if key in self._undecided:
            return None

        def ask(seconds: float) -> Theorem | None:
            return logic.decide(goal, premises, replace(budget, seconds=seconds), self._z3_for(budget))

        left = self.left()
        proof, cut_short = with_processor_time(budget.seconds, left, ask)
        self.cut_short |= cut_short
        if proof is None and not cut_short:
            self._undecided.add(key)
        if proof and self.explain:
            return self._with_fewer(proof, replace(budget, seconds=min(budget.seconds, left)))
        return proof

    def _with_fewer(self, proof: Theorem, budget: Budget) -> Theorem:
        premises, goal = proof.premises, proof.conclusion
        core = self._clashing([*[each.conclusion for each in premises], negate(goal)], budget)
        needed = [premise for place, premise in enumerate(premises) if core is None or place in core]
        return (len(needed) < len(premises) and logic.decide(goal, needed, budget, self._z3_for(budget))) or proof

    def linear(self, goal: Term, premises: Sequence[Theorem]) -> Theorem | None:
        """The goal by linear arithmetic, with each monomial an unknown of its own."""
        if known := next((each for each in premises if each.conclusion in (goal, FALSE)), None):
            return restate(goal, known)
        denials = [each for each in all_conjuncts(negate(goal)) if each is not TRUE]
        places = elimination.binding([*[each.conclusion for each in premises], *denials])
        premises = [premises[place] for place in places if place < len(premises)]
        statements = [premise.conclusion for premise in premises]
        if not places:
            return None
        if len(places) > FEW:
            return self.decide(goal, premises, self.budget("linear", LINEAR_STEPS))
        if propagates(goal, statements):
            return _by_fewest(goal, premises)
        with suppress(elimination.TooMany):
            proof = _by_elimination(goal, premises, denials)
            if proof or _elimination_is_complete(statements + denials):
                return proof
        return self._by_z3(goal, premises)

    def _by_z3(self, goal: Term, premises: Sequence[Theorem]) -> Theorem | None:
        if self.explain:
            return self.decide(goal, premises, self.budget("linear", LINEAR_STEPS))
        law = implies(both(*[premise.conclusion for premise in premises]), goal)
        if law not in _implications:
            found = self.decide(law, [], self.budget("linear", LINEAR_STEPS))
            if self.cut_short and found is None:
                return None
            if len(_implications) > MOST_REMEMBERED:
                _implications.clear()
            _implications[law] = found
        known = _implications[law]
        return known and tautology(goal, known, *premises)

    def obvious(self, goal: Term, *premises: Theorem) -> Theorem:
        """A goal that is known to follow from a few premises by a little arithmetic."""
        proof = self.linear(goal, premises) or self.decide(goal, premises, self.budget("real", 500_000, "qfnra-nlsat"))
        if proof is None:
            self.left()
            raise Rejected(f"expected to follow: {goal}")
        return proof

    def _solver(self, query: Query, statements: Sequence[Term], budget: Budget) -> Any:
        """A solver outside the kernel, to learn which statements matter."""
        named = [f"(assert (! {query.statement(each)} :named p{place}))" for place, each in enumerate(statements)]
        script = "\n".join(["(set-option :produce-unsat-cores true)", *query.declarations(), *named])
        return solver_for(script, budget, self._z3_for(budget))

    def _clashing(self, statements: Sequence[Term], budget: Budget) -> set[int] | None:
        """The places of some statements that cannot hold together."""
        import z3

        try:
            solver = self._solver(Query(budget.encoding), statements, budget)
            solver.set(unsat_core=True)
            return {int(str(name)[1:]) for name in solver.unsat_core()} if solver.check() == z3.unsat else None
        except z3.Z3Exception:
            return None

    def witness(self, quantified: Term) -> Theorem:
        """If the forall fails, it fails at a value named here. `release` later removes the hypothesis that says so."""
        if quantified not in self._witnesses:
            name = self.fresh(quantified.bound[0].sort)
            self._witnesses[quantified] = name, implies(negate(quantified), negate(instance(quantified, name)))
        return assume(self._witnesses[quantified][1])

    def witness_name(self, quantified: Term) -> Term:
        self.witness(quantified)
        return self._witnesses[quantified][0]

    def release(self, theorem: Theorem, variables: Iterable[Term] | None = None) -> Theorem:
        """Without the hypotheses about witnesses that depend on these variables, or about any witness."""
        leaving, watched = [], set(variables or ())
        for quantified, (name, hypothesis) in self._witnesses.items():
            if variables is None or not watched.isdisjoint(quantified.free):
                watched.add(name)
                leaving.append((quantified, name, hypothesis))
        for quantified, name, hypothesis in reversed(leaving):
            if hypothesis in theorem.hypotheses and name not in theorem.conclusion.free:
                goal, body = theorem.conclusion, instance(quantified, name)
                denial = tautology(negate(hypothesis), discharge(hypothesis, theorem), assume(negate(goal)))
                if name in free_in(denial.hypotheses):
                    continue  # a scope further out still speaks of it
                everywhere = logic.generalise(name, restate(body, denial))
                theorem = restate(goal, discharge(negate(goal), tautology(FALSE, everywhere, denial)))
        return theorem

    def generalise(self, bound: Term, theorem: Theorem) -> Theorem:
        return logic.generalise(bound, self.release(theorem, [bound]))


def _by_fewest(goal: Term, premises: Sequence[Theorem]) -> Theorem:
    needed = list(premises)
    for premise in premises if len(premises) > 1 else ():
        others = [each for each in needed if each is not premise]
        needed = others if propagates(goal, [each.conclusion for each in others]) else needed
    return tautology(goal, *needed)


def _elimination_is_complete(statements: Sequence[Term]) -> bool:
    """Whether z3 could find no clash that elimination has missed."""
    return all(map(elimination.is_plain, statements)) and not _has_divisibility(statements)


def _has_divisibility(comparisons: Sequence[Term]) -> bool:
    """Whether it may matter that some unknowns are integers."""
    parts = [part for each in comparisons for part in summands(each.args[0])]
    return any(monomial.sort == "int" and monomial is not ONE and abs(weight) != 1 for monomial, weight in parts)


def _by_elimination(goal: Term, premises: Sequence[Theorem], denials: Sequence[Term]) -> Theorem | None:
    usable = [each for each in (*premises, *map(assume, denials)) if each.conclusion.op in COMPARISONS]
    weights = elimination.weights([each.conclusion for each in usable])
    if weights is None:
        return None
    return by_contradiction(goal, rules.weighted_sum([(usable[place], weight) for place, weight in weights.items()]))
