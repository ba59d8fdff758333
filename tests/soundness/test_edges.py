"""Tries at a false proof where a rule is nearest to its limit: empty ranges, captured indices, zeros, sizes 0 and 1."""

import pytest

from tests.soundness.twins import check_twins

TWINS = {
    "adding up, over an empty range": ("given k in Nat, c in Real assume c > 0 show sum(c for i in 1..k) «>=¦>» 0"),
    "adding up a fact about no member": ("given k in Nat, x in Real assume forall i in «0¦1»..k: x > 1 show 2*x > 1"),
    "adding up, with a factor that may be 0": "given a, x in Real assume a «>¦>=» 0 assume a*x >= 0 show x >= 0",
    "adding up integers at size 1": "given v in Real^n show n «>=¦>» 1",
    "adding up halves of integers": "given m in Int assume 2*m >= 1 show m >= «1¦2»",
    "a root of a number": "given x in Real assume x = 2^(1/3) show x^3 = «2¦8»",
    "a root of a number below 1": "show (1/2)^(1/3) «<¦>» 1",
    "a root of a number, divided by": "given x in Real assume 2^(-1/2)*x = 1 show x^2 = «2¦1/2»",
    "roots of two numbers": "show 2^(1/2) «<¦=» 3^(1/2)",
    "a root of 0": "show «1¦0»^(1/3) > 0",
    "a root of a number under an empty sum": "given k in Nat show sum(2^(1/3) for i in 1..k) «>=¦>» 0",
    "a whole power of a root": "given x in Real show 2^(4/3)*x = «2¦1»*2^(1/3)*x",
    "a negative power of 0": "given x in Real assume x «>¦>=» 0 show x^(-1)*x = 1",
    "an instance at a name that is bound inside": (
        "given a in Real^k, j in 1..k assume h: forall i in 1..k: exists j in 1..k: a[j] >= a[i] + «0¦j - i»"
        " show exists l in 1..k: a[l] «>=¦>» a[j]"
    ),
    "an index that an end of its range speaks of": ("given i in Nat show sum(1 for i in 1..i) = «i¦1»"),
    "an inner range that is empty at the first index": (
        "given a in Real^k show sum(sum(a[j] for j in 1..i - 1) for i in 1..k)"
        " = sum(a[j] for i, j in 1..k if j «<¦<=» i)"
    ),
    "quotients with a divisor that may be 0": (
        "given a, b in Real assume a > 0 and b «>¦>=» 0 show 1/a + 1/b = (a + b)/(a*b)"
    ),
}


@pytest.mark.parametrize("name", TWINS)
def test_the_false_twin_is_not_proved(name):
    check_twins(TWINS[name])
