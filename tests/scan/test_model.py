"""What a formula comes to at random points. Each true one stands beside a near miss."""

import pytest

from verify.fuel import Fuel
from verify.scan.links import links_of
from verify.scan.reading.conventions import Conventions
from verify.scan.reading.questions import Question
from verify.scan.scanner import Scanner
from verify.scan.survey import survey
from verify.scan.trials import Trial


def trial(formula):
    document = Scanner(None).shelf.of_text(f"$${formula}$$", "notes.md")
    found = survey(document)
    links = links_of(found.formulas)
    question = Question(links[0].formula, links[0].tex)
    return Trial.of(question, Conventions(found.formulas, links, document.text), Fuel(5))


# Each has `right|wrong` between « and ».
PAIRS = [
    r"(\bm A \bm B)^T = «\bm B^T \bm A^T|\bm A^T \bm B^T»",
    r"\sum_{i=1}^n x_i y_i = \bm x^T «\bm y|\bm x»",
    r"(\bm A \bm x)_i = \sum_j «A_{ij}|A_{ji}» x_j",
    r"\sum_{t=1}^T (a_t - a_{t-1}) = a_T - «a_0|a_1»",
    r"\sum_{j \ne i} a_j = \sum_j a_j «-|+» a_i",
    r"\sum_{t=0}^\infty \gamma^t r_t = r_0 + «\gamma|1» \sum_{t=0}^\infty \gamma^t r_{t+1}",
    r"\log \prod_i a_i = «\sum|\prod»_i \log a_i",
    r"\prod_i a_i \sum_i b_i = \left(\sum_j b_j\right) \prod_j a_j«|^2»",
    r"a/2b = \frac{a«| b»}{2 b}",
    r"\log \det (\bm A \bm B) = \log \det \bm A «+|-» \log \det \bm B",
    r"\bm A^{1/2} \bm A^{-1/2} \bm x = «\bm x|\bm A \bm x»",
    r"\mathrm{tr}(\bm A \bm B \bm C) = \mathrm{tr}(«\bm C \bm A \bm B|\bm C \bm B \bm A»)",
    r"\sum_i x_i \bm e_i = «|2»\bm x",
    r"\nabla_{\bm x} \bm x^T \bm A \bm x = (\bm A + «\bm A^T|\bm A») \bm x",
    r"\frac{\partial \bm a^T \bm W \bm b}{\partial \bm W} = «\bm a \bm b^T|\bm b \bm a^T»",
    r"\frac{\partial}{\partial \sigma^2} \log \sigma^2 = \frac{1}{\sigma«^2|»}",
    r"\frac{\partial L}{\partial w} = \frac{\partial L}{\partial z} \frac{\partial «z|L»}{\partial w}",
    r"\nabla_\theta \pi_\theta(a \mid s) = \pi_\theta(a \mid s) \nabla_\theta «\log|» \pi_\theta(a \mid s)",
    r"\sum_i \frac{\partial f}{\partial x_i}(\bm x)^2 = \|\nabla f(\bm x)\|«^2|»",
    r"f(b) - f(a) = \int_0^1 f'(a + t (b - a)) (b «-|+» a) \, dt",
    r"\left. (t^2 + a t) \right|_{t = 1} = 1 «+|-» a",
    r"p(x) = \int p(«x \mid z|z \mid x») p(z) \, dz",
    r"p(a, b \mid c) = p(a \mid «b, c|c») p(b \mid c)",
    r"\sum_{s'} p(s' \mid s) = «1|s»",
    r"\mathrm{KL}(q(z) \| p(z)) = \mathbb{E}_{z \sim q} [\log q(z) «-|+» \log p(z)]",
    r"\mathrm{Var}(a X + b) = «a^2|a» \mathrm{Var}(X)",
    r"\log \mathcal{N}(x; \mu, v) = -\frac{(x - \mu)^2}{«2|» v} - \frac12 \log (2 \pi v)",
    r"\arg\max_w e^{-(w - a)^2} = \arg«\min|\max»_w (w - a)^2 + c",
    r"\|\bm x + \bm y\| «\le|\ge» \|\bm x\| + \|\bm y\|",
    r"\max_a (g(a) + h(a)) «\le|\ge» \max_a g(a) + \max_a h(a)",
]


def versions(pair):
    before, rest = pair.split("«")
    both, after = rest.split("»")
    return [before + each + after for each in both.split("|")]


@pytest.mark.parametrize("pair", PAIRS)
def test_a_true_formula_is_true_and_its_near_miss_is_false(pair):
    right, wrong = map(trial, versions(pair))
    assert right.is_true and not right.misfit
    assert wrong.tried and not wrong.is_true


def test_the_kinds_of_symbols_follow_from_their_company():
    found = trial(r"\|x - y\|^2 = (x - \eta z + w)^T v")
    assert {key.head for key, kind in found.model.kinds.items() if kind == "vector"} == {*"xyzwv"}


def test_shapes_that_cannot_fit_are_read_as_numbers():
    found = trial(r"\bm x \bm y^T + \bm x^T \bm y = 2 \bm x^T \bm y")
    assert found.misfit and found.is_true
