"""The typed tree in the plain language. What is printed parses back to the same tree."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from verify.language.tree.chance import as_written
from verify.language.tree.claims import (
    Assume,
    Calc,
    Cases,
    Claim,
    Entry,
    Fact,
    Fix,
    Have,
    Hint,
    Induct,
    Obligation,
    Obtain,
    Proof,
    Step,
    Suppose,
    Take,
    symbol_of,
)
from verify.language.tree.expressions import Binder, Definition, Expr, Symbol, Type
from verify.language.tree.obligations import statement_of
from verify.language.tree.printer import SIGNS, Level, Printer

_BRIEF_LENGTH = 70
# These can be written as signs, such as ‖v‖ and ℝ, even where a variable hides the word that is printed for them.
_ALSO_SIGNS = ("norm", "dot", "inv", "Real", "Int", "Nat")


def show(expr: Expr) -> str:
    return Printer().term(expr)


def brief(expr: Expr) -> str:
    """The term, cut to fit in a message."""
    text = Printer(_BRIEF_LENGTH).term(expr)
    return text if len(text) <= _BRIEF_LENGTH else text[: _BRIEF_LENGTH - 1] + "…"


def show_type(type_: Type) -> str:
    return Printer(_BRIEF_LENGTH).type(type_)


def show_binder(binder: Binder) -> str:
    return Printer().binder(binder)


def show_claim(claim: Claim) -> str:
    return "\n".join(_ClaimPrinter().claim(claim))


def show_entry(entry: Entry) -> str:
    """`x in Real^n`, `let t = …`, or a fact with its label."""
    return _ClaimPrinter().entry(entry)


def show_header_line(entry: Entry) -> str:
    return _ClaimPrinter().header_line(entry)


def show_hint(hint: Hint) -> str:
    return _ClaimPrinter().hint(hint)


def show_definition(definition: Definition) -> str:
    printer = Printer()
    parameters = ", ".join(printer.binder(binder) for binder in definition.binders if _is_written(binder))
    return f"define {definition.name}({parameters}) = {printer.term(definition.body)}"


def _is_written(entry: Entry) -> bool:
    if isinstance(entry, Binder):
        return not (entry.implicit or entry.is_of_a_density)
    return not (isinstance(entry, Fact) and entry.is_granted)


def _indented(lines: Iterable[str]) -> Iterator[str]:
    return (f"  {line}" for line in lines)


class _ClaimPrinter(Printer):
    def claim(self, claim: Claim) -> Iterator[str]:
        yield f"{claim.kind} {claim.name}"
        symbols = [symbol for symbol in map(symbol_of, claim.scope) if symbol]
        for symbol in symbols:
            if symbol.name in _ALSO_SIGNS:
                self.declare(symbol, [statement_of(claim)], [other.name for other in symbols if other is not symbol])
        for entry in claim.scope:
            if _is_written(entry):
                yield f"  {self.header_line(entry)}"
        yield f"  show {self.term(claim.conclusion)}"
        proof = claim.proof
        if claim.witness:
            yield "  counterexample " + ", ".join(self._assignment(*pair) for pair in claim.witness.assignments)
            unwritten = isinstance(end := claim.witness.proof.end, Obligation) and end.span == claim.witness.span
            proof = None if unwritten else claim.witness.proof
        if proof and not claim.is_check:
            yield from self._proof(proof)

    def header_line(self, entry: Entry) -> str:
        keyword = "given " if isinstance(entry, Binder) else "assume " if isinstance(entry, Fact) else ""
        return keyword + self.entry(entry)

    def entry(self, entry: Entry) -> str:
        if isinstance(entry, Symbol):
            return f"let {self._assignment(entry, entry.value)}"
        return self._fact(entry) if isinstance(entry, Fact) else self.binder(entry)

    def _assignment(self, symbol: Symbol, value: Expr | None) -> str:
        return f"{self.name(symbol)} = {self.term(value) if value else '…'}"

    def _fact(self, fact: Fact) -> str:
        return _label(fact) + self.term(fact.statement)

    def _proof(self, proof: Proof) -> Iterator[str]:
        yield "proof"
        for step in proof.steps:
            yield from _indented(self._step(step))
        yield from _indented(self._end(proof.end))
        yield "qed"

    def _end(self, end: Obligation | Cases | Induct) -> Iterator[str]:
        if isinstance(end, Cases):
            for fact, proof in end.cases:
                yield f"case {self._fact(fact)}"
                yield from self._proof(proof)
        elif isinstance(end, Induct):
            yield from (f"induct {self.name(end.variable)}", "base", *self._proof(end.base))
            yield from (f"step {_label(end.hypothesis)}".rstrip(), *self._proof(end.step))
        elif end.role != "qed":
            yield end.role + self._by(end)

    def _step(self, step: Step) -> Iterator[str]:
        match step:
            case Have(fact, reason):
                yield f"have {self._fact(fact)}{self._by(reason)}"
                yield from self._proof(reason) if isinstance(reason, Proof) else ()
            case Calc(links, fact):
                yield f"calc {_label(fact)}{self.term(as_written(fact.statement).args[0], Level.SUM)}"
                for link in links:
                    relation = as_written(link.fact.statement)
                    yield f"  {SIGNS[relation.op]} {self.term(relation.args[1], Level.SUM)}{self._by(link.reason)}"
            case Obtain(binders, fact, existence):
                written_out = ", ".join(map(self.binder, filter(_is_written, binders)))
                yield f"obtain {written_out} such that {self._fact(fact)}{self._by(existence)}"
            case Fix(binder) if not binder.is_of_a_density:
                yield f"fix {self.binder(binder)}"
            case Assume(antecedent, written):
                yield f"assume {self._fact(written.fact if written else antecedent)}"
            case Take(symbol):
                yield f"take {self._assignment(symbol, symbol.value)}"
            case Suppose(_, written):
                yield f"suppose {self._fact(written.fact)}"
            case Symbol():
                yield self.entry(step)
            case Obligation():
                yield "sorry"

    def _by(self, reason: Obligation | Proof) -> str:
        if isinstance(reason, Proof) or not (reason.hints or reason.only):
            return ""
        return f" by {'only ' * reason.only}{', '.join(map(self.hint, reason.hints))}".rstrip()

    def hint(self, hint: Hint) -> str:
        return f"{hint.name}({self._list(hint.arguments)})" if hint.arguments else hint.name


def _label(fact: Fact) -> str:
    return f"{fact.label}: " if fact.label else ""
