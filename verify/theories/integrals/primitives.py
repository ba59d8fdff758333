"""Proposes antiderivatives. The everyday ones are worked out here, which spares loading sympy."""

from __future__ import annotations

from fractions import Fraction

from verify.kernel.arithmetic import (
    ONE,
    ZERO,
    add,
    constant,
    exp,
    factors,
    log,
    monomial_of,
    multiply,
    power,
    raised,
    reciprocal,
    scale,
    subtract,
    value_of,
)
from verify.kernel.binders import built
from verify.kernel.calculus import derivative
from verify.kernel.terms import Term, free_in
from verify.prove.terms.parts import subterms
from verify.theories.integrals.shapes import as_a_product, degree_of, quotient
from verify.theories.integrals.working import Work, coefficients
from verify.theories.limits.terms import by_moving_part

MOST_PARTS = 60  # of a body that sympy is asked about


def reduced(monomial: Term, point: Term) -> tuple[Term, Term] | None:
    """For a natural power times e to a line or a parabola: a primitive, and the part of the body that it leaves."""
    bases, exponent, others = as_a_product(monomial, point)
    degree, curve = value_of(bases.pop(point, ZERO)), coefficients(exponent, point)
    if bases or others is not ONE or not curve or len(curve) > 3 or not isinstance(degree, int) or degree < 0:
        return None
    if exponent is ZERO:
        return scale(multiply(monomial, point), Fraction(1, degree + 1)), ZERO
    rest, found, rise = [ZERO] * degree + [ONE], ZERO, len(curve) - 2
    for k in reversed(range(degree + 1 - rise)):
        weight = quotient(rest[k + rise], scale(curve[-1], rise + 1))
        found = add(found, multiply(weight, raised(point, k)))
        rest[k] = subtract(rest[k], multiply(weight, curve[1])) if rise else ZERO
        if k:
            rest[k - 1] = subtract(rest[k - 1], scale(weight, k))
    return multiply(found, exp(exponent)), multiply(rest[0], exp(exponent))


def _of_a_wave(monomial: Term, point: Term) -> Term | None:
    """A natural power times e to a line times a sine or cosine of a line. The pairs are complex numbers."""
    bases, exponent, wave = as_a_product(monomial, point)
    degree = value_of(bases.pop(point, ZERO))
    lines = [coefficients(each, point) for each in (exponent, wave.args[0])] if wave.op in ("sin", "cos") else [None]
    if bases or not isinstance(degree, int) or degree < 0 or any(not line or len(line) > 2 for line in lines):
        return None
    a, w = [[*line, ZERO][1] for line in lines if line]
    size = add(multiply(a, a), multiply(w, w))
    inverse = (ZERO, scale(reciprocal(w), -1)) if a is ZERO else (quotient(a, size), scale(quotient(w, size), -1))
    real = imaginary = ZERO
    for k in range(degree + 1):
        x, y = subtract(raised(point, k), scale(real, k)), scale(imaginary, -k)
        real = subtract(multiply(x, inverse[0]), multiply(y, inverse[1]))
        imaginary = add(multiply(x, inverse[1]), multiply(y, inverse[0]))
    weights = (real, scale(imaginary, -1)) if wave.op == "cos" else (imaginary, real)
    return multiply(exp(exponent), add(*map(multiply, weights, [built(op, wave.args) for op in ("cos", "sin")])))


def _of_two_waves(monomial: Term, point: Term) -> Term | None:
    """Of unlike frequencies. Each is a multiple of its second derivative, so their Wronskian is a primitive."""
    waves = [atom for atom, times in factors(monomial) if atom.op in ("sin", "cos") and times == 1]
    rates = [derivative(each.args[0], point) for each in waves]
    if len(waves) != 2 or multiply(*waves) is not monomial or point in free_in(rates):
        return None
    (u, v), gap = waves, subtract(*[multiply(each, each) for each in rates])
    wronskian = subtract(multiply(u, derivative(v, point)), multiply(derivative(u, point), v))
    return None if gap is ZERO else quotient(wronskian, gap)


def _with_a_logarithm(monomial: Term, point: Term) -> Term | None:
    """A power times a natural power of log(point), by parts."""
    logs, rest = dict(factors(monomial))[log(point)], monomial_of(dict(factors(monomial)) | {log(point): 0})
    if (degree := degree_of(rest, point)) is None:
        return None
    if degree is constant(-1):
        return scale(raised(log(point), logs + 1), Fraction(1, int(logs) + 1))
    outer, inner = [_of_a_monomial(multiply(rest, raised(log(point), k)), point) for k in (0, logs - 1)]
    if not outer or not inner:
        return None
    return subtract(multiply(outer, raised(log(point), logs)), scale(quotient(inner, add(degree, ONE)), logs))


def _of_a_monomial(monomial: Term, point: Term) -> Term | None:
    if log(point) in dict(factors(monomial)):
        return _with_a_logarithm(monomial, point)
    if wave := _of_a_wave(monomial, point) or _of_two_waves(monomial, point):
        return wave
    if found := reduced(monomial, point):
        return found[0] if found[1] is ZERO else None
    if (degree := degree_of(monomial, point)) is None or degree is constant(-1):
        return None
    if all(atom is point or atom.op == "power" for atom, _ in factors(monomial)):
        return quotient(power(point, add(degree, ONE)), add(degree, ONE))
    if any(atom.op == "exp" for atom, _ in factors(monomial)):
        return quotient(exp(multiply(add(degree, ONE), log(point))), add(degree, ONE))
    return quotient(multiply(monomial, point), add(degree, ONE))


def plain_primitive(body: Term, point: Term) -> Term | None:
    parts = [(_of_a_monomial(monomial, point), factor) for monomial, factor in by_moving_part(body, point).items()]
    return add(*[multiply(own, factor) for own, factor in parts if own]) if all(own for own, _ in parts) else None


def proposed_primitive(inside: Work, body: Term, point: Term) -> Term | None:
    """The facts inside the domain tell the signs."""
    if len(subterms(body)) > MOST_PARTS:
        return None
    if any(
        part.op in ("apply", "slope", "abs", "indicator", "integral") and point in part.free for part in subterms(body)
    ):
        return None
    from verify.theories.integrals._proposing import antiderivative

    return antiderivative(inside, body, point)
