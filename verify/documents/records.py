"""Dataclasses that are never changed. mypy holds that, since `frozen=True` makes them three times as slow to build."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from reprlib import recursive_repr
from typing import Any, TypeVar, dataclass_transform

Class = TypeVar("Class")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(*, eq: bool = True, slots: bool = False) -> Callable[[type[Class]], type[Class]]:
    """They compare and hash by their fields, or without `eq` by identity."""

    def made(plain: type[Class]) -> type[Class]:
        # Each process makes some fifty, and writing a docstring and a `repr` for each is half of that work.
        plain.__doc__ = plain.__doc__ or plain.__name__
        if "__repr__" not in vars(plain):
            plain.__repr__ = _shown  # type: ignore[method-assign]
        return dataclass(eq=eq, unsafe_hash=eq, slots=slots, repr=False)(plain)

    return made


@recursive_repr()
def _shown(self: Any) -> str:
    parts = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__name__}({', '.join(parts)})"
