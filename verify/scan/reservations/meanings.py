"""A reading gives `E`, `p` and `A^{-1}` their usual meanings, and one letter one meaning. The text may give others."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from verify.language.latex.parsing.names import lettered, spelling
from verify.scan.findings import Finder
from verify.scan.links import Link
from verify.scan.reading.densities import densities_in
from verify.scan.reading.enumerating import summed_in
from verify.scan.reading.means import means_in
from verify.scan.reading.uses import MOMENTS
from verify.scan.reservations import mentions
from verify.scan.reservations.mentions import Mention
from verify.scan.trials import Trial

# What a density may be called. The second line has words for any term.
_A_DENSITY = re.compile(
    r"probab|densit|distribut|\bp[dm]f|mass|prior|posterior|likelihood|evidence|marginal|joint|conditional|\blaw|"
    r"polic|model|proposal|target|transition|kernel|dynamics|measure|mixture|gaussian|normal|chance|coder|predict|"
    r"approximat|variational|famil|softmax|\bform|rule|term|factor|quantity|expression|notation|numerator|denominator|"
    r"integra|function\s*$|case|same|value|definition|fact",
    re.I,
)
_NO_DENSITY = re.compile(
    r"cumulative|\bcdf|(?<!probability )distribution function|surviv|exceed|\btail|at (?:least|most)|interven|"
    r"un-?normali|improper|polynomial|generating|(?:its|their) own sigmoid|\bscore\b(?! function)|\blog-?prob",
    re.I,
)
_A_MOMENT = re.compile(
    r"(?:(?:the|an?|its|usual|conditional|total|mathematical|population|true|joint|marginal|inner|outer|first|second|"
    r"same|prior|posterior|co-?)\s*)*(?:expect|mean|average|variance|moment|operator|notation|symbol|term|quantity)",
    re.I,
)
_OF_TWO_MODELS = (
    ("teacher", "student"),
    ("encoder|recognition|inference network", "decoder|generative network"),
    ("train(?:ing)? (?:time|set|data|input|dist)|source", "test|deploy|target"),
    ("behaviou?r|logging|proposal|online", "target"),
    (r"\btrue\b|\breal\b|\bdata\b(?= d)", r"\bfitted|\blearn(?:ed|t)|estimated|\bfake|generator|simulat"),
    (r"\bold\b", r"\bnew\b"),
    ("forward", "reverse|backward"),
    (r"\b(?:first|one) (?:model|network|classifier)", r"\b(?:second|other) (?:model|network|classifier)"),
)
_OF_ITS_OWN = re.compile(
    r"\b(?:another|separate(?:ly)?|a different|(?:its|their) own|"
    r"an? (?:\w+ )?(?:approximation|estimate))\b(?! of [^$@])",
    re.I,
)
_TWO_MEANINGS = re.compile(
    r"both (?:written|denoted|called)|same (?:letter|symbol)|line to line|each occurrence|"
    r"on the left\b[^.]*\b(?:over|under|uses?|with respect)\b[^.]*\bon the right",
    re.I,
)
_A_PART = re.compile(
    r"\b(?:rang|run|sum|summ|integrat)(?:e|es|s|ed|ing)? (?:only |just )?over (?!all|every|both|\$)"
    r"(?:[^.,]*\b(?:only|non-?\w+|most|except|other|observed|top)\b)|\b(?:only|just) over\b|\b(?:exclud|omitt?)ing\b",
    re.I,
)
_SINGULAR = re.compile(
    r"(?<!non)(?<!non-)(?<!not )singular(?![ -]v)|rank.deficient|low.rank|pseudo.?inverse|generali[sz]ed inverse|"
    r"(?:not|non)[ -]?invertible|under.?determined|over.?parametri|collinear|not (?:have |of )?full.(?:\w+ )?rank|"
    r"more (?:features|parameters|columns|unknowns|predictors) than|fewer (?:samples|rows|observations|equations)",
    re.I,
)


def doubts(link: Link, true: Trial, finder: Finder) -> Iterator[str]:
    near, words = mentions.lately(link.formula, finder.conventions), mentions.passage(link.formula)
    if found := _TWO_MEANINGS.search(words):
        yield f'it is true if each symbol has one meaning, and the text says "{found[0][:40]}"'
    if any(means_in(link.tex)):
        signs = {node.text for node in link.tex.walk() if node.text in ("E", "E_bb", *MOMENTS)}
        for sign in sorted(signs):
            if (said := _last_described(sign, near)) and not _is_a_moment(said):
                yield f'it is true if {sign} has its usual meaning, and the text calls it "{said.role}"'
    if any(densities_in(true.setting.parts[0])) and true.needs_densities:
        yield from _of_densities(link, true, near, finder)
    if true.setting.has_a_circle and _has_a_pi_of_its_own(link, near):
        yield "it is true if pi is 3.14…, and the text has a variable of that name"


def of_an_inverse(link: Link, guessed: frozenset[str]) -> str | None:
    has_one = any(node.sup and spelling(node.sup) == "minus_1" for node in link.tex.walk())
    is_guessed = any("invertible(" in each or "!= 0" in each for each in guessed)
    found = _SINGULAR.search(mentions.passage(link.formula)) if has_one and is_guessed else None
    return found and f'it is true if its inverses exist, and the text says "{found[0]}"'


def _last_described(head: str, near: Sequence[Mention]) -> Mention | None:
    return next((each for each in reversed(near) if each.symbol.head == head and each.role), None)


def _is_a_moment(said: Mention) -> bool:
    """`E[L]` may be called the risk. The sign alone, or a plain `E[f]`, must be called what it usually is."""
    is_a_value = said.symbol.stem != "E" and said.tex.kind == "run"
    return is_a_value or bool(_A_MOMENT.match(said.role) or re.search(r"expect", said.role) and said.tex.kind == "run")


def _of_densities(link: Link, true: Trial, near: Sequence[Mention], finder: Finder) -> Iterator[str]:
    found = list(densities_in(true.setting.parts[0]))
    own = mentions.beside(link.formula, finder.conventions)
    for head in sorted({symbol.head for each in found if (symbol := lettered(each.head))}):
        if (said := _last_described(head, near)) and not _A_DENSITY.search(said.role):
            yield f'it is true if {head} is a probability, and the text calls it "{said.role}"'
        ours = [each for each in own if each.symbol.head == head]
        for word in filter(None, (_NO_DENSITY.search(each.clause) for each in ours)):
            yield f'it is true if {head} is a density, and the text says "{word[0]}"'
        is_joined = len({spelling(each.brackets) for each in found if each.head.base.text == head}) > 1
        if is_joined and _are_of_two_models(ours):
            yield f"it is true if each {head} comes from one joint distribution, and the text has two models"
    if summed_in(link.tex) and (part := _A_PART.search(mentions.passage(link.formula))):
        yield f'it is true of a sum over all values, and the text says "{part[0]}"'


def _are_of_two_models(ours: Sequence[Mention]) -> bool:
    if any(_OF_ITS_OWN.search(each.clause) for each in ours):
        return True
    pairs = (pair for pair in combinations(ours, 2) if pair[0].symbol.name == pair[1].symbol.name)
    return any(
        re.search(first, one.clause, re.I) and re.search(second, other.clause, re.I)
        for one, other in pairs
        if one.clause != other.clause
        for words in _OF_TWO_MODELS
        for first, second in (words, words[::-1])
    )


def _has_a_pi_of_its_own(link: Link, near: Sequence[Mention]) -> bool:
    """The constant of a Gaussian stands under a root, a power or a logarithm, whatever else the letter is used for."""
    is_taken = any(each.symbol.name == "pi" and (each.role or each.formula.tree is not each.tex) for each in near)
    is_gaussian = any(
        node.kind == "root" or node.is_("word", "log", "ln") or (node.sup and node.base.is_("brackets"))
        for node in link.tex.walk()
    )
    return is_taken and not is_gaussian
