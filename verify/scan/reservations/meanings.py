"""A reading gives `E`, `p` and `A^{-1}` their usual meanings, and one letter one meaning. The text may give others."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from verify.language.latex.parsing.names import lettered, spelling
from verify.scan import prose
from verify.scan.findings import Finder
from verify.scan.links import Link
from verify.scan.reading.densities import densities_in
from verify.scan.reading.enumerating import summed_in
from verify.scan.reading.means import means_in
from verify.scan.reading.uses import MOMENTS, uses_in
from verify.scan.reservations import mentions
from verify.scan.reservations.mentions import Mention
from verify.scan.trials import Trial

# What a density may be called. The second line has words for any term.
_A_DENSITY = re.compile(
    r"probab|densit|distribut|\bp[dm]f|mass|prior|posterior|likelihood|evidence|marginal|joint|conditional|\blaw|"
    r"polic|model|proposal|target|transition|kernel|dynamics|mixture|gaussian|normal|chance|coder|predict|"
    r"\b(?:an?|the) measure|"
    r"approximat|variational|famil|softmax|\bform|rule|term|factor|quantity|expression|notation|numerator|denominator|"
    r"integra|function\s*$|case|same|value|definition|fact",
    re.I,
)
_NO_DENSITY = re.compile(
    r"cumulative|\bcdf|(?<!probability )distribution function|surviv|exceed|\btail|at (?:least|most)|interven|"
    r"un-?normali|improper|polynomial|generating|(?:its|their) own sigmoid|\bscore\b(?! function)|\blog-?prob",
    re.I,
)
_HARMLESS = (
    r"(?:(?:the|an?|its|usual|standard|natural(?= (?:log|base))|conditional|total|mathematical|population|true|joint|"
    r"marginal|inner|outer|first|second|same|prior|posterior|shannon|partial|euclidean|n)[\s-]+)*"
)
_ANY_TERM = "operator|notation|symbol|term|quantity|function|definition"
# What a sign with a meaning of its own may be called.
_USUAL_NAMES = {
    **dict.fromkeys(("E", "E_bb", *MOMENTS), r"expect|mean|average|(?:co-?)?variance|moment"),
    "H": "entropy|uncertainty",
    "I": "identity|unit|indicator|mutual|information gain",
    "e": "euler|base|exponential|constant|number|natural",
    "sigma": "sigmoid|logistic|(?:non-?linear )?activation|non-?linearity|link|squashing",
    "Gamma": "gamma|euler",
    "∇": "gradient|derivative|jacobian|nabla|del|vector",
    "[]": "brackets",
    "||": "absolute|modulus|magnitude|determinant|cardinality|size|number|norm",
}
_OTHER_ACTIVATIONS = re.compile(r"relu|tanh|softplus|softmax|probit|gelu|rectifi", re.I)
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
_FROM_ZERO = re.compile(r"\b0\s*,\s*(?:[12]\s*,\s*)*\\[lc]?dots")
_LOGISTIC = "sigma is the logistic function"
_DENIED = {
    "invertible({})": r"zero eigen|determinant (?:is )?zero|null|annihilat|dependent",
    "{} != 0": r"(?:is|are|be) zero\b|vanish|annihilat|zero eigen|null",
    "{} > 0": r"(?:is|are|be) (?:both |all )?(?:negative|zero\b)|either sign",
}
_FITTED = re.compile(
    r"\b(?:trained|fitted|relative frequenc|(?:two|both|separate|different) (?:\w+ )?(?:models|networks|estimators))",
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
    for sign in sorted(_signs_with_a_meaning(link, true)):
        if (said := _last_described(sign, near)) and not _is_usual(said):
            yield f'it is true if {sign} has its usual meaning, and the text calls it "{said.role}"'
    is_guessed = _LOGISTIC in true.reading.choices and not re.search("sigmoid|logistic", words, re.I)
    if is_guessed and (found := _OTHER_ACTIVATIONS.search(words)):
        yield f'it is true if {_LOGISTIC}, and the text says "{found[0]}"'
    if any(densities_in(true.setting.parts[0])) and (true.needs_densities or _has_compound_events(link)):
        yield from _of_densities(link, true, near, finder)
    if true.setting.has_a_circle and _has_a_pi_of_its_own(link, near):
        yield "it is true if pi is 3.14…, and the text has a variable of that name"


def of_guesses(link: Link, guessed: frozenset[str], finder: Finder) -> Iterator[str]:
    """That an inverse exists, that a divisor is not 0, and that a logarithm has a value."""
    has_an_inverse = any(node.sup and spelling(node.sup) == "minus_1" for node in link.tex.walk())
    is_guessed = any("invertible(" in each or "!= 0" in each for each in guessed)
    if has_an_inverse and is_guessed and (found := _SINGULAR.search(mentions.passage(link.formula))):
        yield f'it is true if its inverses exist, and the text says "{found[0]}"'
    for each in mentions.beside(link.formula, finder.conventions):
        for guess, denial in _DENIED.items():
            is_made = f"assume {guess.format(each.symbol.name)}" in guessed
            if is_made and (found := re.search(rf"(?<!non-)(?<!not )(?<!than )\b(?:{denial})", each.predicate)):
                yield f'it is true if {guess.format(each.symbol.name)}, and the text says "{found[0]}"'


def _has_compound_events(link: Link) -> bool:
    events = (event for each in densities_in(link.tex) for event in each.of)
    return any(node.is_("times", "∪", "∖") or node.is_("letter", "c") for each in events for node in each.walk())


def _last_described(head: str, near: Sequence[Mention]) -> Mention | None:
    return next((each for each in reversed(near) if each.symbol.head == head and each.role), None)


def _signs_with_a_meaning(link: Link, true: Trial) -> set[str]:
    nodes, uses = list(link.tex.walk()), uses_in(link.tex).symbols
    found = {node.text for node in nodes if node.text in ("E", "E_bb", *MOMENTS)} if any(means_in(link.tex)) else set()
    found |= {node.text for node in nodes if node.text in mentions.SIGNS or (node.is_("letter", "I") and not node.sub)}
    found |= {"e" for node in nodes if node.base.is_("letter", "e") and node.sup and not node.sub}
    found |= {"sigma"} if _LOGISTIC in true.reading.choices else set()
    found |= {"Gamma" for use in uses if use.symbol.name == "Gamma" and use.brackets}
    applied = (use for use in uses if use.symbol.name == "H" and use.brackets)
    return found | {"H" for _ in applied if prose.speaks_of_entropy(link.formula)}


def _is_usual(said: Mention) -> bool:
    """`\\mathbb{E}[L]` may be called the risk, but the sign itself must be called what it usually is."""
    head = said.symbol.head
    is_a_value = said.tex.kind == "run" and head != "E" and head in ("E_bb", "∇", "sigma", *MOMENTS)
    return is_a_value or bool(re.match(f"{_HARMLESS}(?:{_USUAL_NAMES[head]}|{_ANY_TERM})", said.role, re.I))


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
        is_fitted = _FITTED.search(link.formula.lead_in) and "bayes" not in link.formula.lead_in.lower()
        if is_joined and (is_fitted or _are_of_two_models(ours)):
            yield f"it is true if each {head} comes from one joint distribution, and the text has two models"
    if summed_in(link.tex) and (part := _A_PART.search(mentions.passage(link.formula))):
        yield f'it is true of a sum over all values, and the text says "{part[0]}"'
    starts = (
        node.sub.children[-1] for node in link.tex.walk() if node.base.text == "sum" and node.sub and node.sub.signs
    )
    if any(each.is_("number", "1") for each in starts) and _FROM_ZERO.search(mentions.passage(link.formula)):
        yield "it is true of a sum over all values, and the text has a value 0 too"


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
