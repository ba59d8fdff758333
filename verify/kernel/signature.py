"""What the theories add to the kernel: functions of numbers or matrices, binders, and laws. Each is declared once."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeVar

from verify.kernel.terms import Rational, Rejected, Sort, Term

Entry = TypeVar("Entry")


@dataclass(frozen=True, kw_only=True)
class Function:
    """Each callable takes the arguments. The last three are about the first, with the others held still."""

    takes: tuple[Sort, ...]
    gives: Sort
    exactly: Callable[..., Rational | None]  # its value at rational numbers, where the normal form is to know it
    slope: Callable[..., Term]
    continuous: Callable[..., Term]  # enough for it to be so there
    differentiable: Callable[..., Term]  # enough for `slope` to be its derivative there


@dataclass(frozen=True, kw_only=True)
class OfMatrix:
    """Its arguments are an array and some integers. Each callable takes those, and is about the matrix."""

    is_square: bool
    integers: int
    gives: Sort
    slope: Callable[..., Term]  # in one entry, whose row and column come last
    continuous: Callable[..., Term]  # for a statement: enough for it to hold near the matrix
    differentiable: Callable[..., Term]


@dataclass(frozen=True)
class Binder:
    """Its parts are a body, and then what says where the bound variables run.

    A "total" is linear in its body. Where it does not converge, it is some linear extension of the one that does.
    An "extreme" is the least upper bound where there is one. A "limit" or "statement" is known by its rules alone.
    """

    family: Literal["total", "extreme", "limit", "statement"]
    domain: Literal["range", "set"]
    takes: tuple[Sort | None, ...] = ()  # the sorts of its parts, over a set. None is a number or an array
    is_a_mean: bool = False  # it is over the outcomes, where the total of 1 is 1


BINDERS = {"sum": Binder("total", "range"), "max": Binder("extreme", "range")}
FUNCTIONS: dict[str, Function] = {}
OF_MATRICES: dict[str, OfMatrix] = {}
LAWS: dict[str, Callable[[], Term]] = {}  # each holds for all values of its variables, and is made when it is cited


def declare(table: dict[str, Entry], name: str, entry: Entry) -> None:
    if table.setdefault(name, entry) is not entry:
        raise Rejected(f"{name} is declared already")


def declare_total(name: str, where: tuple[Sort | None, ...], is_a_mean: bool = False) -> None:
    """With the statement that it converges, which has the same parts and keeps the body whole."""
    declare(BINDERS, name, Binder("total", "set", ("real", *where), is_a_mean))
    declare(BINDERS, f"{name}_converges", Binder("statement", "set", ("real", *where), is_a_mean))
