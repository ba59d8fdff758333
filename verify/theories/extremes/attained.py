"""Applies the extreme-value rule to a goal that says: some values meet a constraint, and none that do are better."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from verify.kernel import calculus, rules
from verify.kernel.arithmetic import ONE, ZERO, absolute, add, combine, scale, summands
from verify.kernel.binders import apply, guarded_range, instance, over, substitute
from verify.kernel.formulas import TRUE, at_least, both, conjuncts, disjuncts, negate
from verify.kernel.terms import Range, Term
from verify.kernel.theorem import Theorem, assume, discharge, instantiate
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.signs import shows
from verify.prove.goals.goal import Goal, Prove
from verify.prove.terms.derived import body_at, detach, exhibit, is_existence, restate, split
from verify.prove.terms.indexing import index_names, indices, under_ranges
from verify.prove.terms.parts import COMPARISONS, all_conjuncts, is_closed, subterms, unique
from verify.prove.terms.polynomials import linear_root


@extensions.for_existence(10)
def by_extreme_value(goal: Goal, prove: Prove) -> Theorem | None:
    search = goal.search
    unknowns: list[Term] = []
    constraints: list[Term] = []
    rest = goal.statement
    while is_existence(rest):
        unknowns.append(search.fresh(rest.args[0].bound[0].sort))
        *more, rest = all_conjuncts(body_at(rest, unknowns[-1]))
        constraints += more
    rivals: list[Term] = []
    while rest.op == "forall" and len(rivals) < len(unknowns):
        rivals.append(search.fresh(rest.bound[0].sort))
        rest = instance(rest, rivals[-1])
        while rest.op == "implies":
            rest = disjuncts(rest)[-1]
    if not unknowns or rest.op != "ge" or [each.sort for each in rivals] != [each.sort for each in unknowns]:
        return None
    search.trying("the extreme-value rule")
    at_rivals = combine(part for part in summands(rest.args[0]) if not part[0].free.isdisjoint(rivals))
    objective, constraint = substitute(at_rivals, dict(zip(rivals, unknowns, strict=True))), both(*constraints)
    if [each.sort for each in unknowns] == ["int"]:
        return _over_range(goal, prove, unknowns[0], constraint, objective)
    shapes = [(each, _shape(each, [constraint, objective])) for each in unknowns]
    law = rules.extreme_value(shapes, constraint, objective)
    if law.conclusion.op != "implies":
        return prove(goal.leaf(goal.statement, [law]))
    plain, proofs = replace(goal, hints=()), []
    *others, bounded = conjuncts(law.conclusion.args[0])
    if is_existence(bounded) and bounded.args[0].bound[0].sort == "real":
        bound = _likely_bound(constraint, shapes)
        proof = prove(plain.leaf(body_at(bounded, bound)))
        proofs += [exhibit(bounded, bound, proof)] if proof else []
    for condition in others if proofs else (*others, bounded):
        if (proof := prove(plain.showing(condition))) is None:
            return None
        proofs.append(proof)
    return prove(goal.leaf(goal.statement, [detach(law, *proofs)]))


def _likely_bound(constraint: Term, shapes: list[tuple[Term, Term]]) -> Term:
    """1 more than the sizes of all that the constraints compare the unknowns with."""
    unknowns = [each for each, _ in shapes]
    numbers = [
        part.args[0] for part in subterms(constraint) if part.op in COMPARISONS and not part.free.isdisjoint(unknowns)
    ]
    fixed = [combine(part for part in summands(each) if part[0].free.isdisjoint(unknowns)) for each in numbers]
    entries = [part for part in subterms(constraint) if part.op == "apply" and len(part.args) == 2]
    vectors = unique(each.args[0] for each in entries if each.args[0] not in unknowns and each.args[1].sort == "int")
    ranges = unique(like.ranges for _, like in shapes if like.op == "array" and len(like.ranges) == 1)
    has_norm = any(part.op == "norm" for part in subterms(constraint))
    norms = [over("norm", own, apply(each, indices(own))) for own in ranges for each in vectors if has_norm]
    return add(ONE, *[absolute(each) for each in unique(fixed) if is_closed(each)], *norms)


def _over_range(goal: Goal, prove: Prove, index: Term, constraint: Term, objective: Term) -> Theorem | None:
    """Among finitely many, the best is where a maximum is attained."""
    parts = all_conjuncts(constraint)
    guarded = guarded_range(index, negate(both(*parts[:2])))
    if guarded is None:
        return None
    largest = over("max", guarded[:1], scale(objective, -1), both(*parts[2:]))
    *bounds, attained = split(rules.max_law(largest))
    unmet, none = attained.conclusion.args
    inhabited = prove(replace(goal.part(negate(none)), hints=()))
    if inhabited is None:
        return None
    name = goal.search.witness_name(unmet)
    there = detach(goal.search.witness(unmet), restate(negate(unmet), attained, inhabited))
    proof = prove(goal.leaf(body_at(goal.statement, name), [there, *bounds]))
    return proof and exhibit(goal.statement, name, proof)


def _shape(unknown: Term, terms: list[Term]) -> Term:
    """The ranges over which the unknown's entries are taken."""
    if isinstance(unknown.sort, str):
        return ZERO
    ends: dict[int, tuple[Term, Term]] = {}
    for binder in [part for term in terms for part in subterms(term) if part.bound]:
        guarded = guarded_range(binder.bound[0], binder.args[0]) if binder.op == "forall" else None
        for index, low, high in guarded[:1] if guarded else binder.ranges:
            for entry in [part for part in subterms(binder) if part.op == "apply" and part.args[0] is unknown]:
                if index in entry.args and is_closed(low) and is_closed(high):
                    ends.setdefault(entry.args.index(index), (low, high))
    names = index_names(len(ends), frozenset().union(*[term.free for term in terms]))
    return calculus.shape([Range(name, *ends[place]) for name, place in zip(names, sorted(ends), strict=True)])


@extensions.lemmas("max")
def _maximum_laws(context: Context, atom: Term) -> Iterator[Theorem]:
    *bounds, attained = split(rules.max_law(atom))
    yield from bounds
    low, high = atom.limits
    inhabited = shows(context, at_least(high, low)) if atom.args[1] is TRUE else None
    if inhabited and attained.conclusion.op == "implies":
        unmet, none = attained.conclusion.args
        empty = discharge(none, instantiate(assume(none), low))
        attained = restate(negate(unmet), attained, empty, inhabited)
    yield attained


@extensions.witnesses(30)
def _bounds_of_a_family(context: Context, parts: list[Term], unknown: Term) -> Iterator[Term]:
    """The tightest of what the unknown is compared with over a range, and 1 beyond that."""
    for ranges, inner in [under_ranges(part, frozenset()) for part in parts if isinstance(unknown.sort, str)]:
        if ranges and inner.op in ("ge", "gt") and (bound := linear_root(inner.args[0], unknown, unknown)):
            way = 1 if dict(summands(inner.args[0])).get(unknown, 1) > 0 else -1
            largest = reduce(lambda body, each: over("max", [each], body, TRUE), reversed(ranges), scale(bound, way))
            yield from (scale(largest, way), scale(add(largest, ONE), way))
