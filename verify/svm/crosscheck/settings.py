"""What a cross-check is asked to do."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Real
from typing import Any

EXAMPLES = 200
LIMITS = {"C": (1e-12, 1e12), "tolerance": (0, 0.5), "timeout": (0.01, 3600), "examples": (1, 10**9)}


@dataclass(frozen=True)
class Settings:
    target: Any = None  # None for verify's own SVM
    C: float | None = None
    seed: int = 0
    examples: int | None = None
    tolerance: float = 1e-6
    timeout: float = 5.0

    def __post_init__(self) -> None:
        for name, (low, high) in LIMITS.items():
            value = getattr(self, name)
            if value is not None and not (isinstance(value, Real) and low <= float(value) <= high):
                raise ValueError(f"{name} is {value!r}, but must be a number from {low:g} to {high:g}")
