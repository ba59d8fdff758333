"""Partial sums, and how a term changes from one index to the next."""

from __future__ import annotations

from typing import NamedTuple

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, add, multiply, subtract, summands
from verify.kernel.binders import substitute, total
from verify.kernel.formulas import TRUE, equal
from verify.kernel.terms import Range, Term
from verify.prove.rewriting.steps import replaced
from verify.prove.terms.derived import TRUTH, Step, restate
from verify.prove.terms.indexing import openings
from verify.prove.terms.parts import atoms
from verify.theories.limits.finder import Finder
from verify.theories.limits.terms import by_moving_part, shifted


class PartialSum(NamedTuple):
    range: Range  # only its high end moves
    term: Term

    @property
    def whole(self) -> Term:
        return total([self.range], self.term)

    def term_at(self, index: Term) -> Term:
        return substitute(self.term, {self.range.variable: index})


def _as_partial_sum(atom: Term, x: Term, taken: frozenset[Term]) -> PartialSum | None:
    for [each], body in openings(atom, taken, 1) if atom.op == "sum" else ():
        if x in each.high.free and x not in each.low.free | body.free and total([each], body) is atom:
            return PartialSum(each, body)
    return None


def partial_sums(term: Term, x: Term) -> list[PartialSum]:
    return [found for atom in atoms(term) if (found := _as_partial_sum(atom, x, term.free))] if term.height else []


def series_in(at: Finder, term: Term) -> list[PartialSum]:
    """The partial sums that it is linear in, joined where they have one range."""
    index, found = at.index, dict[Range, Term]()
    for part, weight in by_moving_part(term, at.x).items():
        if own := _as_partial_sum(part, at.x, term.free):
            each, body = own.range._replace(variable=index), multiply(weight, own.term_at(index))
            found[each] = add(found[each], body) if each in found else body
    return [PartialSum(*each) for each in found.items()]


def step_of(at: Finder, term: Term, index: Term | None = None) -> Step | None:
    """A term without partial sums, and that the next value less this one equals it."""
    index = index or at.x
    following, steps = shifted(term, index, 1), {}
    for own in partial_sums(following, index):
        last = subtract(own.range.high, ONE)
        law = rules.range_split("sum", own.range, own.term, last)
        fits = law.conclusion.args[0] if law.conclusion.op == "implies" else TRUE
        if dict(summands(last)).get(index) != 1 or not (proof := at.holds(fits)):
            return None
        value = add(total([own.range._replace(high=last)], own.term), own.term_at(own.range.high))
        steps[own.whole] = value, restate(equal(own.whole, value), law, proof)
    value, same = replaced(following, steps) or (following, TRUTH)
    return subtract(value, term), same
