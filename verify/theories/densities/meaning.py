"""Unknown densities: positive, of mass 1, and with every marginal finite at every point.

In the kernel a density is the logarithm of all its marginals at once. It takes a flag and a value for each variable,
and then the parameters. A variable whose flag is 0 is integrated out. So the product rule is the normal form of `exp`,
and the sum rule is the premise of the binder.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

from verify.kernel import calculus
from verify.kernel.arithmetic import ONE, ZERO, absolute, exp, log, multiply, scale, subtract
from verify.kernel.binders import apply, for_each, forall, function, total
from verify.kernel.formulas import TRUE, both, equal
from verify.kernel.integrals import End, almost_everywhere, integral, integral_over
from verify.kernel.terms import Range, Term
from verify.language.lowering.terms import Env, Lowering, indices, sort_of
from verify.language.theory.declaring import any_sign, no_need, part_of_a_form, positive
from verify.language.tree.built_ins import Aggregate, Operator
from verify.language.tree.densities import declared, is_discrete, mention_of, parts_of_average, values_in
from verify.language.tree.expressions import TRUTH, Binder, Expr, Op, Type, Variable
from verify.language.tree.nodes import joined, literal, proposition
from verify.language.tree.substitute import mention

_WHOLE_LINE = End(scale(ONE, -1), ZERO), End(ONE, ZERO)


class _Space:
    """A fresh point, and the range or the real space over which it runs."""

    def __init__(self, lowering: Lowering, type_: Type, domain: Expr | None, env: Env) -> None:
        self.point = lowering.fresh(sort_of(type_))
        self.shape = calculus.shape(lowering.axes(type_, env))
        ends = [lowering.at(end, env) for end in domain.args] if domain else []
        self.range = Range(self.point, *ends) if ends else None
        self.value = self.seen(self.point)

    def seen(self, value: Term) -> Term:
        """A density must not see the entries outside an argument's ranges."""
        return calculus.restricted(value, self.shape)

    def total(self, body: Term, suffix: str = "") -> Term:
        if self.range:
            return total([self.range], body)
        if self.shape is ZERO:
            return integral(self.point, body, *_WHOLE_LINE, f"integral{suffix}")
        return integral_over(self.point, body, self.shape, f"integral_over{suffix}")

    def converges(self, body: Term) -> Term:
        return TRUE if self.range else self.total(body, "_converges")

    def almost_everywhere(self, statement: Term) -> Term:
        return almost_everywhere(self.point, statement, self.shape)


def _space_of(lowering: Lowering, variable: Variable, env: Env) -> _Space:
    return _Space(lowering, values_in(variable), variable.domain, env)


def _for_all(variables: Sequence[Term], statement: Term) -> Term:
    return reduce(lambda inner, each: forall(each, inner), reversed(variables), statement)


def _is_a_density(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    """Outside its range an integer counts as the range's first, so the others need no condition."""
    own, density = declared(term), given[0]
    spaces, parameters = [[_space_of(lowering, each, env) for each in part] for part in (own.variables, own.parameters)]
    flags = [lowering.fresh("int") for _ in spaces]
    anywhere = [(flag, space.value) for flag, space in zip(flags, spaces, strict=True)]
    free = [*flags, *[space.point for space in (*spaces, *parameters)]]

    def at(pairs: Sequence[tuple[Term, Term]]) -> Term:
        return apply(density, [*[part for pair in pairs for part in pair], *[each.value for each in parameters]])

    said = [equal(at([(ZERO, space.shape) for space in spaces]))]
    for place, space in enumerate(spaces):
        present, absent = [
            exp(at([*anywhere[:place], pair, *anywhere[place + 1 :]]))
            for pair in ((ONE, space.value), (ZERO, space.shape))
        ]
        said += [equal(space.total(present), absent), space.converges(present)]
    for each in parameters:
        if not each.range:
            said.append(calculus.regular("differentiable", function([each.point], at(anywhere)), each.shape))
    return both(*[_for_all(free, each) for each in said])


def _density_at(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    written = mention_of(term)

    def seen(variable: Variable, value: Expr | None) -> Term:
        space = _space_of(lowering, variable, env)
        return space.seen(lowering.value(value, env)) if value else space.shape

    def logarithm(pairs: list[tuple[Variable, Expr]]) -> Term:
        values, arguments = {variable.name: value for variable, value in pairs}, []
        for variable in declared(written.density).variables:
            arguments += [ONE if variable.name in values else ZERO, seen(variable, values.get(variable.name))]
        arguments += [seen(*pair) for pair in written.parameters]
        return lowering.at(written.density, env, arguments) if pairs else ZERO

    return exp(subtract(logarithm([*written.left, *written.right]), logarithm(written.right)))


def _in_their_ranges(term: Expr) -> Expr | None:
    _, *sides = mention_of(term)
    pairs = [(variable, value) for side in sides for variable, value in side if is_discrete(variable)]
    needs = [proposition(Op.MEMBER, value.span, value, variable.domain) for variable, value in pairs]
    return joined(Op.AND, needs, term.span) if needs else None


_Integrand = Callable[..., Term]  # of what is "weighted"


def _opened(
    integrand: _Integrand, lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]
) -> tuple[list[_Space], Term]:
    binders, parts = parts_of_average(term)
    spaces = [_Space(lowering, binder.symbol.type, binder.domain, env) for binder in binders]
    inner = {**env, **{binder.symbol: space.point for binder, space in zip(binders, spaces, strict=True)}}
    values = [lowering.at(part, inner, () if place else given) for place, part in enumerate(parts)]
    return spaces, integrand(*values)


def _totalled(spaces: Sequence[_Space], body: Term) -> Term:
    return reduce(lambda inner, space: space.total(inner), reversed(spaces), body)


def _average(integrand: _Integrand, lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    return _totalled(*_opened(integrand, lowering, term, env, given))


def _converges(integrand: _Integrand, lowering: Lowering, term: Expr, env: Env) -> Term:
    """Absolutely, in all its real variables together. That is Tonelli's test."""
    axes = lowering.axes(term.type, env)
    spaces, body = _opened(integrand, lowering, term, env, indices(axes))
    real, said = [space for space in spaces if not space.range], TRUE
    for place, space in reversed(list(enumerate(real))):
        later = real[place + 1 :]
        own = space.converges(_totalled(later, absolute(body)) if later else body)
        said = both(space.almost_everywhere(said), own) if later else own
    return for_each([*axes, *[space.range for space in spaces if space.range]], said)


def _is_covered(divergence: Expr) -> Expr | None:
    """Where one side is named: the second has mass wherever the first has."""
    [binder, *_], (first, second) = parts_of_average(divergence)
    span, point = divergence.span, mention(binder.symbol, divergence.span)
    if second.is_("density"):
        said = proposition(Op.GREATER, span, second, literal(0, span))
    elif first.is_("density") and binder.premise:
        has_mass = proposition(Op.MEMBER, span, point, first.args[0])
        said, binder = proposition(Op.IMPLIES, span, has_mass, binder.premise), Binder(binder.symbol)
    else:
        return None
    return Expr(Op.FORALL, (said,), TRUTH, span, binder=binder)


def _unwritten(name: str, sign: str) -> dict[str, Any]:
    return {
        "name": name,
        "form": "",
        "latex": (),
        "typeset": ("word", sign),
        "sympy": "",
        "shape": part_of_a_form(name).shape,
    }


def _of_distributions(name: str, sign: str, integrand: _Integrand, needs: Callable[[Expr], Expr | None]) -> Aggregate:
    return Aggregate(
        **_unwritten(name, sign),
        lower=partial(_average, integrand),
        needs=needs,
        sign=any_sign,
        over_outcomes=False,
        converges=partial(_converges, integrand),
        is_granted=True,
    )


OPERATORS = [
    part_of_a_form("densities", _is_a_density),
    Operator(**_unwritten("density_at", "p"), lower=_density_at, needs=_in_their_ranges, sign=positive),
    _of_distributions("density_mean", "𝔼", multiply, no_need),
    _of_distributions("density_KL", "KL", lambda p, q: multiply(p, subtract(log(p), log(q))), _is_covered),
    _of_distributions("density_entropy", "H", lambda p: scale(multiply(p, log(p)), -1), no_need),
    part_of_a_form("interchange", lambda *_: calculus.INTERCHANGE),
    *map(part_of_a_form, ("held", "left_out", "running", "weighted", "masses")),
]
