"""Matrix notation as notes write it. Each formula is ‹right¦wrong› in one place."""

import re

import pytest

from tests.scan.test_words import statuses

PAIRS = [
    r"Let $\Sigma \in \mathbb{R}^{d\times d}$ be positive definite. $$\log\det(2\pi\Sigma)"
    r" = d\log(2\pi) ‹+¦-› \log\det\Sigma$$",
    r"$$\det(A + uv^\top) = (1 ‹+¦-› v^\top A^{-1}u)\det(A)$$",
    r"$$\det\begin{pmatrix}A & B\\ C & D\end{pmatrix} = \det(A)\det(D ‹-¦+› CA^{-1}B)$$",
    r"$$\begin{pmatrix}I & B\\ 0 & I\end{pmatrix}\begin{pmatrix}A & 0\\ 0 & D\end{pmatrix}"
    r" = \begin{pmatrix}A & ‹BD¦DB›\\ 0 & D\end{pmatrix}$$",
    r"$$(A + UCV)^{-1} = A^{-1} ‹-¦+› A^{-1}U(C^{-1} + VA^{-1}U)^{-1}VA^{-1}$$",
    r"Let $\lambda > 0$. $$H = X^\top X + \lambda I \‹suc¦pre›ceq \lambda I$$",
    r"$$M = AB^\top + BA^\top \‹pre¦suc›ceq AA^\top + BB^\top$$",
    r"Let $A$ be symmetric. $$\lambda_{\max}(I - \eta A) = 1 ‹-¦+› \eta\lambda_{\min}(A)$$",
    r"$$\lambda_{\min}(X^\top X + \lambda I) = \lambda_{\min}(X^\top X) + ‹¦2›\lambda$$",
    r"$$\|A\|_2‹^2¦› + c = \lambda_{\max}(A^\top A) + c$$",
    r"$$r = \sigma_{\max}(A)‹^2¦› = \lambda_{\max}(A^\top A)$$",
    r"Let $A$ be positive definite. $$\|x - y\|_A^2 = \|x\|_A^2 - ‹2¦›x^\top Ay + \|y\|_A^2$$",
    r"Let $A$ be positive definite. $$A^{-1/2}(A + B)A^{-1/2} = I + A^{-1/2}BA^{‹-¦›1/2}$$",
    r"$$\operatorname{diag}(u)(v + w) = u\odot v ‹+¦-› u\odot w$$",
    r"$$v^\top(\operatorname{diag}(p) - pp^\top)v = \sum_k p_kv_k‹^2¦› - (\sum_k p_kv_k)^2$$",
    r"$$x^\top(A\odot B)y = \operatorname{tr}(\operatorname{diag}(x)A\operatorname{diag}(y)B‹^\top¦›)$$",
    r"$$(A\otimes B)(C\otimes D) = AC\otimes ‹BD¦DB›$$",
    r"$$\nabla_w^2 \|Xw - y\|^2 = ‹2¦›X^\top X$$",
    r"Let $p = \operatorname{softmax}(z)$. $$\frac{\partial p}{\partial z}"
    r" = \operatorname{diag}(p) ‹-¦+› pp^\top$$",
    r"$$\log\operatorname{softmax}(z)_k = z_k ‹-¦+› \log\sum_j e^{z_j}$$",
    r"Let $a = Wx$, $h = \sigma(a)$ and $L = \frac12\|Vh - y\|^2$."
    r" $$\frac{\partial L}{\partial W} = (V‹^\top¦›(Vh - y)\odot\sigma'(a))x^\top$$",
    r"$$\sup_x (y^\top x - \frac12\|x\|^2) = ‹\frac12¦›\|y\|^2$$",
    r"$$\arg\min_x (g^\top x + \frac{1}{2\eta}\|x - y\|^2) = y ‹-¦+› \eta g$$",
    r"$$\log p(x) \ge \mathbb{E}_{z \sim q}[\log \frac{p(x, z)}{q(z)}] =: L(q)"
    r" = \log p(x) ‹-¦+› \mathrm{KL}(q(z) \| p(z \mid x))$$",
    r"A Hessian is symmetric. $$c = 2$$ Let $W \in \mathbb{R}^{m \times m}$."
    r" $$\nabla_x \|Wx - y\|^2 = 2 W‹^\top¦› (Wx - y)$$",
]


def version(text, number):
    return re.sub("‹(.*)¦(.*)›", lambda found: found[number], text)


@pytest.mark.parametrize("text", PAIRS)
def test_the_slip_is_a_suspect_and_the_right_formula_is_none(text):
    assert "suspect" not in statuses(version(text, 1))
    assert statuses(version(text, 2))[-1:] == ["suspect"]


@pytest.mark.parametrize(
    "text",
    [
        r"$$\lambda_{\max}(A^\top A) + c = \lambda_{\max}(A A^\top) + c$$",
        r"$$\|A - B\|_2^2 = \|A\|_2^2 - 2 \operatorname{tr}(A^\top B) + \|B\|_2^2$$",
        r"$$\|A\|^2 + c = \lambda_{\max}(A^\top A) + c$$",
        r"$$r = A^\top u \odot v + w = A^\top \operatorname{diag}(v) u + w$$",
        r"$$\arg\min_w \|y - Xw\|^2 = \arg\max_w \exp(-\|y - Xw\|^2)$$",
    ],
)
def test_what_is_right_under_a_usual_meaning_is_no_suspect(text):
    assert "suspect" not in statuses(text)


BOWL = r"$$r = u^\top H u + c \ge c$$"
CONJUGATE = r"$$r = \sup_x (y^\top x - \frac12 \|x\|^2) = \frac12 \|y\|^2$$"


@pytest.mark.parametrize(
    "text",
    [
        r"$$-\frac12 \log |\Sigma| = \frac12 \log |\Sigma^{-1}|$$",
        r"Let $A \in \mathbb{R}^{d \times d}$. $$\mathrm{tr}(A + \lambda I) = \mathrm{tr}(A) + \lambda d$$",
        r"$$H = X^\top X \succeq 0$$",
        r"$$r = x^\top A x \le \lambda_{\max}(A) \|x\|^2$$",
        r"$$\|x - y\|_A^2 = \|x\|_A^2 - 2 x^\top A y + \|y\|_A^2$$",
        r"$$r = x^\top y \le \|x\|_1 \|y\|_\infty$$",
        r"$$r = \sup_x (f(x) + g(x)) \le \sup_x f(x) + \sup_x g(x)$$",
        f"Let $H$ be positive semidefinite. {BOWL}",
        CONJUGATE,
    ],
)
def test_the_kernel_proves_it(text):
    assert statuses(text) == ["holds"]


@pytest.mark.parametrize(
    "text",
    [
        f"Let $H$ be negative definite. {BOWL}",
        f"Let $H$ be symmetric. {BOWL}",
        f"In the unit ball, {CONJUGATE}",
        r"$$r = \det(X^\top X) = \det(X X^\top)$$",
        r"$$r = \sup_{x \in A} f(x) + \sup_{x \in B} f(x) = 2 \sup_{x \in A} f(x)$$",
    ],
)
def test_a_near_miss_does_not_hold(text):
    assert "holds" not in statuses(text)
