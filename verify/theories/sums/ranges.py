"""Brings sums over different ranges together: by unrolling, shifting, widening, peeling off an end, or splitting."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import field
from itertools import permutations, product

from verify.documents.records import record
from verify.kernel import rules
from verify.kernel.arithmetic import (
    ONE,
    ZERO,
    add,
    constant,
    multiply,
    subtract,
    value_of,
)
from verify.kernel.binders import over, substitute, total
from verify.kernel.formulas import at_least, choose, equal, indicator, within
from verify.kernel.terms import Range, Rational, Term, free_in
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.signs import show_all
from verify.prove.rewriting.steps import Rewrite
from verify.prove.terms.derived import Step, restate
from verify.prove.terms.indexing import (
    direction_in,
    has_offsets,
    index_places,
    opened,
    openings,
    ranges_in,
)
from verify.prove.terms.parts import is_closed
from verify.prove.terms.polynomials import constant_part, unswitched

SHORT = 12  # a range of fixed length up to this is written out at once
LONG = 1000  # and up to this, once all else has failed
MOST_PEELED = 4  # terms from one end of a range


@record()
class Style:
    """How to rewrite the ranges of sums and products."""

    written_out: int = 0  # ranges of fixed length up to this are unrolled
    shifted: bool = False  # an index is shifted until the arrays in the sum take it bare
    ends: Mapping[tuple[Term, int], Rational] = field(default_factory=dict)  # terms are peeled off down to these

    def __call__(self, context: Context, term: Term) -> Step | None:
        return _restyled(self, context, term)


def shifts_indices(context: Context) -> bool:
    return isinstance(context.style, Style) and context.style.shifted


def _length(each: Range) -> Rational | None:
    return value_of(add(subtract(each.high, each.low), ONE))


def longest_fixed_range(statements: Iterable[Term]) -> int:
    lengths = [_length(each) for _, each in ranges_in(statements, ("sum", "prod", "norm"))]
    return int(max([length for length in lengths if length is not None and length <= LONG], default=0))


def _offset(each: Range, body: Term) -> tuple[Term, bool] | None:
    """If the arrays take the index shifted or reversed: how to put that right."""
    signs = {place: direction_in(each, place) for place in index_places(body) if each.variable in place.free}
    if set(signs.values()) not in ({1}, {-1}):
        return None
    place = min(signs, key=constant_part)
    rest = substitute(place, {each.variable: ZERO})
    if place is each.variable or not is_closed(rest):
        return None
    return (subtract(ZERO, rest), False) if signs[place] == 1 else (rest, True)


def _end_keys(each: Range) -> Iterator[tuple[tuple[Term, int], Rational]]:
    """Each end is known by the high end without its constant. Inwards is upwards for both numbers."""
    moving = subtract(each.high, constant(constant_part(each.high)))
    yield (moving, 1), -constant_part(each.high)
    if value_of(each.low) is not None:
        yield (moving, -1), constant_part(each.low)


def common_ends(statements: Iterable[Term]) -> dict[tuple[Term, int], Rational]:
    """Where ranges differ by a few terms at an end: the innermost of those ends."""
    seen: dict[tuple[Term, int], set[Rational]] = {}
    for _, each in ranges_in(statements, ("sum", "prod", "norm")):
        for key, place in _end_keys(each):
            seen.setdefault(key, set()).add(place)
    return {key: max(places) for key, places in seen.items() if 0 < max(places) - min(places) <= MOST_PEELED}


def _restyled(style: Style, context: Context, term: Term) -> Step | None:
    if term.op not in ("sum", "prod"):
        return None
    ranges, [body] = opened(term, context.variables)
    for each in ranges:
        inner = total([other for other in ranges if other is not each], body)
        for change in (_written_out, _shifted, _peeled):
            if step := change(style, context, term.op, each, inner):
                return step
    return None


@extensions.rewrites("sum")
def widened(context: Context, atom: Term) -> Step | None:
    """A range that depends on an outer index becomes a filter on that index's range, so the sums can be exchanged."""
    for outer in [each for each in context.ranges if each.variable in free_in(atom.limits)]:
        for (each,), body in openings(atom, context.variables, 1):
            law = rules.range_widen(each, body, outer.low, outer.high)
            inside = show_all(context, [at_least(each.low, outer.low), at_least(outer.high, each.high)])
            if outer.variable in free_in(each[1:]) and inside is not None:
                wide = total([outer._replace(variable=each.variable)], multiply(indicator(within([each])), body))
                return wide, restate(equal(atom, wide), law, *inside)
    return None


def _fold(op: str, parts: Iterable[Term]) -> Term:
    return add(*parts) if op == "sum" else multiply(*parts)


def _written_out(style: Style, context: Context, op: str, each: Range, body: Term) -> Step | None:
    if (length := _length(each)) is None or length > style.written_out:
        return None
    parts = [substitute(body, {each.variable: member}) for member in rules.members(each)]
    return _fold(op, parts), rules.range_unroll(op, each, body)


def _shifted(style: Style, context: Context, op: str, each: Range, body: Term) -> Step | None:
    found = _offset(each, body) if style.shifted else None
    if found is None:
        return None
    offset, backwards = found
    if backwards:
        ends = subtract(offset, each.high), subtract(offset, each.low)
    else:
        ends = subtract(each.low, offset), subtract(each.high, offset)
    moved = substitute(body, {each.variable: (subtract if backwards else add)(offset, each.variable)})
    return over(op, [Range(each.variable, *ends)], moved), rules.range_shift(op, each, body, offset, backwards)


def _peeled(style: Style, context: Context, op: str, each: Range, body: Term) -> Step | None:
    for key, place in _end_keys(each):
        if place < style.ends.get(key, place):
            at_top = key[1] == 1
            end, last = (each.high, subtract(each.high, ONE)) if at_top else (each.low, each.low)
            rest = each._replace(high=last) if at_top else each._replace(low=add(last, ONE))
            member = choose(at_least(each.high, each.low), substitute(body, {each.variable: end}), _fold(op, []))
            result = _fold(op, [over(op, [rest], body), member])
            laws = rules.range_split(op, each, body, last), *[rules.range_empty(op, r, body) for r in (each, rest)]
            return result, context.search.obvious(equal(over(op, [each], body), result), *laws)
    return None


def splitting_laws(context: Context, present: Sequence[Term]) -> Iterator[Theorem]:
    """Between sums, or products, of one term over different ranges."""
    alike: dict[tuple[str, Term], dict[Range, None]] = {}
    filtered: dict[Term, dict[Range, None]] = {}
    for atom in [each for each in present if each.op in ("sum", "prod")]:
        ranges, [body] = opened(atom, context.variables)
        for (each,), inner in openings(atom, context.variables, 1) if atom.op == "sum" else [(tuple(ranges), body)]:
            alike.setdefault((atom.op, inner), {})[each] = None
            if inner.switched and inner.op == "times":
                filtered.setdefault(unswitched(inner), {})[each] = None
    for (op, body), own in alike.items():
        for whole, part in permutations(own, 2):
            if whole.low is part.low or whole.high is part.high:
                last = part.high if whole.low is part.low else subtract(part.low, ONE)
                yield rules.range_split(op, whole, body, last)
            elif value_of(subtract(part.low, whole.low)) == 1 and value_of(subtract(part.high, whole.high)) == 1:
                yield from (rules.range_split(op, whole._replace(high=part.high), body, last) for last in whole[1:])
        for part, whole in product(own, filtered.get(body, ())) if op == "sum" else ():
            if part != whole:
                yield rules.range_widen(part, body, whole.low, whole.high)


@extensions.styles(10)
def _styles(context: Context, level: int, plain: Iterable[Rewrite | None]) -> Iterator[Rewrite | None]:
    statements = list(context.facts)
    longest, ends = longest_fixed_range(statements), common_ends(statements)
    if 0 < longest <= SHORT:
        yield Style(written_out=SHORT, ends=ends)
    elif ends:
        yield Style(ends=ends)
    if level > 1 or not (ends or 0 < longest <= SHORT):
        yield from plain
    if has_offsets(statements):
        yield Style(shifted=True)
    if longest > SHORT and (level > 1 or not free_in(statements)):
        yield Style(written_out=longest)
