"""How fast a term grows towards infinity: it is `lead*exp(rate)`, up to a smaller order.

Products add their rates. In a sum the greatest rate wins, which is a question about the limit of a simpler term.
Where the leading parts cancel, l'Hôpital's rule finds the next.
"""

from __future__ import annotations

from itertools import islice
from typing import NamedTuple

from verify.kernel import calculus, limits, rules
from verify.kernel.arithmetic import ONE, ZERO, add, constant, exp, log, multiply, reciprocal, scale, subtract
from verify.kernel.binders import for_each, over, substitute, total
from verify.kernel.formulas import FALSE, TRUE, at_least, both, equal, greater, implies, indicator, negate, within
from verify.kernel.limits import finite, tends
from verify.kernel.terms import Range, Term
from verify.kernel.theorem import Theorem, assume, instantiate
from verify.prove.facts.search import fallible
from verify.prove.facts.signs import sign_of
from verify.prove.facts.throughout import throughout
from verify.prove.rewriting.steps import replaced
from verify.prove.terms.derived import TRUTH, by_contradiction, restate
from verify.prove.terms.indexing import opened
from verify.prove.terms.parts import atoms, is_closed, is_entry, is_opaque, subterms, variables_of
from verify.theories.limits import standard
from verify.theories.limits.finder import Finder
from verify.theories.limits.nearby import SIDE_WORK, Limit
from verify.theories.limits.sizes import bounded_by, vanishing
from verify.theories.limits.steps import step_of
from verify.theories.limits.terms import by_moving_part, exponent_of, other_factors, shifted
from verify.theories.sums.summing import as_one_sum, summed_zero, term_bound

MOST_DERIVATIVES = 5  # one after another: enough for the error of a Taylor polynomial of degree 4


class Growth(NamedTuple):
    rate: Term
    lead: Limit  # of the term times exp(-rate). If it is 0, the term is only known to be of a smaller order


def growth(at: Finder, term: Term) -> Growth | None:
    return at.remembered(_growth, term)


def by_growth(at: Finder, term: Term) -> Limit | None:
    if found := _log_against_itself(at, term):
        return found
    own = growth(at, term)
    if own is None or own.rate is ZERO:
        return own and own.lead
    if (rate := at.limit(own.rate)) is None:
        return None
    if rate.way > 0:
        sign = at.fixed_sign(own.lead.value)
        return standard.times_exp_of_rising(at, own.lead, sign, rate) if sign else None
    factor = standard.exp_of_falling(at, rate) if rate.way else at.combined(exp, rate)
    return factor and at.combined(multiply, own.lead, factor)


def _log_against_itself(at: Finder, term: Term) -> Limit | None:
    """log(…log(u)) - u, or its negative, where u rises. To compare their rates would pose the same question again."""
    if term.op != "add" or sorted(term.numbers) != [-1, 1]:
        return None
    for (small, large), way in ((term.args, term.numbers[0]), (term.args[::-1], term.numbers[1])):
        inner = small
        while inner.op == "log" and inner is not large:
            inner = inner.args[0]
        if inner is large and (rising := at.limit(small.args[0])) and rising.way > 0:
            if rising.body is large:
                found = standard.log_less_itself(at, rising)
            elif above := at.limit(subtract(rising.body, large)):
                reasons = standard.log_below_half(rising.body), at.within(rising, ONE)
                found = at.like(subtract(small, large), above, by=reasons)
            else:
                return None
            return found if way > 0 else at.negated(found)
    return None


def _growth(at: Finder, term: Term) -> Growth | None:
    if at.x not in term.free:
        return _flat(at.limit(term))
    if step := at.settled(term):
        own = growth(at, step[0])
        return own and Growth(own.rate, at.equal_times(term, step[1], exp(scale(own.rate, -1)), own.lead))
    parts = by_moving_part(term, at.x)
    return _of_monomial(at, term) if parts == {term: ONE} else _of_sum(at, term, parts)


def _flat(limit: Limit | None) -> Growth | None:
    return Growth(ZERO, limit) if limit and not limit.way else None


def _of_sum(at: Finder, term: Term, parts: dict[Term, Term]) -> Growth | None:
    found = [own for monomial in parts if (own := growth(at, monomial))]
    if len(found) < len(parts):
        return _flat(at.by_facts(term))
    rate = found[0].rate
    for each in found[1:]:
        if (gap := at.limit(subtract(each.rate, rate))) is None:
            return None
        rate = each.rate if gap.way > 0 else rate
    shares = [at.limit(exp(subtract(each.rate, rate))) for each in found]
    if any(each is None or each.way for each in shares):
        return None

    def whole(*holes: Term) -> Term:
        return add(*map(multiply, parts.values(), holes[: len(found)], holes[len(found) :]))

    lead = at.combined(whole, *[each.lead for each in found], *filter(None, shares))
    if lead is None:
        return None
    is_a_tie = sum(each is not None and each.value is not ZERO for each in shares) > 1
    return _sharpened(at, Growth(rate, _cancelled(at, at.tidied(lead)) if is_a_tie else at.tidied(lead)))


def _cancelled(at: Finder, lead: Limit) -> Limit:
    """With 0 as its value, if it is that in disguise."""
    may_hide = at.is_stretched and any(each.args for each in atoms(lead.value) if not is_entry(each))
    if not may_hide or ((sign := sign_of(at.fixed, lead.value)) and sign.strict):
        return lead
    inners = [each.args[0] for each in atoms(lead.value) if each.op == "log" and each.args[0].op == "add"]
    ones = {each: (ONE, same) for each in inners if (same := at.show(equal(each, ONE), work=SIDE_WORK // 4))}
    value, law = replaced(lead.value, ones) or (lead.value, TRUTH)
    same = at.show(equal(value), work=SIDE_WORK // 2)
    return at.like(lead.body, lead, by=[same, law], target=finite(ZERO)) if same else lead


def _of_monomial(at: Finder, monomial: Term) -> Growth | None:
    exponent, others = exponent_of(monomial), other_factors(monomial)
    if not others:
        settles = at.limit(exponent)
        return _flat(at.limit(monomial)) if settles and not settles.way else _with_rate(at, exponent)
    if others == [monomial]:
        return _of_atom(at, monomial) or _at_most(at, monomial)
    found = [own for each in (*others, exp(exponent)) if (own := growth(at, each))]
    if len(found) <= len(others):
        return _flat(at.by_facts(monomial)) or _at_most(at, monomial)
    lead = at.combined(multiply, *[each.lead for each in found])
    return lead and Growth(add(*[each.rate for each in found]), lead)


def _with_rate(at: Finder, rate: Term) -> Growth | None:
    return (one := at.limit(ONE)) and Growth(rate, one)


def _at_most(at: Finder, monomial: Term) -> Growth | None:
    """A factor that only has a bound is of a smaller order than that bound times anything that rises."""
    bound = bounded_by(at, monomial)
    if bound is None or (own := growth(at, bound[0])) is None:
        return None
    rate = add(own.rate, log(log(at.x)))
    lead = vanishing(at, multiply(monomial, exp(scale(rate, -1))))
    return lead and Growth(rate, lead)


def _of_atom(at: Finder, atom: Term) -> Growth | None:
    if atom.op == "reciprocal":
        own = growth(at, atom.args[0])
        lead = own and at.combined(reciprocal, own.lead)
        return Growth(scale(own.rate, -1), lead) if own and lead else None
    limit = at.by_parts(atom) or at.by_facts(atom)
    if limit and limit.way > 0:
        return Growth(log(atom), standard.one_against_its_log(at, limit))
    if own := _flat(limit):
        return _sharpened(at, own._replace(lead=_cancelled(at, own.lead)) if is_opaque(atom) else own)
    if atom.op == "sum" and any(at.x in end.free for end in atom.limits):
        return _of_partial_sum(at, atom)
    return _of_finite_sum(at, atom) if atom.op == "sum" and len(atom.bound) == 1 else None


def degree(at: Finder, own: Growth) -> Limit | None:
    """As which power of the variable it grows."""
    found = at.limit(multiply(own.rate, reciprocal(log(at.x))))
    return found and at.tidied(found)


def _of_partial_sum(at: Finder, atom: Term) -> Growth | None:
    """By the rule of Stolz and Cesàro, against what the sum would be as an integral."""
    step = step_of(at, atom)
    own = step and growth(at, step[0])
    if not (step and own and (power := degree(at, own))) or power.way < 0:
        return None
    rate = own.rate if power.way else log(log(at.x)) if power.value is constant(-1) else add(own.rate, log(at.x))
    bottom = exp(rate)
    run = subtract(shifted(bottom, at.x, 1), bottom)
    rises, factor = at.limit(bottom), at.finite_limit(multiply(exp(own.rate), reciprocal(run)))
    positive = rises and rises.way > 0 and factor and at.holds(greater(run))
    steps = factor and at.combined(multiply, own.lead, factor)
    if not (rises and positive and steps):
        return None
    steps = at.equal_times(subtract(shifted(atom, at.x, 1), atom), step[1], reciprocal(run), at.tidied(steps))
    law, body = limits.stolz_cesaro(at.x, atom, bottom, steps.target), multiply(atom, reciprocal(bottom))
    reasons = law, rises.theorem, steps.theorem, at.eventually(positive)
    return Growth(rate, Limit(body, steps.target, restate(tends(at.along, body, steps.target), *reasons)))


def _of_finite_sum(at: Finder, atom: Term) -> Growth | None:
    """Where the rates of its terms are multiples of one rate, the greatest multiple wins."""
    ranges, [body] = opened(atom, at.context.variables | {at.x})
    if any(at.x in end.free for end in atom.limits) or (own := growth(at.under(ranges), body)) is None:
        return None
    [each], rate, only = ranges, ZERO, None
    for moving, weight in by_moving_part(own.rate, at.x).items():
        if each.variable in moving.free:
            return None
        if each.variable in weight.free:
            only = _only_greatest(at, each, weight)
            weight = substitute(weight, {each.variable: only}) if only else over("max", ranges, weight, TRUE)
        rate = add(rate, multiply(moving, weight))
    lead = at.of_members("sum", ranges, [multiply(body, exp(scale(rate, -1)))])
    if lead and only:
        lead = _of_one_member(at, lead, each, only) or lead
    elif lead and (positive := _is_reached(at, lead.value)):
        at.learn(positive)
    return lead and Growth(rate, lead)


def _only_greatest(at: Finder, each: Range, weight: Term) -> Term | None:
    """An index at which the facts make it greater than at any other."""
    for index in variables_of(*[fact.conclusion for fact in at.fixed.simple]):
        is_inside = (
            index.sort == "int" and index not in each and at.show(within([each._replace(variable=index)]), work=0)
        )
        beats = is_inside and greater(substitute(weight, {each.variable: index}), weight)
        if beats and at.under([each]).show(implies(negate(equal(each.variable, index)), beats)):
            return index
    return None


def _of_one_member(at: Finder, lead: Limit, each: Range, index: Term) -> Limit | None:
    for own, body in islice(as_one_sum(at.context, lead.value), 1):
        kept = multiply(body, indicator(equal(own.variable, index)))
        if own[1:] == each[1:] and (same := at.under([own]).show(equal(body, kept))):
            law = summed_zero(at.context, [own], subtract(body, kept), same)
            return at.tidied(at.like(lead.body, lead, by=[law], target=finite(total([own], kept))))
    return None


@fallible
def _is_reached(at: Finder, count: Term) -> Theorem | None:
    """That a sum over the greatest members is positive: else no member would be the greatest."""
    greatest = [each for each in subterms(count) if each.op == "max" and is_closed(each)]
    if count.op != "sum" or len(greatest) != 1 or greatest[0].limits != count.limits:
        return None
    (ranges, [body]), (_, [member, _]) = [
        opened(each, at.context.variables | count.free) for each in (count, *greatest)
    ]
    inner, wanted = at.under(ranges), greater(count)
    if (sign := inner.show(at_least(body))) is None:
        return None
    reasons = term_bound(ranges, body, sign), assume(negate(wanted))
    missed = inner.show(implies(equal(greatest[0], member), greater(body)))
    unmet = missed and throughout(ranges, at.search.obvious(negate(equal(greatest[0], member)), missed, *reasons))
    none = unmet and restate(for_each(ranges, FALSE), unmet, rules.max_law(greatest[0]))
    falsity = none and at.search.linear(FALSE, [instantiate(none, ranges[0].low), *at.fixed.simple])
    return falsity and by_contradiction(wanted, falsity)


def _sharpened(at: Finder, own: Growth) -> Growth:
    if own.lead.value is not ZERO or not at.is_stretched or at.derivatives >= MOST_DERIVATIVES:
        return own
    at.derivatives += 1
    try:
        finer = _by_l_hopital(at, own.lead)
    finally:
        at.derivatives -= 1
    return Growth(add(own.rate, finer.rate), finer.lead) if finer else own


@fallible
def _by_l_hopital(at: Finder, small: Limit) -> Growth | None:
    """The integral of exp(r) is about exp(r)/r'."""
    x, top = at.x, small.body
    if calculus.smooth_at(top, x) is negate(TRUE) or (own := growth(at, calculus.derivative(top, x))) is None:
        return None
    if own.rate is ZERO or (pace := growth(at, calculus.derivative(own.rate, x))) is None:
        return None
    rate = subtract(own.rate, pace.rate)
    bottom, run = exp(rate), calculus.derivative(exp(rate), x)
    falls, factor = at.limit(bottom), at.limit(multiply(exp(own.rate), reciprocal(run)))
    if not (falls and falls.target == finite(ZERO) and factor and not factor.way):
        return None
    slopes = at.combined(multiply, own.lead, factor)
    smooth = at.holds(both(calculus.smooth_at(top, x), calculus.smooth_at(bottom, x), negate(equal(run))))
    if not (slopes and smooth):
        return None
    law, body = limits.l_hopital(x, top, bottom, slopes.target), multiply(top, reciprocal(bottom))
    reasons = law, small.theorem, falls.theorem, slopes.theorem, at.eventually(smooth)
    return Growth(rate, Limit(body, slopes.target, restate(tends(at.along, body, slopes.target), *reasons)))
