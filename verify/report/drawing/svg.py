"""A scene as an SVG figure. Shapes differ in their dashes and marks in their form, so that colour only helps."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from itertools import groupby

from markupsafe import Markup

from verify.report.drawing.scene import Extent, Mark, Path, Point, Scene, Shape
from verify.report.markup import tag

WIDTH, HEIGHT, MARGIN = 400, 300, 26
LANE = 16  # on the number line each set has a lane of its own
STYLES = 5  # in the style sheet
_FORMS = (
    "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
    "m-6-6h12v12h-12z",
    "m0-8l7.5 13h-15z",
    "m0-8l8 8l-8 8l-8-8z",
)
_SUBSCRIPTS = str.maketrans("0123456789-", "₀₁₂₃₄₅₆₇₈₉₋")


def figure(scene: Scene) -> Markup:
    canvas = _Canvas(scene)
    places = [f"{mark.label or mark.family} at {canvas.coordinates(mark.at)}" for mark in scene.marks]
    described = f"{scene.caption}: {'; '.join([*places, *(shape.label for shape in scene.shapes)])}"
    box = f"0 0 {WIDTH + 2 * MARGIN} {canvas.height + 2 * MARGIN}"
    picture = tag("svg", canvas.content(), viewBox=box, role="img", aria_label=described)
    return tag("figure", picture, tag("figcaption", scene.caption, tag("ul", canvas.legend(), class_="legend")))


class _Canvas:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.height = HEIGHT if scene.up else 50 + LANE * len(scene.shapes)
        self.families = list(dict.fromkeys(mark.family for mark in scene.marks if mark.family))

    def place(self, point: Point) -> Point:
        across, up = self.scene.across, self.scene.up
        y = self.height * (up.high - point[1]) / up.length if up else 30
        return round(MARGIN + WIDTH * (point[0] - across.low) / across.length, 1), round(MARGIN + y, 1)

    def coordinates(self, point: Point) -> str:
        return f"({point[0]:.3g}, {point[1]:.3g})" if self.scene.up else f"{point[0]:.3g}"

    def content(self) -> Iterator[Markup]:
        yield from self._axes()
        shapes = [self._shape(shape, number) for number, shape in enumerate(self.scene.shapes)]
        box = {"x": MARGIN, "y": MARGIN, "width": WIDTH, "height": self.height}
        yield tag("svg", shapes, viewBox=" ".join(map(str, box.values())), **box)  # which clips them
        yield tag("path", d=self._path(self.scene.distances), class_="distance")
        if self.scene.up and not shapes and not self.scene.distances:  # then the points are likelier to be directions
            yield tag("path", d=self._path([[(0, 0), mark.at] for mark in self.scene.marks]), class_="ray")
        for mark in sorted(self.scene.marks, key=lambda mark: mark.family is None):
            yield self._form(mark.family, self.place(mark.at))
        yield from self._labels()

    def legend(self) -> Iterator[Markup]:
        def entry(sample: Markup, label: str) -> Markup:
            return tag("li", tag("svg", sample, viewBox="0 0 36 18", aria_hidden="true"), label)

        for family in self.families:
            yield entry(self._form(family, (18, 9)), f"the points of {family}")
        for number, shape in enumerate(self.scene.shapes):
            area = tag("path", d="M1 3h34v12h-34z", class_="area") if shape.areas else None
            yield entry(tag("g", area, tag("path", d="M1 9h34"), class_=f"shape s{number % STYLES}"), shape.label)
        if self.scene.distances:
            yield entry(tag("path", d="M1 9h34", class_="distance"), "the distances in the statement")

    def _axes(self) -> Iterator[Markup]:
        across, up = self.scene.across, self.scene.up
        bottom = MARGIN + self.height
        for tick in _ticks(across):
            x, y = self.place((tick, 0))
            yield tag("path", d=f"M{x} {MARGIN if up else y - 4}V{bottom}", class_="grid" if tick else "axis")
            yield tag("text", _numeral(tick), x=x, y=bottom + 17, class_="tick", text_anchor="middle")
        for tick in _ticks(up) if up else [0.0]:
            _, y = self.place((0, tick))
            yield tag("path", d=f"M{MARGIN} {y}h{WIDTH}", class_="grid" if tick else "axis")
            if up:
                yield tag("text", _numeral(tick), x=1, y=y + 4, class_="tick")

    def _shape(self, shape: Shape, number: int) -> Markup:
        drop = 0 if self.scene.up else LANE * (number + 1)
        if not self.scene.up and not shape.areas:
            crossings = "".join(f"M{self.place(line[0])[0]} {MARGIN}v{self.height}" for line in shape.lines)
            return tag("g", tag("path", d=crossings), class_=f"shape s{number % STYLES}")
        lines = shape.lines if self.scene.up else [[min(line), max(line)] for line in shape.lines]
        parts = [tag("path", d=self._path(shape.areas, "z"), class_="area"), tag("path", d=self._path(lines))]
        for point, belongs in shape.ends:
            x, y = self.place(point)
            parts.append(tag("circle", cx=x, cy=y, r=4, class_="closed" if belongs else "open"))
        return tag("g", parts, class_=f"shape s{number % STYLES}", transform=f"translate(0 {drop})")

    def _path(self, lines: list[Path], end: str = "") -> str:
        return "".join("M" + "L".join("{} {}".format(*self.place(point)) for point in line) + end for line in lines)

    def _form(self, family: str | None, at: Point) -> Markup:
        if family is None:
            return tag("path", d=f"M{at[0]} {at[1]}{_FORMS[0]}", class_="point")
        number = self.families.index(family)
        return tag("path", d=f"M{at[0]} {at[1]}{_FORMS[1 + number % 3]}", class_=f"member s{number % STYLES}")

    def _labels(self) -> Iterator[Markup]:
        """Marks in one place share a label, and a label that would cover another moves away."""
        taken: list[tuple[float, float, float]] = []

        def where(mark: Mark) -> Point:
            return self.place(mark.at)

        for (x, y), marks in groupby(sorted((mark for mark in self.scene.marks if mark.label), key=where), where):
            text = " = ".join(_subscripted(mark.label) for mark in marks)
            width = 8.5 * len(text)
            left = min(max(x + 8 if self.scene.up else x - width / 2, 2), WIDTH + 2 * MARGIN - width)
            free = (
                y + shift
                for shift in ((-9, 19, -25, 35) if self.scene.up else (-13, -29, -44))
                if not any(start < left + width and left < end and abs(y + shift - at) < 15 for start, end, at in taken)
            )
            taken.append((left, left + width, next(free, y - 9)))
            yield tag("text", text, x=round(left, 1), y=round(taken[-1][2], 1), class_="label")


def _subscripted(label: str) -> str:
    return re.sub(r"\[(-?\d+)\]", lambda index: index[1].translate(_SUBSCRIPTS), label)


def _ticks(extent: Extent) -> list[float]:
    power = 10.0 ** math.floor(math.log10(extent.length / 8))
    step = next(power * times for times in (1, 2, 5, 10, 20) if extent.length / (power * times) <= 8)
    return [step * times for times in range(math.ceil(extent.low / step), math.floor(extent.high / step) + 1)]


def _numeral(number: float) -> str:
    return f"{number:.4g}".replace("-", "−")
