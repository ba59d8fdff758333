"""Turns a formula's layout into a function of the place. What has no meaning here is an unknown function."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial

import numpy

from verify.documents.source import SourceError
from verify.language.latex.parsing.derivatives import derivative_of
from verify.language.latex.parsing.names import Lettered, lettered, spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.names.scripts import is_inverse_transposition, is_transposition
from verify.language.latex.reading.operations.ellipsis import without_dots
from verify.scan.model import applications, binders, matrices, products, symbols, values
from verify.scan.model.base import Model
from verify.scan.model.places import Place, Term, remembered
from verify.scan.model.values import Misfit, Value
from verify.scan.reading.conventions import Key, key_of
from verify.scan.reading.enumerating import widened
from verify.scan.reading.matrices import SPECTRAL_NORMS
from verify.scan.reading.uses import dotted, is_label, outermost_symbols

_LARGEST_EXACT = 1_000  # of a binomial coefficient. Beyond it, a float overflows at once
_ANOTHER_ORDER = 3  # of a norm that comes from no inner product
_STEPS_TO_READ = 15  # one node
_ORDERS: Mapping[str, Callable[[float, float], bool]] = {
    "<": float.__lt__, "<=": float.__le__, ">": float.__gt__, ">=": float.__ge__,
}  # fmt: skip


class Evaluator(Model):
    def product(self, factors: Sequence[Tex], where: Tex) -> Term:
        return products.product(self, factors, where)

    def defined(self, symbol: Lettered) -> Term | None:
        return applications.defined(self, symbol)

    def term(self, tex: Tex) -> Term:
        if (found := self._terms.get(tex)) is None:
            self.setting.fuel.spend(_STEPS_TO_READ)
            found = self._terms[tex] = self._term(tex)
        return found

    def _term(self, tex: Tex) -> Term:
        if tex.kind == "run" or derivative_of(tex) or (tex.sub and tex.base.is_("brackets", "⟨⟩")):
            return remembered(products.product(self, tex.factors, tex))
        if (symbol := lettered(tex)) and symbol.sub and [each.text for each in symbol.sub.members[1:]] == [":"]:
            return self.with_powers(self._row(tex.base, symbol.sub.members[0]), symbol.powers, tex)
        if symbol:
            powers = symbol.whole_powers if symbol.head == "e" and not symbol.sub else symbol.powers
            named = self.scripts_of(symbol)
            self.labels.update((symbol.head, spelling(p)) for p in powers if p in named and not is_label(symbol, p))
            return self.with_powers(symbols.value_of(self, symbol), [p for p in powers if p not in named], tex)
        match tex.kind:
            case "number":
                return self._number(tex)
            case "sum":
                return remembered(self._sum(tex))
            case "script":
                return remembered(self._scripted(tex))
            case "group" | "brackets" if tex.children:
                return self._bracketed(tex)
            case "fraction":
                above, below = map(self.term, tex.children)
                return remembered(lambda place: products.quotient(above(place), below(place), tex))
            case "root":
                base, degree = self.term(tex.children[0]), self.term(tex.children[1]) if tex.children[1:] else None
                return lambda place: values.raised(base(place), 1 / degree(place) if degree else 0.5, tex)
            case "binomial":
                top, bottom = map(self.term, tex.children)
                return lambda place: _choose(top(place), bottom(place))
            case "matrix" if not any(node.is_("symbol", "…") for node in tex.walk()):
                return self._matrix(tex)
            case "matrix" if column := self._dotted(tex):
                return column
            case "cases" if all(len(row.children) == 2 for row in tex.children):
                rows = [(self.term(row.children[0]), self.truth(row.children[1])) for row in tex.children]
                return lambda place: next((value for value, holds in rows if holds(place)), rows[-1][0])(place)
        return self.unknown(tex)

    def unknown(self, tex: Tex) -> Term:
        text = spelling(tex)
        self.unread.append(tex)
        parts = [symbols.value_of(self, each) for _, each in outermost_symbols(tex)]
        kind = self.kind(Key(text, False, 0, True))
        function = symbols.UnknownFunction(kind, lambda place: (text, ()))
        return remembered(lambda place: function(place, [part(place) for part in parts]))

    def _number(self, tex: Tex) -> Term:
        try:
            number = float(tex.text)
        except ValueError:
            return self.unknown(tex)
        if tex.font in ("bold", "blackboard") and number == 1 and not self.is_flat:
            return lambda place: numpy.ones((place.point.size, 1))
        return lambda place: number

    def _sum(self, tex: Tex) -> Term:
        if any(each.is_("symbol", "…") for each in tex.children):
            with suppress(SourceError):
                tex = without_dots(tex)
        tex = widened(tex, partial(binders.reaches_on, self))
        terms = [(sign.text == "-", self.term(each)) for sign, each in zip(tex.signs, tex.children, strict=True)]
        if not all(sign.text in ("+", "-") for sign in tex.signs):
            return self.unknown(tex)

        def total(place: Place) -> Value:
            result = 0.0
            for is_negative, term in terms:
                value = term(place)
                if not (type(value) is type(result) is float or values.go_together(result, value)):
                    raise values.mismatch(tex, tex.children, [each(place) for _, each in terms])
                result = result - value if is_negative else result + value
            return result

        return total

    def with_powers(self, base: Term, powers: Sequence[Tex], where: Tex) -> Term:
        for power in powers:
            base = self._raised(base, power, where)
        return base

    def _raised(self, base: Term, power: Tex, where: Tex) -> Term:
        if is_transposition(power) or power.is_("mark", "'"):
            is_a_power = power.is_("letter") and not power.font and self.setting.mentions("T")
            if is_a_power and not self._has_an_array(where):
                exponent = self.term(power)
                return lambda place: values.raised(base(place), exponent(place), where)
            return lambda place: values.transposed(base(place))
        if is_inverse_transposition(power):
            return lambda place: values.transposed(values.raised(base(place), -1.0, where))
        if len(power.factors) > 1 and is_transposition(power.factors[-1]):  # `x^{iT}`, `A^{-1T}`
            return self._raised(self.with_powers(base, power.factors[:-1], where), power.factors[-1], where)
        if power.kind in ("mark", "times"):
            return self.unknown(where)
        exponent = self.term(power)
        return lambda place: _power(base(place), exponent(place), where)

    def _has_an_array(self, tex: Tex) -> bool:
        """By its own signs, since what is raised to `T` is suspected of being one."""
        inner = [each for _, each in outermost_symbols(tex.base)]
        return any(each.font == "bold" or each.stem in tuple("xywuvzgXAW") or each.stem == "theta" for each in inner)

    def _scripted(self, tex: Tex) -> Term:
        base, sub = tex.children[0], tex.sub
        if sub is None:
            inner = self.term(base)
        elif base.is_("brackets", "‖‖") and base.children:
            inner = self._norm(base.children[0], sub)
        elif base.kind == "brackets" and sub.is_("mark", "+"):
            whole = self.term(base)
            inner = lambda place: values.FUNCTIONS["relu"](whole(place))  # noqa: E731
        elif base.kind == "number":
            inner = self.truth_value(sub) if base.font and not lettered(sub) else self.term(base)
        elif base.base.is_("brackets", "()", "[]") and sub.letters <= {*symbols.COUNTERS}:
            inner = self.entry(self.term(base), sub, base)
        else:
            return self.unknown(tex)
        return self.with_powers(inner, [tex.sup] if tex.sup else [], tex)

    def entry(self, whole: Term, sub: Tex, base: Tex) -> Term:
        position = symbols.naming(self, Lettered("", "", sub=sub))

        def entry(place: Place) -> Value:
            array, indices = whole(place), position(place)[1]
            if not self.is_flat and (type(array) is float or (len(indices) == 2 and 1 in array.shape)):
                raise Misfit(base, [(base, "vector" if len(indices) == 1 else "matrix")])
            return symbols.entry(array, indices)

        return entry

    def _row(self, matrix: Tex, index: Tex) -> Term:
        whole, position = self.term(matrix), self.term(index)

        def row(place: Place) -> Value:
            if values.kind_of(array := whole(place)) != "matrix":
                raise Misfit(matrix, [(matrix, "matrix")])
            return array[[round(position(place)) - 1]]

        return row

    def _norm(self, inside: Tex, sub: Tex) -> Term:
        argument, text = self.term(inside), spelling(sub)
        if order := {"1": 1, "2": 2, "inf": math.inf}.get(text):
            return lambda place: self._length(argument(place), order, is_induced=True)
        if text in ("p", "q") and self.setting.mentions(text):
            power = self.term(sub)
            return lambda place: (
                sum(abs(each) ** power(place) for each in values.entries(argument(place))) ** (1 / power(place))
            )
        if text in ("F", *SPECTRAL_NORMS):
            return lambda place: (values.length if text == "F" else matrices.induced_norm)(argument(place), 2)
        symbols_in_it = [each for _, each in outermost_symbols(sub)]
        if any(self.kind(key_of(each, False)) == "matrix" for each in symbols_in_it):
            weight = self.term(sub)
            if not sub.sup and self.asks("a weighted norm has the inverse"):
                weight = partial(lambda of, place: values.raised(of(place), -1.0, sub), weight)
            return lambda place: math.sqrt(
                values.product([values.transposed(argument(place)), weight(place), argument(place)], inside, False)
            )
        # Any other is a norm too, though not that one.
        return lambda place: values.length(argument(place), 2 + place.point.share(("norm", text)))

    def _length(self, value: Value, order: float, is_induced: bool) -> float:
        """Of a matrix, authors mean the norm that it has as an operator, or that of all its entries."""
        is_other = values.kind_of(value) == "matrix" and self.asks("a matrix has its other norm")
        return (matrices.induced_norm if is_induced != is_other else values.length)(value, order)

    def _bracketed(self, tex: Tex) -> Term:
        inside = tex.children[0]
        if tex.text == "⟨⟩" and len(inside.members) == 2:
            return self._inner_product(tex)
        if inside.kind == "chain":
            return self.truth_value(inside)
        if tex.text == "||" and spelling(inside) in self.setting.collections:
            return lambda place: float(len(binders.members(self, inside, place)))
        inner = self.term(inside)
        match tex.text:
            case "" | "()" | "[]" | "{}":
                return inner
            case "‖‖":
                order = _ANOTHER_ORDER if self.is_own("norm") else 2
                stretched = self._stretching()
                return lambda place: self._length(stretched(inner(place)), order, is_induced=False)
            case "||":
                return lambda place: _bars(inner(place))
            case "⌈⌉" | "⌊⌋":
                rounded = values.entrywise(math.ceil if tex.text == "⌈⌉" else math.floor)
                return lambda place: rounded(inner(place))
        return self.unknown(tex)

    def _stretching(self) -> Callable[[Value], Value]:
        """Turns the usual inner product and its norm into others, where the text has its own."""
        if not self.is_own("inner product"):
            return lambda value: value
        return lambda value: value if type(value) is float else value.cumsum(axis=0)

    def _inner_product(self, tex: Tex) -> Term:
        first, second = map(self.term, sides := tex.children[0].members)
        stretched = self._stretching()

        def inner_product(place: Place) -> Value:
            found = first(place), second(place)
            if not values.go_together(*found):
                raise values.mismatch(tex, sides, found)
            return float(numpy.sum(stretched(found[0]) * stretched(found[1])))

        return remembered(inner_product)

    def _matrix(self, tex: Tex) -> Term:
        rows = [[self.term(each) for each in row.children] for row in tex.children]

        return remembered(lambda place: matrices.of_blocks([[each(place) for each in row] for row in rows], tex))

    def _dotted(self, tex: Tex) -> Term | None:
        """One column or row, from its first and last members."""
        sign, body = listed.factors if (listed := dotted(tex)) else (tex, tex)
        if sign.sub is None:
            return None
        is_a_row = len(tex.children) == 1
        member, index = self.term(body), sign.sub.children[0].text

        def whole(place: Place) -> Value:
            members = [member(place.at_index(index, each + 1)) for each in range(place.point.size)]
            return matrices.of_blocks([members] if is_a_row else [[each] for each in members], tex)

        return remembered(whole) if sign.sub.children[1].text == "1" else None

    def truth_value(self, tex: Tex) -> Term:
        holds = self.truth(tex)
        return lambda place: float(holds(place))

    def truth(self, tex: Tex) -> Callable[[Place], bool]:
        """Two random numbers are never equal, so a coin decides whether they count as that."""
        if tex.kind in ("list", "brackets") and tex.children:
            parts = [self.truth(each) for each in tex.children]
            return lambda place: all(part(place) for part in parts)
        if tex.kind != "chain" or not all(sign.text in (*_ORDERS, "=", "!=") for sign in tex.signs):
            coin = self.unknown(tex)
            return lambda place: tex.kind == "mark" or hash(values.length(coin(place))) % 3 > 0
        sides, signs = [self.term(each) for each in tex.children], [sign.text for sign in tex.signs]

        def holds(place: Place) -> bool:
            found = [sum(values.entries(side(place))) for side in sides]
            return all(_compared(a, sign, b) for a, sign, b in zip(found, signs, found[1:], strict=False))

        return holds


def _compared(first: float, sign: str, second: float) -> bool:
    if sign in _ORDERS:
        return _ORDERS[sign](first, second)
    is_equal = first == second or (not (first - second).is_integer() and round(1000 * (first + second)) % 2 == 0)
    return is_equal == (sign == "=")


def _power(base: Value, exponent: Value, where: Tex) -> Value:
    if type(base) is float and base == math.e:
        return values.FUNCTIONS["exp"](exponent)
    return values.raised(base, exponent, where)


def _bars(value: Value) -> Value:
    return values.determinant(value) if values.kind_of(value) == "matrix" else values.length(value)


def _choose(top: float, bottom: float) -> float:
    if top == int(top) <= _LARGEST_EXACT and bottom == int(bottom):
        return float(math.comb(int(top), int(bottom)))
    return math.gamma(top + 1) / math.gamma(bottom + 1) / math.gamma(top - bottom + 1)
