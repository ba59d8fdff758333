"""The evaluator's limits and series, against values that are known or summed in floats."""

import math
from contextlib import suppress

import pytest

from tests.refute.asking import claim, truth
from tests.soundness.fuzzer.limit_laws import written_out
from tests.support import check_text
from verify import refute

EXACT = """
LIM[(1 + 2/k)^k] = exp(2)
LIM[(-1)^k/k] = 0
LIM[floor(k/2)/k] = 1/2
LIM[cos(2*pi*k)] = 1
LIM[k/factorial(k)^(1/k)] = exp(1)
LIM[[1/k, 3]] = [0, 3]
lim((sin(y) - y)/y^3 for y in Real -> 0) = -1/6
lim(y^y for y in Real -> 0 if y > 0) = 1
lim(floor(y) for y in Real -> 1 if y < 1) = 0
lim(arctan(y) for y in Real -> -infinity) = -pi/2
lim(y*sin(1/y) for y in Real -> 0) = 0
SUM[k^2*(-1/2)^k] = -2/27
SUM[if k < 3 then k else 0] = 3
sum(1/2^k for k in -2..infinity if k != 0) = 7
forall k in Nat: [(-1/2)^m for m in 0..infinity][k] <= 1
exists k in Nat: [m*(9/10)^m for m in 0..infinity][k] > 3.48
[m - m for m in 0..infinity] != [floor(m/40) for m in 0..infinity]
"""
MISSING = """
LIM[(-1)^k]
LIM[log(k + 1)]
lim(sin(1/y) for y in Real -> 0)
lim(abs(y)/y for y in Real -> 0)
lim(sqrt(y) for y in Real -> 0)
lim(1 for y in Real -> 0 if y > 1)
SUM[(-1)^k]
SUM[1/((k + 2)*log(k + 2))]
SUM[(-1)^k/(k + 1) + 1/(100*k + 1)]
SUM[1/(k - 5)^2]
"""
OPEN = """
lim(LIM[m/(m + k)] for m in Nat -> infinity)
LIM[sin(k)]
SUM[sin(k)/(k + 1)]
SUM[1/(k - 500)^2]
"""
SUMS = {
    "1/(k + 1)^2": math.pi**2 / 6,
    "(-1)^k/(k + 1)": math.log(2),
    "(-3)^k/factorial(k)": math.exp(-3),
    "1/((k + 1)*(k + 2))": 1,
    "sin(k)/2^k": sum(math.sin(k) / 2**k for k in range(80)),
    "sqrt(k)*(9/10)^k": sum(math.sqrt(k) * 0.9**k for k in range(900)),
}


def value(term):
    return refute.evaluate(claim(written_out(f"show {term} = 0")).conclusion.args[0])


@pytest.mark.parametrize("statement", EXACT.strip().splitlines())
def test_an_exact_value(statement):
    assert truth(written_out(statement)) is True


@pytest.mark.parametrize("term", MISSING.strip().splitlines())
def test_a_missing_limit_is_undefined(term):
    with pytest.raises(refute.Undefined):
        value(term)


@pytest.mark.parametrize("term", OPEN.strip().splitlines())
def test_what_is_not_worked_out_is_not_guessed(term):
    with pytest.raises(refute.Undecided):
        value(term)


@pytest.mark.parametrize("term", SUMS)
def test_an_enclosure_holds_the_sum(term):
    known, series = f"({SUMS[term]:.12f})", written_out(f"SUM[{term}]")
    assert truth(f"{known} - 2 < {series} < {known} + 2")
    for side in (f"{series} < {known} - 0.000001", f"{series} > {known} + 0.000001"):
        with suppress(refute.Undecided):
            assert not truth(side)


def test_an_author_gives_a_sequence():
    text = """refute t given a[1..infinity] in Real assume forall k in 1..infinity: abs(a[k]) <= 1/k
      show defined(sum(a[k] for k in 1..infinity)) counterexample a = [1/(2*k) for k in 1..infinity]"""
    result = check_text(text)["t"]
    assert (result.verdict, result.counterexample.values) == ("refuted", {"a": "[1/(2*k) for k in 1..infinity]"})
