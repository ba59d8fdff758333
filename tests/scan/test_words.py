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
        r"$$c = (u - v)^T \Sigma^{-1} (u - v) + b = \|u - v\|_\Sigma^2 + b$$",
        r"$$c = \int \nabla p(u \mid \theta) du = \nabla \int p(u \mid \theta) du = \nabla 1 = 0$$",
    ],
)
def test_a_step_that_is_right_in_its_usual_setting_is_no_suspect(text):
    assert "suspect" not in statuses(text)
