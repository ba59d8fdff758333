"""Reasoning near an end, and the everyday rules of limits, each from the definition.

What holds near the end is a hypothesis about the variable, so the rest of the prover can use it as it is.
`Nearby.eventually` takes those hypotheses away again.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from verify.fuel import STEPS_A_SECOND
from verify.kernel import limits
from verify.kernel.arithmetic import ONE, ZERO, absolute, add, scale, signed_content, value_of
from verify.kernel.binders import apply, function, substitute
from verify.kernel.formulas import FALSE, TRUE, at_least, both, greater, implies, negate
from verify.kernel.integrals import End
from verify.kernel.limits import Approach, finite, is_not_at, near, tends
from verify.kernel.terms import Term, order
from verify.kernel.theorem import Theorem, assume, discharge, instantiate
from verify.prove.facts.context import Context
from verify.prove.facts.signs import Sign, sign_of
from verify.prove.goals.goal import Goal, Prove
from verify.prove.rewriting.simplify import by_simplifying, simplify
from verify.prove.terms.derived import TRUTH, by_contradiction, parts_of, restate, supposing
from verify.prove.terms.indexing import is_named_by_the_search
from verify.prove.terms.parts import atoms, is_quantified, subterms
from verify.theories.reals.lemmas import abs_bounds

SIDE_WORK = STEPS_A_SECOND // 10  # for a side condition that is not plain. Many that are asked about are false
OPEN_SIGNS = ("open signs",)  # the key of the numbers whose signs a limit has turned on, and which the facts leave open
STATEMENTS = ("tends", "eventually")


class Limit(NamedTuple):
    body: Term
    target: End
    theorem: Theorem  # tends(along, body, target)

    @property
    def way(self) -> int:
        """0 if it is finite."""
        return int(value_of(self.target.way) or 0)

    @property
    def value(self) -> Term:
        return self.target.value


def opened(atom: Term, variable: Term) -> tuple[Approach, Term]:
    """The approach of a `lim`, `tends` or `eventually`, and its first part."""
    first, *rest = [apply(function(atom.bound, part), [variable]) for part in atom.args]
    rest += [TRUE] * (atom.op == "eventually")
    return Approach(variable, End(*rest[-3:-1]), rest[-1]), first


def target_of(tending: Term) -> End:
    return End(*tending.args[1:3])


@lru_cache(maxsize=1 << 12)
def speaks_of(statement: Term, ops: tuple[str, ...]) -> bool:
    return bool(statement.height) and any(part.op in ops for part in subterms(statement))


def _linked(statement: Term, facts: Sequence[Theorem]) -> tuple[Theorem, ...]:
    """Those about integers alone, and those that a chain of other variables links to the statement."""
    names = {fact: {each for each in fact.conclusion.free if each.sort != "int"} for fact in facts}
    reached = set(statement.free)
    while more := {each for fact, own in names.items() if reached & own for each in own} - reached:
        reached |= more
    is_counted = any(each.sort == "int" for each in statement.free)
    return tuple(fact for fact, own in names.items() if not own or reached & own or (is_counted and _counts(fact)))


def _counts(fact: Theorem) -> bool:
    return any(each.sort == "int" and each.op == "variable" for each in atoms(fact.conclusion))


class Nearby:
    """The approach's variable must be one that the goal's facts do not speak of."""

    def __init__(self, goal: Goal, prove: Prove, along: Approach) -> None:
        self.goal, self.prove, self.along = goal, prove, along
        self.search, self.x = goal.search, along.variable
        self._held: dict[Term, Theorem] = {}  # a hypothesis, and that it holds eventually
        self._shown: dict[Term, Theorem | None] = {}

    @cached_property
    def plain(self) -> Goal:
        """With the facts that say nothing of limits, and what plainly holds near the end."""
        facts = [each for each in self.goal.known if not speaks_of(each.conclusion, STATEMENTS)]
        here = [assume(self.along.filter), assume(is_not_at(self.x, self.along.end))]
        here.append(self.within(self.of_variable(), ONE))
        return replace(self.goal.leaf(TRUE, [*facts, *parts_of(here)]), is_grounded=True)

    @cached_property
    def context(self) -> Context:
        return self.plain.context()

    @cached_property
    def fixed(self) -> Context:
        """Without what holds only near the end."""
        facts = tuple(each for each in self.plain.facts if self.x not in each.conclusion.free)
        return replace(self.plain, facts=facts).context()

    def show(self, statement: Term, *more: Theorem, work: int = SIDE_WORK, opens: bool = True) -> Theorem | None:
        """With no look at limits, and unless it `opens` them, none at quantified facts."""
        if not more and statement in self._shown:
            return self._shown[statement]
        proof = self.search.linear(statement, parts_of(more)) if more else None
        proof = proof or by_simplifying(self.context if self.x in statement.free else self.fixed, statement)
        if proof is None and work and statement is not FALSE:
            with self.search.fuel.portion(work):
                facts = [
                    each for each in (*self.plain.facts, *parts_of(more)) if opens or not is_quantified(each.conclusion)
                ]
                if self.x not in statement.free:  # what holds only near the end must not become a hypothesis
                    facts = [each for each in facts if self.x not in each.conclusion.free]
                proof = self.prove(replace(self.plain, statement=statement, facts=_linked(statement, facts), level=1))
        if work and opens and not more:
            self._shown[statement] = proof
        return proof

    def learn(self, fact: Theorem) -> None:
        """One that does not speak of the variable, for later side conditions."""
        self.fixed.add(fact)
        self.plain = replace(self.plain, facts=(*self.plain.facts, fact))

    def fixed_sign(self, number: Term) -> Sign | None:
        """A strict one, of a number that does not move."""
        if (sign := sign_of(self.fixed, number)) and sign.strict:
            return sign
        for way in [sign.direction] if sign else (1, -1):
            if number is not ZERO and (proof := self.show(greater(scale(number, way)))):
                return Sign(number, way, True, proof)
        if number.free and all(each.sort == "real" and not is_named_by_the_search(each) for each in number.free):
            self.search.kept.setdefault(OPEN_SIGNS, {})[signed_content(number)[1]] = None
        return None

    # Between hypotheses and `eventually`.

    def held(self, statement: Term, eventually: Theorem) -> Theorem:
        """The statement, from a theorem that it holds eventually with no filter."""
        self._held.setdefault(statement, eventually)
        return assume(statement)

    def eventually(self, here: Theorem) -> Theorem:
        x, end, passes = self.along
        wanted, said = limits.eventually(self.along, here.conclusion), implies(passes, here.conclusion)
        here = supposing(passes, self.search.release(here, [x]))
        used = sorted(here.hypotheses & self._held.keys(), key=order)
        for hypothesis in (*used, is_not_at(x, end)):
            here = discharge(hypothesis, here)
        always = self.search.generalise(x, restate(implies(both(is_not_at(x, end), *used), said), here))
        law = limits.eventually_follows(Approach(x, end), used, said)
        return restate(wanted, law, always, *[self._held[each] for each in used])

    def within(self, limit: Limit, margin: Term, positive: Theorem = TRUTH, passes: Term | None = None) -> Theorem:
        """That the body is near its limit. A margin towards infinity need not be positive."""
        along, wanted = self.along._replace(filter=passes or self.along.filter), near(limit.body, limit.target, margin)
        if limit.way and greater(margin) not in (TRUE, positive.conclusion):
            wide, size = add(absolute(margin), ONE), abs_bounds(margin)
            return self.search.obvious(wanted, self.within(limit, wide, self.search.obvious(greater(wide), size)), size)
        law = limits.tends_means(along, limit.body, limit.target)
        always = restate(law.conclusion.args[0].args[1], law, limit.theorem)
        eventually = restate(limits.eventually(along, wanted), instantiate(always, margin), positive)
        said = self.held(implies(along.filter, wanted), eventually)
        return said if passes else restate(wanted, said, assume(along.filter))

    def by_definition(self, body: Term, target: End, reasons: Callable[[Term, Theorem], Sequence[Theorem]]) -> Limit:
        """Given a margin and that it is positive, the reasons put the body within it, by linear arithmetic."""
        self.search.spend(300)
        margin = self.search.fresh("real")
        positive = assume(greater(margin))
        here = self.search.obvious(near(body, target, margin), *parts_of([*reasons(margin, positive), positive]))
        always = self.search.generalise(margin, discharge(positive.conclusion, self.eventually(here)))
        return self._limit(body, target, limits.tends_means(self.along, body, target), always)

    def _limit(self, body: Term, target: End, *reasons: Theorem) -> Limit:
        return Limit(body, target, restate(tends(self.along, body, target), *reasons))

    # The rules.

    def of_variable(self) -> Limit:
        return self._limit(self.x, self.along.end, limits.variable_tends(self.along))

    def like(self, body: Term, *limits_: Limit, by: Sequence[Theorem] = (), target: End | None = None) -> Limit:
        """For a body that linear arithmetic squeezes between others, or equates with one."""
        return self.by_definition(
            body, target or limits_[0].target, lambda *margin: [*[self.within(each, *margin) for each in limits_], *by]
        )

    def negated(self, limit: Limit) -> Limit:
        return self.like(scale(limit.body, -1), limit, target=End(*[scale(each, -1) for each in limit.target]))

    def tidied(self, limit: Limit) -> Limit:
        step = simplify(self.fixed, limit.value)
        if step is None:
            return limit
        return self.like(limit.body, limit, by=[step[1]], target=finite(step[0]))

    def combined(self, outer: Callable[..., Term], *parts: Limit) -> Limit | None:
        """Of a function of finite limits, if it is continuous there."""
        holes = [self.search.fresh("real") for _ in parts]
        filled = [(hole, part.body, part.value) for hole, part in zip(holes, parts, strict=True)]
        return self.continuously(outer(*holes), filled, [part.theorem for part in parts])

    def continuously(
        self, outer: Term, parts: Sequence[tuple[Term, Term, Term]], reasons: Sequence[Theorem]
    ) -> Limit | None:
        self.search.spend(100 + 50 * len(parts))
        law = limits.tends_continuously(self.along, outer, parts)
        said = law.conclusion
        if said is TRUE:
            return None
        conditions, said = said.args if said.op == "implies" else (TRUE, said)
        given = {each.conclusion for each in reasons}
        rest = both(
            *[each for each in (conditions.args if conditions.op == "and" else [conditions]) if each not in given]
        )
        if (continuous := self.show(rest)) is None:
            return None
        body = substitute(outer, {hole: inner for hole, inner, _ in parts})
        return Limit(body, target_of(said), restate(said, law, continuous, *reasons))

    def passed(self, limit: Limit, here: Theorem, neared: Theorem | None = None) -> Theorem:
        """That a finite limit is not negative, as its body is not. With a filter, `neared` says that it can hold."""
        if (wanted := at_least(limit.value)) is TRUE:
            return TRUTH
        close = self.within(limit, scale(limit.value, -1), assume(negate(wanted)))
        never = self.eventually(self.search.obvious(FALSE, *parts_of([close, here])))
        return by_contradiction(wanted, restate(FALSE, never, neared or limits.variable_tends(self.along)))

    def dominated(self, body: Term, rising: Term, bound: Term, reasons: Sequence[Theorem]) -> Limit:
        """For a sequence whose steps are no longer than those of one that rises to no more than the bound."""
        law = limits.steps_dominated(self.x, body, rising, bound)
        _, said = opened(law.conclusion.args[0], self.x) if law.conclusion.op == "implies" else (None, TRUE)
        held = self.eventually(self.search.obvious(said, *parts_of(reasons)))
        return self._limit(body, finite(limits.limit(self.along, body)), law, held)

    def composed(self, inner: Limit, other: Approach, outer: Limit, stays: Theorem = TRUTH) -> Limit:
        """`stays` says that the inner term passes the other filter and is not at its end."""
        law = limits.tends_composed(self.along, inner.body, other, outer.body, outer.target)
        body = substitute(outer.body, {other.variable: inner.body})
        return self._limit(body, outer.target, law, inner.theorem, outer.theorem, self.eventually(stays))
