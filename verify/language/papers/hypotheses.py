"""From the clauses of a theorem to its variables, its assumptions and its conclusion."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from verify.documents.model import Formula
from verify.documents.source import SourceError, Span
from verify.language.latex.parsing.clauses import is_name
from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.formulas import claimed_steps, names_in, reader_for
from verify.language.latex.reading.parsed import tree_of
from verify.language.papers import adjectives
from verify.language.papers.quantifiers import compared, declares, frame_for, may_be_an_array, subjects
from verify.language.papers.sentences import Clause
from verify.language.papers.sequences import always_go_on
from verify.language.statements.frames import Frame, Framed, closed
from verify.language.statements.proofs import Lines
from verify.language.statements.toplevel import read_header_line
from verify.language.syntax.notes import node_of
from verify.language.syntax.surface import Binding, Node, Statement
from verify.language.terms.binders import bind, member_of
from verify.language.terms.context import Context
from verify.language.terms.names import Undeclared
from verify.language.terms.terms import statement, term
from verify.language.terms.undeclared import implicit_sizes, size_binder, with_formulas_of
from verify.language.tree.claims import Fact, implicit_symbols, symbol_of
from verify.language.tree.expressions import REAL, Binder, Expr, Indexed, Number, Op, Symbol, Type
from verify.language.tree.nodes import integer_range, literal, proposition
from verify.language.tree.printing import show_binder
from verify.language.tree.sizes import constant_gap
from verify.language.tree.substitute import free_symbols, mention
from verify.language.tree.walk import outside, subterms

Task = Callable[[], object]


class Hypotheses:
    """Papers use a letter before they say what it is, so a clause waits until its letters are declared."""

    def __init__(self, header: Framed, clauses: Sequence[Clause]) -> None:
        self.header = header
        self._standing = set(map(symbol_of, header.context.scope))  # declared by comments before the theorem
        facts = (entry.statement for entry in header.context.scope if isinstance(entry, Fact))
        self._restricted = free_symbols(*facts).difference(implicit_symbols(header.context.scope))  # by those comments
        self._nodes: dict[Formula, Node] = {}
        self._body = [self._tree(clause.formula) for clause in clauses]
        bounding = [each.formula for clause in clauses for each in clause.quantifiers if clause.role == "conclusion"]
        bounding += [clause.formula for clause in clauses if clause.role != "conclusion"]
        self._bounds = [self._tree(formula) for formula in bounding]
        self._horizon: Binder | None = None
        self._introduced: set[Symbol] = set()  # by a printed declaration
        header.context = with_formulas_of(self._nodes.values(), header.context)

    def carry_out(self, tasks: Sequence[Task]) -> None:
        pending = list(tasks)
        while pending:
            errors = []
            for task in pending:
                before = self.header.context, [*self.header.needs], [*self.header.frames]
                try:
                    task()
                except Undeclared as error:
                    self.header.context, self.header.needs, self.header.frames = before
                    errors.append(error)
                else:
                    pending.remove(task)
                    break
            else:
                if not self._declare_numbers(errors):
                    raise errors[0]

    def declaration(self, clause: Clause, hides: bool) -> Task | None:
        """`hides` says that a name of earlier comments is declared anew, and so loses what they assume."""
        is_one = clause.role != "conclusion" and declares(self._tree(clause.formula))
        return partial(self._declare, clause, hides) if is_one else None

    def assume(self, clause: Clause) -> None:
        node, tex = self._node(clause.formula), self._tree(clause.formula)
        self._enter_sizes(Statement("assume", node.span, term=node), clause)
        frames = self.frames_of(clause)
        if not declares(tex) and (self._states(tex) or not clause.is_said_of):
            is_new = self._defines(tex, self.header.inside(*frames))
            if clause.role == "naming" and not is_new:
                raise _neither(node.span)
            line = Statement("let" if is_new else "assume", node.span, term=node)
            self.header.add(partial(read_header_line, line), *frames)
        if clause.adjectives and clause.role == "naming":
            raise _neither(clause.adjectives[0].span)
        self._declare_what_adjectives_name(clause, frames)
        for said in self._said(clause, frames):
            self.header.add(partial(_enter, Fact(said, said.span)), *frames)

    def claimed(self, clause: Clause, conditions: Sequence[Clause]) -> list[Expr]:
        """`conditions` are those of its sentence that are no hypotheses of the whole theorem."""
        node = self._node(clause.formula)
        self._enter_sizes(Statement("check", node.span, term=node), clause)
        frames = self.frames_of(clause, conditions)
        found = self._statements(clause, frames)
        if clause.adjectives and not found:
            raise SourceError(clause.adjectives[0].span, "this claims nothing that can be checked: write a relation")
        for frame in reversed(frames):
            found = [closed(each, frame) for each in found]
        return [self.header.closed(each) for each in found]

    def frames_of(self, clause: Clause, conditions: Sequence[Clause] = ()) -> list[Frame]:
        frames: list[Frame] = []
        for each in clause.quantifiers:
            context, is_claimed = self.header.inside(*frames), clause.role in ("conclusion", "condition")
            frame = frame_for(self._node(each.formula), self._body, not each.is_every, is_claimed, context)
            if each in clause.maybe_not and self._is_in_doubt(clause, frame):
                fix = "give the other statement a sentence of its own"
                raise SourceError(each.formula.span, f"this may hold for the nearest statement alone or for all: {fix}")
            for formula in each.conditions:
                stated = statement(self._node(formula), context.entered(*frame.entries))
                if frame.symbols and frame.symbols.isdisjoint(free_symbols(stated)):
                    raise SourceError(formula.span, 'this is not about the letters of its "for all": put it first')
                frame = frame._replace(entries=(*frame.entries, Fact(stated, formula.span)))
            frames.append(frame)
        for condition in conditions:
            if any(each not in clause.quantifiers for each in condition.quantifiers):
                raise SourceError(
                    condition.formula.span, 'a condition with its own "for all" is not read: use "Suppose"'
                )
            frames.append(Frame(tuple(Fact(each, each.span) for each in self._statements(condition, frames))))
        return frames

    def _is_in_doubt(self, clause: Clause, frame: Frame) -> bool:
        """Whether the clause could be read without the frame too, and would then say something else."""
        declared = {symbol.name for symbol in frame.symbols if symbol.name in self.header.context.values}
        return not frame.symbols or not declared.isdisjoint(names_in(self._tree(clause.formula)))

    def check_the_sizes(self) -> None:
        """A size is at least 1, which would drop a case of "Let n ≥ 0"."""
        scope = self.header.context.scope
        sizes = {each.name for each in implicit_symbols(scope) if self.header.context.values[each.name].symbol is each}
        for tex in self._bounds:
            chain = tex.members[-1]
            is_strict = all(sign.text in ("<", ">") for sign in chain.signs)
            constants = [side for side in chain.children if not side.letters]
            if any(side.kind != "number" or (side.text == "0" and not is_strict) for side in constants):
                for name in sizes.intersection(map(spelling, compared(tex))):
                    raise SourceError(tex.span, f"`{name}` is a size, so at least 1: write `given {name} in Nat`")

    def check_the_horizon(self, statements: Sequence[Expr]) -> None:
        """A sequence is read as its first terms, however many. That says nothing of a sum over all of it."""
        last = self._horizon.symbol if self._horizon else None
        for node in subterms(*statements, definitions=False) if last else ():
            ends = [*outside(node.binder)] if node.binder and node.op not in (Op.FORALL, Op.BUILD) else []
            if isinstance(node.type, Number) and node.op is not Op.INDEX:  # such as its norm
                ends += [each.type.high for each in node.args if isinstance(each.type, Indexed)]
            if last in free_symbols(*ends):
                raise SourceError(node.span, "this runs over a whole sequence, which is not read: write its limits")

    def may_need_later_terms(self) -> bool:
        return bool(self._horizon and not always_go_on(self.header.context.scope, self._horizon.symbol))

    def _node(self, formula: Formula) -> Node:
        return self._nodes.setdefault(formula, node_of(formula))

    def _tree(self, formula: Formula) -> Tex:
        return tree_of(self._node(formula), self.header.context.names)

    def _part(self, tex: Tex, whole: Formula) -> Node:
        node = replace(self._node(whole), span=tex.span)
        self.header.context.names.formulas[node] = tex
        return node

    def _declared(self, name: str, context: Context, formula: Formula) -> str | None:
        return reader_for(self._node(formula), context, term)[1].declared(name)

    @staticmethod
    def _states(tex: Tex) -> bool:
        return any(member.kind == "chain" for member in tex.members)

    def _defines(self, tex: Tex, context: Context) -> bool:
        if tex.kind != "chain" or [sign.text for sign in tex.signs] not in (["="], [":="]):
            return False
        left = tex.children[0]
        is_a_call = len(left.factors) == 2 and left.factors[1].is_("brackets", "()")
        symbol = lettered(left.factors[0] if is_a_call else left)
        if symbol is None or symbol.powers or left.factors[0].base.kind == "word":
            return False
        at = reader_for(self._part(left, next(iter(self._nodes))), context, term)[1]
        return not any(map(at.declared, (symbol.head, symbol.name)))

    def _enter_sizes(self, line: Statement, clause: Clause) -> None:
        ranged = [Statement("assume", line.span, term=self._node(each.formula)) for each in clause.quantifiers]
        bound = {spelling(name) for each in clause.quantifiers for name in subjects(self._tree(each.formula))}
        for size in implicit_sizes([*ranged, line], self.header.inside()):
            if size.symbol.name not in bound:
                self.header.enter(size)

    def _declare(self, clause: Clause, hides: bool) -> None:
        node, tex = self._node(clause.formula), self._tree(clause.formula)
        binding = Binding((), "formula", (node,), node.span)
        self._enter_sizes(Statement("given", node.span, binders=(binding,)), clause)
        frames = self.frames_of(clause)
        context = self.header.inside(*frames)
        at = reader_for(node, context, term)[1]
        names = [symbol for symbol in map(lettered, declares(tex)) if symbol]
        known = [at.variable(each.name, node.span) or at.variable(each.head, node.span) for each in names]
        is_whole = all(at.declared(each.name) for each in names)
        looped = {symbol for frame in self.header.frames for symbol in frame.symbols}
        if is_whole and any(value and value.symbol in looped for value in known):
            raise SourceError(
                node.span, "this declares the letter of an open `for`: put `verify: end` before the theorem"
            )
        if clause.exists and any(value and value.symbol in self._introduced for value in known):
            raise SourceError(node.span, "this name is already in use, so it may be a new one or the old: rename it")
        if all(known) and not (hides and is_whole and all(each and each.symbol in self._standing for each in known)):
            if clause.role == "naming":
                raise _neither(node.span)
            if tex.members[-1].signs[0].text != "→":
                self.header.add(partial(read_header_line, Statement("assume", node.span, term=node)), *frames)
                return
            for binder, value in zip(bind([binding], context, term)[0], known, strict=True):
                if not (value and value.symbol and show_binder(Binder(value.symbol)) == show_binder(binder)):
                    raise SourceError(node.span, "this function is already declared with other spaces: mend one")
            return
        if any(value and value.symbol not in self._standing for value in known):
            raise SourceError(node.span, "some of these names are new and some are not: declare them apart")
        frames = [self._with_an_end(frame) for frame in frames]
        binders = bind([binding], self.header.inside(*frames), term)[0]
        if clause.role == "naming" and not all(map(self._is_never_empty, binders)):
            fix = 'declare it with "Let" before the conclusion'
            raise SourceError(node.span, f"that this set has a member may be assumed or claimed: {fix}")
        self.header.add(lambda lines: lines.declare(binders, node.span), *frames)
        self._introduced |= {binder.symbol for binder in binders}

    def _is_never_empty(self, binder: Binder) -> bool:
        """Or else always empty, which makes the theorem vacuous."""
        sizes = implicit_symbols(self.header.context.scope)
        domain = binder.domain
        if domain and domain.op is Op.RANGE and domain.args[1].symbol in sizes:
            return constant_gap(domain.args[0], literal(0, domain.span)) in (0, 1)
        return domain is None or not free_symbols(domain)

    def _with_an_end(self, frame: Frame) -> Frame:
        if not frame.is_open_ended:
            return frame
        binders = [entry for entry in frame.entries if isinstance(entry, Binder)]
        span = binders[0].symbol.span
        if not self._horizon or self._horizon not in self.header.context.scope:
            self._horizon = size_binder("last_index", span)
            self.header.enter(self._horizon)
            scripts = (node.sub for tex in self._body for node in tex.walk() if node.sub and node.base.kind == "letter")
            named = max((int(each.text) for each in scripts if each.is_("number") and each.text.isdecimal()), default=0)
            if named > 1:  # a term such as `a_5` must be among the first terms
                enough = proposition(Op.NOT_LESS, span, mention(self._horizon.symbol, span), literal(named, span))
                self.header.enter(Fact(enough, span))
        last = mention(self._horizon.symbol, span)
        ranged = (
            member_of(each.symbol, integer_range(each.domain.args[0], last, span)) for each in binders if each.domain
        )
        return Frame(tuple(ranged))

    def _subjects(self, clause: Clause) -> list[Tex]:
        tex = self._tree(clause.formula)
        found = subjects(tex) if self._states(tex) else list(tex.members)
        if not found or any(each.has_dots for each in tex.members):
            raise SourceError(tex.span, "it is not clear what this speaks of: name one thing, or use `assume`")
        return found

    def _declare_what_adjectives_name(self, clause: Clause, frames: Sequence[Frame]) -> None:
        for tex in self._subjects(clause) if clause.adjectives else ():
            type_ = adjectives.type_of_subject([each.name for each in clause.adjectives])
            if type_ and not may_be_an_array(tex, self._body):
                self._declare_if_new(tex, type_, clause.formula, frames)
            try:
                subject = term(self._part(tex, clause.formula), self.header.inside(*frames))
            except Undeclared:
                if not tex.is_("letter"):
                    raise
                fix = f"write `given {tex.text} {adjectives.likely_space(clause.adjectives[0].name)}` in a comment"
                raise Undeclared(tex.span, tex.text, fix) from None
            if clause.exists and not declares(self._tree(clause.formula)) and subject.symbol in self._introduced:
                raise SourceError(tex.span, "this name is already in use, so it may be a new one or the old: rename it")
            if subject.symbol in self._restricted and any(
                each.name in adjectives.DECLARING for each in clause.adjectives
            ):
                fix = "declare it with `\\in` if it is new, or else leave the noun out"
                raise SourceError(tex.span, f"this may be a new variable, or the one that comments speak of: {fix}")
            for each in clause.adjectives:
                if each.constant:
                    type_ = adjectives.type_of_constant(each.name, subject)
                    self._declare_if_new(self._tree(each.constant), type_, each.constant, frames)

    def _declare_if_new(self, name: Tex, type_: Type, formula: Formula, frames: Sequence[Frame] = ()) -> bool:
        symbol, context = lettered(name), self.header.inside(*frames)
        if (
            not symbol
            or not is_name(name)
            or any(self._declared(each, context, formula) for each in (symbol.head, symbol.name))
        ):
            return False
        if any(script.letters for script in (symbol.sub, symbol.upper) if script):
            return False  # `L_t` may be one for each t
        self.header.enter(Binder(Symbol(spelling(name), type_, name.span)))
        return True

    def _declare_numbers(self, errors: Sequence[Undeclared]) -> bool:
        """Declares the first missing letter that is compared with numbers."""
        names = [name for tex in self._body for name in compared(tex) if not may_be_an_array(name, self._body)]
        wanted = (name for error in errors for name in names if error.message.startswith(f"`{spelling(name)}` "))
        return any(self._declare_if_new(name, REAL, next(iter(self._nodes))) for name in wanted)

    def _said(self, clause: Clause, frames: Sequence[Frame]) -> list[Expr]:
        context, found = self.header.inside(*frames), []
        for rival in map(self._tree, clause.rivals):
            if declares(rival) or any(sign.text in ("=", ":=") for sign in rival.signs):
                raise SourceError(
                    clause.adjectives[0].span, "this may be said of two things: name the one that is meant"
                )
        for tex in self._subjects(clause) if clause.adjectives else ():
            subject = term(self._part(tex, clause.formula), context)
            for each in clause.adjectives:
                constant = term(self._node(each.constant), context) if each.constant else None
                found += adjectives.meaning(each.name, subject, constant, each.span, context)
        return found

    def _statements(self, clause: Clause, frames: Sequence[Frame]) -> list[Expr]:
        node, context = self._node(clause.formula), self.header.inside(*frames)
        if clause.is_said_of and not self._states(self._tree(clause.formula)):
            return self._said(clause, frames)
        if clause.role != "conclusion":
            return [statement(node, context), *self._said(clause, frames)]
        steps = claimed_steps(node, context, term)
        if steps.unread or steps.milder:
            raise steps.unread[0] if steps.unread else SourceError(node.span, steps.doubt)
        return [*steps.links, *self._said(clause, frames)]


def _enter(fact: Fact, lines: Lines) -> None:
    lines.need(fact.statement, fact.span)
    lines.enter(fact)


def _neither(span: Span) -> SourceError:
    fix = 'state it with "Suppose" before the conclusion, or join it to that with "and"'
    return SourceError(span, f"this names nothing new, so it may be assumed or claimed: {fix}")
