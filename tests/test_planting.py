"""`benchmarks/planting.py` picks its places from the text, and scores what scan says of them."""

import json
import random
import sys

import pytest

from benchmarks import planting, slips

CHAIN = "$$\n\\begin{aligned}\n(a+b)^2 &= (a+b)(a+b) \\\\\n&= a^2 + 2ab + b^2\n\\end{aligned}\n$$\n"


def page_of(text):
    return planting.Page("notes.tex", None, text)


@pytest.mark.parametrize(
    ("formula", "sides"),
    [
        (r"L = x + y = \sum_{i=1}^n z_i", [r"\sum_{i=1}^n z_i"]),
        (r"\hat{w}_{t+1} = w - g, \quad p(x \mid y) = 1", []),
        (r"A x \le b \quad \text{for all } x", ["b"]),
        (r"\nabla f(x) = 2x", ["2x"]),
        (r"a + b := c \\ a + c \approx d", []),
        (r"f &= a \\ &\overset{(i)}{\le} b \\ &\quad + c \\ g &= d", [r"b \\ &\quad + c"]),
        ("f = a % = b\n", []),
    ],
)
def test_which_links_look_derived(formula, sides):
    page = page_of(rf"\[ {formula} \]")
    assert [page.text[link.right[0].start : link.end] for link in page.links if link.is_derived] == sides


def test_each_kind_of_slip():
    page = page_of(r"\[ u + v \le \sum_{t=1}^T x_t^\top y - 2 z^2 \]")
    made = {(edit.kind, "".join(planting.edited(page, [edit]).text.split())) for edit in slips.edits(page.links[0])}
    assert {slip for slip in made if slip[0] != "symbol"} == {
        ("direction", r"\[u+v\ge\sum_{t=1}^Tx_t^\topy-2z^2\]"),
        ("index", r"\[u+v\le\sum_{t=1}^Tx_{t+1}^\topy-2z^2\]"),
        ("transpose", r"\[u+v\le\sum_{t=1}^Tx_ty-2z^2\]"),
        ("sign", r"\[u+v\le\sum_{t=1}^Tx_t^\topy+2z^2\]"),
        ("factor", r"\[u+v\le\sum_{t=1}^Tx_t^\topy-z^2\]"),
        ("square", r"\[u+v\le\sum_{t=1}^Tx_t^\topy-2z\]"),
    }
    assert ("symbol", r"\[u+v\le\sum_{t=1}^Tx_t^\topx-2z^2\]") in made


def test_plants_are_seeded_and_keep_apart():
    pages = [page_of(CHAIN * 12)]
    plants = planting.choose(pages, 99, random.Random(1))
    assert plants == planting.choose(pages, 99, random.Random(1))
    displays = [pages[0].links[plant.link].display for plant in plants]
    assert len(displays) >= 4 and all(b - a > 1 for a, b in zip(displays, displays[1:], strict=False))


@pytest.mark.parametrize(
    ("before", "after", "outcome"),
    [
        ("holds", "suspect", "found"),
        ("suspect", "suspect", "missed"),
        ("holds", "not checked", "missed"),
        ("holds", "holds", "holds"),
    ],
)
def test_only_a_new_suspect_is_a_find(before, after, outcome):
    page = page_of(CHAIN)
    plant = planting.Plant(0, 1, slips.edits(page.links[1])[0])
    clean, results = ([{"file": page.file, "line": 4, "column": 2, "status": status}] for status in (before, after))
    assert planting.judge(plant, page, clean, results)[0] == outcome


@pytest.mark.parametrize("name", ["notes.tex", "notes.md", "notes.ipynb"])
def test_a_whole_round(tmp_path, name):
    cells = [{"cell_type": "code", "source": ["1"]}, {"cell_type": "markdown", "source": [CHAIN]}]
    text = json.dumps({"cells": cells, "nbformat": 4}) if name.endswith("ipynb") else CHAIN
    root = tmp_path / "notes"
    root.mkdir()
    (root / name).write_text(text, encoding="utf-8")
    counts, _ = planting.measure(root, [sys.executable, "-m", "verify"], rounds=1, most=1, seed=0)
    assert [counts[key] for key in ("displays", "derived", "settled", "plants", "found", "holds")] == [1, 1, 1, 1, 1, 0]
    assert (root / name).read_text(encoding="utf-8") == text


def test_the_marks_of_a_quotation_are_no_relations():
    links = slips.links(slips.displays("> $$\n> a + b = c\n> $$\n", is_tex=False))
    assert [link.sign.text for link in links] == ["="]
