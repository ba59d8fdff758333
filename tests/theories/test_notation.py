"""How authors write the functions. Each row of `notation/*.txt` is a formula, and its reading or its refusal."""

from pathlib import Path

import pytest

from tests.language.latex.notes import as_check, as_term, assert_error, term_of
from verify.language.tree.printing import show

FILES = sorted(Path(__file__).with_name("notation").glob("*.txt"))
ROWS = [row.split("  ->  ") for file in FILES for row in file.read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize(("latex", "outcome"), ROWS)
def test_a_formula_is_read_as_meant_or_refused(latex, outcome):
    if "§" in latex:
        assert_error(as_term(latex), outcome)
    else:
        assert show(term_of(latex)) == outcome


def test_a_bound_on_pi_does_not_make_it_a_variable():
    assert_error(as_check(r"2\pi > 6, \quad §\pi > 3"), "two readings")
