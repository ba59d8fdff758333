"""An appendix of ten sections, as it stands, with five slips."""

import json
from pathlib import Path

from verify.cli import main

SLIPS = {
    ("sgd.tex", 14, "factor"),
    ("softmax.tex", 17, "transpose"),
    ("bellman.tex", 10, "direction"),
    ("gauss.tex", 25, "sign"),
    ("concentration.tex", 5, "assumption"),
}


def test_its_slips_are_its_only_suspects(capsys):
    assert main(["scan", str(Path(__file__).parent / "paper" / "main.tex"), "--format", "json", "--jobs", "1"]) == 0
    suspects = [link for link in json.loads(capsys.readouterr().out)["links"] if link["status"] == "suspect"]
    assert {(Path(link["file"]).name, link["line"], link["evidence"]) for link in suspects} == SLIPS
    assert len(suspects) == len(SLIPS)
