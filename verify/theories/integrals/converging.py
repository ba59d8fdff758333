"""Shows that an integral converges."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

from verify.kernel import calculus, integration
from verify.kernel.arithmetic import ONE, ZERO, absolute, add, factors, monomial_of, multiply, reciprocal, subtract
from verify.kernel.binders import for_each, function, substitute
from verify.kernel.formulas import FALSE, TRUE, at_least, both, equal
from verify.kernel.integrals import CONVERGENCES, FAR_LEFT, FAR_RIGHT, Domain, at
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.matching import index_instances
from verify.prove.facts.signs import show_all
from verify.prove.facts.throughout import for_each_proof
from verify.prove.rewriting.simplify import simplified
from verify.prove.terms.derived import restate
from verify.prove.terms.indexing import opened as opened_sum
from verify.prove.terms.parts import is_call, subterms, unique
from verify.theories.integrals.working import Work, coefficients, has_integrals
from verify.theories.limits.terms import by_moving_part

Known = tuple[Domain, Term, Theorem]  # that the body converges over the domain

# Further ways, as `extensions.ByTurn`: (work, domain, body) -> Theorem | None
ways = extensions.ByTurn()
DIVERGES = "diverges"  # in the memo, with a statement of convergence that is not worth another try


def converges(work: Work, domain: Domain, body: Term) -> Theorem | None:
    statement = domain.converges(body)
    if domain.is_a_line and not domain.is_bounded and len(coefficients(body, domain.point) or ()) > 1:
        return work.context.facts.get(statement)  # a polynomial
    tries = (way(work, domain, body) for way in ways if not work.context.memo.get((DIVERGES, statement)))
    found = work.context.facts.get(statement) or work.once((statement,), lambda: next(filter(None, tries), None))
    return found and restate(statement, found)


def known_to_converge(work: Work, domain: Domain, body: Term = ZERO) -> list[Known]:
    """Over domains of the same kind, at this domain's point. The body suggests values for indices."""
    facts = [each for each in work.context.plain_facts() if each.conclusion.op in CONVERGENCES]
    general = [each for each in work.context.universals if each.body.op in CONVERGENCES]
    for each, values in index_instances(general, [equal(body)]) if general else ():
        if (guards := show_all(work.context, each.guards_at(values))) is not None:
            facts.append(each.body_at(values, guards))
    found = []
    for fact in facts:
        said = fact.conclusion
        if said.bound[0].sort == domain.point.sort and domain.point not in said.free:
            own = Domain(domain.point, said.args[1:])
            found.append((own, substitute(said.args[0], {said.bound[0]: domain.point}), fact))
    return found


def combined(domain: Domain, parts: Sequence[tuple[Term, Term, Theorem]]) -> Theorem:
    """From bodies, each with a factor and the proof that it converges."""
    pairs = [(function([domain.point], body), factor) for body, factor, _ in parts]
    law = integration.combination_converges(domain.converges(ZERO), pairs)
    whole = add(*[multiply(body, factor) for body, factor, _ in parts])
    return restate(domain.converges(whole), law, *[proof for _, _, proof in parts])


def below(work: Work, domain: Domain, body: Term, larger: Known) -> Theorem | None:
    wide, bound, known = larger
    law = integration.integral_dominated(domain.converges(body), known.conclusion)
    is_below = work.throughout(domain, both(wide.inside(), at_least(absolute(bound), absolute(body))))
    return is_below and restate(domain.converges(body), law, known, is_below)


def has_unknowns(body: Term, point: Term) -> bool:
    return any(part.op in ("apply", "slope") and point in part.free and _is_unknown(part) for part in subterms(body))


def _is_unknown(atom: Term) -> bool:
    return atom.op == "slope" or is_call(atom)


@ways(10)
def _trivially(work: Work, domain: Domain, body: Term) -> Theorem | None:
    if body is ZERO:
        return combined(domain, [])
    return below(work, domain, body, (domain, ZERO, combined(domain, []))) if domain.inside() is FALSE else None


@ways(20)
def _as_a_known_one(work: Work, domain: Domain, body: Term) -> Theorem | None:
    """Or as its size, or over a part of its domain."""
    for wide, bound, known in known_to_converge(work, domain, body):
        is_alike = absolute(bound) is absolute(body) and (wide.is_a_line or wide == domain)
        if wide.is_a_line and wide != domain and not is_alike:
            is_alike = absolute(simplified(work.inside(domain).context, bound)) is absolute(body)
        if is_alike and (proof := below(work, domain, body, (wide, bound, known))):
            return proof
    return None


@ways(30)
def as_continuous(work: Work, domain: Domain, body: Term) -> Theorem | None:
    if not domain.is_bounded:
        return None
    enough = calculus.regular_at("continuous", body, [domain.point])
    if enough is FALSE or not (proof := work.throughout(domain, enough, strictly=False)):
        return None
    return restate(domain.converges(body), integration.continuous_converges(domain.converges(body)), proof)


@ways(40)
def _as_a_combination(work: Work, domain: Domain, body: Term) -> Theorem | None:
    """Takes out multiples of known bodies by elimination. Each monomial that is left must converge by itself."""
    point, rows = domain.point, list[tuple[Term, Term, Theorem]]()

    def reduced(number: Term) -> tuple[Term, list[tuple[Term, Term, Theorem]]]:
        used = []
        for lead, row, proof in rows:
            if factor := by_moving_part(number, point).get(lead):
                number = subtract(number, multiply(factor, row))
                used.append((row, factor, proof))
        return number, used

    for own, bound, proof in known_to_converge(work, domain, body):
        rest, used = reduced(bound) if own == domain else (ZERO, [])
        for lead, factor in by_moving_part(rest, point).items():
            if multiply(factor, inverse := reciprocal(factor)) is ONE:
                parts = [(row, multiply(subtract(ZERO, weight), inverse), each) for row, weight, each in used]
                rows.append((lead, multiply(rest, inverse), combined(domain, [(bound, inverse, proof), *parts])))
                break
    for rest, used in (reduced(body), (body, [])):
        for monomial, factor in by_moving_part(rest, point).items():
            if monomial is body or (own_proof := converges(work, domain, monomial)) is None:
                break
            used.append((monomial, factor, own_proof))
        else:
            return combined(domain, used)
    return None


@ways(45)
def _term_by_term(work: Work, domain: Domain, body: Term) -> Theorem | None:
    powers = dict(factors(body)) if body.op != "add" else {}
    for atom in [each for each in powers if each.op == "sum" and domain.point in each.free][:1]:
        ranges, [inner] = opened_sum(atom, work.context.variables | body.free)
        member = multiply(inner, monomial_of(powers | {atom: powers[atom] - 1}))
        if proof := converges(work.within(work.context.under(ranges)), domain, member):
            each = restate(for_each(ranges, proof.conclusion), for_each_proof(work.context, ranges, proof))
            return restate(domain.converges(body), integration.sum_converges(domain.converges(member), ranges), each)
    return None


@ways(70)
def _joined(work: Work, domain: Domain, body: Term) -> Theorem | None:
    """At an end of a known domain."""
    known = [own for own, bound, _ in known_to_converge(work, domain) if bound is body and own.is_a_line]
    for middle in unique(end for own in known for end in own.ends if end not in domain.ends):
        halves = [domain.between(middle, end) for end in domain.ends]
        if all(proofs := [_as_a_known_one(work, half, body) for half in halves]):
            law = integration.integral_from(domain.converges(body), *middle)
            return restate(domain.converges(body), law, *filter(None, proofs))
    return None


@ways(80)
def _without_a_bounded_factor(work: Work, domain: Domain, body: Term) -> Theorem | None:
    powers = dict(factors(body)) if body.op != "add" else {}
    for atom in [each for each in powers if domain.point in each.free and each is not domain.point]:
        if (bound := _bound_on(work, domain, atom)) is not None:
            rest = monomial_of(powers | {atom: powers[atom] - 1})
            if proof := converges(work, domain, rest):
                larger = domain, multiply(bound, rest), combined(domain, [(rest, bound, proof)])
                if found := below(work, domain, body, larger):
                    return found
    return None


def _bound_on(work: Work, domain: Domain, atom: Term) -> Term | None:
    """A number that its size is likely never to pass."""
    if atom.op in ("indicator", "sin", "cos", "tanh", "sigmoid"):
        return ONE
    if atom.op == "arctan":
        return add(ONE, ONE)
    if atom.op == "reciprocal" and (least := by_moving_part(atom.args[0], domain.point).get(ONE)):
        is_least = work.inside(domain).plainly(at_least(multiply(subtract(atom.args[0], least), least)))
        return reciprocal(least) if is_least else None
    bounds = []
    for fact in work.context.universals if is_call(atom) else ():
        if len(fact.variables) == 1 and fact.body.op in ("ge", "gt") and fact.variables[0].sort == domain.point.sort:
            parts = by_moving_part(substitute(fact.body.args[0], {fact.variables[0]: domain.point}), domain.point)
            if parts.keys() - {ONE} in ({atom}, {absolute(atom)}):
                bounds.append(absolute(parts.get(ONE, ZERO)))
    return add(*bounds) if any(each is not ZERO for each in bounds) else None


@ways(62)
def _over_more(work: Work, domain: Domain, body: Term) -> Theorem | None:
    """Integrals over the whole line or a half of it are the likeliest to have values."""
    is_cut = any(each.op in ("abs", "indicator") for each in subterms(body))  # which would lead back here
    if not domain.is_a_line or domain.inside() is TRUE or (is_cut and not has_unknowns(body, domain.point)):
        return None
    wider = [domain.between(FAR_LEFT, FAR_RIGHT), domain.between(at(ZERO), FAR_RIGHT)]
    if has_unknowns(body, domain.point):
        wider = unique(own for own, _, _ in known_to_converge(work, domain, body))
    for wide in wider:
        is_wider = wide != domain and (wide.inside() is TRUE or work.inside(domain).plainly(wide.inside()))
        if is_wider and (proof := converges(work, wide, body)):
            return below(work, domain, body, (wide, body, proof))
    return None


@ways(90)
def _below_known_ones(work: Work, domain: Domain, body: Term) -> Theorem | None:
    """One, or the sizes of two together, as a product is below the two squares."""
    known = {bound: proof for own, bound, proof in known_to_converge(work, domain, body) if own == domain}
    known = {bound: proof for bound, proof in known.items() if has_integrals(bound) is has_integrals(body)}
    if not known or not has_unknowns(body, domain.point):
        return None
    if domain.is_a_line and (length := as_continuous(work, domain, ONE)):
        known[ONE] = length
    for chosen in [*combinations(known, 1), *combinations(known, 2)][: 6 * work.level]:
        sizes = [
            (absolute(each), ONE, below(work, domain, absolute(each), (domain, each, known[each]))) for each in chosen
        ]
        if all(proof for _, _, proof in sizes):
            larger = combined(domain, sizes)  # type: ignore[arg-type]
            if proof := below(work, domain, body, (domain, add(*map(absolute, chosen)), larger)):
                return proof
    return None
