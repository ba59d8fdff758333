"""Layout that only draws a formula leaves its tree alone, and a broken side costs no more than its own links."""

import pytest

from tests.language.latex.notes import as_check, assert_error, links_of
from tests.language.latex.test_notation import outcome
from tests.language.latex.test_terms import table
from tests.support import check_text
from verify.documents.source import Page, SourceError
from verify.documents.tex.macros import Macros
from verify.language.latex.parsing.parser import parse_in_part


def parsed(latex):
    return parse_in_part(latex, Page(latex, "notes.md").span(0, len(latex)), Macros())


def shape(tex):
    """Without places and spacing, and with each side that is not read as `z`."""
    if tex is None or tex.kind == "unread":
        return tex and shape(parsed("z"))
    signs = [sign.text for sign in tex.signs]
    return tex.kind, tex.text, signs, [shape(each) for each in (*tex.children, tex.sub, tex.sup)]


ALIKE = table(r"""
a \;\mkern-\thickmuskip\mathop{\le}\limits^{(i)}\;\mkern-\thickmuskip b = c  ->  a \le b = c
a \mathrel{\smashoperator[l]{\mathop{=}^{\text{by (2)}}}} b  ->  a = b
a \mathop{=}\limits^{\text{def}} b \xlongequal{\text{def}} c  ->  a := b := c
a \overset{(i)}{\underset{(ii)}{\le}} b  ->  a \le b
a = b \mathop{\iff}\limits_{(i)} b = a  ->  a = b \iff b = a
a = b \xRightarrow[(i)]{(ii)} b = a  ->  a = b \implies b = a
a \xrightarrow{f} b  ->  a \to b
a \vcentcolon= b \varpropto c  ->  a := b \propto c
a = \smash[b]{b}\mathrlap{.}  ->  a = b
a = b \hspace{0.1cm} c \mkern2mu s \kern-1pt t \hskip 0pt u  ->  a = b c s t u
a = b \hspace{1cm} c = s \hskip 2em t = u \hspace{\fill} v = w  ->  a = b \quad c = s \quad t = u \quad v = w
[a \hspace{1mm} b]  ->  [a \; b]
a &= b \\ &\vdotswithin{=} \notag \\ &= c  ->  a = b = \dots = c
a &= b \\ \shortvdotswithin{=} &= c  ->  a = b = \dots = c
a &= b \\ &\ \vdots \\\\ &\le c  ->  a = b \le \dots \le c
a &= b \\ &\vdots \\ c &= s  ->  a = b \quad \dots \quad c = s
E[a \ \vert \ b] = c  ->  E[a \mid b] = c
D(p \quad || \quad q)  ->  D(p || q)
[a \; |b|]  ->  [a \quad \lvert b \rvert]
\left| a |b| - c |s| \right|  ->  \left| a \left|b\right| - c \left|s\right| \right|
d(a, \| \cdot \|) = P_{t \|\cdot\|_1}  ->  d(a, {\|\cdot\|}) = P_{t {\|\cdot\|}_1}
m = \int t \ g(t) \mathrm{d}t = c  ->  m = \int t g(t) \mathrm{d}t = c
w = \mathop{argmin}\limits_u f(u)  ->  w = \operatorname{argmin}_u f(u)
w = \underset{u}{arg\,max} f(u)  ->  w = \operatorname{argmax}_u f(u)
w = \mathop{\arg\min}_u f(u)  ->  w = \arg\min_u f(u)
\text{arg max}_u f(u)  ->  \underset{u}{\text{arg max}} {f(u)}
\int g(t) \mathop{dt}  ->  \int g(t) dt
a = \min_u f(u) \ s.t.\ u = w  ->  a = \min_u f(u) \text{ s.t. } u = w
\min_u f(u) \;\; \mathrm{subject\;to} \;\; u = w  ->  \min_u f(u) \text{ s.t. } u = w
\text{s.t. } & a \le t \\ & -a \le t  ->  \text{s.t. } a \le t \quad -a \le t
\begin{bmatrix} - u^T - \\ -- v^T -- \end{bmatrix}  ->  \begin{bmatrix} u^T \\ v^T \end{bmatrix}
\begin{bmatrix} \text{---} u \text{---} \\ - -v - \end{bmatrix}  ->  \begin{bmatrix} u \\ -v \end{bmatrix}
A{^\top} y  ->  A^\top y
a = \exp\\{-b\\} + \\|u\\|  ->  a = \exp\{-b\} + \|u\|
a &= \left\\{ b \right. \\\\ &\quad \left. + c \right\\}  ->  a = \{b + c\}
a = \\|u\\|^2  ->  a = \|u\|^2
a &= b \\{c} &= s \\|t| &= 1  ->  a = b \quad c = s \quad |t| = 1
a &= b \\ &= (c + s \\ &= t  ->  a = b = z = t
a &= b \\ &= c + s) \\ &\quad + g(t) \\ &= t  ->  a = b = z = t
a =& [b + (c] \\ =& s && \text{by (2)} \\ =& t  ->  a = z = s = t
a &= (b && \text{since $g(b) = 1$} \\ &= s \\ &= t  ->  a = z = s = t
a &= (b \\ &= s & \text{(by the choice of $s$)} \\ &= t  ->  a = z = s = t
a &= b) \\ &= c) \\ &= s \\ &= t  ->  a = z = z = s = t
a &= b \\ &= c \\ &\quad {} + s)  ->  a = b = z
a = b = g(c  ->  a = b = z
g(a)) = b = c  ->  z = b = c
a = b = \frac{(c}{s} = t  ->  a = b = z = t
a = b = c +  ->  a = b = z
a &= b \\ c &= g(s, t  ->  a = b \quad c = z
""")

BROKEN = table(r"""
a = §(b  ->  never closed
a = b = c§)  ->  closes nothing
a = b = g§(c, \quad c > 0  ->  never closed
a = b = p§(c = 1 \mid s = t  ->  never closed
a = b = §(c \quad (c > 0)  ->  never closed
a = b = §(c \implies s = t  ->  never closed
s &= t \\ &= P(a \\ &\le b \\ &\le c \\ &\le s) + t§)  ->  closes nothing
a = b = g§(c \ s.t. \ c > 0  ->  never closed
a &= b = g(c) + s, \\ & t§)  ->  closes nothing
a = b = \begin{array}{c} s \\ t \end{array} §)  ->  closes nothing
a = b §\kern\parindent  ->  is not read
a = b §\hskip 1em plus 1fil  ->  is not read
a = \begin{pmatrix} -b §- & c \end{pmatrix}  ->  a term is missing
a = \int t \, dt \ §b = c  ->  may continue
""")


@pytest.mark.parametrize(("latex", "plain"), ALIKE)
def test_two_layouts_have_one_tree(latex, plain):
    assert shape(parsed(latex)) == shape(parsed(plain))


@pytest.mark.parametrize(("marked", "words"), BROKEN)
def test_nothing_is_kept_where_the_rest_is_in_doubt(marked, words):
    with pytest.raises(SourceError, match=words) as raised:
        parsed(marked.replace("§", ""))
    assert raised.value.span.column == marked.index("§") + 1


def test_a_sign_may_be_one_of_several_subscripts():
    assert [(each.kind, each.text) for each in parsed("w_{+,j}").sub.members] == [("mark", "+"), ("letter", "j")]


def test_an_author_may_build_a_labelled_relation_from_its_parts():
    macros = r"$\newcommand{\because}[2]{\mathrel{\mathop{#2}\limits^{\text{by #1}}}}$" + "\n"
    assert links_of(r"a \because{(1)}{=} b \because{(2)}{\le} c", macros) == ["a = b", "b <= c"]


@pytest.mark.parametrize(
    ("marked", "words"),
    [
        (r"a = a = §(a", "never closed"),
        (r"a + a &= 2a \\ &= a + a§) \\ &= 2a", "closes nothing"),
        (r"a = a, \quad b = b §+", "a term is missing"),
        (r"a = a \text{ if } b = §(b", "never closed"),
        (r"a = a = §(a =: q", "never closed"),
        (r"a = a = §\nabla \cdot u", "divergence"),
        (r"a §\mathop{=}\limits^{\text{up to a constant}} a", "may change what the formula says"),
        (r"a = a §\xRightarrow{\text{roughly}} b = b", "may change what the formula says"),
    ],
)
@pytest.mark.parametrize("mark", ["check", "assume"])
def test_what_is_kept_in_part_is_still_an_error(marked, words, mark):
    assert_error(as_check(marked).replace("verify: check", f"verify: {mark}"), words)


@pytest.mark.parametrize(
    "latex",
    [r"a = a = (a", r"a &= a \\ &\vdots \\ &= a", r"a &= a \\ &\vdotswithin{=} \\ &= a + 1", "a = a = a s.t."],
)
def test_a_chain_with_a_side_that_is_not_read_is_not_proved(latex):
    results = check_text(as_check(latex), "notes.md")
    assert results.errors
    assert "proved" not in [claim.verdict for claim in results.claims]


def test_a_short_space_multiplies():
    assert outcome("given a in Real", r"a + a = 2 \hspace{1mm} a") == "proved"
    assert outcome("given a in Real", r"a = a \hspace{1mm} a") == "refuted"
