"""Terms of a simply typed logic over the reals. Equal terms are one object, so `is` compares them.

A vector, matrix or family is a function of integer indices, and a set is a function to "bool". Every term has a value:
1/0 is 0, the root of a negative number is 0, an array is 0 outside its ranges, and the rest is left unspecified.
Build terms through `arithmetic`, `formulas` and `binders`, which keep them in normal form.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from itertools import count
from operator import attrgetter
from typing import NamedTuple, TypeAlias
from weakref import ref
from zlib import crc32

Sort: TypeAlias = "str | tuple[tuple[Sort, ...], str]"  # "int", "real", "bool", or (parameters, result)
Rational = int | Fraction


class Rejected(Exception):
    """A rule or constructor was used outside its conditions."""


class TooLarge(Exception):
    """A normal form would pass the kernel's limits of size."""


class Range(NamedTuple):
    """An index and its ends. The ends are read outside the scope of every index that is bound with it."""

    variable: Term
    low: Term
    high: Term


class Term:
    op: str
    sort: Sort
    args: tuple[Term, ...]
    numbers: tuple[Rational, ...]  # coefficients of an "add", exponents of a "times"
    name: str  # of a "variable"
    bound: tuple[Term, ...]  # the variables that are bound in `args`
    limits: tuple[Term, ...]  # low, high, low, high, … of `bound`
    free: frozenset[Term]
    height: int  # how deeply binders nest
    switched: bool  # an indicator occurs in it
    key: int  # orders terms, alike in every run; nothing rests on it being unique
    square: Term | None  # what the square of this atom is rewritten to

    __slots__ = (*__annotations__, "__weakref__")

    @property
    def ranges(self) -> tuple[Range, ...]:
        return tuple(map(Range, self.bound, self.limits[::2], self.limits[1::2]))

    def __repr__(self) -> str:
        if self.op in ("add", "times"):
            form, sign = ("{1}*{0}", " + ") if self.op == "add" else ("{0}^{1}", "*")
            parts = (repr(a) if n == 1 else form.format(a, n) for a, n in zip(self.args, self.numbers, strict=True))
            return f"({sign.join(parts)})" if self.args else str(int(self.op == "times"))
        binding = f"{[tuple(r) for r in self.ranges] or list(self.bound)}" if self.bound else ""
        return self.name or f"{self.op}{binding}({', '.join(map(repr, self.args))})"


class _Entry(ref[Term]):
    identity: tuple[object, ...]
    __slots__ = ("identity",)


# A WeakValueDictionary would do, but its lookups are a tenth of the kernel's time.
_interned: dict[tuple[object, ...], _Entry] = {}
_NO_VARIABLES = frozenset[Term]()


def _forget(entry: _Entry, interned: dict[tuple[object, ...], _Entry] = _interned) -> None:
    if interned.get(entry.identity) is entry:
        del interned[entry.identity]


@cache
def _label_key(*label: object) -> int:
    return crc32(repr(label).encode())


def existing(*identity: object) -> Term | None:
    """The term with just these parts, in the order of `node`, if one has been made."""
    entry = _interned.get(identity)
    return None if entry is None else entry()


def node(
    op: str,
    sort: Sort,
    args: tuple[Term, ...] = (),
    numbers: tuple[Rational, ...] = (),
    name: str = "",
    bound: tuple[Term, ...] = (),
    limits: tuple[Term, ...] = (),
) -> Term:
    identity = (op, sort, args, numbers, name, bound, limits)
    entry = _interned.get(identity)
    if entry is not None and (term := entry()) is not None:
        return term
    term = Term()
    term.op, term.sort, term.args, term.numbers, term.name, term.bound, term.limits = identity
    free, height, switched = frozenset([term]) if op == "variable" else _NO_VARIABLES, 0, op == "indicator"
    digits = [_label_key(op, sort, name)]
    for number in numbers:
        digits.append(hash((2 * number.numerator, number.denominator)))
    for part in args:
        free = part.free if free <= part.free else free if part.free <= free else free | part.free
        height = part.height if part.height > height else height
        switched = switched or part.switched
        digits.append(part.key)
    if bound or limits:
        free = free.difference(bound) | free_in(limits)
        height = max([height, *[part.height for part in limits]]) + bool(bound)
        digits += [part.key for part in bound + limits]
    term.free, term.height, term.switched, term.key, term.square = free, height, switched, hash(tuple(digits)), None
    entry = _interned[identity] = _Entry(term, _forget)
    entry.identity = identity
    return term


def free_in(terms: Iterable[Term]) -> frozenset[Term]:
    return _NO_VARIABLES.union(*[term.free for term in terms])


def variable(name: str, sort: Sort) -> Term:
    return node("variable", sort, name=name)


def fresh(sorts: Iterable[Sort], taken: frozenset[Term]) -> tuple[Term, ...]:
    """Distinct variables, none of them in `taken`."""
    names = (f"~{serial}" for serial in count())
    return tuple(next(v for name in names if (v := variable(name, sort)) not in taken) for sort in sorts)


def fits(sort: Sort, expected: Sort) -> bool:
    """Whether every value of `sort` is one of `expected`."""
    if sort == expected or (sort == "int" and expected == "real"):
        return True
    return (
        isinstance(sort, tuple)
        and isinstance(expected, tuple)
        and sort[0] == expected[0]
        and fits(sort[1], expected[1])
    )


def expect(expected: Sort, *terms: Term) -> None:
    for term in terms:
        if term.sort is not expected and not fits(term.sort, expected):
            raise Rejected(f"expected {expected}, not {term.sort}")


order = attrgetter("key")
