"""Each formula holds in plain words, and not in words that give it another meaning."""

import pytest

from tests.scan.test_leads import scan

BAYES = r"$$c = p(z \mid x) p(x) = p(x \mid z) p(z)$$"
MASS = r"$$c = \sum_s p(s) (f(s) + a) = \sum_s p(s) f(s) + a$$"
LINEAR = r"$$c = E[f + g] = E[f] + E[g]$$"
SPLIT = r"$$c = \sum_{t=0}^\infty (u_t - v_t) = \sum_{t=0}^\infty u_t - \sum_{t=0}^\infty v_t$$"
DISCOUNTED = r"$$c = \sum_{t=0}^\infty b^t (u_t - v_t) = \sum_{t=0}^\infty b^t u_t - \sum_{t=0}^\infty b^t v_t$$"
STEPS = r"$$c = \sum_{t=1}^T \eta g_t = \eta \sum_{t=1}^T g_t$$"
CROSS = r"$$c = \E[\langle g_t, x_t \rangle] = \langle \E[g_t], x_t \rangle$$"
RETURN = r"$$c = \E[\sum_{t=1}^T r_t] = \sum_{t=1}^T \E[r_t]$$"
SLOPE = r"$$c = \frac{d}{dw} (w h) = h$$"
SCALED = r"$$c = \E[N X + 1] = N \E[X] + 1$$"
PRODUCT = r"$$c = \E[X Y] = \E[X] \E[Y]$$"
SAMPLE = r"$$c = \text{Var}(2 \sum_{i=1}^n X_i) = 4 \sum_{i=1}^n \text{Var}(X_i)$$"
VARIANCES = r"$$\text{Var}(\sum_{i=1}^n X_i) = \sum_{i=1}^n \text{Var}(X_i)$$"
FACTORED = r"$$p(x, y \mid z) = p(x \mid z) p(y \mid z)$$"
OTHER_VALUE = r"$$c = 1 - p(y = 1) = p(y = 0)$$"
PROPORTION = r"$$p(\theta \mid x) \propto p(x \mid \theta) p(\theta)$$"
DROPPED = r"$$p(\sigma \mid x) \propto \frac{1}{\tau \sigma} \propto \frac{1}{\sigma}$$"
SUMMED = r"◊ $$a_{t+1} \le a_t - b_t$$ Summing, $$\sum_{t=1}^T b_t \le a_1 - a_{T+1}$$"
SOLVED = r"$$\nabla L = X^T X w - X^T y$$ ◊ $$X^T X \hat w = X^T y$$"
USING = r"◊ $(a + b)^2 = a^2 + b^2$. Then $$c = (a + b)^2 + d = a^2 + b^2 + d$$"
DRAWN = r"Let $X \sim \mathcal{N}(0, 4)$. ◊ $$c = \E[X^2] + a = 4 + a$$"


def last(words, formula):
    leads = scan(formula.replace("◊", words) if "◊" in formula else f"{words}\n{formula}").leads
    return leads[-1].status if leads else None


@pytest.mark.parametrize(
    ("formula", "allowing", "forbidding"),
    [
        (
            BAYES,
            r"The decoder gives $p(x \mid z)$, and the true posterior is $p(z \mid x)$.",
            r"The decoder gives $p(x \mid z)$, and the encoder gives $p(z \mid x)$.",
        ),
        (BAYES, r"With the posterior $p(z \mid x)$,", r"We fit a separate network $p(z \mid x)$."),
        (MASS, "Let $p(s)$ be the probability of a state.", "Let $p$ be a polynomial. With any probability,"),
        (MASS, "Write $p(s)$ for the distribution.", "For a random item, write $p(s)$ for the price."),
        (MASS, "We sum over all the random states.", "We sum over the random non-terminal states."),
        (LINEAR, "Write $E$ for the expectation.", "Write $E$ for the upper expectation."),
        (SPLIT, "Both series converge, so", "So"),
        (DISCOUNTED, "So", "The series may diverge."),
        (STEPS, r"We choose the step size $\eta$.", r"We halve the step size $\eta$ after every epoch."),
        (STEPS, r"Each step has the same $\eta$.", r"Each step has its own $\eta$."),
        (STEPS, r"The loss grows with $\eta$.", r"Here $\eta$ grows with time."),
        (STEPS, "With one constant,", "Constants may change from line to line."),
        (STEPS, "It is easy to write", "It is tempting to write"),
        (STEPS, "In exact arithmetic,", "In floating-point arithmetic,"),
        (CROSS, "Given the past,", "Taking total expectations,"),
        (RETURN, "We play for $T$ steps.", "We play for $T$ steps, until we win."),
        (STEPS, r"Let $\eta$ be the step size, and $t$ the time.", r"Let $\eta$ be the step size at time $t$."),
        (SLOPE, "Here $h$ does not depend on $w$.", "For brevity we write $h$ for $h(w)$."),
        (SCALED, "Here $N$ is positive.", "Here $N$ is Poisson."),
        (SCALED, r"We know that $\Pr(X = 1) = 1/2$.", r"We know that $\Pr(N = 1) = 1/2$."),
        (PRODUCT, "$X$ and $Y$ are independent. So we get", "$X$ and $Y$ are independent. Among the winners,"),
        (SAMPLE, "The draws are independent.", "The bound is independent of the dimension."),
        (LINEAR, "Both expectations are finite.", "Neither expectation need exist."),
        (BAYES, "By the product rule,", "With two separately trained models,"),
        (r"$$c = v^T I v + a = v^T v + a$$", "Let $I$ be the identity.", "Let $I$ be the Fisher information."),
        (r"$$c = [x + y] - [x] = [y]$$", "Plainly", "Let $[x]$ denote the integer part."),
        (r"$$c = \log(x y) = \log x + \log y$$", "Both $x$ and $y$ are positive.", "Both $x$ and $y$ are negative."),
        (r"Let $Q$ be orthogonal. ◊ $$c = \|Q x\|^2 + a = \|x\|^2 + a$$", "We use it.", "We then perturb it."),
        (VARIANCES, "The draws are independent.", "The chains are independent, but the draws are autocorrelated."),
        (FACTORED, r"In this graph $x \perp y \mid z$.", r"One might think that $x \perp y \mid z$."),
        (r"$$p(x_t \mid x_{1:t-1}) = p(x_t \mid x_{t-1})$$", "In a Markov chain,", "We go beyond a Markov chain."),
        (OTHER_VALUE, "The label $y$ is binary.", "The feature $x$ is binary."),
        (OTHER_VALUE, "There are two classes.", "The two classes are $-1$ and $+1$."),
        (r"$$c = P(A) + P(A^c) + a = 1 + a$$", "For a probability measure $P$,", "For a possibility measure $P$,"),
        (PROPORTION, r"As a function of the parameter $\theta$,", "As a function of the data $x$,"),
        (DROPPED, r"The scale $\tau$ is known.", r"The scale $\tau$ is a multiple of $\sigma$."),
        (SUMMED, "For every $t$,", "For $t$ large enough,"),
        (SOLVED, "Setting the gradient to zero,", "Rather than setting the gradient to zero, we stop early."),
        (USING, "Suppose that", "We use"),
        (DRAWN, "Then", "We keep only the positive draws."),
        (DRAWN, "Then", "Under the posterior,"),
        (r"$$c = K^{-1} K v = v$$", "For a non-singular $K$,", "For a singular $K$,"),
        (r"Let $z = x - m$. ◊ $$c = 2 z + 2 m = 2 x$$", "From here on, all is easy.", "Now $z$ is also divided by 2."),
        (r"$$c = \psi(a + 1) - \psi(a + b) = \psi(1 - b)$$", r"Let $\psi > 0$.", "Plainly"),
        (r"$$c = 2 \pi + x \ge 6 + x$$", "On a circle,", r"With the mixing weight $\pi$,"),
    ],
)
def test_a_link_holds_only_in_words_that_allow_it(formula, allowing, forbidding):
    assert last(allowing, formula) == "holds"
    assert last(forbidding, formula) != "holds"


@pytest.mark.parametrize(
    ("formula", "excusing"),
    [
        (r"$$\gamma(h) + \gamma(-h) = 2\gamma(h)$$", "The autocovariance is even:"),
        (r"$$\mathrm{Var}(X_t) + \mathrm{Var}(X_{t-1}) = 2 \mathrm{Var}(X_t)$$", "The process is stationary, so"),
        (r"$$(I - H)(I - H) = I - 2H + H^2 = I - H$$", "Projecting twice changes nothing, so"),
    ],
)
def test_a_symmetry_that_its_sentence_states_is_no_slip(formula, excusing):
    assert last("Plainly", formula) == "suspect"
    assert last(excusing, formula) != "suspect"


def test_a_symmetry_excuses_no_sign_outside_an_argument():
    assert last("The rule is symmetric, so", "$$c = (a + b)^2 = a^2 - 2ab + b^2$$") == "suspect"


STEP = r"$$q = L(w) + \nabla L(w)^\top (-\eta \nabla L(w)) = L(w) - ◊ = L(w) - \eta \|\nabla L(w)\|^2$$"
ROOT = r"$$\frac{\sum_{i=1}^n 2 (x_i - \mu)}{2 s} = \frac{◊}{s} = 0$$ So $$\frac{1}{s} [\sum_{i=1}^n x_i - \mu] = 0$$"


@pytest.mark.parametrize(
    "text",
    [
        r"At a minimum, $\nabla L(w) = 0$. A step gives " + STEP.replace("◊", r"\nabla L(w)^\top \nabla L(w)"),
        STEP.replace("◊", r"\eta \nabla L(w) \nabla L(w)^\top"),
        "At the optimal mean, " + ROOT.replace("◊", r"\sum_{i=1}^n x_i - \mu"),
    ],
    ids=["both terms vanish", "an outer product as numbers", "a side that lost its brackets"],
)
def test_no_link_holds_under_a_reading_that_hides_its_slip(text):
    assert "holds" not in [lead.status for lead in scan(text).leads]


def test_the_same_steps_hold_without_the_slip():
    text = r"At a minimum, $\nabla L(w) = 0$. A step gives " + STEP.replace("◊", r"\eta \nabla L(w)^\top \nabla L(w)")
    assert [lead.status for lead in scan(text).leads] == ["holds", "holds"]


@pytest.mark.parametrize(
    "text",
    [
        r"$$L(t) f(t) = \frac{1}{b} \exp(-(\frac{a - t}{b})^2) \propto \exp(-(\frac{a - t}{b})^2)$$",
        r"$$\frac{\partial L}{\partial x} = \frac{\partial}{\partial x} (x \ln x + a x) = 0 = \ln x + 1 + a = 0$$",
    ],
    ids=["a proportion in a variable that is not named", "a zero in each row"],
)
def test_a_loose_way_of_writing_is_no_slip(text):
    assert "suspect" not in [lead.status for lead in scan(text).leads]
