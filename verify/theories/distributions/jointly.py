"""Jointly normal variables. A linear form in them is normal, and a residual is independent of its regressor."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from verify.kernel import calculus, expectations, rules
from verify.kernel.arithmetic import (
    ONE,
    ZERO,
    add,
    combine,
    factors,
    multiply,
    reciprocal,
    square_root,
    subtract,
    summands,
)
from verify.kernel.binders import apply, built, function, over, substitute, total
from verify.kernel.expectations import mean, opened_at
from verify.kernel.formulas import both, equal, greater
from verify.kernel.outcomes import alike, independent, surely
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
from verify.prove.terms.parts import COMPARISONS, about_integers, atoms, is_closed, subterms, unique
from verify.prove.terms.polynomials import exact_quotient
from verify.theories.distributions.draws import draws_in
from verify.theories.probability.conditioning import is_known
from verify.theories.probability.integrability import is_integrable
from verify.theories.probability.outcome import INNER, holding, made_sure, parts_of_mean
from verify.theories.probability.rewriting import step_by
from verify.theories.probability.sizes import finite

_LINEAR = {"add", "times", "sum", "apply", "variable", "centred_normal", "standard_normal"}
Fit = Callable[[Term], Term]  # the regression, as a function of the number or vector that is known


def _has_a_mean(term: Term) -> bool:
    return any(part.op == "expect" for part in subterms(term))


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
        if _has_a_mean(fit(*given)):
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


def _aside(goal: Goal, prove: Prove, context: Context, statement: Term) -> Theorem | None:
    """With the ranges that the context lies under."""
    return prove(
        goal.leaf(statement, [*goal.known, *[each for each in context.simple if about_integers(each.conclusion)]])
    )


@fallible
def _regressed(goal: Goal, prove: Prove, context: Context, atom: Term) -> Step | None:
    body, known, _ = parts_of_mean(atom)
    numbers = [each for each, times in factors(body) for _ in range(int(times))]
    if len(known) != 1 or len(known[0].limits) > 2 or len(numbers) > 2 or any(each.op != "apply" for each in numbers):
        return None
    if is_known(context, [body], known) or not (found := _by_residuals(context, numbers, known[0])):
        return None
    value, law = found
    proof = _aside(goal, prove, context, law.conclusion.args[0])
    return step_by(context, atom, value, detach(law, proof)) if proof else None


def _kinks(body: Term) -> dict[Term, Term]:
    """The sizes and comparisons of linear forms in it, each with the random part of its form."""
    found = {}
    for part in (each for each in subterms(body) if each.op in ("abs", "ge", "gt", "eq") and is_closed(each)):
        form = combine(each for each in summands(part.args[0]) if INNER in each[0].free)
        ops = {each.op for each in subterms(form) if INNER in each.free}
        if ops and ops <= _LINEAR:
            found[part] = form
    return found


def _has_a_joint_kink(atom: Term) -> bool:
    """Which the laws about one normal number do not reach."""
    forms = _kinks(parts_of_mean(atom)[0]).values() if atom.op == "expect" else ()
    randoms = unique(each for form in forms for each in atoms(form) if INNER in each.free)
    return len(randoms) > 1 or any(each.op == "sum" or len(each.args) > 2 for each in randoms)


@fallible
def _as_one_normal(goal: Goal, prove: Prove, context: Context, atom: Term) -> Step | None:
    """For a function of one linear form, such as the chance that a mean of normal variables is above a number."""
    body, name = parts_of_mean(atom)[0], variable("form'", "real")
    kinks = _kinks(body)
    form = next(iter(kinks.values()))
    named = {
        kink: built(kink.op, [add(kink.args[0], multiply(factor, subtract(name, form)))])
        for kink, own in kinks.items()
        if (factor := exact_quotient(own, form))
    }
    formula = function([name], substitute(body, named))
    variance = _covariance(context, form, form)
    draw = add(
        simplified(context, mean(INNER, form)), multiply(square_root(variance), built("standard_normal", [INNER]))
    )
    if INNER in formula.free or apply(formula, [form]) is not body or _has_a_mean(draw):
        return None
    converges = is_integrable(context, body)
    if not converges or not (same := _aside(goal, prove, context, alike(INNER, [form], [draw]))):
        return None
    with context.search.share(0.3):  # what follows may divide by it
        if positive := _aside(goal, prove, context, greater(variance)):
            context.add(positive)
    new, law = mean(INNER, apply(formula, [draw])), expectations.same_distribution(INNER, [form], [draw], formula)
    return new, restate(equal(atom, new), law, same, converges)


def _is_joint(term: Term) -> bool:
    return term.op == "expect_given" or _has_a_joint_kink(term)


def _jointly(goal: Goal, prove: Prove) -> Theorem | None:
    def worked_out(context: Context, term: Term) -> Step | None:
        way = _regressed if term.op == "expect_given" else _as_one_normal
        return way(goal, prove, context, term) if _is_joint(term) else None

    search, is_sure = goal.search, goal.statement.op == "surely"
    said = opened_at(INNER, goal.statement)[0] if is_sure else goal.statement
    search.trying("jointly normal variables")
    context = prepared(goal.context(), worked_out)
    before = len(context.simple)
    step = simplify(context, said)
    if step is None or any(map(_is_joint, subterms(step[0]))):
        return None
    proof = prove(replace(goal, statement=surely(INNER, step[0]), facts=(*goal.facts, *context.simple[before:])))
    return proof and made_sure(search, INNER, restate(said, holding(search, INNER, step[0], proof), step[1]))


@extensions.reductions(0)
def _if_joint(goal: Goal) -> Iterator[Strategy]:
    statements = [goal.statement, *[each.conclusion for each in goal.known]]
    is_first = goal.strategies_left == Goal.strategies_left and goal.statement.op in ("surely", *COMPARISONS)
    is_normal = is_first and any("normal" in draw.op for said in statements for draw in draws_in(said))
    if is_normal and any(map(_is_joint, subterms(goal.statement))):
        yield _jointly
