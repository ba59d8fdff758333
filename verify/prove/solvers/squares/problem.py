"""Comparisons that are linear in some numbers and inner products, and a certificate that they cannot all hold."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from verify.kernel.terms import Rational

Polynomial = Mapping[tuple[int, ...], Rational]  # in the parameters: the exponents of each term, and its coefficient
Unknown = tuple[int, ...]  # (k,) is a number, and (a, b) with a <= b the inner product of two vectors
Factor = tuple[tuple[tuple[int, ...], int], ...]  # the terms of a polynomial that does not split


class Row(NamedTuple):
    op: str  # "ge", "gt" or "eq": how the sum of the terms compares with 0
    terms: Mapping[Unknown, Polynomial]


@dataclass(frozen=True)
class Problem:
    """The first row is strict and must take part. Of the others, the later ones are the first to be left out."""

    parameters: int
    vectors: int
    rows: Sequence[Row]
    region: Sequence[Polynomial]  # none is negative at the values that the parameters may take


class Weight(NamedTuple):
    number: Rational
    factors: Mapping[Factor, int]  # with their exponents


class Certificate(NamedTuple):
    """The weighted rows and the weighted squares of the vectors add up to 0.

    Each factor is positive somewhere in the region. Whether it is so throughout is for the caller to show.
    """

    rows: Mapping[int, Weight]
    squares: Sequence[tuple[Weight, Mapping[int, Polynomial]]]
