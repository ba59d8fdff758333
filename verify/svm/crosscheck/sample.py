"""One data set for a trainer, and the moves that must not change its answer."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import numpy as np


@dataclass(frozen=True, eq=False)
class Sample:
    X: np.ndarray  # of floats, each of which means its exact binary value
    y: np.ndarray  # of -1 and 1

    @property
    def key(self) -> tuple[bytes, bytes]:
        return self.X.tobytes(), self.y.tobytes()

    def rows(self, which: np.ndarray) -> Sample:
        return Sample(self.X[which], self.y[which])

    def at(self, X: np.ndarray) -> Sample:
        return Sample(X + 0.0, self.y)  # adding 0 turns -0.0 into 0.0

    def in_fractions(self) -> np.ndarray:
        return np.frompyfunc(Fraction, 1, 1)(self.X)


@dataclass(frozen=True)
class Move:
    """A change of the data that carries the best plane along. It applies to any shape, so the data can shrink."""

    kind: Literal["shifts", "rotations", "the order of rows", "scaling"]
    amount: float

    def apply(self, sample: Sample) -> Sample:
        match self.kind:
            case "shifts":
                return sample.at(sample.X + self.amount)
            case "scaling":
                return sample.at(sample.X * self.amount)
            case "rotations":
                return sample.at(_turned(sample.X, math.radians(self.amount)))
        return sample.rows(np.roll(np.arange(len(sample.y))[::-1], int(self.amount)))

    def __str__(self) -> str:
        match self.kind:
            case "shifts":
                return f"{self.amount:g} is added to every number"
            case "scaling":
                return f"every number is multiplied by {self.amount:g}"
            case "rotations":
                return f"each two neighbouring columns are rotated by {self.amount:g} degrees"
        return "the rows are reordered"


def _turned(X: np.ndarray, angle: float) -> np.ndarray:
    turn = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]]).round(15)
    turned = X.copy()
    for column in range(X.shape[1] - 1):
        turned[:, column : column + 2] = turned[:, column : column + 2] @ turn
    return turned
