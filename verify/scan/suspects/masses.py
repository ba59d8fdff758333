"""A density that a formula defines has the mass 1. Where it has not, and one edit gives it that, it has a slip."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.fuel import Fuel
from verify.language.latex.parsing.names import lettered
from verify.language.latex.parsing.tree import Tex
from verify.scan import prose, slips
from verify.scan.findings import STEPS
from verify.scan.leads import Lead
from verify.scan.links import Link
from verify.scan.model import symbols
from verify.scan.model.base import Reading
from verify.scan.model.places import Place, Point
from verify.scan.model.quadrature import HALF_LINE, LINE, UNIT_INTERVAL, Support
from verify.scan.reading import trees
from verify.scan.reading.conventions import Conventions
from verify.scan.reading.questions import Question
from verify.scan.reading.uses import DENSITIES, uses_in
from verify.scan.suspects import fixes
from verify.scan.trials import Trial

_ACCURACY = 1e-2  # of the quadratures, at a pole such as that of a beta density
_NORMALISERS = ("Z", "C", "c", "A", "B", "K", "const")
_TRIALS = 3  # of a binomial distribution
_STEPS = 20 * STEPS  # each edit takes some hundred values


_SUPPORTS: Sequence[Support] = (
    LINE,
    HALF_LINE,
    UNIT_INTERVAL,
    *([(float(each), 1.0) for each in own] for own in (range(20), range(1, 20), range(_TRIALS + 1), (0, 1), (-1, 1))),
)


def of(link: Link, conventions: Conventions, fuel: Fuel) -> Lead | None:
    if not (variable := _variable(link, conventions)):
        return None
    with fuel.portion(_STEPS):
        trial = Trial.of(Question(link.formula, link.tex), conventions, fuel, Reading(kinds=None))
        masses = _Masses(trial, variable, link.right)
        if masses.has_mass_1(link.right) or trial.model.unread or masses.is_unknown:
            return None
        for edit in _edits(link.right):
            if masses.has_mass_1(mended := trees.replaced(link.right, edit.old, edit.new)):
                why = f"this density does not have the mass 1, and it does if you {fixes.in_words(edit, link.formula)}"
                fix = fixes.fixed(edit, link.right, mended, link.formula)
                return Lead(link, "suspect", why, "in one dimension", evidence="mass", side=link.right, fix=fix)
    return None


def _variable(link: Link, conventions: Conventions) -> Tex | None:
    """Of a density that is given in closed form, with a constant that is written out."""
    head, brackets, nodes = link.left.factors[0], link.left.factors[-1], list(link.right.walk())
    if link.role != "definition" or link.previous or not (brackets.is_("brackets", "()") and brackets.children):
        return None
    inside = brackets.children[0]
    signs = [each.text for each in inside.signs] if inside.kind == "list" else [""]
    is_named = head.base.text in DENSITIES or (
        signs[1:2] in (["|"], [";"]) and head.base.text not in ("L", "L_cal", "K", "k")
    )
    is_named |= head.base.text == "f" and "densit" in link.formula.lead_in
    symbol = lettered(variable := inside.members[0])
    if not (is_named and symbol and signs[1:2] != [","] and prose.speaks_of_chance(link.formula)):
        return None
    uses = uses_in(link.right).symbols
    is_usual = any(each.text in ("exp", "e", "Gamma", "!") or each.kind == "binomial" for each in nodes)
    is_closed = not any(each.kind in ("operator", "cases") or each.text in _NORMALISERS for each in nodes)
    is_closed &= not any(conventions.is_function(use, link.formula) and use.symbol.stem != "Gamma" for use in uses)
    is_shown = {replace(use.symbol, powers=()).name for use in uses if use.symbol.stem == symbol.stem} == {symbol.name}
    return variable if is_usual and is_closed and is_shown and not prose.disclaimer(link) else None


def _edits(side: Tex) -> Iterator[slips.Edit]:
    terms = list(slips.terms_in(side, None))
    for kind in (slips.of_signs, slips.of_factors, lambda term: (term.scaled(2), term.scaled(2, is_a_divisor=True))):
        yield from (edit for term in terms for edit in kind(term))


class _Masses:
    """At two choices of the parameters."""

    def __init__(self, trial: Trial, variable: Tex, side: Tex) -> None:
        self._trial, self._variable = trial, variable
        counts = {letter for node in side.walk() if node.kind == "binomial" for letter in node.children[0].letters}
        powers = {
            letter for node in side.walk() if node.sup and "pi" in node.base.letters for letter in node.sup.letters
        }
        fixed = {**dict.fromkeys(powers, 1.0), **dict.fromkeys(counts, float(_TRIALS)), "pi": math.pi}
        self._places = [Place(Point(turn, _TRIALS, 1, False, trial.setting.fuel)) for turn in range(2)]
        for letter, number in fixed.items():
            self._places = [each.with_value((letter, ()), number) for each in self._places]
        self.is_unknown = all(self._mass(side, self._places[0], each) is None for each in _SUPPORTS)

    def has_mass_1(self, density: Tex) -> bool:
        masses = ((self._mass(density, place, support) for place in self._places) for support in _SUPPORTS)
        return any(all(each is not None and abs(each - 1) < _ACCURACY for each in own) for own in masses)

    def _mass(self, density: Tex, place: Place, support: Support) -> float | None:
        symbol, total = lettered(self._variable), 0.0
        name = symbols.naming(self._trial.model, symbol)(place) if symbol else ("", ())
        for at, weight in support:
            value = self._trial.value(density, place.with_value(name, at))
            if type(value) is not float or value < 0:
                return None
            if (total := total + weight * value) > 1 + _ACCURACY:
                break
        return total
