"""Sections, theorems, proofs, labels and references."""

import pytest

from verify.documents.model import Formula
from verify.documents.outline import Outline
from verify.documents.shelf import Shelf

PAPER = r"""
\newtheorem{hyp}{Assumption}\newtheorem{satz}{Satz}
\section{One}\label{sec:one}
\begin{hyp}\label{a}$a$\end{hyp}
\begin{satz}[Name]\label{t}Under \cref{a,sec:one}, \begin{equation}\label{e}b\end{equation}\end{satz}
\begin{proof}\[c \overset{\eqref{e}}{=} c\]\end{proof}
\subsection{Within}
\begin{lemma}\label{late}$d$\end{lemma}
\section{Two}
$e$
\begin{proof}[Proof of \cref{late}]$f$\end{proof}
"""
MYST = "# One\n\n````{prf:lemma} Name\n:label: t\n\n$$b$$ (e)\n````\n\n:::{prf:proof}\nBy {eq}`e`, $c$\n:::\n"
QUARTO = "# One\n\n::: {#lem-t}\n## Name\n\n$$b$$ {#eq-e}\n:::\n\n::: {.proof}\nBy @eq-e, $c$\n:::\n"


def outline_of(text, name="a.tex"):
    return Outline(Shelf(lambda *_: None).of_text(text, name))


def places(outline):
    formulas = [piece for piece in outline.pieces if isinstance(piece, Formula)]
    return [" ".join(block.kind for block in outline.block_of(each).outwards())[:-9] for each in formulas]


def test_each_piece_stands_in_its_blocks():
    assert places(outline_of(PAPER)) == [
        "assumption section",
        "theorem section",
        "proof section",
        "theorem section section",
        "section",
        "proof section",
    ]


def test_labels_references_and_proofs():
    outline = outline_of(PAPER)
    named = {name: (target.block.kind, bool(target.formula)) for name, (target,) in outline.targets.items()}
    assert named == {
        "sec:one": ("section", False),
        "a": ("assumption", False),
        "t": ("theorem", False),
        "e": ("theorem", True),
        "late": ("theorem", False),
    }
    assert [each.name for each in outline.references] == ["a", "sec:one", "e", "late"]
    assert [block.proves.labels for block in outline.blocks if block.kind == "proof"] == [["t"], ["late"]]


@pytest.mark.parametrize(("text", "labels"), [(MYST, ["t", "e"]), (QUARTO, ["lem-t", "eq-e"])])
def test_blocks_of_markdown(text, labels):
    outline = outline_of(text, "a.md")
    (theorem,) = (block for block in outline.blocks if block.kind == "theorem")
    assert list(outline.targets) == labels and [each.name for each in outline.references] == labels[1:]
    assert theorem.proof and outline.around(outline.targets[labels[1]][0].formula, "theorem") is theorem


def test_a_proof_after_another_formula_proves_nothing_and_an_open_block_says_so():
    outline = outline_of(r"\begin{lemma}$a$\end{lemma} \[b\] \begin{proof}$c$")
    assert [(block.proof, block.is_closed) for block in outline.blocks[1:]] == [(None, True), (None, False)]
