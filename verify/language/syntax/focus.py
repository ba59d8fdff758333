"""Reading only some claims of a file, as an editor does for the one that is being typed.

A claim that is read is exactly what a whole reading makes of it. One claim reaches another only by its name or its
labels. Those of a claim that was passed over stay taken, and to use one raises `Wanted`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NoReturn, Protocol

from verify.documents.source import Span


class Focus(Protocol):
    def __call__(self, name: str, *places: Span) -> bool:
        """Whether to read the claim that is written there."""


def everything(name: str, *places: Span) -> bool:
    return True


class Wanted(Exception):
    """A claim that is read cites one that was passed over. It is no fault of the author's."""

    def __init__(self, name: str) -> None:
        self.name = name


class PassedOver(Sequence[Any]):
    """Stands for the claims that a name or a label cites."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __len__(self) -> NoReturn:
        raise Wanted(self.name)

    def __getitem__(self, position: object) -> NoReturn:
        raise Wanted(self.name)
