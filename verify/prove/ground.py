"""Looks for a contradiction among prepared facts, with ever more lemmas about the terms that occur in them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations_with_replacement, islice

from verify.documents.records import record
from verify.kernel.algebra import algebra
from verify.kernel.arithmetic import subtract
from verify.kernel.formulas import FALSE, TRUE, equal, negate
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, tautology
from verify.prove.context import Context
from verify.prove.derived import parts_of, restate, split
from verify.prove.gram import Gram, gram_facts
from verify.prove.growth import further_growth_laws, growth_laws
from verify.prove.laws import enriched
from verify.prove.lifting import lifted, summed_as_they_are
from verify.prove.nonlinear import Problem, clash_in
from verify.prove.parts import (
    atoms,
    deep_atoms,
    deep_atoms_in,
    is_call,
    is_first_order,
    is_quantified,
    monomials,
    subterms,
    unique,
)
from verify.prove.polynomials import degree, nonlinear_monomials
from verify.prove.products import products
from verify.prove.ranges import splitting_laws
from verify.prove.relevance import connected, relevant
from verify.prove.search import fallible
from verify.prove.signs import monomial_sign, show_all
from verify.prove.simplify import polynomial_form
from verify.prove.squares import mean_laws, perfect_squares


@record(eq=False)
class Level:
    """How much work to do. Level 0 is for side conditions."""

    number: int
    law_rounds: int
    sum_rounds: int
    product_rounds: int
    most_lemmas: int  # of one kind, in one round
    solver_steps: tuple[int, ...]

    @property
    def thorough(self) -> bool:
        return self.number > 1


FEW_TARGETS = 6
LEVELS = {
    0: Level(0, 2, 1, 1, 30, (10_000,)),
    1: Level(1, 3, 2, 1, 80, (20_000,)),
    2: Level(2, 5, 4, 2, 250, (30_000, 150_000)),
    3: Level(3, 8, 5, 3, 500, (600_000, 2_000_000)),
}


@fallible
def _by_algebra(context: Context) -> Theorem | None:
    """An equation between quotients, which the focus denies."""
    for denial in context.focus:
        goal = negate(denial)
        quotients = [atom for atom in deep_atoms(goal) if atom.op == "reciprocal"] if goal.op == "eq" else []
        # One denominator is multiplied out later, which takes less time than loading sympy.
        conditions = [negate(equal(atom.args[0])) for atom in quotients]
        if len(quotients) > 1 and (nonzero := show_all(context, conditions, harder=True)) is not None:
            context.search.trying("algebra with quotients")
            if proof := algebra(goal, nonzero):
                return tautology(FALSE, proof, context.facts[denial])
    return None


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
        self.gram = Gram()
        self._seen: set[object] = set()
        self._checked = 0

    def linearly(self) -> Theorem | None:
        self.search.trying("linear arithmetic")
        stages: tuple[Callable[[], Theorem | None], ...] = (
            self._algebra,
            self._laws,
            self._products_for_focus,
            partial(self._polynomial_forms, focused=True),
            partial(self._polynomial_forms, focused=False),
            self._signs,
            self._first_problem,  # the sums are often mere names
            self._growth,
            self._sums,
            self._vectors,
            self._first_problem,
            self._products,
        )
        for stage in stages:
            if proof := self.given.get(FALSE) or fallible(stage)() or self._linear():
                return proof
        return None

    @fallible
    def nonlinearly(self, first: bool) -> Theorem | None:
        """With the level's smallest budget, or with the others."""
        steps = self.level.solver_steps[:1] if first else self.level.solver_steps[1:]
        return clash_in(self.search, list(self._problems()), steps, self.level.number) if steps else None

    def _algebra(self) -> Theorem | None:
        self._learn(self.multiples, perfect_squares(self.context.focus))
        return _by_algebra(self.context)

    def _laws(self) -> None:
        self.context = enriched(self.context, self.level.law_rounds, self.level.thorough)
        self.focus = [each for each in self.context.focus if is_first_order(each) or not is_quantified(each)]
        self.given = dict(self.context.facts)
        self._learn_signs(self.focus)

    def _known(self) -> list[Theorem]:
        forms = [part for parts in self.polynomial.values() for part in parts]
        return list((self.given | {each.conclusion: each for each in forms} | self.laws).values())

    def _near(self) -> list[Term]:
        """The statements whose terms deserve lemmas, nearest to the focus first."""
        known = [fact for fact in self._known() if fact.conclusion.op != "forall"]
        near = connected(known, deep_atoms_in(self.focus))
        return unique([*self.focus, *[fact.conclusion for fact in (*near, *known)]])

    def _linear(self) -> Theorem | None:
        facts = [*self._known(), *self.multiples.values()]
        if len(facts) == self._checked:
            return None
        self._checked = len(facts)
        return self.search.linear(FALSE, facts)

    def _learn(self, kind: dict[Term, Theorem], theorems: Iterable[Theorem]) -> list[Term]:
        parts = {part.conclusion: part for part in parts_of(theorems) if part.conclusion is not TRUE}
        new = {said: part for said, part in parts.items() if said not in self.given and said not in kind}
        kind |= new
        return list(new)

    def _learn_signs(self, statements: Iterable[Term]) -> None:
        for monomial in unique(monomial for each in statements for monomial in monomials(each)):
            if monomial.op not in ("variable", "exp") and (sign := monomial_sign(self.context, monomial)):
                self._learn(self.multiples if monomial.op == "times" else self.laws, [sign.theorem])
            for atom in atoms(monomial) if monomial.op == "times" else ():
                if atom.op == "sum" and (sign := monomial_sign(self.context, atom)):
                    self._learn(self.laws, [sign.theorem])

    def _signs(self) -> None:
        self._learn_signs(self._near())

    def _polynomial_forms(self, focused: bool) -> None:
        for statement, fact in self.given.items():
            wanted = (statement in self.context.focus) is focused and _may_become_polynomial(statement)
            if wanted and (step := polynomial_form(self.context, statement)):
                self.polynomial[statement] = split(restate(step[0], fact, step[1]))
                self.focus += [part.conclusion for part in self.polynomial[statement] if focused]

    def _growth(self) -> None:
        if laws := growth_laws(self.context, self._near(), self.level.thorough):
            self.search.trying("tangents and monotonicity of exp and log")
            self._learn_signs(self._learn(self.laws, laws))

    def _sums(self, statements: Sequence[Term] | None = None) -> Theorem | None:
        if statements is None:
            self._learn(self.laws, summed_as_they_are(self.context))
            statements = self._near()
        most_degree = max(map(degree, statements), default=0) + self.level.number
        for _ in range(self.level.sum_rounds):
            sums = [atom for atom in deep_atoms_in(statements) if atom.op == "sum"]
            found = lifted(
                self.context, sums, min(self.level.number, 2), self._seen, self.level.most_lemmas, most_degree
            )
            statements = self._learn(self.laws, found)
            if self.context.style.shifted:
                present = deep_atoms_in(each.conclusion for each in self._known())
                self._learn(self.laws, splitting_laws(self.context, present))
            if not statements:
                break
            self.search.trying("summing the facts about each term")
            if proof := self._linear():
                return proof
            self._learn_signs(statements)
            if proof := self._linear():
                return proof
        return None

    def _vectors(self) -> Theorem | None:
        if self.context.style.shifted and not self.level.thorough:
            return None  # each shifted range is a space of its own, which makes too many
        self.gram = gram_facts(self.context, self._near(), self.focus, self.level.thorough)
        if not self.gram.squares:
            return None
        self.search.trying("squares and Cauchy-Schwarz")
        new = self._learn(self.laws, self.gram.squares) + self._learn(self.multiples, self.gram.lengths)
        self._learn(self.multiples, self.gram.more_squares + self.gram.minors)
        self._learn_signs(new)
        return self._linear() or self._sums(new)

    def _products_for_focus(self) -> None:
        targets = nonlinear_monomials(self.focus)
        if len(targets) <= FEW_TARGETS:
            self._learn(self.multiples, products(self.context, self._known(), targets, 1, set(), 2 * FEW_TARGETS))

    def _products(self) -> Theorem | None:
        facts = [*self._known(), *self.gram.lengths, *self.gram.more_squares[:12]]
        statements = self._near()
        self._learn(self.multiples, mean_laws(self.context, self.focus))
        for _ in range(self.level.product_rounds):
            targets = nonlinear_monomials(statements)
            found = products(self.context, facts, targets, self.level.number, self._seen, self.level.most_lemmas)
            statements = self._learn(self.multiples, found)
            self._learn_signs(statements)
            if proof := self._linear():
                return proof
        return None

    def _first_problem(self) -> Theorem | None:
        """One small try, which costs less than the products do."""
        return clash_in(self.search, list(islice(self._problems(), 1)), self.level.solver_steps[:1], 0)

    def _problems(self) -> Iterator[Problem]:
        gram, as_written = self.gram, [*self.given.values(), *self.laws.values()]
        cleared = [part for statement, fact in self.given.items() for part in self.polynomial.get(statement, [fact])]
        cleared += self.laws.values()
        if gram.basis_minors:
            yield self._in_basis(relevant(cleared + gram.basis_minors, self.focus))
        choices = [cleared + gram.minors, cleared, as_written + gram.lengths]
        if self.level.thorough:
            choices += [
                cleared + further_growth_laws(self.context, self._near()),
                as_written + gram.lengths + gram.minors,
            ]
        yield from (Problem(relevant(facts, self.focus)) for facts in choices)

    def _in_basis(self, facts: list[Theorem]) -> Problem:
        """Makes the inner products of a basis the unknowns, which are fewer where only differences matter."""
        renamed, restored = {}, {}
        for space, basis in self.gram.bases:
            for (first, u), (second, v) in combinations_with_replacement(basis.items(), 2):
                pivot, whole = space.inner(first, second), space.inner(u, v)
                if pivot.op == "sum" and pivot is not whole and pivot not in renamed:
                    name = self.search.fresh("real")
                    renamed[pivot], restored[name] = subtract(name, subtract(whole, pivot)), whole
        has_norms = any(atom.op == "norm" for fact in facts for atom in atoms(fact.conclusion))
        return Problem(facts) if has_norms else Problem(facts, renamed, restored)
