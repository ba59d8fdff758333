"""The values of the operators, for the densities of `refute.evaluation.densities`."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import NoReturn

from verify.language.tree.densities import declared, factors_of, mention_of, parts_of_average
from verify.language.tree.expressions import Binder, Expr, Op, Symbol, Variable
from verify.language.tree.walk import subterms
from verify.refute.evaluation import values
from verify.refute.evaluation.densities import Axis, Table, layout_of
from verify.refute.evaluation.interpreter import Interpreter
from verify.refute.evaluation.models import Model, always, jumps, never
from verify.refute.evaluation.values import Array, Environment, Everything, Planned, Value
from verify.refute.numbers import scalars
from verify.refute.numbers.limits import Undecided, Undefined
from verify.refute.numbers.quantity import Scalar, is_nought, is_rational
from verify.refute.numbers.scalars import HALF, as_integer, divide
from verify.theories.integrals.model import TO_CONVERGE, is_finite

Body = Callable[[Environment], Value]


def _certainly(truth: object) -> bool:
    if not isinstance(truth, bool):
        raise Undecided("a density is evaluated only at definite values")
    return truth


def _place(at: Interpreter, term: Expr, axis: Axis, written: Expr, value: Value) -> int:
    """Of the cell that holds the value."""
    if axis.blank is not None:
        return int(axis.length > 1 and _certainly(at.less(0, next(values.entries(value)))))
    high = axis.low + axis.length - 1
    is_inside = _certainly(at.within(axis.low, value, high))
    at.require(is_inside, term, f"{{0}} in {axis.low}..{high}", written, value=value)
    if not is_inside:
        raise Undecided("a density has no value there")
    return as_integer(value) - axis.low


def _falling(at: Interpreter, rate: Scalar, value: Value) -> Scalar:
    """The density within a half of the space."""
    sizes = [each if _certainly(at.less(0, each)) else -each for each in values.entries(value)]
    return 2 * scalars.power(rate * HALF, len(sizes)) * scalars.exp(at.inexact(-rate * sum(sizes)))


def _density_at(at: Interpreter, term: Expr, env: Environment) -> Scalar:
    written, own = mention_of(term), declared(term.args[0])
    if not isinstance(held := at.value(written.density, env), Planned):
        raise Undecided("a density has no value")
    table = Table.of(held)
    if any(is_rational(each) and each <= 0 for each in table.positives):
        raise Undecided("these numbers are no density")
    at.fuel.spend(len(table.weights))
    names = [each.name for each in (*own.parameters, *own.variables)]
    axes = dict(zip(names, (*table.layout.parameters, *table.layout.variables), strict=True))
    pairs = [*written.parameters, *written.right, *written.left]
    found = {variable.name: at.value(value, env) for variable, value in pairs}
    places = {each.name: _place(at, term, axes[each.name], value, found[each.name]) for each, value in pairs}
    real = [found[each.name] for each in own.parameters if axes[each.name].blank is not None]
    moved = sum(count * next(values.entries(each)) for count, each in enumerate(real, 1))

    def mass(known: Sequence[tuple[Variable, Expr]]) -> Scalar:
        wanted = [(names.index(each.name), places[each.name]) for each, _ in known]
        cells = [cell for cell in table.weights if all(cell[axis] == place for axis, place in wanted)]
        pushes = [table.tilts.get(cell, 0) * moved for cell in cells]
        return sum(table.weights[cell] * (1 + push + push * push) for cell, push in zip(cells, pushes, strict=True))

    rates = {own.variables[place].name: rate for place, rate in table.rates.items()}
    value = divide(mass(pairs), mass([*written.parameters, *written.right]))
    for name in [each.name for each, _ in written.left if each.name in rates]:
        value = value * _falling(at, rates[name], found[name])
    return at.counted(value)


def _masses(at: Interpreter, term: Expr, env: Environment) -> Planned:
    layout, masses = layout_of(at, declared(term), env), list(values.entries(at.value(term.args[0], env)))
    if not all(map(is_rational, masses)):
        raise Undecided("a mass is no fraction")
    at.require(min(masses) > 0 and sum(masses) == 1, term, "positive masses that add up to 1")
    return Table(layout, dict(zip(layout.cells, masses, strict=True)), {}, {}).held


def _under(at: Interpreter, pairs: Sequence[tuple[Symbol, Value]], env: Environment, compute: Body) -> Value:
    return at.under(*pairs[0], env, lambda inner: _under(at, pairs[1:], inner, compute)) if pairs else compute(env)


def _over_the_reals(
    at: Interpreter, symbols: Sequence[Symbol], compute: Body, is_tame: bool, env: Environment
) -> Value:
    """A tame body is defined everywhere and converges absolutely, so neither is looked into."""
    from verify.theories.integrals.numeric.pieces import integrate_over  # it brings in mpmath

    if not symbols:
        return compute(env)
    now, later = (symbols[:1], symbols[1:]) if is_tame else (symbols, ())
    blank = Array(tuple(at.filled(symbol.type, env, lambda: 0) for symbol in now))
    inner = partial(_over_the_reals, at, later, compute, is_tame)
    return integrate_over(
        at, lambda point: _under(at, [*zip(now, point.items, strict=True)], env, inner), blank, is_tame
    )


def _total(at: Interpreter, binders: Sequence[Binder], env: Environment, compute: Body, is_tame: bool = False) -> Value:
    finite = {binder.symbol: at.choices(binder, env) for binder in binders if binder.domain is not None}
    if not all(finite.values()):
        raise Undecided("a variable has no values to list")
    inner = partial(_over_the_reals, at, [each.symbol for each in binders if each.domain is None], compute, is_tame)
    points = ([*zip(finite, each, strict=True)] for each in itertools.product(*filter(None, finite.values())))
    return reduce(at.add, (_under(at, each, env, inner) for each in points))


def _is_of_densities(term: Expr) -> bool:
    """Whether it is a product of densities at plain variables. That is bounded, and so is its logarithm by a line."""
    return all(
        each.is_("density_at")
        and all(part.op is Op.SYMBOL or part.is_("held", "left_out", "density_at") for part in subterms(each))
        for each in factors_of(term)
    )


def _average(integrand: Callable[..., Value], at: Interpreter, term: Expr, env: Environment) -> Value:
    from verify.theories.integrals.numeric.pieces import Diverges

    binders, parts = parts_of_average(term)
    is_tame = all(map(_is_of_densities, parts))

    def compute() -> Value:
        return _total(
            at, binders, env, lambda inner: integrand(at, term, *[at.value(each, inner) for each in parts]), is_tame
        )

    try:
        return at.remembered(term, env, "average", compute) if not at.depth else compute()
    except Diverges:
        raise Undefined(term, TO_CONVERGE) from None


def _mean(at: Interpreter, term: Expr, body: Value, weight: Scalar) -> Value:
    return values.each(lambda each: at.counted(weight * each), body)


def _divergence(at: Interpreter, term: Expr, first: Scalar, second: Scalar) -> Scalar:
    """A named distribution may have no mass at a point."""
    if is_nought(first):
        return 0
    at.require(at.less(0, second), term, "the second to have mass wherever the first has")
    return at.counted(first * (scalars.log(at.inexact(first)) - scalars.log(at.inexact(second))))


def _entropy(at: Interpreter, term: Expr, weight: Scalar) -> Scalar:
    return at.counted(-weight * scalars.log(at.inexact(weight)))


def _divergence_over_all(at: Interpreter, term: Expr, env: Environment) -> Scalar:
    binders, (first, _) = parts_of_average(term)
    if binders[0].domain and first.is_("density"):  # a named distribution may have mass outside the range
        is_covered = at.same(_total(at, binders, env, partial(at.value, first)), 1)
        at.require(is_covered, term, "the second to have mass wherever the first has")
    return _average(_divergence, at, term, env)


class _Fails(Exception):
    pass


def _holds_throughout(at: Interpreter, binders: Sequence[Binder], env: Environment, holds: Body) -> bool:
    """An integral looks at every piece on which its body is one formula, and at every point between them."""

    def checked(inner: Environment) -> Scalar:
        if not holds(inner):
            raise _Fails
        return 0

    try:
        _total(at, binders, env, checked)
    except _Fails:
        return False
    return True


def _no_value(*_: object) -> NoReturn:
    raise Undecided("a part of a form has no value of its own")


def _of_distributions(value: Callable[..., Value]) -> Model:
    return Model(value=value, is_plainly_defined=never, smoothness=jumps, converges=is_finite)


MODELS = {
    "densities": Model(value=lambda *_: Everything(whole=False), is_plainly_defined=always, smoothness=jumps),
    "density_at": Model(value=_density_at, is_plainly_defined=never, smoothness=jumps, throughout=_holds_throughout),
    "masses": Model(value=_masses, is_plainly_defined=never, smoothness=jumps),
    "density_mean": _of_distributions(partial(_average, _mean)),
    "density_KL": _of_distributions(_divergence_over_all),
    "density_entropy": _of_distributions(partial(_average, _entropy)),
    **dict.fromkeys(
        ("held", "left_out", "running", "weighted", "interchange"),
        Model(value=_no_value, is_plainly_defined=always, smoothness=jumps),
    ),
}
