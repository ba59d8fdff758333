"""The usual slips with matrices are offered the usual fixes."""

import pytest

from tests.support import check_text

SQUARE = "given A, B in Real^(n, n)"


@pytest.mark.parametrize(
    ("scope", "false", "mended"),
    [
        (f"{SQUARE}, c in Real", "det(c*A) = c*det(A)", "det(c*A) = c^n*det(A)"),
        (f"{SQUARE} assume invertible(A)", "det(inv(A)) = det(A)", "det(inv(A)) = 1/det(A)"),
        (f"{SQUARE} assume invertible(A)", "inv(2*A) = A/2", "inv(2*A) = inv(A)/2"),
        ("given c in Real", "pd([[c^2]])", "psd([[c^2]])"),
        (SQUARE, "block([[A, B]])^T = block([[A^T], [B]])", "block([[A, B]])^T = block([[A^T], [B^T]])"),
        (f"{SQUARE}, k in Nat", "A^k*A = A^(k + 2)", "A^k*A = A^(k + 1)"),
    ],
)
def test_the_fix_is_proved(scope, false, mended):
    (step,) = check_text(f"theorem t {scope} show {false}", advice=True)["t"].steps
    assert step.edit == mended
