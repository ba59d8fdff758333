"""Induction on a size, with the facts left as they are: the goal, or more, holds of every count up to that size."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from verify.kernel.arithmetic import ONE, ZERO, add, constant, subtract
from verify.kernel.binders import forall, of_matrices, substitute
from verify.kernel.formulas import at_least, conjuncts, implies, negate
from verify.kernel.terms import Term, free_in
from verify.kernel.theorem import Theorem, induction, instantiate
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.search import fallible
from verify.prove.facts.signs import shows
from verify.prove.goals.goal import Goal, Prove, Strategy
from verify.prove.goals.recurrences import members_in, recurrences
from verify.prove.goals.stepping import FOLDS, one_step
from verify.prove.rewriting.simplify import polynomial_form
from verify.prove.terms.derived import cut, for_all, restate, supposing
from verify.prove.terms.indexing import has_offsets
from verify.prove.terms.parts import about_integers, is_elementary, is_entry, is_opaque, subterms, variables_of

LATEST_START = 6  # of an induction; each start is a question to the facts
SHARE = 0.7  # of the fuel, for one statement of several

Stepper = Callable[[Goal, Term, Term, Prove], Theorem | None]  # as `one_step`


def by_invariant(goal: Goal, prove: Prove) -> Theorem | None:
    """With the goal itself, or a stronger statement that a theory suggests, and with small steps."""
    for size, start, context in _sizes(goal):
        statement = (polynomial_form(context, goal.statement) or (goal.statement,))[0]
        stronger = list(extensions.invariants.all(context, statement, size, start)) if statement.op != "forall" else []
        likely = [each for each, is_likely in stronger if is_likely]
        for invariant in dict.fromkeys([*likely, goal.statement, *[each for each, _ in stronger]]):
            with goal.search.share(SHARE):
                if proof := _through(goal, invariant, prove, size, start, context):
                    return proof
    return None


def by_induction(goal: Goal, prove: Prove) -> Theorem | None:
    """With all the facts at each step."""

    def whole_step(step: Goal, before: Term, _: Term, prove: Prove) -> Theorem | None:
        return prove(step.part(implies(before, step.statement)))

    for size, start, context in _sizes(goal):
        if size in goal.statement.free and (proof := _from(goal, prove, size, start, context, whole_step)):
            return proof
    return None


@extensions.shortcuts(10)
def _for_a_recurrence(goal: Goal) -> Iterator[Strategy]:
    if _may_induct(goal) and follows_recurrence(goal):
        yield by_invariant


def follows_recurrence(goal: Goal) -> bool:
    """Whether the goal is about a run of steps: where a recurrence ends, or a sum whose terms depend on their place."""
    statement = goal.statement
    if not any(each.sort == "int" for each in statement.free):
        return False
    general = [fact.conclusion for fact in goal.known if fact.conclusion.op == "forall"]
    if any(has_offsets([each]) for each in general) or has_offsets([statement]):
        return True
    return any(_is_counted(part) for part in subterms(statement) if part.op in FOLDS and free_in(part.limits))


def _is_counted(fold: Term) -> bool:
    """Whether its index stands anywhere but in the entry of an array."""

    def counts(term: Term) -> bool:
        inside = [each for each in term.args[1:] if each.sort != "int"] if is_entry(term) else term.args + term.limits
        return term in fold.bound or any(counts(each) for each in inside if not each.free.isdisjoint(fold.bound))

    return counts(fold.args[0]) and not fold.args[0].switched


def _may_induct(goal: Goal) -> bool:
    is_open = goal.strategies_left > 1 and not goal.splits and is_elementary(goal.statement)
    return is_open and not about_integers(goal.statement)


def _sizes(goal: Goal) -> Iterator[tuple[Term, Term, Context]]:
    """Each with the least value that it is known to have."""
    if goal.strategies_left > 1 and not goal.splits and is_elementary(goal.statement):
        context = goal.context()
        for size in _counters(goal.statement, context):
            starts = (constant(place) for place in range(LATEST_START, -1, -1))
            if start := next((each for each in starts if shows(context, at_least(size, each))), None):
                yield size, start, context


def _counters(statement: Term, context: Context) -> list[Term]:
    """Integers that end a range, stand in an exponent, or index a family with a recurrence."""
    steps, parts = recurrences(context), subterms(statement)
    recurring = {family for each in steps for family in each.offsets}

    def times_in(term: Term) -> frozenset[Term]:
        return free_in(index for family, index in members_in([term]) if family in recurring)

    ends = [each.high for part in parts for each in part.ranges if each.variable in times_in(part.args[0])]
    of_recurrences = times_in(statement) | free_in([*ends, *[each.range.high for each in steps]])
    exponents = free_in(part.args[-1] for part in parts if part.op == "exp" or (is_opaque(part) and part.args))
    exponents |= free_in(each for part in parts if part.op in of_matrices() for each in part.args[1:-2])
    range_ends = free_in(end for part in parts if part.op in FOLDS for end in part.limits)
    # A fact about a whole sum or vector says nothing of a shorter one.
    whole = free_in(end for fact in context.facts for part in subterms(fact) for end in part.limits)
    likely = of_recurrences | exponents | (range_ends - whole)
    likely |= free_in(end for part in parts if part.op in FOLDS and _is_counted(part) for end in part.limits)
    counters = [each for each in variables_of(statement) if each.sort == "int" and each in likely]
    return sorted(counters, key=lambda each: (each not in of_recurrences, each not in exponents))


@fallible
def _through(goal: Goal, invariant: Term, prove: Prove, size: Term, start: Term, context: Context) -> Theorem | None:
    """An invariant may say from which count on it holds, as `size >= 1 implies`."""
    if invariant is goal.statement:
        return _from(goal, prove, size, start, context, one_step)
    if invariant.op == "implies":
        late, invariant = invariant.args
        early = prove(goal.assuming(negate(late)).leaf(goal.statement))
        later, start = goal.assuming(late), subtract(size, late.args[0])
        proof = early and _through(later, invariant, prove, size, start, later.context())
        return proof and early and restate(goal.statement, supposing(late, proof), supposing(negate(late), early))
    parts = conjuncts(invariant)
    proof = prove(_without_recurrences(goal.assuming(*parts).leaf(goal.statement), context))
    for part in parts:
        lemma = proof and _from(goal.showing(part), prove, size, start, context, one_step)
        proof = cut(lemma, proof) if lemma and proof else None
    return proof


def _without_recurrences(goal: Goal, context: Context) -> Goal:
    """Their work is done, and each instance of one would call for the next."""
    steps = recurrences(context)
    sources = {each.fact.source for each in steps}
    beside = [each for each in context.universals if each.source in sources and all(each is not s.fact for s in steps)]
    facts = [fact for fact in goal.known if fact.conclusion not in sources]
    kept = [for_all(each.variables, each.theorem) for each in beside]
    kept += [for_all(each.fact.variables, each.fact.theorem) for each in steps if not each.states]
    return replace(goal, facts=(*facts, *kept), background=(), hints=())


def _from(goal: Goal, prove: Prove, size: Term, start: Term, context: Context, stepper: Stepper) -> Theorem | None:
    search = goal.search
    search.trying("induction")
    count = search.fresh("int")

    def at(value: Term) -> Term:
        return substitute(goal.statement, {size: value})

    def claim(value: Term) -> Term:
        return implies(at_least(size, value), at(value))

    gap = goal.statement.args[0] if goal.statement.op in ("ge", "eq") else ONE
    if stepper is one_step and start is not ZERO and substitute(gap, {size: subtract(start, ONE)}) is ZERO:
        start = subtract(start, ONE)  # before the first step, there is nothing to show
    base = prove(goal.part(claim(start)))
    inside = goal.assuming(at_least(count, start), at_least(size, add(count, ONE)))
    step = base and stepper(inside.showing(at(add(count, ONE))), at(count), count, prove)
    if not base or not step:
        return None
    following = supposing(at_least(size, add(count, ONE)), step)
    onward = search.obvious(implies(claim(count), claim(add(count, ONE))), following)
    always = forall(count, implies(at_least(count, start), claim(count)))
    steps = search.generalise(count, supposing(at_least(count, start), onward))
    theorem = instantiate(restate(always, induction(count, start, claim(count)), base, steps), size)
    return restate(goal.statement, theorem, *filter(None, [shows(context, at_least(size, start))]))
