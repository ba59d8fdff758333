"""A formula as a row of slots, in which each usual slip changes just one.

Every term has a sign and a coefficient, every factor a power and every letter an index, printed or not.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from verify.language.latex.parsing.binding import bound_by
from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.names.scripts import is_transposition
from verify.scan.links import DIRECTIONS
from verify.scan.reading.equations import counted

Kind = Literal["sign", "coefficient", "power", "index", "letter", "relation", "fixed"]
BLANK, NO_INDEX, TRANSPOSED, EDGE = "1", "none", "⊤", "edge"
_ORDERS = {-1: "≤", 0: "=", 1: "≥"}
_LONGEST_INDEX = 3  # letters, as in `a_{ijk}`


class Slot(NamedTuple):
    kind: Kind
    text: str
    node: Tex  # the sum of a sign, the term of a coefficient, the factor of a script, or else what it shows
    shown: Tex | None = None  # a coefficient or a script that is printed
    position: int = 0  # of the term that a sign leads
    within: Within | None = None
    length: int = 0  # of the term that a sign leads, in slots


class Within(NamedTuple):
    """What stands around a term."""

    depth: int = 0
    is_negated: bool = False
    is_squared: bool = False  # it stands directly in a norm, or in brackets that are squared or transposed
    is_an_argument: bool = False
    bound: frozenset[str] = frozenset()
    is_a_limit: bool = False  # of a sum or an integral


def of_a_side(side: Tex) -> list[Slot]:
    return [Slot("fixed", EDGE, side), *_terms(side, Within()), Slot("fixed", EDGE, side)]


def of_a_relation(chain: Tex, position: int = 0, is_a_link: bool = False) -> Slot:
    """Within a side, as in an event, either direction is as likely to be meant."""
    sign = chain.signs[position].text
    way = DIRECTIONS.get(sign)
    return Slot("relation" if way and is_a_link else "fixed", sign if way is None else _ORDERS[way], chain)


def _terms(tex: Tex, within: Within) -> Iterator[Slot]:
    if tex.kind in ("list", "chain"):
        for position, part in enumerate(tex.children):
            if position and tex.kind == "chain":
                yield of_a_relation(tex, position - 1)
            elif position:
                yield Slot("fixed", tex.signs[position].text if tex.signs else ",", tex)
            yield from _terms(part, within)
        return
    is_a_sum = tex.kind == "sum"
    for position, term in enumerate(tex.children if is_a_sum else [tex]):
        sign = tex.signs[position].text if is_a_sum else "+"
        factors = [each for each in term.factors if not each.is_("times", "·", "×", "*")]
        number = factors.pop(0) if factors and _is_a_number(factors[0]) else None
        rest = list(_factors(factors, within._replace(is_negated=within.is_negated != (sign == "-"))))
        yield Slot("sign" if sign in "+-" else "fixed", sign, tex, None, position, within, 2 + len(rest))
        yield Slot("coefficient", _number(number) if number else BLANK, term, number, position, within)
        yield from rest


def _is_a_number(tex: Tex) -> bool:
    parts = tex.children if tex.kind == "fraction" else [tex]
    return all(each.is_("number") and not each.font for each in parts)


def _number(tex: Tex) -> str:
    return tex.text or "/".join(each.text for each in tex.children)


def _factors(factors: Sequence[Tex], within: Within) -> Iterator[Slot]:
    for before, factor in zip((None, *factors), factors, strict=False):
        base, symbol = factor.base, lettered(factor)
        powers = list(symbol.powers) if symbol else list(filter(None, [factor.sup]))
        if factor.sub and base.kind in ("operator", "word"):
            within = within._replace(bound=within.bound | bound_by(factor))
        if symbol:
            letter = next(node for node in factor.walk() if node.kind in ("letter", "word"))
            yield Slot("letter" if letter.kind == "letter" else "fixed", symbol.stem, letter, within=within)
            yield from (Slot("fixed", mark, factor) for mark in symbol.marks)
        elif base.children:
            is_squared = base.text == "‖‖" or any(is_transposition(each) or each.text == "2" for each in powers)
            is_an_argument = bool(before and lettered(before)) and base.kind == "brackets"
            inner = Within(within.depth + 1, within.is_negated, is_squared, is_an_argument, within.bound)
            yield Slot("fixed", "(" if base.text in ("()", "[]", "{}") else f"{base.kind} {base.text}", base)
            for part in base.children:
                yield from (*_terms(part, inner), Slot("fixed", ")", base))
        else:
            yield Slot("fixed", base.text, base)
        if base.kind == "operator":
            limits = filter(None, (factor.sub, *powers))
            yield from (each for limit in limits for each in _script(limit, within._replace(is_a_limit=True)))
            continue
        for script in filter(None, (symbol.sub, symbol.upper) if symbol else [factor.sub]):
            yield from _script(script, within, factor if script is factor.sub else None)
        if symbol and base.kind != "word" and not (symbol.sub or symbol.upper):
            yield Slot("index", NO_INDEX, factor, within=within)
        if len(powers) > 1 or (powers and not _is_a_plain_power(powers[0], base)):
            inner = within._replace(depth=within.depth + 1, is_squared=False, is_an_argument=False)
            for power in powers:
                yield from (Slot("fixed", "^", factor), *_terms(power, inner), Slot("fixed", ")", factor))
        elif base.kind not in ("word", "times", "symbol"):
            text = BLANK if not powers else TRANSPOSED if is_transposition(powers[0]) else _written(powers[0])
            yield Slot("power", text, factor, next(iter(powers), None), within=within)


def _is_a_plain_power(power: Tex, base: Tex) -> bool:
    return not base.is_("letter", "e") and (not power.letters or counted(power) is not None)


def _written(tex: Tex) -> str:
    own = counted(tex)
    return f"{own[0].text}{own[1]:+}" if own and own[1] else spelling(tex).replace("minus_", "-")


def _script(script: Tex, within: Within, factor: Tex | None = None) -> Iterator[Slot]:
    is_short = len(script.factors) <= _LONGEST_INDEX and all(not each.parts for each in script.factors)
    if is_short or counted(script):
        yield Slot("index", _written(script), factor or script, script, within=within)
    elif script.kind in ("list", "chain"):
        yield from (each for part in script.children for each in _script(part, within))
    else:
        inner = within._replace(depth=within.depth + 1)
        yield from (Slot("fixed", "_", script), *_terms(script, inner), Slot("fixed", ")", script))
