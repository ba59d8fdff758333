"""What a theory says of each of its operators. Every pass over the typed tree asks here."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from verify import catalogue

Layout = Literal[
    "word",
    "alone",
    "fenced",
    "subscripted",
    "root",
    "raised",
    "after",
    "between",
    "stacked",
    "table",
    "large",
    "ordered",
    "related",
    "slice",
]


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Operator:
    """No field has a default, so nothing can be forgotten."""

    name: str
    form: str  # in the plain language: `log(x)`, `pi`, `sum(e for i in 1..k)`. Empty for a part of another form
    latex: tuple[str, ...]  # words and letters, a pair of brackets, `!`, `\binom` or `𝟙`
    typeset: tuple[Layout, str]
    sympy: str  # the function of one number that the second opinion takes it for, or nothing
    shape: Callable[..., Any]  # (arguments, span, context) -> the arguments as they are taken, and the result's type
    lower: Callable[..., Any]  # (lowering, term, environment, indices) -> the kernel's term
    needs: Callable[..., Any]  # (term) -> the statement that it asks of its arguments, or None
    sign: Callable[..., int]  # (term, `least_sign`) -> its own least sign

    @property
    def word(self) -> str:
        return self.form.partition("(")[0]

    @property
    def binds(self) -> bool:
        return " for " in self.form

    @property
    def binds_anything(self) -> bool:
        """Not only an index over a range."""
        return self.form.endswith(" in S)")

    @property
    def ends_in_infinity(self) -> bool:
        """That word is part of how it is written, and no argument."""
        return self.form.endswith(", infinity)")

    @property
    def arity(self) -> int:
        return 1 if self.takes_a_table else self.form.count(",") + ("(" in self.form) - self.ends_in_infinity

    @property
    def takes_any_number(self) -> bool:
        return "…" in self.form

    @property
    def takes_a_table(self) -> bool:
        """A list of lists, whose members need not have one shape."""
        return "[[" in self.form

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[Any, ...]:
        return built_in, (self.name,)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Aggregate(Operator):
    """One that takes in infinitely many values of its arguments: at all outcomes, or all along its `for`."""

    over_outcomes: bool
    converges: (
        Callable[..., Any] | None
    )  # (lowering, term, environment) -> the kernel's statement, where that is a need
    is_granted: bool  # in a claim about unknown distributions or functions, it is taken to converge


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Distribution(Operator):
    """A named one. As a set it is its support, and it stands only where `terms/distributions.py` reads one."""


@cache
def built_ins() -> dict[str, Operator]:
    found: dict[str, Operator] = {}
    for operator in (each for meaning in catalogue.load("meaning") for each in meaning.OPERATORS):
        if found.setdefault(operator.name, operator) is not operator:
            raise catalogue.Incomplete(f"two theories declare `{operator.name}`")
    return found


def built_in(name: str) -> Operator:
    return built_ins()[name]


@cache
def by_word(binds: bool = False) -> dict[str, Operator]:
    """Those that are called, or those that take a `for`. Where several share a word, the one that is shortest."""
    longest_first = sorted(built_ins().values(), key=lambda each: -len(each.form))
    return {each.word: each for each in longest_first if each.binds is binds and each.form}


@cache
def by_call() -> dict[tuple[str, int, bool], Operator]:
    """By the word, the number of arguments, and whether `infinity` follows them."""
    return {
        (each.word, each.arity, each.ends_in_infinity): each
        for each in built_ins().values()
        if not each.binds and each.form
    }


@cache
def by_latex() -> dict[str, Operator]:
    return {spelling: each for each in built_ins().values() for spelling in each.latex}
