"""The search for the answer to one question."""

from __future__ import annotations

import hashlib
from functools import cache, cached_property, lru_cache

from verify import catalogue
from verify.fuel import Fuel
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, assume
from verify.language.lowering.terms import Lowering
from verify.language.tree.chance import is_random
from verify.prove.facts.forms import universals
from verify.prove.facts.search import Search
from verify.prove.goals.consequences import with_consequences
from verify.prove.goals.goal import Goal
from verify.prove.goals.proving import at_growing_levels, prove
from verify.prove.lemmas import tagged
from verify.prove.steps.hints import given_values, hinted, written_values
from verify.prove.steps.lets import with_lets_named
from verify.prove.steps.questions import Question
from verify.prove.steps.structure import entry_by_entry
from verify.prove.terms.derived import assumed, for_all, parts_of
from verify.prove.terms.parts import about_integers, is_elementary


@cache
def _load_tactics() -> None:
    """Only once there is a search: a replay needs none."""
    catalogue.load_tactics()
    tagged.join_the_search()


class Answering:
    """It shares nothing with the search for another question, so it goes the same way whatever came before."""

    def __init__(self, question: Question, lowering: Lowering) -> None:
        self.question, self._lowering = question, lowering

    @cached_property
    def search(self) -> Search:
        _load_tactics()
        return Search(dict(self.question.vectors), lambda: self._named_values)

    def forget_the_search(self) -> None:
        self.__dict__.pop("search", None)

    @cached_property
    def _named_values(self) -> list[Term]:
        outer, self._lowering.written_vectors = self._lowering.written_vectors, {}
        values = [self._lowering.value(each, {}) for each in written_values(self.question.scope) if not is_random(each)]
        self._lowering.written_vectors = outer
        return values

    @cached_property
    def digest(self) -> str:
        """Of all that the search can see."""
        question, self._lowering.written_vectors = self.question, {}
        hints = [[said, *given_values(self._lowering, hint).values()] for hint, said in question.hints]
        parts = [[question.goal], question.premises, question.facts, question.defined, question.vectors, *hints]
        keys = [[term.key for term in part] for part in (*parts, self._named_values)]
        return hashlib.sha256(repr(keys).encode()).hexdigest()[:24]

    def step(self, fuel: Fuel, full: bool) -> Theorem | None:
        question, search = self.question, self.search
        search.begin(fuel)
        self._lowering.written_vectors = search.written_vectors
        pointed = [
            each
            for hint, said in question.hints
            for each in hinted(search, self._lowering, hint, assume(said), question.scope)
        ]
        defined = [part for statement in question.defined for part in _beyond_ranges(statement)]
        background = parts_of([*defined, *[part for fact in question.facts for part in assumed(fact)]])
        goal = Goal(search, question.goal, parts_of(map(assume, question.premises)), background, parts_of(pointed))
        theorem = with_lets_named(goal, question, self._lowering, full)
        theorem = theorem or at_growing_levels(with_consequences(goal, prove), full)
        return theorem and search.release(theorem)

    def glue(self, fuel: Fuel) -> Theorem | None:
        """For a goal that is another form of its facts."""
        search, goal, facts = self.search, self.question.goal, list(map(assume, self.question.facts))
        search.begin(fuel)
        theorem = entry_by_entry(search, goal, facts)
        for level in (1, 2):
            theorem = theorem or prove(Goal(search, goal, parts_of(facts), level=level))
        return theorem and search.release(theorem)


@lru_cache(maxsize=1 << 10)
def _beyond_ranges(defined: Term) -> list[Theorem]:
    """The parts that say more than that an index is in range, and that a search can use."""
    facts = universals(Search(), assume(defined))
    return [
        for_all(fact.variables, fact.theorem)
        for fact in facts
        if (not about_integers(fact.body) or fact.body.op == "not") and is_elementary(fact.body)
    ]
