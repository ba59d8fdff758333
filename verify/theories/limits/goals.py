"""Where limits join the search: goals that one exists or that something holds near an end, and the values of limits."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from verify.kernel import limits, rules
from verify.kernel.arithmetic import scale
from verify.kernel.binders import instance, substitute
from verify.kernel.formulas import TRUE, conjuncts, equal, greater, negate, within
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, assume
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.matching import index_instances, solve
from verify.prove.facts.signs import show_all, shows
from verify.prove.goals.goal import Goal, Prove, Strategy
from verify.prove.rewriting.steps import in_parts, joined, replaced
from verify.prove.terms.derived import TRUTH, Step, is_existence, parts_of, restate, supposing
from verify.prove.terms.parts import is_closed, subterms, unique, variables_of
from verify.theories.limits import finding, ordering  # noqa: F401  (the first joins the finder's tables)
from verify.theories.limits.diverging import denied_limit, that_it_diverges
from verify.theories.limits.finder import Finder
from verify.theories.limits.margins import from_some_index_on
from verify.theories.limits.nearby import OPEN_SIGNS, SIDE_WORK, STATEMENTS, speaks_of, target_of
from verify.theories.limits.values import finder_for, is_neared, limits_in, value_of_limit

MOST_SPLITS = 2


@extensions.reductions(2)
def _about_a_limit(goal: Goal) -> Iterator[Strategy]:
    statement = goal.statement
    if statement.op == "tends":
        yield from (_that_it_tends, _by_a_sign)
    elif denied_limit(statement):
        yield that_it_diverges
    elif statement.op == "eventually":
        yield from (_that_it_holds, _by_a_sign)
    elif statement.op == "not" and statement.args[0].op == "eventually":
        yield _that_the_end_is_neared
    elif not goal.is_grounded and speaks_of(statement, ("lim",)):
        yield from [_entry_by_entry] if statement.op == "forall" else [_with_values, _by_a_sign]
    if is_existence(statement) and any(speaks_of(each.conclusion, STATEMENTS) for each in goal.known):
        yield from_some_index_on


def _that_it_tends(goal: Goal, prove: Prove) -> Theorem | None:
    at, body = finder_for(goal, prove, goal.statement)
    target, found = target_of(goal.statement), at.limit(body)
    if found is None or found.target.way is not target.way:
        return None
    if target.value is limits.limit(at.along, body):
        return restate(goal.statement, limits.limit_value(at.along, body, found.value), found.theorem)
    same = prove(goal.part(equal(found.value, target.value)))
    return same and restate(goal.statement, at.like(body, found, by=[same], target=target).theorem)


def _that_it_holds(goal: Goal, prove: Prove) -> Theorem | None:
    plain, said = finder_for(goal, prove, goal.statement)
    passes, rest = said.args if said.op == "implies" else (TRUE, said)
    at = Finder(goal, prove, plain.along._replace(filter=passes))
    proof = at.holds(rest)
    return proof and restate(goal.statement, at.eventually(proof))


def _that_the_end_is_neared(goal: Goal, prove: Prove) -> Theorem | None:
    at, fails = finder_for(goal, prove, goal.statement.args[0])
    return is_neared(goal, prove, at.along._replace(filter=negate(fails)))


def _by_a_sign(goal: Goal, prove: Prove) -> Theorem | None:
    """Three cases, where a limit has turned on a sign that the facts leave open."""
    numbers = [each for each in goal.search.kept.pop(OPEN_SIGNS, ()) if each.free <= goal.statement.free]
    if not numbers or goal.splits >= MOST_SPLITS:
        return None
    number, goal = min(numbers, key=lambda each: len(subterms(each))), replace(goal, splits=goal.splits + 1)
    name = next((each for each in variables_of(number) if solve(number, each)), None)
    cases = []
    for case in (greater(number), greater(scale(number, -1)), equal(number)):
        statement, same = goal.statement, TRUTH
        if name and case.op == "eq" and (value := solve(number, name)):
            is_so = goal.search.linear(equal(name, value), [assume(case)])
            statement, same = (is_so and replaced(statement, {name: (value, is_so)})) or (statement, same)
        proof = shows(goal.context(), negate(case)) or prove(goal.assuming(case).showing(statement))
        if proof is None:
            return None
        cases.append(supposing(case, restate(goal.statement, proof, same, assume(case))))
    return restate(goal.statement, rules.trichotomy(number), *cases)


def _entry_by_entry(goal: Goal, prove: Prove) -> Theorem | None:
    name = goal.search.fresh(goal.statement.bound[0].sort)
    proof = prove(goal.showing(instance(goal.statement, name)))
    return proof and restate(goal.statement, goal.search.generalise(name, proof))


@extensions.shortcuts(2)
def _from_facts_about_limits(goal: Goal) -> Iterator[Strategy]:
    is_plain = not goal.is_grounded and not speaks_of(goal.statement, ("lim", *STATEMENTS))
    if is_plain and any(speaks_of(each.conclusion, ("lim",)) for each in goal.known):
        yield _entry_by_entry if goal.statement.op == "forall" else _with_values


def _with_values(goal: Goal, prove: Prove) -> Theorem | None:
    """Each limit is replaced by its value. What is known of those that are left joins the facts, ever more of it."""
    facts = [*goal.known, *_instances(goal)]
    said = [each.conclusion for each in facts if not speaks_of(each.conclusion, STATEMENTS)]
    atoms = unique(atom for each in (goal.statement, *said) for atom in limits_in(each))
    goal = replace(goal, facts=(*goal.facts, *facts[len(goal.known) :]))
    steps = {atom: value_of_limit(goal, prove, atom) for atom in atoms}
    statement, same = replaced(goal.statement, steps) or (goal.statement, TRUTH)
    if inner := _under_ranges(goal, prove, goal.context(), statement):
        statement, same = joined(goal.statement, (statement, same), inner)
    learnt = [step[1] for step in steps.values() if step]
    left = unique(each for atom, step in steps.items() for each in limits_in(step[0] if step else atom))
    if statement is goal.statement or not limits_in(statement):
        left = unique(
            [*left, *[each for fact in facts if fact.conclusion.op == "tends" for each in limits_in(fact.conclusion)]]
        )

    def attempt() -> Theorem | None:
        known = [each for each in goal.facts if not speaks_of(each.conclusion, STATEMENTS)]
        proof = prove(replace(goal, statement=statement, facts=(*known, *parts_of(learnt)), is_grounded=True))
        return proof and restate(goal.statement, proof, same)

    for more in _about(goal, prove, left, statement):
        learnt += more
        if proof := goal.search.linear(statement, parts_of([*learnt, *goal.context().simple])):
            return restate(goal.statement, proof, same)
        with goal.search.fuel.portion(SIDE_WORK):
            if proof := attempt():
                return proof
    return attempt()


def _under_ranges(goal: Goal, prove: Prove, context: Context, term: Term) -> Step | None:
    """The values of the limits that stand under a finite sum or a norm, as the entries of a vector do."""
    if term.op == "lim":
        inside = conjuncts(within(context.ranges))
        return value_of_limit(goal.assuming(*inside), prove, term) if context.ranges else None
    is_open = term.op != "forall" and speaks_of(term, ("lim",))
    return in_parts(context, term, partial(_under_ranges, goal, prove)) if is_open else None


def _instances(goal: Goal) -> list[Theorem]:
    """Of the universal facts about limits, at the goal's indices."""
    context = goal.context()
    facts = [each for each in context.universals if speaks_of(each.body, ("lim",))]
    found = index_instances(facts, [goal.statement])
    shown = [(fact, values, show_all(context, fact.guards_at(values))) for fact, values in found]
    return [fact.body_at(values, guards) for fact, values, guards in shown if guards is not None]


def _about(goal: Goal, prove: Prove, atoms: list[Term], statement: Term) -> Iterator[list[Theorem]]:
    finders = _by_finder(goal, prove, atoms)
    for entry in [each for each in subterms(statement) if each.op == "lim" and not is_closed(each)]:
        names = {each: goal.search.fresh(each.sort) for each in variables_of(entry) if not is_closed(each)}
        at, body = finder_for(goal, prove, substitute(entry, names))
        yield list(filter(None, ordering.facts_in_the_limit(at, {entry: body})))
    if finders:
        yield []
    for at, bodies in finders.items():
        for source in (
            ordering.between_series(at, bodies),
            ordering.facts_in_the_limit(at, bodies),
            ordering.bounds_of_series(at, bodies, statement),
            ordering.on_the_way(at, bodies, statement),
        ):
            found = [each for each in source if each and each.conclusion is not TRUE]
            new = unique(atom for each in found for atom in limits_in(each.conclusion) if atom not in atoms)
            for own, more in _by_finder(goal, prove, new).items():
                found += filter(None, ordering.facts_in_the_limit(own, more))
            if found:
                yield found


def _by_finder(goal: Goal, prove: Prove, atoms: list[Term]) -> dict[Finder, ordering.Bodies]:
    finders: dict[Finder, ordering.Bodies] = {}
    for atom in atoms:
        at, body = finder_for(goal, prove, atom)
        finders.setdefault(at, {})[atom] = body
    return finders
