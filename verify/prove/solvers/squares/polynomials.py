"""Polynomials with whole coefficients: products, greatest common divisors and factors.

sympy has all of this, but takes longer to load than most certificates take to find.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import reduce
from itertools import count
from math import gcd, isqrt
from operator import add, sub

Powers = tuple[int, ...]
Terms = dict[Powers, int]  # no coefficient is 0, and none is changed in place


def plus(p: Terms, q: Terms) -> Terms:
    total = p | {powers: p.get(powers, 0) + c for powers, c in q.items()}
    return {powers: c for powers, c in total.items() if c}


def scaled(p: Terms, by: int) -> Terms:
    return p if by == 1 else {powers: c * by for powers, c in p.items() if by}


def times(p: Terms, q: Terms) -> Terms:
    total: Terms = {}
    for first, a in p.items():
        for second, b in q.items():
            powers = tuple(map(add, first, second))
            total[powers] = total.get(powers, 0) + a * b
    return {powers: c for powers, c in total.items() if c}


def leading_sign(p: Terms) -> int:
    return 1 if p[max(p)] > 0 else -1


def is_constant(p: Terms) -> bool:
    return not any(map(any, p))


def divided(p: Terms, by: Terms) -> Terms | None:
    """If nothing remains."""
    rest, quotient, lead = dict(p), {}, max(by)
    while rest:
        top = max(rest)
        powers, (number, remainder) = tuple(map(sub, top, lead)), divmod(rest[top], by[lead])
        if remainder or min(powers, default=0) < 0:
            return None
        quotient[powers] = number
        for own, c in by.items():
            place = tuple(map(add, powers, own))
            rest[place] = rest.get(place, 0) - number * c
            if not rest[place]:
                del rest[place]
    return quotient


def _common_term(*polynomials: Terms) -> tuple[Powers, int]:
    powers = [each for p in polynomials for each in p]
    return tuple(map(min, zip(*powers, strict=True))), gcd(*[c for p in polynomials for c in p.values()])


def _without_term(p: Terms, powers: Powers, number: int) -> Terms:
    return {tuple(map(sub, own, powers)): c // number for own, c in p.items()} if number != 1 or any(powers) else p


def cofactors(p: Terms, q: Terms) -> tuple[Terms, Terms, Terms]:
    """The greatest common divisor, but for its sign, and what it leaves of each. Neither may be 0."""
    powers, number = _common_term(p, q)
    term, p, q = {powers: number}, _without_term(p, powers, number), _without_term(q, powers, number)
    if len(p) == 1 or len(q) == 1:
        return term, p, q
    # The heuristic of Char, Geddes and Gonnet: the digits of the divisor of two values, in a large base.
    place = next(place for powers in p for place, exponent in enumerate(powers) if exponent)
    least = 2 * max(abs(c) for c in (*p.values(), *q.values())) + 29
    for base in (least**exponent for exponent in count(1)):
        divisor = _from_digits(cofactors(_at(p, place, base), _at(q, place, base))[0], place, base)
        divisor = _without_term(divisor, *_common_term(divisor))
        if is_constant(divisor):
            break
        if (first := divided(p, divisor)) and (second := divided(q, divisor)):
            return times(term, divisor), first, second
    return term, p, q


def _with_exponent(powers: Powers, place: int, exponent: int) -> Powers:
    return (*powers[:place], exponent, *powers[place + 1 :])


def _at(p: Terms, place: int, value: int) -> Terms:
    """No term cancels, since the value is over twice each coefficient."""
    total: Terms = {}
    for powers, c in p.items():
        others = _with_exponent(powers, place, 0)
        total[others] = total.get(others, 0) + c * value ** powers[place]
    return total


def _from_digits(p: Terms, place: int, base: int) -> Terms:
    found = {}
    for powers, number in p.items():
        exponent = 0
        while number:
            number, digit = divmod(number + base // 2, base)
            if digit != base // 2:
                found[_with_exponent(powers, place, exponent)] = digit - base // 2
            exponent += 1
    return found


def factors(p: Terms) -> tuple[int, list[tuple[Terms, int]]]:
    """A number, and the polynomials that do not split, with their exponents. The leading terms are positive."""
    powers, number = _common_term(p)
    parts = [({_with_exponent((0,) * len(powers), place, 1): 1}, e) for place, e in enumerate(powers) if e]
    found, pending = Counter[tuple[tuple[Powers, int], ...]](), [_without_term(p, powers, number)]
    while pending:
        if not is_constant(part := pending.pop()):
            if divisor := _proper_divisor(part):
                pending += cofactors(part, divisor)[:2]
            else:
                found[tuple(sorted(scaled(part, leading_sign(part)).items()))] += 1
    return number * leading_sign(p), parts + [(dict(each), exponent) for each, exponent in found.items()]


def _proper_divisor(p: Terms) -> Terms | None:
    """Of a polynomial whose terms have nothing in common."""
    degrees = list(map(max, zip(*p, strict=True)))
    degree, place = min((degree, place) for place, degree in enumerate(degrees) if degree)
    by_power = [{_with_exponent(m, place, 0): c for m, c in p.items() if m[place] == e} for e in range(degree + 1)]
    if not is_constant(common := _common_divisor(filter(None, by_power))):
        return common
    if degree == 1:
        return None
    slope = {_with_exponent(m, place, m[place] - 1): c * m[place] for m, c in p.items() if m[place]}
    if not is_constant(repeated := _common_divisor([p, slope])):
        return repeated
    if degree == 2:
        c, b, a = by_power
        root = _square_root(plus(times(b, b), scaled(times(a, c), -4)))
        return root and _common_divisor([p, plus(slope, root)])
    return _divisor_by_sympy(p)


def _common_divisor(polynomials: Iterable[Terms]) -> Terms:
    return reduce(lambda p, q: cofactors(p, q)[0], polynomials)


def _square_root(p: Terms) -> Terms | None:
    """Term by term, from the leading one."""
    powers, number = tuple(exponent // 2 for exponent in max(p)), isqrt(abs(p[max(p)]))
    root = {powers: number}
    while rest := plus(p, scaled(times(root, root), -1)):
        term = divided({max(rest): rest[max(rest)]}, {powers: 2 * number})
        if term is None or max(term) >= powers:
            return None
        root = plus(root, term)
    return root


def _divisor_by_sympy(p: Terms) -> Terms | None:
    from sympy.polys.domains import ZZ
    from sympy.polys.rings import ring

    _, parts = ring([f"p{place}" for place in range(len(max(p)))], ZZ)[0].from_dict(p).factor_list()
    return {powers: int(c) for powers, c in parts[0][0].items()} if len(parts) > 1 else None
