"""Values to try for a quantified variable where no pattern suggests one."""

from __future__ import annotations

from fractions import Fraction
from itertools import combinations

from verify.kernel.arithmetic import (
    ONE,
    ZERO,
    add,
    constant,
    scale,
    subtract,
)
from verify.kernel.binders import apply, function
from verify.kernel.formulas import equal, indicator
from verify.kernel.terms import Term, fits, free_in
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.terms.indexing import index_names, opened
from verify.prove.terms.parts import unique, variables_of

VECTOR = (("int",), "real")
MOST_COMBINED = 5  # vectors, of which every pair is formed


def as_function(array: Term, taken: frozenset[Term]) -> Term:
    if array.op != "array":
        return array
    ranges, [entry] = opened(array, taken)
    return function([each.variable for each in ranges], entry)


def guesses(context: Context, unknown: Term, guesswork: int) -> list[Term]:
    search, sort = context.search, unknown.sort
    visible = free_in(context.facts)
    written = [each for each in (*search.named_values(), *search.written_vectors) if each.free <= visible]
    own = unique(
        [*variables_of(*context.focus), *variables_of(*context.facts), *[as_function(w, visible) for w in written]]
    )
    found = [each for each in own if fits(each.sort, sort) and (each.sort == sort or guesswork > 0)]
    if isinstance(sort, str):
        found += [join(each, ONE) for each in found for join in (add, subtract) if guesswork > 1]
        return unique([*found, ONE, ZERO, *([constant(Fraction(1, 2))] if sort == "real" else [])])
    if set(sort[0]) != {"int"} or sort[1] != "real":
        return unique(found)
    places = index_names(len(sort[0]), visible)
    entries = [apply(each, places) for each in found]
    entries += extensions.vectors.all(context, places[0], guesswork) if sort == VECTOR else ()
    members = [each for each in variables_of(*context.focus) if each.sort == "int"]
    if guesswork > 0:
        entries += [ZERO, *[indicator(equal(places[0], each)) for each in (*members, ONE)]]
    if guesswork > 1:
        simple = unique(entries)[:MOST_COMBINED]
        entries += [scale(each, -1) for each in simple]
        for a, b in combinations([each for each in simple if each is not ZERO], 2):
            entries += [add(a, b), subtract(a, b), subtract(b, a), scale(add(a, b), Fraction(1, 2))]
    return unique(function(places, each) for each in entries)
