"""Which files are submissions. None that a folder holds is passed over in silence."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from verify.documents.files import is_notes, read_text
from verify.documents.source import SourceError
from verify.language.terms.locate import SUFFIXES
from verify.run.files import expand, is_foreign, is_proof_file, with_their_uses
from verify.teach.sheet import Sheet

# What students hand in by mistake.
_PACKED = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".zip", ".gz", ".tgz", ".tar", ".7z", ".rar")
_PICTURES = (".png", ".jpg", ".jpeg", ".heic")
_OF_A_TOOL = re.compile(r"\.(?:git.*|hg|svn|DS_Store|ipynb_checkpoints|\w+_cache|_.*)|__pycache__")


@dataclass
class HandedIn:
    submissions: list[Path] = field(default_factory=list)
    unreadable: dict[Path, str] = field(default_factory=dict)  # somebody's work, and why it cannot be marked
    left_out: list[Path] = field(default_factory=list)


def handed_in(paths: Sequence[Path], sheet: Sheet) -> HandedIn:
    """In a folder, the sheet and copies of the files that it uses are no submissions. Whatever has an exercise is."""
    named, found = set(paths), HandedIn()
    used = {Path(module.file).name for module in with_their_uses([sheet.module])[:-1]}
    names = [exercise.name for exercise in sheet.exercises]

    def is_the_sheet(file: Path) -> bool:
        return Path(os.path.realpath(file)) == sheet.module.path

    for file in expand(paths):
        if file in named or not (is_the_sheet(file) or (file.name in used and not mentions(names, _text(file)))):
            found.submissions.append(file)
    has_work = {Path(sheet.module.file).stem, *(file.stem for file in found.submissions)}
    # A student's own folder may hold a picture or a PDF beside the proofs.
    sizes = Counter(file.parent for file in found.submissions)
    marked_folders = {folder for folder, size in sizes.items() if size == 1 and folder not in named}
    for file in dict.fromkeys(_other_files(paths)):
        if file in named or is_the_sheet(file):
            continue
        if file.name.startswith("."):
            is_work = file.suffix.lower() in SUFFIXES and mentions(names, _text(file))
            (found.submissions if is_work else found.left_out).append(file)
        elif file.suffix.lower() in (*_PACKED, *_PICTURES):
            if file.stem in has_work or file.parent in marked_folders:
                found.left_out.append(file)
            else:
                found.unreadable[file] = "this is no proof file: unpack it, or ask for the text"
        elif mentions(names, text := _text(file)):
            if is_notes(file.stem) or "```proof" in text:
                found.unreadable[file] = "these are notes under another suffix: rename the file, as to `.md`"
            else:
                found.submissions.append(file)
        elif is_proof_file(Path(file.stem)):
            found.submissions.append(file)  # marking says what is wrong with it
        else:
            found.left_out.append(file)
    return found


def mentions(names: Sequence[str], text: str) -> bool:
    """Whether a claim of one of these names seems to be stated."""
    return bool(re.search(rf"(?:theorem|refute)\s+(?:{'|'.join(map(re.escape, names))})\b", text))


def _other_files(paths: Sequence[Path]) -> Iterator[Path]:
    """What `expand` passes over, apart from what tools keep for themselves."""
    for path in paths:
        for folder, folders, names in os.walk(path):
            foreign = [name for name in folders if is_foreign(Path(folder, name))]
            folders[:] = sorted(name for name in folders if name not in foreign)
            links = [name for name in folders if os.path.islink(os.path.join(folder, name))]
            files = (
                Path(folder, name) for name in sorted([*names, *links, *foreign]) if not _OF_A_TOOL.fullmatch(name)
            )
            yield from (file for file in files if not is_proof_file(file))


def _text(file: Path) -> str:
    try:
        return read_text(file, str(file)) if file.is_file() else ""
    except SourceError:
        return ""
