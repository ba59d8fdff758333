"""Notations that only arrays have."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex

# Of symmetric matrices, or of vectors entry by entry: the sign that the left side less the right may have.
CONIC_ORDERS = {"≻": 1, "≽": 1, "⪰": 1, "≺": -1, "≼": -1, "⪯": -1}
EIGENVALUES = ("lambda_max", "lambda_min")
SINGULAR_VALUES = ("sigma_max", "sigma_min")
SPECTRAL_NORMS = ("op", "spec", "sp")
OF_ARRAYS = ("det", "diag", "Diag", "softmax", *EIGENVALUES, *SINGULAR_VALUES)
PRODUCTS_OF_ARRAYS = ("⊙", "⊗")


def function_of_arrays(head: Tex, rest: Sequence[Tex]) -> str:
    """Its name, if it is one. Without an argument, `\\lambda_{\\max}` is only a number."""
    if head.base.kind == "word":
        return head.base.text if head.base.text in OF_ARRAYS and rest else ""
    name = f"{head.base.text}_{spelling(head.sub)}" if head.sub else ""
    is_applied = rest and rest[0].base.is_("brackets", "()", "[]") and rest[0].base.children
    return name if name in OF_ARRAYS and is_applied else ""


def has_blocks(matrix: Tex) -> bool:
    """Whether a matrix that is written out has capitals for its parts."""
    return any(_capitals(part) for row in matrix.children for part in row.children)


def written_size(nodes: Iterable[Tex]) -> int | None:
    """The longer side of the first array that is written out, unless any has blocks."""
    written = [node for node in nodes if node.kind == "matrix" and node.children]
    written = [each for each in written if not any(node.is_("symbol", "…") for node in each.walk())]
    if not written or any(map(has_blocks, written)):
        return None
    return max(len(written[0].children), len(written[0].children[0].children))


def entrywise_functions(nodes: Iterable[Tex]) -> set[str]:
    """`\\sigma`, and any whose derivative is a factor of an entrywise product or stands in a diagonal."""
    runs = [node.children for node in nodes if node.kind == "run"]
    has_a_sign = any(each.is_("times", "⊙") or each.is_("word", "diag") for run in runs for each in run)
    symbols = (
        lettered(head) for run in runs for head, brackets in pairwise(run) if brackets.base.is_("brackets", "()")
    )
    return {"sigma", *(each.stem for each in symbols if has_a_sign and each and "prime" in each.marks)}


def taken_as_symmetric(tex: Tex) -> Iterator[str]:
    """The letters whose place needs that: under an eigenvalue or a root, in an order, or as the weight of a norm."""
    for node in tex.walk():
        pairs = pairwise(node.children) if node.kind == "run" else ()
        places = [
            brackets.base.children[0] for head, brackets in pairs if function_of_arrays(head, [brackets]) in EIGENVALUES
        ]
        places += node.children if any(sign.text in CONIC_ORDERS for sign in node.signs) else ()
        places += [node.sub] if node.sub and node.base.is_("brackets", "‖‖") else ()
        places += node.children[:1] if node.sup and is_a_fraction(node.sup) else ()
        for term in (each for place in places for each in (place.children if place.kind == "sum" else [place])):
            yield from found if len(found := _capitals(term)) == 1 else ()


def _capitals(term: Tex) -> list[str]:
    terms = term.children if term.kind == "sum" else [term]
    symbols = (lettered(each) for part in terms for each in part.factors if each.base.kind != "word")
    return [each.head for each in symbols if each and each.stem[0].isupper()]


def is_a_fraction(power: Tex) -> bool:
    return not power.letters and any(each.kind == "fraction" or each.is_("times", "/") for each in power.walk())
