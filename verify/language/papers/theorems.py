"""A marked environment as a claim: its printed hypotheses, those of the assumptions that it cites, and its proof."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from verify.documents.labels import as_a_name
from verify.documents.model import Edge, Formula, Mark, Piece, Prose
from verify.documents.outline import Block, Outline
from verify.documents.references import references_in
from verify.documents.source import Coverage, Reading, SourceError, Span, between
from verify.language.papers.environments import body_of, stated_in
from verify.language.papers.hypotheses import Hypotheses
from verify.language.papers.loops import Loops
from verify.language.papers.sentences import Clause, Parsed
from verify.language.papers.steps import PrintedProof
from verify.language.papers.words import Word, span_of
from verify.language.statements.frames import Frame, Framed
from verify.language.statements.reasons import Labelled
from verify.language.syntax.notes import notes_of
from verify.language.syntax.surface import By, Check, Define, End, Faulty, Loop, Note, Statement, Theorem, place_of
from verify.language.syntax.tokens import Tokeniser
from verify.language.tree.claims import Claim, Entry, Fact, Need, Obligation, Proof, Scope, symbol_of
from verify.language.tree.expressions import Binder, Expr, Op
from verify.language.tree.nodes import joined
from verify.language.tree.obligations import proof_checks
from verify.language.tree.substitute import free_symbols, mention
from verify.language.tree.walk import outside

Line = Statement | Define | Loop | End
Read = Callable[[Line, Framed], object]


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

    @property
    def labels(self) -> list[str]:
        """The environment's own come first."""
        inner = (each.name for each in references_in(self._body) if each.is_label)
        return [as_a_name(name) for name in (*self.block.labels, *inner)]

    def claim(self, name: str, header: Framed, standing: Sequence[Line], read: Read) -> Claim:
        """`header` holds the `standing` lines, and `read` adds one more."""
        self._cover(self._body, "unread")
        outer = header.context.scope
        comments = [self._in_a_statement(note) for _, note in self._notes(self._body)]
        standing_in = [each for each in comments if isinstance(each, Statement | Check)]
        stated = stated_in(self._body, standing_in, "conclusion", header.context.names)
        self.readings += [
            Reading(span_of(each), "what the comments in its environment say") for each in stated.replaced
        ]
        cited = list(self._cited([word for each in stated.sentences for word in each.cited], standing, header))
        own, claimed = self._sorted(stated.sentences)
        hypotheses = Hypotheses(header, [*cited, *(clause for each in stated.sentences for clause in each.clauses)])
        loops = Loops([each for each in comments if isinstance(each, Loop | End)], header, read)
        lines = [each for each in comments if isinstance(each, Statement | Define)]
        givens = [line for line in lines if isinstance(line, Statement) and line.keyword == "given"]
        printed = [*((None, clause) for clause in cited), *((clause.formula.span, clause) for clause in own)]
        declarations = [(place, hypotheses.declaration(clause, hides=place is not None)) for place, clause in printed]
        conclusions: dict[Clause, list[Expr]] = {}
        frames: list[Frame] = []  # under which the proof is read

        def conclude(clause: Clause, conditions: Sequence[Clause]) -> None:
            conclusions[clause] = hypotheses.claimed(clause, conditions)

        def prepare_the_proof() -> None:
            is_one_sentence = len({id(conditions) for _, conditions in claimed}) == 1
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
        hypotheses.carry_out([loops.at(each[0].formula.span, partial(conclude, *each)) for each in claimed])
        hypotheses.carry_out([loops.at(None, prepare_the_proof)])
        parts = [part for clause, _ in claimed for part in conclusions[clause]]
        if not parts:
            raise SourceError(claimed[0][0].formula.span, "this claims nothing: it needs a relation, or an adjective")
        hypotheses.check_the_sizes()
        hypotheses.check_the_horizon([*parts, *_terms(header.context.scope)])
        for block in (self.block, *self._assumptions):
            self._cover(body_of(block, self.outline), "assumed")
        self._cover([clause.formula for clause, _ in claimed], "checked" if self.mark.kind == "theorem" else "assumed")
        goal = joined(Op.AND, parts, between(parts[0].span, parts[-1].span))
        made = self._assembled(name, header, outer, header.need(goal, goal.span), frames)
        return replace(made, may_need_later_terms=hypotheses.may_need_later_terms())

    def _assembled(self, name: str, header: Framed, outer: Scope, goal: Expr, frames: Sequence[Frame]) -> Claim:
        # A first reading of the proof shows which variables of the earlier comments this theorem is about.
        used = [goal, *_terms(header.context.scope[len(outer) :])]
        if trial := self._proof(header, goal, frames):
            used += [check.term if isinstance(check, Need) else check.statement for check in proof_checks(trial)]
        unused = _unused(outer, used, header)

        def pruned(scope: Scope) -> Scope:
            return tuple(entry for entry in scope if id(entry) not in unused)

        gone = {symbol_of(entry) for entry in outer if id(entry) in unused}
        needs = [
            replace(need, scope=pruned(need.scope)) for need in header.needs if gone.isdisjoint(free_symbols(need.term))
        ]
        header.context = replace(header.context, scope=pruned(header.context.scope))
        scope, proof = header.context.scope, self._proof(header, goal, frames)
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
        )

    def _proof(self, header: Framed, goal: Expr, frames: Sequence[Frame]) -> Proof | None:
        if self.mark.kind == "axiom":
            return None
        doubt = "this may prove a marked theorem, but is not read: name what it proves, as in `[Proof of \\ref{…}]`"
        self.errors = [SourceError(self.outline.within(each)[0].place, doubt) for each in self.block.strays]
        if not self.block.proofs:
            return None
        pieces: list[Piece] = []
        notes: list[tuple[int, Note]] = []
        for body in (body_of(each, self.outline) for each in self.block.proofs):
            notes += [(len(pieces) + place, note) for place, note in self._notes(body)]
            pieces += body
        printed = PrintedProof(Framed(header.context, frames), self._labelled, self._coverage)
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

    def _cited(self, references: Sequence[Word], standing: Sequence[Line], header: Framed) -> Iterator[Clause]:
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
            comments = [line for line in standing if isinstance(line, Statement) and line.span in spans]
            if len(comments) < len(spans):
                fix = "move the theorem below it, with no `reset` between them"
                raise SourceError(reference.span, f"the comments in this assumption do not hold here: {fix}")
            for sentence in stated_in(pieces, comments, "hypothesis", header.context.names).sentences:
                yield from self._cited(sentence.cited, standing, header)
                yield from sentence.clauses

    @staticmethod
    def _sorted(sentences: Sequence[Parsed]) -> tuple[list[Clause], list[tuple[Clause, list[Clause]]]]:
        """The hypotheses, and each conclusion with the conditions that are its sentence's alone."""
        hypotheses, claimed = list[Clause](), list[tuple[Clause, list[Clause]]]()
        is_alone = sum(sentence.concludes for sentence in sentences) == 1
        for sentence in sentences:
            if claimed and (sentence.cited or any(clause.role == "hypothesis" for clause in sentence.clauses)):
                raise SourceError(sentence.span, 'this assumes more after a conclusion: write "If …, then …"')
            conditions = [clause for clause in sentence.clauses if clause.role == "condition"]
            if claimed and claimed[-1][1] and not conditions:
                raise SourceError(sentence.span, 'the "if" before this sentence may hold for it or not: reorder them')
            if is_alone and not any(_may_share_a_quantifier(clause, sentence) for clause in conditions):
                hypotheses, conditions = [*hypotheses, *conditions], []
            hypotheses += [clause for clause in sentence.clauses if clause.role in ("hypothesis", "naming")]
            claimed += [(clause, conditions) for clause in sentence.clauses if clause.role == "conclusion"]
        return hypotheses, claimed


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
