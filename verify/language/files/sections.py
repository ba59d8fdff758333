"""The `verify:` comments of notes. What they declare holds from there to the next `reset`."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from verify.documents.source import SourceError, Span
from verify.language.statements.checks import check_claim, for_the_same_variables
from verify.language.statements.frames import Framed, outside_of
from verify.language.statements.proofs import Lines, written
from verify.language.statements.reasons import Labelled, cited_by, of_each_link
from verify.language.statements.toplevel import read_header_line
from verify.language.syntax.greek import spelt_out
from verify.language.syntax.surface import Assignment, Check, Define, End, Loop, Node, Statement
from verify.language.terms.binders import bind
from verify.language.terms.context import Context
from verify.language.terms.functions import local_function
from verify.language.terms.names import Names
from verify.language.terms.terms import term
from verify.language.terms.undeclared import implicit_sizes, size_binder, with_formulas_of
from verify.language.tree.claims import Claim, Hint, Reasons
from verify.language.tree.expressions import Binder, Expr

HeaderLine = Statement | Define | Loop | End


class Section:
    """Each check reads the lines before it anew, so that no two claims share a variable."""

    def __init__(self, names: Names, formulas: Sequence[Node] = ()) -> None:
        self.names = names
        self.formulas = formulas  # all between its two resets, marked or not
        self.errors: list[SourceError] = []  # of a check whose other links are still judged
        self.checks: list[Claim] = []
        self.spoilt: Span | None = None  # the first statement that has an error
        self._lines: list[HeaderLine] = []
        self._sizes: dict[str, Span] = {}
        self._header = Framed(Context(names, around=formulas))

    @property
    def context(self) -> Context:
        return self._header.context

    @property
    def lines(self) -> Sequence[HeaderLine]:
        return self._lines

    def uses_its_variables(self, define: Define) -> bool:
        """Whether a definition is about what the section declares, sizes apart."""
        own = {spelt_out(name.name) for binding in define.binders for name in binding.names}
        declared = {
            spelt_out(name) for name in (*self.context.values, *self.context.functions) if name not in self._sizes
        }
        nodes = [node for each in as_statement(define).terms() for node in each.walk()]
        return any(name in declared - own for node in nodes for name in self._names_in(node))

    def _names_in(self, node: Node) -> Iterator[str]:
        if node.kind == "latex":
            from verify.language.latex.reading.formulas import names_in
            from verify.language.latex.reading.parsed import tree_of

            yield from names_in(tree_of(node, self.names))
        elif node.kind == "name":
            yield spelt_out(node.text)

    def add(self, line: HeaderLine) -> None:
        """Nothing changes if the line has an error."""
        header = Framed(self.context, self._header.frames)
        sizes = add_line(line, header)
        self._header = header
        self._lines.append(line)
        self._sizes |= {binder.symbol.name: binder.symbol.span for binder in sizes}

    def anew(self, span: Span, *stated: Statement, without: Collection[HeaderLine] = ()) -> Framed:
        """Its lines with variables of their own, for the claim at `span`."""
        if self.spoilt:
            place = f"line {self.spoilt.line}" + (f" of cell {self.spoilt.cell}" if self.spoilt.cell else "")
            raise SourceError(span, f"this is not checked, since a statement before it has an error: fix {place}")
        terms = [node for line in (*map(as_statement, self._lines), *stated) for node in line.terms()]
        sizes = [*(size_binder(*size) for size in self._sizes.items()), *implicit_sizes(stated, self._header.inside())]
        header = Framed(with_formulas_of(terms, Context(self.names, around=self.formulas)).entered(*sizes))
        for line in self._lines:
            if line not in without:
                _carry_out(line, header)
        return header

    def check(self, check: Check, name: str, labelled: Labelled | None = None) -> Claim:
        from verify.language.latex.reading.formulas import claimed_steps

        stated = Statement("check", check.span, term=check.formula, by=check.by)
        header, labelled = self.anew(check.span, stated), labelled or {}
        context, scope = header.inside(), header.context.scope
        steps = claimed_steps(written(stated), context, term)

        def usable(cited: Iterable[Hint]) -> tuple[Hint, ...]:
            return tuple(outside_of(header.frames, each) for one in cited for each in self._hints(one, header.context))

        hints = usable(cited_by(check.by, labelled, context))

        def claim_of(links: Sequence[Expr]) -> Claim:
            own = of_each_link(links, check.rows, check.references, labelled, context)
            reasons = [Reasons(usable(each.hints), each.only) for each in own]
            links = [header.closed(link) for link in links]
            made = check_claim(name, check.span, scope, header.needs, links, hints, check.by.only, reasons)
            return replace(made, is_partial=bool(steps.unread))

        milder = claim_of(steps.milder) if steps.milder else None
        impossible = tuple(claim_of([each]) for each in steps.impossible)
        claim = replace(claim_of(steps.links), milder=milder, doubt=steps.doubt, impossible=impossible)
        self.errors += steps.unread
        self.checks.append(claim)
        return claim

    def steps(self, formula: Node) -> list[Expr]:
        """What a check of the formula would ask, in terms of the section's own variables."""
        from verify.language.latex.reading.formulas import claimed_steps

        sizes = implicit_sizes([Statement("check", formula.span, term=formula)], self.context)
        steps = claimed_steps(formula, self.context.entered(*sizes), term)
        if steps.unread:
            raise steps.unread[0]
        return steps.links

    def _hints(self, cited: Hint, context: Context) -> Sequence[Hint]:
        if isinstance(cited.source, Claim) and cited.source in self.checks and not cited.values:
            return for_the_same_variables(cited.source, context.scope, cited.span), cited
        return (cited,)


def as_statement(line: HeaderLine) -> Statement:
    if isinstance(line, Loop | End):
        return Statement("for", line.span, binders=line.binders if isinstance(line, Loop) else ())
    return Statement("define", line.span, term=line.body, binders=line.binders) if isinstance(line, Define) else line


def add_line(line: HeaderLine, header: Framed) -> list[Binder]:
    """Gives the sizes that the line brings in."""
    statement = as_statement(line)
    sizes = implicit_sizes([statement], header.inside())
    header.context = with_formulas_of(statement.terms(), header.context).entered(*sizes)
    _carry_out(line, header)
    return sizes


def _carry_out(line: HeaderLine, header: Framed) -> None:
    if isinstance(line, Loop):
        header.open(line)
    elif isinstance(line, End):
        header.end(line.span)
    else:
        header.add(partial(_read, line))


def _read(line: Statement | Define, header: Lines) -> None:
    if isinstance(line, Define) and line.binders:
        binders, inner = bind(line.binders, header.context, term)
        header.define(local_function(line.name.text, binders, term(line.body, inner), line.name.span, header.context))
    elif isinstance(line, Define):
        read_header_line(Statement("let", line.span, assignments=(Assignment(line.name, line.body),)), header)
    else:
        read_header_line(line, header)
