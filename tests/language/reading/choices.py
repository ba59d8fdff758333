"""Random choices that are recorded, so that a case can be replayed and shrunk. Choice 0 is always the plainest."""

import random
from contextlib import contextmanager


class Choices:
    """Draws from `seed`, or else replays `script` and then answers 0."""

    def __init__(self, seed=None, script=()):
        self._random = None if seed is None else random.Random(seed)
        self._script = iter(script)
        self.made = []
        self.parts = []  # (kind, start, end): the stretch of `made` that went into each term

    def below(self, count):
        choice = int(self._random.random() * count) if self._random else min(next(self._script, 0), count - 1)
        self.made.append(choice)
        return choice

    def one_in(self, count):
        return self.below(count) == count - 1

    def pick(self, *options):
        return options[self.below(len(options))]

    def mostly(self, usual, *others, odds=2):
        """One refused spelling wastes a whole case, so the unusual ones must be rare enough to be met alone."""
        return self.pick(*[usual] * (odds * len(others)), *others)

    @contextmanager
    def part(self, kind):
        start = len(self.made)
        yield
        self.parts.append((kind, start, len(self.made)))
