"""A certificate in words, and as JSON. Every number in a certificate is written exactly."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from decimal import Context, Decimal
from fractions import Fraction

from verify.report.text import count, neutral
from verify.svm.certificates import Overlap, Separation, Weights
from verify.svm.points import Points
from verify.svm.tables.dataset import Dataset

LONGEST_IN_TEXT = 32
ROUNDED = Context(prec=10)


def as_json(data: Dataset, certificate: Separation | Overlap) -> str:
    weights = json.dumps({str(data.numbers[row]): ratio(a) for row, a in sorted(certificate.weights.items())})
    if isinstance(certificate, Overlap):
        fields = {"separable": "false", "weights": weights}
    else:
        fields = {
            "separable": "true",
            "w": json.dumps([ratio(value) for value in certificate.w]),
            "b": json.dumps(ratio(certificate.b)),
            # Written from the decimals, as a margin can be beyond the range of floats.
            "margin": f"[{', '.join(map(_decimal, certificate.margin))}]",
            "closest": weights,
        }
    about = {"positive": data.positive, "negative": data.negative, "columns": data.columns, "notes": data.notes}
    fields |= {key: json.dumps(value) for key, value in about.items()}
    return "{" + ", ".join(f'"{key}": {value}' for key, value in fields.items()) + "}"


def as_text(data: Dataset, certificate: Separation | Overlap) -> str:
    points = Points(data.rows, data.signs)
    is_overlap = isinstance(certificate, Overlap)
    lines = [
        f"The classes are {'not ' if is_overlap else ''}linearly separable.",
        "",
        f"  positive  {data.positive} ({count(data.signs.count(1), 'row')})",
        f"  negative  {data.negative} ({count(data.signs.count(-1), 'row')})",
        f"  label     {data.label}",
        f"  features  {', '.join(data.columns)}",
        *(f"  note      {note}" for note in data.notes),
        "",
    ]
    if isinstance(certificate, Separation):
        proof = list(_plane(data, points, certificate))
    else:
        proof = list(_shared_point(data, points, certificate))
    rounded = ["A number after ~ is rounded here; --format json has the exact certificate."]
    closing = rounded if any("~" in line for line in proof) else []
    return "\n".join(map(neutral, [*lines, *proof, "", "Checked in exact arithmetic.", *closing]))


def _plane(data: Dataset, points: Points, plane: Separation) -> Iterator[str]:
    low, high = map(_decimal, plane.margin)
    yield "w·x + b is above 0 on every positive row, and below 0 on every negative row, for"
    yield f"  w = {_vector(plane.w)}"
    yield f"  b = {_number(plane.b)}"
    yield f"This plane has a margin of at least {low} (theorem distance_to_hyperplane),"
    yield "and so the convex hulls share no point (theorem separable_iff_hulls_disjoint)."
    yield ""
    yield f"No plane has a margin above {high}, as that is at least half the distance between"
    yield "these points of the two hulls (theorem margin_half_hull_distance):"
    for sign, name in ((1, "p"), (-1, "q")):
        yield f"  {name} = {_vector(points.hull_point(plane.weights, sign))}"
        yield f"    = {_combination(data, plane.weights, sign)}"


def _shared_point(data: Dataset, points: Points, overlap: Overlap) -> Iterator[str]:
    yield "This point is a weighted mean of positive rows, and also one of negative rows:"
    yield f"  point     {_vector(points.hull_point(overlap.weights, 1))}"
    yield f"  positive  {_combination(data, overlap.weights, 1)}"
    yield f"  negative  {_combination(data, overlap.weights, -1)}"
    yield "So it lies in both convex hulls, and then no plane separates the classes"
    yield "(theorem separable_hulls_disjoint, one half of separable_iff_hulls_disjoint)."


def _combination(data: Dataset, weights: Weights, sign: int) -> str:
    terms = ((a, data.numbers[row]) for row, a in sorted(weights.items()) if data.signs[row] == sign)
    return " + ".join(f"row {number}" if a == 1 else f"{_number(a)} * row {number}" for a, number in terms)


def _vector(values: Iterable[Fraction]) -> str:
    return f"({', '.join(map(_number, values))})"


def _number(value: Fraction) -> str:
    """Exact if that is short, as a decimal or else as a fraction."""
    decimal = Context(prec=LONGEST_IN_TEXT).divide(value.numerator, value.denominator)
    if decimal == value:
        return _decimal(decimal)
    if len(fraction := ratio(value)) <= LONGEST_IN_TEXT:
        return fraction
    return "~" + _decimal(ROUNDED.plus(decimal))


def _decimal(value: Decimal) -> str:
    plain = value.normalize(Context(prec=LONGEST_IN_TEXT))
    return f"{plain:f}" if -6 <= plain.adjusted() <= 15 else f"{plain:e}"  # about where a float switches too


def ratio(value: Fraction) -> str:
    # Python refuses to print an int of more than 4,300 digits, but not a Decimal.
    return f"{Decimal(value.numerator)}/{Decimal(value.denominator)}"
