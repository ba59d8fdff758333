"""Densities, and means under the named distributions: exact where they have a formula, else by their integral."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from verify.language.tree.expressions import Expr
from verify.language.tree.walk import binder_of
from verify.refute.evaluation.interpreter import Interpreter
from verify.refute.evaluation.models import Model, jumps, never
from verify.refute.evaluation.values import Environment, Value
from verify.refute.numbers.limits import TO_CONVERGE, Undecided, Undefined
from verify.refute.numbers.quantity import Scalar
from verify.theories.distributions.values.areas import Diverges
from verify.theories.distributions.values.drawn import is_distributed
from verify.theories.distributions.values.named import KINDS, Body, Named, named_at
from verify.theories.integrals.model import is_finite


def mean_of(named: Named, body: Body, term: Expr) -> Value:
    """The mean of a function of the value. Where that diverges, `term` is what is undefined."""
    try:
        return named.mean(body)
    except Diverges:
        raise Undefined(term, TO_CONVERGE) from None


def _mean_under(at: Interpreter, term: Expr, env: Environment) -> Value:
    binder = binder_of(term)
    if binder.domain is None:
        raise TypeError("a mean has no distribution")
    body = partial(at.value, term.args[0])
    return mean_of(named_at(at, binder.domain, env), lambda x: at.under(binder.symbol, x, env, body), term)


def _density(at: Interpreter, term: Expr, env: Environment) -> Scalar:
    return named_at(at, term.args[0], env).density(at.value(term.args[1], env))


def _divergence(at: Interpreter, term: Expr, env: Environment) -> Scalar:
    first, second = [named_at(at, each, env) for each in term.args]
    return mean_of(first, lambda x: _log_density(first, x, term) - _log_density(second, x, term), term)


def _entropy(at: Interpreter, term: Expr, env: Environment) -> Scalar:
    named = named_at(at, term.args[0], env)
    return mean_of(named, lambda x: -_log_density(named, x, term), term)


def _log_density(named: Named, point: Value, term: Expr) -> Scalar:
    if not named.has_mass_at(point):
        raise Undefined(term, "the second to have mass wherever the first has")
    return named.log_density(point)


def _distributed(at: Interpreter, term: Expr, env: Environment) -> Value:
    variable, named = term.args
    at.require_surely(variable, env)
    return is_distributed(at, env, partial(at.value, variable), named_at(at, named, env))


def _not_listed(at: Interpreter, term: Expr, env: Environment) -> Value:
    raise Undecided("the values of a distribution are not listed")


def _of(value: Callable[..., Value]) -> Model:
    return Model(value=value, is_plainly_defined=never, smoothness=jumps)


MODELS = {
    **dict.fromkeys(KINDS, replace(_of(_not_listed), distribution=named_at)),
    "distributed": _of(_distributed),
    "mean_under": replace(_of(_mean_under), converges=is_finite),
    "density": _of(_density),
    "KL": _of(_divergence),
    "entropy": _of(_entropy),
}
