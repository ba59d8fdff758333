"""What the tactics for derivatives share: straight paths, and the functions that are smooth along them."""

from __future__ import annotations

from verify.kernel.arithmetic import add, multiply, subtract
from verify.kernel.binders import apply, function
from verify.kernel.terms import Term, free_in
from verify.prove.goals.goal import Goal
from verify.prove.terms.indexing import index_names
from verify.prove.terms.parts import is_call, subterms


def can_move(unknown: Term) -> bool:
    """Whether it is a real number or an array of them."""
    sort = unknown.sort
    return sort == "real" or (isinstance(sort, tuple) and set(sort[0]) == {"int"} and sort[1] == "real")


def places_in(value: Term, *others: Term) -> list[Term]:
    return index_names(0 if isinstance(value.sort, str) else len(value.sort[0]), free_in([value, *others]))


def between(start: Term, end: Term, step: Term) -> Term:
    """The number or array that lies this share of the way."""
    places = places_in(start, end, step)
    first, last = apply(start, places), apply(end, places)
    return function(places, add(first, multiply(step, subtract(last, first))))


def differentiable_functions(goal: Goal) -> set[Term]:
    """The unknown functions that some fact calls differentiable, if only in part or under a condition."""
    said = [part for fact in goal.known for part in subterms(fact.conclusion) if part.op == "differentiable"]
    return {call.args[0] for each in said for call in subterms(each.args[0]) if is_call(call)}
