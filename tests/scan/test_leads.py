"""What a scan makes of notes that have no annotation."""

from textwrap import dedent

import pytest

from verify.run.checker import Checker
from verify.run.options import Options
from verify.scan.scanner import Scanner


def scan(text):
    with Checker(Options(jobs=0, cache=False)) as checker:
        scanner = Scanner(checker)
        return scanner.scan(scanner.shelf.of_text(dedent(text), "notes.md"))


def only_lead(text):
    (lead,) = scan(text).leads
    return lead


@pytest.mark.parametrize(
    ("text", "comments"),
    [
        (r"$$(a + b)^2 = a^2 + 2ab + b^2$$", ["given a, b in Real"]),
        (
            r"$$\|\mathbf{X}\mathbf{w}\|^2 = \mathbf{w}^\top\mathbf{X}^\top\mathbf{X}\mathbf{w}$$",
            ["given X in Real^(n, m), w in Real^m"],
        ),
        (r"$$(y - tx)^T (y - tx) = y^T y - 2t x^T y + t^2 x^T x$$", ["given y, x in Real^n, t in Real"]),
        (r"Let $a, b \in \mathbb{R}^d$. $$(a + b) \cdot a = a \cdot a + b \cdot a$$", ["given a, b in Real^d"]),
        (
            r"$$\sum_{i=1}^N c \alpha_i \bm x_i = c \sum_{j=1}^N \alpha_j \bm x_j$$",
            ["given c in Real, alpha in Real^N, x[1..N] in Real^n"],
        ),
        (
            r"$$\log\frac{p}{q} = \log p - \log q$$",
            ["given p, q in Real", "assume q != 0", "assume p/q > 0", "assume p > 0", "assume q > 0"],
        ),
        (
            r"$$L = \frac12 (wx - y)^2$$ $$\frac{\partial L}{\partial w} = (wx - y) x$$",
            ["given w, x, y in Real", "let L = 1/2*(w*x - y)^2"],
        ),
        (
            r"$$\bm x - \eta \bm A \bm x = (\bm I - \eta \bm A)\bm x$$",
            ["given x in Real^n, eta in Real, A in Real^(n, n)", "let I = eye(n)"],
        ),
        (r"$$P(a|b) (c + 1) = c P(a \mid b) + P(a|b)$$", ["given P_of_a_given_b, c in Real"]),
        (r"$$\arg\min_w (w - 1)^2 + c = \arg\min_w w^2 - 2w + 1 + c$$", ["given w, c in Real"]),
        (r"$$\begin{aligned} ax - b &= 0 \\ ax &= b \end{aligned}$$", ["given a, x, b in Real", "assume a*x - b = 0"]),
        (r"$$\sum_{x \in D} 2x = 2 \sum_{x \in D} x$$", ["given x_in_D in Real^size_of_D"]),
        (r"$$\sum_{j \in V} c u_j = c \sum_{j \in V} u_j$$", ["given c in Real, u in Real^n, V subset 1..n"]),
        (r"$$\sum_j (y_j^k + 1) c = c \sum_j (1 + y_j^k)$$", ["given y_sup_k in Real^n, c in Real"]),
        (r"$$\mathbb{E}[(a + 1)^2] + c = \mathbb{E}[a^2 + 2a + 1] + c$$", ["given a in Real"]),
    ],
)
def test_a_link_holds_under_the_reading_that_is_shown(text, comments):
    lead = only_lead(text)
    assert (lead.status, list(lead.proposal.comments)) == ("holds", comments)


@pytest.mark.parametrize(
    ("text", "edit"),
    [
        (r"$$\|\bm a - \bm b\|^2 = \|\bm a\|^2 + 2 \bm a^T \bm b + \|\bm b\|^2$$", "change the sign"),
        (r"$$J = \|\bm X \bm w - \bm y\|^2$$ $$\nabla_{\bm w} J = \bm X^T (\bm X \bm w - \bm y)$$", "by 2"),
        (r"$$h(x) = x^2 + 2cx$$ We can rewrite it as $$h(x) = (x - c)(x - c) - c^2$$", "change the sign"),
    ],
)
def test_a_suspect_comes_with_its_edit(text, edit):
    lead = only_lead(text)
    assert lead.status == "suspect" and edit in lead.why and lead.edit and lead.counterexample


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (
            r"The two are orthogonal, so $$\|\bm a - \bm b\|^2 = \|\bm a\|^2 + 2\bm a^T \bm b + \|\bm b\|^2$$",
            "orthogonal",
        ),
        (r"$$\|\bm a + \bm b\|^2 = \|\bm a\|^2 + \|\bm b\|^2 + 0 \cdot \bm a^T \bm a$$", "no identity"),
        (r"$$(a+b)^2 = a^2 - 2ab + b^2 \quad \text{(by Lemma 2)}$$", "remark"),
        (r"$$\nabla_{\bm x} \bm x^T \bm A \bm x = 2 \bm A \bm x$$", "symmetric"),
        (r"$$\sum_{i=1}^n (x_i - \bar x)^2 = \sum_{i=1}^n (x_i^2 - \bar x^2)$$", "no identity"),
        (r"Later $ab = 0$. $$(a + b)^2 = a^2 - 2ab + b^2$$", "nearby condition"),
        (r"$$x^2 + x = 2x$$", "no identity"),
        (r"$$\frac{\partial \log P(w | c)}{\partial v} = a (v + b) + a v + a b$$", "no identity"),
        (r"$$\frac13 + \frac13 = 0.67$$", "no identity"),
        (r"$$\int_0^1 x \, dx = \int_0^1 (1 - x) \, dx$$", "not read"),
    ],
)
def test_what_may_rest_on_the_text_is_not_checked(text, why):
    lead = only_lead(text)
    assert lead.status == "not checked" and why in lead.why


def test_a_sum_over_all_values_of_a_variable_is_a_finite_sum():
    assert only_lead(r"$$\sum_z P(x) P(z|x) = P(x) \sum_z P(z|x)$$").status == "holds"


def test_definitions_and_conditions_are_no_links():
    found = scan(r"""
        $$f(x) = w^T x + b$$
        $$w^T x + b = 0$$
        $$\min_w \|w\|^2 \quad \text{s.t.} \quad y_i w^T x_i \ge 1$$
        $$w \leftarrow w - \eta g$$
    """)
    assert not found.leads
    assert [link.role for link in found.others] == ["definition", "condition", "condition", "definition"]


def test_a_row_does_not_rest_on_the_result_that_comes_after_it():
    found = scan(r"$$\begin{aligned} 2wa + a &= a(b + 1) + w - w \\ w &= \frac{b}{2} \end{aligned}$$")
    assert [lead.status for lead in found.leads] == ["not checked"]


def test_an_unknown_macro_costs_only_its_own_links():
    leads = scan(r"$$(a + b)^2 = a^2 + 2ab + b^2 = \foo{a} + b$$").leads
    assert [(lead.status, "`\\foo` is not known" in lead.why) for lead in leads] == [
        ("holds", False),
        ("not checked", True),
    ]


def test_a_link_does_not_hold_beside_words_that_change_it():
    assert only_lead(r"$$(a + b)(a - b) = a^2 - b^2 \quad \text{squared}$$").status == "not checked"
