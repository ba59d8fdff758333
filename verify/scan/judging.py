"""Tries each link under ever fuller readings, until one holds or none is left."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from verify.documents.source import SourceError
from verify.language.statements.checks import check_claim
from verify.language.terms.operators import negated
from verify.language.tree.claims import Claim
from verify.language.tree.expressions import Binder, Expr, Function, Op
from verify.language.tree.printing import show
from verify.language.tree.substitute import free_symbols, mention, root_of, substitute
from verify.run.results import ClaimResult, Value
from verify.scan import surroundings
from verify.scan.conventions import Conventions
from verify.scan.links import Link, has_derivative, letters_of
from verify.scan.peeling import layers
from verify.scan.proposal import Proposal, Question, propose
from verify.scan.surroundings import Surroundings

Status = Literal["holds", "suspect", "not checked"]
# A claim, and whether an edit is wanted if it is false.
Request = tuple[Claim, bool]
Tried = Sequence[tuple[Proposal, ClaimResult]]
Judge = Callable[[Sequence[Claim], bool], list[ClaimResult]]

# Dropping a term or a factor is what a fact in the prose does, so it is no evidence of a slip.
_SLIPS = (
    "change the sign",
    "multiply",
    "divide",
    "transpose",
    "drop the transpose",
    "drop the square",
    "square",
    "exchange",
    "write",
)
_LEAST_SIZE, _LEAST_SIZE_ALONE = 7, 14  # nodes: a smaller link is as likely an equation to solve


@dataclass(frozen=True)
class Lead:
    link: Link
    status: Status
    why: str
    proposal: Proposal | None = None
    edit: str | None = None
    counterexample: dict[str, Value] | None = None


class Inquiry:
    """Of one file."""

    def __init__(self, links: Sequence[Link], conventions: Conventions, text: str) -> None:
        self.conventions, self.around = conventions, Surroundings(links, conventions)
        self.speaks_of_symmetry = surroundings.speaks_of_symmetry(text)

    def pursue(self, link: Link) -> Generator[Request, ClaimResult, Lead]:
        tried: list[tuple[Proposal, ClaimResult]] = []
        errors: list[SourceError] = []
        for question in self._questions(link, tried):
            try:
                proposal = propose(question, self.conventions)
            except SourceError as error:
                errors.append(error)
                continue
            if any(proposal.comments == earlier.comments for earlier, _ in tried):
                continue
            result = yield proposal.claim, False
            if result.verdict == "proved":
                return (yield from self._holding(link, proposal, tried))
            tried.append((proposal, result))
        tried = [(proposal, result) for proposal, result in tried if not proposal.question.is_inner_part]
        if not tried:
            return Lead(link, "not checked", errors[0].message if errors else "nothing is known of its left side")
        return (yield from self._doubt(link, tried))

    def _holding(self, link: Link, proposal: Proposal, tried: Tried) -> Generator[Request, ClaimResult, Lead]:
        """An assumption that the scan brought in must not hide a slip."""
        if any(remark.weight == "caveat" for remark in surroundings.remarks_on(link)):
            return Lead(link, "not checked", "its remark may change what it says", proposal)
        if _assumes_symmetry(proposal) and not self.speaks_of_symmetry:
            return Lead(link, "not checked", "it holds if the matrices are symmetric", proposal)
        unaided = [(each, result) for each, result in tried if not each.question.facts]
        if unaided and proposal.question.facts and not _assumes_symmetry(proposal):
            doubt = yield from self._doubt(link, unaided)
            if doubt.status == "suspect":
                return Lead(
                    link, "not checked", f"it holds under a nearby condition. Without it, {doubt.why}", proposal
                )
        return Lead(link, "holds", "", proposal)

    def _questions(self, link: Link, tried: Tried) -> Iterator[Question]:
        """`tried` grows meanwhile."""
        yield from self.around.questions(link)
        if tried and link.role != "condition":
            fullest = tried[-1][0].question
            for fact in self.around.facts(link, fullest.definitions):
                if tried[-1][1].timed_out:
                    break  # more assumptions would only take longer
                yield replace(fullest, facts=(*fullest.facts, fact))
                fullest = fullest if tried[-1][1].verdict in _UNSETTLED else tried[-1][0].question
            yield replace(fullest, symmetric=True, positive=link.sign.text != "=")
        is_plainly_false = any(
            result.verdict == "refuted" and not proposal.has_unknown_functions for proposal, result in tried
        )
        if link.role == "derived" and link.sign.text == "=" and not is_plainly_false:
            for parts in layers(link.left, link.right):
                count = len(tried)
                yield from self.around.questions(link, parts)
                if any(not proposal.has_unknown_functions for proposal, _ in tried[count:]):
                    break

    def _doubt(self, link: Link, tried: Tried) -> Generator[Request, ClaimResult, Lead]:
        settled = [(proposal, result) for proposal, result in tried if result.verdict not in _UNSETTLED] or tried
        proposal, result = settled[-1]
        if result.verdict != "refuted":
            return Lead(
                link, "not checked", _UNSETTLED.get(result.verdict, "it was neither proved nor refuted"), proposal
            )
        why = "it is no identity, so it may rest on something that the text says"
        is_weak = proposal.has_unknown_functions or (
            link.is_alone and link.role == "derived" and not has_derivative(link.left)
        )
        if reason := surroundings.prose_reason(link, is_weak):
            return Lead(link, "not checked", f"it is no identity, and may rest on {reason}", proposal)
        if not _may_be_suspect(link, proposal):
            return Lead(link, "not checked", why, proposal)
        values = result.counterexample.values if result.counterexample else None
        refuted = [each for each, outcome in settled if outcome.verdict == "refuted"]
        # The plainest reading first, as its edit is the easiest to follow.
        for candidate in dict.fromkeys([refuted[0], proposal]):
            advised = yield candidate.claim, True
            step = next((step for step in advised.steps if step.edit), None)
            values = advised.counterexample.values if advised.counterexample else None
            if step and (step.change or "").startswith(
                _SLIPS if candidate.claim.conclusion.op is Op.EQUAL else "reverse"
            ):
                return Lead(
                    link, "suspect", f"it becomes an identity if you {step.change}", candidate, step.edit, values
                )
        for name, edited in _with_a_sign_changed(proposal.claim):
            if (yield edited, False).verdict == "proved":
                why = f"it becomes an identity if you change the sign of `{name}` on the right"
                return Lead(link, "suspect", why, proposal, show(edited.conclusion), values)
        return Lead(link, "not checked", why, proposal)


_UNSETTLED = {
    "undefined": "under this reading, a term of it may have no value",
    "vacuous": "the assumptions of this reading contradict each other",
}


def _assumes_symmetry(proposal: Proposal) -> bool:
    return proposal.question.symmetric and any("^T = " in comment for comment in proposal.comments)


def _nodes(expr: Expr) -> list[Expr]:
    """As it is written: nothing is unfolded, and what stands twice counts twice."""
    return [expr, *(node for arg in expr.args for node in _nodes(arg))]


def _varies_a_constant(node: Expr) -> bool:
    """No one differentiates a name in a variable that it lacks, so the reading has missed what the name stands for."""
    return node.op is Op.GRAD and root_of(node.args[1]) not in free_symbols(node.args[0])


def _may_be_suspect(link: Link, proposal: Proposal) -> bool:
    statement = proposal.claim.conclusion
    nodes = _nodes(statement)
    if proposal.is_doubtful or proposal.question.is_inner_part or link.follows or link.role == "condition":
        return False
    if any((node.number is not None and node.number.denominator > 1) or _varies_a_constant(node) for node in nodes):
        return False
    if not all(letters_of(definition.right) for definition in proposal.question.definitions):
        return False  # the numbers of an example may belong to another
    if link.role == "definition" and not surroundings.is_said_to_be_rewritten(link.formula):
        return False
    if not link.is_alone or has_derivative(link.left):
        return len(nodes) >= _LEAST_SIZE or not link.is_alone and statement.op is Op.EQUAL
    return statement.op is Op.EQUAL and not proposal.has_unknown_functions and len(nodes) >= _LEAST_SIZE_ALONE


def _with_a_sign_changed(claim: Claim) -> Iterator[tuple[str, Claim]]:
    """One slip that was copied along: `x - c` for `x + c` in every place."""
    link = claim.conclusion
    if link.op is not Op.EQUAL:
        return
    left, right = link.args
    names = [node.symbol.name for node in _nodes(right) if node.symbol]
    for entry in claim.scope:
        if isinstance(entry, Binder) and not entry.domain and not isinstance(entry.symbol.type, Function):
            symbol = entry.symbol
            if names.count(symbol.name) > 1 and symbol in free_symbols(left):
                changed = substitute(right, {symbol: negated(mention(symbol, right.span), right.span)})
                yield (
                    symbol.name,
                    check_claim(claim.name, claim.span, claim.scope, (), [replace(link, args=(left, changed))]),
                )


def settle(pursuits: Sequence[Generator[Request, ClaimResult, Lead]], judge: Judge) -> list[Lead]:
    """Advances all together, so that the workers have many claims at a time."""
    leads: dict[int, Lead] = {}
    answers: dict[int, ClaimResult | None] = dict.fromkeys(range(len(pursuits)))
    while answers:
        requests: dict[int, Request] = {}
        for number, answer in answers.items():
            try:
                requests[number] = next(pursuits[number]) if answer is None else pursuits[number].send(answer)
            except StopIteration as stop:
                leads[number] = stop.value
        answers = {}
        for advice in (False, True):
            asked = {number: claim for number, (claim, wanted) in requests.items() if wanted == advice}
            answers.update(zip(asked, judge(list(asked.values()), advice), strict=True))
    return [leads[number] for number in range(len(pursuits))]
