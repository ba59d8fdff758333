"""Sums, products, integrals and extremes. A variable that is no index has a few values, the same for all variables."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from functools import reduce

import numpy

from verify.language.latex.parsing.binding import bound_by, free_letters, index_letters
from verify.language.latex.parsing.clauses import listed_members
from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex, run_of
from verify.scan.model import optima, quadrature, symbols, values
from verify.scan.model.base import Model, Unit
from verify.scan.model.places import Place, Term
from verify.scan.model.setting import EXTREMES, NODES
from verify.scan.model.values import Value
from verify.scan.reading.enumerating import INTEGRALS, TO_THE_END, differentials, word_of
from verify.scan.reading.means import variables_of
from verify.scan.reading.uses import COUNTERS

Range = Callable[[Place], list[Place]]
_CANDIDATES = 12  # of an optimiser. Two objectives that rank them alike have the same optimiser
_MOST_TERMS, _OF_A_SLOW_SERIES = 40, 6
_QUADRATURE = [each.tolist() for each in numpy.polynomial.legendre.leggauss(7)]


def reaches_on(model: Model, run: Sequence[Tex]) -> set[str]:
    """The letters for whose sake the last of these factors takes in later terms, as in `\\min_x f(x) + g(x)`."""
    sign = run[-1]
    if any(word_of(each).startswith("arg") for each in run[-2:]):
        return {TO_THE_END}
    if word_of(sign) in EXTREMES and sign.sub:
        return {name.base.text for name, _ in variables_of(sign.sub)}
    if sign.base.is_("operator", "∇") and sign.sub and model.asks("a derivative takes in later terms"):
        return {sign.sub.base.text}
    # Within one link that is as often a slip. Of an earlier relation it is a habit, which the link then shares.
    is_shared = len(model.setting.parts) > 1 and sign.base.is_("operator", "sum")
    if is_shared and model.asks("a sum takes in all later terms"):
        return {TO_THE_END}
    return bound_by(sign) if sign.base.is_("operator", "sum") else set()


def bound(model: Model, first: Tex, rest: Sequence[Tex]) -> Unit | None:
    word = word_of(first)
    if word == "arg" and rest and word_of(rest[0]) in ("min", "max"):
        word, first, rest = f"arg{word_of(rest[0])}", rest[0], rest[1:]
    if not rest:
        return None
    if first.base.kind == "operator" and first.base.text in INTEGRALS:
        return _integral(model, first, rest)
    is_listed = not first.sub and rest[0].base.children and rest[0].base.children[0].kind == "list"
    if not (first.base.is_("operator", "sum", "prod") or (word in EXTREMES and not is_listed)):
        return None
    again = (
        n for n, each in enumerate(rest) if n and each.base.kind == "operator" and bound_by(each) & bound_by(first)
    )
    end = next(again, len(rest)) if first.base.text == "prod" else len(rest)
    rest, after = rest[:end], rest[end:]
    body, where = model.product(rest, run_of(rest)), run_of(rest)
    places = _range(model, first, where, _CANDIDATES if word.startswith("arg") else NODES)
    if places is None:
        return None
    if first.base.text == "prod":
        return lambda place: values.product([body(each) for each in places(place)], where, False), after
    if not word:
        is_a_series = first.sup is not None and first.sup.is_("symbol", "∞")
        return lambda place: (_series if is_a_series else sum)((body(each) for each in places(place)), 0.0), ()
    sign = 1 if "min" in word or word == "inf" else -1

    def scores(place: Place) -> list[float]:
        return [sign * sum(values.entries(body(each))) for each in places(place)]

    among_few = _optimiser(model, first, scores) if word.startswith("arg") else lambda place: sign * min(scores(place))
    variable = over_all_space(first.sub) if first.sub and model.setting.solves_an_extreme else None
    if variable is None or (symbol := lettered(variable)) is None:
        return among_few, ()
    name_at, start = symbols.naming(model, symbol), model.term(variable)

    def extreme(place: Place) -> Value:
        found = None
        with suppress(ArithmeticError, ValueError):
            found = optima.least(lambda at: sign * body(place.with_value(name_at(place), at)), start(place))
        model.has_an_optimum |= found is not None
        return among_few(place) if found is None else found.point if word.startswith("arg") else sign * found.value

    return extreme, ()


def over_all_space(limit: Tex) -> Tex | None:
    """The x of `x` or of `x \\in \\mathbb{R}^n`, unless it is an index or an action."""
    [(name, space)] = found if len(found := variables_of(limit)) == 1 else [(limit, limit)]
    is_free = space is None or (space.base.is_("letter", "R") and not space.sub)
    return name if is_free and name.base.text not in (*COUNTERS, "a") else None


def _series(terms: Iterator[Value], total: Value) -> Value:
    """One that does not soon settle is cut short."""
    sizes = []
    for term in terms:
        total += term
        sizes.append(values.length(term))
        is_slow = len(sizes) == _OF_A_SLOW_SERIES and sizes[-1] > 0.1 * max(sizes)
        if is_slow or (len(sizes) > 2 and max(sizes[-2:]) < 1e-10 * max(sizes)):
            break
    return total


def _optimiser(model: Model, sign: Tex, scores: Callable[[Place], list[float]]) -> Term:
    variables = variables_of(sign.sub) if sign.sub else []
    like = model.term(variables[0][0]) if variables else None

    def optimiser(place: Place) -> Value:
        found = scores(place)
        if max(found) - min(found) < 1e-9:
            raise ValueError("it is not known how the objective depends on the variable")
        ranks = tuple(numpy.argsort(found).tolist())
        kind = values.kind_of(like(place)) if like else "number"
        return symbols.filled(kind, place.point.size, lambda at: place.point.number((ranks, *at)))

    return optimiser


def _range(model: Model, sign: Tex, body: Tex, nodes: int) -> Range | None:
    limit = sign.sub
    if limit is None or limit.is_("number"):
        free = [each.text for each in free_letters(body.factors) if each.text in index_letters(body)]
        letter = next((each for each in free if each in COUNTERS and each not in model.setting.sizes), None)
        return _counting(model, letter, limit, sign.sup) if letter else None
    first, *others = limit.members
    if listed := first.kind == "chain" and listed_members(first, others):
        return _counting(model, first.children[0].text, listed[0], listed[-1])
    if all(each.is_("letter", *COUNTERS) for each in limit.factors) and limit.kind == "run":
        return _nested([_counting(model, each.text, None, sign.sup) for each in limit.factors])
    ranges, known = list[Range](), set[str]()
    for position, member in enumerate(limit.members):
        last = next((each for each in limit.members[position:] if each.kind == "chain"), member)
        is_a_condition = position and (limit.signs[position].text in (":", "|") or known & member.letters)
        found = None if is_a_condition else _of_one(model, member, last, sign, body, nodes)
        if found is None and not position:
            return None
        ranges.append(found or _where(model.truth(member)))
        known |= member.children[0].letters if member.kind == "chain" else member.letters
    return _nested(ranges)


def _of_one(model: Model, member: Tex, last: Tex, sign: Tex, body: Tex, nodes: int) -> Range | None:
    """`last` has the limits, which in `i, j = 1` are those of both."""
    signs = [each.text for each in last.signs] if last.kind == "chain" else []
    name = member if member.kind != "chain" else member.children[len(member.signs) > 1]
    if name.is_("brackets", "()") and name.children:
        parts = [_of_one(model, each, last, sign, body, nodes) for each in name.children[0].members]
        return _nested([each for each in parts if each]) if all(parts) else None
    if not (symbol := lettered(name)):
        return None
    if len(signs) > 1:
        return _nested([_counting(model, symbol.head, None, None, 0), _where(model.truth(member))])
    place = last.children[-1] if signs else None
    if signs == ["="]:
        return _counting(model, symbol.head, place, sign.sup)
    collection = place if signs == ["in"] and place and spelling(place) in model.setting.collections else None
    if symbol.sub and symbol.sub.is_("letter", "i", "j") and collection:  # x_j ∈ D says which j are meant
        symbol = lettered(symbol.sub) or symbol
    is_an_index = not symbol.sub and (symbol.stem in index_letters(body) or symbol.stem in tuple("ijk"))
    condition = [_where(model.truth(member))] if member.kind == "chain" and signs[0] not in ("in", "∼") else []
    head = symbol.head
    if is_an_index and nodes == NODES:
        if collection:
            return lambda at: [at.at_index(head, each) for each in members(model, collection, at)]
        return _nested([_counting(model, head, None, sign.sup), *condition])
    name_at = symbols.naming(model, symbol)

    def each_node(at: Place) -> list[Place]:
        chosen = members(model, collection, at) if collection else range(1, nodes + 1)
        return [at.at_node(name_at(at), node(each)) for each in chosen]

    return _nested([each_node, *condition])


def _is_endless(end: Tex) -> bool:
    return any(each.is_("symbol", "∞") for each in end.walk())


def node(number: Hashable) -> Hashable:
    return "node", number


def members(model: Model, collection: Tex, place: Place) -> Sequence[int]:
    """All there are, unless the formula has other sets to tell it from."""
    every, sets = range(1, place.point.size + 1), sorted(model.setting.collections)
    left_out = 1 + sets.index(spelling(collection)) % len(every) if len(sets) > 1 else 0
    return [each for each in every if each != left_out]


def _counting(model: Model, letter: str, low: Tex | None, high: Tex | None, start: int = 1) -> Range:
    first = model.term(low) if low else None
    last = model.term(high.children[-1] if high.kind == "chain" else high) if high else None
    is_endless = high is not None and high.is_("symbol", "∞")

    def places(place: Place) -> list[Place]:
        begin = _whole(first(place)) if first else start
        end = begin + _MOST_TERMS if is_endless else _whole(last(place)) if last else place.point.size
        if end - begin > _MOST_TERMS:
            raise ValueError("too many terms")
        return [place.at_index(letter, each) for each in range(begin, end + 1)]

    return places


def _whole(value: Value) -> int:
    if type(value) is not float:
        raise ValueError("a limit is no number")
    return math.ceil(value - 1e-9)


def _where(holds: Callable[[Place], bool]) -> Range:
    return lambda place: [place] if holds(place) else []


def _nested(ranges: Sequence[Range]) -> Range:
    return reduce(lambda outer, inner: lambda place: [x for each in outer(place) for x in inner(each)], ranges)


def _integral(model: Model, sign: Tex, rest: Sequence[Tex]) -> Unit | None:
    places, count = differentials(rest), INTEGRALS[sign.base.text]
    inner = sum(INTEGRALS.get(each.base.text, 0) for each in rest[: places[0]]) if places else 0
    if not places or (inner + count > len(places) and not sign.sub):
        return None
    at = places[min(inner + count, len(places)) - 1]
    inside, after = (rest[2:], ()) if at == 0 else (rest[:at], rest[at + 2 :])
    inside = [*[Tex("operator", sign.span, "∫")] * (count - 1), *inside]
    symbol = lettered(rest[at + 1])
    if not (inside and symbol):
        return None
    body, name_at = model.product(inside, run_of(inside)), symbols.naming(model, symbol)
    is_closed = not model.setting.applies_a_function(run_of(inside)) and count + inner == 1
    is_closed &= _is_endless(sign) or not sign.sub
    if is_closed and model.setting.solves_an_integral != model.asks("an integral has its true value"):
        return _over_a_line(model, sign, lambda place, x: body(place.with_value(name_at(place), x))), after
    if not (sign.sub and sign.sup) or _is_endless(sign):
        ends = [each for each in (sign.sub, sign.sup) if each and sign.sup and not _is_endless(each)]
        # A half-line has values of its own.
        numbers: Sequence[Hashable] = [(n, spelling(sign)) if ends else n for n in range(1, NODES + 1)]
        return lambda place: sum((body(place.at_node(name_at(place), node(each))) for each in numbers), 0.0), after
    low, high, model.is_rough = model.term(sign.sub), model.term(sign.sup), True

    def integral(place: Place) -> Value:
        middle, half = (high(place) + low(place)) / 2, (high(place) - low(place)) / 2
        name, pairs = name_at(place), zip(*_QUADRATURE, strict=True)
        return sum((half * weight * body(place.with_value(name, middle + half * x)) for x, weight in pairs), 0.0)

    return integral, after


def _over_a_line(model: Model, sign: Tex, integrand: Callable[[Place, float], Value]) -> Term:
    """Or over a half of it."""
    model.is_rough = True
    ends = [(way, model.term(end)) for way, end in ((1, sign.sub), (-1, sign.sup)) if end and not _is_endless(end)]

    def integral(place: Place) -> Value:
        way, start, rule = (ends[0][0], ends[0][1](place), quadrature.HALF_LINE) if ends else (1, 0, quadrature.LINE)
        return quadrature.total([weight * integrand(place, start + way * x) for x, weight in rule])

    return integral
