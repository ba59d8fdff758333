"""Induction on a size, with the facts left as they are: the goal holds of every count up to that size."""

from __future__ import annotations

from collections.abc import Iterator

from verify.kernel.arithmetic import ONE, add, combine, constant, subtract, summands
from verify.kernel.binders import apply, forall, function, guarded_range, substitute
from verify.kernel.formulas import at_least, compare, implies
from verify.kernel.terms import Term, free_in
from verify.kernel.theorem import Theorem, induction, instantiate
from verify.prove.facts.context import Context
from verify.prove.facts.matching import Slot, slots_in
from verify.prove.facts.signs import shows
from verify.prove.goals.goal import Goal, Prove
from verify.prove.rewriting.simplify import polynomial_form
from verify.prove.terms.derived import cut, restate, supposing
from verify.prove.terms.indexing import has_offsets, index_names
from verify.prove.terms.parts import is_closed, is_elementary, is_opaque, subterms, variables_of

LATEST_START = 6  # of an induction; each start is a question to the facts


def by_induction(goal: Goal, prove: Prove) -> Theorem | None:
    context = goal.context()
    if goal.strategies_left <= 1 or goal.splits or not is_elementary(goal.statement):
        return None
    for size in _counters(goal.statement, context):
        starts = (constant(place) for place in range(LATEST_START, -1, -1))
        start = next((each for each in starts if shows(context, at_least(size, each))), None)
        if start is None:
            continue
        if proof := _with_potential(goal, prove, size, start, context) or _from(goal, prove, size, start, context):
            return proof
    return None


def _with_potential(goal: Goal, prove: Prove, size: Term, start: Term, context: Context) -> Theorem | None:
    """A bound by a quantity at the start of a recurrence often holds with that quantity at the end to spare."""
    statement = (polynomial_form(context, goal.statement) or (goal.statement,))[0]
    if statement.op not in ("ge", "gt"):
        return None
    initial = combine(part for part in summands(statement.args[0]) if size not in part[0].free)
    recurring = {head for _, head, place in _recurring(context) if place == 0}
    entries = [part for part in subterms(initial) if part.op == "apply" and part.args[0] in recurring]
    if not entries or not initial.height:
        return None
    first_index = entries[0].args[1]
    if first_index.free or any(each.args[1] is not first_index for each in entries):
        return None

    def moved(head: Term) -> Term:
        first, *others = index_names(len(head.sort[0]), size.free)
        return function([first, *others], apply(head, [add(first, subtract(size, first_index)), *others]))

    final = substitute(initial, {each.args[0]: moved(each.args[0]) for each in entries})
    stronger = compare(statement.op, subtract(statement.args[0], final))
    enough = prove(goal.assuming(stronger).leaf(goal.statement))
    proof = enough and _from(goal.showing(stronger), prove, size, start, context)
    return cut(proof, enough) if proof and enough else None


def _recurring(context: Context) -> set[Slot]:
    """The places where a fact takes an array at two different indices."""
    found = set()
    for fact in context.universals:
        places = [slot for slot, at in slots_in(fact.body) if not at.free.isdisjoint(fact.variables)]
        found |= {slot for slot in places if places.count(slot) > 1}
    return found


def follows_recurrence(goal: Goal) -> bool:
    """Whether the goal speaks of a family that the facts give by a recurrence, at its last index or in a sum."""
    ends = set()
    for fact in [each.conclusion for each in goal.known if each.conclusion.op == "forall"]:
        guarded = guarded_range(fact.bound[0], fact.args[0])
        if guarded and has_offsets([fact]):
            ends.add(guarded[0].high)
    entries = [part for part in subterms(goal.statement) if part.op == "apply"] if ends else []
    return any(
        each.args[1] in ends or (not is_closed(each.args[1]) and has_offsets([goal.statement])) for each in entries
    )


def _counters(statement: Term, context: Context) -> Iterator[Term]:
    """Integers that end a range, stand in an exponent, or index a family with a recurrence."""
    recurring, parts = _recurring(context), subterms(statement)
    of_recurrences = free_in(
        at
        for part in parts
        if part.op == "apply"
        for place, at in enumerate(part.args[1:])
        if ("apply", part.args[0], place) in recurring
    )
    of_recurrences |= free_in(
        end for part in parts for each in part.ranges if each.variable in of_recurrences for end in each[1:]
    )
    exponents = free_in(part.args[-1] for part in parts if part.op == "exp" or (is_opaque(part) and part.args))
    range_ends = free_in(end for part in parts if part.op in ("sum", "prod") for end in part.limits)
    # A fact about a whole sum or vector says nothing of a shorter one.
    whole = free_in(end for fact in context.facts for part in subterms(fact) for end in part.limits)
    likely = of_recurrences | exponents | (range_ends - whole)
    counters = [each for each in variables_of(statement) if each.sort == "int" and each in likely]
    yield from sorted(counters, key=lambda each: (each not in of_recurrences, each not in exponents))


def _from(goal: Goal, prove: Prove, size: Term, start: Term, context: Context) -> Theorem | None:
    search = goal.search
    search.trying("induction")
    count = search.fresh("int")

    def claim(value: Term) -> Term:
        return implies(at_least(size, value), substitute(goal.statement, {size: value}))

    base = prove(goal.part(claim(start)))
    step = base and prove(
        goal.assuming(at_least(count, start), at_least(size, add(count, ONE))).part(
            implies(substitute(goal.statement, {size: count}), substitute(goal.statement, {size: add(count, ONE)}))
        )
    )
    if not base or not step:
        return None
    following = supposing(at_least(size, add(count, ONE)), step)
    onward = search.obvious(implies(claim(count), claim(add(count, ONE))), following)
    always = forall(count, implies(at_least(count, start), claim(count)))
    steps = search.generalise(count, supposing(at_least(count, start), onward))
    theorem = instantiate(restate(always, induction(count, start, claim(count)), base, steps), size)
    return restate(goal.statement, theorem, *filter(None, [shows(context, at_least(size, start))]))
