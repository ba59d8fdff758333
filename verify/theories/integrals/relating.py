"""Lemmas about integrals that have no value: signs, comparisons, other ends, and the other order of two."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, zip_longest

from verify.kernel import calculus, integration, rules
from verify.kernel.arithmetic import (
    ONE,
    ZERO,
    absolute,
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
from verify.kernel.binders import apply, function, substitute, total
from verify.kernel.formulas import FALSE, TRUE, at_least, both, equal, greater, implies
from verify.kernel.integrals import CONVERGENCES, FAR_LEFT, FAR_RIGHT, INTEGRALS, Domain, at
from verify.kernel.terms import Term, free_in
from verify.kernel.theorem import Theorem, specialise
from verify.prove.facts.generic import by_arithmetic, law
from verify.prove.facts.search import fallible
from verify.prove.terms.derived import is_existence, parts_of, restate, supposing
from verify.prove.terms.indexing import opened as opened_sum
from verify.prove.terms.parts import COMPARISONS, compared_numbers, deep_atoms, is_call, is_closed, subterms, unique
from verify.prove.terms.polynomials import divide, exact_quotient, factor_atoms
from verify.theories.integrals.converging import converges, has_unknowns, known_to_converge
from verify.theories.integrals.cutting import from_an_end, of_nothing
from verify.theories.integrals.evaluating import evaluated
from verify.theories.integrals.normalising import argument_of, by_the_chain_rule
from verify.theories.integrals.parts import by_parts, of_a_derivative
from verify.theories.integrals.shapes import quotient
from verify.theories.integrals.working import Work, has_integrals
from verify.theories.limits.terms import by_moving_part


def as_an_integral(work: Work, monomial: Term, taken: frozenset[Term]) -> tuple[Domain, Term] | None:
    """With its other factors, and the sums around it, moved inside."""
    powers = dict(factors(monomial))
    own = [atom for atom in powers if has_integrals(atom)]
    if len(own) != 1 or powers[own[0]] != 1:
        return None
    [atom], others = own, monomial_of(powers | {own[0]: 0})
    if atom.op in INTEGRALS:
        domain, body = work.opened(atom, taken)
        return domain, multiply(others, body)
    if atom.op == "sum":
        ranges, [member] = opened_sum(atom, work.context.variables | taken)
        if member.op != "add" and (inner := as_an_integral(work, member, taken)):
            body = multiply(others, total(ranges, inner[1]))
            return (inner[0], body) if inner[0].integral(body) is monomial else None
    return None


def gathered(work: Work, number: Term) -> tuple[dict[Domain, Term], Term]:
    """The number as an integral over each domain, and the rest."""
    bodies, rest = dict[Domain, Term](), ZERO
    for monomial, weight in summands(number):
        if found := as_an_integral(work, monomial, number.free):
            bodies[found[0]] = add(bodies.get(found[0], ZERO), scale(found[1], weight))
        else:
            rest = add(rest, scale(monomial, weight))
    return bodies, rest


@fallible
def signed(work: Work, domain: Domain, body: Term, strictly: bool = False, plainly: bool = False) -> Theorem | None:
    """The sign of the integral, for each order of the ends, if the body is positive or not negative."""
    said, inner = (greater if strictly else at_least)(body), work.inside(domain)
    if not (there := inner.plainly(said) if plainly else inner.show(said)) or not (
        finite := converges(work, domain, body)
    ):
        return None
    above = greater if strictly else at_least
    signs = [implies(domain.runs(way, strictly), above(scale(domain.integral(body), way))) for way in (1, -1)]
    rule = integration.integral_sign(domain.converges(body), strictly)
    return restate(both(*signs), rule, finite, work.everywhere(domain, there))


def _masses(work: Work, domain: Domain) -> list[tuple[Term, Term, Theorem]]:
    """Bodies whose integrals have known values other than 0, each with that value and the equation."""
    found = []
    for fact in work.context.plain_facts():
        if fact.conclusion.op in COMPARISONS and has_integrals(fact.conclusion):
            bodies, rest = gathered(work, fact.conclusion.args[0])
            if [each.where for each in bodies] == [domain.where] and rest is not ZERO and not has_integrals(rest):
                [(own, body)] = bodies.items()
                found.append((substitute(body, {own.point: domain.point}), scale(rest, -1), fact))
    if domain.is_bounded and (length := evaluated(work, domain, ONE)):
        found.append((ONE, length.value, length.theorem))
    return found


def _profiles(work: Work, domain: Domain, body: Term) -> Iterator[tuple[Term, Term, Theorem]]:
    """As `_masses`: what the unknown functions are multiplied by, and the distance from each end."""
    point, shapes = domain.point, dict[Term, Term]()
    for monomial, factor in by_moving_part(body, point).items():
        unknown = monomial_of({atom: e for atom, e in factors(monomial) if has_unknowns(atom, point)})
        if unknown is not ONE:
            shapes[unknown] = add(shapes.get(unknown, ZERO), multiply(factor, divide(monomial, unknown) or ONE))
    distances = [subtract(point, end.value) for end in domain.ends] if domain.is_bounded and shapes else []
    for shape in unique([*shapes.values(), *distances]):
        if point in shape.free and (own := evaluated(work, domain, shape)) and own.value is not ZERO:
            yield shape, own.value, own.theorem


def _offsets(work: Work, domain: Domain, whole: Term, rest: Term) -> Iterator[tuple[Term, list[Theorem]]]:
    """Bodies whose integrals are the rest, with the reasons."""
    if rest is ZERO:
        yield ZERO, []
    shares = []
    for body, value, fact in _masses(work, domain) if not has_integrals(rest) else ():
        shares.append((multiply(body, reciprocal(value)), value, fact))
        if rest is not ZERO:
            yield _spread(rest, body, value, fact)
    for (first, _, one), (second, _, other) in combinations(shares, 2) if rest is ZERO else ():
        yield from ((scale(subtract(first, second), way), [one, other]) for way in (1, -1))
    for height in _heights(domain, rest):
        if found := of_a_derivative(work, domain, height):
            yield found[0], [found[1].theorem, found[1].converges]
    if rest is not ZERO:
        yield ZERO, []
        for body, value, fact in _profiles(work, domain, whole) if not has_integrals(rest) else ():
            yield _spread(rest, body, value, fact)


def _spread(rest: Term, body: Term, value: Term, fact: Theorem) -> tuple[Term, list[Theorem]]:
    """The multiple of the body whose integral is the rest."""
    factor = exact_quotient(rest, value) or quotient(rest, value)
    equations = [each for each in parts_of([fact]) if each.conclusion.op == "eq"]
    return multiply(body, factor), [fact, *[rules.times_zero(each, factor) for each in equations]]


def _heights(domain: Domain, rest: Term) -> Iterator[Term]:
    """The rest, read as the value of a primitive at an end."""
    for end, way in zip(domain.ends if domain.is_a_line else (), (-1, 1), strict=False):
        places = [each for each in deep_atoms(rest) if is_call(each) and each.args[1:] == (end.value,)]
        moved = {each: apply(each.args[0], [domain.point]) for each in places}
        moved = {end.value: domain.point} if end.value.op == "variable" and end.value.sort == "real" else moved
        height = combine(part for part in summands(substitute(rest, moved)) if domain.point in part[0].free)
        if end.is_finite and height is not ZERO and not has_integrals(height):
            yield scale(height, way)


def compared(work: Work, statement: Term) -> Iterator[list[Theorem]]:
    """What a comparison of the bodies gives, for each way to take the other terms inside."""
    sizes = [each for each in factor_atoms(statement.args[0]) if each.op == "abs" and has_integrals(each)]
    if sizes:
        sides = [substitute(statement, {sizes[0]: scale(sizes[0].args[0], way)}) for way in (1, -1)]
        for lemmas in zip_longest(*[compared(work, each) for each in sides if each.op in COMPARISONS], fillvalue=[]):
            yield [each for part in lemmas for each in part]
        return
    bodies, rest = gathered(work, statement.args[0])
    for domain, body in bodies.items():
        way = -1 if work.plainly(domain.runs(-1)) and not work.plainly(domain.runs(1)) else 1
        for offset, reasons in _offsets(work, domain, body, rest if len(bodies) == 1 else ZERO):
            whole = add(body, offset)
            if statement.op == "eq":
                if same := work.inside(domain).show(equal(whole)):
                    yield [*reasons, work.agreeing(domain, whole, ZERO, same)[0]]
            elif sign := signed(work, domain, scale(whole, way)):
                yield [*reasons, sign]
                if statement.op == "gt" and (sign := signed(work, domain, scale(whole, way), strictly=True)):
                    yield [*reasons, sign]


def with_derivatives(work: Work, statement: Term, atoms: Sequence[Term]) -> Iterator[list[Theorem]]:
    """By parts: first for all that the statement has over one domain, and then for each integral."""
    wholes = [each for number in compared_numbers([statement]) for each in gathered(work, number)[0].items()]
    for domain, body in unique([*wholes, *map(work.opened, atoms)]):
        yield from by_parts(work, domain, body)


def whole_values(work: Work, statement: Term, atoms: Sequence[Term]) -> Iterator[Theorem]:
    """Of bodies whose monomials diverge one by one, or have no primitives of their own."""
    known = [each.conclusion for each in work.context.plain_facts() if each.conclusion.op in CONVERGENCES]
    wholes = [each for number in compared_numbers([statement]) for each in gathered(work, number)[0].items()]
    for domain, body in unique([*map(work.opened, known), *wholes]):
        parts = [each for each in factor_atoms(domain.integral(body)) if each.op in INTEGRALS]
        if len(parts) > 1 and all(each in atoms for each in parts) and (own := evaluated(work, domain, body)):
            yield own.theorem


def by_a_tangent(work: Work, statement: Term) -> Iterator[list[Theorem]]:
    """Jensen's inequality: the rest is a function of one integral, and lies on one side of its tangent there."""
    bodies, rest = gathered(work, statement.args[0])
    inner = [each for each in deep_atoms(rest) if each.op in INTEGRALS]
    if len(bodies) != 1 or len(inner) != 1 or statement.op == "eq":
        return
    [(domain, body)], [mean], name = bodies.items(), inner, work.search.fresh("real")
    own, height = substitute(mean.args[0], {mean.bound[0]: domain.point}), substitute(rest, {mean: name})
    slope, positive = calculus.derivative(height, name), signed(work, domain, own, strictly=True, plainly=True)
    supposed = greater(name) if positive else TRUE
    for weight, value, fact in _masses(work, domain) if mean.args[1:] == domain.where else ():
        share = quotient(subtract(height, multiply(slope, name)), value)
        whole = add(body, multiply(slope, own), multiply(share, weight))
        if sign := signed(work.assuming(supposed), domain, whole):
            general = work.search.release(supposing(supposed, sign) if positive else sign, [name])
            equations = [each for each in parts_of([fact]) if each.conclusion.op == "eq"]
            masses = [rules.times_zero(each, substitute(share, {name: mean})) for each in equations]
            yield [specialise(general, {name: mean}), *masses, *filter(None, [positive])]


def substitutions(work: Work, statement: Term) -> Iterator[Theorem]:
    """For all that the statement has over one domain, since the derivative of the inner term may be a sum."""
    for domain, body in [
        each for number in compared_numbers([statement]) for each in gathered(work, number)[0].items()
    ]:
        if (inner := argument_of(body, domain.point)) and (own := by_the_chain_rule(work, domain, body, inner)):
            yield from own[1]


def parts_of_the_line(work: Work, atoms: Sequence[Term]) -> Iterator[Theorem]:
    """A positive body has less over a part of the line than over all of it."""
    for domain, body in [work.opened(atom) for atom in atoms if atom.op == "integral"]:
        line, (low, high) = domain.between(FAR_LEFT, FAR_RIGHT), domain.ends
        is_known = domain != line and not has_unknowns(body, domain.point)
        if is_known and work.inside(line).plainly(greater(body)) and (whole := evaluated(work, line, body)):
            yield whole.theorem
            yield from (
                parts_of([from_an_end(each, body, FAR_LEFT)])[0] for each in (domain, line.between(high, FAR_RIGHT))
            )
            for rest in (line.between(FAR_LEFT, low), line.between(high, FAR_RIGHT)):
                empty = of_nothing(work, rest, body) if rest.inside() is FALSE else None
                yield from filter(None, [empty.theorem if empty else signed(work, rest, body, True, plainly=True)])


def mean_values(work: Work, statement: Term) -> Iterator[Theorem]:
    """For a goal that some number exists: a continuous body takes its mean somewhere."""
    wholes = [each for each in subterms(statement) if each.op == "integral" and is_closed(each)]
    for domain, body in map(work.opened, wholes if is_existence(statement) else ()):
        low, high = domain.ends
        if domain.is_bounded and (nothing := of_nothing(work, domain.between(low, low), body)):
            name = work.search.fresh("real")
            curve = function([name], domain.between(low, at(name)).integral(body))
            if somewhere := work.met(rules.mean_value(curve, low.value, high.value)):
                yield from (somewhere, nothing.theorem)


def plain_signs(work: Work, atoms: Sequence[Term]) -> Iterator[Theorem]:
    opened = [work.opened(atom) for atom in atoms]
    bodies = [
        (own, body) for domain in unique(each for each, _ in opened) for own, body, _ in known_to_converge(work, domain)
    ]
    for domain, body in unique([*opened, *bodies]):
        if sign := signed(work, domain, body, True, plainly=True) or signed(work, domain, body, plainly=True):
            yield sign


def of_sizes(work: Work, statement: Term) -> Iterator[Theorem]:
    """The size of an integral is at most the integral of the size."""
    for atom in deep_atoms(statement):
        bodies, rest = gathered(work, atom.args[0]) if atom.op == "abs" else ({}, ZERO)
        for domain, body in bodies.items():
            yield from filter(None, (signed(work, domain, add(absolute(body), scale(body, way))) for way in (1, -1)))


def from_one_end(work: Work, atoms: Sequence[Term]) -> Iterator[Theorem]:
    """Integrals of one body between several pairs of ends are differences of those from one end."""
    alike: dict[Term, list[Domain]] = {}
    for domain, body in [work.opened(atom) for atom in atoms if atom.op == "integral"]:
        alike.setdefault(body, []).append(domain)
    for body, domains in alike.items():
        base = domains[0].ends[0]
        for domain in domains if len(domains) > 1 else ():
            yield parts_of([integration.integral_from(domain.converges(body), *base)])[0]
        ends = unique(end for domain in domains for end in domain.ends)
        for low, high in combinations(ends, 2) if len(domains) > 1 else ():
            part = domains[0].between(low, high)
            if (
                sign := signed(work, part, body, plainly=False)
                if part not in domains and _is_ordered(work, part)
                else None
            ):
                yield from (sign, parts_of([integration.integral_from(part.converges(body), *base)])[0])


def _is_ordered(work: Work, domain: Domain) -> bool:
    return any(work.plainly(domain.runs(way)) for way in (1, -1))


def swapped(work: Work, atoms: Sequence[Term]) -> Iterator[Theorem]:
    for outer, body in map(work.opened, atoms):
        if found := body.op != "add" and as_an_integral(work, body, body.free | {outer.point}):
            inner, both_ways = found
            if outer.point in free_in(inner.where):
                continue
            if proof := work.met(integration.fubini(outer.converges(ZERO), inner.converges(both_ways), outer.point)):
                yield proof


@law
def _cauchy_schwarz(a: Term, b: Term, c: Term) -> Theorem:
    gap = subtract(multiply(a, c), multiply(b, b))
    said = [
        at_least(each)
        for each in (multiply(a, gap), multiply(c, gap), a, c, add(a, c, b, b), subtract(add(a, c), add(b, b)))
    ]
    return by_arithmetic(implies(both(*said), at_least(gap)))


def cauchy_schwarz(work: Work, atoms: Sequence[Term]) -> Iterator[Theorem]:
    """For each integral whose body is the geometric mean of two others, which may be 1."""
    alike: dict[Domain, list[Term]] = {}
    for domain, body in map(work.opened, atoms):
        alike.setdefault(domain, [ONE] if domain.is_bounded else []).append(body)
    for domain, bodies in alike.items():
        for first, last in combinations(bodies, 2) if work.plainly(domain.runs(1)) else ():
            square = multiply(first, last)
            for middle in [each for each in bodies if multiply(each, each) is square and each not in (first, last)]:
                a, b, c = map(domain.integral, (first, middle, last))
                pairs = [
                    (b, scale(a, -1)),
                    (c, scale(b, -1)),
                    (ONE, ZERO),
                    (ZERO, ONE),
                    (ONE, ONE),
                    (ONE, scale(ONE, -1)),
                ]
                if form := _never_negative(work, domain, first, middle, last):
                    signs = [form(*pair) for pair in pairs]
                    yield restate(at_least(multiply(a, c), multiply(b, b)), _cauchy_schwarz(a, b, c), *signs)
                    if first is ONE and (length := evaluated(work, domain, ONE)):
                        yield length.theorem


def _never_negative(
    work: Work, domain: Domain, first: Term, middle: Term, last: Term
) -> Callable[[Term, Term], Theorem] | None:
    """The integral of s²·first + 2st·middle + t²·last, as a function of s and t."""
    s, t = work.search.fresh("real"), work.search.fresh("real")
    body = add(multiply(s, s, first), scale(multiply(s, t, middle), 2), multiply(t, t, last))
    sign, upwards = signed(work, domain, body), work.plainly(domain.runs(1))
    if not sign or not upwards:
        return None
    general = work.search.release(restate(at_least(domain.integral(body)), sign, upwards), [s, t])
    return lambda one, other: specialise(general, {s: one, t: other})
