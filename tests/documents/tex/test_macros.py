"""A formula has the macros that TeX would give it, or is an error."""

import pytest

from tests.documents.papers import last_formula, paper
from verify.documents.model import Formula
from verify.documents.shelf import Shelf
from verify.documents.tex.formulas import ORDINARY
from verify.documents.tex.input import Input
from verify.language.terms.locate import resolve_use

pytestmark = pytest.mark.usefixtures("folder")
K = r"\newcommand{\K}{1}"
TWO, THREE = r"\renewcommand{\K}{2}", r"\renewcommand{\K}{3}"

FOLLOWED = [
    # scope
    (K + "{" + TWO + "}", r"\K", "1"),
    (K + r"\begingroup" + TWO + r"\endgroup", r"\K", "1"),
    (K + r"\begin{quote}" + TWO + r"\end{quote}", r"\K", "1"),
    (K + r"\begin{quote}\gdef\K{2}\end{quote}", r"\K", "2"),
    (K + r"{\def\K{3}{\global\def\K{2}}}", r"\K", "2"),
    (K + r"{\global\long\def\K{2}\def\K{3}}", r"\K", "2"),
    (K + r"\def\J{2}{\global\let\K\J}", r"\K", "2"),
    (K + r"$\def\K{2}$", r"\K", "1"),
    (K, r"{\def\K{2}\K}\K", "{2}1"),
    (K + r"\textbf{" + TWO + "}", r"\K", "1"),
    (K + r"\newcommand{\setup}{" + TWO + "}", r"\K", "1"),
    (K + r"\newcommand{\setup}{" + TWO + r"}\setup", r"\K", "2"),
    (K + r"\newenvironment{two}{" + TWO + r"}{}\begin{two}\end{two}", r"\K", "1"),
    (K + r"\newenvironment{two}{" + TWO + r"}{}\begin{two}", r"\K", "2"),
    (K + r"\AtBeginEnvironment{quote}{" + TWO + r"}\begin{quote}", r"\K", "2"),
    (K + r"\AtBeginDocument{" + TWO + "}" + THREE, r"\K", "2"),
    (K + r"\AddToHook{env/quote/begin}{" + TWO + r"}\begin{quote}", r"\K", "2"),
    (K + r"\begin{tabular}{cc}" + TWO + " a & ", r"\K", "1"),
    (K, r"\def\K{2}\K & \K", "2&1"),
    (K + r"\ifcsname no such 1\endcsname" + TWO + r"\fi", r"\K", "1"),
    (K + r"\makeatletter\ifx\my@guard\undefined\def\my@guard{}" + TWO + r"\fi", r"\K", "2"),
    (K + "%" + TWO, r"\K", "1"),
    # kinds of definition
    (K + r"\newcommand{\K}{2}", r"\K", "1"),
    (K + r"\providecommand{\K}{2}", r"\K", "1"),
    (r"\providecommand{\K}{2}", r"\K", "2"),
    (r"\providecommand{\exp}{2}", r"\exp", r"\exp"),
    (r"\newcommand{\log}{2}", r"\log", "2"),
    (K + r"\let\K\relax\newcommand{\K}{2}", r"\K", "2"),
    (K + r"\DeclareRobustCommand{\K}{2}", r"\K", "2"),
    (K + r"\let\J=\K" + TWO, r"\J\K", "12"),
    (K + r"\def\J{\K}" + TWO, r"\J\K", "22"),
    (K + r"\edef\J{\K\noexpand\K}" + TWO, r"\J", "12"),
    (K + r"\edef\K{\K+\K}", r"\K", "1+1"),
    (r"\let\t\le\let\le\ge\let\ge\t", r"\le\ge", r"\ge\le"),
    (r"\def\p(#1,#2){#2-#1}", r"\p({a,b},c)", "c-a,b"),
    (r"\def\p#1\stop{[#1]}", r"\p a+b\stop", "[a+b]"),
    (r"\def\a#1{\def\b##1{#1##1}}\a x", r"\b y", "xy"),
    (r"\expandafter\def\csname my K\endcsname{2}", r"\csname my K\endcsname", "2"),
    (r"\makeatletter\def\a@b{2}\def\K{\a@b}\makeatother", r"\K", "2"),
    (r"\makeatletter\def\K{\@ifstar{1}{2}}\def\J{\@ifnextchar[{3}{4}}\makeatother", r"\K*\K\J[\J", "123[4"),
    (r"\def\l#1{\ifx\l#1\else\expandafter\def\csname v#1\endcsname{\bm #1}\expandafter\l\fi}\l ab\l", r"\vb", r"\bmb"),
    (r"\makeatletter\@for\x:=a,b\do{\expandafter\edef\csname v\x\endcsname{\x\x}}\makeatother", r"\va\vb", "aabb"),
    (r"\makeatletter\@tfor\x:=ab\do{\expandafter\edef\csname v\x\endcsname{\x\x}}\makeatother", r"\va\vb", "aabb"),
    (r"\foreach \x in {A,...,C}{\expandafter\xdef\csname c\x\endcsname{\noexpand\bar\x}}", r"\cB", r"\barB"),
    (r"\def\one#1{\csdef{v#1}{#1#1}}\forcsvlist\one{a, b}", r"\vb", "bb"),
    (r"\newcommand{\R}{\ensuremath{\mathbb R}\xspace}", r"\R^n", r"\mathbbR^n"),
    (r"\NewDocumentCommand{\n}{s O{2} m}{\IfBooleanTF{#1}{#3}{#3_#2}}", r"\n{x}\n*{y}\n[1]z", "x_2yz_1"),
    (r"\NewDocumentCommand\n{o m}{#2\IfValueT{#1}{^#1}}", r"\n x\n[3]y", "xy^3"),
    (r"\NewDocumentCommand\n{r() d<> t+}{#1\IfNoValueF{#2}{#2}\IfBooleanT#3!}", r"\n((a))<b>+\n(c)", "(a)b!c"),
    (r"\NewDocumentCommand\n{e{_^}}{\IfValueT{#1}{#1}\IfValueT{#2}{#2}}", r"\n^a_b", "ba"),
    (r"\DeclareDocumentCommand\n{m g}{#1\IfNoValueTF{#2}{#1}{#2}}", r"\n{a}+\n{a}{b}", "aa+ab"),
    (r"\DeclarePairedDelimiterX{\ip}[2]{\langle}{\rangle}{#1,#2}", r"\ip*{a}{b}", r"\left\langlea,b\right\rangle"),
    (r"\DeclarePairedDelimiterXPP\n[1]{}\|\|{_1}{#1}", r"\n[\big]{a}", r"\left\|a\right\|_1"),
    (r"\newenvironment{m}[1]{#1(}{)}", r"\begin{m}{f}x\end{m}", "f(x)"),
    (r"\NewDocumentEnvironment{m}{m b}{#2}{#1}", r"\begin{m}{f}x\end{m}", "xf"),
    (r"\NewEnviron{m}{\BODY\BODY}", r"\begin{m}x\end{m}", "xx"),
    (r"\newunicodechar{≤}{\ge}", "≤", r"\ge"),
    (r"\let\ol\left\renewcommand{\left}{\mathopen{}\mathclose\bgroup\ol}", r"\left(", r"\left("),
    (r"{\catcode`\|=13 \gdef|{1}}", "|", "|"),
    # conditionals
    (K + r"\iffalse" + TWO + r"\iftrue\else\fi\else" + THREE + r"\fi", r"\K", "3"),
    (K + r"\iffalse $a \iff b$ \ifthenelse{a}{b}{c} \fi" + TWO, r"\K", "2"),
    (K + r"\newif\ifx@\newif\iflong\iflong" + TWO + r"\fi", r"\K", "1"),
    (K + r"\newif\iflong{\longtrue}\iflong" + TWO + r"\fi", r"\K", "1"),
    (K + r"\newif\iflong{\global\longtrue}\unless\iflong\else" + TWO + r"\fi", r"\K", "2"),
    (K + r"\ifdefined\K" + TWO + r"\fi\ifdefined\nothing" + THREE + r"\fi", r"\K", "2"),
    (K + r"\ifx\nothing\undefined" + TWO + r"\fi", r"\K", "2"),
    (K + r"\expandafter\ifx\csname nothing\endcsname\relax" + TWO + r"\fi", r"\K", "2"),
    (K + r"\def\a{x}\def\b{x}\ifx\a\b" + TWO + r"\fi", r"\K", "2"),
    (K + r"\def\v{1}\ifnum\v=1" + TWO + r"\else" + THREE + r"\fi", r"\K", "2"),
    (K + r"\def\v{0}\if1\v" + TWO + r"\else" + THREE + r"\fi", r"\K", "3"),
    (K + r"\if0 " + TWO + r"\fi", r"\K", "1"),
    (K + r"\ifcase 2 \or" + TWO + r"\or" + THREE + r"\fi", r"\K", "3"),
    (r"\def\K{\ifmmode 1\else 2\fi}", r"\K\text{\K$\K$}", r"1\text{2$1$}"),
    (K + r"\newtoggle{a}\toggletrue{a}\iftoggle{a}{" + TWO + "}{" + THREE + "}", r"\K", "2"),
    (K + r"\newbool{a}\ifbool{a}{" + TWO + "}{" + THREE + "}", r"\K", "3"),
    (K + r"\newboolean{a}\setboolean{a}{True}\ifthenelse{\boolean{a} \and \not 1>2}{" + TWO + "}{}", r"\K", "2"),
    (r"\newcommand{\n}[1][]{\ifthenelse{\equal{#1}{}}{2}{#1}}", r"\n\n[\infty]", r"2\infty"),
    (r"\newcommand{\n}[1][]{\ifx\\#1\\2\else#1\fi}", r"\n\n[1]", "21"),
    (r"\newcommand{\n}[1][]{\if\relax\detokenize{#1}\relax 2\else#1\fi}", r"\n\n[\infty]", r"2\infty"),
    (r"\newcommand{\n}[1][]{\ifstrempty{#1}{2}{#1}}", r"\n\n[1]", "21"),
    (K + r"\IfFileExists{none.tex}{" + TWO + "}{" + THREE + "}", r"\K", "3"),
    (K + r"\ifpdf\def\J{1}\else\def\J{2}\fi", r"\K", "1"),
    (K + r"\ifpdf" + TWO + r"\else" + TWO + r"\fi", r"\K", "2"),
    (K + r"\ifpdf" + TWO + r"\fi" + THREE, r"\K", "3"),
    (K + r"\begin{comment}" + TWO + "\n" + r"\end{comment}", r"\K", "1"),
    (K + r"\excludecomment{old}\begin{old}\gdef\K{2}" + "\n" + r"\end{old}", r"\K", "1"),
    (K + r"\newenvironment{old}{\comment}{\endcomment}\begin{old}\gdef\K{2}\end{old}", r"\K", "1"),
    (K + r"\begin{verbatim}\gdef\K{2}\end{verbatim}\verb+\def\K{2}+\url{a%b}" + THREE, r"\K", "3"),
]

NOT_FOLLOWED = [
    (K + r"\ifpdf" + TWO + r"\fi", "cannot be decided"),
    (K + r"\ifnum\value{page}>1 \else" + TWO + r"\fi", "cannot be decided"),
    (K + r"\newif\ifa\ifdim\hsize>1pt \atrue\fi\ifa" + TWO + r"\fi", "cannot be decided"),
    (K + r"\ifpdf\def\s{" + TWO + r"}\else\def\s{}\fi\s", "cannot be decided"),
    (K + r"\ifpdf{\gdef\K{2}}\fi", "cannot be decided"),
    (K + r"{\ifpdf\gdef\K{2}\fi}", "cannot be decided"),
    (K + r"\IfStrEq{a}{b}{" + TWO + "}{}", "cannot be decided"),
    (K + r"\ifthenelse{\lengthtest{1pt>2pt}}{" + TWO + "}{}", "cannot be decided"),
    (K + r"\makeatletter\@ifpackageloaded{bm}{" + TWO + "}{}", "cannot be decided"),
    (K + r"\makeatletter\ifpdf\expandafter\@firstoftwo\else\expandafter\@secondoftwo\fi{" + TWO + "}{}", "decided"),
    (K + r"\ifpdf\AtBeginDocument{" + TWO + r"}\fi", "cannot be decided"),
    (r"\def\K{\ifpdf 1\else 2\fi}", "cannot be decided"),
    (K + r"\ifpdf" + TWO + r"\fi\appto\K{0}", "cannot be decided"),
    (K + r"\ifpdf\def\m{a}\else\def\m{b}\fi\ifdefstring\m{a}{" + TWO + "}{}", "cannot be decided"),
    (K + r"\only<2>{" + TWO + "}", r"`\only`"),
    (K + r"\newif\ifa\ifpdf\def\m{a}\else\def\m{b}\fi\if a\m\ifa\fi" + TWO + r"\fi", "cannot be decided"),
    (K + r"\ifpdf\def\m{1}\else\def\m{}\fi\ifcase\m0 \else" + TWO + r"\fi", "cannot be decided"),
    (K + r"\ifpdf\def\m{1}\else\def\m{}\fi\ifthenelse{\m0>5}{" + TWO + "}{}", "cannot be decided"),
    (K + r"\csappto{K}{0}", "may define it"),
    (K + r"\StrLeft{23}{1}[\K]", "may define it"),
    (K + r"\def\s{" + TWO + r"}{\aftergroup\s}", "not followed"),
    (K + r"{\globaldefs=1 " + TWO + "}", "how long definitions last"),
    (K + r"\mystery{a}[b]{" + TWO + "}", r"`\mystery`"),
    (K + r"\patchcmd{\K}{1}{2}{}{}", "not followed"),
    (K + r"\pgfmathsetmacro{\K}{2}", "not followed"),
    (K + r"\ExplSyntaxOn\cs_set:Npn \K {2}\ExplSyntaxOff", "not followed"),
    (K + r"\expandafter\def\csname\Alph{page}\endcsname{2}", r"\csname"),
    (r"\NewDocumentCommand\K{>{\SplitList{,}}m}{#1}", "not understood"),
    (K + r"\catcode`\1=13 ", "changes how TeX reads"),
    (K + r"\catcode`\!=0 ", "changes how TeX reads"),
    (K + r"\input{gone}", "`gone.tex` is missing"),
    (K + r"\usepackage{gone}", "`gone.sty`"),
    (r"\input{gone}\providecommand{\K}{1}", "`gone.tex` is missing"),
    (r"\input{gone}" + K + r"\ifdefined\other" + TWO + r"\fi", "cannot be decided"),
    (r"\def\K{\K}", "limit"),
    (r"\def\K{\J\J}\def\J{\K\K}", "limit"),
    (r"\def\a#1{\a{#1#1}}\def\K{\a x}", "limit"),
    (r"\def\K{\csname\K\endcsname}", "limit"),
    (r"\def\K#1.{#1}", "lacks an argument"),
]


@pytest.mark.parametrize(("before", "formula", "tokens"), FOLLOWED)
def test_what_is_followed(before, formula, tokens):
    assert last_formula({"a.tex": paper(rf"\[ {formula} \]", before)}, "a.tex") == tokens


@pytest.mark.parametrize(("before", "words"), NOT_FOLLOWED)
def test_what_is_not_followed_is_an_error_that_names_the_cause(before, words):
    found = last_formula({"a.tex": paper(r"\[ \K \]", before)}, "a.tex")
    assert found.startswith("error: ") and words in found


@pytest.mark.parametrize(
    "prose",
    [
        r"\def\a{\a}\a",
        r"\def\a#1{\a{#1#1}}\a x",
        r"\def\a{\ifpdf\a\else\a\fi}\a",
        r"\loop\ifnum\x<3 \repeat",
        r"\def\a#1\never{}\a",
        "} $ stray\n\n",
        r"\fi\else\iffoo",
        r"\begin{verbatim} \begin{",
    ],
)
def test_what_goes_wrong_in_running_text_costs_no_later_formula(prose):
    assert last_formula({"a.tex": paper(prose + "\n\n" + r"\[ \K \]", K)}, "a.tex") == "1"


@pytest.mark.parametrize(
    ("files", "tokens"),
    [
        ({"a.md": r"$\newcommand{\K}{1}$ ${\newcommand{\K}{2}}$"}, "2"),
        ({"a.md": "::: {.hidden}\n$$\n\\def\\K{2}\n$$\n:::"}, "2"),
        ({"a.md": "$\\def\\K{1}$\n\n```latex\n\\def\\K{2}\n```\n`\\def\\K{3}` <!-- $\\def\\K{4}$ -->"}, "1"),
        ({"a.md": "---\nheader-includes:\n  - \\newcommand{\\K}{2}\n---"}, "2"),
        ({"a.md": '---\nheader-includes:\n  - "\\\\newcommand{\\\\K}{\\\\pi}"\n---'}, r"\pi"),
        ({"a.md": "---\nmath:\n  '\\J': '\\bar{#1}'\n  '\\K': '\\J x'\ntitle: x\n---"}, r"\bar{x}"),
        ({"a.md": "---\nkatex:\n  macros:\n    \\K: \\pi\n---"}, r"\pi"),
        ({"a.md": '<script>MathJax = {tex: {macros: {J: ["\\\\bar{#1}", 1], K: "\\\\J x"}}}</script>'}, r"\bar{x}"),
        ({"a.md": "---\ninclude-in-header: m.tex\n---", "m.tex": "\\def\\K{2} % \\def\\K{3}"}, "2"),
        ({"a.md": "---\nheader-includes: \\usepackage{m}\n---", "m.sty": "\\def\\K{2}"}, "2"),
        ({"a.md": "", "myst.yml": "project:\n  math:\n    '\\K': '2'\n"}, "2"),
        ({"a.md": "", "conf.py": 'mathjax3_config = {"tex": {"macros": {"K": r"\\pi"}}}'}, r"\pi"),
        ({"a.md": "", "_includes/head.html": "<div hidden>$$\\newcommand{\\K}{2}$$</div>"}, "2"),
        ({"a.md": "{{< include _m.qmd >}}", "_m.qmd": "$$\\def\\K{2}$$"}, "2"),
        ({"a.md": "<!-- verify: use m -->", "m.tex": "\\input{n}", "n.tex": "\\def\\K{2}"}, "2"),
        ({"a.md": "```proof\nuse p\n```", "p.proof": "use m", "m.md": "$\\def\\K{2}$"}, "2"),
    ],
)
def test_the_macros_of_markdown(files, tokens):
    assert last_formula({**files, "a.md": files["a.md"] + "\n\n$$\\K$$\n\n\\def\\K{later}"}, "a.md") == tokens


def test_nothing_stands_in_for_a_macro_that_the_page_defines_out_of_reach():
    assert "further down" in last_formula({"a.md": "$$\\norm{x}$$\n\n\\newcommand{\\norm}[1]{#1}"}, "a.md")


@pytest.mark.parametrize("before", ["", r"\def\eta{X}", r"\makeatletter", r"\newunicodechar{α}{b}", r"\let\top\relax"])
def test_the_quick_way_through_ordinary_signs_gives_the_tokens_of_the_slow_one(monkeypatch, before):
    def tokens():
        body = "".join(f"{each} a{each}@α{each}  \n {{b}}\t~ %c\n" for each in sorted(ORDINARY))
        document = Shelf(resolve_use).of_text(f"{before}\\[ \\global 1 \\def\\mu{{Y}} {body} \\] $\\mu$", "a.tex")
        formulas = (each for each in document.pieces if isinstance(each, Formula))
        return [(token.text, token.start, token.end) for each in formulas for token in each.macros.known[2].tokens]

    quick = tokens()
    monkeypatch.setattr(Input, "ordinary", lambda *_: None)
    assert tokens() == quick and len(quick) > 500
