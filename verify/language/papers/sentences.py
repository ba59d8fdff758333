"""The grammar of a theorem's sentences. It knows no mathematics: it says which formulas are assumed and which claimed.

A sentence is read whole or not at all. docs/papers.md lists the same forms.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal

from verify.documents.model import Formula
from verify.documents.source import SourceError, Span
from verify.language.papers.adjectives import (
    ADJECTIVES,
    CONSTANTS,
    DISTRIBUTED,
    OF_CHANCE,
    POSSESSIONS,
    WITH_A_CONSTANT,
)
from verify.language.papers.words import FORMULA, REFERENCE, Word, span_of

_ASSUMING = (
    *("let", "suppose", "assume", "we assume", "we write", "write", "define", "denote", "set", "fix", "consider"),
    *("choose", "take", "pick"),
)
_FILLERS = ("that", "further", "also", "in addition")
_CONCLUDING = ("then", "moreover", "furthermore", "hence", "thus", "therefore", "consequently", "in particular")
_RELATIONS = ("inequality", "identity", "bound")
_ASSERTING = (
    *("we have that", "we have", "it holds that", "it holds", "one has", "it follows that", "we obtain", "we get"),
    *("the following holds", *(f"the following {noun} holds" for noun in _RELATIONS)),
)
_ASSERTS = ("have", "has", "holds", "follows", "obtain", "get")  # the verbs of those
_EVERY = ("for all", "for every", "for each", "for any")
_KINDS = {"integer": "integer", "integers": "integer"} | dict.fromkeys(
    ("real", "reals", "real number", "real numbers"), "real"
)
_POINTS = ("vector", "vectors", "matrix", "matrices", "point", "points")
_SUCH = ("with", "such that", "satisfying")
_IF = ("if", "whenever", "provided that", "provided")
_IFF = "if and only if"
_THE_SAME = ("i.e.", "that is")
_SURELY = ("a.s.", "a.s", "almost surely", "with probability one", "with probability 1")
_DRAWN_FROM = ("distributed as", "drawn from", "sampled from", "samples from", "draws from", "distribution")
_BEFORE_A_DISTRIBUTION = ("i.i.d.", "iid", "independent")
_ASSUMPTIONS = ("assumptions", "assumption")
# They only say what a formula is about. No word that could restrict or deny it belongs here.
_NOUNS = (
    *("function", "functions", "matrix", "matrices", "vector", "vectors", "set", "sequence", "iterates", "iterate"),
    *("number", "mistakes", "updates", "steps", "step size", "error", "loss", "regret", "gradient", "objective"),
    *("gradients", "stochastic gradient", "stochastic gradients", "noise"),
    *_RELATIONS,
)
# After "be" and a formula that says all about the letter, these only give it a name.
_PARAMETERS = tuple(f"the {noun}" for noun in ("step size", "learning rate", "discount factor", "condition number"))
_MINIMISER_OF = ("a minimiser of", "a minimizer of")
_CLAIMS_SOMETHING = frozenset((*_CONCLUDING, "particular", "so", "holds", "follows", "have", "satisfy", "satisfies"))

# What a "where" after the conclusion says may be either assumed or claimed, unless it names something new.
Role = Literal["hypothesis", "condition", "naming", "conclusion"]


class OutsideTheGrammar(SourceError):
    """A comment may stand in for such a sentence."""

    def __init__(self, span: Span, cause: str) -> None:
        super().__init__(span, f"{cause}. Reword it, or say it with `given` and `assume` comments in its environment")
        self.cause = cause


@dataclass(eq=False)
class Quantifier:
    formula: Formula
    is_every: bool  # "for" alone may speak of the present value
    kind: str = ""  # "integer" or "real", where a noun says so
    conditions: list[Formula] = field(default_factory=list)


@dataclass
class Adjective:
    name: str
    span: Span
    constant: Formula | None = None  # the L of "L-smooth", or the x of "a minimiser x"


@dataclass(eq=False)
class Clause:
    """A formula that is stated, or adjectives that are said of it."""

    formula: Formula
    role: Role
    adjectives: list[Adjective] = field(default_factory=list)
    quantifiers: list[Quantifier] = field(default_factory=list)
    is_said_of: bool = False  # the formula is a subject, and need state nothing
    exists: bool = False
    maybe_not: list[Quantifier] = field(default_factory=list)  # those that may be meant for a neighbour alone
    rivals: list[Formula] = field(default_factory=list)  # what stands between its subject and its adjectives
    within: list[Quantifier] = field(default_factory=list)  # those of its quantifiers that come before it
    preceding: list[Quantifier] = field(default_factory=list)  # of the statement on which its "where" hangs
    restates: bool = False  # it follows an "i.e." among hypotheses
    equivalent: Formula | None = None  # what follows "if and only if"
    is_sure: bool = False  # it is said to hold almost surely
    approach: Formula | None = None  # what follows the "as" of a limit


@dataclass
class Parsed:
    clauses: list[Clause]
    cited: list[Word]  # references to assumptions
    span: Span
    adds: bool = False  # it starts "If, in addition,"

    @property
    def concludes(self) -> bool:
        return any(clause.role == "conclusion" for clause in self.clauses)


def parse(words: Sequence[Word], bare: Role, states: Callable[[Formula], bool]) -> Parsed:
    """`bare` is the role of a sentence that starts with neither "Let" nor "Then"."""
    parser = _Parser(words, states)
    parser.sentence(bare)
    return Parsed(parser.clauses, parser.cited, span_of(words), parser.adds)


def assumes(words: Sequence[Word]) -> bool:
    return any(" ".join(word.text for word in words[:length]) in _ASSUMING for length in (1, 2))


def claims_more(words: Sequence[Word]) -> bool:
    """Whether it starts as a sentence does that follows a conclusion."""
    return any(" ".join(word.text for word in words[:length]) in _CONCLUDING[1:] for length in (1, 2))


def may_claim(words: Sequence[Word]) -> bool:
    """Of a sentence that was not read. One that starts with "Let" claims nothing up to a "then"."""
    said = {word.text for word in words}
    return not said.isdisjoint(_CONCLUDING if assumes(words) else _CLAIMS_SOMETHING)


class _Parser:
    def __init__(self, words: Sequence[Word], states: Callable[[Formula], bool]) -> None:
        self.words, self.position, self._states = words, 0, states
        self.adds = False
        self.clauses: list[Clause] = []
        self.cited: list[Word] = []
        self._leading: list[Quantifier] = []  # they cover the rest of the sentence
        self._uncovered = 0  # the first clause that a trailing quantifier would cover
        self._subject: Formula | None = None
        self._subjects: list[Formula] = []  # those that shared the last verb

    def sentence(self, bare: Role) -> None:
        if self._take("under"):
            self._assumptions()
            self._take(",")
        if bare == "conclusion" and self._take(*_CONCLUDING):
            self._take(",")
        elif self._take(*_ASSUMING):
            self._statements("hypothesis")
            if self._is_over:
                return
            self._expect("then")
        self._conclusion(bare)
        if not self._is_over:
            raise self._outside()

    def _conclusion(self, role: Role) -> None:
        self._take(",")
        self._leading_quantifiers()
        if role == "conclusion" and self._take("if"):
            self.adds = bool(self._take(*_FILLERS[1:], *(f", {each} ," for each in (*_FILLERS[1:], "moreover"))))
            self._statements("condition")
            self._expect("then")
            self._take(",")
        start = len(self.clauses)
        self._statements(role)
        if role == "conclusion" and (link := self._take(*_IF, _IFF)):
            # After "A and B if C", the condition may be of B alone.
            if len(self.clauses) - start > 1:
                raise self._outside("this condition may be of the last statement or of all: put it first")
            if link != _IFF:
                self._statements("condition", is_trailing=True)
            elif self.clauses[-1].is_said_of or self.clauses[-1].quantifiers != self.clauses[-1].within:
                raise self._outside(f'"{_IFF}" is read between two formulas alone')
            else:
                self.clauses[-1].equivalent = self._formula()

    def _statements(self, role: Role, is_trailing: bool = False) -> None:
        self._uncovered, present, outer = len(self.clauses), role, len(self._leading)
        first, may_conclude = len(self.clauses), False
        rivalled: list[Quantifier] = []  # a later "for" may take their place, or stand within them
        preceding: list[Quantifier] = []
        restates = False
        while True:
            opening = self.position
            while self._take(*_FILLERS, *_ASSERTING, ":"):
                pass
            earlier = len(self._leading)
            self._leading_quantifiers()
            self._take(*_ASSERTING)
            self._take(":")
            if may_conclude and any(word.text in _ASSERTS for word in self.words[opening : self.position]):
                raise self._outside('this may be assumed or claimed: put "and" or "then" before it')
            start = len(self.clauses)
            if start > first and earlier and self._leading[earlier:]:
                if not all(each.is_every for each in self._leading[earlier:]):
                    raise self._outside('this "for" may add to the earlier one or replace it: start a new sentence')
                rivalled = self._leading[:earlier]
            is_sure = bool(self._take(*_SURELY, *(f"{each} ," for each in _SURELY)))
            self._clause(present)
            if self._sees(f"as {FORMULA}") and len(self.clauses) > start:
                self._take("as")
                self.clauses[-1].approach = self._formula()
            if role == "conclusion" and start > first and any(c.role == "condition" for c in self.clauses[start:]):
                raise self._outside(
                    "what this assumes may hold for the statement before it or not: start a new sentence"
                )
            for clause in self.clauses[start:]:
                clause.maybe_not += rivalled if role == "conclusion" else self._leading[outer:earlier]
                clause.preceding, clause.restates = preceding, restates
            if self._sees("holds") and may_conclude:
                raise self._outside('this may be assumed or claimed: put "and" or "then" before it')
            self._take("holds")
            if (self._take(*_SURELY) or is_sure) and len(self.clauses) > start:
                self.clauses[-1].is_sure = True
            trailing = self._trailing_quantifiers()
            if is_sure and trailing:
                raise self._outside('"almost surely" may be of each value or of all at once: put it before "for all"')
            has_comma = self._take(",", ";")
            if self._is_over or self._sees("then", *_IF):
                if role != "conclusion":  # the "for all" of a hypothesis does not reach past "then"
                    del self._leading[outer:]
                return
            if is_trailing and has_comma and not self._sees("where", *_SUCH, *_THE_SAME):
                raise self._outside('this may be more of the condition, or claimed: write "If …, then …"')
            may_conclude = role != "conclusion" and not self._sees("and", "where", *_SUCH, *_THE_SAME, *_ASSUMING)
            if self._take("where", *_SUCH):
                present, preceding = "naming" if role == "conclusion" else role, trailing or preceding
                restates = False
            elif self._take(*_THE_SAME):
                self._take(",")
                restates = present != "conclusion"
            elif self._take("and"):
                restates &= not has_comma and not self._sees(*_ASSUMING)
            elif not has_comma:
                raise self._outside()
            if role == "hypothesis":
                self._take(*_ASSUMING)
            elif present == "conclusion":
                self._take("hence", "thus", "therefore")

    def _clause(self, role: Role) -> None:
        if role == "hypothesis" and self._sees(REFERENCE, *_ASSUMPTIONS):
            self._assumptions()
            self._expect("holds", "hold")
        elif role == "hypothesis" and self._take("there is", "there are", "there exists", "there exist"):
            adjectives = self._adjectives()
            self._add(self._formula(), role, adjectives).exists = True
        elif self._subject and self._sees_a_predicate():
            self._take("is", "are", "has", "have")
            rivals = [
                each.formula for each in takewhile(lambda each: each.formula is not self._subject, self.clauses[::-1])
            ]
            said, last = self._adjectives(at_least_one=True), self._subject
            # In "Let X and Y be independent with mean 0", that is said of both.
            for subject in self._subjects if last in self._subjects and said[0].name in OF_CHANCE else [last]:
                self._add(subject, role, said).rivals = rivals
        else:
            self._with_a_subject(role)

    def _with_a_subject(self, role: Role) -> None:
        is_described = self._description()
        if is_described and self._take("satisfies", "satisfy"):
            self._add(self._formula(), role)
            return
        before = self._adjectives() if role == "hypothesis" and self._sees("a", "an") else []
        subjects, start = [self._formula()], self.position
        while self._take(", and", "and", ",") and self._sees(FORMULA) and not self._sees_a_predicate():
            subjects.append(self._formula())
        # Only names share a verb: in "$a > 0$ and $f$ is convex" it is the last one's.
        if not (self._sees("are", "be") and self.words[self.position - 1].formula) or any(map(self._states, subjects)):
            del subjects[1:]
            self.position = start
        if (verb := self._take("is", "are", "be")) or self._sees("has"):
            self._take("has")
            if len(subjects) == 1 and self._take(*_MINIMISER_OF):
                span = self.words[self.position - 2].span
                self._add(self._formula(), role, [Adjective("minimiser", span, subjects[0])])
                return
            is_idle = (verb, role) == ("be", "hypothesis") and (
                self._sees(*_SUCH)
                or self._take("arbitrary", "fixed", "two", *(_PARAMETERS * self._states(subjects[0])))
            )
            adjectives = self._adjectives(at_least_one=not is_idle)
            self._subjects = subjects
            for subject in subjects:
                self._add(subject, role, [*before, *adjectives])
        elif is_described and any(word.text in ("satisfy", "satisfies") for word in self.words[self.position :]):
            # "The iterates F with G satisfy H" assumes F and G.
            assumed: Role = "condition" if role == "conclusion" else role
            self._add(subjects[0], assumed, [])
            while self._take(*_SUCH) or (self.position > start and self._take("and")):
                self._add(self._formula(), assumed)
            self._expect("satisfy", "satisfies")
            self._add(self._formula(), role)
        elif self._take("satisfy", "satisfies"):
            if role == "conclusion" and self._states(subjects[0]):
                raise self._outside('say with "Let" what this is about')
            self._add(subjects[0], role, [])
            self._add(self._formula(), role)
        else:
            self._add(subjects[0], role, before or None)

    def _description(self) -> bool:
        if not self._take("the"):
            return False
        self._expect(*_NOUNS)
        if self._take("of"):
            self._expect(*_NOUNS)
        return True

    def _add(self, formula: Formula, role: Role, adjectives: list[Adjective] | None = None) -> Clause:
        if role == "conclusion" and any(each.name in CONSTANTS for each in adjectives or ()):
            raise self._outside("that something is constant cannot be checked")
        leading = self._leading
        self.clauses.append(
            Clause(formula, role, adjectives or [], [*leading], adjectives is not None, within=[*leading])
        )
        self._subject = formula if adjectives else self._subject
        return self.clauses[-1]

    def _sees_a_predicate(self) -> bool:
        verbs = ("is", "are", "has", "have", f"{FORMULA} -")
        return bool(self._sees(*verbs, *ADJECTIVES, *_DRAWN_FROM, *_with_articles(POSSESSIONS)))

    def _adjectives(self, at_least_one: bool = False) -> list[Adjective]:
        """Those that stand side by side, as in "a symmetric, invertible matrix"."""
        found: list[Adjective] = []
        while True:
            start = self.position
            if found:
                self._take(", and", "and", ",")
            self._take("a", "an")
            if adjective := self._adjective():
                found.append(adjective)
            elif at_least_one and not found:
                raise self._outside()
            else:
                self.position = start if found else self.position
                return found

    def _adjective(self) -> Adjective | None:
        if self._is_over:
            return None
        word = self.words[self.position]
        before = self.words[self.position - 1].text
        if self._take(f"{FORMULA} -"):
            return Adjective(self._expect(*WITH_A_CONSTANT), word.span, word.formula)
        is_a_law = self._sees(f"{FORMULA} random") or (word.formula and before in _BEFORE_A_DISTRIBUTION)
        if (is_a_law and word.formula and not self._states(word.formula)) or self._take(*_DRAWN_FROM):
            return Adjective(DISTRIBUTED, word.span, self._formula())
        if before in ("variable", "variables", "vector", "vectors", "matrix") and self._sees(f"in {FORMULA}"):
            is_random = self.words[self.position - 2].text == "random"
            return Adjective(self._take("in"), word.span, self._formula()) if is_random else None
        if name := self._sees(*(f"{each} {FORMULA}" for each in POSSESSIONS)).removesuffix(f" {FORMULA}"):
            return Adjective(self._take(name), word.span, self._formula())
        name = self._take(*ADJECTIVES)
        return Adjective(name, word.span) if name else None

    def _leading_quantifiers(self) -> None:
        while self._sees("for", "given"):
            self._leading.append(self._quantifier())
            while self._take("and"):
                last = self._leading[-1]
                if self._take("all", "every", "for all", "for every") or not last.conditions:
                    if last.kind:
                        raise self._outside('the noun may be said of this too: give it a "for all" of its own')
                    self._leading.append(Quantifier(self._formula(), last.is_every))
                else:
                    last.conditions.append(self._formula())
            if self._take(",", ":") and self._sees(f"{FORMULA} , {FORMULA}", f"{FORMULA} , we", f"{FORMULA} , and"):
                raise self._outside('this may be more of the "for all", or a statement: join the former with "and"')

    def _trailing_quantifiers(self) -> list[Quantifier]:
        found: list[Quantifier] = []
        while self._sees("for", ", for") or (found and self._sees("and all")):
            self._take(",")
            found.append(Quantifier(self._formula(), True) if self._take("and all") else self._quantifier())
        if found and (self._sees(f"and {FORMULA}", f", {FORMULA}") and not self._sees(f"and {FORMULA} is")):
            raise self._outside('this may be more of the "for all", or a statement: write "and all", or ", and"')
        for clause in self.clauses[self._uncovered :] if found else ():
            clause.quantifiers += found
            clause.maybe_not += found if clause.formula is not self.clauses[-1].formula else []
        self._uncovered = len(self.clauses) if found else self._uncovered
        return found

    def _quantifier(self) -> Quantifier:
        is_every = self._expect(*_EVERY, "for", "given", "given any") not in ("for", "given")
        kind = _KINDS.get(self._take(*_KINDS, *_POINTS), "")
        quantifier = Quantifier(self._formula(), is_every, kind)
        if self._take(*_SUCH):
            quantifier.conditions.append(self._formula())
        return quantifier

    def _assumptions(self) -> None:
        self._take(*_ASSUMPTIONS)
        while True:
            self._expect(REFERENCE)
            self.cited.append(self.words[self.position - 1])
            joins = [f"{join} {name}".strip() for join in (", and", "and", ",", "") for name in ("assumption", "")]
            if not (found := self._take(*(f"{join} {REFERENCE}".strip() for join in joins))):
                return
            self.position -= bool(found)

    def _formula(self) -> Formula:
        formula = None if self._is_over else self.words[self.position].formula
        if formula is None:
            raise self._outside()
        self.position += 1
        return formula

    @property
    def _is_over(self) -> bool:
        return self.position == len(self.words)

    def _sees(self, *phrases: str) -> str:
        """The longest of them that comes next."""
        ahead = " ".join(word.text for word in self.words[self.position : self.position + 8]) + " "
        return max((phrase for phrase in phrases if ahead.startswith(f"{phrase} ")), key=len, default="")

    def _take(self, *phrases: str) -> str:
        found = self._sees(*phrases)
        self.position += len(found.split())
        return found

    def _expect(self, *phrases: str) -> str:
        if found := self._take(*phrases):
            return found
        raise self._outside()

    def _outside(self, why: str = "") -> SourceError:
        word = self.words[min(self.position, len(self.words) - 1)]
        what = {FORMULA: "a formula", REFERENCE: "a reference"}.get(word.text, f'"{word.text}"')
        stop = "it ends too soon" if self._is_over else f"the grammar has no place for {what}"
        place = f"line {word.span.line}, column {word.span.column}"
        return OutsideTheGrammar(span_of(self.words), f"this sentence is not read ({place}): {why or stop}")


def _with_articles(phrases: Sequence[str]) -> list[str]:
    return [f"{article}{phrase}" for phrase in phrases for article in ("", "a ")]
