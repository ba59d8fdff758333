"""Proofs that stand in no `proof` environment, as after `\\paragraph{Proof.}` or under "Proof of Lemma 1"."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import accumulate

from verify.documents.model import Barrier, Edge, Formula, Mark, Piece, Prose
from verify.documents.outline import A_MEANS, Block, Kind, Outline
from verify.documents.references import IN_PROSE, is_a_label, names_of

_INLINE, _DISPLAY, _HEADING, _EDGE = "\0", "\1", "\2", "\3"
_ENVIRONMENT = r"\{[a-zA-Z]*[Pp]roof(?!tree)[a-zA-Z]*\*?\}"
_OPENING = re.compile(
    rf"(?P<command>\\proof\b|\\begin{_ENVIRONMENT})"
    rf"|(?:(?P<heading>{_HEADING}(?:[ >]*#+|\\[a-z]+\s*\*?\s*\{{))|\\(?:text[a-z]{{2}}|emph|underline)\s*\{{"
    r"|\\(?:bf|it|em|sc|sl)(?:series|shape)?\b|(?<!\w)[*_]|^(?=Proof[.:])|(?<=[ }\3])(?=Proof[.:]))"
    r"[\s{]*(?:[A-Z]?[\d.]+\s+)?(?:Proof|PROOF|Sketch of (?:the )?[Pp]roof)(?![a-zA-Z])",
    re.M,
)
_TITLE_END = re.compile(r"[:\n*}\]]|(?<!Thm)(?<!Lem)(?<!Prop)(?<!Cor)\.")
_BOX = r"\\(?:qed(?:here|symbol)?|QED[a-zA-Z]*|(?:black)?square|Box)(?![a-zA-Z])|[∎□■◻]"
_CLOSING = re.compile(rf"{_BOX}|\\endproof\b|\\end{_ENVIRONMENT}|\bQ\.?E\.?D\b")
_ENDS_IN_A_BOX = re.compile(rf"(?:{_BOX})(?:[\s}}$.]|\\end\{{[^{{}}]*\}})*$")
_STOP = re.compile(f"[{_HEADING}{_EDGE}]")
_STRUCTURE: tuple[Kind, ...] = ("theorem", "assumption", "definition", "proof")


def pair_run_in_proofs(outline: Outline) -> None:
    """Each joins its theorem's proofs. Where its end or its theorem is in doubt, it is a stray."""
    _Search(outline).run()


class _Search:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        texts = [self._text_of(piece) for piece in outline.pieces]
        self._text, self._ends = "".join(texts), list(accumulate(map(len, texts)))

    def run(self) -> None:
        openings, reached = list(_OPENING.finditer(self._text)), 0
        for number, opening in enumerate(openings):
            first = self._position(opening.start())
            if first < reached or self.outline.around(self.outline.pieces[first], *_STRUCTURE):
                continue
            named = self._named(opening)
            following = openings[number + 1].start() if number + 1 < len(openings) else len(self._text)
            proof = self._block(opening, following, is_named=bool(named))
            reached = proof.last if proof.is_closed else reached
            self._pair(proof, named)

    def _text_of(self, piece: Piece) -> str:
        if isinstance(piece, Edge) and self.outline.block_of(piece).kind in _STRUCTURE:
            return _EDGE
        if isinstance(piece, Formula):
            box = "∎" if _ENDS_IN_A_BOX.search(self._written(piece)[-200:]) else ""
            return (_DISPLAY if piece.kind == "display" else _INLINE) + box
        if isinstance(piece, Barrier):
            return _HEADING if piece.what == "a heading" else ""
        return piece.text if isinstance(piece, Prose) else ""

    @staticmethod
    def _written(formula: Formula) -> str:
        """One that a macro brings in has the macro's name as its text."""
        known = formula.macros.known
        is_known = known and known[0] == formula.text
        return "".join(token.text for token in known[2].tokens) if known and is_known else formula.text

    def _position(self, offset: int) -> int:
        return bisect_right(self._ends, offset)

    def _named(self, opening: re.Match[str]) -> list[Block]:
        """The theorems that its title refers to."""
        title = self._text[opening.end() : opening.end() + 300]
        if opening["command"] and not title.startswith(("[", "{")):
            return []
        words = IN_PROSE.sub(lambda found: _INLINE * len(found[0]), title)
        ends = (found.start() for pattern in (_TITLE_END, A_MEANS) if (found := pattern.search(words)))
        references = (each for each in IN_PROSE.finditer(title, 0, min(ends, default=len(title))))
        names = (name for each in references if not is_a_label(each) for name in names_of(each))
        blocks = (target.block for name in names for target in self.outline.targets.get(name, []))
        return [block for block in blocks if block.kind == "theorem"]

    def _block(self, opening: re.Match[str], following: int, is_named: bool) -> Block:
        """It ends at its box, or with a section that is about nothing else."""
        outline, first = self.outline, self._position(opening.start())
        parent = outline.block_of(outline.pieces[first])
        if opening["heading"] and is_named:
            end = self._ends[parent.last - 1]
            stop = edge if (edge := self._text.find(_EDGE, opening.end(), end)) >= 0 else end
        else:
            found = _STOP.search(self._text, opening.end(), following)
            end = stop = found.start() if found else following
        if closing := _CLOSING.search(self._text, opening.end(), stop):
            return Block("proof", "", parent, first, self._position(closing.start()) + 1, is_run_in=True)
        is_closed = bool(opening["heading"]) and is_named and stop == end
        return Block("proof", "", parent, first, self._position(end - 1) + 1, is_closed=is_closed, is_run_in=True)

    def _pair(self, proof: Block, named: list[Block]) -> None:
        outline = self.outline
        earlier = (block for block in reversed(outline.blocks) if block.kind == "theorem" and block.first < proof.first)
        theorem = named[0] if named else next(earlier, None)
        if theorem is None or not any(map(self._may_be_a_step, outline.within(proof))):
            return
        is_next = all(map(_is_passed_over, outline.pieces[theorem.last : proof.first]))
        is_its_own = bool(named) or (is_next and not self._starts_a_section(proof))
        if is_its_own and proof.is_closed:
            theorem.proofs = sorted([*theorem.proofs, proof], key=lambda block: block.first)
        elif not any(proof.first <= each.first <= proof.last if is_its_own else True for each in theorem.proofs):
            theorem.strays.append(proof)

    def _starts_a_section(self, proof: Block) -> bool:
        piece = self.outline.pieces[proof.first]
        return piece.page.text.startswith(("\\section", "\\chapter", "\\subsection"), piece.start)

    def _may_be_a_step(self, piece: Piece) -> bool:
        is_one = isinstance(piece, Mark) or (isinstance(piece, Formula) and piece.kind == "display")
        return is_one and not self.outline.around(piece, *_STRUCTURE)


def _is_passed_over(piece: Piece) -> bool:
    return isinstance(piece, Mark | Barrier | Prose) and not isinstance(piece, Edge)
