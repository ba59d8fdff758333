"""What the search knows of a sum or product that occurs: its sign, its terms, and its value if it has none."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import permutations

from verify.kernel import rules
from verify.kernel.arithmetic import factors, log, monomial_of, multiply
from verify.kernel.binders import for_each, substitute, total
from verify.kernel.formulas import at_least, either, equal, greater, negate
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.forms import polarities
from verify.prove.facts.matching import slots_in
from verify.prove.facts.signs import Sign, monomial_sign, show_all, shows, signed
from verify.prove.facts.throughout import each_of, for_each_proof
from verify.prove.lemmas.enriching import Round
from verify.prove.rewriting.simplify import simplify_fact
from verify.prove.terms.derived import restate, split, supposing
from verify.prove.terms.indexing import entrywise, opened, openings
from verify.prove.terms.parts import atoms, monomials, subterms
from verify.prove.terms.polynomials import root_of
from verify.theories.sums.ranges import splitting_laws
from verify.theories.sums.summing import summed_sign, summed_strictly, vanishes_with_squares

MOST_ENTRY_TERMS = 12  # in a difference of arrays that is squared


@extensions.signs("sum")
def _sum_sign(context: Context, atom: Term) -> Sign | None:
    ways = openings(atom, context.variables)
    for ranges, body in sorted(ways, key=lambda way: root_of(way[1]) is None):
        sign = monomial_sign(context.under(ranges), body) if monomials(body) == (body,) else None
        if sign is None:
            continue
        inhabited = show_all(context, [at_least(r.high, r.low) for r in ranges]) if sign.strict else None
        if inhabited is not None:
            return signed(
                atom, sign.direction, True, summed_strictly(context, ranges, sign.size, sign.theorem), *inhabited
            )
        if total(ranges, body) is atom:
            return signed(atom, sign.direction, False, summed_sign(context, ranges, sign.size, sign.theorem))
    return None


@extensions.signs("prod")
def _product_sign(context: Context, atom: Term) -> Sign | None:
    """Of factors that are not negative: one is 0, or it is a power of e."""
    ranges, [factor] = opened(atom, context.variables)
    if (weak := shows(context.under(ranges), at_least(factor))) is None:
        return None
    obvious, nonzero = context.search.obvious, negate(equal(factor))
    positive = for_each_proof(context, ranges, obvious(greater(factor), weak, each_of(ranges, nonzero)))
    laws = rules.product_law(ranges[0], factor), rules.exp_sign(total(ranges, log(factor)))
    return signed(atom, 1, False, obvious(at_least(atom), supposing(for_each(ranges, nonzero), positive), *laws))


@extensions.lemmas("sum", "prod")
def _empty_range_laws(context: Context, atom: Term) -> Iterator[Theorem]:
    own_ranges, [own_body] = opened(atom, context.variables)
    for ranges, body in openings(atom, context.variables, 1) if atom.op == "sum" else [(own_ranges, own_body)]:
        if not shows(context, at_least(ranges[0].high, ranges[0].low)):
            yield rules.range_empty(atom.op, ranges[0], body)
        if atom.op == "prod":
            yield from split(rules.product_law(ranges[0], body))[1:]


@extensions.rounds(10)
def _between_sums(now: Round) -> Iterator[tuple[Theorem, bool]]:
    context = now.context
    if now.number == 0:
        yield from [(simplify_fact(context, law), False) for law in splitting_laws(context, now.atoms)]
    yield from ((law, False) for law in _term_bounds(context, now.atoms, now.done))
    for statement in now.statements:
        laws = _entrywise_laws(context, statement, now.atoms, now.done, now.thorough)
        yield from ((law, statement in context.focus) for law in laws)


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
        if found is None or len(monomials(found[1])) > MOST_ENTRY_TERMS:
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


@extensions.splits(20)
def _positive_factors(context: Context, parts: list[Term]) -> Iterator[Term]:
    for product in [part for part in parts if part.op == "prod"]:
        ranges, [factor] = opened(product, context.variables)
        if shows(context.under(ranges), at_least(factor)):
            yield for_each(ranges, greater(factor))


@extensions.vectors(10)
def _factors_of_double_sums(context: Context, index: Term, _: int) -> Iterator[Term]:
    """In a double sum of the goal, the product of all that depends on one index alone."""
    for atom in [each for said in context.focus for each in atoms(said) if each.op == "sum" and len(each.bound) == 2]:
        for own, other in permutations(atom.bound):
            powers = {each: e for each, e in factors(atom.args[0]) if own in each.free and other not in each.free}
            if len(powers) > 1:
                yield substitute(monomial_of(powers), {own: index})
