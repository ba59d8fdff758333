"""A line on the terminal that shows how far a long run has come."""

from __future__ import annotations

import os
import shutil
import threading
import time
from typing import Self, TextIO

from verify.report.text import neutral

TICK_SECONDS = 0.25
QUIET_SECONDS = 0.5  # a quicker run shows nothing


class Progress:
    """Call it with the claims done, their total, and the name of one that is being checked. Silent off a terminal."""

    def __init__(self, stream: TextIO, counted: str = "claims") -> None:
        self._stream, self._counted = stream, counted
        self._state = "reading"
        self._stop = threading.Event()
        self._painter = threading.Thread(target=self._paint, daemon=True)

    def __call__(self, done: int, total: int, name: str) -> None:
        self._state = f"{done}/{total} {self._counted}, checking {name}"

    def say(self, state: str) -> None:
        self._state = state

    def __enter__(self) -> Self:
        if self._stream.isatty() and os.environ.get("TERM") != "dumb":
            self._painter.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stop.set()
        if self._painter.is_alive():
            self._painter.join()

    def _paint(self) -> None:
        started = time.monotonic()
        if self._stop.wait(QUIET_SECONDS):
            return
        from wcwidth import wcswidth

        while not self._stop.is_set():
            line = neutral(f"[{time.monotonic() - started:.0f} s] {self._state}")
            while line and wcswidth(line) >= shutil.get_terminal_size().columns:
                line = line[:-1]
            print(f"\r{line}\x1b[K", end="", file=self._stream, flush=True)
            self._stop.wait(TICK_SECONDS)
        print("\r\x1b[K", end="", file=self._stream, flush=True)
