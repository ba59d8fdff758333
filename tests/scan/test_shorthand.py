"""The shorthand of probability: what holds, its near miss, and what only seems to hold."""

import pytest

from tests.scan.test_leads import scan

IID = "The samples are i.i.d."
NORMAL = r"\mathcal{N}"


def last(text):
    return scan(text.replace("$$", "\n\n$$", 1)).leads[-1]


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        (r"$$p(w \mid x) \propto e^{-(x - w)^2/2} \propto e^{-w^2/2 ◊ x w}$$", "+", "-"),
        (r"$$p(w \mid k) \propto w^u \text{Beta}(w \mid a, b) \propto w^{u + a ◊ 1} (1 - w)^{b - 1}$$", "-", "+"),
        (r"$$\ell(\mu) = \sum_{i=1}^n (x_i - \mu)^2 = n \mu^2 - ◊ \mu \sum_{i=1}^n x_i + \text{const}$$", "2", ""),
        (r"Let $x \sim \text{Bernoulli}(r)$. $$c = \log p(x) = x \log r ◊ (1 - x) \log (1 - r)$$", "+", "-"),
        (r"$$c = P(A \cup B) + P(A \cap B) = P(A) ◊ P(B)$$", "+", "-"),
        (r"$$c = P(B \mid A) P(A) + P(B \mid A^c) P(A^c) + b = P(B) ◊ b$$", "+", "-"),
        (r"The density $$c = p(x) + b = \sum_s \sum_u p(x, s, u) ◊ b$$", "+", "-"),
        (r"$$c = p(x \| z) p(z) + b = p(x, z) ◊ b$$", "+", "-"),
        (r"$$c = \sum_{k=1}^K q(z = k) \log p(x, z = k) + b = \E_{q(z)}[\log p(x, z)] ◊ b$$", "+", "-"),
        (r"$$c = \E_{x \sim p}[f(x)] + b = \E_{x \sim q}[\frac{p(x)}{q(x)} f(x)] ◊ b$$", "+", "-"),
        (r"$$c = \E_{s \sim d, a \sim \pi}[Q(s, a)] + b = \sum_s d(s) \sum_a \pi(a \mid s) Q(s, a) ◊ b$$", "+", "-"),
        (
            r"$$c = \E[R_{t+1} + \gamma v(S_{t+1}) \mid S_t = s, A_t = a] = "
            r"\sum_{s', r} p(s', r \mid s, a) [r ◊ \gamma v(s')]$$",
            "+",
            "-",
        ),
        (r"Let $X$ have mean $\mu$. $$c = \E[X^2] - 2 \mu \E[X] + \mu^2 = \E[X^2] ◊ \mu^2$$", "-", "+"),
        (r"$$c = \text{Cov}(A x + b) = ◊ A \text{Cov}(x) A^T$$", "", "2"),
        (r"$$c = \log \prod_{i=1}^n r^{x_i} s^{y_i} = \sum_{i=1}^n (x_i \log r ◊ y_i \log s)$$", "+", "-"),
    ],
)
def test_it_holds_and_its_near_miss_is_a_suspect(text, right, wrong):
    assert last(text.replace("◊", right)).status == "holds"
    assert last(text.replace("◊", wrong)).status == "suspect"


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        (r"$$p(z \mid x) = \frac{p(x \mid z) p(z)}{p(x)} \propto p(x \mid z) ◊$$", "p(z)", "p(x)"),
        (r"$$p(y \mid x) = \frac{p(x, y)}{\sum_y p(x, y)} \propto p(◊)$$", "x, y", r"x \mid y"),
        (r"Put $z = ◊$. $$p(w) \propto e^{-w^2 - z} \propto e^{-w^2}$$", "2 x", "w x"),
        (r"$$L(◊) = \log(s) + (x - m)^2 = (x - m)^2 + \text{const}$$", "m", "x, s"),
        (r"$$p(◊) = \frac{1}{Z} e^{\theta x} \propto e^{\theta x}$$", r"x \mid \theta", r"D \mid \theta"),
        (r"$$f(x) = (x + 1)^2 = x^2 + 2x + ◊$$", r"\text{const}", "c"),
        (r"The samples are ◊. $$c = \log p(X \mid w) = \sum_{i=1}^n \log p(x_i \mid w)$$", "i.i.d", "not i.i.d"),
        (IID + r" $$c = \log p(x_1, \dots, x_n \mid w) = \sum_{i=1}^{◊} \log p(x_i \mid w)$$", "n", "m"),
        (IID + r" $$c = p(D ◊) = \prod_{i=1}^n p(x_i \mid w)$$", r"\mid w", ""),
        (IID + r" ◊ $$c = p(x_{1:n}) = \prod_{i=1}^n p(x_i)$$", "", "Now take a Markov chain."),
        (
            r"There are ◊ classes. $$c = p(x) = p(x \mid y = 1) p(y = 1) + p(x \mid y = 0) p(y = 0)$$",
            "two",
            "three",
        ),
        (r"◊ $$c = P(B) = \sum_j P(B \mid A_j) P(A_j)$$", "The $A_j$ form a partition.", "Take some events."),
        (rf"Let $x \sim {NORMAL}(m, s^2)$◊. $$c = p(x) = {NORMAL}(m; x, s^2)$$", "", ", truncated to the positive"),
        (rf"Let $x \sim {NORMAL}(m, s^2)$. $$c = p(x ◊) = {NORMAL}(m; x, s^2)$$", r"\mid m", r"\mid y"),
        (rf"Let $x \mid z \sim {NORMAL}(z, s^2)$. $$c = p(x ◊) = {NORMAL}(z; x, s^2)$$", r"\mid z", ""),
        (r"Let $y \sim \text{Bern}(r)$. $$c = p(y = 1; r) + a = a + ◊$$", "r", "1 - r"),
        (rf"Let $x \mid y = 0 \sim {NORMAL}(m, s^2)$. $$c = p(x \mid y = ◊) = {NORMAL}(m; x, s^2)$$", "0", "1"),
        (rf"Let $y \mid x \sim {NORMAL}(a x, 1)$. $$c = p(y_i \mid x_i) = {NORMAL}(a x_◊; y_i, 1)$$", "i", "j"),
        (r"Let $X$ have mean $\mu$◊. $$c = \E[X + 1] = \mu + 1$$", "", " given $Y$"),
        (r"Let $X_1, \dots, X_n$ have variance $s^2$. $$c = \sum_{i=1}^n \text{Var}(◊_i) = n s^2$$", "X", "Y"),
        (r"For $\lambda > 0$, $$c = P(X \ge t) = P(e^{\lambda X} \ge e^{◊ t})$$", r"\lambda", ""),
        (r"$$c = \sum_{i=1}^n \log \E[Y_i] ◊ \sum_{i=1}^n \E[\log Y_i]$$", r"\ge", r"\le"),
        (r"The probability $$c = P(A \cup B) ◊ P(A) + P(B)$$", r"\le", "<"),
        (r"$$c = \log p(x) ◊ \E_{q(z \mid x)}[\log p(x, z) - \log q(z \mid x)]$$", r"\ge", r"\le"),
        (r"For densities, $$c = \log p(x) \ge \E_{q(z)}[\log ◊(x, z) - \log q(z)]$$", "p", r"\hat p"),
        (r"$$c = \E_{q(z)}[\log p(x)] = \E_{q(z)}[\log \frac{p(x, z)}{p(◊)}]$$", r"z \mid x", r"x \mid z"),
        (r"Let $X$ and $Y$ be independent◊. $$c = 2 p(x, y) = 2 p(x) p(y)$$", "", " given $Z$"),
        (r"Here $x$ is ◊ independent of $y$. $$c = 2 p(x \mid y) = 2 p(x)$$", "", "not"),
        (r"Let $A \perp B \mid C$. $$c = P(A \mid B, ◊) = P(A \mid ◊)$$", "C", "D"),
        (r"Let $A \perp B$. $$c = P(A \mid B◊) = P(A)$$", "", ", C"),
        (r"It is a ◊ Markov chain. $$c = p(x_t \mid x_{1:t-1}) = p(x_t \mid x_{t-1})$$", "", "second-order"),
        (r"It is a Markov chain. $$c = p(x_t \mid x_{t-1}, x_{◊}) = p(x_t \mid x_{t-1})$$", "t-2", "t+1"),
        (r"$$c = \E[\sum_{t=1}^T \mathbb{1}\{A_t = a\}] = \sum_{t=1}^T P(A_t = ◊)$$", "a", "b"),
        (r"Let $x \sim N(m, S)$. $$c = \text{tr}(\E[x x^T]) = \text{tr}(S ◊ m m^T)$$", "+", "-"),
        (
            r"$$c = \nabla_\theta \sum_{t=0}^T (\log \pi_\theta(a_t \mid s_t) + \log ◊(s_{t+1} \mid s_t, a_t)) = "
            r"\sum_{t=0}^T \nabla_\theta \log \pi_\theta(a_t \mid s_t)$$",
            "p",
            r"p_\theta",
        ),
        (r"$$c = \E_{p(x)}[\log p(x)] = \E_{p(x)}[\log ◊(x) + 0]$$", "p", r"p_\theta"),
    ],
)
def test_it_holds_only_under_what_the_text_says(text, right, wrong):
    assert last(text.replace("◊", right)).status == "holds"
    assert last(text.replace("◊", wrong)).status != "holds"


def test_the_reading_of_a_proportion_names_its_variable():
    lead = last(r"$$p(w \mid x) = \frac{p(x \mid w) p(w)}{p(x)} \propto p(x \mid w) p(w)$$")
    assert lead.reading.count("up to what is free of w") == 1


def test_a_proportion_is_not_borrowed_as_an_equation():
    assert last(r"$$f(x) \propto 2 x^2 = 2 x x$$" + "\n\n" + r"$$c = f(x) + 1 = 2 x^2 + 1$$").status != "holds"


@pytest.mark.parametrize(
    "text",
    [
        r"$$c = \E_\sigma[|\sigma_i| x^2] \le \E_\sigma[\sigma_i x^2]$$",
        r"$$c = \E_{\tau \sim p}[\log p(\tau) \log \pi(a_t \mid s_t)] = "
        r"\E_{\tau \sim p}[\log p(\tau)] \E_{\tau \sim p}[\log \pi(a_t \mid s_t)]$$",
        r"The likelihood $$c = \E_\theta[\log p(X)] = \log p(X)$$",
    ],
)
def test_what_an_expectation_runs_over_is_no_constant(text):
    assert last(text).status != "holds"


def test_a_parameter_that_one_side_leaves_out_is_no_slip():
    assert last(r"$$c = \log \int p_\theta(x, z) dz = \log \int \frac{q(z)}{q(z)} p(x, z) dz$$").status != "suspect"


def test_a_proportion_holds_fixed_any_part_of_what_its_density_is_given():
    chain = r"p(z_{1:t} \mid x_{1:t}) \propto p(z_t \mid z_{t-1}) p(x_{1:t-1}, z_{1:t-1})"
    chain += r" \propto p(z_t \mid z_{t-1}) p(z_{1:t-1} \mid x_{1:t-1})"
    assert "suspect" not in [lead.status for lead in scan(f"$${chain}$$").leads]
