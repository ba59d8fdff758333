"""What is made entry by entry: the positive part, and the `1 - \\sigma(z)` of a vector."""

from __future__ import annotations

from collections.abc import Sequence

from verify.documents.source import Span
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import ambiguous
from verify.language.terms.entrywise import on_each_entry
from verify.language.tree.expressions import Expr, Indexed, Matrix
from verify.language.tree.nodes import is_plain_vector, literal
from verify.language.tree.shorthand import as_one_call


def positive_part(value: Expr, span: Span, at: Reader) -> Expr:
    if isinstance(value.type, Matrix):
        raise ambiguous(span, "the positive part of each entry", "that of the eigenvalues", "write an entry")
    return on_each_entry(lambda number: at.call("max", span, number, literal(0, span)), value, span, at.context)


def with_ones(terms: Sequence[Expr], at: Reader) -> Sequence[Expr]:
    """Beside what was made entry by entry, 1 is a vector of ones. Beside any other vector, a factor is missing."""
    if len(terms) != 2:
        return terms
    return [
        at.call("ones", term.span, other.type.high)
        if term.number == 1 and is_plain_vector(other.type) and isinstance(other.type, Indexed) and _is_entrywise(other)
        else term
        for term, other in (terms, terms[::-1])
    ]


def _is_entrywise(vector: Expr) -> bool:
    if vector.symbol and vector.symbol.value:
        return _is_entrywise(vector.symbol.value)
    return vector.is_("softmax", "hadamard") or as_one_call(vector) is not vector


# By the word that is written, where nothing declares it.
OF_AN_ARRAY = {"ReLU": positive_part, "relu": positive_part}
