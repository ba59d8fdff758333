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
    depth: int = 0  # how many strategies it lies within

    def showing(self, statement: Term) -> Goal:
        return replace(self, statement=statement)

    def assuming(self, *statements: Term) -> Goal:
        return self.knowing(*map(assume, statements))

    def knowing(self, *facts: Theorem) -> Goal:
        return replace(self, facts=(*self.facts, *facts))

    def part(self, statement: Term, level: int | None = None) -> Goal:
        """A goal that a strategy sets."""
        return replace(
            self, statement=statement, level=max(1, self.level - 1) if level is None else level, depth=self.depth + 1
        )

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
