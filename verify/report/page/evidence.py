"""A counterexample on the page: a table of its values, and a drawing."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from markupsafe import Markup

from verify.language.files.modules import Loader
from verify.language.tree.claims import Claim, Scope, symbol_of
from verify.language.tree.expressions import TRUTH, Binder, Expr, Function, Indexed, Matrix, Op, SetOf, Symbol
from verify.language.tree.nodes import literal
from verify.language.tree.printing import show
from verify.language.tree.substitute import substitute
from verify.language.tree.walk import subterms
from verify.report.diagnostics import MOST_OUTCOMES
from verify.report.drawing.chance import of_chance
from verify.report.drawing.scene import Scene
from verify.report.drawing.svg import figure
from verify.report.markup import Content, tag
from verify.report.page import typeset
from verify.report.text import shorten, written
from verify.run.results import Counterexample, Value
from verify.run.workers.packing import packed
from verify.run.workers.pool import Pool

DRAWING_SECONDS = 5.0
LONGEST_VALUE = 2_000
MOST_SEARCHED = 200  # relations, for the term of which a side's value is given


def evidence(found: Counterexample, claim: Claim, scope: Scope, statement: Expr, pool: Pool) -> Markup:
    """`found` meets `scope`, which is the claim's or a step's, and breaks `statement`."""
    texts = {name: written(value) for name, value in found.values.items()}
    rows = _rows(found, texts, scope, statement)
    has_rows = any((texts, found.lets, found.at, found.sides)) or not found.outcomes
    table = tag("table", tag("caption", "Counterexample"), rows, class_="values") if has_rows else None
    drawn = packed(
        "verify.report.drawing.derive:scene",
        claim,
        scope,
        statement,
        _values(found, texts, claim, scope, statement),
        DRAWING_SECONDS,
    )
    scene = of_chance(found) or pool.map(drawn, [()], DRAWING_SECONDS)[0]
    return tag("div", table, _outcomes(found), figure(scene) if isinstance(scene, Scene) else None, class_="evidence")


def _outcomes(found: Counterexample) -> Markup | None:
    if not found.outcomes:
        return None

    def cell(value: Value) -> Markup:
        term = _read(written(value), {})
        return tag("td", typeset.formula(term) if term else tag("code", shorten(written(value))))

    chance, *names = found.outcomes[0]
    head = tag("tr", (tag("th", each, scope="col") for each in (chance, *map(typeset.variable, names))))
    rows = [tag("tr", map(cell, row.values())) for row in found.outcomes[:MOST_OUTCOMES]]
    if (more := len(found.outcomes) - len(rows)) > 0:
        rows.append(tag("tr", tag("td", f"and {more} more", colspan=1 + len(names))))
    return tag("table", tag("caption", "Outcomes"), tag("thead", head), tag("tbody", rows), class_="values")


def _rows(found: Counterexample, texts: Mapping[str, str], scope: Scope, statement: Expr) -> Iterator[Markup]:
    shapes = {symbol.name: symbol.type for symbol in map(symbol_of, scope) if symbol}

    def value(text: str, name: str = "") -> Markup:
        term = _read(text, texts)
        if term and isinstance(term.type, Matrix) and isinstance(shapes.get(name), Indexed):
            term = replace(term, type=shapes[name])  # a family of vectors is written as a matrix is
        return typeset.formula(term) if term else tag("code", shorten(text))

    def group(heading: str | None, rows: list[tuple[Content, Content]]) -> Markup:
        head = tag("tr", tag("th", heading, colspan=2, scope="rowgroup", class_="group")) if heading and rows else None
        return tag("tbody", head, (tag("tr", tag("th", name, scope="row"), tag("td", cell)) for name, cell in rows))

    for heading, named in ((None, texts), ("so that", found.lets), ("it fails at", found.at)):
        yield group(heading, [(typeset.variable(name), value(text, name)) for name, text in named.items()])
    sides = [side for side in found.sides if side.term != side.value or side.approximately]
    holders = [term for term in subterms(statement) if term.type == TRUTH or term.span == found.span]
    terms = {show(side): side for term in holders[:MOST_SEARCHED] for side in term.args if side.type != TRUTH}
    yield group(
        "then",
        [
            (
                typeset.formula(terms[side.term]) if side.term in terms else tag("code", shorten(side.term)),
                [value(side.value), side.approximately and f" ≈ {side.approximately}"],
            )
            for side in sides
        ],
    )


def _values(
    found: Counterexample, texts: Mapping[str, str], claim: Claim, scope: Scope, statement: Expr
) -> dict[Symbol, Expr]:
    """A term for each variable, and for each bound one at which the statement fails."""
    symbols = [entry.symbol for entry in scope if isinstance(entry, Binder) and not entry.symbol.is_random]
    values = {symbol: _read(text, texts) for symbol, text in zip(symbols, texts.values(), strict=False)}
    if claim.witness and scope is claim.scope:  # the author's sets and functions may use the file's definitions
        values |= {symbol: term for symbol, term in claim.witness.values if isinstance(symbol.type, SetOf | Function)}
    quantified = [
        term.binder.symbol for term in subterms(statement) if term.binder and term.op in (Op.FORALL, Op.EXISTS)
    ]
    for name, text in found.at.items():
        if symbol := next((symbol for symbol in quantified if symbol.name == name and name not in texts), None):
            values[symbol] = _read(text, texts)
    return {symbol: term for symbol, term in values.items() if term}


def _read(text: str, others: Mapping[str, str]) -> Expr | None:
    """A value is written in the language, and may name a size."""
    if len(text) > LONGEST_VALUE:
        return None
    for definition in Loader().load_text(f"define value = {text}").definitions:
        sizes = {binder.symbol: others.get(binder.symbol.name, "") for binder in definition.binders}
        if all(size.isdecimal() for size in sizes.values()):
            return substitute(definition.body, {name: literal(int(size), name.span) for name, size in sizes.items()})
    return None
