"""Evaluates each link under ever fuller readings, and asks the prover about the one that survives."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from verify.documents.source import SourceError
from verify.language.tree.claims import Claim
from verify.run.results import ClaimResult
from verify.scan import properties, prose
from verify.scan.leads import Lead
from verify.scan.links import Link, letters_of
from verify.scan.reading import trees
from verify.scan.reading.conventions import Conventions
from verify.scan.reading.peeling import layers
from verify.scan.reading.proposal import proposal_of
from verify.scan.reading.sketch import Question, Sketch
from verify.scan.surroundings import Surroundings
from verify.scan.suspecting import Suspicion
from verify.scan.trials import Pursuit, Trial

Judge = Callable[[Sequence[Claim]], list[ClaimResult]]
Tell = Callable[[int, int], None]
_SET_ASIDE = {"≈": "an approximation", "≃": "an approximation", "∝": "a proportion"}
_UNSETTLED = {
    "refuted": "it is true of most values, but not of all",
    "undefined": "under this reading, a term of it may have no value",
    "vacuous": "the assumptions of this reading contradict each other",
}
_MOST_LAYERS = 3  # of brackets and operators that are taken off both sides
_MOST_UNREAD = 3  # readings that fail, after which fuller ones would too


@dataclass
class Findings:
    """Of evaluation alone."""

    true: Trial | None
    false: list[Trial]
    errors: list[SourceError]
    misfit: SourceError | None = None


class Inquiry:
    """Of one file."""

    def __init__(self, links: Sequence[Link], conventions: Conventions) -> None:
        self.conventions, self.around = conventions, Surroundings(links)
        self._suspicion = Suspicion(conventions)
        self._found: dict[Link, Findings] = {}

    def pursue(self, link: Link) -> Pursuit:
        if aside := _set_aside(link):
            return Lead(link, "not checked", f"{aside} is set aside")
        found = self.findings(link)
        if found.true:
            return (yield from self._holding(link, found.true, found.false))
        if lead := (yield from self._suspicion.of(link, found.false, self._is_bridged(link))):
            return lead
        if self._is_between_true_links(link) and (lead := self._suspicion.of_remainder(link, found.false)):
            return lead
        if found.misfit and (lead := (yield from self._suspicion.of_shapes(link, found.misfit))):
            return lead
        whole = [trial for trial in found.false if not trial.sketch.question.is_inner_part]
        if not whole:
            return Lead(link, "not checked", found.errors[0].message if found.errors else "it has no value to try")
        reason = prose.reason(link) or "something that the text says"
        return Lead(link, "not checked", f"it is no identity, and may rest on {reason}", whole[0].reading)

    def findings(self, link: Link) -> Findings:
        if link not in self._found:
            self._found[link] = found = Findings(None, [], [])
            for trial in self._trials(link, found):
                if trial.is_true:
                    found.true = trial
                    break
                found.false += [trial] if trial.points else []
        return self._found[link]

    def _sketch(self, question: Question, found: Findings, **limits: int) -> Iterator[Sketch]:
        try:
            sketch = Sketch(question, self.conventions, **limits)
        except SourceError as error:
            found.errors.append(error)
            found.misfit = found.misfit or (error if type(error) is SourceError else None)
        else:
            found.misfit = found.misfit or sketch.misfit
            yield sketch

    def _trials(self, link: Link, found: Findings) -> Iterator[Trial]:
        """`found` grows meanwhile."""
        for question in self.around.questions(link, link.tex):
            if len(found.errors) < _MOST_UNREAD:
                yield from map(Trial, self._sketch(question, found))
        whole = list(found.false)
        for trial in whole[:2] if link.role != "definition" or whole else ():
            yield from self._with_facts(link, trial.sketch, found)
        for trial in whole[:2] if self.conventions.speaks_of_symmetry and link.sign.text == "=" else ():
            if guesses := properties.symmetric(trial.sketch):
                symmetric = Trial(trial.sketch, guesses=guesses)
                yield from [symmetric.with_fewest_facts()] if symmetric.is_true else ()
        if link.role == "derived" and link.sign.text == "=" and all(trial.sketch.is_opaque for trial in whole):
            for parts in list(layers(link.left, link.right))[-_MOST_LAYERS:]:
                chains = [replace(link, left=left, right=right).tex for left, right in parts]
                inner = Question(link.formula, trees.joined(chains, "and"), is_inner_part=True)
                for question in self.around.questions(link, chains[0]) if len(chains) == 1 else [inner]:
                    yield from map(Trial, self._sketch(question, Findings(None, [], []), masks=0))

    def _with_facts(self, link: Link, sketch: Sketch, found: Findings) -> Iterator[Trial]:
        question = sketch.question
        used = [*question.definitions, *(each.link for each in question.equations)]
        parts = [link.tex, *(each.right for each in question.definitions), *(each.right for each in question.equations)]
        facts = tuple(fact for fact in self.around.facts(link, parts, link.sign.text != "=") if fact not in used)
        fuller = next(self._sketch(replace(question, facts=facts), Findings(None, [], [])), sketch) if facts else sketch
        guesses = properties.stated(fuller, self.conventions)
        if fuller.facts or guesses:
            together = Trial(fuller, tuple(fuller.facts), tuple(guesses))
            yield together.with_fewest_facts() if together.is_true else together
            if not together.points and len(fuller.facts) > 1:  # they belong to different cases
                yield from (Trial(fuller, (fact,), tuple(guesses)) for fact in list(fuller.facts)[:2])

    def _is_between_true_links(self, link: Link) -> bool:
        neighbours = link.previous, self.around.after(link)
        return all(
            each and each.role == "derived" and not _set_aside(each) and self.findings(each).true for each in neighbours
        )

    def _is_bridged(self, link: Link) -> Callable[[], bool]:
        """Whether the sides before and after its right side are equal, though that is neither."""

        def is_bridged() -> bool:
            following = self.around.after(link)
            if not following or {link.sign.text, following.sign.text} != {"="} or following.role != "derived":
                return False
            is_closed = letters_of(link.right) <= letters_of(link.left) | letters_of(following.right)
            if not is_closed or self.findings(following).true or not self.findings(following).false:
                return False
            across = Question(link.formula, replace(link, right=following.right).tex)
            return any(Trial(sketch).is_true for sketch in self._sketch(across, Findings(None, [], [])))

        return is_bridged

    def _holding(self, link: Link, trial: Trial, false: Sequence[Trial]) -> Pursuit:
        """What the scan brought in must not hide a slip."""
        if any(remark.weight == "caveat" for remark in prose.remarks_on(link)):
            return Lead(link, "not checked", "its remark may change what it says", trial.reading)
        if lead := (yield from self._suspicion.hidden_by(link, trial, false)):
            return lead
        guesses = [*trial.guesses, *(properties.positive(trial.sketch) if link.sign.text != "=" else ())]
        try:
            proposal = proposal_of(trial.sketch, trial.facts, guesses)
        except SourceError as error:
            return Lead(link, "not checked", error.message, trial.reading)
        result = yield proposal.claim
        if result.verdict == "proved":
            return Lead(link, "holds", "", proposal.reading, proposal)
        why = _UNSETTLED.get(result.verdict, "it is true at random points, but was not proved")
        return Lead(link, "not checked", why, proposal.reading, proposal)


def _set_aside(link: Link) -> str | None:
    for node in link.tex.walk():
        for head, brackets in zip(node.children, node.children[1:], strict=False) if node.kind == "run" else ():
            if head.base.text in ("O", "O_cal", "o", "Theta") and not head.sup and brackets.is_("brackets", "()"):
                return "an order of growth"
    return _SET_ASIDE.get(link.sign.text)


def settle(pursuits: Sequence[Pursuit], judge: Judge, tell: Tell | None = None) -> list[Lead]:
    """Advances all together, so that the workers have many claims at a time."""
    leads: dict[int, Lead] = {}
    answers: dict[int, ClaimResult | None] = dict.fromkeys(range(len(pursuits)))
    while answers:
        asked: dict[int, Claim] = {}
        for number, answer in answers.items():
            try:
                asked[number] = next(pursuits[number]) if answer is None else pursuits[number].send(answer)
            except StopIteration as stop:
                leads[number] = stop.value
            if tell:
                tell(len(leads), len(pursuits))
        answers = dict(zip(asked, judge(list(asked.values())), strict=True))
    return [leads[number] for number in range(len(pursuits))]
