"""Whether a formula stands in a block that has ended before a later one. The source shows every edge."""

from __future__ import annotations

import re
from collections.abc import Sequence

from verify.documents import model

_INLINE, _DISPLAY = "\x01", "\x02"  # each character of a formula is replaced by one of these
_EDGE = re.compile(
    r"^[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)?(?::::|```|~~~|///|\+\+\+|!!!|\?\?\?|===|\[\^[^\]\n]*\]:)"
    r"|</\w|\{%|\{\{[<%]|\\e(?:nd)?group",
    re.M,
)
# A theorem goes on in its proof.
_ENVIRONMENT = re.compile(r"\\(?:(?P<opens>begin)|(?P<closes>end))\s*\{[^{}]*\}(?P<proved>(?=\s*\\begin\{proof))?")
_BRACKET = re.compile(
    r"\\.|(?P<opens>[({\[（“])|(?P<closes>[)}\]）”])"
)  # as those of a footnote, a caption or an aside
_PARAGRAPH_END = re.compile(r"\n[ \t>]*\n")
_ITEM = re.compile(r"^[ \t>]*(?:(?:[-*+:~]|\d+[.)])[ \t]|\[\^[^\]\n]*\]:|!!!|\?\?\?|\|)", re.M)
_TITLE = re.compile(
    r"[\s>*_]*(?:\\\w+[\s{]*)*(?:Theorem|Lemma|Proposition|Corollary|Claim|Fact|Example|Exercise|Problem|Case|Remark"
    r"|Aside|Note(?! that)|定理|引理|例|注)"
)
_NEW_PARAGRAPH = re.compile(rf"\n[ \t>]*\n(?![\s>*_]*(?:{_DISPLAY}|[a-z]|Proof|证明))")


class Enclosures:
    def __init__(self, pieces: Sequence[model.Piece], is_tex: bool) -> None:
        self._is_tex = is_tex
        pages: dict[model.Page, list[str]] = {}
        for piece in pieces:
            if piece.page not in pages:
                pages[piece.page] = list(piece.page.text)
            if filler := _filler(piece):
                pages[piece.page][piece.start : piece.end] = filler * (piece.end - piece.start)
        self._source, self._starts = "", {}
        for page, characters in pages.items():
            self._starts[page] = len(self._source) + 2
            self._source += "\n\n" + "".join(characters)

    def are_parted(self, earlier: model.Formula, later: model.Formula) -> bool:
        start, end = (self._starts[each.page] + each.start for each in (earlier, later))
        between = self._source[start : end + 1]
        paragraph = _PARAGRAPH_END.split(self._source[self._starts[earlier.page] : start])[-1]
        return bool(
            _EDGE.search(between)
            or _leaves_one(_BRACKET, between)
            or _leaves_one(_ENVIRONMENT, between)
            or (_TITLE.match(paragraph) and _NEW_PARAGRAPH.search(between))
            or (not self._is_tex and _leaves_the_margin(paragraph, between))
        )


def _filler(piece: model.Piece) -> str:
    """What stands for each character of a piece whose own signs are no edges."""
    if isinstance(piece, model.Formula):
        return _DISPLAY if piece.kind == "display" else _INLINE
    is_code = isinstance(piece, model.Prose) and piece.is_markup and piece.text.startswith(("```", "~~~"))
    return _INLINE if is_code else ""


def _leaves_one(signs: re.Pattern[str], between: str) -> bool:
    """Whether one closes that was open before."""
    depth = 0
    for sign in signs.finditer(between):
        depth += bool(sign["opens"]) - bool(sign["closes"])
        if depth < 0 and sign.lastgroup != "proved":
            return True
    return False


def _leaves_the_margin(paragraph: str, between: str) -> bool:
    """As that of a quotation, an item, a footnote or an admonition. `paragraph` leads up to the earlier formula."""
    margins = [margin_of(line) for line in paragraph.split("\n")]
    quotes = max(margin.count(">") for margin in margins)
    if any(margin_of(line).count(">") < quotes for line in between.split("\n")[1:]):
        return True
    indent = _indent(margins[0]) + bool(_ITEM.search(paragraph))
    later = (each.lstrip("\n") for each in _PARAGRAPH_END.split(between)[1:])
    return any(_indent(margin_of(each)) < indent for each in later)


def margin_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t>"))]


def _indent(margin: str) -> int:
    return len(re.sub(r".*> ?", "", margin).expandtabs(4))
