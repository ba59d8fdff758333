"""The limits of unknown sequences and functions: those that the facts state, squeeze or contract, and their parts."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, ZERO, absolute, add, multiply, scale, subtract
from verify.kernel.binders import apply, function, substitute, total
from verify.kernel.formulas import TRUE, at_least, equal, within
from verify.kernel.limits import Approach, finite
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, instantiate
from verify.prove.facts.matching import slots_in, slots_of, solve, suggested
from verify.prove.rewriting.steps import replaced
from verify.prove.terms.derived import Step, parts_of, restate, split
from verify.prove.terms.parts import atoms, subterms, unique
from verify.prove.terms.polynomials import exact_quotient, multiple_of
from verify.theories.limits import standard
from verify.theories.limits.contracting import contracted
from verify.theories.limits.finder import Finder, from_facts, settlings, ways
from verify.theories.limits.margins import defined_by_margins
from verify.theories.limits.nearby import Limit, opened, target_of
from verify.theories.limits.sizes import between, bounds
from verify.theories.limits.stating import (
    as_multiple,
    bounds_of,
    comparisons,
    instances,
    is_recurrent,
    moving_calls,
    shown_with_facts,
)
from verify.theories.limits.steps import partial_sums, step_of
from verify.theories.limits.terms import by_moving_part
from verify.theories.reals.lemmas import abs_bounds
from verify.theories.sums.summing import as_one_sum, summed_sign


@from_facts(10)
def _from_a_known_limit(at: Finder, term: Term) -> Limit | None:
    named = [each for each in at.remembered(stated, term) or () if each.value.op != "lim"]
    named += at.remembered(defined_by_margins, term) or () if moving_calls(term, at.x) else ()
    found = _from_one_of(at, term, named) or _from_one_of(at, term, at.remembered(_squeezed, term) or [])
    return found or _from_one_of(at, term, at.remembered(contracted, term) or [])


@from_facts(30)
def _of_an_atom_that_converges(at: Finder, term: Term) -> Limit | None:
    return _as_it_converges(at, term) if term.op in ("apply", "slope", "sum") and not _has_parts(at, term) else None


def _has_parts(at: Finder, atom: Term) -> bool:
    return not partial_sums(atom, at.x) and at.by_parts(atom) is not None


@ways(65)
def _as_it_converges(at: Finder, term: Term) -> Limit | None:
    """Late, since that a term has a limit does not say what that is."""
    return _from_one_of(at, term, at.remembered(stated, term) or [])


def _from_one_of(at: Finder, term: Term, limits: list[Limit]) -> Limit | None:
    if same := next((each for each in limits if each.body is term), None):
        return same
    known = (each for own in limits for each in chain([own], _parts_of_a_size(at, own, term)))
    return next(filter(None, (_by_difference(at, term, each) for each in known)), None)


def _by_difference(at: Finder, term: Term, known: Limit) -> Limit | None:
    if known.body is term:
        return known
    if known.way:
        return at.negated(known) if scale(known.body, -1) is term else None
    if parts := as_multiple(term, known.body, at.x):
        factor, rest = parts[0], at.finite_limit(parts[1])
        return rest and at.combined(lambda one, other: add(multiply(factor, one), other), known, rest)
    if (parts := as_multiple(known.body, term, at.x)) and (rest := at.finite_limit(parts[1])):
        multiple = at.combined(subtract, known, rest)
        return multiple and standard.divided(at, multiple, parts[0], term)
    return None


def tendings(at: Finder, term: Term) -> list[Theorem]:
    facts = *at.everything.plain_facts(), *instances(at, term)
    return [each for each in facts if each.conclusion.op == "tends" and at.x not in each.conclusion.free]


def stated(at: Finder, term: Term) -> list[Limit]:
    """At the arguments that the term has. The terms of a series that converges tend to 0."""
    found = []
    for fact in tendings(at, term):
        other, body = opened(fact.conclusion, at.search.fresh(fact.conclusion.bound[0].sort))
        known, y = _named(at, Limit(body, target_of(fact.conclusion), fact), term), other.variable
        sums, places = partial_sums(body, y), [each.range.high for each in partial_sums(term, at.x)]
        places = places if sums else [*(suggested(y, slots_in(body), {}, {y}, slots_of([term])) or ()), at.x]
        found += [at.at_place(place, other, known) for place in unique(places) if at.x in place.free]
        if sums and not places and not known.way and moving_calls(term, at.x):
            found += _of_terms(at, term, other, known)
    return [each for each in found if each]


def _of_terms(at: Finder, term: Term, other: Approach, known: Limit) -> Iterator[Limit | None]:
    whole = at.at_place(at.x, other, known)
    step = whole and step_of(at, whole.body)
    if whole and step and moving_calls(step[0], at.x) & moving_calls(term, at.x):
        later = at.shifted(whole, ONE)
        gap = later and at.combined(subtract, later, whole)
        small = gap and at.like(step[0], gap, by=[step[1]])
        for offset in _offsets(at, step[0], term):
            yield small and at.shifted(small, offset)


def _offsets(at: Finder, pattern: Term, term: Term) -> list[Term]:
    slots = slots_of([term])
    gaps = [subtract(own, index) for slot, index in slots_in(pattern) for own in slots.get(slot, ())]
    return unique(each for each in gaps if each.sort == "int" and at.x not in each.free)


def _named(at: Finder, known: Limit, term: Term) -> Limit:
    """With the value that an equation gives for it."""
    for fact in (*at.fixed.simple, *instances(at, term)) if known.value.op == "lim" else ():
        value = solve(fact.conclusion.args[0], known.value) if fact.conclusion.op == "eq" else None
        if value and all(each.op != "lim" for each in subterms(value)) and at.x not in value.free:
            same = at.search.obvious(equal(known.value, value), fact)
            said, law = replaced(known.theorem.conclusion, {known.value: (value, same)}) or (TRUE, same)
            return Limit(known.body, finite(value), restate(said, known.theorem, law))
    return known


def _squeezed(at: Finder, term: Term) -> list[Limit]:
    """The part of a comparison that is like the term, where the rest has a limit."""
    calls, sides, found = moving_calls(term, at.x), dict[Term, tuple[Limit, Theorem]](), []
    for fact in comparisons(at, term) if calls and by_moving_part(term, at.x) == {term: ONE} else ():
        number = fact.conclusion.args[0]
        parts = by_moving_part(number, at.x).items()
        own = add(*[multiply(part, weight) for part, weight in parts if calls <= moving_calls(part, at.x)])
        for way in (1, -1)[: 1 + (fact.conclusion.op == "eq")] if own is not ZERO else ():
            if not is_recurrent(own, at.x) and (above := at.limit(scale(subtract(number, own), way))):
                sides[scale(own, -way)] = above, fact
    for body, (above, fact) in sides.items():
        if above.way < 0:
            found += [limit := at.like(body, above, by=[fact]), at.negated(limit)]
        elif above.way == 0:
            below, reason = sides.get(scale(body, -1), (None, None))
            if below and reason and not below.way and (same := at.show(equal(add(below.value, above.value)))):
                found.append(at.like(body, above, below, by=[fact, reason, same]))
            elif at.x in above.body.free and (floor := shown_with_facts(at, [at_least(body, above.value)])):
                found.append(at.like(body, above, by=[fact, floor]))
    return found


def _parts_of_a_size(at: Finder, known: Limit, term: Term) -> Iterator[Limit]:
    """What is under an `abs`, a norm or a square that tends to 0."""
    is_part = term.op in ("apply", "slope") and moving_calls(term, at.x) <= moving_calls(known.body, at.x)
    small = at.combined(lambda own: subtract(own, known.value), known) if is_part and not known.way else None
    if small and any(atom.op in ("abs", "norm") for atom in atoms(small.body)):
        small = at.combined(multiply, small, small)
    for each in (small, *_entries(at, small, term)) if small else ():
        square = by_moving_part(each.body, at.x).get(multiply(term, term))
        if square is None:
            continue
        rest = multiple_of(subtract(each.body, multiply(square, term, term)), term)
        root = add(term, exact_quotient(scale(rest, Fraction(1, 2)), square) or ZERO)
        squared = multiply(root, root)
        if multiply(square, squared) is each.body and (plain := standard.divided(at, each, square, squared)):
            yield standard.root_of_small(at, plain, root)


def _entries(at: Finder, small: Limit, term: Term) -> Iterator[Limit]:
    for each, body in as_one_sum(at.context, small.body):
        for way in (1, -1) if at.x not in each.high.free and total([each], body) is small.body else ():
            signed = scale(body, way)
            if not (sign := at.under([each]).show(at_least(signed))):
                continue
            _, always = split(summed_sign(at.context, [each], signed, sign))
            for index in unique(index for _, index in slots_in(term) if index.sort == "int" and at.x not in index.free):
                entry = substitute(signed, {each.variable: index})
                fits = at.show(within([each._replace(variable=index)]), work=0)
                if fits and (floor := at.show(at_least(entry))):
                    below = restate(at_least(scale(small.body, way), entry), instantiate(always, index), fits)
                    yield at.like(entry, small, by=[below, floor])
            break


@settlings(20)
def _by_a_formula(at: Finder, term: Term) -> Step | None:
    steps: dict[Term, Step] = {}
    for call in [each for each in atoms(term) if each.op == "apply" and at.x in each.free]:
        for fact in comparisons(at, call):
            value = solve(fact.conclusion.args[0], call) if fact.conclusion.op == "eq" else None
            if value and not moving_calls(value, at.x) and (same := at.search.linear(equal(call, value), [fact])):
                steps[call] = value, same
    return replaced(term, steps)


@bounds(50)
def _of_an_entry(at: Finder, atom: Term) -> tuple[Term, Theorem] | None:
    """By a bound on the length of its vector."""
    lengths = [each for fact in comparisons(at, atom) for each in atoms(fact.conclusion) if each.op == "norm"]
    for length in unique(lengths) if atom.op == "apply" and atom.args[-1].sort == "int" else ():
        is_of_it = apply(function(length.bound, length.args[0]), atom.args[-1:]) is atom
        own = at.remembered(bounds.first, length) if is_of_it else None
        if own and (entry := at.show(between(atom, length))):
            return own[0], at.search.obvious(between(atom, own[0]), *parts_of([entry, own[1]]))
    return None


@bounds(40)
def _by_the_facts(at: Finder, atom: Term) -> tuple[Term, Theorem] | None:
    calls = moving_calls(atom, at.x)
    inner = atom.args[0] if atom.op == "abs" else atom
    found = [
        each for each in (*bounds_of(at, atom), *bounds_of(at, inner)) if not calls & moving_calls(each.value, at.x)
    ]
    above, below = [[each.value for each in found if each.way == way] for way in (1, -1)]
    sizes = [*above[:2], *[scale(each, -1) for each in below[:1]]]
    sizes += [add(absolute(above[0]), absolute(below[0]))] if above and below else []
    reasons = [*[each.reason for each in found], *map(abs_bounds, (*above[:1], *below[:1])), *at.fixed.simple]
    reasons += [
        rules.abs_law(each.args[0]) for fact in found for each in atoms(fact.reason.conclusion) if each.op == "abs"
    ]
    reasons += [fact for each in found for fact in comparisons(at, each.value) if at.x in each.value.free]
    for size in sizes:
        if proof := at.search.linear(between(atom, size), parts_of([*reasons, rules.abs_law(inner)])):
            return size, proof
    proof = at.show(between(atom, sizes[0]), *reasons) if sizes else None
    return (sizes[0], proof) if proof else None
