"""Where the language stands in a text that may be half typed, so that no reader can be asked."""

from __future__ import annotations

import re

from verify.documents.files import is_notes
from verify.documents.source import Span
from verify.editor.buffers import Buffer

_OPEN_MARK = re.compile(
    r"(?i)(?:<!--\s*verify\s*:(?:(?!-->)[\s\S])*|(?:%|\{/\*|\[//\]: # \()\s*verify\s*:(?:(?!%%|\*/).)*)\Z"
)
_FENCE = re.compile(r"(?m)^[ \t>]*(?:```|~~~)(.*)")
_LONGEST_MARK = 2_000


def text_before(buffer: Buffer, place: Span) -> str:
    return buffer.page.text[: buffer.page.stretch(place).start]


def is_in_a_mark(buffer: Buffer, place: Span) -> bool:
    return is_notes(buffer.path.name) and bool(_OPEN_MARK.search(text_before(buffer, place)[-_LONGEST_MARK:]))


def is_in_a_proof_block(buffer: Buffer, place: Span) -> bool:
    """A `.proof` file is one."""
    fences = _FENCE.findall(text_before(buffer, place))
    return not is_notes(buffer.path.name) or bool(fences and re.match(r"[`~\s{.]*proof\b", fences[-1], re.I))


def is_in_the_language(buffer: Buffer, place: Span) -> bool:
    return is_in_a_proof_block(buffer, place) or is_in_a_mark(buffer, place)
