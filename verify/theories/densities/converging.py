"""Shows that totals against densities converge, changes their order, and gives their signs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import islice, permutations, product, takewhile
from typing import NamedTuple

from verify.kernel import integration, rules
from verify.kernel.arithmetic import (
    ONE,
    ZERO,
    absolute,
    add,
    exp,
    factors,
    monomial_of,
    multiply,
    reciprocal,
    scale,
    subtract,
    summands,
)
from verify.kernel.binders import for_each, guarded_range, substitute, total
from verify.kernel.formulas import TRUE, at_least, both, equal, implies, within
from verify.kernel.integrals import CONVERGENCES, FAR_LEFT, FAR_RIGHT, Domain
from verify.kernel.terms import Range, Term, free_in, fresh
from verify.kernel.theorem import Theorem, instantiate
from verify.prove.facts.forms import Universal
from verify.prove.facts.generic import product_sign
from verify.prove.facts.search import fallible
from verify.prove.facts.signs import show_all
from verify.prove.facts.throughout import for_each_proof
from verify.prove.terms.derived import conjoin, distinct, parts_of, restate, supposing
from verify.prove.terms.indexing import index_names, opened
from verify.prove.terms.parts import unique, variables_of
from verify.theories.densities.declared import KEY, densities_at
from verify.theories.densities.marginals import normalised, simplest
from verify.theories.densities.nests import Space, agreeing, domains_of, inside, points_of, ranges_of, total_over
from verify.theories.integrals import converging as of_integrals
from verify.theories.integrals.converging import below, combined
from verify.theories.integrals.working import Work, has_integrals

MOST_INSTANCES = 12  # of one fact
MOST_DOMAINS = 4  # whose orders are all tried


class Joint(NamedTuple):
    """A body that passes Tonelli's test in this order. With none, each integral converges in the order at hand."""

    body: Term
    order: tuple[Domain, ...]
    proof: Theorem


def moving_parts(body: Term, points: frozenset[Term]) -> dict[Term, Term]:
    """Each monomial in the points, with its factor."""
    found: dict[Term, Term] = {}
    for monomial, weight in summands(body):
        fixed, moving = [
            monomial_of({a: e for a, e in factors(monomial) if a.free.isdisjoint(points) is still})
            for still in (True, False)
        ]
        found[moving] = add(found.get(moving, ZERO), scale(fixed, weight))
    return found


def _combination(body: Term, rows: Sequence[Term], points: frozenset[Term]) -> tuple[dict[Term, Term], Term]:
    """A factor for each row that is used, and the rest of the body. Rows that come first are used first."""
    basis: list[tuple[Term, Term, dict[Term, Term]]] = []

    def reduced(number: Term) -> tuple[dict[Term, Term], Term]:
        used: dict[Term, Term] = {}
        for lead, row, made_of in basis:
            if factor := moving_parts(number, points).get(lead):
                number = subtract(number, multiply(factor, row))
                used |= {each: add(used.get(each, ZERO), multiply(factor, share)) for each, share in made_of.items()}
        return used, number

    for row in rows:
        used, rest = reduced(row)
        for lead, factor in moving_parts(rest, points).items():
            if multiply(factor, inverse := reciprocal(factor)) is ONE:
                made_of = {each: scale(multiply(share, inverse), -1) for each, share in used.items()} | {row: inverse}
                basis.append((lead, multiply(rest, inverse), made_of))
                break
    used, rest = reduced(body)
    return {row: factor for row, factor in used.items() if factor is not ZERO}, rest


def _stated(work: Work, near: frozenset[Term], ops: tuple[str, ...] = CONVERGENCES) -> list[Theorem]:
    """The facts of this kind. General ones are stated at these variables, or summed over their indices."""

    def compute() -> list[Theorem]:
        found = [each for each in work.context.plain_facts() if each.conclusion.op in ops]
        for fact in [each for each in work.context.universals if each.body.op in ops]:
            may_sum = fact.body.op in CONVERGENCES
            choices = [
                [each for each in variables_of(*near) if each.sort == name.sort]
                + [None] * (may_sum and name.sort == "int")
                for name in fact.variables
            ]
            for values in islice(product(*choices), MOST_INSTANCES):
                found += filter(None, [_instance(work, fact, dict(zip(fact.variables, values, strict=True)), near)])
        return list({each.conclusion: each for each in found}.values())

    return work.once(("stated", near, ops), compute) or []


def _almost_inside(work: Work, domain: Domain, near: frozenset[Term]) -> tuple[Work, list[Theorem], Term]:
    """At a point outside every null set that the facts know of. With those facts, and what they say there."""
    shape = domain.almost_everywhere(TRUE).args[1]
    known = [
        each
        for each in _stated(work, near - {domain.point}, ("almost_everywhere",))
        if each.conclusion.args[1] is shape and domain.point not in each.conclusion.free
    ]
    there = both(*[substitute(each.conclusion.args[0], {each.conclusion.bound[0]: domain.point}) for each in known])
    return work.inside(domain).assuming(there), known, there


def passes(work: Work, test: Term) -> Theorem | None:
    """For Tonelli's test and its parts. An inner integral comes first, and is the quickest to fail."""
    if test.op in CONVERGENCES:
        return converges(work, *work.opened(test))
    if test.op == "and":
        proofs = list(takewhile(bool, (passes(work, part) for part in test.args)))
        return conjoin(filter(None, proofs)) if len(proofs) == len(test.args) else None
    [point] = fresh([test.bound[0].sort], work.context.variables | test.free)
    domain = Domain(point, (*FAR_LEFT, *FAR_RIGHT) if test.args[1] is ZERO else test.args[1:])
    inner, known, there = _almost_inside(work, domain, test.free)
    if (proof := passes(inner, substitute(test.args[0], {test.bound[0]: point}))) is None:
        return None
    law = integration.almost_follows(test, [each.conclusion for each in known])
    return restate(test, law, *known, work.search.generalise(point, supposing(there, proof)))


@fallible
def _instance(work: Work, fact: Universal, chosen: dict[Term, Term | None], near: frozenset[Term]) -> Theorem | None:
    summed = [name for name, value in chosen.items() if value is None]
    values = {name: value for name, value in chosen.items() if value}
    values |= dict(zip(summed, index_names(len(summed), work.context.variables | near), strict=True))
    guards, ranges = fact.guards_at(values), list[Range]()
    for index in map(values.__getitem__, summed):
        if (found := guarded_range(index, implies(both(*[g for g in guards if index in g.free]), fact.body))) is None:
            return None
        ranges.append(found[0])
    if (met := show_all(work.context.under(ranges), guards)) is None:
        return None
    proof = fact.body_at(values, met)
    return _summed(work, ranges, proof) if ranges else proof


def _summed(work: Work, ranges: Sequence[Range], proof: Theorem) -> Theorem:
    domain, body = work.opened(proof.conclusion)
    each = restate(for_each(ranges, proof.conclusion), for_each_proof(work.context, ranges, proof))
    return restate(domain.converges(total(ranges, body)), integration.sum_converges(proof.conclusion, ranges), each)


def _at(fact: Theorem, domain: Domain) -> Term | None:
    """The body that converges, at this domain's point."""
    said = fact.conclusion
    is_alike = said.args[1:] == domain.where and domain.point not in said.free
    return substitute(said.args[0], {said.bound[0]: domain.point}) if is_alike else None


def _known(work: Work, domain: Domain, near: frozenset[Term]) -> dict[Term, Theorem]:
    """Bodies in normal form that converge over the domain."""

    def compute() -> dict[Term, Theorem]:
        found = {body: fact for fact in _stated(work, near) if (body := _at(fact, domain))}
        inner = work.inside(domain)
        is_nested = domain.inside() is TRUE and any(map(has_integrals, found))
        for fact in _stated(_almost_inside(work, domain, near)[0], near | {domain.point}) if is_nested else ():
            second, body = inner.opened(fact.conclusion, near)
            is_joint = domain.point in fact.conclusion.free and second.integral(absolute(body)) in found
            if is_joint and (both_ways := _tested(work, (domain, second), body)):
                whole = second.integral(body)
                found[whole] = restate(domain.converges(whole), *_together([domain, second], [both_ways]))
        rows = {}
        for body, fact in found.items():
            if len(shares := list(moving_parts(body, frozenset([domain.point])).values())) == 1:
                inverse = reciprocal(shares[0])  # such as a normalising constant, which then cancels
                body, fact = multiply(body, inverse), combined(domain, [(body, inverse, fact)])
            if step := simplest(inner, body):
                body, fact = step[0], restate(domain.converges(step[0]), fact, work.agreeing(domain, body, *step)[1])
            rows[body] = fact
        return rows

    return work.once(("known", domain, near), compute) or {}


def converges(work: Work, domain: Domain, body: Term) -> Theorem | None:
    said = domain.converges(body)
    found = work.context.facts.get(said) or work.once(("converges", said), lambda: _converges(work, domain, body))
    return found and restate(said, found)


def _converges(work: Work, domain: Domain, body: Term) -> Theorem | None:
    said, densities = domain.converges(body), densities_at(work)
    if densities.is_value(body) and (place := densities.place_of(body.args[0], domain.point)):
        stated = densities.stating(said.op, body.args[0], place)
        if premise := next((each for each in stated if each.conclusion is said), None):
            return premise
    near = said.free
    if stated_so := next((each for each in _stated(work, near) if each.conclusion is said), None):
        return stated_so
    if step := simplest(work.inside(domain), body):
        proof = converges(work, domain, step[0])
        return proof and restate(said, proof, work.agreeing(domain, body, *step)[1])
    known, points = _known(work, domain, near), frozenset([domain.point])
    parts = moving_parts(body, points)
    plain = {each: proof for each in parts if each is not body and (proof := _by_itself(work, domain, each))}
    used, rest = _combination(body, [*plain, *known], points)
    found = [(row, factor, plain.get(row) or known[row]) for row, factor in used.items()]
    for monomial, factor in moving_parts(rest, points).items():
        if (proof := _by_itself(work, domain, monomial) or _by_a_larger(work, domain, monomial, known)) is None:
            return None
        found.append((monomial, factor, proof))
    return combined(domain, found)


def _by_itself(work: Work, domain: Domain, monomial: Term) -> Theorem | None:
    """A marginal, or a sum of terms that converge."""
    if densities_at(work).is_value(monomial):
        return converges(work, domain, monomial)
    powers = dict(factors(monomial))
    for atom in [each for each in powers if each.op == "sum" and domain.point not in free_in(each.limits)][:1]:
        ranges, [inner] = opened(atom, work.context.variables | monomial.free)
        member = multiply(inner, monomial_of(powers | {atom: powers[atom] - 1}))
        proof = converges(inside(work, ranges), domain, member)
        return proof and _summed(work, ranges, proof)
    return None


def _by_a_larger(work: Work, domain: Domain, monomial: Term, known: dict[Term, Theorem]) -> Theorem | None:
    """It is the size of a known body, or that with a joint mass for a marginal. Else it is left to `integrals`."""
    points, size = frozenset([domain.point]), absolute(monomial)
    for row, proof in known.items():
        for moving, factor in moving_parts(absolute(row), points).items():
            if moving is size and multiply(factor, inverse := reciprocal(factor)) is ONE:
                return below(
                    work, domain, monomial, (domain, multiply(row, inverse), combined(domain, [(row, inverse, proof)]))
                )
    densities, inner = densities_at(work), work.inside(domain)
    for value in [each for each, exponent in factors(monomial) if exponent == 1 and densities.is_value(each)]:
        rest = multiply(monomial, reciprocal(value))
        for larger, is_below in below_marginals(inner, value.args[0]):
            if finite := converges(work, domain, bound := multiply(rest, larger)):
                gap, weight = subtract(larger, value), absolute(rest)
                if sign := inner.plainly(at_least(weight)):
                    there = restate(at_least(multiply(gap, weight)), product_sign(gap, weight), is_below, sign)
                    law = integration.integral_dominated(domain.converges(monomial), domain.converges(bound))
                    return restate(domain.converges(monomial), law, finite, work.everywhere(domain, there))
    is_worth_it = work.level > 1 or not densities.occur_in(monomial)
    return of_integrals.converges(work, domain, monomial) if is_worth_it else None


def below_marginals(work: Work, atom: Term) -> Iterator[tuple[Term, Theorem]]:
    """For each finite variable: the marginal without it, and that the `exp` of the atom is at most that."""
    densities = densities_at(work)
    for place in densities.present(atom):
        space, body = densities.whole_in(work, atom, place) or (None, ZERO)
        if isinstance(space, Range) and (rule := densities.sum_rule(space, body)):
            met = work.plainly(within([space._replace(variable=atom.args[place])]))
            each = parts_of([rules.sum_sign([space], body, rules.exp_sign(body.args[0]))])[-1]
            if met:
                below_sum = restate(at_least(total([space], body), exp(atom)), instantiate(each, atom.args[place]), met)
                yield rule[0], work.search.obvious(at_least(rule[0], exp(atom)), below_sum, rule[1])


@of_integrals.ways(15)
def _against_a_density(work: Work, domain: Domain, body: Term) -> Theorem | None:
    is_ours = work.search.kept.get(KEY) and densities_at(work).occur_in(body)
    return converges(work, domain, body) if is_ours else None


def _tested(work: Work, order: Sequence[Domain], body: Term, jointly: bool = True) -> Joint | None:
    test = order[-1].converges(body)
    for place in reversed(range(len(order) - 1)):
        inner = total_over(order[place + 1 :], absolute(body) if jointly else body)
        test = both(order[place].almost_everywhere(test), order[place].converges(inner))
    proof = passes(work, test)
    return Joint(body, tuple(order) if jointly else (), proof) if proof else None


def _together(domains: Sequence[Domain], parts: Sequence[Joint], weights: Sequence[Term] = ()) -> list[Theorem]:
    """The rule for these bodies, and the proofs of its conditions."""
    bodies = [
        (each.body, weight, [domains.index(domain) for domain in each.order])
        for each, weight in zip(parts, weights or [ONE] * len(parts), strict=True)
    ]
    law = integration.in_any_order([(each.point, each.converges(ZERO)) for each in domains], bodies)
    return [law, *[each.proof for each in parts]]


def _in_some_order(work: Work, domains: Sequence[Domain], body: Term) -> Joint | None:
    """The orders in which the sum rule would take the variables out are the likeliest."""
    densities = densities_at(work)
    gone, _ = densities.marginal(domains, normalised(inside(work, domains), body)) if body.op != "add" else ([], ZERO)
    order = [*[each for each in domains if each not in gone], *domains_of(gone)]
    return work.once(("in some order", *domains, body), lambda: _tested(work, order, body)) if gone else None


def _stated_inside(work: Work, domains: Sequence[Domain], near: frozenset[Term]) -> Iterator[Theorem]:
    """Inside all but one of the domains, in each order. These only suggest bodies."""
    for order in permutations(domains, len(domains) - 1):
        yield from _stated(reduce(lambda outer, each: _almost_inside(outer, each, near)[0], order, work), near)


def _joint_rows(work: Work, domains: Sequence[Domain], weight: Term, near: frozenset[Term]) -> list[Joint]:
    """Known bodies over all the variables. One that lacks some is multiplied by their conditional under the weight."""

    def compute() -> Iterator[Joint]:
        densities, points = densities_at(work), points_of(domains)
        for fact, last in product(distinct(_stated_inside(work, domains, near | points)), domains):
            if (body := _at(fact, last)) is None or has_integrals(body):
                continue
            before = [each for each in domains if each.point in fact.conclusion.free]
            others = [each for each in domains if each is not last and each not in before]
            gone, marginal = densities.marginal(others, weight)
            lifted = multiply(body, weight, reciprocal(marginal))
            if len(gone) == len(others) and not (
                others and densities.moves(multiply(body, reciprocal(marginal)), domains)
            ):
                orders = ([*each, last, *domains_of(gone)] for each in permutations(before))
                joint = next(filter(None, (_tested(work, order, lifted) for order in orders)), None)
                if joint is None and last is domains[-1] and not others:  # a mean of an inner mean
                    joint = _tested(work, domains, multiply(body, densities.marginal([last], weight)[1]), jointly=False)
                yield from filter(None, [joint])

    return work.once(("joint rows", *domains, weight, near), lambda: list(compute())) or []


def _is_whole(domains: Sequence[Domain]) -> bool:
    return 1 < len(domains) <= MOST_DOMAINS and all(each.inside() is TRUE and each.runs(1) is TRUE for each in domains)


def reordered(work: Work, spaces: Sequence[Space], body: Term) -> Iterator[Theorem]:
    """Equations between totals in this order and in another: of the body, and of known bodies with its weight."""
    ranges, domains = ranges_of(spaces), domains_of(spaces)
    if not _is_whole(domains):
        return
    inner = inside(work, ranges)
    rows = _joint_rows(inner, domains, densities_at(work).weight_of(body), body.free - points_of(domains))
    for each in [*rows, *filter(None, [_in_some_order(inner, domains, body)])]:
        sides = [total_over(order, each.body) for order in (domains, each.order)]
        if each.order and sides[0] is not sides[1]:
            yield agreeing(work, ranges, sides[0], sides[1], restate(equal(*sides), *_together(domains, [each])))


@fallible
def signed(work: Work, spaces: Sequence[Space], weight: Term, body: Term, there: Theorem) -> Theorem | None:
    """That the total is not negative, if the body is not. The weight says how to add variables to known bodies."""
    ranges, domains = ranges_of(spaces), domains_of(spaces)
    orders: list[tuple[Space, ...]] = unique([(*domains, *ranges), (*ranges, *domains)])
    return next(filter(None, (_signed(work, order, weight, body, there) for order in orders)), None)


def _signed(work: Work, spaces: Sequence[Space], weight: Term, body: Term, there: Theorem) -> Theorem | None:
    if not spaces:
        return there
    first, *later = spaces
    inner_total, said = total_over(later, body), at_least(total_over(spaces, body))
    if inner := _signed(inside(work, [first]), later, weight, body, there):
        if isinstance(first, Range):
            return restate(said, rules.sum_sign([first], inner_total, work.search.release(inner, [first.variable])))
        if finite := converges(work, first, inner_total):
            law = integration.integral_sign(first.converges(inner_total), False)
            return restate(said, law, finite, work.everywhere(first, inner))
    domains, ranges = domains_of(spaces), ranges_of(spaces)
    if isinstance(first, Range) or ranges or not _is_whole(domains):
        return None
    points = points_of(domains)
    plain = [each for part in moving_parts(body, points) if (each := _plain(work, domains, part))]
    rows = {each.body: each for each in (*plain, *_joint_rows(work, domains, weight, said.free))}
    used, rest = _combination(body, list(rows), points)
    if rest is not ZERO:
        return None
    for domain in reversed(domains):
        there = work.everywhere(domain, there)
    return restate(said, there, *_together(domains, [rows[each] for each in used], list(used.values())))


def _plain(work: Work, domains: Sequence[Domain], monomial: Term) -> Joint | None:
    return _in_some_order(work, domains, monomial) if densities_at(work).weight_of(monomial) is monomial else None
