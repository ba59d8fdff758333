"""A marked environment as a claim: its printed hypotheses, those of the assumptions that it cites, and its proof."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Protocol

from verify.documents.labels import as_a_name
from verify.documents.model import Edge, Formula, Mark, Piece, Prose
from verify.documents.outline import Block, Outline
from verify.documents.references import references_in
from verify.documents.source import Coverage, Reading, SourceError, Span, between
from verify.language.papers.doubts import Doubts
from verify.language.papers.environments import body_of, stated_in
from verify.language.papers.hypotheses import Hypotheses
from verify.language.papers.loops import Loops
from verify.language.papers.sentences import Clause, Parsed
from verify.language.papers.steps import PrintedProof
from verify.language.papers.suppositions import standing_over
from verify.language.papers.words import Word, span_of
from verify.language.statements.frames import Frame, Framed
from verify.language.statements.reasons import Labelled
from verify.language.syntax.notes import notes_of
from verify.language.syntax.surface import By, Check, Define, End, Faulty, Loop, Note, Statement, Theorem, place_of
from verify.language.syntax.tokens import Tokeniser
from verify.language.terms.names import Names, Undeclared
from verify.language.tree.claims import Caveat, Claim, Entry, Fact, Need, Obligation, Proof, Scope, symbol_of
from verify.language.tree.expressions import Binder, Expr, Op
from verify.language.tree.grants import without_idle_grants
from verify.language.tree.nodes import joined
from verify.language.tree.obligations import proof_checks
from verify.language.tree.substitute import free_symbols, mention
from verify.language.tree.walk import outside

Line = Statement | Define | Loop | End
_NOT_READ = "The text outside a theorem is not read, so what it declares or assumes needs a comment too"


class Header(Protocol):
    def __call__(self, *, without: Collection[Line]) -> Framed: ...


class Comments(NamedTuple):
    """Those that stand before a theorem."""

    lines: Sequence[Line]
    names: Names
    header: Header  # reads them anew
    read: Callable[[Line, Framed], object]  # adds one more


def marked_by(mark: Theorem, outline: Outline) -> Block:
    """It passes over nothing but words and other marks."""
    start = outline.position(mark.comment) if mark.comment else len(outline.pieces)
    if mark.comment and outline.around(mark.comment, "theorem", "proof"):
        raise SourceError(mark.span, f"this `{mark.kind}` stands within a theorem or proof: put it before its theorem")
    for piece in outline.pieces[start:]:
        block = outline.block_of(piece)
        if isinstance(piece, Edge) and piece.opens and block.kind == "theorem":
            return block
        is_inline = isinstance(piece, Formula) and piece.kind == "inline"
        if isinstance(piece, Edge) or not (is_inline or isinstance(piece, Mark | Prose)):
            break
    fix = "put it directly before a `theorem`, `lemma` or other environment of `\\newtheorem`"
    raise SourceError(mark.span, f"this `{mark.kind}` takes the next theorem, but none follows: {fix}")


class PrintedTheorem:
    def __init__(
        self, mark: Theorem, block: Block, outline: Outline, labelled: Labelled, coverage: dict[Span, Coverage]
    ) -> None:
        self.mark, self.block, self.outline, self._labelled, self._coverage = mark, block, outline, labelled, coverage
        self.errors: list[SourceError] = []
        self.readings: list[Reading] = []
        self.rests_on: dict[str, list[Claim]] = {}  # for each label in its proof
        self._body = body_of(block, outline)
        self._assumptions: list[Block] = []
        self._doubts = Doubts(is_trusted=mark.kind == "axiom")
        self._restated: list[Expr] = []  # what an "i.e." says of the hypotheses: the first steps of its proof

    @property
    def labels(self) -> list[str]:
        """The environment's own come first."""
        inner = (each.name for each in references_in(self._body) if each.is_label)
        return [as_a_name(name) for name in (*self.block.labels, *inner)]

    def claim(self, name: str, before: Comments) -> Claim:
        try:
            strict = self._read(name, before)
        except Undeclared as error:
            error.message = f"{error.message}. {_NOT_READ}"
            raise
        if not self._doubts.partings or self._doubts.is_trusted:
            return strict
        doubt = "; ".join(self._doubts.partings)
        other = PrintedTheorem(self.mark, self.block, self.outline, self._labelled, {})
        other._doubts.is_mild = True
        try:
            return replace(strict, milder=other._read(name, before), doubt=doubt)
        except SourceError:
            return replace(strict, caveats=(*strict.caveats, Caveat(doubt)))

    def _read(self, name: str, before: Comments) -> Claim:
        self._cover(self._body, "unread")
        comments = [self._in_a_statement(note) for _, note in self._notes(self._body)]
        standing_in = [each for each in comments if isinstance(each, Statement | Check)]
        stated = stated_in(self._body, standing_in, "conclusion", before.names)
        self.readings += [
            Reading(span_of(each), "what the comments in its environment say") for each in stated.replaced
        ]
        cited = list(self._cited([word for each in stated.sentences for word in each.cited], before))
        header, read = before.header(without=[line for line in before.lines if self._is_anothers(line)]), before.read
        outer, declared = header.context.scope, {*header.context.values, *header.context.functions}
        clauses = [*cited, *(clause for each in stated.sentences for clause in each.clauses)]
        restated = [clause for clause in clauses if clause.restates and not self._assumes_too(clause)]
        own, claimed = self._sorted(stated.sentences, restated)
        hypotheses = Hypotheses(header, clauses, self._doubts)
        loops = Loops([each for each in comments if isinstance(each, Loop | End)], header, read)
        lines = [each for each in comments if isinstance(each, Statement | Define)]
        givens = [line for line in lines if isinstance(line, Statement) and line.keyword == "given"]
        printed = [*((None, clause) for clause in cited), *((clause.formula.span, clause) for clause in own)]
        restatements = [each for each in printed if each[1] in restated]
        printed = [each for each in printed if each not in restatements]
        declarations = [(place, hypotheses.declaration(clause, hides=place is not None)) for place, clause in printed]
        conclusions: dict[Clause, list[Expr]] = {}
        frames: list[Frame] = []  # under which the proof is read

        def conclude(clause: Clause, conditions: Sequence[Clause]) -> None:
            conclusions[clause] = hypotheses.claimed(clause, conditions)

        is_one_sentence = len({id(conditions) for _, conditions in claimed}) == 1

        def prepare_the_proof() -> None:
            frames[:] = [*header.frames, *(hypotheses.frames_of(*claimed[-1]) if is_one_sentence else [])]

        hypotheses.carry_out(
            [
                *(loops.at(line.span, partial(read, line, header)) for line in givens),
                *(loops.at(place, task) for place, task in declarations if task),
                *(loops.at(place, partial(hypotheses.assume, clause)) for place, clause in printed),
                *(loops.at(line.span, partial(read, line, header)) for line in lines if line not in givens),
            ]
        )
        if not claimed:
            raise SourceError(self.mark.span, 'this theorem claims nothing: start its conclusion with "Then"')
        hypotheses.carry_out([loops.at(place, partial(conclude, clause, ())) for place, clause in restatements])
        self._restated = [part for _, clause in restatements for part in conclusions[clause]]
        hypotheses.carry_out([loops.at(each[0].formula.span, partial(conclude, *each)) for each in claimed])
        hypotheses.carry_out([loops.at(None, prepare_the_proof)])
        parts = [part for clause, _ in claimed for part in conclusions[clause]]
        if not parts:
            raise SourceError(claimed[0][0].formula.span, "this claims nothing: it needs a relation, or an adjective")
        hypotheses.check_the_sizes()
        hypotheses.horizon.check_is_never_reached([*parts, *self._restated, *_terms(header.context.scope)])
        for block in (self.block, *self._assumptions):
            self._cover(body_of(block, self.outline), "assumed")
        self._cover([clause.formula for clause, _ in claimed], "checked" if self.mark.kind == "theorem" else "assumed")
        goal = joined(Op.AND, parts, between(parts[0].span, parts[-1].span))
        header.need(goal, goal.span, is_shown=True)
        # A first reading of the proof shows which indices and which variables of the earlier comments it is about.
        used = [goal, *_terms(header.context.scope[len(outer) :])]
        if trial := self._proof(header, goal, frames, Doubts()):
            used += [check.term if isinstance(check, Need) else check.statement for check in proof_checks(trial)]
        hypotheses.horizon.move_past(used)
        letters = set[str]().union(*map(hypotheses.formulas.free_in, clauses)) - declared
        if sentence := standing_over(self.block, self._assumptions, letters, self.outline, before.names):
            self._doubts.may_say_less(
                sentence, "the text may assume more, and is not read: say that in comments, or cite it"
            )
        conditions = (each for _, conditions in claimed for each in conditions if not is_one_sentence)
        if (condition := next(conditions, None)) and (steps := [each.place for each in self._proof_pieces()]):
            self._doubts.warn(condition.formula.span, "a condition may be meant for this step: `skip` it", steps)
        return self._assembled(name, header, outer, goal, frames, used)

    def _assumes_too(self, restatement: Clause) -> bool:
        doubt = 'what follows "i.e." may restate a hypothesis, and then must follow, or add one: write "and" for that'
        return self._doubts.takes_the_milder(restatement.formula.span, doubt)

    def _is_anothers(self, line: Line) -> bool:
        """An `assume` in a theorem, a proof or an assumption that is not cited is no hypothesis of this one."""
        block = self._foreign(line.span) if isinstance(line, Statement) and line.keyword == "assume" else None
        doubt = "an assumption that is not cited may be meant too: cite it, or move its comments out of it"
        return bool(block and not (block.kind == "assumption" and self._doubts.takes_the_milder(line.span, doubt)))

    def _foreign(self, span: Span) -> Block | None:
        around = (each for each in self.outline.at(span).outwards() if each.kind in ("assumption", "theorem", "proof"))
        return next((each for each in around if each is not self.block and each not in self._assumptions), None)

    def _check_has_no_foreign_sets(self, scope: Scope) -> None:
        for binder in (each for each in scope if isinstance(each, Binder) and each.domain):
            if binder.domain and binder.domain.op is not Op.AT_LEAST and self._foreign(binder.symbol.span):
                name, line = binder.symbol.name, binder.symbol.span.line
                fix = "cite that, move the `given` out of it, or declare the name here"
                raise SourceError(self.mark.span, f"`{name}` is bounded on line {line}, in another environment: {fix}")

    def _assembled(
        self, name: str, header: Framed, outer: Scope, goal: Expr, frames: Sequence[Frame], used: Sequence[Expr]
    ) -> Claim:
        kept, header.needs = without_idle_grants(header.context.scope, header.needs, [goal])
        header.context = replace(header.context, scope=kept)
        unused = _unused(outer, used, header)

        def pruned(scope: Scope) -> Scope:
            return tuple(entry for entry in scope if id(entry) not in unused)

        gone = {symbol_of(entry) for entry in outer if id(entry) in unused}
        needs = [
            replace(need, scope=pruned(need.scope)) for need in header.needs if gone.isdisjoint(free_symbols(need.term))
        ]
        header.context = replace(header.context, scope=pruned(header.context.scope))
        scope, proof = header.context.scope, self._proof(header, goal, frames, self._doubts)
        self._check_has_no_foreign_sets(pruned(outer))
        end = self.outline.within(self.block)[-1].place
        span = (
            between(self.mark.span, end)
            if (end.file, end.cell) == (self.mark.span.file, self.mark.span.cell)
            else self.mark.span
        )
        unaided = Obligation("claim", scope, goal, goal.span)
        return Claim(
            name,
            self.mark.kind,
            span,
            scope,
            goal,
            tuple(needs),
            unaided,
            proof,
            is_printed=True,
            is_partial=bool(self.errors),
            caveats=tuple(self._doubts.caveats),
        )

    def _proof_pieces(self) -> list[Piece]:
        proofs = self.block.proofs if self.mark.kind == "theorem" else []
        return [piece for each in proofs for piece in body_of(each, self.outline)]

    def _proof(self, header: Framed, goal: Expr, frames: Sequence[Frame], doubts: Doubts) -> Proof | None:
        if self.mark.kind == "axiom":
            return None
        self.errors = [_unread(each, self.outline) for each in self.block.strays]
        if not self.block.proofs and not self._restated:
            return None
        pieces: list[Piece] = []
        notes: list[tuple[int, Note]] = []
        for body in (body_of(each, self.outline) for each in self.block.proofs):
            notes += [(len(pieces) + place, note) for place, note in self._notes(body)]
            pieces += body
        lines = Framed(header.context, frames, states_the_claim=False)
        printed = PrintedProof(lines, self._labelled, self._coverage, doubts)
        printed.start_with(self._restated)
        proof = printed.read(pieces, notes, goal, goal.span)
        self.errors, self.rests_on = [*self.errors, *printed.errors], printed.rests_on
        return proof

    def _notes(self, pieces: Sequence[Piece]) -> list[tuple[int, Note]]:
        file = pieces[0].page.file if pieces else ""
        is_here = file == self.mark.span.file and self.mark.tokeniser
        return list(notes_of(pieces, self.mark.tokeniser if is_here and self.mark.tokeniser else Tokeniser(file)))

    def _in_a_statement(self, note: Note) -> Line | Check:
        if isinstance(note, Faulty):
            raise note.error
        if isinstance(note, Check) and (note.by != By() or note.rows):
            raise SourceError(note.span, "hints belong to the proof: move them to a `verify: by` comment there")
        if isinstance(note, Define | Loop | End | Check) or (isinstance(note, Statement) and note.keyword != "have"):
            return note
        raise SourceError(
            place_of(note), "a theorem's statement takes `given`, `assume`, `let`, `for` and `check`: move this"
        )

    def _cover(self, pieces: Sequence[Piece], coverage: Coverage) -> None:
        self._coverage.update({piece.span: coverage for piece in pieces if isinstance(piece, Formula)})

    def _cited(self, references: Sequence[Word], before: Comments) -> Iterator[Clause]:
        for reference in references:
            targets = self.outline.targets.get(reference.label, [])
            if len(targets) != 1 or targets[0].block.kind != "assumption" or targets[0].formula:
                what = "is repeated" if targets[1:] else "is not that of an `assumption` environment"
                raise SourceError(reference.span, f"the label `{reference.label}` {what}: state the hypothesis here")
            if (block := targets[0].block) in self._assumptions:
                continue
            self._assumptions.append(block)
            pieces = body_of(block, self.outline)
            # Its comments are ordinary ones, which a `reset` ends.
            spans = {note.span for _, note in self._notes(pieces) if isinstance(note, Statement)}
            comments = [line for line in before.lines if isinstance(line, Statement) and line.span in spans]
            if len(comments) < len(spans):
                fix = "move the theorem below it, with no `reset` between them"
                raise SourceError(reference.span, f"the comments in this assumption do not hold here: {fix}")
            for sentence in stated_in(pieces, comments, "hypothesis", before.names).sentences:
                yield from self._cited(sentence.cited, before)
                yield from sentence.clauses

    @staticmethod
    def _sorted(
        sentences: Sequence[Parsed], restated: Sequence[Clause]
    ) -> tuple[list[Clause], list[tuple[Clause, list[Clause]]]]:
        """The hypotheses, and each conclusion with the conditions that are its sentence's alone."""
        hypotheses, claimed = list[Clause](), list[tuple[Clause, list[Clause]]]()
        is_alone = sum(sentence.concludes for sentence in sentences) == 1
        for sentence in sentences:
            if claimed and (sentence.cited or any(clause.role == "hypothesis" for clause in sentence.clauses)):
                raise SourceError(sentence.span, 'this assumes more after a conclusion: write "If …, then …"')
            conditions = [clause for clause in sentence.clauses if clause.role == "condition"]
            if claimed and claimed[-1][1] and not conditions:
                raise SourceError(sentence.span, 'the "if" before this sentence may hold for it or not: reorder them')
            if sentence.adds and any(earlier for _, earlier in claimed):
                raise SourceError(sentence.span, 'this may add to an earlier "if": repeat that one here')
            if is_alone and not any(_may_share_a_quantifier(clause, sentence) for clause in conditions):
                hypotheses, conditions = [*hypotheses, *conditions], []
            hypotheses += [clause for clause in sentence.clauses if clause.role in ("hypothesis", "naming")]
            stating = [
                each
                for each in sentence.clauses
                if each.role == "conclusion" or (each in conditions and each in restated)
            ]
            conditions = [each for each in conditions if each not in restated]
            claimed += [(clause, conditions) for clause in stating]
        return hypotheses, claimed


def _unread(stray: Block, outline: Outline) -> SourceError:
    fix = "name what it proves, as in `[Proof of \\ref{…}]`"
    if stray.is_run_in:
        fix = "put it in a `proof` environment, or name what it proves with `\\ref` and end it with `\\qed`"
    return SourceError(outline.within(stray)[0].place, f"this may prove a marked theorem, but is not read: {fix}")


def _may_share_a_quantifier(condition: Clause, sentence: Parsed) -> bool:
    """In "B if A for all x", the "for all" may be of the whole."""
    position = sentence.clauses.index(condition)
    for place, clause in enumerate(sentence.clauses):
        if clause.role == "conclusion" and any(
            place < position or each in clause.quantifiers for each in condition.quantifiers
        ):
            return True
    return False


def _terms(entries: Sequence[Entry]) -> Iterator[Expr]:
    for entry in entries:
        if isinstance(entry, Fact):
            yield entry.statement
        else:
            yield from outside(entry) if isinstance(entry, Binder) else [mention(entry, entry.span)]


def _unused(outer: Scope, used: Sequence[Expr], header: Framed) -> set[int]:
    """The ids of the earlier entries that are not needed. What is assumed of a name that was declared anew is not."""
    visible = {value.symbol for value in header.context.values.values()}
    needed = set(free_symbols(*used))
    hidden = {symbol for symbol in map(symbol_of, outer) if symbol and symbol not in visible} - needed
    unused = set()
    for entry in reversed(outer):
        parts = free_symbols(*_terms([entry]))
        if parts.isdisjoint(hidden) if isinstance(entry, Fact) else symbol_of(entry) in needed:
            needed |= parts
        else:
            unused.add(id(entry))
    return unused
