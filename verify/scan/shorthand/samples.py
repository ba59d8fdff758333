"""The density of a sample that the text calls independent is the product of those of its members."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from verify.language.latex.parsing.binding import bound_by
from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex, run_of
from verify.scan import prose
from verify.scan.reading import trees
from verify.scan.reading.densities import Density, densities_in
from verify.scan.reading.means import variables_of
from verify.scan.survey import Formula

_DATA = ("D", "D_cal", "S", "S_cal")
_MEMBERS = r"(?:samples|observations|examples|data.?points|data|draws|trials|instances|measurements)"
_INDEPENDENT = re.compile(
    r"\bi\.? ?i\.? ?d\b|independent(?:ly)?,? (?:and )?identically|独立同分布|"
    rf"\bindependent(?:ly (?:drawn|sampled|generated))? {_MEMBERS}|"
    rf"{_MEMBERS} (?:\$[^$]*\$ )?(?:are|is|be) (?:(?:drawn|sampled|generated|all|mutually|assumed|to|be) )*"
    r"independent(?! of \$)",
    re.I,
)
_DEPENDENT = re.compile(
    r"markov|time.series|autoregress|exchangeab|\bcorrelated|\bdependent|no longer|without replacement|drop th|"
    r"not independent|in general|random walk",
    re.I,
)
_UNKNOWN_PARAMETER = re.compile(
    r"\bprior\b|posterior|bayesian|marginal likelihood|evidence|conditional(?:ly)?\b|given \$", re.I
)
_OF_ONE_MEMBER = re.compile(r"feature|dimension|coordinate|component|pixel|\bwords?\b|entries|\^\{?\(", re.I)


class Sample(NamedTuple):
    sign: Tex  # a product over its members
    members: dict[str, Tex]  # each `x_i`, by its letter
    shown: Density  # of one member
    formula: Formula

    def factored(self, density: Density) -> Tex | None:
        """None unless it is that of the whole sample."""
        of, given = (self._of_one(events) for events in (density.of, density.given))
        if spelling(density.head) != spelling(self.shown.head) or not all(is_whole for _, is_whole in of):
            return None
        # Members that are independent given a parameter are not so once that is unknown.
        ours, theirs = ({*map(spelling, (*each.given, *each.parameters))} for each in (density, self.shown))
        fixed = {
            spelling(each) for each in (*self.shown.given, *self.shown.parameters) if not self._index & each.letters
        }
        is_plain = bool(ours or theirs or density.head.sub) or not _UNKNOWN_PARAMETER.search(prose.lately(self.formula))
        is_latent = any(spelling(each) in fixed - ours for each in self.shown.given)
        others = {spelling(each) for each, is_whole in given if not is_whole} - theirs
        if not of or not is_plain or is_latent or others:
            return None
        return run_of([self.sign, *density.at([each for each, _ in of], [each for each, _ in given]).factors])

    @property
    def _index(self) -> set[str]:
        return bound_by(self.sign) or {self.shown.of[0].base.text}

    def _of_one(self, events: Sequence[Tex]) -> list[tuple[Tex, bool]]:
        """Each with whether it stood for all members."""
        found: list[tuple[Tex, bool]] = []
        while events:
            count, own = self._listed(events) or (1, self._named(events[0]))
            found += [(each, True) for each in own] or [(events[0], False)]
            events = events[count:]
        return found

    def _listed(self, events: Sequence[Tex]) -> tuple[int, list[Tex]] | None:
        """`x_1, \\dots, x_n`."""
        dots = next((n for n, each in enumerate(events[:-1]) if each.has_dots), 0)
        first, member = events[0], self.members.get(events[0].base.text)
        if dots not in (1, 2) or not member or any(each.base.text != first.base.text for each in events[:dots]):
            return None
        last = events[dots + 1]
        is_whole = last.base.text == first.base.text and self._are_the_ends(_index_of(first), _index_of(last))
        return (dots + 2, [member]) if is_whole else None

    def _named(self, event: Tex) -> list[Tex]:
        """`x_{1:n}`, `\\{x_i\\}`, `X` or `D`."""
        if event.base.is_("brackets", "{}") and event.base.children:
            inside = event.base.children[0]
            is_whole = not event.sup or self._are_the_ends(event.sub and event.sub.children[-1], event.sup)
            return [inside] if is_whole and spelling(inside) in map(spelling, self.members.values()) else []
        member, index = self.members.get(event.base.text) or self.members.get(event.base.text.lower()), _index_of(event)
        if index:
            is_a_range = [sign.text for sign in index.signs] == ["", ":"]
            return [member] if member and is_a_range and self._are_the_ends(*index.children) else []
        if event.is_("letter", *_DATA):
            return list(self.shown.of)
        is_a_capital = event.text.isupper() and event.text not in self.members
        is_plain = event.kind == "letter" and (is_a_capital or not _OF_ONE_MEMBER.search(prose.lately(self.formula)))
        return [member] if member and is_plain and bound_by(self.sign) <= {"i", "n"} else []

    def _are_the_ends(self, first: Tex | None, last: Tex | None) -> bool:
        end = self.sign.sup
        return bool(first and last and first.is_("number", "1") and (not end or spelling(end) == spelling(last)))


def sample_of(statement: Tex, densities: Sequence[Density], formula: Formula) -> Sample | None:
    """Where the statement has the density of the whole beside those of the members."""
    found = (each for each in _samples(statement, formula) if any(map(each.factored, densities)))
    sample = next(found, None) if len(densities) > 1 else None
    return sample if sample and prose.last_says(formula, _INDEPENDENT, _DEPENDENT) else None


def is_called_independent(formula: Formula, letter: str) -> bool:
    """As in "Let $X_1, \\dots, X_n$ be independent"."""
    plainly = r"(?:i\.?i\.?d\b|independent\b)(?!\.?,? (?:of|given|cond|within|when|if))"
    said = rf"\$\W*{letter}_[^$=]*\$\s+(?:are|be)\s+{plainly}"
    return prose.last_says(formula, re.compile(said), _DEPENDENT)


def _samples(statement: Tex, formula: Formula) -> Iterator[Sample]:
    for run in (node.children for node in statement.walk() if node.kind == "run"):
        for position, sign in enumerate(run[:-1]):
            if not (sign.base.is_("operator", "sum", "prod") and sign.sub and (picks := _picking(sign, sign.sub))):
                continue
            own = [each for each in densities_in(run_of(run[position + 1 :])) if all(map(picks, each.of))]
            members = {event.base.text: event for each in own for event in (*each.of, *each.given) if picks(event)}
            product = trees.replaced(sign, sign.base, Tex("operator", sign.span, "prod"))
            yield from (Sample(product, members, each, formula) for each in own[:1])


def _picking(sign: Tex, limit: Tex) -> Callable[[Tex], bool] | None:
    """Whether an event is the member that a sum over the whole sample is at."""
    variables = variables_of(limit)
    if len(variables) == 1 and (place := variables[0][1]) and place.is_("letter", *_DATA):
        return lambda event: spelling(event) == spelling(variables[0][0])
    is_whole = limit.kind == "letter" or (
        [s.text for s in limit.signs] == ["="] and limit.children[1].is_("number", "1")
    )
    if not is_whole or (sign.sup and sign.sup.kind != "letter"):
        return None
    return lambda event: (index := _index_of(event)) is not None and index.is_("letter", *bound_by(sign))


def _index_of(event: Tex) -> Tex | None:
    symbol = lettered(event)
    return None if not symbol or symbol.powers or (symbol.sub and symbol.upper) else symbol.sub or symbol.upper
