"""A picture of the answer: the hulls, and either the plane with its margin or a point that they share."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from verify.report.drawing.geometry import convex_hull
from verify.report.text import neutral, shorten
from verify.svm.certificates import Overlap, Separation
from verify.svm.points import Points, length_of, over_one_denominator
from verify.svm.tables.dataset import Dataset

STYLES = {1: ("#0072b2", "o"), -1: ("#d55e00", "s")}
# Beyond this ratio of width to height, equal scales would flatten the data to a line.
MOST_STRETCH = 8
LARGEST = 1e150  # drawing multiplies coordinates
CROWD = 500  # points of a class, from which on they are drawn small
LONGEST_LABEL = 48


@dataclass(frozen=True)
class View:
    """Each row's place in the picture, and what the two axes mean."""

    places: np.ndarray
    names: tuple[str, str]
    along_w: bool = False


def draw(data: Dataset, certificate: Separation | Overlap) -> Figure:
    """Raises OverflowError for numbers that floats cannot place."""
    points = Points(data.rows, data.signs)
    if not 1 / LARGEST < points.unit < LARGEST or abs(data.rows).max() > LARGEST:
        raise OverflowError("beyond the range of floats")
    view = _view(data, points, certificate)
    figure = Figure(figsize=(7.5, 6), layout="constrained")
    axes = figure.subplots()
    for sign, name in ((1, f"positive: {data.positive}"), (-1, f"negative: {data.negative}")):
        _draw_class(axes, view.places[points.signs == sign], sign, name)
    p, q = (
        sum(float(a) * view.places[row] for row, a in certificate.weights.items() if data.signs[row] == sign)
        for sign in (1, -1)
    )
    ringed = view.places[list(certificate.weights)]
    role = "rows that give the shared point" if isinstance(certificate, Overlap) else "support vectors"
    axes.scatter(ringed[:, 0], ringed[:, 1], s=120, facecolors="none", edgecolors="black", linewidths=0.8, label=role)
    _frame(axes, view, flat=points.dimension == 1)
    if isinstance(certificate, Overlap):
        axes.plot(*np.array([p]).T, "k*", markersize=15, label="shared point")
        axes.set_title("Not separable: the hulls share a point")
    else:
        axes.plot(*np.array([p, q]).T, "kD-", markersize=4, label="closest pair")
        _draw_plane(axes, view, certificate, np.array([p, q]))
        axes.set_title(f"Separable, with margin {certificate.margin[1].normalize():.6g}")
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure


def _view(data: Dataset, points: Points, certificate: Separation | Overlap) -> View:
    if points.dimension <= 2:
        places = np.zeros((points.count, 2))
        places[:, : points.dimension] = data.rows.astype(float)
        first, second = [*data.columns, ""][:2]
        return View(places, (first, second))
    centred = points.local - points.local.mean(axis=0)
    if isinstance(certificate, Overlap):
        places = _principal(centred, 2) * float(points.unit)
        return View(places, ("first principal component", "second principal component"))
    normal, scale = over_one_denominator(certificate.w)
    rows, denominator = points.all_integers
    direction, longest = _direction(certificate), length_of(certificate.w)
    # Exact scores keep every row on its own side, however thin the margin.
    distances = [float((Fraction(s, scale * denominator) + certificate.b) / longest) for s in rows @ normal]
    across = _principal(centred - np.outer(centred @ direction, direction), 1) * float(points.unit)
    names = ("signed distance from the plane, along w", "first principal component within the plane")
    return View(np.column_stack([distances, across]), names, along_w=True)


def _direction(plane: Separation) -> np.ndarray:
    """w as a unit vector in floats."""
    length = length_of(plane.w)
    return np.array([float(value / length) for value in plane.w])


def _principal(centred: np.ndarray, how_many: int) -> np.ndarray:
    return centred @ np.linalg.svd(centred, full_matrices=False)[2][:how_many].T


def _draw_class(axes: Axes, places: np.ndarray, sign: int, name: str) -> None:
    colour, marker = STYLES[sign]
    outline = np.array(convex_hull(map(tuple, places.tolist())))
    axes.fill(*outline.T, facecolor=(colour, 0.12), edgecolor=colour, linewidth=1)
    size = 22 if len(places) < CROWD else 5
    axes.scatter(places[:, 0], places[:, 1], s=size, color=colour, marker=marker, linewidths=0, label=_as_text(name))


def _frame(axes: Axes, view: View, flat: bool) -> None:
    axes.set_xlabel(_as_text(view.names[0]))
    axes.set_ylabel(_as_text(view.names[1]))
    axes.margins(0.08)
    spans = np.ptp(view.places, axis=0)
    if flat:
        axes.set_yticks([])
    elif not view.along_w and 0 < spans.max() <= MOST_STRETCH * spans.min():
        axes.set_aspect("equal", adjustable="datalim")


def _draw_plane(axes: Axes, view: View, plane: Separation, pair: np.ndarray) -> None:
    normal = np.array([1.0, 0.0]) if view.along_w else np.append(_direction(plane), 0)[:2]
    # Lines are drawn in full across the picture, without widening it.
    reach = 4 * (np.ptp(view.places, axis=0).max() or 1) * np.array([-normal[1], normal[0]])
    for through, label in ((pair.mean(axis=0), "plane"), (pair[0], "margin"), (pair[1], None)):
        ends = np.array([through - reach, through + reach])
        axes.add_artist(
            Line2D(*ends.T, color="0.25", linestyle="-" if label == "plane" else "--", linewidth=1, label=label)
        )


def _as_text(text: str) -> str:
    """Matplotlib would read what stands between dollar signs as a formula."""
    return neutral(shorten(text, LONGEST_LABEL)).replace("$", r"\$")
