"""Equal arguments give equal values, for the pairs of atoms that differ only in their arguments."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import combinations

from verify.kernel.binders import for_each, rebuild
from verify.kernel.formulas import FALSE, both, equal, negate
from verify.kernel.terms import Sort, Term
from verify.kernel.theorem import Theorem, assume, congruence, discharge, rewrite, specialise
from verify.prove.facts.context import Context
from verify.prove.facts.search import fallible
from verify.prove.facts.signs import shows
from verify.prove.facts.throughout import each_of
from verify.prove.terms.derived import restate, supposing
from verify.prove.terms.indexing import opened
from verify.prove.terms.parts import about_integers, is_entry, is_opaque

MOST_ALIKE = 12  # atoms of one function, of which every pair is formed
MOST_ARRAY_PAIRS = 6  # each brings in a distance


def congruences(context: Context, present: Iterable[Term], done: set[object], thorough: bool) -> Iterator[Theorem]:
    alike: dict[tuple[object, ...], list[Term]] = {}
    for atom in present:
        if is_entry(atom) or (is_opaque(atom) and atom.args):
            alike.setdefault((atom.op, atom.args[0] if is_entry(atom) else None), []).append(atom)
    pairs = [pair for atoms in alike.values() for pair in combinations(atoms[:MOST_ALIKE], 2)]
    of_numbers = [pair for pair in pairs if all(isinstance(a.sort, str) for a, _ in _differing(*pair))]
    of_arrays = [pair for pair in pairs if thorough and pair not in of_numbers]
    for pair in of_numbers + of_arrays[:MOST_ARRAY_PAIRS]:
        if pair not in done:
            done.add(pair)
            if law := _congruence(context, *pair):
                yield law


def _differing(left: Term, right: Term) -> list[tuple[Term, Term]]:
    return [(a, b) for a, b in zip(left.args, right.args, strict=True) if a is not b]


def _same(context: Context, a: Term, b: Term) -> tuple[Term, Theorem] | None:
    """A condition, and that the arguments are equal where it is assumed."""
    if isinstance(a.sort, str):
        same = equal(a, b)
        hopeless = same is FALSE or (about_integers(same) and shows(context, negate(same)))
        return None if hopeless else (same, assume(same))
    if a.op != "array" or b.op != "array" or a.limits != b.limits:
        return None
    (ranges, old), (_, new) = [opened(each, context.variables | a.free | b.free) for each in (a, b)]
    same = equal(old[0], new[0])
    return for_each(ranges, same), congruence("array", ranges, old, new, each_of(ranges, same))


def _common_sort(a: Sort, b: Sort) -> Sort:
    return a if a == b else "real" if isinstance(a, str) else (a[0], "real")


@fallible
def _congruence(context: Context, left: Term, right: Term) -> Theorem | None:
    found = [same for pair in _differing(left, right) if (same := _same(context, *pair))]
    if len(found) < len(_differing(left, right)):
        return None
    # Through variables, so that an argument is not also replaced where it stands inside another.
    arguments, changes, values = list(left.args), {}, dict[Term, Term]()
    for place, (a, b) in enumerate(zip(left.args, right.args, strict=True)):
        if a is not b:
            old, new = [context.search.fresh(_common_sort(a.sort, b.sort)) for _ in range(2)]
            arguments[place], changes[old] = old, (new, assume(equal(old, new)))
            values |= {old: a, new: b}
    law = rewrite(rebuild(left, arguments), changes)
    for _, same_variables in changes.values():
        law = discharge(same_variables.conclusion, law)
    theorem = restate(equal(left, right), specialise(law, values), *[proof for _, proof in found])
    return supposing(both(*[condition for condition, _ in found]), theorem)
