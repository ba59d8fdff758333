"""Everyday notation for mathematics that the language lacks. Its error names that cause."""

from __future__ import annotations

from verify.documents.source import SourceError
from verify.language.latex.parsing.names import Lettered, spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import not_read
from verify.language.terms.names import Undeclared
from verify.language.tree.expressions import Matrix

_WORDS = {
    "det": ("a determinant", "for one that is not 0, write `invertible(A)`"),
    **dict.fromkeys(("lim", "limsup", "liminf"), ("a limit", "leave this formula unchecked")),
    "arg": ("an angle", "for an optimiser, write `\\arg\\min_x`"),
}
# An author's own definition of these is taken.
_DEFINABLE = {
    "diag": "it is built in only of one vector, as `\\operatorname{diag}(p)`",
    **dict.fromkeys(("lambda_max", "lambda_min"), "eigenvalues are not built in, so bound `x^T A x` for every `x`"),
    **dict.fromkeys(("sigma_max", "sigma_min"), "singular values are not built in, so bound `\\|Ax\\|` for every `x`"),
}


def lacking(symbol: Lettered, item: Tex, following: Tex | None, at: Reader) -> SourceError | None:
    """Of a name that nothing declares."""
    is_word, is_applied = item.base.kind == "word", following is not None and following.base.is_("brackets")
    if is_word and symbol.head in _WORDS:
        what, fix = _WORDS[symbol.head]
        return not_read(item.span, f"`{symbol.head}`, which is {what},", fix)
    name = symbol.head if is_word else spelling(item)
    if name in _DEFINABLE and (is_word or is_applied):
        return Undeclared(item.span, name, _DEFINABLE[name])
    matrix = at.variable(symbol.stem, item.span) if symbol.marks == ("dagger",) else None
    if matrix and isinstance(matrix.type, Matrix):
        return Undeclared(item.span, symbol.head, "a pseudoinverse is not built in, so say what it is with `let`")
    return None
