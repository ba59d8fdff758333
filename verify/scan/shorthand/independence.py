"""Densities factor as the sentence of their formula says: by independence, or by the Markov property."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex, run_of
from verify.scan import prose
from verify.scan.reading.densities import Density
from verify.scan.reading.equations import counted, later
from verify.scan.survey import Formula

_ONE = r"(?:\\(?:mathbf|boldsymbol|bm)\s*)?\{?\\?[A-Za-z]+\}?(?:_\{?\w\}?)?"
_SOME = rf"\$\s*{_ONE}\s*\$(?:\s*(?:,|and)\s*\$\s*{_ONE}\s*\$)*"
_GIVEN = rf"(?:,? (?:given|conditioned on|conditional on) (?P<given>{_SOME}))?"
_ENDS = r"(?=\s*(?:[.,:;)]|$|then\b|we\b|so\b))(?!,?\s*(?:given|cond|if|when|within|under|only|but|except))"
_APART = r"(?P<conditionally>conditionally )?independent"
_NOUN = "(?: random variables| events)?"
_STATEMENTS = [
    re.compile(each.replace(" ", r"\s+"))
    for each in (
        rf"\$(?P<one>{_ONE})\$ and \$(?P<other>{_ONE})\$ (?:are|be) {_APART}{_NOUN}{_GIVEN}{_ENDS}",
        rf"\$(?P<one>{_ONE})\$ (?:is|be) {_APART} of \$(?P<other>{_ONE})\${_GIVEN}{_ENDS}",
        rf"\$(?P<one>{_ONE})\s*(?:\\perp|\\!)+\s*(?P<other>{_ONE})\s*(?:(?:\\mid|\|)\s*(?P<given>{_ONE}(?:,\s*{_ONE})*))?\${_ENDS}",
    )
]
_UNSURE = re.compile(
    r"\b(?:not?|never|were|would|whether|unless|given|condition\w*|under|within|when|neither|false)\b", re.I
)
_MARKOV = re.compile(r"markov (?:property|assumption|chain)|markovian|马尔[可科]夫性", re.I)
_NOT_FIRST_ORDER = re.compile(r"hidden|\bHMM|latent|observ|(?<!first.)order|emission|non-markov|state.space", re.I)


class Independence(NamedTuple):
    """Its variables go by their names in small letters, so that what is said of X is said of `p(x)`."""

    one: str
    other: str
    given: frozenset[str]

    def __str__(self) -> str:
        return f"{self.one} and {self.other} are independent" + (
            f" given {', '.join(sorted(self.given))}" if self.given else ""
        )

    def factored(self, density: Density) -> Tex | None:
        """Of a density that has just these variables."""
        events = {_name(each): each for each in (*density.of, *density.given)}
        if events.keys() != {self.one, self.other, *self.given} or len(events) < len(density.of) + len(density.given):
            return None
        one, other, given = events[self.one], events[self.other], [events[each] for each in sorted(self.given)]
        own = [each for each in (one, other) if each in density.of]
        if any(each not in density.given for each in given):
            if density.given:
                return None
            return run_of([*density.at([one], given).factors, *density.at([other, *given], ()).factors])
        return run_of([factor for each in own for factor in density.at([each], given).factors])


def stated(formula: Formula) -> Iterator[Independence]:
    """In the words between the last display and this one, or in the rest of its sentence."""
    text = f"{formula.before} {formula.after}"
    for found in (
        (each for pattern in _STATEMENTS for each in pattern.finditer(text))
        if re.search("independent|perp", text)
        else ()
    ):
        start, rest = re.split(r"[.!?]\s", text[: found.start()])[-1], text[found.end() :]
        is_vague = found.groupdict().get("conditionally") and not found["given"]
        if not (is_vague or _UNSURE.search(start + rest) or prose.has_a_turn(rest)):
            given = frozenset(map(_plain, filter(str.strip, re.split(r"[$,]|\band\b", found["given"] or ""))))
            yield Independence(_plain(found["one"]), _plain(found["other"]), given)


def _plain(source: str) -> str:
    return re.sub(r"\\(?:mathbf|boldsymbol|bm)|[\\{}\s]", "", source).lower()


def _name(event: Tex) -> str:
    return spelling(event.children[0] if [sign.text for sign in event.signs] == ["="] else event).lower()


def has_no_memory(formula: Formula) -> bool:
    is_said = _MARKOV.search(f"{formula.lead_in} {formula.after}")
    return (
        bool(is_said)
        and prose.last_says(formula, _MARKOV, _NOT_FIRST_ORDER)
        and not _NOT_FIRST_ORDER.search(prose.lately(formula))
    )


def given_the_last(density: Density) -> Tex | None:
    """`p(x_t \\mid x_1, \\dots, x_{t-1})` is `p(x_t \\mid x_{t-1})`."""
    [now, *others] = density.of
    symbol = lettered(now)
    if others or not (symbol and symbol.sub and now.kind == "script" and (time := counted(symbol.sub))):
        return None
    last = Tex("script", now.span, children=now.children, sub=later(time[0], time[1] - 1))
    past = [each for each in density.given if not each.has_dots]
    ends = [each.sub.children[-1] if each.sub and _is_a_range(each.sub) else each.sub for each in past]
    if (
        not past
        or any(each.base.text != now.base.text for each in past)
        or not all(_is_before(each, time) for each in ends)
    ):
        return None
    has_the_last = any(each and (own := counted(each)) and own[1] == time[1] - 1 for each in ends)
    return density.at([now], [last]) if has_the_last and [*map(spelling, density.given)] != [spelling(last)] else None


def _is_a_range(index: Tex) -> bool:
    return [sign.text for sign in index.signs] == ["", ":"]


def _is_before(index: Tex | None, time: tuple[Tex, int]) -> bool:
    own = index and counted(index)
    return bool(index and (index.is_("number") or (own and own[0].text == time[0].text and own[1] < time[1])))
