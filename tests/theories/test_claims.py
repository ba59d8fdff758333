"""Everyday claims about each theory's functions, and their tempting false neighbours, with no written proof."""

import re
from pathlib import Path

import pytest

from tests.support import check_text

FILES = sorted(Path(__file__).with_name("claims").glob("*.proof"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_each_claim_gets_its_verdict(file):
    expected = {name: verdict for verdict, name in re.findall(r"# expect: (\w+)\ntheorem (\w+)", file.read_text())}
    result = check_text(file.read_text(encoding="utf-8"), file.name)
    assert not result.errors
    assert {claim.name: claim.verdict for claim in result.claims} == expected


def test_a_counterexample_is_the_simplest_angle():
    claim = check_text("theorem t given x in Real assume x > 0 show sin(x) != 0")["t"]
    assert claim.counterexample.values == {"x": "pi"}
