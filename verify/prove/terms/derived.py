"""Everyday rules of reasoning, each made of a few of the kernel's."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache

from verify.kernel.binders import instance
from verify.kernel.formulas import FALSE, TRUE, both, conjuncts, equal, implies, negate
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, assume, discharge, generalise, instantiate, propagates, tautology

TRUTH = tautology(TRUE)

Step = tuple[Term, Theorem]  # a term, and that the one before it equals it


def restate(goal: Term, *premises: Theorem) -> Theorem:
    """The goal, which follows from the premises by propagation."""
    if goal is TRUE:
        return TRUTH
    return premises[0] if premises and premises[0].conclusion is goal else tautology(goal, *premises)


def by_fewest(goal: Term, premises: Sequence[Theorem]) -> Theorem:
    """The same, without the premises that can be left out."""
    needed = list(premises)
    for premise in premises if len(premises) > 1 else ():
        others = [each for each in needed if each is not premise]
        needed = others if propagates(goal, [each.conclusion for each in others]) else needed
    return tautology(goal, *needed)


def conjoin(theorems: Iterable[Theorem]) -> Theorem:
    parts = list(theorems)
    return restate(both(*[each.conclusion for each in parts]), *parts)


def equivalent(old: Term, new: Term, *premises: Theorem) -> Theorem:
    """That two statements are equal, where each gives the other by propagation."""
    return restate(equal(old, new), restate(implies(old, new), *premises), restate(implies(new, old), *premises))


def split(theorem: Theorem) -> list[Theorem]:
    parts = conjuncts(theorem.conclusion)
    if len(parts) == 1:
        return [theorem]
    return [piece for part in parts for piece in split(tautology(part, theorem))]


def distinct(theorems: Iterable[Theorem]) -> list[Theorem]:
    """One theorem for each conclusion: the last, in the place of the first."""
    return list({each.conclusion: each for each in theorems}.values())


@lru_cache(maxsize=1 << 12)
def assumed(statement: Term) -> list[Theorem]:
    """Its parts. Every step of a proof asks for those of the same facts."""
    return split(assume(statement))


def parts_of(facts: Iterable[Theorem]) -> tuple[Theorem, ...]:
    return tuple(distinct(part for fact in facts for part in split(fact)))


def cut(lemma: Theorem, theorem: Theorem) -> Theorem:
    """The theorem, with the lemma's conclusion no longer a hypothesis."""
    if lemma.conclusion not in theorem.hypotheses or lemma.conclusion in lemma.hypotheses:
        return theorem
    return restate(theorem.conclusion, discharge(lemma.conclusion, theorem), lemma)


def supposing(hypothesis: Term, theorem: Theorem) -> Theorem:
    """Discharges a hypothesis that the proof may have assumed in parts."""
    for part in assumed(hypothesis):
        theorem = cut(part, theorem)
    return discharge(hypothesis, theorem)


def by_contradiction(goal: Term, falsity: Theorem) -> Theorem:
    return restate(goal, supposing(negate(goal), falsity))


def detach(implication: Theorem, *antecedents: Theorem) -> Theorem:
    """The right side of a law whose left side the antecedents give. The law may already be without its left side."""
    law = implication.conclusion
    return tautology(law.args[1], implication, *antecedents) if law.op == "implies" else implication


def exhibit(existence: Term, witness: Term, evidence: Theorem) -> Theorem:
    """A statement `not forall`, from a value at which the body fails."""
    return by_contradiction(existence, tautology(FALSE, instantiate(assume(negate(existence)), witness), evidence))


def body_at(existence: Term, witness: Term) -> Term:
    """What a statement `not forall` says of a witness."""
    return negate(instance(negate(existence), witness))


def is_existence(statement: Term) -> bool:
    return statement.op == "not" and statement.args[0].op == "forall"


def for_all(variables: Sequence[Term], theorem: Theorem) -> Theorem:
    for each in reversed(variables):
        theorem = generalise(each, theorem)
    return theorem
