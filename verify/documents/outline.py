"""The structure of a document: its sections, theorems and proofs, its labels, and what refers to them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from verify.documents.labels import Reference
from verify.documents.model import Barrier, Document, Edge, Formula, Mark, Piece, Prose
from verify.documents.references import IN_PROSE, is_a_label, names_of, references_in
from verify.documents.source import Span

Kind = Literal["document", "section", "theorem", "assumption", "definition", "remark", "proof", "other"]

_KINDS: dict[Kind, str] = {
    "proof": "proof|pf",
    "assumption": r"assumptions?|assump|assum|ass|asm|hypothesis|hyp|condition",
    "definition": "definition|defn|defi|def|notation",
    "remark": "remark|rem|rmk|example|exm|ex|exercise|exr|solution|sol|problem|note|algorithm",
    "theorem": "theorem|thm|lemma|lem|proposition|prop|prp|corollary|cor|claim|fact|conjecture|cnj|observation",
}
_LEVELS = ("part", "chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph")
A_MEANS = re.compile(r"\b(?:using|by|via|from|with|without|given|assuming)\b", re.I)
_HEADING = re.compile(r"\\(?P<tex>[a-z]+)|[ \t>]*(?:(?P<hashes>#+)|(?P<rule>[=-]))|<h(?P<html>\d)")


@dataclass(eq=False)
class Block:
    kind: Kind
    name: str  # of its environment
    parent: Block | None = field(repr=False)
    first: int  # among the outline's pieces: its heading or opening edge
    last: int = -1  # just past it
    level: int = 0  # of a section: a smaller one holds a greater
    is_closed: bool = True
    is_run_in: bool = False  # a proof that has no environment, and so no edges
    labels: list[str] = field(default_factory=list)
    proofs: list[Block] = field(default_factory=list, repr=False)  # such as a sketch, and the whole in an appendix
    strays: list[Block] = field(default_factory=list, repr=False)  # proofs that may be its own, but do not say so
    proves: Block | None = field(default=None, repr=False)

    @property
    def proof(self) -> Block | None:
        return self.proofs[0] if self.proofs else None

    def outwards(self) -> Iterator[Block]:
        """Itself, and all that it stands in."""
        block: Block | None = self
        while block:
            yield block
            block = block.parent


class Target(NamedTuple):
    """What a label names: a formula in that block, or the block itself."""

    block: Block
    formula: Formula | None
    label: Reference


class Outline:
    """Of a document with every file that it includes."""

    def __init__(self, document: Document) -> None:
        self.pieces: Sequence[Piece] = list(document.flattened())
        self.root = Block("document", "", None, 0, len(self.pieces))
        self.blocks = [self.root]  # in the order in which they open
        self.targets: dict[str, list[Target]] = {}  # more than one where a label is repeated
        self.references: list[Reference] = []
        self._positions = {piece: position for position, piece in enumerate(self.pieces)}
        self._innermost: list[Block] = []
        self._open = self.root
        for position, piece in enumerate(self.pieces):
            self._follow(position, piece)
        self._close_up_to(self.root, len(self.pieces))
        for reference in references_in(self.pieces):
            self._note(reference)
        self._pair_the_proofs()

    def position(self, piece: Piece) -> int:
        return self._positions[piece]

    def block_of(self, piece: Piece) -> Block:
        """The innermost that it stands in."""
        return self._innermost[self._positions[piece]]

    def around(self, piece: Piece, *kinds: Kind) -> Block | None:
        return next((block for block in self.block_of(piece).outwards() if block.kind in kinds), None)

    def at(self, span: Span) -> Block:
        """The innermost around a place in a mark or a formula."""
        for piece in self._marks_and_formulas.get((span.file, span.cell, span.line), ()):
            if piece.span.start <= span.start <= piece.span.end:
                return self.block_of(piece)
        return self.root

    @cached_property
    def _marks_and_formulas(self) -> dict[tuple[str, int | None, int], list[Mark | Formula]]:
        found: dict[tuple[str, int | None, int], list[Mark | Formula]] = {}
        for piece in (each for each in self.pieces if isinstance(each, Mark | Formula)):
            for line in range(piece.span.line, piece.span.end_line + 1):
                found.setdefault((piece.span.file, piece.span.cell, line), []).append(piece)
        return found

    def within(self, block: Block) -> Sequence[Piece]:
        """With its edges or its heading."""
        return self.pieces[block.first : block.last]

    def _follow(self, position: int, piece: Piece) -> None:
        if isinstance(piece, Edge) and piece.opens:
            self._enter(Block(_kind_of(piece), piece.name, self._open, position))
        elif isinstance(piece, Barrier) and piece.what == "a heading":
            self._heading(position, piece)
        self._innermost.append(self._open)
        if isinstance(piece, Edge) and not piece.opens:
            named = (each for each in self._open.outwards() if each.kind not in ("section", "document"))
            if (block := next((each for each in named if piece.name in ("", each.name)), None)) and block.parent:
                self._close_up_to(block, position)
                block.last, self._open = position + 1, block.parent

    def _heading(self, position: int, piece: Barrier) -> None:
        opening = self.pieces[self._open.first]
        is_repeated = self._open.kind == "section" and (opening.page, opening.start) == (piece.page, piece.start)
        is_a_title = self._open.kind in _KINDS  # as Quarto gives it, or a `\paragraph` within a proof
        if is_repeated or (is_a_title and self._may_hold(piece)) or piece.page.text.startswith("</", piece.start):
            return
        level = _level(piece)
        outer = next(each for each in self._open.outwards() if each.kind != "section" or each.level < level)
        self._close_up_to(outer, position)
        self._enter(Block("section", "", outer, position, level=level))

    @staticmethod
    def _may_hold(heading: Barrier) -> bool:
        return not heading.page.text.startswith(("\\section", "\\chapter"), heading.start)

    def _enter(self, block: Block) -> None:
        self.blocks.append(block)
        self._open = block

    def _close_up_to(self, outer: Block, position: int) -> None:
        while self._open is not outer and self._open.parent:
            self._open.last, self._open.is_closed = position, self._open.kind == "section"
            self._open = self._open.parent

    def _note(self, reference: Reference) -> None:
        if not reference.is_label:
            self.references.append(reference)
            return
        piece = reference.piece
        block = self.block_of(piece)
        formula = piece if isinstance(piece, Formula) else None
        if formula is None:
            block.labels.append(reference.name)
        self.targets.setdefault(reference.name, []).append(Target(block, formula, reference))

    def _pair_the_proofs(self) -> None:
        latest: Block | None = None
        for block in self.blocks:
            if block.kind == "theorem":
                latest = block
            elif block.kind == "proof" and (theorem := self._proved_by(block)):
                block.proves = theorem
                if not any(outer.proves is theorem for outer in block.outwards() if outer is not block):
                    theorem.proofs.append(block)
            elif block.kind == "proof" and not self._named_by(block) and not self._is_within_a_proof(block):
                is_near = latest and (not latest.proofs or latest.parent is block.parent)
                for theorem in self._in_the_heading_over(block) or ([latest] if latest and is_near else []):
                    theorem.strays.append(block)

    @staticmethod
    def _is_within_a_proof(block: Block) -> bool:
        return any(outer.kind == "proof" for outer in block.outwards() if outer is not block)

    def _in_the_heading_over(self, proof: Block) -> list[Block]:
        if not proof.parent or proof.parent.kind != "section":
            return []
        heading = self.pieces[proof.parent.first]
        line = heading.page.text[heading.start :].partition("\n")[0]
        names = (name for found in IN_PROSE.finditer(line) if not is_a_label(found) for name in names_of(found))
        return [each.block for name in names for each in self.targets.get(name, []) if each.block.kind == "theorem"]

    def _named_by(self, proof: Block) -> list[Block]:
        """What its title says that it proves. "Proof using Lemma 1" is of something else."""
        pieces = self.within(proof)
        title = pieces[: title_length(pieces)]
        words = "".join(each.text for each in title[1:] if isinstance(each, Prose))
        means = A_MEANS.search(IN_PROSE.sub(lambda found: "\0" * len(found[0]), words))
        if means and not IN_PROSE.search(words, 0, means.start()):
            return []
        references = (each for each in references_in(title) if not each.is_label)
        return [target.block for each in references for target in self.targets.get(each.name, [])]

    def _proved_by(self, proof: Block) -> Block | None:
        """The theorem that its title names, else the one that it directly follows or stands in."""
        if named := next((block for block in self._named_by(proof) if block.kind == "theorem"), None):
            return named
        if proof.parent and proof.parent.kind == "theorem":
            return proof.parent
        for position in range(proof.first - 1, -1, -1):
            piece, block = self.pieces[position], self._innermost[position]
            if block is not proof.parent:
                return block if block.kind == "theorem" else None
            if not isinstance(piece, Mark | Prose):
                break
        return None


def title_length(pieces: Sequence[Piece]) -> int:
    """How many of an environment's pieces are its opening edge and its title in square brackets."""
    edge, depth = pieces[0], 0
    if not (isinstance(edge, Edge) and edge.text):
        return 1
    for count, piece in enumerate(pieces[1:], start=2):
        text = piece.text if isinstance(piece, Prose) else ""
        if count == 2 and not text.startswith("["):
            break
        depth += text.count("[") - text.count("]")
        if depth <= 0:
            return count
    return 1


def _kind_of(edge: Edge) -> Kind:
    # Quarto says the kind in a class or at the start of a label, and MyST in the name of a directive.
    in_markdown = re.findall(r"(?:^\{(?:prf:)?|^|[{ ]\.)(\w+)(?![\w-])|#(\w+)-", edge.name)
    for name in (edge.printed_as, edge.name, *map("".join, in_markdown)):
        for kind, names in _KINDS.items():
            if re.fullmatch(rf"(?:{names})\*?", name.strip(), re.I):
                return kind
    return "theorem" if edge.printed_as else "other"


def _level(heading: Barrier) -> int:
    found = _HEADING.match(heading.page.text, heading.start)
    if found is None:
        return len(_LEVELS)
    if found["tex"]:
        return _LEVELS.index(found["tex"] if found["tex"] in _LEVELS else "section")
    return len(found["hashes"] or "") or int(found["html"] or 0) or 1 + (found["rule"] == "-")
