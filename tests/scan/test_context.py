"""Links that are false by themselves, and what their notes say that makes them true.

Each note has a `◊`. With the first filling its last link holds, and with each of the others it must not.
"""

import pytest

from tests.scan.test_leads import scan


def last_status(text):
    found = scan(text)
    last = [link for link in found.links if link.formula.is_display and not link.is_aside][-1:]
    return next((lead.status for lead in found.leads if lead.link in last), "not listed")


def check(note, right, *wrong):
    assert last_status(note.replace("◊", right)) == "holds"
    assert [each for each in wrong if last_status(note.replace("◊", each)) == "holds"] == []


NAMED = r" $$\|y - Xw\|^2 + c = r^T r + c$$"
IN_WORDS = [
    (
        "◊" + NAMED,
        "Let $r$ be the residual $y - Xw$.",
        "Let $r$ be the residual $y + Xw$.",
        "Let $r$ be the sign of $y - Xw$.",
        "Let $r$ be the vector $y - Xw$ scaled to length one.",
        "Do not confuse $r$ and the residual $y - Xw$.",
    ),
    (r"◊ $$\|Ax\|^2 + 1 = x^T G x + 1$$", "Denote $A^T A$ by $G$.", "Denote the inverse of $A^T A$ by $G$."),
    (r"◊ $$q = a_i b_i c = s c$$", "Let $s$ be the product $a_i b_i$.", "Let $s$ be the largest product $a_i b_i$."),
    (
        r"Let $v$ be ◊ of $A$ with eigenvalue $\lambda$. $$q = v^T A^2 v = \lambda^2 v^T v$$",
        "an eigenvector",
        "a generalized eigenvector",
        "a singular vector",
    ),
    (
        r"The $u_i$ ◊. $$q = \|\sum_i c_i u_i\|^2 = \sum_i c_i^2$$",
        "are orthonormal",
        "are not orthonormal",
        "are orthogonal",
    ),
    (r"◊ $$L = \underbrace{(a + b)}_{s} c + d = s c + d$$", "", "$$s = a - b$$"),
]
ELSEWHERE = [
    (r"Let $A$ be ◊ and $B$ be ◊. $$q = A x + c = B x + c$$", "$u + v$", r"$n \times n$", r"$\pm u$", "$N(0, s)$"),
    (r"$$q = \underbrace{a a a}_{◊} b = ◊ b$$", "c", "k"),
    (r"Let $u = a_i b_i$. $$q = \sum_{i=1}^n a_i b_i = ◊ u$$", r"\sum_{i=1}^n", "n"),
    (r"$$\frac{dL}{dw} = w - a + c b$$ Setting ◊ to zero gives $$w = a - c b$$", "this", "$c$", "the penalty"),
    (r"Let $f(◊)$ be that. $$df = d(x y) = y \, dx$$", "x", "x, y"),
    (r"Let $i = 1, \dots, ◊$. $$q = \sum_i (x_i - \mu) = \sum_i x_i - m \mu$$", "m", "n"),
    (r"$$g = \frac{\partial (◊ b)}{\partial x} = ◊ \frac{\partial b}{\partial x}$$", r"\lambda", "a"),
    (r"The ◊ matrix is $\Lambda$. $$q = y^T \Lambda y = \sum_i \lambda_i y_i^2$$", "diagonal", "precision"),
    (r"Since $A u_i = \lambda_i u_i$, $$q = \sum_j c_j A u_j = \sum_j c_j ◊ u_j$$", r"\lambda_j", r"\lambda_i"),
    (
        r"$$h(x) = g(w^T x) = \frac{1}{1 + e^{-w^T x}}$$ $$u = \frac{y}{g(◊)} = \frac{y}{h(x)}$$",
        "w^T x",
        "-w^T x",
    ),
    (r"Now $y = Xw - b$. $$q = \frac{\partial ((Xw - b)^T w)}{\partial w} = ◊$$", "Xw - b + X^T w", "y"),
    (
        r"$$f(x_{t+1}) \le f(x_t) - \eta \|g_t\|^2$$ Hence $$f(x_k) - f^* \le f(x_{k-1}) - f^* - \eta \|◊\|^2$$",
        "g_{k-1}",
        "g_k",
    ),
]
DRAWN = [
    (r"We have $$A (u + v) = 0$$ and therefore $$q = \langle Au, Au \rangle = ◊ \langle Au, Av \rangle$$", "-", ""),
    (r"$$X^T X w = X^T y$$ Since $X = QR$, $$R^T Q^T Q R w = ◊ y$$", "R^T Q^T", "Q^T R^T"),
    (r"$$Ax = \lambda x \to x^T A x = ◊ x^T x$$", r"\lambda", r"\lambda^2"),
    (
        r"$$\nabla_w L = 2 X^T X w - 2 X^T y$$ ◊ $$\hat w = (X^T X)^{-1} X^T y$$",
        "Setting this to zero gives",
        "Setting this to 0.5 gives",
        "Compare",
    ),
    (r"$$L(w) = \|Xw - y\|^2$$ Setting the gradient to zero, $$X^T X w = ◊X^T y$$", "", "2"),
    (r"$$L(w) = \|Xw - y\|^2 + \lambda \|w\|^2$$ $$\nabla L(w) = 0 \implies (X^T X ◊ \lambda I) w = X^T y$$", "+", "-"),
    (
        r"$$\ell(\mu) = -\sum_{i=1}^n (x_i - \mu)^2$$ Set its derivative to zero: "
        r"$$\hat\mu = \frac{1}{◊} \sum_{i=1}^n x_i$$",
        "n",
        "n - 1",
    ),
    (
        r"$$\frac{\partial \ell}{\partial p} = \frac{k}{p} - \frac{n - k}{1 - p} = 0$$ $$\hat p = ◊$$",
        r"\frac{k}{n}",
        r"\frac{n}{k}",
    ),
]
LAYERS = r"Let $z = wx + b$, $a = \tanh(z)$ and $L = \frac12 (a - y)^2$. "
CHAIN_RULE = r"\frac{\partial L}{\partial a} \frac{\partial a}{\partial z} \frac{\partial z}{\partial w}"
DERIVATIVES = [
    (LAYERS + rf"$$g = {CHAIN_RULE} = (a - y)(◊) x$$", "1 - a^2", "1 - z^2", "1 + a^2"),
    (LAYERS + rf"$$\frac{{\partial L}}{{\partial ◊}} = {CHAIN_RULE}$$", "w", "b"),
    (r"$$f(x) = \frac12 x^T A x - w^T x$$ where $A$ is symmetric. $$\nabla f = ◊$$", "Ax - w", "-x", "Ax + w"),
    (r"$$df = d(x^T A x) = dx^T A x + ◊$$", "x^T A dx", "x^T A^T dx"),
    (r"$$df = \langle Ax, dx \rangle + \langle x, A dx \rangle = \langle ◊ x, dx \rangle$$", "(A + A^T)", "2 A"),
    (r"$$d(xy) = y \, dx◊$$", r" + x \, dy", ""),
]
ABBREVIATED = [
    (r"$$s = 1 + r + ◊ + \dots + r^{n-1} = \frac{1 - r^n}{1 - r}$$", "r^2", "r^3", "2 r^2"),
    (r"$$y = w_1 x_1 + ◊ + \dots + w_d x_d = \mathbf{w}^T \mathbf{x}$$", "w_2 x_2", "w_2 x_1"),
    (r"$$y = \sum_{j=◊}^d \theta_j x_j = \theta^T x$$", "0", "2"),
    (r"$$y = ◊\sum_{j=0}^d \theta_j x_j = \theta^T x$$", "", r"\theta_0 + "),
    (r"$$I = \int_1^2 x^2 dx = \frac{x^3}{3} \Big|◊$$", "_1^2", "_2^1"),
    (r"$$I = \left[ \frac{x^3}{3} \right]_a^b = \frac{b^3 ◊ a^3}{3}$$", "-", "+"),
    (r"$$f = \sum_{j=1}^M w_j ◊ = w^T \phi(x)$$", r"\phi_j(x)", r"\phi_j(y)"),
    (r"$$J = \sum_{i=1}^N (t_i - w^T \phi(x_i))^2 = \|t ◊ \Phi w\|^2$$", "-", "+"),
    (r"$$L = \log \mathrm{softmax}_j(z) = z_j ◊ \log \sum_k e^{z_k}$$", "-", "+"),
    (r"$$q = \sum_i (AB)_{ii} = \sum_i \sum_j A_{ij} ◊$$", "B_{ji}", "B_{ij}"),
    (r"$$\|x\|_p = \left(\sum_{i=1}^n |x_i|^p\right)^{◊}$$", "1/p", "p"),
]
STEPS = [
    (r"$$q = \sum_n (x_n - \mu) = \sum_n x_n - ◊ \mu$$", "N", "2 N"),
    (r"$$q = \begin{bmatrix} x_1 & \cdots & x_n \end{bmatrix} y = \sum_{i=1}^n x_i ◊$$", "y_i", "y_i^2"),
    (r"$$m_t = \beta m_{t-1} + g_t = \beta^2 m_{t-2} + g_t + \beta ◊$$", "g_{t-1}", "g_t"),
    (r"$$a_{t+1} \le a_t - b_t$$ Summing over $t$, $$\sum_{t=1}^T b_t \le a_1 - ◊$$", "a_{T+1}", "a_T"),
    (
        r"$$g = \frac{\partial (u v)}{\partial x} = u \frac{\partial v}{\partial x} ◊$$",
        r"+ v \frac{\partial u}{\partial x}",
        "",
    ),
    (r"Since $W^T W = I$, $$q = \|x - W W^T x\|^2 = ◊ (\|x\|^2 - \|W^T x\|^2)$$", "", "2"),
    (r"$$r = a + \|g\|^2 \le a + G^2.$$ ◊ $\|g\| \le G$.", "The last inequality uses", "It may happen that"),
    (r"\begin{align} r &= a + x^T A v = a + \lambda x^T v && \text{◊ $Av = \lambda v$} \end{align}", "since", "unless"),
]
BOUNDS = [
    (
        r"$$R = \frac1n \mathbb{E}_\sigma[\sup_{w \in W} \sqrt{\sum_i ◊}] \le "
        r"\frac1n \mathbb{E}_\sigma[\sup_{w \in W} \sqrt{\sum_i (w_i^2 + \sigma_i^2)}]$$",
        r"2 |w_i \sigma_i|",
        r"3 |w_i \sigma_i|",
    ),
    (r"$$R = c - \sum_i \log \mathbb{E}_z[g_i(z)] ◊ c - \sum_i \mathbb{E}_z[\log g_i(z)]$$", r"\le", r"\ge"),
]


@pytest.mark.parametrize("case", [*IN_WORDS, *ELSEWHERE, *DRAWN, *DERIVATIVES, *ABBREVIATED, *STEPS, *BOUNDS])
def test_a_link_holds_by_what_its_notes_say_and_a_near_miss_does_not(case):
    check(*case)


def test_the_label_of_a_brace_explains_a_step_but_does_not_make_it_hold():
    note = r"$$q = x^T x + 2 \underbrace{x^T y}_{= 0} + y^T y = x^T x ◊ y^T y$$"
    right, wrong = (scan(note.replace("◊", sign)).leads[-1] for sign in "+-")
    assert (right.status, wrong.status) == ("not checked", "suspect") and "as its label says" in right.why


@pytest.mark.parametrize(
    ("words", "holds"),
    [
        ("Suppose that", True),
        ("Let $c$ be real. Then", False),
        ("For every $c$,", False),
        ("Let $c$ be real. The loss is given by", False),
        ("If $c > 0$, the loss is", False),
    ],
)
def test_a_proof_may_use_what_its_theorem_supposes_and_not_what_it_concludes(words, holds):
    theorem = rf"\begin{{lemma}}{words} \[ \mathbb{{E}}[(X - c)^2] = s + 3 c^2. \]\end{{lemma}}"
    proof = r"\begin{proof}\[ L = \mathbb{E}[X^2] - 2 c \mathbb{E}[X] + c^2 = s + 3 c^2 \]\end{proof}"
    assert (scan(theorem + proof, "n.tex").leads[-1].status == "holds") == holds


@pytest.mark.parametrize(("bound", "holds"), [("> 0", True), ("> -3", False), ("< -3", False)])
def test_a_negative_bound_takes_back_the_guess_that_a_step_size_is_positive(bound, holds):
    note = rf"Let $\eta {bound}$. Some words follow. $$q = (a + b)^2 + \eta a^2 \ge (a + b)^2$$"
    assert (scan(note).leads[-1].status == "holds") == holds


def test_a_step_of_a_proof_is_not_drawn_from_its_theorem():
    theorem = (
        r"\begin{◊}\[ X^T X w = X^T y \]\end{◊} \begin{proof}Let $X = QR$. \[ R^T Q^T Q R w = R^T Q^T y \]\end{proof}"
    )
    statuses = [
        [lead.status for lead in scan(theorem.replace("◊", each), "n.tex").leads] for each in ("center", "lemma")
    ]
    assert ["holds" in each for each in statuses] == [True, False]


def test_a_slip_in_what_is_solved_for_is_a_suspect():
    note = r"$$\nabla_w L = 2 X^T X w - 2 X^T y + 2 \lambda w$$ Setting this to zero, "
    note += r"$$w = (X^T X - \lambda I)^{-1} X^T y$$"
    assert [lead.evidence for lead in scan(note).leads if lead.status == "suspect"] == ["restated"]
