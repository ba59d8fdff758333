"""What the words within a formula do: join statements, give a reason, or change what the formula says."""

from __future__ import annotations

import re
from typing import Literal

# A "reason" says why a formula holds, and can always be left out. A "label" most likely does, but might also restrict
# it: leaving that out of a claim only asks for more. A "proviso" is a label that states something, so the claim may
# fail for the lack of it. A "caveat" may change what the formula says.
Weight = Literal["reason", "label", "proviso", "caveat"]

_THEN = (
    r"so|thus|hence|therefore|then|whence|consequently|i\.e\.?|that is|so that|from which|giving|"
    r"which (gives|yields|implies|means|shows)( that)?|it follows that|we (have|get|obtain)( that)?|"
    r"即|所以|因此|故|则|从而|于是|得"
)
_JOINING = {
    "and": r"and|and also|while|whereas|且|并且|和|以及",
    "or": r"or|或|或者",
    "so": rf"(and )?({_THEN})",
    "forall": r"(and )?for (all|every|each|any)|对于?(任意的?|所有的?|每个)",
    "for": r"(and )?for|对于?",
    "if": r"if|when|whenever|(provided|assuming|given|supposing)( that)?|(as|so) long as|in case|on condition that"
    r"|under the (assumption|condition)( that)?|当|若|如果",
    "unless": r"unless",
    "iff": r"iff|if and only if|当且仅当",
    "implies": r"implies( that)?|only (if|when)",
    "where": r"where|with|其中",
    "otherwise": r"otherwise|else|o\.w\.?|其他|其它|否则",
    "subject to": r"s\. ?t\.?|subject to|such that|satisfying",
}
# These join only where a relation follows. Elsewhere they may be names, or part of a remark.
_BEFORE_A_RELATION = {
    "if": r"at|on|under|here|once|as soon as|setting|taking|requires?|needs|(valid|holds|true) (for|if|when|on)"
    r"|(in the )?case( \w+:| (where|that|of))?|(on|in) the (region|set|event)( where)?|"
    r"condition|assum(e|ption)|suppose",
    "unless": r"unless|except( (when|if|for|at|where))?|excluding",
}
_BECAUSE = re.compile(r"\W*((since|because)\b|因为|由于)", re.I)
_BY = re.compile(r"\W*((as|by|using|uses?|from|due to|recall(ing)?|see|via|follows|cf)\b|由|根据|利用|代入)", re.I)
_REASONS = re.compile(
    r"\b(rules?|laws?|inequalit(y|ies)|lemmas?|theorems?|thm|propositions?|corollary|def(n|initions?)?|identity|"
    r"assumptions?|hypothes[ie]s|axioms?|propert(y|ies)|formula|eqn?s?|equations?|steps?|algebra|bound|above|induction|"
    r"(expand|simplif|rearrang|substitut|factor|distribut|collect|cancel|regroup|group|combin|rewrit|re-?index|swap|"
    r"exchang|telescop|complet|differentiat|commut|associat|apply|plug|split|pull|dropp?|vanish)\w*|expansion|"
    r"linearity|\w*convexity|concavity|symmetry|smoothness|monotonicity|continuity|optimality|feasibility|stationarity|"
    r"slackness|non-?negativity|sums? of|"
    r"update|constraints?|trick|q\.?e\.?d)\b|定义|定理|引理|不等式|法则|公式|展开|化简|整理|性质",
    re.I,
)
_RESTRICTS = re.compile(
    r"\b(iff?|when|whenever|unless|provided|assuming|supposing|except|only|until|once|(as|so) (long|soon|far) as|"
    r"grows|tends|goes to|up to|mod|modulo|approx\w*|roughly|false|wrong|incorrect|untrue|mistake|fails?|"
    r"to (first|second|leading)[- ]order(?![- ]*\w)|asymptotically|in the limit|on average|heuristic\w*|"
    r"in (expectation|probability|distribution)|"
    r"const|constants?(?! (rule|multiple|factor rule)))\b|当|若|如果|近似|约等|错误|不成立|常数",
    re.I,
)
_CHANGES = re.compile(
    r"\b(for|where|with|at|on|in|near|given|under|over|case|assume|suppose|s\.t|subject|such|or|otherwise|"
    r"not|no|never|non-?\w+|positive|negative|zero|small(er)?|large(r)?|even|odd|almost|a\.[se]|w\.h?\.?p|sometimes|"
    r"eventually|locally|asymptotically|about|nearly|more|less|most|least|squared|cubed|halved|doubled|twice|half|"
    r"negated|inverted|inverse|transposed|reversed|rounded|normali[sz]ed|times|plus|minus|divided|multiplied|per|"
    r"equality|strict(?!(ly)? conv)|tight|percent|factorial|degrees?|hundreds?|thousands?|[mb]illions?|absolute|"
    r"each|terms?)\b|n't|其中|对于|或|时\W*$|[=<>≤≥≠∈%]",
    re.I,
)
_SURELY = re.compile(r"(a\. ?s\.?|almost surely|(with probability|w\. ?p\.) ?(1|one))[ .,)]*", re.I)
_SAYS_MORE = re.compile(r"\b(not|equality|strict(?!(ly)? conv)|tight|reversed)\b|n't", re.I)
_PROSE = re.compile(
    r"a[nst]|be|but|either|here|i[fnst]|neither|nor|now|of|on|or|so|st|the|then|to|we|by|since|because|let|set|take|case",
    re.I,
)
_ARITHMETIC = re.compile(r"[+*/=<>≤≥×·]|[-−](?!-)")
_CONCLUDES = re.compile(rf"(?<![A-Za-z])({_THEN}|implies|but|note that)(?![A-Za-z])", re.I)


def joining(words: str) -> str | None:
    text = " ".join(words.lower().split()).strip(" ,:;，：")
    text = text if text.count(".") > 1 else text.rstrip(".")
    return next((meaning for meaning, pattern in _JOINING.items() if re.fullmatch(pattern, text)), None)


def joining_a_relation(words: str) -> str | None:
    """As `joining`, for words that a relation follows. A reason before them is left out: "by Lemma 2, if"."""
    text = " ".join(words.lower().split()).strip(" ,:;")
    meanings = (meaning for meaning, pattern in _BEFORE_A_RELATION.items() if re.fullmatch(pattern, text))
    if found := joining(text) or next(meanings, None):
        return found
    for gap in re.finditer(r"[,;] ?| (?=if|when|provided|unless)", text):
        if weigh(text[: gap.start()], False, True) == "reason" and gives_a_reason(text):
            return joining_a_relation(text[gap.end() :]) if text[gap.end() :] != "and" else None
    return None


def gives_a_reason(words: str) -> bool:
    return bool(_BECAUSE.match(words) or _BY.match(words))


def applies_a_rule(words: str) -> bool:
    """As in "Young's inequality with", before the values that it is used for."""
    return bool(_REASONS.search(words) and re.search(r"\b(with|applied to)\s*$", words))


def sets_a_condition(label: str, has_relation: bool) -> bool:
    """Of the words under a brace, which most often just name a term."""
    parts = re.findall(r"\w+", label)
    kinds = ("if", "unless", "for", "forall")
    return any(joining(word) in kinds for word in parts) if has_relation else joining("".join(parts[:1])) in kinds[:2]


def concludes(words: str) -> bool:
    return bool(_CONCLUDES.search(words))


def is_prose(word: str) -> bool:
    """Whether one word is surely no name, where a term stands beside it."""
    return bool(_PROSE.fullmatch(word.strip()) or gives_a_reason(word)) or changes_a_value(word)


def says_surely(words: str) -> bool:
    return bool(_SURELY.fullmatch(words.strip(" ([")))


def restricts(words: str) -> bool:
    return bool(_RESTRICTS.search(words))


def changes_a_value(words: str) -> bool:
    return restricts(words) or bool(_CHANGES.search(words))


def weigh(words: str, has_relation: bool, bracketed: bool) -> Weight:
    """What is known of no word is no reason: a remark is left out only for what it says, or for its brackets."""
    bare = words.strip(" ([（【")
    if says_surely(words):
        return "reason"  # that is what a comparison of random terms says anyway
    if _RESTRICTS.search(words) and not (gives_a_reason(words) and _only_of_constants(words)):
        return "caveat"
    if gives_a_reason(words):
        return _of_a_reason(words, has_relation)
    if _ARITHMETIC.match(bare) or _CHANGES.match(bare):
        return "caveat"
    if _REASONS.search(words) and not _SAYS_MORE.search(words):
        return "proviso" if has_relation else "label" if _CHANGES.search(words) else "reason"
    if has_relation or _CHANGES.search(words):
        return "caveat"
    if not re.search(r"[^\W\d_]{2}", words) or re.fullmatch(r"[A-Z][\w'’]+([- –&]+[A-Z][\w'’]*)*\W*", bare):
        return "reason"  # a reference such as "(a)", or a name such as "Cauchy–Schwarz"
    if bracketed and re.search(r"\b(is|are)\b", words):
        return "proviso"  # "(p is a probability)" may be what the claim needs
    return "label" if bracketed and (len(bare.split()) > 1 or not bare.isascii()) else "caveat"


def _of_a_reason(words: str, has_relation: bool) -> Weight:
    """A "since x > 0" states a fact. A "using x = 1" or "as x → 0" may bring in a new one."""
    if _BECAUSE.match(words):
        return "label" if _CHANGES.search(words.partition(",")[2]) else "reason"
    if has_relation:
        return "proviso"
    return "label" if re.match(r"\W*as\b", words, re.I) or _CHANGES.search(words) else "reason"


def _only_of_constants(words: str) -> bool:
    """A reason may be that "c is a constant", but not "by dropping constants"."""
    harmless = all(found[0].lower().startswith(("const", "常数")) for found in _RESTRICTS.finditer(words))
    return harmless and not re.search(r"drop|ignor|omit|absorb|neglect|忽略", words, re.I)
