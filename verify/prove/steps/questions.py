"""What a step asks of the kernel. Trusted: an answer counts only if `Question.is_answered_by` it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import field
from functools import cached_property

from verify.documents.records import record
from verify.kernel.calculus import INTERCHANGE
from verify.kernel.formulas import TRUE
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.language.lowering.needs import Needs
from verify.language.lowering.terms import Lowering
from verify.language.theory.laws import laws
from verify.language.tree.claims import Claim, Entry, Fact, Hint, Need, Obligation, Scope
from verify.language.tree.expressions import Binder, Expr, Symbol
from verify.language.tree.obligations import statement_of


@record(eq=False)
class Question:
    """Does the goal follow from these statements? A search for the answer sees nothing else."""

    goal: Term
    premises: Sequence[Term] = ()  # of the binders
    facts: Sequence[Term] = ()
    defined: Sequence[Term] = ()  # what was shown on the way to the terms in scope being defined
    hints: Sequence[tuple[Hint, Term]] = ()  # each with what its source says
    # These only suggest terms to try.
    scope: Scope = ()
    vectors: dict[Term, None] = field(default_factory=dict)
    statement: Expr | None = None  # the goal as it is written

    @cached_property
    def granted(self) -> frozenset[Term]:
        return frozenset([TRUE, *self.premises, *self.facts, *self.defined, *[said for _, said in self.hints]])

    def is_answered_by(self, theorem: Theorem) -> bool:
        return type(theorem) is Theorem and theorem.conclusion is self.goal and theorem.hypotheses <= self.granted


class Questions:
    """Of one claim."""

    def __init__(self, interchanges: bool = False) -> None:
        laws()  # the kernel learns them here, before any search or replay
        self.lowering = Lowering()
        self.axioms = [INTERCHANGE] if interchanges else []  # every step of such a claim may use it
        self._needs = Needs(self.lowering, interchanges=interchanges)

    def says(self, source: Entry | Claim) -> Term:
        if isinstance(source, Claim):
            return self.lowering.once(source, lambda: self.lowering.at(statement_of(source), {}))
        return self.lowering.hypothesis(source)

    def goal_of(self, check: Need | Obligation) -> Term:
        if isinstance(check, Need):
            return self.lowering.once(check, self._needs.of_line, check.term)
        return self.lowering.statement(check.statement)

    def of(self, check: Need | Obligation, met: Iterable[Need]) -> Question:
        """`met` are the needs that have been proved."""
        vectors = self.lowering.written_vectors = {}
        if self.goal_of(check) is TRUE:
            return Question(TRUE)
        scope = check.scope if isinstance(check, Need) else check.allowed
        binders = [entry for entry in scope if isinstance(entry, Binder)]
        for binder in binders:  # now, so that its name does not depend on whether a search comes across it
            self.lowering.variable(binder.symbol)
        premises = [said for binder in binders if (said := self.says(binder)) is not TRUE]
        premises += self.axioms
        facts = [said for entry in scope if isinstance(entry, Fact) and (said := self.says(entry)) is not TRUE]
        self.lowering.written_vectors = {}
        defined = [self.goal_of(need) for need in standing_before(check, met)]
        hints = [(hint, self.says(hint.source)) for hint in (check.hints if isinstance(check, Obligation) else ())]
        shown, written = list(dict.fromkeys(defined)), check.statement if isinstance(check, Obligation) else None
        return Question(self.goal_of(check), premises, facts, shown, hints, scope, vectors, written)


def standing_before(check: Need | Obligation, needs: Iterable[Need]) -> list[Need]:
    scope = check.scope
    found = [n for n in needs if not n.scope or (len(n.scope) <= len(scope) and n.scope[-1] is scope[len(n.scope) - 1])]
    return (
        [need for need in found if _is_part_of(need, check)] if isinstance(check, Obligation) and check.only else found
    )


def _is_part_of(need: Need, check: Obligation) -> bool:
    """Under `by only`: whether the need is that of the step itself, of a fact that it names, or of a `let`."""
    allowed = check.allowed
    statements = [check.statement, *[entry.statement for entry in allowed if isinstance(entry, Fact)]]
    terms = [*statements, *[side for each in statements for side in each.args]]
    return any(need.term is term for term in [*terms, *[e.value for e in allowed if isinstance(e, Symbol)]])
