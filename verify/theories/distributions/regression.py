"""Means of normal variables given another. What is left of each beyond its regression on that is independent of it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from verify.kernel import calculus, expectations, rules
from verify.kernel.arithmetic import ONE, ZERO, add, factors, multiply, reciprocal, subtract
from verify.kernel.binders import apply, function, over, substitute, total
from verify.kernel.expectations import mean, opened_at
from verify.kernel.formulas import both, equal
from verify.kernel.outcomes import independent, surely
from verify.kernel.terms import Term, variable
from verify.kernel.theorem import Theorem, assume, specialise
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.search import fallible
from verify.prove.goals.goal import Goal, Prove, Strategy
from verify.prove.rewriting.prepare import prepared
from verify.prove.rewriting.simplify import simplified, simplify
from verify.prove.terms.derived import Step, detach, restate, supposing
from verify.prove.terms.indexing import index_names, indices, opened
from verify.prove.terms.parts import COMPARISONS, about_integers, subterms, unique
from verify.theories.distributions.draws import draws_in
from verify.theories.probability.conditioning import is_known
from verify.theories.probability.outcome import INNER, holding, made_sure, parts_of_mean
from verify.theories.probability.rewriting import step_by
from verify.theories.probability.sizes import finite

Fit = Callable[[Term], Term]  # the regression, as a function of the number or vector that is known


def _covariance(context: Context, one: Term, other: Term) -> Term:
    product = multiply(mean(INNER, one), mean(INNER, other))
    return simplified(context, subtract(mean(INNER, multiply(one, other)), product))


def _regression(context: Context, number: Term, known: Term) -> Fit:
    if known.op != "array":
        return partial(multiply, _covariance(context, number, known), reciprocal(_covariance(context, known, known)))
    axes = [known.ranges[0]._replace(variable=each) for each in index_names(2, context.variables | number.free)]
    (j, k), here = indices(axes), context.under(axes)
    entries = [simplified(here, apply(known, [each])) for each in (j, k)]
    spread = over("array", axes, _covariance(here, *entries))
    weight = multiply(_covariance(here, number, entries[0]), calculus.inverse_entry(spread, j, k))
    return lambda whole: total(axes, multiply(weight, apply(whole, [k])))


def _by_residuals(context: Context, numbers: Sequence[Term], known: Term) -> Step | None:
    """The mean of the product of one or two numbers, and the law that it is so if their residuals are independent.

    The rules see only variables as known, so it is shown for variables first.
    """
    ranges, [entry] = opened(known, context.variables) if known.op == "array" else ([], [known])
    head = variable("known'", (("real", *["int"] * len(ranges)), "real"))
    given = [over("array", ranges, apply(head, [INNER, *indices(ranges)]))]
    values, parts = {head: function([INNER, *indices(ranges)], entry)}, {}
    for place, number in enumerate(unique(numbers)):
        fit, residual = _regression(context, number, known), variable(f"residual'{place}", (("real",), "real"))
        if any(part.op == "expect" for part in subterms(fit(*given))):
            return None
        values[residual] = function([INNER], subtract(number, fit(known)))
        parts[number] = apply(residual, [INNER]), fit(*given)
    (r, g), (s, h) = [*[parts[each] for each in numbers], (ZERO, ONE)][:2]
    residuals, terms = (
        [each for each, _ in parts.values()],
        [(multiply(g, h), ONE), (g, s), (h, r), (ONE, multiply(r, s))],
    )
    conditions = both(independent(INNER, residuals, given), *[finite(rest) for _, rest in terms])
    search, steps = context.search, []
    for factor, rest in terms:
        whole, own = [mean(INNER, each, given) for each in (multiply(factor, rest), rest)]
        if (fits := is_known(context, [factor], given)) is None:
            return None
        law = expectations.known_factor(INNER, factor, rest, given)
        steps.append(holding(search, INNER, equal(whole, multiply(factor, own)), law, fits))
        if INNER in rest.free:
            law = expectations.independent_factors(INNER, [residuals, given, []], rest, ONE, given)
            plain = holding(search, INNER, equal(own, mean(INNER, rest)), law, assume(conditions))
            steps.append(rules.times_zero(plain, factor))
    value = add(*[multiply(factor, mean(INNER, rest)) for factor, rest in terms])
    said = equal(mean(INNER, multiply(add(r, g), add(s, h)), given), value)
    law = supposing(conditions, made_sure(search, INNER, search.obvious(said, *steps)))
    return substitute(value, values), specialise(law, values)


@fallible
def _regressed(goal: Goal, prove: Prove, context: Context, atom: Term) -> Step | None:
    body, known, _ = parts_of_mean(atom) if atom.op == "expect_given" else (ONE, (), ONE)
    numbers = [each for each, times in factors(body) for _ in range(int(times))]
    if len(known) != 1 or len(known[0].limits) > 2 or len(numbers) > 2 or any(each.op != "apply" for each in numbers):
        return None
    if is_known(context, [body], known) or not (found := _by_residuals(context, numbers, known[0])):
        return None
    value, law = found
    facts = [*goal.known, *[each for each in context.simple if about_integers(each.conclusion)]]
    proof = prove(goal.leaf(law.conclusion.args[0], facts))
    return step_by(context, atom, value, detach(law, proof)) if proof else None


def _by_regression(goal: Goal, prove: Prove) -> Theorem | None:
    search, is_sure = goal.search, goal.statement.op == "surely"
    said = opened_at(INNER, goal.statement)[0] if is_sure else goal.statement
    search.trying("regression")
    step = simplify(prepared(goal.context(), partial(_regressed, goal, prove)), said)
    if step is None or _is_conditional(step[0]) or not (proof := prove(goal.showing(surely(INNER, step[0])))):
        return None
    return made_sure(search, INNER, restate(said, holding(search, INNER, step[0], proof), step[1]))


def _is_conditional(statement: Term) -> bool:
    return any(part.op == "expect_given" for part in subterms(statement))


@extensions.reductions(0)
def _if_conditional(goal: Goal) -> Iterator[Strategy]:
    is_first = goal.strategies_left == Goal.strategies_left and goal.statement.op in ("surely", *COMPARISONS)
    draws = (draw for each in goal.known for draw in draws_in(each.conclusion))
    if is_first and _is_conditional(goal.statement) and any("normal" in each.op for each in draws):
        yield _by_regression
