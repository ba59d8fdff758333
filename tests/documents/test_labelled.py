"""Small labelled documents, each of which invites a misreading."""

import tomllib
from pathlib import Path

import pytest

from tests.documents.papers import label_earned

CASES = tomllib.loads(Path(__file__).with_name("labelled.toml").read_text(encoding="utf-8"))


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize("name", CASES)
def test_a_document_gets_its_label(name):
    assert label_earned(CASES[name]) == CASES[name]["want"]
