"""Chooses the values at which a universal fact is worth stating, from the places where its variables stand."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import islice

from verify.kernel.arithmetic import ZERO, reciprocal, scale, subtract
from verify.kernel.binders import apply, function, substitute
from verify.kernel.terms import Term, fits
from verify.prove.facts.forms import Universal
from verify.prove.terms.indexing import opened
from verify.prove.terms.parts import is_closed, is_entry, subterms, variables_of
from verify.prove.terms.polynomials import exact_quotient, linear_in

Slot = tuple[str, Term, int]  # an operation, what it applies, and the place of an argument
Slots = Mapping[Slot, Iterable[Term]]
Values = dict[Term, Term]

MOST_ASSIGNMENTS = 64  # for one fact: they multiply with each of its variables


@lru_cache(maxsize=1 << 15)
def slots_in(term: Term) -> tuple[tuple[Slot, Term], ...]:
    """The arguments that arrays, functions and sets are applied to."""
    calls = [part for part in subterms(term) if is_entry(part)]
    found = [((call.op, _applied(call), place), arg) for call in calls for place, arg in enumerate(call.args[1:])]
    return tuple(dict.fromkeys(each for each in found if is_closed(each[1])))


def _applied(call: Term) -> Term:
    """The slopes of a function's entries, members or slopes differ in an index, but are taken at the same points."""
    head = call.args[0]
    return next((each for each in variables_of(head) if each.sort != "int"), head) if call.op == "slope" else head


def slots_of(terms: Iterable[Term]) -> dict[Slot, dict[Term, None]]:
    table: dict[Slot, dict[Term, None]] = {}
    for term in terms:
        for slot, argument in slots_in(term):
            table.setdefault(slot, {})[argument] = None
    return table


def solve(difference: Term, atom: Term) -> Term | None:
    """The polynomial that the atom must be for the difference to vanish."""
    parts = linear_in(difference, atom)
    if parts is None or parts[1] is ZERO:
        return parts and ZERO
    slope, target = parts[0], scale(parts[1], -1)
    inverse = None if (whole := exact_quotient(target, slope)) or atom.sort != "real" else exact_quotient(slope, target)
    return whole or (reciprocal(inverse) if inverse and atom.op == "variable" else None)


@lru_cache(maxsize=1 << 15)
def match(pattern: Term, target: Term, unknown: Term) -> Term | None:
    """The value of the unknown that makes two numbers, or two arrays, the same."""
    indices = []
    if pattern.op == "array":
        if target.op != "array" or pattern.limits != target.limits:
            return None
        taken = pattern.free | target.free
        (ranges, [pattern]), (_, [target]) = opened(pattern, taken), opened(target, taken)
        indices = [each.variable for each in ranges]
    if not isinstance(pattern.sort, str) or not isinstance(target.sort, str):
        return None
    is_array = isinstance(unknown.sort, tuple)
    if is_array and unknown.sort[0] != ("int",) * len(indices):
        return None
    entry = solve(subtract(pattern, target), apply(unknown, indices if is_array else []))
    if entry is None or unknown in entry.free or not (is_array or entry.free.isdisjoint(indices)):
        return None
    value = function(indices, entry) if is_array else entry
    return value if fits(value.sort, unknown.sort) else None


def suggested(
    unknown: Term, patterns: Iterable[tuple[Slot, Term]], values: Values, waiting: set[Term], slots: Slots
) -> Values | None:
    """Values that make one of the unknown's patterns a known argument. None if no pattern depends on it alone."""
    found: Values | None = None
    for (op, head, place), pattern in patterns:
        if unknown in pattern.free and len(pattern.free & waiting) == 1 and waiting.isdisjoint(head.free):
            found = {} if found is None else found
            for target in slots.get((op, substitute(head, values) if values else head, place), ()):
                if (value := match(substitute(pattern, values), target, unknown)) is not None:
                    found[value] = value
    return found


def assignments(fact: Universal, slots: Slots, others: Callable[[Term, bool], Iterable[Term]]) -> Iterator[Values]:
    """Values for all the fact's variables. `others` adds candidates, and is told whether the variable has a pattern."""
    patterns = slots_in(fact.theorem.conclusion)

    def extend(values: Values) -> Iterator[Values]:
        waiting = [each for each in fact.variables if each not in values]
        if not waiting:
            yield values
            return
        for unknown in waiting:
            if (matches := suggested(unknown, patterns, values, set(waiting), slots)) is not None:
                break
        else:
            unknown = waiting[0]
        for value in dict.fromkeys([*(matches or ()), *others(unknown, matches is not None)]):
            if fits(value.sort, unknown.sort):
                yield from extend(values | {unknown: value})

    return islice(extend({}), MOST_ASSIGNMENTS)


def index_instances(
    facts: Iterable[Universal], terms: Iterable[Term], everywhere: bool = False
) -> Iterator[tuple[Universal, Values]]:
    """The facts about indices, at those that the terms use with the same arrays, or `everywhere` with any."""
    slots = slots_of(terms)
    indices = [index for arguments in slots.values() for index in arguments if index.sort == "int"]
    for fact in facts:
        if fact.over_indices and (indices or not fact.variables):
            for values in assignments(fact, slots, lambda _, matched: indices if everywhere or not matched else ()):
                yield fact, values
