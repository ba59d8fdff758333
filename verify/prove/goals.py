"""A statement to prove, with the facts at hand and how hard to try."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from verify.kernel.formulas import FALSE, negate
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, assume
from verify.prove.context import Context
from verify.prove.search import Search


@dataclass(frozen=True)
class Goal:
    search: Search
    statement: Term
    facts: tuple[Theorem, ...]
    hints: tuple[Theorem, ...] = ()  # facts that the author has pointed at
    level: int = 1
    room: int = 2  # for strategies within strategies
    splits: int = 0  # how many case splits it lies within
    instantiates: bool = True  # whether facts about all vectors or numbers still need values

    def showing(self, statement: Term) -> Goal:
        return replace(self, statement=statement)

    def at_level(self, level: int) -> Goal:
        return replace(self, level=level)

    def assuming(self, *statements: Term) -> Goal:
        return self.knowing(*map(assume, statements))

    def knowing(self, *facts: Theorem) -> Goal:
        return replace(self, facts=(*self.facts, *facts))

    def part(self, statement: Term, facts: tuple[Theorem, ...] | None = None) -> Goal:
        """A goal that a strategy sets, with these facts in place of all the present ones if they are given."""
        goal = replace(self, statement=statement, room=self.room - 1)
        return goal if facts is None else replace(goal, facts=facts, hints=())

    def leaf(self, statement: Term, facts: tuple[Theorem, ...] | None = None) -> Goal:
        """The same, for a goal that gets no further strategy."""
        return replace(self.part(statement, facts), room=0, level=min(self.level, 2))

    def context(self) -> Context:
        context = Context(self.search)
        for fact in self.facts:
            context.add(fact, focused=self.statement is FALSE and not self.hints and fact is self.facts[-1])
        for hint in self.hints:
            context.add(hint, focused=self.statement is FALSE)
        return context

    def denied(self) -> Context:
        context = self.context()
        context.add(assume(negate(self.statement)), focused=True)
        return context


Prove = Callable[[Goal], Theorem | None]
