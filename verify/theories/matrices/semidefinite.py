"""Proves a goal about inner products as a weighted sum of the facts and of squares, found by a semidefinite solver."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from verify.kernel import rules
from verify.kernel.arithmetic import log, scale
from verify.kernel.formulas import FALSE, at_least, equal, greater
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, assume
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.search import fallible
from verify.prove.goals.goal import Goal, Prove, Strategy
from verify.prove.goals.guesses import VECTOR
from verify.prove.goals.instances import at_members, extended
from verify.prove.lemmas.enriching import enriched
from verify.prove.rewriting.prepare import prepared
from verify.prove.rewriting.simplify import polynomial_form, simplify_fact
from verify.prove.rewriting.steps import rewritten
from verify.prove.terms.derived import TRUTH, by_contradiction, parts_of
from verify.prove.terms.indexing import has_offsets
from verify.prove.terms.parts import COMPARISONS, atoms, monomials, subterms, unique
from verify.prove.terms.polynomials import exp_part
from verify.theories.matrices.quadratic.checking import ABOUT_PARAMETERS, falsity_by, in_cases
from verify.theories.matrices.quadratic.points import MOST_POINTS, instances_at_points
from verify.theories.matrices.quadratic.rows import Rows
from verify.theories.matrices.spaces import Space, spaces

MOST_VECTORS = 14  # the solver's work grows with the sixth power
MOST_PARAMETERS = 6
MOST_SPLITS = 3  # of the parameters' region, within each other
MOST_CERTIFICATES = 2  # that are checked for one region


@extensions.shortcuts(20)
def _for_a_class_of_functions(goal: Goal) -> Iterator[Strategy]:
    """Where facts bound inner products for all vectors, the search through their instances is long."""
    general = [part for fact in goal.known for part in subterms(fact.conclusion) if part.op == "forall"]
    inside = {each.op for part in general if part.bound[0].sort == VECTOR for each in subterms(part)}
    if goal.statement.op in ("ge", "gt") and not inside.isdisjoint(("sum", "norm")):
        yield by_squares


@extensions.strategies(15)
def _at_full_effort(goal: Goal, prove: Prove) -> Theorem | None:
    """The solver takes longer to load than a quick search takes to fail."""
    return by_squares(goal, prove) if goal.level > 1 else None


def by_squares(goal: Goal, _: Prove) -> Theorem | None:
    if goal.statement.op not in ("ge", "gt") and goal.statement is not FALSE:
        return None
    key = ("squares", goal.statement, *[each.conclusion for each in goal.known])
    if goal.search.has_given_up(key):
        return None
    steps = list(at_members(goal.denied(), MOST_POINTS))
    others = [each for each in goal.known if each.conclusion.op != "forall" or not has_offsets([each.conclusion])]
    raw = extended(goal.part(goal.statement, others).denied(), steps)  # with its steps in the place of a recurrence
    context = enriched(prepared(raw), 1, thorough=False)
    given = [context.facts[each] for each in unique([*context.focus, *context.facts])]
    given += _tangents(given)
    for instances in instances_at_points(context, raw):
        bounds = [each for each in (*given, *instances) if _is_bound(each)]
        if _is_bound(given[0]) and (falsity := goal.search.decide(FALSE, bounds, ABOUT_PARAMETERS)):
            return by_contradiction(goal.statement, falsity)
        if falsity := _refuted(extended(context, filter(_is_bound, instances)), [*given, *instances], MOST_SPLITS):
            return by_contradiction(goal.statement, falsity)
    goal.search.give_up(key)
    return None


def _tangents(facts: Sequence[Theorem]) -> list[Theorem]:
    """A rate may be a power of e, where a step gives a linear one."""
    rates = unique(exp_part(each) for fact in facts for each in monomials(fact.conclusion))
    return [
        rules.exp_series(scale(log(each), way), 1) for each in rates if each.free and not each.height for way in (1, -1)
    ]


def _is_bound(fact: Theorem) -> bool:
    """On parameters, so that it may settle a sign."""
    return not fact.conclusion.height


def _polynomial(context: Context, facts: Sequence[Theorem]) -> list[Theorem]:
    def cleared(fact: Theorem) -> Theorem:
        return rewritten(context, simplify_fact(context, fact), polynomial_form)

    return list(parts_of(cleared(each) if each.conclusion.op in COMPARISONS else each for each in facts))


def _spaces(context: Context, facts: Sequence[Theorem]) -> list[Space]:
    """Those that share no inner product, the plain ones first."""
    present = unique(atom for each in facts if each.conclusion.op in COMPARISONS for atom in atoms(each.conclusion))
    chosen: list[Space] = []
    for space in sorted(spaces(context, present), key=lambda each: -len(each.pairs)):
        if all(space.pairs.keys().isdisjoint(other.pairs) for other in chosen):
            chosen.append(space)
    return chosen


@fallible
def _refuted(context: Context, facts: Sequence[Theorem], splits: int) -> Theorem | None:
    facts = _polynomial(context, facts)
    found = _spaces(context, facts)
    if not found:
        return None
    context.search.trying("a sum of squares")
    rows = Rows(context, found, facts)

    def in_case(case: Term) -> Theorem | None:
        if impossible := context.search.decide(FALSE, [*rows.region, assume(case)], ABOUT_PARAMETERS):
            return impossible
        return _refuted(context.assuming([case]), [*facts, assume(case)], splits - 1) if splits else None

    if false := next((each for each in rows.facts if each.conclusion is FALSE), None):
        return false
    if piecewise := next((each for each in rows.parameters if each.op in ("abs", "reciprocal")), None):
        return in_cases(context, _cases(piecewise), in_case)
    for first in _strict(rows):
        problem, used, vectors = rows.problem(first)
        if problem.vectors > MOST_VECTORS or problem.parameters > MOST_PARAMETERS:
            return None

        from verify.prove.solvers.squares.choosing import certificates  # slow to load

        for certificate in islice(certificates(problem, context.search.fuel), MOST_CERTIFICATES):
            if falsity := falsity_by(certificate, rows, used, vectors, in_case):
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
