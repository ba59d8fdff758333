"""The proofs of one claim's steps as text, each under a label by which its step finds it again."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from verify.fuel import Fuel
from verify.kernel.certificate import Replay, Writer
from verify.kernel.query import SolverCall
from verify.kernel.terms import Rejected, Term, TooLarge
from verify.kernel.theorem import Theorem
from verify.prove.solvers import solver

STEPS_FOR_A_LINE = 10
MOST_REMEMBERED = 2000  # laws; a long run must not fill the memory

# Most claims rest on the same few laws of arithmetic, which z3 need confirm only once in a process.
_laws: dict[tuple[object, ...], Theorem] = {}


def written(proofs: Iterable[tuple[str, Theorem]], example: object) -> str:
    writer = Writer()
    steps = list(dict.fromkeys((label, writer.number_of(theorem)) for label, theorem in proofs))
    data = {"example": example, "steps": steps, "lines": writer.lines}
    return json.dumps(data, separators=(",", ":")) if steps or example else ""


class Recording:
    """Any text will do. What is not a proof in it is passed over."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._fuel = Fuel(0)

    def __bool__(self) -> bool:
        return bool(self.text)

    @cached_property
    def _data(self) -> dict[str, Any]:
        with suppress(ValueError, RecursionError):
            if isinstance(data := json.loads(self.text), dict):
                return data
        return {}

    @property
    def example(self) -> object:
        return self._data.get("example")

    @cached_property
    def _contents(self) -> tuple[dict[str, list[object]], Replay]:
        steps: dict[str, list[object]] = {}
        lines = []
        with suppress(ValueError, TypeError, LookupError):
            lines = list(self._data["lines"])
            for label, number in self._data["steps"]:
                steps.setdefault(label, []).append(number)
        return steps, Replay(lines, self._decide, lambda: self._fuel.spend(STEPS_FOR_A_LINE))

    @property
    def labels(self) -> set[str]:
        return set(self._contents[0])

    def theorems(self, label: str, fuel: Fuel) -> Iterator[Theorem]:
        """Of whatever they turn out to say."""
        self._fuel = fuel
        steps, replay = self._contents
        for number in steps.get(label, ()):
            with suppress(Rejected, TooLarge, RecursionError):
                yield replay.theorem(number)

    def _decide(self, goal: Term, premises: Sequence[Theorem], budget: SolverCall) -> Theorem | None:
        if any(premise.hypotheses for premise in premises):
            return solver.decide(goal, premises, budget, self._fuel)
        if len(_laws) > MOST_REMEMBERED:
            _laws.clear()
        key = (goal, budget, *[premise.conclusion for premise in premises])
        if key not in _laws and (proof := solver.decide(goal, premises, budget, self._fuel)):
            _laws[key] = proof
        return _laws.get(key)
