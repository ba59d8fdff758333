"""Weighs the clues of a rival: a network with one hidden layer, which `benchmarks/weighing.py` fits."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy

WEIGHTS = "weights.json"


class Network(NamedTuple):
    clues: Mapping[str, Sequence[float]]  # the weight of each in every hidden unit
    biases: Sequence[float]
    outputs: Sequence[float]
    bias: float


class Scales:
    def __init__(self, network: Network) -> None:
        self._network, self._inputs = network, numpy.array(list(network.clues.values()))

    def odds(self, clues: Mapping[str, float]) -> float:
        """Their logarithm, for a slip against a passage that was varied on purpose, among those of the fitting."""
        network = self._network
        hidden = numpy.array([clues[name] for name in network.clues], dtype=float) @ self._inputs + network.biases
        return float(hidden.clip(0) @ network.outputs + network.bias)


@cache
def fitted() -> Scales:
    return Scales(Network(**json.loads(files(__package__).joinpath(WEIGHTS).read_text(encoding="utf-8"))))
