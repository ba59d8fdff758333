"""What "for all …" binds."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from verify.documents.source import SourceError
from verify.language.latex.parsing import clauses
from verify.language.latex.parsing.clauses import FALLING, RISING, grouped, is_index_set, is_name
from verify.language.latex.parsing.names import spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading import ranges
from verify.language.latex.reading.formulas import reader_for
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.sets import is_space
from verify.language.papers.doubts import Doubts
from verify.language.papers.formulas import Formulas
from verify.language.papers.letters import declares, indexed_by, may_count, mentioned, subjects
from verify.language.papers.sentences import Clause, Quantifier
from verify.language.statements.frames import Frame
from verify.language.syntax.surface import Binding
from verify.language.terms.binders import bind, member_of
from verify.language.terms.context import Context
from verify.language.terms.names import Undeclared
from verify.language.terms.terms import statement, term
from verify.language.tree.claims import Fact, implicit_symbols
from verify.language.tree.expressions import INTEGER, REAL, Binder, Expr, Function, Op, SetOf, Symbol
from verify.language.tree.nodes import integer_range, literal
from verify.language.tree.sizes import constant_gap
from verify.language.tree.substitute import Substitution, free_symbols


class Quantifiers:
    def __init__(self, formulas: Formulas, doubts: Doubts, guessed: Collection[Symbol], restricted: set[str]) -> None:
        """`guessed` has the letters that were taken for real numbers, and `restricted` those that comments bound."""
        self._formulas, self._doubts, self._guessed = formulas, doubts, guessed
        assumed = (each for each in formulas.clauses if each.role != "conclusion")
        self._assumed = restricted.union(*map(formulas.free_in, assumed))
        self._conditioned = set[str]().union(*(formulas.free_in(c) for c in formulas.clauses if c.role == "condition"))

    def frame(self, quantifier: Quantifier, clause: Clause, context: Context) -> Frame:
        is_claimed = clause.role in ("conclusion", "condition")
        frame = self._bound(quantifier, is_claimed, context)
        if quantifier in clause.maybe_not and self._is_in_doubt(clause, frame, context):
            fix = "give the other statement a sentence of its own"
            raise SourceError(
                quantifier.formula.span, f"this may hold for the nearest statement alone or for all: {fix}"
            )
        for formula in quantifier.conditions:
            stated = statement(self._formulas.node(formula), context.entered(*frame.entries))
            if frame.symbols and frame.symbols.isdisjoint(free_symbols(stated)):
                raise SourceError(formula.span, 'this is not about the letters of its "for all": put it first')
            frame = frame._replace(entries=(*frame.entries, Fact(stated, formula.span)))
        if clause.role != "conclusion" and frame.symbols:
            self._check_is_for_every(quantifier, clause, frame, context)
        return frame

    def _is_in_doubt(self, clause: Clause, frame: Frame, context: Context) -> bool:
        """Whether the clause could be read without the frame too, and would then say something else."""
        declared = {symbol.name for symbol in frame.symbols if symbol.name in context.values}
        return not frame.symbols or not declared.isdisjoint(self._formulas.mentioned_in(clause))

    def _check_is_for_every(self, quantifier: Quantifier, clause: Clause, frame: Frame, context: Context) -> None:
        """A hypothesis for every value is stronger than one for some value, or than one under a condition."""
        formulas, span = self._formulas, quantifier.formula.span
        neighbours = (each for each in formulas.clauses if quantifier in each.quantifiers)
        covered = map(formulas.mentioned_in, neighbours if quantifier in clause.maybe_not else [clause])
        may_be_empty = not all(isinstance(each, Binder) and is_never_empty(each, context) for each in frame.entries)
        if may_be_empty and {symbol.name for symbol in frame.symbols}.isdisjoint(set[str]().union(*covered)):
            raise SourceError(
                span, "a statement that this covers has none of its letters: leave it out, or mend the formula"
            )
        tex, bound = formulas.tree(clause.formula), formulas.tree(quantifier.formula)
        if quantifier.is_every or _listed(bound) or is_index_set(bound.members[-1]):
            return
        fixed, at = (
            formulas.mentioned_in(clause) - {*_arguments_in(tex, context)},
            formulas.reader(clause.formula, context),
        )
        for name in subjects(bound):
            if spelling(name) in fixed and not any(indexed_by(name, bound, [tex], at)):
                fix = 'write "for all", or declare it with "Let"'
                raise SourceError(span, f"this may be for every `{spelling(name)}` or for some: {fix}")

    def _bound(self, quantifier: Quantifier, is_claimed: bool, context: Context) -> Frame:
        node = self._formulas.node(quantifier.formula)
        tex, at = reader_for(node, context, term)
        names = subjects(tex)
        if not names:
            raise SourceError(tex.span, 'it is not clear what this "for all" is about: start it with its letters')
        if quantifier.kind and declares(tex):
            raise SourceError(tex.span, "a noun and a set both say where this lies: leave the noun out")
        values = [None if quantifier.kind else at.variable(spelling(name), name.span) for name in names]
        is_bare = all(map(is_name, tex.members))
        if all(value and self._keeps(value, quantifier, is_claimed, at) for value in values):
            return Frame(() if is_bare else (Fact(statement(node, context), node.span),))
        if declares(tex):
            binders = bind([Binding((), "formula", (node,), node.span)], context, term)[0]
            is_counted = all(each.domain and each.domain.op is Op.AT_LEAST for each in binders)
            return Frame(tuple(binders), is_open_ended=is_counted)
        values = [None if value and value.symbol in self._guessed and not is_bare else value for value in values]
        counts = [self._counts(*each, quantifier, is_claimed, at) for each in zip(names, values, strict=True)]
        if not is_bare and all(counts) and (domain := _integers(grouped(tex)[0], at)):
            indices = (member_of(Symbol(_name(name, at), INTEGER, name.span), domain) for name in names)
            return Frame(tuple(indices), is_open_ended=domain.op is Op.AT_LEAST)
        is_ordered = not is_bare and all(sign.text in RISING | FALLING for sign in tex.members[-1].signs)
        is_typed, keeps_its_set = is_ordered or bool(quantifier.kind), not (is_ordered and is_claimed)
        binders = [_binder(*each, is_typed, keeps_its_set, at) for each in zip(names, values, counts, strict=True)]
        return Frame((*binders, *([] if is_bare else [Fact(statement(node, context.entered(*binders)), node.span)])))

    def _keeps(self, value: Expr, quantifier: Quantifier, is_claimed: bool, at: Reader) -> bool:
        """Whether a declared letter stays itself, and is only restricted."""
        tex, name = self._formulas.tree(quantifier.formula), value.symbol.name if value.symbol else ""
        if is_claimed and not declares(tex) and at.binder_is_a_size(value.symbol):
            return True
        if _is_a_whole_range(tex) and name not in self._conditioned:
            return False
        doubt = f"`{name}` may be the one that is already in use, or any: rename one of them"
        if not quantifier.is_every and not _is_a_whole_range(tex):
            return is_claimed or not self._doubts.takes_the_milder(tex.span, doubt)
        may_be_the_same = name in (self._conditioned if declares(tex) else self._assumed)
        return is_claimed and may_be_the_same and not _listed(tex) and self._doubts.takes_the_milder(tex.span, doubt)

    def _counts(self, name: Tex, value: Expr | None, quantifier: Quantifier, is_claimed: bool, at: Reader) -> bool:
        tex = self._formulas.tree(quantifier.formula)
        if value or quantifier.kind:
            return value.type == INTEGER if value else quantifier.kind == "integer"
        if _listed(tex) or any(indexed_by(name, tex, self._formulas.body, at)):
            return True
        if not may_count(name, tex):
            return False
        doubt = f'`{spelling(name)}` may be any real or any integer: put "real" or "integer" before it'
        if not is_claimed:
            raise SourceError(name.span, doubt)
        return self._doubts.takes_the_milder(name.span, doubt)


def is_never_empty(binder: Binder, context: Context) -> bool:
    """Or else always empty, which makes the theorem vacuous."""
    domain = binder.domain
    if domain and domain.op is Op.RANGE and domain.args[1].symbol in implicit_symbols(context.scope):
        return constant_gap(domain.args[0], literal(0, domain.span)) in (0, 1)
    return domain is None or not free_symbols(domain)


def _listed(tex: Tex) -> bool:
    return bool(grouped(tex)[0].listed)


def _is_a_whole_range(tex: Tex) -> bool:
    """`i = 1, \\dots, n`, `i \\in [n]` and `x \\in \\mathbb{R}` are no conditions on a present value."""
    chain = tex.members[-1]
    return _listed(tex) or (bool(declares(tex)) and (is_index_set(chain) or is_space(chain.children[-1])))


def _arguments_in(tex: Tex, context: Context) -> Iterator[str]:
    """The names within the arguments of functions."""
    for run in (node for node in tex.walk() if node.kind == "run"):
        for head, brackets in zip(run.children, run.children[1:], strict=False):
            known = [context.values[name].type for name in mentioned(head) if name in context.values]
            is_a_function = any(isinstance(each, Function) for each in known) or mentioned(head) & {*context.functions}
            if is_a_function and brackets.base.is_("brackets", "()"):
                yield from mentioned(brackets.base)


def _name(name: Tex, at: Reader) -> str:
    return at.declared(spelling(name)) or spelling(name)


def _integers(clause: clauses.Clause, at: Reader) -> Expr | None:
    chain, signs = clause.tex, [sign.text for sign in clause.tex.signs]
    if clause.listed:
        return integer_range(*ranges.counted_range(clause.listed, at), chain.span)
    if len(signs) == 2 and (set(signs) <= RISING or set(signs) <= FALLING):
        return integer_range(*ranges.bounds(chain, at), chain.span)
    if signs == [">="] and chain.children[1].is_("number"):
        return Expr(Op.AT_LEAST, (at.integer(chain.children[1], "an index"),), SetOf(INTEGER), chain.span)
    if signs == [">"] and chain.children[1].is_("number") and chain.children[1].text.isdecimal():
        return Expr(Op.AT_LEAST, (literal(int(chain.children[1].text) + 1, chain.span),), SetOf(INTEGER), chain.span)
    return None


def _binder(name: Tex, value: Expr | None, counts: bool, is_typed: bool, keeps_its_set: bool, at: Reader) -> Binder:
    if value and (declared := at.binder_of(value.symbol)):
        copy = Substitution({}).under(declared)[1]
        return Binder(copy.symbol, copy.domain, copy.memberwise, copy.premise) if keeps_its_set else Binder(copy.symbol)
    if not is_typed or value:
        raise Undeclared(name.span, spelling(name), f"say where it lies, as in `{name.base.text} \\in \\mathbb{{R}}`")
    return Binder(Symbol(_name(name, at), INTEGER if counts else REAL, name.span))
