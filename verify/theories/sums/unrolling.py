"""What each recurrence comes to after all its steps. An induction then proves that."""

from __future__ import annotations

from collections.abc import Iterator

from verify.kernel.arithmetic import ONE, add, constant, multiply, power, reciprocal, scale, subtract, summands
from verify.kernel.binders import apply, guarded_range, substitute, total
from verify.kernel.formulas import both, equal, implies
from verify.kernel.terms import Term
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.matching import solve
from verify.prove.facts.search import fallible
from verify.prove.goals.guesses import VECTOR
from verify.prove.goals.recurrences import Ranged, members_in, recurrences
from verify.prove.terms.parts import COMPARISONS, compared_weakly, monomials, variables_of
from verify.prove.terms.polynomials import exact_quotient, multiple_of, part_with
from verify.theories.sums.invariants import Invariants, terms_with, with_last_term

MOST_DIRECTIONS = 2  # along which a run of vectors is measured


@extensions.invariants(40)
def _unrolled(context: Context, statement: Term, size: Term, start: Term) -> Invariants:
    steps = [each for each in recurrences(context) if size in each.range.high.free and each.fact.body.op in COMPARISONS]
    steps = [each for each in steps if each.states and all(max(own) - min(own) <= 1 for own in each.offsets.values())]
    found = [said for each in steps if len(each.fact.variables) == 1 and (said := _of_numbers(each))]
    is_hidden = not members_in([statement])
    for each in steps if is_hidden else ():
        found += _of_vectors(context, each) if len(each.fact.variables) == 2 and each.fact.body.op == "eq" else ()
    if found:
        yield both(*found), is_hidden
        yield from ((both(each, *found), False) for each, _ in with_last_term(context, statement, size, start))


def _ends(step: Ranged, latest: Term) -> tuple[Term, Term]:
    """What one step leads to, before the first step and after the last."""
    index, low, high = step.range
    return substitute(latest, {index: subtract(low, ONE)}), substitute(latest, {index: high})


def _summed(step: Ranged, term: Term) -> Term:
    return total([step.range], term) if step.range.variable in term.free else multiply(step.length, term)


@fallible
def _of_numbers(step: Ranged) -> Term | None:
    """For p*a[t + 1] <= q*a[t] + b, where `a` may be any term in the members."""
    index, [number] = step.range.variable, step.fact.body.args
    members = [
        [(family, add(index, constant(end(step.offsets[family])))) for family in step.states] for end in (max, min)
    ]
    latest, earlier = scale(terms_with(number, members[0]), -1), terms_with(number, members[1])
    rest, shifted = add(subtract(number, earlier), latest), substitute(latest, {index: subtract(index, ONE)})
    if shifted is earlier:
        first, last = _ends(step, latest)
        return compared_weakly(step.fact.body, add(subtract(first, last), _summed(step, rest)))
    member = part_with(next(iter(monomials(shifted)), ONE), [index])
    p, q = multiple_of(shifted, member), multiple_of(earlier, member)
    quantity = exact_quotient(latest, p)
    if index in p.free | q.free | rest.free or multiply(p, earlier) is not multiply(q, shifted) or quantity is None:
        return None
    first, last = _ends(step, quantity)
    limit, rate = multiply(rest, reciprocal(subtract(p, q))), power(multiply(q, reciprocal(p)), step.length)
    gap = subtract(multiply(rate, subtract(first, limit)), subtract(last, limit))
    return compared_weakly(step.fact.body, scale(gap, 1 if dict(summands(p)).get(ONE, 1) > 0 else -1))


def _of_vectors(context: Context, step: Ranged) -> Iterator[Term]:
    """The change in the squared length, and along each other vector, is the sum of the changes in each step."""
    index, coordinate = step.fact.variables
    guarded = guarded_range(coordinate, implies(both(*step.fact.guards[2:]), step.fact.body))
    if guarded is None:
        return
    others = [each for each in variables_of(*context.facts) if each.sort == VECTOR and each not in step.fact.body.free]
    directions = [apply(each, [coordinate]) for each in others[:MOST_DIRECTIONS]]
    for family in [each for each in step.states if len(each.sort[0]) == 2]:
        before, after = [
            apply(family, [add(index, constant(each)), coordinate]) for each in sorted(step.offsets[family])
        ]
        if (value := solve(step.fact.body.args[0], after)) is None:
            continue
        for direction in (None, *directions):
            old, new, latest = [
                total(guarded[:1], multiply(each, direction or each)) for each in (before, value, after)
            ]
            first, last = _ends(step, latest)
            yield equal(subtract(last, first), _summed(step, subtract(new, old)))
