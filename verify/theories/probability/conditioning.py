"""Takes out what is known, and applies the tower rule."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.kernel import expectations
from verify.kernel.arithmetic import ONE, factors, monomial_of, multiply
from verify.kernel.binders import substitute
from verify.kernel.expectations import determined, mean
from verify.kernel.formulas import FALSE, TRUE, both, equal
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.search import fallible
from verify.prove.facts.signs import shows
from verify.prove.facts.throughout import for_each_proof
from verify.prove.terms.derived import Step, restate
from verify.prove.terms.indexing import under_ranges
from verify.prove.terms.parts import all_conjuncts
from verify.prove.terms.polynomials import divide
from verify.theories.probability.integrability import is_integrable
from verify.theories.probability.knowledge import knowledge, matches
from verify.theories.probability.outcome import INNER, MEANS, holding, made_sure, parts_of_mean
from verify.theories.probability.rewriting import same_mean, step_by


def about_indices(context: Context, condition: Term) -> Theorem | None:
    """A condition that `determined` gives."""
    if condition in (TRUE, FALSE) or condition.op not in ("forall", "and"):
        return shows(context, condition)
    if condition.op == "and":
        parts = [about_indices(context, part) for part in all_conjuncts(condition)]
        return restate(condition, *filter(None, parts)) if all(parts) else None
    ranges, inner = under_ranges(condition, context.variables)
    proof = about_indices(context.under(ranges), inner) if ranges else None
    return proof and for_each_proof(context, ranges, proof)


def is_known(context: Context, terms: Sequence[Term], known: Sequence[Term]) -> Theorem | None:
    return about_indices(context, both(*[determined(INNER, term, known) for term in terms]))


def known_part(context: Context, monomial: Term, known: Sequence[Term]) -> Term:
    return monomial_of({atom: e for atom, e in factors(monomial) if is_known(context, [atom], known)})


def _taken_out(context: Context, factor: Term, rest: Term, known: Sequence[Term]) -> list[Theorem]:
    return [expectations.known_factor(INNER, factor, rest, known), *filter(None, [is_known(context, [factor], known)])]


@extensions.rewrites("expect_given")
def _known_factor(context: Context, atom: Term) -> Step | None:
    body, known, _ = parts_of_mean(atom)
    factor = known_part(context, body, known)
    if factor is ONE or (rest := divide(body, factor)) is None:
        return None
    return step_by(context, atom, multiply(factor, mean(INNER, rest, known)), *_taken_out(context, factor, rest, known))


def _tower(context: Context, body: Term, more: Sequence[Term], less: Sequence[Term]) -> list[Theorem] | None:
    """Laws by which the mean of the body's mean is the body's."""
    nested = is_known(context, less, more)
    converges = nested and is_integrable(context, body)
    return [expectations.tower(INNER, body, more, less), nested, converges] if nested and converges else None


@extensions.rewrites(*MEANS)
def _mean_of_a_mean(context: Context, atom: Term) -> Step | None:
    """Beside an event, too: E(1[Y > 0]·E(X | Y)) is left as it is, since the other way leads there."""
    body, less, _ = parts_of_mean(atom)
    if body.op != "expect_given":
        return None
    inner, more, _ = parts_of_mean(body)
    laws = _tower(context, inner, more, less)
    return step_by(context, atom, mean(INNER, inner, less), *laws) if laws else None


def conditional_means(context: Context, body: Term) -> Iterator[tuple[Term, tuple[Term, ...], bool]]:
    """Bodies and conditions of the means that the facts speak of, and whether they give its value."""
    known = knowledge(context)
    for rule in (each for each in known.values if each.atom.op == "expect_given"):
        for _, values in matches([rule.fact], body):
            yield *parts_of_mean(substitute(rule.atom, values))[:2], True
    for known_too in known.conditions:
        yield ONE, known_too, False


@extensions.rewrites(*MEANS)
@fallible
def _condition_first(context: Context, atom: Term) -> Step | None:
    """E(k·a) is E(k·E(a | G)), where G determines k."""
    body, less, _ = parts_of_mean(atom)
    for part, more, has_a_value in conditional_means(context, body):
        factor = divide(body, part) if has_a_value else known_part(context, body, more)
        rest = factor and divide(body, factor)
        if not factor or not rest or rest is ONE or more == less or (factor is ONE and not has_a_value):
            continue
        if not has_a_value and not knowledge(context).speaks_of(mean(INNER, rest, more)):
            continue
        if is_known(context, [factor], more) and (laws := _tower(context, body, more, less)):
            search, old, new = context.search, mean(INNER, body, more), multiply(factor, mean(INNER, rest, more))
            inner = holding(search, INNER, equal(old, new), *_taken_out(context, factor, rest, more))
            first = holding(search, INNER, equal(mean(INNER, old, less), mean(INNER, body, less)), *laws)
            result = mean(INNER, new, less)
            second = holding(
                search, INNER, equal(mean(INNER, old, less), result), *same_mean(context, old, new, less, inner)
            )
            both_steps = search.obvious(equal(mean(INNER, body, less), result), first, second)
            return step_by(context, atom, result, made_sure(search, INNER, both_steps))
    return None
