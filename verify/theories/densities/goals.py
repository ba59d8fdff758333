"""For a goal with densities: brings it to the normal form of `marginals`, and adds lemmas, the cheap ones first."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice, product

from verify.kernel import rules
from verify.kernel.arithmetic import scale, subtract, value_of
from verify.kernel.binders import instance
from verify.kernel.formulas import negate
from verify.kernel.integrals import CONVERGENCES
from verify.kernel.terms import Range, Term, free_in
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.signs import show_all
from verify.prove.goals.goal import Goal, Prove, Strategy
from verify.prove.terms.derived import parts_of, restate
from verify.prove.terms.parts import COMPARISONS, compared_numbers, deep_atoms_in, literals, unique, variables_of
from verify.theories.densities import comparing
from verify.theories.densities.converging import MOST_INSTANCES, passes, reordered
from verify.theories.densities.declared import KEY, densities_at, densities_in, has_densities
from verify.theories.densities.marginals import normal, normal_fact
from verify.theories.densities.nests import TOTALS, flattened, has_totals
from verify.theories.densities.relations import learn_relations
from verify.theories.densities.smoothness import of_the_logarithm
from verify.theories.integrals.working import Work

SHARE = 0.4  # of the fuel, for one kind of lemma
MOST_WRITTEN_OUT = 6  # values of a variable


@extensions.reductions(5)
def _for_densities(goal: Goal) -> Iterator[Strategy]:
    if has_densities(goal.known):
        yield _with_densities


def _with_densities(goal: Goal, prove: Prove) -> Theorem | None:
    statement, search = goal.statement, goal.search
    search.trying("the sum and product rules")
    if statement.op == "forall":  # an equation of arrays, entry by entry
        name = search.name_for("goal", statement, taken=free_in(each.conclusion for each in goal.known))
        proof = prove(goal.showing(instance(statement, name)))
        return proof and restate(statement, search.generalise(name, proof))
    before = search.kept.get(KEY)
    search.kept[KEY], premises = densities_in(search, goal.known)
    try:
        return _in_normal_form(_each_fact(goal, lambda fact: [] if fact in premises else [fact]), prove)
    finally:
        search.kept[KEY] = before


def _each_fact(goal: Goal, change: Callable[[Theorem], Iterable[Theorem]]) -> Goal:
    facts, background, hints = [
        parts_of(new for fact in each for new in change(fact)) for each in (goal.facts, goal.background, goal.hints)
    ]
    return replace(goal, facts=facts, background=background, hints=hints)


def _with(goal: Goal, lemmas: Iterable[Theorem | None]) -> Goal:
    return replace(goal, facts=parts_of([*goal.facts, *filter(None, lemmas)]))


def _in_normal_form(goal: Goal, prove: Prove) -> Theorem | None:
    work = Work.on(goal, prove)
    if goal.statement.op in (*CONVERGENCES, "almost_everywhere"):
        return passes(work, goal.statement) or prove(goal)
    smooth = [of_the_logarithm(work, each) for each in goal.known if each.conclusion.op == "differentiable"]
    if consequences := [*learn_relations(work, goal.known), *filter(None, smooth)]:
        goal = _with(goal, consequences)
        work = Work.on(goal, prove)
    statement, *same = normal(work, goal.statement) or (goal.statement,)
    new = _each_fact(_with(goal, _instances(work, goal)), lambda fact: [normal_fact(work, fact)]).showing(statement)
    proof = prove(new) if statement.op in ("and", "forall") and not has_totals(statement) else _by_lemmas(work, new)
    return proof and restate(goal.statement, proof, *same)


def _instances(work: Work, goal: Goal) -> Iterator[Theorem]:
    """Of comparisons between totals that hold for all values, as for an optimiser: at the goal's variables."""
    general = [each for each in work.context.universals if each.body.op in COMPARISONS and has_totals(each.body)]
    for fact in [each for each in general if densities_at(work).occur_in(each.body)]:
        choices = [[each for each in variables_of(goal.statement) if each.sort == name.sort] for name in fact.variables]
        for chosen in islice(product(*choices), MOST_INSTANCES):
            values = dict(zip(fact.variables, chosen, strict=True))
            if (guards := show_all(work.context, fact.guards_at(values))) is not None:
                yield fact.body_at(values, guards)


def _to_bound_below(goal: Goal, work: Work) -> list[Term]:
    """The numbers of which a lower bound may clash with the facts and the goal's denial."""
    found = []
    for said in [negate(goal.statement), *[each.conclusion for each in goal.known]]:
        for number in compared_numbers([said]):
            if densities_at(work).occur_in(number) and has_totals(number):
                is_one_sided = said.op in ("ge", "gt")
                found += [scale(number, -1)] if is_one_sided else [number, scale(number, -1)]
    return unique(found)


def _by_lemmas(work: Work, goal: Goal) -> Theorem | None:
    statement, search, densities = goal.statement, goal.search, densities_at(work)
    numbers = _to_bound_below(goal, work)
    for fact in [each for each in goal.known if each.conclusion.op in ("ge", "gt") and has_totals(each.conclusion)]:
        work.context.add(fact)  # in normal form, for the sign of a mean
    seen: set[Term] = set()

    def in_other_orders(known: Iterable[Theorem]) -> Iterator[Theorem]:
        said = [statement, *[each.conclusion for each in known]]
        for atom in deep_atoms_in(said):
            if atom.op in TOTALS and densities.occur_in(atom) and atom not in seen:
                seen.add(atom)
                yield from (normal_fact(work, each) for each in reordered(work, *flattened(work, atom)))

    def kinds() -> Iterator[Iterable[Theorem | None]]:
        yield ()
        if statement.op != "eq" or any(
            has_totals(each.conclusion) and each.conclusion.op in COMPARISONS for each in goal.known
        ):
            yield comparing.whole_divergences(work, numbers)
            yield comparing.all_divergences(work, numbers)
            yield comparing.by_jensen(work, numbers)
            yield comparing.variances(work, numbers)
            yield comparing.vanishing_divergences(work, numbers) if statement.op != "ge" else ()
        if statement.op == "ge":
            yield comparing.point_by_point(work, statement.args[0])

    for kind in kinds():
        count = len(goal.facts)
        with search.share(SHARE):
            goal = _with(goal, kind)
            goal = _with(goal, in_other_orders(goal.known))
        if (kind == () or len(goal.facts) > count) and (proof := search.linear(statement, goal.known)):
            return proof
    return work.prove(_with(goal, _about_masses(work, goal)))


def _is_short(space: Range) -> bool:
    return 0 < (value_of(subtract(space.high, space.low)) or 0) < MOST_WRITTEN_OUT


def _about_masses(work: Work, goal: Goal) -> Iterator[Theorem]:
    """For the other theories: bounds, and the sum rule read backwards."""
    densities = densities_at(work)
    said = [goal.statement, *[each.conclusion for each in goal.known if len(literals(each.conclusion)) == 1]]
    for term in said:
        yield from comparing.bounds_on_masses(work, term)
    for atom in unique(each for term in said for each in densities.atoms_in(term)):
        for place in densities.present(atom):
            space, body = densities.whole_in(work, atom, place) or (None, atom)
            if isinstance(space, Range) and (rule := densities.sum_rule(space, body)):
                yield rule[1]
                yield from [rules.range_unroll("sum", space, body)] if _is_short(space) else []
                yield from (step[1] for step in [normal(work, rule[0])] if step)
