"""Works out an integral."""

from __future__ import annotations

from collections.abc import Iterator

from verify.documents.records import record
from verify.kernel import rules
from verify.kernel.arithmetic import ZERO, add, multiply
from verify.kernel.formulas import TRUE, choose, equal, negate
from verify.kernel.integrals import CONVERGENCES, INTEGRALS, Domain
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, chain
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.search import fallible
from verify.prove.rewriting.simplify import simplified, simplify
from verify.prove.rewriting.steps import followed_by, in_parts, replaced
from verify.prove.terms.derived import TRUTH, Step, restate, supposing
from verify.theories.integrals import converging
from verify.theories.integrals.working import Work, coefficients, has_integrals
from verify.theories.limits.terms import by_moving_part


@record(eq=False)
class Found:
    value: Term
    converges: Theorem
    theorem: Theorem  # that the integral equals the value


# As `extensions.ByTurn`: (work, domain, body) -> Found | None. The body is as simple as it can be inside the domain.
methods = extensions.ByTurn()


def found(work: Work, domain: Domain, body: Term, value: Term, *reasons: Theorem) -> Found:
    """From reasons that give both parts by logic and linear arithmetic."""
    converges = restate(domain.converges(body), *reasons)
    return Found(value, converges, work.follows(equal(domain.integral(body), value), [*reasons, converges]))


def evaluated(work: Work, domain: Domain, body: Term) -> Found | None:
    """Its value, and that it converges."""
    return work.once(("value", domain, body), lambda: _evaluated(work, domain, body))


def _evaluated(work: Work, domain: Domain, body: Term) -> Found | None:
    if body is ZERO:
        return Found(ZERO, converging.combined(domain, []), TRUTH)
    if step := _simpler(work, domain, body):
        return by_equal_body(work, domain, body, step, evaluated(work, domain, step[0]))
    own = next(filter(None, (fallible(method)(work, domain, body) for method in methods)), None)
    if own is None or (step := _simpler_number(work, own.value)) is None:
        return own
    return Found(step[0], own.converges, chain(domain.integral(body), own.value, step[0], own.theorem, step[1]))


def as_far_as_can_be(work: Work, domain: Domain, body: Term) -> Found | None:
    """Its value may still hold integrals."""
    if own := evaluated(work, domain, body):
        return own
    if not domain.is_bounded and coefficients(simplified(work.inside(domain).context, body), domain.point):
        return None
    value, same = _simpler_number(work, domain.integral(body)) or (domain.integral(body), TRUTH)
    finite = converging.converges(work, domain, body)
    return Found(value, finite, same) if finite else None


def by_equal_body(work: Work, domain: Domain, body: Term, step: Step, other: Found | None) -> Found | None:
    links = work.agreeing(domain, body, *step) if other else []
    return other and found(work, domain, body, other.value, other.converges, other.theorem, *links)


def _simpler(work: Work, domain: Domain, body: Term) -> Step | None:
    return _simpler_number(work.inside(domain), body)


def _simpler_number(work: Work, number: Term) -> Step | None:
    step = followed_by(work.context, number, worked_out(work, number), simplify) or simplify(work.context, number)
    return step if step and step[0] is not number else None


def worked_out(work: Work, term: Term) -> Step | None:
    """With each integral in it replaced by its value, or else by that of a simpler body."""

    def change(context: Context, part: Term) -> Step | None:
        if not has_integrals(part) or part.op in CONVERGENCES:
            return None
        own = work.within(context)
        compute = (
            (lambda: _of_an_atom(own, part)) if part.op in INTEGRALS else (lambda: in_parts(context, part, change))
        )
        return own.once(("worked out", part), compute)

    return change(work.context, term)


def _of_an_atom(work: Work, atom: Term) -> Step | None:
    domain, body = work.opened(atom)
    if step := replaced(atom, {end: _simpler_number(work, end) for end in domain.where if domain.is_a_line}):
        return followed_by(work.context, atom, step, lambda _, rest: worked_out(work, rest))
    if own := evaluated(work, domain, body):
        return own.value, own.theorem
    step = _simpler(work, domain, body)
    if step is None:
        return None
    simpler = domain.integral(step[0]), work.agreeing(domain, body, *step)[0]
    return followed_by(work.context, atom, simpler, lambda _, rest: worked_out(work, rest))


def by_cases(work: Work, domain: Domain, body: Term, condition: Term) -> Found | None:
    cases = []
    for case in (condition, negate(condition)):
        if (own := evaluated(work.assuming(case), domain, body)) is None:
            return None
        cases.append((own.value, supposing(case, own.converges), supposing(case, own.theorem)))
    value = choose(condition, cases[0][0], cases[1][0])
    converges = restate(domain.converges(body), cases[0][1], cases[1][1])
    return Found(value, converges, work.follows(equal(domain.integral(body), value), [each[2] for each in cases]))


def as_a_combination(work: Work, domain: Domain, parts: list[tuple[Term, Term, Found]]) -> Found:
    """From bodies, each with a factor."""
    body = add(*[multiply(each, factor) for each, factor, _ in parts])
    value = add(*[multiply(own.value, factor) for _, factor, own in parts])
    converges = converging.combined(domain, [(each, factor, own.converges) for each, factor, own in parts])
    equations = [
        rules.times_zero(own.theorem, factor) for _, factor, own in parts if own.theorem.conclusion is not TRUE
    ]
    return Found(value, converges, work.follows(equal(domain.integral(body), value), equations))


@methods(15)
def _monomial_by_monomial(work: Work, domain: Domain, body: Term) -> Found | None:
    parts = []
    for monomial, factor in by_moving_part(body, domain.point).items():
        if monomial is body or (own := evaluated(work, domain, monomial)) is None:
            return None
        parts.append((monomial, factor, own))
    return as_a_combination(work, domain, parts)


def simpler_convergences(work: Work) -> Iterator[Theorem]:
    """The facts that integrals converge, with their bodies as simple as they can be inside."""
    for fact in work.context.plain_facts():
        if fact.conclusion.op in CONVERGENCES:
            domain, body = work.opened(fact.conclusion)
            if step := _simpler(work, domain, body):
                yield restate(domain.converges(step[0]), fact, work.agreeing(domain, body, *step)[1])


@converging.ways(50)
def _once_simpler(work: Work, domain: Domain, body: Term) -> Theorem | None:
    step = _simpler(work, domain, body)
    proof = converging.converges(work, domain, step[0]) if step else None
    return proof and step and restate(domain.converges(body), proof, work.agreeing(domain, body, *step)[1])


@converging.ways(60)
def _by_its_value(work: Work, domain: Domain, body: Term) -> Theorem | None:
    own = evaluated(work, domain, body)
    return own.converges if own else None
