"""The rules of probability. Each takes the outcome as a variable, and terms that speak of it.

`known` lists what is conditioned on. With none, the mean is the expectation.
"""

from __future__ import annotations

from collections.abc import Sequence

from verify.kernel.arithmetic import ONE, absolute, add, multiply, scale, subtract
from verify.kernel.binders import apart, apply, for_each, forall, over, substitute, total
from verify.kernel.formulas import FALSE, TRUE, at_least, both, either, equal, implies, within
from verify.kernel.outcomes import alike, expectation, expectation_given, independent, integrable, surely
from verify.kernel.terms import Range, Rejected, Term, free_in, fresh, order
from verify.kernel.theorem import Theorem, _derive


def mean(outcome: Term, body: Term, known: Sequence[Term] = ()) -> Term:
    """At the outcome itself."""
    if not isinstance(known, Sequence):
        raise Rejected("the conditions are read more than once")
    return expectation_given(outcome, body, known, outcome) if known else expectation(outcome, body)


def opened_at(outcome: Term, atom: Term) -> list[Term]:
    """The parts of an atom that binds the outcome."""
    return [substitute(part, {atom.bound[0]: outcome}) for part in atom.args]


def determined(outcome: Term, term: Term, known: Sequence[Term]) -> Term:
    """Enough for the term to depend on the outcome only through the known numbers and arrays. It is not random."""
    if outcome not in term.free or term in known:
        return TRUE
    if term.op == "apply" and outcome in term.args[1:]:
        return either(*[_is_an_entry(outcome, term, each) for each in known])
    if term.op == "expect_given" and term.args[2] is outcome and outcome not in free_in(term.args[:2]):
        return determined(outcome, opened_at(outcome, term)[1], known)
    if not term.args:
        return FALSE
    ends = [determined(outcome, end, known) for end in term.limits]
    if term.limits and outcome not in free_in(term.limits):
        ranges, parts = apart(term.ranges, term.args, free_in([term, *known]))
        return for_each(ranges, both(*[determined(outcome, part, known) for part in parts]))
    names = fresh([each.sort for each in term.bound], free_in([term, *known]))
    renaming = dict(zip(term.bound, names, strict=True))
    said = both(*[determined(outcome, substitute(part, renaming), known) for part in term.args])
    for name in names:
        said = forall(name, said)
    return both(said, *ends)


def _is_an_entry(outcome: Term, entry: Term, whole: Term) -> Term:
    ranges, [pattern] = (
        apart(whole.ranges, whole.args, entry.free | whole.free) if whole.op == "array" else ([], [whole])
    )
    if pattern.op != "apply" or len(pattern.args) != len(entry.args):
        return FALSE
    waiting, conditions = {each.variable: each for each in ranges}, []
    indices = frozenset(waiting)
    for own, other in zip(pattern.args, entry.args, strict=True):
        if own in waiting and other.sort == "int" and outcome not in other.free:
            conditions.append(within([waiting.pop(own)._replace(variable=other)]))
        elif own is not other:
            conditions.append(
                equal(own, other) if own.sort == other.sort == "int" and not own.free & indices else FALSE
            )
    condition = both(*conditions)
    return FALSE if waiting or outcome in condition.free or outcome in free_in(whole.limits) else condition


def _all_determined(outcome: Term, terms: Sequence[Term], known: Sequence[Term]) -> Term:
    return both(*[determined(outcome, each, known) for each in terms])


def almost_surely(outcome: Term, premise: Theorem) -> Theorem:
    """What follows at every outcome from hypotheses about it holds surely, if those do."""
    about_it = sorted((each for each in premise.hypotheses if outcome in each.free), key=order)
    law = implies(both(*[surely(outcome, each) for each in about_it]), surely(outcome, premise.conclusion))
    return _derive(("almost_surely", outcome, premise), law, [premise], about_it)


def mean_of_zero(outcome: Term, body: Term, known: Sequence[Term]) -> Theorem:
    law = implies(surely(outcome, equal(body)), surely(outcome, equal(mean(outcome, body, known))))
    return _derive(("mean_of_zero", outcome, body, known), law)


def mean_sign(outcome: Term, body: Term, known: Sequence[Term]) -> Theorem:
    """What is never negative has such a mean, and its expectation is 0 only if it is."""
    vanishes = implies(equal(expectation(outcome, body)), surely(outcome, equal(body)))
    said = both(surely(outcome, at_least(mean(outcome, body, known))), vanishes)
    law = implies(both(integrable(outcome, body), surely(outcome, at_least(body))), said)
    return _derive(("mean_sign", outcome, body, known), law)


def _check_is_fixed(outcome: Term, ranges: Sequence[Range], others: Sequence[Term] = ()) -> None:
    ends = free_in(end for each in ranges for end in each[1:])
    if outcome in ends or not free_in([outcome, *others]).isdisjoint(each.variable for each in ranges):
        raise Rejected("a range is random, or the condition speaks of its index")


def mean_of_sum(outcome: Term, ranges: Sequence[Range], body: Term, known: Sequence[Term]) -> Theorem:
    """The normal form knows this, unless the sum collapses. A sum of integrable terms is integrable."""
    _check_is_fixed(outcome, ranges, known)
    whole = total(ranges, body)
    swaps = equal(mean(outcome, whole, known), total(ranges, mean(outcome, body, known)))
    converges = implies(for_each(ranges, integrable(outcome, body)), integrable(outcome, whole))
    return _derive(("mean_of_sum", outcome, ranges, body, known), both(swaps, converges))


def integrable_combination(outcome: Term, parts: Sequence[tuple[Term, Term]]) -> Theorem:
    """Each part is a factor that is not random, and a term."""
    parts = tuple(parts)
    if outcome in free_in(factor for factor, _ in parts):
        raise Rejected("a factor is random")
    whole = integrable(outcome, add(*[multiply(*part) for part in parts]))
    law = implies(both(*[integrable(outcome, term) for _, term in parts]), whole)
    return _derive(("integrable_combination", outcome, parts), law)


def dominated(outcome: Term, body: Term, bound: Term) -> Theorem:
    """What lies within the size of an integrable term is integrable."""
    size = absolute(bound)
    lies_within = surely(outcome, both(at_least(size, body), at_least(size, scale(body, -1))))
    law = implies(both(integrable(outcome, bound), lies_within), integrable(outcome, body))
    return _derive(("dominated", outcome, body, bound), law)


def known_factor(outcome: Term, factor: Term, body: Term, known: Sequence[Term]) -> Theorem:
    taken_out = equal(mean(outcome, multiply(factor, body), known), multiply(factor, mean(outcome, body, known)))
    law = implies(determined(outcome, factor, known), surely(outcome, taken_out))
    return _derive(("known_factor", outcome, factor, body, known), law)


def tower(outcome: Term, body: Term, more: Sequence[Term], less: Sequence[Term]) -> Theorem:
    """Of two conditions the lesser counts. A mean is integrable if the body is, and so is its square."""
    inner = mean(outcome, body, more)
    same = surely(outcome, equal(mean(outcome, inner, less), mean(outcome, body, less)))
    squares = implies(*[integrable(outcome, multiply(each, each)) for each in (body, inner)])
    said = both(integrable(outcome, inner), squares, implies(_all_determined(outcome, less, more), same))
    return _derive(("tower", outcome, body, more, less), implies(integrable(outcome, body), said))


def independent_factors(
    outcome: Term, groups: Sequence[Sequence[Term]], first: Term, second: Term, known: Sequence[Term]
) -> Theorem:
    """Two groups are independent given a third. Then what the second tells does not change the mean of the first."""
    left, right, given = groups
    is_independent = either(independent(outcome, left, right, given), independent(outcome, right, left, given))
    fits = both(
        determined(outcome, first, [*left, *given]),
        _all_determined(outcome, [second, *known], [*right, *given]),
        _all_determined(outcome, given, known),
    )
    product = multiply(first, second)
    splits = equal(mean(outcome, product, known), multiply(mean(outcome, first, given), mean(outcome, second, known)))
    converges = integrable(outcome, product)
    said = implies(converges, surely(outcome, splits)) if given else both(converges, surely(outcome, splits))
    conditions = both(is_independent, fits, integrable(outcome, first), integrable(outcome, second))
    return _derive(("independent_factors", outcome, groups, first, second, known), implies(conditions, said))


def independent_parts(outcome: Term, groups: Sequence[Sequence[Term]], parts: Sequence[Sequence[Term]]) -> Theorem:
    """Functions of two groups that are independent given a third are so too. They may use the third."""
    (left, right, given), (first, second) = groups, parts
    is_independent = either(independent(outcome, left, right, given), independent(outcome, right, left, given))
    fits = _all_determined(outcome, first, [*left, *given]), _all_determined(outcome, second, [*right, *given])
    law = implies(both(is_independent, *fits), independent(outcome, first, second, given))
    return _derive(("independent_parts", outcome, groups, parts), law)


def independent_iterated(
    outcome: Term, groups: Sequence[Sequence[Term]], first: Term, second: Term, formula: Term
) -> Theorem:
    """Fubini's theorem: the mean of a formula in two independent terms may be taken over the first, then the second."""
    if outcome in formula.free:
        raise Rejected("the formula is random")
    left, right = groups
    [other] = fresh(["real"], free_in([outcome, first, second, formula]))
    whole = apply(formula, [first, second])
    inner = expectation(other, apply(formula, [substitute(first, {outcome: other}), second]))
    is_independent = either(independent(outcome, left, right), independent(outcome, right, left))
    fits = both(determined(outcome, first, left), determined(outcome, second, right), integrable(outcome, whole))
    law = implies(both(is_independent, fits), equal(expectation(outcome, whole), expectation(outcome, inner)))
    return _derive(("independent_iterated", outcome, groups, first, second, formula), law)


def independent_product(outcome: Term, each: Range, body: Term, left: Sequence[Term], right: Sequence[Term]) -> Theorem:
    """Each factor is a function of a group that is independent of another, which determines the earlier factors."""
    _check_is_fixed(outcome, [each])
    if each.variable in free_in(each[1:]):
        raise Rejected("an end of the range speaks of the index")
    earlier = over("prod", [each._replace(high=subtract(each.variable, ONE))], body)
    fits = both(determined(outcome, body, left), determined(outcome, earlier, right))
    conditions = for_each([each], both(independent(outcome, left, right), fits, integrable(outcome, body)))
    whole = over("prod", [each], body)
    splits = equal(expectation(outcome, whole), over("prod", [each], expectation(outcome, body)))
    law = implies(conditions, both(integrable(outcome, whole), splits))
    return _derive(("independent_product", outcome, each, body, left, right), law)


def same_distribution(outcome: Term, left: Sequence[Term], right: Sequence[Term], formula: Term) -> Theorem:
    """The formula is a function of the members of either group."""
    shapes = [[each.limits if each.op == "array" else () for each in group] for group in (left, right)]
    if outcome in formula.free or shapes[0] != shapes[1]:
        raise Rejected("the formula is random, or the shapes differ")
    one, other = apply(formula, left), apply(formula, right)
    converge = integrable(outcome, one), integrable(outcome, other)
    same = implies(converge[0], equal(expectation(outcome, one), expectation(outcome, other)))
    law = implies(alike(outcome, left, right), both(equal(*converge), same))
    return _derive(("same_distribution", outcome, left, right, formula), law)
