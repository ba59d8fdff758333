"""Looks for a contradiction among prepared facts, with ever more lemmas about the terms that occur in them."""

from __future__ import annotations

from collections.abc import Iterable

from verify.documents.records import record
from verify.kernel.formulas import FALSE, TRUE
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.search import fallible
from verify.prove.facts.signs import monomial_sign
from verify.prove.lemmas.enriching import enriched
from verify.prove.lemmas.nonlinear import clash_in
from verify.prove.lemmas.products import products
from verify.prove.rewriting.simplify import polynomial_form
from verify.prove.terms.derived import parts_of, restate, split
from verify.prove.terms.parts import (
    is_call,
    is_first_order,
    is_quantified,
    monomials,
    subterms,
    unique,
)
from verify.prove.terms.polynomials import nonlinear_monomials


@record(eq=False)
class Level:
    """How much work to do."""

    number: int
    law_rounds: int
    sum_rounds: int
    product_rounds: int
    most_lemmas: int  # of one kind, in one round
    solver_steps: tuple[int, ...]

    @property
    def thorough(self) -> bool:
        return self.number > 1


LEVELS = {
    1: Level(1, 3, 2, 1, 80, (20_000,)),
    2: Level(2, 5, 4, 2, 250, (30_000, 150_000)),
    3: Level(3, 8, 5, 3, 500, (600_000, 2_000_000)),
}


def _may_become_polynomial(statement: Term) -> bool:
    over_reals = statement.op == "forall" and statement.bound[0].sort == "real"
    return not is_quantified(statement) or (over_reals and not any(map(is_call, subterms(statement))))


class Saturation:
    """Both ways give a proof of `false`. `linearly` comes first, and gathers the lemmas."""

    def __init__(self, context: Context, level: Level) -> None:
        self.context, self.level, self.search = context, level, context.search
        self.focus: list[Term] = []
        self.given = dict(context.facts)
        self.polynomial: dict[Term, list[Theorem]] = {}  # a given fact, without its quotients and roots
        self.laws: dict[Term, Theorem] = {}  # what nonlinear arithmetic could not find by itself
        self.multiples: dict[Term, Theorem] = {}  # what it could
        self.multipliers: list[Theorem] = []  # those of the multiples that are worth multiplying again
        self.beside_written: list[Theorem] = []  # for z3, with the facts as they are written
        self.beside_polynomial: list[Theorem] = []  # for z3, with their polynomial forms
        self.seen: set[object] = set()
        self._checked = 0

    def linearly(self) -> Theorem | None:
        self.search.trying("linear arithmetic")
        for stage in extensions.stages:
            if proof := self.given.get(FALSE) or fallible(stage)(self) or self.linear():
                return proof
        return None

    @fallible
    def nonlinearly(self, first: bool) -> Theorem | None:
        """With the level's smallest budget, or with the others."""
        steps = self.level.solver_steps[:1] if first else self.level.solver_steps[1:]
        return clash_in(self.search, self._problems(), steps, self.level.number) if steps else None

    @extensions.stages(10)
    def _laws(self) -> None:
        self.context = enriched(self.context, self.level.law_rounds, self.level.thorough)
        self.focus = [each for each in self.context.focus if is_first_order(each) or not is_quantified(each)]
        self.given = dict(self.context.facts)
        self.learn_signs(self.focus)

    def known(self) -> list[Theorem]:
        forms = [part for parts in self.polynomial.values() for part in parts]
        return list((self.given | {each.conclusion: each for each in forms} | self.laws).values())

    def near(self) -> list[Term]:
        """The statements whose terms deserve lemmas, the focus first."""
        return unique([*self.focus, *[fact.conclusion for fact in self.known() if fact.conclusion.op != "forall"]])

    def linear(self) -> Theorem | None:
        facts = [*self.known(), *self.multiples.values()]
        if len(facts) == self._checked:
            return None
        self._checked = len(facts)
        return self.search.linear(FALSE, facts)

    def learn(self, kind: dict[Term, Theorem], theorems: Iterable[Theorem]) -> list[Term]:
        parts = {part.conclusion: part for part in parts_of(theorems) if part.conclusion is not TRUE}
        new = {said: part for said, part in parts.items() if said not in self.given and said not in kind}
        kind |= new
        return list(new)

    def learn_signs(self, statements: Iterable[Term]) -> None:
        for monomial in unique(monomial for each in statements for monomial in monomials(each)):
            if monomial.op not in ("variable", "exp") and (sign := monomial_sign(self.context, monomial)):
                self.learn(self.multiples if monomial.op == "times" else self.laws, [sign.theorem])

    @extensions.stages(31)
    def _other_polynomial_forms(self) -> None:
        self._polynomial_forms(focused=False)

    @extensions.stages(30)
    def _polynomial_forms(self, focused: bool = True) -> None:
        for statement, fact in self.given.items():
            wanted = (statement in self.context.focus) is focused and _may_become_polynomial(statement)
            if wanted and (step := polynomial_form(self.context, statement)):
                self.polynomial[statement] = split(restate(step[0], fact, step[1]))
                self.focus += [part.conclusion for part in self.polynomial[statement] if focused]

    @extensions.stages(100)
    def _products(self) -> Theorem | None:
        facts = [*self.known(), *self.multipliers]
        statements = self.near()
        for _ in range(self.level.product_rounds):
            targets = nonlinear_monomials(statements)
            found = products(self.context, facts, targets, self.seen, self.level.most_lemmas)
            statements = self.learn(self.multiples, found)
            if proof := self.linear():
                return proof
        return None

    @extensions.stages(50)  # the sums are often mere names
    @extensions.stages(90)
    def _first_problem(self) -> Theorem | None:
        """One small try, which costs less than the products do."""
        return clash_in(self.search, [self._cleared() + self.beside_polynomial], self.level.solver_steps[:1], 0)

    def _cleared(self) -> list[Theorem]:
        forms = [part for statement, fact in self.given.items() for part in self.polynomial.get(statement, [fact])]
        return [*forms, *self.laws.values()]

    def _problems(self) -> list[list[Theorem]]:
        as_written = [*self.given.values(), *self.laws.values(), *self.beside_written]
        problems = [self._cleared() + self.beside_polynomial, as_written]
        if self.level.thorough:
            problems.append([*self._cleared(), *extensions.last_resorts.all(self.context, self.near())])
        return problems
