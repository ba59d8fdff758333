"""Sets what sympy finds beside the checker's verdict on a step."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, Literal

from verify.language.tree.claims import Claim, Fact
from verify.language.tree.expressions import INTEGER
from verify.opinion.identity import show_identity
from verify.opinion.limits import TooLarge, Undecided
from verify.opinion.questions import Question, questions
from verify.opinion.separation import Point, separating_values
from verify.opinion.sizes import Integers
from verify.opinion.steps import Checked

Finding = tuple[Literal["agrees", "disagrees", "undecided"], str | None]


def opinions(claim: Claim, steps: Sequence[Checked]) -> list[Finding]:
    """On steps of one claim."""
    refuted = {id(each.step.statement) for each in steps if each.verdict == "refuted"}
    return [_opinion(each, refuted) for each in steps]


def _opinion(checked: Checked, refuted: set[int]) -> Finding:
    step = checked.step
    if checked.verdict == "refuted":
        # The checker sets aside the refuted links before it, and a counterexample need not meet a cited claim.
        scope = tuple(each for each in step.allowed if not (isinstance(each, Fact) and id(each.statement) in refuted))
        return _on_refuted(list(questions(scope, step.statement, ())), checked.counterexample)
    if checked.verdict == "undefined":
        return "undecided", "a term of the step is not defined"
    asked = list(questions(step.allowed, step.statement, step.hints))
    doubts = [(question, doubt) for question in asked if (doubt := _doubt(question))]
    if not doubts:
        if checked.verdict == "proved":
            return "agrees", None
        return "undecided", "the sides are equal at sizes 1 to 3, but the checker gave no verdict to compare"
    for question, _ in doubts:
        if values := separating_values(question):
            if checked.verdict != "proved":
                return "undecided", f"the checker gave no verdict to compare, but {values}"
            if checked.on_trust:
                return "undecided", f"the step cites a claim that is not proved, and {values}"
            return "disagrees", values
    return "undecided", doubts[0][1]


def _on_refuted(asked: list[Question], counterexample: Mapping[str, Any]) -> Finding:
    points = [_point(question, counterexample) for question in asked]
    if not any(_doubt(question, _integers(point)) for question, point in zip(asked, points, strict=True)):
        return "disagrees", "the sides are equal for all values at the sizes of the counterexample"
    for question, point in zip(asked, points, strict=True):
        if values := separating_values(question, point):
            return "agrees", f"it too finds the step false: {values}"
    return "undecided", "it found no values of its own that make the sides differ"


def _doubt(question: Question, only: Integers | None = None) -> str | None:
    """Why the equality was not shown."""
    try:
        show_identity(question, only)
    except Undecided as reason:
        return str(reason)
    except TooLarge:
        return "the terms grow too large"
    return None


def _point(question: Question, counterexample: Mapping[str, Any]) -> Point:
    """Its rational entries, of the variables whose names leave no doubt."""
    names = Counter(binder.symbol.name for binder in question.binders)
    point = {}
    for symbol in (binder.symbol for binder in question.binders if names[binder.symbol.name] == 1):
        for place, text in enumerate(_flat(counterexample.get(symbol.name, []))):
            with suppress(ValueError):
                point[symbol, place] = Fraction(text)
    return point


def _flat(value: Any) -> Iterator[str]:
    for item in value if isinstance(value, list) else ():
        yield from _flat(item)
    if isinstance(value, str):
        yield value


def _integers(point: Point) -> Integers:
    return {symbol: int(value) for (symbol, _), value in point.items() if symbol.type == INTEGER}
