"""Splits the mean of a product of independent factors, and moves a mean to the first of variables that are alike."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from verify.kernel import expectations, rules
from verify.kernel.arithmetic import ONE, add, multiply, scale, subtract
from verify.kernel.binders import apply, function, solve_for, substitute
from verify.kernel.expectations import mean, opened_at
from verify.kernel.formulas import FALSE, TRUE, equal, greater, indicator
from verify.kernel.terms import Term, free_in, fresh
from verify.kernel.theorem import Theorem, assume, discharge
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.search import fallible
from verify.prove.facts.signs import shows
from verify.prove.goals.goal import Goal, Prove, Strategy
from verify.prove.rewriting.prepare import prepared
from verify.prove.rewriting.simplify import simplify
from verify.prove.rewriting.steps import replaced
from verify.prove.terms.derived import Step, detach, restate
from verify.prove.terms.indexing import opened
from verify.prove.terms.parts import is_closed, subterms, unique
from verify.prove.terms.polynomials import divide
from verify.theories.probability.conditioning import is_known, known_part
from verify.theories.probability.integrability import is_integrable, reasons
from verify.theories.probability.knowledge import instances, knowledge
from verify.theories.probability.outcome import INNER, MEANS, parts_of_mean
from verify.theories.probability.rewriting import step_by
from verify.theories.probability.sizes import finite


def _factorised(context: Context, body: Term, known: Sequence[Term]) -> Iterator[tuple[Term, list[Theorem]]]:
    """Products that the mean equals, with the laws that say so."""
    for fact in instances(context, knowledge(context).of("independent"), body):
        one, other, given = [each.args for each in opened_at(INNER, fact.conclusion)]
        for left, right in ((one, other), (other, one)):
            first = divide(known_part(context, body, [*left, *given]), known_part(context, body, given)) or ONE
            second = divide(body, first)
            if first is ONE or second is None or (second is ONE and is_known(context, known, given)):
                continue
            fits = [is_known(context, [second, *known], [*right, *given]), is_known(context, given, known)]
            if not all(fits):
                continue
            fits += [is_known(context, [first], [*left, *given])]
            fits += [is_integrable(context, each) for each in (first, second, *([body] if given else []))]
            if all(fits):
                law = expectations.independent_factors(INNER, [left, right, given], first, second, known)
                yield multiply(mean(INNER, first, given), mean(INNER, second, known)), [law, fact, *filter(None, fits)]


def _index_pairs(context: Context, body: Term) -> Iterator[Term]:
    """Equations between the indices of two random entries that may or may not hold."""
    entries = [part for part in subterms(body) if part.op == "apply" and part.args[1] is INNER]
    pairs = [
        pair for one, other in combinations(entries, 2) for pair in zip(one.args[2:], other.args[2:], strict=False)
    ]
    for same in unique(equal(*pair) for pair in pairs if all(is_closed(at) and INNER not in at.free for at in pair)):
        if same not in (TRUE, FALSE) and not any(shows(context, each) for each in _either_order(same)):
            yield same


@reasons(50)
def _of_independent_factors(context: Context, monomial: Term) -> Theorem | None:
    for _, laws in _factorised(context, monomial, ()):
        return restate(finite(monomial), *laws)
    for same in _index_pairs(context, monomial) if knowledge(context).of("independent") else ():
        apart = [next(_factorised(context.assuming([each]), monomial, ()), None) for each in _either_order(same)]
        step = _where_equal(finite(monomial), same) if all(apart) else None
        if step and (proof := is_integrable(context, _put(monomial, same))):
            reasons_by_case = [[step[1], proof], *[each[1] for each in apart if each]]
            cases = zip([same, *_either_order(same)], reasons_by_case, strict=True)
            proofs = [discharge(case, restate(finite(monomial), *laws)) for case, laws in cases]
            return restate(finite(monomial), rules.trichotomy(same.args[0]), *proofs)
    return None


def _either_order(same: Term) -> list[Term]:
    return [greater(scale(same.args[0], way)) for way in (1, -1)]


def _solved(same: Term) -> tuple[Term, Term] | None:
    """An index, preferably one of the search, and its value."""
    names = sorted((each for each in same.free if each.sort == "int"), key=lambda each: ("'" in each.name, each.name))
    return next(((name, value) for name in reversed(names) if (value := solve_for(name, same.args[0]))), None)


def _put(term: Term, same: Term) -> Term:
    return substitute(term, dict(filter(None, [_solved(same)])))


def _where_equal(term: Term, same: Term) -> Step | None:
    found = _solved(same)
    return found and replaced(term, {found[0]: (found[1], assume(same))})


@extensions.rewrites(*MEANS)
@fallible
def _split(context: Context, atom: Term) -> Step | None:
    if not knowledge(context).of("independent"):
        return None
    body, known, _ = parts_of_mean(atom)
    for new, laws in _factorised(context, body, known):
        return step_by(context, atom, new, *laws)
    return None


@extensions.rewrites(*MEANS)
@fallible
def _by_whether_indices_differ(context: Context, atom: Term) -> Step | None:
    known = knowledge(context)
    has_cases = known.of("independent") or any(
        len(each.fact.variables) > 1 or each.atom.op == "expect_given" for each in known.values
    )
    for same in _index_pairs(context, parts_of_mean(atom)[0]) if has_cases else ():
        orders, together = _either_order(same), _where_equal(atom, same)
        above, below = [simplify(context.assuming([each]), atom) for each in orders]
        if above and below and together:
            gaps = [
                (indicator(case), subtract(step[0], below[0])) for case, step in ((same, together), (orders[0], above))
            ]
            new = add(below[0], *[multiply(*gap) for gap in gaps])
            cases = zip([same, *orders], [together[1], above[1], below[1]], strict=True)
            proofs = [
                discharge(case, context.search.obvious(equal(atom, new), assume(case), law)) for case, law in cases
            ]
            return new, restate(equal(atom, new), rules.trichotomy(same.args[0]), *proofs)
    return None


@extensions.reductions(1)
def _of_independence(goal: Goal) -> Iterator[Strategy]:
    if goal.statement.op == "independent":
        yield _as_functions_of_groups


def _as_functions_of_groups(goal: Goal, _: Prove) -> Theorem | None:
    context = prepared(goal.context())
    first, second, known = [each.args for each in opened_at(INNER, goal.statement)]
    for fact in instances(context, knowledge(context).of("independent"), goal.statement):
        one, other, given = [each.args for each in opened_at(INNER, fact.conclusion)]
        for left, right in ((one, other), (other, one)) if given == known else ():
            fits = [is_known(context, first, [*left, *given]), is_known(context, second, [*right, *given])]
            if all(fits):
                law = expectations.independent_parts(INNER, [left, right, given], [first, second])
                return restate(goal.statement, law, fact, *filter(None, fits))
    return None


def _formula(body: Term, members: Sequence[Term]) -> Term | None:
    """The body as a function of the members' values."""
    names = fresh([each.sort for each in members], free_in([body, *members]))
    changes = {}
    for name, member in zip(names, members, strict=True):
        ranges, [entry] = opened(member, body.free) if member.op == "array" else ([], [member])
        places = fresh(entry.args[0].sort[0], frozenset([*names, *body.free])) if entry.op == "apply" else ()
        own = dict(zip(entry.args[1:], places, strict=False))
        if not places or any(each.variable not in own for each in ranges):
            return None
        changes[entry.args[0]] = function(places, apply(name, [own[each.variable] for each in ranges]))
    formula = function(names, substitute(body, changes))
    return None if INNER in formula.free else formula


def _alike(context: Context, body: Term) -> Iterator[tuple[Term, Theorem]]:
    """The body at the first member of its family, and the law about the two."""
    for fact in instances(context, knowledge(context).of("alike"), body):
        left, right = [each.args for each in opened_at(INNER, fact.conclusion)]
        if left != right and is_known(context, [body], left) and (formula := _formula(body, left)):
            law = detach(expectations.same_distribution(INNER, left, right, formula), fact)
            switches = [
                part
                for part in subterms(law.conclusion)
                if part.op == "indicator" and is_closed(part) and INNER not in part.free
            ]
            steps = {
                each: (ONE, context.search.obvious(equal(each, ONE), proof))
                for each in switches
                if (proof := shows(context, each.args[0]))
            }
            step = replaced(law.conclusion, steps)
            yield (
                substitute(apply(formula, right), dict.fromkeys(steps, ONE)),
                restate(step[0], law, step[1]) if step else law,
            )


@extensions.rewrites("expect")
@fallible
def _to_the_first(context: Context, atom: Term) -> Step | None:
    body = parts_of_mean(atom)[0]
    for other, law in _alike(context, body):
        if proof := is_integrable(context, body):
            return mean(INNER, other), restate(equal(atom, mean(INNER, other)), law, proof)
    return None


@reasons(45)
def _like_the_first(context: Context, monomial: Term) -> Theorem | None:
    for other, law in _alike(context, monomial):
        if proof := is_integrable(context, other):
            return restate(finite(monomial), law, proof)
    return None
