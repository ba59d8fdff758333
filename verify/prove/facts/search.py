"""What one search shares: its fuel, its calls to z3, and the witnesses that it has named."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import wraps
from itertools import count
from typing import Any, ParamSpec, TypeVar

from verify.fuel import Fuel, OutOfFuel
from verify.kernel import rules
from verify.kernel import theorem as logic
from verify.kernel.arithmetic import ONE, summands
from verify.kernel.binders import instance
from verify.kernel.formulas import FALSE, TRUE, both, implies, negate
from verify.kernel.query import SolverCall
from verify.kernel.terms import Rejected, Sort, Term, TooLarge, free_in, variable
from verify.kernel.theorem import Theorem, assume, discharge, propagates, tautology
from verify.prove.solvers import elimination, solver
from verify.prove.terms.derived import by_contradiction, by_fewest, restate
from verify.prove.terms.parts import COMPARISONS, all_conjuncts, is_opaque

_LINEAR = SolverCall("linear", 1_000_000)
_LITTLE = SolverCall("real", 500_000, "qfnra-nlsat")
MOST_REMEMBERED = 20_000  # answers; a long run must not fill the memory
FEW = 16  # statements; more go straight to z3

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Whether a small linear implication holds does not depend on who asks, so the answers serve the whole process.
_implications: dict[Term, Theorem | None] = {}


def fallible(attempt: Callable[Arguments, Result | None]) -> Callable[Arguments, Result | None]:
    """An attempt that the kernel refuses has found nothing."""

    @wraps(attempt)
    def guarded(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result | None:
        try:
            return attempt(*arguments, **named)
        except (Rejected, TooLarge):
            return None

    return guarded


class Search:
    def __init__(
        self, written_vectors: dict[Term, None] | None = None, named_values: Callable[[], Sequence[Term]] = tuple
    ) -> None:
        self.written_vectors = {} if written_vectors is None else written_vectors  # under a norm or an inner product
        self.named_values = named_values  # that the author wrote in the present scope
        self.fuel = Fuel(0)
        self.kept: dict[tuple[object, ...], Any] = {}  # what a tactic has worked out, and may need again
        self.laid: set[Term] = set()  # the statements that groundwork has added
        self.tried: dict[str, None] = {}
        self.ran_out_at: str | None = None
        self._method = ""
        self._failed: dict[tuple[object, ...], str | None] = {}  # goals that were given up, and `ran_out_at` then
        self._serial = count()
        self._names: dict[tuple[str, Term], Term] = {}
        self._witnesses: dict[Term, tuple[Term, Term]] = {}  # a forall: where it fails if it does, and that hypothesis
        self._undecided: set[tuple[object, ...]] = set()

    def begin(self, fuel: Fuel) -> None:
        self.fuel, self.tried, self.ran_out_at = fuel, {}, None
        self.trying("the normal form")

    def trying(self, method: str) -> None:
        self.tried[method], self._method = None, method

    def spend(self, steps: int) -> None:
        try:
            self.fuel.spend(steps)
        except OutOfFuel:
            self.ran_out_at = self._method
            raise

    @contextmanager
    def share(self, fraction: float) -> Iterator[None]:
        """Runs a block on a part of the fuel that is left. Running out of that part only ends the block."""
        self.spend(1)
        with self.fuel.portion(share=fraction):
            yield

    def has_given_up(self, goal: tuple[object, ...]) -> bool:
        if method := self._failed.get(goal):
            self.ran_out_at, self.fuel.ran_out = method, True
        return goal in self._failed

    def give_up(self, *goals: tuple[object, ...]) -> None:
        self._failed |= dict.fromkeys(goals, self.ran_out_at)

    def take_up(self, goal: tuple[object, ...]) -> None:
        self._failed.pop(goal, None)

    def fresh(self, sort: Sort) -> Term:
        return variable(f"v'{next(self._serial)}", sort)

    def name_for(self, purpose: str, quantified: Term, taken: frozenset[Term] = frozenset()) -> Term:
        """A variable to open a forall with. It is the same each time unless it is taken, which lets caches work."""
        if (purpose, quantified) not in self._names or self._names[purpose, quantified] in taken:
            self._names[purpose, quantified] = self.fresh(quantified.bound[0].sort)
        return self._names[purpose, quantified]

    def decide(self, goal: Term, premises: Sequence[Theorem], budget: SolverCall) -> Theorem | None:
        self.spend(len(premises))
        key = (budget, goal, *[premise.conclusion for premise in premises])
        if key in self._undecided:
            return None
        affordable = solver.within(budget, self.fuel)
        if (proof := solver.decide(goal, premises, affordable, self.fuel)) is None:
            if affordable != budget:
                self.spend(1)  # if z3 used all that it had, this ends the search
            self._undecided.add(key)
        return proof

    def linear(self, goal: Term, premises: Sequence[Theorem]) -> Theorem | None:
        """The goal by linear arithmetic, with each monomial an unknown of its own."""
        self.spend(10 + 2 * len(premises))
        if known := next((each for each in premises if each.conclusion in (goal, FALSE)), None):
            return restate(goal, known)
        denials = [each for each in all_conjuncts(negate(goal)) if each is not TRUE]
        places = elimination.binding(*[each.conclusion for each in premises], *denials)
        premises = [premises[place] for place in places if place < len(premises)]
        statements = [premise.conclusion for premise in premises]
        if not places:
            return None
        if len(places) > FEW:
            return self.decide(goal, premises, _LINEAR)
        self.spend(10 * len(places))
        if propagates(goal, statements):
            return by_fewest(goal, premises)
        with suppress(elimination.TooMany):
            proof = _by_elimination(goal, premises, denials)
            if proof or _elimination_is_complete(statements + denials):
                return proof
        return self._by_z3(goal, premises)

    def _by_z3(self, goal: Term, premises: Sequence[Theorem]) -> Theorem | None:
        law = implies(both(*[premise.conclusion for premise in premises]), goal)
        self.spend(solver.price(law, []))
        if law not in _implications:
            free = Fuel(0)  # the price is the same whether or not the answer is known
            found = solver.decide(law, [], _LINEAR, free)
            if free.was_stopped:
                self.fuel.was_stopped = True
                return None
            if len(_implications) > MOST_REMEMBERED:
                _implications.clear()
            _implications[law] = found
        known = _implications[law]
        return known and tautology(goal, known, *premises)

    def obvious(self, goal: Term, *premises: Theorem) -> Theorem:
        """A goal that is known to follow from a few premises by a little arithmetic."""
        proof = self.linear(goal, premises) or self.decide(goal, premises, _LITTLE)
        if proof is None:
            raise Rejected(f"expected to follow: {goal}")
        return proof

    def witness(self, quantified: Term) -> Theorem:
        """If the forall fails, it fails at a value named here. `release` later removes the hypothesis that says so."""
        if quantified not in self._witnesses:
            name = self.fresh(quantified.bound[0].sort)
            self._witnesses[quantified] = name, implies(negate(quantified), negate(instance(quantified, name)))
        return assume(self._witnesses[quantified][1])

    def witness_name(self, quantified: Term) -> Term:
        self.witness(quantified)
        return self._witnesses[quantified][0]

    def name_of_witness(self, quantified: Term) -> Term:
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


def _elimination_is_complete(statements: Sequence[Term]) -> bool:
    """Whether z3 could find no clash that elimination has missed."""
    return all(map(elimination.is_plain, statements)) and not _has_divisibility(statements)


def _has_divisibility(comparisons: Sequence[Term]) -> bool:
    """Whether it may matter that some unknowns are integers."""
    parts = [part for each in comparisons for part in summands(each.args[0])]
    return any(
        monomial.sort == "int" and monomial is not ONE and (abs(weight) != 1 or is_opaque(monomial))
        for monomial, weight in parts
    )


def _by_elimination(goal: Term, premises: Sequence[Theorem], denials: Sequence[Term]) -> Theorem | None:
    usable = [each for each in (*premises, *map(assume, denials)) if each.conclusion.op in COMPARISONS]
    weights = elimination.weights([each.conclusion for each in usable])
    if weights is None:
        return None
    return by_contradiction(goal, rules.weighted_sum([(usable[place], weight) for place, weight in weights.items()]))
