"""From a file to its text."""

from __future__ import annotations

from difflib import get_close_matches
from pathlib import Path

from verify.documents.limits import MAX_FILE_BYTES, MAX_NOTEBOOK_BYTES
from verify.documents.source import SourceError, Span

MARKDOWN_SUFFIXES = (".md", ".qmd", ".rmd", ".markdown", ".mdx")
NOTE_SUFFIXES = (*MARKDOWN_SUFFIXES, ".tex", ".ipynb")  # in any letter case
STRAY = "\ufffd"  # stands for a byte that is not UTF-8, which is an error only within a formula or a claim
NOT_UTF8 = "this character is not UTF-8: save the file as UTF-8 text"


def is_notes(file: str) -> bool:
    return file.lower().endswith(NOTE_SUFFIXES)


def start_of(file: str) -> Span:
    return Span(file, 1, 1, 1, 1)


def listed(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []


def read_text(path: Path, file: str, unsaved: str | None = None) -> str:
    """The file's text, or what would be read if `unsaved` were saved. `file` is its name as errors show it."""
    most = MAX_NOTEBOOK_BYTES if file.lower().endswith(".ipynb") else MAX_FILE_BYTES
    try:
        if (path.stat().st_size if unsaved is None else len(unsaved.encode("utf-8", "replace"))) > most:
            limit = f"{most // 1_000_000} MB"
            raise SourceError(start_of(file), f"the file is larger than {limit}, which is the limit: split it")
        text = path.read_text(encoding="utf-8-sig", errors="replace") if unsaved is None else unsaved
    except FileNotFoundError:
        names = [other.name for other in listed(path.parent) if other.name != path.name]
        near = [name for name in names if Path(name).stem == path.name] or get_close_matches(path.name, names, 1, 0.8)
        fix = f"did you mean `{path.with_name(near[0])}`?" if near else "check the path"
        raise SourceError(start_of(file), f"the file cannot be read, as there is none of that name: {fix}") from None
    except OSError as error:
        raise SourceError(start_of(file), f"the file cannot be read: {error.strerror}") from None
    if "\0" in text:
        raise SourceError(start_of(file), "the file is binary or not UTF-8: save it as UTF-8 text")
    return text


def normalise(text: str) -> str:
    """The text that spans count in: no byte order mark, and one kind of line end."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
