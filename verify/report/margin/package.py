"""The files of `--format latex`: a package, and for each paper the verdicts that the package reads.

TeX knows a display only by the line that it has come to. So the verdicts hold a digest of every source file, and say
how many displays to expect on which lines. They hold nothing else of the author's but the names of the files.
"""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from verify.documents.files import normalise, start_of
from verify.documents.model import Document, Edge, Formula, Prose
from verify.documents.source import SourceError
from verify.documents.tex.known import MARGIN_PACKAGE, commands, words
from verify.report.margin.findings import Finding, Findings, worst
from verify.report.margin.rows import INNER, layout_of, placed
from verify.run.files import is_shipped
from verify.run.results import Results

OWN_LINE = f"\\usepackage{{{MARGIN_PACKAGE}}}"
_ALIGNMENTS = words("align alignat flalign xalignat gather multline")
_READ_AT_THEIR_END = words("restatable frame")
_ALIGNING = commands("halign displaylines eqalignno leqalignno")
_BOM = b"\xef\xbb\xbf"


@dataclass
class _Run:
    """Displays that TeX may come to on the same lines, in order."""

    first: int
    last: int
    displays: list[Formula]


def package_files(
    papers: Sequence[Document], results: Results, leads: Iterable[Finding] = (), folder: Path | None = None
) -> dict[Path, bytes]:
    """They go beside each paper, unless a folder is given. Raises a SourceError for a file that has changed."""
    written: dict[Path, bytes] = {}
    findings = Findings(results, leads)
    for paper in papers:
        if paper.path:
            home, package = folder or paper.path.parent, f"{MARGIN_PACKAGE}.sty"
            written[home / package] = files(__package__).joinpath(package).read_bytes()
            lines = [*_verdicts(paper, paper.path, findings.beside(paper)), *_used(paper.path, results)]
            lines.append(_tally(paper, results))
            written[home / f"{paper.path.stem}.verdicts"] = os.fsencode("\n".join([*lines, ""]))
    return written


def _verdicts(paper: Document, path: Path, findings: Mapping[Formula, Sequence[Finding]]) -> Iterator[str]:
    yield f"% The marks that {MARGIN_PACKAGE}.sty puts in the margin."
    numbers: dict[str, int] = {}  # files with the same lines are one to the package
    known: dict[str, tuple[int, int]] = {}
    for source, text in paper.sources.items():
        content = _as_it_was_read(source, text)
        digest, offset = _digest(content)
        known[text] = numbers.setdefault(digest, len(numbers)), offset
        # pdfTeX keeps a byte order mark, and the other engines drop it.
        yield f"source {numbers[digest]} {digest} {_digest(content.removeprefix(_BOM))[0]} {_name(source, path)}"
    windows: dict[int, list[tuple[int, int, Formula]]] = {}
    for part in (each for each in paper.with_its_parts() if each.text in known):
        number, offset = known[part.text]
        windows.setdefault(number, []).extend((a - offset, b - offset, each) for a, b, each in _windows(part))
    for number, own in windows.items():
        for run in _runs(own):
            yield f"run {number} {run.first} {run.last} {len(run.displays)}"
            for place, display in enumerate(run.displays, start=1):
                yield from _display(f"{number}-{run.first}-{place}", display, findings[display])


def _used(paper: Path, results: Results) -> Iterator[str]:
    """The author's files that a comment uses. TeX does not need them, so they may be missing, but not changed."""
    for file in results.files:
        if file.text and not file.requested and not is_shipped(file.file):
            digest, _ = _digest(_as_it_was_read(Path(file.file), file.text))
            yield f"source used {digest} missing {_name(Path(file.file), paper)}"


def _tally(paper: Document, results: Results) -> str:
    """A claim that is in no display has no mark, so this is all that tells of it."""
    names = {part.file for part in paper.with_its_parts()}
    own = Results(tuple(file for file in results.files if file.file in names), results.allow_axioms)
    return f"claims {len(own.claims)} {len(own.failures)} {len(own.errors)}"


def _as_it_was_read(path: Path, text: str) -> bytes:
    content = path.read_bytes()
    if normalise(content.decode("utf-8-sig", "replace")) != text:
        raise SourceError(start_of(str(path)), "the file changed during the check, so no mark is written: run it again")
    return content


def _name(file: Path, paper: Path) -> str:
    """On one line. A name that TeX could not open is then one that it does not find, which makes the marks stale."""
    name = Path(os.path.relpath(os.path.realpath(file), os.path.realpath(paper.parent))).as_posix()
    return "./" + name.replace("\n", "?").replace("\r", "?")


def _digest(content: bytes) -> tuple[str, int]:
    """As the package works it out. Also the number of lines that it leaves out, which is 1 if it is loaded here."""
    digest, offset = "", 0
    for line in content.splitlines():
        if not offset and line.strip(b" ") == OWN_LINE.encode():
            offset = 1
        else:
            digest = hashlib.md5(digest.encode() + line.rstrip(b" "), usedforsecurity=False).hexdigest().upper()
    return digest or "empty", offset


def _windows(part: Document) -> Iterator[tuple[int, int, Formula]]:
    """The lines on which TeX may start each display. Within an argument, it has read on to the end of that."""
    waiting: list[Formula] = []
    depth = 0
    for piece in [*part.pieces, None]:
        if isinstance(piece, Formula) and piece.kind == "display":
            waiting.append(piece)
        elif isinstance(piece, Edge):
            depth += (1 if piece.opens else -1) * (piece.name.rstrip("*") in _READ_AT_THEIR_END)
        elif isinstance(piece, Prose) and piece.is_markup:
            depth += (piece.text == "{") - (piece.text == "}")
        if depth <= 0 or piece is None:
            for each in waiting:
                yield each.place.line, max(each.place.end_line, (piece or each).place.end_line), each
            waiting, depth = [], 0


def _runs(windows: Sequence[tuple[int, int, Formula]]) -> list[_Run]:
    runs: list[_Run] = []
    for first, last, _ in sorted(windows, key=lambda window: window[:2]):
        if runs and first <= runs[-1].last:
            runs[-1].last = max(runs[-1].last, last)
        else:
            runs.append(_Run(first, last, []))
    by_line = {line: run for run in runs for line in range(run.first, run.last + 1)}
    for first, _, display in windows:
        by_line[first].displays.append(display)
    return runs


def _display(key: str, display: Formula, findings: Sequence[Finding]) -> Iterator[str]:
    """Nothing for one whose rows the package cannot follow."""
    try:
        layout = layout_of(display)
    except SourceError:
        return
    outer, rows = layout.outer.rstrip("*"), placed(findings, layout.rows)
    is_aligned = any(token.text in _ALIGNING for row in layout.rows for token in row.tokens)
    if is_aligned or outer not in {*_ALIGNMENTS, "eqnarray", "equation", "displaymath", ""}:
        return
    if layout.inner in INNER:
        kind = "inner"
    else:
        kind = "outer" if outer in _ALIGNMENTS else "eqnarray" if outer == "eqnarray" else "plain"
        rows = [sum(rows, [])] if kind == "plain" or layout.inner else rows
    yield f"display {key} {kind} {len(rows)} {_word(worst(sum(rows, [])))}"
    for number, row in enumerate(rows, start=1):
        if row:
            yield f"row {key}-{number} {_word(worst(row))} {','.join(_word(each.status) for each in row)}"


def _word(status: str) -> str:
    return status.replace(" ", "-")
