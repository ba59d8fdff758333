"""`verify.lock`: a line for each claim, with the certificates of its steps. Nothing in it is trusted."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from verify.elaborate.locate import library_root

if TYPE_CHECKING:
    from verify.elaborate.claims import Claim

NAME = "verify.lock"
HEADING = "# Written by `verify check --record`. Commit it. Where a merge conflicts, keep either side."
MOST_BYTES = 500 * 2**20

Entries = dict[tuple[str, str], str]  # by the claim's file, from the lock's folder, and its name


def lock_of(file: str) -> Path | None:
    """The nearest one in the file's folder or above it, within its repository or the library."""
    for folder in Path(os.path.realpath(file)).parents:
        if os.path.isfile(folder / NAME):
            return folder / NAME
        if folder == library_root() or os.path.exists(folder / ".git"):
            break
    return None


def stamps(files: Iterable[str]) -> tuple[str, ...]:
    """They change whenever a lock of these files does."""
    locks = dict.fromkeys(map(lock_of, files))
    return tuple(f"{lock} {hashlib.sha256(_contents(lock)).hexdigest()}" for lock in locks if lock)


class Locks:
    """Those of one run, each read once."""

    def __init__(self) -> None:
        self._places: dict[str, tuple[Path, str] | None] = {}
        self._entries: dict[Path, Entries] = {}

    def certificates(self, claim: Claim) -> str:
        if (file := claim.span.file) not in self._places:
            self._places[file] = (lock, _within(lock, file)) if (lock := lock_of(file)) else None
        if not (place := self._places[file]):
            return ""
        if place[0] not in self._entries:
            self._entries[place[0]] = _read(place[0])
        return self._entries[place[0]].get((place[1], _name(claim)), "")


def record(files: Iterable[str], faulty: Collection[str], certificates: Mapping[Claim, str]) -> None:
    """Replaces what the locks hold of these files by these certificates. Other files keep theirs, if they exist.

    So do the `faulty` ones, whose errors may hide a claim for the moment.
    """
    homes = {file: lock_of(file) or _new_lock(file) for file in files}
    for lock in dict.fromkeys(homes.values()):
        renewed = {_within(lock, file) for file, home in homes.items() if home == lock and file not in faulty}
        entries = {
            key: text
            for key, text in _read(lock).items()
            if key[0] not in renewed and os.path.isfile(lock.parent / key[0])
        }
        for claim, text in certificates.items():
            if text and homes.get(claim.span.file) == lock:
                entries[_within(lock, claim.span.file), _name(claim)] = text
        # With an empty line between them, git merges changes to neighbouring claims.
        lines = [HEADING, *(f"{json.dumps(key)}\t{text}" for key, text in sorted(entries.items()))]
        if entries or lock.exists():
            _write(lock, ("\n\n".join(lines) + "\n").encode())


def _new_lock(file: str) -> Path:
    """In the working folder, if the file would find it there. Else beside the file."""
    folders, here = Path(os.path.realpath(file)).parents, Path(os.path.realpath(os.curdir))
    for folder in folders:
        if folder in (here, library_root()):
            return folder / NAME
        if os.path.exists(folder / ".git"):
            break
    return folders[0] / NAME


def _within(lock: Path, file: str) -> str:
    return Path(os.path.realpath(file)).relative_to(lock.parent).as_posix()


def _name(claim: Claim) -> str:
    """A check is mostly named after its line, which moves. So it is known by what it says."""
    from verify.elaborate.printing import show_claim

    if not claim.is_check:
        return claim.name
    said = show_claim(claim).replace(claim.name, "", 1)
    return "check " + hashlib.sha256(said.encode("utf-8", "surrogatepass")).hexdigest()[:16]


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


def _write(lock: Path, contents: bytes) -> None:
    if contents != _contents(lock).replace(b"\r\n", b"\n"):
        draft = lock.with_name(f".{os.urandom(16).hex()}.draft")
        try:
            draft.write_bytes(contents)
            draft.replace(lock)
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(lock)) from None
        finally:
            with suppress(OSError):
                draft.unlink()
