"""Rewrites that bring sums over different ranges together: unrolling, shifting the index, and peeling off an end."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, ZERO, add, constant, multiply, square_root, subtract, summands, value_of
from verify.kernel.binders import guarded_range, over, substitute, total
from verify.kernel.formulas import at_least, both, choose, equal
from verify.kernel.terms import Range, Rational, Term
from verify.prove.context import Context, RangeStyle
from verify.prove.derived import Step
from verify.prove.parts import constant_part, index_names, opened, subterms

SHORT, LONG = 12, 1000


def _length(each: Range) -> Rational | None:
    return value_of(add(subtract(each.high, each.low), ONE))


def _is_short(context: Context, each: Range) -> bool:
    return (length := _length(each)) is not None and length <= context.style.written_out


def _ranges_in(statements: Iterable[Term], ops: tuple[str, ...]) -> Iterator[tuple[Term, Range]]:
    for part in dict.fromkeys(part for statement in statements for part in subterms(statement)):
        if part.op == "forall" and "forall" in ops and (guarded := guarded_range(part.bound[0], part.args[0])):
            yield part, guarded[0]
        elif part.op in ops:
            yield from ((part, each) for each in part.ranges)


def longest_fixed_range(statements: Iterable[Term]) -> int:
    lengths = [_length(each) for _, each in _ranges_in(statements, ("sum", "prod", "norm", "forall"))]
    return int(max([length for length in lengths if length is not None and length <= LONG], default=0))


def _offset(each: Range, body: Term) -> tuple[Term, bool] | None:
    """If the arrays take the index shifted or reversed: how to put that right."""
    places = [a for part in subterms(body) if part.op == "apply" for a in part.args[1:] if a.sort == "int"]
    signs = {place: dict(summands(place)).get(each.variable) for place in places if each.variable in place.free}
    if not signs or len(set(signs.values())) > 1 or next(iter(signs.values())) not in (1, -1):
        return None
    place = min(signs, key=constant_part)
    rest = substitute(place, {each.variable: ZERO})
    if place is each.variable or any(v.name.startswith("#") for v in rest.free):
        return None
    return (subtract(ZERO, rest), False) if signs[place] == 1 else (rest, True)


def _offsets(each: Range, body: Term) -> set[Term]:
    """What is added to the index where an array takes it."""
    places = [a for part in subterms(body) if part.op == "apply" for a in part.args[1:] if a.sort == "int"]
    return {subtract(place, each.variable) for place in places if dict(summands(place)).get(each.variable) == 1}


def shifted_style(statements: Sequence[Term]) -> RangeStyle | None:
    """If some index is taken with an offset: the style that shifts it, and peels the ranges that then arise."""
    found = list(_ranges_in(statements, ("sum", "prod", "forall")))
    moved = [
        Range(each.variable, add(each.low, offset), add(each.high, offset))
        for part, each in found
        if (offsets := _offsets(each, part.args[0])) - {ZERO}
        for offset in offsets
        if value_of(offset) is not None
    ]
    if not (moved or any(part.op != "forall" and _offset(each, part.args[0]) for part, each in found)):
        return None
    return RangeStyle(shifted=True, ends=_innermost([*moved, *[each for part, each in found if part.op != "forall"]]))


def _end_keys(each: Range) -> Iterator[tuple[tuple[Term, int], Rational]]:
    """Each end is known by the high end without its constant. Inwards is upwards for both numbers."""
    moving = subtract(each.high, constant(constant_part(each.high)))
    yield (moving, 1), -constant_part(each.high)
    if value_of(each.low) is not None:
        yield (moving, -1), constant_part(each.low)


def common_ends(statements: Iterable[Term]) -> dict[tuple[Term, int], Rational]:
    return _innermost(each for _, each in _ranges_in(statements, ("sum", "prod", "norm")))


def _innermost(ranges: Iterable[Range]) -> dict[tuple[Term, int], Rational]:
    """Where ranges differ by a few terms at an end: the innermost of those ends."""
    seen: dict[tuple[Term, int], set[Rational]] = {}
    for each in ranges:
        for key, place in _end_keys(each):
            seen.setdefault(key, set()).add(place)
    return {key: max(places) for key, places in seen.items() if 0 < max(places) - min(places) <= 4}


def restyled(context: Context, term: Term) -> Step | None:
    if context.style == RangeStyle() or not term.bound:
        return None
    if term.op == "forall":
        return _written_out_forall(context, term)
    if term.op == "norm" and _is_short(context, term.ranges[0]):
        square = multiply(term, term)
        laws = rules.root_law(square), rules.norm_law(term)
        return square_root(square), context.search.obvious(equal(term, square_root(square)), *laws)
    if term.op not in ("sum", "prod"):
        return None
    ranges, [body] = opened(term, context.variables)
    for each in ranges:
        inner = total([other for other in ranges if other is not each], body)
        for change in (_written_out, _shifted, _peeled):
            if step := change(context, term.op, each, inner):
                return step
    return None


def _fold(op: str, parts: Iterable[Term]) -> Term:
    return add(*parts) if op == "sum" else multiply(*parts)


def _written_out_forall(context: Context, term: Term) -> Step | None:
    guarded = guarded_range(term.bound[0], term.args[0])
    if guarded is None or not _is_short(context, guarded[0]):
        return None
    [name] = index_names(1, term.free)
    each, body = guarded[0]._replace(variable=name), substitute(guarded[1], {term.bound[0]: name})
    result = both(*[substitute(body, {name: member}) for member in rules.members(each)])
    law = rules.range_unroll("forall", each, body)
    return (result, law) if law.conclusion is equal(term, result) else None


def _written_out(context: Context, op: str, each: Range, body: Term) -> Step | None:
    if not _is_short(context, each):
        return None
    parts = [substitute(body, {each.variable: member}) for member in rules.members(each)]
    return _fold(op, parts), rules.range_unroll(op, each, body)


def _shifted(context: Context, op: str, each: Range, body: Term) -> Step | None:
    found = _offset(each, body) if context.style.shifted else None
    if found is None:
        return None
    offset, backwards = found
    ends = [subtract(offset, end) for end in each[:0:-1]] if backwards else [subtract(end, offset) for end in each[1:]]
    moved = substitute(body, {each.variable: (subtract if backwards else add)(offset, each.variable)})
    return over(op, [Range(each.variable, *ends)], moved), rules.range_shift(op, each, body, offset, backwards)


def _peeled(context: Context, op: str, each: Range, body: Term) -> Step | None:
    for key, place in _end_keys(each):
        if place < context.style.ends.get(key, place):
            at_top = key[1] == 1
            end, last = (each.high, subtract(each.high, ONE)) if at_top else (each.low, each.low)
            rest = each._replace(high=last) if at_top else each._replace(low=add(last, ONE))
            member = choose(at_least(each.high, each.low), substitute(body, {each.variable: end}), _fold(op, []))
            result = _fold(op, [over(op, [rest], body), member])
            laws = rules.range_split(op, each, body, last), *[rules.range_empty(op, r, body) for r in (each, rest)]
            return result, context.search.obvious(equal(over(op, [each], body), result), *laws)
    return None
