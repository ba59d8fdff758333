"""From the clauses of a theorem to its variables, its assumptions and its conclusion."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from verify.documents.source import SourceError, Span
from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.chance.conditions import is_a_notation
from verify.language.latex.reading.chance.lines import as_stated
from verify.language.latex.reading.chance.signs import names_something_random, word_of
from verify.language.latex.reading.formulas import claimed_steps
from verify.language.latex.reading.parsed import tree_of
from verify.language.latex.reading.ranges import way_to_infinity
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import ambiguous
from verify.language.papers.adjectives import TOGETHER
from verify.language.papers.chance import Chance, check_fixes_nothing_random
from verify.language.papers.definitions import parameters_of, spaces_in, with_spaces
from verify.language.papers.descriptions import Descriptions
from verify.language.papers.doubts import Doubts
from verify.language.papers.formulas import Formulas
from verify.language.papers.guesses import Guesses
from verify.language.papers.letters import compared, declares, states
from verify.language.papers.quantifiers import Quantifiers, is_never_empty
from verify.language.papers.reach import check_the_reach
from verify.language.papers.sentences import Clause
from verify.language.papers.sequences import Horizon
from verify.language.statements.frames import Frame, Framed, closed
from verify.language.statements.proofs import Lines
from verify.language.statements.toplevel import read_header_line
from verify.language.syntax.surface import Binding, Node, Statement
from verify.language.terms.binders import bind
from verify.language.terms.names import Undeclared
from verify.language.terms.terms import statement, term
from verify.language.terms.undeclared import implicit_sizes, with_formulas_of
from verify.language.tree.built_ins import built_in
from verify.language.tree.chance import as_a_line, is_random
from verify.language.tree.claims import Fact, implicit_symbols, symbol_of
from verify.language.tree.expressions import REAL, Binder, Expr, Op
from verify.language.tree.nodes import joined, proposition
from verify.language.tree.printing import show_binder
from verify.language.tree.signs import least_sign
from verify.language.tree.substitute import free_symbols
from verify.language.tree.walk import subterms

Task = Callable[[], object]


class Hypotheses:
    """Papers use a letter before they say what it is, so a clause waits until its letters are declared."""

    def __init__(self, header: Framed, clauses: Sequence[Clause], doubts: Doubts) -> None:
        self.header, self._doubts = header, doubts
        self.formulas = formulas = Formulas(clauses, header.context.names)
        self.horizon = Horizon(header, doubts, any(map(_goes_to_infinity, formulas.body)))
        self._node, self._tree = formulas.node, formulas.tree
        self._standing = set(map(symbol_of, header.context.scope))  # declared by comments before the theorem
        facts = (entry.statement for entry in header.context.scope if isinstance(entry, Fact))
        self._restricted = free_symbols(*facts).difference(implicit_symbols(header.context.scope))  # by those comments
        restricted = {symbol.name for symbol in self._restricted}
        bounded = {each.symbol.name for each in header.context.scope if isinstance(each, Binder) and each.domain}
        self._chance = Chance(formulas)
        self._unsure: list[Span] = []  # the conditions on random terms that are not said to hold surely
        self._guesses = Guesses(header, formulas, doubts, self._chance.is_spoken_of(header.context))
        self._quantifiers = Quantifiers(formulas, doubts, self._guesses.reals, restricted | bounded)
        self._descriptions = Descriptions(header, formulas, self._guesses, doubts, self._chance)
        self._has_restricted = False  # an earlier conclusion holds "for η ≤ 1"
        header.context = with_formulas_of(formulas.nodes.values(), header.context)
        check_the_reach(formulas, restricted)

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
                if not self._guesses.declare_a_number(errors):
                    raise errors[0]

    def declaration(self, clause: Clause, hides: bool) -> Task | None:
        """`hides` says that a name of earlier comments is declared anew, and so loses what they assume."""
        is_one = clause.role != "conclusion" and declares(self._tree(clause.formula))
        if is_one:
            return partial(self._declare, clause, self._node(clause.formula), hides)
        return partial(self._declare_at_random, clause) if clause.role in ("hypothesis", "condition") else None

    def _declare_at_random(self, clause: Clause) -> None:
        if self._chance.is_about_random_variables(clause):
            at = self.formulas.reader(clause.formula, self.header.inside())
            if tex := self._chance.declaration(clause, at):
                self._declare(clause, self.formulas.part(tex, clause.formula), hides=False)

    def assume(self, clause: Clause) -> None:
        node, tex = self._node(clause.formula), self._tree(clause.formula)
        if parameters_of(tex):
            clause, node = self._with_spaces(clause)
        self._guesses.wait_for_its_letters(clause)
        self._enter_sizes(Statement("assume", node.span, term=node), clause)
        frames, before = self.frames_of(clause), len(self.header.context.scope)
        for said in self._descriptions.of_parameters(clause, frames):
            self.header.add(partial(_enter, Fact(said, said.span)), *frames)
        if not declares(tex) and (states(tex) or not clause.is_said_of):
            is_new = _defines(tex, self.formulas.reader(clause.formula, self.header.inside(*frames)))
            if clause.role == "naming" and not is_new:
                raise _neither(node.span)
            line = Statement("let" if is_new else "assume", node.span, term=node)
            self.header.add(partial(read_header_line if is_new else _suppose, line), *frames)
        if clause.adjectives and clause.role == "naming":
            raise _neither(clause.adjectives[0].span)
        self._descriptions.declare(clause, frames, self._restricted)
        for said in self._descriptions.stated(clause, frames):
            self.header.add(partial(_enter, Fact(said, said.span)), *frames)
        for fact in (each for each in self.header.context.scope[before:] if isinstance(each, Fact)):
            check_fixes_nothing_random(fact.statement, node.span)
        if clause.role == "condition" and states(tex):
            self._note_if_unsure(
                clause, self._statements(clause, frames) if self._chance.is_spoken_of(self.header.context) else []
            )

    def _with_spaces(self, clause: Clause) -> tuple[Clause, Node]:
        tex, at = self._tree(clause.formula), self.formulas.reader(clause.formula, self.header.inside())
        if _defines(tex, at) and not is_a_notation(tex, at):
            return with_spaces(clause, self.formulas, at)
        return clause, self._node(clause.formula)

    def _note_if_unsure(self, condition: Clause, stated: Sequence[Expr]) -> None:
        is_said = condition.is_sure or "a.s" in condition.formula.text
        self._unsure += [condition.formula.span] if _holds_surely(stated) and not is_said else []

    def claimed(self, clause: Clause, conditions: Sequence[Clause]) -> list[Expr]:
        """`conditions` are those of its sentence that are no hypotheses of the whole theorem."""
        node = self._node(clause.formula)
        self._enter_sizes(Statement("check", node.span, term=node), clause)
        frames = self.frames_of(clause, conditions)
        found = self._statements(clause, frames)
        if self._unsure and _holds_surely(found):
            raise ambiguous(
                self._unsure[0], "a condition at each outcome", "one that holds surely", 'add "almost surely"'
            )
        if clause.adjectives and not found and not any(each.name in TOGETHER for each in clause.adjectives):
            raise SourceError(clause.adjectives[0].span, "this claims nothing that can be checked: write a relation")
        if self._has_restricted and not frames:
            self._doubts.may_say_less(node.span, 'an earlier "for" may hold for this too: repeat it, or reorder them')
        self._has_restricted |= any(each.entries and not each.symbols for each in frames[: len(clause.quantifiers)])
        for frame in reversed(frames):
            found = [closed(each, frame) for each in found]
        return [self.header.closed(each) for each in found]

    def frames_of(self, clause: Clause, conditions: Sequence[Clause] = ()) -> list[Frame]:
        frames: list[Frame] = []
        for each in clause.quantifiers:
            frames.append(self._quantifiers.frame(each, clause, self.header.inside(*frames)))
        for fact in (each for frame in frames for each in frame.entries if isinstance(each, Fact)):
            if is_random(fact.statement):
                raise SourceError(fact.span, 'a "for all" has no random condition: use "Suppose", or an indicator')
        if self._chance.is_spoken_of(self.header.context):
            frames += self._chance.open_indices(
                clause, self.formulas.reader(clause.formula, self.header.inside(*frames))
            )
        for condition in conditions:
            if any(each not in clause.quantifiers for each in condition.quantifiers):
                raise SourceError(
                    condition.formula.span, 'a condition with its own "for all" is not read: use "Suppose"'
                )
            self._note_if_unsure(condition, stated := self._statements(condition, frames))
            frames.append(Frame(tuple(Fact(each, each.span) for each in stated)))
        return frames

    def check_the_sizes(self) -> None:
        """A size is at least 1, which would drop a case of "Let n ≥ 0"."""
        scope = self.header.context.scope
        sizes = {each.name for each in implicit_symbols(scope) if self.header.context.values[each.name].symbol is each}
        clauses = self.formulas.clauses
        bounding = [each.formula for clause in clauses for each in clause.quantifiers if clause.role == "conclusion"]
        bounding += [clause.formula for clause in clauses if clause.role != "conclusion"]
        for tex in map(self._tree, bounding):
            chain = tex.members[-1]
            is_strict = all(sign.text in ("<", ">") for sign in chain.signs)
            constants = [side for side in chain.children if not side.letters]
            if any(side.kind != "number" or (side.text == "0" and not is_strict) for side in constants):
                for name in sizes.intersection(map(spelling, compared(tex))):
                    raise SourceError(tex.span, f"`{name}` is a size, so at least 1: write `given {name} in Nat`")

    def _enter_sizes(self, line: Statement, clause: Clause) -> None:
        ranged = [self._as_a_line(self._node(each.formula)) for each in clause.quantifiers]
        for size in implicit_sizes([*ranged, line], self.header.inside()):
            if size.symbol.name not in self.formulas.bound_in(clause):
                self.header.enter(size)

    def _as_a_line(self, node: Node) -> Statement:
        if declares(tree_of(node, self.header.context.names)):
            return Statement("given", node.span, binders=(Binding((), "formula", (node,), node.span),))
        return Statement("assume", node.span, term=node)

    def _declare(self, clause: Clause, node: Node, hides: bool) -> None:
        tex, line = tree_of(node, self.header.context.names), self._as_a_line(node)
        (binding,) = line.binders
        self._enter_sizes(line, clause)
        frames = self.frames_of(clause)
        context = self.header.inside(*frames)
        at = self.formulas.reader(clause.formula, context)
        names = [symbol for symbol in map(lettered, declares(tex)) if symbol]
        known = [at.variable(each.name, node.span) or at.variable(each.head, node.span) for each in names]
        is_whole = all(at.declared(each.name) for each in names)
        looped = {symbol for frame in self.header.frames for symbol in frame.symbols}
        if is_whole and any(value and value.symbol in looped for value in known):
            raise SourceError(
                node.span, "this declares the letter of an open `for`: put `verify: end` before the theorem"
            )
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
        frames = [self.horizon.ended(frame) for frame in frames]
        binders = [
            self._chance.made_random(each, declares(tex))
            for each in bind([binding], self.header.inside(*frames), term)[0]
        ]
        if clause.role == "naming" and not all(is_never_empty(each, context) for each in binders):
            fix = 'declare it with "Let" before the conclusion'
            raise SourceError(node.span, f"that this set has a member may be assumed or claimed: {fix}")
        if clause.role == "naming" and any(each.domain and each.symbol.type == REAL for each in binders):
            doubt = 'a "where" may speak of every member of its set, or of some: declare it with "Let" for the first'
            self._doubts.may_say_less(node.span, doubt)
        self.header.add(lambda lines: lines.declare(binders, node.span), *frames)

    def _statements(self, clause: Clause, frames: Sequence[Frame]) -> list[Expr]:
        node, context = self._node(clause.formula), self.header.inside(*frames)
        said = self._descriptions.stated(clause, frames)
        if clause.is_said_of and not states(self._tree(clause.formula)):
            return said
        if clause.equivalent:
            sides = statement(node, context), statement(self._node(clause.equivalent), context)
            return [as_a_line(proposition(Op.IFF, node.span, *sides))]
        if clause.role != "conclusion":
            return [as_stated(statement(node, context)), *said]
        steps = claimed_steps(node, context, term)
        if steps.unread or steps.milder:
            raise steps.unread[0] if steps.unread else SourceError(node.span, steps.doubt)
        return [*steps.links, *said]


def _defines(tex: Tex, at: Reader) -> bool:
    if tex.kind == "list" and all(map(spaces_in, tex.children[1:])):
        parameters = set(map(spelling, parameters_of(tex.children[0])))
        is_of_parameters = all(parameters >= spaces_in(each).keys() for each in tex.children[1:])
        return bool(parameters) and is_of_parameters and _defines(tex.children[0], at)
    if tex.kind != "chain" or [sign.text for sign in tex.signs] not in (["="], [":="]):
        return False
    if is_a_notation(tex, at):
        return True
    left = tex.children[0]
    is_a_call = len(left.factors) == 2 and left.factors[1].is_("brackets", "()")
    symbol = lettered(left.factors[0] if is_a_call else left)
    if symbol is None or symbol.powers or left.factors[0].base.kind == "word":
        return False
    if is_a_call and (word_of(left.factors[0], left.factors[1], at) or names_something_random(left.factors[1:], at)):
        return False  # `\mathbb{E}(X) = 0`
    return not any(map(at.declared, (symbol.head, symbol.name)))


def _goes_to_infinity(tex: Tex) -> bool:
    """Whether it has a series or a limit, which first terms say nothing of."""
    ends = (node.sup for node in tex.walk() if node.sup and node.base.is_("operator", "sum"))
    is_a_limit = any(node.is_("word", "lim") for node in tex.walk()) or any(
        each.signs[-1].text == "→" for each in tex.members if each.kind == "chain" and not declares(tex)
    )
    return is_a_limit or any(map(way_to_infinity, ends))


def _holds_surely(statements: Sequence[Expr]) -> bool:
    return any(each.is_("surely") for each in subterms(*statements))


def _with_convergence(said: Expr) -> Expr:
    """To suppose that a sequence tends to 0, or that a series is at most 1, is to suppose that it converges."""
    if said.op in (Op.AND, Op.FORALL):
        return replace(said, args=tuple(map(_with_convergence, said.args)))
    ends = [each for each in subterms(said) if each.is_("lim", "series")]
    if len(ends) != 1 or not _rules_out_infinity(said, ends[0]):
        return said
    return joined(Op.AND, [proposition(built_in("defined"), ends[0].span, ends[0]), said], said.span)


def _rules_out_infinity(said: Expr, end: Expr) -> bool:
    """An author who supposes that a series is positive may allow it to be infinite."""
    if said.op is Op.EQUAL:
        return any(side is end for side in said.args)
    is_below = said.op in (Op.LESS, Op.AT_MOST) and said.args[0] is end
    is_below |= said.op in (Op.GREATER, Op.NOT_LESS) and said.args[1] is end
    return is_below and least_sign(end) >= 0


def _suppose(line: Statement, lines: Lines) -> None:
    lines.enter(lines.fact(line, _with_convergence))


def _enter(fact: Fact, lines: Lines) -> None:
    lines.need(fact.statement, fact.span)
    lines.enter(fact)


def _neither(span: Span) -> SourceError:
    fix = 'state it with "Suppose" before the conclusion, or join it to that with "and"'
    return SourceError(span, f"this names nothing new, so it may be assumed or claimed: {fix}")
