"""The words beside a link decide what it may rest on. Each formula stands in words that allow it, and in others."""

import pytest

from tests.scan.test_leads import scan

TANGENT = r"$$h(u) - h(v) \le \langle \nabla h(u), u - v \rangle$$"
DESCENT = r"$$h(u) - h(v) \le \langle \nabla h(v), u - v \rangle + \frac{L}{2} \|u - v\|^2$$"
LEAST = r"$$r = 2 h(u) - h(u^*) \ge h(u)$$"
AT_Y_Z = r"$$(y + z)^2 + y z = 2y^2 + 2z^2 + z^2$$"
CENTRED = r"$$\sum_{i=1}^n (u_i - \bar u) + c = c$$"
SHRUNK = r"$$r = c - \alpha \|u\|^2 \le c$$"
SQUARED = r"$$\|u + v\|^2 = \|u\|^2 + 2 \langle u, v \rangle + \|v\|^2$$"
PULLED_OUT = r"$$\mathbb{E}_u[u v + 1] = v \mathbb{E}_u[u] + 1$$"
COMMUTED = r"$$(p + q)^2 = p^2 + 2pq + q^2$$"

STRETCH = r"$$r = |h(u) - h(v)| \le L \|u - v\|$$"
CHORD = r"$$r = h(\eta u + (1 - \eta) v) \le \eta h(u) + (1 - \eta) h(v)$$"
ADJOINT = r"$$r = \langle u, v + w \rangle = u^\top v + u^\top w$$"
APART = "\n\n$$c = 2$$\n\n## Later\n"
COORDINATE = r"$$w_j^{(t+1)} = w_j^{(t)} - \eta g_j$$"
AT_K = r"$$r = w_k^{(t+1)} - w_k^{(t)} = -\eta g_k$$"
SUMMED = r"$$r = \sum_{i=1}^n y_i (w u_i + b) + c = n + c$$"
INVERTED = r"$$r = X^{-1} (X u + v) = u + X^{-1} v$$"
UPDATE = "$$u_{k+1} = u_k - s_k$$"
STEP = "$$(u_{k+1} - u_k)^2 = s_k^2$$"


def statuses(text):
    return [lead.status for lead in scan(text).leads]


@pytest.mark.parametrize(
    ("formula", "allowing", "forbidding"),
    [
        (TANGENT, "Let $h$ be convex.", "Let $h$ be non-convex."),
        (TANGENT, "The loss $h$ is convex.", "The loss $h$ is weakly convex."),
        (TANGENT, "Let $h$ be convex and $g$ be smooth.", "Let $g$ be convex and $h$ be smooth."),
        (TANGENT, "Let $h$ be convex on a set $C$.", "Let $h$ be defined on a convex set $C$."),
        (DESCENT, "Let $h$ be $L$-smooth.", "Let $h$ be $3L$-smooth."),
        (DESCENT, "Let $h$ be $L$-smooth.", r"Let $h$ be $\beta$-smooth."),
        (LEAST, "Let $u^*$ be the minimiser of $h$.", "Let $u^*$ be the query point."),
        (LEAST, "Let $u^*$ be the minimiser of $h$.", "Let $u^*$ be the minimiser of $h + g$."),
        (AT_Y_Z, "Let $y = z$. That is easy.", "Let $y = z$. That is easy. In general,"),
        (AT_Y_Z, "**Case 1.** Let $y = z$.", "**Case 1.** Let $y = z$.\n\n**Case 2.** Here"),
        (CENTRED, r"Let $\bar u$ be the mean.", r"Let $\bar u$ be the mode."),
        (CENTRED, r"Let $\bar u$ be the mean.", r"Let $\bar u$ be the weighted mean."),
        (SHRUNK, r"With the step size $\alpha$,", r"With the residual $\alpha$,"),
        (SHRUNK, r"Let $\alpha > 0$.", r"Let $\alpha < 0$."),
        (SQUARED, "For the usual norm,", "For an arbitrary norm,"),
        (SQUARED, "For real vectors,", "For complex vectors,"),
        (PULLED_OUT, "Let $v$ be fixed.", "Let $v$ be a random variable."),
        (PULLED_OUT, "Let $v = g(c)$.", "Let $v = g(u)$."),
        (COMMUTED, "For numbers $p$ and $q$,", "For square matrices $p$ and $q$,"),
        (TANGENT, "Here $h$ is convex.", "Here $h$ is convex near its minimiser."),
        (TANGENT, "Is this easy? Yes, $h$ is convex.", "Is $h$ convex? Seldom."),
        (TANGENT, "Since $h$ is convex,", "It would help if $h$ were convex."),
        (TANGENT, "Let $h$ be a convex function.", "Let $h$ have a convex upper bound."),
        (DESCENT, "Let $h$ be $L$-smooth.", "Let $h$ be $L$-smooth relative to the entropy."),
        (STRETCH, "Let $h$ be $L$-Lipschitz.", "Let $h$ have an $L$-Lipschitz gradient."),
        (STRETCH, "Let $h$ be $L$-Lipschitz.", "Let the Hessian of $h$ be $L$-Lipschitz."),
        (LEAST, "Let $u^*$ be a minimiser of $h$.", "Let $u^*$ be a local minimiser of $h$."),
        (LEAST, "Let $u^*$ be a minimiser of $h$.", "Let $u^*$ be a minimiser of $h$ subject to a budget."),
        (CHORD, r"Let $h$ be convex and $\eta \in [0, 1]$.", r"Let $h$ be convex and $\eta > 0$."),
        (CENTRED, r"Let $\bar u$ be the sample mean.", r"Let $\bar u$ be the running mean."),
        (CENTRED, r"Let $\bar u$ be the mean of $u_1, \dots, u_n$.", r"Let $\bar u$ be the mean of $u_1, \dots, u_N$."),
        (r"$$r = t (u^2 + 1) \ge t u^2$$", "At the time $t$,", "With the label $t$,"),
        (SQUARED, r"An $\ell_1$ norm is sparse." + APART, r"Let $\|\cdot\|$ be an arbitrary norm." + APART),
        (SQUARED, "In a Hilbert space,", "In a Banach space,"),
        (ADJOINT, "With the usual inner product,", r"Let $\langle x, y \rangle = x^\top M y$."),
        (r"$$r = \log e^u = u$$", "With natural logarithms,", "All logarithms are to base 2."),
        (r"$$r = |A - B| = |B - A|$$", "For the numbers $A \\in \\mathbb{R}$ and $B \\in \\mathbb{R}$,", "Plainly"),
        (r"$$r = |c - d| = |d - c|$$", "Let $c$ and $d$ be the ends.", "Let $c$ and $d$ be the sets of hits."),
        (r"$$r = (A + B)(A - B) = A^2 - B^2$$", "Let $A > 0$ and $B > 0$.", "Plainly"),
        (r"$$r = T(u - v) = Tu - Tv$$", "Let $T$ be the horizon.", "Let $T$ be the Bellman operator."),
        (r"$$r = \|P u\|^2 = \|u\|^2$$", "Let $P$ be an orthogonal matrix.", "Let $P$ be an orthogonal projection."),
        (r"$$\sum_{i=1}^n z y_i = z \sum_{i=1}^n y_i$$", r"Let $z = \sum_i u_i$.", "Let $z = w u_i$."),
        (r"$$r = \frac{d}{dw} (w h) = h$$", "Here $h$ is fixed.", "Here $h$ is a function of $w$."),
        (r"$$\mathbb{E}[c g] + 1 = c \mathbb{E}[g] + 1$$", "Let $c = 1/h$.", "Let $c = 1/g$."),
        (INVERTED, r"Let $X \in \mathbb{R}^{n \times n}$.", r"Let $X \in \mathbb{R}^{n \times d}$."),
        (AT_K, "For each $j$, " + COORDINATE, "Pick a coordinate $j$. " + COORDINATE),
        (SUMMED, "For all $s$, $$y_s (w u_s + b) = 1$$", "For a support vector $u_s$, $$y_s (w u_s + b) = 1$$"),
        (STEP, UPDATE, UPDATE + " Momentum takes $$u_{k+1} = u_k - s_k + m_k$$"),
        (STEP, f"# Descent\n\n{UPDATE}\n\n## Its steps\n", f"# Descent\n\n{UPDATE}\n\n# Newton's method\n"),
    ],
)
def test_a_link_holds_only_in_words_that_allow_it(formula, allowing, forbidding):
    assert statuses(f"{allowing}\n{formula}") == ["holds"]
    assert "holds" not in statuses(f"{forbidding}\n{formula}")


@pytest.mark.parametrize(
    "text",
    [
        r"$$c = \nabla^2 h(u) \nabla^2 h(v) w = \nabla^2 h(v) \nabla^2 h(u) w$$",
        r"$$c = \int_{-\infty}^\infty h(u) du = \int_0^\infty h(u) du$$",
        r"$$c = \mathbf{u} + \mathbf{v} - u = \mathbf{v}$$",
        r"$$c = \int_{-\infty}^s h(u) du = \int_s^\infty h(u) du$$",
        "Plainly $$u_{k+1} = u_k - s_k$$\n\n## Another method\n\nHere instead $$(u_{k+1} - u_k)^2 = s_k^2$$",
    ],
)
def test_what_only_looks_the_same_does_not_hold(text):
    assert "holds" not in statuses(text)


@pytest.mark.parametrize(
    "text",
    [
        r"Ascent takes $$v = u + s g$$ while descent takes $$v = u - s g$$",
        r"Let $D$ and $E$ be diagonal matrices. $$c = (D + E)(D - E) = D^2 - E^2$$",
        r"$$c = \binom{10^{9}}{10^{8}} + a = a + 2 b$$",
    ],
)
def test_what_the_words_explain_is_no_suspect(text):
    assert "suspect" not in statuses(text)


@pytest.mark.parametrize(
    "text",
    [
        r"$$c = \|u\| M \mathbf{1} = \|u\| \mathbf{1}$$",
        r"$$c = \sup_{h \in H} s h(u) + \sup_{h \in H} (-s h(u)) = 2 \sup_{h \in H} s h(u)$$",
        r"$$\min_w \|y - Xw\|^2 = \min_w \|y + Xw\|^2$$",
        r"$$\min_w \|y - 2Xw\|^2 = \min_w \|y - Xw\|^2$$",
        r"$$\mathbb{E}[(a + \epsilon)^2] = \mathbb{E}[(a - \epsilon)^2]$$",
        r"$$c = \mathbb{E}_\sigma[\sup_{h \in H} \sum_i \sigma_i h(u_i)]"
        r" + \mathbb{E}_\sigma[\sup_{h \in H} \sum_i -\sigma_i h(u_i)]"
        r" = 2 \mathbb{E}_\sigma[\sup_{h \in H} \sum_i \sigma_i h(u_i)]$$",
        r"$$df = d \operatorname{tr}(B^{-1}) = \operatorname{tr}(-B^{-1} dB B^{-1})$$",
        r"$$r_{A, B} = \min_{k, j} \|u_k - v_j\|$$ With the farthest points, $$r_{A, B} = \max_{k, j} \|u_k - v_j\|$$",
        r"$$k(x - y) = k(y - x)$$",
        r"$$x^\top A y = x^\top A^\top y$$",
        r"$$c = w + v = w - v$$ only when $v = 0$.",
        r"$$c = (u - v)^T \Sigma^{-1} (u - v) + b = \|u - v\|_\Sigma^2 + b$$",
        r"$$c = \int \nabla p(u \mid \theta) du = \nabla \int p(u \mid \theta) du = \nabla 1 = 0$$",
    ],
)
def test_a_step_that_is_right_in_its_usual_setting_is_no_suspect(text):
    assert "suspect" not in statuses(text)


def test_a_definition_is_written_out_only_where_its_argument_has_moved_with_its_index():
    text = r"$$b_t(s_t) = s_t^2 + r_t$$ $$c = 2 (s_{t+1}^2 + r_{t+1}) = 2 b_{t+1}(s_{◊})$$"
    assert statuses(text.replace("◊", "t+1")) == ["holds"]
    assert "holds" not in statuses(text.replace("◊", "t"))


def test_the_place_of_a_minimum_excuses_no_slip():
    assert "suspect" in statuses(r"$$g = (u + t v)^2 = u^2 - 2 t u v + t^2 v^2$$ must have a minimum at $t = 0$.")
