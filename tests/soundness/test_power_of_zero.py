"""Near misses of `0^e = 0`, which holds only for e > 0."""

import pytest

from tests.support import check_text


@pytest.mark.parametrize(
    "claim",
    [
        "given e in Real assume e >= 0 show 0^e = 0",
        "given e in Real assume e < 0 show 0^e = 0",
        "given a, e in Real assume a <= 0 and e > 0 show a^e = 0",
        "given a, e in Real assume a >= 0 and e > 0 show a^e > 0",
        "given a, e in Real assume a >= 0 and e > 0 show a^e/a^e = 1",
        "given a, e in Real assume a = 0 and e = 1 show grad(a^e, a) = 0",
        "given e in Real, k in Nat assume e > 0 show sum(1 for i in 2..k)^e > 0",
    ],
)
def test_a_false_claim_about_a_power_of_zero_does_not_pass(claim):
    (result,) = check_text(f"theorem t {claim}").claims
    assert result.verdict in ("refuted", "undefined", "unknown")
