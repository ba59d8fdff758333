"""Dataclasses that are never changed. mypy holds that, since `frozen=True` makes them three times as slow to build."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

Class = TypeVar("Class")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(*, eq: bool = True, slots: bool = False) -> Callable[[type[Class]], type[Class]]:
    """They compare and hash by their fields, or without `eq` by identity."""
    return dataclass(eq=eq, unsafe_hash=eq, slots=slots)
