"""What is known at one point of a search: facts, the universal ones opened, and the equations that rewrite."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import wraps
from typing import Any, TypeVar

from verify.kernel.formulas import TRUE, conjuncts, negate, within
from verify.kernel.terms import Range, Term
from verify.kernel.theorem import Theorem, assume
from verify.prove.facts.forms import Equation, TwoValued, Universal, polarities, universals
from verify.prove.facts.search import Search
from verify.prove.terms.derived import Step, detach, split
from verify.prove.terms.parts import is_quantified, literals

Result = TypeVar("Result")
MOST_CASES = 4  # in a fact that side conditions are shown from; z3 splits on each


class Context:
    def __init__(self, search: Search) -> None:
        self.search = search
        self.facts: dict[Term, Theorem] = {}
        self.focus: dict[Term, None] = {}  # the facts that come from denying the goal, or from a hint
        self.simple: list[Theorem] = []  # the facts that side conditions are shown from
        self.ranges: tuple[Range, ...] = ()  # of the sums that it lies under
        self.sealed: frozenset[Term] = frozenset()  # the facts whose quantifiers are left closed
        self.namings: frozenset[Term] = frozenset()  # the facts "if this forall fails, it fails at this name"
        self.universals: list[Universal] = []
        self.equations: list[Equation] = []
        self.two_valued: list[TwoValued] = []
        self.symmetric: list[Equation] = []  # each swaps the indices of a matrix
        self.rewritten: frozenset[Term] = frozenset()  # variables that a theory has rewrites of its own for
        self.absorbed: frozenset[Term] = frozenset()  # the facts of which it has made those rewrites
        self.notes: dict[type, Any] = {}  # what a theory has prepared, by its type; copies share it
        self.style: Callable[[Context, Term], Step | None] | None = None  # a rewrite that is tried on every term
        self.unfolds = False  # whether the laws that are tagged `unfold` rewrite
        self.variables: frozenset[Term] = frozenset()
        self.shown: dict[Term, Theorem] = {}  # side conditions, which stay true when a fact is added
        self.memo: dict[tuple[object, ...], Any] = {}  # what may change when a fact is added
        self.outside: tuple[Context, frozenset[Term]] | None = None  # under a sum: the context around it, the indices
        self._opened: set[tuple[Term, bool, bool]] = set()  # a forall, whether asserted, whether only in some case

    def copy(self) -> Context:
        child = Context.__new__(Context)
        child.__dict__.update(self.__dict__)
        for name in ("facts", "simple", "focus", "universals", "equations", "two_valued", "shown", "_opened"):
            setattr(child, name, getattr(self, name).copy())
        child.memo, child.outside = {}, None
        return child

    def assuming(self, statements: Iterable[Term]) -> Context:
        """With further hypotheses, which the caller must discharge. The result is shared: do not add to it."""
        key = tuple(statements)
        if key and key not in self.memo:
            self.memo[key] = child = self.copy()
            for statement in key:
                child.add(assume(statement))
        return self.memo[key] if key else self

    def under(self, ranges: Sequence[Range]) -> Context:
        child = self.assuming(conjuncts(within(ranges)))
        if ranges:
            child.outside = self, frozenset(each.variable for each in ranges)
            child.ranges = (*self.ranges, *ranges)
        return child

    def add(self, theorem: Theorem, focused: bool = False, sealed: bool = False) -> None:
        """Opens what the theorem says of all values and names what it says to exist, unless it is `sealed`."""
        for statement in self._record(theorem, focused):
            if sealed:
                self.sealed |= {statement}
                continue
            # "The forall holds, or fails at this name" asserts the forall in one case, which is no reason to open it.
            for quantified, asserted in polarities(statement.args[1] if statement in self.namings else statement):
                if asserted:
                    self._open(quantified)
                else:
                    self._name_witness(quantified, focused)

    def add_form_of(self, original: Term, source: Context, theorem: Theorem) -> None:
        """Another form of a fact of `source`, where its witnesses have their names already."""
        for statement in self._record(theorem, original in source.focus):
            is_naming = original in source.namings and statement.op == "implies"
            if is_naming:
                self.namings |= {statement}
            if original in source.sealed:
                self.sealed |= {statement}
            for quantified, asserted in polarities(statement.args[1] if is_naming else statement):
                if asserted and original not in source.sealed:
                    self._open(quantified)

    def _record(self, theorem: Theorem, focused: bool) -> list[Term]:
        new = []
        for part in split(theorem):
            statement = part.conclusion
            if focused and statement is not TRUE:
                self.focus[statement] = None
            if statement is not TRUE and (statement not in self.facts or statement in self.sealed):
                self.search.spend(10)
                self.memo = {}
                if _is_simple(statement) and statement not in self.facts:
                    self.simple.append(part)
                self.facts[statement] = part
                self.sealed -= {statement}
                self.variables |= statement.free
                new.append(statement)
        return new

    def _open(self, quantified: Term) -> None:
        known = self.facts.get(quantified)
        if (quantified, True, known is None) not in self._opened:
            self._opened.add((quantified, True, known is None))
            for each in universals(self.search, known or assume(quantified), guards=() if known else (quantified,)):
                self.universals.append(replace(each, source=quantified))

    def _name_witness(self, quantified: Term, focused: bool) -> None:
        known = self.facts.get(negate(quantified))
        if (quantified, False, known is None) not in self._opened:
            self._opened.add((quantified, False, known is None))
            law = self.search.witness(quantified)
            if not known and law.conclusion.op == "implies":
                self.namings |= {law.conclusion}
            self.add(detach(law, known) if known else law, focused)

    def plain_facts(self) -> list[Theorem]:
        return list(self.facts.values())


def remembered(work: Callable[[Context, Term], Result]) -> Callable[[Context, Term], Result | None]:
    """Caches in the context. A question that comes up while it is being answered has no answer."""

    @wraps(work)
    def cached(context: Context, term: Term) -> Result | None:
        while context.outside and context.outside[1].isdisjoint(term.free):
            context = context.outside[0]
        memo, key = context.memo, (work, term)
        if key not in memo:
            context.search.spend(15 + 2 * len(term.args))
            memo[key] = None
            try:
                memo[key] = work(context, term)
            except BaseException:
                del memo[key]
                raise
        return memo[key]

    return cached


def _is_simple(statement: Term) -> bool:
    leaves = literals(statement)
    return len(leaves) == 1 or (
        statement.op != "implies" and len(leaves) <= MOST_CASES and not is_quantified(statement)
    )
