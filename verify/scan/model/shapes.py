"""Changes the kinds of symbols, where those that the notes suggest do not fit."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from verify.language.latex.parsing.derivatives import derivative_of
from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex
from verify.scan.model import applications
from verify.scan.model.base import Model
from verify.scan.model.values import Misfit
from verify.scan.reading.conventions import USUAL_MATRICES, Key, key_of
from verify.scan.reading.uses import LETTERS_OF_MATRICES, Kind, as_words, is_capital, outermost_symbols


def mended_kinds(model: Model, misfit: Misfit) -> Iterator[Mapping[Key, Kind]]:
    """One more change each, the likeliest first. What was changed before stays."""
    settled = model.reading.kinds or {}
    changes = [(key, kind) for tex, kind in misfit.hints for key in _carriers(model, tex, kind)]
    for _, symbol in outermost_symbols(misfit.where):
        for key in (key_of(symbol, False), key_of(symbol, True)):
            changes += [(key, kind) for kind in model.setting.kinds.get(key, [])[:3]]
    for key, kind in dict.fromkeys(changes):
        # Under such a guess any order of the factors would do.
        is_a_loss = model.kinds.get(key) == "matrix" and (
            key.head in USUAL_MATRICES or (kind == "number" and key.head in LETTERS_OF_MATRICES and key.rank < 2)
        )
        if key not in settled and model.kinds.get(key, kind) != kind and not is_a_loss:
            yield {**settled, key: kind}


def _carriers(model: Model, tex: Tex, kind: Kind) -> Iterator[Key]:
    """The symbols that may give a term this kind: its last factor first."""
    factors = list(as_words(tex.factors))
    while factors:
        last = factors.pop()
        if factors and (symbol := applications.callee(model, factors[-1], [last])):
            factors.pop()
            if factors and derivative_of(factors[-1]):
                yield from _carriers(model, last.base.children[0].members[0], kind)
            yield key_of(symbol, True)
        elif derivative := derivative_of(last):
            yield from (key for each in derivative.variables for key in _carriers(model, each, kind))
        elif symbol := lettered(last):
            is_possible = kind == "number" or kind in model.setting.kinds.get(key_of(symbol, False), ())
            yield from [key_of(symbol, False)] if is_possible or is_capital(symbol) else []
        elif Key(spelling(last), False, 0, True) in model.kinds:
            yield Key(spelling(last), False, 0, True)
        elif last.base.children and (last.base.is_("brackets", "()", "[]", "{}") or last.base.kind != "brackets"):
            inner = last.base.children[0]
            yield from _carriers(model, inner.children[0] if inner.kind in ("sum", "list") else inner, kind)
