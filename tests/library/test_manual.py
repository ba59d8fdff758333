"""The pages about the library and about derivations say what is so."""

import re
from pathlib import Path

import pytest

from tests.library.shelf import MODULES
from tests.support import ROOT, follow, verdicts
from verify.cli import main
from verify.language.tree.expressions import Binder

CONTENTS = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")
SECTIONS = dict(re.findall(r"(?ms)^## [^\n]*`use ([\w.]+)`\n(.*?)(?=^## |\Z)", CONTENTS))
HOW_TO = (ROOT / "docs" / "derivations.md").read_text(encoding="utf-8")


def as_listed(claim):
    arguments = [entry.symbol.name for entry in claim.scope if isinstance(entry, Binder) and not entry.implicit]
    return f"{claim.name}({', '.join(arguments)})" if claim.kind == "theorem" else claim.name


def test_the_contents_have_a_section_for_each_file():
    assert SECTIONS.keys() == MODULES.keys()


@pytest.mark.parametrize("home", MODULES)
def test_a_section_lists_the_definitions_and_the_claims_with_their_arguments(home):
    module, (prose, _, tables) = MODULES[home], SECTIONS[home].partition("\n|")
    assert re.findall(r"`(\w+)`", prose) == [definition.name for definition in module.definitions]
    for kind, table in zip(("theorem", "refute"), tables.partition("| refuted |")[::2], strict=True):
        listed = re.findall(r"(?m)^\| `(.*?)` \| \S", table)
        assert listed == [as_listed(claim) for claim in module.claims if claim.kind == kind]


@pytest.mark.parametrize("home", MODULES)
def test_a_file_opens_with_a_list_of_its_results(home):
    opening = MODULES[home].text.partition("```")[0]
    listed = re.findall(r"`(\w+)`", re.search(r"(?ms)^- .*?\n\n", opening)[0])
    assert sorted(listed) == sorted(claim.name for claim in MODULES[home].claims)


def test_the_how_to_shows_what_the_commands_print(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert follow(HOW_TO, capsys) == [1, 1, 2]

    spread = Path("spread.proof")
    spread.write_text(spread.read_text().replace("spread + norm(", "spread + k*norm("))
    assert main(["check", "spread.proof", "--verbose", "--jobs", "1"]) == 0
    assert re.search(r"(?m)^line 8, link: .*", HOW_TO)[0] in capsys.readouterr().out

    mended = Path("reason.proof").read_text().replace("by only expansion", "by only balance", 1)
    assert verdicts(mended) == {"offset_drops_out": "proved"}
