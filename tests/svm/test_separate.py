"""`verify separate`, with its JSON checked against the file's own text."""

import json
import re
import shlex
from fractions import Fraction as F
from xml.etree import ElementTree

import numpy as np
import pytest

from tests.support import ROOT
from verify.cli import main
from verify.svm import separate
from verify.svm.answer import ratio
from verify.svm.plot import draw
from verify.svm.tables.dataset import read_dataset

MANUAL = (ROOT / "docs" / "svm.md").read_text(encoding="utf-8")
TOUCHING = "0,0,0\n0.3,0.3,0\n0.1,0.1,1\n1,0,1\n"
SEPARABLE = {
    "gap of 1e-12": "0,0,0\n1,1,0\n0.5,0.500000000001,1\n0,1,1\n",
    "gap of 1e-40": f"0,0,0\n1,1,0\n0.5,0.5{'0' * 38}1,1\n0,1,1\n",
    "offset of 1e8": "100000000.1,100000000,0\n100000000,100000000.3,0\n100000000.1,100000000.1,1\n",
    "one feature": "0,0\n0.2,1\n",
    "three features": "0,0,1,0\n1,0,0,0\n1,1,1,1\n3,2,5,1\n",
    "beyond floats": "0,0\n1e-400,1\n",
}


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(content, *options, name="data.csv"):
        (tmp_path / name).write_text(content, encoding="utf-8")
        try:
            status = main(["separate", name, *options])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize("name", SEPARABLE)
def test_a_plane_and_its_margin(run, name):
    status, out, _ = run(SEPARABLE[name], "--format", "json")
    answer = json.loads(out, parse_float=F)
    table = np.array([[F(cell) for cell in line.split(",")] for line in SEPARABLE[name].split()])
    rows, signs, w = table[:, :-1], 2 * table[:, -1] - 1, np.array([F(value) for value in answer["w"]])
    low, high = answer["margin"]
    least = min(signs * (rows @ w + F(answer["b"])))
    gap = sum(F(a) * signs[int(row) - 1] * rows[int(row) - 1] for row, a in answer["closest"].items())
    assert (status, answer["separable"]) == (0, True)
    assert least > 0 and least**2 >= low**2 * (w @ w)
    assert gap @ gap <= 4 * high**2 and 0 <= high - low <= high / 10**6


def test_hulls_that_touch_only_in_exact_decimals(run):
    status, out, _ = run("9,9,2\n" + TOUCHING, "--format", "json", "--positive", "1", "--negative", "0")
    answer = json.loads(out)
    assert (status, answer["separable"], answer["weights"]) == (0, False, {"2": "2/3", "3": "1/3", "4": "1/1"})
    assert "'2' (1 row)" in answer["notes"][0]


def test_row_numbers_do_not_make_sorted_rows_separable(run):
    rows = "".join(f"{n},{n % 3},{n // 5}\n" for n in range(10))
    status, out, err = run(rows)
    assert (status, out) == (2, "") and "give --ignore 1" in err
    assert "are not linearly separable" in run(rows, "--ignore", "1")[1]
    assert "are linearly separable" in run("day,x,kind\n" + rows)[1]


def test_fractions_of_any_length_are_written():
    assert ratio(F(1, 10**5000)) == "1/1" + "0" * 5000


def test_the_sessions_in_the_manual(run):
    sessions = re.findall(r"\$ cat (\S+)\n(.*?)\$ verify separate \1(.*?)\n(.*?)```", MANUAL, re.DOTALL)
    assert len(sessions) == 3
    for name, content, options, shown in sessions:
        assert "".join(run(content, *shlex.split(options), name=name)[1:]) == shown


def test_bad_input_exits_2_with_its_place(run):
    status, out, err = run("x,y\n1,a\noops,b\n", "--format", "json")
    assert (status, out) == (2, "")
    assert err.startswith("data.csv:3:1: error: row 2, column 1 (x): 'oops'")


def test_a_missing_file_exits_2(tmp_path, capsys):
    assert main(["separate", str(tmp_path / "none.csv")]) == 2
    assert "none.csv" in capsys.readouterr().err


def test_labels_stay_text(run, tmp_path):
    status, out, _ = run("$\\oops$,kind\n0,\x1b[31m<a>\n1,$\\b$ 猫\n", "--plot", "p.svg")
    assert status == 0 and "\x1b" not in out
    assert ElementTree.parse(tmp_path / "p.svg").getroot().tag.endswith("svg")


@pytest.mark.parametrize(("target", "words"), [("data.csv", "must end in"), ("no/p.png", "no folder")])
def test_a_bad_plot_file_is_refused_and_nothing_is_lost(run, tmp_path, target, words):
    status, _, err = run(TOUCHING, "--plot", target)
    assert status == 2 and words in err
    assert (tmp_path / "data.csv").read_text() == TOUCHING


@pytest.mark.parametrize("content", ["0,0\n1e400,1\n", "0,0,0\n1e-400,0,1\n"])
def test_numbers_that_floats_cannot_draw(run, content):
    status, out, err = run(content, "--plot", "p.png")
    assert status == 2 and "are linearly separable" in out and "range of floats" in err


def picture(tmp_path, content):
    (tmp_path / "data.csv").write_text(content)
    data = read_dataset(tmp_path / "data.csv")
    [axes] = draw(data, separate(data.rows, data.signs)).axes
    return axes, {line.get_label(): line.get_xydata() for line in axes.lines}


def test_the_plot_of_a_plane(tmp_path):
    axes, lines = picture(tmp_path, "0,0,0\n0,2,0\n2,1,1\n5,5,1\n")
    assert len(axes.patches) == 2
    assert lines["closest pair"].tolist() == [[2, 1], [0, 1]]
    assert (lines["plane"][:, 0].tolist(), lines["margin"][:, 0].tolist()) == ([1, 1], [2, 2])


def test_the_plot_of_a_shared_point(tmp_path):
    np.testing.assert_allclose(picture(tmp_path, TOUCHING)[1]["shared point"], [[0.1, 0.1]])


def test_above_two_dimensions_the_plot_is_along_w(tmp_path):
    axes, lines = picture(tmp_path, "0,0,0,0\n2,4,4,1\n9,4,4,1\n")
    assert "along w" in axes.get_xlabel()
    np.testing.assert_allclose(lines["closest pair"][:, 0], [3, -3])
