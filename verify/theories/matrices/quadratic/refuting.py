"""Looks for a contradiction among comparisons as a sum of squares, in cases on the parameters if need be."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from verify.kernel.arithmetic import scale
from verify.kernel.formulas import FALSE, at_least, equal, greater
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, assume
from verify.prove.facts.context import Context
from verify.prove.facts.search import fallible
from verify.prove.rewriting.simplify import polynomial_form, simplify_fact
from verify.prove.rewriting.steps import rewritten
from verify.prove.solvers.squares.problem import Problem
from verify.prove.terms.derived import TRUTH, parts_of
from verify.prove.terms.parts import COMPARISONS, atoms, unique
from verify.theories.matrices.quadratic.checking import ABOUT_PARAMETERS, InCase, falsity_by, in_cases
from verify.theories.matrices.quadratic.monomials import in_monomials
from verify.theories.matrices.quadratic.rows import Rows
from verify.theories.matrices.spaces import Space, spaces

MOST_VECTORS = 14  # the solver's work grows with the sixth power
MOST_PARAMETERS = 6
MOST_SPLITS = 3  # of the parameters' region, within each other
MOST_CERTIFICATES = 2  # that are checked for one region


def _polynomial(context: Context, facts: Sequence[Theorem]) -> list[Theorem]:
    def cleared(fact: Theorem) -> Theorem:
        return rewritten(context, simplify_fact(context, fact), polynomial_form)

    return list(parts_of(cleared(each) if each.conclusion.op in COMPARISONS else each for each in facts))


def _spaces(context: Context, facts: Sequence[Theorem]) -> list[Space]:
    """Those that share no inner product, the largest first."""
    present = unique(atom for each in facts if each.conclusion.op in COMPARISONS for atom in atoms(each.conclusion))
    chosen: list[Space] = []
    for space in sorted(spaces(context, present), key=lambda each: -len(each.pairs)):
        if all(space.pairs.keys().isdisjoint(other.pairs) for other in chosen):
            chosen.append(space)
    return chosen


@fallible
def refuted(context: Context, facts: Sequence[Theorem], splits: int = MOST_SPLITS) -> Theorem | None:
    facts = _polynomial(context, facts)
    found = _spaces(context, facts)
    if not found:
        of_numbers = in_monomials(context, facts) if facts else None
        return of_numbers and _by_certificate(Rows(context, [], []), *of_numbers, lambda _: None)
    rows = Rows(context, found, facts)

    def in_case(case: Term) -> Theorem | None:
        if impossible := context.search.decide(FALSE, [*rows.region, assume(case)], ABOUT_PARAMETERS):
            return impossible
        return refuted(context.assuming([case]), [*facts, assume(case)], splits - 1) if splits else None

    if false := next((each for each in rows.facts if each.conclusion is FALSE), None):
        return false
    if piecewise := next((each for each in rows.parameters if each.op in ("abs", "reciprocal")), None):
        return in_cases(context, _cases(piecewise), in_case)
    for first in _strict(rows):
        problem, used, vectors = rows.problem(first)
        if problem.vectors > MOST_VECTORS or problem.parameters > MOST_PARAMETERS:
            return None
        if falsity := _by_certificate(rows, problem, used, vectors, in_case):
            return falsity
    return None


def _by_certificate(
    rows: Rows, problem: Problem, facts: Sequence[Theorem], vectors: Sequence[tuple[Space, Term]], in_case: InCase
) -> Theorem | None:
    from verify.prove.solvers.squares.choosing import certificates  # slow to load

    rows.context.search.trying("a sum of squares")
    for found in islice(certificates(problem, rows.context.search.fuel), MOST_CERTIFICATES):
        of_facts = {place: weight for place, weight in found.rows.items() if place < len(facts)}
        if falsity := falsity_by(found._replace(rows=of_facts), rows, facts, vectors, in_case):
            return falsity
    return None


def _cases(atom: Term) -> list[Term]:
    """In each of them an absolute value or a denominator goes away."""
    up, down = atom.args[0], scale(atom.args[0], -1)
    return [at_least(up), at_least(down)] if atom.op == "abs" else [equal(up), greater(up), greater(down)]


def _strict(rows: Rows) -> Iterator[Theorem]:
    """The facts that may make the sum positive: the goal's denial, or if that is weak, any strict fact."""
    strict = [each for each in rows.facts if each.conclusion.op == "gt" and each not in rows.region]
    if strict and strict[0] is rows.facts[0]:
        yield strict[0]
    else:
        yield from (TRUTH, *strict[:MOST_CERTIFICATES])
