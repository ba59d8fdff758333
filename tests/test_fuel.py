"""Work is counted, so nothing but the claim and the limit decides a verdict."""

import json
import sys
from dataclasses import asdict

import pytest

from tests.support import check_text, run_verify
from verify.fuel import STEPS_A_SECOND, Fuel, OutOfFuel

CLAIMS = [
    "theorem a given u, v, w in Real^n show dist(u, w) <= dist(u, v) + dist(v, w)",
    "theorem b given u, v, w in Real^n assume norm(u) = 1 show dist(u, w)^2 <= dist(u, v)^2 + dist(v, w)^2",
    "theorem c given p in Real^k assume forall i in 1..k: p[i] > 0 show sum(log(p[i]) - p[i] for i in 1..k) <= -k",
    "theorem d given x, y in Real assume x > 0 and y > 0 show log(x*y) <= x + y - 2 proof have log(x) < x qed",
    "theorem e given a, b in Real, m in Nat assume a > 0 and b > 0 show ((a + b)/2)^m <= (a^m + b^m)/2",
    "theorem f given u, v in Real^n assume norm(u) = 1 and norm(v) = 1 and dot(u, v) > 1 show u = v",
]
LIMIT = 0.5  # at which `e` runs out


def outcome(claim):
    found = claim.counterexample
    return claim.name, claim.verdict, claim.work, found and asdict(found)["values"], [s.endings for s in claim.steps]


@pytest.fixture(scope="module")
def expected():
    return sorted(map(outcome, check_text("\n".join(CLAIMS), timeout=LIMIT).claims))


def test_the_claims_end_in_each_way(expected):
    assert [each[1] for each in expected] == ["proved", "refuted", "proved", "proved", "unknown", "vacuous"]


@pytest.mark.parametrize(("jobs", "seed", "way"), [(1, "1", 1), (2, "2", -1)])
def test_the_work_is_the_same_in_any_order_with_any_hash_seed(monkeypatch, expected, jobs, seed, way):
    monkeypatch.setenv("PYTHONHASHSEED", seed)
    assert sorted(map(outcome, check_text("\n".join(CLAIMS[::way]), timeout=LIMIT, jobs=jobs).claims)) == expected


def test_the_clock_is_not_consulted(monkeypatch, expected):
    ticks = iter(range(0, 10**12, 1000))
    for clock in ("monotonic", "perf_counter", "time"):
        monkeypatch.setattr(sys.modules["time"], clock, lambda: next(ticks))
    assert sorted(map(outcome, check_text("\n".join(CLAIMS), timeout=LIMIT).claims)) == expected


def test_explaining_changes_no_search(expected):
    assert sorted(map(outcome, check_text("\n".join(CLAIMS), timeout=LIMIT, explain=True).claims)) == expected


def test_the_json_says_how_each_search_ended(tmp_path):
    (tmp_path / "a.proof").write_text(CLAIMS[4])
    (claim,) = json.loads(run_verify("check", tmp_path, "--timeout", 0.05, "--format", "json").stdout)["claims"]
    assert 0.04 < claim["work"] < 0.5 and "ran out of work" in claim["steps"][-1]["endings"][0]


def test_a_portion_ends_quietly_and_is_not_the_allowance():
    fuel = Fuel(1)
    with fuel.portion(10):
        fuel.spend(10)
        fuel.charge(1000)
        fuel.spend(1)
        pytest.fail("the portion is spent")
    assert not fuel.ran_out and fuel.seconds_used == 1011 / STEPS_A_SECOND


def test_a_share_leaves_the_rest():
    fuel = Fuel(1)
    with fuel.portion(share=0.25):
        while True:
            fuel.spend(1000)
    assert fuel.ran_out and fuel.seconds_left == pytest.approx(0.75, abs=0.01)


def test_a_loan_is_paid_from_the_allowance():
    fuel = Fuel(1)
    with pytest.raises(OutOfFuel), fuel.lent(5) as loan:
        loan.spend(STEPS_A_SECOND + 1)
    assert fuel.ran_out
    with pytest.raises(OutOfFuel):
        fuel.spend()
