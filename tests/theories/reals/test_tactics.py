"""For each tactic: a claim that it proves, and the change to that claim which makes it false."""

import pytest

from tests.prove.proving import claim_of, proves, proves_changed

CONVEX = "forall u, v in S, t in Real: 0 <= t <= 1 implies t*u + (1 - t)*v in S"

METHODS = {
    "the mean of two monomials": (
        "given a, b, c in Real assume a > 0 and b > 0 and c > 0 show a^2/b + b^2/c + c^2/a >= a + b + c",
        (">= a", "> a"),
    ),
    "a small enough step": (
        f"given S subset Real^n, p, y in S, a in Real^n assume {CONVEX}"
        " assume forall z in S: dist(a, p) <= dist(a, z) show dot(a - p, y - p) <= 0",
        (f"assume {CONVEX}", ""),
    ),
}


@pytest.mark.parametrize("method", METHODS)
def test_the_claim_is_proved_and_its_false_neighbour_is_not(method):
    text, change = METHODS[method]
    assert proves(claim_of(text))
    assert not proves_changed(text, *change)
