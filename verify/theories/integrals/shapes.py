"""How a body depends on its point: as a product of powers, and where a part of it takes a given value."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from verify.kernel.arithmetic import (
    ONE,
    ZERO,
    add,
    combine,
    constant,
    exp,
    factors,
    log,
    multiply,
    raised,
    reciprocal,
    scale,
    square_root,
    subtract,
    summands,
    value_of,
)
from verify.kernel.terms import Term
from verify.prove.terms.polynomials import root_of
from verify.theories.integrals.working import coefficients
from verify.theories.limits.terms import by_moving_part

HALF = Fraction(1, 2)


class Product(NamedTuple):
    """It is the monomial wherever the bases are positive."""

    bases: dict[Term, Term]  # with their exponents
    exponent: Term  # of e
    others: Term


def as_a_product(monomial: Term, point: Term) -> Product:
    bases, exponent, others = dict[Term, Term](), ZERO, ONE
    for atom, times in factors(monomial) if monomial.op != "add" else [(monomial, 1)]:
        base, own = atom, constant(times)
        while base.op in ("reciprocal", "sqrt"):
            base, own = base.args[0], scale(own, HALF if base.op == "sqrt" else -1)
        if atom.op == "power":
            base, own = atom.args[0], multiply(own, atom.args[1])
        elif atom.op == "exp":
            [(moving, fixed)] = by_moving_part(atom.args[0], point).items()
            if moving.op != "log":
                exponent = add(exponent, scale(atom.args[0], times))
                continue
            base, own = moving.args[0], multiply(own, fixed)
        elif base is atom and atom is not point:
            others = multiply(others, raised(atom, times))
            continue
        bases[base] = add(bases.get(base, ZERO), own)
    return Product(bases, exponent, others)


def degree_of(monomial: Term, point: Term) -> Term | None:
    """If it is a power of the point."""
    bases, exponent, others = as_a_product(monomial, point)
    return bases.get(point, ZERO) if bases.keys() <= {point} and exponent is ZERO and others is ONE else None


def as_a_binomial(number: Term, point: Term) -> tuple[Term, Term, Term] | None:
    """c, r and q, if it is c + r*point^q."""
    parts = by_moving_part(number, point)
    fixed = parts.pop(ONE, ZERO)
    degrees = [degree_of(each, point) for each in parts]
    return (fixed, *parts.values(), degrees[0]) if len(degrees) == 1 and degrees[0] else None  # type: ignore[return-value]


def quotient(top: Term, bottom: Term) -> Term:
    return multiply(top, reciprocal(bottom))


def plain_root(number: Term) -> Term:
    """A square root, of either sign, with no `sqrt` of what is a square on its face."""
    [(monomial, weight), *others] = summands(number) if number is not ZERO else [(ZERO, 1)]
    root = root_of(monomial) if not others and weight > 0 and number is not ZERO else None
    return multiply(square_root(constant(weight)), root) if root else square_root(number)


def solutions(number: Term, point: Term, value: Term = ZERO) -> list[Term]:
    """Likely places at which the number takes the value."""
    line, parts = coefficients(subtract(number, value), point), by_moving_part(number, point)
    value = subtract(value, parts.pop(ONE, ZERO))
    if line and len(line) == 3 and line[1] is not ZERO:
        centre = scale(quotient(line[1], line[2]), -HALF)
        square = subtract(multiply(centre, centre), quotient(line[0], line[2]))
        return [add(centre, each) for each in _roots(square)]
    if len(parts) != 1:
        return []
    [(moving, weight)] = parts.items()
    value = quotient(value, weight)
    if moving is point:
        return [value]
    if moving is multiply(point, point):
        return _roots(value)
    if all(atom.op == "exp" for atom, _ in factors(moving)):
        return solutions(log(moving), point, log(value)) if value is not ZERO else []
    if moving.op == "abs":
        return [each for way in (1, -1) for each in solutions(moving.args[0], point, scale(value, way))]
    undone = {
        "log": lambda: exp(value),
        "reciprocal": lambda: reciprocal(value),
        "sqrt": lambda: multiply(value, value),
        "sigmoid": lambda: subtract(log(value), log(subtract(ONE, value))),
    }.get(moving.op)
    if undone:
        return solutions(moving.args[0], point, undone())
    if (degree := degree_of(moving, point)) in (None, ZERO):
        return []
    return [ZERO if value is ZERO else exp(quotient(log(value), degree))]


def _roots(square: Term) -> list[Term]:
    if square is ZERO or (value_of(square) or 0) < 0:
        return [ZERO] if square is ZERO else []
    return [combine([(plain_root(square), way)]) for way in (1, -1)]
