"""A formula that is recalled has the tokens that reading it would give, and leaves the rest of the file the same."""

import pytest

from verify.documents.disk import Disk
from verify.documents.model import Formula
from verify.documents.shelf import Shelf
from verify.documents.tex.reading import recall
from verify.language.terms.locate import resolve_use

BODY = r"""$\a x$ \[ \b{y} + \a \] \begin{align} \a &= \begin{aligned} 1 \end{aligned} \end{align} $$\c$$ \(\b z\)
$\gdef\c{new} \c$ $\c$ \begin{quote}\def\a{inner} $\endgroup\endgroup$ $\a x$ \end{quote} $\peek$%s $\ifon 1\else 2\fi$
$x %% verify: check
$ $\text{$\a$} \b$ y$ $\a x$ $\b{w}$ \ifpdf a\fi"""
PREAMBLE = r"\def\a{%s}\def\b#1{(#1)}\def\c{old}\newif\ifon%s\NewDocumentCommand\peek{ms}{#2#1}"
TEXTS = [
    PREAMBLE % (meaning, switch) + BODY % star
    for meaning, switch, star in [("A", "", ""), ("A", "", "*"), ("B", "", ""), ("A", r"\ontrue", ""), ("A", "", "")]
]


def pieces(text, remembered=None):
    disk = Disk()
    disk.recall = remembered
    return [
        (type(each), each.start, each.end, _tokens(each) if isinstance(each, Formula) else getattr(each, "text", ""))
        for each in Shelf(resolve_use, disk).of_text(text, "a.tex").pieces
    ]


def _tokens(formula):
    expansion = formula.macros.known[2]
    return [(each.text, each.span) for each in expansion.tokens], str(expansion.trouble), str(expansion.doubt)


@pytest.mark.parametrize("before", ["", "Moved.\n", r"\makeatletter\input{missing}"])
def test_each_version_of_a_text_reads_as_it_would_alone(before):
    remembered = recall.Recall()
    for text in (*TEXTS, *(before + each for each in TEXTS)):
        assert pieces(text, remembered) == pieces(text)


def test_plain_formulas_are_not_written_out_again(monkeypatch):
    text, remembered = r"\def\a{A} $\a$ \begin{align} \a \end{align}", recall.Recall()
    first = pieces(text, remembered)
    monkeypatch.setattr(recall, "collect", None)
    assert pieces(text, remembered) == first
