"""What ordinary packages and dialects do to marks and macros is followed, or is an error."""

import pytest

from tests.documents.papers import check, notebook, outcome, paper

pytestmark = pytest.mark.usefixtures("folder")
K, CHECK = r"\def\K{3}", "\n% verify: check\n"
IS_THREE = CHECK + r"\[\K = 3\]"
GOOD = "\n\n<!-- verify: check -->\n$$5 = 5$$\n"
WRITES = "\\begin{filecontents*}%s\n\\def\\K{3}\n\\end{filecontents*}\n"


@pytest.mark.parametrize(
    ("preamble", "body"),
    [
        (r"\AtBeginEnvironment{equation}{\small}", CHECK + r"\begin{equation}1 + 1 = 2\end{equation}"),
        (
            K + r"\AtBeginEnvironment{align}{\def\K{2}}",
            CHECK + r"\begin{align}\K &= 2 \\ &= \K\end{align}" + IS_THREE,
        ),
        (r"\newenvironment{eq}{\equation\aligned}{\endaligned\endequation}", CHECK + r"\begin{eq}1 &= 1\end{eq}"),
        ("", CHECK + r"\only<2->{\[1 + 1 = 2\]} \[1 = 3\]"),
        ("", CHECK + r"\begin{empheq}[box=\fbox]{align}1 + 1 &= 2\end{empheq}"),
        (r"\newcommandx{\K}[3][1=5, 3={2}]{#1 - #2 + #3}", CHECK + r"\[\K{4} = \K[1]{1}[3]\]"),
        (K, CHECK + r"\[\left(\def\K{2}\K\right)\K = 6\]"),
        (K + r"\MakeShortVerb{\|}", r"|a| and |\def\K{2}|" + IS_THREE),
        (WRITES % "{d.sty}" + r"\usepackage{d}", IS_THREE),
        (WRITES % "[overwrite]{terms.tex}" + r"\input{terms}", IS_THREE),
        (K, r"\num{\K} \unknown{the $\K$} \nameref{terms} \lstinputlisting{marked.tex}" + IS_THREE),
        (K, r"\unknown{marked}\input{marked}"),
        ("", r"\input{\jobname-more}"),
    ],
)
def test_followed(preamble, body):
    true = CHECK + r"\[1 = 1\]"
    files = {"a.tex": paper(body, preamble), "terms.tex": r"\def\K{2}", "marked.tex": true, "a-more.tex": true}
    assert check(files, "a.tex").ok and "proved" in outcome({}, "a.tex")


@pytest.mark.parametrize(
    ("preamble", "body", "cause"),
    [
        (K + r"\pgfkeys{/k/.store in=\K, /k=2}", IS_THREE, r"\pgfkeys"),
        (K + r"\measure{a}{\K}", IS_THREE, r"\measure"),
        (r"\newtcolorbox{b}{before upper={\def\K{2}}}" + K, IS_THREE, "at any time"),
        (K, r"\begin{tcolorbox}[before upper={\def\K{2}}]" + IS_THREE + r"\end{tcolorbox}", "tcolorbox"),
        (r"\AddToHook{package/bm/after}{\def\K{2}}" + K, IS_THREE, "at any time"),
        (K + r"\loadglsentries{terms}", IS_THREE, "may read `terms.tex`"),
        ("", r"\ExecuteMetaData[marked.tex]{a}", "the marks of `marked.tex`"),
        (r"\def\file{marked.md}", r"\markdownInput{\file}", "the marks of `marked.md`"),
        ("", CHECK + r"\begin{empheq}[left={2 +}]{align}1 &= 1\end{empheq}", "empheq"),
        (K, "% check: verify\n\\[1 = 2\\]" + IS_THREE, "swapped"),
    ],
)
def test_refused(preamble, body, cause):
    files = {"a.tex": paper(body, preamble), "terms.tex": r"\def\K{2}", "marked.tex": IS_THREE, "marked.md": GOOD}
    assert cause in check(files, "a.tex").errors[0].message


def test_a_part_that_is_a_document_ends_itself_alone():
    files = {"a.tex": paper(r"\input{b}" + CHECK + r"\[1 = 2\]"), "b.tex": r"\begin{document}Hi\end{document}"}
    assert outcome(files, "a.tex") == "refuted"


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("```{code-cell} ipython3\n:tags: [a]\n%%verify\ntheorem bad show 1 = 2\n```", "refuted proved"),
        ("```{code-cell}\n---\ntags: [a]\n---\n%%verify\ntheorem bad show 1 = 2\n```", "refuted proved"),
        ("```{python}\n#| echo: false\n%%verify\ntheorem bad show 1 = 2\n```", "refuted proved"),
        ("```{python}\n%%time\n%%verify\ntheorem bad show 1 = 2\n```", "proved error"),
        ("```{python}\n# verify: check\n```", "proved error"),
        ("So ``one'' <!-- verify: check --> $1 = 2$ and ``two''.", "refuted proved"),
        ("{::comment}verify: check{:/comment}\n$$1 = 2$$", "refuted proved"),
        ("{>> verify: check <<}\n$$1 = 2$$", "proved error"),
        ("[verify]: # (check)\n\n$$1 = 2$$", "proved error"),
        ("To verify: let $x = 1$. (a) Verify: let $y = 2$. See [verify](a.md).", "proved"),
    ],
)
def test_marks_of_other_dialects(text, wanted):
    assert outcome({"a.md": text + GOOD}) == wanted


def test_a_mark_in_a_code_cell():
    assert (
        outcome({"a.ipynb": notebook(("code", "# verify: check\nMath('1 = 2')"), ("markdown", GOOD))}) == "proved error"
    )
