"""What is drawn follows from the terms of the claim, whatever they are called."""

import math

import pytest

from verify.language.files.modules import Loader
from verify.report.drawing.derive import scene

SPAN = """define blob(x[1..k] in Real^n) = {z in Real^n | exists a in Real^k:
    (forall i in 1..k: a[i] >= 0) and sum(a[i] for i in 1..k) = 1 and z = sum(a[i]*x[i] for i in 1..k)}"""


def drawn(claim, before=""):
    module = Loader().load_text(f"{before} refute r {claim}")
    assert not module.errors
    [claim] = module.claims
    return scene(claim, claim.scope, claim.conclusion, dict(claim.witness.values), 60)


def points(shape):
    return [point for line in shape.lines for point in line]


TRIANGLE = "given x[1..k] in Real^n, p in Real^n show p in blob(x) counterexample "
TRIANGLE += "x = [[0, 0], [4, 0], [1, 1], [0, 4]], p = [3, 3]"


def test_a_hull_is_drawn_by_its_corners():
    found = drawn(TRIANGLE, SPAN)
    assert found.shapes[0].areas == [[(0, 0), (4, 0), (0, 4)]]
    assert [(mark.label, mark.at) for mark in found.marks][-2:] == [("x[4]", (0, 4)), ("p", (3, 3))]


def test_a_set_that_is_not_the_hull_of_its_points_is_not_drawn_as_one():
    assert drawn(TRIANGLE, SPAN.replace("= 1 and", "<= 1.4 and")).shapes == []


def test_a_plane_is_a_line():
    claim = "given x[1..k] in Real^n, w in Real^n, b in Real show forall i in 1..k: dot(w, x[i]) + b > 0"
    [line] = drawn(claim + " counterexample x = [[0, 0], [3, 1]], w = [1, 2], b = -2").shapes
    assert len(points(line)) > 10 and all(x + 2 * y == pytest.approx(2, abs=0.02) for x, y in points(line))


def test_a_set_is_drawn_by_its_condition():
    [disc] = drawn("given p in Real^2 show p in {z in Real^2 | norm(z)^2 <= 1} counterexample p = [1, 1]").shapes
    assert all(math.hypot(*point) == pytest.approx(1, abs=0.01) for point in points(disc))


def test_intervals_show_whether_their_ends_belong():
    [interval] = drawn("given S subset Real show 0 in S counterexample S = {t in Real | 0 < t <= 1}").shapes
    assert interval.ends == [((0, 0), False), ((1, 0), True)]


def test_a_function_has_its_graph():
    found = drawn("given f : Real -> Real, x in Real show f(x) < 0 counterexample f = fun s in Real: s^2, x = 2")
    assert [(mark.label, mark.at) for mark in found.marks] == [("f(x)", (2, 4))]
    assert all(y == pytest.approx(x * x) for x, y in points(found.shapes[0]) if y < found.up.high)


def test_numbers_get_the_graphs_of_both_sides_where_they_are_defined():
    left, right = drawn("given x in Real assume x > 0 show log(x) >= x counterexample x = 1").shapes
    assert min(points(left))[0] > 0 > min(points(right))[0]


def test_an_integer_takes_only_whole_values():
    left, _ = drawn("given k in Nat show 2^k > k^2 counterexample k = 3").shapes
    assert (3, 8) in points(left) and all(x == round(x) for x, _ in points(left))


def test_three_dimensions_are_not_drawn():
    assert drawn("given u in Real^3 show u = 0 counterexample u = [1, 2, 3]") is None
