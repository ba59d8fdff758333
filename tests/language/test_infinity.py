"""A series is not a finite sum whose length happens to be called `infinity`."""

import pytest

from verify.language.files.modules import Loader
from verify.language.tree.claims import symbol_of


@pytest.mark.parametrize(
    "lines",
    [
        "show sum(1/(k + 1) for k in 0..infinity) >= 1",
        "given x[0..infinity] in Real\n  show x[0] = x[0]",
        "show forall k in 0..infinity: k >= 0",
    ],
)
def test_an_undeclared_infinity_is_no_size(lines):
    [claim] = Loader().load_text(f"theorem endless\n  {lines}\n", "a.proof").claims
    assert "infinity" not in [symbol.name for symbol in map(symbol_of, claim.scope) if symbol]
