"""The prover of one claim. Trusted for one thing: `conclude` accepts only a theorem of exactly what the claim says."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from verify.elaborate.claims import Claim, Entry, Fact, Need, Obligation, Proof, Scope
from verify.elaborate.lower import Lowering
from verify.elaborate.lower_needs import Needs
from verify.elaborate.tree import Binder, Expr, Op, Symbol
from verify.elaborate.walk import cited, proof_checks, statement_of
from verify.kernel.formulas import TRUE
from verify.kernel.terms import Rejected, Term, TooLarge
from verify.kernel.theorem import Theorem, assume
from verify.prove.derived import for_all, parts_of, restate
from verify.prove.facts import universals
from verify.prove.goals import Goal
from verify.prove.hints import hinted, written_values
from verify.prove.parts import about_integers
from verify.prove.search import OutOfTime, Search
from verify.prove.structure import Assembly, entry_by_entry
from verify.prove.tactics import at_growing_levels, prove, side_condition

Effort = Literal["quick", "full"]
GLUE_SECONDS = 10.0


@dataclass(frozen=True)
class Attempt:
    proved: bool
    method: str | None = None  # "normal form", "linear arithmetic", "sympy" or "z3"
    facts: tuple[Entry | Claim, ...] = ()  # these three are filled in only with `explain`
    rules: tuple[str, ...] = ()
    queries: tuple[str, ...] = ()
    tried: tuple[str, ...] = ()
    timed_out: bool = False


class Prover:
    def __init__(self, claim: Claim, explain: bool = False) -> None:
        self._claim = claim
        self._lowering = Lowering()
        self._needs = Needs(self._lowering)
        self._search = Search(side_condition, explain)
        self._search.written_vectors = self._lowering.written_vectors
        self._goals: dict[Need | Obligation, Term] = {}
        self._cited: dict[Claim, Term] = {}
        self._proved: dict[Need | Obligation, Theorem] = {}
        self._defined: list[tuple[Need, list[Theorem]]] = []

    def attempt(self, check: Need | Obligation, seconds: float, effort: Effort) -> Attempt:
        search = self._search
        search.tried = {"the normal form": None}
        theorem = self._within(seconds, lambda: self._theorem_of(check, effort))
        if theorem is None:
            return Attempt(False, tried=tuple(search.tried), timed_out=search.cut_short)
        self._proved[check] = theorem
        if isinstance(check, Need) and (useful := list(_beyond_ranges(search, theorem))):
            self._defined.append((check, useful))
        return self._account(check, theorem)

    def contradiction(self, seconds: float, effort: Effort) -> Attempt:
        """Tries to prove `false` from the claim's scope. The attempt's facts are the entries that clash."""
        self._search.failed.clear()  # an earlier attempt may have given up on these for lack of time
        check = Obligation(
            "claim",
            self._claim.scope,
            Expr(Op.FALSE, (), self._claim.conclusion.type, self._claim.span),
            self._claim.span,
        )
        explain, self._search.explain = self._search.explain, True
        try:
            theorem = self._within(seconds, lambda: self._theorem_of(check, effort))
        finally:
            self._search.explain = explain
        if theorem is None or self._beyond(theorem, self._claim.scope) != set():
            return Attempt(False, timed_out=self._search.cut_short)
        used = theorem.hypotheses - {TRUE}
        return Attempt(True, facts=tuple(entry for entry in self._claim.scope if self._says(entry) in used))

    def conclude(self) -> tuple[Claim, ...] | None:
        """The claims that it rests on, if the kernel has a theorem of this claim."""
        claim = self._claim
        return self._concluded(claim.proof or claim.unaided, claim.scope, claim.conclusion, claim.needs)

    def conclude_witness(self) -> tuple[Claim, ...] | None:
        """The same, for the statement that the author's values break the claim."""
        witness = self._claim.witness
        return self._concluded(witness.proof, (), witness.proof.goal, ()) if witness else None

    def _concluded(
        self, reason: Proof | Obligation, scope: Scope, statement: Expr, needs: tuple[Need, ...]
    ) -> tuple[Claim, ...] | None:
        checks = [*needs, *(proof_checks(reason) if isinstance(reason, Proof) else [reason])]
        if not all(check in self._proved and self._is_theorem_of(check) for check in checks):
            return None
        assembly = Assembly(self._lowering, self._proved, self._glue)
        theorem = (
            self._within(GLUE_SECONDS, lambda: assembly.proof(reason))
            if isinstance(reason, Proof)
            else self._proved[reason]
        )
        if type(theorem) is not Theorem or theorem.conclusion is not self._lowering.at(statement, {}):
            return None
        sources = {claim: self._says(claim) for claim in cited(self._claim)}
        if not self._beyond(theorem, scope) <= set(sources.values()):
            return None
        used = set().union(theorem.hypotheses, *[self._proved[check].hypotheses for check in checks])
        return tuple(claim for claim, said in sources.items() if said in used and not claim.in_prelude)

    def _is_theorem_of(self, check: Need | Obligation) -> bool:
        theorem = self._proved[check]
        hinted_at = {self._says(hint.source) for hint in check.hints} if isinstance(check, Obligation) else set()
        return theorem.conclusion is self._goal_of(check) and self._beyond(theorem, check.scope) <= hinted_at

    def _beyond(self, theorem: Theorem, scope: Scope) -> set[Term]:
        """The hypotheses that the scope does not grant."""
        return set(theorem.hypotheses).difference([TRUE], map(self._says, scope))

    def _says(self, source: Entry | Claim) -> Term:
        if not isinstance(source, Claim):
            return self._lowering.hypothesis(source)
        if source not in self._cited:
            self._cited[source] = self._lowering.at(statement_of(source), {})
        return self._cited[source]

    def _goal_of(self, check: Need | Obligation) -> Term:
        if check not in self._goals:
            self._goals[check] = (
                self._needs.of(check.term, {}) if isinstance(check, Need) else self._lowering.at(check.statement, {})
            )
        return self._goals[check]

    def _within(self, seconds: float, work: Callable[[], Theorem | None]) -> Theorem | None:
        try:
            with self._search.attempt(seconds):
                return work()
        except (OutOfTime, Rejected, ValueError):
            logging.getLogger(__name__).debug("no theorem", exc_info=True)
        except TooLarge as error:
            self._search.tried[f"expanding it, but {error}"] = None
        return None

    def _theorem_of(self, check: Need | Obligation, effort: Effort) -> Theorem | None:
        statement, search = self._goal_of(check), self._search
        if statement is TRUE:
            return restate(TRUE)
        scope = check.scope if isinstance(check, Need) else check.allowed
        hints = check.hints if isinstance(check, Obligation) else ()
        search.named_values = lambda: [self._lowering.value(each, {}) for each in written_values(scope)]
        pointed = tuple(
            each
            for hint in hints
            for each in hinted(search, self._lowering, hint, assume(self._says(hint.source)), scope)
        )
        premises = [
            assume(said) for entry in scope if isinstance(entry, Binder) and (said := self._says(entry)) is not TRUE
        ]
        facts = [assume(self._says(entry)) for entry in scope if isinstance(entry, Fact)]
        background = parts_of([*self._definedness(check, scope), *facts])
        goal = Goal(search, statement, parts_of(premises), background, parts_of(pointed))
        theorem = at_growing_levels(goal, effort == "full")
        return theorem and search.release(theorem)

    def _definedness(self, check: Need | Obligation, scope: Scope) -> Iterator[Theorem]:
        """What was shown on the way to the terms in scope being defined, such as that a denominator is not 0."""
        for need, theorems in self._defined:
            in_scope = len(need.scope) <= len(check.scope) and (
                not need.scope or need.scope[-1] is check.scope[len(need.scope) - 1]
            )
            if in_scope and (scope is check.scope or _is_part_of(need, check, scope)):
                yield from theorems

    def _glue(self, statement: Term, premises: list[Theorem]) -> Theorem | None:
        theorem = entry_by_entry(self._search, statement, premises)
        for level in (1, 2):
            theorem = theorem or prove(Goal(self._search, statement, parts_of(premises), level=level))
        return theorem and self._search.release(theorem)

    def _account(self, check: Need | Obligation, theorem: Theorem) -> Attempt:
        steps, pending = {id(theorem): theorem}, [theorem]
        while pending:
            more = [premise for premise in pending.pop().premises if id(premise) not in steps]
            steps |= {id(each): each for each in more}
            pending += more
        rules = sorted({each.rule for each in steps.values()})
        method = next((name for rule, name in _METHODS.items() if rule in rules), "normal form")
        if not self._search.explain:
            return Attempt(True, method)
        sources = [*check.scope, *(hint.source for hint in (check.hints if isinstance(check, Obligation) else ()))]
        used = {id(each): each for each in sources if self._says(each) in theorem.hypotheses - {TRUE}}
        queries = dict.fromkeys(each.query for each in steps.values() if each.query)
        return Attempt(True, method, tuple(used.values()), tuple(r for r in rules if r not in _LOGIC), tuple(queries))


_METHODS = {"sympy": "sympy", "z3": "z3", "weighted_sum": "linear arithmetic"}
_LOGIC = ("assume", "discharge", "tautology", "specialise", "chain", "z3", "sympy")


def _beyond_ranges(search: Search, defined: Theorem) -> Iterator[Theorem]:
    """The parts that say more than that an index is in range."""
    for fact in universals(search, defined):
        if not about_integers(fact.body) or fact.body.op == "not":
            yield for_all(fact.variables, fact.theorem)


def _is_part_of(need: Need, check: Need | Obligation, allowed: Scope) -> bool:
    """Under `by only`: whether the need is that of the step itself, of a fact that it names, or of a `let`."""
    statements = [entry.statement for entry in allowed if isinstance(entry, Fact)]
    statements += [check.statement] if isinstance(check, Obligation) else []
    terms = [*statements, *[side for each in statements for side in each.args]]
    return any(need.term is term for term in [*terms, *[e.value for e in allowed if isinstance(e, Symbol)]])


def holds(statement: Expr, seconds: float) -> bool | None:
    """Whether a statement without free names is defined and proved; None if the clock cut the search short."""
    whole, need = Obligation("claim", (), statement, statement.span), Need((), statement, statement.span)
    prover = Prover(Claim("", "theorem", statement.span, (), statement, (need,), whole))
    deadline = time.monotonic() + seconds
    for check in (need, whole):
        if not (attempt := prover.attempt(check, deadline - time.monotonic(), "full")).proved:
            return None if attempt.timed_out else False
    return prover.conclude() is not None
