"""An edit is no evidence where the link's own sentence says that such a change makes no difference."""

from __future__ import annotations

import re

from verify.language.latex.parsing.names import lettered
from verify.scan.links import Link
from verify.scan.reading.means import means_in
from verify.scan.reservations.mentions import own_sentence
from verify.scan.slips import Edit

_WORDS = {
    "sign": r"symmetr|\b(?:is|are|an) (?:even|odd)\b|period|stationary|invariant|"
    r"(?:flip|revers|negat)\w* .*\bsigns?\b|mirror|对称|偶函数",
    "index": r"stationary (?:proc|seq|series|chain)|(?:process|sequence|series|chain) is \w* ?stationary|exchangeable|"
    r"as likely|equally likely|undirected|\btied\b|homoscedastic|time.(?:homogeneous|invariant)|martingale|wrap|cyclic|"
    r"\b(?:same|equal|common|shared) (?:size|spread|(?:co)?variance|mean|weight|length|distribution)|平稳",
    "power": r"project\w+ twice|idempoten|(?:zero or one|0 or 1)\b",
}


def may_be_stated(link: Link, edit: Edit) -> bool:
    if edit.kind not in _WORDS or (edit.kind == "sign" and not _is_in_an_argument(link, edit)):
        return False
    return bool(re.search(_WORDS[edit.kind], own_sentence(link.formula), re.I))


def _is_in_an_argument(link: Link, edit: Edit) -> bool:
    """Of a function, a probability or an expectation."""
    runs = (node.children for node in link.tex.walk() if node.kind == "run")
    pairs = (pair for run in runs for pair in zip(run, run[1:], strict=False))
    arguments = [
        after for head, after in pairs if lettered(head) and not head.sup and after.is_("brackets", "()", "[]")
    ]
    return any(edit.old in each.walk() for each in (*arguments, *(mean.body for mean in means_in(link.tex))))
