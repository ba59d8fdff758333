"""For each tactic: a claim that it proves, and the change to that claim which makes it false."""

import pytest

from tests.prove.proving import claim_of, proves, proves_changed

METHODS = {
    "a maximum is attained": (
        "given a in Real^k, s in Real assume s > 0 show max(s*a[i] for i in 1..k) = s*max(a[i] for i in 1..k)",
        ("s > 0", "s != 0"),
    ),
    "the least of finitely many": (
        "given a in Real^k show exists r in 1..k: forall i in 1..k: a[r] <= a[i]",
        ("<= a[i]", "< a[i]"),
    ),
    "a least value on a closed and bounded set": (
        "given c in Real^n show exists p in Real^n: norm(p) <= 1 and"
        " forall z in Real^n: norm(z) <= 1 implies dot(c, p) <= dot(c, z)",
        ("norm(p) <= 1", "norm(p) < 1"),
    ),
}


@pytest.mark.parametrize("method", METHODS)
def test_the_claim_is_proved_and_its_false_neighbour_is_not(method):
    text, change = METHODS[method]
    assert proves(claim_of(text))
    assert not proves_changed(text, *change)
