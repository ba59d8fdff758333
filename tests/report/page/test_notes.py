"""The page reads as the document does."""

import random
import re
import shutil
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path

import pytest

from tests.documents.papers import paper
from tests.report.page.test_page import Elements
from tests.report.pages import page_of
from tests.support import run_verify
from verify.language.files.modules import Loader
from verify.report.page.document import fragment
from verify.run.results import FileResult, Results

PAPER = Path(__file__).parents[1] / "margin" / "paper"


class Words(HTMLParser):
    """Those of the articles, without the marks and the cards."""

    def __init__(self, html):
        super().__init__()
        self.text, self._hidden = "", []
        self.feed(html.partition("</section>")[2].partition("<article")[2].partition(">")[2])

    def handle_starttag(self, name, attributes):
        classes = set(dict(attributes).get("class", "").split())
        self.text += " " * bool(name in ("p", "div", "li", "td", "h2", "h3") or classes & {"number", "row", "between"})
        self._hidden += [] if name in ("br", "wbr") else [bool(classes & {"marks", "standing", "card", "note"})]

    def handle_endtag(self, name):
        self.text += " " * (name in ("p", "h2"))
        del self._hidden[-1:]

    def handle_data(self, data):
        self.text += "" if any(self._hidden) else data


def words_of(html):
    return " ".join(Words(html).text.split())


@pytest.mark.parametrize(
    ("preamble", "body", "expected"),
    [
        (r"\def\who#1{Dr.~#1}", r"\who{X} said ``a--b'' \& 5\% of \'e\c{c}\"o\ss.", "Dr. X said “a–b” & 5% of éçöß."),
        (
            "",
            r"\section{A}\subsection{B}\label{b}\section*{C}\appendix\section{D}\label{d}\ref{b} \cref{d}",
            "1 A 1.1 B C A D 1.1 Appendix A",
        ),
        ("", r"\chapter{A}\section{B}\begin{equation}x\end{equation}", "1 A 1.1 B x (1.1)"),
        (
            r"\numberwithin{equation}{section}",
            r"\section{A}\eqref{x}\begin{equation}\label{x}x\end{equation}",
            "1 A (1.1) x (1.1)",
        ),
        (
            r"\renewcommand{\theequation}{S\arabic{equation}}\setcounter{equation}{4}",
            r"\begin{equation}x\end{equation}",
            "x (S5)",
        ),
        ("", r"\begin{align}a\\b\notag\\c\tag{T}\label{t}\\d\end{align}\[e\]\eqref{t}", "a (1) b c (T) d (2) e (T)"),
        (
            "",
            r"\begin{equation}\begin{split}a\\b\end{split}\end{equation}\begin{multline}c\\d\end{multline}",
            "a b (1) c d (2)",
        ),
        (
            "",
            r"\begin{subequations}\label{s}\begin{gather}a\\b\end{gather}\end{subequations}\eqref{s}",
            "a (1a) b (1b) (1)",
        ),
        ("", r"\begin{align*}a\intertext{so}b\end{align*}", "a so b"),
        (
            r"\newtheorem{thm}{Satz}[section]\newtheorem{lem}[thm]{Lemma}\newtheorem*{rem}{Remark}",
            r"\section{A}\begin{thm}[On $x$]a\end{thm}\begin{lem}\label{l}b\end{lem}\begin{rem}c\end{rem}\Cref{l}",
            "1 A Satz 1.1 (On x). a Lemma 1.2. b Remark. c Lemma 1.2",
        ),
        (r"\declaretheorem[name=Fact]{f}", r"\begin{f}a\end{f}\begin{proof}[Why]b\end{proof}", "Fact 1. a Why. b∎"),
        (
            "",
            r"\begin{enumerate}[(i)]\item a\item\label{i}b\begin{itemize}\item[+]c\end{itemize}\end{enumerate}\ref{i}",
            "(i) a (ii) b + c (ii)",
        ),
        (
            "",
            r"\begin{table}\caption{T}\label{t}\begin{tabular}{ll}\hline a&b\\c&d\end{tabular}\end{table}\ref{t}",
            "Table 1: T a b c d 1",
        ),
        ("", r"a\footnote{b} \vspace{1cm}\textcolor{red}{c} \verb|\d| \foo", r"a1 c \d \foo b"),
        (
            "",
            r"\cite[p.~2]{b,z}\begin{thebibliography}{9}\bibitem{a}A\bibitem{b}B\end{thebibliography}",
            "[2, z, p. 2] References [1] A [2] B",
        ),
        (
            "",
            r"\ref{nowhere} \input{gone}",
            "nowhere Not read: gone.tex is missing, so it is not read: add it, or mend the name",
        ),
        (
            "",
            r"$\mathbb{R} \mathbf{x} \mathcal L \boldsymbol\alpha \sim \operatorname{tr} \not= \norm{x}$",
            "ℝ𝐱ℒ𝜶∼tr≠‖x‖",
        ),
    ],
)
def test_tex(preamble, body, expected):
    assert words_of(page_of(paper(body, preamble), "a.tex")) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See \\eqref{a}.\n\n$$x$$\n\n$$\\label{a} y$$", "See (1). x y (1)"),
        ("@eq-a and {eq}`eq-a`, not @sec-b\n\n$$y$$ {#eq-a}", "(1) and (1), not @sec-b y (1)"),
        ("::: {#thm-a}\n## Name\n\nText.\n:::\n\n@thm-a", "Theorem 1 (Name). Text. Theorem 1"),
        ("```{prf:lemma} Name\n:label: a\nText.\n```\n\n<center>b</center>", "Lemma 1 (Name). Text. b"),
    ],
)
def test_markdown(text, expected):
    assert words_of(page_of(text)) == expected


def test_what_tex_says_stays_text():
    attack = r"<script>alert(1)</script><!--reference 0-->"
    body = (
        rf"\maketitle \section{{{attack}}} \ref{{{attack}}} \cite{{{attack}}} \href{{javascript:x}}{{a}}"
        rf"\[ \text{{{attack}}} \operatorname*{{{attack}}} \tag{{{attack}}} \label{{t}} \]"
        rf" \eqref{{t}} \includegraphics{{<img>}}"
    )
    page = Elements(page_of(paper(body, rf"\title{{{attack}}}"), "a.tex"))
    assert not {name for name, _ in page.found} & {"script", "img"} and attack in page.text
    assert all(each["href"].startswith("#") for _, each in page.found if "href" in each)


@pytest.mark.parametrize(
    "body", ["{" * 3000 + "a", r"\bf\emph{" * 2000 + "a", "$" + r"\frac{" * 500 + "}{a}" * 500 + "$"]
)
def test_deep_nesting_is_still_shown(body):
    assert "a" in words_of(page_of(paper(body), "a.tex"))


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = shutil.copytree(PAPER, tmp_path_factory.mktemp("page") / "paper")
    assert run_verify("report", ".", "--jobs", 1, cwd=folder).returncode == 1
    return (folder / "report.html").read_text(encoding="utf-8")


def test_a_paper_in_several_files_is_one_text_in_printed_order(report):
    assert "<title>Squares and sums</title>" in report and "René Müller" in report and report.count("<article") == 1
    assert re.search(r"see \(4\) in Section 2.*1 Norms.*Lemma 1.1.*2 Chains.*Theorem 2.1.*References", words_of(report))
    found = Elements(report).found
    ids = [each["id"] for _, each in found if "id" in each]
    assert len(ids) == len(set(ids)) and {each["href"][1:] for _, each in found if "href" in each} <= set(ids)


def test_the_summary_counts_the_marks_of_the_margin(report):
    marks = re.findall(r'<button [^>]*aria-label="([a-z ]+)"', report)
    counted = re.findall(r'<tr><td>(\d+)</td><th scope="row">.*?</span> ([a-z ]+)</span>', report)
    assert {status: int(count) for count, status in counted} == {status: marks.count(status) for status in marks}
    assert set(marks) == {"proved", "refuted", "holds", "suspect", "not checked"}


def test_notes_without_comments_get_leads_and_nothing_that_looks_proved(tmp_path):
    (tmp_path / "main.tex").write_text(paper(r"\section{A}\begin{equation}1\end{equation}\input{b}\bibliography{x}"))
    (tmp_path / "main.bbl").write_text(r"\begin{thebibliography}{1}\bibitem[Ann(1999)]{k} A.\end{thebibliography}")
    (tmp_path / "b.tex").write_text(
        r"\begin{align} (a + b)^2 &= a^2 + 2ab + b^2 \\ (a - b)^2 &= a^2 + 2 % SECRET"
        "\nab + b^2 \\end{align} \\citep{k}"
    )
    assert run_verify("report", "b.tex", "--jobs", 1, cwd=tmp_path).returncode == 0
    html = (tmp_path / "report.html").read_text(encoding="utf-8").partition("<body")[2]
    assert re.findall(r'"number">(\(\d\))</span>.*?aria-label="([a-z ]+)"', html) == [
        ("(2)", "holds"),
        ("(3)", "suspect"),
    ]
    assert "✓" not in html and "good" not in html and "nothing here is proved" in html
    assert "a^2 - 2 ab + b^2" in html and "SECRET" not in html and "[Ann, 1999]" in html


SIGNS = r"""
{ } { } [ ] $ $ \[ \] & \\ ^ _ ' * x 1 = \begin{align} \end{align} \begin{split} \end{split} \begin{array}
\end{array} \begin{lemma} \end{lemma} \begin{proof} \end{proof} \begin{enumerate} \end{enumerate} \begin{tabular}
\end{tabular} \item \begin{algorithm} \For \begin{thebibliography} \bibitem \begin{subequations} \begin{restatable}
\multicolumn \caption \section \label \ref \cite \tag \footnote \title \maketitle \bf \emph \" \left \right \middle
\big \frac \sqrt \text \mathbf \not \over \operatorname \overset \intertext \substack \eqno \kern \limits
\setcounter \numberwithin \arabic \thesection \appendix
"""


def test_random_signs_give_a_page_whose_elements_are_all_closed(count=150):
    for seed in range(count):
        chance = random.Random(seed)
        body = " ".join(chance.choices(SIGNS.split(), k=chance.randint(1, 30)))
        text = paper(f"\\[ {body} \\]" if seed % 2 else body)
        module = Loader().load_text(text, "a.tex")
        html = fragment([module], Results((FileResult("a.tex", text),)), None)
        opened, closed = (Counter(re.findall(rf"<{slash}(\w+)", html)) for slash in ("", "/"))
        assert set(opened - closed) <= {"br", "wbr"} and not closed - opened and "<!--" not in html, text
