"""Whether a link that is false under its readings is a slip, or only rests on something that the scan has missed."""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from dataclasses import replace

from verify.advice.expansion import Depth, Expander
from verify.documents.source import SourceError
from verify.fuel import Fuel
from verify.language.latex.parsing.names import spelling
from verify.language.latex.reading.names.scripts import is_transposition
from verify.language.tree.claims import Claim
from verify.language.tree.expressions import Expr, Op
from verify.language.tree.nodes import depth_of
from verify.language.tree.printing import brief, show
from verify.language.tree.substitute import free_symbols
from verify.refute.evaluation import build
from verify.refute.numbers.limits import CANNOT_TELL
from verify.run.results import ClaimResult
from verify.scan import fixes, properties, prose, slips
from verify.scan.leads import Evidence, Lead
from verify.scan.links import Link, has_derivative, letters_of
from verify.scan.mending import Mend, Mender, is_closed
from verify.scan.reading import trees
from verify.scan.reading.conventions import Conventions
from verify.scan.reading.enumerating import MOMENTS
from verify.scan.reading.proposal import proposal_of
from verify.scan.reading.sketch import Question, Sketch
from verify.scan.reading.uses import as_words
from verify.scan.trials import FOR_AN_INEQUALITY, Trial

Doubt = Generator[Claim, ClaimResult, Lead | None]
_LEAST_SIZE, _LEAST_SIZE_ALONE = 7, 12  # nodes: a smaller link is as likely an equation to solve
_SHARE_THAT_IS_LEFT = 4  # at most one in so many monomials, where two sides nearly cancel
_SECONDS_TO_EXPAND = 0.2
_MOST_READINGS = 2  # under which an edit is sought
_MOST_TRANSPOSES = 12  # that are tried on a link whose shapes do not fit


class Suspicion:
    def __init__(self, conventions: Conventions) -> None:
        self._conventions = conventions

    def of(self, link: Link, false: Sequence[Trial], is_bridged: Callable[[], bool]) -> Doubt:
        fit = [trial for trial in false if _may_be_suspect(link, trial)]
        mendable = [trial for trial in fit if not trial.is_an_equation or is_closed(trial.sketch, trial.stated)]
        for trial in mendable[:_MOST_READINGS]:
            mend = _mend(trial) if trial.is_an_equation else _reversal(trial)
            if mend and _is_evidence(link, trial, mend):
                return self._excused(link, trial) or (yield from _suspect(link, trial, mend))
        if fit and link.role == "derived" and not fit[0].sketch.question.is_inner_part and is_bridged():
            why = "its right side differs from the sides before and after it, which are equal"
            return self._excused(link, fit[0]) or Lead(
                link, "suspect", why, fit[0].reading, evidence="bridge", side=link.right
            )
        return None

    def of_remainder(self, link: Link, false: Sequence[Trial]) -> Lead | None:
        """Where the two sides nearly cancel, and nothing in the text says why the rest should."""
        trial = next(iter(false), None)
        if not (trial and trial.is_an_equation and _may_be_suspect(link, trial) and is_closed(trial.sketch, ())):
            return None
        if trial.sketch.is_opaque or len(false) > 1 or prose.reason(link) or prose.properties_near(link.formula):
            return None
        with suppress(*CANNOT_TELL):
            expander, [equation, *_] = Expander(Depth.NAMES, (), Fuel(_SECONDS_TO_EXPAND)), trial.sketch.links
            left, right = equation.args if equation.op is Op.EQUAL else (equation, equation)
            rest = expander.read(build.total([left, build.negated(right)]))
            if 0 < _SHARE_THAT_IS_LEFT * len(rest) <= len(expander.read(left)) + len(expander.read(right)):
                written = brief(build.tidied(expander.write(rest)))
                why = f"the links around it hold, and its two sides differ only by `{written}`"
                return self._excused(link, trial) or Lead(link, "suspect", why, trial.reading, evidence="remainder")
        return None

    def of_shapes(self, link: Link, misfit: SourceError) -> Doubt:
        """Where the shapes do not fit, but with a transpose more or less they do, and the link is true."""
        if (
            link.role != "derived"
            or has_derivative(link.tex)
            or not any(node.sup and is_transposition(node.sup) for node in link.tex.walk())
        ):
            return None
        sides = ((link.right, link.left), (link.left, link.right))
        terms = [(pair[0], term) for pair in sides for term in slips.terms_in(*pair)]
        terms.sort(key=lambda each: not each[1].tex.span.start <= misfit.span.start < each[1].tex.span.end)
        near = [(side, edit) for side, term in terms for edit in slips.of_transposes(term)]
        for side, edit in near[:_MOST_TRANSPOSES] if link.sign.text == "=" else ():
            statement = trees.replaced(link.tex, edit.old, edit.new)
            with suppress(SourceError):
                trial = Trial(Sketch(Question(link.formula, statement), self._conventions, masks=0))
                if trial.is_true and not trial.sketch.is_opaque and len({*map(spelling, statement.children)}) == 2:
                    mend = Mend(edit, side, trees.replaced(side, edit.old, edit.new), statement)
                    change = fixes.in_words(edit, link.formula)
                    why = f"its shapes do not fit, and it becomes an identity if you {change}"
                    lead = Lead(
                        link, "suspect", why, trial.reading, evidence="shape", side=mend.side, fix=_fix(link, mend)
                    )
                    proved = yield (proposal := proposal_of(trial.sketch)).claim
                    return replace(lead, edit=show(proposal.claim.conclusion)) if proved.verdict == "proved" else lead
        return None

    def hidden_by(self, link: Link, true: Trial, false: Sequence[Trial]) -> Doubt:
        """Where a link is true under a reading that would not have noticed a slip."""
        question = true.sketch.question
        borrowed = [*true.facts, *(each.link for each in question.equations), *question.definitions]
        plain = next((trial for trial in false if not trial.sketch.question.is_inner_part), None)
        if borrowed and not true.is_an_equation and true.is_tight:
            return Lead(
                link, "not checked", "with what it borrows it is an equation, so either sign would do", true.reading
            )
        guessed = set(true.guesses) - set(properties.stated(true.sketch, self._conventions))
        for trial in (each for each in false if guessed and each.sketch is true.sketch and not each.guesses):
            if _mend(trial, ["transpose"]):  # a guess at symmetry would hide any slip of this kind
                return Lead(link, "not checked", f"it holds if {' and '.join(true.guesses)}", true.reading)
        if not (borrowed or true.guesses):
            return None
        is_bare = plain and not (plain.facts or plain.sketch.question.equations) and _may_be_suspect(link, plain)
        if (
            plain
            and is_bare
            and true.is_an_equation
            and true.vanishing
            and (mend := _mend(plain, ("sign", "factor", "power")))
        ):
            if not true.guesses and all(each.formula.piece.text not in link.formula.before for each in borrowed):
                return (yield from _suspect(link, plain, mend))
            change = fixes.in_words(mend.edit, link.formula)
            why = f"it holds under a nearby condition. Without that, it becomes an identity if you {change}"
            return Lead(link, "not checked", why, true.reading)
        if true.is_a_special_case:
            return Lead(link, "not checked", "it holds in a special case, where a slip would not show", true.reading)
        return None

    def _excused(self, link: Link, trial: Trial) -> Lead | None:
        """A word counts only if it makes the link true."""
        if word := prose.disclaimer(link):
            return Lead(link, "not checked", f'it is no identity, and the text says "{word}"', trial.reading)
        words = {*prose.properties_near(link.formula), *(["symmetric"] if self._conventions.speaks_of_symmetry else [])}
        for guesses in properties.hinted(trial.sketch, sorted(words)):  # type: ignore[arg-type]
            if (excused := replace(trial, guesses=(*trial.guesses, *guesses))).is_true:
                return Lead(link, "not checked", f"it holds if {' and '.join(guesses)}", excused.reading)
        return None


def _mend(trial: Trial, kinds: Sequence[slips.Kind] | None = None) -> Mend | None:
    if trial.sketch.question.statement.kind != "chain" or not is_closed(trial.sketch, trial.stated):
        return None
    mend = Mender(trial.sketch, trial.points[-1:], trial.stated).mend(kinds)
    steps = mend and trial.sketch.steps(mend.statement)
    others = [*trial.more_points(1, signed=False), *trial.more_points(3, signed=True)] if steps else []
    defined = [point for point in others if steps and trial.sketch.points.gaps(steps, point)]
    return mend if steps and defined and trial.sketch.points.hold(steps, defined) else None


def _reversal(trial: Trial) -> Mend | None:
    statement = trial.sketch.question.statement
    edit = slips.reversed_relation(statement) if statement.kind == "chain" else None
    steps = edit and trial.sketch.steps(edit.new)
    if not (edit and steps and trial.sketch.points.hold(steps, trial.points)):
        return None
    others = trial.more_points(FOR_AN_INEQUALITY, signed=True) or trial.more_points(FOR_AN_INEQUALITY, signed=False)
    return Mend(edit, statement, edit.new, edit.new) if trial.sketch.points.hold(steps, others) else None


def _is_evidence(link: Link, trial: Trial, mend: Mend) -> bool:
    """A factor may go under an `argmin`, or come with a new definition. A gradient may be a row."""
    is_loose = trial.sketch.question.is_inner_part or (link.role != "derived" and not has_derivative(link.left))
    is_rescaled = mend.edit.is_of_a_whole_side or mend.edit.kind in ("symbol", "power")
    is_a_layout = mend.edit.kind == "transpose" and has_derivative(link.tex) and mend.edit.old is mend.side
    return not (is_loose and is_rescaled) and not is_a_layout


def _fix(link: Link, mend: Mend) -> str | None:
    return fixes.fixed(mend.edit, mend.side, mend.mended, link.formula)


def _suspect(link: Link, trial: Trial, mend: Mend) -> Doubt:
    """An inequality is reversed only if that is proved, since random points show little of one."""
    kind = "an identity" if trial.is_an_equation else "true"
    why = f"it becomes {kind} if you {fixes.in_words(mend.edit, link.formula)}"
    evidence: Evidence = mend.edit.kind if link.role == "derived" else "restated"
    lead = Lead(link, "suspect", why, trial.reading, evidence=evidence, side=mend.side, fix=_fix(link, mend))
    guesses = [*trial.guesses, *([] if trial.is_an_equation else properties.positive(trial.sketch))]
    try:
        stated, mended = (proposal_of(trial.sketch, trial.facts, guesses, each) for each in (None, mend.statement))
    except SourceError:
        return lead if trial.is_an_equation else None
    is_proved = (yield mended.claim).verdict == "proved"
    if not (is_proved or trial.is_an_equation):
        return None
    found = (yield stated.claim).counterexample
    edit = show(mended.claim.conclusion) if is_proved else None
    return replace(
        lead, reading=stated.reading, proposal=stated, edit=edit, counterexample=found.values if found else None
    )


def _nodes(expr: Expr) -> list[Expr]:
    """As it is written: nothing is unfolded, and what stands twice counts twice."""
    return [expr, *(node for arg in expr.args for node in _nodes(arg))]


def _misreads_a_moment(link: Link, trial: Trial) -> bool:
    """A variance is read as that of a number, and an expectation that was left whole has a guessed shape."""
    symbols = free_symbols(*trial.sketch.links)
    has_a_variance = any(each.base.text in MOMENTS for node in link.tex.walk() for each in as_words(node.factors))
    is_of_arrays = has_a_variance and any("_in_E" in each.name and depth_of(each.type) > 1 for each in symbols)
    return is_of_arrays or any(each.name.startswith("E_bb_of_") for each in symbols)


def _may_be_suspect(link: Link, trial: Trial) -> bool:
    question, nodes = trial.sketch.question, [node for each in trial.sketch.links for node in _nodes(each)]
    if (
        trial.sketch.variables.is_doubtful
        or link.role == "condition"
        or (link.follows and link.follows not in trial.facts)
    ):
        return False
    if question.is_inner_part and any(node.is_("word", "lim") for node in link.tex.walk()):
        return False
    if _misreads_a_moment(link, trial):
        return False
    if not set(properties.means(trial.sketch)) <= set(trial.guesses):
        return False
    if any(node.number is not None and node.number.denominator > 1 for node in nodes):
        return False
    rights = [each.right for each in question.equations]
    rights += [each.right for each in (*question.definitions, *trial.facts) if each is not link.follows]
    if not all(map(letters_of, rights)):
        return False  # the numbers of an example may belong to another
    if link.role == "definition" and not has_derivative(link.left):
        earlier = question.equations[0].link.formula if question.equations else link.formula
        is_next = link.formula.displays_before - earlier.displays_before <= 1
        if not (is_next or prose.is_said_to_be_rewritten(link.formula)):
            return False
    is_a_step = not link.is_alone or has_derivative(link.left)
    return len(nodes) >= (_LEAST_SIZE if is_a_step and not question.is_inner_part else _LEAST_SIZE_ALONE)
