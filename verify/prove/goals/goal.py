"""A statement to prove, with the facts at hand and how hard to try."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from verify.documents.records import record
from verify.kernel.formulas import FALSE, negate
from verify.kernel.terms import Term, free_in
from verify.kernel.theorem import Theorem, assume
from verify.prove.facts.context import Context
from verify.prove.facts.search import Search
from verify.prove.terms.derived import parts_of
from verify.prove.terms.parts import atoms, is_call, is_closed, is_elementary, subterms

FEW_FACTS = 16  # the latest of a long proof, which are the likeliest to matter
FEW_SPARED = 4  # facts: to leave out no more than these is not worth a try of its own


@record(eq=False)
class Goal:
    search: Search
    statement: Term
    facts: tuple[Theorem, ...]  # the binders' premises, and what was assumed on the way to this goal
    background: tuple[Theorem, ...] = ()  # the other facts in scope, most of which do not matter
    hints: tuple[Theorem, ...] = ()
    level: int = 1  # the key in `saturation.LEVELS` of how much work to do
    strategies_left: int = 2  # for strategies within strategies
    splits: int = 0  # how many case splits it lies within
    opens: bool = True  # whether facts that quantify over more than indices are looked into; hints always are
    is_grounded: bool = False  # whether its facts say all that groundwork could add
    instantiates: bool = True  # whether facts about all vectors or numbers still need values

    @property
    def known(self) -> tuple[Theorem, ...]:
        return *self.facts, *self.background, *self.hints

    def showing(self, statement: Term) -> Goal:
        return replace(self, statement=statement)

    def assuming(self, *statements: Term) -> Goal:
        return replace(self, facts=(*self.facts, *parts_of(map(assume, statements))))

    def part(self, statement: Term, facts: Iterable[Theorem] | None = None) -> Goal:
        """A goal that a strategy sets, with these facts in place of all the present ones if they are given."""
        goal = replace(self, statement=statement, strategies_left=self.strategies_left - 1)
        return goal if facts is None else replace(goal, facts=parts_of(facts), background=(), hints=())

    def leaf(self, statement: Term, facts: Iterable[Theorem] | None = None) -> Goal:
        """The same, for a goal that gets no further strategy."""
        return replace(self.part(statement, facts), strategies_left=0, level=min(self.level, 2))

    def narrowings(self) -> Iterator[Goal]:
        """The goal with some of its facts, ever more. With fewer, a search is faster and finds more."""
        facts, background = _elementary(self.facts), _elementary(self.background)
        described = {part for each in (*facts, *background, *self.hints) for part in subterms(each.conclusion)}
        if any(is_call(part) and is_closed(part) and part not in described for part in atoms(self.statement)):
            return  # only a quantified fact can say anything of that function or set
        mentioned = free_in([self.statement, *[hint.conclusion for hint in _elementary(self.hints)]])
        near = tuple(
            each for each in background if all(v in mentioned or v.sort == "int" for v in each.conclusion.free)
        )
        if self.statement is not FALSE and len(background) - len(near) > (0 if self.hints else FEW_SPARED):
            yield replace(self, facts=facts, background=near[-FEW_FACTS:])
        if len(facts) + len(background) < len(self.facts) + len(self.background):
            yield replace(self, opens=False)

    def context(self) -> Context:
        context = Context(self.search)
        for fact in (*self.background, *self.facts):
            context.add(fact, sealed=not self.opens and not is_elementary(fact.conclusion))
        for hint in self.hints:
            context.add(hint, focused=self.statement is FALSE)
        return context

    def denied(self) -> Context:
        context = self.context()
        context.add(assume(negate(self.statement)), focused=True)
        return context


Prove = Callable[[Goal], Theorem | None]
Strategy = Callable[[Goal, Prove], Theorem | None]


def _elementary(facts: Iterable[Theorem]) -> tuple[Theorem, ...]:
    return tuple(fact for fact in facts if is_elementary(fact.conclusion))
