"""Reads comparisons as linear in inner products and other unknowns, with coefficients that hold the parameters."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial, reduce
from itertools import product

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, combine, factors, monomial_of, multiply, summands
from verify.kernel.binders import for_each
from verify.kernel.formulas import TRUE, at_least, equal
from verify.kernel.terms import Rational, Term
from verify.kernel.theorem import Theorem
from verify.prove.facts.context import Context
from verify.prove.facts.signs import atom_sign, monomial_sign, shows, sign_of
from verify.prove.facts.throughout import at_indices
from verify.prove.rewriting.simplify import polynomial_form
from verify.prove.rewriting.steps import rewritten
from verify.prove.solvers.squares.problem import Polynomial, Problem, Row, Unknown
from verify.prove.terms.derived import TRUTH, distinct, restate
from verify.prove.terms.indexing import entrywise
from verify.prove.terms.parts import COMPARISONS, atoms, is_call, monomials, size, unique
from verify.prove.terms.polynomials import factor_atoms, root_of
from verify.theories.matrices.quadratic.eliminating import (
    Elimination,
    elimination,
    multiple,
    reduced,
    without_negative_powers,
)
from verify.theories.matrices.spaces import Space
from verify.theories.reals.quotients import cancels
from verify.theories.sums.summing import summed_zero, vanishes_with_squares


class Rows:
    """The facts, with as many parameters and vectors taken out as their equations allow."""

    def __init__(self, context: Context, spaces: Sequence[Space], facts: Sequence[Theorem]) -> None:
        self.context, self.spaces = context, spaces
        self.pairs = {atom: (place, *pair) for place, space in enumerate(spaces) for atom, pair in space.pairs.items()}
        comparisons = [each for each in facts if each.conclusion.op in COMPARISONS and not self._is_square(each)]
        self.facts = list(map(without_negative_powers, comparisons))
        self._gone: list[Elimination] = []
        self._define_roots_and_quotients()
        self.parameters = self._parameters()
        signs = [sign.theorem for each in self.parameters if (sign := atom_sign(context, each))]
        self.facts += [self._up_to_date(each) for each in signs if each.conclusion.op in COMPARISONS]
        while found := next(filter(None, map(self._of_parameter, self.facts)), None):
            half = root_of(found.monomial)
            self.facts += [rules.square(half)] if half else []
            self._eliminate(found)
        for fact in facts:
            self._use_vector_equation(fact)
        for fact in self.facts:
            self._use_vanishing_square(self._up_to_date(fact))
        self.facts = distinct(each for each in self.facts if each.conclusion is not TRUE)
        present = {atom for each in self.facts for atom in atoms(each.conclusion)}
        self.parameters = [each for each in self.parameters if each in present]
        self.region = [each for each in self.facts if self._is_of_parameters(each.conclusion)]

    def _is_square(self, fact: Theorem) -> bool:
        """A law of inner products alone says nothing that the sum of squares cannot."""
        return not fact.hypotheses and all(each in self.pairs for each in monomials(fact.conclusion))

    def _eliminate(self, by: Elimination) -> None:
        self._gone.append(by)
        self.facts = [reduced(self.context, fact, by) for fact in self.facts]

    def _up_to_date(self, fact: Theorem) -> Theorem:
        return reduce(partial(reduced, self.context), self._gone, fact)

    # Parameters.

    def _parameters(self) -> list[Term]:
        """What multiplies an inner product or the value of a function, and the variables that bound those."""
        found, present = [], unique(each for fact in self.facts for each in monomials(fact.conclusion))
        for monomial in present:
            others = [atom for atom, _ in factors(monomial) if atom not in self.pairs and not is_call(atom)]
            if len(others) < len(list(factors(monomial))):
                found += [atom for atom in others if atom.op not in ("norm", "indicator")]
        for own in [atoms(fact.conclusion) for fact in self.facts]:
            new = [each for each in own if each not in found]
            if len(new) < len(own) and all((each.op, each.sort) == ("variable", "real") for each in new):
                found += new
        fractional = {atom for each in present for atom, exponent in factors(each) if exponent.denominator > 1}
        return [each for each in unique(found) if each not in fractional]

    def _define_roots_and_quotients(self) -> None:
        context, parameters = self.context, self._parameters()
        radicands = {root: root.args[0] for root in parameters if root.op == "sqrt"}
        for root, inner in radicands.items():
            if allowed := shows(context, at_least(inner)):
                self.facts.append(restate(equal(multiply(root, root), inner), rules.root_law(inner), allowed))
        for atom in unique([*parameters, *factor_atoms(*radicands.values())]):
            one = cancels(context, atom.args[0]) if atom.op == "reciprocal" else None
            if one and (found := elimination(context, one, atom)):
                self._eliminate(found)

    def _is_of_parameters(self, statement: Term) -> bool:
        return statement.op in COMPARISONS and all(each in self.parameters for each in atoms(statement))

    def _of_parameter(self, fact: Theorem) -> Elimination | None:
        """One that the rows hold only in even powers is taken out by its square."""
        if fact.conclusion.op != "eq" or not self._is_of_parameters(fact.conclusion):
            return None
        rows = [each.conclusion for each in self.facts if each is fact or not self._is_of_parameters(each.conclusion)]
        odd = {atom for row in rows for each in monomials(row) for atom, exponent in factors(each) if exponent % 2}
        ways = [elimination(self.context, fact, a if a in odd else multiply(a, a)) for a in atoms(fact.conclusion)]
        return min(filter(None, ways), key=lambda each: len(atoms(each.slope.term)), default=None)

    # Vectors.

    def _use_vanishing_square(self, fact: Theorem) -> None:
        """A vector whose square is not positive is 0. No finite weight on that fact could say so."""
        products = [[atom for atom in atoms(m) if atom in self.pairs] for m in monomials(fact.conclusion)]
        if fact.conclusion.op != "ge" or not all(len(each) == 1 for each in products):
            return
        number, space = fact.conclusion.args[0], self.spaces[self.pairs[products[0][0]][0]]
        form = space.form(number)
        if len({each[0] for each in products}) * 2 != len(form) * (len(form) + 1):
            return
        base, vector = min(form.items(), key=lambda row: size(space.coordinates(row[1]).get(row[0], number)))
        sign = sign_of(self.context, diagonal) if (diagonal := space.coordinates(vector).get(base)) else None
        if sign and sign.strict and sign.direction < 0 and space.inner(vector, vector) is multiply(sign.term, number):
            law, square = vanishes_with_squares(space.ranges, vector), multiple(fact, sign)[0]
            self._use_vector_equation(restate(for_each(space.ranges, equal(vector)), law, square))

    def _use_vector_equation(self, fact: Theorem) -> None:
        found = entrywise(fact.conclusion, self.context.variables)
        for place, space in enumerate(self.spaces) if found else ():
            if found and tuple(found[0]) == space.ranges and space.weight.term is ONE:
                entry = rewritten(self.context, at_indices(fact, space.ranges, equal(found[1])), polynomial_form)
                # An equation with a vector that nothing else speaks of only defines that vector.
                if entry.conclusion.op == "eq" and set(space.coordinates(entry.conclusion.args[0])) <= set(space.base):
                    self._use_products(place, entry)

    def _use_products(self, place: int, entry: Theorem) -> None:
        """Takes the inner product of the equation with each vector, and so takes one vector out."""
        space, vector = self.spaces[place], entry.conclusion.args[0]
        slopes = space.coordinates(vector)
        for pair in product(space.base, slopes):
            if (atom := space.inner(*pair)).op == "sum":
                self.pairs.setdefault(atom, (place, *space.pairs.setdefault(atom, pair)))
        gone = {each.monomial for each in self._gone}
        left = [each for each in reversed(space.base) if each in slopes and space.inner(each, each) not in gone]
        signed = [each for each in left if (sign := sign_of(self.context, slopes[each])) and sign.strict]
        pivot = min(signed, key=lambda each: len(atoms(slopes[each])), default=None)
        for base in sorted(space.base, key=lambda each: each is not pivot):
            law = summed_zero(self.context, space.ranges, multiply(vector, base), rules.times_zero(entry, base))
            law, atom = self._up_to_date(law), space.inner(pivot, base) if pivot else ONE
            if atom in self.pairs and (found := elimination(self.context, law, atom)):
                self._eliminate(found)
            else:
                self.facts.append(law)

    # The problem for the solver.

    def problem(self, first: Theorem) -> tuple[Problem, list[Theorem], list[tuple[Space, Term]]]:
        """With the fact of each row, and each vector. The constant is an unknown that is positive."""
        others = [each for each in self.facts if each is not first and each not in self.region]
        numbers: dict[Term, int] = {ONE: 0}
        vectors: dict[tuple[int, Term], int] = {}

        def row(fact: Theorem) -> Row:
            terms: dict[Unknown, dict[tuple[int, ...], Rational]] = {}
            self.context.search.spend(5 * size(fact.conclusion))
            for powers, rest, weight in self._split(ONE if fact is TRUTH else fact.conclusion.args[0]):
                unknown: Unknown
                if rest in self.pairs:
                    place, *pair = self.pairs[rest]
                    unknown = tuple(sorted(vectors.setdefault((place, each), len(vectors)) for each in pair))
                else:
                    unknown = (numbers.setdefault(rest, len(numbers)),)
                terms.setdefault(unknown, {})[powers] = weight
            return Row("gt" if fact is TRUTH else fact.conclusion.op, terms)

        facts = [first, *others]
        rows = list(map(row, facts))
        signs = [sign.theorem for each in numbers if (sign := monomial_sign(self.context, each))]
        more = [each for each in signs if each.conclusion not in [fact.conclusion for fact in facts]]
        more = [each for each in more if each is TRUTH or each.conclusion.op in COMPARISONS]
        facts[1:1], rows[1:1] = more, list(map(row, more))
        region = [self.polynomial(each.conclusion.args[0]) for each in self.region]
        problem = Problem(len(self.parameters), len(vectors), rows, region)
        return problem, facts, [(self.spaces[place], entry) for place, entry in vectors]

    def _split(self, number: Term) -> Iterator[tuple[tuple[int, ...], Term, Rational]]:
        """For each term: the exponents of the parameters, the rest of its monomial, and its coefficient."""
        for monomial, weight in summands(number):
            powers = dict(factors(monomial))
            yield tuple(int(powers.pop(each, 0)) for each in self.parameters), monomial_of(powers), weight

    def polynomial(self, number: Term) -> Polynomial:
        return {powers: weight for powers, _, weight in self._split(number)}

    def term(self, polynomial: Polynomial) -> Term:
        return combine((monomial_of(dict(zip(self.parameters, m, strict=True))), c) for m, c in polynomial.items())
