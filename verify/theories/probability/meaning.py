"""Expectations, probabilities and independence of random variables."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from verify.documents.source import SourceError, Span
from verify.kernel import outcomes
from verify.kernel.arithmetic import ONE, add, multiply, reciprocal, subtract
from verify.kernel.binders import for_each, over
from verify.kernel.formulas import both, indicator
from verify.kernel.terms import Range, Term
from verify.language.lowering.terms import Env, Lowering, indices, outcome_in
from verify.language.terms.context import Context
from verify.language.terms.operators import value
from verify.language.terms.shapes import is_vector, said, widened
from verify.language.theory.declaring import SignOf, any_sign, no_need, not_negative, part_of_a_form
from verify.language.tree.built_ins import Aggregate, built_in
from verify.language.tree.chance import event_of, is_random, known_in, operands
from verify.language.tree.expressions import REAL, TRUTH, Expr, Indexed, Matrix, Number, Op, Type
from verify.language.tree.nodes import depth_of, literal, proposition, same
from verify.language.tree.walk import sizes_in

Shaped = tuple[Sequence[Expr], Type]
AtOutcome = Callable[[Env], Term]


def _operands(word: str, args: Sequence[Expr], span: Span, *counts: int) -> Sequence[Expr]:
    found = args[:-1] if args[-1].is_("given") else args
    if counts and len(found) not in counts:
        raise SourceError(span, f"`{word}` does not take {len(found)} arguments: write `{built_in(word).form}`")
    for each in (*found, *[part for last in args[len(found) :] for part in last.args]):
        if is_random(*sizes_in(each.type)):
            raise SourceError(each.span, f"{said(each)}, a random shape: give it a fixed size")
    return found


def _shape_of_mean(args: Sequence[Expr], span: Span, context: Context) -> Shaped:
    [body] = _operands("E", args, span, 1)
    return args, widened(value(body, "`E`").type)


def _shape_of_variance(args: Sequence[Expr], span: Span, context: Context) -> Shaped:
    [body] = _operands("Var", args, span, 1)
    if not isinstance(body.type, Number):
        raise SourceError(body.span, f"`Var` is of a number, but {said(body)}: write `Cov(v)` for a vector")
    return args, REAL


def _shape_of_covariance(args: Sequence[Expr], span: Span, context: Context) -> Shaped:
    found = _operands("Cov", args, span, 1, 2)
    first, second = found[0].type, found[-1].type
    if is_vector(first, context) and is_vector(second, context):
        return args, Matrix(first.high, second.high)
    if len(found) == 2 and isinstance(first, Number) and isinstance(second, Number):
        return args, REAL
    raise SourceError(
        span, f"`Cov` is of two numbers or of vectors, but {said(found[-1])}: write `Var(X)` for one number"
    )


def _of_a_statement(word: str, gives: Type, args: Sequence[Expr], span: Span, context: Context) -> Shaped:
    [stated] = _operands(word, args, span, 1)
    if stated.type != TRUTH:
        raise SourceError(stated.span, f"`{word}` takes a statement, but {said(stated)}: compare it with something")
    return args, gives


def _shape_of_independence(word: str, args: Sequence[Expr], span: Span, context: Context) -> Shaped:
    found = [value(each, f"`{word}`") for each in _operands(word, args, span)]
    if args[-1].is_("given") and args[-1].args[0].type == TRUTH:
        raise SourceError(
            args[-1].span, "independence is given variables, not a statement: write `independent(X, Y | Z)`"
        )
    for each in found if word == "iid" or len(found) == 1 else ():
        if not isinstance(each.type, Indexed):
            raise SourceError(each.span, f"`{word}` is of a family here, but {said(each)}: declare it as `X[1..k]`")
        if not all(map(same, list(sizes_in(each.type))[:2], sizes_in(found[0].type))):
            raise SourceError(each.span, f"the families of `{word}` run over one range: declare them alike")
    return args, TRUTH


def _whole(lowering: Lowering, term: Expr, env: Env, at: Sequence[Term] = (), over_: Sequence[Range] = ()) -> Term:
    """A number or an array: the term's member `at` some leading indices, which may themselves run `over_` ranges."""
    axes = lowering.axes(term.type, env)[len(at) :]
    return over("array", [*over_, *axes], lowering.at(term, env, [*at, *indices(axes)]))


def _weighted(lowering: Lowering, term: Expr, inner: Env, body: Term) -> Term:
    event = event_of(term)
    return multiply(indicator(lowering.at(event, inner)), body) if event else body


def _mean(lowering: Lowering, term: Expr, env: Env, body: AtOutcome) -> Term:
    """Under the condition that the term has."""
    outcome, inner = lowering.at_any_outcome(env)
    if known := known_in(term):
        wholes = [_whole(lowering, each, inner) for each in known]
        return outcomes.expectation_given(outcome, body(inner), wholes, outcome_in(env))
    part, whole = [outcomes.expectation(outcome, _weighted(lowering, term, inner, each)) for each in (body(inner), ONE)]
    return multiply(part, reciprocal(whole))


def _factors(lowering: Lowering, term: Expr, given: Sequence[Term]) -> list[AtOutcome]:
    """Of an entry of a covariance: the two factors, and their product."""
    first, second = operands(term)[0], operands(term)[-1]
    cut = depth_of(first.type)
    return [
        lambda env: lowering.at(first, env, given[:cut]),
        lambda env: lowering.at(second, env, given[cut:]),
        lambda env: multiply(lowering.at(first, env, given[:cut]), lowering.at(second, env, given[cut:])),
    ]


def _entry(lowering: Lowering, term: Expr, given: Sequence[Term]) -> list[AtOutcome]:
    return [lambda env: lowering.at(term.args[0], env, given)]


def _expectation(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    return _mean(lowering, term, env, *_entry(lowering, term, given))


def _covariance(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    first, second, product = [_mean(lowering, term, env, each) for each in _factors(lowering, term, given)]
    return subtract(product, multiply(first, second))


def _converges(bodies: Callable[..., list[AtOutcome]], lowering: Lowering, term: Expr, env: Env) -> Term:
    axes = lowering.axes(term.type, env)
    outcome, inner = lowering.at_any_outcome(env)
    weighted = [_weighted(lowering, term, inner, body(inner)) for body in bodies(lowering, term, indices(axes))]
    return for_each(axes, both(*[outcomes.integrable(outcome, each) for each in weighted]))


def _probability(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    return _mean(lowering, term, env, lambda inner: indicator(lowering.at(term.args[0], inner)))


def _surely(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    outcome, inner = lowering.at_any_outcome(env)
    return outcomes.surely(outcome, lowering.at(term.args[0], inner))


def _independent(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    """Mutual independence is that of each from all the others together."""
    outcome, inner = lowering.at_any_outcome(env)
    known, found = [_whole(lowering, each, inner) for each in known_in(term)], operands(term)
    if term.is_("independent") and len(found) > 1:
        wholes = [_whole(lowering, each, inner) for each in found]
        places = range(len(wholes) if len(wholes) > 2 else 1)
        return both(
            *[outcomes.independent(outcome, [wholes[at]], wholes[:at] + wholes[at + 1 :], known) for at in places]
        )
    each, other = [lowering.axes(found[0].type, inner)[0] for _ in range(2)]
    sides = other._replace(high=subtract(each.variable, ONE)), other._replace(low=add(each.variable, ONE))
    member, first = [[_whole(lowering, family, inner, [at]) for family in found] for at in each[:2]]
    others = [_whole(lowering, family, inner, [other.variable], [side]) for side in sides for family in found]
    said = [outcomes.independent(outcome, member, others, known)]
    said += [outcomes.alike(outcome, member, first)] if term.is_("iid") else []
    return both(*[for_each([each], part) for part in said])


def _can_happen(term: Expr) -> Expr | None:
    event = event_of(term)
    chance = event and Expr(built_in("Pr"), (event,), REAL, event.span)
    return chance and proposition(Op.GREATER, chance.span, chance, literal(0, chance.span))


def _of_outcomes(
    form: str,
    shape: Callable[..., Shaped],
    lower: Callable[..., Term],
    sign: Callable[[Expr, SignOf], int] = any_sign,
    bodies: Callable[..., list[AtOutcome]] | None = None,
) -> Aggregate:
    name = form.partition("(")[0]
    return Aggregate(
        name=name,
        form=form,
        latex=(),
        typeset=("word", name),
        sympy="",
        shape=shape,
        lower=lower,
        needs=_can_happen if "|" in form else no_need,
        sign=sign,
        over_outcomes=True,
        converges=partial(_converges, bodies) if bodies else None,
        is_granted=bodies is not None,
    )


OPERATORS = [
    _of_outcomes("E(e | …)", _shape_of_mean, _expectation, bodies=_entry),
    _of_outcomes("Var(e | …)", _shape_of_variance, _covariance, not_negative, _factors),
    _of_outcomes("Cov(a, b | …)", _shape_of_covariance, _covariance, bodies=_factors),
    _of_outcomes("Pr(P | …)", partial(_of_a_statement, "Pr", REAL), _probability, not_negative),
    _of_outcomes("surely(P)", partial(_of_a_statement, "surely", TRUTH), _surely),
    _of_outcomes("independent(X, … | …)", partial(_shape_of_independence, "independent"), _independent),
    _of_outcomes("iid(X, …)", partial(_shape_of_independence, "iid"), _independent),
    part_of_a_form("given"),
]
