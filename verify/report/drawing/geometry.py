"""Outlines of regions that are known only by a test of each point."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import groupby, pairwise

from verify.report.drawing.scene import Extent, Path, Point

CELLS = 24  # along each axis
HALVINGS = 7  # that place a boundary within a cell
LINE_SAMPLES, END_HALVINGS, END_DECIMALS = 240, 40, 9

Test = Callable[[Point], bool]


def trace(test: Test, across: Extent, up: Extent) -> tuple[list[Path], list[Path]]:
    """The boundary of the region that passes the test, and polygons that fill it. By marching squares."""
    inside = cache(test)

    @cache
    def crossing(within: Point, outside: Point) -> Point:
        return between(*_narrowed(inside, within, outside, HALVINGS))

    edges: dict[Point, Point] = {}
    areas = []
    for left, right in pairwise(across.samples(CELLS)):
        for bottom, top in pairwise(up.samples(CELLS)):
            corners = [(left, bottom), (right, bottom), (right, top), (left, top)]
            polygon, exits = [], []
            for here, there in pairwise([*corners, corners[0]]):
                polygon += [here] if inside(here) else []
                if inside(here) != inside(there):
                    exits += [len(polygon)] if inside(here) else []
                    polygon.append(crossing(here, there) if inside(here) else crossing(there, here))
            edges |= {polygon[place]: polygon[(place + 1) % len(polygon)] for place in exits}
            areas += [polygon] if polygon else []
    return list(_chained(edges)), areas


def _chained(edges: dict[Point, Point]) -> Iterator[Path]:
    reached = set(edges.values())
    for start in sorted(edges, key=reached.__contains__):  # open curves from their ends, then loops
        path = [start]
        while path[-1] in edges:
            path.append(edges.pop(path[-1]))
        if len(path) > 1:
            yield path


def intervals(test: Test, across: Extent) -> tuple[list[Path], list[tuple[Point, bool]]]:
    """The stretches of the number line that pass the test, and their ends in view."""
    step = across.length / LINE_SAMPLES
    lines, ends = [], []
    for passes, run in groupby(across.samples(LINE_SAMPLES), lambda x: test((x, 0.0))):
        if passes:
            members, line = list(run), []
            for last, beyond in ((members[0], members[0] - step), (members[-1], members[-1] + step)):
                end = _end(test, last, beyond) if across.low < last < across.high else last
                line.append((end, 0.0))
                ends += [(line[-1], test(line[-1]))] if across.low < last < across.high else []
            lines.append(line)
    return lines, ends


def _end(test: Test, within: float, outside: float) -> float:
    """Rounded, so that an end at a round number is tested at just that number."""
    (end, _), _ = _narrowed(test, (within, 0.0), (outside, 0.0), END_HALVINGS)
    return round(end, END_DECIMALS)


def _narrowed(test: Test, within: Point, outside: Point, halvings: int) -> tuple[Point, Point]:
    for _ in range(halvings):
        middle = between(within, outside)
        within, outside = (middle, outside) if test(middle) else (within, middle)
    return within, outside


def convex_hull(points: Iterable[Point]) -> Path:
    """Its corners, anticlockwise."""

    def half(ordered: Path) -> Path:
        kept: Path = []
        for x, y in ordered:
            while len(kept) > 1:
                (ax, ay), (bx, by) = kept[-2:]
                if (bx - ax) * (y - ay) > (by - ay) * (x - ax):
                    break
                kept.pop()
            kept.append((x, y))
        return kept[:-1]

    ordered = sorted(set(points))
    return half(ordered) + half(ordered[::-1]) or ordered


def between(first: Point, second: Point, share: float = 0.5) -> Point:
    return first[0] + share * (second[0] - first[0]), first[1] + share * (second[1] - first[1])
