"""`verify check --watch`: checks again when a file is saved."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NoReturn

import watchfiles

from verify.report.terminal import wants_colour
from verify.run.files import expand
from verify.run.results import Results

POLL_MILLISECONDS = 1000  # finds a save that came during a check, or on a disk that sends no events

Stamps = dict[str, tuple[int, int] | None]


def watch(paths: Sequence[Path], check: Callable[[], Results]) -> NoReturn:
    """Runs `check` now, and whenever one of `paths` or a file that they use or include changes. Only Ctrl-C ends it."""
    used: set[Path] = set()
    while True:
        started, before = time.time_ns(), _stamps([*paths, *used])
        if wants_colour(sys.stdout):
            print("\x1b[H\x1b[2J", end="", flush=True)
        used |= set(map(Path, check().consulted))
        print("Watching for changes. Ctrl-C stops.", file=sys.stderr, flush=True)
        # A file that this check first came across may have been saved since it was read.
        found = {file: stamp for file, stamp in _stamps(used).items() if stamp is None or stamp[0] < started}
        _wait_for_change([*paths, *used], {**found, **before})


def _wait_for_change(paths: Sequence[Path], known: Stamps) -> None:
    # Folders are watched, because editors save by putting a new file in the old one's place.
    folders = {os.path.dirname(os.path.realpath(path)) for path in expand(paths)}
    existing = sorted(filter(os.path.isdir, folders)) or ["."]
    events = watchfiles.watch(*existing, recursive=False, rust_timeout=POLL_MILLISECONDS, yield_on_timeout=True)
    while _stamps(paths) == known:
        next(events)


def _stamps(paths: Iterable[Path]) -> Stamps:
    return {os.path.realpath(file): _stamp(file) for file in expand(paths)}


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
