"""A proved edit, said in the author's LaTeX. The cache keeps the plain words, which hold for any spelling."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from verify.documents.model import Formula
from verify.documents.source import Span
from verify.language.files.modules import Module
from verify.language.tree.claims import Claim
from verify.language.tree.expressions import Expr
from verify.language.tree.obligations import obligations
from verify.language.tree.printing import brief
from verify.language.tree.walk import subterms
from verify.run.results import ClaimResult, StepResult

_SIGNS = {"<=": "\\le", ">=": "\\ge"}


def in_latex(claim: Claim, result: ClaimResult, modules: Sequence[Module]) -> ClaimResult:
    if not any(step.change for step in result.steps):
        return result
    pieces = (piece for module in modules if module.document for piece in module.document.pieces)
    formulas = [piece for piece in pieces if isinstance(piece, Formula)]
    stated = {each.span: each.statement for each in obligations(claim)}
    steps = (_reworded(step, stated[step.span], formulas) if step.span in stated else step for step in result.steps)
    return replace(result, steps=tuple(steps))


def _reworded(step: StepResult, statement: Expr, formulas: Sequence[Formula]) -> StepResult:
    formula = next((each for each in formulas if _holds(each.span, step.span)), None)
    if formula is None or step.change is None:
        return step
    terms = list(subterms(statement, lets=False, definitions=False))

    def as_typed(found: re.Match[str]) -> str:
        return f"`{_SIGNS.get(found[1]) or _typed(found[1], terms, formula) or found[1]}`"

    return replace(step, change=re.sub("`([^`]*)`", as_typed, step.change))


def _typed(plain: str, terms: Sequence[Expr], formula: Formula) -> str | None:
    """None for a term that has no text of its own, as within a macro or a row of dots."""
    from verify.language.latex.parsing.quoting import quoted  # plain files never load the reader of LaTeX

    for term in (each for each in terms if _holds(formula.span, each.span) and brief(each) == plain):
        is_a_part = any(other.span == term.span and any(each is term for each in other.args) for other in terms)
        text = quoted(term.span, formula)
        is_balanced = sum(map(text.count, ("(", "[", "{"))) == sum(map(text.count, (")", "]", "}")))
        if is_balanced and text.count("\\left") == text.count("\\right") and not is_a_part and "&" not in text:
            return text
    return None


def _holds(outer: Span, inner: Span) -> bool:
    return outer.file == inner.file and outer.start <= inner.start and inner.end <= outer.end
