"""Everyday notation for mathematics that the language lacks. Its error names that cause."""

from __future__ import annotations

from verify.documents.source import SourceError
from verify.language.latex.parsing.names import Lettered
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import not_read
from verify.language.terms.names import Undeclared
from verify.language.tree.expressions import Matrix

_WORDS = {
    **dict.fromkeys(("limsup", "liminf"), ("an upper or lower limit", "write `\\lim`, or state a bound")),
    "arg": ("an angle", "for an optimiser, write `\\arg\\min_x`"),
}


def lacking(symbol: Lettered, item: Tex, at: Reader) -> SourceError | None:
    """Of a name that nothing declares."""
    if item.base.kind == "word" and symbol.head in _WORDS:
        what, fix = _WORDS[symbol.head]
        return not_read(item.span, f"`{symbol.head}`, which is {what},", fix)
    matrix = at.variable(symbol.stem, item.span) if symbol.marks == ("dagger",) else None
    if matrix and isinstance(matrix.type, Matrix):
        return Undeclared(item.span, symbol.head, "a pseudoinverse is not built in, so say what it is with `let`")
    return None
