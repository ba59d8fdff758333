"""Where a distribution is said of a difference, as in `Y - dot(w, X) ~ Normal(0, v)`, that becomes the variable."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial

from verify.kernel.arithmetic import add, scale, subtract, summands
from verify.kernel.binders import function, substitute
from verify.kernel.expectations import opened_at
from verify.kernel.formulas import both
from verify.kernel.terms import Term, free_in
from verify.kernel.theorem import Theorem, assume, specialise
from verify.prove import extensions
from verify.prove.goals.goal import Goal, Prove, Strategy
from verify.prove.terms.derived import restate, supposing
from verify.prove.terms.indexing import opened, under_ranges
from verify.prove.terms.parts import subterms
from verify.theories.distributions.draws import draws_in, is_a_variable
from verify.theories.probability.outcome import INNER


def _drawn_entries(goal: Goal) -> Iterator[Term]:
    for fact in (each.conclusion for each in goal.known if draws_in(each.conclusion)):
        ranges, said = under_ranges(fact, frozenset())
        for member in opened_at(INNER, said)[0].args if said.op == "alike" else ():
            yield (
                opened(member, fact.free | {each.variable for each in ranges})[1][0] if member.op == "array" else member
            )


def _changes(goal: Goal) -> Iterator[tuple[Term, Term, Term]]:
    """A variable that has no distribution of its own, and its values in terms of the noise and back."""
    entries, given = list(_drawn_entries(goal)), free_in(each.conclusion for each in goal.known)
    variables = [[part for part in subterms(entry) if is_a_variable(part)] for entry in entries]
    uses = Counter(part.args[0] for own in variables for part in own)
    for entry in (entry for entry, own in zip(entries, variables, strict=True) if len(own) > 1):
        for atom, weight in (part for part in summands(entry) if is_a_variable(part[0]) and part[0].sort == "real"):
            head, *places = atom.args
            if uses[head] == 1 and set(places) == entry.free - given and len(set(places)) == len(places):
                value = add(atom, scale(subtract(atom, entry), 1 / Fraction(weight)))
                yield head, function(places, value), function(places, entry)


def _in_terms_of_the_noise(head: Term, there: Term, back: Term, goal: Goal, prove: Prove) -> Theorem | None:
    touched = [each for each in goal.known if head in free_in([each.conclusion, *each.hypotheses])]
    moved = both(*[substitute(each.conclusion, {head: there}) for each in touched])
    others = [each for each in goal.known if each not in touched]
    new = goal.part(substitute(goal.statement, {head: there}), [*others, assume(moved)])
    if (proof := prove(replace(new, strategies_left=goal.strategies_left))) is None:
        return None
    law = goal.search.release(supposing(moved, proof), [head])
    return restate(goal.statement, specialise(law, {head: back}), *touched)


@extensions.reductions(0)
def _if_said_of_a_difference(goal: Goal) -> Iterator[Strategy]:
    for change in _changes(goal):
        yield partial(_in_terms_of_the_noise, *change)
        return
