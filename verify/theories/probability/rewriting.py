"""Simplifies the body of a mean by what holds surely, and puts in the values that the facts give."""

from __future__ import annotations

from collections.abc import Sequence

from verify.kernel import expectations, rules
from verify.kernel.arithmetic import ONE, ZERO, add, multiply, reciprocal, scale, subtract, summands
from verify.kernel.binders import for_each, substitute, total
from verify.kernel.expectations import mean
from verify.kernel.formulas import FALSE, TRUE, at_least, both, disjuncts, either, equal, indicator, negate, within
from verify.kernel.terms import Range, Term, free_in
from verify.kernel.theorem import Theorem, assume, discharge, instantiate, rewrite
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.matching import solve
from verify.prove.facts.search import fallible
from verify.prove.facts.signs import shows
from verify.prove.facts.throughout import at_indices, each_of, throughout
from verify.prove.rewriting.simplify import simplify
from verify.prove.terms.derived import Step, restate
from verify.prove.terms.indexing import index_names, is_opened, opened
from verify.prove.terms.parts import is_closed, monomials, subterms
from verify.prove.terms.polynomials import divide
from verify.theories.probability.integrability import is_integrable, reasons, summed, transferred
from verify.theories.probability.knowledge import Knowledge, Value, inside, instances, knowledge, matches, value_at
from verify.theories.probability.outcome import INNER, MEANS, holding, made_sure, parts_of_mean


def step_by(context: Context, atom: Term, new: Term, *laws: Theorem) -> Step:
    """From laws by which the mean surely equals `new`, which is a term at INNER."""
    at = parts_of_mean(atom)[2]
    new = substitute(new, {INNER: at})
    return new, holding(context.search, at, equal(atom, new), *laws)


def same_mean(context: Context, old: Term, new: Term, known: Sequence[Term], same: Theorem) -> list[Theorem]:
    """Laws by which terms that are equal at INNER have the same mean."""
    return [expectations.mean_of_zero(INNER, subtract(old, new), known), made_sure(context.search, INNER, same)]


@extensions.rewrites(*MEANS, "apply")
def _given_value(context: Context, atom: Term) -> Step | None:
    if atom.op == "apply" and (atom.args[1] is not INNER or Knowledge not in context.notes):
        return None
    at = atom.args[2] if atom.op == "expect_given" else INNER
    for rule in knowledge(context).values:
        for _, values in matches([rule.fact], atom) if rule.atom.op == atom.op else ():
            fits = substitute(rule.atom, {**values, INNER: at}) is atom and not _unrolls_a_run(rule, atom)
            if fits and (step := value_at(context, rule, values, at)):
                return step
    return None


def _unrolls_a_run(rule: Value, atom: Term) -> bool:
    """A sum over a run telescopes only as it stands."""
    return atom.op == "apply" and rule.atom.args[0] in rule.value.free and is_opened(atom.args[2])


@extensions.rewrites(*MEANS)
def _simpler_body(context: Context, atom: Term) -> Step | None:
    body, known, _ = parts_of_mean(atom)
    there = inside(context)
    step = simplify(there, body) or _by_listed_values(there, body) or _with_plainer_events(there, body)
    step = step or _at_the_tested_value(there, body)
    return step and step_by(
        context, atom, mean(INNER, step[0], known), *same_mean(context, body, step[0], known, step[1])
    )


def _with_plainer_events(context: Context, body: Term) -> Step | None:
    for atom in (each for each in (body, *body.args) if each.op == "indicator"):
        if step := _without_or(context, atom) or _without_maximum(context, atom) or _member_by_member(context, atom):
            return substitute(body, {atom: step[0]}), rewrite(body, {atom: step})
    return None


def _without_or(context: Context, event: Term) -> Step | None:
    """Inclusion and exclusion."""
    if len(cases := disjuncts(event.args[0])) < 2:
        return None
    new = subtract(ONE, indicator(both(*map(negate, cases))))
    return new, context.search.obvious(equal(event, new))


def _member_by_member(context: Context, event: Term) -> Step | None:
    """The larger of two numbers is written with an `abs`. A bound on it is two events, each about one of them."""
    said = event.args[0]
    for atom, weight in summands(said.args[0]) if said.op == "ge" else ():
        if atom.op == "abs" and INNER in atom.free:
            cases = [substitute(said, {atom: scale(atom.args[0], way)}) for way in (1, -1)]
            if all(len(_variables_in(case)) < len(_variables_in(said)) for case in cases):
                new = indicator((both if weight < 0 else either)(*cases))
                return new, context.search.obvious(equal(event, new), rules.abs_law(atom.args[0]))
    return None


@fallible
def _without_maximum(context: Context, event: Term) -> Step | None:
    """That the largest member is below a level, or not, is a statement about each member."""
    said, obvious = event.args[0], context.search.obvious
    for atom, weight in summands(said.args[0]) if said.op == "ge" else ():
        if atom.op != "max" or INNER not in atom.free or INNER in free_in(atom.limits):
            continue
        ranges, [member, passes] = opened(atom, context.variables | said.free)
        inhabited = shows(context, both(*[at_least(each.high, each.low) for each in ranges]))
        if passes is not TRUE or len(ranges) != 1 or not inhabited:
            continue
        low = said if weight < 0 else negate(said)
        each_low, law = substitute(low, {atom: member}), rules.max_law(atom)
        below, differs = at_least(atom, member), negate(equal(atom, member))
        bounded = at_indices(restate(for_each(ranges, below), law), ranges, below)
        forth = discharge(low, throughout(ranges, obvious(each_low, assume(low), bounded)))
        unmet = throughout(ranges, obvious(differs, assume(negate(low)), each_of(ranges, each_low)))
        empty = instantiate(restate(for_each(ranges, FALSE), law, unmet), ranges[0].low)
        all_low = for_each(ranges, each_low)
        back = discharge(all_low, discharge(negate(low), obvious(FALSE, empty, inhabited)))
        new = indicator(all_low if weight < 0 else negate(all_low))
        return new, obvious(equal(event, new), forth, back)
    return None


def _variables_in(body: Term) -> list[Term]:
    return [part for part in subterms(body) if part.op == "apply" and part.args[1] is INNER and is_closed(part)]


def _is_only_tested(body: Term, atom: Term) -> bool:
    """Whether it stands only in one indicator of its having some value."""
    users = [each for each in (body.args if body.op == "times" else [body]) if atom in subterms(each)]
    test = users[0].args[0] if len(users) == 1 and users[0].op == "indicator" else ZERO
    value = solve(test.args[0], atom) if test.op == "eq" else None
    return value is not None and INNER not in value.free


@fallible
def _at_the_tested_value(context: Context, body: Term) -> Step | None:
    """Beside the indicator of A = j, a random index A is j."""
    for event in (each for each in body.args if body.op == "times" and each.op == "indicator"):
        test, rest = event.args[0], divide(body, event) or ONE
        for atom in (each for each in _variables_in(rest) if test.op == "eq" and each.sort == "int"):
            if (value := solve(test.args[0], atom)) and INNER not in value.free and value.sort == "int":
                there = rewrite(rest, {atom: (value, context.search.obvious(equal(atom, value), assume(test)))})
                new = multiply(event, substitute(rest, {atom: value}))
                return new, context.search.obvious(equal(body, new), discharge(test, there))
    return None


def _by_listed_values(context: Context, body: Term) -> Step | None:
    """A function of a variable with two values is a line. With a few more, it is a sum over them."""
    for atom in _variables_in(body):
        for fact in _facts_about(context, atom):
            cases = fact.conclusion.args if fact.conclusion.op == "or" and monomials(fact.conclusion) == (atom,) else ()
            values = [solve(case.args[0], atom) or ZERO for case in cases if case.op == "eq"]
            if values and len(values) == len(cases) and (new := _by_cases(body, atom, values)) is not body:
                gap = subtract(body, new)
                proofs = [
                    discharge(case, rewrite(gap, {atom: (v, assume(case))}))
                    for case, v in zip(cases, values, strict=True)
                ]
                return new, restate(equal(body, new), fact, *proofs)
    return None


def _by_cases(body: Term, atom: Term, values: Sequence[Term]) -> Term:
    ends = [substitute(body, {atom: value}) for value in values]
    if len(values) == 2:
        slope = multiply(subtract(ends[1], ends[0]), reciprocal(subtract(values[1], values[0])))
        return add(ends[0], multiply(slope, subtract(atom, values[0])))
    others = zip(values[1:], ends[1:], strict=True)
    return add(ends[0], *[multiply(indicator(equal(atom, value)), subtract(end, ends[0])) for value, end in others])


def _facts_about(context: Context, atom: Term) -> list[Theorem]:
    ground = [fact for said, fact in context.facts.items() if INNER in said.free and said.op != "forall"]
    return [*ground, *instances(context, [each for each in context.universals if INNER in each.body.free], atom)]


def _range_of(context: Context, atom: Term) -> tuple[Term, Term] | None:
    """The ends between which a random integer lies."""
    ends: dict[object, Term] = {}
    for said in (fact.conclusion for fact in _facts_about(context, atom)):
        if said.op == "ge" and (end := solve(said.args[0], atom)) and INNER not in end.free and end.sort == "int":
            ends.setdefault(dict(summands(said.args[0])).get(atom), end)
    return (ends[1], ends[-1]) if 1 in ends and -1 in ends else None


def _over_its_values(context: Context, body: Term) -> tuple[Range, Term, Theorem] | None:
    """A range and a term whose sum over it is the body, for a random integer between two ends."""
    for atom in _variables_in(body):
        if atom.sort == "int" and not _is_only_tested(body, atom) and (ends := _range_of(context, atom)):
            each = Range(index_names(1, context.variables | body.free)[0], *ends)
            member = multiply(indicator(equal(atom, each.variable)), substitute(body, {atom: each.variable}))
            switches = [
                part.args[0]
                for part in subterms(indicator(within([each._replace(variable=atom)])))
                if part.op == "indicator"
            ]
            known = [shows(context, switch) for switch in switches]
            if all(known):
                return each, member, context.search.obvious(equal(body, total([each], member)), *filter(None, known))
    return None


def _is_an_index(context: Context, body: Term) -> bool:
    """Whether a random integer of the body picks an entry, or the chances of its values are spoken of."""
    stated = [part for fact in knowledge(context).stated for part in subterms(fact.conclusion)]
    tests = [part.args[0] for part in stated if part.op == "indicator" and part.args[0].op == "eq"]
    places = [at for part in subterms(body) if part.op == "apply" for at in part.args[1:]]
    return any(atom.sort == "int" and atom.args[0] in free_in([*tests, *places]) for atom in _variables_in(body))


@extensions.rewrites(*MEANS)
def _by_an_index(context: Context, atom: Term) -> Step | None:
    body, known, _ = parts_of_mean(atom)
    if not _is_an_index(context, body) or (found := _over_its_values(inside(context), body)) is None:
        return None
    each, member, same = found
    whole, new = mean(INNER, total([each], member), known), total([each], mean(INNER, member, known))
    swaps = restate(equal(whole, new), expectations.mean_of_sum(INNER, [each], member, known))
    laws = same_mean(context, body, total([each], member), known, same)
    there = holding(context.search, INNER, equal(mean(INNER, body, known), whole), *laws)
    both_steps = context.search.obvious(equal(mean(INNER, body, known), new), there, swaps)
    return step_by(context, atom, new, made_sure(context.search, INNER, both_steps))


@reasons(85)
def _finitely_many_values(context: Context, monomial: Term) -> Theorem | None:
    if step := _by_listed_values(context, monomial):
        return (proof := is_integrable(context, step[0])) and transferred(context, step[0], monomial, proof, step[1])
    if (found := _over_its_values(context, monomial)) and (proof := summed(context, [found[0]], found[1])):
        return transferred(context, total([found[0]], found[1]), monomial, proof, found[2])
    return None
