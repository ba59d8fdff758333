"""A number as a polynomial in what moves."""

from __future__ import annotations

from verify.kernel.arithmetic import ONE, ZERO, add, combine, constant, factors, monomial_of, scale, subtract, summands
from verify.kernel.binders import built, built_binder, substitute
from verify.kernel.terms import Term, free_in
from verify.prove.facts.matching import slots_in


def by_moving_part(number: Term, x: Term) -> dict[Term, Term]:
    """Each monomial in what moves, with its coefficient. ONE has what does not move."""
    found: dict[Term, Term] = {}
    for monomial, weight in summands(number):
        fixed, moving = [monomial_of({a: e for a, e in factors(monomial) if (x in a.free) is m}) for m in (False, True)]
        found[moving] = add(found.get(moving, ZERO), scale(fixed, weight))
    return found


def exponent_of(monomial: Term) -> Term:
    """What its powers of e are `exp` of, together."""
    return combine((atom.args[0], exponent) for atom, exponent in factors(monomial) if atom.op == "exp")


def other_factors(monomial: Term) -> list[Term]:
    """Each as often as it occurs."""
    return [
        atom for atom, times in factors(monomial) if atom.op != "exp" and atom is not ONE for _ in range(int(times))
    ]


def with_a_real(term: Term, x: Term, real: Term) -> Term:
    """An integer cannot be replaced by a real, so each part that holds it is rebuilt. The kernel may reject that."""
    if term is x or x not in term.free:
        return real if term is x else term
    args = [with_a_real(each, x, real) for each in term.args]
    if term.bound:
        return built_binder(term.op, term.bound, args, [with_a_real(end, x, real) for end in term.limits])
    return built(term.op, args, term.numbers)


def shifted(term: Term, index: Term, distance: int) -> Term:
    return substitute(term, {index: add(index, constant(distance))})


def offset_in(term: Term, x: Term) -> Term | None:
    """By how much an atom is shifted that moves only with members at one index."""
    gaps = {subtract(index, x) for _, index in slots_in(term) if index.sort == "int" and x in index.free}
    is_plain = len(gaps) == 1 and term.op not in ("add", "times") and x not in free_in([*gaps, *term.limits])
    return gaps.pop() if is_plain and ZERO not in gaps else None
