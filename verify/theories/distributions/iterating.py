"""The mean of a function of two independent variables, such as their minimum, one variable after the other."""

from __future__ import annotations

from verify.kernel import expectations
from verify.kernel.binders import function, substitute
from verify.kernel.expectations import mean, opened_at
from verify.kernel.formulas import both, equal
from verify.kernel.terms import Term, variable
from verify.kernel.theorem import Theorem, specialise
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.search import fallible
from verify.prove.rewriting.simplify import simplify
from verify.prove.terms.derived import Step, restate, supposing
from verify.prove.terms.parts import COMPARISONS, is_closed, subterms
from verify.prove.terms.polynomials import factor_atoms
from verify.theories.distributions.draws import draws_in, is_a_variable
from verify.theories.probability.conditioning import is_known
from verify.theories.probability.integrability import is_integrable
from verify.theories.probability.knowledge import inside, instances, knowledge
from verify.theories.probability.outcome import INNER, parts_of_mean
from verify.theories.probability.rewriting import same_mean

FREE, HELD = variable("free'", "real"), variable("held'", "real")


def _with_one_held(context: Context, body: Term, held: Term) -> tuple[Term, Step] | None:
    """The mean over the other variable, and its value, as terms at INNER."""
    facts = [fact for said, fact in inside(context).facts.items() if said.op in COMPARISONS and held in subterms(said)]
    bounds = {said: fact for fact in facts if INNER not in (said := substitute(fact.conclusion, {held: HELD})).free}
    inner = mean(INNER, substitute(body, {held: HELD}))
    step = simplify(context.assuming(bounds), inner)
    if step is None or any(part.op == "expect" and HELD in part.free for part in subterms(step[0])):
        return None
    law = specialise(context.search.release(supposing(both(*bounds), step[1]), [HELD]), {HELD: held})
    old, new = [substitute(each, {HELD: held}) for each in (inner, step[0])]
    return old, (new, restate(equal(old, new), law, *bounds.values()))


def _iterated(context: Context, body: Term, first: Term, second: Term) -> Theorem | None:
    formula = function([FREE, HELD], substitute(body, {first: FREE, second: HELD}))
    for fact in instances(context, knowledge(context).of("independent"), body) if INNER not in formula.free else ():
        one, other, given = [each.args for each in opened_at(INNER, fact.conclusion)]
        for left, right in ((one, other), (other, one)) if not given else ():
            fits = [is_known(context, [first], left), is_known(context, [second], right)]
            if all(fits) and (converges := is_integrable(context, body)):
                law = expectations.independent_iterated(INNER, [left, right], first, second, formula)
                return restate(law.conclusion.args[1], law, fact, converges, *filter(None, fits))
    return None


@extensions.rewrites("expect")
@fallible
def _one_after_the_other(context: Context, atom: Term) -> Step | None:
    known = knowledge(context)
    if not known.of("independent") or not any(draws_in(each.body) for each in known.of("alike")) or HELD in atom.free:
        return None
    body = parts_of_mean(atom)[0]
    pair = [part for part in subterms(body) if is_a_variable(part)]
    is_joint = len(pair) == 2 and any(all(each in subterms(factor) for each in pair) for factor in factor_atoms(body))
    for first, second in (pair, pair[::-1]) if is_joint and all(map(is_closed, pair)) else ():
        if (law := _iterated(context, body, first, second)) and (found := _with_one_held(context, body, second)):
            old, (new, same) = found
            outer = restate(equal(mean(INNER, old), mean(INNER, new)), *same_mean(context, old, new, (), same))
            return mean(INNER, new), context.search.obvious(equal(atom, mean(INNER, new)), law, outer)
    return None
