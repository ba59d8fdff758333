"""The mean of a product over an independent family is the product of the means."""

from __future__ import annotations

from collections.abc import Iterator

from verify.kernel import expectations, rules
from verify.kernel.arithmetic import ONE, exp, log, subtract
from verify.kernel.binders import for_each, over, total
from verify.kernel.expectations import mean, opened_at
from verify.kernel.formulas import equal, indicator, negate
from verify.kernel.terms import Range, Term
from verify.kernel.theorem import Theorem, congruence, discharge
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.search import fallible
from verify.prove.facts.throughout import each_of, for_each_proof, throughout
from verify.prove.terms.derived import TRUTH, Step, conjoin, restate
from verify.prove.terms.indexing import opened, under_ranges
from verify.prove.terms.polynomials import exp_part
from verify.theories.probability.conditioning import is_known
from verify.theories.probability.integrability import is_integrable, reasons, transferred
from verify.theories.probability.knowledge import instances, knowledge
from verify.theories.probability.outcome import INNER, parts_of_mean
from verify.theories.probability.rewriting import same_mean
from verify.theories.probability.sizes import finite
from verify.theories.sums.summing import as_one_sum


def _as_a_product(context: Context, body: Term) -> Iterator[tuple[Range, Term, Theorem]]:
    """A range and a factor, and that their product is the body."""
    if body.op == "prod":
        [each], [factor] = opened(body, context.variables)
        yield each, factor, TRUTH
    elif body.op == "indicator" and body.args[0].op == "forall":
        ranges, said = under_ranges(body.args[0], context.variables)
        if len(ranges) == 1:
            yield ranges[0], indicator(said), _all_at_once(context, ranges[0], said)
    elif exp_part(body) is body:
        for each, exponent in as_one_sum(context, log(body)):
            if total([each], exponent) is log(body):
                law = rules.product_law(each, exp(exponent))
                positive = throughout([each], rules.exp_sign(exponent))
                yield each, exp(exponent), restate(equal(over("prod", [each], exp(exponent)), body), law, positive)


def _all_at_once(context: Context, each: Range, said: Term) -> Theorem:
    obvious, switch = context.search.obvious, indicator(said)
    whole, always, never_zero = over("prod", [each], switch), for_each([each], said), negate(equal(switch))
    ones = congruence("prod", [each], [switch], [ONE], obvious(equal(switch, ONE), each_of([each], said)))
    one = obvious(equal(whole, ONE), ones, restate(equal(over("prod", [each], ONE), ONE), rules.product_law(each, ONE)))
    holds = discharge(for_each([each], never_zero), throughout([each], obvious(said, each_of([each], never_zero))))
    return obvious(equal(whole, indicator(always)), discharge(always, one), holds, rules.product_law(each, switch))


def _factor_by_factor(context: Context, body: Term) -> Iterator[tuple[Range, Term, Theorem, Theorem]]:
    """As `_as_a_product`, with the law for its mean."""
    families = knowledge(context).of("independent")
    for each, factor, same in _as_a_product(context, body) if families else ():
        inner, earlier = context.under([each]), over("prod", [each._replace(high=subtract(each.variable, ONE))], factor)
        for fact in instances(inner, families, factor):
            left, right, given = [group.args for group in opened_at(INNER, fact.conclusion)]
            fits = [is_known(inner, [factor], left), is_known(inner, [earlier], right)]
            if not given and all(fits) and (converges := is_integrable(inner, factor)):
                conditions = for_each_proof(context, [each], conjoin([fact, *filter(None, fits), converges]))
                law = expectations.independent_product(INNER, each, factor, left, right)
                yield each, factor, same, restate(law.conclusion.args[1], law, conditions)


@extensions.rewrites("expect")
@fallible
def _product_of_means(context: Context, atom: Term) -> Step | None:
    body = parts_of_mean(atom)[0]
    for each, factor, same, law in _factor_by_factor(context, body):
        whole, new = over("prod", [each], factor), over("prod", [each], mean(INNER, factor))
        first = restate(equal(atom, mean(INNER, whole)), *same_mean(context, whole, body, (), same))
        return new, context.search.obvious(equal(atom, new), first, restate(equal(mean(INNER, whole), new), law))
    return None


@reasons(55)
def _of_a_product(context: Context, monomial: Term) -> Theorem | None:
    for each, factor, same, law in _factor_by_factor(context, monomial):
        whole = over("prod", [each], factor)
        return transferred(context, whole, monomial, restate(finite(whole), law), same)
    return None
