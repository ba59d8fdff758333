"""Applies the extreme-value rule to a goal that says: some values meet a constraint, and none that do are better."""

from __future__ import annotations

from dataclasses import replace

from verify.kernel import calculus, rules
from verify.kernel.arithmetic import ZERO, combine, summands
from verify.kernel.binders import guarded_range, instance, substitute
from verify.kernel.formulas import both, disjuncts, negate
from verify.kernel.terms import Range, Term
from verify.kernel.theorem import Theorem
from verify.prove.derived import body_at, detach, exhibit, is_existence, restate, split
from verify.prove.goals import Goal, Prove
from verify.prove.parts import all_conjuncts, index_names, is_closed, subterms


def by_extreme_value(goal: Goal, prove: Prove) -> Theorem | None:
    search = goal.search
    unknowns: list[Term] = []
    constraints: list[Term] = []
    rest = goal.statement
    while is_existence(rest):
        unknowns.append(search.fresh(rest.args[0].bound[0].sort))
        *more, rest = all_conjuncts(body_at(rest, unknowns[-1]))
        constraints += more
    rivals = []
    while rest.op == "forall" and len(rivals) < len(unknowns):
        rivals.append(search.fresh(rest.bound[0].sort))
        rest = instance(rest, rivals[-1])
        while rest.op == "implies":
            rest = disjuncts(rest)[-1]
    if not unknowns or rest.op != "ge" or [each.sort for each in rivals] != [each.sort for each in unknowns]:
        return None
    search.tried["the extreme-value rule"] = None
    at_rivals = combine(part for part in summands(rest.args[0]) if not part[0].free.isdisjoint(rivals))
    objective, constraint = substitute(at_rivals, dict(zip(rivals, unknowns, strict=True))), both(*constraints)
    law = rules.extreme_value(
        [(each, _shape(each, [constraint, objective])) for each in unknowns], constraint, objective
    )
    conditions = (
        prove(replace(goal.showing(law.conclusion.args[0]), hints=(), level=2))
        if law.conclusion.op == "implies"
        else law
    )
    return conditions and _same_witnesses(goal, detach(law, conditions), prove)


def _shape(unknown: Term, terms: list[Term]) -> Term:
    """The ranges over which the unknown's entries are taken."""
    if isinstance(unknown.sort, str):
        return ZERO
    ends: dict[int, tuple[Term, Term]] = {}
    for binder in [part for term in terms for part in subterms(term) if part.bound]:
        guarded = guarded_range(binder.bound[0], binder.args[0]) if binder.op == "forall" else None
        for index, low, high in guarded[:1] if guarded else binder.ranges:
            for entry in [part for part in subterms(binder) if part.op == "apply" and part.args[0] is unknown]:
                if index in entry.args and is_closed(low) and is_closed(high):
                    ends.setdefault(entry.args.index(index), (low, high))
    names = index_names(len(ends), frozenset().union(*[term.free for term in terms]))
    return calculus.shape([Range(name, *ends[place]) for name, place in zip(names, sorted(ends), strict=True)])


def _same_witnesses(goal: Goal, existence: Theorem, prove: Prove) -> Theorem | None:
    """The goal from a statement that says the same with its constraints grouped otherwise."""
    if existence.conclusion is goal.statement:
        return existence
    names, facts = [], [existence]
    while is_existence(facts[-1].conclusion):
        denied = negate(facts[-1].conclusion)
        names.append(goal.search.witness_name(denied))
        facts += split(detach(goal.search.witness(denied), facts.pop()))

    def at(statement: Term, names: list[Term]) -> Theorem | None:
        if not names:
            return prove(goal.leaf(statement, tuple(facts)))
        *constraints, rest = all_conjuncts(body := body_at(statement, names[0]))
        proofs = [prove(goal.leaf(both(*constraints), tuple(facts))), at(rest, names[1:])]
        return exhibit(statement, names[0], restate(body, *filter(None, proofs))) if all(proofs) else None

    return at(goal.statement, names)
