import pytest

from verify.language.syntax.automaton import TABLES
from verify.language.syntax.make_tables import STARTS, table_text


@pytest.mark.parametrize("start", STARTS)
def test_the_shipped_table_is_that_of_the_grammar(start):
    is_current = (TABLES / f"{start}.json").read_text(encoding="utf-8") == table_text(start)
    assert is_current, "run `python -m verify.language.syntax.make_tables`"
