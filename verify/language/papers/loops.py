"""The `for`s within a theorem's statement. Its parts are read out of order, each under those that are open at it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from verify.documents.source import SourceError, Span
from verify.language.papers.hypotheses import Task
from verify.language.statements.frames import Frame, Framed
from verify.language.syntax.surface import End, Loop


class Loops:
    def __init__(self, marks: Sequence[Loop | End], header: Framed, read: Callable[[Loop, Framed], object]) -> None:
        self._marks, self._header, self._read = marks, header, read
        self._frames: dict[Loop, Frame] = {}  # with the `let`s that they have gained

    def at(self, place: Span | None, task: Task) -> Task:
        """None stands for the end of the statement."""
        return partial(self._run, self._open_at(place), task)

    def _open_at(self, place: Span | None) -> list[Loop]:
        loops: list[Loop] = []
        for mark in (each for each in self._marks if place is None or each.span.start <= place.start):
            if isinstance(mark, End) and not loops:
                raise SourceError(mark.span, "this `end` closes no `for` of its theorem: remove it")
            loops = [*loops, mark] if isinstance(mark, Loop) else loops[:-1]
        return loops

    def _run(self, loops: Sequence[Loop], task: Task) -> None:
        header, depth = self._header, len(self._header.frames)
        for loop in loops:
            header.frames.append(self._frames[loop]) if loop in self._frames else self._read(loop, header)
        task()
        self._frames.update(zip(loops, header.frames[depth:], strict=True))
        del header.frames[depth:]
