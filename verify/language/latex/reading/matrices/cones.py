"""The symmetric, semidefinite and definite matrices: `\\mathbb{S}^n`, `\\mathbb{S}^n_+`, `\\mathbb{S}^n_{++}`."""

from __future__ import annotations

from typing import NamedTuple

from verify.language.latex.parsing.declarations import crossed
from verify.language.latex.parsing.names import spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.reader import Reader

_BY_SUBSCRIPT = {"": "symmetric", "plus": "psd", "plus_plus": "pd"}


class Cone(NamedTuple):
    predicate: str
    size: Tex


def cone_of(collection: Tex, at: Reader | None = None) -> Cone | None:
    """A declared `S` keeps its own meaning. With no reader, as far as the layout shows."""
    base, size = collection.base, collection.sup
    if not (size and size.kind != "mark" and base.kind == "letter" and base.text.partition("_")[0] == "S"):
        return None
    predicate, sizes = _BY_SUBSCRIPT.get(spelling(collection.sub) if collection.sub else ""), crossed(size)
    is_declared = at is not None and (at.declared(spelling(collection)) or (at.declared(base.text) and not base.font))
    if predicate is None or is_declared or len(sizes) > 2 or len(set(map(spelling, sizes))) > 1:
        return None
    return Cone(predicate, sizes[0]) if collection.sub or base.font in ("blackboard", "bold") else None
