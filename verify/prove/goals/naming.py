"""Proves a goal with variables in the place of some of its terms, whose insides would only distract."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, assume, specialise
from verify.prove.facts.search import fallible
from verify.prove.goals.goal import Goal, Prove
from verify.prove.terms.derived import parts_of, restate, supposing


@fallible
def with_names(
    goal: Goal, values: Mapping[Term, Term], statement: Term, facts: Mapping[Theorem, Term], prove: Prove
) -> Theorem | None:
    """The statement and the facts become the goal's own once each variable has its value."""
    changed = {fact: said for fact, said in facts.items() if said is not fact.conclusion}
    known = parts_of(assume(changed[fact]) if fact in changed else fact for fact in facts)
    proof = prove(replace(goal, statement=statement, facts=known, background=(), hints=()))
    if proof is None or not values:
        return proof
    for said in changed.values():
        proof = supposing(said, proof)
    return restate(goal.statement, specialise(goal.search.release(proof, values), values), *changed)
