"""Words that only lead from one formula to the next. Any other word may qualify what was said."""

from __future__ import annotations

import re

_SMALL = """
    a an the this that these those it its they their them we our us you one two three both each every all any some such
    is are be been being has have had do does can may will shall must let s get gets got see seen say says said know
    known and or then so thus hence therefore since because if as also of to in on by for with from into at out up where
    which what how here there above below next first second last finally moreover further furthermore similarly likewise
    clearly simply just exactly always easy easily well like same other need want now
    e g i d eq ll way
"""
_STEMS = """
    suppos assum consider defin denot call writ rewrit note notic recall observ show prov proof comput calculat
    obtain follow give yield impl hold use using appl take taking expand simplif substitut plug combin put pull factor
    multipl square sum product add term side equat formula express identit equal inequal bound result fact lemma
    theorem corollar proposition example exercise solution claim propert rule law linear bilinear expect mean varia
    covari moment deviat standard random vector matri scalar real number integer constant value function distribut
    densit probabilit normal gaussian independen uncorrelat identical mutual finite zero unit positiv arbitrar
    coefficient parameter dimension length size step rate learning discount horizon data point sample observation
    graph model joint factori decompos
    degree freedom tower total cross vanish cancel generat begin end align label ref eqref item text find deriv
"""
_PLAIN = re.compile(rf"(?:{'|'.join(_SMALL.split())})|(?:{'|'.join(_STEMS.split())})(?!i[sz])\w*", re.I)
_NO_WORDS = re.compile(
    r"\$\$.*?\$\$|\$[^$]*\$|\\\[.*?\\\]|\\\(.*?\\\)|\\begin\{(equ|ali|gat).*?\\end\{\1|\\\w+(?:\{[^{}]*\})?", re.S
)


def unusual_word(text: str) -> str | None:
    """The first, among those in Latin letters."""
    words = re.findall(r"[A-Za-z]+", _NO_WORDS.sub(" ", text))
    return next((each for each in words if not _PLAIN.fullmatch(each)), None)
