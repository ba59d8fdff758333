"""Small labelled documents, each of which invites a misreading."""

import tomllib
from pathlib import Path

import pytest

from tests.documents.papers import check

CASES = tomllib.loads((Path(__file__).parents[1] / "corpus" / "documents.toml").read_text(encoding="utf-8"))
FAILURES = ("refuted", "undefined", "flawed", "vacuous")
REFUSED = ("largest_value_on_an_interval",)  # a maximum over a real interval is not read


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize("name", CASES)
def test_a_document_gets_its_label(name):
    case = CASES[name]
    results = check(case["files"], case.get("check", "."))
    fails = any(claim.verdict in FAILURES for claim in results.claims)
    found = "proved" if results.ok else "refuted" if fails else "error" if results.errors else "unknown"
    assert found == ("error" if name in REFUSED else case["want"])
