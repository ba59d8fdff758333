"""Puts the theorems of a proof's steps together into one theorem of its goal, by the kernel's rules."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from verify.kernel.arithmetic import constant
from verify.kernel.binders import exists, forall, instance
from verify.kernel.formulas import FALSE, TRUE, at_least, implies, negate
from verify.kernel.terms import Rejected, Term, fits
from verify.kernel.theorem import Theorem, assume, discharge, generalise, induction, instantiate, propagates
from verify.language.lowering.terms import Lowering
from verify.language.tree.chance import is_random
from verify.language.tree.claims import (
    Assume,
    Calc,
    Cases,
    Fix,
    Have,
    Induct,
    Need,
    Obligation,
    Obtain,
    Proof,
    Scope,
    Step,
    Suppose,
    Take,
)
from verify.language.tree.expressions import Binder, Expr, Symbol
from verify.language.tree.substitute import mention
from verify.prove.facts.search import Search, fallible
from verify.prove.terms.derived import cut, detach, is_existence, restate

Glue = Callable[[Term, list[Theorem]], Theorem | None]


class Assembly:
    """`glue` proves a statement that is another form of its premises, where propagation does not see that."""

    def __init__(self, lowering: Lowering, proved: Mapping[Need | Obligation, Theorem], glue: Glue) -> None:
        self.lowering, self.proved, self.glue = lowering, proved, glue

    def proof(self, proof: Proof) -> Theorem:
        goals = [self._lower(proof.goal)]
        for step in proof.steps:
            if isinstance(step, Fix | Assume | Take):
                goals.append(self._lower(step.goal))
            else:
                goals.append(FALSE if isinstance(step, Suppose) else goals[-1])
        theorem = self._follows(goals[-1], self._end(proof.end, goals[-1]))
        for step, goal in zip(reversed(proof.steps), reversed(goals[:-1]), strict=True):
            theorem = self._before(step, goal, theorem)
        return theorem

    def _lower(self, statement: Expr) -> Term:
        return self.lowering.statement(statement)

    def _follows(self, goal: Term, *premises: Theorem) -> Theorem:
        if propagates(goal, [each.conclusion for each in premises]) or premises[0].conclusion is goal:
            return restate(goal, *premises)
        if (theorem := self.glue(goal, list(premises))) is None:
            raise Rejected("a step does not give what the one before it needs")
        return theorem

    def _checked(self, obligation: Obligation) -> Theorem:
        if obligation not in self.proved:
            raise Rejected("a step is not proved")
        return self.proved[obligation]

    def _have(self, step: Have, theorem: Theorem) -> Theorem:
        return cut(self.proof(step.reason) if isinstance(step.reason, Proof) else self._checked(step.reason), theorem)

    def _before(self, step: Step, goal: Term, theorem: Theorem) -> Theorem:
        """From a theorem of what is left to show after the step, a theorem of the goal before it."""
        said = self.lowering.hypothesis
        match step:
            case Have():
                return self._have(step, theorem)
            case Calc(links, fact):
                theorem = cut(self._follows(said(fact), *[assume(said(link.fact)) for link in links]), theorem)
                for link in reversed(links):
                    theorem = self._have(link, theorem)
                return theorem
            case Obtain():
                return self._obtain(step, theorem)
            case Fix(binder):
                return self._follows(goal, self._closed((binder,), theorem))
            case Assume(fact, written) | Suppose(fact, written):
                return self._follows(goal, discharge(said(fact), self._have(written, theorem) if written else theorem))
            case Take(symbol, premise):
                return self._take(symbol, goal, [theorem, *([self._checked(premise)] if premise else [])])
            case Obligation():
                raise Rejected("a gap is admitted")
        return theorem

    def _closed(self, entries: Scope, theorem: Theorem) -> Theorem:
        for entry in reversed(entries):
            theorem = discharge(self.lowering.hypothesis(entry), theorem)
            if isinstance(entry, Binder):
                theorem = generalise(self.lowering.variable(entry.symbol), theorem)
        return theorem

    def _obtain(self, step: Obtain, theorem: Theorem) -> Theorem:
        goal, said = theorem.conclusion, self.lowering.hypothesis
        statement = said(step.fact)
        denial = self._follows(negate(statement), discharge(statement, theorem), assume(negate(goal)))
        for binder in reversed(step.binders):
            statement = exists(self.lowering.variable(binder.symbol), said(binder), statement)
            denial = self._follows(negate(statement), self._closed((binder,), denial))
        return restate(goal, discharge(negate(goal), self._follows(FALSE, denial, self._checked(step.existence))))

    def _take(self, symbol: Symbol, goal: Term, evidence: list[Theorem]) -> Theorem:
        if propagates(goal, [each.conclusion for each in evidence]):
            return restate(goal, *evidence)
        named, lowering = mention(symbol, symbol.span), self.lowering
        for lower in [lowering.random_value] if is_random(named) else [lowering.value, lowering.random_value]:
            if is_existence(goal) and fits((value := lower(named, {})).sort, goal.args[0].bound[0].sort):
                there = discharge(negate(goal), instantiate(assume(negate(goal)), value))
                return self._follows(goal, there, *evidence)
        return self._follows(goal, *evidence)

    def _end(self, end: Obligation | Cases | Induct, goal: Term) -> Theorem:
        if isinstance(end, Obligation):
            return self._checked(end)
        if isinstance(end, Induct):
            return self._induct(end, goal)
        branches = [self._closed((fact,), self.proof(branch)) for fact, branch in end.cases]
        return self._follows(goal, self._checked(end.cover), *branches)

    def _induct(self, step: Induct, goal: Term) -> Theorem:
        lowering, start = self.lowering, constant(step.start)
        counter, claim = lowering.variable(step.counter.symbol), lowering.hypothesis(step.hypothesis)
        base = self._closed(step.base_entries, self.proof(step.base))
        following = self._closed((step.counter, step.hypothesis, *step.step_entries), self.proof(step.step))
        always = forall(counter, implies(at_least(counter, start), claim))
        theorem = self._follows(always, induction(counter, start, claim), base, following)
        here = lowering.variable(step.variable)
        if always.op == "forall":
            theorem = instantiate(theorem, here)
        theorem = self._past(at_least(here, start), theorem)
        for entry in step.generalised:
            if isinstance(entry, Binder) and self._is_bound(entry, step.generalised, goal):
                theorem = instantiate(theorem, lowering.variable(entry.symbol))
            theorem = self._past(lowering.hypothesis(entry), theorem)
        return theorem

    def _is_bound(self, binder: Binder, entries: Scope, goal: Term) -> bool:
        """Whether the statement of the induction has a quantifier for the binder. A vacuous one is dropped."""
        later = entries[entries.index(binder) + 1 :]
        rest = implies(self.lowering.hypothesis(binder), self.lowering.closure(later, goal))
        return self.lowering.variable(binder.symbol) in rest.free

    def _past(self, condition: Term, theorem: Theorem) -> Theorem:
        statement = theorem.conclusion
        if condition is TRUE:
            return theorem
        if statement.op == "implies":
            rest = statement.args[1]
        else:
            rest = FALSE if statement is negate(condition) else statement  # "condition implies false" is its negation
        return self._follows(rest, theorem, assume(condition))


@fallible
def entry_by_entry(search: Search, goal: Term, premises: list[Theorem]) -> Theorem | None:
    """By linear arithmetic, under the quantifiers that the goal shares with its premises."""
    if goal.op == "implies":
        guard = assume(goal.args[0])
        opened = [detach(each, guard) if each.conclusion.args[:1] == goal.args[:1] else each for each in premises]
        proof = entry_by_entry(search, goal.args[1], [*opened, guard])
        return proof and discharge(goal.args[0], proof)
    if goal.op != "forall":
        return search.linear(goal, premises)
    name = search.fresh(goal.bound[0].sort)
    alike = [each.conclusion.op == "forall" and each.conclusion.bound[0].sort == name.sort for each in premises]
    opened = [instantiate(each, name) if is_alike else each for each, is_alike in zip(premises, alike, strict=True)]
    proof = entry_by_entry(search, instance(goal, name), opened)
    return proof and restate(goal, generalise(name, proof))
