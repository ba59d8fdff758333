"""Between what holds surely and what holds at one outcome."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache
from inspect import signature
from itertools import count

from verify.kernel import expectations
from verify.kernel.binders import apply, forall, function, instance
from verify.kernel.expectations import opened_at
from verify.kernel.formulas import both, conjuncts, implies
from verify.kernel.outcomes import surely
from verify.kernel.terms import Term, free_in, fresh, order, variable
from verify.kernel.theorem import Theorem, assume, discharge, generalise, instantiate, specialise
from verify.prove.facts.search import Search
from verify.prove.goals.goal import Goal
from verify.prove.terms.derived import cut, parts_of, restate
from verify.prove.terms.parts import subterms

INNER = variable("outcome'", "real")  # at which the body of a mean is looked at
MEANS = ("expect", "expect_given")
_OF_CHANCE = (*MEANS, "surely", "expect_converges", "independent", "alike")


@lru_cache(maxsize=1 << 14)
def is_about_chance(term: Term) -> bool:
    return term.height > 0 and any(part.op in _OF_CHANCE for part in subterms(term))


def parts_of_mean(atom: Term) -> tuple[Term, tuple[Term, ...], Term]:
    """Its body and its condition at INNER, and the outcome that it is taken at."""
    body, *condition = opened_at(INNER, atom)
    return (body, condition[0].args, condition[1]) if condition else (body, (), INNER)


@lru_cache(maxsize=1 << 12)
def at_one(outcome: Term, statement: Term) -> Term | None:
    """What must hold surely for this to hold, if it is that kind of statement."""
    if statement.op == "surely":
        return opened_at(outcome, statement)[0]
    if statement.op == "implies":
        return (rest := at_one(outcome, statement.args[1])) and implies(statement.args[0], rest)
    if statement.op == "forall" and statement.bound[0].sort == "int":
        [index] = fresh(["int"], statement.free)
        return (rest := at_one(outcome, instance(statement, index))) and forall(index, rest)
    parts = [at_one(outcome, part) for part in statement.args] if statement.op == "and" else []
    return both(*[new or old for new, old in zip(parts, statement.args, strict=True)]) if any(parts) else None


def holding(search: Search, outcome: Term, said: Term, *reasons: Theorem) -> Theorem:
    """`said` at the outcome, where the reasons give that it holds surely.

    That rests on a new hypothesis, which `made_sure` removes. It has no free index, so sums can be closed.
    """
    law = restate(surely(outcome, said), *reasons)
    if outcome not in said.free:
        return law
    conditions = sorted(law.hypotheses, key=order)
    hypothesis = implies(both(*conditions), said)
    proved = law
    for condition in conditions:
        proved = discharge(condition, proved)
    proved = restate(surely(outcome, hypothesis), proved)
    indices = sorted((each for each in hypothesis.free if each.sort == "int" and "'" in each.name), key=order)
    for index in indices:
        hypothesis, proved = forall(index, hypothesis), generalise(index, proved)
    search.kept["surely", hypothesis] = proved
    there = assume(hypothesis)
    for index in reversed(indices):
        there = instantiate(there, index)
    return restate(said, there, *map(assume, conditions))


def made_sure(search: Search, outcome: Term, theorem: Theorem) -> Theorem:
    """That it holds surely. Its hypotheses about the outcome come from `holding`."""
    theorem = search.release(theorem, [outcome])
    about_it = sorted((each for each in theorem.hypotheses if outcome in each.free), key=order)
    reasons = [search.kept.get(("surely", each)) or assume(surely(outcome, each)) for each in about_it]
    return restate(surely(outcome, theorem.conclusion), expectations.almost_surely(outcome, theorem), *reasons)


def sure_facts(search: Search, outcome: Term, facts: Iterable[Theorem]) -> Iterator[Theorem]:
    """Those that say that something holds surely, at the outcome."""
    for fact in facts:
        is_general = is_about_chance(fact.conclusion) and outcome not in fact.conclusion.free
        if is_general and (said := at_one(outcome, fact.conclusion)):
            yield cut(fact, holding(search, outcome, said, assume(fact.conclusion)))


def new_outcome(goal: Goal) -> Term:
    taken = free_in([goal.statement, *[each.conclusion for each in goal.known]])
    return next(name for serial in count() if (name := variable(f"outcome'{serial}", "real")) not in taken)


def is_an_outcome(term: Term) -> bool:
    return term.name.startswith("outcome'")


def at_the_outcome(goal: Goal, outcome: Term, statement: Term) -> Goal:
    """With what holds surely among its facts."""
    facts, background, hints = [
        parts_of([*group, *sure_facts(goal.search, outcome, group)])
        for group in (goal.facts, goal.background, goal.hints)
    ]
    return replace(goal, statement=statement, facts=facts, background=background, hints=hints)


def always(theorem: Theorem) -> Theorem:
    """For a law: that a theorem about INNER holds surely, if its hypotheses do."""
    return made_sure(Search(), INNER, theorem)


def random_law(proof: Callable[..., Theorem]) -> Callable[..., Theorem]:
    """A law about any terms at INNER, which is proved once. A parameter called `c` is not random."""
    names = list(signature(proof).parameters)
    heads = [variable(f"law'{name}", "real" if name == "c" else (("real",), "real")) for name in names]

    @cache
    def general() -> Theorem:
        theorem = proof(*[head if head.sort == "real" else apply(head, [INNER]) for head in heads])
        conclusion, conditions = theorem.conclusion, sorted(theorem.hypotheses, key=order)
        for condition in conditions:
            theorem = discharge(condition, theorem)
        return restate(implies(both(*[part for each in conditions for part in conjuncts(each)]), conclusion), theorem)

    @lru_cache(maxsize=1 << 10)
    def at(*terms: Term) -> Theorem:
        pairs = zip(heads, terms, strict=True)
        return specialise(general(), {h: term if h.sort == "real" else function([INNER], term) for h, term in pairs})

    return at
