"""The places at which a theory's tactics join the search. Each table is a decorator, and its comment the signature."""

from __future__ import annotations

from bisect import bisect, insort
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

Tactic = TypeVar("Tactic", bound=Callable[..., Any])


class ByOperation(dict[str, list[Callable[..., Any]]]):
    """Tactics that take a context and a term with one of the kernel's operations at its top."""

    def __call__(self, *ops: str) -> Callable[[Tactic], Tactic]:
        def register(tactic: Tactic) -> Tactic:
            for op in ops:
                self.setdefault(op, []).append(tactic)
            return tactic

        return register

    def first(self, context: Any, term: Any, *more: Any, op: str = "") -> Any:
        for tactic in self.get(op or term.op, ()):
            if found := tactic(context, term, *more):
                return found
        return None


class ByTurn(list[Callable[..., Any]]):
    """Tactics that are tried in the order of their numbers, the cheap and likely ones first."""

    def __init__(self) -> None:
        self._turns: list[int] = []

    def __call__(self, turn: int) -> Callable[[Tactic], Tactic]:
        def register(tactic: Tactic) -> Tactic:
            self.insert(bisect(self._turns, turn), tactic)
            insort(self._turns, turn)
            return tactic

        return register

    def first(self, *arguments: Any) -> Any:
        return next(filter(None, (tactic(*arguments) for tactic in self)), None)

    def all(self, *arguments: Any) -> Iterator[Any]:
        return (found for tactic in self for found in tactic(*arguments))


signs = ByOperation()  # (context, atom) -> Sign | None
lemmas = ByOperation()  # (context, atom) -> theorems about the atom
rewrites = ByOperation()  # (context, atom) -> Step | None
divisors = ByOperation()  # (context, atom, the powers in its monomial) -> (a divisor, its value, that they are equal)

styles = ByTurn()  # (context, level, the styles so far) -> a `Context.style` for each try at the facts
preparations = ByTurn()  # (the facts as given, their context to be) -> equations that swap two indices
polynomial_forms = ByTurn()  # (context, comparison) -> Step | None, towards a comparison of polynomials
rounds = ByTurn()  # (Round) -> pairs of a theorem and whether it joins the focus
stages = ByTurn()  # (Saturation) -> a proof of `false`, or None once it has learnt what it can
last_resorts = ByTurn()  # (context, statements) -> theorems that help some goals and slow down the rest

instances = ByTurn()  # (context, a number, an unknown) -> values at which to use that the number is never negative
vectors = ByTurn()  # (context, an index, how much guesswork is allowed) -> the entries there of vectors to guess
strategies = ByTurn()  # (goal, prove) -> Theorem | None
groundwork = ByTurn()  # (goal, prove) -> theorems about its terms, which join its facts before any search
reductions = ByTurn()  # (goal) -> strategies that come first, since a search can do little with such a statement
shortcuts = ByTurn()  # (goal) -> strategies that suit it so well that they wait for no more than a glance at the facts
for_existence = ByTurn()  # as `strategies`, for a goal that something exists
witnesses = ByTurn()  # (context, what is asked of an unknown, the unknown) -> likely values
invariants = ByTurn()  # (context, statement, a size, its least value) -> (a stronger statement, whether it is likely)
splits = ByTurn()  # (context, the parts of the focus) -> conditions on which to split into cases
