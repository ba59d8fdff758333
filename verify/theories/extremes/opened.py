"""A least upper bound with free variables for its bound ones, and what the kernel's rule says of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verify.documents.records import record
from verify.kernel import families, rules
from verify.kernel.binders import apply, forall, function, substitute
from verify.kernel.formulas import FALSE, at_least, both, equal, implies, negate, within
from verify.kernel.terms import Range, Term
from verify.kernel.theorem import Theorem, assume, instantiate, tautology
from verify.prove.facts.context import Context
from verify.prove.facts.search import Search
from verify.prove.facts.signs import shows
from verify.prove.goals.goal import Goal
from verify.prove.terms.derived import by_contradiction, detach, restate, split, supposing
from verify.prove.terms.parts import is_closed, subterms

Point = Sequence[Term]  # a value for each variable
EXTREMES = ("sup", "max")


@record(eq=False)
class Opened:
    search: Search
    atom: Term
    variables: tuple[Term, ...]
    body: Term
    inside: Term

    def at(self, point: Point, term: Term) -> Term:
        return substitute(term, dict(zip(self.variables, point, strict=True)))

    def everywhere(self, statement: Term) -> Term:
        statement = implies(self.inside, statement)
        for each in reversed(self.variables):
            statement = forall(each, statement)
        return statement

    @property
    def is_a_bound(self) -> Term:
        return self.everywhere(at_least(self.atom, self.body))

    @property
    def has_a_member(self) -> Term:
        return negate(self.everywhere(FALSE))

    def generalised(self, theorem: Theorem) -> Theorem:
        """From a theorem that assumes the variables inside."""
        theorem = supposing(self.inside, theorem)
        for each in reversed(self.variables):
            theorem = self.search.generalise(each, theorem)
        return theorem

    def instance(self, theorem: Theorem, statement: Term, point: Point) -> Theorem:
        """Of a theorem that the statement holds everywhere."""
        for each, value in zip(self.variables, point, strict=True):
            theorem = instantiate(theorem, value) if each in implies(self.inside, statement).free else theorem
        return theorem

    def member(self, point: Point, is_inside: Theorem) -> Theorem:
        none = self.instance(assume(self.everywhere(FALSE)), FALSE, point)
        return by_contradiction(self.has_a_member, tautology(FALSE, none, is_inside))

    def bounded(self, bound: Term, throughout: Theorem) -> Theorem:
        """That the atom is a bound, and at most this one if there is a member."""
        law = both(self.is_a_bound, implies(self.has_a_member, at_least(bound, self.atom)))
        return restate(law, families.least_upper_bound(self.atom, bound), throughout)

    def first_member(self, context: Context) -> Theorem | None:
        """Of a maximum over a range."""
        inside = shows(context, self.at(self.atom.limits[:1], self.inside))
        return inside and self.member(self.atom.limits[:1], inside)

    def greatest(self, member: Theorem) -> tuple[Term, Theorem, Theorem]:
        """Of a maximum over a range: an index, that it is inside, and that the maximum is the member there."""
        attained = split(rules.max_law(self.atom))[-1]
        unmet = attained.conclusion.args[0] if attained.conclusion.op == "implies" else negate(attained.conclusion)
        index = self.search.witness_name(unmet)
        there = detach(self.search.witness(unmet), restate(negate(unmet), attained, member))
        same = equal(self.atom, self.at([index], self.body))
        return index, restate(self.at([index], self.inside), there), restate(same, there)


def open_extreme(search: Search, atom: Term) -> Opened:
    variables = tuple(search.fresh(each.sort) for each in atom.bound)
    body, condition = [apply(function(atom.bound, part), variables) for part in atom.args]
    ranges = map(Range, variables, atom.limits[::2], atom.limits[1::2])
    return Opened(search, atom, variables, body, both(within(ranges), condition))


def extremes_in(term: Term, ops: Sequence[str] = EXTREMES) -> list[Term]:
    return [part for part in subterms(term) if part.op in ops and is_closed(part)] if term.height else []


def without(goal: Goal, atom: Term) -> Goal:
    """With no fact that speaks of the atom."""

    def others(facts: Sequence[Theorem]) -> tuple[Theorem, ...]:
        return tuple(each for each in facts if atom not in subterms(each.conclusion))

    return replace(goal, facts=others(goal.facts), background=others(goal.background), hints=others(goal.hints))
