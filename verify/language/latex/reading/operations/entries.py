"""What is made entry by entry: the positive part."""

from __future__ import annotations

from verify.documents.source import Span
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import ambiguous
from verify.language.terms.entrywise import on_each_entry
from verify.language.tree.expressions import Expr, Matrix
from verify.language.tree.nodes import literal


def positive_part(value: Expr, span: Span, at: Reader) -> Expr:
    if isinstance(value.type, Matrix):
        raise ambiguous(span, "the positive part of each entry", "that of the eigenvalues", "write an entry")
    return on_each_entry(lambda number: at.call("max", span, number, literal(0, span)), value, span, at.context)


# By the word that is written, where nothing declares it.
OF_AN_ARRAY = {"ReLU": positive_part, "relu": positive_part}
