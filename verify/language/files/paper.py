"""What the files of one paper share: its outline, what its labels name, and which comments belong to a theorem."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING

from verify.documents.source import Span, between
from verify.language.tree.claims import Claim

if TYPE_CHECKING:
    from verify.documents.model import Document
    from verify.documents.outline import Block, Outline


class Paper:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.labelled: dict[str, list[Claim]] = {}
        self.marked: set[Block] = set()
        self._owned: list[Span] = []

    @cached_property
    def outline(self) -> Outline:
        from verify.documents.outline import Outline
        from verify.documents.run_in_proofs import pair_run_in_proofs

        outline = Outline(self._document)
        pair_run_in_proofs(outline)
        return outline

    def hand_over(self, blocks: Iterable[Block]) -> None:
        """Their theorem reads the comments in them, which therefore end with it."""
        for block in blocks:
            self.marked.add(block)
            for _, run in groupby(self.outline.within(block), lambda piece: piece.page):
                pieces = list(run)
                self._owned.append(between(pieces[0].place, pieces[-1].place))

    def is_handed_over(self, span: Span) -> bool:
        return any(each.file == span.file and each.start <= span.start < each.end for each in self._owned)
