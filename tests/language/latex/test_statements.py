"""Rows, remarks, qualifiers and what a bare `let` declares."""

import pytest

from tests.language.latex.notes import DECLARATIONS, as_check, assert_error, links_of, load
from tests.language.latex.test_terms import table

LINKS = table(r"""
a = b \leq c.  ->  a = b; b <= c
a ＝ b。  ->  a = b
a <= b，  ->  a <= b
\begin{aligned} a &= b, \\[2pt] &\geqslant c \nonumber \\ \end{aligned}  ->  a = b; b >= c
\begin{aligned} a ={}& b \\ &{} - c \\ ={}& s \end{aligned}  ->  a = b - c; b - c = s
\begin{aligned} a &= b + \\ &\quad c \end{aligned}  ->  a = b + c
\begin{aligned} a &= b + \\ &+ c = \\ &= s \end{aligned}  ->  a = b + c; b + c = s
\begin{aligned} a &= b \\ &\quad \times c \end{aligned}  ->  a = b*c
\begin{aligned} a &= 2\left( b \right. \\ &\quad \left. + c \right) \end{aligned}  ->  a = 2*(b + c)
\begin{aligned} a &= b \\ -c &= s \end{aligned}  ->  a = b; -c = s
\begin{aligned} a &= b & c &= s \end{aligned}  ->  a = b; c = s
\begin{multline} a + b \\ - c = s \end{multline}  ->  a + b - c = s
\begin{array}{rcl} a & = & b \\ & = & c \end{array}  ->  a = b; b = c
\begin{alignat}{2} a &= b &&\text{by Lemma 2} \\ &= c &&\text{(since $b > 0$)} \end{alignat}  ->  a = b; b = c
\begin{aligned} a &= b \\ \intertext{and so} &= c \end{aligned}  ->  a = b; b = c
\begin{cases} a = b \\ c = s \end{cases}  ->  a = b; c = s
a = b \qquad (3.1)  ->  a = b
a = b \tag*{(*)} \label{eq:x_1}  ->  a = b
a = b \quad (\text{since } b > 0)  ->  a = b
a = b \quad (\because b = c)  ->  a = b
a = b \quad \text{由定义}  ->  a = b
a \overset{(i)}{=} b \stackrel{\text{def}}{=} c  ->  a = b; b = c
a = b, \quad c = s  ->  a = b; c = s
a = b \quad \text{and} \quad c > 0  ->  a = b; c > 0
a = b, \quad \text{tr}(B) = c  ->  a = b; trace(B) = c
a = b \text{ or } a = c  ->  a = b or a = c
\Rightarrow a = b  ->  a = b
a = b \implies b = c \implies a = c  ->  a = b implies b = c; b = c implies a = c
a = b \iff b = a  ->  a = b iff b = a
a = b \quad \text{if } a > 0  ->  a > 0 implies a = b
\begin{aligned} a &= b \\ c &= s \quad \text{if } a > 0 \end{aligned}  ->  a = b; a > 0 implies c = s
y_i \ge 0, \quad i = 1, \dots, m  ->  forall i in 1..m: y[i] >= 0
y_i \ge 0 \quad (i = 1, 2, \ldots, m)  ->  forall i in 1..m: y[i] >= 0
y_i \ge 0 \quad \forall i  ->  forall i in 1..m: y[i] >= 0
y_i \ge 0 \text{ for all } i \in [m]  ->  forall i in 1..m: y[i] >= 0
\forall i: y_i \ge 0  ->  forall i in 1..m: y[i] >= 0
\sum_i y_i = 1 \text{ and } y_i \ge 0, \; i = 1..m  ->  sum(y[i] for i in 1..m) = 1; forall i in 1..m: y[i] >= 0
f(u) \ge f(v) \quad \forall u, v  ->  forall u in Real^n: forall v in Real^n: f(u) >= f(v)
f(p) \ge 0, \ \forall p \in \mathbb{R}^n  ->  forall p in Real^n: f(p) >= 0
g(t) > 0 \quad \text{for } t > 0  ->  forall t in Real: t > 0 implies g(t) > 0
a, b \ge 0  ->  a >= 0; b >= 0
t \in (0, 1]  ->  0 < t <= 1
t \in \{-1, +1\}  ->  t in {-1, 1}
u \succeq 0  ->  forall j in 1..n: u[j] >= 0
B \succeq 0  ->  psd(B)
Au = \mathbf{0}  ->  A*u = 0
""")

REFUSALS = table(r"""
a §\approx b  ->  approximation
a §\leftarrow b  ->  update
§a + b  ->  a statement is needed
§= b  ->  starts with a relation
a = b, \quad §a > 0  ->  a condition of the formula
a = b \quad (§a = 0)  ->  a condition of the formula
a = b \quad \text{where } §b = c  ->  a condition of the formula
a = b \quad §\text{unless it is small}  ->  not read
a = b §\text{ + const}  ->  not read
a = b \quad §\text{up to a constant}  ->  not read
a = b \quad §\text{(by A)} = (c)  ->  not read
a = b \quad §\text{since } b = c \text{, so } c = s  ->  not read
a > 0 \implies g(a) > 0 \quad \forall §a  ->  a qualifier of one side
\sum_{§i=j} y_i = 0  ->  a lower limit and a condition
\frac{\partial §g(b)}{\partial a} = 0  ->  does not depend
a = b + §\text{const}  ->  not declared
0 \le a§, b \le 1  ->  two readings
a = b \\ §-c = s  ->  may continue
\begin{aligned} a &= b - \\ &§- c \end{aligned}  ->  one sign or two
\begin{aligned} a &= b \\ &\quad §(c + 1) \end{aligned}  ->  a statement is needed
y_§i \ge 0  ->  `i` is not declared
y_i \ge 0, \quad i = 1, §3, \dots, m  ->  count by one
u §> 0  ->  compares numbers
§\begin{aligned} a &= b  ->  never closed
§\begin{tikzcd} a = b \end{tikzcd}  ->  environment
""")

LETS = table(r"""
p = a + b  ->  let p = a + b
\tilde{p}_{\max} := a  ->  let p_tilde_max = a
p = a, \quad q = 2p  ->  let p = a; let q = 2*p
p = 2q \quad \text{where } q = a  ->  let q = a; let p = 2*q
w_{t+1} = w - \eta u  ->  let w_t_plus_1 = w - eta*u
w^+ = w - u  ->  let w_plus = w - u
\Delta w = -u  ->  let Delta_w = -u
r_i = w^T x_i - y_i  ->  let r = [w^T*x[i] - y[i] for i in 1..m]
r^{(j)} = y_j^2  ->  let r = [y[j]^2 for j in 1..m]
r_i = i, \quad i = 1, \dots, n  ->  let r = [i for i in 1..n]
K_{il} = x_i^T x_l  ->  let K = [[x[i]^T*x[l] for l in 1..m] for i in 1..m]
L(w, b) = \|Aw\|^2 + b  ->  define L(w in Real^n, b in Real) = norm(A*w)^2 + b
h_w(x) = \sigma(w^T x)  ->  define h_w(x in Real^n) = sigma(w^T*x)
\operatorname{softplus}(r) = \log(1 + e^r)  ->  define softplus(r in Real) = log(1 + exp(r))
""")


def with_let(latex):
    return f"<!-- verify: let -->\n$${latex}$$\n"


@pytest.mark.parametrize(("latex", "plain"), LINKS)
def test_links(latex, plain):
    assert "; ".join(links_of(latex)) == plain


@pytest.mark.parametrize(("marked", "words"), REFUSALS)
def test_refusal(marked, words):
    assert_error(as_check(marked), words)


@pytest.mark.parametrize(("latex", "plain"), LETS)
def test_let(latex, plain):
    module = load(DECLARATIONS + with_let(latex))
    assert [error.message for error in module.errors] == []
    assert "; ".join(reading.text for reading in module.readings) == plain


@pytest.mark.parametrize(
    ("marked", "words"),
    table(r"""
    §a = b  ->  repeated
    §p \le a  ->  `let` takes equations
    §2p = a  ->  needs a name
    p = a §= b  ->  this chain goes on
    §B^{-1} = C  ->  no new name
    F(§0) = 1  ->  defined for names
    """),
)
def test_let_refuses(marked, words):
    assert_error(DECLARATIONS + with_let(marked), words)


def test_a_condition_that_is_assumed_may_stand_beside_the_formula():
    assert links_of(r"a = b, \quad a > 0", "<!-- verify: assume a > 0 and b > 0 -->") == ["a = b"]


def test_a_function_may_be_written_without_its_arguments():
    links = links_of(r"\nabla_w L = \nabla_w L(w, b) = \nabla_w L(u, b)", with_let(r"L(w, b) = \|w\|^2 + b"))
    assert links == ["grad(L(w, b), w) = grad(L(w, b), w)", "grad(L(w, b), w) = grad_L(u)"]


def test_a_function_may_have_a_parameter_in_its_name():
    before = with_let(r"h_w(x) = w^T x") + with_let(r"B_w = 2B") + with_let(r"J(w) = \sum_i h_w(x_i) + w^T B_w w")
    assert links_of("J(u) = 0", before) == ["J(u) = 0"]


def test_two_forms_of_a_letter_may_be_two_symbols():
    before = "<!-- verify: given epsilon in Real -->"
    assert links_of(r"\varepsilon > 0", before) == ["epsilon > 0"]
    assert_error(as_check(r"\epsilon = §\varepsilon", before), "two readings")


def test_brackets_after_a_let_may_name_its_variables():
    links = links_of(r"\nabla_w J(w) = \nabla J(w) = J \cdot (u + v)", with_let(r"J = \|w\|^2"))
    assert links == ["grad(J, w) = grad(J, w)", "grad(J, w) = J*(u + v)"]


def test_a_family_may_share_its_letter_with_a_variable():
    before = "<!-- verify: given p in Real^n, p_[1..m] in Real^n -->"
    assert links_of(r"\sum_i p_i^T p = 0", before) == ["sum(p_[i]^T*p for i in 1..m) = 0"]


def test_a_name_does_not_hide_the_index_of_a_sum():
    assert_error(as_check(r"\sum_{i=1}^m §p_i = 0", "<!-- verify: given p_i in Real -->"), "varies here")


def test_letters_that_spell_a_name_and_a_product_are_ambiguous():
    assert_error(as_check("§ab = 0", "<!-- verify: given ab in Real -->"), "two readings")
    assert links_of(r"\mathrm{ab} = a\,b = cost", "<!-- verify: given ab, cost in Real -->") == [
        "ab = a*b",
        "a*b = cost",
    ]


def test_an_application_may_be_declared_whole():
    before = r"<!-- verify: given $P(a \mid b)$ in Real, $q(x_i)$ in Real^m -->"
    assert links_of(r"P(a|b) = \sum_i q(x_i)", before) == ["P_of_a_given_b = sum(q_of_x_i[i] for i in 1..m)"]
    assert_error(as_check(r"\frac{d}{da} (a §P(a|b)) = 0", before), "cannot vary")
