"""Each theorem says something: a little damage makes it false, and the checker shows that with a counterexample."""

from dataclasses import replace

import pytest

from tests.library.damages import DAMAGES
from tests.library.shelf import CLAIMS, DEFINITIONS, HOMES, LOADER, MODULES, names
from verify.language.tree.printing import show_claim, show_definition
from verify.run.options import Options
from verify.run.verdicts.claim import judge

OPTIONS = Options(advice=False, thorough=False)


def statement_of(name):
    """The theorem's own text, from after its name to the end of its conclusion, on one line."""
    claim = CLAIMS[name]
    lines = MODULES[HOMES[name]].text.splitlines()[claim.span.line : claim.unaided.span.end_line]
    return " ".join(" ".join(lines).split())


def read_beside(name, text):
    module = LOADER.load_text(f"use {HOMES[name]} {text}")
    assert [error.message for error in module.errors] == []
    [claim] = module.claims
    return claim


def damaged(name):
    damage, statement, definition = DAMAGES[name], statement_of(name), ""
    if damage.definition:
        old, new = f" {damage.definition}(", " changed_definition("
        definition = damage.applied_to(show_definition(DEFINITIONS[damage.definition])).replace(old, new)
        statement = statement.replace(old, new)
    else:
        statement = damage.applied_to(statement)
    if damage.counterexample:
        return read_beside(
            name, f"{definition} refute {name}_damaged {statement} counterexample {damage.counterexample}"
        )
    return read_beside(name, f"{definition} theorem {name}_damaged {statement}")


def test_each_damage_is_to_a_theorem_of_the_library():
    assert DAMAGES.keys() - names("theorem") == set()


@pytest.mark.parametrize("name", names("theorem"))
def test_a_damaged_theorem_has_a_counterexample(name):
    assert name in DAMAGES, "add a damage for it to damages.py"
    # Else a line lost in copying the statement could be what makes it false.
    copy = read_beside(name, f"theorem copy {statement_of(name)}")
    assert show_claim(replace(copy, name=name)) == show_claim(replace(CLAIMS[name], proof=None))

    result = judge(damaged(name), OPTIONS, {})
    assert result.verdict in ("refuted", "undefined")
    assert result.counterexample.whole
