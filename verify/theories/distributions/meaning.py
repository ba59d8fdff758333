"""The named distributions, and what is said of one: `X ~ D`, a mean under it, its density, divergences and entropy.

A distribution with few values is a table of masses. Any other is a draw: one fixed random variable that has it. So a
mean under it is an expectation like any other, and `X ~ D` says that X and the draw are alike. Laws say the rest.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from verify.documents.source import SourceError, Span
from verify.kernel import outcomes
from verify.kernel.arithmetic import ONE, ZERO, add, multiply, scale, square_root, subtract
from verify.kernel.binders import apply, built, for_each, function, over, total
from verify.kernel.formulas import TRUE, both, either, equal, indicator
from verify.kernel.terms import Range, Term
from verify.language.lowering.terms import Env, Lowering, indices
from verify.language.terms.context import Context
from verify.language.terms.operators import square, value
from verify.language.terms.shapes import as_matrix, describe, fitted, is_vector, said, same_shape, widened
from verify.language.theory.declaring import any_sign, new_entries, no_need, not_negative, written_out
from verify.language.theory.of_matrices import Shaped, array_of
from verify.language.tree.built_ins import Aggregate, Distribution, Operator
from verify.language.tree.chance import is_random, values_of
from verify.language.tree.expressions import INTEGER, REAL, TRUTH, Binder, Expr, Indexed, Matrix, Op, SetOf, Symbol
from verify.language.tree.nodes import from_one, proposition
from verify.language.tree.printing import brief
from verify.language.tree.substitute import is_integral, mention
from verify.language.tree.walk import binder_of

Body = Callable[[Term], Term]  # a number, at each value of a distribution


@dataclass(frozen=True, kw_only=True)
class Family:
    """Its texts are in the language, and about the parameters and a value `x`."""

    parameters: str
    values: str
    allowed: str
    support: str  # where the mass is positive. Of an interval, the inside
    log_density: str  # on the support, where 0*log(0) is 0
    density: str = ""  # by default, what those two make it
    entropy: str = ""  # by default, from its definition
    divergence: tuple[str, str] | None = None  # likewise: the parameters of another of the family, and the formula


_FAMILIES = {
    "Normal": Family(
        parameters="mu, v in Real",
        values="Real",
        allowed="v > 0",
        support="true",
        log_density="-(x - mu)^2/(2*v) - (log(2) + log(pi) + log(v))/2",
        entropy="(1 + log(2) + log(pi) + log(v))/2",
        divergence=("m, w in Real", "(log(w) - log(v) + (v + (mu - m)^2)/w - 1)/2"),
    ),
    "Normal vector": Family(
        parameters="mu in Real^n, S in Real^(n, n)",
        values="Real^n",
        allowed="pd(S)",
        support="true",
        log_density="-((x - mu)^T*inv(S)*(x - mu) + n*(log(2) + log(pi)) + log(det(S)))/2",
        entropy="(n*(1 + log(2) + log(pi)) + log(det(S)))/2",
        divergence=(
            "m in Real^n, W in Real^(n, n)",
            "(log(det(W)) - log(det(S)) + trace(inv(W)*S) + (mu - m)^T*inv(W)*(mu - m) - n)/2",
        ),
    ),
    "Bernoulli": Family(
        parameters="p in Real",
        values="Int",
        allowed="0 <= p <= 1",
        support="x = 0 and p < 1 or x = 1 and p > 0",
        log_density="x*log(p) + (1 - x)*log(1 - p)",
        density="indicator(x = 1)*p + indicator(x = 0)*(1 - p)",
    ),
    "Binomial": Family(
        parameters="k in Int, p in Real",
        values="Int",
        allowed="k >= 0 and 0 <= p <= 1",
        support="0 <= x <= k and (x = 0 or p > 0) and (x = k or p < 1)",
        log_density="log(binomial(k, x)) + x*log(p) + (k - x)*log(1 - p)",
        density="binomial(k, x)*p^x*(1 - p)^(k - x)",
    ),
    "Categorical": Family(
        parameters="p in Real^n",
        values="Int",
        allowed="(forall i in 1..n: p[i] >= 0) and sum(p[i] for i in 1..n) = 1",
        support="1 <= x <= n and p[x] > 0",
        log_density="log(p[x])",
        density="indicator(1 <= x <= n)*p[x]",
    ),
    "Poisson": Family(
        parameters="r in Real",
        values="Int",
        allowed="r > 0",
        support="x >= 0",
        log_density="x*log(r) - r - log(factorial(x))",
        density="indicator(x >= 0)*r^x*exp(-r)/factorial(x)",
        divergence=("s in Real", "r*(log(r) - log(s)) - r + s"),
    ),
    "Uniform": Family(
        parameters="a, b in Real",
        values="Real",
        allowed="a < b",
        support="a < x < b",
        log_density="-log(b - a)",
        density="indicator(a <= x <= b)/(b - a)",
    ),
    "Exponential": Family(
        parameters="r in Real",
        values="Real",
        allowed="r > 0",
        support="x > 0",
        log_density="log(r) - r*x",
        density="indicator(x >= 0)*r*exp(-r*x)",
        entropy="1 - log(r)",
        divergence=("s in Real", "log(r) - log(s) + s/r - 1"),
    ),
    "Gamma": Family(
        parameters="a, r in Real",
        values="Real",
        allowed="a > 0 and r > 0",
        support="x > 0",
        log_density="a*log(r) - log(Gamma(a)) + (a - 1)*log(x) - r*x",
    ),
    "Beta": Family(
        parameters="a, b in Real",
        values="Real",
        allowed="a > 0 and b > 0",
        support="0 < x < 1",
        log_density="log(Gamma(a + b)) - log(Gamma(a)) - log(Gamma(b)) + (a - 1)*log(x) + (b - 1)*log(1 - x)",
    ),
}

# Each takes the outcome and then the parameters. A normal draw is made of one with mean 0, and variance 1 if a number.
new_entries("standard_normal", ("real",))
new_entries("centred_normal", ("real", (("int", "int"), "real"), "int"))
new_entries("drawn_Binomial", ("real", "int", "real"), "int")
new_entries("drawn_Poisson", ("real", "real"), "int")
new_entries("drawn_Gamma", ("real", "real", "real"))
new_entries("drawn_Beta", ("real", "real", "real"))


def _word(named: Expr) -> str:
    return named.op.word if isinstance(named.op, Distribution) else ""


def _family(named: Expr) -> Family:
    return _FAMILIES["Normal vector" if isinstance(values_of(named), Indexed) else _word(named)]


def _written(text: str, named: Expr, *more: Expr, binders: str = "") -> Expr:
    """A text at the parameters of the distribution, and at further arguments: by default, a value."""
    own, first = _family(named), named.args[0].type
    binders = binders or (f"x in {own.values}" if more else "")
    sizes = [first.high] if isinstance(first, Indexed) else []
    return written_out(", ".join(filter(None, [own.parameters, binders])), text, [*sizes, *named.args, *more])


def _any_value(named: Expr) -> Symbol:
    return Symbol("x", values_of(named), named.span)


def _at_a_value(lowering: Lowering, text: str, named: Expr, env: Env) -> Body:
    x = _any_value(named)
    return lambda point: lowering.at(_written(text, named, mention(x, x.span)), {**env, x: point})


def _support(lowering: Lowering, named: Expr, env: Env, given: Sequence[Term]) -> Term:
    return _at_a_value(lowering, _family(named).support, named, env)(given[0])


def _draw(lowering: Lowering, named: Expr, env: Env, outcome: Term) -> Term:
    if axes := lowering.axes(values_of(named), env):
        noise = built("centred_normal", [outcome, array_of(lowering, named.args[1], env), *indices(axes)])
        return function(indices(axes), add(lowering.at(named.args[0], env, indices(axes)), noise))
    parameters = [lowering.at(each, env) for each in named.args]
    if named.is_("Normal"):
        return add(parameters[0], multiply(square_root(parameters[1]), built("standard_normal", [outcome])))
    if named.is_("Uniform"):
        return add(parameters[0], multiply(subtract(*parameters[::-1]), built("drawn_Beta", [outcome, ONE, ONE])))
    if named.is_("Exponential"):
        return built("drawn_Gamma", [outcome, ONE, *parameters])
    return built(f"drawn_{_word(named)}", [outcome, *parameters])


def _table(lowering: Lowering, named: Expr, env: Env) -> tuple[Range, Term]:
    """Of a Categorical: its values, and the mass of each."""
    [each] = lowering.axes(named.args[0].type, env)
    return each, lowering.at(named.args[0], env, [each.variable])


def _mean(lowering: Lowering, named: Expr, env: Env, body: Body) -> Term:
    if named.is_("Bernoulli"):
        return add(body(ZERO), multiply(lowering.at(named.args[0], env), subtract(body(ONE), body(ZERO))))
    if named.is_("Categorical"):
        each, mass = _table(lowering, named, env)
        return total([each], multiply(mass, body(each.variable)))
    outcome = lowering.fresh("real")
    return outcomes.expectation(outcome, body(_draw(lowering, named, env, outcome)))


def _has_a_mean(lowering: Lowering, named: Expr, env: Env, body: Body) -> Term:
    if named.is_("Bernoulli", "Categorical"):
        return TRUE
    outcome = lowering.fresh("real")
    return outcomes.integrable(outcome, body(_draw(lowering, named, env, outcome)))


def _distributed(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    (variable, named), (outcome, inner) = term.args, lowering.at_any_outcome(env)
    drawn = lowering.value(variable, inner)

    def has_mass(member: Term, mass: Term) -> Term:
        return equal(outcomes.expectation(outcome, indicator(equal(drawn, member))), mass)

    if named.is_("Bernoulli"):
        is_a_bit = outcomes.surely(outcome, either(equal(drawn), equal(drawn, ONE)))
        return both(is_a_bit, has_mass(ONE, lowering.at(named.args[0], env)))
    if named.is_("Categorical"):
        each, mass = _table(lowering, named, env)
        is_listed = lowering.at(_written("x in 1..n", named, variable, binders="x in Real"), inner)
        return both(outcomes.surely(outcome, is_listed), for_each([each], has_mass(each.variable, mass)))
    axes = lowering.axes(variable.type, env)
    sides = [
        [over("array", axes, apply(each, indices(axes)))] for each in (drawn, _draw(lowering, named, env, outcome))
    ]
    return outcomes.alike(outcome, *sides)


def _density(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    named, point = term.args
    own = _family(named)
    text = own.density or f"indicator({own.support})*exp({own.log_density})"
    if is_integral(point.type) or not is_integral(named.type):
        return lowering.at(_written(text, named, point), env)
    is_whole, whole = [written_out("x in Real", each, [point]) for each in ("x = floor(x)", "floor(x)")]
    return multiply(indicator(lowering.at(is_whole, env)), lowering.at(_written(text, named, whole), env))


def _body_of_mean(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> tuple[Expr, Body]:
    binder = binder_of(term)
    if binder.domain is None:
        raise ValueError("a mean needs a distribution")
    return binder.domain, lambda point: lowering.at(term.args[0], {**env, binder.symbol: point}, given)


def _body_of_information(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> tuple[Expr, Body]:
    """A divergence is the mean of the logarithm of a ratio of densities, and an entropy that of one's reciprocal."""
    logs = [_at_a_value(lowering, _family(each).log_density, each, env) for each in term.args]
    return term.args[0], lambda x: subtract(logs[0](x), logs[1](x)) if term.is_("KL") else scale(logs[0](x), -1)


def _closed_form(term: Expr) -> Expr | None:
    if term.binder or _family(term.args[0]) is not _family(term.args[-1]):
        return None
    first, own = term.args[0], _family(term.args[0])
    if term.is_("entropy"):
        return _written(own.entropy, first) if own.entropy else None
    return _written(own.divergence[1], first, *term.args[1].args, binders=own.divergence[0]) if own.divergence else None


_Parts = Callable[..., tuple[Expr, Body]]


def _averaged(parts: _Parts, lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    if closed := _closed_form(term):
        return lowering.at(closed, env)
    named, body = parts(lowering, term, env, given)
    return _mean(lowering, named, env, body)


def _converges(parts: _Parts, lowering: Lowering, term: Expr, env: Env) -> Term:
    axes = lowering.axes(term.type, env)
    named, body = parts(lowering, term, env, indices(axes))
    return TRUE if _closed_form(term) else for_each(axes, _has_a_mean(lowering, named, env, body))


def _covered(divergence: Expr) -> Expr:
    """The second distribution has mass wherever the first has."""
    first, second = divergence.args
    x = _any_value(first)
    inside = [_written(_family(each).support, each, mention(x, x.span)) for each in (first, second)]
    return Expr(Op.FORALL, (proposition(Op.IMPLIES, x.span, *inside),), TRUTH, x.span, binder=Binder(x))


def _parameters(word: str, args: Sequence[Expr], span: Span, context: Context) -> Shaped:
    place = f"a parameter of `{word}`"
    if word == "Categorical":
        if not is_vector(args[0].type, context):
            raise SourceError(span, f"`Categorical` takes a vector of masses, but {said(args[0])}: write `[p, 1 - p]`")
        return args, SetOf(INTEGER)
    if word == "Normal" and isinstance((spread := as_matrix(args[1], context)).type, Matrix):
        space = from_one(square(spread, "`Normal`", context).rows, REAL)
        return [fitted(args[0], space, context, "the mean of `Normal`"), spread], SetOf(space)
    if word == "Normal" and isinstance(args[0].type, Indexed):
        fix = "write `v*eye(n)` or `diag(v)`"
        raise SourceError(args[1].span, f"a normal vector has a matrix of covariances, but {said(args[1])}: {fix}")
    first = fitted(args[0], INTEGER if word == "Binomial" else REAL, context, place)
    taken = [first, *[fitted(each, REAL, context, place) for each in args[1:]]]
    return taken, SetOf(INTEGER if _FAMILIES[word].values == "Int" else REAL)


def _named(word: str, argument: Expr) -> Expr:
    if not isinstance(argument.op, Distribution):
        raise SourceError(argument.span, f"`{word}` needs a distribution, but {said(argument)}: write `Normal(0, 1)`")
    return argument


def _a_value(term: Expr, named: Expr, context: Context) -> Expr:
    return fitted(term, values_of(named), context, f"a value of `{brief(named)}`", whole=False)


def _shape_of_distributed(args: Sequence[Expr], span: Span, context: Context) -> Shaped:
    variable, named = args[0], _named("~", args[1])
    for each in filter(is_random, named.args):
        fix = "say it of the noise, as in `Y - X ~ Normal(0, 1) and independent(Y - X, X)`"
        raise SourceError(each.span, f"`{brief(each)}` is random, which a parameter after `~` may not be: {fix}")
    if isinstance(variable.type, Indexed) and not same_shape(variable.type, values_of(named), context):
        problem = f"{said(variable)}, but a value of `{brief(named)}` is {describe(values_of(named))}"
        raise SourceError(variable.span, f"{problem}: for each member, write `forall i in 1..k: X[i] ~ …`")
    if not is_random(variable):
        raise SourceError(variable.span, f"`{brief(variable)}` is not random: declare it `in Random(Real)`")
    return [_a_value(variable, named, context), named], TRUTH


def _shape_of_density(args: Sequence[Expr], span: Span, context: Context) -> Shaped:
    return [args[0], _a_value(args[1], _named("density", args[0]), context)], REAL


def _shape_of_information(word: str, args: Sequence[Expr], span: Span, context: Context) -> Shaped:
    first, last = [values_of(_named(word, each)) for each in (args[0], args[-1])]
    if is_integral(first) != is_integral(last) or not same_shape(first, last, context):
        problem = f"a value of `{brief(args[0])}` is {describe(first)}, and one of `{brief(args[-1])}` {describe(last)}"
        raise SourceError(span, f"{problem}: `KL` compares two distributions of one kind of value")
    return args, REAL


def _allowed(named: Expr) -> Expr:
    """The masses of a `softmax` add up to 1 nearby too, which a derivative could not tell from that equation."""
    is_a_softmax = named.is_("Categorical") and named.args[0].is_("softmax")
    return _written("n >= 1" if is_a_softmax else _family(named).allowed, named)


def _distribution(form: str, name: str = "", sign: str = "") -> Distribution:
    word = form.partition("(")[0]
    return Distribution(
        name=name or word,
        form=form,
        latex=(),
        typeset=("word", sign or word),
        sympy="",
        shape=partial(_parameters, word),
        lower=_support,
        needs=_allowed,
        sign=any_sign,
    )


def _average(name: str, form: str, parts: _Parts, **meaning: Any) -> Aggregate:
    lower, converges = partial(_averaged, parts), partial(_converges, parts)
    return Aggregate(
        name=name, form=form, latex=(), sympy="", lower=lower, converges=converges, over_outcomes=False, **meaning
    )


OPERATORS = [
    _distribution("Normal(mean, variance)", sign="𝒩"),
    _distribution("Gamma(shape, rate)", "Gamma_distribution"),
    *map(_distribution, ("Bernoulli(p)", "Binomial(n, p)", "Categorical(p)", "Poisson(rate)")),
    *map(_distribution, ("Uniform(a, b)", "Exponential(rate)", "Beta(a, b)")),
    Aggregate(
        name="distributed",
        form="",
        latex=(),
        typeset=("related", "∼"),
        sympy="",
        shape=_shape_of_distributed,
        lower=_distributed,
        needs=no_need,
        sign=any_sign,
        over_outcomes=True,
        converges=None,
        is_granted=False,
    ),
    Operator(
        name="density",
        form="density(D, value)",
        latex=(),
        typeset=("word", "density"),
        sympy="",
        shape=_shape_of_density,
        lower=_density,
        needs=no_need,
        sign=not_negative,
    ),
    _average(
        "mean_under",
        "E(e for x ~ D)",
        _body_of_mean,
        typeset=("large", "𝔼"),
        shape=lambda args, *_: (args, widened(value(args[0], "`E`").type)),
        needs=no_need,
        sign=any_sign,
        is_granted=True,
    ),
    *[
        _average(
            word,
            form,
            _body_of_information,
            typeset=("word", sign),
            shape=partial(_shape_of_information, word),
            needs=needs,
            sign=any_sign,
            is_granted=False,
        )
        for word, form, sign, needs in (("KL", "KL(D1, D2)", "KL", _covered), ("entropy", "entropy(D)", "H", no_need))
    ],
]
