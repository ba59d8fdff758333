"""Adds what is known of the atoms that occur: their defining laws, and the facts about arrays at the indices in use."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from verify.kernel import calculus, rules
from verify.kernel.arithmetic import ONE, multiply
from verify.kernel.binders import for_each, substitute, total
from verify.kernel.formulas import TRUE, at_least, both, either, equal, greater, implies, negate
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, assume, discharge, instantiate
from verify.prove import generic
from verify.prove.congruences import congruences
from verify.prove.context import Context, remembered
from verify.prove.derived import restate, split, supposing
from verify.prove.facts import Universal, polarities
from verify.prove.indexing import entrywise, opened, openings
from verify.prove.matching import Values, index_instances, slots_in
from verify.prove.parts import (
    about_integers,
    atoms,
    deep_atoms_in,
    is_quantified,
    monomials,
    size,
    subterms,
)
from verify.prove.power_sums import closed_form
from verify.prove.ranges import splitting_laws
from verify.prove.search import fallible
from verify.prove.signs import atom_sign, monomial_sign, shows
from verify.prove.simplify import simplify_fact
from verify.prove.sums import summed_sign, vanishes_with_squares

MOST_ENTRY_TERMS = 12  # in a difference of arrays that is squared
MOST_INSTANCES = 300  # in one round


def enriched(context: Context, rounds: int, thorough: bool) -> Context:
    """A law may bring in atoms that have laws of their own, hence the rounds. Laws of the focus join the focus."""
    context, done = context.copy(), set[object]()
    for turn in range(rounds):
        statements = [each for each in context.facts if each.op != "forall" and each not in context.sealed]
        focused = set(deep_atoms_in(context.focus))
        present = deep_atoms_in(statements)
        found = [(law, atom in focused) for atom in present if atom not in done for law in _laws(context, atom) or ()]
        done.update(present)
        if turn == 0:
            found += [(simplify_fact(context, law), False) for law in splitting_laws(context, present)]
        found += [(each, False) for each in _term_bounds(context, present, done)]
        for statement in statements:
            laws = _entrywise_laws(context, statement, present, done, thorough)
            found += [(law, statement in context.focus) for law in laws]
        follows_recurrences = turn < (2 if thorough else 1)
        found += [(each, False) for each in _instances(context, statements, done, follows_recurrences, thorough)]
        found += [(each, False) for each in congruences(context, present, done, thorough)]
        if all(law.conclusion in context.facts or law.conclusion is TRUE for law, _ in found):
            break
        for law, is_focused in found:
            context.add(law, is_focused)
    return context


def _instances(
    context: Context, statements: Sequence[Term], done: set[object], follows_recurrences: bool, thorough: bool
) -> Iterator[Theorem]:
    plain = [each for each in statements if not is_quantified(each) or each in context.namings]
    for fact, values in islice(index_instances(context.universals, plain, thorough), MOST_INSTANCES):
        # Each instance of a recurrence calls for the next, without end unless the indices are numbers.
        runs_on = fact.is_recurrence and not follows_recurrences and any(value.free for value in values.values())
        if not runs_on and (key := (fact, *values.values())) not in done:
            done.add(key)
            if instance := _stated(context, fact, values):
                yield instance


@fallible
def _stated(context: Context, fact: Universal, values: Values) -> Theorem | None:
    """The fact at these values, simplified and without the guards that plainly hold. None if one plainly fails."""
    context.search.spend(30 * size(fact.body))
    guards = fact.guards_at(values)
    known = {guard: shows(context, guard) if about_integers(guard) else context.facts.get(guard) for guard in guards}
    left = [guard for guard in guards if not known[guard]]
    if any(about_integers(guard) and shows(context, negate(guard)) for guard in left):
        return None
    statement = implies(both(*left), substitute(fact.body, values))
    instance = restate(statement, fact.at(values), *filter(None, known.values()))
    usable = [guard for guard in left if about_integers(guard)]
    if not usable:
        return simplify_fact(context, instance)
    others = both(*[guard for guard in left if guard not in usable])
    inner = restate(implies(others, substitute(fact.body, values)), instance, *map(assume, usable))
    return supposing(both(*usable), simplify_fact(context.assuming(usable), inner))


@remembered
@fallible
def _laws(context: Context, atom: Term) -> list[Theorem]:
    sign = atom_sign(context, atom) if atom.op not in ("variable", "apply", "exp") and atom.sort != "bool" else None
    return [*([sign.theorem] if sign else []), *_defining_laws(context, atom)]


def _defining_laws(context: Context, atom: Term) -> Iterator[Theorem]:
    inner = atom.args[0] if atom.args else atom
    if atom.op == "reciprocal":
        law, nonzero = rules.reciprocal_law(inner), shows(context, negate(equal(inner)))
        cancelled = equal(multiply(inner, atom), ONE)
        yield from (restate(cancelled, law, nonzero), nonzero) if nonzero else (law,)
    elif atom.op == "abs":
        yield rules.abs_law(inner)
    elif atom.op == "sqrt":
        yield rules.root_law(inner)
    elif atom.op == "norm":
        yield generic.positive_root(atom)
    elif atom.op == "max":
        yield from _maximum_laws(context, atom)
    elif atom.op == "power":
        # The laws that go through `exp` only distract the search while the base may be 0.
        nonzero = shows(context, negate(equal(inner)))
        laws = split(rules.power_law(*atom.args))
        yield from (law for law in laws if nonzero or all(each.op != "exp" for each in atoms(law.conclusion)))
    elif atom.op in ("inverse", "invertible"):
        yield from _inverse_laws(context, atom)
    elif atom.op in ("continuous", "differentiable") and atom not in context.facts:
        yield rules.regularity(atom)
    elif atom.op in ("sum", "prod"):
        yield from _empty_range_laws(context, atom)
        yield from closed_form(atom) if atom.op == "sum" else ()


def _inverse_laws(context: Context, atom: Term) -> Iterator[Theorem]:
    matrix = atom.args[0]
    cancelling, *injective = split(rules.inverse_law(matrix))
    if known := context.facts.get(calculus.invertible(matrix)):
        yield restate(cancelling.conclusion.args[1], cancelling, known)
        return
    yield cancelling
    if atom.op != "invertible":
        return
    if singular := context.facts.get(negate(atom)):
        yield restate(negate(injective[0].conclusion.args[1]), *injective, singular)
    else:
        yield from injective


def _maximum_laws(context: Context, atom: Term) -> Iterator[Theorem]:
    *bounds, attained = split(rules.max_law(atom))
    yield from bounds
    low, high = atom.limits
    inhabited = shows(context, at_least(high, low)) if atom.args[1] is TRUE else None
    if inhabited and attained.conclusion.op == "implies":
        unmet, none = attained.conclusion.args
        empty = discharge(none, instantiate(assume(none), low))
        attained = restate(negate(unmet), attained, empty, inhabited)
    yield attained


def _empty_range_laws(context: Context, atom: Term) -> Iterator[Theorem]:
    own_ranges, [own_body] = opened(atom, context.variables)
    for ranges, body in openings(atom, context.variables, 1) if atom.op == "sum" else [(own_ranges, own_body)]:
        if not shows(context, at_least(ranges[0].high, ranges[0].low)):
            yield rules.range_empty(atom.op, ranges[0], body)
        if atom.op == "prod":
            yield from split(rules.product_law(ranges[0], body))[1:]


def _term_bounds(context: Context, present: Sequence[Term], done: set[object]) -> Iterator[Theorem]:
    """A sum of terms of one sign bounds each. That is of use once some fact speaks of one entry of its arrays."""
    in_use = {slot for each in context.facts if each.op != "forall" for slot, at in slots_in(each) if at.sort == "int"}
    for atom in present if in_use else ():
        if atom.op not in ("sum", "norm"):
            continue
        arrays = {part.args[0] for part in subterms(atom) if part.op == "apply"}
        if (atom, "bounds") in done or not any(head in arrays for _, head, _ in in_use):
            continue
        done.add((atom, "bounds"))
        if atom.op == "norm":
            coordinates, [entry] = opened(atom, context.variables)
            yield summed_sign(context, coordinates, multiply(entry, entry), rules.square(entry))
        for ranges, body in openings(atom, context.variables, 2) if atom.op == "sum" else ():
            is_in_use = any(slot in in_use for slot, _ in slots_in(body))
            if is_in_use and (sign := monomial_sign(context.under(ranges), body)):
                yield summed_sign(context, ranges, sign.size, sign.theorem)


def _entrywise_laws(
    context: Context, statement: Term, present: Sequence[Term], done: set[object], thorough: bool
) -> Iterator[Theorem]:
    """Arrays differ exactly where the squares of their differences have a positive sum."""
    for quantified, asserted in polarities(statement):
        found = None if asserted or (quantified,) in done else entrywise(quantified, context.variables)
        if found is None or found[1].switched or len(monomials(found[1])) > MOST_ENTRY_TERMS:
            continue
        done.add((quantified,))
        ranges, entry = found
        differs = greater(total(ranges, multiply(entry, entry)))
        sums = [atom for atom in atoms(differs) if atom.op == "sum"]
        is_plain = all(atom.op in ("variable", "apply") for atom in atoms(entry))
        is_familiar = 2 * sum(atom in present for atom in sums) >= len(sums)
        if (thorough or is_plain or is_familiar) and for_each(ranges, equal(entry)) is quantified:
            law, known = vanishes_with_squares(ranges, entry), context.facts.get(negate(quantified))
            usable = restate(differs, law, known) if known else restate(either(quantified, differs), law)
            yield simplify_fact(context, usable)
