"""The fenced blocks of Markdown: `proof` blocks, formulas, MyST's containers, and code that holds nothing to read."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from verify.syntax.tokens import Line

_NESTING = 200  # markdown-it skips what lies deeper in lists and quotes; its own default is 20
_MOST_CONTAINERS = 20  # within each other
# MyST directives whose body is Markdown.
_CONTAINER = re.compile(
    r"\{(prf:\w+|note|admonition|attention|caution|danger|error|hint|important|seealso|tip|warning|margin|sidebar"
    r"|topic|dropdown|toggle|card|tab-set|tab-item|exercise|solution|div|container|epigraph)\}"
)
_COLON_FENCE = re.compile(
    r"^(?P<margin> *)(?P<colons>:{3,})(?P<inside>\{(?:math|code[\w-]*)\}.*(?:\n(?! *:::).*)*+\n *)(?P=colons)", re.M
)


class FencedFormula(NamedTuple):
    text: str
    opening: int  # lines, from 0
    first: int
    last: int  # just past the formula


@dataclass
class Blocks:
    prose: str = ""  # the text, with fenced code and formulas blanked out
    line_count: int = 0
    proof_lines: list[Line] = field(default_factory=list)
    formulas: list[FencedFormula] = field(default_factory=list)
    indented_code: frozenset[int] = frozenset()


def blocks_of(text: str) -> Blocks:
    source = text.split("\n")
    blocks, prose = Blocks(line_count=len(source)), list(source)
    _read(_COLON_FENCE.sub(_with_tildes, text), 0, source, prose, blocks, _MOST_CONTAINERS)
    blocks.prose = "\n".join(prose)
    return blocks


def _with_tildes(fence: re.Match[str]) -> str:
    tildes = "~" * len(fence["colons"])
    return f"{fence['margin']}{tildes}{fence['inside']}{tildes}"


def _read(text: str, offset: int, source: list[str], prose: list[str], blocks: Blocks, containers: int) -> None:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"maxNesting": _NESTING}).disable(["inline", "text_join"])
    for block in parser.parse(text):
        if not block.map or block.type not in ("fence", "code_block"):
            continue
        start, end = (offset + line for line in block.map)
        if block.type == "code_block":
            if not _is_admonition(source, start):
                blocks.indented_code |= frozenset(range(start, end))
            continue
        language = "".join(block.info.lower().split()[:1])
        # A list's indentation and a quote's `>` are cut from the left, so each line ends like its source.
        body = list(enumerate(block.content.removesuffix("\n").split("\n"), start=start + 1)) if block.content else []
        is_container = containers > 0 and bool(_CONTAINER.fullmatch(language))
        for row in range(start, end):
            prose[row] = prose[row] if is_container and start < row <= start + len(body) else " " * len(prose[row])
        if is_container:
            _read(block.content, start + 1, source, prose, blocks, containers - 1)
        elif language == "proof":
            blocks.proof_lines += [Line(line, row + 1, len(source[row]) - len(line)) for row, line in body if line]
        elif language in ("math", "{math}") and body:
            kept = [("" if re.match(r"\s*:[\w-]+:", line) else line).rjust(len(source[row])) for row, line in body]
            blocks.formulas.append(FencedFormula("\n".join(kept), start, start + 1, start + 1 + len(body)))


def _is_admonition(source: list[str], start: int) -> bool:
    """MkDocs indents the text under `!!! note`."""
    above = next((source[row] for row in range(start - 1, max(start - 4, -1), -1) if source[row].strip()), "")
    return above.startswith(("!!!", "???", "==="))
