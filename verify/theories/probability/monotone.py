"""Compares means by comparing their bodies at each outcome."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace

from verify.kernel import calculus, expectations, rules
from verify.kernel.arithmetic import ONE, ZERO, add, multiply, scale, subtract, summands
from verify.kernel.binders import apply, function, over, rebuild, substitute
from verify.kernel.expectations import mean
from verify.kernel.formulas import FALSE, at_least, compare, equal, greater
from verify.kernel.outcomes import surely
from verify.kernel.terms import Term, free_in, fresh, variable
from verify.kernel.theorem import Theorem, assume, discharge
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.generic import cited
from verify.prove.facts.search import fallible
from verify.prove.facts.signs import shows
from verify.prove.goals.conditions import with_conditions_met
from verify.prove.goals.goal import Goal, Prove, Strategy
from verify.prove.goals.induction import follows_recurrence
from verify.prove.goals.instances import Chooser
from verify.prove.goals.recurrences import members_in
from verify.prove.rewriting.prepare import prepared
from verify.prove.rewriting.simplify import polynomial_form, simplify
from verify.prove.terms.derived import parts_of, restate, split
from verify.prove.terms.indexing import indices, opened
from verify.prove.terms.parts import (
    COMPARISONS,
    deep_atoms,
    deep_atoms_in,
    is_call,
    is_closed,
    is_elementary,
    subterms,
    unique,
)
from verify.prove.terms.polynomials import exact_quotient
from verify.theories.probability.conditioning import conditional_means
from verify.theories.probability.goals import proved_surely
from verify.theories.probability.integrability import is_integrable
from verify.theories.probability.knowledge import knowledge
from verify.theories.probability.outcome import (
    INNER,
    MEANS,
    at_the_outcome,
    holding,
    is_about_chance,
    is_an_outcome,
    made_sure,
    parts_of_mean,
)
from verify.theories.probability.sizes import combined, finite

_STEP = variable("step'", "real")
MOST_FUNCTIONS = 4  # of one goal that Jensen's inequality is tried on, in both directions


def _each_mean(term: Term, kind: str, taken: frozenset[Term], fixed: Container[Term]) -> Term:
    """With each outermost mean moved a step towards its body."""
    if term in fixed:
        return term
    if term.op == kind:
        own = substitute(term, {parts_of_mean(term)[2]: INNER})
        return add(own, multiply(_STEP, subtract(parts_of_mean(term)[0], own)))
    if term.sort == "bool" or not any(part.op == kind for part in subterms(term)):
        return term
    if term.limits:
        ranges, parts = opened(term, taken)
        inner = taken | {each.variable for each in ranges}
        return over(term.op, ranges, *[_each_mean(part, kind, inner, fixed) for part in parts])
    return term if term.bound else rebuild(term, [_each_mean(part, kind, taken, fixed) for part in term.args])


def influence(number: Term, kind: str = "expect", fixed: Container[Term] = ()) -> Term:
    """A body whose mean is the number: each function of means gives way to its tangent there."""
    moved = _each_mean(number, kind, number.free, fixed)
    return substitute(add(moved, calculus.derivative(moved, _STEP)), {_STEP: ZERO})


def lifted(
    context: Context, said: Term, sure: Theorem, known: Sequence[Term] = (), converges: Theorem | None = None
) -> Theorem | None:
    """From that a comparison at INNER holds surely, that the same surely holds of its mean."""
    if said.op not in COMPARISONS:
        return None
    [body] = said.args
    if said.op == "eq":
        return restate(
            surely(INNER, equal(mean(INNER, body, known))), expectations.mean_of_zero(INNER, body, known), sure
        )
    if (converges := converges or is_integrable(context, body)) is None:
        return None
    search, law = context.search, expectations.mean_sign(INNER, body, known)
    there = holding(search, INNER, said, sure)
    weak = made_sure(search, INNER, search.obvious(at_least(body), there))
    sign = restate(surely(INNER, at_least(mean(INNER, body, known))), law, converges, weak)
    if said.op == "ge" or known:
        return sign
    vanishes = equal(mean(INNER, body))
    zero = holding(search, INNER, equal(body), law, converges, weak, assume(vanishes))
    never = discharge(vanishes, made_sure(search, INNER, search.obvious(FALSE, zero, there)))
    return search.obvious(greater(mean(INNER, body)), sign, never)


def _outcome_of(number: Term) -> Term | None:
    return next((each for each in number.free if is_an_outcome(each)), None)


@fallible
def by_bodies(
    goal: Goal, context: Context, said: Term, prove: Prove, through: Sequence[Term] = (), fixed: Container[Term] = ()
) -> Theorem | None:
    """A fact about means that gives the comparison. `through` is a condition under which the bodies are compared."""
    at = _outcome_of(said)
    number = substitute(said.args[0], {at: INNER}) if at else said.args[0]
    known = next((parts_of_mean(part)[1] for part in subterms(number) if part.op == "expect_given"), ()) if at else ()
    body = influence(number, "expect_given" if at else "expect", fixed)
    if INNER not in body.free or (at and not known):
        return None
    if (said.op != "eq" or through) and not is_integrable(context, body):
        return None
    inner = mean(INNER, body, through) if through else body
    pointwise = compare(said.op, inner)
    if (sure := proved_surely(_at_one_outcome(goal, pointwise), pointwise, prove)) is None:
        return None
    if pointwise.op not in COMPARISONS:
        return None
    if through and (converges := is_integrable(context, body)):
        tower = expectations.tower(INNER, body, through, ())
        finite_mean = restate(finite(inner), tower, converges)
        share = exact_quotient(pointwise.args[0], inner) or ONE
        law = lifted(context, pointwise, sure, converges=combined((share, inner, finite_mean)))
        return law and goal.search.obvious(
            said, law, restate(equal(mean(INNER, inner), mean(INNER, body)), tower, converges)
        )
    law = lifted(context, pointwise, sure, known)
    if law and at:
        law = holding(
            goal.search,
            at,
            substitute(compare("eq" if said.op == "eq" else "ge", mean(INNER, pointwise.args[0], known)), {INNER: at}),
            law,
        )
    swaps = [] if at else list(_swaps(number, context))
    return law and swaps and goal.search.linear(said, [law, *swaps]) or law


def _at_one_outcome(goal: Goal, said: Term) -> Goal:
    """An event may take cases, and an unknown function of an average takes Jensen's inequality."""
    parts = subterms(said)
    of_a_sum = any(is_call(part) and any(each.op == "sum" for each in subterms(part)) for part in parts)
    return goal.part(said) if of_a_sum or any(part.op == "indicator" for part in parts) else goal.leaf(said)


def _swaps(number: Term, context: Context) -> Iterator[Theorem]:
    """For each sum of means whose bodies add up to no sum, as those of the values of an index do."""
    for atom in (each for each in deep_atoms(number) if each.op == "sum" and _means_in(each)):
        ranges, [inner] = opened(atom, context.variables | number.free)
        law = split(expectations.mean_of_sum(INNER, ranges, influence(inner), ()))
        yield from (each for each in law if each.conclusion.op == "eq")


def _means_in(term: Term) -> list[Term]:
    return [part for part in subterms(term) if part.op in MEANS]


def _centres(said: Term) -> set[Term]:
    """The means, or sums of them, that stand both in an event and in an exponent, as they do in Chernoff's bound."""

    def within(op: str) -> set[Term]:
        inside = (part for each in subterms(said) if each.op == op for part in subterms(each))
        return {part for part in inside if part.op in ("expect", "sum") and is_closed(part) and _means_in(part)}

    return within("indicator") & within("exp")


def _less_the_facts(context: Context, start: Term, facts: Iterable[Term]) -> Iterator[Term]:
    """The number, less multiples of the known inequalities between means that cancel something in it."""
    number = start
    for said in facts:
        if said.op in ("ge", "gt") and _means_in(said):
            for monomial, weight in summands(said.args[0]):
                share = add(
                    *[
                        scale(each, c)
                        for each, c in summands(number)
                        if exact_quotient(each, monomial) and (monomial is not ONE or not _means_in(each))
                    ]
                )
                factor = exact_quotient(share, scale(monomial, weight))
                if factor and factor is not ZERO and not _means_in(factor) and shows(context, at_least(factor)):
                    number = subtract(number, multiply(factor, said.args[0]))
                    yield subtract(start, multiply(factor, said.args[0]))
                    break
    yield number


def _numbers_to_compare(goal: Goal, context: Context) -> list[Term]:
    """The goal's, as it stands and simplified. Conditioning is worth doing first; a mean's value hides the mean."""
    [number] = goal.statement.args
    simpler = (simplify(context, number) or (number,))[0]
    versions = [(number, [each.conclusion for each in goal.known]), (simpler, list(context.facts))]
    has_quotient = any(each.op == "reciprocal" and _means_in(each) for each in deep_atoms(number))
    cleared = polynomial_form(context, goal.statement) if has_quotient else None
    found: list[Term] = [*cleared[0].args] if cleared and cleared[0].op == goal.statement.op else []
    for start, facts in reversed(versions) if knowledge(context).conditions else versions:
        less = list(_less_the_facts(context, start, facts)) if goal.statement.op != "eq" else []
        found += [*less[-1:], start, *less] if knowledge(context).conditions else [start, *less]
    return unique(found)


def _jensen(goal: Goal) -> Iterator[Term]:
    """Comparisons of the mean of a function with the function of the mean, in both directions."""
    said = [goal.statement, *[each.conclusion for each in goal.known if each.conclusion.op in COMPARISONS]]
    gaps = []
    for atom in (each for each in deep_atoms_in(said) if each.op == "expect"):
        body = parts_of_mean(atom)[0]
        inner = body.args[0] if body.op == "times" and len(body.args) == 1 else body
        argument = (
            inner.args[0]
            if inner.args and inner.op not in ("apply", "indicator", "times") and not inner.bound
            else None
        )
        if argument and argument.sort in ("real", "int"):
            gaps.append(
                subtract(atom, substitute(body, {argument: mean(INNER, argument)}) if argument.sort == "real" else atom)
            )
    yield from (at_least(scale(gap, way)) for gap in gaps[:MOST_FUNCTIONS] if gap is not ZERO for way in (1, -1))


def _by_chords(goal: Goal, prove: Prove) -> Iterator[Theorem]:
    """Jensen's inequality for each unknown function of one argument that is convex or concave."""
    bodies = [parts_of_mean(each)[0] for each in deep_atoms(goal.statement) if each.op == "expect"]
    for call in (each for each in bodies if is_call(each) and len(each.args) == 2 and each.args[1] is not INNER):
        head, point = call.args
        ranges, [entry] = opened(point, point.free) if point.op == "array" else ([], [point])
        [argument] = fresh(head.sort[0], call.free)
        seen = calculus.restricted(argument, point)
        law = cited("jensen_for_vectors" if ranges else "jensen_for_numbers")
        for way in (1, -1) if len(ranges) < 2 else ():
            curve = function([argument], scale(apply(head, [seen]), way))
            hint = law(*[each.high for each in ranges], curve, function([INNER, *indices(ranges)], entry))
            with goal.search.share(0.3):
                met = with_conditions_met(replace(goal, hints=(hint,)), prove).hints
                yield from (each for each in met if each.conclusion.op in COMPARISONS)


def _instances_at_bodies(goal: Goal, context: Context) -> Iterator[Theorem]:
    """The means of what the facts about all vectors or numbers say of the goal's bodies."""
    said = [goal.statement, *[each.conclusion for each in goal.known if each.conclusion.op in COMPARISONS]]
    bodies = [influence(each.args[0]) for each in said if _means_in(each)]
    there = at_the_outcome(goal, INNER, at_least(bodies[0])).denied()
    for body in bodies[1:]:
        there.add(rules.trichotomy(body))
    for fact in parts_of(Chooser(there, 0).instances(2)):
        if fact.conclusion.op in COMPARISONS and INNER in fact.conclusion.free:
            yield from filter(None, [fallible(lifted)(context, fact.conclusion, made_sure(goal.search, INNER, fact))])


def _by_monotonicity(goal: Goal, prove: Prove) -> Theorem | None:
    search, said, context = goal.search, goal.statement, prepared(goal.context())
    search.trying("comparing the bodies of the expectations")

    def finished(*laws: Theorem) -> Theorem | None:
        return prove(replace(goal.leaf(said), facts=parts_of([*goal.facts, *laws])))

    def by_one_of(numbers: Sequence[Term], fixed: Container[Term] = ()) -> Theorem | None:
        for wanted in (compare(said.op, each) for each in numbers):
            with search.share(0.4):
                law = by_bodies(goal, context, wanted, prove, fixed=fixed) if wanted.op in COMPARISONS else None
                if law and (proof := finished(law)):
                    return proof
        return None

    if (centres := _centres(said)) and (proof := by_one_of(said.args, centres)):
        return proof
    numbers, laws = _numbers_to_compare(goal, context), list[Theorem]()
    is_general = not _outcome_of(said) and not all(is_elementary(each.conclusion) for each in goal.known)
    if proof := by_one_of(numbers[:1]):
        return proof
    if is_general:
        with search.share(0.6):
            laws += _instances_at_bodies(goal, context)
            if laws and (proof := finished(*laws)):
                return proof
    if (proof := by_one_of(numbers[1:])) or _outcome_of(said):
        return proof
    terms = [opened(each, said.free)[1][0] if each.op == "sum" else each for each in deep_atoms(said)]
    stated = unique(known for term in terms for _, known, _ in conditional_means(context, term))
    stated = [known for known in stated if free_in(known) <= said.free | context.variables | {INNER}]
    for known in stated or knowledge(prepared(goal.denied())).conditions:
        with search.share(0.4):
            if proof := by_bodies(goal, context, said, prove, known):
                return proof
    laws += _by_chords(goal, prove) if is_general else ()
    for wanted in _jensen(goal):
        with search.share(0.15):
            laws += filter(None, [by_bodies(replace(goal, level=1), context, wanted, prove)])
    return finished(*laws) if laws else None


@extensions.shortcuts(5)
def _of_one_time(goal: Goal) -> Iterator[Strategy]:
    return _of_means(goal) if not _spans_a_run(goal) and not _is_of_each_member(goal) else iter(())


@extensions.shortcuts(15)
def _after_an_induction(goal: Goal) -> Iterator[Strategy]:
    return _of_means(goal) if _spans_a_run(goal) else iter(())


@extensions.strategies(22)
def _after_the_terms(goal: Goal, prove: Prove) -> Theorem | None:
    return _by_monotonicity(goal, prove) if _is_of_each_member(goal) and any(_of_means(goal)) else None


def _is_of_each_member(goal: Goal) -> bool:
    """Whether it multiplies means over a range, or sums their logarithms. Facts about each mean then come first."""
    folds = [each for each in deep_atoms(goal.statement) if each.op in ("sum", "prod") and _means_in(each)]
    return any(each.op == "prod" or each.args[0].op == "log" for each in folds)


def _spans_a_run(goal: Goal) -> bool:
    times = [index for _, index in members_in([goal.statement])]
    return any(each.free for each in times) and not all(each.free for each in times) and follows_recurrence(goal)


def _of_means(goal: Goal) -> Iterator[Strategy]:
    said = goal.statement
    suits = goal.strategies_left and said.op in COMPARISONS and is_about_chance(said)
    if suits and any(part.op == ("expect_given" if _outcome_of(said) else "expect") for part in subterms(said)):
        yield _by_monotonicity
