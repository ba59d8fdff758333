"""From a file to its top-level statements."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from verify.syntax.limits import MAX_FILE_BYTES
from verify.syntax.parser import parse
from verify.syntax.source import SourceError, Span
from verify.syntax.surface import Item
from verify.syntax.tokens import Line, lines_of, tokenise

_MARKDOWN_NESTING = 200  # markdown-it skips what lies deeper in lists and quotes; its own default is 20


def start_of(file: str) -> Span:
    return Span(file, 1, 1, 1, 1)


def read_text(path: Path, file: str) -> str:
    """The file's text. `file` is its name as errors show it."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            limit = f"{MAX_FILE_BYTES // 1_000_000} MB"
            raise SourceError(start_of(file), f"the file is larger than {limit}, which is the limit: split it")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise SourceError(start_of(file), f"the file cannot be read: {error.strerror}") from None
    except UnicodeDecodeError as error:
        *above, line = error.object[: error.start].decode("utf-8").split("\n")
        span = Span(file, len(above) + 1, len(line) + 1, len(above) + 1, len(line) + 1)
        raise SourceError(span, "the file is binary or not UTF-8: save it as UTF-8 text") from None
    if "\0" in text:
        raise SourceError(start_of(file), "the file is binary or not UTF-8: save it as UTF-8 text")
    return text


def normalise(text: str) -> str:
    """The text that spans count in: no byte order mark, and one kind of line end."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def parse_text(text: str, file: str) -> list[Item]:
    """The statements of normalised text. The suffix of `file` says what kind of text it is."""
    lines = _fenced_lines(text) if file.lower().endswith(".md") else lines_of(text)
    return list(parse(tokenise(lines, file)))


def _fenced_lines(text: str) -> Iterator[Line]:
    from markdown_it import MarkdownIt

    source = text.split("\n")
    for block in MarkdownIt("commonmark", {"maxNesting": _MARKDOWN_NESTING}).disable("inline").parse(text):
        if block.type == "fence" and block.map and block.info.lower().split()[:1] == ["proof"]:
            for index, line in enumerate(block.content.removesuffix("\n").split("\n"), start=block.map[0] + 1):
                # A list's indentation and a quote's `>` are cut from the left, so the two lines end alike.
                if line:
                    yield Line(line, index + 1, len(source[index]) - len(line))
