"""Slips that show against like passages of the file, in steps that no evaluation can follow."""

import json
from pathlib import Path

import pytest

from benchmarks import weighing as fitting
from tests.scan.test_leads import scan
from verify.scan.passages import weighing
from verify.scan.passages.clues import Clues
from verify.scan.passages.proofreading import Proofreader
from verify.scan.passages.rivals import Comparison
from verify.scan.passages.row import LONGEST_SIDE, Row
from verify.scan.passages.slots import of_a_side
from verify.scan.reading.templates import parsed
from verify.scan.suspects import fixes

KEPT = r"\frac{1}{2} \lambda \|u_t - v\|^2 + g_t^\top (u_t - v)"
CHAIN = rf"""
Each step replaces the first term, from $A_t$ by way of $B_t$ to $C_t$, by the lemmas of the last section.
$$
\begin{{aligned}}
R_t &= A_t + {KEPT} \\
&= B_t + ◊ \\
&= C_t + {KEPT}
\end{{aligned}}
$$
"""
SLIPS = [
    ("- v\\|", "+ v\\|"),
    ("+ g_t", "- g_t"),
    ("\\frac{1}{2} ", ""),
    ("\\frac{1}{2}", "\\frac{1}{4}"),
    ("\\|^2", "\\|"),
    ("g_t^\\top", "g_t"),
    ("\\|u_t", "\\|u_{t+1}"),
    ("\\|u_t", "\\|u"),
    ("(u_t - v)", "(u_t - g)"),
]


def suspects(text):
    return [lead for lead in scan(text).leads if lead.status == "suspect"]


def slots(latex):
    return [slot[:2] for slot in of_a_side(parsed(latex))]


@pytest.mark.parametrize(("old", "new"), SLIPS)
def test_a_usual_slip_changes_one_slot(old, new):
    assert sum(ours != theirs for ours, theirs in zip(slots(KEPT), slots(KEPT.replace(old, new)), strict=True)) == 1


def test_brackets_dots_and_fonts_change_none():
    assert slots(r"a \cdot (\mathbf{x} + y)^T") == slots(r"a \left[x + y\right]^\top")


@pytest.mark.parametrize(("old", "new"), SLIPS)
def test_a_slip_in_what_a_step_only_copies_is_found_and_mended_in_the_authors_latex(old, new):
    (lead,) = suspects(CHAIN.replace("◊", KEPT.replace(old, new)))
    assert lead.link.span.line == 6
    assert slots(lead.fix) == slots(f"B_t + {KEPT}")


@pytest.mark.parametrize(
    "middle",
    [
        KEPT,
        r"g_t^\top (u_t - v) + \frac{\lambda}{2} \|v - u_t\|^2",
        r"\frac{1}{2} \lambda \|u_t - v\|^2 - g_t^\top (v - u_t)",
        r"\frac{1}{2} \lambda D_t + g_t^\top (u_t - v)",
    ],
)
def test_a_passage_that_is_copied_or_rewritten_is_no_suspect(middle):
    assert not suspects(CHAIN.replace("◊", middle))


@pytest.mark.parametrize(
    "text",
    [
        r"$$(1 - \delta) \|x\|^2 \le \|A x\|^2 \le (1 + \delta) \|x\|^2$$",
        r"$$f(x) \ge f(z) + \nabla f(z)^\top (x - z)$$ and $$f(y) \ge f(z) + \nabla f(z)^\top (y - z)$$",
        r"$$m_t = \beta_1 m_{t-1} + (1 - \beta_1) g_t$$ $$v_t = \beta_2 v_{t-1} + (1 - \beta_2) g_t^2$$",
        r"Indices go round, so $$\sum_{i=1}^n x_{i+1}^2 = \sum_{i=1}^n x_i^2$$",
        r"The measure is translation invariant: $$s = \int f(x - a) g(x) dx = \int f(x) g(x + a) dx$$",
        r"$$F(y) = P(a X + b \le y) = P(X \ge \frac{y - b}{a})$$ for a negative $a$.",
    ],
)
def test_nor_is_one_that_is_varied_on_purpose(text):
    assert not suspects(text)


def test_a_word_that_disowns_the_formula_excuses_it():
    text = CHAIN.replace("◊", KEPT.replace("\\|u_t", "\\|u_{t+1}"))
    assert not suspects(text.replace("by the lemmas of the last section", "and one of them is wrong"))


def test_every_edit_that_a_rival_suggests_is_one_that_can_be_told():
    varied = r"2 \cdot \lambda \|u - v_t\|^3 - g_t (u_t - {x^{(i)}}^2) + g_s^\top (u_t - v)^\top"
    found = scan(CHAIN.replace("◊", varied))
    reader = Proofreader(found.survey.formulas, found.links)
    variants = [(link, each) for link in found.links for each in reader.variants(link, None, -float("inf"))]
    assert {each.edit.kind for _, each in variants} >= {"sign", "factor", "power", "transpose", "index", "symbol"}
    assert all("`" in fixes.in_words(each.edit, link.formula) for link, each in variants)


def test_a_side_past_the_limit_is_not_compared():
    terms = " + ".join(f"a_{{{n}}}" for n in range(LONGEST_SIDE // 4))
    found = scan(f"$$s := {terms}$$")
    assert not Comparison(Row(found.survey.formulas, found.links), found.links[0], None).likenesses


def test_the_weights_are_those_of_todays_clues():
    found = scan(CHAIN.replace("◊", KEPT))
    comparison = Comparison(Row(found.survey.formulas, found.links), found.links[1], found.links[2])
    shipped = json.loads(Path(weighing.__file__).with_name(weighing.WEIGHTS).read_text(encoding="utf-8"))
    assert list(Clues(comparison).to(next(comparison.rivals()))) == list(shipped["clues"])


@pytest.mark.filterwarnings("ignore")
def test_a_fit_to_planted_slips_survives_being_saved(tmp_path):
    (tmp_path / "notes.md").write_text(CHAIN.replace("◊", KEPT) * 3, encoding="utf-8")
    sample = fitting.sample(tmp_path)
    network = fitting.fit([sample])
    assert sample.owners.min() < 0 <= sample.owners.max()
    assert weighing.Network(**json.loads(fitting.as_text(network))) == network
