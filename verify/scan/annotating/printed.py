"""Whether the notes print a relation as an assumption of a formula. In doubt they do not: a check would rest on it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from verify.documents import model
from verify.scan.annotating.enclosures import Enclosures
from verify.scan.links import Link, letters_of
from verify.scan.reading.variables import mentioned
from verify.scan.survey import Formula, Survey

# In the running text that is searched here, one character stands for each of these.
_INLINE, _DISPLAY, _HEADING = "\x01", "\x02", "\x03"
_FORMULA = f"[{_INLINE}{_DISPLAY}]"
_SENTENCE_END = re.compile(
    rf"(?<!\.\w)[.!?](?=\s|$)|[。！？{_HEADING}]|(?<={_DISPLAY})(?=\s*(?!Here)[A-Z])|\\(?:begin|end)\{{.*?\}}|\\item"
    rf"|(?<=[^\s{_DISPLAY}:：])[ \t]*\n[\s>]*\n(?![\s>]*{_DISPLAY})"
)
_LONGEST_PHRASE, _LONGEST_SENTENCE = 80, 1_000


def _words(english: str, others: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\\\w])(?:{english})\b|{others}", re.I)


_SUPPOSES = _words(
    r"let(?! us|'s)|suppos\w+|assum\w+|defin\w+|denot\w+|fix|given", "假设|假定|定义|(?<!假)设|令|记|가정|정의"
)
# These bind only their own sentence.
_QUALIFIES = _words(
    r"if|when(?:ever)?|where|here|with|for|provided|such that|set(?:ting)?|tak(?:e|ing)|put(?:ting)?|substituting",
    "其中|这里|如果|若|当|여기서",
)
_CONCLUDES = _words(
    r"then|hence|thus|so|therefore|implies|gives?|yields?|get|have|obtain|find|follows", "则|那么|所以|因此|得"
)
_EXPLAINS = _words(r"if|when(?:ever)?|where|here|provided|such that|with", "其中|这里|如果|若|当|여기서")
_HEDGES = _words(
    r"equality|tight|attain\w*|only|iff|unless|except|otherwise|not|never|or|either|would|might|whether|e\.g|"
    r"(?:counter)?examples?|instance|special|particular|contradiction|show|prove|check|verify|claim|want|"
    r"even|(?:al)?though|despite|regardless|irrespective|without|cannot|\w+n['’]t|neither|nor|false\w*|untrue|wrong\w*|"
    r"incorrect\w*|mistake\w*|erroneous\w*|violat\w+|fail\w*|impossible|absurd|tempting|were",
    "不成立|不满足|不能|不必|不再|并非|即使|无论|虽然|错误|等号|仅当|除非|否则|或|例如|比如|特别|证明|등호|예를",
)
# All that may stand in a clause before the word that supposes, and what may come directly after the relation.
_OPENING = re.compile(
    r"(?:[\W\d_]|\\\w+|\b(?:we|us|let|will|shall|now|first|next|also|further|furthermore|moreover|finally|and|but|by|"
    r"throughout|always|again|proof)\b|我们|现在|首先|再|并|且)*+",
    re.I,
)
_CLAUSE_END = re.compile(f"[,，;；:：]|{_FORMULA}")
_SEQUEL = re.compile(
    rf"[\s>*_}}]*(?:$|[,，;；:：.)]|{_FORMULA}|(?:and|be|holds?|for|where|with|in|into|on|throughout|we|denotes?|as|to|"
    rf"(?:is|are) (?:an?|the|our|its|called|fixed|given))\b|时|且|和|为|是|表示|成立|代入|{_CONCLUDES.pattern})",
    re.I,
)
_CONDITIONS = _words(r"if|when(?:ever)?|cases?", "如果|若|当|경우")
# What stands after one of these is not asserted at all, and after one of the next only for the moment.
_AIMS = _words(
    r"would|hop(?:e|ing)|wish|goal|aim|(?:want|need|suffices|remains|enough) to (?:show|prove)|claim|iff|only if",
    "要证|需证",
)
_PASSING = _words(
    r"if|when|cases?|examples?|e\.g|instance|choice|initial\w*|at (?:first|the \w+)|in the (?:first|last)",
    "如果|若|当|例如|比如",
)
_SETS_A_SCENE = re.compile(
    r"\W*(?:for|at|in|with|under|after|when|if|but|however|always|elsewhere)\b(?! (?:this|that|these|which|such))", re.I
)
_SCOPE_END = re.compile(
    rf"{_HEADING}|\\end\{{(?!itemize|enumerate|center|figure|table|tabular)\w+\*?\}}(?!\s*\\begin\{{proof)|\\paragraph"
    r"|^[\s>*_\\a-z{]*(?:Example|Exercise|Problem|Case|Remark|Theorem|Lemma|Proposition|Corollary|例)"
    r"|^\s*(?::::|---|\*\*\*|</(?:div|details|blockquote))|∎|□|\\qed"
    r"|(?i:\b(?:in general|general(?:ly| case)|instead|otherwise|conversely|no longer|arbitrary|contradiction)\b)|一般",
    re.M,
)
# What is supposed of a variable ends sooner than the meaning of a name does.
_SUPPOSITION_END = re.compile(
    r"(?i:\b(?:now|next|for (?:all|any|every)|drop\w*|relax\w*|without|false)\b)|\\item|^\s*(?:[-*+]|\d+[.)])\s|任意",
    re.M,
)
_SYMMETRIC = r"(?:symmetric|positive[ -](?:semi-?)?definite)"
_SYMMETRIC_BEFORE = re.compile(rf"(?<![\w-]){_SYMMETRIC}[\w ,-]{{0,30}}matri(?:x|ces)\s*$", re.I)
_SYMMETRIC_AFTER = re.compile(rf"\s*(?:(?:is|are|be)\s+)?(?:an?\s+)?(?:real\s+)?{_SYMMETRIC}|\s*[是为]实?对称", re.I)


class Printed:
    def __init__(self, survey: Survey, links: Sequence[Link]) -> None:
        self._formulas, self._links = survey.formulas, links
        self._enclosures = Enclosures(survey.pieces, survey.file.lower().endswith(".tex"))
        parts, length, offsets = [], 0, {}
        for piece in survey.pieces:
            offsets[piece] = length
            parts.append(_running_text(piece))
            length += len(parts[-1])
        self._text = "".join(parts)
        self._at = {formula: offsets[formula.piece] for formula in survey.formulas}

    def assumes(self, link: Link, formula: Formula) -> bool:
        if (
            link.is_an_instance
            or link.is_implied
            or not link.formula.piece.shown
            or _HEDGES.search(link.formula.piece.text)
        ):
            return False
        if link.formula is formula:
            return link.is_aside or self._introduces_a_name(link) or self._is_supposed(formula, formula)
        if not link.formula.is_display and not _SEQUEL.match(self._sentence(link.formula)[1]):
            return False
        if self._at[link.formula] > self._at[formula]:
            return self._qualifies_afterwards(link.formula, formula)
        is_naming = _is_naming(link)
        if not self._reaches(link.formula, formula, is_naming and link.formula.is_display):
            return False
        lead = self._sentence(link.formula)[0]
        is_explained = is_naming and (link.is_aside or re.search(r"\bwhere\b|其中", lead, re.I))
        return bool(is_explained or self._introduces_a_name(link) or self._is_supposed(link.formula, formula))

    def supposes(self, link: Link) -> bool:
        return self._is_supposed(link.formula, link.formula)

    def is_to_be_proved(self, stated: Formula, formula: Formula) -> bool:
        """Whether it is the conclusion of the theorem in whose proof the formula stands."""
        if not stated.is_in_the_theorem_of(formula):
            return False
        *earlier, clause = _CONCLUDES.split(self._sentence(stated)[0])
        if earlier:
            return not _EXPLAINS.search(clause)
        clause = re.sub(r"\bgiven by\b", "", clause)
        is_given = _SUPPOSES.search(clause) or _EXPLAINS.search(clause) or re.search(r"(?i)\bconsider\b", clause)
        # "If A, B" concludes B without a word.
        is_a_consequence = _CONDITIONS.search(clause) and re.search(rf"{_FORMULA}\s*,[\w\s]*$", clause)
        return bool(stated.is_display and is_a_consequence) or not is_given

    def has_lapsed(self, link: Link, formula: Formula) -> bool:
        """Whether it was an aim, or was said of one case, and the formula's sentence opens with another."""
        stated = link.formula
        if self._at[stated] > self._at[formula]:
            return False
        lead, is_naming = self._sentence(stated)[0], _is_naming(link)
        if (_AIMS.search(_CLAUSE_END.split(lead)[-1]) or _is_a_claim(stated)) and not is_naming:
            return True
        if self._shares_sentence(stated, formula) or (stated.is_display and (is_naming or link.role != "condition")):
            return False
        is_explained = link.sign.text != "=" or re.search(r"\bwhere\b|其中", lead) or _SUPPOSES.search(lead)
        is_left = _SETS_A_SCENE.match(self._sentence(formula)[0])
        return bool(is_left and _PASSING.search(lead) and not (is_naming and is_explained))

    def calls_symmetric(self, name: str, formula: Formula) -> bool:
        for other in self._formulas:
            at = self._at[other]
            if other.is_display or other.tree is None or name not in _subjects(other):
                continue
            if _SYMMETRIC_BEFORE.search(self._text[max(at - _LONGEST_PHRASE, 0) : at]) or _SYMMETRIC_AFTER.match(
                self._text, at + 1
            ):
                is_later = at > self._at[formula]
                if self._qualifies_afterwards(other, formula) if is_later else self._reaches(other, formula, True):
                    return True
        return False

    def _sentence(self, formula: Formula) -> tuple[str, str]:
        """The parts before and after the formula."""
        at = self._at[formula]
        first = max(at - _LONGEST_SENTENCE, 0)
        ends = (end.end() for end in _SENTENCE_END.finditer(self._text, first, at + 1))
        start = max((end for end in ends if end <= at), default=first)
        end = _SENTENCE_END.search(self._text, at + 1)
        return self._text[start:at], self._text[at + 1 : end.start() if end else None]

    def _shares_sentence(self, earlier: Formula, later: Formula) -> bool:
        return self._at[later] <= self._at[earlier] + len(self._sentence(earlier)[1])

    def _reaches(self, earlier: Formula, formula: Formula, lasts: bool) -> bool:
        """Whether what is said at `earlier` is said without reserve, and still stands."""
        if self._enclosures.are_parted(earlier.piece, formula.piece):
            return False
        between = self._text[self._at[earlier] + 1 : self._at[formula]]
        lead, rest = self._sentence(earlier)
        if self._shares_sentence(earlier, formula):
            return not (_HEDGES.search(lead + between) or _SCOPE_END.search(between))
        has_ended = _SCOPE_END.search(between) or (not lasts and _SUPPOSITION_END.search(between, len(rest)))
        return not (has_ended or _HEDGES.search(f"{lead} {rest}") or _CONDITIONS.search(f"{lead} {rest}"))

    def _is_supposed(self, stated: Formula, formula: Formula) -> bool:
        """A word that supposes leads up to it, and none that concludes comes in between."""
        clause = _CONCLUDES.split(self._sentence(stated)[0])[-1]
        is_local = stated is not formula and self._shares_sentence(stated, formula)
        return _opens_with(_SUPPOSES, clause) or (is_local and _opens_with(_QUALIFIES, clause))

    def _qualifies_afterwards(self, stated: Formula, formula: Formula) -> bool:
        """As in "…, where z = …"."""
        lead = self._text[self._at[formula] + 1 : self._at[stated]].lstrip(" \t\n>,，")
        clause = lead + " " + re.split(f"[,，;]|{_FORMULA}", self._sentence(stated)[1])[0]
        is_plain = not (_HEDGES.search(clause) or _CONCLUDES.search(clause))
        return is_plain and self._shares_sentence(formula, stated) and bool(_QUALIFIES.match(lead))

    def _introduces_a_name(self, link: Link) -> bool:
        """An equation for a variable that is already in use may be a result, or a special case."""
        if not _is_naming(link):
            return False
        if link.sign.text != "=" or len(link.left.factors) > 1:  # `:=`, or a function
            return True
        start = self._text.rfind(_HEADING, 0, self._at[link.formula])
        if link.left.span.start > link.right.span.start:  # a chain that ends in a known name claims to come to it
            others = (each for each in self._formulas[: link.formula.number] if self._at[each] > start)
            if any(each.tree and link.defines in mentioned(each.tree) for each in others):
                return False
        earlier = (each for each in self._links[: self._links.index(link)] if self._at[each.formula] > start)
        return not any(
            link.defines in mentioned(each.tex) for each in earlier if each.sign.text not in ("in", "subset")
        )


def _opens_with(words: re.Pattern[str], text: str) -> bool:
    """Whether one of its clauses does, as "we now assume" does and "few authors assume" does not."""
    clauses = _CLAUSE_END.split(text)
    return any(_OPENING.fullmatch(each[: word.start()]) for each in clauses for word in words.finditer(each))


def _is_naming(link: Link) -> bool:
    """Not `y = z` or `x = 0`, which say something of variables, nor an equation for the identity matrix."""
    if link.defines == "I":
        return False
    is_bare = link.right.kind != "sum" and len(link.right.factors) == 1 and link.right.is_("letter")
    return bool(link.defines and (link.sign.text != "=" or (letters_of(link.right) and not is_bare)))


def _subjects(formula: Formula) -> set[str]:
    """The `A` of `A` or of `A \\in …`."""
    tree = formula.tree
    if tree and tree.kind == "chain" and tree.signs[0].text == "in":
        tree = tree.children[0]
    return mentioned(tree) if tree and len(tree.factors) == 1 and tree.kind not in ("sum", "chain") else set()


def _running_text(piece: model.Piece) -> str:
    if isinstance(piece, model.Formula):
        ends = re.search(r"\.\s*(?:\\\\|\\[,;]|\\end\{.*?\}|\\label\{.*?\}|[\s}])*$", piece.text)
        return (_DISPLAY if piece.kind == "display" else _INLINE) + (". " if ends else "")
    if isinstance(piece, model.Prose):
        return piece.text if piece.shown else ""
    is_new_subject = isinstance(piece, model.Included) or (isinstance(piece, model.Barrier) and "heading" in piece.what)
    return _HEADING if is_new_subject else ""


def _is_a_claim(formula: Formula) -> bool:
    return bool(re.search(r"\b(?:Claim|Conjecture)\W*$", formula.before))
