"""Gaussian integrals over a space of vectors, with their first two moments."""

from __future__ import annotations

from fractions import Fraction

from verify.kernel import calculus
from verify.kernel.arithmetic import ONE, ZERO, add, factors, multiply, scale, subtract, summands
from verify.kernel.binders import function, over, substitute, total
from verify.kernel.formulas import equal, indicator
from verify.kernel.integrals import Domain
from verify.kernel.terms import Range, Term
from verify.prove.terms.indexing import index_names, openings
from verify.prove.terms.parts import is_entry, subterms
from verify.prove.terms.polynomials import divide, exact_quotient
from verify.theories.integrals.classical import by_a_law
from verify.theories.integrals.evaluating import Found, methods
from verify.theories.integrals.working import Work
from verify.theories.limits.terms import exponent_of, other_factors


def _entry(ranges: list[Range], number: Term) -> Term:
    """Without the indicators that say that the indices are in range."""
    array = over("array", ranges, number)
    return substitute(array.args[0], {name: each.variable for name, each in zip(array.bound, ranges, strict=True)})


def _one_sided(form: Term, i: Term, j: Term) -> Term:
    """The matrix that the author wrote, whose symmetric part this is."""

    def in_order(monomial: Term) -> int:
        entries = [each for each in subterms(monomial) if is_entry(each) and len(each.args) > 2]
        return sum((each.args[-2] is i) + (each.args[-1] is j) for each in entries)

    found, pending = ZERO, dict(summands(form))
    while pending:
        monomial = max(pending, key=in_order)
        weight, twin = pending.pop(monomial), substitute(monomial, {i: j, j: i})
        found = add(found, scale(monomial, weight + pending.pop(twin, 0)))
    return found


def _centre(slope: Term, matrix: Term, row: Range, column: Range, taken: frozenset[Term]) -> Term:
    """An entry of m, where half of the slope at 0 is the matrix times m. Where that is not plain, a part of it."""
    found = ZERO
    for monomial, weight in summands(slope):
        for atom in [atom for atom, _ in factors(monomial) if atom.op == "sum" and row.variable in atom.free]:
            for [each], member in openings(atom, taken, most=1):
                part = exact_quotient(substitute(member, {each.variable: column.variable}), matrix)
                if part and each[1:] == column[1:] and row.variable not in part.free:
                    found = add(found, scale(multiply(part, divide(monomial, atom) or ONE), 2 * weight))
    return found if row.variable not in found.free else ZERO


@methods(25)
def _gaussian(work: Work, domain: Domain, body: Term) -> Found | None:
    x, [shape, *_] = domain.point, domain.where
    entries, exponent = other_factors(body) if body.op != "add" else [], exponent_of(body)
    if domain.is_a_line or body.op == "add" or len(shape.bound) != 1 or shape.limits[0] is not ONE:
        return None
    if len(entries) > 2 or any(each.op != "apply" or each.args[0] is not x for each in entries):
        return None
    size, taken = shape.limits[1], work.context.variables | body.free
    row, column = [Range(each, ONE, size) for each in index_names(2, taken)]
    (i, j), slope = (row.variable, column.variable), calculus.derivative(exponent, x, [row.variable])
    form = _entry([row, column], scale(calculus.derivative(slope, x, [j]), -1))
    if form is ZERO or x in form.free:
        return None
    slope = _entry([row], substitute(slope, {x: function([i], ZERO)}))
    if all(divide(monomial, indicator(equal(i, j))) for monomial, _ in summands(form)):
        name, parts = "by_entries", [function([i], scale(substitute(form, {j: i}), Fraction(1, 2)))]
    else:
        matrix = _one_sided(form, i, j)
        centre = _centre(slope, matrix, row, column, taken | {i, j})
        slope = subtract(slope, _entry([row], total([column], multiply(form, centre))))
        name, parts = "over_space", [function([i, j], matrix), function([j], centre)]
    values = size, *parts, function([i], slope)
    if not entries:
        return by_a_law(work, domain, body, f"gaussian_integral_{name}", *values)
    places = entries[0].args[1], entries[-1].args[1]
    return by_a_law(work, domain, body, f"gaussian_moments_{name}", *values, *places, which=len(entries) - 1)
