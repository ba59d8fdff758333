"""`verify.lock`: a line for each claim, with the certificates of its steps. Nothing in it is trusted."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from verify.language.terms.locate import library_root
from verify.run.files import is_shipped
from verify.run.results import ClaimResult, FileResult, Recorded
from verify.run.store.cache import replace_file

if TYPE_CHECKING:
    from verify.language.tree.claims import Claim

NAME = "verify.lock"
HEADING = "# Written by `verify check --record`. Commit it. Where a merge conflicts, keep either side."
MOST_BYTES = 500 * 2**20

Entries = dict[tuple[str, str], str]  # by the claim's file, from the lock's folder, and its name


def lock_of(file: str) -> Path | None:
    """The nearest one in the file's folder or above it."""
    return next((folder / NAME for folder in _folders(file) if os.path.isfile(folder / NAME)), None)


def _folders(file: str) -> Iterator[Path]:
    """From the file's own up to the top of its repository, or of the library."""
    for folder in Path(os.path.realpath(file)).parents:
        yield folder
        if folder == library_root() or os.path.exists(folder / ".git"):
            break


def stamps(files: Iterable[FileResult]) -> tuple[str, ...]:
    """They change whenever a lock of these files does."""
    locks = dict.fromkeys(lock_of(file.file) for file in files)
    return tuple(f"{lock} {hashlib.sha256(_contents(lock)).hexdigest()}" for lock in locks if lock)


class Locks:
    """Those of one run, each read once."""

    def __init__(self) -> None:
        self._lock_of, self._read = cache(lock_of), cache(_read)

    def certificates(self, claim: Claim) -> str:
        lock = self._lock_of(claim.span.file)
        return self._read(lock).get(_key(lock, claim), "") if lock else ""


def record(files: Sequence[FileResult], results: Mapping[Claim, ClaimResult]) -> Iterator[Recorded]:
    """Renews what the locks hold of the files that were asked for, and of the user's under the working folder.

    A claim that fails keeps the entry that it had, and so do all of a file with errors, which may hide some.
    """
    own = [file.file for file in files if file.text and (file.requested or _is_at_home(file.file))]
    homes = {file: lock_of(file) or _new_lock(file) for file in own}
    faulty = {file.file for file in files if file.errors}
    for lock in dict.fromkeys(homes.values()):
        before = _read(lock)
        renewed = {_within(lock, file) for file, home in homes.items() if home == lock and file not in faulty}
        entries = {
            key: text for key, text in before.items() if key[0] not in renewed and os.path.isfile(lock.parent / key[0])
        }
        for claim, result in results.items():
            if homes.get(claim.span.file) == lock:
                key = _key(lock, claim)
                if text := result.certificates if result.passes() else before.get(key, result.certificates):
                    entries[key] = text
        if entries or os.path.lexists(lock):
            changed = sum(entries.get(key) != before.get(key) for key in entries | before)
            yield Recorded(str(lock), len(entries), changed, _write(lock, entries))


def _is_at_home(file: str) -> bool:
    return Path(os.path.realpath(file)).is_relative_to(os.path.realpath(os.curdir)) and not is_shipped(file)


def _new_lock(file: str) -> Path:
    """In the working folder, if the file would find it there. Else beside the file."""
    folders, homes = list(_folders(file)), (Path(os.path.realpath(os.curdir)), library_root())
    return next((folder for folder in folders if folder in homes), folders[0]) / NAME


def _within(lock: Path, file: str) -> str:
    return Path(os.path.realpath(file)).relative_to(lock.parent).as_posix()


def _key(lock: Path, claim: Claim) -> tuple[str, str]:
    """A check is mostly named after its line, which moves. So it is known by what it says."""
    from verify.language.tree.printing import show_claim

    name = claim.name
    if claim.is_check:
        said = show_claim(claim).replace(name, "", 1)
        name = "check " + hashlib.sha256(said.encode("utf-8", "surrogatepass")).hexdigest()[:16]
    return _within(lock, claim.span.file), name


def _contents(lock: Path) -> bytes:
    try:
        return lock.read_bytes() if lock.stat().st_size <= MOST_BYTES else b""
    except OSError:
        return b""


def _read(lock: Path) -> Entries:
    entries: Entries = {}
    for line in _contents(lock).decode("utf-8-sig", "replace").splitlines():
        key, _, text = line.partition("\t")
        with suppress(ValueError, TypeError, RecursionError):
            file, name = json.loads(key)
            if isinstance(file, str) and isinstance(name, str):
                entries[file, name] = text
    return entries


def _write(lock: Path, entries: Entries) -> str | None:
    """Says why, if it fails."""
    # With an empty line between them, git merges changes to neighbouring claims.
    lines = [HEADING, *(f"{json.dumps(key)}\t{text}" for key, text in sorted(entries.items()))]
    contents = ("\n\n".join(lines) + "\n").encode()
    try:
        if contents != _contents(lock).replace(b"\r\n", b"\n"):
            replace_file(lock, contents)
    except OSError as error:
        return error.strerror or "it cannot be written"
    return None
