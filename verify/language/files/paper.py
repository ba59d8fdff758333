"""What the files of one paper share: its outline, what its labels name, and which comments belong to a theorem."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING

from verify.documents.labels import as_a_name
from verify.documents.source import Span, between
from verify.language.tree.claims import Claim

if TYPE_CHECKING:
    from verify.documents.model import Document
    from verify.documents.outline import Block, Outline


class Paper:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.labelled: dict[str, Sequence[Claim]] = {}
        self.marked: set[Block] = set()
        self._owned: list[Span] = []

    @cached_property
    def outline(self) -> Outline:
        from verify.documents.outline import Outline
        from verify.documents.run_in_proofs import pair_run_in_proofs

        outline = Outline(self._document)
        pair_run_in_proofs(outline)
        return outline

    def hand_over(self, blocks: Iterable[Block]) -> list[Span]:
        """Their theorem reads the comments in them, which therefore end with it. Gives their places."""
        before = len(self._owned)
        for block in blocks:
            self.marked.add(block)
            for _, run in groupby(self.outline.within(block), lambda piece: piece.page):
                pieces = list(run)
                self._owned.append(between(pieces[0].place, pieces[-1].place))
        return self._owned[before:]

    def labels_in(self, blocks: Iterable[Block]) -> Iterator[str]:
        """All that may name one of their displays: labels, and the names of `check` comments."""
        from verify.documents.model import Mark
        from verify.documents.references import references_in

        for pieces in map(self.outline.within, blocks):
            yield from (as_a_name(each.name) for each in references_in(pieces) if each.is_label)
            said = " ".join(piece.text for piece in pieces if isinstance(piece, Mark))
            yield from re.findall(r"(?i)\bcheck\s+(\w+)", said)

    def is_handed_over(self, span: Span) -> bool:
        return any(each.file == span.file and each.start <= span.start < each.end for each in self._owned)
