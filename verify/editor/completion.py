"""The names that may follow `by` and `use`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from verify.documents.changes import Change
from verify.documents.source import Span
from verify.editor.buffers import Buffer
from verify.editor.insertions import with_a_use
from verify.editor.language import is_in_a_proof_block, is_in_the_language, text_before
from verify.editor.session import View
from verify.language.terms.locate import shipped_theorems, usable_names
from verify.language.theory.laws import Prelude
from verify.language.tree.claims import Claim
from verify.language.tree.printing import brief

_AFTER_BY = re.compile(r"(?<![\w\\])by\s+(?:only\s+)?(?:\w+(?:\((?:[^()]|\([^()]*\))*\))?\s*,\s*)*(\w*)\Z")
_AFTER_USE = re.compile(r"(?<![\w\\])use[ \t]+([\w.-]*)\Z")
_LONGEST_LIST = 500  # characters of hints before the cursor
_CLAIM = re.compile(r"(?m)^[ \t>]*(?:theorem|refute|axiom)\s+(\w+)")
_RESET = re.compile(r"(?i)verify\s*:\s*reset\b")
_LABEL_OR_EDGE = re.compile(
    r"\b(?P<keyword>have|assume|calc|suppose|case|step|that)\s+(?P<label>\w+)\s*:(?P<said>(?:(?!\bproof\b|-->).)*)"
    r"|\b(?P<edge>proof|qed)\b|#.*"
)


class Offer(NamedTuple):
    name: str
    kind: Literal["label", "theorem", "law", "file"]
    detail: str = ""
    also: Change | None = None  # the `use` that it needs


def word_to_complete(buffer: Buffer, place: Span) -> tuple[Literal["by", "use"], Span] | None:
    before = text_before(buffer, place)[-_LONGEST_LIST:]
    found = _AFTER_BY.search(before) or _AFTER_USE.search(before)
    if not found or not is_in_the_language(buffer, place) or "#" in before.rpartition("\n")[2].partition("verify")[0]:
        return None
    word = Span(place.file, place.line, place.column - len(found[1]), place.line, place.column)
    return "by" if found.re is _AFTER_BY else "use", word


def files(buffer: Buffer) -> list[Offer]:
    return [Offer(name, "file") for name in dict.fromkeys(usable_names(buffer.path)) if name != buffer.path.stem]


def hints(view: View, place: Span) -> list[Offer]:
    """The nearest first. The claim under the cursor has an error as yet, so its labels are taken from its text."""
    buffer = view.buffer
    before, is_plain = text_before(buffer, place), is_in_a_proof_block(buffer, place)
    start = next(reversed([*(_CLAIM if is_plain else _RESET).finditer(before)]), None)
    own = start[1] if start and is_plain else ""
    use = with_a_use(buffer, place, "\0")
    offers = [
        *reversed(list(_labels(before[start.start() if start else 0 :], is_plain))),
        *(
            Offer(claim.name, "theorem", brief(claim.conclusion))
            for claim in _citable(view, place)
            if claim.name != own
        ),
        *(Offer(name, "law") for name in Prelude()),
        *(
            Offer(name, "theorem", f"with `use {file}`", Change(use.span, use.text.replace("\0", file)))
            for name, file in shipped_theorems().items()
            if file.rpartition(".")[2] != buffer.path.stem
        ),
    ]
    first: dict[str, Offer] = {}
    return [offer for offer in offers if first.setdefault(offer.name, offer) is offer]


def _labels(text: str, is_plain: bool) -> Iterator[Offer]:
    """Those of a block end with it. A step's own label is not yet in scope."""
    lines = text.split("\n")
    said = "\n".join(lines[:-1] if is_plain else (line for line in lines[:-1] if "verify" in line.lower()))
    blocks: list[list[Offer]] = [[]]
    of_the_next: list[Offer] = []
    for found in _LABEL_OR_EDGE.finditer(said):
        if found["label"]:
            offer = Offer(found["label"], "label", found["said"].strip())
            (of_the_next if found["keyword"] in ("case", "step") else blocks[-1]).append(offer)
        elif found["edge"] == "proof":
            blocks.append(of_the_next)
            of_the_next = []
        elif found["edge"] and len(blocks) > 1:
            blocks.pop()
    return (offer for block in blocks for offer in block)


def _citable(view: View, place: Span) -> Iterator[Claim]:
    for table in (module.names.claims for module in view.modules[:1]):
        for claim in (entry for name in table for entry in table.entries(name) if isinstance(entry, Claim)):
            is_later = view.is_here(claim.span) and claim.span.end_line >= place.line
            if claim.kind != "refute" and not is_later and not re.fullmatch(r"line_\d+", claim.name):
                yield claim
