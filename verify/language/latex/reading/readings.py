"""What is done where a formula can be read in more than one way.

Of a term, every reading is tried. Shapes strike some out, and one is accepted only if no other survives. Where the
layout leaves open how far a condition or an arrow reaches, a claim has a strict reading and a mild one. It is proved
only under the strict one, and refuted only under both.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from verify.documents.source import SourceError, Span
from verify.language.terms.context import Context
from verify.language.terms.names import Undeclared
from verify.language.tree.expressions import Expr

Read = TypeVar("Read")
_MOST_READINGS = 64


class Refusal(SourceError):
    """The reader cannot tell what is meant. Unlike a misfit of shapes, that does not rule the reading out."""


def ambiguous(span: Span, first: str, second: str, fix: str = "add brackets") -> Refusal:
    return Refusal(span, f"this has two readings, {first} and {second}: {fix}")


def not_read(span: Span, what: str, fix: str = "leave this formula unchecked, or rewrite it") -> Refusal:
    return Refusal(span, f"{what} is not read: {fix}")


class Question(NamedTuple):
    key: Hashable  # the same notation is read in the same way throughout
    span: Span
    answers: Sequence[str]  # in words
    fix: str


@dataclass
class Choices:
    """The answers of one reading. A question that is new gets its first answer."""

    answers: dict[Hashable, int] = field(default_factory=dict)
    asked: list[Question] = field(default_factory=list)
    terms: dict[Hashable, tuple[Expr, Context]] = field(default_factory=dict)  # those read so far, and where

    def choose(self, question: Question) -> int:
        if all(question.key != earlier.key for earlier in self.asked):
            self.asked.append(question)
        return self.answers.setdefault(question.key, 0)


def only_survivor(read: Callable[[Choices], Read], shown: Callable[[Read], str]) -> Read:
    survivors: dict[str, tuple[Read, Choices]] = {}
    misfits: list[SourceError] = []
    pending: list[dict[Hashable, int]] = [{}]
    for count, fixed in enumerate(pending):
        choices = Choices(dict(fixed))
        try:
            result = read(choices)
            if not choices.asked:
                return result
            survivors.setdefault(shown(result), (result, choices))
        except (Refusal, Undeclared):
            raise
        except SourceError as misfit:
            misfits.append(misfit)
        for question in (each for each in choices.asked if each.key not in fixed):
            pending += [{**fixed, question.key: other} for other in range(1, len(question.answers))]
            fixed = {**fixed, question.key: 0}
        if len(survivors) > 1:
            raise _disagreement(*(each for _, each in survivors.values()))
        if count == _MOST_READINGS:
            raise Refusal(choices.asked[0].span, f"this has too many readings: {choices.asked[0].fix}")
    if not survivors:
        raise misfits[0]
    return next(iter(survivors.values()))[0]


def _disagreement(first: Choices, second: Choices) -> Refusal:
    question = next(each for each in first.asked if first.answers[each.key] != second.answers.get(each.key))
    one, other = (question.answers[choices.answers[question.key]] for choices in (first, second))
    return ambiguous(question.span, one, other, question.fix)


@dataclass
class Claiming:
    """One reading of a formula that is claimed, and what was noticed on the way."""

    is_mild: bool = False
    doubts: list[Refusal] = field(default_factory=list)  # where the strict and the mild reading part
    impossible: list[Expr] = field(default_factory=list)  # for each written condition, that it never holds
    unread: list[SourceError] = field(default_factory=list)  # of the links that are left out
