"""Reads comparisons as linear in inner products and other unknowns, with coefficients that hold the parameters."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, combine, factors, log, monomial_of, multiply, scale, signed_content, summands
from verify.kernel.binders import for_each
from verify.kernel.formulas import at_least, equal
from verify.kernel.terms import Rational, Term
from verify.kernel.theorem import Theorem
from verify.prove.facts.context import Context
from verify.prove.facts.signs import Sign, atom_sign, monomial_sign, shows, sign_of, times
from verify.prove.facts.throughout import at_indices
from verify.prove.lemmas.products import as_sign
from verify.prove.rewriting.simplify import polynomial_form
from verify.prove.rewriting.steps import rewritten
from verify.prove.solvers.squares.problem import Polynomial, Problem, Row, Unknown
from verify.prove.terms.derived import TRUTH, distinct, restate
from verify.prove.terms.indexing import entrywise
from verify.prove.terms.parts import COMPARISONS, atoms, is_call, monomials, size, unique
from verify.prove.terms.polynomials import divide, factor_atoms, linear_in, multiple_of, root_of
from verify.theories.matrices.spaces import Space
from verify.theories.reals.quotients import cancels
from verify.theories.sums.summing import summed_zero, vanishes_with_squares

MOST_PASSES = 12  # of one equation over one fact; each lowers a degree


class Elimination(NamedTuple):
    """The equation says that slope*monomial is something without the monomial."""

    monomial: Term
    slope: Sign
    equation: Theorem


def multiple(fact: Theorem, weight: Sign) -> tuple[Theorem, Rational]:
    """The fact times the weight's size, as a part of a weighted sum. The weight of an equation may have any sign."""
    whole = multiply(fact.conclusion.args[0], weight.size)
    if fact.conclusion.op == "eq":
        return rules.times_zero(fact, weight.size), signed_content(whole)[0]
    return times(as_sign(fact), weight).theorem, abs(signed_content(whole)[0])


def of_any_sign(term: Term) -> Sign:
    return Sign(term, 1, False, TRUTH)


def _without_negative_powers(fact: Theorem) -> Theorem:
    """Only a power of e can have one."""
    powers = [pair for each in monomials(fact.conclusion) for pair in factors(each) if pair[1] < 0]
    factor = monomial_of({atom: -exponent for atom, exponent in sorted(powers, key=lambda pair: -pair[1])})
    return multiple(fact, Sign(factor, 1, True, rules.exp_sign(log(factor))))[0] if powers else fact


class Rows:
    """The facts, with as many parameters and vectors taken out as their equations allow."""

    def __init__(self, context: Context, spaces: Sequence[Space], facts: Sequence[Theorem]) -> None:
        self.context, self.spaces = context, spaces
        self.pairs = {atom: (place, *pair) for place, space in enumerate(spaces) for atom, pair in space.pairs.items()}
        self.facts = [each for each in facts if each.conclusion.op in COMPARISONS and not self._is_square(each)]
        self.facts = list(map(_without_negative_powers, self.facts))
        for atom in [each for each in self._parameters() if each.op == "reciprocal"]:
            if (sign := sign_of(context, atom.args[0])) and sign.strict and (one := cancels(context, atom.args[0])):
                self._eliminate(
                    [Elimination(atom, sign_of(context, multiple_of(one.conclusion.args[0], atom)) or sign, one)]
                )
        for root in [each for each in self._parameters() if each.op == "sqrt"]:
            if allowed := shows(context, at_least(root.args[0])):
                self.facts.append(
                    restate(equal(multiply(root, root), root.args[0]), rules.root_law(root.args[0]), allowed)
                )
        self.parameters = self._parameters()
        signs = [sign.theorem for each in self.parameters if (sign := atom_sign(context, each))]
        self.facts = distinct([*self.facts, *[each for each in signs if each.conclusion.op in COMPARISONS]])
        while found := next(filter(None, map(self._of_parameter, self.facts)), None):
            half = root_of(found.monomial)
            self.facts += [rules.square(half)] if half else []
            self._eliminate([found])
        self._gone: list[Elimination] = []
        for fact in facts:
            self._use_vector_equation(fact)
        for fact in self.facts:
            self._use_vanishing_square(fact)
        present = set(factor_atoms(*[each.conclusion.args[0] for each in self.facts if each.conclusion.args]))
        self.parameters = [each for each in self.parameters if each in present]
        self.region = [each for each in self.facts if self._is_of_parameters(each.conclusion)]

    def _is_square(self, fact: Theorem) -> bool:
        """A law of inner products alone says nothing that the sum of squares cannot."""
        return not fact.hypotheses and all(each in self.pairs for each in monomials(fact.conclusion))

    def _parameters(self) -> list[Term]:
        """What multiplies an inner product or the value of a function, and the variables that bound those."""
        found = []
        for monomial in unique(each for fact in self.facts for each in monomials(fact.conclusion)):
            others = [atom for atom, _ in factors(monomial) if atom not in self.pairs and not is_call(atom)]
            if len(others) < len(list(factors(monomial))):
                found += [atom for atom in others if atom.op not in ("norm", "indicator")]
        for fact in self.facts:
            own = atoms(fact.conclusion)
            if not set(own).isdisjoint(found) and all(
                a in found or (a.op, a.sort) == ("variable", "real") for a in own
            ):
                found += own
        roots = {a for f in self.facts for m in monomials(f.conclusion) for a, e in factors(m) if e.denominator > 1}
        return [each for each in unique(found) if each not in roots]

    def _is_of_parameters(self, statement: Term) -> bool:
        return statement.op in COMPARISONS and all(each in self.parameters for each in atoms(statement))

    def _of_parameter(self, fact: Theorem) -> Elimination | None:
        if fact.conclusion.op != "eq" or not self._is_of_parameters(fact.conclusion):
            return None
        number, options = fact.conclusion.args[0], []
        rows = [each.conclusion for each in self.facts if each is fact or not self._is_of_parameters(each.conclusion)]
        everywhere = [dict(factors(monomial)) for each in rows for monomial in monomials(each)]
        for atom in atoms(number):
            is_always_squared = all(powers.get(atom, 0) % 2 == 0 for powers in everywhere)
            monomial = multiply(atom, atom) if is_always_squared else atom
            slope = multiple_of(number, monomial)
            if atom not in atoms(slope) and (sign := sign_of(self.context, slope)) and sign.strict:
                options.append(Elimination(monomial, sign, fact))
        return min(options, key=lambda each: len(atoms(each.slope.term)), default=None)

    def _eliminate(self, eliminations: Iterable[Elimination]) -> None:
        for each in eliminations:
            reduced = [self._reduced(fact, each) for fact in self.facts]
            self.facts = distinct(fact for fact in reduced if fact.conclusion is not TRUTH.conclusion)

    def _reduced(self, fact: Theorem, by: Elimination) -> Theorem:
        for _ in range(MOST_PASSES):
            if fact.conclusion.op not in COMPARISONS or not any(
                divide(m, by.monomial) for m in monomials(fact.conclusion)
            ):
                break
            weight = scale(multiple_of(fact.conclusion.args[0], by.monomial), -by.slope.direction)
            self.context.search.spend(10 * (size(weight) * size(by.equation.conclusion) + size(fact.conclusion)))
            fact = rules.weighted_sum([multiple(fact, by.slope), multiple(by.equation, of_any_sign(weight))])
        return fact

    def _use_vanishing_square(self, fact: Theorem) -> None:
        """A vector whose square is not positive is 0. No finite weight on that fact could say so."""
        for each in self._gone:
            fact = self._reduced(fact, each)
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
        products = {}
        for base in space.base:
            for other in space.coordinates(vector):
                if (atom := space.inner(base, other)).op == "sum":
                    space.pairs.setdefault(atom, (base, other))
                    self.pairs.setdefault(atom, (place, base, other))
            law = summed_zero(self.context, space.ranges, multiply(vector, base), rules.times_zero(entry, base))
            products[base] = law
        options = [(base, sign_of(self.context, slope)) for base, slope in space.coordinates(vector).items()]
        usable = [base for base, sign in sorted(options, key=lambda o: -space.base.index(o[0])) if sign and sign.strict]
        taken = {self.pairs[each.monomial][1] for each in self._gone if len(set(self.pairs[each.monomial][1:])) == 1}
        pivot = min(
            (base for base in usable if base not in taken),
            key=lambda b: len(atoms(space.coordinates(vector)[b])),
            default=None,
        )
        for base in sorted(products, key=lambda each: each is not pivot):
            law = products[base]
            for each in self._gone:
                law = self._reduced(law, each)
            if law.conclusion.op != "eq":
                continue
            atom = space.inner(pivot, base) if pivot else ONE
            parts = linear_in(law.conclusion.args[0], atom) if atom in self.pairs else None
            if parts and (sign := sign_of(self.context, parts[0])) and sign.strict:
                self._gone.append(Elimination(atom, sign, law))
                self._eliminate(self._gone[-1:])
            else:
                self.facts.append(law)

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
