"""That a limit does not exist, and what follows where the facts say so of a series."""

from __future__ import annotations

from fractions import Fraction

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, absolute, add, scale, subtract
from verify.kernel.binders import forall, substitute
from verify.kernel.formulas import FALSE, at_least, both, conjuncts, implies, negate
from verify.kernel.limits import INFINITY, converges
from verify.kernel.terms import Range, Term
from verify.kernel.theorem import Theorem, assume, instantiate
from verify.prove.goals.goal import Goal, Prove
from verify.prove.terms.derived import TRUTH, by_contradiction, cut, detach, parts_of, restate, split
from verify.theories.limits.finder import Finder, from_facts
from verify.theories.limits.nearby import Limit, target_of
from verify.theories.limits.steps import PartialSum, series_in, step_of
from verify.theories.limits.values import finder_for, is_neared
from verify.theories.sums.summing import summed_sign


def denied_limit(statement: Term) -> Term | None:
    """Where it says that a limit is not defined, for want of that or of something else."""
    said = conjuncts(statement.args[0]) if statement.op == "not" else ()
    return next((each for each in said if each.op == "tends"), None)


def _denials(at: Finder) -> list[Theorem]:
    """That a term has no limit, where nothing else is wanting."""
    found = []
    for fact in at.everything.plain_facts():
        said = denied_limit(fact.conclusion)
        rest = said and at.show(both(*[each for each in conjuncts(fact.conclusion.args[0]) if each is not said]))
        found += [restate(negate(said), fact, rest)] if said and rest else []
    return found


def that_it_diverges(goal: Goal, prove: Prove) -> Theorem | None:
    if (said := denied_limit(goal.statement)) is None:
        return None
    at, body = finder_for(goal, prove, said)
    supposed = Limit(body, target_of(said), assume(said))
    falsity = None if supposed.way else _grows(at, supposed) or _does_not_settle(at, supposed)
    others = at.without([each.conclusion for each in parts_of(goal.known) if denied_limit(each.conclusion)]).goal
    for denial in _denials(at):
        if falsity is None and (proof := prove(others.assuming(said).showing(negate(denial.conclusion)))):
            falsity = restate(FALSE, proof, denial)
    return falsity and restate(goal.statement, by_contradiction(negate(said), falsity))


def _never(at: Finder, *here: Theorem) -> Theorem | None:
    neared = is_neared(at.goal, at.prove, at.along)
    return neared and restate(FALSE, at.eventually(at.search.obvious(FALSE, *parts_of(here))), neared)


def _grows(at: Finder, supposed: Limit) -> Theorem | None:
    found = at.limit(supposed.body)
    if found is None or not found.way:
        return None
    return _never(at, at.within(supposed, ONE), at.within(found, add(scale(supposed.value, found.way), ONE)))


def _does_not_settle(at: Finder, supposed: Limit) -> Theorem | None:
    """The steps of a sequence that converges tend to 0."""
    step = step_of(at, supposed.body) if at.x.sort == "int" and at.along.end == INFINITY else None
    later = step and at.shifted(supposed, ONE)
    gap = later and at.combined(subtract, later, supposed)
    if not (step and gap):
        return None
    steps = at.like(step[0], gap, by=[step[1]])
    small = at.combined(absolute, steps)
    size = small and at.limit(small.body)
    if not (small and size):
        return None
    if size.way:
        return _never(at, at.within(small, ONE), at.within(size, ONE))
    sign = at.fixed_sign(at.tidied(size).value)
    if sign is None or sign.direction < 0:
        return None
    half = scale(sign.size, Fraction(1, 2))
    return _never(at, at.within(small, half, sign.theorem), at.within(at.tidied(size), half, sign.theorem))


@from_facts(40)
def _of_a_divergent_series(at: Finder, term: Term) -> Limit | None:
    """If no term is negative, the partial sums pass each margin: else they would converge."""
    denials = (at.remembered(_denials) or []) if term.op == "sum" else []
    denial = next((each for each in denials if each.conclusion is negate(converges(at.along, term))), None)
    series = next(iter(series_in(at, term)), None) if denial else None
    if not (denial and series) or series.range.high is not at.x:
        return None
    i, low, _ = series.range
    sign, step = at.assuming(at_least(i, low)).show(at_least(series.term)), step_of(at, term)
    rises = step and at.show(at_least(step[0]))
    if not (sign and step and rises):
        return None

    def beyond(margin: Term, _: Theorem) -> list[Theorem]:
        n = at.search.fresh("int")
        always = forall(n, implies(at_least(n, low), at_least(margin, substitute(term, {at.x: n}))))
        started = at.holds(at_least(at.x, low)) or TRUTH
        below = restate(at_least(margin, term), instantiate(assume(always), at.x), started)
        bounded = at.dominated(term, term, margin, [step[1], rises, below])
        passes = at.search.witness(always)
        there = detach(passes, by_contradiction(negate(always), restate(FALSE, bounded.theorem, denial)))
        return [*parts_of([there]), *_onward(at, series, at.search.name_of_witness(always), sign, there)]

    return at.by_definition(term, INFINITY, beyond)


def _onward(at: Finder, series: PartialSum, last: Term, sign: Theorem, started: Theorem) -> list[Theorem]:
    """The partial sums beyond this one are no less."""
    i, low, high = series.range
    tail = Range(i, add(last, ONE), high)
    inside = at.search.obvious(at_least(i, low), assume(at_least(i, tail.low)), *parts_of([started]))
    grows = split(summed_sign(at.context, [tail], series.term, cut(inside, sign)))[0]
    return [grows, rules.range_split("sum", series.range, series.term, last), at.within(at.of_variable(), last)]
