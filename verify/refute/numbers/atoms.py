"""The positive numbers of whose powers an exact number is made."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

from verify.documents.records import record
from verify.refute.numbers.quantity import Rational

Kind = Literal["base", "exp", "log", "root", "call"]


@record()
class IsolatedRoot:
    """The only root between `low` and `high` of a polynomial that changes sign there. Constant coefficient first."""

    coefficients: tuple[int, ...]
    low: Fraction
    high: Fraction


@record()
class Call:
    """`sign` times the value of a Special, which makes it positive."""

    function: Any
    argument: Any
    sign: int


@dataclass(frozen=True, order=True)
class Atom:
    """A positive number: `argument` itself (a base), its `exp`, its `log`, an IsolatedRoot, or a Call."""

    key: str
    kind: Kind = field(compare=False)
    argument: Any = field(compare=False)


Monomial = tuple[tuple[Atom, Rational], ...]
