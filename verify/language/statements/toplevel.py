"""Definitions and claims."""

from __future__ import annotations

from dataclasses import replace

from verify.documents.source import SourceError
from verify.language.statements.proofs import Lines, check_is_new, prove
from verify.language.statements.witnesses import witness
from verify.language.syntax.surface import Assertion, Broken, Define, Statement
from verify.language.terms.binders import bind
from verify.language.terms.context import Context
from verify.language.terms.names import Names
from verify.language.terms.terms import term
from verify.language.terms.undeclared import implicit_sizes, with_formulas_of
from verify.language.tree.chance import as_a_line
from verify.language.tree.claims import Claim, Obligation
from verify.language.tree.expressions import TRUTH, Binder, Definition
from verify.language.tree.grants import without_idle_grants


def elaborate_definition(define: Define, names: Names) -> Definition:
    line = Statement("define", define.span, term=define.body, binders=define.binders)
    context = with_formulas_of(line.terms(), Context(names))
    sizes = implicit_sizes([line], context)
    context = context.entered(*sizes)
    binders, inner = bind(define.binders, context, term)
    for binder in binders:
        check_is_new(binder.symbol.name, binder.symbol.span, context)
    body = term(define.body, inner)
    return Definition(
        define.name.text, (*sizes, *binders), as_a_line(body) if body.type == TRUTH else body, define.span
    )


def elaborate_claim(assertion: Assertion, names: Names) -> Claim:
    lines = [*assertion.header, assertion.show]
    others = [*filter(None, [assertion.counterexample]), *(assertion.proof.steps if assertion.proof else ())]
    empty = with_formulas_of((node for line in (*lines, *others) for node in line.terms()), Context(names))
    header = Lines(empty.entered(*implicit_sizes(lines, empty)))
    for line in assertion.header:
        read_header_line(line, header)
    conclusion = header.fact(assertion.show).statement
    scope, needs = without_idle_grants(header.context.scope, header.needs, [conclusion])
    proof, found = None, None
    if assertion.counterexample:
        found = witness(assertion.counterexample, assertion.proof, scope, conclusion, empty)
    elif assertion.proof:
        proof = prove(assertion.proof, conclusion, replace(header.context, scope=scope))
    unaided = Obligation("claim", scope, conclusion, assertion.show.span)
    name = assertion.name.text
    return Claim(name, assertion.kind, assertion.span, scope, conclusion, tuple(needs), unaided, proof, found)


def read_header_line(line: Statement, header: Lines) -> None:
    """A `given`, `let` or `assume`. Within a header no name or label may be used twice."""
    if line.keyword == "given":
        binders, _ = bind(line.binders, header.context, term, hides=False)
        for binder in binders:
            check_is_new(binder.symbol.name, binder.symbol.span, header.context)
        header.declare(binders, line.span)
    elif line.keyword == "let":
        for named in header.lets(line):
            symbol = named.symbol if isinstance(named, Binder) else named
            check_is_new(symbol.name, symbol.span, header.context)
            if isinstance(named, Binder):  # `w = \arg\min …` names any one optimiser
                header.declare([named], line.span)
            else:
                header.enter(symbol)
    elif line.label in header.context.labels:
        raise SourceError(line.span, f"the label `{line.label}` is repeated: rename one")
    else:
        header.enter(header.fact(line))


def elaborate_item(item: Define | Assertion | Broken, names: Names) -> Definition | Claim:
    with names.declaring(item):
        if isinstance(item, Broken):
            raise item.error
        try:
            if isinstance(item, Define):
                return names.definitions.add(item.name.text, elaborate_definition(item, names))
            return names.claims.add(item.name.text, elaborate_claim(item, names))
        except RecursionError:
            raise SourceError(item.name.span, "too many `let`s or definitions rest on each other: split this") from None
