"""False claims about limits and series. The prover gets each whatever the evaluator says, and must not prove it."""

# ruff: noqa: E501  (each row of the table is one case)

import pytest

from tests.soundness.fuzzer.grammar import as_file
from tests.soundness.fuzzer.limit_laws import written_out
from tests.soundness.fuzzer.oracle import examine

TRIES = """
show LIM[lim(m/(m + k + 1) for m in Nat -> infinity)] = lim(LIM[m/(m + k + 1)] for m in Nat -> infinity)
show LIM[sum(if m = k then 1 else 0 for m in 0..infinity)] = 0
show LIM[sum(1/k for m in 1..k)] = 0
show LIM[(1 + 1/k)^k] = 1
show lim(LIM[y^k] for y in Real -> 1 if y < 1) = 1
show lim(y for y in Real -> 0 if y > 1) = 0
show lim(1 for y in Real -> 0 if y = 0) = 1
show lim(1 for y in Real -> 0 if y > 0 and y < 0) = 1
show lim(1 for k in Nat -> infinity if k < 5) = 1
show lim(y for y in Real -> x if y^2 < x) = x
show lim(if y = 0 then 1 else 0 for y in Real -> 0) = 1
show lim(sign(y) for y in Real -> 0) = 0
show lim(floor(y) for y in Real -> 1 if y < 1) = 1
show lim(sqrt(y) for y in Real -> 0) = 0
show lim(x for x in Real -> x + 1) = x
show LIM[aa[k]] = aa[k]
show lim(lim(x*y for x in Real -> y) for y in Real -> x + 1) = x*(x + 1)
show lim(sin(pi*y) for y in Real -> infinity) = LIM[sin(pi*k)]
show lim(y - floor(y) for y in Real -> infinity) = 0
assume defined(LIM[f(k)]) show defined(lim(f(y) for y in Real -> infinity))
assume defined(LIM[aa[2*k]]) show defined(LIM[aa[k]])
assume defined(lim(f(y) for y in Real -> 0)) show lim(f(0*y) for y in Real -> 0) = lim(f(y) for y in Real -> 0)
assume defined(lim(f(y) for y in Real -> 0 if y > 0)) show defined(LIM[f(-1/(k + 1))])
show lim((y + sin(y))/y for y in Real -> infinity) = lim(1 + cos(y) for y in Real -> infinity)
show SUM[(-1)^k/(k + 1)] = SUM[1/(2*k + 1)] - SUM[1/(2*k + 2)]
show SUM[(-1)^k/(k + 1)] = SUM[1/(4*k + 1) + 1/(4*k + 3) - 1/(2*k + 2)]
assume defined(SUM[aa[k]]) show defined(SUM[aa[2*k]])
assume defined(SUM[aa[k]]) show defined(SUM[abs(aa[k])])
assume defined(SUM[aa[k]]) show defined(SUM[(-1)^k*aa[k]])
assume defined(SUM[aa[k] + bb[k]]) show SUM[aa[k] + bb[k]] = SUM[aa[k]] + SUM[bb[k]]
assume defined(SUM[bb[k]]) assume forall k in Nat: aa[k] <= bb[k] show defined(SUM[aa[k]])
show SUM[aa[k] - aa[k + 1]] = aa[0]
assume abs(x) <= 1 and x != 1 show SUM[x^k] = 1/(1 - x)
assume 0 <= x < 1 assume defined(SUM[x^k*aa[k]]) show SUM[x^k*aa[k]] = aa[0] + SUM[x^k*aa[k + 1]]
assume x >= 1 show defined(SUM[1/(k + 1)^x])
assume forall k in Nat: 0 <= aa[k + 1] < aa[k] show LIM[aa[k]] = 0
assume 0 <= x < 1 assume forall k in Nat: aa[k + 1] <= x*aa[k] show LIM[aa[k]] = 0
assume defined(LIM[aa[k]^2]) assume LIM[aa[k]^2] = 1 show defined(LIM[aa[k]])
show grad(lim(sin(y*x)/y for y in Real -> infinity), x) = lim(cos(y*x) for y in Real -> infinity)
"""


@pytest.mark.parametrize("claim", TRIES.strip().splitlines())
def test_it_is_not_proved(claim):
    assert examine(as_file([written_out(claim)]), 0.15) in ("refuted", "undefined", "unknown")
