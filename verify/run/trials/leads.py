"""The leads on one unknown step, as text. A worker calls this after all verdicts are in."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import zip_longest

from verify.advice.unsettled import lemmas
from verify.advice.unsettled.latex import in_latex
from verify.advice.unsettled.leads import Leads
from verify.fuel import Fuel
from verify.language.tree.claims import Claim, Fact, Hint, Need, Obligation
from verify.language.tree.expressions import Expr
from verify.language.tree.printing import show, show_entry, show_hint
from verify.refute import Counterexample
from verify.run.results import Lemma, Nearest, Part, StepResult, Tries
from verify.run.trials.notation import Notation


def leads_on(
    claim: Claim, step: Need | Obligation, offered: Mapping[Claim, str | None], notation: Notation, seconds: float
) -> StepResult | None:
    """A result that holds only them, unless the clock had a hand in it. Each theorem comes with its `use`."""
    fuel, writer = Fuel(seconds), _Writer(claim, step, offered, notation)
    leads = Leads(claim, step, fuel, lambda lemma: writer.lemma(lemma) is not None)
    leads.seek(list(offered))
    return None if fuel.was_stopped else writer.result(leads)


def _values_of(found: Counterexample) -> str:
    rows = (f"with {', '.join(f'{name} = {value}' for name, value in row.items())}" for row in found.outcomes)
    return "; ".join(filter(None, [", ".join(f"{name} = {value}" for name, value in found.values.items()), *rows]))


class _Writer:
    def __init__(
        self, claim: Claim, step: Need | Obligation, offered: Mapping[Claim, str | None], notation: Notation
    ) -> None:
        self.claim, self.step, self.offered, self.notation = claim, step, offered, notation

    def result(self, leads: Leads) -> StepResult:
        sample, nearest = leads.sample, self._nearest(leads)
        against = _values_of(sample.against) if sample.against else None
        result = StepResult(
            "",
            self.step.span,
            "",
            "unknown",
            left=tuple(Part(each.kind, each.about, self._shown(each.goal.whole)) for each in leads.left),
            lemma=leads.lemma and self.lemma(leads.lemma),
            nearest=nearest,
            tries=Tries(sample.drawn, len(sample.points), sample.held, against) if sample.drawn else None,
        )
        return (
            replace(result, suggestion=nearest.name, suggested_use=nearest.use) if leads.closing and nearest else result
        )

    def _nearest(self, leads: Leads) -> Nearest | None:
        if found := leads.nearest:
            hint, says = found.instance.hint, self._shown(found.instance.conclusion)
            missing = tuple(map(self._shown, found.missing))
            return Nearest(hint.name, show_hint(hint), says, found.closes, missing, self._use(hint))
        if (bare := leads.closing) and isinstance(bare.source, Claim):
            return Nearest(bare.name, bare.name, show(bare.source.conclusion), True, use=self._use(bare))
        return None

    def _use(self, hint: Hint) -> str | None:
        return self.offered.get(hint.source) if isinstance(hint.source, Claim) else None

    def _shown(self, statement: Expr) -> str:
        typed = self.notation.typed
        return f"${text}$" if typed is not None and (text := in_latex(statement, typed)) else show(statement)

    def lemma(self, lemma: lemmas.Lemma) -> Lemma | None:
        """None if the file has no way to say it."""
        step = self.step
        is_named = isinstance(step, Obligation) and (step.only or self.claim.is_check)
        labels = list(self._labels(len(lemma.lines))) if is_named else []
        lines = [self._line(line, label) for line, label in zip_longest(lemma.lines, labels)]
        if None in lines:
            return None
        use = next(filter(None, (self._use(line.hint) for line in lemma.lines if line.hint)), None)
        return Lemma(
            tuple("\n".join(filter(None, lines)).split("\n")),
            lemma.is_proved,
            use,
            step in self.claim.needs,
            ", ".join(labels) or None,
        )

    def _labels(self, count: int) -> Iterator[str]:
        taken = {entry.label for entry in self.step.scope if isinstance(entry, Fact)}
        names = (
            f"{self.claim.name}_gap_{number}" if self.claim.is_check else f"gap_{number}"
            for number in range(1, len(taken) + count + 1)
        )
        yield from [name for name in names if name not in taken][:count]

    def _line(self, line: lemmas.Line, label: str | None) -> str | None:
        comment, claim = self.notation.comment, self.claim
        by = f" by {show_hint(line.hint)}" if line.hint else ""
        if self.step in claim.needs:  # no step can stand in a statement
            return None if line.has_a_reason else comment.format(f"assume {show(line.statement)}")
        if (claim.is_check or claim.is_printed) and (line.induction or line.within):  # a comment holds no proof
            return None
        if claim.is_check:
            formula = in_latex(line.statement, self.notation.typed or {})
            return formula and f"{comment.format(f'check {label}{by}')}\n$${formula}$$"
        if line.induction:
            by = f" proof induct {line.induction.symbol.name} base proof qed step proof qed qed"
        elif line.within:
            opening = (
                f"{'assume' if isinstance(each, Fact) else 'fix'} {show_entry(each)}" for each in line.within.around
            )
            by = f" proof {' '.join(opening)} have {show(line.within.statement)}{by} qed"
        return comment.format(f"have {f'{label}: ' if label else ''}{self._shown(line.statement)}{by}")
