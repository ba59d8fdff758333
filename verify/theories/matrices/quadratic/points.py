"""States the facts about all vectors at each of the points that occur, and at each pair of them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from verify.kernel import rules
from verify.kernel.arithmetic import summands
from verify.kernel.binders import apply, substitute
from verify.kernel.formulas import TRUE, greater
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove.facts.context import Context
from verify.prove.facts.forms import Universal
from verify.prove.facts.matching import Values, slots_in, slots_of, suggested
from verify.prove.facts.search import fallible
from verify.prove.facts.signs import show_all, shows
from verify.prove.goals.guesses import VECTOR, as_function
from verify.prove.rewriting.simplify import polynomial_form, simplified, simplify_fact
from verify.prove.terms.derived import for_all, restate, split
from verify.prove.terms.parts import COMPARISONS, is_closed, is_entry, size, subterms, unique
from verify.theories.matrices.quadratic.minimising import joined_bounds
from verify.theories.reals.lemmas import abs_bounds

MOST_POINTS = 8  # for one function; each brings a vector into the semidefinite program
MOST_INSTANCES = 130  # of one fact


def about_vectors(fact: Universal) -> bool:
    sorts = {each.sort for each in fact.variables}
    return fact.body.op in COMPARISONS and VECTOR in sorts and sorts <= {VECTOR, "int"}


def instances_at_points(context: Context, raw: Context) -> Iterator[list[Theorem]]:
    """Those of the facts themselves, and then those of what follows from them at other points."""
    facts = [part for fact in context.universals if about_vectors(fact) for part in _without_abs(fact)]
    statements = [each for each in unique([*raw.focus, *raw.facts]) if each.op in ("forall", "apply", *COMPARISONS)]
    joined = list(joined_bounds(context, facts))
    own: dict[Universal, list[Theorem]] = {}

    def stated(chosen: Iterable[Universal]) -> list[Theorem]:
        for fact in (chosen := list(chosen)):
            if fact not in own:
                own[fact] = _instances(context, fact, statements)
        return [each for fact in chosen for each in own[fact]]

    yield stated(facts)
    if joined:
        whole = [each for each in joined if len(each.fact.variables) == 2 and shows(context, greater(each.curvature))]
        implied = {source for each in whole for source in each.sources}
        signs = [each.opens_upwards for each in joined]
        yield signs + stated([*[each.fact for each in joined], *[fact for fact in facts if fact not in implied]])


def _without_abs(fact: Universal) -> list[Universal]:
    """A bound on an absolute value is two bounds."""
    number = fact.body.args[0]
    for atom, weight in summands(number) if fact.body.op == "ge" and not fact.guards else ():
        if atom.op == "abs" and weight < 0:
            bounds = split(abs_bounds(atom.args[0]))
            theorems = [rules.weighted_sum([(fact.theorem, 1), (each, -weight)]) for each in bounds]
            return [Universal(fact.variables, (), each.conclusion, each) for each in theorems]
    return [fact]


def _calls(statements: Iterable[Term]) -> Iterator[tuple[frozenset[Term], Term]]:
    """Each vector that a function or its derivative is taken at, with the variables that make up that function."""
    for part in unique(part for each in statements for part in subterms(each) if is_entry(part)):
        for argument in part.args[1:]:
            if argument.op == "array" and argument.sort == VECTOR and is_closed(argument):
                yield frozenset(v for v in part.args[0].free if not isinstance(v.sort, str)), argument


def _instances(context: Context, fact: Universal, statements: Sequence[Term]) -> list[Theorem]:
    calls = [(heads, point) for heads, point in _calls(statements) if point.free <= context.variables]
    own, slots = list(_calls([fact.theorem.conclusion])), slots_of(statements)
    patterns = slots_in(fact.theorem.conclusion)

    def values_for(unknown: Term) -> list[Term]:
        if unknown.sort == "int":
            found = suggested(unknown, patterns, {}, {unknown}, slots) or {}
            return [each for each in found if each.free <= context.variables] or [unknown]
        uses = [(heads, at) for heads, at in own if at.args[0] is apply(unknown, at.bound)]
        points = [
            point
            for heads, point in calls
            if not uses or any(heads & wanted and point.limits == at.limits for wanted, at in uses)
        ]
        points = unique(simplified(context, each) for each in points)
        return [as_function(each, context.variables) for each in points[:MOST_POINTS]]

    choices = list(product(*map(values_for, fact.variables)))[:MOST_INSTANCES]
    fact = _cleared(context, fact)
    found = (_instance(context, fact, dict(zip(fact.variables, each, strict=True))) for each in choices)
    return list(filter(None, found))


def _cleared(context: Context, fact: Universal) -> Universal:
    """Once, in place of at each instance."""
    step = None if fact.guards else polynomial_form(context, fact.body)
    if step is None or step[0].op not in COMPARISONS:
        return fact
    return Universal(fact.variables, (), step[0], restate(step[0], fact.theorem, step[1]))


@fallible
def _instance(context: Context, fact: Universal, values: Values) -> Theorem | None:
    context.search.spend(10 * size(fact.body) * (1 + sum(size(each.args[0]) for each in values.values() if each.bound)))
    left = [each for each, value in values.items() if each is value]
    if left:  # the index of a coordinate
        return for_all(left, fact.at(values))
    guards = show_all(context, fact.guards_at(values))
    if guards is None or substitute(fact.body, values) is TRUE:
        return None
    return simplify_fact(context, fact.body_at(values, guards))
