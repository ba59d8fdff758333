"""Where a greatest value may be, and what may bound it. Each guess is then proved or dropped."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from verify.kernel import calculus
from verify.kernel.arithmetic import (
    ONE,
    ZERO,
    absolute,
    add,
    combine,
    constant,
    exp,
    factors,
    log,
    multiply,
    reciprocal,
    scale,
    square_root,
    subtract,
    summands,
)
from verify.kernel.binders import apply, function, over, substitute, total
from verify.kernel.formulas import TRUE, at_least, choose, disjuncts, equal, indicator
from verify.kernel.terms import Range, Term
from verify.kernel.theorem import Theorem
from verify.prove.facts.context import Context
from verify.prove.facts.matching import assignments, slots_of
from verify.prove.rewriting.simplify import simplified
from verify.prove.terms.indexing import index_names, indices, under_ranges
from verify.prove.terms.parts import (
    COMPARISONS,
    all_conjuncts,
    is_call,
    is_closed,
    monomials,
    subterms,
    unique,
)
from verify.prove.terms.polynomials import constant_part, divide, exact_quotient, linear_root, part_with
from verify.theories.extremes.centring import part_of_degree, ranges_of, slope_of
from verify.theories.extremes.opened import Opened, Point, extremes_in, open_extreme

MOST_KINKS = 2  # each doubles the pieces
MOST_ELIMINATED = 4  # facts that are added up to a bound

_INVERSES: dict[str, Callable[[Term], Term]] = {"log": exp, "reciprocal": reciprocal, "sqrt": lambda a: multiply(a, a)}


class Guess(NamedTuple):
    points: Sequence[Point]  # the greatest value is at one of these
    value: Term | None = None  # a simpler form of it
    facts: Sequence[Theorem] = ()  # about an index that the point is written with


def optimisers(context: Context, own: Opened) -> Iterator[Guess]:
    """The likeliest first."""
    body = _with_a_length_squared(simplified(context, _with_inner_extremes_guessed(context, own.body)), own.variables)
    unknown, *others = own.variables
    if listed := _listed(own):
        yield Guess(listed)
    elif any(is_call(part) and not part.free.isdisjoint(own.variables) for part in subterms(body)):
        return
    elif others:
        yield from (Guess([point]) for point in _one_after_another(context, body, own.variables))
    elif unknown.sort == "real":
        yield from (Guess([[value] for value in guess]) for guess in _on_a_line(body, own.inside, unknown))
    elif unknown.sort == "int":
        yield from (Guess([[end]]) for end in _ends(own.inside, unknown) if end.sort == "int")
    elif ranges := ranges_of(unknown, body, own.inside, *context.facts):
        yield from _at_a_vertex(context, body, own.inside, unknown, ranges)
        entries = _in_space(context, body, own.inside, unknown, ranges)
        yield from (Guess([[function(indices(ranges), entry)]]) for entry in entries)


def _with_inner_extremes_guessed(context: Context, body: Term) -> Term:
    for atom in extremes_in(body, ["sup"]):
        inner = open_extreme(context.search, atom)
        if (guess := next(optimisers(context, inner), None)) and len(guess.points) == 1:
            body = substitute(body, {atom: guess.value or inner.at(guess.points[0], inner.body)})
    return body


def _with_a_length_squared(body: Term, unknowns: Sequence[Term]) -> Term:
    moving = _moving_parts(body, unknowns)
    is_a_length = len(moving) == 1 and moving[0].op == "norm"
    return substitute(body, {moving[0]: multiply(moving[0], moving[0])}) if is_a_length else body


def _listed(own: Opened) -> list[Point]:
    """Every point, where each variable is one of a few numbers."""
    lists = []
    if not all(isinstance(each.sort, str) for each in own.variables):
        return []
    for unknown in own.variables:
        choices = [
            [linear_root(case.args[0], unknown, unknown) if case.op == "eq" else None for case in disjuncts(part)]
            for part in all_conjuncts(own.inside)
        ]
        is_constant = (each for each in choices if all(v and v.free.isdisjoint(own.variables) for v in each))
        lists.append([value for value in next(is_constant, []) if value])
    return [list(point) for point in product(*lists)]


# One number.


def roots(number: Term, atom: Term, unknown: Term) -> list[Term]:
    """Values of the atom, which is the unknown or an entry of it, at which the number may vanish."""
    if root := linear_root(number, atom, unknown):
        return [root]
    moving = _moving_parts(number, [unknown])
    if len(moving) == 2 and all(each.op == "reciprocal" for each in moving):
        first, second = [_coefficient(number, each, [unknown]) for each in moving]
        crossed = add(multiply(first, moving[1].args[0]), multiply(second, moving[0].args[0]))
        return roots(crossed, atom, unknown) if _coefficient(number, ONE, [unknown]) is ZERO else []
    if len(moving) != 1:
        return []
    target = linear_root(_with_monomial_replaced(number, moving[0], unknown, atom), atom, unknown)
    [(outer, exponent), *others] = factors(moving[0])
    if target is None or others or exponent not in (1, 2) and outer.op != "exp":
        return []
    if outer.op == "exp":
        return roots(subtract(scale(outer.args[0], exponent), log(target)), atom, unknown)
    if exponent == 2:
        return [each for way in (1, -1) for each in roots(add(outer, scale(_root(target), -way)), atom, unknown)]
    undone = _INVERSES.get(outer.op)
    return roots(subtract(outer.args[0], undone(target)), atom, unknown) if undone else []


def _with_monomial_replaced(number: Term, monomial: Term, unknown: Term, new: Term) -> Term:
    def changed(each: Term) -> Term:
        return multiply(exact_quotient(each, monomial) or ZERO, new) if unknown in each.free else each

    return combine((changed(each), weight) for each, weight in summands(number))


def _root(number: Term) -> Term:
    """A quotient of roots is easier to reason with than the root of a quotient."""
    [(monomial, weight), *others] = summands(number) if number is not ZERO else [(ZERO, 1)]
    if others or weight < 0:
        return square_root(number)
    parts = [
        reciprocal(square_root(atom.args[0])) if atom.op == "reciprocal" else square_root(atom)
        for atom, exponent in factors(monomial)
        for _ in range(int(exponent))
    ]
    return multiply(square_root(constant(weight)), *parts)


def _cancelled_in(slope: Term, entry: Term) -> Term:
    """Without the x/x that the slope of x*log(x) has."""
    unit = multiply(entry, reciprocal(entry))
    return combine((divide(monomial, unit) or monomial, weight) for monomial, weight in summands(slope))


def turning_points(body: Term, unknown: Term) -> list[Term]:
    slope = _cancelled_in(calculus.derivative(body, unknown), unknown)
    return roots(slope, unknown, unknown) if unknown in slope.free else []


def _ends(inside: Term, unknown: Term) -> list[Term]:
    numbers = [part.args[0] for part in all_conjuncts(inside) if part.op in ("ge", "eq")]
    return unique(
        root for number in numbers for piece in _pieces(number, unknown) for root in roots(piece, unknown, unknown)
    )


def _kinks(number: Term, unknown: Term) -> list[Term]:
    return [part for part in subterms(number) if part.op == "abs" and unknown in part.free and is_closed(part)]


def _pieces(number: Term, unknown: Term) -> list[Term]:
    kinks = _kinks(number, unknown)[:MOST_KINKS]
    return [
        substitute(number, {kink: scale(kink.args[0], way) for kink, way in zip(kinks, ways, strict=True)})
        for ways in product((1, -1), repeat=len(kinks))
    ]


def _on_a_line(body: Term, inside: Term, unknown: Term) -> Iterator[list[Term]]:
    turns = unique(point for piece in _pieces(body, unknown) for point in turning_points(piece, unknown))
    corners = [root for kink in _kinks(body, unknown) for root in roots(kink.args[0], unknown, unknown)]
    ends = _ends(inside, unknown)
    singles = unique([*turns[:1] * (not corners), *corners[:1] * (not turns)])
    yield from ([each] for each in singles)
    everything = unique([*turns, *corners, *ends])
    if len(everything) > len(singles):
        yield everything
    if not singles and not ends:
        yield [ZERO]


# Several variables, and arrays.


def _one_after_another(context: Context, body: Term, unknowns: Sequence[Term]) -> Iterator[list[Term]]:
    """The turning point in the last variable is put into the body."""
    if not unknowns:
        yield []
        return
    *others, last = unknowns
    if (ranges := ranges_of(last, body)) is None or last.sort == "int":
        return
    entries = _stationary(context, body, last, ranges) if ranges else turning_points(body, last)
    for entry in entries[:1] or [ZERO]:
        value = function(indices(ranges), entry)
        for point in _one_after_another(context, substitute(body, {last: value}), others):
            yield [*point, substitute(value, dict(zip(others, point, strict=True)))]


def _stationary(context: Context, body: Term, unknown: Term, ranges: list[Range]) -> list[Term]:
    slope, entry = slope_of(body, unknown, ranges), apply(unknown, indices(ranges))
    slope = _cancelled_in(slope, entry)
    return roots(slope, entry, unknown) or list(_by_an_inverse(context, slope, unknown, ranges))[:1]


def _by_an_inverse(context: Context, slope: Term, unknown: Term, ranges: list[Range]) -> Iterator[Term]:
    """Solves a linear equation. Its matrix is taken as a multiple of one that the facts speak of, if it can be."""
    offset = part_of_degree(slope, unknown, 0)
    if len(ranges) != 1 or add(offset, part_of_degree(slope, unknown, 1)) is not slope or offset is slope:
        return
    [rows] = ranges
    columns = rows._replace(variable=index_names(1, slope.free | context.variables | {rows.variable})[0])
    entry = slope_of(slope, unknown, [columns])
    known = [part for fact in context.facts for part in subterms(fact) if part.op == "array" and is_closed(part)]
    for matrix in unique([*known, over("array", [rows, columns], entry)]):
        if matrix.limits == (*rows[1:], *rows[1:]):
            on_the_diagonal = substitute(entry, {columns.variable: rows.variable})
            own = substitute(matrix.args[0], dict.fromkeys(matrix.bound, rows.variable))
            if (times := exact_quotient(on_the_diagonal, own)) and rows.variable not in times.free:
                inverse = calculus.inverse_entry(matrix, rows.variable, columns.variable)
                step = total([columns], multiply(inverse, substitute(offset, {rows.variable: columns.variable})))
                yield multiply(step, reciprocal(scale(times, -1)))


def _in_space(context: Context, body: Term, inside: Term, unknown: Term, ranges: list[Range]) -> Iterator[Term]:
    """The entries of likely optimisers."""
    slope = slope_of(body, unknown, ranges)
    is_linear = unknown not in slope.free
    turns = [] if is_linear else _stationary(context, body, unknown, ranges)[:1]
    for constraint in all_conjuncts(inside) if inside is not TRUE else ():
        if is_linear:
            yield from _farthest_along(slope, constraint, unknown, ranges)
        elif part_of_degree(body, unknown, None) is not ZERO and constraint.op == "eq":
            yield from _normalised(slope, constraint.args[0], unknown, ranges)
        elif turns:
            yield from _nearest_to(turns[0], constraint, unknown, ranges)
    yield from turns or [ZERO]


def _sign(number: Term) -> Term:
    return choose(at_least(number), ONE, constant(-1))


def _ball(constraint: Term, unknown: Term, ranges: list[Range]) -> tuple[Term, Term] | None:
    """The centre's entry and the radius."""
    number, entry = constraint.args[0], apply(unknown, indices(ranges))
    for length in [each for each in monomials(number) if each.op == "norm" and unknown in each.free]:
        centre = linear_root(substitute(length.args[0], {length.bound[0]: ranges[0].variable}), entry, unknown)
        if centre and (radius := linear_root(number, length, unknown)):
            return centre, radius
    square = linear_root(number, total(ranges, multiply(entry, entry)), unknown)
    return (ZERO, square_root(square)) if square else None


def _unit(entry: Term, ranges: list[Range]) -> Term:
    length = over("norm", ranges, entry) if len(ranges) == 1 else square_root(total(ranges, multiply(entry, entry)))
    return multiply(entry, reciprocal(length))


def _farthest_along(slope: Term, constraint: Term, unknown: Term, ranges: list[Range]) -> Iterator[Term]:
    entry = apply(unknown, indices(ranges))
    each, inner = under_ranges(constraint, slope.free | frozenset(indices(ranges)))
    if each and len(each) == len(ranges):
        place = dict(zip(indices(each), indices(ranges), strict=True))
        numbers = [substitute(part.args[0], place) for part in all_conjuncts(inner) if part.op == "ge"]
        if radius := linear_root(numbers[0], absolute(entry), unknown) if numbers else None:
            yield multiply(radius, _sign(slope))
        elif len(ends := [root for number in numbers if (root := linear_root(number, entry, unknown))]) == 2:
            yield choose(at_least(slope), ends[1], ends[0])
    if constraint.op not in ("ge", "eq"):
        return
    [number] = constraint.args
    if ball := _ball(constraint, unknown, ranges):
        yield add(ball[0], multiply(ball[1], _unit(slope, ranges)))
    elif len(ranges) == 1 and (radius := linear_root(number, over("max", ranges, absolute(entry), TRUE), unknown)):
        yield multiply(radius, _sign(slope))


def _at_a_vertex(context: Context, body: Term, inside: Term, unknown: Term, ranges: list[Range]) -> Iterator[Guess]:
    """A linear function over a simplex, or a ball of the 1-norm, is greatest along one axis."""
    slope, entry = slope_of(body, unknown, ranges), apply(unknown, indices(ranges))
    numbers = [each.args[0] for each in all_conjuncts(inside) if each.op in ("ge", "eq")]
    for number in numbers if len(ranges) == 1 and unknown not in slope.free else ():
        for size, gain, way in ((absolute(entry), absolute(slope), _sign(slope)), (entry, slope, ONE)):
            if (mass := linear_root(number, total(ranges, size), unknown)) is None:
                continue
            largest = open_extreme(context.search, over("max", ranges, gain, TRUE))
            if member := largest.first_member(context):
                index, *facts = largest.greatest(member)
                vertex = multiply(mass, way, indicator(equal(ranges[0].variable, index)))
                value = add(part_of_degree(body, unknown, 0), multiply(mass, largest.atom))
                yield Guess([[function(indices(ranges), vertex)]], value, facts)


def _normalised(slope: Term, constraint: Term, unknown: Term, ranges: list[Range]) -> Iterator[Term]:
    """With logarithms of entries of a given sum, a change of the multiplier only scales the optimiser."""
    entry = apply(unknown, indices(ranges))
    slope = _cancelled_in(slope, entry)
    slope = subtract(slope, constant(constant_part(slope) or 1))
    if mass := linear_root(constraint, total(ranges, entry), unknown):
        for weight in roots(slope, entry, unknown)[:1]:
            size = total(ranges, weight) if weight.free & set(indices(ranges)) else multiply(weight, _count(ranges))
            yield multiply(mass, weight, reciprocal(size))


def _count(ranges: list[Range]) -> Term:
    return multiply(*[add(subtract(each.high, each.low), ONE) for each in ranges])


def _nearest_to(turn: Term, constraint: Term, unknown: Term, ranges: list[Range]) -> Iterator[Term]:
    """On a sphere or a plane."""
    if constraint.op not in ("ge", "eq"):
        return
    if ball := _ball(constraint, unknown, ranges):
        yield add(ball[0], multiply(ball[1], _unit(subtract(turn, ball[0]), ranges)))
    elif unknown not in (normal := slope_of(constraint.args[0], unknown, ranges)).free and normal is not ZERO:
        excess = substitute(constraint.args[0], {unknown: function(indices(ranges), turn)})
        yield subtract(turn, multiply(excess, normal, reciprocal(total(ranges, multiply(normal, normal)))))


# Bounds.


def bounds(context: Context, own: Opened) -> list[Term]:
    """What is left of the body once facts have cancelled its moving terms. Any others are taken to be small."""
    slots, left = slots_of([own.body, own.inside]), own.body
    said = all_conjuncts(own.inside)
    for fact in context.universals:
        if fact.body.op in COMPARISONS:
            said += [substitute(fact.body, each) for each in assignments(fact, slots, lambda *_: own.variables)]
    numbers = [each.args[0] for each in said if each.op in ("ge", "gt")]
    numbers += [piece for each in numbers for unknown in own.variables for piece in _pieces(each, unknown)]
    numbers = unique(numbers)
    shared = Counter(each for number in numbers for each in _moving_parts(number, own.variables))
    for _ in range(MOST_ELIMINATED):  # first the term that the fewest facts can cancel
        ways = product(sorted(_moving_parts(left, own.variables), key=shared.__getitem__), numbers)
        left = next(filter(None, (_cancelled(left, each, number, own.variables) for each, number in ways)), left)
    fixed = combine(part for part in summands(left) if part[0].free.isdisjoint(own.variables))
    weights = [
        abs(Fraction(weight)) for monomial, weight in summands(left) if not monomial.free.isdisjoint(own.variables)
    ]
    return unique([fixed, add(fixed, constant(sum(weights)))])


def _moving_parts(number: Term, unknowns: Sequence[Term]) -> list[Term]:
    return unique(part_with(each, unknowns) for each in monomials(number) if not each.free.isdisjoint(unknowns))


def _cancelled(number: Term, moving: Term, fact: Term, unknowns: Sequence[Term]) -> Term | None:
    """The number plus the multiple of the fact that cancels this part, unless that is plainly negative."""
    own, theirs = [_coefficient(each, moving, unknowns) for each in (number, fact)]
    times = exact_quotient(scale(own, -1), theirs)
    return add(number, multiply(times, fact)) if times and any(weight > 0 for _, weight in summands(times)) else None


def _coefficient(number: Term, moving: Term, unknowns: Sequence[Term]) -> Term:
    parts = combine(part for part in summands(number) if part_with(part[0], unknowns) is moving)
    return exact_quotient(parts, moving) or ZERO
