"""docs/trust.md says what the code does."""

import re

import pytest

from tests.support import ROOT
from verify.kernel import algebra, expectations, families, integration, limits, rules, theorem, transforms
from verify.language.theory.laws import Prelude

PAGE = (ROOT / "docs" / "trust.md").read_text(encoding="utf-8")
COUNTS = re.findall(r"^\| [\w ]+ \| (`.*`) \| ([\d,]+) \|", PAGE, re.MULTILINE)


def names_under(heading):
    section = PAGE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return {name for cell in re.findall(r"^\| (`[`\w, ]+`) \|", section, re.M) for name in re.findall(r"\w+", cell)}


def test_each_trusted_part_is_counted():
    assert len(COUNTS) == 8


@pytest.mark.parametrize(("patterns", "stated"), COUNTS)
def test_a_count_of_lines_is_right(patterns, stated):
    paths = [path for pattern in re.findall("`(.*?)`", patterns) for path in (ROOT / "verify").glob(pattern)]
    lines = sum(len(path.read_text(encoding="utf-8").splitlines()) for path in paths)
    assert int(stated.replace(",", "")) == pytest.approx(lines, rel=0.1)


def test_the_rules_are_those_of_the_kernel():
    makers = {
        name
        for module in (algebra, expectations, families, integration, limits, rules, theorem, transforms)
        for name, each in vars(module).items()
        if name[0] != "_" and str(getattr(each, "__annotations__", {}).get("return")).startswith("Theorem")
    }
    assert names_under("Rules") == makers


def test_the_prelude_is_listed():
    assert names_under("The prelude") == set(Prelude())
