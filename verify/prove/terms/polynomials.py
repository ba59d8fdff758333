"""Numbers as polynomials in their atoms: division, degrees and the parts of a monomial."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache

from verify.kernel.arithmetic import (
    ONE,
    ZERO,
    add,
    combine,
    factors,
    monomial_of,
    multiply,
    reciprocal,
    scale,
    subtract,
    summands,
)
from verify.kernel.terms import Rational, Term
from verify.prove.terms.parts import monomials, subterms, unique

MOST_TERMS = 50  # in a quotient; with powers of e, long division need not end


@lru_cache(maxsize=1 << 15)
def is_nonlinear(term: Term) -> bool:
    return any(sum(size_of(e) for a, e in factors(m) if a.op != "indicator") > 1 for m in monomials(term))


@lru_cache(maxsize=1 << 15)
def divide(monomial: Term, divisor: Term) -> Term | None:
    """The quotient of two monomials, if every atom of the divisor is there."""
    powers = dict(factors(monomial))
    for atom, exponent in factors(divisor):
        share = powers.get(atom, 0)
        if share < exponent if exponent > 0 else share > exponent:
            return None
        powers[atom] = share - exponent
    return monomial_of(powers)


def multiple_of(number: Term, atom: Term) -> Term:
    """The monomials that hold the atom, each divided by it once."""
    quotients = [(divide(monomial, atom), weight) for monomial, weight in summands(number)]
    return combine((quotient, weight) for quotient, weight in quotients if quotient is not None)


def linear_in(number: Term, atom: Term) -> tuple[Term, Term] | None:
    """`slope` and `rest` such that number = slope*atom + rest, if neither holds the atom."""
    slope = multiple_of(number, atom)
    rest = subtract(number, multiply(slope, atom))
    return None if slope is ZERO or atom in subterms(slope) or atom in subterms(rest) else (slope, rest)


def factor_atoms(*numbers: Term) -> list[Term]:
    return unique(atom for number in numbers for monomial in monomials(number) for atom, _ in factors(monomial))


def leading_term(number: Term, names: Sequence[Term]) -> tuple[Term, Rational]:
    """The first monomial in the lexicographic order of these atoms, with its coefficient."""
    return max(summands(number), key=lambda part: [dict(factors(part[0])).get(atom, 0) for atom in names])


@lru_cache(maxsize=1 << 13)
def exact_quotient(number: Term, divisor: Term) -> Term | None:
    """Long division of polynomials, if it leaves no remainder."""
    names, quotient = factor_atoms(divisor, number), ZERO
    for _ in range(MOST_TERMS if divisor is not ZERO else 0):
        if number is ZERO:
            return quotient
        (top, size), (lead, weight) = leading_term(number, names), leading_term(divisor, names)
        if (part := divide(top, lead)) is None:
            break
        part = scale(part, size / Fraction(weight))
        quotient, number = add(quotient, part), subtract(number, multiply(part, divisor))
    return None


def root_of(monomial: Term) -> Term | None:
    """The monomial whose square this is."""
    powers = dict(factors(monomial))
    if any(exponent % 2 and atom.op not in ("indicator", "exp") for atom, exponent in powers.items()):
        return None
    halves = {a: e if a.op == "indicator" else Fraction(e, 2) if a.op == "exp" else e // 2 for a, e in powers.items()}
    return monomial_of(halves)


def constant_part(number: Term) -> Rational:
    return dict(summands(number)).get(ONE, 0)


def positive_part(number: Term) -> Term:
    return combine(part for part in summands(number) if part[1] > 0)


def part_with(monomial: Term, variables: Iterable[Term]) -> Term:
    """The factors that depend on one of the variables."""
    watched = frozenset(variables)
    return monomial_of({atom: exponent for atom, exponent in factors(monomial) if atom.free & watched})


def exp_part(monomial: Term) -> Term:
    """The factors that are powers of e."""
    return monomial_of({atom: exponent for atom, exponent in factors(monomial) if atom.op == "exp"})


def unswitched(monomial: Term) -> Term:
    """The factors that are not indicators."""
    return monomial_of({atom: exponent for atom, exponent in factors(monomial) if atom.op != "indicator"})


def nonlinear_monomials(statements: Iterable[Term]) -> list[Term]:
    return unique(each for statement in statements for each in monomials(statement) if is_nonlinear(each))


@lru_cache(maxsize=1 << 15)
def degree(term: Term) -> int:
    """The most factors in a monomial, counting those under sums."""
    sizes = [
        sum(size_of(exponent) * _atom_degree(atom) for atom, exponent in factors(each)) for each in monomials(term)
    ]
    return int(max(sizes, default=0))


def _atom_degree(atom: Term) -> int:
    if atom.op == "sum":
        return degree(atom.args[0])
    return 0 if atom.op == "indicator" else 1


def size_of(number: Rational) -> Fraction:
    return abs(Fraction(number))


def linear_root(number: Term, atom: Term, unknown: Term) -> Term | None:
    """The value of the atom at which the number vanishes, if that is free of the unknown."""
    parts = linear_in(number, atom)
    if parts is None or unknown in parts[0].free | parts[1].free:
        return None
    return multiply(scale(parts[1], -1), reciprocal(parts[0]))
