"""The formulas of one theorem, each parsed once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verify.documents.model import Formula
from verify.language.latex.parsing.tree import AS, Tex
from verify.language.latex.reading.formulas import reader_for
from verify.language.latex.reading.parsed import tree_of
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Claiming
from verify.language.papers.letters import mentioned, names_of_subjects
from verify.language.papers.sentences import Clause
from verify.language.syntax.notes import node_of
from verify.language.syntax.surface import Node
from verify.language.syntax.tokens import Token
from verify.language.terms.context import Context
from verify.language.terms.names import Names
from verify.language.terms.terms import term


class Formulas:
    def __init__(self, clauses: Sequence[Clause], names: Names) -> None:
        self.clauses, self._names = clauses, names
        self.nodes: dict[Formula, Node] = {}
        for clause in clauses:
            if clause.approach:
                self._join(clause.formula, clause.approach)
        self.body = [self.tree(each) for clause in clauses for each in (clause.formula, clause.equivalent) if each]
        for quantifier in (each for clause in clauses for each in clause.quantifiers):
            self.node(quantifier.formula)

    def _join(self, limit: Formula, approach: Formula) -> None:
        """As if "F as G" were one formula."""
        first, second = self.tree(limit), self.tree(approach)
        signs = (Token("", "", first.span), Token("", AS, second.span))
        whole = Tex("list", first.span, children=(first, second), signs=signs, remarks=first.remarks + second.remarks)
        self._names.formulas[self.node(limit)] = whole

    def node(self, formula: Formula) -> Node:
        return self.nodes.setdefault(formula, node_of(formula))

    def tree(self, formula: Formula) -> Tex:
        return tree_of(self.node(formula), self._names)

    def part(self, tex: Tex, whole: Formula) -> Node:
        node = replace(self.node(whole), span=tex.span)
        self._names.formulas[node] = tex
        return node

    def reader(self, formula: Formula, context: Context) -> Reader:
        """To look names up with. A conclusion's remarks are weighed where it is read."""
        return reader_for(self.node(formula), context, term, Claiming())[1]

    def mentioned_in(self, clause: Clause) -> set[str]:
        formulas = (clause.formula, clause.equivalent, *(each.constant for each in clause.adjectives))
        return {name for formula in formulas if formula for name in mentioned(self.tree(formula))}

    def bound_in(self, clause: Clause) -> set[str]:
        return {name for each in clause.quantifiers for name in names_of_subjects(self.tree(each.formula))}

    def free_in(self, clause: Clause) -> set[str]:
        return self.mentioned_in(clause) - self.bound_in(clause)
