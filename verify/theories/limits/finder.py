"""Finds the limit of a term from those of its parts. The other ways are given to it by `finding`."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, ZERO, add, exp, multiply, scale, subtract, value_of
from verify.kernel.binders import apply, built, for_each, over, substitute
from verify.kernel.formulas import TRUE, at_least, both, conjuncts, equal, within
from verify.kernel.limits import Approach, is_not_at, tends
from verify.kernel.terms import Range, Term, fits, free_in
from verify.kernel.theorem import Theorem
from verify.prove.extensions import ByTurn
from verify.prove.facts.context import Context
from verify.prove.facts.search import fallible
from verify.prove.goals.goal import Goal, Prove
from verify.prove.terms.derived import Step, parts_of, restate, supposing
from verify.prove.terms.indexing import indices, opened
from verify.prove.terms.parts import size
from verify.theories.limits import standard
from verify.theories.limits.nearby import Limit, Nearby
from verify.theories.limits.terms import by_moving_part, exponent_of, offset_in, other_factors

Result = TypeVar("Result")
DEEPEST = 60  # questions within each other: the rates of two terms can be as hard to compare as the terms were

ways = ByTurn()  # (Finder, term) -> Limit | None, where its parts do not give it
from_facts = ByTurn()  # the same, from what the goal's facts say of unknown sequences and functions
settlings = ByTurn()  # (Finder, term) -> Step | None, to a simpler term that it equals near the end
holdings = ByTurn()  # (Finder, statement) -> the statement, from what holds near the end


class Finder(Nearby):
    def __init__(self, goal: Goal, prove: Prove, along: Approach, is_stretched: bool = False) -> None:
        """A stretched variable is real, tends to infinity, and stands for the logarithm of the author's."""
        super().__init__(goal, prove, along)
        self.is_stretched = is_stretched
        self.derivatives = 0  # how many uses of l'Hôpital's rule the present question lies within
        self._answers: dict[tuple[object, ...], Any] = {}
        self._depth = 0

    @cached_property
    def everything(self) -> Context:
        """With the facts about limits, and nothing of the variable."""
        return self.goal.context()

    @cached_property
    def here(self) -> Goal:
        """With all the facts, and what plainly holds near the end: for a limit within this one."""
        return replace(self.goal, facts=(*self.goal.facts, *self.plain.facts))

    @cached_property
    def index(self) -> Term:
        """For the terms of series."""
        return self.search.fresh("int")

    def remembered(self, work: Callable[..., Result | None], *arguments: object) -> Result | None:
        """A question that comes up while it is being answered has no answer."""
        if (key := (work, *arguments)) not in self._answers and self._depth < DEEPEST:
            self.search.spend(40 + 10 * sum(size(each) for each in arguments if isinstance(each, Term)))
            self._answers[key], self._depth = None, self._depth + 1
            try:
                self._answers[key] = fallible(work)(self, *arguments)
            except BaseException:
                del self._answers[key]
                raise
            finally:
                self._depth -= 1
        return self._answers.get(key)

    def limit(self, term: Term) -> Limit | None:
        """Finite or not."""
        return self.remembered(Finder._found, term)

    def finite_limit(self, term: Term) -> Limit | None:
        found = self.limit(term)
        return None if found is None or found.way else found

    def by_parts(self, term: Term) -> Limit | None:
        return self.remembered(Finder._by_parts, term)

    def by_facts(self, term: Term) -> Limit | None:
        return self.remembered(from_facts.first, term)

    def settled(self, term: Term) -> Step | None:
        return self.remembered(settlings.first, term)

    def holds(self, statement: Term) -> Theorem | None:
        """Near the end."""
        return self.remembered(holdings.first, statement)

    def assuming(self, *statements: Term) -> Finder:
        """With further hypotheses, which do not speak of the variable and which the caller must discharge."""
        return self.remembered(Finder._assuming, *statements) or self

    def _assuming(self, *statements: Term) -> Finder:
        return Finder(self.goal.assuming(*statements), self.prove, self.along, self.is_stretched)

    def without(self, statements: Collection[Term]) -> Finder:
        kept = [each for each in parts_of(self.goal.known) if each.conclusion not in statements]
        return Finder(replace(self.goal, facts=tuple(kept), background=(), hints=()), self.prove, self.along)

    def under(self, ranges: Sequence[Range]) -> Finder:
        return self.assuming(*conjuncts(within(ranges)))

    def at_place(self, place: Term, other: Approach, known: Limit) -> Limit | None:
        """A limit in another variable, with a term of this one put in."""
        y, end, passes = other
        body = substitute(known.body, {y: place}) if fits(place.sort, y.sort) else None
        if body is None or tends(self.along, body, known.target) is known.theorem.conclusion:
            return known._replace(body=body) if body else None
        inner = self.limit(place)
        same = inner and inner.target.way is end.way and self.show(equal(inner.value, end.value))
        stays = same and self.holds(both(is_not_at(place, end), substitute(passes, {y: place})))
        if not (inner and same and stays):
            return None
        inner = inner if inner.target == end else self.like(place, inner, by=[same], target=end)
        return self.composed(inner, other, known, stays)

    def shifted(self, known: Limit, offset: Term) -> Limit | None:
        other = self.along._replace(variable=self.search.fresh(self.x.sort))
        body = substitute(known.body, {self.x: other.variable})
        return self.at_place(add(self.x, offset), other, known._replace(body=body))

    def equal_times(self, term: Term, same: Theorem, factor: Term, limit: Limit) -> Limit:
        """The limit is that of the factor times what the term equals."""
        reasons = [rules.times_zero(same, factor)] if same.conclusion is not TRUE else []
        return self.like(multiply(term, factor), limit, by=reasons)

    def _found(self, term: Term) -> Limit | None:
        if self.x not in term.free or term is self.x:
            return self.by_parts(term)
        if self.x.sort == "int" and (offset := offset_in(term, self.x)):
            earlier = self.limit(substitute(term, {self.x: subtract(self.x, offset)}))
            return earlier and self.shifted(earlier, offset)
        for way in (Finder.by_facts, Finder.by_parts, *ways):
            if (found := fallible(way)(self, term)) and found.body is term:
                return found
        return None

    def _by_parts(self, term: Term) -> Limit | None:
        if self.x not in term.free:
            return self.combined(lambda: term)
        if term is self.x:
            return self.of_variable()
        if self.along.end.way is not ZERO and self.x not in subtract(term, self.x).free:
            own, offset = self.of_variable(), scale(subtract(self.x, term), int(value_of(self.along.end.way) or 0))
            return self.by_definition(term, own.target, lambda margin, _: [self.within(own, add(margin, offset))])
        parts = by_moving_part(term, self.x)
        if parts != {term: ONE}:
            moving = [each for each in parts if each is not ONE]
            weights = [parts[each] for each in moving]
            return self._of_finite(lambda *holes: add(parts.get(ONE, ZERO), *map(multiply, weights, holes)), moving)
        exponent, others = exponent_of(term), other_factors(term)
        if not others:
            return self._of_exp(exponent)
        if others != [term]:
            return self._of_finite(multiply, [*others, exp(exponent)])
        if term.op == "log" and (inner := self.limit(term.args[0])) and inner.way > 0:
            return standard.log_of_rising(self, inner)
        if term.limits:
            return self.of_members(term.op, *opened(term, self.context.variables | {self.x}))
        return None if term.bound or term.op == "indicator" else self._of_arguments(term)

    def _of_finite(self, outer: Callable[..., Term], parts: Sequence[Term]) -> Limit | None:
        found = []
        for part in parts:
            if (limit := self.finite_limit(part)) is None:
                return None
            found.append(limit)
        return self.combined(outer, *found)

    def _of_exp(self, exponent: Term) -> Limit | None:
        if inner := self.limit(exponent):
            if inner.way:
                return standard.exp_of_falling(self, inner) if inner.way < 0 else None
            return self.combined(exp, inner)
        [(moving, rate), *others] = by_moving_part(exponent, self.x).items()
        rising = None if others or moving is exponent else self.limit(moving)
        not_positive = self.show(at_least(ZERO, rate)) if rising and rising.way > 0 else None
        return standard.exp_of_falling_or_zero(self, rate, not_positive, rising) if rising and not_positive else None

    def _entries(self, ranges: Sequence[Range], entry: Term) -> tuple[Term, tuple[Term, Term, Term], Theorem] | None:
        """What stands for the entry in an outer term, its part for the kernel, and that all entries have limits."""
        if self.x in free_in(end for each in ranges for end in each[1:]):
            return None
        if (found := self.under(ranges).finite_limit(entry) if ranges else self.finite_limit(entry)) is None:
            return None
        hole, theorem = self.search.fresh((("int",) * len(ranges), "real") if ranges else "real"), found.theorem
        for each in reversed(ranges):
            theorem = self.search.generalise(each.variable, supposing(within([each]), theorem))
        part = hole, over("array", ranges, entry), over("array", ranges, found.value)
        return apply(hole, indices(ranges)), part, restate(for_each(ranges, found.theorem.conclusion), theorem)

    def of_members(self, op: str, ranges: Sequence[Range], parts: Sequence[Term]) -> Limit | None:
        """Of a finite sum, product, norm or maximum."""
        if self.x in free_in(parts[1:]) or (found := self._entries(ranges, parts[0])) is None:
            return None
        return self.continuously(over(op, ranges, found[0], *parts[1:]), [found[1]], [found[2]])

    def _of_arguments(self, atom: Term) -> Limit | None:
        args, parts, reasons = list(atom.args), [], []
        for place, argument in enumerate(atom.args):
            if self.x not in argument.free:
                continue
            is_array = argument.op == "array"
            if not is_array and (argument.sort not in ("real", "int") or _is_an_index(atom, place)):
                return None
            ranges, [entry] = opened(argument, self.context.variables | {self.x}) if is_array else ([], [argument])
            if (found := self._entries(ranges, entry)) is None:
                return None
            args[place] = over("array", ranges, found[0])
            parts.append(found[1])
            reasons.append(found[2])
        return self.continuously(built(atom.op, args, atom.numbers), parts, reasons)


def _is_an_index(atom: Term, place: int) -> bool:
    head = atom.args[0].sort
    return atom.op == "apply" and isinstance(head, tuple) and head[0][place - 1] == "int"
