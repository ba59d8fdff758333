"""Linear equations over an exact field: fractions, or quotients of polynomials."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from typing import Any, Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)


class Equations(Generic[Key]):
    """Each says that a sum of multiples of the unknowns is 0. The unknown `one` stands for 1, and stays free."""

    def __init__(self, one: Key, cost: Callable[[Any], int], spend: Callable[[int], None]) -> None:
        self.one, self._cost, self._spend = one, cost, spend
        self.solved: dict[Key, dict[Key, Any]] = {}  # in terms of those that are still free

    def copy(self) -> Equations[Key]:
        other = Equations(self.one, self._cost, self._spend)
        other.solved = dict(self.solved)
        return other

    def reduced(self, form: Mapping[Key, Any]) -> dict[Key, Any]:
        return self._put_in(self.solved, form)

    def add(self, form: Mapping[Key, Any]) -> bool:
        """Whether the equations can still be met."""
        rest = self.reduced(form)
        free = [key for key in rest if key != self.one]
        if not free:
            return not rest
        pivot = min(free, key=lambda key: self._cost(rest[key]))
        slope = rest.pop(pivot)
        self._spend(self._cost(slope) * sum(map(self._cost, rest.values())))
        new = {pivot: {key: -each / slope for key, each in rest.items()}}
        self.solved = {key: self._put_in(new, old) if pivot in old else old for key, old in self.solved.items()} | new
        return True

    def _put_in(self, values: Mapping[Key, Mapping[Key, Any]], form: Mapping[Key, Any]) -> dict[Key, Any]:
        total = {key: each for key, each in form.items() if key not in values}
        for key, weight in form.items():
            for other, each in values.get(key, {}).items():
                self._spend(self._cost(weight) * self._cost(each))
                total[other] = total[other] + weight * each if other in total else weight * each
        return {key: each for key, each in total.items() if each}
