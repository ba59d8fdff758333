"""A sum or an expectation keeps an order, and an event that implies another is no likelier."""

from __future__ import annotations

from dataclasses import replace

from verify.language.latex.parsing.names import spelling
from verify.language.latex.parsing.tree import Tex, run_of
from verify.scan.reading import trees
from verify.scan.reading.densities import outside_densities
from verify.scan.reading.means import mean_of, means_in, outside_means, presumed_fixed
from verify.scan.reading.uses import CONSTANTS


def core_of(relation: Tex) -> Tex | None:
    """A statement about one term or one outcome, from which the relation follows."""
    sign, sides = relation.signs[0].text, relation.children
    if sign not in ("=", "<=", ">="):
        return None
    left, right = sides
    while inner := _within(*map(_bare, (left, right))):
        left, right = inner
    # What is usually positive need not be so where it is random.
    fixed = presumed_fixed(relation) | {each.stem for each in outside_means(relation)}
    doubtful = {each.stem for side in (left, right) for each in outside_means(outside_densities(side))} - fixed
    if not doubtful.isdisjoint(CONSTANTS):
        return None
    if (ours := _event(left)) and (theirs := _event(right)):
        return trees.joined([theirs, ours] if sign == ">=" else [ours, theirs], "iff" if sign == "=" else "implies")
    return replace(relation, children=(left, right)) if sign != "=" and left is not sides[0] else None


def _bare(tex: Tex) -> Tex:
    return _bare(tex.children[0]) if tex.is_("brackets", "()", "[]") and tex.children else tex


def _within(left: Tex, right: Tex) -> tuple[Tex, Tex] | None:
    (ours, *our_rest), (theirs, *their_rest) = left.factors, right.factors
    if not (our_rest and their_rest) or spelling(ours) != spelling(theirs):
        return None
    is_an_average = spelling(ours) in ("fraction_1_and_n_end", "fraction_1_and_N_end", "fraction_1_and_m_end")
    if ours.base.is_("operator", "sum") or (is_an_average and our_rest[0].base.is_("operator", "sum")):
        return run_of(our_rest), run_of(their_rest)
    one, other = mean_of(ours, our_rest), mean_of(theirs, their_rest)
    if not (one and other) or [*map(spelling, one.given)] != [*map(spelling, other.given)]:
        return None
    # Within an inner expectation, what the outer one runs over would pass for a constant.
    is_whole = not any(each.rest or each.powers or any(means_in(each.body)) for each in (one, other))
    return (one.body, other.body) if is_whole else None


def _event(tex: Tex) -> Tex | None:
    """The c of `\\mathbb{1}[c]`."""
    factors = _bare(tex).factors
    is_one = len(factors) == 2 and factors[0].is_("number", "1") and factors[0].font and factors[1].kind == "brackets"
    return factors[1].children[0] if is_one and factors[1].children and factors[1].children[0].kind == "chain" else None
