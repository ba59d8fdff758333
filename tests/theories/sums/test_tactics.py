"""For each tactic: a claim that it proves, and the change to that claim which makes it false."""

import pytest

from tests.prove.proving import claim_of, proves, proves_changed

METHODS = {
    "a listed set gives bounds": (
        "given y[1..k] in {-1, 1} show sum(y[i] for i in 1..k) <= k",
        ("<= k", "< k"),
    ),
    "facts about each term are multiplied and summed": (
        "given a, s in Real^k assume forall i in 1..k: a[i] >= 0 and s[i] > 0 assume sum(a[i] for i in 1..k) = 1"
        " show sum(a[i]*s[i] for i in 1..k) > 0",
        ("s[i] > 0", "s[i] >= 0"),
    ),
    "a sum bounds each of its terms": (
        "given a in Real^k, j in 1..k show exp(a[j]) <= sum(exp(a[i]) for i in 1..k)",
        ("<= sum", "< sum"),
    ),
    "a range splits anywhere": (
        "given a in Real^k, m in 1..k"
        " show sum(a[i] for i in 1..k) = sum(a[i] for i in 1..m) + sum(a[i] for i in m + 1..k)",
        ("m + 1..k", "m..k"),
    ),
    "triangular sums are exchanged": (
        "given A in Real^(k, k)"
        " show sum(sum(A[i, j] for j in 1..i) for i in 1..k) = sum(sum(A[i, j] for i in j..k) for j in 1..k)",
        ("i in j..k", "i in 1..j"),
    ),
    "a recurrence telescopes": (
        "given f[0..k] in Real, g in Real^k assume forall i in 1..k: f[i] <= f[i - 1] - g[i]"
        " show sum(g[i] for i in 1..k) <= f[0] - f[k]",
        ("f[0] - f[k]", "f[1] - f[k]"),
    ),
    "powers of the index have closed sums": (
        "given n in Nat show sum(k^3 for k in 1..n) = sum(k for k in 1..n)^2",
        ("k^3", "k^2"),
    ),
}


@pytest.mark.parametrize("method", METHODS)
def test_the_claim_is_proved_and_its_false_neighbour_is_not(method):
    text, change = METHODS[method]
    assert proves(claim_of(text))
    assert not proves_changed(text, *change)
