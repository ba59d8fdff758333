"""For a goal with integrals: works out those that have values, and then brings in lemmas about the others."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from verify.kernel.formulas import FALSE
from verify.kernel.integrals import CONVERGENCES, INTEGRALS
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.goals.goal import Goal, Prove, Strategy
from verify.prove.terms.derived import parts_of, restate
from verify.prove.terms.parts import COMPARISONS, deep_atoms_in, literals, subterms
from verify.theories.integrals import relating
from verify.theories.integrals.converging import converges
from verify.theories.integrals.evaluating import known_wholes, simpler_convergences, worked_out
from verify.theories.integrals.working import SHARE, Work, has_integrals


def _holds_an_integral(statement: Term) -> bool:
    return has_integrals(statement) and any(
        part.op in INTEGRALS for leaf in literals(statement) if leaf.op not in CONVERGENCES for part in subterms(leaf)
    )


@extensions.reductions(8)
def _for_convergence(goal: Goal) -> Iterator[Strategy]:
    if goal.statement.op in CONVERGENCES:
        yield _by_convergence


def _by_convergence(goal: Goal, prove: Prove) -> Theorem | None:
    goal.search.trying("the rules of convergence")
    work = Work.on(replace(goal, facts=(*goal.facts, *simpler_convergences(Work.on(goal, prove)))), prove)
    return converges(work, *work.opened(goal.statement))


@extensions.reductions(9)
def _for_integrals(goal: Goal) -> Iterator[Strategy]:
    said = [goal.statement, *[each.conclusion for each in goal.known]]
    is_new = not goal.search.kept.get(("integrals", goal.statement))
    if is_new and goal.statement.op not in CONVERGENCES and any(map(_holds_an_integral, said)):
        yield _with_integrals


def _with_integrals(goal: Goal, prove: Prove) -> Theorem | None:
    goal.search.trying("the rules of integration")
    work, kept = Work.on(goal, prove), goal.search.kept

    def rewritten(facts: tuple[Theorem, ...]) -> tuple[Theorem, ...]:
        steps = [
            (fact, worked_out(work, fact.conclusion) if _holds_an_integral(fact.conclusion) else None) for fact in facts
        ]
        return parts_of(restate(step[0], fact, step[1]) if step else fact for fact, step in steps)

    statement, *same = worked_out(work, goal.statement) or (goal.statement,)
    new = replace(goal.showing(statement), facts=rewritten(goal.facts), background=rewritten(goal.background))
    new = replace(new, hints=rewritten(goal.hints))
    if not has_integrals(statement) and not same and new.known == goal.known and statement is not FALSE:
        return None
    new = replace(new, facts=(*new.facts, *simpler_convergences(work)))
    keys = [("integrals", each) for each in (goal.statement, statement)]
    kept.update(dict.fromkeys(keys, True))
    try:
        proof = _by_lemmas(new, prove) if has_integrals(statement) else prove(new)
    finally:
        kept.update(dict.fromkeys(keys, False))
    return proof and restate(goal.statement, proof, *same)


def _by_lemmas(goal: Goal, prove: Prove) -> Theorem | None:
    """The cheap and sure ones first, each kind with those before it."""
    work, statement = Work.on(goal, prove), goal.statement
    said = [statement, *[each.conclusion for each in goal.known]]
    atoms = [atom for atom in deep_atoms_in(said) if atom.op in INTEGRALS]

    def kinds() -> Iterator[Iterable[Theorem]]:
        yield known_wholes(work)
        yield relating.from_one_end(work, atoms)
        yield relating.cauchy_schwarz(work, atoms)
        yield relating.of_sizes(work, statement)
        yield from relating.compared(work, statement) if statement.op in COMPARISONS else ()
        yield relating.swapped(work, atoms)
        yield relating.plain_signs(work, atoms)

    if proof := goal.search.linear(statement, goal.known):
        return proof
    for kind in kinds():
        if lemmas := parts_of(kind):
            goal = replace(goal, facts=(*goal.facts, *lemmas))
            with goal.search.share(SHARE):
                if proof := goal.search.linear(statement, goal.known) or prove(goal.leaf(statement)):
                    return proof
    return None
