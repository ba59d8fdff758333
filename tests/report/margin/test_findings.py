"""Which mark stands beside which row. A tick must never say more than the checker did."""

import pytest

from tests.documents.papers import paper
from verify.documents.source import Span
from verify.report.margin.findings import Finding, Findings
from verify.report.margin.rows import layout_of, placed
from verify.run.checker import Checker
from verify.run.options import Options

GIVEN = "% verify: given a, b in Real\n"
CHECK = "% verify: check\n"
LEMMA = "% verify: theorem\n\\begin{lemma}Let $c \\in \\mathbb{R}$. Then \\[ @ \\]\\end{lemma}\n"


def marks(body, preamble="", leads=()):
    """For each display, those of each row."""
    with Checker(Options(jobs=0, cache=False, explain=True, advice=False, timeout=1)) as checker:
        modules = checker.load_text(paper(GIVEN + body, preamble + r"\newtheorem{lemma}{Lemma}"), "a.tex")
        beside = Findings(checker.check(modules), leads).beside(modules[0].document)
    rows = (placed(beside[each], layout_of(each).rows) for each in modules[0].document.displays())
    return [[" ".join(finding.status for finding in row) for row in display] for display in rows]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r"\[ a = a \]", [["not checked"]]),
        (CHECK + r"\[ a + a = 2a = 3a \]", [["proved refuted"]]),
        (CHECK + r"\begin{align} a + a \\ &= a \\ &\quad + a \\ &= a \end{align}", [["", "proved", "", "refuted"]]),
        (CHECK + r"\[ \begin{split} a &= a \\ &= b \\ \end{split} \]", [["proved", "refuted"]]),
        (CHECK + r"\begin{align} a &= a \\ &= \unheardof \end{align}", [["proved", "error"]]),
        (CHECK + r"\[ a/a = a/a \]", [["undefined"]]),
        ("% verify: assume\n\\[ a > 0 \\]\n" + CHECK + r"\[ a \ge 0 \]", [["assumed"], ["proved"]]),
        ("% verify: assume a > 0 and a < 0\n" + CHECK + r"\[ a = 1 \]", [["vacuous"]]),
        (LEMMA.replace("@", r"c^2 \ge 0"), [["proved"]]),
        (LEMMA.replace("@", r"c \ge 0"), [["refuted"]]),
        (
            LEMMA.replace("@", "c = c") + "\\begin{proof}\n% verify: skip\n\\[ c = 1 \\]\\end{proof}",
            [["proved"], ["not checked"]],
        ),
    ],
)
def test_the_marks_of_each_row(body, expected):
    assert marks(body) == expected


def test_a_step_that_follows_only_from_a_false_one_gets_no_tick():
    proof = "\\begin{proof}\n% verify: have c = 1\n" r"\[ 2c = 2 \] \[ c + c = 2c \]\end{proof}"
    assert marks(LEMMA.replace("@", "c = c") + proof) == [["flawed"], ["conditional"], ["proved"]]


def test_a_step_that_rests_on_an_axiom_gets_no_tick():
    axiom = "% verify: axiom big\n\\begin{lemma}Let $c \\in \\mathbb{R}$. Then \\[ c^4 \\ge 0 \\]\\end{lemma}\n"
    assert marks(axiom + "% verify: check by big(a)\n\\[ a^4 \\ge 0 \\]") == [["assumed"], ["conditional"]]


def test_two_displays_from_one_macro_do_not_share_a_tick():
    assert "proved" not in marks(CHECK + r"\both", r"\def\both{\[ a = a \] \[ a = b \]}")[1][0]


def test_a_lead_counts_only_where_no_comment_takes_the_display():
    leads = [Finding(Span("a.tex", line, 1, line, 12), "holds") for line in range(1, 12)]
    assert marks(CHECK + "\\[ a = b \\]\n\\[ a = a \\]", leads=leads) == [["refuted"], ["holds"]]
