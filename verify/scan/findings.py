"""Evaluates a link under ever fuller readings, up to the first under which it is true."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from verify.language.latex.parsing.tree import Tex
from verify.scan.links import Link
from verify.scan.model.terms import Assumption
from verify.scan.reading.conventions import Conventions
from verify.scan.reading.questions import Question
from verify.scan.surroundings import Surroundings
from verify.scan.trials import Trial

_MOST_VARIED = 3  # readings whose ambiguous notation is read the other way too
_MOST_WITH_FACTS = 2
_MOST_WEEDED = 5  # facts, each of which is tried for whether it is needed
_MOST_INSTANCES, _MOST_TOGETHER = 5, 3


@dataclass
class Findings:
    true: Trial | None = None
    false: list[Trial] = field(default_factory=list)
    untried: Iterator[Trial] = field(default_factory=lambda: iter(()))


class Finder:
    def __init__(self, links: Sequence[Link], conventions: Conventions) -> None:
        self.conventions, self.around = conventions, Surroundings(links)
        self._found: dict[tuple[Link, Tex], Findings] = {}
        self._barest: dict[Trial, Trial] = {}

    def findings(self, link: Link, statement: Tex | None = None) -> Findings:
        """`statement` stands in for the link's own."""
        key = link, statement or link.tex
        if key not in self._found:
            self._found[key] = found = Findings()
            found.untried = self._trials(*key)
            for trial in found.untried:
                if trial.is_true:
                    found.true = trial
                    break
                found.false += [trial] if trial.tried else []
        return self._found[key]

    def trial(self, question: Question, like: Trial | None = None) -> Trial:
        reading = like and replace(like.reading, kinds=like.reading.kinds or {})
        return Trial.of(question, self.conventions, reading, *[1] * bool(like and like.misfit))

    def _trials(self, link: Link, statement: Tex) -> Iterator[Trial]:
        read: list[Trial] = []
        for question in self.around.questions(link, statement):
            is_hopeless = any(each.misfit for each in read)
            read.append(Trial.of(question, self.conventions, guesses=2) if is_hopeless else self.trial(question))
            self.conventions.learn(read[0].model.kinds if statement is link.tex else {}, link.formula)
            yield read[-1]
        best = sorted(read, key=lambda trial: trial.apart)
        for trial in dict.fromkeys([*read[:1], *best[: _MOST_VARIED - 1]]):
            for choice in list(trial.model.asked):
                other = trial.under(replace(trial.reading, choices=frozenset([choice])))
                yield from [other] if other.is_true or choice == "sigma is the logistic function" else ()
        if link.follows and link.role == "definition":
            read.insert(0, self.trial(Question(link.formula, statement)))
        for trial in dict.fromkeys([*read[:1], *best[: _MOST_WITH_FACTS - 1]]):
            yield from self._with_facts(link, trial)

    def _with_facts(self, link: Link, bare: Trial) -> Iterator[Trial]:
        question = bare.question
        if stated := self.stated(bare):
            yield (bare := bare.under(replace(bare.reading, assumed=frozenset(stated))))
        parts = [question.statement, *(each.right for each in (*question.definitions, *question.equations))]
        near = self.around.facts(link, parts, not bare.is_an_equation)
        facts = tuple(each for each in near if each not in question.borrowed)
        instances = self.around.instances(link, question.expanded(question.statement))[:_MOST_INSTANCES]
        if facts:
            yield (together := self._under(bare, facts))
            if len(facts) > 1 and (not together.tried or link.follows):  # they may belong to different cases
                yield from (self._under(bare, (each,)) for each in facts[:3])
        yield from (self._under(bare, each) for each in instances)
        if instances and len(instances) + len(facts) > 1 and link.role == "derived":
            yield self._under(bare, (*facts, *(fact for each in instances[:_MOST_TOGETHER] for fact in each)))
        guesses = [each for each in bare.model.open if each[1] == "symmetric"]
        if guesses and self.conventions.speaks_of_symmetry and bare.is_an_equation:
            symmetric = bare.under(replace(bare.reading, assumed=frozenset([*stated, *guesses])))
            yield from [symmetric] if symmetric.is_true else ()

    def _under(self, bare: Trial, facts: tuple[Link, ...]) -> Trial:
        trial = self.trial(replace(bare.question, facts=facts), bare)
        stated = frozenset(self.stated(trial))
        return trial if stated <= trial.reading.assumed else trial.under(replace(trial.reading, assumed=stated))

    def stated(self, trial: Trial) -> list[Assumption]:
        """What the text says of each symbol by name. `\\bar x` is a mean."""
        formula = trial.question.formula
        return [
            (head, word) for head, word in trial.model.open if word in {"mean", *self.conventions.called(head, formula)}
        ]

    def barest(self, true: Trial) -> Trial:
        """Without what it borrows in vain."""
        if true not in self._barest:
            self._barest[true] = found = self._weeded(true)
            self._barest[found] = found
        return self._barest[true]

    def _weeded(self, true: Trial) -> Trial:
        for each in sorted(true.reading.assumed):
            if (fewer := true.under(replace(true.reading, assumed=true.reading.assumed - {each}))).is_true:
                true = fewer
        for fact in reversed(true.question.facts if 1 < len(true.question.facts) <= _MOST_WEEDED else ()):
            facts = tuple(each for each in true.question.facts if each is not fact)
            if facts and (fewer := self.trial(replace(true.question, facts=facts), true)).is_true:
                true = fewer
        return true
