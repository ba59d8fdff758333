"""The slips that are made with matrices."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from verify.advice.sites import Edit, Site
from verify.language.tree.built_ins import built_in
from verify.language.tree.expressions import REAL, Expr, Matrix, Number, Op
from verify.language.tree.nodes import is_square
from verify.language.tree.printing import brief
from verify.language.tree.walk import subterms
from verify.refute.evaluation import build

# What each is mistaken for.
_KIN = {
    "pd": "psd",
    "eigmax": "eigmin",
    "eigmin": "eigmax",
    "opnorm": "norm",
    "norm": "opnorm",
    "row": "col",
    "col": "row",
}


def transposes(site: Site) -> Iterator[Edit]:
    term = site.term
    if term.op is Op.INDEX and is_square(term.args[0].type):
        swapped = replace(term, args=(term.args[0], term.args[2], term.args[1]))
        yield site.with_term(swapped, f"exchange the indices of `{brief(term)}`")
    elif not is_square(term.type) or (site.parent and site.parent.term.op is Op.TRANSPOSE):
        return
    elif term.op is Op.TRANSPOSE:
        yield site.with_term(term.args[0], f"drop the transpose from `{brief(term)}`")
    elif term.op is Op.PRODUCT:
        left, right = term.args
        factors = (right, left) if is_square(left.type) else (build.transposed(right), build.transposed(left))
        yield site.with_term(build.matrix_product(*factors), f"exchange the factors of `{brief(term)}`")
    elif not term.is_(Op.ZERO, "eye", Op.NEGATE):
        yield site.with_term(build.transposed(term), f"transpose `{brief(term)}`")


def inverses(site: Site) -> Iterator[Edit]:
    term, around = site.term, site.parent.term if site.parent else None
    if term.is_("inv"):
        yield site.with_term(term.args[0], f"drop the inverse from `{brief(term)}`")
    elif term.is_("det", "eigmin", "eigmax") and not site.is_in_an_inequality:
        yield site.with_term(build.quotient(build.number(1), term), f"take the reciprocal of `{brief(term)}`")
    elif is_square(term.type) and not term.is_(Op.ZERO, "eye", Op.NEGATE) and not (around and around.is_("inv")):
        yield site.with_term(build.node(built_in("inv"), term.type, term), f"invert `{brief(term)}`")


def powers_of_the_size(site: Site, statement: Expr) -> Iterator[Edit]:
    """A factor leaves a determinant once for each row."""
    term = site.term
    is_a_factor = site.parent is not None and site.parent.term.op in (Op.MULTIPLY, Op.DIVIDE)
    if not (is_a_factor and isinstance(term.type, Number)) or any(part.is_("det") for part in subterms(term)):
        return
    for shape in (part.args[0].type for part in subterms(statement) if part.is_("det")):
        if isinstance(shape, Matrix):
            raised = build.node(Op.POWER, REAL, term, shape.rows)
            yield site.with_term(raised, f"write `{brief(raised)}` for `{brief(term)}`")


def kindred_operators(site: Site) -> Iterator[Edit]:
    term = site.term
    if term.is_("psd", "pd") and (gap := term.args[0]).op is Op.ADD:
        reversed_gap = build.total(map(build.negated, reversed(gap.args)))
        yield site.with_term(replace(term, args=(reversed_gap,)), "reverse the order of the matrices")
    shape = term.args[0].type if term.is_(*_KIN) else None
    if shape and (is_square(shape) if term.is_("row", "col") else isinstance(shape, Matrix)):
        other = replace(term, op=built_in(_KIN[str(term.kind)]))
        yield site.with_term(other, f"write `{brief(other)}` for `{brief(term)}`")
