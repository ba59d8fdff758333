"""The displays of a printed proof as its steps."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import zip_longest

from verify.documents.labels import Reference, as_a_name
from verify.documents.model import Barrier, Formula, Missing, Piece
from verify.documents.references import references_in
from verify.documents.source import Coverage, SourceError, Span, between
from verify.language.latex.parsing.clauses import ARROWS, grouped
from verify.language.latex.parsing.names import spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.chance.lines import as_stated
from verify.language.latex.reading.formulas import claimed_steps, reader_for
from verify.language.latex.reading.parsed import tree_of
from verify.language.latex.reading.readings import Claiming
from verify.language.latex.reading.sentences.relations import is_a_new_name, namings
from verify.language.papers.doubts import Doubts
from verify.language.papers.introductions import Introduction, introductions
from verify.language.papers.letters import mentioned
from verify.language.papers.suppositions import first_case
from verify.language.statements.frames import Frame, Framed, outside_of, reason_within
from verify.language.statements.proofs import NO_OPTIMISER, written
from verify.language.statements.reasons import Labelled, cited_by, links_at, of_each_link, referred_to
from verify.language.statements.toplevel import read_header_line
from verify.language.syntax.notes import node_of
from verify.language.syntax.surface import By, Check, End, Faulty, Loop, Node, Note, Reason, Skip, Statement, place_of
from verify.language.terms.binders import bind
from verify.language.terms.names import Undeclared
from verify.language.terms.terms import statement, term
from verify.language.terms.undeclared import with_formulas_of
from verify.language.tree.chance import as_written
from verify.language.tree.claims import Claim, Fact, Have, Hint, Obligation, Proof, Reasons, Role, Step
from verify.language.tree.expressions import REAL, Binder, Expr, Op, Symbol
from verify.language.tree.nodes import proposition, same
from verify.language.tree.substitute import free_symbols, substitute

# How the ends of a chain are related, by the relations of its links. The first that fits counts.
_OVERALL = {
    Op.EQUAL: {Op.EQUAL},
    Op.AT_MOST: {Op.EQUAL, Op.AT_MOST},
    Op.LESS: {Op.EQUAL, Op.AT_MOST, Op.LESS},
    Op.NOT_LESS: {Op.EQUAL, Op.NOT_LESS},
    Op.GREATER: {Op.EQUAL, Op.NOT_LESS, Op.GREATER},
}


class PrintedProof:
    def __init__(self, lines: Framed, labelled: Labelled, coverage: dict[Span, Coverage], doubts: Doubts) -> None:
        self.lines, self._labelled, self._coverage, self._doubts = lines, labelled, coverage, doubts
        self.errors: list[SourceError] = []  # of displays. The others are still judged
        self.rests_on: dict[str, list[Claim]] = {}  # for each of its labels, what that display cites
        self._steps: list[Step] = []
        self._rows: list[Reason] = []
        self._waiting: list[By] = []  # for the next display, or the conclusion
        self._mentioned: list[Reference] = []  # in the words since the last display
        self._skip: Skip | None = None
        self._checked: dict[Span, Check] = {}
        self._offered: list[Introduction] = []  # by the words, and not taken up yet
        self._due: list[Introduction] = []  # those of them that the displays have reached
        self._taken: list[Introduction] = []
        self._arbitrary: list[Frame] = []  # which the words have opened
        self._results: list[tuple[Expr, Fact]] = []  # what each chain ends with, as it stands and under its frames
        self._last_choice: int | None = None  # how many of those there were by then

    def start_with(self, statements: Sequence[Expr]) -> None:
        for each in statements:
            self._have(each, "have", Reasons())

    def read(self, pieces: Sequence[Piece], notes: Sequence[tuple[int, Note]], goal: Expr, end: Span) -> Proof:
        references = list(references_in(pieces))
        self._offered = list(introductions(pieces, self.lines.context.names))
        for position, piece in enumerate(pieces):
            for note in (note for place, note in notes if place == position):
                self._note(note)
            own = [each for each in references if each.piece is piece]
            is_a_step = isinstance(piece, Formula) and (piece.kind == "display" or piece.span in self._checked)
            is_unread = isinstance(piece, Barrier) and (piece.what.startswith(("`\\begin", "a block")) or piece.error)
            if self._skip and (is_a_step or is_unread):
                if self._rows or (isinstance(piece, Formula) and piece.span in self._checked):
                    raise SourceError(self._skip.span, "this skips a formula that has a mark: remove one of them")
                self._skip = None
            elif isinstance(piece, Formula) and is_a_step:
                self._introduce(piece)
                self._display(piece, own, pieces[position:])
            elif isinstance(piece, Barrier | Missing) and (is_unread or isinstance(piece, Missing)):
                unread = SourceError(piece.place, "this may hold a step, but is not read: put `verify: skip` before it")
                self.errors.append(piece.error or unread)
            else:
                self._mentioned += own
        if self._skip:
            raise SourceError(self._skip.span, "this `skip` takes the next display, but the proof has none: remove it")
        self._doubt_the_words(pieces)
        # After a choice, the general steps before it would only distract the search.
        since = self._results[self._last_choice :] if self._last_choice is not None else []
        reasons = self._gathered()
        reasons += Reasons(tuple(Hint(fact, (), end) for _, fact in since if not reasons.only))
        qed = Obligation("qed", self.lines.context.scope, goal, end, reasons.hints, reasons.only)
        return Proof(goal, tuple(self._steps), qed, tuple(self.lines.needs))

    def _note(self, note: Note) -> None:
        lines = self.lines
        match note:
            case Faulty():
                raise note.error
            case Loop():
                lines.open(note)
            case End():
                while lines.frames and any(lines.frames[-1].entries[0] is each.entries[0] for each in self._arbitrary):
                    lines.frames.pop()
                lines.end(note.span)
            case Skip():
                self._skip = note
            case Reason():
                self._rows.append(note) if note.is_held else self._waiting.append(note.by)
            case Check(formula=formula) if formula:
                self._checked[formula.span] = note
            case Statement(keyword="given"):
                lines.frames.append(Frame(tuple(bind(note.binders, lines.inside(), term)[0]), is_a_loop=True))
            case Statement(keyword="let"):
                self._let(note)
                self._coverage[note.span] = "assumed"
            case Statement(keyword="have"):
                reasons = Reasons(tuple(cited_by(note.by, self._labelled, lines.inside())), note.by.only)
                self._have(statement(written(note), lines.inside()), "have", reasons, note.label)
            case _:
                span = place_of(note)
                raise SourceError(
                    span, "a proof takes `have`, `let`, `given`, `for`, `by`, `check` and `skip`: move this"
                )

    def _doubt_the_words(self, pieces: Sequence[Piece]) -> None:
        doubt = "the words may suppose something, and are not read: `skip` a display that rests on that"
        read = [each.formula for each in self._taken if each.is_plain]
        if case := first_case(pieces, self.lines.context.names, read):
            self._doubts.warn(case[0], doubt, (each.place for each in pieces[pieces.index(case[1]) :]))
        taken = {spelling(each.name) for each in self._taken}
        again = [each for each in self._offered if spelling(each.name) in taken]
        for each in (*again, *(each for each in self._taken if not each.is_plain and not each.is_a_value)):
            later = pieces[pieces.index(each.first) :] if each.first else ()
            self._doubts.warn(each.formula.span, doubt, (piece.place for piece in later)) if later else None

    def _introduce(self, display: Formula) -> None:
        """The words are asked only for a letter that nothing else declares."""
        self._due += [each for each in self._offered if each.first is display]
        with suppress(SourceError):  # the display's own reading says what is wrong
            for each in [each for each in self._due if each.is_a_value and self._is_arbitrary(each.name)]:
                self._choose(each)
            if self._due and self._lacks_a_name(node_of(display)):
                self._introduce_letters_of(tree_of(node_of(display), self.lines.context.names))

    def _lacks_a_name(self, node: Node) -> bool:
        try:
            unread = claimed_steps(node, with_formulas_of([node], self.lines.inside()), term).unread
        except Undeclared:
            return True
        return any(isinstance(error, Undeclared) for error in unread)

    def _introduce_letters_of(self, tex: Tex) -> None:
        for each in self._due[::-1]:
            node = node_of(each.formula)
            at = reader_for(node, self.lines.inside(), term)[1]
            is_wanted = each in self._due and not mentioned(each.name).isdisjoint(mentioned(tex))
            if is_wanted and is_a_new_name(each.name, at):
                self._due = [other for other in self._due if spelling(other.name) != spelling(each.name)]
                self._introduce_letters_of(each.tex)
                if each.is_a_value:
                    self._let(Statement("let", node.span, term=node))
                else:
                    binder = Binder(Symbol(each.name.text, REAL, each.name.span))
                    bound = statement(node, self.lines.inside().entered(binder))
                    self._arbitrary.append(Frame((binder, Fact(bound, node.span))))
                    self.lines.frames.append(self._arbitrary[-1])
                self._take(each)

    def _take(self, introduction: Introduction) -> None:
        self._offered = [each for each in self._offered if each is not introduction]
        self._taken.append(introduction)

    def _is_arbitrary(self, name: Tex) -> bool:
        """Whether the words opened the last frame for this letter, and nothing has been made of it since."""
        is_open = any(each is last for each in self._arbitrary for last in self.lines.frames[-1:])
        return is_open and name.is_("letter", *(each.name for each in self.lines.frames[-1].symbols))

    def _choose(self, choice: Introduction) -> None:
        """What was shown for every value of the letter is stated again at this one."""
        lines, node = self.lines, node_of(choice.formula)
        self._due = [each for each in self._due if each is not choice]
        frame = lines.frames.pop()
        try:
            self._let(Statement("let", node.span, term=node))
        except SourceError:
            lines.frames.append(frame)
            raise
        self._take(choice)
        self._last_choice = len(self._results)
        [arbitrary], values = frame.symbols, lines.inside().values
        for stated, fact in [each for each in self._results if arbitrary in free_symbols(each[0])]:
            symbols = [part.binder.symbol for part in _way_down(fact.statement) if part.binder]
            hint = Hint(fact, tuple((each, values[each.name]) for each in symbols if each.name in values), node.span)
            special = substitute(stated, {arbitrary: values[arbitrary.name]}).at(node.span)
            self._results.append((special, self._have(special, "have", Reasons((hint,)))))

    def _gathered(self) -> Reasons:
        context = self.lines.inside()
        hints = [each for by in self._waiting for each in cited_by(by, self._labelled, context)]
        found = Reasons(
            (*hints, *referred_to(self._mentioned, self._labelled, context)), any(by.only for by in self._waiting)
        )
        self._waiting, self._mentioned = [], []
        return found

    def _display(self, formula: Formula, references: Sequence[Reference], rest: Sequence[Piece]) -> None:
        node, check = node_of(formula), self._checked.get(formula.span)
        rows, self._rows = [*self._rows, *(check.rows if check else ())], []
        self._waiting += [check.by] if check else []
        self._coverage[formula.span] = "unread"
        try:
            shared = self._gathered()
            if self._define_its_names(node, rest):
                self._coverage[formula.span] = "assumed"
                return
            context = with_formulas_of([node], self.lines.inside())
            steps = claimed_steps(node, context, term)
            if steps.milder:
                raise SourceError(node.span, steps.doubt)
            own = of_each_link(steps.links, rows, references, self._labelled, context)
        except SourceError as error:
            self.errors.append(error)
            return
        self.errors += steps.unread
        self._coverage[formula.span] = "unread" if steps.unread else "checked"
        labels = {links_at(each.span, steps.links)[-1]: as_a_name(each.name) for each in references if each.is_label}
        labels |= {len(steps.links) - 1: check.name.text} if check and check.name else {}
        cited = [each.source for reasons in (shared, *own) for each in reasons.hints if isinstance(each.source, Claim)]
        self.rests_on |= dict.fromkeys(labels.values(), list(dict.fromkeys(cited)))
        chain: list[tuple[Expr, Fact]] = []
        links = [*map(as_written, steps.links)]
        for place, (link, following) in enumerate(zip_longest(links, links[1:])):
            is_last = following is None or not _goes_on(link, following)
            overall = _overall([*(each for each, _ in chain), link]) if is_last and chain else None
            label = None if overall else labels.get(place)
            fact = self._have(link, "link", shared + own[place], label or f"link_{len(self._steps) + 1}")
            chain.append((link, fact))
            if overall:
                self._relate_the_ends(chain, overall, labels.get(place))
            elif is_last:
                self._results += chain
            chain = [] if is_last else chain

    def _define_its_names(self, node: Node, rest: Sequence[Piece]) -> bool:
        """As `let` would, for the `b` of `… =: b` or `b := …`. Says whether the display does nothing else."""
        tex, at = reader_for(node, self.lines.inside(), term, Claiming())
        clauses = grouped(tex)
        for name, value, sign in (each for clause in clauses for each in namings(clause.tex)):
            if not is_a_new_name(name, at):
                doubt = "a name that is in use may be given another meaning: rename it"
                self._doubts.warn(name.span, doubt, (each.place for each in rest))
            elif not any(clause.qualifies or clause.sign.text in ARROWS for clause in clauses):
                part = replace(node, span=name.span)
                at.context.names.formulas[part] = Tex("chain", name.span, "", (name, value), (sign._replace(text="="),))
                try:
                    self._let(Statement("let", name.span, term=part))
                except SourceError as error:
                    if error.message.startswith(NO_OPTIMISER):
                        raise
                    continue  # the display's own reading says what is wrong
                if tex.kind == "chain" and len(tex.signs) == 1:
                    return True
        return False

    def _let(self, line: Statement) -> None:
        before = self.lines.context
        self.lines.add(partial(read_header_line, line))
        entered = self.lines.context.scope[len(before.scope) :]
        if any(isinstance(each, Binder) for each in entered):  # a proof may not suppose that one exists
            self.lines.context = before
            raise SourceError(line.span, f"{NO_OPTIMISER}: name it among the theorem's hypotheses")
        self._steps += [each for each in entered if isinstance(each, Symbol)]

    def _have(self, stated: Expr, role: Role, reasons: Reasons, label: str | None = None) -> Fact:
        lines, stated = self.lines, as_stated(stated)
        hints = [outside_of(lines.frames, each) for each in reasons.hints]
        for value in (value for each in hints for _, value in each.values):
            lines.need(value, stated.span)
        fact = Fact(lines.need(lines.closed(stated), stated.span), stated.span, label)
        reason = Obligation(role, lines.context.scope, fact.statement, fact.span, reasons.hints, reasons.only)
        self._steps.append(Have(fact, reason_within(lines.frames, reason)))
        lines.enter(fact)
        return fact

    def _relate_the_ends(self, chain: Sequence[tuple[Expr, Fact]], overall: Op, label: str | None) -> None:
        """That relation is what the last row's label names, and what later links sum, telescope or unroll."""
        if label or any(fact.statement.op is Op.FORALL for _, fact in chain):
            (first, _), (last, _) = chain[0], chain[-1]
            span = between(first.span, last.span)
            hints = tuple(Hint(fact, (), span) for _, fact in chain)
            ends = proposition(overall, span, first.args[0], last.args[1])
            self._results.append((ends, self._have(ends, "have", Reasons(hints), label)))


def _overall(links: Sequence[Expr]) -> Op | None:
    signs = {link.op for link in links}
    return next((op for op, allowed in _OVERALL.items() if signs <= allowed), None)


def _goes_on(earlier: Expr, link: Expr) -> bool:
    return earlier.op in _OVERALL and link.op in _OVERALL and same(earlier.args[1], link.args[0])


def _way_down(statement: Expr) -> Iterator[Expr]:
    while statement.op in (Op.FORALL, Op.IMPLIES):
        yield statement
        statement = statement.args[-1]
