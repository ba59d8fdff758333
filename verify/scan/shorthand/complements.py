"""Unions, complements and the second of two values, through the probabilities of intersections."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex, run_of
from verify.language.syntax.tokens import Token
from verify.scan import prose
from verify.scan.reading.densities import Density
from verify.scan.survey import Formula

# An event, as the polynomial that its indicator is in those of plain events. These go by their spellings.
Indicator = Counter[frozenset[str]]
_MOST_EVENTS = 4
_PAIRS = ({"0", "1"}, {"minus_1", "1"}, {"1", "2"})
_TWO = re.compile(
    r"binary|(?:two|2).(?:class|categor|outcomes|hypothes)|bernoulli|二分类|\\in\s*(?:\\left)?\\\{\s*[-+]?\s*[01]\s*,\s*[-+]?\s*1\s*(?:\\right)?\\\}",
    re.I,
)
_MORE = re.compile(
    r"multi.?(?:class|nomial)|softmax|\b(?:three|several|more|many|\$?K\$?) (?:than|class|categor|values)|多分类", re.I
)


def binary_in(densities: Sequence[Density], formula: Formula) -> dict[str, Tex]:
    """The variables that show just two values, where the text has lately spoken of two. Each with its event `y = 1`."""
    values: dict[str, dict[str, Tex]] = defaultdict(dict)
    for event in (each for density in densities for each in (*density.of, *density.given)):
        is_placed = [sign.text for sign in event.signs] == ["="]
        name, value = event.children if is_placed else (event, event)
        values[spelling(name)][spelling(value).removeprefix("plus_")] = event
    found = {name: own["1"] for name, own in values.items() if own.keys() in _PAIRS}
    if len(found) != 1 or not prose.last_says(formula, _TWO, _MORE):
        return {}
    # Values 1 and 2 may well have a 0 beside them, unless they number classes.
    return {name: event for name, event in found.items() if "2" not in values[name] or "C" in formula.piece.text}


def through_intersections(binary: Mapping[str, Tex], density: Density) -> Tex | None:
    events: dict[str, Tex] = {}
    members = [*density.of, *density.given]
    if len(members) + sum(node.kind == "times" for each in members for node in each.walk()) > _MOST_EVENTS:
        return None
    of, given = (_all_of([_indicator(each, binary, events) for each in own]) for own in (density.of, density.given))
    if not given or (events.keys() == {*map(spelling, members)} and len(of) == len(given) == 1):
        return None
    common = frozenset.intersection(*given)

    def chance(indicator: Indicator) -> Tex:
        span = density.head.span
        own = [
            (sorted(names - common), count)
            for names, count in sorted(indicator.items(), key=lambda each: (-each[1], sorted(each[0])))
        ]
        conditions = [events[name] for name in sorted(common)]
        terms = [
            (density.at([events[each] for each in names], conditions), count)
            for names, count in own
            for _ in range(abs(count))
        ]
        if len(terms) == 1 and terms[0][1] > 0:
            return terms[0][0]
        signs = tuple(Token("", "+" if count > 0 else "-", span) for _, count in terms)
        return (
            Tex("sum", span, children=tuple(term for term, _ in terms), signs=signs)
            if terms
            else Tex("number", span, "0")
        )

    above = chance(_all_of([of, given]))
    return above if len(given) == 1 else Tex("fraction", density.head.span, children=(above, chance(given)))


def _indicator(event: Tex, binary: Mapping[str, Tex], events: dict[str, Tex]) -> Indicator:
    """It adds the plain events that it meets to `events`."""

    def of(part: Tex) -> Indicator:
        return _indicator(part, binary, events)

    factors = event.factors
    places = [n for n, each in enumerate(factors) if each.is_("times", "∪", "∩", "∖")]
    signs = {factors[n].text for n in places}
    if len(signs) == 1 and not any(each.has_dots for each in factors):  # a mixture needs brackets
        ends = list(zip([-1, *places], [*places, len(factors)], strict=True))
        if all(end > start + 1 for start, end in ends):
            first, *others = (of(run_of(factors[start + 1 : end])) for start, end in ends)
            if signs == {"∪"}:
                return _not(_all_of([*map(_not, [first, *others])]))
            return _all_of([first, *(others if signs == {"∩"} else map(_not, others))])
    if event.is_("brackets", "()", "{}") and event.children and event.children[0].kind in ("run", "chain"):
        return of(event.children[0])
    if (negated := _negated(event)) is not None:
        return _not(of(negated))
    if [sign.text for sign in event.signs] == ["="] and (one := binary.get(spelling(event.children[0]))):
        events[spelling(one)] = one
        is_it = spelling(event.children[1]).removeprefix("plus_") == "1"
        return Counter({frozenset([spelling(one)]): 1}) if is_it else _not(of(one))
    events[spelling(event)] = event
    return Counter({frozenset([spelling(event)]): 1})


def _negated(event: Tex) -> Tex | None:
    """The A of `A^c` and of `\\neg A`."""
    if len(event.factors) == 2 and event.factors[0].is_("operator", "¬"):
        return event.factors[1]
    is_an_event = event.base.kind == "brackets" or (lettered(event) and event.base.text.isupper())
    if event.sup and event.sup.text in ("c", "C", "∁") and is_an_event:
        return Tex("script", event.span, children=event.children, sub=event.sub) if event.sub else event.children[0]
    return None


def _all_of(indicators: Sequence[Indicator]) -> Indicator:
    result: Indicator = Counter({frozenset(): 1})
    for indicator in indicators:
        product: Indicator = Counter()
        for ours, count in result.items():
            for theirs, other in indicator.items():
                product[ours | theirs] += count * other
        result = Counter({names: count for names, count in product.items() if count})
    return result


def _not(indicator: Indicator) -> Indicator:
    result: Indicator = Counter({frozenset(): 1})
    result.subtract(indicator)
    return Counter({names: count for names, count in result.items() if count})
