"""Refuses a letter that may be inside a "for all" or outside it, and one that may be new or old."""

from __future__ import annotations

from collections.abc import Collection

from verify.documents.source import SourceError
from verify.language.latex.parsing.names import spelling
from verify.language.papers.adjectives import CONSTANTS, OF_CHANCE, POSSESSIONS
from verify.language.papers.formulas import Formulas
from verify.language.papers.letters import declares, mentioned, names_of_subjects, subjects
from verify.language.papers.sentences import Clause


def check_the_reach(formulas: Formulas, restricted: Collection[str]) -> None:
    """`restricted` has the names of which earlier comments assume something."""
    used: set[str] = set()
    for clause in formulas.clauses:
        _check_is_outside(clause, formulas)
        _check_does_not_vary(clause, formulas)
        tex = formulas.tree(clause.formula)
        for name in subjects(tex) if clause.exists else ():
            if spelling(name) in used or (spelling(name) in restricted and not declares(tex)):
                raise SourceError(
                    name.span, "this name is already in use, so it may be a new one or the old: rename it"
                )
        used |= formulas.free_in(clause)


def _check_is_outside(clause: Clause, formulas: Formulas) -> None:
    """The "where x > 0" after "for all x" may restrict it, hold for each x, or be about another x."""
    for quantifier in clause.preceding:
        if shared := names_of_subjects(formulas.tree(quantifier.formula)) & formulas.free_in(clause):
            fix = 'put it before the "for all", or join a condition to that with "such that" and no comma'
            raise SourceError(clause.formula.span, f'this may be about the `{min(shared)}` of the "for all": {fix}')


def _check_does_not_vary(clause: Clause, formulas: Formulas) -> None:
    """What is named within a "for all" may be another for each value."""
    bound = formulas.bound_in(clause)
    leading = {name for each in clause.within for name in names_of_subjects(formulas.tree(each.formula))}
    named = [(name, leading) for name in subjects(formulas.tree(clause.formula)) if clause.exists]
    for each in clause.adjectives:
        varying = bound & mentioned(formulas.tree(clause.formula))
        if each.name in CONSTANTS and varying:
            raise SourceError(each.span, "this may say that all of them are equal: write that as a formula")
        if each.name in POSSESSIONS and each.name not in OF_CHANCE and each.constant and clause.role != "conclusion":
            named.append((formulas.tree(each.constant), varying))
    for name, letters in named:
        if missing := letters - mentioned(name):
            fix = "give it that index, or state what holds of it as a formula"
            raise SourceError(name.span, f"this may be another for each `{min(missing)}`: {fix}")
