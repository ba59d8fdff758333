"""Advice, said in the author's LaTeX. The cache keeps the plain words, which hold for any spelling."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from verify.documents.changes import latex_sign
from verify.documents.model import Formula
from verify.documents.source import Span
from verify.language.files.modules import Module
from verify.language.tree.claims import Claim, Need, Obligation
from verify.language.tree.expressions import TRUTH, Expr, Op
from verify.language.tree.obligations import obligations
from verify.language.tree.printing import brief
from verify.language.tree.walk import subterms
from verify.run.results import ClaimResult, StepResult
from verify.run.trials.notation import Notation

MOST_QUOTED = 120  # terms of one step


def in_latex(claim: Claim, result: ClaimResult, modules: Sequence[Module]) -> ClaimResult:
    if not any(step.change for step in result.steps):
        return result
    formulas = _formulas(modules)
    stated = {each.span: each.statement for each in obligations(claim)}
    steps = (_reworded(step, stated[step.span], formulas) if step.span in stated else step for step in result.steps)
    return replace(result, steps=tuple(steps))


def notation_of(claim: Claim, step: Need | Obligation, modules: Sequence[Module]) -> Notation:
    is_tex = step.span.file.lower().endswith(".tex")
    comment = "{}" if not (claim.is_check or claim.is_printed) else "% verify: {}" if is_tex else "<!-- verify: {} -->"
    statement = step.term if isinstance(step, Need) else step.statement
    formula = next((each for each in _formulas(modules) if _holds(each.span, statement.span)), None)
    if formula is None:
        return Notation(comment)
    terms = list(subterms(statement, lets=False, definitions=False))
    plain = dict.fromkeys(brief(term) for term in terms[:MOST_QUOTED] if term.type != TRUTH and term.number is None)
    return Notation(comment, {each: _bare(text) for each in plain if (text := _typed(each, terms, formula))})


def _bare(text: str) -> str:
    """Without brackets around the whole."""
    found = re.fullmatch(r"(?:\\left|\\[bB]igg?l?)?\((.*?)(?:\\right|\\[bB]igg?r?)?\)", text)
    depths = accumulate((char == "(") - (char == ")") for char in (found[1] if found else ""))
    return found[1].strip() if found and min(depths, default=0) >= 0 else text


def _formulas(modules: Sequence[Module]) -> list[Formula]:
    pieces = (piece for module in modules if module.document for piece in module.document.pieces)
    return [piece for piece in pieces if isinstance(piece, Formula)]


def _reworded(step: StepResult, statement: Expr, formulas: Sequence[Formula]) -> StepResult:
    formula = next((each for each in formulas if _holds(each.span, step.span)), None)
    if formula is None or step.change is None:
        return step
    terms = list(subterms(statement, lets=False, definitions=False))

    def as_typed(found: re.Match[str]) -> str:
        return f"`{_typed(found[1], terms, formula) or latex_sign(found[1])}`"

    return replace(step, change=re.sub("`([^`]*)`", as_typed, step.change))


def _typed(plain: str, terms: Sequence[Expr], formula: Formula) -> str | None:
    """None for a term that has no text of its own, as within a macro or a row of dots."""
    from verify.language.latex.parsing.quoting import quoted  # plain files never load the reader of LaTeX

    for term in (each for each in terms if _holds(formula.span, each.span) and brief(each) == plain):
        if term.op is Op.RANGE:  # its place is that of its index
            continue
        is_a_part = any(other.span == term.span and any(each is term for each in other.args) for other in terms)
        text = quoted(term.span, formula)
        is_balanced = sum(map(text.count, ("(", "[", "{"))) == sum(map(text.count, (")", "]", "}")))
        if is_balanced and text.count("\\left") == text.count("\\right") and not is_a_part and "&" not in text:
            return text
    return None


def _holds(outer: Span, inner: Span) -> bool:
    return outer.file == inner.file and outer.start <= inner.start and inner.end <= outer.end
