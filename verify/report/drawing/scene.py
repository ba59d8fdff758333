"""What a drawing holds, in the coordinates of the mathematics."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

Point = tuple[float, float]
Path = list[Point]


@dataclass(frozen=True)
class Extent:
    """The stretch of one axis that is shown."""

    low: float
    high: float

    @staticmethod
    def around(numbers: Iterable[float]) -> Extent:
        """Takes in the numbers and 0. Its ends are round, so that even samples meet the round numbers between."""
        listed = [0.0, *numbers]
        low, high = min(listed), max(listed)
        room = (high - low) / 4 or 2.0
        unit = 2.0 ** math.floor(math.log2(room))
        return Extent(unit * math.floor((low - room) / unit), unit * math.ceil((high + room) / unit))

    @property
    def length(self) -> float:
        return self.high - self.low

    def widened(self, length: float) -> Extent:
        extra = max(length - self.length, 0) / 2
        return Extent(self.low - extra, self.high + extra)

    def samples(self, parts: int) -> list[float]:
        return [self.low + self.length * part / parts for part in range(parts + 1)]


@dataclass(frozen=True)
class Mark:
    label: str
    at: Point
    family: str | None = None  # the members of one family or set share a shape


@dataclass(frozen=True)
class Shape:
    """A set, a curve or a graph."""

    label: str
    lines: list[Path]
    areas: list[Path] = field(default_factory=list)
    ends: list[tuple[Point, bool]] = field(default_factory=list)  # of intervals, and whether each belongs to the set


@dataclass(frozen=True)
class Scene:
    caption: str
    across: Extent
    up: Extent | None  # None on the number line
    marks: list[Mark]
    shapes: list[Shape]
    distances: list[Path] = field(default_factory=list)
