"""Proves a goal from facts: opens it, denies it, and tries each way to a contradiction, the cheap ones first."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import product, takewhile

from verify.fuel import STEPS_A_SECOND
from verify.kernel.binders import instance, of_matrices
from verify.kernel.formulas import FALSE, TRUE, conjuncts
from verify.kernel.terms import Term, free_in
from verify.kernel.theorem import Theorem, propagates
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.search import fallible
from verify.prove.goals.cases import by_cases
from verify.prove.goals.conditions import with_conditions_met, with_hints_instantiated
from verify.prove.goals.goal import Goal, Prove, Strategy
from verify.prove.goals.induction import by_induction, by_invariant
from verify.prove.goals.instances import with_instances
from verify.prove.goals.witnesses import by_witness
from verify.prove.lemmas.saturation import LEVELS, Saturation
from verify.prove.lemmas.tagged import can_unfold
from verify.prove.rewriting.prepare import prepared
from verify.prove.rewriting.steps import Rewrite
from verify.prove.terms.derived import TRUTH, by_contradiction, distinct, is_existence, parts_of, restate, supposing
from verify.prove.terms.indexing import entrywise
from verify.prove.terms.parts import is_elementary

SHARE = 0.6  # of the fuel, for a try that others follow: the earlier ones are the likelier
SHORTCUT_SHARE = 0.8
GLANCE = STEPS_A_SECOND // 8  # at the facts, before a shortcut. Most goals that need none fall within it


def at_growing_levels(goal: Goal, full: bool) -> Theorem | None:
    levels = (1, 2, 3) if full else (1,)
    for level in levels:
        with goal.search.share(1 if level == levels[-1] else SHARE):
            at_level = replace(goal, level=level)
            if proof := _at_once(at_level) or prove(with_conditions_met(at_level, prove)):
                return proof
    return None


@fallible
def prove(goal: Goal) -> Theorem | None:
    statement, search = goal.statement, goal.search
    search.spend(10 + 4 * len(goal.known))
    if proof := _at_once(goal):
        return proof
    if len(parts := conjuncts(statement)) > 1:
        return _each_part(goal, parts)
    if statement.op == "forall" and not entrywise(statement, frozenset()):
        name = search.name_for("goal", statement, taken=free_in(each.conclusion for each in goal.known))
        proof = prove(goal.showing(instance(statement, name)))
        return proof and restate(statement, search.generalise(name, proof))
    if statement.op == "implies":
        proof = prove(goal.assuming(statement.args[0]).showing(statement.args[1]))
        return proof and restate(statement, supposing(statement.args[0], proof))
    return _by_search(goal)


def _at_once(goal: Goal) -> Theorem | None:
    statement, known = goal.statement, goal.known
    if same := next((each for each in known if each.conclusion is statement), None):
        return same
    if statement is TRUE:
        return TRUTH
    if propagates(statement, [each.conclusion for each in known]):
        return goal.search.linear(statement, known) or restate(statement, *known)  # the first keeps fewer premises
    return None


def _each_part(goal: Goal, parts: Sequence[Term]) -> Theorem | None:
    proofs: list[Theorem] = []
    for part in parts:
        if (proof := prove(goal.showing(part))) is None:
            return None
        proofs.append(proof)
        if part.op in of_matrices():  # a later part may be defined only through it
            goal = replace(goal, facts=(*goal.facts, proof))
    return restate(goal.statement, *proofs)


def _by_search(goal: Goal) -> Theorem | None:
    for lay in () if goal.is_grounded else extensions.groundwork:
        if found := parts_of(lay(goal, prove)):
            goal = replace(goal, background=tuple(distinct([*found, *goal.background])))
            if proof := _at_once(goal):
                return proof
    if proof := _first_of(goal, [(each, goal) for each in extensions.reductions.all(goal)]):
        return proof
    if shortcuts := list(extensions.shortcuts.all(goal)):
        ran_out_at = goal.search.ran_out_at
        with goal.search.fuel.portion(GLANCE if goal.strategies_left == Goal.strategies_left else GLANCE // 4):
            if proof := _first_of(goal, takewhile(lambda each: each[0] is _directly, _attempts(goal))):
                return proof
        goal.search.ran_out_at = ran_out_at  # what the glance cut short is taken up again
    for shortcut in shortcuts:
        with goal.search.share(SHORTCUT_SHARE):
            if proof := fallible(shortcut)(goal, prove):
                return proof
    return _first_of(goal, (each for each in _attempts(goal) if each[0] not in shortcuts))


def _first_of(goal: Goal, attempts: Iterable[tuple[Strategy, Goal]]) -> Theorem | None:
    for strategy, version in attempts:
        with goal.search.share(SHARE if goal.strategies_left or version is not goal else 1):
            if proof := fallible(strategy)(version, prove):
                return proof
    return None


def _attempts(goal: Goal) -> Iterator[tuple[Strategy, Goal]]:
    """The ways to try, the likely and cheap ones first."""
    statement, may_reduce = goal.statement, goal.strategies_left > 0
    is_difference = is_existence(statement) and entrywise(statement.args[0], frozenset()) is not None
    if is_difference and not all(is_elementary(hint.conclusion) for hint in goal.hints):
        # Equal arrays may make two quantified facts the same fact, with no need to look into either.
        yield _directly, replace(goal, background=goal.background + goal.hints, hints=(), opens=False)
    pointed = with_hints_instantiated(goal, prove)
    narrow = list((pointed or goal).narrowings())
    attempts: list[tuple[Strategy, Goal]] = [(_directly, each) for each in narrow]
    if is_existence(statement) and not is_difference:
        is_of_number = statement.args[0].bound[0].sort == "real"
        attempts = [
            (_directly, replace(each, instantiates=False)) for each in narrow or [pointed or goal] if is_of_number
        ]
        attempts += [(each, goal) for each in extensions.for_existence if may_reduce]
    attempts += [(_directly, each) for each in (pointed, goal) if each]
    attempts += [(each, pointed or goal) for each in extensions.strategies if may_reduce]
    yield from attempts


def _directly(goal: Goal, _: Prove) -> Theorem | None:
    search = goal.search
    key = (goal.statement, goal.level, goal.instantiates, goal.opens, *[each.conclusion for each in goal.known])
    if search.has_given_up(key):
        return None
    raw = goal.denied()
    if falsity := search.linear(FALSE, raw.plain_facts()) or _refuted(goal, raw):
        return by_contradiction(goal.statement, falsity)
    search.give_up(key)
    return None


def _refuted(goal: Goal, raw: Context) -> Theorem | None:
    """Each version of the facts gets the cheap methods before any gets the solver's time."""
    search, postponed = goal.search, {}
    for context in with_instances(raw, goal.level) if goal.instantiates else [raw]:
        key = (
            goal.level,
            frozenset(context.facts),
            frozenset(context.focus),
            sum(each.over_indices for each in context.universals),
        )
        for unfolds, style in () if search.has_given_up(key) else _styles(context, goal.level):
            saturation = Saturation(prepared(context, style, unfolds), LEVELS[goal.level])
            if falsity := saturation.linearly() or saturation.nonlinearly(first=True):
                return falsity
            postponed[saturation] = key
    for place, saturation in enumerate(postponed, 1):
        with search.share(1 if place == len(postponed) else 0.5):
            if falsity := saturation.nonlinearly(first=False):
                return falsity
    search.give_up(*postponed.values())
    return None


def _styles(context: Context, level: int) -> Iterable[tuple[bool, Rewrite | None]]:
    """Each with the definitions folded, and then with them unfolded."""
    styles: Iterable[Rewrite | None] = reduce(
        lambda styles, varied: varied(context, level, styles), extensions.styles, [None]
    )
    return product([False, True] if can_unfold(context) else [False], styles)


extensions.for_existence(20)(by_witness)
extensions.strategies(30)(by_cases)
extensions.strategies(35)(by_invariant)
extensions.strategies(40)(by_induction)
